package cfg

import (
	"slices"

	"github.com/llspv/llspv/internal/base/unionfind"
	"github.com/llspv/llspv/internal/ir"
)

// Loops is the nest of natural loops. A loop is named by its header.
type Loops struct {
	// Of is the innermost loop of a block, which for a header is its own; Parent is the loop around a loop.
	Of, Parent []ir.Block
	depth      []int32 // by header
}

// Latches yields the blocks that branch back to a header, once for each edge.
func (g *Graph) Latches(header ir.Block) []ir.Block {
	var latches []ir.Block
	for _, pred := range g.Preds(header) {
		if g.Reachable(pred) && g.Dominates(header, pred) {
			latches = append(latches, pred)
		}
	}
	return latches
}

// Loops finds the natural loops. If more is not nil, it names further blocks, dominated by
// a header, that are to be part of its loop along with the paths to them.
func (g *Graph) Loops(more map[ir.Block][]ir.Block) Loops {
	l := Loops{Of: slices.Repeat([]ir.Block{None}, len(g.Rank)), Parent: slices.Repeat([]ir.Block{None}, len(g.Rank))}
	// The root of a header's set is the outermost loop found so far around it.
	nests := unionfind.New[ir.Block](len(g.Rank))
	for _, header := range slices.Backward(g.Order) {
		pending := g.Latches(header)
		if len(pending) == 0 {
			continue
		}
		l.Of[header] = header
		for pending = append(pending, more[header]...); len(pending) > 0; {
			b := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			switch {
			case !g.Reachable(b):
				continue
			case l.Of[b] == None:
				l.Of[b] = header
			default:
				b = nests.Find(l.Of[b])
				if b == header {
					continue
				}
				l.Parent[b] = header
				nests.Merge(header, b)
			}
			pending = append(pending, g.Preds(b)...)
		}
	}
	l.depth = make([]int32, len(g.Rank))
	for _, header := range g.Order {
		if outer := l.Parent[header]; outer != None {
			l.depth[header] = l.depth[outer] + 1
		}
	}
	return l
}

// Contains reports whether b is in the loop, or in one inside it. Every block is in None.
func (l *Loops) Contains(loop, b ir.Block) bool {
	if loop == None {
		return true
	}
	inner := l.Of[b]
	for inner != None && l.depth[inner] > l.depth[loop] {
		inner = l.Parent[inner]
	}
	return inner == loop
}
