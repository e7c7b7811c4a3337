package structure

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// maxCases is SPIR-V's limit on the cases of one switch.
const maxCases = 16383

// tangle is the blocks of one loop's body that lie on cycles with several entries, through one another.
type tangle struct{ component, level ir.Block }

// dispatcher becomes the one header of a tangle.
type dispatcher struct {
	block    ir.Block
	targets  []ir.Block
	incoming []ir.Value // the operands of the phi that picks a target
}

// untangle makes the graph reducible, and reports whether it had to. Every edge that enters a tangle,
// or runs backwards in it, goes through its dispatcher instead. What is left of the tangle has no cycle
// but its natural loops, so one round is enough.
func (s *structurizer) untangle() bool {
	f, g := s.F, &s.g
	var retreats []ir.Block
	for _, to := range g.Order {
		if slices.ContainsFunc(g.Preds(to), func(from ir.Block) bool { return g.Rank[from] >= g.Rank[to] && !g.Dominates(to, from) }) {
			retreats = append(retreats, to)
		}
	}
	if len(retreats) == 0 {
		return false
	}
	component := s.components()
	dispatchers := map[tangle]*dispatcher{}
	var all []*dispatcher
	for _, to := range retreats {
		if key := (tangle{component[to], s.level(to)}); dispatchers[key] == nil {
			dispatchers[key] = &dispatcher{block: f.NewBlock("dispatch")}
			all = append(all, dispatchers[key])
		}
	}
	routes := detours{}
	for _, to := range g.Order {
		d := dispatchers[tangle{component[to], s.level(to)}]
		if d == nil {
			continue
		}
		before := len(d.incoming)
		for _, from := range s.distinct(g.Preds(to)) {
			if !g.Dominates(to, from) && (g.Rank[from] > g.Rank[to] || component[from] != component[to] || from == s.level(to)) {
				via := f.NewBlock("")
				s.Start(via)
				s.Branch(d.block)
				routes[[2]ir.Block{from, to}], d.incoming = via, append(d.incoming, s.Word(uint32(len(d.targets))), via.Value())
			}
		}
		if len(d.incoming) > before {
			d.targets = append(d.targets, to)
			phis := f.Phis(to)
			for _, phi := range phis {
				s.displaced = append(s.displaced, cfg.Def{Block: to, Value: phi})
			}
			f.Blocks[to].Insts = f.Blocks[to].Insts[len(phis):]
		}
	}
	for _, d := range all {
		s.dispatch(d)
	}
	s.Close()
	routes.apply(f, g.Order)
	return true
}

// components names the strongly connected component of each block, in the graph without the back edges
// of natural loops. This is the second half of Kosaraju's algorithm.
func (s *structurizer) components() []ir.Block {
	component := slices.Repeat([]ir.Block{cfg.None}, len(s.g.Rank))
	var pending []ir.Block
	for _, root := range s.g.Order {
		if component[root] != cfg.None {
			continue
		}
		component[root] = root
		for pending = append(pending, root); len(pending) > 0; {
			b := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			for _, pred := range s.g.Preds(b) {
				if component[pred] == cfg.None && !s.g.Dominates(b, pred) {
					component[pred], pending = root, append(pending, pred)
				}
			}
		}
	}
	return component
}

func (s *structurizer) dispatch(d *dispatcher) {
	s.Start(d.block)
	which := s.Emit(ir.Inst{Op: ir.Phi, Type: ir.I32}, d.incoming...)
	last := len(d.targets) - 1
	for first := 0; ; first += maxCases {
		end, otherwise := last, d.targets[last]
		if last-first > maxCases {
			end, otherwise = first+maxCases, s.F.NewBlock("")
		}
		args := []ir.Value{which, otherwise.Value()}
		for i := first; i < end; i++ {
			args = append(args, s.Word(uint32(i)), d.targets[i].Value())
		}
		s.Emit(ir.Inst{Op: ir.Switch, Type: ir.Void}, args...)
		if end == last {
			return
		}
		s.Start(otherwise)
	}
}
