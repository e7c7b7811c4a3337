package routines

import "math"

func Copysign[F float](x, sign F) F { return copySign(x, sign) }

func Rint[F float](x F) F {
	whole := powerOfTwo[F](digits[F]() - 1)
	if below(x, whole) {
		return timesSign((abs(x)+whole)-whole, x)
	}
	return x
}

// Floor needs no test for what is not finite, which stays so either way.
func Floor[F float](x F) F {
	whole := Rint(x)
	if whole > x {
		return whole - 1
	}
	return whole
}

func Ceil[F float](x F) F  { return -Floor(-x) }
func Trunc[F float](x F) F { return timesSign(Floor(abs(x)), x) }

func Round[F float](x F) F {
	whole := Floor(abs(x))
	if abs(x)-whole >= 0.5 {
		whole += 1
	}
	return timesSign(whole, x)
}

func isWhole[F float](x F) bool { return !isLarger(x, Floor(abs(x))) }
func isOdd[F float](x F) bool   { return isWhole(x) && !isWhole(0.5*x) }

func Modf[F float](x F) (fraction, whole F) {
	whole = Trunc(x)
	if !isInfinite(x) {
		fraction = x - whole
	}
	return copySign(fraction, x), whole
}

func Fract[F float](x F) (fraction, whole F) {
	whole = Floor(x)
	if isSpecial(x) {
		return unlessNaN(x, timesSign(0, x)), whole
	}
	return min(x-whole, 1-powerOfTwo[F](-digits[F]())), whole
}

func Frexp[F float](x F) (F, int32) {
	if isSpecial(x) {
		return x, 0
	}
	m, n := split(x)
	return timesSign(0.5*m, x), n + 1
}

func Ldexp[F float](x F, n int32) F {
	if isSpecial(x) {
		return x
	}
	m, own := split(x)
	return timesSign(scale(m, own+max(-4096, min(n, 4096))), x)
}

func Ilogb[F float](x F) int32 {
	_, n := split(x)
	switch {
	case isZero(x):
		return math.MinInt32
	case !isFinite(x):
		return math.MaxInt32
	}
	return n
}

func Logb[F float](x F) F {
	switch {
	case isZero(x):
		return -infinity[F]()
	case !isFinite(x):
		return abs(x)
	}
	return F(Ilogb(x))
}

func Nextafter[F float](x, y F) F {
	sameSide := isNegative(x) == isNegative(y)
	switch {
	case isNaN(x) || isNaN(y):
		return nan[F]()
	case !isLarger(x, y) && !isLarger(y, x) && (sameSide || isZero(x)):
		return y
	case isZero(x):
		return neighbour(timesSign(0, y), true)
	}
	return neighbour(x, sameSide && isLarger(y, x))
}
