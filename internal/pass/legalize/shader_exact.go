package legalize

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func (s strict) plus(x, y ir.Value) ir.Value  { return s.Binary(ir.FAdd, x, y) }
func (s strict) minus(x, y ir.Value) ir.Value { return s.Binary(ir.FSub, x, y) }
func (s strict) times(x, y ir.Value) ir.Value { return s.Binary(ir.FMul, x, y) }

func (s strict) within(n ir.Value, least, most int) ir.Value {
	t := s.TypeOf(n)
	return s.Apply(spirv.GLSLSClamp, t, n, s.Int(t, int64(least)), s.Int(t, int64(most)))
}

// scaledBy is x times two to the n. Vulkan's Ldexp is undefined where n or the result is too large, so it only
// makes three factors that are normal numbers. The largest step comes last, so that no earlier one rounds.
func (s strict) scaledBy(x, n ir.Value) ir.Value {
	t := s.TypeOf(x)
	bias := ir.FormatOf(s.Scalar(t)).Bias()
	var factors [3]ir.Value
	for i := range factors {
		step := s.within(n, 1-bias, bias)
		factors[i], n = s.Apply(spirv.GLSLLdexp, t, s.Real(t, 1), step), s.Sub(n, step)
	}
	return s.times(s.times(s.times(x, factors[2]), factors[1]), factors[0])
}

// split is Frexp, which is right for normal numbers.
func (s strict) split(x ir.Value) (fraction, exponent ir.Value) {
	t := s.TypeOf(x)
	pair := s.Pure(spirv.GLSLFrexpStruct, s.Struct(false, t, s.Like(t, ir.I32)), x)
	return s.Member(pair, 0), s.Member(pair, 1)
}

// takenApart is frexp of any number. As a float, no half is denormal.
func (s strict) takenApart(x ir.Value) (fraction, exponent ir.Value) {
	t, c := s.TypeOf(x), s.classify(x)
	if s.Scalar(t) == ir.Half {
		fraction, exponent = s.split(s.Fit(x, ir.Float))
	} else {
		fraction, exponent = s.split(x)
	}
	fraction = s.Select(c.isZero(), c.signed(t, 0), s.Select(c.notFinite(), x, s.Fit(fraction, t)))
	return fraction, s.Select(c.isSpecial(), s.Zero(s.TypeOf(exponent)), exponent)
}

// remainder is frem of scalars by long division, in which every step is exact. Vulkan's is x - y * trunc(x / y).
func (s strict) remainder(x, y ir.Value) ir.Value {
	t, a, b := s.TypeOf(x), s.classify(x), s.classify(y)
	rest, high := s.split(s.magnitude(x))
	divisor, low := s.split(s.magnitude(y))
	unchanged := s.Or(s.Or(a.isSpecial(), b.isSpecial()), s.Compare(ir.SLT, high, low))
	steps := s.Select(unchanged, s.Word(0), s.Sub(high, low))
	twice := s.Loop([]ir.Value{rest, steps}, func(state []ir.Value) ([]ir.Value, ir.Value) {
		rest := s.Select(s.between(ir.OGE, state[0], divisor), s.minus(state[0], divisor), state[0])
		return []ir.Value{s.plus(rest, rest), s.With(ir.Sub, state[1], 1)}, s.Test(ir.NE, state[1], 0)
	})[0]
	size := s.scaledBy(twice, s.With(ir.Sub, low, 1))
	result := s.Select(unchanged, x, s.Select(a.negative(), s.FNeg(size), size))
	return s.Select(s.Or(a.notFinite(), s.Or(b.isZero(), b.isNaN())), s.Real(t, math.NaN()), result)
}

// fused is fma of scalars, rounded once; Vulkan's may round twice. The method is Boldo and Melquiond's, from
// "Emulation of a FMA and correctly-rounded sums", on fractions that can neither overflow nor underflow.
func (s strict) fused(x, y, z ir.Value) ir.Value {
	t := s.TypeOf(x)
	if t == ir.Half {
		// The product is exact as a float.
		s.needFloat()
		return s.Fit(s.oddSum(s.times(s.Fit(x, ir.Float), s.Fit(y, ir.Float)), s.Fit(z, ir.Float)), t)
	}
	digits := int(ir.FormatOf(t).Fraction) + 1
	a, b, c := s.classify(x), s.classify(y), s.classify(z)
	left, leftExponent := s.split(x)
	right, rightExponent := s.split(y)
	addend, addendExponent := s.split(z)
	exponent := s.Add(leftExponent, rightExponent)
	shift := s.Sub(addendExponent, exponent)
	// Far below the product, the addend only breaks ties. Far above, it is the result.
	farAbove := digits + 3
	addend = s.Select(c.isZero(), s.Zero(t), s.Apply(spirv.GLSLLdexp, t, addend, s.within(shift, -2*digits-8, farAbove)))
	product, productError := s.exactProduct(left, right, digits)
	sum, sumError := s.exactSum(addend, product)
	result := s.scaledBy(s.plus(sum, s.oddSum(sumError, productError)), exponent)
	result = s.Select(s.Or(c.notFinite(), s.And(s.Not(c.isZero()), s.Test(ir.SGT, shift, int64(farAbove)))), z, result)

	// With a special factor there is nothing to round in between.
	plain := s.Apply(spirv.GLSLFma, t, x, y, z)
	if s.distrusts {
		plain = s.plus(s.times(x, y), z)
	}
	return s.Select(s.Or(a.isSpecial(), b.isSpecial()), plain, result)
}

// exactSum is the rounded sum and what that lacks, by Knuth's method.
func (s strict) exactSum(x, y ir.Value) (sum, rest ir.Value) {
	sum = s.plus(x, y)
	ofY := s.minus(sum, x)
	return sum, s.plus(s.minus(x, s.minus(sum, ofY)), s.minus(y, ofY))
}

// exactProduct is the same for a product, by Dekker's.
func (s strict) exactProduct(x, y ir.Value, digits int) (product, rest ir.Value) {
	halves := func(v ir.Value) (high, low ir.Value) {
		spread := s.scaled(v, math.Ldexp(1, (digits+1)/2)+1)
		high = s.minus(spread, s.minus(spread, v))
		return high, s.minus(v, high)
	}
	xHigh, xLow := halves(x)
	yHigh, yLow := halves(y)
	product = s.times(x, y)
	rest = s.minus(s.times(xHigh, yHigh), product)
	return product, s.plus(s.plus(s.plus(rest, s.times(xHigh, yLow)), s.times(xLow, yHigh)), s.times(xLow, yLow))
}

// oddSum rounds towards zero and sets the last bit if anything was lost, so that a second rounding is right.
func (s strict) oddSum(x, y ir.Value) ir.Value {
	sum, rest := s.exactSum(x, y)
	whole, lost := s.classify(sum), s.classify(rest)
	inexact := s.Not(lost.isSpecial())
	borrow := s.And(inexact, s.Xor(whole.negative(), lost.negative()))
	words := s.wordsOf(sum)
	for i, word := range words {
		words[i], borrow = s.Sub(word, s.Fit(borrow, ir.I32)), s.And(borrow, s.Test(ir.EQ, word, 0))
	}
	words[0] = s.Or(words[0], s.Fit(inexact, ir.I32))
	if len(words) == 1 {
		return s.FromBits(words[0], ir.Float)
	}
	return s.Cast(ir.Bitcast, s.Join(s.Vector(2, ir.I32), words...), ir.Double)
}
