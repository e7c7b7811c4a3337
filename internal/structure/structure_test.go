package structure_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/inline"
	"github.com/llspv/llspv/internal/lli"
	"github.com/llspv/llspv/internal/pipeline"
	"github.com/llspv/llspv/internal/structure"
	"github.com/llspv/llspv/internal/testtool"
)

// The defaults are small because spirv-val takes minutes on a module of large graphs.
var (
	graphs    = flag.Int("graphs", 100, "the number of random graphs of each kind")
	maxBlocks = flag.Int("blocks", 40, "the most blocks in a random graph")
)

const batch = 10

// eachBatch makes modules of functions f0, f1... of up to maxBlocks blocks, half of them small.
func eachBatch(t *testing.T, generate func(name string, seed uint64, blocks int) string, check func(t *testing.T, module string)) {
	for first := 0; first < *graphs; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			module := prelude
			for i := range batch {
				seed := first + i
				module += generate(fmt.Sprint("f", i), uint64(seed), 2+seed*37%[]int{*maxBlocks - 1, 23}[seed%2])
			}
			check(t, module+hints)
		})
	}
}

// checkMeaning structures a module's first functions, and returns the result. They must take the same paths
// as before, and the module must compile to a valid one.
func checkMeaning(t *testing.T, module string, functions int) string {
	b := lli.Read(t, module)
	lli.Each(t, b, inline.Promote)
	lli.Each(t, b, structure.Run)
	printed := b.Print()
	before := strings.Split(lli.Run(t, runnable(module, functions), "-force-interpreter"), "\n")
	after := strings.Split(lli.Run(t, runnable(printed, functions), "-force-interpreter"), "\n")
	if len(before) != 4*functions+1 || len(after) != len(before) {
		t.Fatalf("%d functions printed %d lines before, and %d after", functions, len(before)-1, len(after)-1)
	}
	for i := range before {
		if before[i] != after[i] {
			t.Fatalf("the trace was %s, and is %s", before[i], after[i])
		}
	}
	entry := `define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {` + "\n"
	for f := range functions {
		entry += fmt.Sprintf("call i32 @f%d(i32 0)\n", f)
	}
	binary, err := pipeline.Compile(context.Background(), []byte(module+entry+"ret void\n}\n"), &pipeline.Options{})
	if err != nil {
		t.Fatalf("in %s: %s\n%s", err.Function, err.Message, err.Hint)
	}
	var words bytes.Buffer
	if _, err := binary.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	if words.Len() < len(printed)/8 {
		t.Fatalf("a module of %d bytes cannot hold these functions", words.Len())
	}
	testtool.Validate(t, words.Bytes(), "--target-env", "vulkan1.3")
	return printed
}

func TestRandomGraphs(t *testing.T) {
	eachBatch(t, graph, func(t *testing.T, module string) { checkMeaning(t, module, batch) })
}

func TestStructuredInputNeedsNoGuard(t *testing.T) {
	eachBatch(t, structured, func(t *testing.T, module string) {
		for function := range strings.SplitSeq(checkMeaning(t, module, batch), "define ") {
			if strings.Contains(function, "icmp eq") {
				t.Errorf("there is a guard in %s", function)
			}
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for _, kind := range []struct {
		name     string
		generate func(string, uint64, int) string
	}{{"graph", graph}, {"structured", structured}} {
		for _, blocks := range []int{1000, 10000} {
			b.Run(fmt.Sprint(kind.name, "/", blocks), func(b *testing.B) {
				module := prelude
				for seed := range uint64(8) {
					module += kind.generate(fmt.Sprint("f", seed), seed, blocks)
				}
				for b.Loop() {
					b.StopTimer()
					builder := lli.Read(b, module+hints)
					lli.Each(b, builder, inline.Promote)
					b.StartTimer()
					for _, f := range builder.Funcs {
						structure.Run(builder, f)
					}
				}
			})
		}
	}
}
