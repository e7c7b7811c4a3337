package legalize_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

const (
	operandBytes = 64
	inputBytes   = 3 * operandBytes
	outputBytes  = 128
	inputCount   = 48
)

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

func functions(bodies []string) (module string) {
	for i, body := range bodies {
		module += fmt.Sprintf("define void @f%d(ptr addrspace(1) %%in, ptr addrspace(1) %%out) noinline {\n%sret void\n}\n", i, body)
	}
	return module
}

func globalBuffers(functions int) string {
	var data strings.Builder
	for _, b := range inputs() {
		fmt.Fprintf(&data, `\%02X`, b)
	}
	return fmt.Sprintf(`@inputs = internal addrspace(1) constant [%d x i8] c"%s", align 64
@outputs = internal addrspace(1) global [%d x i8] zeroinitializer, align 64
`, inputCount*inputBytes, data.String(), functions*inputCount*outputBytes)
}

// tryAll defines @all, which gives one input to each function, and stores a hash of what that writes as a
// number of the type t. A hash has four digits, as the example that runs a kernel prints no more.
func tryAll(functions int, t string) string {
	convert := "bitcast"
	if t == "float" {
		convert = "uitofp"
	}
	var calls strings.Builder
	for i := range functions {
		fmt.Fprintf(&calls, `%%out%[1]d = getelementptr [%[2]d x [%[3]d x i8]], ptr addrspace(1) %%outputs, i32 %[1]d, i32 %%input
call void @f%[1]d(ptr addrspace(1) %%in, ptr addrspace(1) %%out%[1]d)
`, i, inputCount, outputBytes)
	}
	return fmt.Sprintf(`
define internal void @all(i32 %%input, ptr addrspace(1) %%inputs, ptr addrspace(1) %%outputs, ptr addrspace(1) %%hashes) {
entry:
  %%in = getelementptr [%[1]d x i8], ptr addrspace(1) %%inputs, i32 %%input
  %[3]s
  br label %%take
take:
  %%function = phi i32 [0, %%entry], [%%next, %%take]
  %%out = getelementptr [%[6]d x [%[2]d x i8]], ptr addrspace(1) %%outputs, i32 %%function, i32 %%input
  %%slot = getelementptr [%[6]d x i32], ptr addrspace(1) %%hashes, i32 %%function, i32 %%input
  call void @take(ptr addrspace(1) %%out, ptr addrspace(1) %%slot)
  %%next = add i32 %%function, 1
  %%more = icmp ult i32 %%next, %[7]d
  br i1 %%more, label %%take, label %%done
done:
  ret void
}
define internal void @take(ptr addrspace(1) %%out, ptr addrspace(1) %%slot) noinline {
entry:
  br label %%word
word:
  %%i = phi i32 [0, %%entry], [%%next, %%word]
  %%before = phi i32 [0, %%entry], [%%hash, %%word]
  %%p = getelementptr i8, ptr addrspace(1) %%out, i32 %%i
  %%w = load i32, ptr addrspace(1) %%p
  %%mixed = xor i32 %%before, %%w
  %%spread = mul i32 %%mixed, 16777619
  %%hash = call i32 @llvm.fshl(i32 %%spread, i32 %%spread, i32 13)
  %%next = add i32 %%i, 4
  %%more = icmp ult i32 %%next, %[2]d
  br i1 %%more, label %%word, label %%done
done:
  %%short = urem i32 %%hash, 9973
  %%number = %[4]s i32 %%short to %[5]s
  store %[5]s %%number, ptr addrspace(1) %%slot
  ret void
}
`, inputBytes, outputBytes, calls.String(), convert, t, inputCount, functions)
}

// eachInput ends the block "entry" with a loop that calls @all, and starts the block "tried".
func eachInput(inputs, outputs, hashes string) string {
	return fmt.Sprintf(`  br label %%try
try:
  %%input = phi i32 [0, %%entry], [%%following, %%try]
  call void @all(i32 %%input, ptr addrspace(1) %s, ptr addrspace(1) %s, ptr addrspace(1) %s)
  %%following = add i32 %%input, 1
  %%again = icmp ult i32 %%following, %d
  br i1 %%again, label %%try, label %%tried
tried:
`, inputs, outputs, hashes, inputCount)
}

// nativeDriver is a main that prints the hashes, by function and then by input.
func nativeDriver(functions int) string {
	return tryAll(functions, "i32") + globalBuffers(functions) + fmt.Sprintf(`
@hashes = addrspace(1) global [%[1]d x i32] zeroinitializer
@format = constant [4 x i8] c"%%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
entry:
%[2]s  br label %%print
print:
  %%i = phi i32 [0, %%tried], [%%printed, %%print]
  %%p = getelementptr i32, ptr addrspace(1) @hashes, i32 %%i
  %%hash = load i32, ptr addrspace(1) %%p
  call i32 (ptr, ...) @printf(ptr @format, i32 %%hash)
  %%printed = add i32 %%i, 1
  %%more = icmp ult i32 %%printed, %[1]d
  br i1 %%more, label %%print, label %%end
end:
  ret i32 0
}`, functions*inputCount, eachInput("@inputs", "@outputs", "@hashes"))
}
