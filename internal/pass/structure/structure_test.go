package structure_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/pass/mem2reg"
	"github.com/llspv/llspv/internal/pass/structure"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

var (
	graphs    = flag.Int("graphs", 100, "the number of random graphs of each kind")
	maxBlocks = flag.Int("blocks", 100, "the most blocks in a random graph")
)

// checkGraphs makes functions of up to maxBlocks blocks, half of them small, and structures them. Each must
// take the same paths as before, and compile to a valid module. One run of lli tries a batch of them.
func checkGraphs(t *testing.T, generate func(name string, seed uint64, blocks int) string, mayGuard bool) {
	const batch = 25
	for first := 0; first < *graphs; first += batch {
		t.Run(fmt.Sprint(first), func(t *testing.T) {
			t.Parallel()
			var names []string
			module := prelude + hints
			for seed := first; seed < min(first+batch, *graphs); seed++ {
				name := fmt.Sprint("f", seed)
				function := generate(name, uint64(seed), 2+seed*37%[]int{*maxBlocks - 1, 23}[seed%2])
				t.Run(name, func(t *testing.T) { checkValid(t, prelude+function+hints+fmt.Sprintf(entry, name)) })
				names, module = append(names, name), module+function
			}
			printed := structuredText(t, module)
			if !mayGuard && strings.Contains(printed, "icmp eq") {
				t.Errorf("there is a guard in %s", printed)
			}
			before, after := traces(t, module, names), traces(t, printed, names)
			for i, name := range names {
				if before[i] != after[i] {
					t.Errorf("the traces of %s were %s, and are %s", name, before[i], after[i])
				}
			}
		})
	}
}

const entry = `define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call i32 @%s(i32 0)
  ret void
}`

func structuredText(t *testing.T, module string) string {
	b := lli.Read(t, module)
	lli.Each(t, b, mem2reg.Promote)
	lli.Each(t, b, structure.Run)
	return b.Print()
}

// traces has a line for each of the named functions.
func traces(t *testing.T, module string, names []string) []string {
	lines := slices.Collect(strings.Lines(lli.Run(t, runnable(module, names), "-force-interpreter")))
	if len(lines) != len(names) {
		t.Fatalf("%d functions give the traces %q", len(names), lines)
	}
	return lines
}

func checkValid(t *testing.T, module string) {
	var options pipeline.Options
	options.StripNames = true // spirv-val takes seconds to tell equal names apart
	binary, err := pipeline.Compile(context.Background(), []byte(module), &options)
	if err != nil {
		t.Fatalf("in %s: %s\n%s", err.Function, err.Message, err.Hint)
	}
	var words bytes.Buffer
	if _, err := binary.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	if words.Len() < len(structuredText(t, module))/16 {
		t.Fatalf("a module of %d bytes cannot hold these functions", words.Len())
	}
	testtool.Validate(t, words.Bytes(), "--target-env", "vulkan1.3")
}

func TestRandomGraphs(t *testing.T) { checkGraphs(t, graph, true) }

func TestStructuredInputNeedsNoGuard(t *testing.T) { checkGraphs(t, structured, false) }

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
					lli.Each(b, builder, mem2reg.Promote)
					b.StartTimer()
					for _, f := range builder.Funcs {
						structure.Run(builder, f)
					}
				}
			})
		}
	}
}
