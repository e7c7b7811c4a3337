package builtin_test

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/device"
	"github.com/llspv/llspv/internal/test/testtool"
)

// TestMeaningsOnVulkan runs what has no instruction there. The math library has its own tests of accuracy.
func TestMeaningsOnVulkan(t *testing.T) {
	device.OnVulkan(t, slices.Concat(
		toInteger[int8, uint32](), toInteger[uint32, int32](), toInteger[int64, uint16](), toInteger[uint16, int8](), toInteger[int32, int8](),
		toInteger[float32, uint8](), toInteger[float64, int64](), toFloat[int32, float32](24), toFloat[uint64, float64](53), toFloat[float64, float32](24),
		halfCases(), relationalCases(), signCases[int32](), signCases[uint32](),
		integerCases[int8](), integerCases[uint16](), integerCases[int32](), integerCases[uint64](), integerCases[int64](),
		floatCases[float32](), floatCases[float64](), vectorCases(), halfArithmeticCases()))
}

var (
	arithmetic    = regexp.MustCompile(`std\.|Convert|Is[A-Z]|SignBit|Any|All|BitCount|Dot`)
	notArithmetic = regexp.MustCompile(`\*|_t\b|group|intel|clock|get_|printf|bitselect`)
	longVector    = regexp.MustCompile(`<(2|4|8|16) x`)
)

// checkOnVulkan wants a valid module of the header's arithmetic, which needs no optional type that its calls do not have.
// It takes all that is for scalars and for three lanes, and a sample of the other vectors and of the conversions.
func checkOnVulkan(t *testing.T, all []overload, formulas []string) {
	optional := [...][2]string{{"double", "Float64"}, {"half", "Float16"}, {"i64", "Int64"}, {"i16", "Int16"}, {"i8", "Int8"}}
	groups := map[[len(optional)]bool][]overload{}
	for i, o := range all {
		isSampled := longVector.MatchString(o.caller) || strings.HasPrefix(o.name, "convert_")
		if !arithmetic.MatchString(formulas[i]) || notArithmetic.MatchString(fmt.Sprint(o.name, o.params)) || isSampled && i%11 != 0 {
			continue
		}
		var has [len(optional)]bool
		for j, pair := range optional {
			has[j] = strings.Contains(o.caller, " "+pair[0]) || strings.Contains(o.caller, "("+pair[0])
		}
		groups[has] = append(groups[has], o)
	}
	for has, some := range groups {
		input, options := callersOf(some), llspv.Options{Triple: "spirv1.6-unknown-vulkan1.3-library"}
		testtool.Validate(t, compile(t, input, options))
		listing := string(compile(t, input, options, "--spirv-tools-dis"))
		for j, pair := range optional {
			if !has[j] && strings.Contains(listing, "OpCapability "+pair[1]+"\n") {
				t.Errorf("%s%s or one of its kind needs %s", some[0].name, some[0].params, pair[1])
			}
		}
		if imported.MatchString(listing) {
			t.Errorf("%s is left as an import", imported.FindString(listing))
		}
	}
}

func integerCases[T device.Integer]() []device.Case {
	_, letter := openCLType[T]()
	width := device.Width[T]()
	function := func(name string, want func(a, b T) T, args ...string) device.Case {
		return device.Binary(call("%r = $R", name, strings.Repeat(letter, len(args)), args...), func(a, b T) (T, bool) { return want(a, b), true })
	}
	wide := func(x T) *big.Int {
		n, _ := exactly(x).Int(nil)
		return n
	}
	const a, b = "$A %a", "$A %b"
	return []device.Case{
		function("clz", func(a, _ T) T { return T(width - bits.Len64(device.Bits(a))) }, a),
		function("ctz", func(a, _ T) T { return T(min(width, bits.TrailingZeros64(device.Bits(a)))) }, a),
		function("popcount", func(a, _ T) T { return T(bits.OnesCount64(device.Bits(a))) }, a),
		device.Binary(call("%r = $R", "clamp", letter+letter+letter, a, b, "$A 100"), func(a, b T) (T, bool) { return min(max(a, b), 100), b <= 100 }),
		function("rotate", func(a, b T) T {
			n := int(b) & (width - 1)
			return T(device.Bits(a)<<n | device.Bits(a)>>(width-n))
		}, a, b),
		function("bitselect", func(a, b T) T { return a&^0x3C | b&0x3C }, a, b, "$A 60"),
		function("select", func(a, b T) T { return [...]T{a, 9}[device.Truth(b != 0)] }, a, "$A 9", b),
		function("mad_hi", func(a, b T) T {
			product := new(big.Int).Mul(wide(a), wide(b))
			return T(product.Rsh(product, uint(width)).And(product, new(big.Int).SetUint64(math.MaxUint64)).Uint64()) + b
		}, a, b, b),
		function("mad_sat", func(a, b T) T {
			sum := new(big.Int).Mul(wide(a), wide(b))
			switch least, most := limits[T](); {
			case sum.Add(sum, wide(b)).Cmp(wide(least)) < 0:
				return least
			case sum.Cmp(wide(most)) > 0:
				return most
			}
			return a*b + b
		}, a, b, b),
	}
}

// floatCases have each way into the library, and what is written without it.
func floatCases[T device.Float]() []device.Case {
	_, letter := openCLType[T]()
	result := func(code string, want func(a, b float64) float64) device.Case {
		return device.Binary(code, func(a, b T) (T, bool) { return T(want(float64(a), float64(b))), true })
	}
	ofOne := func(name string, want func(float64) float64) device.Case {
		return result(call("%r = $R", name, letter, "$A %a"), func(a, _ float64) float64 { return want(a) })
	}
	ofTwo := func(name string, want func(a, b float64) float64) device.Case {
		return result(call("%r = $R", name, letter+letter, "$A %a", "$A %b"), want)
	}
	test := func(name string, holds func(float64) bool) device.Case {
		return device.Unary(call("%r = $R", name, letter, "$A %a"), func(a T) (uint32, bool) { return device.Truth(holds(float64(a))), true })
	}
	const cell = "ptr addrspace(1) %cell"
	return []device.Case{
		ofOne("sqrt", math.Sqrt), ofOne("round", math.Round), ofOne("floor", math.Floor), ofOne("logb", math.Logb),
		ofOne("sin", math.Sin).Within(4), ofOne("exp", math.Exp).Within(3), ofOne("erfc", math.Erfc).Within(16),
		ofOne("degrees", func(a float64) float64 { return a * 180 / math.Pi }).Within(2),
		ofTwo("copysign", math.Copysign), ofTwo("fmod", math.Mod), ofTwo("pow", math.Pow).Within(16), ofTwo("hypot", math.Hypot).Within(4),
		ofTwo("distance", func(a, b float64) float64 { return math.Abs(a - b) }),
		ofTwo("step", func(edge, x float64) float64 { return float64(device.Truth(!(x < edge))) }),
		ofTwo("fdim", math.Dim).Where(func(a, b float64) bool { return a != b }),
		ofTwo("maxmag", func(a, b float64) float64 {
			return [...]float64{a, b}[device.Truth(math.Abs(b) > math.Abs(a) || math.IsNaN(a))]
		}).
			Where(func(a, b float64) bool { return a != -b }),
		result(call("%s = $R", "sincos", letter+"PU3AS1"+letter, "$A %a", cell)+"; %r = load $R, "+cell, func(a, _ float64) float64 { return math.Cos(a) }).Within(4),
		result(call("%f = $R", "frexp", letter+"PU3AS1i", "$A %a", cell)+"; %n = load i32, "+cell+"; "+call("%r = $R", "ldexp", letter+"i", "$A %f", "i32 %n"),
			func(a, _ float64) float64 { return a }),
		test("isnan", math.IsNaN), test("isfinite", func(a float64) bool { return a-a == 0 }),
		test("isnormal", func(a float64) bool { return a-a == 0 && a != 0 }),
	}
}

// vectorCases put %a and %b in the last two lanes of %v, which has small numbers in the others.
func vectorCases() []device.Case {
	vector := func(lanes int, code string, want func(a, b float64) float64) device.Case {
		t, numbers := fmt.Sprintf("<%d x float>", lanes), make([]string, lanes)
		for i := range numbers {
			numbers[i] = fmt.Sprintf("float %d.0", i+1)
		}
		return device.BinaryOn([16]float32{0, 1, -1, 2, 3, 0.5, -2.5, 7.25, 100, -1e6, 1e-9, 3e19, -3e19, 12, 13, 14},
			fmt.Sprintf("%%u = insertelement %s <%s>, float %%a, i32 %d; %%v = insertelement %[1]s %%u, float %%b, i32 %[4]d; ", t, strings.Join(numbers, ", "), lanes-2, lanes-1)+
				strings.ReplaceAll(code, "$V", t), func(a, b float32) (float32, bool) { return float32(want(float64(a), float64(b))), true })
	}
	lane := func(i int) string { return fmt.Sprint("; %r = extractelement $V %w, i32 ", i) }
	const cell = "ptr addrspace(1) %cell"
	return []device.Case{
		vector(16, call("%w = $V", "cbrt", "Dv16_f", "$V %v")+lane(14), func(a, _ float64) float64 { return math.Cbrt(a) }).Within(2),
		vector(8, call("%w = $V", "fmax", "Dv8_ff", "$V %v", "float %a")+lane(7), math.Max),
		vector(8, call("%n = <8 x i32>", "signbit", "Dv8_f", "$V %v")+"; "+call("%w = $V", "select", "Dv8_fS_Dv8_i", "$V %v", "$V zeroinitializer", "<8 x i32> %n")+lane(7),
			func(_, b float64) float64 { return [...]float64{b, 0}[device.Truth(b < 0)] }),
		vector(8, "%i = fptosi float %b to i32; %m = insertelement <8 x i32> zeroinitializer, i32 %i, i32 0; "+
			call("%w = $V", "shuffle2", "Dv8_fS_Dv8_j", "$V zeroinitializer", "$V %v", "<8 x i32> %m")+lane(0),
			func(a, b float64) float64 { return [...]float64{8: 1, 2, 3, 4, 5, 6, a, b}[int(b)&15] }).Where(func(_, b float64) bool { return math.Abs(b) < 1e9 }),
		vector(3, call("void", "vstore3", "Dv3_fmPU3AS1f", "$V %v", "i64 1", cell)+"; "+call("%x = <2 x float>", "vload2", "mPU3AS1Kf", "i64 2", cell)+
			"; %r = extractelement <2 x float> %x, i32 0", func(a, _ float64) float64 { return a }),
		vector(3, call("%r = float", "length", "Dv3_f", "$V %v"), func(a, b float64) float64 { return math.Sqrt(1 + a*a + b*b) }).Within(3),
		vector(4, call("%w = $V", "normalize", "Dv4_f", "$V %v")+lane(1), func(a, b float64) float64 { return 2 / math.Sqrt(5+a*a+b*b) }).Within(4),
		vector(2, call("%r = float", "fast_length", "Dv2_f", "$V %v"), math.Hypot).Within(8192).Where(func(a, b float64) bool { return math.Hypot(a, b) < 1e18 }),
		vector(3, "%y = bitcast $V <float 1.0, float 2.0, float 4.0> to $V; "+call("%w = $V", "cross", "Dv3_fS_", "$V %v", "$V %y")+lane(0), func(a, b float64) float64 { return 4*a - 2*b }),
		vector(2, call("%w = $V", "native_exp2", "Dv2_f", "$V %v")+lane(0), func(a, _ float64) float64 { return math.Exp2(a) }).
			Within(300).Where(func(a, _ float64) bool { return math.Abs(a) <= 100 }),
		vector(2, "%y = bitcast $V splat (float 0x47E8000000000000) to $V; "+call("%w = $V", "half_divide", "Dv2_fS_", "$V %v", "$V %y")+lane(0), func(a, _ float64) float64 { return a / 0x1.8p127 }).
			Within(3).Where(func(a, _ float64) bool { return math.Abs(a) > 10 }),
	}
}

// halfArithmeticCases take %a as the half %h, and give the half %w.
func halfArithmeticCases() []device.Case {
	nearest := func(x float64) float64 { return float64(toHalf(float32(x), math.RoundToEven)) }
	half := func(code string, want func(float64) float64) device.Case {
		return device.Unary("%h = fptrunc float %a to half; "+code+"; %r = fpext half %w to float", func(a float32) (float32, bool) {
			return float32(nearest(want(nearest(float64(a))))), math.Abs(float64(a)) > 0.001
		})
	}
	return []device.Case{
		half(call("%w = half", "sqrt", "Dh", "half %h"), math.Sqrt),
		half(call("%w = half", "fma", "DhDhDh", "half %h", "half 3.0", "half 0xH0400"), func(a float64) float64 { return 3*a + max(0x1p-14, math.Abs(a)*0x1p-20) }).
			Where(func(a, _ float64) bool { return math.Abs(a) > 1 && math.Abs(a) < 1e4 }),
		device.Unary(call("%w = half", "convert_half_rtp", "i", "i32 %a")+"; %r = fpext half %w to float", func(a int32) (float32, bool) {
			return toHalf(float32(a), math.Ceil), true
		}),
	}
}
