package callgraph

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/ir"
)

func graphOf(count int, callees func(caller int) []int) *Graph {
	funcs := make([]*ir.Func, count)
	for i := range funcs {
		funcs[i] = &ir.Func{Global: new(ir.Global), Index: i}
	}
	g := New(funcs)
	for i, f := range funcs {
		for _, callee := range callees(i) {
			g.Add(f, Call{Callee: funcs[callee]})
		}
	}
	return g
}

func TestSummariesListWhatAWalkFinds(t *testing.T) {
	const count = 150
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		items := make([][]int, count)
		g := graphOf(count, func(caller int) (callees []int) {
			for range random.IntN(3) {
				items[caller] = append(items[caller], random.IntN(1+10*int(seed)))
			}
			for range 1 + random.IntN(2) {
				callees = append(callees, min(max(caller+random.IntN(8)-int(seed%3), 0), count-1))
			}
			return callees
		})
		gatherer := NewGatherer(ir.NewModule(0), g, items, func(item int) int { return item })
		gatherer.sumUp()
		for _, root := range g.funcs {
			want := map[int]bool{}
			g.Walk(root, func(f *ir.Func) bool {
				for _, item := range items[f.Index] {
					want[item] = true
				}
				return true
			})
			if got := slices.Sorted(slices.Values(gatherer.Append(nil, root))); !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
				t.Fatalf("seed %d: function %d leads to %v, want %v", seed, root.Index, got, want)
			}
		}
	}
}

func TestRootsThatShareAChainTakeLinearWork(t *testing.T) {
	const count = 2000
	g := graphOf(count, func(caller int) []int { return []int{min(caller+1, count-1), min(caller+2, count-1)} })
	looks := 0
	gatherer := NewGatherer(ir.NewModule(0), g, slices.Repeat([][]int{{7}}, count), func(item int) int { looks++; return item })
	for _, root := range g.funcs {
		gatherer.Append(nil, root)
	}
	if looks > 20*count {
		t.Errorf("it looked at %d items", looks)
	}
}
