package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// lower rewrites the function. The instructions that give references stay until the end,
// so that their users can find their places, and then go as dead code.
func (m *module) lower() {
	f := m.source
	m.places, m.encoded = make([]*place, len(f.Insts)), make([]ir.Value, len(f.Insts))

	var declares []ir.Value
	m.receiveAddresses()
	m.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		switch {
		case in.Op.IsDebug():
			declares = append(declares, v)
		case m.holdsReference(in.Type):
			m.lowerReference(v, in, args)
			f.Insts[v].Flags, f.Insts[v].Order = in.Flags&^ir.Volatile, ir.NotAtomic
		case in.Is(ir.NonUniformIndex):

			return args[0]
		case slices.ContainsFunc(args, m.hasReference):
			return m.lowerUse(in, args)
		}
		return v
	})
	m.closePhis()
	for _, v := range declares {
		if args := f.Operands(v); m.hasReference(args[0]) {
			args[0] = m.debugLocation(f.Insts[v].Op, args[0])
		}
	}
	m.retypeParams()
	if m.narrow != 0 {
		memory := &root{space: target.Global}
		memory.requireStorage(m.narrow)
		f.Attached = m.withCapabilities(f.Attached, memory)
	}
	m.RemoveDead(f, true)
}

func (m *module) hasReference(v ir.Value) bool {
	// A function is no reference here: it is a callee, or its use is refused.
	return (v.IsLocal() || v.IsConst()) && m.holdsReference(m.TypeOf(v)) && m.FuncOf(v) == nil
}

// debugLocation is the variable that a declared pointer is the start of, or poison.
func (m *module) debugLocation(op ir.Op, pointer ir.Value) ir.Value {
	if op == ir.DbgDeclare && pointer.IsLocal() && m.Kind(m.TypeOf(pointer)) == ir.KindPointer {
		if f := m.fact(pointer); len(f.objects) == 1 && f.at == (offset{}) {
			if r := m.roots[f.objects[0]]; r.owner == m.source && len(r.views) > 0 && !r.escaped && r.merged == nil {
				return r.local
			}
		}
	}
	return m.Poison(ir.I32)
}

// lowerReference works out the place, or the encoded form, of an instruction's result.
func (m *module) lowerReference(v ir.Value, in *ir.Inst, args []ir.Value) {
	switch {
	case m.lowerAddress(v, in, args):
	case in.Op == ir.Phi:
		m.lowerPhi(v, args)
	case in.Op == ir.Select && m.isReference(in.Type):
		m.places[v] = m.selected(v, args)
	case in.Op == ir.Select:
		m.encoded[v] = m.If(args[0], func() ir.Value { return m.encode(args[1]) }, func() ir.Value { return m.encode(args[2]) })
	case in.Op == ir.InsertValue || in.Op == ir.Construct || in.Op == ir.ExtractValue:
		m.decode(v, m.onForms(in, args))
	case in.Op == ir.Load:
		m.decode(v, m.lowerAccess(in, args))
	case in.Op == ir.IntToPtr && m.TypeOf(args[0]) == ir.I64 && len(m.rootsOf(v)) > 0 && m.Layout.PointerBits == 64:
		m.decode(v, m.Cast(ir.Bitcast, args[0], m.form(in.Type)))
	case in.Op == ir.IntToPtr:
		diag.Refuse(in.Pos, madeFromNumber)
	case in.Op == ir.Alloca:
		if !args[0].IsConst() {
			diag.Refuse(in.Pos, "an alloca of unbounded size has no form in a shader")
		}
	case in.Op == ir.GEP:
		moved := *m.place(args[0])
		moved.at = m.advanced(moved.at, in.Elem(), args[1:], true)
		if m.hasDevice(moved.roots) {
			moved.address = m.Add(m.addressOf(&moved), m.ByteOffset(in.Elem(), args[1:]))
		}
		m.places[v] = &moved
	case in.Op == ir.AddrSpaceCast || in.Op == ir.Bitcast || in.Op == ir.Freeze:
		m.places[v] = m.place(args[0])
	case in.Is(ir.ResourcePointer) || in.Is(ir.ResourceBase):
		inside := *m.place(args[0])
		inside.at = m.elementOffset(in, args, true)
		if len(args) > 1 && !m.IsTarget(m.TypeOf(args[0]), abi.BufferType) {
			inside.texel = m.Resize(args[1], ir.I32, true)
		}
		m.places[v] = &inside
	case in.Op == ir.SPIRV:
		// It is made again before each use, like any other handle.
		r := m.roots[m.rootsOf(v)[0]]
		r.maker, r.recipe = *in, slices.Clone(args)
		m.source.Insts[v].Op = ir.Freeze
	case in.Op == ir.CallIntrinsic:
		m.places[v] = m.handlePlace(v, in, args)
	default:
		diag.Refuse(in.Pos, "%v of %s has no form in a shader", in.Op, m.TypeName(in.Type))
	}
}

// onForms repeats an instruction on aggregates, with the encoded forms of its operands.
func (m *module) onForms(in *ir.Inst, args []ir.Value) ir.Value {
	same, operands := *in, slices.Clone(args)
	for i, arg := range operands {
		if !arg.IsLiteral() {
			operands[i] = m.encode(arg)
		}
	}
	same.Type = m.form(in.Type)
	return m.Emit(same, operands...)
}

// lowerUse replaces an instruction that takes a reference and gives none.
func (m *module) lowerUse(in *ir.Inst, args []ir.Value) ir.Value {
	switch {
	case in.Op.IsAccess():
		return m.lowerAccess(in, args)
	case in.Op == ir.ExtractValue:
		return m.onForms(in, args)
	case asksForMemory(in):
		return m.memoryOf(m.place(args[0]))
	case in.Op == ir.Call && m.passesAddresses(args[0]):
		return m.callWithAddresses(in, args)
	case in.Op == ir.Ret && m.device != nil:
		return m.Emit(*in, m.pack(args[0]))
	case in.Op == ir.ICmp && (m.hasDevice(m.rootsOf(args[0])) || m.hasDevice(m.rootsOf(args[1]))):
		return m.compareAddresses(in.Pred(), args[0], args[1])
	case in.Op == ir.ICmp:
		return m.comparePlaces(in.Pred(), m.place(args[0]), m.place(args[1]))
	case in.Op == ir.PtrToInt:
		return m.addressAs(args[0], in.Type)
	case isCopy(in) || in.Is(ir.MemSet):
		m.lowerBulk(in, args)
		return 0
	case in.Op == ir.CallIntrinsic:
		return m.lowerResourceCall(in, args)
	case in.Op == ir.SPIRV:
		return m.withOperands(in, slices.Clone(args), 0)
	case in.Op == ir.Call:
		return m.callWithReferences(in, args)
	}
	diag.Refuse(in.Pos, "%v of a pointer or a handle has no form in a shader, unless the function can be inlined", in.Op)
	return 0
}
