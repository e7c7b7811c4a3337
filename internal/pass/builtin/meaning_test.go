package builtin_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/device"
)

// openCLType is OpenCL C's name for T, and its letter in a mangled name.
func openCLType[T device.Number]() (name, letter string) {
	both := map[string]string{"int8": "char c", "uint8": "uchar h", "int16": "short s", "uint16": "ushort t", "int32": "int i",
		"uint32": "uint j", "int64": "long l", "uint64": "ulong m", "float32": "float f", "float64": "double d"}[fmt.Sprintf("%T", T(0))]
	name, letter, _ = strings.Cut(both, " ")
	return name, letter
}

// call declares and calls an overloaded function. Each argument is a type and a value.
func call(result, name, mangledParams string, args ...string) string {
	var types []string
	for _, arg := range args {
		types = append(types, arg[:strings.LastIndex(arg, " ")])
	}
	assign, t, assigns := strings.Cut(result, " = ")
	if assigns {
		assign += " = "
	} else {
		assign, t = "", result
	}
	callee := fmt.Sprintf("spir_func %s @_Z%d%s%s", t, len(name), name, mangledParams)
	return fmt.Sprintf("declare %s(%s); %scall %[1]s(%[4]s)", callee, strings.Join(types, ", "), assign, strings.Join(args, ", "))
}

// TestMeanings runs the families in which a sign, a rounding or a stride can be wrong, and wants Go's result.
func TestMeanings(t *testing.T) {
	device.OnOpenCL(t, slices.Concat(
		conversionsOf[int8](), conversionsOf[uint8](), conversionsOf[int16](), conversionsOf[uint16](), conversionsOf[int32](),
		conversionsOf[uint32](), conversionsOf[int64](), conversionsOf[uint64](), conversionsOf[float32](), conversionsOf[float64](),
		halfCases(), atomicCases[int32](), atomicCases[uint32](), atomicCases[int64](), atomicCases[uint64](),
		signCases[int32](), signCases[uint32](), relationalCases()))
}

var roundings = []struct {
	suffix string
	mode   big.RoundingMode
	whole  func(float64) float64
}{{"_rte", big.ToNearestEven, math.RoundToEven}, {"_rtz", big.ToZero, math.Trunc}, {"_rtp", big.ToPositiveInf, math.Ceil}, {"_rtn", big.ToNegativeInf, math.Floor}}

func conversionsOf[A device.Number]() []device.Case {
	return slices.Concat(toInteger[A, int8](), toInteger[A, uint8](), toInteger[A, int16](), toInteger[A, uint16](),
		toInteger[A, int32](), toInteger[A, uint32](), toInteger[A, int64](), toInteger[A, uint64](),
		toFloat[A, float32](24), toFloat[A, float64](53))
}

func conversion[A, R device.Number](suffix string, want func(a A) (R, bool)) device.Case {
	to, _ := openCLType[R]()
	_, from := openCLType[A]()
	return device.Unary(call("%r = $R", "convert_"+to+suffix, from, "$A %a"), want)
}

// exactly takes anything but a NaN.
func exactly[T device.Number](x T) *big.Float {
	switch {
	case device.IsFloat[T]():
		return big.NewFloat(float64(x))
	case x < 0:
		return new(big.Float).SetInt64(int64(x))
	}
	return new(big.Float).SetUint64(uint64(x))
}

func limits[T device.Integer]() (least, most T) {
	if device.IsSigned[T]() {
		least = T(1) << (device.Width[T]() - 1)
	}
	return least, ^least
}

// saturated also reports whether x was in range.
func saturated[R device.Integer, A device.Number](x A) (R, bool) {
	switch least, most := limits[R](); {
	case math.IsNaN(float64(x)):
		return 0, false
	case exactly(x).Cmp(exactly(least)) < 0:
		return least, false
	case exactly(x).Cmp(exactly(most)) > 0:
		return most, false
	}
	return R(x), true
}

func toInteger[A device.Number, R device.Integer]() (cases []device.Case) {
	add := func(suffix string, round func(A) A) {
		cases = append(cases, conversion("_sat"+suffix, func(a A) (R, bool) {
			result, _ := saturated[R](round(a))
			return result, true
		}), conversion(suffix, func(a A) (R, bool) {
			if device.IsFloat[A]() {
				return saturated[R](round(a))
			}
			return R(a), true
		}))
	}
	if !device.IsFloat[A]() {
		add("", func(a A) A { return a })
		return cases
	}
	add("", func(a A) A { return A(math.Trunc(float64(a))) })
	for _, rounding := range roundings {
		add(rounding.suffix, func(a A) A { return A(rounding.whole(float64(a))) })
	}
	return cases
}

func toFloat[A device.Number, R device.Float](precision uint) []device.Case {
	cases := []device.Case{conversion("", func(a A) (R, bool) { return R(a), true })}
	for _, rounding := range roundings {
		cases = append(cases, conversion(rounding.suffix, func(a A) (R, bool) {
			if math.IsNaN(float64(a)) {
				return R(a), true
			}
			rounded, _ := exactly(a).SetMode(rounding.mode).SetPrec(precision).Float64()
			return R(rounded), true
		}))
	}
	return cases
}

// toHalf rounds x to the values that a half has.
func toHalf(x float32, whole func(float64) float64) float32 {
	const largest = 65504
	_, exponent := math.Frexp(float64(x))
	step := math.Ldexp(1, max(exponent-11, -24))
	rounded := whole(float64(x)/step) * step
	if math.Abs(rounded) > largest && !math.IsInf(rounded, 0) {
		// It becomes infinite, unless this rounding goes towards zero.
		return float32(math.Copysign([]float64{largest, math.Inf(1)}[int(math.Abs(whole(math.Copysign(0.75, rounded))))], rounded))
	}
	return float32(rounded)
}

// halfCases pass %a through a half in the cell. One access is of a vector, so its offset and lane must name the other's place.
func halfCases() (cases []device.Case) {
	const cell = "ptr addrspace(1) %cell"
	for _, form := range []struct {
		name          string
		lanes, stride int
	}{{"_half", 1, 1}, {"_half2", 2, 2}, {"_half3", 3, 3}, {"a_half3", 3, 4}, {"a_half4", 4, 4}, {"_half8", 8, 8}} {
		vector, mangled := fmt.Sprintf("<%d x float>", form.lanes), fmt.Sprintf("Dv%d_f", form.lanes)
		insert := fmt.Sprintf("%%v = insertelement %s zeroinitializer, float %%a, i32 %d; ", vector, form.lanes-1)
		extract := fmt.Sprintf("; %%r = extractelement %s %%v, i32 %d", vector, form.lanes-1)
		if form.lanes == 1 {
			vector, mangled, insert, extract = "float", "f", "%v = bitcast float %a to float; ", "; %r = bitcast float %v to float"
		}
		const clear = "store <16 x i32> zeroinitializer, " + cell + ", align 8; "
		place := fmt.Sprint("i64 ", 2*form.stride+form.lanes-1)
		cases = append(cases, device.Unary(clear+call("void", "vstore_half", "fmPU3AS1Dh", "float %a", place, cell)+"; "+
			call("%v = "+vector, "vload"+form.name, "mPU3AS1KDh", "i64 2", cell)+extract,
			func(a float32) (float32, bool) { return toHalf(a, math.RoundToEven), true }))
		for _, rounding := range roundings {
			cases = append(cases, device.Unary(clear+insert+call("void", "vstore"+form.name+rounding.suffix, mangled+"mPU3AS1Dh", vector+" %v", "i64 2", cell)+
				"; "+call("%r = float", "vload_half", "mPU3AS1KDh", place, cell),
				func(a float32) (float32, bool) { return toHalf(a, rounding.whole), true }))
		}
	}
	return cases
}

func atomicCases[T device.Integer]() (cases []device.Case) {
	_, letter := openCLType[T]()
	for _, op := range []struct {
		name string
		want func(a, b T) T
	}{{"add", func(a, b T) T { return a + b }}, {"sub", func(a, b T) T { return a - b }}, {"and", func(a, b T) T { return a & b }},
		{"or", func(a, b T) T { return a | b }}, {"xor", func(a, b T) T { return a ^ b }},
		{"min", func(a, b T) T { return min(a, b) }}, {"max", func(a, b T) T { return max(a, b) }}} {
		legacy := map[int]string{32: "atomic_", 64: "atom_"}[device.Width[T]()]
		for _, form := range [][2]string{{legacy, "PU3AS1V"}, {"atomic_fetch_", "PU3AS1VU7_Atomic"}} {
			cases = append(cases, device.Binary("store $A %a, ptr addrspace(1) %cell; "+
				call("%old = $A", form[0]+op.name, form[1]+letter+letter, "ptr addrspace(1) %cell", "$A %b")+"; %r = load $A, ptr addrspace(1) %cell",
				func(a, b T) (T, bool) { return op.want(a, b), true }))
		}
	}
	return cases
}

// signCases are the integer functions with a signed and an unsigned instruction.
func signCases[T int32 | uint32]() []device.Case {
	_, letter := openCLType[T]()
	function := func(name string, want func(a, b int64) int64) device.Case {
		return device.Binary(call("%r = $R", name, letter+letter, "$A %a", "$A %b"), func(a, b T) (T, bool) { return T(want(int64(a), int64(b))), true })
	}
	clamped := func(x int64) int64 {
		result, _ := saturated[T](x)
		return int64(result)
	}
	return []device.Case{
		function("min", func(a, b int64) int64 { return min(a, b) }), function("max", func(a, b int64) int64 { return max(a, b) }),
		function("add_sat", func(a, b int64) int64 { return clamped(a + b) }), function("sub_sat", func(a, b int64) int64 { return clamped(a - b) }),
		function("hadd", func(a, b int64) int64 { return (a + b) >> 1 }), function("rhadd", func(a, b int64) int64 { return (a + b + 1) >> 1 }),
		function("abs_diff", func(a, b int64) int64 { return max(a, b) - min(a, b) }), function("mul_hi", func(a, b int64) int64 { return a * b >> 32 }),
	}
}

func relationalCases() []device.Case {
	relation := func(name string, holds func(a, b float32) bool) device.Case {
		return device.Binary(call("%r = $R", name, "ff", "$A %a", "$A %b"), func(a, b float32) (uint32, bool) { return device.Truth(holds(a, b)), true })
	}
	return []device.Case{
		relation("isequal", func(a, b float32) bool { return a == b }), relation("isnotequal", func(a, b float32) bool { return a != b }),
		relation("isless", func(a, b float32) bool { return a < b }), relation("islessequal", func(a, b float32) bool { return a <= b }),
		relation("isgreater", func(a, b float32) bool { return a > b }), relation("isgreaterequal", func(a, b float32) bool { return a >= b }),
		relation("islessgreater", func(a, b float32) bool { return a < b || a > b }),
		relation("isordered", func(a, b float32) bool { return a <= b || a > b }), relation("isunordered", func(a, b float32) bool { return !(a <= b || a > b) }),
	}
}
