package legalize

import "github.com/llspv/llspv/internal/ir"

func (l *Legalizer) isWide(t ir.Type) bool {
	info := l.Info(t)
	return info.Kind == ir.KindInt && info.Bits > 64 && !l.T.HasInt(info.Bits)
}

// wide expands the operations on integers of over 64 bits that cannot be done word by word:
// division, and conversion to and from floats.
func (l *Legalizer) wide(f *ir.Func) {
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		switch op := in.Op; {
		case op.IsDivision() && l.isWide(in.Type):
			return l.divide(op, args[0], args[1])
		case (op == ir.FPToUI || op == ir.FPToSI) && l.isWide(in.Type):
			return l.toWideInteger(args[0], in.Type)
		case (op == ir.UIToFP || op == ir.SIToFP) && l.isWide(l.TypeOf(args[0])):
			return l.fromWideInteger(args[0], in.Type, op == ir.SIToFP, 64)
		}
		return v
	})
}

func (l *Legalizer) divide(op ir.Op, x, y ir.Value) ir.Value {
	t := l.TypeOf(x)
	if op == ir.SDiv || op == ir.SRem {
		negative := l.isNegative(x)
		unsigned, dividend, divisor := ir.URem, l.NegIf(negative, x), l.NegIf(l.isNegative(y), y)
		if op == ir.SDiv {
			unsigned = ir.UDiv
		}
		result := l.divide(unsigned, dividend, divisor)
		if op == ir.SDiv {
			negative = l.Xor(negative, l.isNegative(y))
		}
		return l.NegIf(negative, result)
	}
	if y.IsConst() {
		if n := l.Const(y).Big(); n.Sign() > 0 && n.TrailingZeroBits() == uint(n.BitLen()-1) {
			if op == ir.UDiv {
				return l.With(ir.LShr, x, int64(n.BitLen()-1))
			}
			return l.And(x, l.BigInt(t, ir.Ones(uint32(n.BitLen()-1))))
		}
	}
	return l.If(l.Test(ir.EQ, l.With(ir.LShr, l.Or(x, y), 64), 0),
		func() ir.Value { return l.Fit(l.Binary(op, l.Fit(x, ir.I64), l.Fit(y, ir.I64)), t) },
		func() ir.Value {
			both := l.longDivision(x, y)
			if op == ir.UDiv {
				return both[0]
			}
			return both[1]
		})
}

// longDivision gives the quotient and the remainder, a bit each round. The dividend's bits move
// into the remainder as the quotient's come in behind them.
func (l *Legalizer) longDivision(x, y ir.Value) []ir.Value {
	t := l.TypeOf(x)
	return l.Loop([]ir.Value{x, l.Zero(t), l.Word(l.Bits(t))}, func(state []ir.Value) ([]ir.Value, ir.Value) {
		quotient, remainder, left := state[0], state[1], l.With(ir.Sub, state[2], 1)
		grown := l.Or(l.With(ir.Shl, remainder, 1), l.Fit(l.isNegative(quotient), t))
		goes := l.Or(l.isNegative(remainder), l.Compare(ir.UGE, grown, y))
		return []ir.Value{l.Or(l.With(ir.Shl, quotient, 1), l.Fit(goes, t)), l.Select(goes, l.Sub(grown, y), grown), left}, l.Test(ir.NE, left, 0)
	})
}

// toWideInteger shifts a float's significand into place. Out of range the result is poison, so any will do.
func (l *Legalizer) toWideInteger(x ir.Value, t ir.Type) ir.Value {
	format, bits := ir.FormatOf(l.TypeOf(x)), l.ToBits(x)
	exponent := l.With(ir.Sub, l.Fit(l.With(ir.LShr, l.With(ir.And, bits, int64(format.Infinity())), int64(format.Fraction)), ir.I32), int64(format.Bias()))
	significand := l.Fit(l.With(ir.Or, l.With(ir.And, bits, 1<<format.Fraction-1), 1<<format.Fraction), ir.I64)
	excess := l.With(ir.Sub, exponent, int64(format.Fraction))
	down := l.extreme(ir.SMin, l.extreme(ir.SMax, l.Neg(excess), l.Word(0)), l.Word(63))
	magnitude := l.Binary(ir.Shl, l.Fit(l.Binary(ir.LShr, significand, l.Fit(down, ir.I64)), t), l.Fit(l.extreme(ir.SMax, excess, l.Word(0)), t))
	return l.NegIf(l.isNegative(bits), magnitude)
}

// fromWideInteger converts the top bits of x, as many as kept, and scales the result. The lowest of those
// bits is set if any below it is, so that the one rounding goes the right way.
func (l *Legalizer) fromWideInteger(x ir.Value, t ir.Type, signed bool, kept uint32) ir.Value {
	from := l.TypeOf(x)
	magnitude := x
	if signed {
		magnitude = l.NegIf(l.isNegative(x), x)
	}
	zeros := l.Fit(l.countBits(ir.Ctlz, magnitude), ir.I32)
	words := l.TypeOf(zeros)
	dropped := l.extreme(ir.SMax, l.Sub(l.Int(words, int64(l.Bits(from)-kept)), zeros), l.Zero(words))
	top := l.Binary(ir.LShr, magnitude, l.Fit(dropped, from))
	lost := l.Compare(ir.NE, l.Binary(ir.Shl, top, l.Fit(dropped, from)), magnitude)
	narrow := l.IntType(container(kept))
	result := l.float(ir.Ldexp, l.Cast(ir.UIToFP, l.Or(l.Fit(top, narrow), l.Fit(lost, narrow)), t), dropped)
	if signed {
		return l.Select(l.isNegative(x), l.FNeg(result), result)
	}
	return result
}
