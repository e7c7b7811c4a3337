package structure

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
)

const (
	// maxSideExit is the number of blocks on the way out of a loop that may be moved into it. The bound keeps
	// a long series of loops from becoming as deep a nest.
	maxSideExit = 256
	// maxContinue is the number of blocks in a continue construct.
	maxContinue = 32
)

// isConvergent reports whether what an instruction does may depend on which invocations execute it together.
func isConvergent(in *ir.Inst) bool {
	if in.Op != ir.SPIRV {
		return in.Op == ir.Call || in.Op == ir.CallIntrinsic && in.Intrinsic().IsSPV()
	}
	op := in.SPIRV()
	name := op.String()
	return op.IsDerivative() || op == spirv.OpImageQueryLod || op == spirv.OpControlBarrier ||
		strings.HasPrefix(name, "OpGroup") || strings.HasPrefix(name, "OpSubgroup") || strings.HasSuffix(name, "ImplicitLod")
}

func (s *structurizer) hasConvergent(b ir.Block) bool {
	return slices.ContainsFunc(s.F.Blocks[b].Insts, func(v ir.Value) bool { return isConvergent(&s.F.Insts[v]) })
}

// widenLoops settles which blocks are inside each loop, and plants the tree for that.
//
// In "if (c) { x; break; }" x is on no cycle, yet belongs into the loop. If it uses the loop's token it
// must run once for each iteration. If it has no convergent operation, it can run wherever spares a guard.
func (s *structurizer) widenLoops() {
	more := s.tokenUses()
	if len(more) > 0 {
		s.loops = s.g.Loops(more)
	}
	s.plant()
	s.findConvergent()
	if s.pullInSideExits(more) {
		s.loops = s.g.Loops(more)
		s.plant()
		s.findConvergent()
	}
}

func (s *structurizer) findConvergent() {
	for _, b := range slices.Backward(s.g.Order[1:]) {
		if n := &s.ofBlock[b]; n.convergent || s.hasConvergent(b) {
			n.convergent, s.ofBlock[s.g.Idom[b]].convergent = true, true
		}
	}
}

// tokenUses lists for each loop the blocks that use a token made in it.
func (s *structurizer) tokenUses() map[ir.Block][]ir.Block {
	f, g := s.F, &s.g
	more := map[ir.Block][]ir.Block{}
	loopOf := map[ir.Value]ir.Block{}
	for _, b := range g.Order {
		used := cfg.None // the loop of the token that the next instruction uses
		for _, v := range f.Blocks[b].Insts {
			in := &f.Insts[v]
			switch {
			case in.Op == ir.Converge:
				// Optimizers leave tokens where they do not dominate their uses; those say nothing.
				if loop, ok := loopOf[f.Args(in)[0]]; ok && g.Dominates(loop, b) {
					used = loop
					if s.loops.Of[b] != loop {
						more[loop] = append(more[loop], b)
					}
				}
				continue
			case isToken(in):
				// The token of a loop that has been unrolled stands for the loop around it.
				if own := s.loops.Of[b]; own != cfg.None && (used == cfg.None || g.Rank[own] > g.Rank[used]) {
					used = own
				}
				if used != cfg.None {
					loopOf[v] = used
				}
			}
			used = cfg.None
		}
	}
	return more
}

// pullInSideExits adds to more what it takes to leave each loop one place to go on, and reports whether it added any.
func (s *structurizer) pullInSideExits(more map[ir.Block][]ir.Block) (added bool) {
	g := &s.g
	// A root is a block outside the loop of its immediate dominator.
	roots, leaks := map[ir.Block][]ir.Block{}, map[ir.Block]bool{}
	for _, b := range g.Order[1:] {
		if loop := s.loops.Of[g.Idom[b]]; loop != s.level(b) {
			roots[loop] = append(roots[loop], b)
		}
		for _, to := range g.Succs(b) {
			if loop := s.loops.Of[b]; loop != cfg.None && to != loop && !g.Dominates(loop, to) && s.around(loop, to) {
				leaks[loop] = true
			}
		}
	}
	pulledInto := map[ir.Block]ir.Block{}
	for _, loop := range slices.Backward(g.Order) {
		if s.loops.Of[loop] != loop {
			continue
		}
		candidates := slices.DeleteFunc(roots[loop], func(root ir.Block) bool { _, done := pulledInto[root]; return done })
		main := cfg.None
		if !leaks[loop] {
			main = s.mainExit(loop, candidates)
		}
		for _, root := range candidates {
			outside := func(pred ir.Block) bool {
				into, pulled := pulledInto[pred]
				return !g.Dominates(root, pred) && !s.loops.Contains(loop, pred) && (!pulled || !s.loops.Contains(loop, into))
			}
			if root == main || !s.movable(root) || slices.ContainsFunc(g.Preds(root), outside) {
				continue
			}
			blocks := []ir.Block{root}
			for i := 0; i < len(blocks); i++ {
				pulledInto[blocks[i]], blocks = loop, append(blocks, g.Children(blocks[i])...)
			}
			more[loop], added = append(more[loop], blocks...), true
		}
	}
	return added
}

// around reports whether a branch to b from a loop stays in the body that has the loop.
func (s *structurizer) around(loop, b ir.Block) bool {
	return s.level(b) == s.loops.Parent[loop] || b == s.loops.Parent[loop]
}

func (s *structurizer) movable(root ir.Block) bool {
	return !s.ofBlock[root].convergent && s.g.Weight(root) <= maxSideExit
}

// mainExit is the root that had best follow the loop, or None if that is a block further on.
func (s *structurizer) mainExit(loop ir.Block, roots []ir.Block) ir.Block {
	g := &s.g
	heaviest, leaving, last := cfg.None, cfg.None, cfg.None
	for _, root := range roots {
		if !s.around(loop, root) {
			continue
		}
		if !s.movable(root) {
			return root
		}
		leaves, feeds := false, false
		for _, to := range s.frontiers.Of(root) {
			if to != root {
				feeds = feeds || g.Dominates(loop, to)
				leaves = leaves || !g.Dominates(loop, to) && s.around(loop, to)
			}
		}
		switch {
		case feeds:
		case leaves && leaving != cfg.None:
			return cfg.None
		case leaves:
			leaving = root
		case slices.Contains(g.Succs(g.Idom[root]), loop) && s.ofBlock[loop].latches == 1:
			last = root // only a latch that leaves for the merge can be in a continue construct
		case heaviest == cfg.None || g.Weight(root) >= g.Weight(heaviest):
			heaviest = root
		}
	}
	for _, root := range [...]ir.Block{leaving, last} {
		if root != cfg.None {
			return root
		}
	}
	return heaviest
}

// chooseContinues makes the end of a loop's body its continue construct where that spares a guard,
// as it does for the step of a for loop that has a continue statement.
func (s *structurizer) chooseContinues() {
	g := &s.g
	for _, header := range g.Order {
		if s.ofBlock[header].latches != 1 {
			continue
		}
		latch := g.Latches(header)[0]
		inside := func(b ir.Block) bool { return b != header && s.level(b) == header }
		if !s.isPlainLatch(latch, header) || slices.ContainsFunc(g.Succs(latch), inside) {
			continue
		}
		region := []ir.Block{latch}
		for first := latch; s.loops.Of[first] == header && first != header; first = g.Idom[first] {
			region = s.closedRegion(region, first)
			if region == nil {
				break
			}
			if s.crossed(first) {
				s.ofBlock[header].again = first
			}
		}
		s.ofBlock[s.ofBlock[header].again].apart = s.ofBlock[header].again != header
	}
}

// isPlainLatch reports whether a latch can branch back without a merge of its own.
func (s *structurizer) isPlainLatch(latch, header ir.Block) bool {
	return s.loops.Of[latch] == header && s.F.Insts[s.F.Terminator(latch)].Op != ir.Switch && !s.isHinted(latch)
}

func (s *structurizer) isHinted(b ir.Block) bool {
	return s.F.Attachments(s.F.Terminator(b)).Find(abi.BranchHint) != 0
}

// closedRegion extends a region, which starts with a latch, by the paths from first to it. It is nil
// unless the region is small and simple, and only the latch leaves it.
func (s *structurizer) closedRegion(region []ir.Block, first ir.Block) []ir.Block {
	for i := 0; i < len(region); i++ {
		for _, pred := range s.g.Preds(region[i]) {
			if region[i] == first || slices.Contains(region, pred) {
				continue
			}
			region = append(region, pred)
			if len(region) > maxContinue || s.loops.Of[pred] != s.loops.Of[first] || s.hasConvergent(pred) {
				return nil
			}
		}
	}
	for _, b := range region[1:] {
		if slices.ContainsFunc(s.g.Succs(b), func(to ir.Block) bool { return !slices.Contains(region, to) }) {
			return nil
		}
	}
	return region
}
