// Package structure gives any control-flow graph the nested selections and loops that Vulkan requires.
// It duplicates no block but a bare return, and the result is near-linear in size.
//
// First the graph is made reducible (untangle), and each loop is widened by the blocks that the
// convergence tokens put into it and by its side exits (widenLoops). Then the dominator tree is laid out.
// A block with one predecessor goes into an arm of that block's branch. The others that it dominates, its
// joins, follow the branch in reverse postorder:
//
//	x; if c { a } else { b }; join1; join2
//
// An edge that is no break, no continue and no arm is pending: it notes its target in the variable next and
// falls out of the enclosing constructs. A join runs under the guard "if next == join" unless all the
// edges pending there are its own, which counting tells. So structured input gets no guard, and then
// next, whose phis are only made on demand, does not exist.
//
// Paths only meet at merge blocks and continue targets, and each at the first that it can. That is where
// SPIR-V has invocations reconverge, so a wave operation sees all those that LLVM's tokens promise.
//
// Last, the values whose definitions no longer dominate their uses are given phis (repair).
package structure

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

type structurizer struct {
	*ir.Builder
	g         cfg.Graph
	loops     cfg.Loops
	frontiers cfg.Frontiers
	ofBlock   []node // by block, as the graph was before the layout
	visits    []int32
	visit     int32

	// What repair has to put right: the phis whose edges have moved, each with the block where
	// its value is wanted, and the definitions and comparisons of next.
	displaced, nexts, guards []cfg.Def
}

// Run structures f, and removes its convergence tokens. No pass may change its blocks afterwards.
func Run(b *ir.Builder, f *ir.Func) {
	if len(f.Order) <= 1 {
		removeTokens(f)
		return
	}
	s := structurizer{Builder: b}
	s.F, s.Pos, s.Loc, s.Math = f, f.Pos, 0, 0
	s.analyze()
	s.g.RemoveTrivialPhis(b, f)
	s.hoistVariables()
	if s.untangle() {
		s.repair(false)
		s.analyze()
	}
	s.plant()
	if s.splitExits() {
		s.analyze()
	}
	s.frontiers.Compute(&s.g)
	s.widenLoops()
	removeTokens(f)
	s.chooseContinues()
	s.layOutBody()
	s.repair(true)
}

func (s *structurizer) analyze() {
	s.Poll()
	s.g.Compute(s.F)
	if len(s.g.Order) < len(s.F.Order) {
		s.g.Tidy(s.F)
		s.g.Compute(s.F)
	}
	s.loops = s.g.Loops(nil)
}

func isToken(in *ir.Inst) bool {
	return in.Is(ir.ConvergenceEntry) || in.Is(ir.ConvergenceAnchor) || in.Is(ir.ConvergenceLoop)
}

func removeTokens(f *ir.Func) {
	f.Filter(func(_ ir.Value, in *ir.Inst) bool { return in.Op != ir.Converge && !isToken(in) })
}

// hoistVariables moves the allocas to the entry block, where they dominate whatever the layout.
func (s *structurizer) hoistVariables() {
	f := s.F
	var variables []ir.Value
	f.Filter(func(v ir.Value, in *ir.Inst) bool {
		if in.Op != ir.Alloca || !f.Args(in)[0].IsConst() {
			return true
		}
		variables = append(variables, v)
		return false
	})
	f.Prepend(f.Order[0], variables...)
}

// distinct is blocks without the repetitions.
func (s *structurizer) distinct(blocks []ir.Block) []ir.Block {
	if len(blocks) < 2 || len(blocks) == 2 && blocks[0] != blocks[1] {
		return blocks
	}
	s.visits = append(s.visits, make([]int32, max(0, len(s.g.Rank)-len(s.visits)))...)
	s.visit++
	var kept []ir.Block
	for _, b := range blocks {
		if s.visits[b] != s.visit {
			s.visits[b], kept = s.visit, append(kept, b)
		}
	}
	return kept
}

// level is the loop in whose body b stands. A header stands there for its whole loop.
func (s *structurizer) level(b ir.Block) ir.Block {
	if s.loops.Of[b] == b {
		return s.loops.Parent[b]
	}
	return s.loops.Of[b]
}

// detours sends edges through new blocks; it looks at each terminator once however many edges it has.
type detours map[[2]ir.Block]ir.Block

func (d detours) apply(f *ir.Func, blocks []ir.Block) {
	for _, from := range blocks {
		args := f.Operands(f.Terminator(from))
		for i, arg := range args {
			if via, ok := d[[2]ir.Block{from, arg.Block()}]; ok && arg.IsBlock() {
				args[i] = via.Value()
			}
		}
	}
}
