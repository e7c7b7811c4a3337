package legalize

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// specials says which bit patterns of a small float format are not finite numbers.
type specials uint8

const (
	likeIEEE     specials = iota // the largest exponent holds the infinities and the NaNs
	nanIsOnes                    // a magnitude of all ones is NaN
	nanIsNegZero                 // the pattern of -0 is NaN
	allFinite
)

// minifloat is a format of up to 8 bits, which the IR holds in integers.
type minifloat struct {
	name                     string
	exponent, fraction, bias int64
	specials                 specials
	encoding                 uint32 // of SPV_EXT_float8
}

var minifloats = [...]minifloat{
	{"Float8E5M2", 5, 2, 15, likeIEEE, spirv.EncodingFloat8E5M2EXT},
	{"Float8E4M3FN", 4, 3, 7, nanIsOnes, spirv.EncodingFloat8E4M3EXT},
	{"Float8E4M3", 4, 3, 7, likeIEEE, 0},
	{"Float8E3M4", 3, 4, 3, likeIEEE, 0},
	{"Float8E5M2FNUZ", 5, 2, 16, nanIsNegZero, 0},
	{"Float8E4M3FNUZ", 4, 3, 8, nanIsNegZero, 0},
	{"Float8E4M3B11FNUZ", 4, 3, 11, nanIsNegZero, 0},
	{"Float6E3M2FN", 3, 2, 3, allFinite, 0},
	{"Float6E2M3FN", 2, 3, 1, allFinite, 0},
	{"Float4E2M1FN", 2, 1, 1, allFinite, 0},
}

// scaleFormat is a bare exponent: it has no sign, no fraction and no zero.
const scaleFormat = "Float8E8M0FNU"

func (f *minifloat) sign() int64 { return 1 << (f.exponent + f.fraction) }

// largest is the magnitude of the largest finite number.
func (f *minifloat) largest() int64 {
	switch f.specials {
	case likeIEEE:
		return f.sign() - 1<<f.fraction - 1
	case nanIsOnes:
		return f.sign() - 2
	}
	return f.sign() - 1
}

func (l *Legalizer) minifloatNamed(name ir.Value, held ir.Type) *minifloat {
	text := l.Text(name.Meta())
	i := slices.IndexFunc(minifloats[:], func(f minifloat) bool { return f.name == text })
	if i < 0 {
		diag.Refuse(l.Pos, "llspv has no such conversion for the float format %q", text)
	}
	if f := &minifloats[i]; int64(l.Bits(held)) != 1+f.exponent+f.fraction {
		diag.Fail(l.Pos, "%s does not have the width of %s", l.TypeName(held), text)
	}
	return &minifloats[i]
}

// encodedType is zero unless the target converts between the format and floats of type t.
func (l *Legalizer) encodedType(f *minifloat, t ir.Type) ir.Type {
	if f.encoding == 0 || !l.T.Has(spirv.CapFloat8EXT) || !l.T.PlainLanes(l.Lanes(t)) || l.Scalar(t) == ir.BFloat && !l.T.Has(spirv.CapBFloat16TypeKHR) {
		return 0
	}
	return l.Target(abi.EncodedType, []ir.Type{l.Like(t, ir.I8)}, f.encoding)
}

// workingFloat is float or double, whichever holds t's values.
func (l *Legalizer) workingFloat(t ir.Type) (ir.Type, ir.Format) {
	if l.Scalar(t) != ir.Double {
		t = l.Like(t, ir.Float)
	}
	return t, ir.FormatOf(l.Scalar(t))
}

func (l *Legalizer) fromMinifloat(t ir.Type, args []ir.Value) ir.Value {
	if !l.Fits("F:Jm", l.F, t, args) {
		diag.Fail(l.Pos, "llvm.convert.from.arbitrary.fp takes integers and a format, and gives floats")
	}
	l.Math = 0
	x, name := args[0], args[1]
	wide, format := l.workingFloat(t)
	if l.Text(name.Meta()) == scaleFormat && l.Bits(l.TypeOf(x)) == 8 {
		return l.Fit(l.decodeScale(l.Fit(x, l.IntLike(wide)), wide, format), t)
	}
	f := l.minifloatNamed(name, l.TypeOf(x))
	if encoded := l.encodedType(f, t); encoded != 0 {
		return l.Pure(spirv.OpFConvert, t, l.Pure(spirv.OpBitcast, encoded, x))
	}
	x = l.Fit(x, l.IntLike(wide))
	magnitude := l.With(ir.And, x, f.sign()-1)
	normal := l.With(ir.Add, l.With(ir.Shl, magnitude, int64(format.Fraction)-f.fraction), (int64(format.Bias())-f.bias)<<format.Fraction)
	subnormal := l.ToBits(l.scaled(l.Cast(ir.UIToFP, magnitude, wide), math.Ldexp(1, int(1-f.bias-f.fraction))))
	bits := l.Select(l.Test(ir.ULT, magnitude, 1<<f.fraction), subnormal, normal)
	infinity, nan := l.Int(l.TypeOf(x), int64(format.Infinity())), l.Int(l.TypeOf(x), int64(format.Infinity()|format.QuietBit()))
	switch f.specials {
	case likeIEEE:
		bits = l.Select(l.Test(ir.UGT, magnitude, f.largest()), l.Select(l.Test(ir.EQ, magnitude, f.largest()+1), infinity, nan), bits)
	case nanIsOnes:
		bits = l.Select(l.Test(ir.UGT, magnitude, f.largest()), nan, bits)
	case nanIsNegZero:
		bits = l.Select(l.Test(ir.EQ, x, f.sign()), nan, bits)
	}
	sign := l.With(ir.Shl, l.With(ir.LShr, x, f.exponent+f.fraction), int64(format.Exponent+format.Fraction))
	return l.Fit(l.FromBits(l.Or(bits, sign), wide), t)
}

// decodeScale is two to the x-127, or NaN for 255.
func (l *Legalizer) decodeScale(x ir.Value, t ir.Type, format ir.Format) ir.Value {
	const bias = 127
	power := l.FromBits(l.With(ir.Shl, l.With(ir.Add, x, int64(format.Bias()-bias)), int64(format.Fraction)), t)
	return l.Select(l.Test(ir.EQ, x, 255), l.Real(t, math.NaN()), l.Select(l.Test(ir.EQ, x, 0), l.Real(t, math.Ldexp(1, -bias)), power))
}

func (l *Legalizer) toMinifloat(t ir.Type, args []ir.Value) ir.Value {
	if !l.Fits("J:Fmm#b", l.F, t, args) {
		diag.Fail(l.Pos, "llvm.convert.to.arbitrary.fp takes floats, a format, a rounding mode and a flag, and gives integers")
	}
	l.Math = 0
	x, f, mode, saturates := args[0], l.minifloatNamed(args[1], t), l.Text(args[2].Meta()), !l.IsZero(args[3])
	if encoded := l.encodedType(f, l.TypeOf(x)); encoded != 0 && mode == "round.tonearest" {
		converted := l.Pure(spirv.OpFConvert, encoded, x)
		if saturates {
			l.Decorate(converted, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT)
		}
		return l.Pure(spirv.OpBitcast, t, converted)
	}
	wide, format := l.workingFloat(l.TypeOf(x))
	bits := l.ToBits(l.Fit(x, wide))
	word := func(n int64) ir.Value { return l.Int(l.TypeOf(bits), n) }
	absolute, negative := l.With(ir.And, bits, int64(format.Sign()-1)), l.Test(ir.SLT, bits, 0)
	magnitude, outward := l.roundedMagnitude(absolute, negative, format, f, mode)

	// Where the format has no infinity, an overflow that does not saturate is poison.
	overflow := word(f.largest())
	if !saturates && f.specials == likeIEEE {
		overflow = l.Select(l.Or(outward, l.Test(ir.EQ, absolute, int64(format.Infinity()))), word(f.largest()+1), overflow)
	}
	magnitude = l.Select(l.Test(ir.UGT, magnitude, f.largest()), overflow, magnitude)
	nan := word(f.sign() - 1)
	if f.specials == nanIsNegZero {
		negative, nan = l.And(negative, l.Test(ir.NE, magnitude, 0)), word(f.sign())
	}
	signed := l.Or(magnitude, l.Select(negative, word(f.sign()), word(0)))
	return l.Fit(l.Select(l.Test(ir.UGT, absolute, int64(format.Infinity())), nan, signed), t)
}

// roundedMagnitude rounds the bits of a float without its sign to those of f, as if f's exponent had no upper limit.
// outward says whether the mode takes a number past f's largest to infinity.
func (l *Legalizer) roundedMagnitude(absolute, negative ir.Value, from ir.Format, f *minifloat, mode string) (magnitude, outward ir.Value) {
	t, fraction := l.TypeOf(absolute), int64(from.Fraction)
	word := func(n int64) ir.Value { return l.Int(t, n) }
	exponent := l.Intrinsic(ir.UMax, t, l.With(ir.LShr, absolute, fraction), word(1))
	significand := l.Sub(absolute, l.With(ir.Shl, l.With(ir.Sub, exponent, 1), fraction))
	// Below f's smallest normal exponent, each step costs one more bit.
	smallest := int64(from.Bias()) + 1 - f.bias
	kept := l.Intrinsic(ir.UMax, t, exponent, word(smallest))
	lost := l.Intrinsic(ir.UMin, t, l.With(ir.Add, l.Sub(kept, exponent), fraction-f.fraction), word(fraction+2))
	unit := l.Binary(ir.Shl, word(1), lost)
	half, increment := l.With(ir.LShr, unit, 1), word(0)
	outward = l.Int(l.TypeOf(negative), -1)
	switch mode {
	case "round.tonearest":
		increment = l.Add(l.With(ir.Sub, half, 1), l.With(ir.And, l.Binary(ir.LShr, significand, lost), 1))
	case "round.tonearestaway":
		increment = half
	case "round.towardzero":
		outward = l.Not(outward)
	case "round.upward", "round.downward":
		outward = negative
		if mode == "round.upward" {
			outward = l.Not(negative)
		}
		increment = l.Select(outward, l.With(ir.Sub, unit, 1), increment)
	default:
		diag.Refuse(l.Pos, "a conversion has no form in SPIR-V with the rounding mode %q", mode)
	}
	// The leading one, or a carry out of the fraction, adds to the exponent.
	return l.Add(l.With(ir.Shl, l.With(ir.Sub, kept, smallest), f.fraction), l.Binary(ir.LShr, l.Add(significand, increment), lost)), outward
}
