package softfloat

import "github.com/llspv/llspv/internal/ir"

// number is ±significand * 2^exponent. The significand's top bit is clear, and the exponent is an i32.
// Where bits were lost, the last one is set, and lies at least two places below the last that a result keeps.
type number struct{ negative, significand, exponent ir.Value }

func (a Arithmetic) width(n number) int64 { return int64(a.b.Bits(a.b.TypeOf(n.significand))) }

// unpack takes a finite x, and gives a significand of that width.
func (a Arithmetic) unpack(x operand, width uint32) number {
	b, t := a.b, a.b.TypeOf(x.value)
	fraction := a.fraction(t)
	field := a.atLeast(b.With(ir.LShr, x.magnitude, fraction), 1)
	significand := b.Sub(x.magnitude, b.With(ir.Shl, b.With(ir.Sub, field, 1), fraction))
	exponent := b.With(ir.Sub, b.Fit(field, b.Like(t, ir.I32)), int64(ir.FormatOf(b.Scalar(t)).Bias())+fraction)
	return number{x.negative, b.Fit(significand, b.Like(t, b.IntType(width))), exponent}
}

func (a Arithmetic) atLeast(x ir.Value, least int64) ir.Value {
	t := a.b.TypeOf(x)
	return a.b.Intrinsic(ir.SMax, t, x, a.b.Int(t, least))
}

// normalized moves the leading one up to the bit top. Zero gets an exponent below any other.
func (a Arithmetic) normalized(n number, top int64) number {
	const exponentOfZero = -1 << 20
	b, t := a.b, a.b.TypeOf(n.significand)
	shift := b.With(ir.Sub, b.Intrinsic(ir.Ctlz, t, n.significand, b.Bool(false)), a.width(n)-1-top)
	exponent := b.Sub(n.exponent, b.Fit(shift, b.TypeOf(n.exponent)))
	exponent = b.Select(b.Test(ir.EQ, n.significand, 0), b.Int(b.TypeOf(exponent), exponentOfZero), exponent)
	return number{n.negative, b.Binary(ir.Shl, n.significand, shift), exponent}
}

// sticky sets the last bit of x if something was lost.
func (a Arithmetic) sticky(x, lost ir.Value) ir.Value { return a.b.Or(x, a.b.Fit(lost, a.b.TypeOf(x))) }

// scaledTo is the significand for an exponent that is no less than n's.
func (a Arithmetic) scaledTo(n number, exponent ir.Value) ir.Value {
	b, word := a.b, a.b.TypeOf(exponent)
	shift := b.Fit(b.Intrinsic(ir.SMin, word, b.Sub(exponent, n.exponent), b.Int(word, a.width(n)-1)), b.TypeOf(n.significand))
	kept := b.Binary(ir.LShr, n.significand, shift)
	return a.sticky(kept, b.Compare(ir.NE, b.Binary(ir.Shl, kept, shift), n.significand))
}

func (a Arithmetic) product(x, y number) number {
	return number{a.b.Xor(x.negative, y.negative), a.b.Mul(x.significand, y.significand), a.b.Add(x.exponent, y.exponent)}
}

// sum takes exact terms whose width has five bits to spare, so that a term loses bits only if it is too small to cancel the other.
func (a Arithmetic) sum(x, y number) number {
	b := a.b
	x, y = a.normalized(x, a.width(x)-3), a.normalized(y, a.width(y)-3)
	exponent := b.Intrinsic(ir.SMax, b.TypeOf(x.exponent), x.exponent, y.exponent)
	total := b.Add(b.NegIf(x.negative, a.scaledTo(x, exponent)), b.NegIf(y.negative, a.scaledTo(y, exponent)))
	negative, zeroIsNegative := b.Test(ir.SLT, total, 0), b.And(x.negative, y.negative)
	if a.mode == Downward {
		zeroIsNegative = b.Or(x.negative, y.negative)
	}
	return number{b.Select(b.Test(ir.EQ, total, 0), zeroIsNegative, negative), b.NegIf(negative, total), exponent}
}

// quotient has at least two bits more than a float with that fraction.
func (a Arithmetic) quotient(x, y number, fraction int64) number {
	b, point := a.b, fraction+3
	x, y = a.normalized(x, fraction), a.normalized(y, fraction)
	significand := a.bitByBit(x.significand, point, func(ir.Value, int64) ir.Value { return y.significand })
	return number{b.Xor(x.negative, y.negative), significand, b.With(ir.Sub, b.Sub(x.exponent, y.exponent), point)}
}

// bitByBit sets each bit from point down whose cost the rest can pay, and doubles the rest after each.
func (a Arithmetic) bitByBit(rest ir.Value, point int64, costOf func(found ir.Value, bit int64) ir.Value) ir.Value {
	b := a.b
	found := b.Zero(b.TypeOf(rest))
	for bit := int64(1) << point; bit > 0; bit >>= 1 {
		cost := costOf(found, bit)
		fits := b.Compare(ir.UGE, rest, cost)
		found, rest = b.Select(fits, b.With(ir.Or, found, bit), found), b.With(ir.Shl, b.Select(fits, b.Sub(rest, cost), rest), 1)
	}
	return a.sticky(found, b.Test(ir.NE, rest, 0))
}

// root has two bits more than a float with that fraction.
func (a Arithmetic) root(x number, fraction int64) number {
	b, t, point := a.b, a.b.TypeOf(x.significand), fraction+2
	x = a.normalized(x, point)
	exponent := b.With(ir.Add, x.exponent, point)
	// The radicand is from 1 up to 4. Each step leaves (radicand - root²) / bit.
	radicand := b.Binary(ir.Shl, x.significand, b.Fit(b.With(ir.And, exponent, 1), t))
	root := a.bitByBit(radicand, point, func(root ir.Value, bit int64) ir.Value { return b.With(ir.Or, b.Add(root, root), bit) })
	return number{x.negative, root, b.With(ir.Sub, b.With(ir.AShr, exponent, 1), point)}
}

// round makes a float of type t, which is no wider than n's significand.
func (a Arithmetic) round(n number, t ir.Type) ir.Value {
	b, format, fraction, top := a.b, ir.FormatOf(a.b.Scalar(t)), a.fraction(t), a.width(n)-2
	word := func(bits uint64) ir.Value { return b.Int(b.IntLike(t), int64(bits)) }
	n = a.normalized(n, top)
	field := a.atLeast(b.With(ir.Add, n.exponent, top+int64(format.Bias())), 1)
	quarters := b.Fit(a.scaledTo(n, b.With(ir.Sub, field, int64(format.Bias())+fraction+2)), b.IntLike(t))

	increment, overflow := word(0), word(format.Infinity()-1)
	switch a.mode {
	case TiesAway:
		increment, overflow = word(2), word(format.Infinity())
	case Upward:
		increment, overflow = b.Select(n.negative, increment, word(3)), b.Select(n.negative, overflow, word(format.Infinity()))
	case Downward:
		increment, overflow = b.Select(n.negative, word(3), increment), b.Select(n.negative, word(format.Infinity()), overflow)
	}
	// The leading one, or a carry out of the fraction, adds to the exponent.
	bits := b.Add(b.With(ir.Shl, b.Fit(b.With(ir.Sub, field, 1), b.IntLike(t)), fraction), b.With(ir.LShr, b.Add(quarters, increment), 2))
	bits = b.Select(b.Test(ir.SGE, field, int64(format.Infinity()>>fraction)), overflow, bits)
	return b.FromBits(b.Or(bits, b.Select(n.negative, word(format.Sign()), word(0))), t)
}
