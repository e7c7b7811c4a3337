package cfg

import (
	"cmp"
	"slices"
	"sort"

	"github.com/llspv/llspv/internal/ir"
)

// Def is the value that a variable has at the end of a block.
type Def struct {
	Block ir.Block
	Value ir.Value
}

// SSA gives the values of variables, one variable at a time. It marks the iterated dominance frontier
// of the definitions as Cytron does, but makes a phi there only once a value is asked for that needs it.
type SSA struct {
	// Work counts the steps taken and the phi operands made.
	Work int
	// Made lists the phis of the current variable, each with its block.
	Made []Def

	b         *ir.Builder
	g         *Graph
	frontiers Frontiers
	t         ir.Type
	marks     []mark // by block
	marked    []ir.Block
	spans     []span
	open      []ir.Block
	all       []Def
}

type mark struct {
	marked, joins bool
	phi, last     ir.Value
}

// span says that from a time in the walk of the dominator tree on, block is the nearest marked dominator.
type span struct {
	from  int32
	block ir.Block
}

// Begin starts on b.F, whose graph g is. The blocks must keep their edges until End.
func (s *SSA) Begin(b *ir.Builder, g *Graph) {
	s.b, s.g, s.Work = b, g, 0
	s.frontiers.Compute(g)
	s.marks, s.marked, s.all = ir.Zeroed(s.marks, len(g.Rank)), s.marked[:0], s.all[:0]
}

// Variable turns to a variable with these definitions; of two in one block the later counts.
// If uses is not empty, the caller vouches that it lists the blocks that will be asked about, and that
// the variable is dead on entry to any block that dominates those and all the definitions.
func (s *SSA) Variable(t ir.Type, defs []Def, uses []ir.Block) {
	g := s.g
	for _, b := range s.marked {
		s.marks[b] = mark{}
	}
	s.t, s.marked, s.Made = t, s.marked[:0], s.Made[:0]
	first, last := int32(len(g.Rank)), int32(0)
	for _, def := range defs {
		s.mark(def.Block).last = def.Value
		first, last = min(first, g.enter[def.Block]), max(last, g.enter[def.Block])
	}
	for _, b := range uses {
		first, last = min(first, g.enter[b]), max(last, g.enter[b])
	}
	dead := func(b ir.Block) bool { return len(uses) > 0 && g.enter[b] <= first && last < g.leave[b] }
	steps := 0
	for i := 0; i < len(s.marked); i++ {
		if dead(s.marked[i]) {
			continue
		}
		s.frontiers.take(s.marked[i], func(join ir.Block) {
			steps++
			if !dead(join) {
				s.mark(join).joins = true
			}
		})
	}
	s.frontiers.restore()
	s.charge(steps)
	s.index()
}

func (s *SSA) charge(steps int) {
	s.Work += steps
	if steps >= 16 {
		s.b.Charge(s.b.F.Pos, uint64(steps/16))
	}
}

func (s *SSA) mark(b ir.Block) *mark {
	if !s.marks[b].marked {
		s.marks[b].marked = true
		s.marked = append(s.marked, b)
	}
	return &s.marks[b]
}

func (s *SSA) index() {
	g := s.g
	slices.SortFunc(s.marked, func(a, b ir.Block) int { return cmp.Compare(g.enter[a], g.enter[b]) })
	s.spans, s.open = append(s.spans[:0], span{0, None}), append(s.open[:0], None)
	closeBefore := func(time int32) {
		for top := len(s.open) - 1; top > 0 && g.leave[s.open[top]] <= time; top-- {
			s.spans, s.open = append(s.spans, span{g.leave[s.open[top]], s.open[top-1]}), s.open[:top]
		}
	}
	for _, b := range s.marked {
		closeBefore(g.enter[b])
		s.spans, s.open = append(s.spans, span{g.enter[b], b}), append(s.open, b)
	}
	closeBefore(int32(len(g.Rank)))
}

// AtStart is the variable's value on entry to a reachable block; undef where nothing has defined it.
func (s *SSA) AtStart(b ir.Block) ir.Value {
	if s.marks[b].joins {
		made := len(s.Made)
		return s.complete(made, s.phi(b))
	}
	return s.AtEnd(s.g.Idom[b])
}

// AtEnd is the variable's value at the end of a reachable block.
func (s *SSA) AtEnd(b ir.Block) ir.Value {
	made := len(s.Made)
	return s.complete(made, s.find(b))
}

func (s *SSA) find(b ir.Block) ir.Value {
	if b != None {
		b = s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].from > s.g.enter[b] })-1].block
	}
	switch {
	case b == None:
		return s.b.Undef(s.t)
	case s.marks[b].last != 0:
		return s.marks[b].last
	}
	return s.phi(b)
}

func (s *SSA) phi(b ir.Block) ir.Value {
	m := &s.marks[b]
	if m.phi == 0 {
		m.phi = s.b.Make(ir.Inst{Op: ir.Phi, Type: s.t})
		s.b.F.Insts[m.phi].Loc = 0
		s.Made, s.all = append(s.Made, Def{b, m.phi}), append(s.all, Def{b, m.phi})
	}
	return m.phi
}

// complete gives their operands to the phis from Made[from] on, and returns result.
func (s *SSA) complete(from int, result ir.Value) ir.Value {
	var args []ir.Value
	for i := from; i < len(s.Made); i++ {
		args = args[:0]
		for _, pred := range s.g.Preds(s.Made[i].Block) {
			args = append(args, s.find(pred), pred.Value())
		}
		s.b.F.SetOperands(s.Made[i].Value, args...)
		s.charge(len(args) / 2)
	}
	return result
}

// End puts the phis made since Begin, or since the last End, into their blocks.
func (s *SSA) End() {
	Insert(s.b.F, s.all, func(b ir.Block) int { return len(s.b.F.Phis(b)) })
	s.all = s.all[:0]
}

// Insert puts instructions into blocks, at the place that at gives for each block. It sorts insts.
func Insert(f *ir.Func, insts []Def, at func(ir.Block) int) {
	slices.SortStableFunc(insts, func(a, b Def) int { return cmp.Compare(a.Block, b.Block) })
	var group []ir.Value
	for i, in := range insts {
		group = append(group, in.Value)
		if i+1 == len(insts) || insts[i+1].Block != in.Block {
			f.Blocks[in.Block].Insts = slices.Insert(slices.Clip(f.Blocks[in.Block].Insts), at(in.Block), group...)
			group = group[:0]
		}
	}
}
