package routines

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/llspv/llspv/internal/pass/mathlib/precise"
)

var thorough = flag.Int("thorough", 1, "multiplies the number of random operands")

// function is one that is not exact. A function of one operand ignores the second.
type function struct {
	name   string
	ulps   float64
	single func(x, y float32) float32
	double func(x, y float64) float64
	// rough is Go's function. It is the reference for floats, and for doubles where its result is special.
	rough   func(x, y float64) float64
	precise func(x, y precise.Real) precise.Real
}

func ofOne(name string, ulps float64, single func(float32) float32, double, rough func(float64) float64, exact func(precise.Real) precise.Real) function {
	return function{name, ulps, func(x, _ float32) float32 { return single(x) }, func(x, _ float64) float64 { return double(x) },
		func(x, _ float64) float64 { return rough(x) }, func(x, _ precise.Real) precise.Real { return exact(x) }}
}

// notable has the special values, and where functions change their method or leave the range.
func notable[F float]() (all []F) {
	top := F(bias[F]() + 1)
	for _, x := range []F{0, infinity[F](), leastNormal[F](), 0.25, 0.5, 0.875, 1, 1.5, 2, 2.25, 3, 8, 1024, 1 << 20, math.Pi / 4, math.Sqrt2,
		powerOfTwo[F](digits[F]() - 1), powerOfTwo[F](digits[F]()), powerOfTwo[F](-digits[F]() - 1), top, top * math.Ln2, (top + 1) * math.Ln2} {
		all = append(all, x, -x, neighbour(x, true), neighbour(x, false), -neighbour(x, true), -neighbour(x, false))
	}
	return all
}

// drawn comes from the whole range, and from near the zeros and poles of functions.
func drawn[F float](rng *rand.Rand) F {
	top, all := int(bias[F]()), int(digits[F]())
	x := [...]float64{math.Ldexp(1+rng.Float64(), rng.IntN(2*top+all)-top-all), math.Ldexp(1+rng.Float64(), rng.IntN(2*all)-all),
		rng.Float64(), 4 * rng.Float64(), 40 * rng.Float64(), 1.2 * float64(top) * rng.Float64(),
		1 + math.Ldexp(rng.NormFloat64(), -rng.IntN(all)), float64(rng.IntN(2<<rng.IntN(24))) * math.Pi / 2,
		float64(rng.IntN(2<<rng.IntN(10))) / 4}[rng.IntN(9)]
	return F(x * float64(1-2*rng.IntN(2)))
}

// eachPair gives the notable numbers in all pairs or alone, and random ones, some of which have a power in range.
func eachPair[F float](allPairs bool, count int, try func(x, y F)) {
	rng, numbers := rand.New(rand.NewPCG(1, 2)), notable[F]()
	for _, x := range numbers {
		for _, y := range numbers {
			if allPairs || y == 3 {
				try(x, y)
			}
		}
	}
	for range count {
		x, y := drawn[F](rng), drawn[F](rng)
		power := (2.2*rng.Float64() - 1.1) * float64(bias[F]()) / math.Log2(math.Abs(float64(x)))
		try(x, [...]F{y, y, F(power), F(math.Round(power)), x * F(rng.IntN(17)-8) / 2, x * F(rng.NormFloat64())}[rng.IntN(6)])
	}
}

func same[F float](x, y F) bool {
	return high(x) == high(y) && low(x) == low(y) || isNaN(x) && isNaN(y)
}

// lastDigit is the exponent of an ulp of a number below 2^exponent.
func lastDigit[F float](exponent int) int { return max(exponent, 2-int(bias[F]())) - int(digits[F]()) }

func (f function) singleError(x, y float32) float64 {
	got, want := f.single(x, y), f.rough(float64(x), float64(y))
	switch {
	case same(got, float32(want)):
		return 0
	case isSpecial(want) || !isFinite(got):
		return math.Inf(1)
	}
	_, exponent := math.Frexp(want)
	return math.Abs(math.Ldexp(float64(got)-want, -lastDigit[float32](exponent)))
}

func (f function) doubleError(x, y float64) float64 {
	got, rough := f.double(x, y), f.rough(x, y)
	switch {
	case same(got, rough) && (isSpecial(x) || isSpecial(y) || isSpecial(rough)):
		return 0
	case isSpecial(x) || isSpecial(y) || isNaN(got) || isNaN(rough):
		return math.Inf(1)
	}
	want := f.precise(precise.Of(x), precise.Of(y))
	switch {
	case same(got, want.Float64()) && !isFinite(got):
		return 0
	case !isFinite(got) || isNegative(got) != isNegative(rough):
		return math.Inf(1)
	}
	return math.Abs(precise.Of(got).Sub(want).Scaled(-lastDigit[float64](want.Exponent())).Float64())
}

func checkAccuracy[F float](t *testing.T, f function, operands, count int, errorAt func(x, y F) float64) {
	worst, at := 0.0, [2]F{}
	// All pairs of notable doubles take their references too long.
	eachPair(operands == 2 && (!isDouble[F]() || *thorough > 1), count**thorough, func(x, y F) {
		if operands == 1 {
			y = x
		}
		if off := errorAt(x, y); off > worst {
			worst, at = off, [2]F{x, y}
		}
	})
	report := t.Logf
	if worst > f.ulps {
		report = t.Errorf
	}
	report("%s of %T is off by %.2f ulp at %v, and may be by %v", f.name, at[0], worst, at, f.ulps)
}

// TestAccuracy holds the functions to OpenCL's limits. With -v it prints their errors, and -thorough=N tries more operands.
func TestAccuracy(t *testing.T) {
	for operands, functions := range [...][]function{1: functionsOfOne(), 2: functionsOfTwo()} {
		for _, f := range functions {
			checkAccuracy(t, f, operands, 15_000, f.singleError)
			checkAccuracy(t, f, operands, 250, f.doubleError)
		}
	}
}
