package structure

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
)

// node is a block's place in the tree that is laid out. That is the dominator tree, except that a
// block outside the loop of its dominator is a child of the loop.
type node struct {
	// children follow the block, and exits the loop that it heads; both in reverse postorder.
	children, exits []ir.Block
	// entries counts the blocks that branch here, but for the latches.
	entries, latches int32
	// arm is a child whose one predecessor is its parent.
	arm bool
	// apart is a child that has a place of its own, as a continue target or as a case that another falls into.
	apart bool
	// convergent says that the block or one that it dominates has an operation that can observe divergence.
	convergent bool
	// follower is the first join that comes after the block's branch.
	follower ir.Block
	// again is, for a header, the target of a continue: the first block of the continue construct, or the header.
	again ir.Block
	// start and end are the blocks of the layout that take this block's phis and its terminator.
	start, end ir.Block
}

// plant builds the tree for the current loops.
func (s *structurizer) plant() {
	g := &s.g
	s.ofBlock = ir.Zeroed(s.ofBlock, len(g.Rank))
	depth := make([]uint16, len(g.Rank))
	for _, b := range g.Order[1:] {
		n, level := &s.ofBlock[b], s.level(b)
		for _, pred := range s.distinct(g.Preds(b)) {
			if g.Dominates(b, pred) {
				n.latches++
			} else {
				n.entries++
			}
		}
		n.again = b
		if n.latches > 0 && level != cfg.None {
			depth[b] = depth[level] + 1
			diag.Limit(s.position(b), "the nesting depth of loops", uint64(depth[b])+1, spirv.MaxNesting)
		}
		parent := g.Idom[b]
		if s.loops.Of[parent] == level {
			n.arm, s.ofBlock[parent].children = n.entries == 1, append(s.ofBlock[parent].children, b)
			continue
		}
		for parent = s.loops.Of[parent]; s.loops.Parent[parent] != level; {
			parent = s.loops.Parent[parent]
		}
		s.ofBlock[parent].exits = append(s.ofBlock[parent].exits, b)
	}
	// Until a block's turn comes, its follower is what comes after all that is below it.
	s.ofBlock[g.Order[0]].follower = cfg.None
	for _, b := range g.Order {
		n := &s.ofBlock[b]
		for _, list := range [...][]ir.Block{n.exits, n.children} {
			for _, child := range slices.Backward(list) {
				if !s.ofBlock[child].arm {
					s.ofBlock[child].follower, n.follower = n.follower, child
				}
			}
		}
		for _, child := range n.children {
			if s.ofBlock[child].arm {
				s.ofBlock[child].follower = n.follower
			}
		}
	}
}

func (s *structurizer) position(b ir.Block) diag.Pos { return s.F.Insts[s.F.Terminator(b)].Pos }

// crossed reports whether an edge to a join would be pending at another join, which would need a guard.
func (s *structurizer) crossed(join ir.Block) bool {
	return s.ofBlock[join].entries > 1 &&
		slices.ContainsFunc(s.g.Preds(join), func(pred ir.Block) bool { return s.ofBlock[pred].follower != join })
}

// splitExits gives each predecessor its own copy of a block that only returns, where sharing it
// would cost a guard. It reports whether it made any.
func (s *structurizer) splitExits() bool {
	f := s.F
	routes := detours{}
	for _, b := range s.g.Order {
		if len(s.g.Succs(b)) > 0 || !s.crossed(b) || slices.ContainsFunc(f.Blocks[b].Insts, func(v ir.Value) bool {
			op := f.Insts[v].Op
			return op != ir.Phi && op != ir.Converge && !op.IsDebug() && !op.IsTerminator()
		}) {
			continue
		}
		exit := f.Insts[f.Terminator(b)]
		result := f.Args(&exit)
		var carried map[ir.Block]ir.Value
		if len(result) > 0 && slices.Contains(f.Phis(b), result[0]) {
			carried = map[ir.Block]ir.Value{}
			for edge := range slices.Chunk(f.Operands(result[0]), 2) {
				carried[edge[1].Block()] = edge[0]
			}
		}
		s.Pos, s.Loc = exit.Pos, exit.Loc
		for _, pred := range s.distinct(s.g.Preds(b)) {
			own := f.NewBlock("")
			s.Start(own)
			routes[[2]ir.Block{pred, b}] = own
			if carried != nil {
				result = []ir.Value{carried[pred]}
			}
			s.Emit(exit, result...)
		}
	}
	if len(routes) == 0 {
		return false
	}
	s.Close()
	routes.apply(f, s.g.Order)
	return true
}
