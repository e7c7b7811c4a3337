package routines

// division is |x| = quotient*|y| + rest * 2^exponent, where |y| = divisor * 2^exponent.
type division[F float] struct {
	rest, divisor F
	// quotient has only the low bits.
	quotient, exponent int32
}

// LongDivision is exact, and takes many bits at a step. It means nothing if |x| is below a quarter of |y|.
func LongDivision[F float](x, y F) division[F] {
	rest, i := split(x)
	divisor, j := split(y)
	inverse, stride, quotient, left := reciprocal(divisor), either[F](18, 31), int32(0), i-j
	if left < 0 {
		rest *= 0.5
	}
	for left >= 0 {
		step := min(left, stride)
		rest *= powerOfTwo[F](step)
		times, count := nearest(rest * inverse)
		rest, quotient, left = residual(rest, times, divisor), quotient<<step+count, left-stride
	}
	if rest < 0 {
		rest, quotient = rest+divisor, quotient-1
	}
	return division[F]{rest, divisor, quotient, j}
}

func hasNoRemainder[F float](x, y F) bool { return !isFinite(x) || isZero(y) || isNaN(y) }

func Fmod[F float](x, y F) F {
	switch {
	case hasNoRemainder(x, y):
		return nan[F]()
	case isLarger(y, x):
		return x
	}
	d := LongDivision(x, y)
	return timesSign(scale(d.rest, d.exponent), x)
}

// Remquo gives seven bits of the quotient, and its sign.
func Remquo[F float](x, y F) (F, int32) {
	_, i := split(x)
	d := LongDivision(x, y)
	switch {
	case hasNoRemainder(x, y):
		return nan[F](), 0
	case isInfinite(y) || i < d.exponent-1:
		return x, 0
	}
	if 2*d.rest > d.divisor || 2*d.rest == d.divisor && d.quotient&1 != 0 {
		d.rest, d.quotient = d.rest-d.divisor, d.quotient+1
	}
	quotient := d.quotient & 127
	if isNegative(x) != isNegative(y) {
		quotient = -quotient
	}
	return timesSign(scale(d.rest, d.exponent), x), quotient
}

func Remainder[F float](x, y F) F {
	rest, _ := Remquo(x, y)
	return rest
}
