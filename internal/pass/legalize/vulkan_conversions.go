package legalize

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// conversion does without the decorations for rounding and saturation, which only kernels have.
func (m operation) conversion(op spirv.Op, rounding ir.Rounding, saturates bool) ir.Value {
	x, mode := m.args[0], uint32(max(rounding, 1)-1)
	signed := op == spirv.OpConvertFToS || op == spirv.OpConvertSToF || op == spirv.OpSConvert
	switch op {
	case spirv.OpConvertFToS, spirv.OpConvertFToU:
		if rounding != 0 && mode != spirv.RoundRTZ {
			x = m.plainFunction([...]spirv.Op{spirv.RoundRTE: spirv.CLRint, spirv.RoundRTP: spirv.CLCeil, spirv.RoundRTN: spirv.CLFloor}[mode], x)
		}
		switch {
		case saturates:
			return m.saturatedInteger(x, m.t, signed)
		case signed:
			return m.Cast(ir.FPToSI, x, m.t)
		}
		return m.Cast(ir.FPToUI, x, m.t)
	case spirv.OpConvertSToF, spirv.OpConvertUToF:
		return m.integerToFloat(x, signed, mode)
	case spirv.OpFConvert:
		return m.floatToFloat(x, mode)
	}
	if saturates && m.Bits(m.t) < m.Bits(m.TypeOf(x)) {
		x = m.clamp(x, m.Bits(m.t), signed)
	}
	return m.Resize(x, m.t, signed)
}

// changeSign saturates from a signed integer to an unsigned one, or back.
func (m operation) changeSign(x ir.Value, fromSigned bool) ir.Value {
	room := m.Bits(m.t) - 1
	if fromSigned {
		x, room = m.extreme(ir.SMax, x, m.Zero(m.TypeOf(x))), room+1
	}
	if room < m.Bits(m.TypeOf(x)) {
		x = m.clamp(x, room, false)
	}
	return m.Fit(x, m.t)
}

// roundedTruncation is llvm.fptrunc.round.
func (m operation) roundedTruncation() ir.Value {
	if !m.args[1].IsMeta() || m.Bits(m.t) >= m.Bits(m.TypeOf(m.args[0])) {
		return 0
	}
	if rounding := roundingNamed(m.Text(m.args[1].Meta())); rounding != 0 {
		return m.floatToFloat(m.args[0], uint32(rounding-1))
	}
	return 0
}

func (m operation) floatToFloat(x ir.Value, mode uint32) ir.Value {
	switch to := m.Scalar(m.t); {
	case to == ir.BFloat && mode != spirv.RoundRTE, m.Bits(to) == m.Bits(m.TypeOf(x)):
		return 0
	case mode == spirv.RoundRTE || m.Bits(to) > m.Bits(m.TypeOf(x)):
		return m.Fit(x, to)
	case to == ir.Float:
		return m.callFor(to, "Narrow", x, m.Word(mode))
	}
	return m.callFor(ir.Half, "FromHalf", m.halfBits(x, m.Word(mode)))
}

// halfBits rounds a float or a double to a half, which it gives in a word.
func (m operation) halfBits(x, mode ir.Value) ir.Value {
	if m.Scalar(m.TypeOf(x)) == ir.Double {
		x = m.callFor(ir.Float, "NarrowToOdd", x)
	}
	return m.callFor(ir.I32, "ToHalf", x, mode)
}

// integerToFloat drops the digits that do not fit, so that the conversion is exact, and may add one to the last.
func (m operation) integerToFloat(x ir.Value, signed bool, mode uint32) ir.Value {
	bits, digits, cast := m.Bits(m.TypeOf(x)), ir.FormatOf(m.Scalar(m.t)).Fraction+1, ir.UIToFP
	if signed {
		cast = ir.SIToFP
	}
	switch {
	case mode == spirv.RoundRTE || bits <= digits:
		return m.Cast(cast, x, m.t)
	case m.Scalar(m.t) == ir.BFloat:
		return 0
	case m.Scalar(m.t) == ir.Half:
		// Rounding twice in one direction is as good as once.
		wider := m
		wider.t = m.Like(m.t, ir.Float)
		return m.floatToFloat(wider.integerToFloat(x, signed, mode), mode)
	}
	t, negative := m.TypeOf(x), m.Zero(m.Like(m.t, ir.I1))
	if signed {
		negative = m.isNegative(x)
	}
	size := m.NegIf(negative, x)
	dropped := m.extreme(ir.SMax, m.Sub(m.Int(t, int64(bits-digits)), m.Fit(m.countBits(ir.Ctlz, size), t)), m.Zero(t))
	unit := m.Binary(ir.Shl, m.Int(t, 1), dropped)
	kept := m.And(size, m.Neg(unit))
	result := m.Cast(ir.UIToFP, kept, m.t)
	if mode != spirv.RoundRTZ {
		outwards := negative
		if mode == spirv.RoundRTP {
			outwards = m.Not(negative)
		}
		result = m.Select(m.And(outwards, m.Compare(ir.NE, kept, size)), m.plus(result, m.Cast(ir.UIToFP, unit, m.t)), result)
	}
	return m.Select(negative, m.FNeg(result), result)
}
