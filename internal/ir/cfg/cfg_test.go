package cfg_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// build makes a function of blocks that only branch, and its graph.
func build(blocks int, succs func(b int) []int) (*ir.Builder, *cfg.Graph) {
	b := ir.NewModule(0).NewBuilder()
	b.F = b.NewFunc(b.NewGlobal("f", 0), b.FuncType(ir.Void, nil, false))
	for i := range blocks {
		b.Start(b.F.NewBlock(""))
		var targets []ir.Value
		for _, to := range succs(i) {
			targets = append(targets, ir.Block(to).Value())
		}
		b.Emit(ir.Inst{Op: ir.Switch, Type: ir.Void}, targets...)
	}
	b.Close()
	g := new(cfg.Graph)
	g.Compute(b.F)
	return b, g
}

// reachedWithout is what the entry reaches if a block is taken away.
func reachedWithout(g *cfg.Graph, gone ir.Block) map[ir.Block]bool {
	reached := map[ir.Block]bool{}
	var visit func(ir.Block)
	visit = func(b ir.Block) {
		if b != gone && !reached[b] {
			reached[b] = true
			for _, to := range g.Succs(b) {
				visit(to)
			}
		}
	}
	visit(0)
	return reached
}

func TestDominatorsAndFrontiersMatchTheirDefinitions(t *testing.T) {
	for seed := range uint64(300) {
		random, blocks := rand.New(rand.NewPCG(seed, 0)), 2+int(seed%60)
		_, g := build(blocks, func(b int) []int {
			far := []int{1 + random.IntN(blocks-1), 1 + random.IntN(blocks-1)}
			return append(far[:random.IntN(3)*random.IntN(2)], min(b+1+random.IntN(5)/4, blocks-1))
		})
		var frontiers cfg.Frontiers
		frontiers.Compute(g)
		for _, a := range g.Order {
			others := reachedWithout(g, a)
			var want []ir.Block
			for _, b := range g.Order {
				if g.Dominates(a, b) == others[b] {
					t.Fatalf("seed %d: Dominates(%d, %d) is wrong", seed, a, b)
				}
				if (others[b] || a == b) && slices.ContainsFunc(g.Preds(b), func(p ir.Block) bool { return g.Reachable(p) && !others[p] }) {
					want = append(want, b)
				}
			}
			got := frontiers.Of(a)
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: the frontier of %d is %v, want %v", seed, a, got, want)
			}
		}
	}
}

// Each step of a ladder has all later rungs in its frontier.
func TestAVariableOfALadderTakesLinearWork(t *testing.T) {
	const steps = 20_000
	b, g := build(2*steps, func(b int) []int {
		switch {
		case b < steps-1:
			return []int{steps + b, b + 1}
		case b < 2*steps-1:
			return []int{b + 1}
		}
		return nil
	})
	defs := make([]cfg.Def, steps)
	for i := range defs {
		defs[i] = cfg.Def{Block: ir.Block(i), Value: b.Word(uint32(i))}
	}
	var ssa cfg.SSA
	ssa.Begin(b, g)
	for range 2 {
		ssa.Variable(ir.I32, defs, nil)
		ssa.AtEnd(2*steps - 1)
		if len(ssa.Made) != steps-1 {
			t.Errorf("there are %d phis", len(ssa.Made))
		}
	}
	if ssa.Work > 10*steps {
		t.Errorf("it took %d steps", ssa.Work)
	}
}
