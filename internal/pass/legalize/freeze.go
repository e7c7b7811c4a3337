package legalize

import (
	"math/bits"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// freezes removes freeze. SPIR-V has no way to pin down an undefined value, so the instructions
// that feed one are changed not to make any: undef becomes zero, and shifts stay in range.
func (l *Legalizer) freezes(f *ir.Func) {
	native := func(t ir.Type) bool { return l.T.Has(spirv.CapPoisonFreezeKHR) && l.inType(t, 0) == 0 }
	feeds := make([]bool, len(f.Insts))
	var pending []ir.Value
	for v, in := range f.All {
		if in.Op == ir.Freeze && !native(in.Type) {
			feeds[v], pending = true, append(pending, v)
		}
	}
	for len(pending) > 0 {
		in := &f.Insts[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if !in.Op.Computes() && in.Op != ir.Construct && in.Op != ir.CallIntrinsic {
			continue
		}
		in.Flags &^= ir.NUW | ir.NSW | ir.NoNaNs | ir.NoInfs
		args := f.Args(in)
		for i, arg := range args {
			switch {
			case arg.IsConst():
				args[i] = l.defined(arg)
			case in.Op == ir.Shuffle && arg == ir.Literal(ir.UndefLane):
				args[i] = ir.Literal(0)
			case arg.IsLocal() && !feeds[arg]:
				feeds[arg], pending = true, append(pending, arg)
			}
		}
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if !feeds[v] {
			return v
		}
		switch in.Op {
		case ir.Freeze:
			return args[0]
		case ir.Shl, ir.LShr, ir.AShr:
			amount := l.below(args[1], l.Bits(in.Type))
			f.Operands(v)[1] = amount
		case ir.ExtractElement, ir.InsertElement:
			last := len(args) - 1
			index := l.below(args[last], uint32(l.Lanes(l.TypeOf(args[0]))))
			f.Operands(v)[last] = index
		}
		return v
	})
}

// below is x where that is less than limit, and else some number that is.
func (l *Legalizer) below(x ir.Value, limit uint32) ir.Value {
	switch t := l.TypeOf(x); {
	case l.Bits(t) < uint32(bits.Len32(limit)):
		return x
	case limit&(limit-1) == 0:
		return l.With(ir.And, x, int64(limit-1))
	default:
		return l.Select(l.Test(ir.ULT, x, int64(limit)), x, l.Zero(t))
	}
}

// defined is a constant with zeros in place of undef and poison.
func (l *Legalizer) defined(v ir.Value) ir.Value {
	c := l.Const(v)
	switch {
	case c.Holds&ir.HoldsUndef == 0:
		return v
	case c.Kind != ir.ConstAggregate:
		return l.Zero(c.Type)
	}
	return l.Build(c.Type, func(i int) ir.Value { return l.defined(c.Elems[i]) })
}
