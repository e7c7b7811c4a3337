package structure

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// repairer restores SSA form once edges have been sent along other paths.
type repairer struct {
	*structurizer
	ssa   cfg.SSA
	homes []ir.Block // by value
	// nested says that the new paths only lead forwards and round the loops that there were.
	nested bool
	// budget bounds ssa.Work. Many values that are live across many joins would need a number of
	// phis that is the product of the two, so past it they are kept in variables of the function.
	budget      int
	first, last []cfg.Def // instructions for the start and the end of blocks
}

// use is an operand that its definition does not dominate.
type use struct {
	value, user ir.Value
	index       int
	block       ir.Block
}

func (s *structurizer) repair(nested bool) {
	f := s.F
	s.g.Compute(f)
	r := repairer{structurizer: s, nested: nested, budget: 1<<14 + 16*len(f.Insts)}
	s.Pos, s.Loc = f.Pos, 0
	r.ssa.Begin(s.Builder, &s.g)
	r.ssa.Variable(ir.I32, s.nexts, nil)
	for _, guard := range s.guards {
		next := r.ssa.AtEnd(guard.Block)
		f.Operands(guard.Value)[0] = next
	}
	for _, phi := range r.ssa.Made {
		f.SetName(phi.Value, "next")
	}
	for _, phi := range s.displaced {
		r.replacePhi(phi.Value, phi.Block)
	}
	r.flush()
	uses := r.strayUses()
	if r.remake(uses) {
		uses = r.strayUses()
	}
	r.reconnect(uses)

	// Each copy now dominates its uses, so the value that it copies does too.
	var copies ir.Replacements
	for _, phi := range s.displaced {
		copies.Set(phi.Value, f.Operands(phi.Value)[0])
	}
	copies.Apply(f)
	s.displaced = nil
}

// replacePhi turns a phi into a copy of a variable that its predecessors set.
func (r *repairer) replacePhi(phi ir.Value, block ir.Block) {
	f := r.F
	var defs []cfg.Def
	for edge := range slices.Chunk(f.Operands(phi), 2) {
		defs = append(defs, cfg.Def{Block: edge[1].Block(), Value: edge[0]})
	}
	x := r.read(phi, defs, []ir.Block{block})[0]
	f.Insts[phi].Op = ir.Bitcast
	f.SetOperands(phi, x)
	r.first = append(r.first, cfg.Def{Block: block, Value: phi})
}

// read gives the values, at the start of blocks, of a variable that stands for the instruction v.
func (r *repairer) read(v ir.Value, defs []cfg.Def, blocks []ir.Block) []ir.Value {
	f := r.F
	t := f.Insts[v].Type
	r.Pos = f.Insts[v].Pos
	values := make([]ir.Value, len(blocks))
	if r.ssa.Work > r.budget && !r.isOpaque(v) {
		alloca := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: r.AlignOf(t)}
		alloca.SetElem(t)
		variable := r.Make(alloca, r.Word(1))
		r.first = append(r.first, cfg.Def{Block: f.Order[0], Value: variable})
		for _, def := range defs {
			store := r.Make(ir.Inst{Op: ir.Store, Type: ir.Void, Align: alloca.Align}, def.Value, variable)
			r.last = append(r.last, cfg.Def{Block: def.Block, Value: store})
		}
		for i, block := range blocks {
			values[i] = r.Make(ir.Inst{Op: ir.Load, Type: t, Align: alloca.Align}, variable)
			r.first = append(r.first, cfg.Def{Block: block, Value: values[i]})
		}
		return values
	}
	if r.nested {
		r.ssa.Variable(t, defs, blocks)
	} else {
		r.ssa.Variable(t, defs, nil)
	}
	for i, block := range blocks {
		values[i] = r.ssa.AtStart(block)
	}
	for _, phi := range r.ssa.Made {
		f.SetName(phi.Value, f.NameOf(v))
	}
	return values
}

func (r *repairer) isOpaque(v ir.Value) bool {
	return r.Info(r.F.Insts[v].Type).Traits&(ir.HasPointer|ir.HasHandle) != 0
}

// flush puts the new instructions into their blocks.
func (r *repairer) flush() {
	f := r.F
	r.ssa.End()
	cfg.Insert(f, r.first, func(b ir.Block) int { return len(f.Phis(b)) })
	cfg.Insert(f, r.last, func(b ir.Block) int { return len(f.Blocks[b].Insts) - 1 })
	r.first, r.last = r.first[:0], r.last[:0]
}

// strayUses finds the uses that need repair. Debug records only lose their value.
func (r *repairer) strayUses() (uses []use) {
	f := r.F
	r.homes = cfg.Homes(f)
	for _, block := range f.Order {
		for _, v := range f.Blocks[block].Insts {
			in := &f.Insts[v]
			args := f.Args(in)
			for i, arg := range args {
				at := block
				if !arg.IsLocal() || in.Op == ir.Converge {
					continue
				}
				if in.Op == ir.Phi {
					at = args[i+1].Block()
				}
				switch {
				case r.g.Dominates(r.homes[arg], at):
				case in.Op.IsDebug():
					args[i] = r.Poison(ir.I32)
				default:
					uses = append(uses, use{arg, v, i, at})
				}
			}
		}
	}
	return uses
}

// remake computes pointers and handles again where they are used, as no phi may carry one.
// It reports whether there were any.
func (r *repairer) remake(uses []use) bool {
	f := r.F
	for i := 0; i < len(uses); i++ {
		u := uses[i]
		in := f.Insts[u.value]
		if !r.isOpaque(u.value) || in.HasEffect() || in.Op == ir.Phi || in.Op == ir.Alloca ||
			in.Op == ir.Load && r.Kind(in.Type) != ir.KindTarget || in.Op == ir.Bitcast && r.isCopy(u.value) {
			continue
		}
		r.Pos, r.Loc = in.Pos, in.Loc
		again := r.Make(in, f.Args(&in)...)
		f.Attach(again, f.Attachments(u.value)...)
		f.Operands(u.user)[u.index] = again
		r.first = append(r.first, cfg.Def{Block: u.block, Value: again})
		for index, arg := range f.Operands(again) {
			if arg.IsLocal() && !r.g.Dominates(r.homes[arg], u.block) {
				uses = append(uses, use{arg, again, index, u.block})
			}
		}
	}
	made := len(r.first) > 0
	slices.Reverse(r.first)
	r.flush()
	r.Loc = 0
	return made
}

// isCopy reports whether a bitcast is what replacePhi left, whose operand may have changed since.
func (r *repairer) isCopy(v ir.Value) bool { return r.TypeOf(r.F.Operands(v)[0]) == r.TypeOf(v) }

// reconnect carries each value to its stray uses.
func (r *repairer) reconnect(uses []use) {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(a.value, b.value) })
	for len(uses) > 0 {
		v := uses[0].value
		var blocks []ir.Block
		for len(blocks) < len(uses) && uses[len(blocks)].value == v {
			blocks = append(blocks, uses[len(blocks)].block)
		}
		for i, x := range r.read(v, []cfg.Def{{Block: r.homes[v], Value: v}}, blocks) {
			r.F.Operands(uses[i].user)[uses[i].index] = x
		}
		uses = uses[len(blocks):]
	}
	r.flush()
}
