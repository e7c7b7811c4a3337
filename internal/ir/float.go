package ir

import "math"

// Format is the shape of a binary floating-point type.
type Format struct{ Exponent, Fraction uint32 }

// FormatOf takes Half, BFloat, Float or Double.
func FormatOf(t Type) Format {
	return [...]Format{{5, 10}, {8, 7}, {8, 23}, {11, 52}}[t-Half]
}

func (f Format) Bias() int        { return 1<<(f.Exponent-1) - 1 }
func (f Format) Sign() uint64     { return 1 << (f.Exponent + f.Fraction) }
func (f Format) Infinity() uint64 { return (1<<f.Exponent - 1) << f.Fraction }
func (f Format) QuietBit() uint64 { return 1 << (f.Fraction - 1) }

func (f Format) LeastNormal() float64 { return math.Ldexp(1, 1-f.Bias()) }

// Encode rounds value to the nearest, ties to even, and tells whether nothing was lost.
// A NaN keeps the top of its payload, and stays signalling if it was.
func (f Format) Encode(value float64) (bits uint64, exact bool) {
	wide := math.Float64bits(value)
	if f.Fraction == 52 {
		return wide, true
	}
	sign := f.Sign() * (wide >> 63)
	if math.IsNaN(value) {
		payload := wide & (1<<52 - 1)
		kept := payload >> (52 - f.Fraction)
		exact = kept<<(52-f.Fraction) == payload
		if kept == 0 {
			kept = f.QuietBit()
		}
		return sign | f.Infinity() | kept, exact
	}
	magnitude := math.Abs(value)
	if magnitude >= math.Ldexp(1, f.Bias()+1) {
		return sign | f.Infinity(), math.IsInf(value, 0)
	}
	_, exponent := math.Frexp(magnitude)
	exponent = max(exponent-1, 1-f.Bias())
	if magnitude == 0 {
		return sign, true
	}
	scaled := math.Ldexp(magnitude, int(f.Fraction)-exponent)
	units := math.RoundToEven(scaled)
	// The leading one, or a carry out of the fraction, adds to the exponent.
	return sign | (uint64(exponent+f.Bias()-1)<<f.Fraction + uint64(units)), units == scaled
}

// Widen is the bits of the double with the same value, or NaN payload.
func (f Format) Widen(bits uint64) uint64 {
	if f.Fraction == 52 {
		return bits
	}
	sign, fraction := bits/f.Sign()<<63, bits&(1<<f.Fraction-1)
	switch exponent := int(bits & f.Infinity() >> f.Fraction); {
	case bits&f.Infinity() == f.Infinity():
		return sign | 0x7FF<<52 | fraction<<(52-f.Fraction)
	case exponent == 0:
		return sign | math.Float64bits(math.Ldexp(float64(fraction), 1-f.Bias()-int(f.Fraction)))
	default:
		return sign | uint64(exponent-f.Bias()+1023)<<52 | fraction<<(52-f.Fraction)
	}
}
