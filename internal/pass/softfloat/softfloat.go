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
func (a Arithmetic) Binary(op ir.Op, left, right ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(left)
	x, y, width := a.classify(left), a.classify(right), b.Bits(t)
	if op == ir.FMul {
		width *= 2
	}
	m, n := a.unpack(x, width), a.unpack(y, width)
	special := b.Or(x.notFinite, y.notFinite)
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
		exact, special = a.quotient(m, n, a.fraction(t)), b.Or(special, y.zero)
	}
	return b.Select(special, b.Binary(op, a.standIn(x), a.standIn(y)), a.round(exact, t))
}

// FMA is left*right+addend.
func (a Arithmetic) FMA(left, right, addend ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(left)
	x, y, z, width := a.classify(left), a.classify(right), a.classify(addend), 2*b.Bits(t)
	exact := a.sum(a.product(a.unpack(x, width), a.unpack(y, width)), a.unpack(z, width))
	special := b.Or(b.Or(x.notFinite, y.notFinite), z.notFinite)
	return b.Select(special, b.Binary(ir.FAdd, b.Binary(ir.FMul, a.standIn(x), a.standIn(y)), a.standIn(z)), a.round(exact, t))
}

func (a Arithmetic) Sqrt(radicand ir.Value) ir.Value {
	b, t := a.b, a.b.TypeOf(radicand)
	x, format := a.classify(radicand), ir.FormatOf(b.Scalar(t))
	root := b.Select(b.Or(x.notFinite, x.zero), radicand, a.round(a.root(a.unpack(x, b.Bits(t)), a.fraction(t)), t))
	return b.Select(b.And(x.negative, b.Not(x.zero)), b.FloatBits(t, format.Infinity()|format.QuietBit()), root)
}

// Narrow converts a float to a type of fewer bits.
func (a Arithmetic) Narrow(wide ir.Value, t ir.Type) ir.Value {
	b, x := a.b, a.classify(wide)
	return b.Select(x.notFinite, b.Fit(wide, t), a.round(a.unpack(x, b.Bits(b.TypeOf(wide))), t))
}

// FromInteger converts an integer to a float.
func (a Arithmetic) FromInteger(x ir.Value, signed bool, t ir.Type) ir.Value {
	b := a.b
	x = b.Resize(x, b.Like(t, b.IntType(max(b.Bits(b.TypeOf(x))+1, b.Bits(t)))), signed)
	negative := b.Test(ir.SLT, x, 0)
	return a.round(number{negative, b.NegIf(negative, x), b.Zero(b.Like(t, ir.I32))}, t)
}

func (a Arithmetic) fraction(t ir.Type) int64 { return int64(ir.FormatOf(a.b.Scalar(t)).Fraction) }

// operand is a float with its bits less the sign, and the tests on those.
type operand struct{ value, magnitude, negative, zero, notFinite ir.Value }

func (a Arithmetic) classify(x ir.Value) operand {
	b, bits, format := a.b, a.b.ToBits(x), ir.FormatOf(a.b.Scalar(a.b.TypeOf(x)))
	magnitude := b.With(ir.And, bits, int64(format.Sign()-1))
	return operand{x, magnitude, b.Test(ir.SLT, bits, 0), b.Test(ir.EQ, magnitude, 0), b.Test(ir.UGE, magnitude, int64(format.Infinity()))}
}

// standIn keeps zeros, infinities and NaN, and makes any other number 1 or -1. Where one of the former decides
// a result, the device's own instruction gives it from these, and has nothing to flush or to overflow.
func (a Arithmetic) standIn(x operand) ir.Value {
	b, t := a.b, a.b.TypeOf(x.value)
	return b.Select(b.Or(x.notFinite, x.zero), x.value, b.Select(x.negative, b.Real(t, -1), b.Real(t, 1)))
}
