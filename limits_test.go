package llspv_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// numbered joins count copies of format, which gets each one's number and the next.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func inKernel(body string) string {
	return "define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) {\n" + body + "\nret void\n}\n"
}

// compileWithin fails the test if the compile allocates more than that many megabytes, garbage included.
func compileWithin(t *testing.T, megabytes uint64, input, triple string) ([]byte, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	module, err := llspv.Compile(t.Context(), []byte(input), llspv.Options{Triple: triple})
	runtime.ReadMemStats(&after)
	if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > megabytes {
		t.Errorf("the compile allocated %d MB", allocated)
	}
	return module, err
}

func TestHugeCountsCostLittle(t *testing.T) {
	const billion = "[1000000000 x i32]"
	for name, input := range map[string]string{
		"zeroed global":    "@g = addrspace(1) global " + billion + " zeroinitializer",
		"zeroed odd array": "@g = addrspace(1) global {i1, [1000000000 x i24]} {i1 true, [1000000000 x i24] zeroinitializer}",
		"zeroing store":    inKernel("store " + billion + " zeroinitializer, ptr addrspace(1) %p"),
		"memcpy":           inKernel("call void @llvm.memcpy(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 1073741824, i1 false)"),
		"memmove":          inKernel("call void @llvm.memmove(ptr addrspace(1) %p, ptr addrspace(1) %q, i64 1073741824, i1 false)"),
		"memset":           inKernel("call void @llvm.memset(ptr addrspace(1) %p, i8 7, i64 1073741824, i1 false)"),
		"value number":     inKernel("%4000000000 = add i32 %n, 1"),
	} {
		t.Run(name, func(t *testing.T) {
			module, err := compileWithin(t, 2, input, "spirv64")
			if err != nil || len(module) > 4096 {
				t.Fatalf("got %d bytes and the error %v", len(module), err)
			}
			testtool.Validate(t, module)
		})
	}
}

func TestAnArrayTooLongForOneInstructionIsSplit(t *testing.T) {
	input := `@g = addrspace(2) constant [70000 x i8] c"` + strings.Repeat("x", 70_000) + `"`
	testtool.Validate(t, compile(t, []byte(input), llspv.Options{Triple: "spirv64"}))
}

func TestPastALimit(t *testing.T) {
	const shader = "spirv-unknown-vulkan1.3-compute"
	nested := func(open, middle, close string) string {
		return strings.Repeat(open, 100_000) + middle + strings.Repeat(close, 100_000)
	}
	for _, test := range []struct{ names, input, triple string }{
		{"nesting depth of a type", "%t = type " + nested("{", "i32", "}"), ""},
		{"nesting depth of a type", numbered(100_000, "%%t%d = type {%%t%d}\n") + "%t100000 = type {i32}\n@g = addrspace(1) global %t0 zeroinitializer", ""},
		{"nesting depth of a constant", "@g = addrspace(1) global ptr " + nested("getelementptr (i8, ptr ", "null", ", i64 1)"), ""},
		{"nesting depth of metadata", "!0 = " + nested("!{", "", "}"), ""},
		{"metadata node", "!4000000000 = !{}", ""},
		{"width", "declare i16385 @f()", ""},
		{"vector", "declare <4097 x i8> @f()", ""},
		{"size of", "@g = addrspace(1) global [4000000000 x [4000000000 x i64]] zeroinitializer", ""},
		{"element by element", inKernel("%v = load [1000000000 x i24], ptr addrspace(1) %p\nstore [1000000000 x i24] %v, ptr addrspace(1) %q"), ""},
		{"parameters", "define void @f(" + strings.Repeat("i32, ", 255) + "i32) {\nret void\n}", ""},
		{"cases", inKernel("switch i32 %n, label %end [" + numbered(20_000, "i32 %[2]d, label %%end\n") + "]\nend:"), ""},
		{"expansion", inKernel("%v = load <4096 x i16384>, ptr addrspace(1) %p\n%w = mul <4096 x i16384> %v, %v\n" +
			"store <4096 x i16384> %w, ptr addrspace(1) %q"), ""},
		{"inlining", "@g = internal addrspace(10) global i32 0\n" +
			"define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\ncall void @f0(ptr addrspace(10) @g)\nret void\n}\n" +
			numbered(40, "define internal void @f%[1]d(ptr addrspace(10) %%p) alwaysinline {\n"+strings.Repeat("call void @f%[2]d(ptr addrspace(10) %%p)\n", 2)+"ret void\n}\n") +
			"define internal void @f40(ptr addrspace(10) %p) {\nstore i32 1, ptr addrspace(10) %p\nret void\n}\n", shader},
	} {
		t.Run(test.names, func(t *testing.T) {
			if test.triple == "" {
				test.triple = "spirv64"
			}
			_, err := compileWithin(t, 900, test.input, test.triple)
			var failure *llspv.Error
			if !errors.As(err, &failure) || failure.Kind != llspv.OverLimit || !strings.Contains(failure.Message, test.names) {
				t.Errorf("got the error %.300v", err)
			}
		})
	}
}
