package bitcode

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

// needs is what a body names of the module, in its order, less what its worker has met in earlier bodies.
type needs struct {
	types []ir.Type
	// values are constants and metadata.
	values []ir.Value
	kinds  []string
	// sites are those of the calls without a plain callee, and siteAttrs their attribute lists.
	sites     []ir.CallSite
	siteAttrs []uint64
}

// surveyor lists needs. It takes bodies in rising order, so what it leaves out is numbered by then.
type surveyor struct {
	x                    *ir.Interner
	types, consts, nodes byHandle[bool]
	kinds                names
	found                needs
}

// byHandle is a side table that grows, since writing still makes types and constants.
type byHandle[T comparable] []T

func (table *byHandle[T]) at(index uint32) *T {
	if int(index) >= len(*table) {
		*table = append(*table, make([]T, int(index)+64)...)
	}
	return &(*table)[index]
}

// names numbers strings from zero.
type names struct {
	list []string
	ids  map[string]uint64
}

func (n *names) add(name string) (id uint64, isNew bool) {
	id, known := n.ids[name]
	if !known {
		if n.ids == nil {
			n.ids = map[string]uint64{}
		}
		id = uint64(len(n.list))
		n.ids[name], n.list = id, append(n.list, name)
	}
	return id, !known
}

func (s *surveyor) survey(f *ir.Func) needs {
	s.found = needs{}
	var loc ir.LocID
	for v, in := range f.All {
		s.typ(in.Type)
		switch in.Op {
		case ir.Call:
			if s.x.PlainCallee(f, v) == nil {
				s.found.sites = append(s.found.sites, s.x.CallSiteOf(f, v))
			}
			fallthrough
		case ir.GEP, ir.Alloca:
			s.typ(in.Elem())
		}
		for _, arg := range f.Args(in) {
			if arg.IsConst() && isFirst(&s.consts, arg.Index()) {
				s.found.values = append(s.found.values, arg)
			} else if arg.IsMeta() {
				s.meta(arg.Meta())
			}
		}
		if in.Loc != loc {
			loc = in.Loc
			s.meta(f.Loc(loc).Scope)
			s.meta(f.Loc(loc).InlinedAt)
		}
		for _, a := range f.Attachments(v) {
			s.meta(a.Node)
			if _, isNew := s.kinds.add(a.Kind); isNew {
				s.found.kinds = append(s.found.kinds, a.Kind)
			}
		}
	}
	return s.found
}

func isFirst(met *byHandle[bool], index uint32) bool {
	entry := met.at(index)
	first := !*entry
	*entry = true
	return first
}

func (s *surveyor) typ(t ir.Type) {
	if isFirst(&s.types, uint32(t)) {
		s.found.types = append(s.found.types, t)
	}
}

func (s *surveyor) meta(ref ir.Meta) {
	if ref != 0 && (!ref.IsNode() || isFirst(&s.nodes, uint32(s.x.NodeIndex(ref)))) {
		s.found.values = append(s.found.values, ref.Value())
	}
}

// tables number all that bodies can name. Constants and metadata are all the module's, so a body has no tables of its own.
// Each list is in the order of writing, and each side table holds a place in it plus one.
type tables struct {
	x       *ir.Interner
	types   []ir.Type
	typeIDs byHandle[uint32]
	// values are the globals, then the other constants.
	values   []ir.Value
	valueIDs byHandle[uint32]
	kinds    names
	metadataTables
	attrTables
}

func (t *tables) typeID(typ ir.Type) uint64 { return uint64(t.typeIDs[typ] - 1) }
func (t *tables) valueID(v ir.Value) uint64 { return uint64(t.valueIDs[v.Index()] - 1) }

func (t *tables) number(bodies []needs) {
	x := t.x
	for g := range t.globals {
		t.listValue(g.Value)
		t.addType(g.Type)
	}
	for g := range t.globals {
		if g.Init != 0 {
			t.addConstant(g.Init)
		}
		for _, a := range g.Attached {
			t.kinds.add(a.Kind)
			t.addMeta(a.Node)
		}
	}
	for _, named := range x.Named {
		for _, ref := range named.Nodes {
			t.addMeta(ref)
		}
	}
	t.funcAttrs, t.callAttrs = make([]uint64, len(x.Funcs)), make([]uint64, len(x.Funcs))
	for i, f := range x.Funcs {
		t.funcAttrs[i] = t.addAttrs(&ir.CallSite{Attrs: f.Attrs, ResultAttrs: f.ResultAttrs, ParamAttrs: f.ParamAttrs})
	}
	for i := range bodies {
		t.addNeeds(&bodies[i])
	}
}

// globals yields the variables and aliases, then the functions.
func (t *tables) globals(yield func(*ir.Global) bool) {
	for _, g := range t.x.Globals {
		if !yield(g) {
			return
		}
	}
	for _, f := range t.x.Funcs {
		if !yield(f.Global) {
			return
		}
	}
}

func (t *tables) addNeeds(n *needs) {
	for _, typ := range n.types {
		t.addType(typ)
	}
	for _, v := range n.values {
		if v.IsMeta() {
			t.addMeta(v.Meta())
		} else if f := t.x.FuncOf(v); f == nil {
			t.addConstant(v)
		} else if t.callAttrs[f.Index] == 0 {
			site := f.Site()
			t.callAttrs[f.Index] = t.addAttrs(&site)
		}
	}
	for _, kind := range n.kinds {
		t.kinds.add(kind)
	}
	for i := range n.sites {
		n.siteAttrs = append(n.siteAttrs, t.addAttrs(&n.sites[i]))
	}
}

func (t *tables) addType(typ ir.Type) {
	if *t.typeIDs.at(uint32(typ)) != 0 {
		return
	}
	info := t.x.Info(typ)
	if info.Elem != 0 && info.Kind != ir.KindPointer {
		t.addType(info.Elem)
	}
	for _, field := range info.Fields {
		t.addType(field)
	}
	t.types = append(t.types, typ)
	t.typeIDs[typ] = uint32(len(t.types))
}

func (t *tables) listValue(v ir.Value) {
	t.addType(t.x.Const(v).Type)
	t.values = append(t.values, v)
	*t.valueIDs.at(v.Index()) = uint32(len(t.values))
}

func (t *tables) addConstant(v ir.Value) {
	if *t.valueIDs.at(v.Index()) != 0 {
		return
	}
	c := t.x.Const(v)
	if c.Kind == ir.ConstGlobal {
		diag.Refuse(c.Global.Pos, "%s is an intrinsic, which has no address", c.Global.Spelled())
	}
	if c.Expr.Elem != 0 {
		t.addType(c.Expr.Elem)
	}
	for _, operand := range t.constantOperands(c) {
		t.addConstant(operand)
	}
	t.listValue(v)
}

// constantOperands are the constants that the record of c names.
func (t *tables) constantOperands(c *ir.Const) []ir.Value {
	switch {
	case t.isData(c), c.Expr.Op == ir.Call:
		return nil
	case c.Expr.Op == ir.Shuffle:
		return []ir.Value{c.Elems[0], c.Elems[1], upgrade.Mask(t.x, slices.Clone(c.Elems[2:]))}
	}
	return c.Elems
}

// isData reports whether c is a vector or an array of plain numbers, which its record holds itself.
func (t *tables) isData(c *ir.Const) bool {
	return c.Kind == ir.ConstAggregate && c.Holds == 0 && t.x.Info(c.Type).Elem.IsNumber()
}
