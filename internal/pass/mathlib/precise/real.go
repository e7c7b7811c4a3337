// Package precise has the elementary functions to some 200 bits, by their series. The library's coefficients are
// fitted to them, and its tests compare with them.
package precise

import "math/big"

const precision = 224

// Real is a finite number that does not change.
type Real struct{ f *big.Float }

func fresh() *big.Float { return new(big.Float).SetPrec(precision) }

func Of(x float64) Real { return Real{fresh().SetFloat64(x)} }

func (x Real) Add(y Real) Real { return Real{fresh().Add(x.f, y.f)} }
func (x Real) Sub(y Real) Real { return Real{fresh().Sub(x.f, y.f)} }
func (x Real) Mul(y Real) Real { return Real{fresh().Mul(x.f, y.f)} }
func (x Real) Div(y Real) Real { return Real{fresh().Quo(x.f, y.f)} }
func (x Real) Neg() Real       { return Real{fresh().Neg(x.f)} }
func (x Real) Abs() Real       { return Real{fresh().Abs(x.f)} }
func (x Real) Sqrt() Real      { return Real{fresh().Sqrt(x.f)} }

func (x Real) Plus(y float64) Real { return x.Add(Of(y)) }
func (x Real) Inverse() Real       { return Of(1).Div(x) }

// Scaled is x * 2^n.
func (x Real) Scaled(n int) Real { return Real{fresh().SetMantExp(x.f, n)} }

// Exponent is the n for which |x| is from 2^(n-1) up to 2^n.
func (x Real) Exponent() int { return x.f.MantExp(nil) }

func (x Real) Sign() int { return x.f.Sign() }

func (x Real) Float64() float64 {
	nearest, _ := x.f.Float64()
	return nearest
}

// Rounded is the nearest number of so many bits.
func (x Real) Rounded(bits int) Real {
	return Real{fresh().Set(new(big.Float).SetPrec(uint(bits)).Set(x.f))}
}

// sum adds up the terms that next makes of their numbers and their predecessors, until they no longer count.
func sum(first Real, next func(k float64, term Real) Real) Real {
	total := fresh().Set(first.f)
	for k, term := 1.0, first; term.Sign() != 0 && term.Exponent() > total.MantExp(nil)-precision; k++ {
		term = next(k, term)
		total.Add(total, term.f)
	}
	return Real{total}
}

// ratio is x * above / below, for small whole numbers.
func (x Real) ratio(above, below float64) Real {
	result := fresh().Mul(x.f, big.NewFloat(above))
	return Real{result.Quo(result, big.NewFloat(below))}
}
