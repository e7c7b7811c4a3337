package lift

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// fastMath is what the FPFastMathMode of the instruction at hand allows.
func (r *reader) fastMath() ir.Flags {
	operands, ok := r.decorationOf(r.in.Result, spirv.DecorationFPFastMathMode)
	if !ok {
		return 0
	}
	mask := operands[0]
	if mask&spirv.FastMathFast != 0 {
		return ir.FastMath
	}
	// The first four flags are in SPIR-V's order.
	flags := ir.Flags(mask&(spirv.FastMathNotNaN|spirv.FastMathNotInf|spirv.FastMathNSZ|spirv.FastMathAllowRecip)) * ir.NoNaNs
	if mask&spirv.FastMathAllowContract != 0 {
		flags |= ir.Contract
	}
	if mask&spirv.FastMathAllowReassoc != 0 {
		flags |= ir.Reassoc
	}
	return flags
}

// annotate gives the instruction that was made for the one at hand its name, and what its decorations say.
func (r *reader) annotate(v ir.Value) {
	id, in := r.in.Result, &r.F.Insts[v]
	// A pointer that only leads to a built-in variable is removed with it.
	if len(r.copies) == 0 || in.Op != ir.GEP && in.Op != ir.AddrSpaceCast {
		in.Flags &^= ir.Scaffold
	}
	e := r.entry(id)
	if e.name != 0 && in.Type != ir.Void {
		r.F.SetName(v, r.nameOf(id))
	}
	if e.decorations == 0 {
		return
	}
	isFloat, wraps := r.ScalarKind(in.Type) == ir.KindFloat, in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul || in.Op == ir.Shl
	if in.Op == ir.FCmp || in.Op == ir.Call && isFloat {
		in.Flags |= r.fastMath()
	}
	var attached ir.Attachments
	add := func(kind string, node ir.Meta) {
		if attached.Find(kind) == 0 && r.F.Attachments(v).Find(kind) == 0 {
			attached = append(attached, ir.Attachment{Kind: kind, Node: node})
		}
	}
	r.eachDecoration(id, func(d spirv.Decoration, args []spirv.Word) {
		switch {
		case d == spirv.DecorationNoSignedWrap && wraps:
			in.Flags |= ir.NSW
		case d == spirv.DecorationNoUnsignedWrap && wraps:
			in.Flags |= ir.NUW
		case d == spirv.DecorationAliasScopeINTEL && in.Op == ir.Call:
			add("alias.scope", r.aliasNode(args[0], spirv.OpAliasScopeListDeclINTEL))
		case d == spirv.DecorationNoAliasINTEL && in.Op == ir.Call:
			add("noalias", r.aliasNode(args[0], spirv.OpAliasScopeListDeclINTEL))
		case d == spirv.DecorationFPMaxErrorDecorationINTEL && isFloat:
			if ulps := math.Float32frombits(uint32(args[0])); ulps > 0 && ulps <= math.MaxFloat32 {
				add("fpmath", r.NewTuple(ir.MetaOf(r.FloatBits(ir.Float, uint64(args[0])))))
			}
		}
	})
	r.F.Attach(v, append(attached, r.otherDecorations(id)...)...)
}
