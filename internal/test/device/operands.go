package device

import (
	"math"
	"math/rand/v2"
)

// tries is how many operands each case gets.
const tries = 256

// operands are the bits of %a and %b. None is subnormal, as a device may flush those to zero.
type operands [tries][2]uint64

func alone[T Number](values []T) (all operands) {
	for i := range all {
		all[i][0] = Bits(values[i])
	}
	return all
}

func edges[T Number]() (values [16]T) {
	if IsFloat[T]() {
		for i, x := range [len(values)]float64{0, math.Copysign(0, -1), 1, -1, 0.1, -2.5, 3, 7.25, -1e6, 1 << 24, 1e-9, 3e19, -3e19,
			math.Inf(1), math.Inf(-1), math.NaN()} {
			values[i] = T(x)
		}
		return values
	}
	least := int64(-1) << (Width[T]() - 1)
	for i, x := range [len(values)]int64{0, 1, 2, 3, 7, 100, -1, -2, -7, least, least + 1, ^least, ^least - 1, int64(Width[T]() - 1),
		0x1234_5678_9ABC_DEF1, -0x0F1E_2D3C_4B5A_6978} {
		values[i] = T(x)
	}
	return values
}

// spread has the values at which a conversion rounds or saturates, and then random ones of every magnitude.
func spread[T Number]() (values []T) {
	random := rand.New(rand.NewPCG(1, 2))
	if IsFloat[T]() {
		for _, x := range []float64{0, 2e-8, 6e-8, 1e-5, 0.25, 0.5, 0.75, 1, 1.5, 2.5, 127.5, 128, 128.5, 129, 255.5, 256, 2049, 2051,
			32767.5, 32768, 32769, 65504, 65519, 65520, 65535.5, 65536, 1<<24 + 1, 1<<24 + 3, 1<<31 - 128, 1 << 31, 1<<32 - 256, 1 << 32,
			1 << 63, 1 << 64, 1e30, math.Inf(1), math.NaN()} {
			values = append(values, T(x), T(-x))
		}
		for len(values) < tries {
			values = append(values, T(math.Ldexp(random.NormFloat64(), random.IntN(80)-12)))
		}
		return values
	}
	for bit := range Width[T]() {
		power := int64(1) << bit
		values = append(values, T(power), T(power-1), T(-power-1))
	}
	for len(values) < tries {
		values = append(values, T(int64(random.Uint64())>>random.IntN(40)))
	}
	return values
}

// small has numbers of both signs. In an unsigned type the negative ones are the largest.
func small[T Number]() (values []T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range tries {
		values = append(values, T([]int{-7, -3, -1, 1, 2, 2, 5, 12}[random.IntN(8)]))
	}
	return values
}
