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
	var groups []group
	add := func(name string, bodies []string) { groups = append(groups, group{name, bodies, bodies}) }
	add("memory", memoryCases())
	add("vectors", vectorCases())
	add("atomics", atomicCases(shape{0, 32}))
	add("float", floatCases(shape{0, 32}, "float", true))
	add("double", floatCases(shape{0, 64}, "double", true))
	add("floats", floatCases(shape{5, 32}, "float", true))
	odd, short := shape{0, 33}, shape{3, 16}
	add("odd", integerCases(odd))
	add("short", integerCases(short))
	add("unaligned", []string{odd.unalignedCopy(), short.unalignedCopy()})
	checkOnDevices(t, groups)
}

// group has bodies, and for each the reference that lli runs in its place.
type group struct {
	name               string
	bodies, references []string
}

func checkOnDevices(t *testing.T, groups []group) {
	var all group
	for _, g := range groups {
		all.bodies, all.references = append(all.bodies, g.bodies...), append(all.references, g.references...)
	}
	want := hashes(t, functions(all.references), len(all.references))
	// Intel's runtime is slow to start, so it gets one module. Lavapipe is slow on a large one.
	t.Run("OpenCL", func(t *testing.T) {
		t.Parallel()
		compare(t, "OpenCL", all.bodies, onOpenCL(t, testtool.OpenCLHost(t), all.bodies), want)
	})
	t.Run("Vulkan", func(t *testing.T) {
		t.Parallel()
		host, want := testtool.VulkanHost(t), want
		for _, g := range groups {
			// Lavapipe ends all loops after 65,535 iterations in all, and hashing takes 1,600 for each body.
			for some := range slices.Chunk(g.bodies, 24) {
				compare(t, "Vulkan, in the group "+g.name+",", some, onVulkan(t, host, some), want[:len(some)*inputCount])
				want = want[len(some)*inputCount:]
			}
		}
	})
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
	module := functions(bodies) + tryAll(len(bodies), "float") + globalBuffers(len(bodies)) + fmt.Sprintf(`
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
	return strings.Fields(string(testtool.Command{Name: host, Args: args, Env: []string{testtool.NoVectorizer}}.Run(t)))
}

func onVulkan(t *testing.T, host string, bodies []string) []string {
	const buffer = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`
	module := functions(bodies) + tryAll(len(bodies), "i32") +
		`define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {` + "\nentry:\n"
	for binding := range 3 {
		module += fmt.Sprintf(`%%h%[1]d = call %[2]s @llvm.spv.resource.handlefrombinding(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)
%%p%[1]d = call ptr addrspace(1) @llvm.spv.resource.getpointer(%[2]s %%h%[1]d, i32 0)
`, binding, buffer)
	}
	// One invocation takes all inputs in turn: lavapipe is many times slower to compile what differs between invocations.
	module += eachInput("%p0", "%p1", "%p2") + "ret void\n}"
	path := compileTo(t, strings.ReplaceAll(module, "addrspace(1)", "addrspace(11)"), "spirv1.6-unknown-vulkan1.3-compute", "--target-env", "vulkan1.3")
	given := "storage="
	for word := range slices.Chunk(inputs(), 4) {
		given += fmt.Sprint(binary.LittleEndian.Uint32(word), ",")
	}
	zeros := func(count int) string { return "storage=" + strings.Repeat("0,", count) }
	lines := strings.Split(testtool.Run(t, host, path, given, zeros(len(bodies)*inputCount*outputBytes/4), zeros(len(bodies)*inputCount)), "\n")
	return strings.Fields(lines[2])
}
