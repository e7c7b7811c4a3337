package routines

// rounding is SPIR-V's FPRoundingMode.
type rounding uint32

const (
	toNearest rounding = iota
	toZero
	upwards
	downwards
)

// isOutwards reports whether every inexact number of that sign grows.
func (r rounding) isOutwards(negative bool) bool {
	return r == upwards && !negative || r == downwards && negative
}

// cut rounds towards zero.
func cut(x float64) (result float32, inexact bool) {
	result = float32(x)
	if isFinite(x) && isLarger(float64(result), x) {
		return neighbour(result, false), true
	}
	return result, isFinite(x) && isLarger(x, float64(result))
}

// Narrow takes any mode but toNearest.
func Narrow(x float64, mode rounding) float32 {
	result, inexact := cut(x)
	if inexact && mode.isOutwards(isNegative(x)) {
		return neighbour(result, true)
	}
	return result
}

// NarrowToOdd is a float that rounds to the same half as x does, in any mode.
func NarrowToOdd(x float64) float32 {
	result, inexact := cut(x)
	if inexact {
		return fromWords[float32](high(result)|1, 0)
	}
	return result
}

const (
	halfSign     = 0x8000
	halfInfinity = 0x7C00
	halfNaN      = 0x7E00
	// halfOffset is the difference of the biases, and halfShift that of the numbers of digits.
	halfOffset = 127 - 15
	halfShift  = 24 - 11
)

// ToHalf gives the bits of a half. Vulkan's instructions for that may flush, and round as they like.
func ToHalf(x float32, mode rounding) uint32 {
	biased, whole := int32(size(x)>>23), size(x)&(1<<23-1)
	if biased != 0 {
		whole |= 1 << 23
	}
	dropped := halfShift + max(0, min(halfOffset+1-biased, 12))
	// The leading one adds to the exponent.
	bits, lost := uint32(max(0, biased-halfOffset-1))<<10+whole>>dropped, whole&(1<<dropped-1)
	outwards := mode.isOutwards(isNegative(x))
	if mode == toNearest && lost+bits&1 > 1<<(dropped-1) || outwards && lost != 0 {
		bits += 1
	}
	switch {
	case isNaN(x):
		bits = halfNaN
	case mode == toNearest || outwards || isInfinite(x):
		bits = min(bits, halfInfinity)
	default:
		bits = min(bits, halfInfinity-1)
	}
	return bits | high(x)>>16&halfSign
}

func FromHalf(bits uint32) float32 {
	magnitude := bits &^ halfSign
	word := magnitude<<halfShift + halfOffset<<23
	switch {
	case magnitude < 1<<10:
		word = high(float32(magnitude) * 0x1p-24)
	case magnitude >= halfInfinity:
		word += halfOffset << 23
	}
	return fromWords[float32](word|bits&halfSign<<16, 0)
}

// The functions below take halves as floats, and are those for which rounding the float's result would be wrong.

func HalfFma(x, y, z float32) float32 { return oddSum(float32(x*y), z) }

func HalfFract(x float32) (fraction, whole float32) {
	fraction, whole = Fract(x)
	return unlessNaN(x, limited(fraction, 1-0x1p-11)), whole
}

func HalfNextafter(x, y float32) float32 {
	next, mode := Nextafter(x, y), toZero
	if isLarger(next, x) {
		mode = upwards
	}
	return timesSign(FromHalf(ToHalf(abs(next), mode)), next)
}
