package cfg

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// Tidy removes f's unreachable blocks, and puts each of the rest after its dominators. The order
// that they have is kept if it does that. The graph must be f's; its dominators stay true.
func (g *Graph) Tidy(f *ir.Func) {
	if len(g.Order) < len(f.Order) {
		f.Order = slices.DeleteFunc(f.Order, func(b ir.Block) bool { return !g.Reachable(b) })
		for _, b := range f.Order {
			if slices.ContainsFunc(g.Preds(b), func(pred ir.Block) bool { return !g.Reachable(pred) }) {
				KeepIncoming(f, b, g.Reachable)
			}
		}
	}
	g.placed = ir.Zeroed(g.placed, len(f.Blocks))
	for _, b := range f.Order {
		g.placed[b] = true
		if g.Idom[b] != None && !g.placed[g.Idom[b]] {
			copy(f.Order, g.Order)
			return
		}
	}
}

// KeepIncoming drops from a block's phis the entries of the predecessors for which keep is false.
func KeepIncoming(f *ir.Func, b ir.Block, keep func(pred ir.Block) bool) {
	for _, phi := range f.Phis(b) {
		args := f.Operands(phi)
		kept := args[:0]
		for i := 0; i < len(args); i += 2 {
			if keep(args[i+1].Block()) {
				kept = append(kept, args[i], args[i+1])
			}
		}
		f.SetOperands(phi, kept...)
	}
}

// Components calls visit for each set of blocks, among those given, that all lie on a cycle through one
// another. Edges count only where follow is true. This is Tarjan's algorithm.
func (g *Graph) Components(blocks []ir.Block, follow func(to ir.Block) bool, visit func(component []ir.Block)) {
	const done = 1 << 30
	index, low := make(map[ir.Block]int, len(blocks)), make(map[ir.Block]int, len(blocks))
	var stack []ir.Block
	var frames []frame
	enter := func(b ir.Block) {
		index[b] = len(index) + 1
		low[b], stack, frames = index[b], append(stack, b), append(frames, frame{b, int32(len(g.Succs(b)))})
	}
	for _, root := range blocks {
		if index[root] != 0 {
			continue
		}
		for enter(root); len(frames) > 0; {
			top := &frames[len(frames)-1]
			b := top.block
			if top.left > 0 {
				top.left--
				if next := g.Succs(b)[top.left]; follow(next) && index[next] == 0 {
					enter(next)
				} else if follow(next) {
					low[b] = min(low[b], index[next])
				}
				continue
			}
			frames = frames[:len(frames)-1]
			if low[b] < index[b] {
				parent := frames[len(frames)-1].block
				low[parent] = min(low[parent], low[b])
				continue
			}
			first := len(stack) - 1
			for stack[first] != b {
				first--
			}
			for _, member := range stack[first:] {
				index[member] = done
			}
			if first < len(stack)-1 || follow(b) && slices.Contains(g.Succs(b), b) {
				visit(slices.Clone(stack[first:]))
			}
			stack = stack[:first]
		}
	}
}
