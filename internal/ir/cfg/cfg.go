// Package cfg analyses a function's control flow: predecessors, block order, dominators and loops.
package cfg

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// None stands for no block.
const None = ^ir.Block(0)

// Graph is a snapshot of a function's control flow. Its tables are indexed by block, and their
// memory is used again by the next Compute.
type Graph struct {
	// Order is the reachable blocks in reverse postorder, and Rank a block's place there, or -1.
	Order []ir.Block
	Rank  []int32
	// Idom is the immediate dominator; None for the entry and for unreachable blocks.
	Idom []ir.Block

	succs, preds, children adjacency
	enter, leave           []int32 // times in a walk of the dominator tree
	semi                   semiNCA
	frames                 []frame
	placed                 []bool
}

// adjacency holds a list of blocks for each block.
type adjacency struct {
	start []int32
	items []ir.Block
}

func (a *adjacency) of(b ir.Block) []ir.Block { return a.items[a.start[b]:a.start[b+1]:a.start[b+1]] }

// fill makes the lists from pairs of owner and item, which it asks for twice.
func (a *adjacency) fill(blocks int, pairs func(yield func(owner, item ir.Block))) {
	a.start = ir.Zeroed(a.start, blocks+2)
	pairs(func(owner, _ ir.Block) { a.start[owner+2]++ })
	for i := 2; i < len(a.start); i++ {
		a.start[i] += a.start[i-1]
	}
	a.items = ir.Zeroed(a.items, int(a.start[blocks+1]))
	pairs(func(owner, item ir.Block) {
		a.items[a.start[owner+1]] = item
		a.start[owner+1]++
	})
}

// Succs has an entry for each edge, in the order of the terminator's operands.
func (g *Graph) Succs(b ir.Block) []ir.Block { return g.succs.of(b) }

// Preds has an entry for each edge, unreachable ones too; those from one block are together.
func (g *Graph) Preds(b ir.Block) []ir.Block { return g.preds.of(b) }

// Children are the blocks that b immediately dominates, in reverse postorder.
func (g *Graph) Children(b ir.Block) []ir.Block { return g.children.of(b) }

func (g *Graph) Reachable(b ir.Block) bool { return g.Rank[b] >= 0 }

// Dominates is for reachable blocks. A block dominates itself.
func (g *Graph) Dominates(a, b ir.Block) bool {
	return g.enter[a] <= g.enter[b] && g.leave[b] <= g.leave[a]
}

// Weight is the number of blocks that b dominates.
func (g *Graph) Weight(b ir.Block) int { return int(g.leave[b] - g.enter[b]) }

// Compute analyses f, each of whose blocks must end in a terminator.
func (g *Graph) Compute(f *ir.Func) {
	n := len(f.Blocks)
	edges := func(yield func(from, to ir.Block)) {
		for _, b := range f.Order {
			for _, arg := range f.Operands(f.Terminator(b)) {
				if arg.IsBlock() {
					yield(b, arg.Block())
				}
			}
		}
	}
	g.succs.fill(n, edges)
	g.preds.fill(n, func(yield func(owner, item ir.Block)) {
		for _, b := range f.Order {
			for _, to := range g.Succs(b) {
				yield(to, b)
			}
		}
	})
	g.search(f.Order[0], n)
	g.dominate(n)
}

type frame struct {
	block ir.Block
	left  int32 // successors not yet tried
}

// search walks depth first. It takes the last successor first, so that Order has them as they are written.
func (g *Graph) search(entry ir.Block, n int) {
	s := &g.semi
	s.reset(n)
	g.Order = g.Order[:0]
	visit := func(b ir.Block, parent int32) {
		s.add(b, parent)
		g.frames = append(g.frames, frame{b, int32(len(g.Succs(b)))})
	}
	for visit(entry, 0); len(g.frames) > 0; {
		top := &g.frames[len(g.frames)-1]
		if top.left == 0 {
			g.Order = append(g.Order, top.block)
			g.frames = g.frames[:len(g.frames)-1]
			continue
		}
		top.left--
		if next := g.Succs(top.block)[top.left]; s.number[next] == 0 {
			visit(next, s.number[top.block])
		}
	}
	slices.Reverse(g.Order)
	g.Rank = ir.Zeroed(g.Rank, n)
	for i := range g.Rank {
		g.Rank[i] = -1
	}
	for i, b := range g.Order {
		g.Rank[b] = int32(i)
	}
}

func (g *Graph) dominate(n int) {
	g.Idom = ir.Zeroed(g.Idom, n)
	for i := range g.Idom {
		g.Idom[i] = None
	}
	g.semi.solve(g)
	g.children.fill(n, func(yield func(owner, item ir.Block)) {
		for _, b := range g.Order[1:] {
			yield(g.Idom[b], b)
		}
	})
	// A subtree takes up as many times as it has blocks, so no walk is needed.
	g.enter, g.leave = ir.Zeroed(g.enter, n), ir.Zeroed(g.leave, n)
	for _, b := range slices.Backward(g.Order) {
		g.leave[b]++
		if g.Idom[b] != None {
			g.leave[g.Idom[b]] += g.leave[b]
		}
	}
	for _, b := range g.Order {
		g.leave[b] += g.enter[b]
		next := g.enter[b] + 1
		for _, child := range g.Children(b) {
			g.enter[child] = next
			next += g.leave[child]
		}
	}
}
