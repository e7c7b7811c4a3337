package structure

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// terminate lays out b's terminator. It returns the arm that is to go on in the open block, or None.
func (s *structurizer) terminate(b ir.Block, in scope) (arm ir.Block, pending int32) {
	v := s.F.Terminator(b)
	s.Pos, s.Loc = s.F.Insts[v].Pos, s.F.Insts[v].Loc
	switch targets := s.distinct(s.g.Succs(b)); {
	case len(targets) == 0:
		s.Keep(v)
		return cfg.None, 0
	case len(targets) == 1:
		return s.edge(targets[0], in)
	case s.F.Insts[v].Op == ir.CondBr:
		return s.twoWays(b, v, in)
	default:
		return cfg.None, s.manyWays(b, v, targets, in)
	}
}

// jump is where an edge goes if it is a break or a continue, and what counts those; else None and nil.
func (s *structurizer) jump(to ir.Block, in scope) (ir.Block, *int32) {
	switch {
	case in.loop != nil && to == in.loop.again:
		return in.loop.repeat, &in.loop.continues
	case in.loop != nil && s.level(to) != in.loop.header:
		return in.loop.merge, &in.loop.breaks
	case in.inCase != nil && to != in.inCase.fallsTo && !s.g.Dominates(in.inCase.root, to):
		return in.inCase.merge, &in.inCase.breaks
	}
	return cfg.None, nil
}

func (s *structurizer) isJump(to ir.Block, in scope) bool {
	target, _ := s.jump(to, in)
	return target != cfg.None
}

// take notes that the open block ends in a jump, and returns its target.
func (s *structurizer) take(to ir.Block, in scope) ir.Block {
	target, count := s.jump(to, in)
	*count++
	if in.loop == nil || to != in.loop.again {
		s.setNext(s.Block(), to)
	}
	return target
}

// edge lays out an edge that the open block always takes.
func (s *structurizer) edge(to ir.Block, in scope) (arm ir.Block, pending int32) {
	switch {
	case s.isJump(to, in):
		s.Branch(s.take(to, in))
		return cfg.None, 0
	case s.isArm(to, in):
		return to, 0
	}
	s.setNext(s.Block(), to)
	return cfg.None, 1
}

// layOutEdge lays out an edge of a construct in scope in, and what is below it, in a new block.
func (s *structurizer) layOutEdge(to ir.Block, in scope, merge ir.Block) (start ir.Block, pending int32) {
	start = s.open()
	arm, pending := s.edge(to, in)
	if arm != cfg.None {
		pending = s.sequence(arm, s.deeper(in))
	}
	if pending > 0 {
		s.Branch(merge)
	}
	return start, pending
}

// twoWays lays out a conditional branch. If one side never comes back, the other follows the
// construct instead of nesting in it, so the side that is likelier not to is laid out first.
func (s *structurizer) twoWays(b ir.Block, v ir.Value, in scope) (arm ir.Block, pending int32) {
	targets := s.g.Succs(b)
	rank := func(to ir.Block) int {
		switch {
		case s.isJump(to, in):
			return 0
		case s.isArm(to, in):
			return s.g.Weight(to)
		}
		return len(s.ofBlock)
	}
	side := 0
	if rank(targets[1]) < rank(targets[0]) {
		side = 1
	}
	first, second := targets[side], targets[1-side]
	point := func(side int, to ir.Block) { s.F.Operands(v)[1+side] = to.Value() }
	s.Keep(v)
	if s.isJump(first, in) && !s.isHinted(b) {
		point(side, s.take(first, in))
		// Only one of the two may need next.
		if s.isJump(second, in) && in.loop != nil && (first == in.loop.again || second == in.loop.again) {
			point(1-side, s.take(second, in))
			return cfg.None, 0
		}
		point(1-side, s.open())
		return s.edge(second, in)
	}
	header, merge := s.Block(), s.head()
	start, pending := s.layOutEdge(first, in, merge)
	point(side, start)
	point(1-side, merge)
	switch {
	case pending == 0:
		s.Start(merge)
		return s.edge(second, in)
	case s.isArm(second, in):
		start, more := s.layOutEdge(second, in, merge)
		point(1-side, start)
		return cfg.None, s.meet(merge, pending+more)
	}
	s.setNext(header, second)
	return cfg.None, s.meet(merge, pending+1)
}

// manyWays lays out a switch. Every edge out of a case is a break, but for one into the case that it falls into.
func (s *structurizer) manyWays(b ir.Block, v ir.Value, targets []ir.Block, in scope) (pending int32) {
	f := s.F
	in.inCase = nil
	s.mergeSelectors(v, in)
	s.Keep(v)
	header, merge := s.Block(), s.head()
	fallsTo := s.fallThroughs(b, targets, in)
	starts := make(map[ir.Block]ir.Block, len(targets))
	places := make(map[ir.Block]int, len(targets))
	direct := slices.IndexFunc(targets, func(to ir.Block) bool { return !s.isArm(to, in) && !s.isJump(to, in) && !s.ofBlock[to].apart })
	for i, to := range targets {
		switch {
		case i == direct:
			s.setNext(header, to)
			starts[to], places[to] = merge, len(places)
			pending++
		case s.isJump(to, in) || !s.isArm(to, in) && !s.isFallenInto(b, to):
			start, more := s.layOutEdge(to, in, merge)
			starts[to], places[to], pending = start, len(places), pending+more
		case s.isArm(to, in):
			for start := f.NewBlock(""); to != cfg.None; {
				starts[to], places[to] = start, len(places)
				s.Start(start)
				inCase, falling := caseScope{root: to, fallsTo: cfg.None, merge: merge}, int32(0)
				if next, falls := fallsTo[to]; falls {
					inCase.fallsTo, falling, start = next, s.ofBlock[next].entries-1, f.NewBlock("")
				}
				more := s.sequence(to, s.deeper(scope{in.loop, &inCase, in.depth}))
				s.divide(more, falling, inCase.fallsTo, start, merge)
				to, pending = inCase.fallsTo, pending+more-falling+inCase.breaks
			}
		}
	}
	// A case must stand just before the one that it falls into.
	args := f.Operands(v)
	cases := slices.DeleteFunc(slices.Collect(slices.Chunk(args[2:], 2)), func(c []ir.Value) bool { return c[1] == args[1] })
	slices.SortStableFunc(cases, func(c, d []ir.Value) int { return cmp.Compare(places[c[1].Block()], places[d[1].Block()]) })
	laidOut := []ir.Value{args[0], starts[args[1].Block()].Value()}
	for _, c := range cases {
		laidOut = append(laidOut, c[0], starts[c[1].Block()].Value())
	}
	f.SetOperands(v, laidOut...)
	return s.meet(merge, pending)
}

func (s *structurizer) isFallenInto(b, to ir.Block) bool {
	return s.ofBlock[to].apart && s.g.Idom[to] == b
}

// fallThroughs finds the cases that only the switch in b and one other case lead to, and maps that one to them.
// Invocations need not reconverge at such a case, so it must have no convergent operation.
func (s *structurizer) fallThroughs(b ir.Block, targets []ir.Block, in scope) map[ir.Block]ir.Block {
	children := s.ofBlock[b].children
	lastJoin := cfg.None
	for _, child := range children {
		if n := &s.ofBlock[child]; !n.arm && !n.apart {
			lastJoin = child
		}
	}
	if lastJoin == cfg.None || in.flat() {
		return nil
	}
	beyond := func(to ir.Block) bool { return s.g.Idom[to] != b && !s.isJump(to, in) }
	feeders := map[ir.Block][]ir.Block{}
	// The last join is the merge block itself, unless some path passes it by.
	passed := slices.ContainsFunc(targets, beyond)
	for _, child := range children {
		frontier := s.frontiers.Of(child)
		s.Spend(uint64(len(frontier) / 16))
		for _, to := range frontier {
			if to != child {
				feeders[to], passed = append(feeders[to], child), passed || child != lastJoin && beyond(to)
			}
		}
	}
	isCase := make(map[ir.Block]bool, len(targets))
	for _, to := range targets {
		isCase[to] = s.ofBlock[to].arm
	}
	fallsTo := map[ir.Block]ir.Block{}
	for _, to := range children {
		n := &s.ofBlock[to]
		if _, isTarget := isCase[to]; isTarget && !n.apart && !n.convergent && len(feeders[to]) == 1 && (to != lastJoin || passed) {
			from := feeders[to][0]
			if _, taken := fallsTo[from]; isCase[from] && !taken {
				fallsTo[from], isCase[to], n.apart = to, true, true
			}
		}
		// An earlier join that is no case is on a path that passes the last one by.
		passed = passed || !n.arm && !n.apart
	}
	return fallsTo
}

// mergeSelectors makes a switch select on one value for each target, if a target that several values lead
// to has a convergent operation: SPIR-V only keeps invocations together that have the same selector.
func (s *structurizer) mergeSelectors(v ir.Value, in scope) {
	args := s.F.Operands(v)
	watches := func(to ir.Value) bool { return s.isArm(to.Block(), in) && s.ofBlock[to.Block()].convergent }
	needed, first := watches(args[1]), map[ir.Value]ir.Value{}
	for c := range slices.Chunk(args[2:], 2) {
		if first[c[1]] == 0 {
			first[c[1]] = c[0]
		}
		needed = needed || first[c[1]] != c[0] && watches(c[1])
	}
	if !needed || args[0].IsConst() {
		return
	}
	taken := map[ir.Value]bool{}
	for c := range slices.Chunk(args[2:], 2) {
		taken[c[0]] = c[1] != args[1]
	}
	t := s.TypeOf(args[0])
	selector := s.Zero(t)
	for n := range int64(len(taken)) {
		if taken[selector] {
			selector = s.Int(t, n+1)
		}
	}
	for c := range slices.Chunk(args[2:], 2) {
		if taken[c[0]] {
			selector = s.Select(s.Compare(ir.EQ, args[0], c[0]), first[c[1]], selector)
		}
	}
	s.F.Operands(v)[0] = selector
}
