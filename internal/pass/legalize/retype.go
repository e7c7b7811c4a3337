package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// retyper is a pass that gives each value of some types one value of another type, such as an array
// of words for a wide integer. It carries the new values through aggregates, phis, selects and calls,
// and leaves the operations on them to its rules. Builder.Member sees through the arrays that
// Builder.Join makes, so few of those are left in the end.
type retyper struct {
	*Legalizer
	rules
	types  map[ir.Type]ir.Type
	consts map[ir.Value]ir.Value
	values []ir.Value
}

type rules struct {
	// traits are those of any type that may change.
	traits ir.Traits
	// leafType is the new form of a type that is no aggregate, or the type itself.
	leafType func(r *retyper, t ir.Type) ir.Type
	// leafConst is the new form of a number or a vector whose type changes.
	leafConst func(r *retyper, c *ir.Const, t ir.Type) ir.Value
	// claims is true of an instruction that must be lowered though none of its types change.
	claims func(r *retyper, in *ir.Inst, args []ir.Value) bool
	// lower takes the old operands, and returns zero for an instruction that it does not know.
	lower func(r *retyper, in *ir.Inst, args []ir.Value) ir.Value
}

func (r *retyper) newType(t ir.Type) ir.Type {
	info := r.Info(t)
	if info.Traits&r.traits == 0 {
		return t
	}
	if r.types[t] == 0 {
		switch {
		case info.Kind == ir.KindArray && info.Len == 0:
			r.types[t] = r.Struct(false)
		case info.IsAggregate():
			r.types[t] = r.MapMembers(t, r.newType)
		default:
			r.types[t] = r.leafType(r, t)
		}
	}
	return r.types[t]
}

func (r *retyper) changes(v ir.Value) bool {
	return (v.IsLocal() || v.IsConst()) && r.newType(r.TypeOf(v)) != r.TypeOf(v)
}

// get is the new form of an old operand.
func (r *retyper) get(v ir.Value) ir.Value {
	switch {
	case !r.changes(v):
		return v
	case v.IsLocal():
		return r.values[v]
	case r.consts[v] != 0:
		return r.consts[v]
	}
	c := r.Const(v)
	t := r.newType(c.Type)
	var made ir.Value
	switch {
	case c.Kind == ir.ConstZero || c.Kind == ir.ConstPoison || c.Kind == ir.ConstUndef:
		made = r.Filled(c.Kind, t)
	case r.Info(c.Type).IsAggregate():
		made = r.Build(t, func(i int) ir.Value { return r.get(c.Elems[i]) })
	default:
		made = r.leafConst(r, c, t)
	}
	r.consts[v] = made
	return made
}

func (r *retyper) getAll(args []ir.Value) []ir.Value {
	made := make([]ir.Value, len(args))
	for i, arg := range args {
		made[i] = r.get(arg)
	}
	return made
}

func (l *Legalizer) retype(r *retyper, with rules, f *ir.Func) {
	if r.Legalizer == nil {
		*r = retyper{Legalizer: l, rules: with, types: map[ir.Type]ir.Type{}, consts: map[ir.Value]ir.Value{}}
	}
	l.F, l.Pos, l.Loc = f, f.Pos, 0
	r.values, f.Result = ir.Zeroed(r.values, len(f.Insts)), r.newType(f.Result)
	for i, param := range f.Params {
		if r.changes(param) {
			f.Params[i] = l.Make(ir.Inst{Op: ir.Param, Type: r.newType(l.TypeOf(param))})
			l.Inherit(f.Params[i], param)
			r.values[param] = f.Params[i]
		}
	}
	if len(f.Order) == 0 {
		return
	}
	var phis []ir.Value
	l.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		t := r.newType(in.Type)
		if t == in.Type && !slices.ContainsFunc(args, r.changes) && (r.claims == nil || !r.claims(r, in, args)) {
			return v
		}
		fresh := ir.Value(len(f.Insts))
		made := r.instruction(in, t, args)
		if in.Op == ir.Phi {
			phis = append(phis, made)
		}
		if t == in.Type {
			return made
		}
		if made.IsLocal() && made >= fresh && f.Insts[made].Op != ir.Construct {
			l.Inherit(made, v)
		}
		// The old instruction stays for its users to learn their operand's type from, and goes with the scaffolding.
		old := &f.Insts[v]
		r.values[v], old.Flags, old.Order = made, ir.Scaffold, ir.NotAtomic
		if in.Op != ir.Phi {
			old.Op = ir.Freeze
		}
		return v
	})
	for _, phi := range phis {
		copy(f.Operands(phi), r.getAll(f.Operands(phi)))
	}
	l.dirty = true
	l.clean(f)
}

func (r *retyper) instruction(in *ir.Inst, t ir.Type, args []ir.Value) ir.Value {
	same := *in
	same.Type = t
	switch {
	case in.Op == ir.Phi:
		return r.Emit(same, args...)
	case in.Op.IsDebug():
		return r.debugValue(in, args)
	case in.Op == ir.ExtractValue:
		member := r.get(args[0])
		for _, index := range args[1:] {
			member = r.Member(member, int(index.Index()))
		}
		return member
	case in.Op == ir.Call:
		made := r.getAll(args)
		params := make([]ir.Type, len(made)-1)
		for i := range params {
			params[i] = r.TypeOf(made[i+1])
		}
		same.SetElem(r.FuncType(t, params, r.Info(in.Elem()).Variadic))
		return r.Emit(same, made...)
	}
	if made := r.lower(r, in, args); made != 0 {
		return made
	}
	switch in.Op {
	case ir.Ret, ir.InsertValue, ir.Construct, ir.Select, ir.Load, ir.Store:
	default:
		if in.Op != ir.SPIRV || in.SPIRV() != spirv.OpMaskedGatherINTEL && in.SPIRV() != spirv.OpMaskedScatterINTEL {
			diag.Refuse(in.Pos, "this call has no form in SPIR-V that takes %s and gives %s", r.SpellTypes(r.F, args), r.TypeName(in.Type))
		}
	}
	return r.Emit(same, r.getAll(args)...)
}

// debugValue describes a variable by the fragments that it has been cut into.
func (r *retyper) debugValue(in *ir.Inst, args []ir.Value) ir.Value {
	old, value := r.TypeOf(args[0]), r.get(args[0])
	if r.Def(value, ir.Construct) == nil || r.Info(old).IsAggregate() || !args[2].IsMeta() || len(r.Node(args[2].Meta()).Ops) > 0 {
		return r.Emit(*in, value, args[1], args[2])
	}
	width := uint64(64)
	if r.Lanes(old) > 0 {
		width = uint64(r.Bits(old))
	}
	var last ir.Value
	for i, member := range r.Members(value) {
		offset := uint64(i) * width
		fragment := r.NewNode(ir.DIExpression, false, []uint64{ir.DWFragment, offset, min(width, r.TotalBits(old)-offset)})
		last = r.Emit(*in, member, args[1], fragment.Value())
	}
	return last
}
