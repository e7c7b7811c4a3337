package debuginfo

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// maxList is how many words of a list fit an instruction beside its other operands. The rest is dropped.
const maxList = spirv.MaxWords - 33

func (w *Writer) void() spirv.ID {
	if w.voidType == 0 {
		w.voidType = w.out.Declare(spirv.OpTypeVoid, 0)
	}
	return w.voidType
}

func (w *Writer) word() spirv.ID {
	if w.wordType == 0 {
		w.wordType = w.out.Declare(spirv.OpTypeInt, 0, 32, 0)
	}
	return w.wordType
}

// constant is an OpConstant of 32 bits. The validator takes no OpConstantNull for a zero.
func (w *Writer) constant(n uint32) spirv.ID {
	// Lines, columns and flags, which are asked for again and again, are small.
	if n >= 1<<17 {
		return w.declareConstant(n)
	}
	slot := w.constants.at(int(n))
	if slot.Load() == 0 {
		slot.Store(uint32(w.declareConstant(n)))
	}
	return spirv.ID(slot.Load())
}

func (w *Writer) declareConstant(n uint32) spirv.ID {
	var words [2]spirv.Word
	return w.out.Declare(spirv.OpConstant, w.word(), spirv.AppendLiteral(words[:0], n)...)
}

func (w *Writer) longConstant(n uint64) spirv.ID {
	w.out.Require(spirv.CapInt64, "a 64-bit number in debug information")
	var words [4]spirv.Word
	return w.out.Declare(spirv.OpConstant, w.out.Declare(spirv.OpTypeInt, 0, 64, 0), spirv.AppendNumber(words[:0], n, 64)...)
}

// literal makes a number of 32 bits out of a line or the like. One that is too large becomes 0, for unknown.
func literal(n uint64) spirv.Word {
	if n > math.MaxInt32 {
		return 0
	}
	return spirv.Word(n)
}

// number is an operand that one set takes as a literal and the other as a constant.
func (w *Writer) number(n uint64) spirv.Word {
	if w.isOpenCL() {
		return literal(n)
	}
	return w.constant(uint32(literal(n)))
}

// text is an OpString with as much of s as is sure to fit once its invalid bytes are replaced.
func (w *Writer) text(s string) spirv.ID { return w.out.String(s[:min(len(s), spirv.MaxString/3)]) }

func (w *Writer) textOf(n *ir.Node, f ir.Field) spirv.ID { return w.text(w.m.Text(n.Ref(f))) }

// intern is the id of a module-level debug instruction that names no node.
func (w *Writer) intern(op spirv.Op, operands ...spirv.Word) spirv.ID {
	return w.out.Declare(op.In(w.set), w.void(), operands...)
}

// emit writes a debug instruction into the open chunk.
func (w *Writer) emit(op spirv.Op, operands ...spirv.Word) spirv.ID {
	return w.out.Value(op.In(w.set), w.void(), operands...)
}

func (w *Writer) none() spirv.ID { return w.intern(spirv.DebugInfoNone) }

// The flags of both sets.
const (
	flagProtected       = 0x1
	flagPrivate         = 0x2
	flagPublic          = 0x3
	flagLocal           = 0x4
	flagDefinition      = 0x8
	flagFwdDecl         = 0x10
	flagArtificial      = 0x20
	flagExplicit        = 0x40
	flagPrototyped      = 0x80
	flagObjectPointer   = 0x100
	flagStaticMember    = 0x200
	flagLValueReference = 0x800
	flagRValueReference = 0x1000
	flagOptimized       = 0x2000
	flagEnumClass       = 0x4000
	flagPassByValue     = 0x8000
	flagPassByReference = 0x10000
	flagBitField        = 0x40000 // only in NonSemantic.Shader.DebugInfo.200
)

var flagForms = [...]struct {
	field      ir.Field
	llvm, ours uint64
}{
	{ir.FieldFlags, ir.DIPrivate, flagPrivate},
	{ir.FieldFlags, ir.DIProtected, flagProtected}, // public is both
	{ir.FieldFlags, ir.DIFwdDecl, flagFwdDecl},
	{ir.FieldFlags, ir.DIArtificial, flagArtificial},
	{ir.FieldFlags, ir.DIExplicit, flagExplicit},
	{ir.FieldFlags, ir.DIPrototyped, flagPrototyped},
	{ir.FieldFlags, ir.DIObjectPointer, flagObjectPointer},
	{ir.FieldFlags, ir.DIStaticMember, flagStaticMember},
	{ir.FieldFlags, ir.DILValueReference, flagLValueReference},
	{ir.FieldFlags, ir.DIRValueReference, flagRValueReference},
	{ir.FieldFlags, ir.DIEnumClass, flagEnumClass},
	{ir.FieldFlags, ir.DITypePassByValue, flagPassByValue},
	{ir.FieldFlags, ir.DITypePassByReference, flagPassByReference},
	{ir.FieldSPFlags, ir.SPLocalToUnit, flagLocal},
	{ir.FieldSPFlags, ir.SPDefinition, flagDefinition},
	{ir.FieldSPFlags, ir.SPOptimized, flagOptimized},
	{ir.FieldIsLocal, 1, flagLocal},
	{ir.FieldIsDefinition, 1, flagDefinition},
}

func flagsOf(n *ir.Node) (flags uint64) {
	var field ir.Field
	var value uint64
	for _, form := range flagForms {
		if form.field != field {
			field, value = form.field, n.Int(form.field)
		}
		if value&form.llvm != 0 {
			flags |= form.ours
		}
	}
	return flags
}
