package pipeline

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/target"
)

var corpus = flag.String("corpus", "", "a pattern of IR files for the benchmarks, in place of a generated module")

type benchInput struct {
	name string
	data []byte
}

func benchInputs(b *testing.B) (inputs []benchInput) {
	if *corpus == "" {
		return []benchInput{{"generated", hashKernels(200)}}
	}
	names, err := filepath.Glob(*corpus)
	if err != nil || len(names) == 0 {
		b.Fatalf("no file matches %s: %v", *corpus, err)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		inputs = append(inputs, benchInput{filepath.Base(name), data})
	}
	return inputs
}

// hashKernels is a module of kernels that load, mix and store, as hash functions do.
func hashKernels(count int) []byte {
	var text strings.Builder
	text.WriteString("target triple = \"spirv64\"\ndeclare i32 @llvm.fshl.i32(i32, i32, i32)\n")
	for k := range count {
		fmt.Fprintf(&text, "define spir_kernel void @hash%d(ptr addrspace(1) %%0, i32 %%1) {\n  %%3 = add i32 %%1, %d\n", k, k)
		for n := 4; n < 1000; n += 5 {
			fmt.Fprintf(&text, `  %%%d = getelementptr inbounds i8, ptr addrspace(1) %%0, i64 %d
  %%%d = load i32, ptr addrspace(1) %%%[1]d, align 4
  %%%[4]d = xor i32 %%%[3]d, %%%[7]d
  %%%[5]d = call i32 @llvm.fshl.i32(i32 %%%[4]d, i32 %%%[4]d, i32 7)
  %%%[6]d = add nsw i32 %%%[5]d, %%1
  store i32 %%%[6]d, ptr addrspace(1) %%%[1]d, align 4
`, n, n*4, n+1, n+2, n+3, n+4, n-1)
		}
		text.WriteString("  ret void\n}\n")
	}
	return []byte(text.String())
}

func benchmark(b *testing.B, input benchInput, opts Options) {
	opts.Options = target.Options{Triple: "spirv64", Debug: target.DebugNonSemantic}
	b.SetBytes(int64(len(input.data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Compile(b.Context(), input.data, &opts); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, input := range benchInputs(b) {
		b.Run(input.name, func(b *testing.B) { benchmark(b, input, Options{}) })
	}
}

// BenchmarkStages reports each stage's share of a compile on one worker.
func BenchmarkStages(b *testing.B) {
	for _, input := range benchInputs(b) {
		b.Run(input.name, func(b *testing.B) {
			var timings Timings
			benchmark(b, input, Options{Workers: 1, Timings: &timings})
			for _, p := range timings.passes {
				b.ReportMetric(p.time.Seconds()*1e6/float64(b.N), p.pass+"-µs")
			}
		})
	}
}

// BenchmarkLift is the way back, on one worker. An input that is IR is compiled first.
func BenchmarkLift(b *testing.B) {
	for _, input := range benchInputs(b) {
		b.Run(input.name, func(b *testing.B) {
			module := bytes.NewBuffer(input.data)
			if filepath.Ext(input.name) != ".spv" {
				compiled, err := Compile(b.Context(), input.data, &Options{})
				if err != nil {
					b.Fatal(err)
				}
				module = new(bytes.Buffer)
				_, _ = compiled.WriteTo(module)
			}
			b.SetBytes(int64(module.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Lift(b.Context(), module.Bytes(), false, &Options{Workers: 1}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
