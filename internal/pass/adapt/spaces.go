package adapt

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/unify"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// mover gives every pointer its address space in SPIR-V.
type mover struct {
	*inference
	types     map[ir.Type]ir.Type
	constants map[ir.Value]ir.Value
	// anchor is a variable in local memory; see widened.
	anchor *ir.Global
}

// plan has what can only be found while the module has its old types.
type plan struct {
	values []ir.Type
	// operands has an entry for each, in the order of the code.
	operands []operand
}

// operand says what becomes of one: it is converted to a type, or it points to a value of a type that is copied to the stack.
type operand struct{ converted, copied ir.Type }

func (a *adapter) moveSpaces(s *inference) {
	m := &mover{inference: s, types: map[ir.Type]ir.Type{}, constants: map[ir.Value]ir.Value{}}
	plans := make([]plan, len(a.Funcs))
	for i, f := range a.Funcs {
		plans[i] = m.plan(f)
	}
	m.moveGlobals()
	for i, f := range a.Funcs {
		m.moveFunction(f, &plans[i])
	}
	unify.Resign(a.Interner)
}

// inMemory is the new form of a type as memory and aggregates hold it.
func (m *mover) inMemory(t ir.Type) ir.Type {
	info := m.Info(t)
	switch {
	case info.Traits&ir.HasPointer == 0:
		return t
	case m.isNarrow(t):
		return ir.I32
	case !info.IsAggregate():
		return m.inRegister(t, memoryNode)
	case m.types[t] == 0:
		m.types[t] = m.MapMembers(t, m.inMemory)
	}
	return m.types[t]
}

// inRegister is the new type of a value with that node.
func (m *mover) inRegister(t ir.Type, n node) ir.Type {
	switch {
	case m.ScalarKind(t) != ir.KindPointer:
		return m.inMemory(t)
	case m.Lanes(t) > 0 && m.isNarrow(m.Scalar(t)):
		diag.Refuse(m.Pos, "%s, whose pointers have 32 bits, has no form in SPIR-V", m.TypeName(t))
	case m.isInferred(t) && m.Lanes(t) > 0:
		return m.Like(t, m.Pointer(m.spaceOf(memoryNode)))
	case m.isInferred(t):
		return m.Pointer(m.spaceOf(n))
	case fixedSpace(m.Space(t)) == target.Generic:
		diag.Refuse(m.Pos, "address space %d of %s has no meaning in SPIR-V", m.Space(t), m.Triple)
	}
	return m.Like(t, m.Pointer(fixedSpace(m.Space(t))))
}

func (m *mover) plan(f *ir.Func) plan {
	nodes, p := m.nodes[f.Index], plan{values: make([]ir.Type, len(f.Insts))}
	m.Pos = f.Pos
	p.values[0] = m.inRegister(f.Result, nodes[0])
	for _, param := range f.Params {
		p.values[param] = m.inRegister(f.Insts[param].Type, nodes[param])
	}
	for v, in := range f.All {
		m.Pos = in.Pos
		p.values[v] = m.inRegister(in.Type, nodes[v])
		for i, arg := range f.Args(in) {
			var o operand
			switch t := m.typeOfOperand(f, arg); {
			case !m.IsPointer(t):
			case m.isNarrow(t) && isKept(in, i):
				o.converted = ir.I32
			case in.Op == ir.Call && i > 0 && m.passedByValue(f, v, i-1) != 0:
				o.copied = m.inMemory(m.passedByValue(f, v, i-1))
			case m.sink(f, v, i) != noNode:
				o.converted = m.Pointer(m.spaceOf(m.sink(f, v, i)))
			}
			p.operands = append(p.operands, o)
		}
	}
	return p
}

func (m *mover) moveGlobals() {
	// An alias of a variable is never exported, and constant follows it.
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return g.Alias && m.FuncOf(m.Base(g.Init)) == nil })
	variables := slices.DeleteFunc(slices.Clone(m.Globals), func(g *ir.Global) bool { return g.Alias })
	for _, g := range variables {
		m.Pos = g.Pos
		m.MoveGlobal(g, m.Space(m.inRegister(m.Const(g.Value).Type, m.placeOf(g).node())))
		g.Constant = g.Constant && !g.ExternallyInitialized // the host may write it
	}
	for _, g := range variables {
		m.Pos = g.Pos
		g.Type = m.inMemory(g.Type)
		if g.Init != 0 {
			g.Init = m.constantAs(g.Init, g.Type)
		}
	}
}

// constant is the new form of one. An address keeps the space of its variable.
func (m *mover) constant(v ir.Value) ir.Value {
	if !v.IsConst() || m.Const(v).Holds&ir.HoldsGlobal == 0 && m.Info(m.Const(v).Type).Traits&ir.HasPointer == 0 && m.Const(v).Holds&ir.HoldsExpr == 0 {
		return v
	}
	if m.constants[v] == 0 {
		m.constants[v] = m.newConstant(v, m.Const(v))
	}
	return m.constants[v]
}

func (m *mover) newConstant(v ir.Value, c *ir.Const) ir.Value {
	switch {
	case c.Kind == ir.ConstAsm:
		return v
	case c.Kind == ir.ConstGlobal && c.Global.Alias:
		return m.constant(c.Global.Init)
	case c.Kind == ir.ConstGlobal && m.isDynamicShared(c.Global):
		diag.Refuse(m.Pos, "%s is dynamic shared memory, whose address cannot be in an initializer", c.Global.Spelled())
	case c.Kind == ir.ConstGlobal:
		return c.Global.Value
	}
	t, elems := m.inRegister(c.Type, memoryNode), slices.Clone(c.Elems)
	if c.Kind != ir.ConstAggregate && c.Kind != ir.ConstExpr {
		return m.Filled(c.Kind, t)
	}
	e := c.Expr
	if e.Op == ir.AddrSpaceCast {
		return m.constant(elems[0])
	}
	for i, elem := range elems {
		switch {
		case c.Kind == ir.ConstAggregate:
			elems[i] = m.constantAs(elem, m.Info(t).Member(uint64(i)))
		case e.Op == ir.GEP && i == 0 && m.IsPointer(t):
			elems[i] = m.constant(elem)
			t = m.Const(elems[i]).Type
		case elem.IsConst():
			elems[i] = m.constantAs(elem, m.inRegister(m.Const(elem).Type, memoryNode))
		}
	}
	if c.Kind == ir.ConstAggregate {
		return m.Aggregate(t, elems)
	}
	if e.Op == ir.GEP {
		e.Elem = m.inMemory(e.Elem)
	}
	return m.Expr(e, t, elems...)
}

func (m *mover) constantAs(v ir.Value, t ir.Type) ir.Value {
	v = m.constant(v)
	switch c := m.Const(v); {
	case c.Type == t:
		return v
	case m.IsZero(v) || m.IsUndef(v):
		return m.Filled(c.Kind, t)
	}
	return m.Expr(ir.Expr{Op: conversionTo(t)}, t, v)
}

func conversionTo(t ir.Type) ir.Op {
	if t == ir.I32 {
		return ir.PtrToInt
	}
	return ir.AddrSpaceCast
}

// converted is a pointer, which has its new type, as one of type t or as a word.
func (m *mover) converted(x ir.Value, t ir.Type) ir.Value {
	if m.IsZero(x) || m.IsUndef(x) {
		return m.Filled(m.Const(x).Kind, t)
	}
	return m.Cast(conversionTo(t), x, t)
}

func (m *mover) moveFunction(f *ir.Func, p *plan) {
	m.Pos, f.Result = f.Pos, p.values[0]
	m.moveAttrs(&f.ResultAttrs)
	for i, param := range f.Params {
		f.Insts[param].Type = p.values[param]
		m.moveAttrs(&f.ParamAttrs[i])
		if attrs := &f.ParamAttrs[i]; f.Kernel && attrs.Has(ir.ByRef) {
			attrs.Flags = attrs.Flags&^ir.ByRef | ir.ByVal
		}
	}
	if !f.Defined {
		return
	}
	for _, in := range f.All {
		m.Pos = in.Pos
		for i, arg := range f.Args(in) {
			f.Args(in)[i] = m.constant(arg)
		}
	}
	m.moveCode(f, p)
	m.splitBesideVolatile(f)
	// Later passes tell their own instructions by this flag. On an alloca it says that one variable serves a whole call.
	for _, in := range f.All {
		if in.Op != ir.Alloca {
			in.Flags &^= ir.Scaffold
		}
	}
}

func (m *mover) moveCode(f *ir.Func, p *plan) {
	type incoming struct {
		phi   ir.Value
		index int
		t     ir.Type
	}
	var later []incoming
	operands := p.operands
	m.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		for i := range f.Operands(v) {
			x, o := f.Operands(v)[i], operands[0]
			operands = operands[1:]
			switch {
			case o.converted != 0 && in.Op == ir.Phi:
				later = append(later, incoming{v, i, o.converted})
			case o.converted != 0:
				x = m.converted(x, o.converted)
			case o.copied != 0 && m.TypeOf(x) != ir.Ptr:
				x = m.copyToStack(x, o.copied)
			}
			f.Operands(v)[i] = x
		}
		return m.moveResult(v, in, p.values[v])
	})
	// Entries for one block must stay equal.
	made := map[[3]uint32]ir.Value{}
	for _, entry := range later {
		x, from := f.Operands(entry.phi)[entry.index], f.Operands(entry.phi)[entry.index+1]
		key := [...]uint32{uint32(x), uint32(from), uint32(entry.t)}
		if made[key] == 0 {
			m.Before(f, from.Block(), func() { made[key] = m.converted(x, entry.t) })
		}
		f.Operands(entry.phi)[entry.index] = made[key]
	}
}

func (m *mover) moveAttrs(attrs *ir.Attrs) {
	if attrs.Pointee != 0 {
		attrs.Pointee = m.inMemory(attrs.Pointee)
	}
}

func (m *mover) copyToStack(pointer ir.Value, t ir.Type) ir.Value {
	variable := m.Alloca(t)
	m.Intrinsic(ir.MemCpy, ir.Void, variable, pointer, m.Int(m.SizeType(), int64(m.Info(t).Size)), m.Bool(false))
	return variable
}

// moveResult gives v the type t. Its operands have been moved, and old is what it was.
func (m *mover) moveResult(v ir.Value, old *ir.Inst, t ir.Type) ir.Value {
	in := &m.F.Insts[v]
	args := m.F.Args(in)
	in.Type = t
	switch op := in.Op; {
	case op == ir.Alloca || op == ir.GEP:
		in.SetElem(m.inMemory(in.Elem()))
	case op == ir.AddrSpaceCast:
		return m.converted(args[0], t)
	case op == ir.SPIRV && in.SPIRV() == spirv.OpGenericCastToPtrExplicit && m.Space(m.TypeOf(args[0])) != target.Generic:
		if m.TypeOf(args[0]) == t {
			return args[0]
		}
		return m.Zero(t)
	case op == ir.IntToPtr && m.IsPointer(t) && m.Layout.PointerBits > 32 && (m.isNarrow(old.Type) ||
		m.TypeOf(args[0]) == ir.I32 && m.Space(old.Type) == sharedSpace):
		return m.widened(m.Fit(args[0], ir.I32), t)
	case m.isNarrow(old.Type) && (op == ir.Load || op == ir.ExtractValue || op == ir.AtomicRMW):
		word := *in
		word.Type = ir.I32
		return m.widened(m.Emit(word, args...), t)
	}
	return v
}

// widened is the pointer of type t whose low 32 bits are word. A thread's stack, and a block's local memory,
// are far smaller than what those bits span, so any other address there tells the rest.
func (m *mover) widened(word ir.Value, t ir.Type) ir.Value {
	var near ir.Value
	switch m.Space(t) {
	case target.Private:
		near = m.Alloca(ir.I32)
	case target.Local:
		if m.anchor == nil {
			m.anchor = m.newLocal("anchor", ir.I32)
		}
		near = m.anchor.Value
	default:
		diag.Refuse(m.Pos, "a pointer of 32 bits to global or constant memory has no form in SPIR-V")
	}
	address := m.Cast(ir.PtrToInt, near, ir.I64)
	address = m.Add(address, m.Resize(m.Sub(word, m.Fit(address, ir.I32)), ir.I64, true))
	return m.Cast(ir.IntToPtr, m.Select(m.Test(ir.EQ, word, 0), m.Zero(ir.I64), address), t)
}
