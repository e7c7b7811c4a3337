package emit_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/device"
)

// TestOperations runs each of the IR's operations and predicates, and wants Go's result.
func TestOperations(t *testing.T) {
	cases := slices.Concat(
		integerCases[int8, uint8](), integerCases[int16, uint16](), integerCases[int32, uint32](), integerCases[int64, uint64](),
		boolCases(), floatCases[float32](), floatCases[float64](), vectorCases(), castCases(),
		atomicCases[int32, uint32](), atomicCases[int64, uint64](), floatAtomicCases[float32](), floatAtomicCases[float64]())
	t.Run("OpenCL", func(t *testing.T) {
		device.OnOpenCL(t, slices.Concat(cases, atomicCases[int8, uint8](), atomicCases[int16, uint16]()))
	})
	t.Run("Vulkan", func(t *testing.T) { device.OnVulkan(t, cases) })
	t.Run("bitcode", func(t *testing.T) { device.ThroughBitcode(t, append(cases, flagCases()...)) })
}

// always is a case whose result is defined for all operands.
func always[A, R device.Number](code string, want func(a, b A) R) device.Case {
	return device.Binary(code, func(a, b A) (R, bool) { return want(a, b), true })
}

func binary[T device.Number](op string, want func(a, b T) T) device.Case {
	return always("%r = "+op+" $A %a, %b", want)
}

func comparison[T device.Number](op string, holds func(a, b T) bool) device.Case {
	return always("%t = "+op+" $A %a, %b; %r = zext i1 %t to i32", func(a, b T) uint32 { return device.Truth(holds(a, b)) })
}

// division takes 3 in place of a divisor that would trap.
func division[T device.Integer](op string, want func(a, b T) T) device.Case {
	return always("%n = add $A %b, 1; %t = icmp ule $A %n, 1; %d = select i1 %t, $A 3, $A %b; %r = "+op+" $A %a, %d", func(a, b T) T {
		if b == 0 || b+1 == 0 {
			b = 3
		}
		return want(a, b)
	})
}

func shift[T device.Integer](op string, want func(a T, n uint64) T) device.Case {
	return device.Binary("%r = "+op+" $A %a, %b", func(a, b T) (T, bool) {
		return want(a, device.Bits(b)), device.Bits(b) < uint64(device.Width[T]())
	})
}

func orderings[T device.Number](prefix string) []device.Case {
	return []device.Case{
		comparison(prefix+"lt", func(a, b T) bool { return a < b }), comparison(prefix+"le", func(a, b T) bool { return a <= b }),
		comparison(prefix+"gt", func(a, b T) bool { return a > b }), comparison(prefix+"ge", func(a, b T) bool { return a >= b }),
	}
}

func integerCases[S, U device.Integer]() []device.Case {
	return slices.Concat(orderings[S]("icmp s"), orderings[U]("icmp u"), []device.Case{
		comparison("icmp eq", func(a, b U) bool { return a == b }), comparison("icmp ne", func(a, b U) bool { return a != b }),
		binary("add", func(a, b U) U { return a + b }), binary("sub", func(a, b U) U { return a - b }),
		binary("mul", func(a, b U) U { return a * b }), binary("and", func(a, b U) U { return a & b }),
		binary("or", func(a, b U) U { return a | b }), binary("xor", func(a, b U) U { return a ^ b }),
		division("udiv", func(a, b U) U { return a / b }), division("urem", func(a, b U) U { return a % b }),
		division("sdiv", func(a, b S) S { return a / b }), division("srem", func(a, b S) S { return a % b }),
		shift("shl", func(a U, n uint64) U { return a << n }), shift("lshr", func(a U, n uint64) U { return a >> n }),
		shift("ashr", func(a S, n uint64) S { return a >> n }),
	})
}

// boolCases are on i1, whose true is -1 to a signed operation.
func boolCases() (cases []device.Case) {
	for op, table := range map[string]string{"add": "0110", "sub": "0110", "mul": "0001", "and": "0001", "or": "0111", "xor": "0110",
		"icmp eq": "1001", "icmp ne": "0110", "icmp ult": "0100", "icmp ule": "1101", "icmp ugt": "0010", "icmp uge": "1011",
		"icmp slt": "0010", "icmp sle": "1011", "icmp sgt": "0100", "icmp sge": "1101"} {
		cases = append(cases, always("%x = trunc $A %a to i1; %y = trunc $A %b to i1; %t = "+op+" i1 %x, %y; %r = zext i1 %t to i32",
			func(a, b uint32) uint32 { return uint32(table[a&1*2+b&1] - '0') }))
	}
	const low = "%t = trunc $A %a to i1; "
	return append(cases,
		always(low+"%r = sext i1 %t to $R", func(a, _ int32) int64 { return -int64(a & 1) }),
		always(low+"%r = sitofp i1 %t to $R", func(a, _ int32) float32 { return float32(-(a & 1)) }),
		always(low+"%r = uitofp i1 %t to $R", func(a, _ int32) float32 { return float32(a & 1) }),
		always(low+"%f = freeze $A %b; %r = select i1 %t, $A %f, $A 5", func(a, b int32) int32 { return []int32{5, b}[a&1] }))
}

func floatCases[T device.Float]() []device.Case {
	unordered := func(a, b T) bool { return math.IsNaN(float64(a)) || math.IsNaN(float64(b)) }
	// Vulkan lets a remainder be x - y*trunc(x/y), which is only exact for such operands, and loses the sign of a zero.
	exact := [16]T{0.25, -0.25, 0.5, -0.75, 1, -1, 2, -2, 2.5, -2.5, 4, -4, 7, -7, 100.5, -100.5}
	return slices.Concat(orderings[T]("fcmp o"), []device.Case{
		comparison("fcmp oeq", func(a, b T) bool { return a == b }), comparison("fcmp one", func(a, b T) bool { return a < b || a > b }),
		comparison("fcmp ueq", func(a, b T) bool { return unordered(a, b) || a == b }), comparison("fcmp une", func(a, b T) bool { return a != b }),
		comparison("fcmp ult", func(a, b T) bool { return unordered(a, b) || a < b }),
		comparison("fcmp ule", func(a, b T) bool { return unordered(a, b) || a <= b }),
		comparison("fcmp ugt", func(a, b T) bool { return unordered(a, b) || a > b }),
		comparison("fcmp uge", func(a, b T) bool { return unordered(a, b) || a >= b }),
		comparison("fcmp uno", unordered), comparison("fcmp ord", func(a, b T) bool { return !unordered(a, b) }),
		comparison("fcmp true", func(_, _ T) bool { return true }), comparison("fcmp false", func(_, _ T) bool { return false }),
		binary("fadd", func(a, b T) T { return a + b }), binary("fsub", func(a, b T) T { return a - b }),
		binary("fmul", func(a, b T) T { return a * b }), always("%r = fneg $A %a", func(a, _ T) T { return -a }),
		// A quotient need not be rounded correctly, so it is only checked for powers of two.
		device.BinaryOn(exact, "%r = fdiv $A %a, %b", func(a, b T) (T, bool) {
			fraction, _ := math.Frexp(math.Abs(float64(b)))
			return a / b, fraction == 0.5
		}),
		device.BinaryOn(exact, "%r = frem $A %a, %b", func(a, b T) (T, bool) {
			remainder := T(math.Mod(float64(a), float64(b)))
			return remainder, remainder != 0
		}),
	})
}

// vectorCases take an i64 for two lanes of i32.
func vectorCases() []device.Case {
	lanes := func(code string, want func(a0, a1, b0, b1 uint32) (r0, r1 uint32)) device.Case {
		code = "%x = bitcast i64 %a to V; %y = bitcast i64 %b to V; %n = trunc i64 %b to i32; %i = and i32 %n, 1; " + code + "; %r = bitcast V %z to i64"
		return always(strings.ReplaceAll(code, "V", "<2 x i32>"), func(a, b uint64) uint64 {
			low, high := want(uint32(a), uint32(a>>32), uint32(b), uint32(b>>32))
			return uint64(low) | uint64(high)<<32
		})
	}
	return []device.Case{
		lanes("%z = shufflevector V %x, V %y, V <i32 3, i32 0>", func(a0, _, _, b1 uint32) (uint32, uint32) { return b1, a0 }),
		lanes("%e = extractelement V %x, i32 1; %z = insertelement V %y, i32 %e, i32 0", func(_, a1, _, b1 uint32) (uint32, uint32) { return a1, b1 }),
		lanes("%e = extractelement V %x, i32 %i; %z = insertelement V %y, i32 %e, i32 %i", func(a0, a1, b0, b1 uint32) (uint32, uint32) {
			if b0&1 == 0 {
				return a0, b1
			}
			return b0, a1
		}),
		lanes("%t = icmp ult V %x, %y; %z = select <2 x i1> %t, V %x, V %y",
			func(a0, a1, b0, b1 uint32) (uint32, uint32) { return min(a0, b0), min(a1, b1) }),
		lanes("%s = insertvalue {V, [2 x V]} zeroinitializer, V %x, 1, 0; %u = insertvalue {V, [2 x V]} %s, V %y, 1, 1; "+
			"%z = extractvalue {V, [2 x V]} %u, 1, 0", func(a0, a1, _, _ uint32) (uint32, uint32) { return a0, a1 }),
	}
}

func cast[A, R device.Number](op string) device.Case {
	return device.Unary("%r = "+op+" $A %a to $R", func(a A) (R, bool) {
		if !device.IsFloat[A]() || device.IsFloat[R]() {
			return R(a), true
		}
		whole, least, limit := math.Trunc(float64(a)), 0.0, math.Ldexp(1, device.Width[R]())
		if device.IsSigned[R]() {
			least, limit = -limit/2, limit/2
		}
		return R(whole), whole >= least && whole < limit
	})
}

func floatCasts[F device.Float, S, U device.Integer]() []device.Case {
	return []device.Case{cast[F, S]("fptosi"), cast[F, U]("fptoui"), cast[S, F]("sitofp"), cast[U, F]("uitofp")}
}

func castCases() []device.Case {
	return slices.Concat(
		floatCasts[float32, int8, uint8](), floatCasts[float32, int16, uint16](), floatCasts[float32, int32, uint32](), floatCasts[float32, int64, uint64](),
		floatCasts[float64, int8, uint8](), floatCasts[float64, int16, uint16](), floatCasts[float64, int32, uint32](), floatCasts[float64, int64, uint64](),
		[]device.Case{
			cast[int8, int16]("sext"), cast[int8, int32]("sext"), cast[int16, int64]("sext"), cast[int32, int64]("sext"),
			cast[uint8, uint16]("zext"), cast[uint8, uint32]("zext"), cast[uint16, uint64]("zext"), cast[uint32, uint64]("zext"),
			cast[int16, int8]("trunc"), cast[int32, int8]("trunc"), cast[int64, int16]("trunc"), cast[int64, int32]("trunc"),
			cast[float32, float64]("fpext"), cast[float64, float32]("fptrunc"),
		})
}

// update is an atomic on a cell that holds %a. Its result is what the cell then holds, spoiled unless %old is %a.
func update[T device.Integer](code string, want func(a, b T) T) device.Case {
	return always("store $A %a, ptr addrspace(1) %cell; "+code+"; %new = load $A, ptr addrspace(1) %cell; "+
		"%off = sub $A %old, %a; %spoil = mul $A %off, 37; %r = add $A %new, %spoil", want)
}

func rmw[T device.Integer](op string, want func(a, b T) T) device.Case {
	return update("%old = atomicrmw "+op+" ptr addrspace(1) %cell, $A %b monotonic", want)
}

func pick[T device.Number](holds bool, then, otherwise T) T {
	if holds {
		return then
	}
	return otherwise
}

func atomicCases[S, U device.Integer]() []device.Case {
	const exchange = "%pair = cmpxchg ptr addrspace(1) %cell, $A %b, $A 42 acq_rel monotonic; "
	align := fmt.Sprint(", align ", device.Width[U]()/8)
	return []device.Case{
		rmw("xchg", func(_, b U) U { return b }), rmw("add", func(a, b U) U { return a + b }), rmw("sub", func(a, b U) U { return a - b }),
		rmw("and", func(a, b U) U { return a & b }), rmw("nand", func(a, b U) U { return ^(a & b) }),
		rmw("or", func(a, b U) U { return a | b }), rmw("xor", func(a, b U) U { return a ^ b }),
		rmw("min", func(a, b S) S { return min(a, b) }), rmw("max", func(a, b S) S { return max(a, b) }),
		rmw("umin", func(a, b U) U { return min(a, b) }), rmw("umax", func(a, b U) U { return max(a, b) }),
		rmw("uinc_wrap", func(a, b U) U { return pick(a >= b, 0, a+1) }), rmw("udec_wrap", func(a, b U) U { return pick(a == 0 || a > b, b, a-1) }),
		rmw("usub_cond", func(a, b U) U { return pick(a >= b, a-b, a) }), rmw("usub_sat", func(a, b U) U { return a - min(a, b) }),
		update(exchange+"%old = extractvalue {$A, i1} %pair, 0", func(a, b U) U { return pick(a == b, 42, a) }),
		always("store $A %a, ptr addrspace(1) %cell; "+exchange+"%t = extractvalue {$A, i1} %pair, 1; %r = zext i1 %t to i32",
			func(a, b U) uint32 { return device.Truth(a == b) }),
		update("%old = load atomic $A, ptr addrspace(1) %cell acquire"+align+"; store atomic $A %b, ptr addrspace(1) %cell release"+align,
			func(_, b U) U { return b }),
	}
}

func floatAtomicCases[T device.Float]() []device.Case {
	rmw := func(op string, want func(a, b T) (T, bool)) device.Case {
		return device.Binary("store $A %a, ptr addrspace(1) %cell; %old = atomicrmw "+op+" ptr addrspace(1) %cell, $A %b monotonic; "+
			"%r = load $A, ptr addrspace(1) %cell", want)
	}
	// A NaN gives way to a number, and of two zeros either will do.
	number := func(a, b, ordered T) (T, bool) {
		return pick(math.IsNaN(float64(a)), b, pick(math.IsNaN(float64(b)), a, ordered)), a != 0 || b != 0
	}
	return []device.Case{
		rmw("xchg", func(_, b T) (T, bool) { return b, true }),
		rmw("fadd", func(a, b T) (T, bool) { return a + b, true }), rmw("fsub", func(a, b T) (T, bool) { return a - b, true }),
		rmw("fmin", func(a, b T) (T, bool) { return number(a, b, min(a, b)) }), rmw("fmax", func(a, b T) (T, bool) { return number(a, b, max(a, b)) }),
		rmw("fminimum", func(a, b T) (T, bool) { return min(a, b), true }), rmw("fmaximum", func(a, b T) (T, bool) { return max(a, b), true }),
	}
}

// flagCases have each flag alone. They are read, and not run.
func flagCases() (cases []device.Case) {
	for flag := range strings.FieldsSeq("nsw nuw") {
		cases = append(cases, binary[int32]("add "+flag, nil))
	}
	for flag := range strings.FieldsSeq("nnan ninf nsz arcp contract afn reassoc fast") {
		cases = append(cases, binary[float32]("fmul "+flag, nil))
	}
	return cases
}
