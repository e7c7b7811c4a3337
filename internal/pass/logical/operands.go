package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// This file is about the references that inlining cannot remove: the operands of inline SPIR-V,
// the parameters of a library's functions, and the arguments of imported ones.

// addParams makes a root of each parameter that points to a variable of the caller, or is an image or a sampler.
func (m *module) addParams() {
	diag.Limit(m.source.Pos, "the number of a function's parameters", uint64(len(m.source.Params)), spirv.MaxParameters)
	for i, param := range m.source.Params {
		t := m.TypeOf(param)
		if m.t.IsPassable(m.Module, t) {
			continue
		}
		m.Pos = m.source.Pos
		var r *root
		switch name := m.source.NameOf(param); {
		case m.isPassedWhole(t):
			r = m.handleRoot(t, name)
		case t == ir.Ptr:
			r = &root{name: name, content: m.pointeeOf(param, &m.source.ParamAttrs[i])}
		default:
			diag.Refuse(m.Pos, "a parameter of type %s has no form in a shader, unless the function can be inlined", m.TypeName(t))
		}
		r.local, r.owner, r.pinned = param, m.source, true
		m.origins[param] = m.addRoot(r)
	}
}

// isPassedWhole reports whether t is a handle that SPIR-V has values of, as it has not of a buffer.
func (m *module) isPassedWhole(t ir.Type) bool {
	return m.isHandle(t) && !m.IsTarget(t, abi.BufferType)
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
		if r := m.origins[param]; r != nil && r.handle != 0 {
			m.source.Insts[param].Type = r.content
		} else if r != nil {
			m.source.Insts[param].Type = m.variablePointer(r)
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
		case !m.hasReference(arg):
		case m.Kind(m.TypeOf(arg)) != ir.KindPointer:
			for _, tag := range m.rootsOf(arg) {
				m.roots[tag].operand = true
			}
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
		switch {
		case m.isHandle(m.TypeOf(arg)):
			args[next] = m.handle(r, p)
			if in.Op == ir.Call {
				m.passAs(args, next, m.TypeOf(args[next]))
			}
		case in.Op == ir.Call:
			args[next] = r.local
		default:
			args[next] = m.typedPointer(r, p, m.operandAccess(in, arg))
			if args[next] == 0 {
				return 0
			}
		}
		return m.withOperands(in, args, next+1)
	})
}

// callWithReferences gives a call whole variables for its pointers, and the imported function their types.
func (m *module) callWithReferences(in *ir.Inst, args []ir.Value) ir.Value {
	callee := m.FuncOf(args[0])
	if callee == nil {
		diag.Refuse(m.Pos, "an indirect call has no form in a shader")
	}
	for i, arg := range args {
		if !m.hasReference(arg) || !callee.Defined && m.isPassedWhole(m.TypeOf(arg)) {
			continue
		}
		f := m.fact(arg)
		if callee.Defined || m.TypeOf(arg) != ir.Ptr || len(f.objects) != 1 || f.at != (offset{}) ||
			m.roots[f.objects[0]].owner != m.source || m.roots[f.objects[0]].escaped {
			diag.Refuse(m.Pos, "a shader can pass no buffer, and no pointer but one to a whole local variable, to %s", callee.Spelled())
		}
		r := m.roots[f.objects[0]]
		m.passAs(args, i, m.variablePointer(r))
		if m.viewOf(r, 0).pointer == 0 {
			diag.Refuse(m.Pos, "a pointer to a variable without bytes has no form in a shader")
		}
	}
	return m.withOperands(in, slices.Clone(args), 0)
}

// passAs gives an imported function's parameter the type of a call's operand i, which all calls must agree on.
func (m *module) passAs(args []ir.Value, i int, t ir.Type) {
	callee := m.FuncOf(args[0])
	param := &callee.Insts[callee.Params[i-1]]
	if param.Type != m.Info(callee.Type).Fields[i-1] && param.Type != t {
		diag.Refuse(m.Pos, "%s is called with pointers or handles of different types, which has no form in a shader", callee.Spelled())
	}
	param.Type = t
}
