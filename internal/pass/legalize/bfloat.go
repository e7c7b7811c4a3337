package legalize

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// bfloats computes in float, which has enough bits that rounding twice gives the same as once.
// Where the target lacks the type too, its values become their bits.
func (l *Legalizer) bfloats(f *ir.Func) {
	hasType := l.T.Has(spirv.CapBFloat16TypeKHR)
	if hasType && (l.T.Uses(spirv.INTEL_bfloat16_arithmetic) || l.T.Uses(spirv.EXT_bfloat16_arithmetic)) {
		return
	}
	isBFloat := func(t ir.Type) bool { return l.Scalar(t) == ir.BFloat }
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		switch op := in.Op; {
		case op == ir.FNeg && isBFloat(in.Type):
			return l.FromBits(l.With(ir.Xor, l.ToBits(args[0]), 0x8000), in.Type)
		case op.IsBinary() && isBFloat(in.Type):
			return l.toBFloat(l.Binary(op, l.fromBFloat(args[0]), l.fromBFloat(args[1])))
		case op == ir.FCmp && isBFloat(l.TypeOf(args[0])):
			return l.Compare(in.Pred(), l.fromBFloat(args[0]), l.fromBFloat(args[1]))
		case !op.IsFloatCast():
		case hasType && l.Bits(in.Type) <= 64 && l.Bits(l.TypeOf(args[0])) <= 64: // a wider integer takes arithmetic
		case isBFloat(l.TypeOf(args[0])):
			return l.Cast(op, l.fromBFloat(args[0]), in.Type)
		case isBFloat(in.Type):
			return l.toBFloat(l.stickyFloat(op, args[0]))
		}
		return v
	})
	if hasType {
		return
	}
	l.retype(&l.bfloatTypes, rules{
		traits:   ir.HasBFloat,
		leafType: func(r *retyper, t ir.Type) ir.Type { return r.Like(t, ir.I16) },
		leafConst: func(r *retyper, c *ir.Const, t ir.Type) ir.Value {
			if c.Kind == ir.ConstFloat {
				return r.Int(t, int64(c.Bits))
			}
			return r.Aggregate(t, r.getAll(c.Elems))
		},
		lower: func(r *retyper, in *ir.Inst, args []ir.Value) ir.Value {
			same := *in
			same.Type = r.newType(in.Type)
			switch in.Op {
			case ir.Bitcast:
				return r.Cast(ir.Bitcast, r.get(args[0]), same.Type)
			case ir.ExtractElement, ir.InsertElement, ir.Shuffle:
				return r.Emit(same, r.getAll(args)...)
			}
			return 0
		},
	}, f)
}

// fusedBFloat is llvm.fma. It rounds the sum to an odd float where that is not exact, so that rounding again is as good as once.
func (l *Legalizer) fusedBFloat(t ir.Type, args []ir.Value) ir.Value {
	flags := l.Math
	l.Math = 0
	defer func() { l.Math = flags }()
	x, y, addend := l.Fit(args[0], ir.Float), l.Fit(args[1], ir.Float), l.Fit(args[2], ir.Float)
	// The product is exact, unless it is too small to count or too large to leave a rounding error.
	float, product, sum := l.TypeOf(x), l.Binary(ir.FMul, x, y), l.float(ir.FMA, x, y, addend)
	leads := l.Compare(ir.OGE, l.float(ir.FAbs, product), l.float(ir.FAbs, addend))
	lost := l.Binary(ir.FSub, l.Select(leads, addend, product), l.Binary(ir.FSub, sum, l.Select(leads, product, addend)))
	const subnormalOrNormal = 0x198
	inexact, bits := l.isInClasses(lost, subnormalOrNormal), l.ToBits(sum)
	beyond := l.And(inexact, l.isNegative(l.Xor(bits, l.ToBits(lost))))
	odd := l.Or(l.Sub(bits, l.Fit(beyond, ir.I32)), l.Fit(inexact, ir.I32))
	return l.Cast(ir.FPTrunc, l.FromBits(odd, float), t)
}

func (l *Legalizer) fromBFloat(x ir.Value) ir.Value {
	t := l.Like(l.TypeOf(x), ir.Float)
	if l.T.Has(spirv.CapBFloat16TypeKHR) {
		return l.Cast(ir.FPExt, x, t)
	}
	return l.FromBits(l.With(ir.Shl, l.Fit(l.ToBits(x), ir.I32), 16), t)
}

// toBFloat rounds a float to the nearest, ties to even.
func (l *Legalizer) toBFloat(x ir.Value) ir.Value {
	t := l.Like(l.TypeOf(x), ir.BFloat)
	if l.T.Has(spirv.CapBFloat16TypeKHR) {
		return l.Cast(ir.FPTrunc, x, t)
	}
	bits := l.ToBits(x)
	rounded := l.Add(l.With(ir.Add, bits, 0x7FFF), l.With(ir.And, l.With(ir.LShr, bits, 16), 1))
	quiet := l.With(ir.Or, bits, 0x400000)
	return l.FromBits(l.Fit(l.With(ir.LShr, l.Select(l.Compare(ir.UNO, x, x), quiet, rounded), 16), ir.I16), t)
}

// stickyFloat converts an integer or a float to a float that rounds to the same bfloat as x itself would.
func (l *Legalizer) stickyFloat(op ir.Op, x ir.Value) ir.Value {
	from := l.TypeOf(x)
	t := l.Like(from, ir.Float)
	switch {
	case op == ir.FPTrunc && from != t:
		// Round to odd: towards zero, and then set the last bit if anything was lost.
		nearest := l.Cast(op, x, t)
		back := l.Cast(ir.FPExt, nearest, from)
		beyond := l.Compare(ir.OGT, l.float(ir.FAbs, back), l.float(ir.FAbs, x))
		bits := l.Sub(l.ToBits(nearest), l.Fit(beyond, ir.I32))
		return l.FromBits(l.Or(bits, l.Fit(l.Compare(ir.ONE, back, x), ir.I32)), t)
	case op == ir.FPTrunc || l.Bits(from) <= 24:
		return l.Cast(op, x, t)
	}
	return l.fromWideInteger(x, t, op == ir.SIToFP, 24)
}
