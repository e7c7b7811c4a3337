package routines

import (
	"math"

	"github.com/llspv/llspv/internal/pass/mathlib/precise"
)

type number = precise.Real

func overPi(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return f(x) / math.Pi }
}

func exactlyOverPi(f func(number) number) func(number) number {
	return func(x number) number { return f(x).Div(precise.Pi()) }
}

func halfTurns(x number) number { return precise.Of(math.Remainder(x.Float64(), 2)).Mul(precise.Pi()) }

func roughSinpi(x float64) float64 {
	r := math.Remainder(x, 2)
	if r == math.Trunc(r) {
		return math.Copysign(0, x)
	}
	return math.Sin(math.Pi * math.Copysign(min(math.Abs(r), 1-math.Abs(r)), r))
}

func roughCospi(x float64) float64 { return roughSinpi(0.5 - math.Abs(math.Remainder(x, 2))) }

// roughLog is right for denormals too, which Go's assembly is not.
func roughLog(x float64) float64 {
	if below(x, leastNormal[float64]()) {
		return math.Log(x*0x1p60) - 60*math.Ln2
	}
	return math.Log(x)
}

func exactAcos(x number) number { return precise.Pi().Scaled(-1).Sub(precise.Asin(x)) }

func exactTan(x number) number { return precise.Sin(x).Div(precise.Cos(x)) }

// bounded keeps an exponent within what precise.Exp takes.
func bounded(x number) number {
	if x.Exponent() > 12 {
		return precise.Of(float64(x.Sign()) * 4096)
	}
	return x
}

func exactExp(x number) number { return precise.Exp(bounded(x)) }

func signed(size number, negative bool) number {
	if negative {
		return size.Neg()
	}
	return size
}

func functionsOfOne() []function {
	ln10 := precise.Log(precise.Of(10))
	return []function{
		ofOne("quick sqrt", 3, QuickSqrt, QuickSqrt, math.Sqrt, number.Sqrt),
		ofOne("rsqrt", 2, func(x float32) float32 {
			if below(x, leastNormal[float32]()) && !isZero(x) {
				return Rsqrt(x*0x1p40) * 0x1p20
			}
			return Rsqrt(x)
		}, Rsqrt, func(x float64) float64 { return 1 / math.Sqrt(x) }, func(x number) number { return x.Sqrt().Inverse() }),
		ofOne("cbrt", 2, Cbrt, Cbrt, math.Cbrt, func(x number) number {
			return signed(precise.Exp(precise.Log(x.Abs()).Div(precise.Of(3))), x.Sign() < 0)
		}),
		ofOne("exp", 3, Exp, Exp, math.Exp, exactExp),
		ofOne("exp2", 3, Exp2, Exp2, math.Exp2, func(x number) number { return exactExp(x.Mul(precise.Ln2())) }),
		ofOne("exp10", 3, Exp10, Exp10, func(x float64) float64 { return math.Pow(10, x) }, func(x number) number { return exactExp(x.Mul(ln10)) }),
		ofOne("expm1", 3, Expm1, Expm1, math.Expm1, func(x number) number { return precise.Expm1(bounded(x)) }),
		ofOne("log", 3, Log, Log, roughLog, precise.Log),
		ofOne("log2", 3, Log2, Log2, func(x float64) float64 { return roughLog(x) * math.Log2E }, func(x number) number { return precise.Log(x).Div(precise.Ln2()) }),
		ofOne("log10", 3, Log10, Log10, math.Log10, func(x number) number { return precise.Log(x).Div(ln10) }),
		ofOne("log1p", 2, Log1p, Log1p, math.Log1p, precise.Log1p),
		ofOne("sinh", 4, Sinh, Sinh, math.Sinh, func(x number) number { return precise.Sinh(bounded(x)) }),
		ofOne("cosh", 4, Cosh, Cosh, math.Cosh, func(x number) number { return exactExp(x).Add(exactExp(x.Neg())).Scaled(-1) }),
		ofOne("tanh", 5, Tanh, Tanh, math.Tanh, func(x number) number {
			grown := precise.Expm1(bounded(x.Scaled(1)))
			return grown.Div(grown.Plus(2))
		}),
		ofOne("asinh", 4, Asinh, Asinh, math.Asinh, func(x number) number {
			return signed(precise.Log1p(x.Abs().Add(x.Mul(x).Div(x.Mul(x).Plus(1).Sqrt().Plus(1)))), x.Sign() < 0)
		}),
		ofOne("acosh", 4, Acosh, Acosh, math.Acosh, func(x number) number { return precise.Log(x.Add(x.Mul(x).Plus(-1).Sqrt())) }),
		ofOne("atanh", 5, Atanh, Atanh, math.Atanh, precise.Atanh),
		ofOne("sin", 4, Sin, Sin, math.Sin, precise.Sin),
		ofOne("cos", 4, Cos, Cos, math.Cos, precise.Cos),
		ofOne("sincos", 4, cosineOfSincos, cosineOfSincos, math.Cos, precise.Cos),
		ofOne("tan", 5, Tan, Tan, math.Tan, exactTan),
		ofOne("sinpi", 4, Sinpi, Sinpi, roughSinpi, func(x number) number { return precise.Sin(halfTurns(x)) }),
		ofOne("cospi", 4, Cospi, Cospi, roughCospi, func(x number) number { return precise.Cos(halfTurns(x)) }),
		ofOne("tanpi", 6, Tanpi, Tanpi, func(x float64) float64 { return roughSinpi(x) / roughCospi(x) }, func(x number) number { return exactTan(halfTurns(x)) }),
		ofOne("asin", 4, Asin, Asin, math.Asin, precise.Asin),
		ofOne("acos", 4, Acos, Acos, math.Acos, exactAcos),
		ofOne("atan", 5, Atan, Atan, math.Atan, precise.Atan),
		ofOne("asinpi", 5, Asinpi, Asinpi, overPi(math.Asin), exactlyOverPi(precise.Asin)),
		ofOne("acospi", 5, Acospi, Acospi, overPi(math.Acos), exactlyOverPi(exactAcos)),
		ofOne("atanpi", 5, Atanpi, Atanpi, overPi(math.Atan), exactlyOverPi(precise.Atan)),
		ofOne("erf", 16, Erf, Erf, math.Erf, precise.Erf),
		ofOne("erfc", 16, Erfc, Erfc, math.Erfc, precise.Erfc),
		ofOne("tgamma", 16, Tgamma, Tgamma, math.Gamma, func(x number) number {
			return signed(exactExp(precise.LogGamma(x)), x.Sign() < 0 && math.Mod(math.Floor(x.Float64()), 2) != 0)
		}),
		// OpenCL has no limit for this one. Its zeros among the negative numbers are left out.
		ofOne("lgamma", 8, lgammaAwayFromZeros, lgammaAwayFromZeros, func(x float64) float64 {
			result, _ := math.Lgamma(awayFromZeros(x))
			if math.IsInf(x, 0) {
				return math.Inf(1)
			}
			return result
		}, func(x number) number { return precise.LogGamma(precise.Of(awayFromZeros(x.Float64()))) }),
	}
}

func cosineOfSincos[F float](x F) F {
	sine, cosine := Sincos(x)
	if !same(sine, Sin(x)) {
		return undefined
	}
	return cosine
}

func awayFromZeros[F float](x F) F {
	if x < -2 && x > -20 {
		return -x
	}
	return x
}

func lgammaAwayFromZeros[F float](x F) F { return Lgamma(awayFromZeros(x)) }

// whole is an integer that both types hold.
func whole[F float](y F) int32 {
	if !isFinite(y) {
		return 0
	}
	return int32(max(-1<<31, min(float32(y), 1<<31-128)))
}

func withInteger[F float](f func(F, int32) F) func(x, y F) F {
	return func(x, y F) F { return f(x, whole(y)) }
}

func roughRootn(x, y float64) float64 {
	n := whole(y)
	if n == 0 || x < 0 && n%2 == 0 {
		return math.NaN()
	}
	return signedIf(n%2 != 0, math.Pow(math.Abs(x), 1/float64(n)), x)
}

func roughPowr(x, y float64) float64 {
	if math.IsNaN(y * math.Log(x)) {
		return math.NaN()
	}
	return math.Pow(math.Abs(x), y)
}

func roughAtan2(y, x float64) float64 { return math.Copysign(math.Atan2(y, x), y) }

func exactPower(x, y number, odd bool) number {
	return signed(exactExp(precise.Log(x.Abs()).Mul(y)), odd && x.Sign() < 0)
}

func exactPow(x, y number) number { return exactPower(x, y, math.Mod(y.Float64(), 2) != 0) }

func exactAtan2(y, x number) number {
	if x.Sign() > 0 {
		return precise.Atan(y.Div(x))
	}
	return precise.Atan(y.Div(x)).Add(signed(precise.Pi(), y.Sign() < 0))
}

func functionsOfTwo() []function {
	integer := func(y number) number { return precise.Of(float64(whole(y.Float64()))) }
	return []function{
		{"hypot", 4, Hypot[float32], Hypot[float64], math.Hypot, func(x, y number) number { return x.Mul(x).Add(y.Mul(y)).Sqrt() }},
		{"atan2", 6, Atan2[float32], Atan2[float64], roughAtan2, exactAtan2},
		{"atan2pi", 6, Atan2pi[float32], Atan2pi[float64], func(y, x float64) float64 { return roughAtan2(y, x) / math.Pi },
			func(y, x number) number { return exactAtan2(y, x).Div(precise.Pi()) }},
		{"pow", 16, Pow[float32], Pow[float64], math.Pow, exactPow},
		{"powr", 16, Powr[float32], Powr[float64], roughPowr, exactPow},
		{"pown", 16, withInteger(Pown[float32]), withInteger(Pown[float64]), func(x, y float64) float64 { return math.Pow(x, float64(whole(y))) },
			func(x, y number) number { return exactPow(x, integer(y)) }},
		{"rootn", 16, withInteger(Rootn[float32]), withInteger(Rootn[float64]), roughRootn,
			func(x, y number) number { return exactPower(x, integer(y).Inverse(), true) }},
	}
}
