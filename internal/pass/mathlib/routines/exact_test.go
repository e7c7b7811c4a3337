package routines

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/llspv/llspv/internal/ir"
)

func expect[F float](t *testing.T, name string, got F, want float64, operands ...F) {
	if !same(got, F(want)) {
		t.Helper()
		t.Fatalf("%s%v of %T gives %v, want %v", name, operands, got, got, F(want))
	}
}

// exactFma is x*y+z as a double that rounds to any narrower type as the exact result would.
func exactFma[F float](x, y, z F) float64 {
	nearest := math.FMA(float64(x), float64(y), float64(z))
	if isDouble[F]() || isSpecial(nearest) {
		return nearest
	}
	exact := new(big.Float).SetPrec(1024).SetFloat64(float64(x) * float64(y))
	exact.Add(exact, big.NewFloat(float64(z)))
	if side := exact.Cmp(big.NewFloat(nearest)); side != 0 && low(nearest)&1 == 0 {
		return math.Nextafter(nearest, math.Inf(side))
	}
	return nearest
}

// lastBitsOfQuotient divides by 128 y first, which is exact.
func lastBitsOfQuotient(x, y float64) float64 {
	a, b := math.Abs(x), math.Abs(y)
	if b > 1e300 {
		a, b = a/1024, b/1024
	}
	rest := math.Mod(a, 128*b)
	return math.Copysign(math.Mod(math.Round(rest/b-math.Remainder(rest, b)/b), 128), x*y) + 0
}

func checkExact[F float](t *testing.T) {
	rng, others := rand.New(rand.NewPCG(3, 4)), notable[F]()
	eachPair(true, 10_000**thorough, func(x, y F) {
		a, b := float64(x), float64(y)
		expect(t, "divide", Divide(x, y), float64(x/y), x, y)
		expect(t, "sqrt", Sqrt(x), math.Sqrt(a), x)
		expect(t, "fmod", Fmod(x, y), math.Mod(a, b), x, y)
		expect(t, "remainder", Remainder(x, y), math.Remainder(a, b), x, y)
		if _, quotient := Remquo(x, y); !isSpecial(x) && !isSpecial(y) {
			expect(t, "remquo", F(quotient), lastBitsOfQuotient(a, b), x, y)
		}
		for _, z := range [...]F{-x * y, x * y * powerOfTwo[F](rng.Int32N(240)-120), drawn[F](rng), others[rng.IntN(len(others))]} {
			expect(t, "fma", Fma(x, y, z), exactFma(x, y, z), x, y, z)
		}
		expect(t, "rint", Rint(x), math.RoundToEven(a), x)
		expect(t, "floor", Floor(x), math.Floor(a), x)
		expect(t, "ceil", Ceil(x), math.Ceil(a), x)
		expect(t, "trunc", Trunc(x), math.Trunc(a), x)
		expect(t, "round", Round(x), math.Round(a), x)
		expect(t, "logb", Logb(x), math.Logb(a), x)
		expect(t, "ilogb", F(Ilogb(x)), float64(math.Ilogb(a)), x)
		expect(t, "ldexp", Ldexp(x, whole(y)), math.Ldexp(a, int(whole(y))), x, y)

		fraction, exponent := Frexp(x)
		rightFraction, rightExponent := math.Frexp(a)
		expect(t, "frexp", fraction, rightFraction, x)
		expect(t, "frexp's exponent", F(exponent), float64(rightExponent), x)
		if !isSpecial(x) {
			fraction, _ = Modf(x)
			expect(t, "modf", fraction, math.Copysign(a-math.Trunc(a), a), x)
			fraction, _ = Fract(x)
			expect(t, "fract", fraction, min(a-math.Floor(a), float64(neighbour(F(1), false))), x)
		}
		next := math.Nextafter(a, b)
		if x == y {
			next = b
		} else if !isDouble[F]() {
			next = float64(math.Nextafter32(float32(x), float32(y)))
		}
		expect(t, "nextafter", Nextafter(x, y), next, x, y)
	})
	// The quotients and roots that are nearest to a tie are those of products of neighbours.
	for range 10_000 * *thorough {
		x, y := F(1+rng.Float64()), F(1+rng.Float64())
		product := F((float64(x) + float64(neighbour(x, true)-x)/2) * float64(y))
		expect(t, "divide", Divide(product, y), float64(product/y), product, y)
		expect(t, "sqrt", Sqrt(x*neighbour(x, true)), math.Sqrt(float64(x*neighbour(x, true))), x)
		small := x * leastNormal[F]()
		expect(t, "divide", Divide(small, y), float64(small/y), small, y)
		expect(t, "fma", Fma(small, y/4, 0), exactFma(small, y/4, 0), small, y/4, 0)
	}
}

func TestExactFunctions(t *testing.T) {
	t.Run("float", checkExact[float32])
	t.Run("double", checkExact[float64])
}

func checkGeometry[F float](t *testing.T) {
	for _, size := range [...]F{1, leastNormal[F](), powerOfTwo[F](bias[F]() - 4)} {
		v := [4]F{2 * size, -4 * size, 5 * size, 6 * size}
		if length := Length(v) / size; abs(length-9) > 3*(neighbour(F(9), true)-9) {
			t.Errorf("the length of %v is %v times its unit", v, length)
		}
		for i, lane := range Normalize(v) {
			if want := v[i] / size / 9; abs(lane-want) > 4*abs(neighbour(want, true)-want) {
				t.Errorf("lane %d of the normal form of %v is %v", i, v, lane)
			}
		}
	}
	if unit := Normalize([4]F{1, -infinity[F]()}); unit[0] != 0 || abs(unit[1]+1) > 1e-6 {
		t.Errorf("an infinite lane gives %v", unit)
	}
	expect(t, "normalize", Normalize([4]F{})[0], 0)
	expect(t, "normalize", Normalize([4]F{1, nan[F]()})[0], math.NaN())
}

func TestGeometry(t *testing.T) {
	t.Run("float", checkGeometry[float32])
	t.Run("double", checkGeometry[float64])
}

// TestHalves takes every finite half, and numbers between it and the next.
func TestHalves(t *testing.T) {
	half := ir.FormatOf(ir.Half)
	valueOf := func(bits uint32) float64 { return math.Float64frombits(half.Widen(uint64(bits))) }
	for bits := range uint32(1 << 16) {
		x := valueOf(bits)
		expect(t, "FromHalf", FromHalf(bits), x)
		if !isFinite(x) {
			expect(t, "ToHalf", FromHalf(ToHalf(float32(x), toZero)), x)
			continue
		}
		expect(t, "nextafter", HalfNextafter(float32(x), float32(math.Copysign(1e9, x))), valueOf(bits+1), float32(x))
		expect(t, "nextafter", HalfNextafter(FromHalf(bits+1), 0), x, FromHalf(bits+1))
		step := limited(valueOf(bits+1), 65536) - x
		for _, along := range [...]float64{0, 0x1p-40, 0.5 - 0x1p-40, 0.5, 0.5 + 0x1p-40} {
			between := x + along*step
			nearest, _ := half.Encode(between)
			want := [...]uint32{toNearest: uint32(nearest), toZero: bits, upwards: bits, downwards: bits}
			if along != 0 {
				want[upwards+rounding(bits>>15)]++
			}
			for mode := range want {
				if got := ToHalf(NarrowToOdd(between), rounding(mode)); got != want[mode] {
					t.Fatalf("%v in mode %d gives %#x, want %#x", between, mode, got, want[mode])
				}
			}
		}
	}
	// The product is halfway between two halves, and the addend far below that.
	expect(t, "fma", FromHalf(ToHalf(HalfFma(683, 3, 0x1p-24), toNearest)), 2050)
	fraction, _ := HalfFract(-0x1p-20)
	expect(t, "fract", fraction, 1-0x1p-11)
}

func TestNarrow(t *testing.T) {
	eachPair(false, 10_000, func(x, _ float64) {
		down, up := Narrow(x, downwards), Narrow(x, upwards)
		isTight := float64(down) < x && x < float64(up) && math.Nextafter32(down, up) == up || float64(down) == x && down == up
		if !isNaN(x) && (!isTight || abs(Narrow(x, toZero)) != min(abs(down), abs(up))) {
			t.Fatalf("%v rounds down to %v, up to %v, and towards zero to %v", x, down, up, Narrow(x, toZero))
		}
	})
}
