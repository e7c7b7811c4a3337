package routines

// scaleWithRest is scale for an x that has been rounded already. The sign of the rest breaks a tie between denormals.
func scaleWithRest[F float](x, rest F, n int32) F {
	result := scale(x, n)
	if rarely(!above(result, leastNormal[F]())) {
		lost := x - scale(result, -n)
		if abs(lost) == scale(F(1), 1-bias[F]()-digits[F]()-n) && rest != 0 && isNegative(rest) == isNegative(lost) {
			result = scale(x+lost, n)
		}
	}
	return result
}

// Divide is correctly rounded.
func Divide[F float](x, y F) F {
	if rarely(isSpecial(x) || isSpecial(y)) {
		switch {
		case isNaN(x) || isNaN(y) || size(x) == size(y):
			return nan[F]()
		case size(x) > size(y):
			return timesSign(timesSign(infinity[F](), x), y)
		}
		return timesSign(timesSign(0, x), y)
	}
	a, i := split(x)
	b, j := split(y)
	if a < b {
		a, i = a+a, i-1
	}
	// The quotient is from 1 up to 2, and off by a digit at most. It is never halfway between two.
	q := WideQuotient(widen(a), widen(b)).head
	rest := residual(a, q, b)
	step := copySign(powerOfTwo[F](1-digits[F]()), rest)
	if abs(rest+rest) > abs(step*b) {
		q, rest = q+step, rest-step*b
	}
	return timesSign(timesSign(scaleWithRest(q, rest, i-j), x), y)
}

// splitEvenly gives |x| as m * 4^n, with m from 1 up to 4.
func splitEvenly[F float](x F) (m F, n int32) {
	m, n = split(x)
	if n&1 != 0 {
		m += m
	}
	return m, n >> 1
}

// asRoot gives the special values of a square root.
func asRoot[F float](x, root F) F {
	switch {
	case isNegative(x) && !isZero(x):
		return nan[F]()
	case isSpecial(x):
		return x
	}
	return root
}

// Sqrt is correctly rounded.
func Sqrt[F float](x F) F {
	m, n := splitEvenly(x)
	root := WideRoot(widen(m)).head
	// Tuckerman's test: m lies between the products of the root with its two neighbours.
	rest, step := residual(m, root, root), powerOfTwo[F](1-digits[F]())
	switch {
	case rest > root*step:
		root += step
	case rest <= -root*step:
		root -= step
	}
	return asRoot(x, root*powerOfTwo[F](n))
}

// QuickSqrt is within 1.5 ulp.
func QuickSqrt[F float](x F) F {
	m, n := splitEvenly(x)
	r := reciprocalRoot(m)
	root := m * r
	return asRoot(x, mad(mad(-root, root, m), 0.5*r, root)*powerOfTwo[F](n))
}

// Rsqrt of a float32 is the device's, and takes a denormal for zero.
func Rsqrt[F float](x F) F {
	result, vanishes := reciprocalRoot(x), below(x, leastNormal[F]())
	if isDouble[F]() {
		m, n := splitEvenly(x)
		result, vanishes = reciprocalRoot(m)*powerOfTwo[F](-n), isZero(x)
	}
	switch {
	case vanishes:
		return timesSign(infinity[F](), x)
	case isNegative(x) || isNaN(x):
		return nan[F]()
	case isInfinite(x):
		return 0
	}
	return result
}

func Cbrt[F float](x F) F {
	if isSpecial(x) {
		return x
	}
	m, n := split(x)
	third := (n+1200)*0x5556>>16 - 400 // rounded down
	root := polynomial(cubeRootSeed, m)
	switch {
	case n-3*third == 1:
		m, root = 2*m, root*1.26
	case n-3*third == 2:
		m, root = 4*m, root*1.5874
	}
	for range either[F](2, 3) {
		square := root * root
		root = mad(mad(-square, root, m), roughReciprocal(3*square), root)
	}
	return timesSign(root*powerOfTwo[F](third), x)
}

// oddSum sets the last digit if anything is lost, so that a later rounding to fewer digits is right.
func oddSum[F float](x, y F) F {
	sum := exactSum(x, y)
	if isSpecial(sum.tail) || lastWord(sum.head)&1 != 0 {
		return sum.head
	}
	return neighbour(sum.head, isNegative(sum.head) == isNegative(sum.tail))
}

// Fma is rounded once. The method is Boldo and Melquiond's, from "Emulation of a FMA and correctly-rounded sums",
// on significands, which can neither overflow nor underflow.
func Fma[F float](x, y, z F) F {
	if isSpecial(x) || isSpecial(y) {
		return F(x*y) + z
	}
	a, i := split(x)
	b, j := split(y)
	c, k := split(z)
	// Far above the product, the addend is the result. Far below, it only breaks ties.
	shift := k - i - j
	if !isFinite(z) || !isZero(z) && shift > digits[F]()+3 {
		return z
	}
	addend := timesSign(c, z) * powerOfTwo[F](max(shift, -2*digits[F]()-8))
	if isZero(z) {
		addend = 0
	}
	product := ExactProduct(timesSign(a, x), timesSign(b, y))
	upper := exactSum(addend, product.head)
	sum := exactSum(upper.head, oddSum(upper.tail, product.tail))
	return scaleWithRest(sum.head, sum.tail, i+j)
}
