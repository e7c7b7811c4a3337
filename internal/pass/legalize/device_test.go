package legalize_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// TestOnDevices checks the whole compiler, and the instructions that lli has no counterpart for.
func TestOnDevices(t *testing.T) {
	groups := map[string][]string{"memory": memoryCases(), "vectors": vectorCases(), "atomics": atomicCases(shape{0, 32}),
		"float": floatCases(shape{0, 32}, "float", true), "double": floatCases(shape{0, 64}, "double", true),
		"floats": floatCases(shape{5, 32}, "float", true)}
	for _, s := range []shape{{0, 33}, {3, 16}} {
		groups[s.String()] = integerCases(s)
	}
	d := newDevices(t)
	for name, bodies := range groups {
		t.Run(name, func(t *testing.T) { d.check(t, bodies, bodies) })
	}
}

// devices are the programs that run a module.
type devices struct{ openCL, vulkan string }

func newDevices(t *testing.T) devices {
	t.Setenv("CL_CONFIG_USE_VECTORIZER", "False") // which takes most of the time of Intel's runtime
	return devices{testtool.OpenCLHost(t), testtool.VulkanHost(t)}
}

// check wants from each body what lli gets from its reference.
func (d devices) check(t *testing.T, bodies, references []string) {
	t.Parallel()
	const batch = 16 // drivers take much longer on one large module than on its parts
	for start := 0; start < len(bodies); start += batch {
		some := bodies[start:min(start+batch, len(bodies))]
		want := hashes(t, functions(references[start:][:len(some)]), len(some))
		compare(t, "OpenCL", some, onOpenCL(t, d.openCL, some), want)
		compare(t, "Vulkan", some, onVulkan(t, d.vulkan, some), want)
	}
}

func compileTo(t *testing.T, module, triple string, validatorFlags ...string) string {
	words, err := llspv.Compile(t.Context(), []byte(module), llspv.Options{Triple: triple})
	if err != nil {
		t.Fatalf("for %s: %v", triple, err)
	}
	testtool.Validate(t, words, validatorFlags...)
	return testtool.TempFile(t, "module.spv", words)
}

func onOpenCL(t *testing.T, host string, bodies []string) []string {
	module := functions(bodies) + tryAll(len(bodies), "float") + globalBuffers() + fmt.Sprintf(`
declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %%hashes) {
  %%id = call i64 @_Z13get_global_idj(i32 0)
  %%input = trunc i64 %%id to i32
  %%idle = icmp uge i32 %%input, %d
  br i1 %%idle, label %%end, label %%work
work:
  call void @all(i32 %%input, ptr addrspace(1) @inputs, ptr addrspace(1) @outputs, ptr addrspace(1) %%hashes)
  br label %%end
end:
  ret void
}`, inputCount)
	args := append([]string{compileTo(t, module, "spirv64"), "k"}, slices.Repeat([]string{"0"}, len(bodies)*inputCount)...)
	return strings.Fields(testtool.Run(t, host, args...))
}

func onVulkan(t *testing.T, host string, bodies []string) []string {
	const buffer = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`
	module := functions(bodies) + tryAll(len(bodies), "i32") +
		fmt.Sprintf("define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"%d,1,1\" {\n", inputCount)
	for binding := range 3 {
		module += fmt.Sprintf(`%%h%[1]d = call %[2]s @llvm.spv.resource.handlefrombinding(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)
%%p%[1]d = call ptr addrspace(1) @llvm.spv.resource.getpointer(%[2]s %%h%[1]d, i32 0)
`, binding, buffer)
	}
	module += `%input = call i32 @llvm.spv.flattened.thread.id.in.group()
call void @all(i32 %input, ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2)
ret void
}`
	path := compileTo(t, strings.ReplaceAll(module, "addrspace(1)", "addrspace(11)"), "spirv1.6-unknown-vulkan1.3-compute", "--target-env", "vulkan1.3")
	given := "storage="
	for word := range slices.Chunk(inputs(), 4) {
		given += fmt.Sprint(binary.LittleEndian.Uint32(word), ",")
	}
	zeros := func(count int) string { return "storage=" + strings.Repeat("0,", count) }
	lines := strings.Split(testtool.Run(t, host, path, given, zeros(inputCount*outputBytes/4), zeros(len(bodies)*inputCount)), "\n")
	return strings.Fields(lines[2])
}
