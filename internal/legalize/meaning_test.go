package legalize_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/legalize"
	"github.com/llspv/llspv/internal/lli"
	"github.com/llspv/llspv/internal/pipeline"
	"github.com/llspv/llspv/internal/testtool"
)

const (
	operandBytes = 64
	inputBytes   = 3 * operandBytes
	inputCount   = 48
)

func TestIntegers(t *testing.T) {
	for _, s := range []shape{{0, 1}, {0, 5}, {0, 16}, {0, 24}, {0, 33}, {0, 64}, {0, 96}, {0, 128}, {0, 256},
		{1, 32}, {3, 1}, {5, 8}, {2, 13}, {2, 80}} {
		t.Run(s.String(), func(t *testing.T) { checkPasses(t, integerCases(s)) })
	}
}

func TestFloats(t *testing.T) {
	checkPasses(t, floatCases(shape{0, 32}, "float"))
	checkPasses(t, floatCases(shape{0, 64}, "double"))
}

func TestAtomics(t *testing.T) {
	for _, bits := range []int{8, 16, 32, 64} {
		checkPasses(t, atomicCases(shape{0, bits}))
	}
}

func TestMemory(t *testing.T) { checkPasses(t, memoryCases()) }

// checkPasses runs functions with these bodies under lli, as they are and after each pass that changes them.
func checkPasses(t *testing.T, bodies []string) {
	module := "target triple = \"spirv64\"\n"
	for i, body := range bodies {
		module += fmt.Sprintf("define void @f%d(ptr addrspace(1) %%in, ptr addrspace(1) %%out) {\n%sret void\n}\n", i, body)
	}
	var log, words bytes.Buffer
	options := pipeline.Options{Log: &log, VerifyEach: true, PrintAfter: []string{"verify"}}
	for _, pass := range legalize.Passes {
		options.PrintAfter = append(options.PrintAfter, pass.Name)
	}
	compiled, err := pipeline.Compile(t.Context(), []byte(module), &options)
	if err != nil {
		t.Fatalf("in %s: %s\n%s", err.Function, err.Message, err.Hint)
	}
	run := func(module string) []string {
		return strings.Fields(lli.Run(t, lli.WithoutSPIRV(module)+driver(len(bodies)), "-O0"))
	}
	want, dumps := run(module), strings.Split(log.String(), "; *** after ")[1:]
	if len(want) != len(bodies) {
		t.Fatalf("%d functions printed %d hashes", len(bodies), len(want))
	}
	_, previous, _ := strings.Cut(dumps[0], "\n")
	for _, dump := range dumps[1:] {
		pass, printed, _ := strings.Cut(dump, " ***\n")
		if printed == previous {
			continue
		}
		for i, got := range run(printed) {
			if got != want[i] {
				t.Fatalf("the pass %s changes the meaning of\n%s", pass, bodies[i])
			}
		}
		previous = printed
	}
	if _, err := compiled.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, words.Bytes())
}

// inputs are runs of bytes that make carries, equal operands, and the edges of integers and floats likely.
func inputs() []byte {
	random := rand.New(rand.NewPCG(1, 2))
	floats := []float64{0, math.Copysign(0, -1), 0.5, -2.5, 1 << 23, -1 << 23, 1 << 24, 1e-40, 5e-324, math.Inf(1), math.Inf(-1), math.NaN()}
	var data []byte
	for operand := range 3 * inputCount {
		style, float := random.IntN(6), floats[random.IntN(len(floats))]
		for len(data) < (operand+1)*operandBytes {
			switch {
			case style == 0 && operand > 0:
				data = append(data, data[len(data)-operandBytes])
			case style == 1:
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(float)))
			case style == 2:
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(float))
			case style == 3:
				data = append(data, []byte{0, 0, 0xFF, 0xFF, 0x80, 0x7F, 1}[random.IntN(7)])
			default:
				data = binary.LittleEndian.AppendUint32(data, []uint32{0, 0, math.MaxUint32, random.Uint32(), random.Uint32()}[random.IntN(5)])
			}
		}
	}
	return data
}

// driver is a main that prints, for each function, a hash of all that it writes for all inputs.
func driver(functions int) string {
	var calls, data strings.Builder
	for i := range functions {
		fmt.Fprintf(&calls, "call void @try(ptr @f%d)\n", i)
	}
	for _, b := range inputs() {
		fmt.Fprintf(&data, `\%02X`, b)
	}
	return fmt.Sprintf(`
@inputs = addrspace(1) constant [%[1]d x i8] c"%[2]s", align 16
@output = addrspace(1) global [128 x i8] zeroinitializer, align 16
@format = constant [6 x i8] c"%%llx\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %[3]s
  ret i32 0
}
define void @try(ptr %%f) {
entry:
  br label %%input
input:
  %%at = phi i64 [0, %%entry], [%%next, %%done]
  %%before = phi i64 [0, %%entry], [%%hash, %%done]
  store [128 x i8] zeroinitializer, ptr addrspace(1) @output
  %%in = getelementptr i8, ptr addrspace(1) @inputs, i64 %%at
  call void %%f(ptr addrspace(1) %%in, ptr addrspace(1) @output)
  br label %%byte
byte:
  %%i = phi i64 [0, %%input], [%%j, %%byte]
  %%sofar = phi i64 [%%before, %%input], [%%hash, %%byte]
  %%p = getelementptr i8, ptr addrspace(1) @output, i64 %%i
  %%b = load i8, ptr addrspace(1) %%p
  %%wide = zext i8 %%b to i64
  %%mixed = xor i64 %%sofar, %%wide
  %%hash = mul i64 %%mixed, 1099511628211
  %%j = add i64 %%i, 1
  %%more = icmp ult i64 %%j, 128
  br i1 %%more, label %%byte, label %%done
done:
  %%next = add i64 %%at, %[4]d
  %%again = icmp ult i64 %%next, %[1]d
  br i1 %%again, label %%input, label %%end
end:
  call i32 (ptr, ...) @printf(ptr @format, i64 %%hash)
  ret void
}`, inputCount*inputBytes, data.String(), calls.String(), inputBytes)
}
