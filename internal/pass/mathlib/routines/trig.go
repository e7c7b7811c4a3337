package routines

import "math"

// angle is so many quarter turns, of which the last two bits count, and a rest of up to half of one, in radians.
type angle[F float] struct {
	rest     wide[F]
	quarters int32
}

// Reduce takes the magnitude of a finite x.
func Reduce[F float](x F) angle[F] {
	if rarely(!below(x, powerOfTwo[F](either[F](10, 20)))) {
		return reduceLarge(x)
	}
	// All parts but the last are so short that their multiples are exact.
	k, quarters := nearest(abs(x) * (2 / math.Pi))
	first := orderedSum(mad(-k, part[F](halfPiParts, 0), abs(x)), -k*part[F](halfPiParts, 1))
	second := orderedSum(first.head, -k*part[F](halfPiParts, 2))
	return angle[F]{orderedSum(second.head, mad(-k, part[F](halfPiParts, 3), first.tail+second.tail)), quarters}
}

// limbs are an integer in base 2^16, the lowest first, so that no product needs more than a word.
type limbs [12]uint32

// reduceLarge is Payne and Hanek's method. It multiplies the digits of x with those of 2/π that matter: earlier ones
// give whole turns, and later ones too little even for the x that is nearest to a multiple of π/2.
func reduceLarge[F float](x F) angle[F] {
	count := either[F](6, 12)
	window := windowOfTwoOverPi[F](exponent(x) - (digits[F]() - 1))
	top := high(x)&(1<<exponentShift[F]()-1) | 1<<exponentShift[F]()
	factors := [...]uint32{low(x) & 0xFFFF, low(x) >> 16, top & 0xFFFF, top >> 16}
	var product limbs
	for i, factor := range factors[either[F](2, 0):] {
		carry := uint32(0)
		for j := range int(count) - i {
			sum := factor*window[j] + product[i+j] + carry
			product[i+j], carry = sum&0xFFFF, sum>>16
		}
	}
	// The point is after the first two bits. What follows it is taken as a number with a sign.
	leading := product[count-1]
	rest := widen(F(int32(leading<<18)>>18) * 0x1p-14)
	for i := range count - 1 {
		sum := orderedSum(rest.head, F(product[count-2-i])*powerOfTwo[F](-30-16*i))
		rest = wide[F]{sum.head, rest.tail + sum.tail}
	}
	return angle[F]{rest.times(constant[F](halfPi)), int32(leading+1<<13) >> 14}
}

// windowOfTwoOverPi has the digits of 2/π * 2^n from the twos' place on.
func windowOfTwoOverPi[F float](n int32) (window limbs) {
	words, choices := either[F](3, 6), either[F](8, 32)
	first, shift := (n+32)>>5&(choices-1), n&31
	for i := range words {
		word := twoOverPi[i : i+choices][first]<<shift | twoOverPi[i+1 : i+1+choices][first]>>1>>(31-shift)
		window[2*(words-i)-1], window[2*(words-i)-2] = word>>16, word&0xFFFF
	}
	return window
}

// reduceHalfTurns is Reduce of x*π.
func reduceHalfTurns[F float](x F) angle[F] {
	within := abs(x) - 2*Rint(0.5*abs(x))
	k, quarters := nearest(2 * within)
	return angle[F]{widen((within - 0.5*k) * math.Pi), quarters}
}

// ofRest gives the sine and the cosine of the rest alone.
func (a angle[F]) ofRest() (sine, cosine wide[F]) {
	r, z := a.rest, a.rest.head*a.rest.head
	return orderedSum(r.head, mad(r.head*z, polynomial(sinTail, z), r.tail)), orderedSum(1, mad(z, polynomial(cosTail, z), -r.head*r.tail))
}

// sine is that of an angle so many quarter turns further on.
func (a angle[F]) sine(further int32) F {
	result, cosine := a.ofRest()
	if (a.quarters+further)&1 != 0 {
		result = cosine
	}
	if (a.quarters+further)&2 != 0 {
		return 0 - result.head // which is never -0
	}
	return result.head
}

func (a angle[F]) tangent() F {
	sine, cosine := a.ofRest()
	if a.quarters&1 != 0 {
		sine, cosine = cosine.negated(), sine
	}
	return WideQuotient(sine, cosine).head
}

// ifFinite is the result of a periodic function of x.
func ifFinite[F float](x, result F) F {
	if isFinite(x) {
		return result
	}
	return nan[F]()
}

func Sin[F float](x F) F { return ifFinite(x, timesSign(Reduce(x).sine(0), x)) }
func Cos[F float](x F) F { return ifFinite(x, Reduce(x).sine(1)) }

func Sincos[F float](x F) (sine, cosine F) {
	a := Reduce(x)
	return ifFinite(x, timesSign(a.sine(0), x)), ifFinite(x, a.sine(1))
}

func Tan[F float](x F) F {
	if hasTinySquare(x) {
		return x
	}
	return ifFinite(x, timesSign(Reduce(x).tangent(), x))
}

func Sinpi[F float](x F) F { return ifFinite(x, timesSign(reduceHalfTurns(x).sine(0), x)) }
func Cospi[F float](x F) F { return ifFinite(x, reduceHalfTurns(x).sine(1)) }

func Tanpi[F float](x F) F {
	if isTiny(x) {
		return x * math.Pi
	}
	a := reduceHalfTurns(x)
	result := a.tangent()
	if isZero(a.rest.head) {
		// Round the circle, the values are 0, ∞, -0 and -∞.
		result = fromWords[F](uint32(a.quarters&1)*high(infinity[F]())|uint32(a.quarters&2)<<30, 0)
	}
	return ifFinite(x, timesSign(result, x))
}
