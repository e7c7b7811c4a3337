package emit

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// offers reports whether a decoration can be written as a hint, which never raises the version.
func (e *emitter) offers(d spirv.Decoration) bool { return e.t.Offers(spirv.KindDecoration, uint32(d)) }

// decorateResult writes the decorations of the instruction op that gives v. An id keeps the
// first of each kind, so those that the user listed come before those that follow from flags.
func (e *emitter) decorateResult(v ir.Value, in *ir.Inst, op spirv.Op, id spirv.ID) {
	if attached := e.f.Attachments(v); attached != nil {
		e.decorateAttached(decorated{e.w.Open(), id, op, in.Type}, attached)
		e.decorateAccuracy(id, attached)
		if in.Op != ir.Load || in.Order != ir.NotAtomic {
			e.decorateAliasing(id, op, attached)
		}
	}
	if in.Flags&(ir.NSW|ir.NUW) != 0 && e.marksWraps && canWrap(op) {
		if in.Flags&ir.NSW != 0 {
			e.w.Decorate(id, spirv.DecorationNoSignedWrap)
		}
		if in.Flags&ir.NUW != 0 {
			e.w.Decorate(id, spirv.DecorationNoUnsignedWrap)
		}
	}
	if e.t.IsVulkan() {
		e.decorateShaderMath(in, op, id)
	} else if in.Flags&ir.FastMath != 0 {
		e.decorateFastMath(in, op, id)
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
}

func (e *emitter) decorateFastMath(in *ir.Inst, op spirv.Op, id spirv.ID) {
	switch {
	case in.Op.IsFloatBinary():
	case !e.t.FloatControls && e.t.Version < 6:
		return
	case op == spirv.OpFNegate || op.ComparesFloats():
	case in.Op != ir.SPIRV || op == spirv.OpCopyObject || e.ScalarKind(in.Type) != ir.KindFloat || op.Set() == spirv.Core && !e.t.FloatControls:
		return
	}
	if mask := e.fastMath(in.Flags); mask != 0 {
		e.w.Decorate(id, spirv.DecorationFPFastMathMode, mask)
	}
}

// fastMath is the mask that allows no more than the flags do.
func (e *emitter) fastMath(flags ir.Flags) spirv.Word {
	// The first four flags are in SPIR-V's order.
	mask := spirv.Word(flags&(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros|ir.AllowRecip)) / spirv.Word(ir.NoNaNs)
	capability, everything := spirv.CapFPFastMathModeINTEL, spirv.Word(spirv.FastMathFast)
	if e.t.FloatControls {
		capability, everything = spirv.CapFloatControls2, spirv.FastMathAllowTransform
	}
	if flags&ir.FastMath == ir.FastMath {
		mask |= everything
	}
	if e.t.FloatControls || flags&(ir.Contract|ir.Reassoc) != 0 && e.t.Allows(spirv.INTEL_fp_fast_math_mode) {
		e.w.Require(capability, "a fast-math flag")
		if flags&ir.Contract != 0 {
			mask |= spirv.FastMathAllowContract
		}
		if flags&ir.Reassoc != 0 {
			mask |= spirv.FastMathAllowReassoc
		}
	}
	return mask
}

// decorateAccuracy writes the error that !fpmath allows.
func (e *emitter) decorateAccuracy(id spirv.ID, attached ir.Attachments) {
	ulps := e.Node(attached.Find("fpmath")).At(0).Const()
	if ulps != 0 && e.Const(ulps).Type == ir.Float && e.t.IsOpenCL() && e.offers(spirv.DecorationFPMaxErrorDecorationINTEL) {
		e.w.Decorate(id, spirv.DecorationFPMaxErrorDecorationINTEL, spirv.AppendLiteral(nil, uint32(e.Const(ulps).Bits))...)
	}
}

// decorateAttached writes what the metadata of a global or an instruction asks for.
func (e *emitter) decorateAttached(on decorated, attached ir.Attachments) {
	for _, a := range attached {
		switch {
		case a.Kind == abi.Decorations:
			e.decorateListed(on, a.Node)
		case ir.IsAtomicHint(a.Kind) && e.t.AMD && e.offers(spirv.DecorationUserSemantic):
			e.w.DecorateIn(on.draft, on.id, spirv.DecorationUserSemantic, spirv.AppendString(nil, a.Kind)...)
		case a.Kind == "io_pipe_id" && e.offers(spirv.DecorationIOPipeStorageALTERA):
			e.w.DecorateIn(on.draft, on.id, spirv.DecorationIOPipeStorageALTERA, spirv.AppendLiteral(nil, e.numberAt(a.Node, 0))...)
		}
	}
}

// numberAt is an element of a tuple as a word, or zero.
func (e *emitter) numberAt(tuple ir.Meta, i int) uint32 { return uint32(e.IntOf(e.Node(tuple).At(i))) }

// decorateListed takes a list of decorations, each a number and its operands.
func (e *emitter) decorateListed(on decorated, list ir.Meta) {
	for ref := range e.decorationList(list).Elements {
		n := e.Node(ref)
		e.decorateAsListed(on, n, n.Len())
	}
}

// decorationList bounds the list, which any number of values may share.
func (e *emitter) decorationList(list ir.Meta) *ir.Node {
	n := e.Node(list)
	diag.Limit(e.Pos, "the number of one value's decorations", uint64(n.Len()), spirv.MaxDecorations)
	return n
}

// decorateAsListed reads the decoration from n's elements before end.
func (e *emitter) decorateAsListed(on decorated, n *ir.Node, end int) {
	number, ok := e.Unsigned(n.At(0).Const())
	decoration, info := spirv.Decoration(number), spirv.KindDecoration.Enumerant(uint32(number))
	operand := e.IntOf(n.At(1))
	suits := e.suits(decoration, operand)
	switch {
	case !ok:
		diag.Fail(e.Pos, "a decoration must start with its number")
	case info == nil:
		diag.Refuse(e.Pos, "%d is no decoration that llspv knows", number)
	case decoration.IsHint() && (!e.t.Attains(spirv.KindDecoration, uint32(decoration)) || !e.takes(on, decoration) || !suits):
	case !suits:
		diag.Refuse(e.Pos, "the decoration %s cannot have the operand %d here", info.Name, operand)
	case !e.takes(on, decoration):
		diag.Refuse(e.Pos, "the decoration %s cannot stand on this %v", info.Name, on.op)
	case decoration == spirv.DecorationLinkageAttributes && (on.id != spirv.Self || e.t.IsVulkan() || e.IntOf(n.At(2)) == spirv.LinkageImport):
		// These follow from the IR.
	default:
		if decoration == spirv.DecorationPerPrimitiveEXT {
			e.w.RequireVersion(4, "SPV_EXT_mesh_shader")
		}
		e.w.DecorateIn(on.draft, on.id, decoration, e.listedOperands(info, n, 1, end)...)
	}
}

// listedOperands reads the operands of a decoration or an execution mode from n's elements.
func (e *emitter) listedOperands(info *spirv.Enumerant, n *ir.Node, start, end int) (words []spirv.Word) {
	cursor := spirv.Walk(info.Parameters)
	for i := start; i < end; i++ {
		kind, operand := cursor.Next(), n.At(i)
		number, isNumber := e.Unsigned(operand.Const())
		switch {
		case kind == spirv.KindLiteralString && operand.IsString():
			words = spirv.AppendString(words, e.Text(operand))
		case kind == spirv.KindLiteralFloat && operand.Const() != 0 && e.Const(operand.Const()).Type == ir.Float:
			words = spirv.AppendLiteral(words, uint32(e.Const(operand.Const()).Bits))
		case kind == 0 || kind == spirv.KindLiteralString || !isNumber || number >= 1<<32:
			diag.Fail(e.Pos, "operand %d does not fit %s", i-start+1, info.Name)
		case kind.Category() == spirv.CategoryId:
			words = append(words, e.wordID(uint32(number)))
		default:
			words = spirv.AppendLiteral(words, uint32(number))
		}
	}
	if !cursor.Complete() {
		diag.Fail(e.Pos, "%s lacks an operand", info.Name)
	}
	return words
}

// hint decorates an id of the open chunk if the target has the decoration.
func (e *emitter) hint(id spirv.ID, d spirv.Decoration, operands ...uint32) {
	if e.offers(d) {
		e.w.Decorate(id, d, literals(nil, operands)...)
	}
}

func literals(words []spirv.Word, numbers []uint32) []spirv.Word {
	for _, n := range numbers {
		words = spirv.AppendLiteral(words, n)
	}
	return words
}
