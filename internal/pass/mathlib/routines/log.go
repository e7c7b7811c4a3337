package routines

import "math"

// aroundOne gives |x| as m * 2^n, with m between the square roots of a half and of two.
func aroundOne[F float](x F) (m F, n int32) {
	m, n = split(x)
	if m > math.Sqrt2 {
		return 0.5 * m, n + 1
	}
	return m, n
}

// logParts are the terms of a logarithm: n * ln 2 + f + rest.
func logParts[F float](x F) (n, f, rest F) {
	m, whole := aroundOne(x)
	f = m - 1
	return F(whole), f, f * f * polynomial(logTail, f)
}

// asLogarithm gives the special values.
func asLogarithm[F float](x, result F) F {
	if isZero(x) {
		return -infinity[F]()
	}
	return asRoot(x, result)
}

func naturalLog[F float](n, f, rest F) F {
	return mad(n, part[F](ln2Parts, 0), f) + mad(n, part[F](ln2Parts, 1), rest)
}

func Log[F float](x F) F {
	n, f, rest := logParts(x)
	return asLogarithm(x, naturalLog(n, f, rest))
}

// Log2 and Log10 take a power of two out of their factor, by which the largest term is multiplied exactly.
func Log2[F float](x F) F {
	n, f, rest := logParts(x)
	return asLogarithm(x, (n+f)+mad(f+rest, math.Log2E-1, rest))
}

func Log10[F float](x F) F {
	n, f, rest := logParts(x)
	small := mad(f+rest, math.Log10E-0.5, mad(n, part[F](log10Of2Parts, 1), 0.5*rest))
	return asLogarithm(x, mad(n, part[F](log10Of2Parts, 0), 0.5*f)+small)
}

// LogOfSum is the logarithm of x * 2^doublings, for a positive normal x.
func LogOfSum[F float](x wide[F], doublings int32) F {
	m, n := aroundOne(x.head)
	f := orderedSum(m-1, x.tail*powerOfTwo[F](-min(n, 100)))
	if n > 2*digits[F]() {
		f = widen(m - 1)
	}
	rest := mad(f.head*f.head, polynomial(logTail, f.head), f.tail*(1-f.head))
	return naturalLog(F(n+doublings), f.head, rest)
}

func Log1p[F float](x F) F {
	if isTiny(x) {
		return x
	}
	sum := exactSum(1, x)
	return asLogarithm(sum.head, LogOfSum(sum, 0))
}

// WideLog is that of |x|, with enough digits that a power which is in range loses few.
// It is twice the inverse hyperbolic tangent of (m-1) / (m+1).
func WideLog[F float](x F) wide[F] {
	m, n := aroundOne(x)
	s := WideQuotient(widen(m-1), exactSum(m, 1))
	z := s.head * s.head
	higher := z * polynomial(atanhTail, z)
	rest := widen(s.head * z * (higher + 1.0/3))
	if isDouble[F]() {
		rest = s.times(s).times(s).times(constant[F](oneThird).plus(widen(higher)))
	}
	half := s.plus(rest)
	return orderedSum(F(n)*part[F](ln2Parts, 0), F(n)*part[F](ln2Parts, 1)).plus(wide[F]{2 * half.head, 2 * half.tail})
}

// logBesideRoot is the logarithm of x + sqrt(x^2 + addend), for a finite x that is not negative.
func logBesideRoot[F float](x, addend F) F {
	sum, doublings := widen(x), int32(1)
	if below(x, powerOfTwo[F](digits[F]()>>1+2)) {
		sum, doublings = sum.plus(WideRoot(ExactProduct(x, x).plus(widen(addend)))), 0
	}
	return LogOfSum(sum, doublings)
}

func Asinh[F float](x F) F {
	if hasTinySquare(x) || !isFinite(x) {
		return x
	}
	return timesSign(logBesideRoot(abs(x), 1), x)
}

func Acosh[F float](x F) F {
	switch {
	case isNegative(x) || below(x, 1):
		return nan[F]()
	case !isFinite(x):
		return x
	}
	return logBesideRoot(x, -1)
}

func Atanh[F float](x F) F {
	switch {
	case hasTinySquare(x):
		return x
	case isUnit(x):
		return x * infinity[F]()
	case above(x, 1):
		return nan[F]()
	}
	return timesSign(0.5*LogOfSum(WideQuotient(orderedSum(1, abs(x)), orderedSum(1, -abs(x))), 0), x)
}
