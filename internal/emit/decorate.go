package emit

import (
	"strings"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// offers reports whether a decoration can be written as a hint, which never raises the version.
func (e *emitter) offers(d spirv.Decoration) bool { return e.t.Offers(spirv.KindDecoration, uint32(d)) }

// decorateResult writes the decorations of the instruction op that gives v.
func (e *emitter) decorateResult(v ir.Value, in *ir.Inst, op spirv.Op, id spirv.ID) {
	if in.Flags&(ir.NSW|ir.NUW) != 0 && e.marksWraps &&
		(op == spirv.OpIAdd || op == spirv.OpISub || op == spirv.OpIMul || op == spirv.OpShiftLeftLogical) {
		if in.Flags&ir.NSW != 0 {
			e.w.Decorate(id, spirv.DecorationNoSignedWrap)
		}
		if in.Flags&ir.NUW != 0 {
			e.w.Decorate(id, spirv.DecorationNoUnsignedWrap)
		}
	}
	if in.Op >= ir.FAdd && in.Op <= ir.FRem {
		e.decorateFastMath(in, id)
	}
	if in.Flags&ir.Saturated != 0 {
		e.w.Decorate(id, spirv.DecorationSaturatedConversion)
	}
	if in.Flags&ir.NonUniform != 0 {
		e.w.Decorate(id, spirv.DecorationNonUniform)
	}
	if (in.Op == ir.SPIRV || in.Op.IsCast()) && in.Rounding() != 0 {
		e.w.Decorate(id, spirv.DecorationFPRoundingMode, spirv.Word(in.Rounding()-1))
	}
	e.decorateAttached(e.w.Open(), id, e.f.Attachments(v))
}

func (e *emitter) decorateFastMath(in *ir.Inst, id spirv.ID) {
	if e.t.Shader {
		if in.Flags&(ir.Contract|ir.Reassoc) == 0 {
			e.w.Decorate(id, spirv.DecorationNoContraction)
		}
		return
	}
	// The first four flags are in SPIR-V's order. Fast implies them all, and contraction.
	mask := spirv.Word(in.Flags&(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros|ir.AllowRecip)) / spirv.Word(ir.NoNaNs)
	if in.Flags&ir.FastMath == ir.FastMath {
		mask |= spirv.FastMathFast
	}
	if mask != 0 {
		e.w.Decorate(id, spirv.DecorationFPFastMathMode, mask)
	}
}

// decorateAttached writes what !spirv.Decorations asks for.
func (e *emitter) decorateAttached(d *spirv.Draft, id spirv.ID, attached ir.Attachments) {
	for _, a := range attached {
		if a.Kind == "spirv.Decorations" {
			e.decorateListed(d, id, a.Node)
		}
	}
}

func (e *emitter) decorateListed(d *spirv.Draft, id spirv.ID, list ir.Meta) {
	for ref := range e.Node(list).Elements {
		n := e.Node(ref)
		decoration := uint32(e.IntOf(n.At(0)))
		info := spirv.KindDecoration.Enumerant(decoration)
		if info == nil || n.Len() == 0 {
			diag.Fail(e.Pos, "%d is no decoration that SPIR-V knows", decoration)
		}
		var words []spirv.Word
		cursor := spirv.Walk(info.Parameters)
		for i := 1; i < n.Len(); i++ {
			switch kind, operand := cursor.Next(), n.At(i); {
			case kind == 0 || operand.IsString() != (kind == spirv.KindLiteralString):
				diag.Fail(e.Pos, "operand %d does not fit the decoration %s", i, info.Name)
			case operand.IsString():
				words = spirv.AppendString(words, e.Text(operand))
			case kind.Category() == spirv.CategoryId:
				words = append(words, e.word(uint32(e.IntOf(operand))))
			default:
				words = spirv.AppendLiteral(words, uint32(e.IntOf(operand)))
			}
		}
		if !cursor.Complete() {
			diag.Fail(e.Pos, "the decoration %s lacks an operand", info.Name)
		}
		e.w.DecorateIn(d, id, spirv.Decoration(decoration), words...)
	}
}

func (e *emitter) decorateFunction(f *ir.Func, id spirv.ID) {
	e.decorateParamAttrs(id, f.ResultAttrs.Flags&(ir.ZeroExt|ir.SignExt|ir.NoAlias), f.Result)
	e.decorateAttached(e.w.Open(), id, f.Attached)
}

func (e *emitter) decorateParam(f *ir.Func, i int, t ir.Type, id spirv.ID) {
	attrs := &f.ParamAttrs[i]
	flags := attrs.Flags
	if f.Kernel && attrs.Has(ir.ByRef) {
		flags |= ir.ByVal // the host passes a kernel the bytes either way
	}
	if e.isPointer(t) && !e.t.Shader {
		qualifiers := e.Text(e.Node(f.Attached.Find("kernel_arg_type_qual")).At(i))
		if strings.Contains(qualifiers, "volatile") {
			e.w.Decorate(id, spirv.DecorationVolatile)
		}
		if strings.Contains(qualifiers, "restrict") {
			flags |= ir.NoAlias
		}
		e.decorateAlignment(e.w.Open(), id, attrs.Align)
		if attrs.Dereferenceable != 0 && attrs.Dereferenceable < 1<<31 && e.offers(spirv.DecorationMaxByteOffset) {
			e.w.Decorate(id, spirv.DecorationMaxByteOffset, spirv.Word(attrs.Dereferenceable))
		}
	}
	e.decorateParamAttrs(id, flags, t)
	e.decorateListed(e.w.Open(), id, e.Node(f.Attached.Find("spirv.ParameterDecorations")).At(i))
}

var paramAttrs = [...]struct {
	flags ir.AttrFlags
	kind  ir.Kind
	attr  spirv.Word
}{{ir.ZeroExt, ir.KindInt, spirv.ParamZext}, {ir.SignExt, ir.KindInt, spirv.ParamSext}, {ir.ByVal, ir.KindPointer, spirv.ParamByVal},
	{ir.StructRet, ir.KindPointer, spirv.ParamSret}, {ir.NoAlias, ir.KindPointer, spirv.ParamNoAlias},
	{ir.NoCapture, ir.KindPointer, spirv.ParamNoCapture}, {ir.ReadOnly | ir.ReadNone, ir.KindPointer, spirv.ParamNoWrite}}

func (e *emitter) decorateParamAttrs(id spirv.ID, flags ir.AttrFlags, t ir.Type) {
	for _, p := range &paramAttrs {
		if flags&p.flags != 0 && e.Kind(t) == p.kind && !e.t.Shader {
			e.w.Decorate(id, spirv.DecorationFuncParamAttr, p.attr)
		}
	}
}

// appendMemoryOperands adds those of a load or a store.
func (e *emitter) appendMemoryOperands(words []spirv.Word, v ir.Value, in *ir.Inst) []spirv.Word {
	var mask spirv.Word
	if in.Flags&ir.Volatile != 0 {
		mask = spirv.AccessVolatile
	}
	if e.f.Attachments(v).Find("nontemporal") != 0 {
		mask |= spirv.AccessNontemporal
	}
	switch {
	case in.Align != 0 && !e.t.Shader:
		return spirv.AppendLiteral(append(words, mask|spirv.AccessAligned), uint32(in.Align.Bytes()))
	case mask != 0:
		return append(words, mask)
	}
	return words
}

// loopControl is the mask and the operands that a !llvm.loop asks for.
func (e *emitter) loopControl(loop ir.Meta) []spirv.Word {
	for ref := range e.Node(loop).Elements {
		hint := e.Node(ref)
		switch count := e.IntOf(hint.At(1)); e.Text(hint.At(0)) {
		case "llvm.loop.unroll.disable":
			return []spirv.Word{spirv.LoopDontUnroll}
		case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
			return []spirv.Word{spirv.LoopUnroll}
		case "llvm.loop.unroll.count":
			if count < 1<<31 && e.t.Offers(spirv.KindLoopControl, spirv.LoopPartialCount) {
				return []spirv.Word{spirv.LoopPartialCount, spirv.Word(count)}
			}
		}
	}
	return []spirv.Word{spirv.LoopNone}
}
