package routines

import "math"

// ArcSine is that of |x| if that is below a half. From there on it is the arc cosine, which is twice the
// arc sine of sqrt((1-|x|) / 2).
func ArcSine[F float](x F) wide[F] {
	s, z, times := widen(abs(x)), x*x, F(1)
	if !below(x, 0.5) {
		z, times = 0.5-0.5*abs(x), 2
		s = WideRoot(widen(z))
	}

	return wide[F]{times * s.head, times * mad(s.head*z, polynomial(asinTail, z), s.tail)}
}

// turned is so many quarter turns, and x with that sign.
func turned[F float](quarters, sign F, x wide[F]) F {
	return mad(quarters, part[F](halfPi, 0), sign*x.head) + mad(quarters, part[F](halfPi, 1), sign*x.tail)
}

func Asin[F float](x F) F {
	if above(x, 1) {
		return nan[F]()
	}
	quarters, sign := F(1), F(-1)
	if below(x, 0.5) {
		quarters, sign = 0, 1
	}
	return timesSign(turned(quarters, sign, ArcSine(x)), x)
}

func Acos[F float](x F) F {
	if above(x, 1) {
		return nan[F]()
	}
	quarters, sign := 1-timesSign(1, x), timesSign(1, x)
	if below(x, 0.5) {
		quarters, sign = 1, -sign
	}
	return turned(quarters, sign, ArcSine(x))
}

// ArcTangent is that of a ratio from 0 to 1, or of its reciprocal if it is steep, taken from π if it is leftwards.
func ArcTangent[F float](ratio F, steep, leftwards bool) F {
	quarters, sign := F(0), F(1)
	switch {
	case ratio == 1:
		quarters, sign = 0.5, 0
	case steep:
		quarters, sign = 1, -1
	}
	if leftwards {
		quarters, sign = 2-quarters, -sign
	}
	z := ratio * ratio
	return turned(quarters, sign, wide[F]{ratio, ratio * z * polynomial(atanTail, z)})
}

func Atan[F float](x F) F {
	ratio, steep := abs(x), above(x, 1)
	if steep {
		ratio = reciprocal(limited(ratio, 0x1p100))
	}
	return unlessNaN(x, timesSign(ArcTangent(ratio, steep, false), x))
}

func Atan2[F float](y, x F) F {
	if isNaN(x) || isNaN(y) {
		return nan[F]()
	}
	less, more, steep := y, x, isLarger(y, x)
	if steep {
		less, more = x, y
	}
	a, i := split(less)
	b, j := split(more)
	ratio := scale(WideQuotient(widen(a), widen(b)).head, i-j)
	if isZero(less) || isInfinite(more) && isFinite(less) {
		ratio = 0
	}
	return timesSign(ArcTangent(ratio, steep, isNegative(x)), y)
}

// In both types, the rounded multiples of π/4 give exact multiples of a quarter.

func Asinpi[F float](x F) F     { return Asin(x) * (1 / math.Pi) }
func Acospi[F float](x F) F     { return Acos(x) * (1 / math.Pi) }
func Atanpi[F float](x F) F     { return Atan(x) * (1 / math.Pi) }
func Atan2pi[F float](y, x F) F { return Atan2(y, x) * (1 / math.Pi) }
