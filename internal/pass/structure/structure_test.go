package structure_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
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

// eachGraph makes modules with a function f0 of up to maxBlocks blocks, half of them small.
func eachGraph(t *testing.T, generate func(name string, seed uint64, blocks int) string, check func(t *testing.T, module string)) {
	for seed := range *graphs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			check(t, prelude+generate("f0", uint64(seed), 2+seed*37%[]int{*maxBlocks - 1, 23}[seed%2])+hints)
		})
	}
}

const entry = `define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
  call i32 @f0(i32 0)
  ret void
}`

// checkMeaning structures a module, and returns the result. Its function must take the same paths
// as before, and the module must compile to a valid one.
func checkMeaning(t *testing.T, module string) string {
	b := lli.Read(t, module)
	lli.Each(t, b, mem2reg.Promote)
	lli.Each(t, b, structure.Run)
	printed := b.Print()
	before, after := lli.Run(t, runnable(module), "-force-interpreter"), lli.Run(t, runnable(printed), "-force-interpreter")
	if strings.Count(before, "\n") != 4 || before != after {
		t.Fatalf("the traces were %q, and are %q", before, after)
	}
	var options pipeline.Options
	options.StripNames = true // spirv-val takes seconds to tell equal names apart
	binary, err := pipeline.Compile(context.Background(), []byte(module+entry), &options)
	if err != nil {
		t.Fatalf("in %s: %s\n%s", err.Function, err.Message, err.Hint)
	}
	var words bytes.Buffer
	if _, err := binary.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	if words.Len() < len(printed)/16 {
		t.Fatalf("a module of %d bytes cannot hold these functions", words.Len())
	}
	testtool.Validate(t, words.Bytes(), "--target-env", "vulkan1.3")
	return printed
}

func TestRandomGraphs(t *testing.T) {
	eachGraph(t, graph, func(t *testing.T, module string) { checkMeaning(t, module) })
}

func TestStructuredInputNeedsNoGuard(t *testing.T) {
	eachGraph(t, structured, func(t *testing.T, module string) {
		if printed := checkMeaning(t, module); strings.Contains(printed, "icmp eq") {
			t.Errorf("there is a guard in %s", printed)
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
