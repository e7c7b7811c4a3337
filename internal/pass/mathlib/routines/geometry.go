package routines

// norm is a vector's sum of squares, after a factor of 2^-n has brought its largest lane near one.
type norm[F float] struct {
	squares, factor F
	n               int32
	// hasInfinity holds even beside a NaN.
	hasInfinity bool
}

func normOf[F float](lanes []F) (s norm[F]) {
	s.n = 1 - bias[F]()
	for _, x := range lanes {
		s.n, s.hasInfinity = max(s.n, exponent(x)), s.hasInfinity || isInfinite(x)
	}
	s.n = min(s.n, bias[F]()-1)
	s.factor = powerOfTwo[F](-s.n)
	for _, x := range lanes {
		s.squares += (x * s.factor) * (x * s.factor)
	}
	return s
}

func (s norm[F]) length() F { return QuickSqrt(s.squares) * powerOfTwo[F](s.n) }

func Hypot[F float](x, y F) F {
	s := normOf([]F{x, y})
	switch {
	case s.hasInfinity:
		return infinity[F]()
	case isZero(x) || isZero(y):
		return abs(x) + abs(y)
	}
	return s.length()
}

// Length and Normalize take zeros for the lanes that a vector lacks.
func Length[F float](v [4]F) F { return normOf(v[:]).length() }

// Normalize leaves a vector of zeros as it is. Beside an infinite lane, the finite ones count as zeros.
func Normalize[F float](v [4]F) [4]F {
	hasInfinity := normOf(v[:]).hasInfinity
	for i, x := range v {
		switch {
		case isInfinite(x):
			v[i] = timesSign(1, x)
		case hasInfinity:
			v[i] = x * 0
		}
	}
	s := normOf(v[:])
	r := Rsqrt(s.squares)
	if isZero(s.squares) {
		return v
	}
	for i, x := range v {
		v[i] = x * s.factor * r
	}
	return v
}
