package routines

// wide is a sum that has about twice the digits of an F. Its operations take finite numbers of moderate size.
type wide[F float] struct{ head, tail F }

func widen[F float](x F) wide[F]        { return wide[F]{x, 0} }
func constant[F float](t table) wide[F] { return wide[F]{part[F](t, 0), part[F](t, 1)} }

// exactSum is Knuth's.
func exactSum[F float](x, y F) wide[F] {
	sum := x + y
	ofY := sum - x
	return wide[F]{sum, (x - (sum - ofY)) + (y - ofY)}
}

// orderedSum is exact if x is a multiple of y's last digit, as it is if it is larger.
func orderedSum[F float](x, y F) wide[F] {
	sum := x + y
	return wide[F]{sum, y - (sum - x)}
}

// halves have half the digits of x each. The conversions, here and below, keep Go from fusing.
func halves[F float](x F) (upper, lower F) {
	spread := F(x * (powerOfTwo[F]((digits[F]()+1)>>1) + 1))
	upper = spread - (spread - x)
	return upper, x - upper
}

// ExactProduct is Dekker's.
func ExactProduct[F float](x, y F) wide[F] {
	a, b := halves(x)
	c, d := halves(y)
	product := F(x * y)
	return wide[F]{product, mad(b, d, mad(b, c, mad(a, d, mad(a, c, -product))))}
}

// residual is z - x*y, for a product near z.
func residual[F float](z, x, y F) F {
	product := ExactProduct(x, y)
	return (z - product.head) - product.tail
}

func (x wide[F]) negated() wide[F] { return wide[F]{-x.head, -x.tail} }

func (x wide[F]) plus(y wide[F]) wide[F] {
	sum := exactSum(x.head, y.head)
	return orderedSum(sum.head, sum.tail+(x.tail+y.tail))
}

func (x wide[F]) times(y wide[F]) wide[F] {
	product := ExactProduct(x.head, y.head)
	return orderedSum(product.head, product.tail+mad(x.head, y.tail, x.tail*y.head))
}

// roughReciprocal has 21 bits, and takes an x in the range of a float32.
func roughReciprocal[F float](x F) F { return F(deviceReciprocal(float32(x))) }

// newtonSteps take 21 bits to all of them.
func newtonSteps[F float]() int32 { return either[F](1, 2) }

// reciprocal is within 1.5 ulp.
func reciprocal[F float](x F) F {
	r := roughReciprocal(x)
	for range newtonSteps[F]() {
		r = mad(r, mad(-x, r, 1), r)
	}
	return r
}

// reciprocalRoot is within 2 ulp, for an x in the range of a float32.
func reciprocalRoot[F float](x F) F {
	r := F(deviceRsqrt(float32(x)))
	for range either[F](0, 2) {
		r = mad(0.5*r, mad(-x*r, r, 1), r)
	}
	return r
}

// WideQuotient takes a divisor in the range of a float32.
func WideQuotient[F float](x, y wide[F]) wide[F] {
	r := reciprocal(y.head)
	q := x.head * r
	return orderedSum(q, (residual(x.head, q, y.head)+mad(-q, y.tail, x.tail))*r)
}

// WideRoot takes zero, or an x in the range of a float32.
func WideRoot[F float](x wide[F]) wide[F] {
	r := reciprocalRoot(max(x.head, 0x1p-120))
	root := x.head * r
	return orderedSum(root, (residual(x.head, root, root)+x.tail)*(0.5*r))
}
