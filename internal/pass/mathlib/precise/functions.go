package precise

import (
	"math"
	"math/big"
	"sync"
)

// PiBits are enough to reduce any float64.
const PiBits = 1500

// LongPi is π * 2^PiBits, by Machin's formula.
var LongPi = sync.OnceValue(func() *big.Int {
	arcCotangent := func(factor, n int64) *big.Int {
		total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(factor*n), PiBits)
		for k := int64(1); power.Sign() != 0; k += 2 {
			power.Quo(power, big.NewInt(n*n))
			total.Add(total, new(big.Int).Quo(power, big.NewInt(k)))
			power.Neg(power)
		}
		return total
	}
	return new(big.Int).Sub(arcCotangent(16, 5), arcCotangent(4, 239))
})

var (
	Pi  = sync.OnceValue(func() Real { return Real{fresh().SetInt(LongPi())}.Scaled(-PiBits) })
	Ln2 = sync.OnceValue(func() Real { return arcSeries(Of(3).Inverse(), 1).Scaled(1) })
)

// arcSeries is atanh for the sign 1, and atan for -1.
func arcSeries(x Real, sign float64) Real {
	square := x.Mul(x)
	return sum(x, func(k float64, term Real) Real { return term.Mul(square).ratio(sign*(2*k-1), 2*k+1) })
}

func isSmall(x Real) bool { return x.Sign() == 0 || x.Exponent() < -1 }

func Expm1(x Real) Real {
	if isSmall(x) {
		return sum(x, func(k float64, term Real) Real { return term.Mul(x).ratio(1, k+1) })
	}
	return Exp(x).Plus(-1)
}

func Exp(x Real) Real {
	n := math.Round(x.Float64() / math.Ln2)
	root := Expm1(x.Sub(Ln2().Mul(Of(n))).Scaled(-8)).Plus(1)
	for range 8 {
		root = root.Mul(root)
	}
	return root.Scaled(int(n))
}

func Log1p(x Real) Real {
	if isSmall(x) {
		return arcSeries(x.Div(x.Plus(2)), 1).Scaled(1)
	}
	return Log(x.Plus(1))
}

func Log(x Real) Real {
	n := x.Mul(Of(0.75)).Exponent()
	m := x.Scaled(-n)
	return arcSeries(m.Plus(-1).Div(m.Plus(1)), 1).Scaled(1).Add(Ln2().Mul(Of(float64(n))))
}

// Sin takes an x of moderate size, or a float64.
func Sin(x Real) Real { return sineFrom(x, 0) }
func Cos(x Real) Real { return sineFrom(x, 1) }

// sineFrom is the sine of x and so many quarter turns.
func sineFrom(x Real, quarters uint) Real {
	if x.Exponent() > 0 {
		whole, _ := x.Scaled(PiBits + 1).f.Int(nil)
		half := new(big.Int).Rsh(LongPi(), 1)
		count, rest := new(big.Int).DivMod(whole.Add(whole, half), LongPi(), new(big.Int))
		x, quarters = Real{fresh().SetInt(rest.Sub(rest, half))}.Scaled(-PiBits-1), quarters+count.Bit(0)+2*count.Bit(1)
	}
	first, degree, square := x, 1.0, x.Mul(x)
	if quarters&1 != 0 {
		first, degree = Of(1), 0
	}
	if quarters&2 != 0 {
		first = first.Neg()
	}
	return sum(first, func(k float64, term Real) Real { return term.Mul(square).ratio(-1, (2*k+degree-1)*(2*k+degree)) })
}

// Atan halves the angle until the series is quick.
func Atan(x Real) Real {
	if isSmall(x) {
		return arcSeries(x, -1)
	}
	return Atan(x.Div(x.Mul(x).Plus(1).Sqrt().Plus(1))).Scaled(1)
}

func Asin(x Real) Real { return Atan(x.Div(Of(1).Sub(x.Mul(x)).Sqrt().Plus(1))).Scaled(1) }

func Sinh(x Real) Real { return Expm1(x).Sub(Expm1(x.Neg())).Scaled(-1) }

func Atanh(x Real) Real { return Log1p(x).Sub(Log1p(x.Neg())).Scaled(-1) }

// From here on, a continued fraction is quicker than the series.
const erfSeriesEnd = 6

func Erf(x Real) Real {
	if x.Abs().Float64() > erfSeriesEnd {
		return Of(1).Sub(Erfc(x))
	}
	square := x.Mul(x)
	series := sum(x, func(k float64, term Real) Real { return term.Mul(square).ratio(2, 2*k+1) })
	return series.Mul(Exp(square.Neg())).Scaled(1).Div(Pi().Sqrt())
}

// Erfc has at least 120 bits.
func Erfc(x Real) Real {
	switch size := x.Abs().Float64(); {
	case size <= erfSeriesEnd:
		return Of(1).Sub(Erf(x))
	case x.Sign() < 0:
		return Of(2).Sub(Erfc(x.Neg()))
	case size > 100:
		return Of(0)
	}
	denominator := x
	for k := 80.0; k > 0; k-- {
		denominator = x.Add(Of(k / 2).Div(denominator))
	}
	return Exp(x.Mul(x).Neg()).Div(denominator.Mul(Pi().Sqrt()))
}

// stirlingTerms are B(2k) / (2k (2k-1)), of Bernoulli's numbers.
var stirlingTerms = sync.OnceValue(func() (terms []Real) {
	bernoulli := []*big.Rat{big.NewRat(1, 1)}
	for n := int64(1); n <= 40; n++ {
		total := new(big.Rat)
		for k, b := range bernoulli {
			total.Add(total, new(big.Rat).Mul(b, new(big.Rat).SetInt(new(big.Int).Binomial(n+1, int64(k)))))
		}
		bernoulli = append(bernoulli, total.Mul(total, big.NewRat(-1, n+1)))
		if n%2 == 0 {
			terms = append(terms, Real{fresh().SetRat(total)}.ratio(1, float64(n*(n-1))))
		}
	}
	return terms
})

var HalfLogOfTwoPi = sync.OnceValue(func() Real { return Log(Pi().Scaled(1)).Scaled(-1) })

// Stirling is log Γ(x) without the terms that fall.
func Stirling(x Real) Real { return Log(x).Mul(x.Plus(-0.5)).Sub(x).Add(HalfLogOfTwoPi()) }

// LogGamma is the logarithm of |Γ(x)|, to 2^-150.
func LogGamma(x Real) Real {
	if x.Sign() < 0 {
		return Log(Pi().Div(Sin(x.Mul(Pi())).Abs())).Sub(LogGamma(Of(1).Sub(x)))
	}
	product := Of(1)
	for ; x.Float64() < 40; x = x.Plus(1) {
		product = product.Mul(x)
	}
	total, power, square := Stirling(x).Sub(Log(product)), x, x.Mul(x)
	for _, term := range stirlingTerms() {
		total, power = total.Add(term.Div(power)), power.Mul(square)
	}
	return total
}
