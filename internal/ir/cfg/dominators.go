package cfg

import "github.com/llspv/llspv/internal/ir"

// semiNCA finds immediate dominators by Georgiadis's variant of Lengauer and Tarjan's algorithm.
// Vertices are numbered from 1 in depth-first preorder.
type semiNCA struct {
	number   []int32 // by block; zero if unreachable
	vertices []vertex
	path     []int32
}

type vertex struct {
	block                      ir.Block
	ancestor, idom, semi, best int32
	// jump is a dominator at a distance from Myers's skew-binary scheme, which makes a climb of the tree logarithmic.
	jump, depth int32
}

func (s *semiNCA) reset(blocks int) {
	s.number = ir.Zeroed(s.number, blocks)
	s.vertices = ir.Zeroed(s.vertices, blocks+1)[:1]
}

func (s *semiNCA) add(b ir.Block, parent int32) {
	n := int32(len(s.vertices))
	s.number[b] = n
	s.vertices = append(s.vertices, vertex{block: b, ancestor: parent, idom: parent, semi: n, best: n})
}

func (s *semiNCA) solve(g *Graph) {
	vs := s.vertices
	for w := int32(len(vs)) - 1; w > 1; w-- {
		for _, pred := range g.Preds(vs[w].block) {
			if v := s.number[pred]; v != 0 {
				vs[w].semi = min(vs[w].semi, s.lowest(v, w))
			}
		}
		vs[w].best = vs[w].semi
	}
	vs[1].jump = 1
	for w := 2; w < len(vs); w++ {
		v := &vs[w]
		for v.idom > v.semi {
			if above := &vs[v.idom]; above.jump > v.semi {
				v.idom = above.jump
			} else {
				v.idom = above.idom
			}
		}
		parent := &vs[v.idom]
		g.Idom[v.block], v.depth, v.jump = parent.block, parent.depth+1, v.idom
		if far := &vs[parent.jump]; parent.depth-far.depth == far.depth-vs[far.jump].depth {
			v.jump = far.jump
		}
	}
}

// lowest is the least semidominator on the tree path up from v among vertices above done,
// or v itself if it is not one of them. It compresses the path.
func (s *semiNCA) lowest(v, done int32) int32 {
	vs := s.vertices
	if v <= done {
		return v
	}
	s.path = s.path[:0]
	for u := v; vs[u].ancestor > done; u = vs[u].ancestor {
		s.path = append(s.path, u)
	}
	for i := len(s.path) - 1; i >= 0; i-- {
		u := &vs[s.path[i]]
		u.best, u.ancestor = min(u.best, vs[u.ancestor].best), vs[u.ancestor].ancestor
	}
	return vs[v].best
}
