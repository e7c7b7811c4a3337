package link

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
)

// renaming says what stands for the inputs' own globals and structs. It does not change once bodies are read.
type renaming struct {
	// chosen has the globals that another stands for, and structs the named structs.
	chosen  map[*ir.Global]*ir.Global
	structs map[ir.Type]ir.Type
	// outvoted has the definitions whose comdat lost.
	outvoted map[*ir.Global]bool
}

// renamer applies a renaming on one goroutine.
type renamer struct {
	*renaming
	x *ir.Interner
	// These caches are indexed by handle.
	types     []ir.Type
	constants []ir.Value
}

// chooseStructs makes the first named struct with a body stand for all that have that body, as LLVM does.
// Names say nothing: LLVM adds numbers to them, and front ends of two languages spell them differently.
func (l *Linker) chooseStructs() {
	if len(l.units) == 1 {
		return
	}
	c := structChooser{Interner: l.Interner, done: map[ir.Type]ir.Type{}, byBody: map[ir.Type]ir.Type{}}
	l.structs = map[ir.Type]ir.Type{}
	for t, info := range l.Types {
		if info.Kind == ir.KindStruct && info.Named && c.typ(t) != t {
			l.structs[t] = c.typ(t)
		}
	}
}

type structChooser struct {
	*ir.Interner
	done map[ir.Type]ir.Type
	// byBody takes a literal struct.
	byBody map[ir.Type]ir.Type
}

func (c *structChooser) typ(t ir.Type) ir.Type {
	if known := c.done[t]; known != 0 {
		return known
	}
	info, result := c.Info(t), t
	if !info.Named {
		result = withParts(c.Interner, t, c.typ)
	} else if !info.Opaque {
		fields := mapped(info.Fields, c.typ)
		body := c.Struct(info.Packed, fields...)
		if c.byBody[body] == 0 {
			// The input's own struct must stay as it is, for its bodies to be read.
			if !slices.Equal(fields, info.Fields) {
				result = c.NamedStruct(info.Name)
				c.SetBody(result, info.Packed, fields)
			}
			c.byBody[body] = result
		}
		result = c.byBody[body]
	}
	c.done[t] = result
	return result
}

func mapped[T ir.Type | ir.Value](list []T, convert func(T) T) []T {
	result := make([]T, len(list))
	for i, item := range list {
		result[i] = convert(item)
	}
	return result
}

// withParts is t, which is no named struct, with the types that it is made of converted.
func withParts(x *ir.Interner, t ir.Type, convert func(ir.Type) ir.Type) ir.Type {
	switch info := x.Info(t); info.Kind {
	case ir.KindArray, ir.KindStruct:
		return x.MapMembers(t, convert)
	case ir.KindFunc:
		return x.FuncType(convert(info.Elem), mapped(info.Fields, convert), info.Variadic)
	case ir.KindTarget:
		return x.Target(info.Name, mapped(info.Fields, convert), info.Ints...)
	}
	return t
}

func (r *renamer) typ(t ir.Type) ir.Type {
	if t.IsBasic() || len(r.structs) == 0 {
		return t
	}
	if known := *grow.At(&r.types, uint32(t)); known != 0 {
		return known
	}
	result := cmp.Or(r.structs[t], t)
	if !r.x.Info(t).Named {
		result = withParts(r.x, t, r.typ)
	}
	r.types[t] = result
	return result
}

func (r *renamer) constant(v ir.Value) ir.Value {
	if !v.IsConst() {
		return v
	}
	if known := *grow.At(&r.constants, v.Index()); known != 0 {
		return known
	}
	result := r.remade(v, r.constant)
	r.constants[v.Index()] = result
	return result
}

// uncached renames the structs in a constant, before the globals are chosen.
func (r *renamer) uncached(v ir.Value) ir.Value {
	return (&renamer{renaming: &renaming{structs: r.structs}, x: r.x}).constant(v)
}

func (r *renamer) remade(v ir.Value, operand func(ir.Value) ir.Value) ir.Value {
	c := r.x.Const(v)
	t := r.typ(c.Type)
	switch c.Kind {
	case ir.ConstGlobal:
		if other := r.chosen[c.Global]; other != nil {
			return inSpaceOf(r.x, other.Value, t)
		}
	case ir.ConstZero, ir.ConstUndef, ir.ConstPoison:
		return r.x.Filled(c.Kind, t)
	case ir.ConstAggregate:
		if t != c.Type || c.Holds&^ir.HoldsUndef != 0 {
			return r.x.Aggregate(t, mapped(c.Elems, operand))
		}
	case ir.ConstExpr:
		e := c.Expr
		e.Elem = r.typ(e.Elem)
		return r.x.Expr(e, t, mapped(c.Elems, operand)...)
	}
	return v
}

// inSpaceOf is the constant pointer v as one of type t.
func inSpaceOf(x *ir.Interner, v ir.Value, t ir.Type) ir.Value {
	switch {
	case x.Const(v).Type == t:
		return v
	case x.IsZero(v):
		return x.Zero(t)
	}
	return x.Expr(ir.Expr{Op: ir.AddrSpaceCast}, t, v)
}

func (r *renamer) body(f *ir.Func) {
	for site := range f.CallSites() {
		for i := range site.ParamAttrs {
			site.ParamAttrs[i].Pointee = r.typ(site.ParamAttrs[i].Pointee)
		}
	}
	for i := range f.Insts {
		in := &f.Insts[i]
		in.Type = r.typ(in.Type)
		if in.HasElem() {
			in.SetElem(r.typ(in.Elem()))
		}
		args := f.Args(in)
		for j, arg := range args {
			if arg.IsConst() {
				args[j] = r.constant(arg)
			}
		}
	}
}

// head comes after all bodies, whose readers look at the heads of their own input.
func (r *renamer) head(g *ir.Global) {
	g.Type = r.typ(g.Type)
	f := g.Func
	if f == nil {
		return
	}
	f.Result, f.ResultAttrs.Pointee = r.typ(f.Result), r.typ(f.ResultAttrs.Pointee)
	for i, param := range f.Params {
		f.Insts[param].Type, f.ParamAttrs[i].Pointee = r.typ(f.Insts[param].Type), r.typ(f.ParamAttrs[i].Pointee)
	}
}
