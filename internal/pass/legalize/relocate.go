package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/unify"
	"github.com/llspv/llspv/internal/target"
)

// NeedsRelocation reports whether a kernel module has a variable or a buffer in address space 0, which SPIR-V keeps for the stack.
func NeedsRelocation(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals, isStray(m)) || slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		for i := range f.Params {
			if isStrayBuffer(f, i) {
				return true
			}
		}
		return false
	})
}

// isStrayBuffer reports whether parameter i is a ptr that the host sets, which can only be to global memory.
func isStrayBuffer(f *ir.Func, i int) bool {
	return f.IsEntry() && f.Insts[f.Params[i]].Type == ir.Ptr && !f.ParamAttrs[i].Has(ir.ByVal|ir.ByRef)
}

func isStray(m *ir.Module) func(*ir.Global) bool {
	return func(g *ir.Global) bool {
		return !g.Alias && m.Const(g.Value).Type == ir.Ptr && g.Section != "llvm.metadata"
	}
}

// sources say what the pointers of a class may point to, and where they go.
type sources uint8

const (
	toStack sources = 1 << iota
	toVariable
	toConstant
	// escapes is a pointer that a private copy would not serve: it is returned, stored, compared or cast.
	escapes
	// notConstant is a pointer that cannot be in the constant space: it is cast, or stored through in some path.
	notConstant
)

// space is the one that a class of pointers moves to.
func (s sources) space() uint32 {
	switch {
	case s&(toVariable|toConstant) == 0, s&^notConstant == toConstant|toStack:
		return target.Private
	case s&toStack != 0:
		return target.Generic
	case s&(toVariable|notConstant) != 0:
		return target.Global
	}
	return target.Constant
}

type relocation struct {
	*Legalizer
	classes *unify.Classes
	sources []sources
	// held is what a ptr in memory or in an aggregate becomes.
	held  ir.Type
	types map[ir.Type]ir.Type
	// old has the address that each stray variable had, and the class that it is in.
	old map[ir.Value]stray
}

type stray struct {
	*ir.Global
	class unify.Class
}

// Relocate moves the variables of address space 0. A constant goes to the constant space, and a function
// whose pointers mix it with its stack makes a private copy. The others go to the global space,
// and the pointers that mix them with the stack become generic.
func Relocate(crew []*Legalizer) {
	l := crew[0]
	r := relocation{Legalizer: l, types: map[ir.Type]ir.Type{}, old: map[ir.Value]stray{}}
	r.classes = unify.Analyze(l.Interner, unify.Options{Memory: true, Builtin: l.IsBuiltin})
	r.findSources()
	r.held = l.Pointer(r.spaceOf(r.classes.Memory()))

	r.classes.Settle()
	workers := make([]relocation, len(crew))
	for i, own := range crew {
		workers[i] = r
		workers[i].Legalizer, workers[i].types = own, map[ir.Type]ir.Type{}
	}

	// A class is told by a value's type, so all are looked up before any type changes.
	plans := make([]plan, len(l.Funcs))
	work.Each(len(crew), len(plans), func(worker, i int) { plans[i] = workers[worker].plan(l.Funcs[i]) })
	for _, g := range l.Module.Globals {
		if s, moves := r.old[g.Value]; moves && r.spaceOf(s.class)&^target.Constant == 0 {
			l.MoveGlobal(g, target.Constant)
		} else if moves {
			l.MoveGlobal(g, target.Global)
		}
	}
	for _, g := range l.Module.Globals {
		l.Pos = g.Pos
		if !g.Alias {
			g.Type = r.newType(g.Type)
			if g.Init != 0 {
				g.Init = r.newConstant(g.Init, r.held)
			}
		}
	}
	work.Each(len(crew), len(plans), func(worker, i int) { workers[worker].carryOut(l.Funcs[i], &plans[i]) })
	unify.Resign(l.Interner)
}

func (r *relocation) spaceOf(class unify.Class) uint32 { return r.sources[class].space() }

func (r *relocation) findSources() {
	c := r.classes
	seen := map[ir.Value]bool{}
	var spill func(v ir.Value)
	spill = func(v ir.Value) {
		if !v.IsConst() || r.Const(v).Holds&ir.HoldsGlobal == 0 || seen[v] {
			return
		}
		seen[v] = true
		if g := r.GlobalOf(v); g != nil && g.Alias {
			spill(g.Init)
		} else if g != nil && g.Func == nil {
			c.Join(c.Of(nil, v), c.Memory())
		}
		for _, elem := range r.Const(v).Elems {
			spill(elem)
		}
	}
	for _, g := range r.Module.Globals {
		c.Of(nil, g.Value)
		if g.Init != 0 && !g.Alias {
			spill(g.Init)
		}
	}
	for _, f := range r.Funcs {
		c.Of(nil, f.Value)
	}
	r.sources = make([]sources, c.Count())
	r.sources[c.Memory()] = escapes
	for _, g := range r.Module.Globals {
		if class := c.Of(nil, g.Value); isStray(r.Module)(g) {
			r.old[g.Value] = stray{g, class}
			if g.Constant && g.Init != 0 {
				r.sources[class] |= toConstant
			} else {
				r.sources[class] |= toVariable
			}
		}
	}
	for _, f := range r.Funcs {
		r.sourcesIn(f)
	}
	r.sources[unify.None] = 0
}

func (r *relocation) sourcesIn(f *ir.Func) {
	c := r.classes
	r.sources[c.Result(f)] |= escapes
	for i, param := range f.Params {
		if isStrayBuffer(f, i) {
			r.sources[c.Of(f, param)] |= toVariable
		} else if !f.Linkage.IsLocal() || f.ParamAttrs[i].Has(ir.ByVal) {
			r.sources[c.Of(f, param)] |= toStack
		}
	}
	for v, in := range f.All {
		args := f.Args(in)
		for _, arg := range args {
			if g := r.GlobalOf(arg); g != nil && g.Func == nil && isReserved(g) {
				diag.Fail(in.Pos, "%s is for LLVM's own use, and code cannot name it", g.Spelled())
			}
		}
		switch {
		case in.Op == ir.Alloca || in.Is(ir.StackSave):
			r.sources[c.Of(f, v)] |= toStack
		case in.Op == ir.AddrSpaceCast:
			r.sources[c.Of(f, v)] |= toStack
			r.sources[c.Of(f, args[0])] |= escapes | notConstant
		case in.Op == ir.ICmp:
			r.sources[c.Of(f, args[0])] |= escapes
		case in.Op == ir.Store:
			r.sources[c.Of(f, args[1])] |= notConstant
		case in.Order != ir.NotAtomic && in.Op != ir.Fence, in.Is(ir.MemCpy), in.Is(ir.MemMove), in.Is(ir.MemSet):
			r.sources[c.Of(f, args[0])] |= notConstant
		}
	}
}

func (r *relocation) newType(t ir.Type) ir.Type {
	info := r.Info(t)
	switch {
	case info.Traits&ir.HasPointer == 0 || r.held == ir.Ptr:
		return t
	case r.Scalar(t) == ir.Ptr:
		return r.Like(t, r.held)
	case info.IsAggregate() && r.types[t] == 0:
		r.types[t] = r.MapMembers(t, r.newType)
	}
	return cmp.Or(r.types[t], t)
}

// newConstant is v with the pointers in it retyped; pointer is the type for v itself, if it is a ptr.
func (r *relocation) newConstant(v ir.Value, pointer ir.Type) ir.Value {
	if !v.IsConst() {
		return v
	}
	c := r.Const(v)
	t := r.newType(c.Type)
	if c.Type == ir.Ptr {
		t = pointer
	}
	r.Charge(r.Pos, 1)
	switch s, moved := r.old[v]; {
	case moved:
		return r.constantIn(s.Value, t)
	case c.Kind == ir.ConstGlobal && c.Global.Alias:
		return r.newConstant(c.Global.Init, pointer)
	case c.Kind == ir.ConstGlobal:
		return r.constantIn(v, t)
	case c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison:
		return r.Filled(c.Kind, t)
	case t == c.Type && c.Holds&ir.HoldsGlobal == 0 || c.Kind == ir.ConstAsm:
		return v
	}
	elems := make([]ir.Value, len(c.Elems))
	for i, elem := range c.Elems {
		elems[i] = r.newConstant(elem, r.held)
	}
	switch {
	case c.Kind == ir.ConstAggregate:
		return r.Aggregate(t, elems)
	case c.Expr.Op == ir.AddrSpaceCast:
		return r.constantIn(elems[0], t)
	}
	return r.Expr(c.Expr, t, elems...)
}

func (r *relocation) constantIn(address ir.Value, t ir.Type) ir.Value {
	if r.Const(address).Type == t {
		return address
	}
	return r.Expr(ir.Expr{Op: ir.AddrSpaceCast}, t, address)
}

// plan holds the new pointer types of a function's values, of what its allocas hold, and of its constant operands.
type plan struct {
	result   ir.Type
	values   []ir.Type
	slots    map[ir.Value]ir.Type
	operands map[[2]uint32]ir.Type
}

func (r *relocation) plan(f *ir.Func) plan {
	c := r.classes
	r.Pos = f.Pos
	typeIn := func(class unify.Class, t ir.Type) ir.Type {
		if t == ir.Ptr {
			return r.Pointer(r.spaceOf(class))
		}
		return r.newType(t)
	}
	p := plan{typeIn(c.Result(f), f.Result), make([]ir.Type, len(f.Insts)), map[ir.Value]ir.Type{}, map[[2]uint32]ir.Type{}}
	for _, param := range f.Params {
		p.values[param] = typeIn(c.Of(f, param), f.Insts[param].Type)
	}
	for v, in := range f.All {
		p.values[v] = typeIn(c.Of(f, v), in.Type)
		if c.Slot(f, v) != unify.None {
			p.slots[v] = typeIn(c.Slot(f, v), ir.Ptr)
		}
		for i, arg := range f.Args(in) {
			if arg.IsConst() && r.Const(arg).Type == ir.Ptr && (in.Op != ir.Call || i > 0) {
				p.operands[[2]uint32{uint32(v), uint32(i)}] = typeIn(cmp.Or(c.Of(f, arg), c.Partner(f, v, i)), ir.Ptr)
			}
		}
	}
	return p
}

func (r *relocation) carryOut(f *ir.Func, p *plan) {
	r.Pos, f.Result = f.Pos, p.result
	for i, param := range f.Params {
		f.Insts[param].Type = p.values[param]
		if f.ParamAttrs[i].Pointee != 0 {
			f.ParamAttrs[i].Pointee = r.newType(f.ParamAttrs[i].Pointee)
		}
	}
	if !f.Defined {
		return
	}
	copies := map[ir.Value]ir.Value{}
	var prologue []ir.Value
	r.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		for i, arg := range args {
			if !arg.IsConst() || r.Const(arg).Kind.IsNumber() {
				continue
			}
			wanted := cmp.Or(p.operands[[2]uint32{uint32(v), uint32(i)}], ir.Ptr)
			s, moved := r.old[arg]
			if !moved || wanted != ir.Ptr {
				f.Operands(v)[i] = r.newConstant(arg, wanted)
				continue
			}
			if copies[arg] == 0 {
				copies[arg], prologue = r.privateCopy(s.Global, prologue)
			}
			f.Operands(v)[i] = copies[arg]
		}
		return r.retyped(v, p)
	})
	f.Prepend(f.Order[0], prologue...)
	r.constants(f)
}

func (r *relocation) retyped(v ir.Value, p *plan) ir.Value {
	in, t := &r.F.Insts[v], p.values[v]
	switch {
	case in.Op == ir.Alloca && in.Type == ir.Ptr:
		in.SetElem(cmp.Or(p.slots[v], r.newType(in.Elem())))
		if t != ir.Ptr {
			return r.Cast(ir.AddrSpaceCast, r.Emit(*in, r.F.Args(in)...), t)
		}
	case in.Op == ir.AddrSpaceCast && r.TypeOf(r.F.Args(in)[0]) == t:
		return r.F.Args(in)[0]
	default:
		in.Type = t
	}
	return v
}

func (r *relocation) privateCopy(g *ir.Global, prologue []ir.Value) (ir.Value, []ir.Value) {
	align := cmp.Or(g.Align, r.AlignOf(g.Type))
	alloca, copying := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: align}, ir.Inst{Op: ir.CallIntrinsic, Type: ir.Void, Align: align}
	alloca.SetElem(g.Type)
	copying.SetIntrinsic(ir.MemCpy)
	copying.SetSourceAlign(align)
	made := r.Make(alloca, r.Word(1))
	return made, append(prologue, made, r.Make(copying, made, g.Value, r.Int(r.SizeType(), int64(r.Info(g.Type).Size)), r.Bool(false)))
}
