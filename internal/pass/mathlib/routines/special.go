package routines

import "math"

// ErfcOfSize is erfc(|x|) from a half on. Without its factor of e^-x² it falls like 1/x, and the rest is smooth in (x-3) / (x+3).
func ErfcOfSize[F float](x F) F {
	a := limited(abs(x), F(either[F](11, 28)))
	r := reciprocal(a + 3)
	return polynomial(erfcFactor, (a-3)*r) * r * WideExp(ExactProduct(-a, a))
}

func Erf[F float](x F) F {
	if below(x, 1) {
		return x * polynomial(erfRatio, x*x)
	}
	return unlessNaN(x, timesSign(1-ErfcOfSize(x), x))
}

func Erfc[F float](x F) F {
	result := ErfcOfSize(x)
	switch {
	case below(x, 0.5):
		return mad(-x, polynomial(erfRatio, x*x), 1)
	case isNegative(x):
		result = 2 - result
	}
	return unlessNaN(x, result)
}

// wideLogOfSum takes a positive x in the range of a float32.
func wideLogOfSum[F float](x wide[F]) wide[F] {
	return WideLog(x.head).plus(widen(x.tail * roughReciprocal(x.head)))
}

// WideLogGamma is the logarithm of |Γ(x)|, for an x that is neither tiny nor a pole.
// It is Stirling's series from 8 on, which Γ(x+1) = x Γ(x) leads to, and Γ(x) Γ(-x) = -π / (x sin πx) for a negative x.
func WideLogGamma[F float](x F) wide[F] {
	if rarely(!below(x, powerOfTwo[F](digits[F]()+8))) {
		return widen(x * (Log(x) - 1))
	}
	z, product := widen(abs(x)), widen(F(1))
	for below(z.head, 8) {
		z, product = z.plus(widen(F(1))), product.times(z)
	}
	r := reciprocal(z.head)
	sum := wideLogOfSum(z).times(z.plus(widen(F(-0.5)))).plus(z.negated()).plus(constant[F](halfLogOfTwoPi))
	sum = sum.plus(widen(r * polynomial(stirlingTail, r*r)))
	if isNegative(x) {
		product = WideQuotient(product, ExactProduct(abs(x), abs(Sinpi(x))*(1/math.Pi)))
	}
	sum = sum.plus(wideLogOfSum(product).negated())
	if isNegative(x) {
		return sum.negated()
	}
	return sum
}

func isPoleOfGamma[F float](x F) bool { return isZero(x) || isNegative(x) && isWhole(x) }

func gammaIsNegative[F float](x F) bool { return isNegative(x) && !isOdd(Floor(-x)) }

func Tgamma[F float](x F) F {
	switch {
	case isTiny(x):
		return Divide(1, x)
	case isNaN(x) || isPoleOfGamma(x):
		return nan[F]()
	}
	return signedIf(gammaIsNegative(x), WideExp(WideLogGamma(x)), x)
}

// LgammaR gives the sign zero at a pole. Near the zeros among the negative numbers, its error is only small beside one.
func LgammaR[F float](x F) (result F, sign int32) {
	switch {
	case isNaN(x):
		return x, 0
	case isPoleOfGamma(x):
		return infinity[F](), 0
	case isTiny(x):
		result = -Log(abs(x))
	case !isNegative(x) && !below(x, 0.875) && below(x, 2.25):
		result = (x-1)*(x-2)*polynomial(logGammaRatio, x-1.5) + 0 // which is never -0
	default:
		result = WideLogGamma(x).head
	}
	if gammaIsNegative(x) {
		return result, -1
	}
	return result, 1
}

func Lgamma[F float](x F) F {
	result, _ := LgammaR(x)
	return result
}
