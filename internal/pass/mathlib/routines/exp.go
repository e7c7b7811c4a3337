package routines

import "math"

// power is 2^n * (1 + excess), with an excess from -0.3 to 0.42.
type power[F float] struct {
	excess F
	n      int32
}

// powerOfE is 2^n * e^r, for |r| up to half of ln 2.
func powerOfE[F float](r F, n int32) power[F] {
	return power[F]{mad(r*r, polynomial(expTail, r), r), n}
}

func (p power[F]) value() F { return scale(1+p.excess, p.n) }

// expLimit is well past overflow and underflow.
func expLimit[F float]() F { return F(bias[F]() + 1) }

// exponential takes an x up to expLimit. The first part of a constant is so short that its multiples are exact.
func exponential[F float](x F) power[F] {
	k, n := nearest(x * math.Log2E)
	return powerOfE(mad(-k, part[F](ln2Parts, 1), mad(-k, part[F](ln2Parts, 0), x)), n)
}

func Exp[F float](x F) F { return unlessNaN(x, exponential(limited(x, expLimit[F]())).value()) }

func Exp2[F float](x F) F {
	within := limited(x, 1.5*expLimit[F]())
	k, n := nearest(within)
	return unlessNaN(x, powerOfE((within-k)*math.Ln2, n).value())
}

func Exp10[F float](x F) F {
	within := limited(x, 0.5*expLimit[F]())
	k, n := nearest(within * (math.Ln10 / math.Ln2))
	r := mad(-k, part[F](log10Of2Parts, 1), mad(-k, part[F](log10Of2Parts, 0), within))
	return unlessNaN(x, powerOfE(r*math.Ln10, n).value())
}

// WideExp takes anything but a NaN. Past the limit, it does not look at the tail.
func WideExp[F float](x wide[F]) F {
	if !below(x.head, expLimit[F]()) {
		x = widen(timesSign(expLimit[F](), x.head))
	}
	k, n := nearest(x.head * math.Log2E)
	return powerOfE(mad(-k, part[F](ln2Parts, 0), x.head)+mad(-k, part[F](ln2Parts, 1), x.tail), n).value()
}

func Expm1[F float](x F) F {
	if isTiny(x) || isNaN(x) {
		return x
	}
	p := exponential(max(limited(x, expLimit[F]()), -64))
	return scale(p.excess+(1-powerOfTwo[F](-min(p.n, 100))), p.n)
}

// hyperbolic is (e^|x| + sign * e^-|x|) / 2, which is finite a little longer than e^|x|.
func hyperbolic[F float](x, sign F) F {
	p := exponential(limited(abs(x), expLimit[F]()))
	m := 1 + p.excess
	return unlessNaN(x, scale(mad(sign*reciprocal(m), powerOfTwo[F](-2*min(p.n, 50)), m), p.n-1))
}

func Cosh[F float](x F) F { return hyperbolic(x, 1) }

func Sinh[F float](x F) F {
	if below(x, 1) {
		return copySign(mad(x, x*x*polynomial(sinhTail, x*x), x), x)
	}
	return timesSign(hyperbolic(x, -1), x)
}

func Tanh[F float](x F) F {
	if hasTinySquare(x) || isNaN(x) {
		return x
	}
	grown := Expm1(2 * limited(abs(x), 20))
	return timesSign(WideQuotient(widen(grown), exactSum(grown, 2)).head, x)
}
