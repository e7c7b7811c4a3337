package legalize

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
)

// finite are the flags of a comparison that any driver gets right.
const finite = ir.NoNaNs | ir.NoInfs

// class tells what kind of number each lane of a value is, by its bits. A denormal counts as zero, as it may on any driver.
type class struct {
	*Legalizer
	// word has the sign, the exponent and the top of the fraction, with the last bit set if any of the rest is.
	word, size ir.Value
	format     ir.Format
}

// classify takes no integers but those of 32 bits, as the others are features of a device.
func (s strict) classify(x ir.Value) class {
	t := s.TypeOf(x)
	c := class{Legalizer: s.Legalizer, format: ir.FormatOf(ir.Float)}
	if s.Scalar(t) != ir.Double {
		if s.Scalar(t) != ir.Float && s.keepsSpecials {
			s.F.Floats.Specials |= 32
		}
		c.word = s.ToBits(s.Fit(x, ir.Float))
	} else {
		c.format = ir.Format{Exponent: 11, Fraction: 20}
		c.word = s.Build(s.Like(t, ir.I32), func(i int) ir.Value {
			words := s.wordsOf(s.Member(x, i))
			return s.Or(words[1], s.Fit(s.Test(ir.NE, words[0], 0), ir.I32))
		})
	}
	c.size = s.With(ir.And, c.word, math.MaxInt32)
	return c
}

// wordsOf are those of a float or a double, the lowest first.
func (s strict) wordsOf(x ir.Value) []ir.Value {
	switch {
	case s.TypeOf(x) == ir.Float:
		return []ir.Value{s.ToBits(x)}
	case x.IsConst():
		return []ir.Value{s.Word(uint32(s.Const(x).Bits)), s.Word(uint32(s.Const(x).Bits >> 32))}
	}
	return s.Members(s.Cast(ir.Bitcast, x, s.Vector(2, ir.I32)))
}

func (c class) sizeIs(p ir.Pred, bits uint64) ir.Value { return c.Test(p, c.size, int64(bits)) }

func (c class) negative() ir.Value   { return c.Test(ir.SLT, c.word, 0) }
func (c class) isZero() ir.Value     { return c.sizeIs(ir.ULT, 1<<c.format.Fraction) }
func (c class) isInfinite() ir.Value { return c.sizeIs(ir.EQ, c.format.Infinity()) }
func (c class) isNaN() ir.Value      { return c.sizeIs(ir.UGT, c.format.Infinity()) }
func (c class) notFinite() ir.Value  { return c.sizeIs(ir.UGE, c.format.Infinity()) }
func (c class) isSpecial() ir.Value  { return c.Or(c.isZero(), c.notFinite()) }

// compares the magnitude with a number. A NaN is greater than any.
func (c class) compares(p ir.Pred, number float64) ir.Value {
	bits, _ := c.format.Encode(number)
	return c.sizeIs(p, bits)
}

// signed is the constant, with each lane's sign.
func (c class) signed(t ir.Type, size float64) ir.Value {
	return c.Select(c.negative(), c.Real(t, -size), c.Real(t, size))
}

// rank orders the classes of numbers as integers.
func (c class) rank() ir.Value { return c.Select(c.negative(), c.Neg(c.size), c.size) }

func (s strict) magnitude(x ir.Value) ir.Value {
	c := s.classify(x)
	if t := s.TypeOf(x); s.Scalar(t) == ir.Float {
		return s.FromBits(c.size, t)
	}
	return s.Select(c.negative(), s.FNeg(x), x)
}

// between compares numbers that are finite, or whose result is not used.
func (s strict) between(p ir.Pred, x, y ir.Value) ir.Value {
	return s.Mark(s.Compare(p, x, y), finite)
}

// comparison leaves only finite numbers to the driver.
func (s strict) comparison(p ir.Pred, x, y ir.Value) ir.Value {
	if p == ir.FFalse || p == ir.FTrue {
		return s.between(p, x, y)
	}
	a, b := s.classify(x), s.classify(y)
	unordered := s.Or(a.isNaN(), b.isNaN())
	switch {
	case p == ir.UNO, p == ir.UNE && x == y:
		return unordered
	case p == ir.ORD, p == ir.OEQ && x == y:
		return s.Not(unordered)
	}
	ordered := p &^ ir.UNO
	byRank := [...]ir.Pred{ir.OEQ: ir.EQ, ir.OGT: ir.SGT, ir.OGE: ir.SGE, ir.OLT: ir.SLT, ir.OLE: ir.SLE, ir.ONE: ir.NE}[ordered]
	result := s.Select(s.Or(a.isInfinite(), b.isInfinite()), s.Compare(byRank, a.rank(), b.rank()), s.between(p, x, y))
	if p == ordered {
		return s.And(result, s.Not(unordered))
	}
	return s.Or(result, unordered)
}

// quotient is a product where an operand is special: with one over the divisor, of which only the class matters.
func (s strict) quotient(x, y ir.Value) ir.Value {
	t, a, b := s.TypeOf(x), s.classify(x), s.classify(y)
	inverse := s.Select(b.isZero(), b.signed(t, math.Inf(1)), s.Select(b.isInfinite(), b.signed(t, 0), s.Select(b.isNaN(), y, b.signed(t, 1))))
	flushed := s.Select(a.isZero(), a.signed(t, 0), x)
	return s.Select(s.Or(a.isSpecial(), b.isSpecial()), s.Binary(ir.FMul, flushed, inverse), s.Binary(ir.FDiv, x, y))
}

// edges are a function's values where Vulkan's is undefined: above upper and below lower, and perhaps at zero.
type edges struct {
	upper, above, lower, below float64
	// atZero is NaN where the function is right there, and zero where it keeps the sign.
	atZero float64
}

// edgesOf a function of numbers of that format.
func edgesOf(id ir.Intrinsic, format ir.Format) (edges, bool) {
	inf, nan := math.Inf(1), math.NaN()
	// Two to the overflow is infinite, and two to the underflow rounds to zero.
	overflow, underflow := float64(format.Bias()+1), float64(format.Bias()+int(format.Fraction))
	power := func(base float64) edges {
		return edges{overflow / math.Log2(base), inf, underflow / math.Log2(base), 0, nan}
	}
	switch id {
	case ir.Sqrt:
		return edges{inf, inf, 0, nan, 0}, true
	case ir.Log, ir.Log2, ir.Log10:
		return edges{inf, inf, 0, nan, -inf}, true
	case ir.Exp:
		return power(math.E), true
	case ir.Exp2:
		return power(2), true
	case ir.Exp10:
		return power(10), true
	case ir.Sin, ir.Tan:
		return edges{inf, nan, inf, nan, 0}, true
	case ir.Cos:
		return edges{inf, nan, inf, nan, nan}, true
	case ir.Asin:
		return edges{justAboveOne, nan, justAboveOne, nan, 0}, true
	case ir.Acos:
		return edges{justAboveOne, nan, justAboveOne, nan, nan}, true
	case ir.Atan:
		return edges{inf, math.Pi / 2, inf, -math.Pi / 2, 0}, true
	case ir.Sinh:
		return edges{(overflow + 1) * math.Ln2, inf, (overflow + 1) * math.Ln2, -inf, 0}, true
	case ir.Cosh:
		return edges{(overflow + 1) * math.Ln2, inf, (overflow + 1) * math.Ln2, inf, nan}, true
	case ir.Tanh:
		// Vulkan's is a quotient of two numbers that overflow. From here on it rounds to one.
		flat := float64(format.Fraction+3) * math.Ln2 / 2
		return edges{flat, 1, flat, -1, 0}, true
	}
	return edges{}, false
}

const justAboveOne = 1 + 1.0/(1<<23)

// atEdges corrects the result of a function of x.
func (s strict) atEdges(id ir.Intrinsic, x, result ir.Value) ir.Value {
	t := s.TypeOf(x)
	switch id {
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Round, ir.Rint, ir.NearbyInt, ir.RoundEven:
		if s.distrusts {
			c := s.classify(x)
			return s.Select(c.notFinite(), x, s.Select(s.classify(result).isZero(), c.signed(t, 0), result))
		}
	}
	e, has := edgesOf(id, ir.FormatOf(s.Scalar(t)))
	if !has {
		return result
	}
	c := s.classify(x)
	beyond := func(limit, value float64) ir.Value {
		return s.Select(c.compares(ir.UGE, limit), s.Real(t, value), result)
	}
	result = s.Select(c.negative(), beyond(e.lower, e.below), beyond(e.upper, e.above))
	if e.atZero == 0 {
		result = s.Select(c.isZero(), c.signed(t, 0), result)
	} else if !math.IsNaN(e.atZero) {
		result = s.Select(c.isZero(), s.Real(t, e.atZero), result)
	}
	return s.Select(c.isNaN(), x, result)
}

// angle is atan2, which Vulkan leaves undefined at the origin.
func (s strict) angle(y, x ir.Value) ir.Value {
	result := s.float(ir.Atan2, y, x)
	t, up, along := s.TypeOf(x), s.classify(y), s.classify(x)
	sided := func(right, left float64) ir.Value {
		return s.Select(along.negative(), up.signed(t, left), up.signed(t, right))
	}
	result = s.Select(s.Or(along.isZero(), up.isInfinite()), up.signed(t, math.Pi/2), result)
	result = s.Select(s.Or(up.isZero(), along.isInfinite()), sided(0, math.Pi), result)
	result = s.Select(s.And(up.isInfinite(), along.isInfinite()), sided(math.Pi/4, 3*math.Pi/4), result)
	return s.Select(s.Or(up.isNaN(), along.isNaN()), s.Real(t, math.NaN()), result)
}

// power is C's pow. Vulkan's is undefined for a negative base, and for zero to a power that is not positive.
func (s strict) power(x, y ir.Value) ir.Value {
	t, size := s.TypeOf(x), s.magnitude(x)
	result := s.float(ir.Pow, size, y)
	base, exponent := s.classify(x), s.classify(y)
	one, infinity, nan := s.Real(t, 1), s.Real(t, math.Inf(1)), s.Real(t, math.NaN())
	grows := s.Xor(base.compares(ir.UGT, 1), exponent.negative())
	extreme := s.Or(base.isSpecial(), exponent.isInfinite())
	if s.keepsSpecials {
		doublings := s.classify(s.Binary(ir.FMul, y, s.float(ir.Log2, size)))
		extreme = s.Or(extreme, s.And(grows, doublings.compares(ir.UGE, float64(ir.FormatOf(s.Scalar(t)).Bias()+1))))
	}
	result = s.Select(base.compares(ir.EQ, 1), one, s.Select(extreme, s.Select(grows, infinity, s.Zero(t)), result))

	hasFraction := func(z ir.Value) ir.Value {
		return s.And(s.between(ir.ONE, s.float(ir.FTrunc, z), z), s.Not(exponent.notFinite()))
	}
	broken := hasFraction(y)
	odd := s.And(s.Not(broken), hasFraction(s.scaled(y, 0.5)))
	result = s.Select(s.And(base.negative(), odd), s.FNeg(result), result)
	undefined := s.Or(s.Or(base.isNaN(), exponent.isNaN()), s.And(s.And(base.negative(), broken), s.Not(base.isSpecial())))
	isOne := s.Or(exponent.isZero(), s.And(base.compares(ir.EQ, 1), s.Not(base.negative())))
	return s.Select(isOne, one, s.Select(undefined, nan, result))
}
