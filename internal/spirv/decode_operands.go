package spirv

import (
	"github.com/llspv/llspv/internal/base/diag"
)

// check compares an instruction's operands with the grammar: their count, that ids are defined and enumerants known, and
// that strings end. It leaves to the caller the numbers whose width depends on a type.
func (d *Decoded) check(s shape, in *Inst) {
	info := s.Instruction
	if s.resultAt == 2 && d.NumberOf(in.Type) == 0 {
		d.undefined(in.Start + 1)
	}
	at := in.End - uint32(len(in.Args))
	switch set := in.Op.Set(); {
	case set == OpenCLStd || set == GLSLStd:
		info = in.Op.Info()
		if info == nil {
			diag.Refuse(d.Pos(at-1), "%v has no instruction %d", set, d.words[at-1])
		}
	case set != Core:
		return // producers disagree on the operands of debug instructions, and their readers expect anything
	case (in.Op == OpExtInst || in.Op == OpExtInstWithForwardRefsKHR) && len(in.Args) >= 2:
		if d.sets[in.Args[0]] == Core {
			diag.Fail(d.Pos(at), "%%%d is no instruction set", in.Args[0])
		}
		name, _ := decodeString(d.Def(in.Args[0]).Args)
		diag.Refuse(d.Pos(at), "%q is no instruction set that llspv knows", name)
	case in.Op == OpSpecConstantOp && len(in.Args) > 0:
		info, at = Op(min(in.Args[0], 0xFFFF)).Info(), at+1
		if info == nil || !info.HasResult() || info.Class != ClassOrdinary {
			diag.Fail(d.Pos(at-1), "opcode %d is no operation on constants", in.Args[0])
		}
	case in.Op == OpSwitch && len(in.Args) > 2:
		d.checkOperands(info, at, at+2)
		return
	}
	d.checkOperands(info, at, in.End)
}

func (d *Decoded) undefined(at uint32) { diag.Fail(d.Pos(at), "%%%d is not defined", d.words[at]) }

func (d *Decoded) checkOperands(info *Instruction, at, end uint32) {
	operands := info.Arguments()
	// Most instructions have nothing but ids.
	for ; at < end && len(operands) > 0 && operands[0] == (Operand{KindIdRef, One}); at, operands = at+1, operands[1:] {
		if d.NumberOf(d.words[at]) == 0 {
			d.undefined(at)
		}
	}
	switch {
	case at == end && len(operands) == 0:
		return
	case len(operands) != 1:
	case operands[0] == Operand{KindMemoryAccess, Optional} && at+2 == end && d.words[at] == AccessAligned:
		return
	case operands[0] == Operand{KindIdRef, Many}:
		for at < end && d.NumberOf(d.words[at]) != 0 {
			at++
		}
	}
	cursor := Walk(operands)
	for ; at < end; at++ {
		switch kind, word := cursor.Next(), d.words[at]; {
		case kind == 0:
			diag.Fail(d.Pos(at), "%s has too many operands", info.Name)
		case kind == KindLiteralContextDependentNumber:
			return
		case kind == KindLiteralString:
			at = d.stringEnd(at, end)
		case kind.Category() == CategoryId && d.NumberOf(word) == 0:
			d.undefined(at)
		case kind == KindLoopControl && word&(LoopDependencyArrayALTERA|LoopLoopCountALTERA) != 0:
			return // these have more operands than the grammar says
		case kind == KindSourceLanguage || kind == KindCapability:
			// A new one changes nothing by being named.
		case kind.IsEnum() && !kind.Each(uint32(word), cursor.Expect):
			diag.Refuse(d.Pos(at), "%d is no %v that llspv knows", word, kind)
		}
	}
	if !cursor.Complete() {
		diag.Fail(d.Pos(end-1), "%s lacks an operand", info.Name)
	}
}

// stringEnd is the offset of the word with the NUL.
func (d *Decoded) stringEnd(start, end uint32) uint32 {
	for at := start; at < end; at++ {
		if word := d.words[at]; (word-0x01010101)&^word&0x80808080 != 0 {
			return at
		}
	}
	diag.Fail(d.Pos(start), "a string has no end")
	return 0
}
