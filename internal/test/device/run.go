package device

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// OnOpenCL checks the cases in one kernel. The runtime takes half a second to start, so give it many at once.
func OnOpenCL(t *testing.T, cases []Case, extensions ...string) {
	t.Helper()
	host, p := testtool.OpenCLProgram(t, "internal/test/device/testdata/host.c"), newProgram(cases)
	operands, results, cells := p.memory()
	buffer, _ := binary.Append(nil, binary.NativeEndian, slices.Concat(operands, results, cells))
	run := testtool.Command{Name: host, Stdin: buffer, Args: []string{compile(t, p.kernel(), extensions),
		fmt.Sprint(len(buffer)), fmt.Sprint(tries), fmt.Sprint(p.groupSize)}}
	if p.groupSize == 1 {
		run.Env = []string{testtool.NoVectorizer}
	}
	if _, err := binary.Decode(run.Run(t)[8*len(operands):], binary.NativeEndian, results); err != nil {
		t.Fatal(err)
	}
	p.compare(t, "OpenCL", results)
}

// OnVulkan checks the cases in compute shaders.
func OnVulkan(t *testing.T, cases []Case, extensions ...string) {
	t.Helper()
	host := testtool.VulkanHost(t)
	for some := range slices.Chunk(cases, 120) { // the results must fit into one argument
		p := newProgram(some)
		operands, results, cells := p.memory()
		printed := testtool.Run(t, host, compile(t, p.shader(), extensions, "--target-env", "vulkan1.3"), storage(operands), storage(results), storage(cells))
		for i, word := range strings.Fields(strings.Split(printed, "\n")[1]) {
			n, err := strconv.Atoi(word)
			if err != nil {
				t.Fatal(err)
			}
			results[i/2] |= uint64(uint32(n)) << (i % 2 * 32)
		}
		p.compare(t, "Vulkan", results)
	}
}

// ThroughBitcode checks that the cases give the same module from bitcode as from the text that LLVM prints for it.
func ThroughBitcode(t *testing.T, cases []Case) {
	t.Helper()
	bitcode := testtool.Command{Name: "llvm-as-22", Stdin: []byte(newProgram(cases).kernel())}.Run(t)
	text := testtool.Command{Name: "llvm-dis-22", Stdin: bitcode}.Run(t)
	if !bytes.Equal(mustCompile(t, bitcode, nil), mustCompile(t, text, nil)) {
		t.Error("the bitcode gives another module than its text")
	}
}

func storage(numbers []uint64) string {
	argument := []byte("storage=")
	for _, n := range numbers {
		argument = fmt.Appendf(argument, "%d,%d,", uint32(n), n>>32)
	}
	return string(argument)
}

func mustCompile(t *testing.T, input []byte, extensions []string) []byte {
	t.Helper()
	module, err := llspv.Compile(t.Context(), input, llspv.Options{Extensions: extensions, Flags: []string{"--strip"}})
	if err != nil {
		t.Fatal(err)
	}
	return module
}

// compile returns the path of a valid module.
func compile(t *testing.T, input string, extensions []string, validatorFlags ...string) string {
	t.Helper()
	module := mustCompile(t, []byte(input), extensions)
	testtool.Validate(t, module, validatorFlags...)
	return testtool.TempFile(t, "module.spv", module)
}

func (p program) compare(t *testing.T, where string, results []uint64) {
	t.Helper()
	for i, c := range p.cases {
		for index, result := range results[i*tries:][:tries] {
			if fault := c.fault(index, result); fault != "" {
				t.Errorf("%s gives %s, in: %s", where, fault, c.code)
				break
			}
		}
	}
}
