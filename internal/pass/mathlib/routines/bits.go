package routines

const signBit = 1 << 31

func either[F float](single, double int32) int32 {
	if isDouble[F]() {
		return double
	}
	return single
}

func digits[F float]() int32 { return either[F](24, 53) }
func bias[F float]() int32   { return either[F](127, 1023) }

// exponentShift is the place of the exponent in the high word.
func exponentShift[F float]() int32 { return either[F](23, 20) }

// powerOfTwo takes the exponent of a normal number.
func powerOfTwo[F float](n int32) F { return fromWords[F](uint32(n+bias[F]())<<exponentShift[F](), 0) }

func infinity[F float]() F    { return powerOfTwo[F](bias[F]() + 1) }
func leastNormal[F float]() F { return powerOfTwo[F](1 - bias[F]()) }
func nan[F float]() F         { return fromWords[F](high(infinity[F]())|1<<(exponentShift[F]()-1), 0) }

// size is a word that orders magnitudes, with NaN above infinity. Its last bit stands for all of the low word too.
func size[F float](x F) uint32 { return high(x)&^signBit | min(low(x), 1) }

// below compares the magnitude of any x with a limit of few digits.
func below[F float](x, limit F) bool { return high(x)&^signBit < high(limit) }
func above[F float](x, limit F) bool { return size(x) > high(limit) }

func isNegative[F float](x F) bool { return int32(high(x)) < 0 }
func isZero[F float](x F) bool     { return size(x) == 0 }
func isFinite[F float](x F) bool   { return below(x, infinity[F]()) }
func isInfinite[F float](x F) bool { return size(x) == high(infinity[F]()) }
func isNaN[F float](x F) bool      { return above(x, infinity[F]()) }
func isUnit[F float](x F) bool     { return size(x) == high(F(1)) }

// isSpecial is true of zeros, infinities and NaN.
func isSpecial[F float](x F) bool { return size(x)-1 >= high(infinity[F]())-1 }

// isTiny is true where x is lost beside one, and hasTinySquare where its square is.
func isTiny[F float](x F) bool        { return below(x, powerOfTwo[F](-digits[F]()-1)) }
func hasTinySquare[F float](x F) bool { return below(x, powerOfTwo[F](-digits[F]()>>1-1)) }

// isLarger compares any two magnitudes in full.
func isLarger[F float](x, y F) bool {
	a, b := high(abs(x)), high(abs(y))
	return a > b || a == b && low(x) > low(y)
}

func abs[F float](x F) F            { return fromWords[F](high(x)&^signBit, low(x)) }
func copySign[F float](x, sign F) F { return timesSign(abs(x), sign) }

// timesSign negates x if sign is negative.
func timesSign[F float](x, sign F) F { return fromWords[F](high(x)^high(sign)&signBit, low(x)) }

// limited is x, or else the limit with its sign.
func limited[F float](x, limit F) F {
	if below(x, limit) {
		return x
	}
	return timesSign(limit, x)
}

// unlessNaN is the result of a function of x.
func unlessNaN[F float](x, result F) F {
	if isNaN(x) {
		return x
	}
	return result
}

// lastWord has the last digits of x.
func lastWord[F float](x F) uint32 {
	if isDouble[F]() {
		return low(x)
	}
	return high(x)
}

// neighbour is the next number that is farther from zero, or nearer to it.
func neighbour[F float](x F, farther bool) F {
	step, carriesAt := ^uint32(0), uint32(0)
	if farther {
		step, carriesAt = 1, ^uint32(0)
	}
	top := high(x)
	if !isDouble[F]() || low(x) == carriesAt {
		top += step
	}
	return fromWords[F](top, low(x)+step)
}

// significand has the digits of a normal x, from 1 up to 2.
func significand[F float](x F) F {
	return fromWords[F](high(x)&(1<<exponentShift[F]()-1)|high(F(1)), low(x))
}

// exponent is that of a normal x. It is one past the range for any other.
func exponent[F float](x F) int32 { return int32(high(x)&^signBit>>exponentShift[F]()) - bias[F]() }

// split gives |x| as m * 2^n, with m from 1 up to 2. Zero has an n far below any other.
func split[F float](x F) (m F, n int32) {
	if below(x, leastNormal[F]()) {
		x, n = significand(x)-1, 1-bias[F]()
	}
	return significand(x), n + exponent(x)
}

// scale is x * 2^n, rounded once, for an x within the square root of the range.
func scale[F float](x F, n int32) F {
	n = max(2-2*bias[F](), min(n, 2*bias[F]()))
	return x * powerOfTwo[F](n>>1) * powerOfTwo[F](n-n>>1)
}

// nearest rounds an x that has two digits to spare. The integer has the low bits of the result.
func nearest[F float](x F) (F, int32) {
	shifter := 3 * powerOfTwo[F](digits[F]()-2)
	shifted := x + shifter
	return shifted - shifter, int32(lastWord(shifted) - lastWord(shifter))
}

// table has numbers for each type: a polynomial's coefficients, the highest first, or the parts of a constant.
type table struct{ single, double []float64 }

func entries[F float](t table) []float64 {
	if isDouble[F]() {
		return t.double
	}
	return t.single
}

func part[F float](t table, i int) F { return F(entries[F](t)[i]) }

func polynomial[F float](t table, x F) F {
	sum := part[F](t, 0)
	for _, c := range entries[F](t)[1:] {
		sum = mad(sum, x, F(c))
	}
	return sum
}
