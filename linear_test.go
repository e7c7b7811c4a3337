package llspv_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

const (
	computeEntry = `"hlsl.shader"="compute" "hlsl.numthreads"="1,1,1"`
	sharedData   = "@data = internal addrspace(3) global i32 poison\n"
	storeData    = "store i32 1, ptr addrspace(3) @data\n"
)

func inShader(body string) string {
	return sharedData + "define void @main() " + computeEntry + " {\n%n = load i32, ptr addrspace(3) @data\n" + body + "\nret void\n}\n"
}

// withCount replaces each N in text.
func withCount(count int, text string) string {
	return strings.ReplaceAll(text, "N", fmt.Sprint(count))
}

// Each of these once cost the square of its size, or more.
var growingShapes = [...]struct {
	name     string
	isShader bool
	input    func(count int) string
}{
	{"ladder", true, func(count int) string {
		return inShader("br label %s0\n" + numbered(count, "s%[1]d:\n%%c%[1]d = icmp eq i32 %%n, %[1]d\nbr i1 %%c%[1]d, label %%u%[1]d, label %%s%[2]d\n"+
			"u%[1]d:\n"+storeData+"br label %%u%[2]d\n") + withCount(count, "sN:\nbr label %uN\nuN:"))
	}},
	{"chain of addresses", true, func(count int) string {
		return inShader("%a0 = alloca i32\n" + numbered(count, "%%a%[2]d = alloca ptr\nstore ptr %%a%[1]d, ptr %%a%[2]d\n") +
			withCount(count, "%l0 = getelementptr i8, ptr %aN, i32 0\n"+numbered(count, "%%l%[2]d = load ptr, ptr %%l%[1]d\n")+"store i32 %n, ptr %lN"))
	}},
	{"chain of indices", true, func(count int) string {
		return inShader("%i0 = add i32 0, 0\n" + numbered(count, "%%a%[1]d = alloca [2 x i32]\n%%g%[1]d = getelementptr i32, ptr %%a%[1]d, i32 %%i%[1]d\n"+
			"store i32 1, ptr %%g%[1]d\n%%i%[2]d = load i32, ptr %%g%[1]d\n") + withCount(count, "store i32 %iN, ptr addrspace(3) @data"))
	}},
	{"entry points that share calls", true, func(count int) string {
		return sharedData + numbered(count, "define internal void @f%[1]d() {\n"+storeData+"call void @f%[2]d()\nret void\n}\n"+
			"define void @e%[1]d() "+computeEntry+" {\ncall void @f0()\nret void\n}\n") + withCount(count, "define internal void @fN() {\nret void\n}\n")
	}},
	{"functions that share a table", false, func(count int) string {
		return numbered(count, "@g%[1]d = addrspace(1) global ptr addrspace(1) @g%[2]d\n"+
			"define void @f%[1]d(ptr addrspace(1) %%p) {\nstore ptr addrspace(1) @g0, ptr addrspace(1) %%p\nret void\n}\n") +
			withCount(count, "@gN = addrspace(1) global i32 0\n") + inKernel("call void @f0(ptr addrspace(1) %p)")
	}},
	{"alias scopes", false, func(count int) string {
		return inKernel(strings.Repeat("store i32 1, ptr addrspace(1) %p, !noalias !0\n", count)) +
			"!0 = !{" + numbered(count, "!1%[2]d, ") + "!11}\n!1 = distinct !{!1}\n" + numbered(count, "!1%[2]d = distinct !{!1%[2]d, !1}\n")
	}},
	{"vector built by lanes", false, func(count int) string {
		return inKernel(withCount(count, "%v0 = load <N x i32>, ptr addrspace(1) %p\n"+
			numbered(count, "%%v%[2]d = insertelement <N x i32> %%v%[1]d, i32 %%n, i32 %[1]d\n")+"store <N x i32> %vN, ptr addrspace(1) %p"))
	}},
	{"vector of bools in memory", false, func(count int) string {
		return inKernel(withCount(2*count, "%v = load <N x i1>, ptr addrspace(1) %p\n%w = xor <N x i1> %v, splat (i1 true)\nstore <N x i1> %w, ptr addrspace(1) %p"))
	}},
}

// Memory, garbage included, stands for work: it is the same on every run and machine.
func TestCostIsLinear(t *testing.T) {
	const small, factor = 200, 10
	for _, shape := range &growingShapes {
		t.Run(shape.name, func(t *testing.T) {
			options, environment := llspv.Options{Triple: "spirv64", Extensions: []string{"SPV_INTEL_memory_access_aliasing"}, Workers: 1}, "spv1.4"
			if shape.isShader {
				options, environment = llspv.Options{Triple: "spirv-unknown-vulkan1.3-compute", Workers: 1}, "vulkan1.3"
			}
			cost := func(count int) (allocated uint64, size int) {
				input := []byte(shape.input(count))
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				size = len(compile(t, input, options))
				runtime.ReadMemStats(&after)
				return after.TotalAlloc - before.TotalAlloc, size
			}
			testtool.Validate(t, compile(t, []byte(shape.input(small/4)), options), "--target-env", environment)
			smallCost, smallSize := cost(small)
			// Buffers grow in steps, so the bound is loose. A square would be five times past it.
			if largeCost, largeSize := cost(factor * small); largeCost > 2*factor*smallCost || largeSize > 2*factor*smallSize {
				t.Errorf("the memory grows from %d to %d bytes, and the module from %d to %d", smallCost, largeCost, smallSize, largeSize)
			}
		})
	}
}

// A type of 2^40 members is named in 40 lines, and must not be gone through member by member.
func TestTypesThatShareTheirMembers(t *testing.T) {
	for _, leaf := range []string{"i8", "[0 x i1]", `target("spirv.Event")`} {
		input := "%s0 = type {" + leaf + "}\n" + numbered(40, "%%s%[2]d = type {%%s%[1]d, %%s%[1]d}\n") +
			inKernel("%a = alloca %s40\nstore %s40 zeroinitializer, ptr %a")
		if module, err := compileWithin(t, 2, input, "spirv64"); err != nil || len(module) > 4096 {
			t.Errorf("%s: got %d bytes and the error %v", leaf, len(module), err)
		}
	}
}
