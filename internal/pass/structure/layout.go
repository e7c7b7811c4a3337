package structure

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
)

// flatDepth is where nesting stops: from there on each block stands in the sequence under a guard of its own,
// and only loops go deeper.
const flatDepth = 512

// The functions of the layout write to the open block, and return the number of edges that are pending
// at its end. If that is zero, the block has been terminated.

// scope is what lies around the code being laid out.
type scope struct {
	loop *loopScope
	// inCase is the innermost case of a switch, if that is inside the innermost loop.
	inCase *caseScope
	depth  int
}

type loopScope struct {
	header, again     ir.Block // of the graph
	merge, repeat     ir.Block // of the layout: where a break and a continue go
	breaks, continues int32
}

type caseScope struct {
	root, fallsTo ir.Block // of the graph
	merge         ir.Block
	breaks        int32
}

func (in scope) flat() bool { return in.depth >= flatDepth }

func (s *structurizer) deeper(in scope) scope {
	in.depth++
	diag.Limit(s.Pos, "the nesting depth of structured control flow", uint64(in.depth), spirv.MaxNesting)
	return in
}

// layOutBody replaces the function's blocks by structured ones.
func (s *structurizer) layOutBody() {
	f := s.F
	f.Order = make([]ir.Block, 0, 2*len(f.Order))
	s.open()
	s.sequence(s.g.Order[0], scope{})
	s.Close()
	for _, b := range s.g.Order {
		for _, phi := range f.Phis(b) {
			for edge := range slices.Chunk(f.Operands(phi), 2) {
				edge[1] = s.ofBlock[edge[1].Block()].end.Value()
			}
			s.displaced = append(s.displaced, cfg.Def{Block: s.ofBlock[b].start, Value: phi})
		}
	}
}

func (s *structurizer) open() ir.Block {
	b := s.F.NewBlock("")
	s.Start(b)
	return b
}

// head makes the open block the header of a selection, and returns its merge block.
func (s *structurizer) head() ir.Block {
	merge := s.F.NewBlock("")
	s.F.Blocks[s.Block()].Merge = ir.Merge{Kind: ir.SelectionMerge, Block: merge}
	return merge
}

// meet opens a merge block at which so many edges are pending.
func (s *structurizer) meet(merge ir.Block, pending int32) int32 {
	s.Start(merge)
	if pending == 0 {
		s.Emit(ir.Inst{Op: ir.Unreachable, Type: ir.Void})
	}
	return pending
}

// sequence lays out first and all that is below it in the tree.
func (s *structurizer) sequence(first ir.Block, in scope) int32 {
	var joins []ir.Block // the next one last
	pending := s.place(first, in, &joins)
	for len(joins) > 0 {
		join := joins[len(joins)-1]
		joins = joins[:len(joins)-1]
		pending -= s.ofBlock[join].entries
		if pending == 0 {
			pending = s.place(join, in, &joins)
			continue
		}
		merge, body := s.head(), s.F.NewBlock("")
		s.guard(join, body, merge)
		s.Start(body)
		var more int32
		if in.flat() {
			more = s.place(join, s.deeper(in), &joins)
		} else {
			more = s.sequence(join, s.deeper(in))
		}
		if more > 0 {
			s.Branch(merge)
		}
		pending = s.meet(merge, pending+more)
	}
	return pending
}

// guard ends the open block with a branch on whether the pending edge leads to target.
func (s *structurizer) guard(target, yes, no ir.Block) {
	test := ir.Inst{Op: ir.ICmp, Type: ir.I1}
	test.SetPred(ir.EQ)
	matches := s.Emit(test, 0, s.label(target))
	s.guards = append(s.guards, cfg.Def{Block: s.Block(), Value: matches})
	s.BranchIf(matches, yes, no)
}

// divide sends some of the pending edges, those to target, one way and the rest another.
func (s *structurizer) divide(pending, some int32, target, yes, no ir.Block) {
	switch {
	case pending == 0:
	case some == pending:
		s.Branch(yes)
	case some == 0:
		s.Branch(no)
	default:
		s.guard(target, yes, no)
	}
}

func (s *structurizer) label(target ir.Block) ir.Value { return s.Word(uint32(s.g.Rank[target])) }

func (s *structurizer) setNext(at, target ir.Block) {
	s.nexts = append(s.nexts, cfg.Def{Block: at, Value: s.label(target)})
}

// place lays out b, and the arms that can follow it without nesting. It adds their joins to the list.
func (s *structurizer) place(b ir.Block, in scope, joins *[]ir.Block) (pending int32) {
	f := s.F
	for b != cfg.None {
		n := &s.ofBlock[b]
		below, next := n.children, cfg.None
		if n.latches == 0 {
			n.start = s.Block()
		}
		if n.latches > 0 && (in.loop == nil || in.loop.header != b) {
			below, pending = n.exits, s.layOutLoop(b, in)
		} else {
			if open := &f.Blocks[s.Block()]; open.Name == "" {
				open.Name = f.Blocks[b].Name
			}
			list := f.Blocks[b].Insts
			for _, v := range list[len(f.Phis(b)) : len(list)-1] {
				s.Keep(v)
			}
			n.end = s.Block()
			next, pending = s.terminate(b, in)
		}
		for _, child := range slices.Backward(below) {
			if !s.ofBlock[child].apart && !s.isArm(child, in) {
				*joins = append(*joins, child)
			}
		}
		b = next
	}
	return pending
}

func (s *structurizer) isArm(b ir.Block, in scope) bool { return s.ofBlock[b].arm && !in.flat() }

func (s *structurizer) layOutLoop(header ir.Block, outer scope) int32 {
	f, n := s.F, &s.ofBlock[header]
	s.Pos = s.position(header)
	n.start = f.NewBlock("")
	loop := &loopScope{header: header, again: n.again, merge: f.NewBlock(""), repeat: f.NewBlock("")}
	f.Blocks[n.start].Merge = ir.Merge{Kind: ir.LoopMerge, Block: loop.merge, Continue: loop.repeat, Hint: s.loopHint(header)}
	for _, next := range [...]ir.Block{n.start, f.NewBlock("")} {
		s.Branch(next)
		s.Start(next)
	}
	in := s.deeper(scope{loop: loop, depth: outer.depth})
	pending := s.sequence(header, in)
	repeating := n.latches - loop.continues
	if n.again != header {
		repeating = s.ofBlock[n.again].entries - loop.continues
	}
	s.divide(pending, repeating, n.again, loop.repeat, loop.merge)
	s.Start(loop.repeat)
	if n.again == header {
		s.Branch(n.start)
	} else {
		loop.again, loop.repeat = header, n.start
		s.sequence(n.again, in)
	}
	return s.meet(loop.merge, loop.breaks+pending-repeating)
}

func (s *structurizer) loopHint(header ir.Block) ir.Meta {
	for _, latch := range s.g.Latches(header) {
		if hint := s.F.Attachments(s.F.Terminator(latch)).Find("llvm.loop"); hint != 0 {
			return hint
		}
	}
	return 0
}
