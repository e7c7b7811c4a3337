// Package device runs snippets of IR on OpenCL and Vulkan, and compares each result with Go's own.
//
// A snippet computes %r, of the type $R, from %a and %b, of the type $A. Its instructions are separated
// by "; ", and it may declare functions. %cell points to 64 bytes of global memory of its own.
package device

import (
	"fmt"
	"math"
	"reflect"
	"strings"
)

type Integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type Float interface{ float32 | float64 }

type Number interface{ Integer | Float }

// GroupSize is how many invocations run a Collective together. No device has smaller subgroups.
const GroupSize = 4

// Case is a snippet, and the results that it must give.
type Case struct {
	code       string
	from, to   string // the types $A and $R
	operands   operands
	collective bool
	// want is the result for the operands at an index, and decode takes the bits of an operand and of a result.
	want   func(index int) (bits uint64, defined bool)
	decode [2]func(bits uint64) float64
	// ulps is the error that a float may have.
	ulps uint64
}

// Within allows a float result to be so many numbers away, unless it is special.
func (c Case) Within(ulps uint64) Case {
	c.ulps = ulps
	return c
}

// Where leaves the result undefined for other operands.
func (c Case) Where(counts func(a, b float64) bool) Case {
	want, operand := c.want, c.decode[0]
	c.want = func(i int) (uint64, bool) {
		if !counts(operand(c.operands[i][0]), operand(c.operands[i][1])) {
			return 0, false
		}
		return want(i)
	}
	return c
}

// fault describes a wrong result for the operands at an index, and is empty for a right one.
func (c Case) fault(index int, result uint64) string {
	bits, defined := c.want(index)
	got, right := c.decode[1](result), c.decode[1](bits)
	isNear := max(result, bits)-min(result, bits) <= c.ulps && right != 0 && !math.IsInf(right, 0)
	if !defined || result == bits || isNear || math.IsNaN(got) && math.IsNaN(right) {
		return ""
	}
	a, b := c.operands[index][0], c.operands[index][1]
	return fmt.Sprintf("%v (%#x) for %%a = %v (%#x) and %%b = %v (%#x), want %v (%#x)", got, result, c.decode[0](a), a, c.decode[0](b), b, right, bits)
}

// Binary tries all pairs of a type's edge values. Where want returns false, the result is not defined.
func Binary[A, R Number](code string, want func(a, b A) (R, bool)) Case {
	return BinaryOn(edges[A](), code, want)
}

// BinaryOn tries all pairs of some values.
func BinaryOn[A, R Number](values [16]A, code string, want func(a, b A) (R, bool)) Case {
	var all operands
	for i := range all {
		all[i] = [2]uint64{Bits(values[i/len(values)]), Bits(values[i%len(values)])}
	}
	return newCase[A](code, all, func(i int) (R, bool) { return want(values[i/len(values)], values[i%len(values)]) })
}

// Unary tries values from the whole of a type's range. The snippet has no use for %b.
func Unary[A, R Number](code string, want func(a A) (R, bool)) Case {
	values := spread[A]()
	return newCase[A](code, alone(values), func(i int) (R, bool) { return want(values[i]) })
}

// Collective is a snippet that a group of invocations runs together. Its operands are small whole numbers,
// so the order of a sum does not matter. want gets the %a of each invocation, and the index of its own.
func Collective[A, R Number](code string, want func(group []A, own int) R) Case {
	values := small[A]()
	c := newCase[A](code, alone(values), func(i int) (R, bool) { return want(values[i-i%GroupSize:][:GroupSize], i%GroupSize), true })
	c.collective = true
	return c
}

func newCase[A, R Number](code string, all operands, want func(index int) (R, bool)) Case {
	from, to := TypeName[A](), TypeName[R]()
	return Case{code: strings.NewReplacer("$A", from, "$R", to).Replace(code), from: from, to: to, operands: all,
		want: func(i int) (uint64, bool) {
			right, defined := want(i)
			return Bits(right), defined
		}, decode: [...]func(uint64) float64{asFloat[A], asFloat[R]}}
}

func asFloat[T Number](bits uint64) float64 { return float64(FromBits[T](bits)) }

// Width is the number of bits in a T.
func Width[T Number]() int { return reflect.TypeFor[T]().Bits() }

func IsFloat[T Number]() bool { return T(1)/2 != 0 }

func IsSigned[T Number]() bool { return T(0)-T(Width[T]()) < 0 }

// TypeName is LLVM's name for T.
func TypeName[T Number]() string {
	switch {
	case !IsFloat[T]():
		return fmt.Sprint("i", Width[T]())
	case Width[T]() == 32:
		return "float"
	}
	return "double"
}

// Bits are those of x, with zeros above them.
func Bits[T Number](x T) uint64 {
	switch TypeName[T]() {
	case "float":
		return uint64(math.Float32bits(float32(x)))
	case "double":
		return math.Float64bits(float64(x))
	}
	return uint64(x) & (math.MaxUint64 >> (64 - Width[T]()))
}

// FromBits takes the low bits.
func FromBits[T Number](bits uint64) T {
	switch TypeName[T]() {
	case "float":
		return T(math.Float32frombits(uint32(bits)))
	case "double":
		return T(math.Float64frombits(bits))
	}
	return T(bits)
}

// Truth is 1 or 0, as zext makes of an i1.
func Truth(holds bool) uint32 {
	if holds {
		return 1
	}
	return 0
}
