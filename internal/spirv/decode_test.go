package spirv

import (
	"encoding/binary"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
)

func instructionOf(op Op, operands ...Word) []Word {
	return append([]Word{header(op, 1+len(operands))}, operands...)
}

func moduleOf(order binary.ByteOrder, bound Word, instructions ...[]Word) []byte {
	module, _ := binary.Append(nil, order, append([]Word{magic, 0x10600, 0, bound, 0}, slices.Concat(instructions...)...))
	return module
}

// decodeAll checks every instruction.
func decodeAll(module []byte) (all []Inst, err *diag.Error) {
	err = diag.Catch(func() {
		d := Decode(module, 0)
		var in Inst
		d.Instructions(Span{headerWords, uint32(len(module) / 4)}, &in, func() bool { all = append(all, in); return true })
	})
	return all, err
}

func TestByteOrderAndAlignmentDoNotMatter(t *testing.T) {
	instructions := [][]Word{instructionOf(OpName, 2, 'a'|'b'<<8), instructionOf(OpTypeInt, 1, 32, 0), instructionOf(OpConstant, 1, 2, 0x01020304)}
	want := []Inst{{OpName, Span{5, 8}, 0, 0, []Word{2, 'a' | 'b'<<8}}, {OpTypeInt, Span{8, 12}, 0, 1, []Word{32, 0}}, {OpConstant, Span{12, 16}, 1, 2, []Word{0x01020304}}}
	little := moduleOf(binary.LittleEndian, 3, instructions...)
	for _, module := range [][]byte{little, moduleOf(binary.BigEndian, 3, instructions...), append([]byte{0}, little...)[1:]} {
		if got, err := decodeAll(module); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestMalformedModules(t *testing.T) {
	of := func(instructions ...[]Word) []byte { return moduleOf(binary.LittleEndian, 10, instructions...) }
	void := instructionOf(OpTypeVoid, 1)
	function := instructionOf(OpFunction, 1, 2, 0, 1)
	for _, c := range []struct {
		module  []byte
		word    int
		message string
	}{
		{of()[:12], 3, "ends inside its header"},
		{of(void)[:27], 6, "ends inside a word"},
		{of(void)[:24], 5, "a length of 2 words, and 1 are left"},
		{of([]Word{0}), 5, "a length of 0 words"},
		{slices.Replace(of(), 5, 6, 7), 1, "llspv reads SPIR-V 1.0 to 1.6"},
		{moduleOf(binary.LittleEndian, 0xFFFFFFFF), 3, "the id bound is 4294967295"},
		{of(instructionOf(0xFFF0)), 5, "no instruction that llspv knows"},
		{of(instructionOf(OpTypeVoid)), 5, "lacks its result"},
		{of(instructionOf(OpTypeVoid, 10)), 6, "%10 is not between 0 and the bound"},
		{of(void, void), 8, "%1 is defined twice"},
		{of(void, instructionOf(OpTypeVector, 2, 3, 4)), 9, "%3 is not defined"},
		{of(void, instructionOf(OpTypeVector, 2, 1)), 9, "lacks an operand"},
		{of(instructionOf(OpTypeVoid, 1, 1)), 7, "too many operands"},
		{of(void, instructionOf(OpName, 1, 0x61616161)), 9, "a string has no end"},
		{of(void, instructionOf(OpTypePointer, 2, 99, 1)), 9, "99 is no StorageClass"},
		{of(void, instructionOf(OpStore, 1, 1, AccessAligned)), 10, "lacks an operand"},
		{of(void, instructionOf(OpExtInst, 1, 2, 1, 0)), 10, "%1 is no instruction set"},
		{of(void, function), 12, "ends inside a function"},
		{of(void, function, instructionOf(OpFunction, 1, 3, 0, 1)), 12, "starts inside another"},
		{of(instructionOf(OpLabel, 1)), 5, "outside a function"},
	} {
		if _, err := decodeAll(c.module); err == nil || err.Pos != diag.At(4*c.word) || !strings.Contains(err.Message, c.message) {
			t.Errorf("want %q at word %d, got %+v", c.message, c.word, err)
		}
	}
}

func TestTheBoundAloneAllocatesNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := decodeAll(moduleOf(binary.LittleEndian, MaxBound, instructionOf(OpTypeVoid, 1)))
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; err != nil || bytes > 1<<20 {
		t.Errorf("%d bytes, %v", bytes, err)
	}
}
