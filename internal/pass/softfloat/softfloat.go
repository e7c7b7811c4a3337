// Package softfloat builds float arithmetic from integer instructions, for the rounding modes that SPIR-V's arithmetic lacks.
// It takes scalars and vectors, keeps denormals on any device, and writes no branch. Its integers still need legalizing.
package softfloat

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The modes are those of ir.Rounding, and one that SPIR-V cannot name.
const (
	TowardZero = ir.Rounding(1 + spirv.RoundRTZ)
	Upward     = ir.Rounding(1 + spirv.RoundRTP)
	Downward   = ir.Rounding(1 + spirv.RoundRTN)
	TiesAway   = Downward + 1
)

// Arithmetic rounds each result once, in one of those modes.
type Arithmetic struct {
	b    *ir.Builder
	mode ir.Rounding
}

// In clears the builder's fast-math flags, as the code depends on infinities and the sign of zero.
func In(b *ir.Builder, mode ir.Rounding) Arithmetic {
	b.Math = 0
	return Arithmetic{b, mode}
}

// Binary takes FAdd, FSub, FMul or FDiv.
func (a Arithmetic) Binary(op ir.Op, x, y ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(x)
	width := b.Bits(t)
	if op == ir.FMul {
		width *= 2
	}
	m, n := a.unpack(x, width), a.unpack(y, width)
	special := b.Or(a.isNotFinite(x), a.isNotFinite(y))
	var exact number
	switch op {
	case ir.FSub:
		n.negative = b.Not(n.negative)
		fallthrough
	case ir.FAdd:
		exact = a.sum(m, n)
	case ir.FMul:
		exact = a.product(m, n)
	default:
		exact, special = a.quotient(m, n, a.fraction(t)), b.Or(special, a.isZero(y))
	}
	return b.Select(special, b.Binary(op, a.standIn(x), a.standIn(y)), a.round(exact, t))
}

// FMA is x*y+z.
func (a Arithmetic) FMA(x, y, z ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(x)
	width := 2 * b.Bits(t)
	exact := a.sum(a.product(a.unpack(x, width), a.unpack(y, width)), a.unpack(z, width))
	special := b.Or(b.Or(a.isNotFinite(x), a.isNotFinite(y)), a.isNotFinite(z))
	return b.Select(special, b.Binary(ir.FAdd, b.Binary(ir.FMul, a.standIn(x), a.standIn(y)), a.standIn(z)), a.round(exact, t))
}

func (a Arithmetic) Sqrt(x ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(x)
	n, format := a.unpack(x, b.Bits(t)), ir.FormatOf(b.Scalar(t))
	root := b.Select(b.Or(a.isNotFinite(x), a.isZero(x)), x, a.round(a.root(n, a.fraction(t)), t))
	return b.Select(b.And(n.negative, b.Not(a.isZero(x))), b.FloatBits(t, format.Infinity()|format.QuietBit()), root)
}

// Narrow converts a float to a type of fewer bits.
func (a Arithmetic) Narrow(x ir.Value, t ir.Type) ir.Value {
	b := a.b
	return b.Select(a.isNotFinite(x), b.Fit(x, t), a.round(a.unpack(x, b.Bits(b.TypeOf(x))), t))
}

// FromInteger converts an integer to a float.
func (a Arithmetic) FromInteger(x ir.Value, signed bool, t ir.Type) ir.Value {
	b := a.b
	x = b.Resize(x, b.Like(t, b.IntType(max(b.Bits(b.TypeOf(x))+1, b.Bits(t)))), signed)
	negative := b.Test(ir.SLT, x, 0)
	return a.round(number{negative, b.Select(negative, b.Neg(x), x), b.Zero(b.Like(t, ir.I32))}, t)
}

func (a Arithmetic) fraction(t ir.Type) int64 { return int64(ir.FormatOf(a.b.Scalar(t)).Fraction) }

// magnitude is the bits of x without the sign.
func (a Arithmetic) magnitude(x ir.Value) ir.Value {
	return a.b.With(ir.And, a.b.ToBits(x), int64(ir.FormatOf(a.b.Scalar(a.b.TypeOf(x))).Sign()-1))
}

func (a Arithmetic) isZero(x ir.Value) ir.Value { return a.b.Test(ir.EQ, a.magnitude(x), 0) }

func (a Arithmetic) isNotFinite(x ir.Value) ir.Value {
	return a.b.Test(ir.UGE, a.magnitude(x), int64(ir.FormatOf(a.b.Scalar(a.b.TypeOf(x))).Infinity()))
}

// standIn keeps zeros, infinities and NaN, and makes any other number 1 or -1. Where one of the former decides
// a result, the device's own instruction gives it from these, and has nothing to flush or to overflow.
func (a Arithmetic) standIn(x ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(x)
	unit := b.Select(b.Test(ir.SLT, b.ToBits(x), 0), b.Real(t, -1), b.Real(t, 1))
	return b.Select(b.Or(a.isNotFinite(x), a.isZero(x)), x, unit)
}
