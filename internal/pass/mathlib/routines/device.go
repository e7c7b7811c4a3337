package routines

import (
	"math"
	"math/bits"
)

// The functions of this file are instructions. Their bodies, which only the tests run, are as bad as Vulkan allows.

type float interface{ float32 | float64 }

func isDouble[F float]() bool { return F(1<<30+1) != F(1<<30) }

// high is the word with the sign and the exponent, which is all of a float32.
func high[F float](x F) uint32 {
	if isDouble[F]() {
		return uint32(math.Float64bits(float64(x)) >> 32)
	}
	return math.Float32bits(float32(x))
}

// low is the rest of a float64, and zero for a float32.
func low[F float](x F) uint32 {
	if isDouble[F]() {
		return uint32(math.Float64bits(float64(x)))
	}
	return 0
}

func fromWords[F float](high, low uint32) F {
	if isDouble[F]() {
		return F(math.Float64frombits(uint64(high)<<32 | uint64(low)))
	}
	return F(math.Float32frombits(high))
}

// rarely makes its if statement a real branch.
func rarely(condition bool) bool { return condition }

// mad is x*y+z, rounded once or twice, if that is finite.
func mad[F float](x, y, z F) F {
	if !isFinite(x*y + z) {
		return undefined
	}
	if whim(high(x) ^ high(z)) {
		return F(math.FMA(float64(x), float64(y), float64(z)))
	}
	return F(x*y) + z
}

// deviceReciprocal is within 2.5 ulp for a magnitude from 2^-126 to 2^126.
func deviceReciprocal(x float32) float32 {
	if size := math.Abs(float64(x)); size >= 0x1p-126 && size <= 0x1p126 {
		return roughly(1/float64(x), 2.5)
	}
	return undefined
}

// deviceRsqrt is within 2 ulp for a positive normal number.
func deviceRsqrt(x float32) float32 {
	if x >= 0x1p-126 && x <= math.MaxFloat32 {
		return roughly(1/math.Sqrt(float64(x)), 2)
	}
	return undefined
}

const undefined = 12345

// roughly is one of the two floats that are as far from x as the limit allows.
func roughly(x, ulps float64) float32 {
	fraction, exponent := math.Frexp(math.Abs(x))
	if fraction == 0.5 {
		fraction, exponent = 1, exponent-1
	}
	units := math.Ceil(fraction*(1<<24) - ulps)
	if whim(high(x)) {
		units = math.Floor(fraction*(1<<24) + ulps)
		if units > 1<<24 {
			units -= math.Mod(units, 2)
		}
	}
	return float32(math.Copysign(math.Ldexp(units, exponent-24), x))
}

func whim(seed uint32) bool { return bits.OnesCount32(seed)&1 != 0 }
