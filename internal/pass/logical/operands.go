package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// This file is about the references that inlining cannot remove: the operands of inline SPIR-V,
// the parameters of a library's functions, and the arguments of imported ones.

// traceParams makes a root of each parameter that points to a variable of the caller.
func (m *module) traceParams() {
	for i, param := range m.source.Params {
		t := m.TypeOf(param)
		if !m.holdsReference(t) {
			continue
		}
		m.Pos = m.source.Pos
		if t != ir.Ptr {
			diag.Refuse(m.Pos, "a parameter of type %s has no form in a shader, unless the function can be inlined", m.TypeName(t))
		}
		r := m.addRoot(&root{name: m.source.NameOf(param), content: m.pointeeOf(param, &m.source.ParamAttrs[i]), local: param, owner: m.source})
		r.pinned, m.facts[param] = true, &fact{objects: r.set()}
	}
}

// pointeeOf takes a parameter's pointee from its attributes, or else from a use that covers all of it.
func (m *module) pointeeOf(param ir.Value, attrs *ir.Attrs) ir.Type {
	if attrs.Pointee != 0 {
		return attrs.Pointee
	}
	size := attrs.Dereferenceable
	var t ir.Type
	for _, in := range m.source.All {
		args := m.source.Args(in)
		pointer, a := m.accessOf(in, args)
		if in.Op == ir.GEP && args[0] == param {
			if size == 0 && (len(args) < 3 || !m.IsZero(args[1])) {
				diag.Refuse(in.Pos, "a shader's function cannot index a parameter of unknown size; give it dereferenceable(N)")
			}
			pointer, a.t = param, in.Elem()
		}
		if pointer == param && (size == 0 || m.Info(a.t).Size == size) && (t == 0 || m.Info(a.t).Size > m.Info(t).Size) {
			t = a.t
		}
	}
	if unit := uint64(lowestBit(int64(size), 4)); t == 0 {
		return m.Array(max(1, size/unit), m.IntType(uint32(8*unit)))
	}
	return t
}

func (m *module) retypeParams() {
	for _, param := range m.source.Params {
		for _, tag := range m.fact(param).objects {
			m.source.Insts[param].Type = m.variablePointer(m.roots[tag])
		}
	}
}

func (m *module) variablePointer(r *root) ir.Type {
	t := m.declaredShape(r).t
	if t == 0 {
		t = m.Struct(false)
	}
	return m.PointerTo(target.Private, t)
}

// operandAccess describes what inline SPIR-V does with a pointer: a View or the instruction's result gives the pointee.
func (m *module) operandAccess(in *ir.Inst, pointer ir.Value) access {
	a := access{t: in.Type, reads: true, whole: true}
	if view := m.Def(pointer, ir.GEP); view != nil && len(m.source.Args(view)) == 1 {
		a.t = view.Elem()
	} else if roots := m.rootsOf(pointer); len(roots) > 0 && (m.roots[roots[0]].owner != nil || a.t == ir.Void) {
		a.t = m.roots[roots[0]].content
	}
	if a.t == ir.Void {
		a.t = ir.I32
	}
	return a
}

func (m *module) surveyOperands(in *ir.Inst, args []ir.Value) {
	for _, arg := range args {
		switch {
		case !m.hasReference(arg) || m.Kind(m.TypeOf(arg)) != ir.KindPointer:
		case in.Op == ir.SPIRV:
			m.touch(arg, 0, m.operandAccess(in, arg))
		default:
			for _, tag := range m.rootsOf(arg) {
				m.roots[tag].pinned, m.roots[tag].flat = true, false
			}
		}
	}
}

// withOperands repeats an instruction of inline SPIR-V with real pointers and handles for its references, from the first on.
func (m *module) withOperands(in *ir.Inst, args []ir.Value, first int) ir.Value {
	next := slices.IndexFunc(args[first:], m.hasReference)
	if next < 0 {
		return m.Emit(*in, args...)
	}
	next += first
	arg := args[next]
	if !m.isReference(m.TypeOf(arg)) {
		diag.Refuse(in.Pos, "an operand of type %s has no form in a shader", m.TypeName(m.TypeOf(arg)))
	}
	p := m.place(arg)
	defer func() { args[next] = arg }()
	return m.dispatch(p, in.Type, func(r *root) ir.Value {
		if m.isHandle(m.TypeOf(arg)) {
			args[next] = m.handle(r, p)
		} else {
			args[next] = m.typedPointer(r, p, m.operandAccess(in, arg))
			if args[next] == 0 {
				return 0
			}
		}
		return m.withOperands(in, args, next+1)
	})
}

// passVariables gives a call whole variables for its pointers, and the imported function their types.
func (m *module) passVariables(call ir.Value, args []ir.Value) {
	callee := m.FuncOf(args[0])
	if callee == nil {
		diag.Refuse(m.Pos, "an indirect call has no form in a shader")
	}
	for i, arg := range args[1:] {
		if !m.hasReference(arg) {
			continue
		}
		f, param := m.fact(arg), &callee.Insts[callee.Params[i]]
		if callee.Defined || m.TypeOf(arg) != ir.Ptr || len(f.objects) != 1 || f.at != (offset{}) ||
			m.roots[f.objects[0]].owner != m.source || m.roots[f.objects[0]].escaped {
			diag.Refuse(m.Pos, "a shader can pass no handle, and no pointer but one to a whole local variable, to %s", callee.Spelled())
		}
		r := m.roots[f.objects[0]]
		if t := m.variablePointer(r); param.Type == ir.Ptr || param.Type == t {
			param.Type = t
		} else {
			diag.Refuse(m.Pos, "%s is called with pointers to different types, which has no form in a shader", callee.Spelled())
		}
		if m.viewOf(r, 0).pointer == 0 {
			diag.Refuse(m.Pos, "a pointer to a variable without bytes has no form in a shader")
		}
		m.source.Operands(call)[i+1] = r.local
	}
}
