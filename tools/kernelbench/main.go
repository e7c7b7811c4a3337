//go:build linux && (amd64 || arm64)

// Kernelbench times six kernels on a Vulkan device, as llspv makes them of OpenCL C and as glslang makes them of GLSL.
// It checks that the two agree, and prints the table of docs/kernels-on-vulkan.md.
//
//	eval "$(tools/install)" && go run ./tools/kernelbench [flags of llspv]
//
// The times are the process's on the processors, so they suit a device that is the processor, such as lavapipe.
package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/examples/kernels/vulkan"
)

//go:embed testdata
var sources embed.FS

// benchmark is a kernel that takes its inputs, its output and n. All buffers have that many words.
type benchmark struct {
	name          string
	inputs, words int
	n             int32
	global, local []uint32
}

var benchmarks = [...]benchmark{
	{"saxpy", 2, 1 << 20, 1 << 20, []uint32{1 << 20}, []uint32{64}},
	{"reduction", 1, 1 << 18, 1 << 18, []uint32{1 << 18}, []uint32{128}},
	{"product", 2, 1 << 16, 256, []uint32{256, 256}, []uint32{8, 8}},
	{"stencil", 1, 1 << 20, 1024, []uint32{1024, 1024}, []uint32{16, 8}},
	{"histogram", 1, 1 << 20, 1 << 20, []uint32{1 << 14}, []uint32{128}},
	{"nbody", 1, 4 << 11, 1 << 11, []uint32{1 << 11}, []uint32{64}},
}

const runs = 9

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	log.SetFlags(0)
	device, err := vulkan.Open()
	check(err)
	fmt.Println("| Kernel | llspv, ms | GLSL, ms | Ratio |\n|---|--:|--:|--:|")
	product := 1.0
	for _, b := range &benchmarks {
		ours, theirs := b.measure(device)
		fmt.Printf("| %s | %.1f | %.1f | %.2f |\n", b.name, 1000*ours, 1000*theirs, ours/theirs)
		product *= ours / theirs
	}
	fmt.Printf("| geometric mean | | | %.2f |\n", math.Pow(product, 1/float64(len(benchmarks))))
}

// translated is what a compiler writes for a source file.
func translated(source, compiler string, flags ...string) []byte {
	directory, err := os.MkdirTemp("", "kernelbench")
	check(err)
	defer os.RemoveAll(directory)
	text, err := sources.ReadFile("testdata/" + source)
	check(err)
	input, output := filepath.Join(directory, source), filepath.Join(directory, "output")
	check(os.WriteFile(input, text, 0o666))
	if messages, err := exec.Command(compiler, append(flags, input, "-o", output)...).CombinedOutput(); err != nil {
		log.Printf("%s: %v\n%s", compiler, err, messages)
	}
	made, err := os.ReadFile(output)
	check(err)
	return made
}

func (b *benchmark) fromOpenCL(device *vulkan.Device) *vulkan.Program {
	ir := translated(b.name+".cl", "clang-22", "--target=spir64", "-O2", "-cl-fast-relaxed-math", "-emit-llvm", "-c") // as relaxed as GLSL is
	result, err := llspv.Link(context.Background(), []llspv.Input{{Data: ir}}, llspv.Options{Triple: "spirv64-unknown-vulkan1.3", Flags: os.Args[1:]})
	check(err)
	return device.Load(result.Module, result.Reflection)
}

func (b *benchmark) fromGLSL(device *vulkan.Device) *vulkan.Program {
	var buffers strings.Builder
	for binding := range b.inputs + 1 {
		fmt.Fprintf(&buffers, `{"kind": "buffer", "set": 0, "binding": %d}, `, binding)
	}
	return device.Load(translated(b.name+".comp", "glslangValidator", "--target-env", "vulkan1.3", "-e", b.name, "--source-entrypoint", "main"),
		fmt.Appendf(nil, `{"groupSizeIds": [0, 1, 2], "kernels": [{"name": %q, "arguments": [%s{"kind": "value", "size": 4}]}]}`, b.name, &buffers))
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// measure gives the least seconds of each, which take turns.
func (b *benchmark) measure(device *vulkan.Device) (ours, theirs float64) {
	var inputs []vulkan.Argument
	random := rand.New(rand.NewPCG(1, 2))
	for range b.inputs {
		numbers := make([]float32, b.words)
		for i := range numbers {
			numbers[i] = random.Float32()
		}
		inputs = append(inputs, vulkan.BufferOf(device, numbers...))
	}
	var launches [2]*vulkan.Launch
	var outputs [2]*vulkan.Buffer
	for i, program := range [...]*vulkan.Program{b.fromOpenCL(device), b.fromGLSL(device)} {
		outputs[i] = device.NewBuffer(4 * b.words)
		launches[i] = program.Kernel(b.name, append(inputs, outputs[i], vulkan.ValueOf(b.n))...)
	}
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for range runs {
		for i, launch := range launches {
			start := processorTime()
			check(launch.Run(vulkan.Range{Global: b.global, Local: b.local}))
			least[i] = min(least[i], (processorTime() - start).Seconds())
		}
	}
	b.compare(vulkan.View[float32](outputs[0]), vulkan.View[float32](outputs[1]))
	return least[0], least[1]
}

// compare takes the histogram's counts for tiny floats, which serves as well.
func (b *benchmark) compare(ours, theirs []float32) {
	var largest, difference float64
	for i, x := range theirs {
		largest, difference = max(largest, math.Abs(float64(x))), max(difference, math.Abs(float64(x)-float64(ours[i])))
	}
	if !(difference < largest/1e4) {
		log.Fatalf("%s: the results differ by %g, and the largest is %g", b.name, difference, largest)
	}
}
