package lift

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// readAuxData restores attributes and metadata. Each instruction takes a global, a name, and values.
func (s *skeleton) readAuxData() {
	for _, in := range s.later {
		if in.Op.Set() != spirv.AuxData || !s.options.AuxData || len(in.Args) < 2 {
			continue
		}
		s.revisit(in)
		e := s.entry(in.Args[0])
		if e.role != isFunction && e.role != isConstant || s.GlobalOf(ir.Value(e.handle)) == nil {
			continue // a built-in variable is gone
		}
		switch g := s.GlobalOf(ir.Value(e.handle)); {
		case in.Op == spirv.AuxFunctionMetadata || in.Op == spirv.AuxVariableMetadata:
			s.auxMetadata(g, s.stringOf(in.Args[1]), in.Args[2:])
		case in.Op == spirv.AuxFunctionAttribute && g.Func != nil:
			s.auxAttribute(&g.Func.Attrs, s.stringOf(in.Args[1]), in.Args[2:])
		case in.Op == spirv.AuxVariableAttribute && g.Func == nil:
			g.VariableAttrs = cmp.Or(g.VariableAttrs, &ir.Attrs{})
			s.auxAttribute(g.VariableAttrs, s.stringOf(in.Args[1]), in.Args[2:])
			g.VariableAttrs.Flags = 0
		}
	}
}

func (s *skeleton) auxMetadata(g *ir.Global, kind string, operands []spirv.ID) {
	// LLVM has rules for these kinds that a flat list may break. What the instructions said stays.
	if kind == "" || slices.Contains([]string{"dbg", "prof", "associated", "absolute_symbol", "kcfi_type", "func_sanitize"}, kind) {
		return
	}
	items := make([]ir.Meta, len(operands))
	for i, id := range operands {
		if s.code.Def(id).Op == spirv.OpString {
			items[i] = s.MetaString(s.stringOf(id))
		} else {
			items[i] = ir.MetaOf(s.notAssembly(s.constantOf(id)))
		}
	}
	s.Charge(s.Pos, uint64(len(g.Attached)))
	attach(g, kind, s.NewTuple(items...))
}

func (s *skeleton) auxAttribute(attrs *ir.Attrs, key string, operands []spirv.ID) {
	attr := ir.StringAttr{Key: key}
	if len(operands) > 0 {
		attr.Value = s.stringOf(operands[0])
	}
	switch bit := slices.Index(ir.AttrNames[:], key); {
	case bit >= 0:
		// The function's control has said how it is inlined.
		attrs.Flags |= 1 << bit & ir.OfFunctions &^ (ir.AlwaysInline | ir.NoInline | ir.OptNone)
	// Any other keyword is an attribute that the IR does not keep.
	case key != "" && (len(operands) > 0 || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "" && !strings.Contains(key, "(")):
		s.Charge(s.Pos, uint64(len(attrs.Strings)))
		attrs.Strings = append(slices.DeleteFunc(attrs.Strings, func(known ir.StringAttr) bool { return known.Key == key }), attr)
	}
}

// aliasing lifts a domain, a scope or a list of SPV_INTEL_memory_access_aliasing.
func (s *skeleton) aliasing() {
	var items []ir.Meta
	switch s.in.Op {
	case spirv.OpAliasScopeListDeclINTEL:
		for _, id := range s.in.Args {
			items = append(items, s.aliasNode(id, spirv.OpAliasScopeDeclINTEL))
		}
		s.set(isAliasing, uint32(s.NewTuple(items...)))
		return
	case spirv.OpAliasScopeDeclINTEL:
		items = append(items, s.aliasNode(s.in.Args[0], spirv.OpAliasDomainDeclINTEL))
	}
	s.set(isAliasing, uint32(s.selfNamed(items)))
}

func (r *reader) aliasNode(id spirv.ID, op spirv.Op) ir.Meta {
	if r.entry(id).role != isAliasing || r.code.Def(id).Op != op {
		r.fail("%%%d is no %v that was declared before", id, op)
	}
	return ir.Meta(r.entry(id).handle)
}

// selfNamed is a distinct tuple whose first element is itself.
func (r *reader) selfNamed(rest []ir.Meta) ir.Meta {
	ref := r.ReserveNode()
	ops := []uint64{uint64(ref)}
	for _, item := range rest {
		ops = append(ops, uint64(item))
	}
	*r.Node(ref) = r.MakeNode(ir.Tuple, true, ops)
	return ref
}
