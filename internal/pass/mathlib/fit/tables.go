package main

import (
	"math"

	"github.com/llspv/llspv/internal/pass/mathlib/precise"
)

type function = func(x precise.Real) precise.Real

type polynomial struct {
	name, meaning string
	from, to      float64
	function      function
	// weight turns the polynomial's error at x into the result's relative error.
	weight func(x float64) float64
	// tolerance is zero if all digits count.
	tolerance float64
}

func proportional(factor float64) func(float64) float64 {
	return func(x float64) float64 { return factor * x }
}

func flat(weight float64) func(float64) float64 { return func(float64) float64 { return weight } }

// pastLinear is what f has beyond x, over x².
func pastLinear(f function) function {
	return func(x precise.Real) precise.Real { return f(x).Sub(x).Div(x.Mul(x)) }
}

// oddTail is what an odd f has beyond x, over x³, as a function of x².
func oddTail(f function) function {
	return func(z precise.Real) precise.Real { return f(z.Sqrt()).Div(z.Sqrt()).Plus(-1).Div(z) }
}

func polynomials() []polynomial {
	third := precise.Of(3).Inverse()
	return []polynomial{
		{"expTail", "(e^x - 1 - x) / x²", -0.35, 0.35, pastLinear(precise.Expm1), proportional(1.2), 0},
		{"logTail", "(log(1+x) - x) / x²", -0.293, 0.415, pastLinear(precise.Log1p), proportional(1.2), 0},
		{"atanhTail", "(atanh x - x - x³/3) / x⁵, in x²", 0, 0.0295,
			func(z precise.Real) precise.Real { return oddTail(precise.Atanh)(z).Sub(third).Div(z) },
			func(z float64) float64 { return 1024 * z * z }, 0},
		{"sinhTail", "(sinh x - x) / x³, in x²", 0, 1, oddTail(precise.Sinh), proportional(1), 0},
		{"sinTail", "(sin x - x) / x³, in x²", 0, 0.618, oddTail(precise.Sin), proportional(1.2), 0},
		{"cosTail", "(cos x - 1) / x², in x²", 0, 0.618,
			func(z precise.Real) precise.Real { return precise.Cos(z.Sqrt()).Plus(-1).Div(z) }, proportional(1.5), 0},
		{"asinTail", "(asin x - x) / x³, in x²", 0, 0.25, oddTail(precise.Asin), proportional(2), 0},
		{"atanTail", "(atan x - x) / x³, in x²", 0, 1, oddTail(precise.Atan), proportional(1.3), 0},
		{"cubeRootSeed", "the cube root", 1, 2,
			func(x precise.Real) precise.Real { return precise.Exp(precise.Log(x).Mul(third)) }, flat(1), 0x1p-10},
		{"erfRatio", "erf x / x, in x²", 0, 1,
			func(z precise.Real) precise.Real { return precise.Erf(z.Sqrt()).Div(z.Sqrt()) }, flat(1), 0},
		{"erfcFactor", "(x+3) e^x² erfc x, in (x-3) / (x+3)", -0.715, 0.807, func(v precise.Real) precise.Real {
			x := v.Plus(1).Mul(precise.Of(3)).Div(v.Neg().Plus(1))
			return precise.Erfc(x).Mul(precise.Exp(x.Mul(x))).Mul(x.Plus(3))
		}, flat(1), 0},
		{"stirlingTail", "x (log Γ(x) - (x-½) log x + x - ½ log 2π), in 1/x²", 0, 1.0 / 64, func(z precise.Real) precise.Real {
			x := z.Sqrt().Inverse()
			return precise.LogGamma(x).Sub(precise.Stirling(x)).Mul(x)
		}, func(z float64) float64 { return 16 * math.Sqrt(z) }, 0},
		{"logGammaRatio", "log Γ(x) / (x-1) (x-2), in x - 1.5", -0.625, 0.75, func(v precise.Real) precise.Real {
			return precise.LogGamma(v.Plus(1.5)).Div(v.Mul(v).Plus(-0.25))
		}, flat(2), 0},
	}
}

// constant is a sum of parts. All but the last have spare digits, in a float32 and a float64, for a factor.
type constant struct {
	name, meaning string
	value         precise.Real
	count         int
	spare         [2]int
}

func constants() []constant {
	halfPi := precise.Pi().Scaled(-1)
	return []constant{
		{"ln2Parts", "log 2, for exact products with exponents", precise.Ln2(), 2, [2]int{9, 12}},
		{"log10Of2Parts", "log 2 / log 10, for exact products with exponents", precise.Ln2().Div(precise.Log(precise.Of(10))), 2, [2]int{9, 12}},
		{"halfPiParts", "π/2, for exact products with quarter turns", halfPi, 4, [2]int{10, 20}},
		{name: "halfPi", meaning: "π/2", value: halfPi, count: 2},
		{name: "oneThird", meaning: "1/3", value: precise.Of(3).Inverse(), count: 2},
		{name: "halfLogOfTwoPi", meaning: "½ log 2π", value: precise.HalfLogOfTwoPi(), count: 2},
	}
}
