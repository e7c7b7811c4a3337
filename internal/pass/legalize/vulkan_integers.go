package legalize

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func (m operation) integerFunction(op spirv.Op) ir.Value {
	x, y, z := m.args[0], m.args[min(1, len(m.args)-1)], m.args[len(m.args)-1]
	signed := strings.HasPrefix(op.Info().Name, "s_")
	least, most, sum, difference, shiftDown := ir.UMin, ir.UMax, ir.UAddSat, ir.USubSat, ir.LShr
	if signed {
		least, most, sum, difference, shiftDown = ir.SMin, ir.SMax, ir.SAddSat, ir.SSubSat, ir.AShr
	}
	switch op {
	case spirv.CLUAbs:
		return x
	case spirv.CLSAbs:
		return m.integerIntrinsic(ir.Abs, m.t, m.args)
	case spirv.CLSAbsDiff, spirv.CLUAbsDiff:
		return m.Sub(m.extreme(most, x, y), m.extreme(least, x, y))
	case spirv.CLSAddSat, spirv.CLUAddSat:
		return m.saturating(sum, x, y)
	case spirv.CLSSubSat, spirv.CLUSubSat:
		return m.saturating(difference, x, y)
	case spirv.CLSHadd, spirv.CLUHadd:
		return m.Add(m.And(x, y), m.With(shiftDown, m.Xor(x, y), 1))
	case spirv.CLSRhadd, spirv.CLURhadd:
		return m.Sub(m.Or(x, y), m.With(shiftDown, m.Xor(x, y), 1))
	case spirv.CLSMin, spirv.CLUMin:
		return m.extreme(least, x, y)
	case spirv.CLSMax, spirv.CLUMax:
		return m.extreme(most, x, y)
	case spirv.CLSClamp, spirv.CLUClamp:
		return m.extreme(least, m.extreme(most, x, y), z)
	case spirv.CLClz:
		return m.integerIntrinsic(ir.Ctlz, m.t, m.args)
	case spirv.CLCtz:
		return m.integerIntrinsic(ir.Cttz, m.t, m.args)
	case spirv.CLPopcount:
		return m.integerIntrinsic(ir.Ctpop, m.t, m.args)
	case spirv.CLRotate:
		return m.funnelShift(true, x, x, y)
	case spirv.CLSUpsample, spirv.CLUUpsample:
		return m.Or(m.With(ir.Shl, m.Fit(x, m.t), int64(m.Bits(m.t)/2)), m.Fit(y, m.t))
	case spirv.CLSMul24, spirv.CLUMul24: // whose result is the implementation's for operands of more bits
		return m.Mul(x, y)
	case spirv.CLSMad24, spirv.CLUMad24:
		return m.Add(m.Mul(x, y), z)
	case spirv.CLSMulHi, spirv.CLUMulHi:
		return m.highProduct(x, y, signed)
	case spirv.CLSMadHi, spirv.CLUMadHi:
		return m.Add(m.highProduct(x, y, signed), z)
	}
	return m.saturatedMad(x, y, z, signed)
}

// saturatedMad adds at twice the width, in two halves.
func (m operation) saturatedMad(x, y, z ir.Value, signed bool) ir.Value {
	low := m.Add(m.Mul(x, y), z)
	high := m.Add(m.highProduct(x, y, signed), m.Fit(m.Compare(ir.ULT, low, z), m.t))
	if !signed {
		return m.Select(m.Test(ir.EQ, high, 0), low, m.Int(m.t, -1))
	}
	signOf := func(n ir.Value) ir.Value { return m.With(ir.AShr, n, int64(m.Bits(m.t)-1)) }
	high = m.Add(high, signOf(z))
	return m.Select(m.Compare(ir.EQ, high, signOf(low)), low, m.signedLimit(high))
}
