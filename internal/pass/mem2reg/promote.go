// Package mem2reg turns a function's variables into SSA values. Vulkan cannot keep pointers or handles in memory.
package mem2reg

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// maxRounds keeps the cost linear. What a longer chain of variables leaves stays in memory.
const maxRounds = 32

// Promote keeps in registers the variables of f that are only accessed at constant offsets, and removes
// trivial phis and dead code. Promoting some can make the offsets in others known, so it takes rounds.
func Promote(b *ir.Builder, f *ir.Func) { promote(b, f, ir.HasHandle|ir.HasPointer) }

// PromoteInKernel is Promote for a target that can keep pointers in memory.
func PromoteInKernel(b *ir.Builder, f *ir.Func) { promote(b, f, 0) }

func promote(b *ir.Builder, f *ir.Func, unstorable ir.Traits) {
	if len(f.Order) == 0 {
		return
	}
	p := promoter{Builder: b, unstorable: unstorable, budget: 1<<14 + 16*len(f.Insts)}
	p.F = f
	p.graph.Compute(f)
	p.graph.Tidy(f)
	p.graph.Compute(f)
	p.simplify()
	for range maxRounds {
		b.Charge(f.Pos, uint64(len(f.Insts))/16)
		p.survey()
		switch {
		case slices.ContainsFunc(p.variables, func(v *variable) bool { return !v.pinned && (v.filled || v.copied) }):
			p.expandBulk()
		case slices.ContainsFunc(p.variables, func(v *variable) bool { return !v.pinned }):
			p.split()
			p.rename()
			p.simplify()
		default:
			return
		}
	}
}

type promoter struct {
	*ir.Builder
	// unstorable are the traits of the variables that must leave memory even if they lose their padding.
	unstorable ir.Traits
	graph      cfg.Graph
	ssa        cfg.SSA
	variables  []*variable
	addresses  []address // by value
	slots      []slot    // their allocas are consecutive values, and in no block
	// budget bounds the work of placing phis, which is the product of variables and joins at worst.
	// Past it, the slots that a shader can keep in memory are abandoned.
	budget    int
	abandoned map[ir.Value]bool
}

// slot is a part of a variable on its way into registers.
type slot struct {
	alloca  ir.Value
	t       ir.Type
	name    string
	records []record
	stores  []cfg.Def
	loads   []cfg.Def // those before any store in their block
}

// record is what a debug record says beside its value.
type record struct {
	variable, expr ir.Value
	loc            ir.LocID
}

func (p *promoter) slotAt(pointer ir.Value) *slot {
	if len(p.slots) == 0 || pointer < p.slots[0].alloca || pointer > p.slots[len(p.slots)-1].alloca {
		return nil
	}
	return &p.slots[pointer-p.slots[0].alloca]
}

// rename replaces each load of a slot by the value that reaches it.
func (p *promoter) rename() {
	f := p.F
	var replaced ir.Replacements
	var list []ir.Value
	for _, block := range f.Order {
		list = list[:0]
		for _, v := range f.Blocks[block].Insts {
			in := &f.Insts[v]
			var s *slot
			args := f.Args(in)
			if in.Op == ir.Load || in.Op == ir.Store {
				s = p.slotAt(args[len(args)-1])
			}
			switch {
			case s == nil:
				list = append(list, v)
			case in.Op == ir.Store:
				s.stores, list = append(s.stores, cfg.Def{Block: block, Value: args[0]}), append(list, v)
				for _, r := range s.records {
					list = append(list, p.debugValue(args[0], r))
				}
			case len(s.stores) > 0 && s.stores[len(s.stores)-1].Block == block:
				replaced.Set(v, s.stores[len(s.stores)-1].Value)
			default:
				s.loads, list = append(s.loads, cfg.Def{Block: block, Value: v}), append(list, v)
			}
		}
		f.SetBlock(block, list)
	}
	var records []cfg.Def
	var kept []ir.Value
	p.Pos = f.Pos
	p.ssa.Begin(p.Builder, &p.graph)
	for i := range p.slots {
		s := &p.slots[i]
		if len(s.loads) == 0 {
			continue
		}
		if x := p.soleValue(s); x != 0 {
			for _, load := range s.loads {
				replaced.Set(load.Value, x)
			}
			continue
		}
		if p.ssa.Work > p.budget && p.Info(s.t).Traits&(ir.HasHandle|ir.HasPointer) == 0 {
			kept = append(kept, p.abandon(s))
			continue
		}
		p.ssa.Variable(s.t, s.stores, nil)
		for _, load := range s.loads {
			replaced.Set(load.Value, p.ssa.AtStart(load.Block))
		}
		for _, phi := range p.ssa.Made {
			f.SetName(phi.Value, s.name)
			for _, r := range s.records {
				records = append(records, cfg.Def{Block: phi.Block, Value: p.debugValue(phi.Value, r)})
			}
		}
	}
	p.ssa.End()
	p.budget -= p.ssa.Work
	f.Prepend(f.Order[0], kept...)
	f.Filter(func(_ ir.Value, in *ir.Inst) bool {
		return in.Op != ir.Store || p.slotAt(f.Args(in)[1]) == nil || p.abandoned[f.Args(in)[1]]
	})
	cfg.Insert(f, records, func(b ir.Block) int { return len(f.Phis(b)) })
	replaced.Apply(f)
}

// abandon leaves a slot in memory for good, and returns its alloca.
func (p *promoter) abandon(s *slot) ir.Value {
	if p.abandoned == nil {
		p.abandoned = map[ir.Value]bool{}
	}
	p.abandoned[s.alloca] = true
	p.F.SetName(s.alloca, s.name)
	return s.alloca
}

// soleValue is what all loads of a slot give if only one block stores to it and comes before them all, or else zero.
func (p *promoter) soleValue(s *slot) ir.Value {
	if len(s.stores) == 0 {
		return 0
	}
	last := s.stores[len(s.stores)-1]
	missed := func(load cfg.Def) bool { return load.Block == last.Block || !p.graph.Dominates(last.Block, load.Block) }
	if s.stores[0].Block != last.Block || slices.ContainsFunc(s.loads, missed) {
		return 0
	}
	return last.Value
}

func (p *promoter) debugValue(x ir.Value, r record) ir.Value {
	p.Loc = r.loc
	return p.Make(ir.Inst{Op: ir.DbgValue, Type: ir.Void}, x, r.variable, r.expr)
}

// simplify folds what stands between a promoted value and its use as an address or an index.
func (p *promoter) simplify() {
	f := p.F
	p.graph.RemoveTrivialPhis(p.Builder, f)
	p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		constant := func(i int) bool { return args[i].IsConst() && p.Const(args[i]).Kind == ir.ConstInt }
		switch {
		case in.Op == ir.ExtractValue && p.isAssembled(args[0]):
			x := args[0]
			for _, index := range args[1:] {
				x = p.Member(x, int(index.Index()))
			}
			return x
		case in.Op == ir.ExtractElement && constant(1) && p.isAssembled(args[0]):
			return p.Lane(args[0], args[1])
		case in.Op == ir.Select && constant(0):
			return p.Select(args[0], args[1], args[2])
		case in.Op.IsIntBinary() && constant(0) && constant(1):
			return p.Binary(in.Op, args[0], args[1])
		case in.Op == ir.ICmp && constant(0) && constant(1):
			return p.Compare(in.Pred(), args[0], args[1])
		case in.Op.IsIntCast() && constant(0):
			return p.Cast(in.Op, args[0], in.Type)
		}
		return v
	})
	p.RemoveDead(f, true)
}

// isAssembled reports whether the members of x may be known.
func (p *promoter) isAssembled(x ir.Value) bool {
	return x.IsConst() || p.Def(x, ir.Construct) != nil || p.Def(x, ir.InsertValue) != nil || p.Def(x, ir.InsertElement) != nil
}
