package cfg

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
)

// Frontiers finds a block's dominance frontier: the blocks that it reaches first without dominating them strictly.
// All frontiers together can be quadratic in size, so each is found when it is asked for, in logarithmic time a member.
//
// The edges stand in the order of their sources in the dominator tree, so those from the blocks that b dominates are
// together. An edge's target is in b's frontier if its immediate dominator comes before b, and the edge is the first
// there to say so if the previous edge to that target does too. A tree of minima finds such edges in a range.
type Frontiers struct {
	g       *Graph
	first   []int32    // by time in the walk of the dominator tree: the first edge from then on
	targets []ir.Block // by edge
	// least has a leaf for each edge, with the later of those two times. Node n is the minimum of 2n and 2n+1.
	least  []int32
	hidden []leaf
}

type leaf struct{ node, time int32 }

// Compute prepares for the frontiers in g, which must not change while they are used.
func (d *Frontiers) Compute(g *Graph) {
	byTime, previous := make([]ir.Block, len(g.Order)), make([]int32, len(g.Rank))
	for _, b := range g.Order {
		byTime[g.enter[b]] = b
	}
	d.g, d.first, d.targets, d.hidden = g, d.first[:0], d.targets[:0], d.hidden[:0]
	var times []int32
	for time, from := range byTime {
		d.first = append(d.first, int32(len(d.targets)))
		for _, to := range g.Succs(from) {
			if g.Idom[to] != from {
				d.targets, times = append(d.targets, to), append(times, max(g.enter[g.Idom[to]], previous[to]))
				previous[to] = int32(time)
			}
		}
	}
	d.first = append(d.first, int32(len(d.targets)))
	d.least = ir.Zeroed(d.least, 2*len(times))
	copy(d.least[len(times):], times)
	for n := len(times) - 1; n > 0; n-- {
		d.least[n] = min(d.least[2*n], d.least[2*n+1])
	}
}

// Of is the frontier of a reachable block.
func (d *Frontiers) Of(b ir.Block) (frontier []ir.Block) {
	d.search(b, func(node int32) { frontier = append(frontier, d.target(node)) })
	return frontier
}

// take is Of for a union of frontiers: it does not follow an edge again until restore is called.
func (d *Frontiers) take(b ir.Block, visit func(ir.Block)) {
	d.search(b, func(node int32) {
		d.hidden = append(d.hidden, leaf{node, d.least[node]})
		d.set(leaf{node, math.MaxInt32})
		visit(d.target(node))
	})
}

func (d *Frontiers) restore() {
	for _, l := range d.hidden {
		d.set(l)
	}
	d.hidden = d.hidden[:0]
}

func (d *Frontiers) target(node int32) ir.Block { return d.targets[int(node)-len(d.targets)] }

func (d *Frontiers) set(l leaf) {
	for n, time := l.node, l.time; n > 0 && d.least[n] != time; n /= 2 {
		d.least[n] = time
		time = min(time, d.least[n^1])
	}
}

func (d *Frontiers) search(b ir.Block, found func(node int32)) {
	time, leaves := d.g.enter[b], int32(len(d.targets))
	for low, high := leaves+d.first[time], leaves+d.first[d.g.leave[b]]; low < high; low, high = (low+1)/2, high/2 {
		if low%2 == 1 {
			d.descend(low, time, found)
		}
		if high%2 == 1 {
			d.descend(high-1, time, found)
		}
	}
}

func (d *Frontiers) descend(node, before int32, found func(node int32)) {
	switch {
	case d.least[node] >= before:
	case int(node) >= len(d.targets):
		found(node)
	default:
		d.descend(2*node, before, found)
		d.descend(2*node+1, before, found)
	}
}
