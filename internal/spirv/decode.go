package spirv

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
)

const headerWords = 5

// Is reports whether input starts as a module does, in either byte order.
func Is(input []byte) bool {
	return len(input) >= 4 && (binary.LittleEndian.Uint32(input) == magic || binary.BigEndian.Uint32(input) == magic)
}

// Decoded is a module that was read from untrusted bytes. Decode checks how it is cut into instructions and functions,
// and that no id has two definitions. Operands are checked against the grammar as Instructions yields them, so that
// functions can be checked side by side.
type Decoded struct {
	Version   Version
	Generator uint32
	// Functions and Between cover all instructions.
	Functions []Function
	Between   []Span
	// Calls has the offset of each OpFunctionCall.
	Calls []uint32

	words   []Word
	base    diag.Pos
	numbers []Number // by id
	offsets []uint32 // by Number
	sets    map[ID]Set
	// common has the low opcodes that occur.
	common [512]shape
}

// shape is the grammar's entry for a core instruction, and which word is its result, or zero.
type shape struct {
	*Instruction
	resultAt uint32
}

// Number counts the definitions in order from 1, so that side tables are dense whatever the ids. Zero is none.
type Number uint32

// Span is a run of instructions, as offsets in words.
type Span struct{ Start, End uint32 }

// Function reaches from an OpFunction to after its OpFunctionEnd, and defines the numbers from First to Last.
type Function struct {
	Span
	First, Last Number
	HasBody     bool
	// Line is the offset of the first OpLine in it, or zero.
	Line uint32
}

// Inst is an instruction. An extended one has its own Op, and only its own Args.
type Inst struct {
	Op Op
	Span
	Type, Result ID
	Args         []Word
}

// The sets that have no grammar here.
const (
	// Ignored stands for any other non-semantic set.
	Ignored Set = 254
	unknown Set = 255
)

// Decode raises an error at the first word that is wrong. base is added to positions. The input must outlive the result.
func Decode(input []byte, base diag.Pos) *Decoded {
	d := &Decoded{base: base, sets: map[ID]Set{}}
	if !Is(input) {
		diag.Fail(base, "the input is not SPIR-V: it does not start with the magic number")
	}
	d.words = wordsOf(input)
	switch {
	case len(input)%4 != 0:
		diag.Fail(d.Pos(uint32(len(d.words))), "the module ends inside a word")
	case len(d.words) < headerWords:
		diag.Fail(d.Pos(uint32(len(d.words))), "the module ends inside its header")
	case d.words[1]&^0xFF00 != 1<<16 || Version(d.words[1]>>8) > Latest:
		diag.Refuse(d.Pos(1), "the version is %#08x, and llspv reads SPIR-V 1.0 to %v", d.words[1], Latest)
	case d.words[4] != 0:
		diag.Fail(d.Pos(4), "the header's last word must be 0")
	}
	// A module that is large enough to need them may have more ids than the universal limit.
	diag.Limit(d.Pos(3), "the id bound", uint64(d.words[3]), uint64(max(MaxBound, len(d.words))))
	d.Version, d.Generator = Version(d.words[1]>>8), uint32(d.words[2])
	expected := min(int(d.words[3]), len(d.words)/2)
	d.numbers, d.offsets = make([]Number, expected), make([]uint32, 1, expected+1)
	d.cut()
	return d
}

// wordsOf copies only if the bytes are misaligned or in the other order.
func wordsOf(input []byte) []Word {
	start, count := unsafe.Pointer(unsafe.SliceData(input)), len(input)/4
	swapped := binary.NativeEndian.Uint32(input) != magic
	if !swapped && uintptr(start)%4 == 0 {
		return unsafe.Slice((*Word)(start), count)
	}
	words := make([]Word, count)
	for i := range words {
		word := binary.NativeEndian.Uint32(input[4*i:])
		if swapped {
			word = bits.ReverseBytes32(word)
		}
		words[i] = Word(word)
	}
	return words
}

// Pos is the position of the word at an offset.
func (d *Decoded) Pos(offset uint32) diag.Pos { return d.base + diag.At(4*int(offset)) }

// cut finds the functions and the definitions.
func (d *Decoded) cut() {
	var open *Function
	outside, end := uint32(headerWords), uint32(len(d.words))
	for at, next := outside, uint32(0); at < end; at = next {
		op, count := Op(d.words[at]&0xFFFF), uint32(d.words[at]>>16)
		if count == 0 || count > end-at {
			diag.Fail(d.Pos(at), "an instruction has a length of %d words, and %d are left", count, end-at)
		}
		next = at + count
		if resultAt := d.learn(op, at).resultAt; resultAt >= count {
			diag.Fail(d.Pos(at), "%v lacks its result", op)
		} else if resultAt > 0 {
			d.define(at, at+resultAt)
		}
		switch {
		case op == OpFunction && open == nil:
			if outside < at {
				d.Between = append(d.Between, Span{outside, at})
			}
			d.Functions = append(d.Functions, Function{Span: Span{Start: at}, First: d.Count() - 1})
			open = &d.Functions[len(d.Functions)-1]
		case op == OpExtInstImport:
			d.importSet(at, next)
		case open == nil && (op == OpFunctionEnd || op == OpLabel || op == OpFunctionParameter || op == OpFunctionCall):
			diag.Fail(d.Pos(at), "%v stands outside a function", op)
		case op == OpFunction:
			diag.Fail(d.Pos(at), "a function starts inside another")
		case op == OpFunctionEnd:
			open.End, open.Last = next, d.Count()-1
			open, outside = nil, next
		case op == OpLabel:
			open.HasBody = true
		case op == OpFunctionCall && count > 3:
			d.Calls = grow.Append(d.Calls, at)
		case op == OpLine && open != nil && open.Line == 0:
			open.Line = at
		}
	}
	if open != nil {
		diag.Fail(d.Pos(end), "the module ends inside a function")
	}
	d.Between = append(d.Between, Span{outside, end})
}

// learn is the shape of an opcode that is met while the module is cut.
func (d *Decoded) learn(op Op, at uint32) shape {
	if int(op) < len(d.common) && d.common[op].Instruction != nil {
		return d.common[op]
	}
	if op.Info() == nil {
		diag.Refuse(d.Pos(at), "%v is no instruction that llspv knows", op)
	}
	learned := shapeOf(op)
	if int(op) < len(d.common) {
		d.common[op] = learned
	}
	return learned
}

// Info is op.Info, and faster.
func (d *Decoded) Info(op Op) *Instruction {
	if int(op) < len(d.common) && d.common[op].Instruction != nil {
		return d.common[op].Instruction
	}
	return op.Info()
}

// shapeAt is the shape of the instruction that starts at an offset.
func (d *Decoded) shapeAt(at uint32) shape {
	op := d.words[at] & 0xFFFF
	if op < Word(len(d.common)) {
		return d.common[op]
	}
	return shapeOf(Op(op))
}

func shapeOf(op Op) shape {
	switch info := op.Info(); {
	case len(info.Operands) > 0 && info.Operands[0].Kind == KindIdResultType:
		return shape{info, 2}
	case len(info.Operands) > 0 && info.Operands[0].Kind == KindIdResult:
		return shape{info, 1}
	default:
		return shape{info, 0}
	}
}

func (d *Decoded) define(instruction, at uint32) {
	id := d.words[at]
	if id == 0 || id >= d.words[3] {
		diag.Fail(d.Pos(at), "the id %%%d is not between 0 and the bound, %d", id, d.words[3])
	}
	if more := int(id) + 1 - len(d.numbers); more > 0 {
		d.numbers = grow.Room(d.numbers, more)[:id+1]
	}
	if d.numbers[id] != 0 {
		diag.Fail(d.Pos(at), "%%%d is defined twice", id)
	}
	d.numbers[id], d.offsets = d.Count(), append(d.offsets, instruction)
}

func (d *Decoded) importSet(at, end uint32) {
	name, _ := decodeString(d.words[at+2 : end])
	set := unknown
	switch known := slices.Index(setNames[:], name); {
	case known > 0:
		set = Set(known)
	case name == "SPIRV.debug": // llvm-spirv's old name
		set = OpenCLDebugInfo
	case strings.HasPrefix(name, "NonSemantic.") || name == "DebugInfo":
		set = Ignored
	}
	d.sets[d.words[at+1]] = set
}

// Count is one more than the highest Number.
func (d *Decoded) Count() Number { return Number(len(d.offsets)) }

// NumberOf is zero for an id without a definition.
func (d *Decoded) NumberOf(id ID) Number {
	if uint(id) < uint(len(d.numbers)) {
		return d.numbers[id]
	}
	return 0
}

// TypeOf is the type of what an id is defined as, or zero if that has none.
func (d *Decoded) TypeOf(id ID) ID {
	at := d.offsets[d.NumberOf(id)]
	if at == 0 || d.shapeAt(at).resultAt != 2 {
		return 0
	}
	return d.words[at+1]
}

// Def is the instruction that defines an id, or else an OpNop. Its operands may not have been checked yet.
func (d *Decoded) Def(id ID) Inst { return d.At(d.offsets[d.NumberOf(id)]) }

// Declaration is the opcode and the operands of a type, faster than Def gives them. For another id the operands start with its own.
func (d *Decoded) Declaration(id ID) (Op, []Word) {
	at := d.offsets[d.NumberOf(id)]
	if at == 0 {
		return OpNop, nil
	}
	return Op(d.words[at] & 0xFFFF), d.words[at+2 : at+uint32(d.words[at]>>16)]
}

// At is the instruction that starts at an offset, or an OpNop for zero and at the module's end. Its operands may not have been checked yet.
func (d *Decoded) At(offset uint32) (in Inst) {
	if offset != 0 && int(offset) < len(d.words) {
		d.split(offset, &in)
	}
	return in
}

// split fills in an instruction, and returns its shape.
func (d *Decoded) split(at uint32, in *Inst) shape {
	first := d.words[at]
	in.Op, in.Span, in.Type, in.Result = Op(first&0xFFFF), Span{at, at + uint32(first>>16)}, 0, 0
	info := d.shapeAt(at)
	resultAt := info.resultAt
	if resultAt > 0 {
		in.Result = d.words[at+resultAt]
	}
	if resultAt > 1 {
		in.Type = d.words[at+1]
	}
	in.Args = d.words[at+resultAt+1 : in.End : in.End]
	if (in.Op == OpExtInst || in.Op == OpExtInstWithForwardRefsKHR) && len(in.Args) >= 2 {
		if set := d.sets[in.Args[0]]; set != Core && set != unknown {
			in.Op, in.Args = Op(min(in.Args[1], 0xFFFF)).In(set), in.Args[2:]
		}
	}
	return info
}

// Instructions checks each instruction of a span and hands it to visit, until that returns false. They all pass through in.
func (d *Decoded) Instructions(span Span, in *Inst, visit func() bool) {
	for at := span.Start; at < span.End; {
		info := d.split(at, in)
		d.check(info, in)
		at = in.End
		if !visit() {
			return
		}
	}
}

// Text reads the string that words start with, and returns the words after it.
func Text(words []Word) (string, []Word) {
	text, size := decodeString(words)
	return text, words[size:]
}
