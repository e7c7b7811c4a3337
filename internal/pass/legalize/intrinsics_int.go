package legalize

import (
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

var extremes = [...]struct {
	op         spirv.Op
	keepsFirst ir.Pred
}{
	ir.SMin: {spirv.CLSMin, ir.SLT}, ir.SMax: {spirv.CLSMax, ir.SGT}, ir.UMin: {spirv.CLUMin, ir.ULT}, ir.UMax: {spirv.CLUMax, ir.UGT},
}

func (l *Legalizer) isStandard(t ir.Type) bool { return ir.StandardWidth(l.Bits(t)) }

func (l *Legalizer) integerIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x, y := args[0], args[len(args)-1]
	switch id {
	case ir.Abs:
		if l.isStandard(t) {
			return l.Extended(spirv.CLSAbs, t, x)
		}
		return l.NegIf(l.isNegative(x), x)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return l.extreme(id, x, y)
	case ir.SCmp:
		return l.Sub(l.Fit(l.Compare(ir.SGT, x, y), t), l.Fit(l.Compare(ir.SLT, x, y), t))
	case ir.UCmp:
		return l.Sub(l.Fit(l.Compare(ir.UGT, x, y), t), l.Fit(l.Compare(ir.ULT, x, y), t))
	case ir.Ctpop, ir.Ctlz, ir.Cttz:
		return l.Fit(l.countBits(id, x), t)
	case ir.BitReverse:
		return l.reverse(x, 1)
	case ir.BSwap:
		if l.Bits(t)%16 != 0 {
			diag.Fail(l.Pos, "llvm.bswap needs an even number of bytes")
		}
		return l.reverse(x, 8)
	case ir.FShl, ir.FShr:
		return l.funnelShift(id == ir.FShl, x, args[1], args[2])
	case ir.ClMul:
		return l.carrylessProduct(x, y)
	case ir.PDep, ir.PExt:
		return l.moveBits(x, y, id == ir.PDep)
	case ir.MaskedUDiv, ir.MaskedSDiv, ir.MaskedURem, ir.MaskedSRem:
		divide := [...]ir.Op{ir.MaskedUDiv: ir.UDiv, ir.MaskedSDiv: ir.SDiv, ir.MaskedURem: ir.URem, ir.MaskedSRem: ir.SRem}[id]
		return l.Binary(divide, x, l.Select(args[2], args[1], l.Int(t, 1)))
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		return l.saturating(id, x, y)
	case ir.SShlSat, ir.UShlSat:
		shifted, back, limit := l.Binary(ir.Shl, x, y), ir.LShr, l.Int(t, -1)
		if id == ir.SShlSat {
			back, limit = ir.AShr, l.signedLimit(x)
		}
		return l.Select(l.Compare(ir.EQ, l.Binary(back, shifted, y), x), shifted, limit)
	case ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.SMulOverflow, ir.UMulOverflow:
		l.dirty = true
		result, overflows := l.withOverflow(id, x, y)
		return l.Join(t, result, overflows)
	}
	scale, _ := l.Unsigned(args[2])
	return l.fixedPoint(id, x, args[1], int64(min(scale, uint64(l.Bits(t)))))
}

func (l *Legalizer) isNegative(x ir.Value) ir.Value { return l.Test(ir.SLT, x, 0) }

func (l *Legalizer) extreme(id ir.Intrinsic, x, y ir.Value) ir.Value {
	form, t := extremes[id], l.TypeOf(x)
	if l.isStandard(t) {
		return l.Extended(form.op, t, x, y)
	}
	return l.Select(l.Compare(form.keepsFirst, x, y), x, y)
}

// signedLimit is the smallest number of x's type where x is negative, and the largest elsewhere.
func (l *Legalizer) signedLimit(x ir.Value) ir.Value {
	t := l.TypeOf(x)
	return l.Xor(l.With(ir.AShr, x, int64(l.Bits(t)-1)), l.BigInt(t, ir.Ones(l.Bits(t)-1)))
}

// widened is x in an integer of that width, with as many lanes.
func (l *Legalizer) widened(x ir.Value, bits uint32, signed bool) ir.Value {
	return l.Resize(x, l.IntType(bits), signed)
}

func (l *Legalizer) withOverflow(id ir.Intrinsic, x, y ir.Value) (result, overflows ir.Value) {
	switch id {
	case ir.UAddOverflow:
		result = l.Add(x, y)
		return result, l.Compare(ir.ULT, result, x)
	case ir.USubOverflow:
		return l.Sub(x, y), l.Compare(ir.ULT, x, y)
	case ir.SAddOverflow:
		result = l.Add(x, y)
		return result, l.isNegative(l.And(l.Xor(result, x), l.Xor(result, y)))
	case ir.SSubOverflow:
		result = l.Sub(x, y)
		return result, l.isNegative(l.And(l.Xor(x, y), l.Xor(result, x)))
	}
	t, signed := l.TypeOf(x), id == ir.SMulOverflow
	// Intel's optimizer gets the comparison of halves wrong for vectors of shorts.
	if bits := l.Bits(t); bits < 32 {
		wide := max(32, 2*bits)
		exact := l.Mul(l.widened(x, wide, signed), l.widened(y, wide, signed))
		result = l.Fit(exact, t)
		return result, l.Compare(ir.NE, l.widened(result, wide, signed), exact)
	}
	result, fits := l.Mul(x, y), l.Zero(t)
	if signed {
		fits = l.With(ir.AShr, result, int64(l.Bits(t)-1))
	}
	return result, l.Compare(ir.NE, l.highProduct(x, y, signed), fits)
}

// highProduct is the upper half of the product at twice the width.
func (l *Legalizer) highProduct(x, y ir.Value, signed bool) ir.Value {
	t := l.TypeOf(x)
	openCL, core := spirv.CLUMulHi, spirv.OpUMulExtended
	if signed {
		openCL, core = spirv.CLSMulHi, spirv.OpSMulExtended
	}
	switch bits := l.Bits(t); {
	case l.IsZero(x) || l.IsZero(y):
		return l.Zero(t)
	case !l.isStandard(t):
		return l.Fit(l.With(ir.LShr, l.Mul(l.widened(x, 2*bits, signed), l.widened(y, 2*bits, signed)), int64(bits)), t)
	case l.T.IsOpenCL():
		return l.Apply(openCL, t, x, y) // Intel's runtime cannot link the core's instructions
	}
	return l.Lanewise(t, []ir.Value{x, y}, func(t ir.Type, args []ir.Value) ir.Value {
		return l.Member(l.Pure(core, l.Struct(false, t, t), args...), 1)
	})
}

var saturatingForms = [...]struct {
	openCL spirv.Op
	plain  ir.Intrinsic
}{
	ir.SAddSat: {spirv.CLSAddSat, ir.SAddOverflow}, ir.UAddSat: {spirv.CLUAddSat, ir.UAddOverflow},
	ir.SSubSat: {spirv.CLSSubSat, ir.SSubOverflow}, ir.USubSat: {spirv.CLUSubSat, ir.USubOverflow},
}

func (l *Legalizer) saturating(id ir.Intrinsic, x, y ir.Value) ir.Value {
	form, t := saturatingForms[id], l.TypeOf(x)
	if l.isStandard(t) && l.T.IsOpenCL() {
		return l.Apply(form.openCL, t, x, y)
	}
	result, overflows := l.withOverflow(form.plain, x, y)
	switch id {
	case ir.UAddSat:
		return l.Select(overflows, l.Int(t, -1), result)
	case ir.USubSat:
		return l.Select(overflows, l.Zero(t), result)
	}
	return l.Select(overflows, l.signedLimit(x), result)
}

func (l *Legalizer) fixedPoint(id ir.Intrinsic, x, y ir.Value, scale int64) ir.Value {
	name, t := id.String(), l.TypeOf(x)
	signed, saturates, divides := name[0] == 's', strings.HasSuffix(name, ".sat"), strings.Contains(name, "div")
	bits := l.Bits(t)
	if !divides && bits >= 32 && l.isStandard(t) {
		return l.fixedProduct(x, y, scale, signed, saturates)
	}
	x, y = l.widened(x, 2*bits, signed), l.widened(y, 2*bits, signed)
	shift, divide := ir.LShr, ir.UDiv
	if signed {
		shift, divide = ir.AShr, ir.SDiv
	}
	var exact ir.Value
	if divides {
		exact = l.Binary(divide, l.With(ir.Shl, x, scale), y)
	} else {
		exact = l.With(shift, l.Mul(x, y), scale)
	}
	if saturates {
		exact = l.clamp(exact, bits, signed)
	}
	return l.Fit(exact, t)
}

// fixedProduct needs no integer of twice the width, which the device may lack.
func (l *Legalizer) fixedProduct(x, y ir.Value, scale int64, signed, saturates bool) ir.Value {
	t, high := l.TypeOf(x), l.highProduct(x, y, signed)
	bits := int64(l.Bits(t))
	if scale == bits {
		return high
	}
	result := l.funnelShift(false, high, l.Mul(x, y), l.Int(t, scale))
	switch {
	case !saturates:
		return result
	case signed:
		return l.Select(l.Compare(ir.EQ, l.With(ir.AShr, high, scale), l.With(ir.AShr, result, bits-1)), result, l.signedLimit(high))
	}
	return l.Select(l.Test(ir.EQ, l.With(ir.LShr, high, scale), 0), result, l.Int(t, -1))
}

// clamp limits x to what an integer of fewer bits holds.
func (l *Legalizer) clamp(x ir.Value, bits uint32, signed bool) ir.Value {
	t := l.TypeOf(x)
	if !signed {
		return l.extreme(ir.UMin, x, l.BigInt(t, ir.Ones(bits)))
	}
	largest := ir.Ones(bits - 1)
	x = l.extreme(ir.SMin, x, l.BigInt(t, largest))
	return l.extreme(ir.SMax, x, l.BigInt(t, largest.Not(largest)))
}

func (l *Legalizer) funnelShift(left bool, high, low, amount ir.Value) ir.Value {
	t := l.TypeOf(high)
	bits := int64(l.Bits(t))
	switch n, known := l.Unsigned(amount); {
	case bits == 1 && left:
		return high
	case bits == 1:
		return low
	case high == low && l.isStandard(t) && l.T.IsOpenCL() && !l.IsZero(amount):
		if !left {
			amount = l.Neg(amount)
		}
		return l.Apply(spirv.CLRotate, t, high, amount)
	case known && n < uint64(bits):
	case bits&(bits-1) == 0:
		amount = l.With(ir.And, amount, bits-1)
	default:
		amount = l.With(ir.URem, amount, bits)
	}
	kept, other, op, back := high, low, ir.Shl, ir.LShr
	if !left {
		kept, other, op, back = low, high, ir.LShr, ir.Shl
	}
	if n, known := l.Unsigned(l.Uniform(amount)); known && n == 0 {
		return kept
	} else if known {
		return l.Or(l.With(op, kept, int64(n)), l.With(back, other, bits-int64(n)))
	}
	// Two steps, as one would be by the whole width where the amount is zero.
	return l.Or(l.Binary(op, kept, amount), l.Binary(back, l.With(back, other, 1), l.Sub(l.Int(t, bits-1), amount)))
}
