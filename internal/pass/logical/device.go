package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// A kernel has one more root, the device's memory, in which a place is a 64-bit address. A global or a constant
// pointer has no other root, so it needs no tracing and can pass through calls. A generic one may have any.

// ownMemory is the top 16 bits of a pointer to a variable, as a number. No device has such addresses.
const ownMemory = 0x4000

func (m *module) addDevice() {
	if m.t.DeviceAddresses {
		m.device = m.addRoot(&root{name: "global memory", space: target.Global, content: ir.I8})
		m.device.pinned, m.onDevice = true, m.device.set()
	}
}

func (m *module) isAddress(t ir.Type) bool { return m.t.IsAddress(m.Module, t) }

func (m *module) hasDevice(roots set) bool { return m.device != nil && roots.has(m.device.tag) }

// mayBeAddress reports whether the bits that a reference of type t is made from may be the host's.
func (m *module) mayBeAddress(t ir.Type) bool {
	return m.device != nil && m.holdsReference(t) && (!m.IsPointer(t) || m.Space(t) != target.Local)
}

// rebuilds reports whether an instruction makes a reference that must be traced through bytes or numbers.
func (m *module) rebuilds(in *ir.Inst) bool {
	return (in.Op == ir.IntToPtr || in.Op == ir.Load && m.holdsReference(in.Type)) && !m.isAddress(in.Type)
}

func (m *module) placeAt(address ir.Value) *place {
	p := m.placeIn(m.onDevice)
	p.address = address
	return p
}

func (m *module) doubted(address ir.Value) *place {
	p := m.placeAt(address)
	p.doubtful = true
	return p
}

// addressToLoad adds to a doubtful address a zero that seems to differ within a subgroup. Lavapipe does a load whose
// address is the same for all invocations even where none of them is active, and so crashes on a guarded null.
func (m *module) addressToLoad(p *place) ir.Value {
	if !p.doubtful || m.t.Avoids(spirv.CapGroupNonUniform) || !m.t.Has(spirv.CapGroupNonUniform) {
		return m.addressOf(p)
	}
	lane := m.BuiltIn(spirv.BuiltInSubgroupLocalInvocationId, ir.I32)
	return m.Add(m.addressOf(p), m.Fit(m.With(ir.And, m.Mul(lane, m.With(ir.Add, lane, 1)), 1), ir.I64))
}

// addressOf is p's address if its root is the device's memory, and zero if p is null.
func (m *module) addressOf(p *place) ir.Value {
	if p.address == 0 {
		return m.Zero(ir.I64)
	}
	return p.address
}

// lowerAddress is lowerReference for what gives a device address, or comes from a call. It reports whether v is such.
func (m *module) lowerAddress(v ir.Value, in *ir.Inst, args []ir.Value) bool {
	switch {
	case in.Op == ir.Call && m.passesAddresses(args[0]):
		m.unpack(v, m.callWithAddresses(in, args))
		m.source.Insts[v].Op = ir.Freeze
	case in.Op == ir.IntToPtr && m.isAddress(in.Type):
		m.places[v] = m.placeAt(m.Fit(args[0], ir.I64))
	case in.Op == ir.IntToPtr && m.mayBeAddress(in.Type):
		m.decode(v, m.Cast(ir.Bitcast, m.Fit(args[0], ir.I64), m.form(in.Type)))
	case !m.isAddress(in.Type):
		return false
	case in.Op == ir.GEP:
		from := m.place(args[0])
		m.places[v] = m.placeAt(m.Add(m.addressOf(from), m.ByteOffset(in.Elem(), args[1:])))
		m.places[v].doubtful = from.doubtful
	case in.Op == ir.AddrSpaceCast:
		from := m.place(args[0])
		if space := m.Space(m.TypeOf(args[0])); space != target.Generic && len(from.roots) > 0 && !m.hasDevice(from.roots) {
			diag.Refuse(in.Pos, "a cast from address space %d to %d has no form on Vulkan", space, m.Space(in.Type))
		}
		m.places[v] = m.placeAt(m.addressOf(from))
		m.places[v].doubtful = from.doubtful
	default:
		return false
	}
	return true
}

func (m *module) compareAddresses(pred ir.Pred, a, b ir.Value) ir.Value {
	left, right := m.addressAs(a, ir.I64), m.addressAs(b, ir.I64)
	if m.IsZero(b) || m.IsZero(right) {
		m.place(a).doubtful = true
	}
	return m.Compare(pred, left, right)
}

// tagged gives the words of a pointer the form that tells its root from a device address.
func (m *module) tagged(p *place, low ir.Value) ir.Value {
	words := m.Vector(2, ir.I32)
	if len(p.roots) == 1 && m.hasDevice(p.roots) {
		return m.Cast(ir.Bitcast, m.addressOf(p), words)
	}
	own := m.Join(words, low, m.Select(m.Test(ir.EQ, p.tag, 0), p.tag, m.With(ir.Or, p.tag, ownMemory<<16)))
	if !m.hasDevice(p.roots) {
		return own
	}
	return m.Select(m.Test(ir.EQ, p.tag, int64(m.device.tag)), m.Cast(ir.Bitcast, m.addressOf(p), words), own)
}

// untag undoes tagged, for a place whose index has the top bits.
func (m *module) untag(p *place, form ir.Value) {
	if m.hasDevice(p.roots) {
		p.tag = m.Select(m.Test(ir.EQ, p.index, ownMemory), p.tag, m.Word(m.device.tag))
		p.address, p.doubtful = m.Cast(ir.Bitcast, form, ir.I64), true
	}
	p.index = m.Word(0)
}

// memoryOf is the bit of the memory semantics for a pointer's root, and zero for private memory.
func (m *module) memoryOf(p *place) ir.Value {
	memory := m.Word(0)
	for _, tag := range p.roots {
		bit := uint32(spirv.SemanticsCrossWorkgroupMemory)
		if r := m.roots[tag]; r.space == target.Local {
			bit = spirv.SemanticsWorkgroupMemory
		} else if r.private() && r.global == nil {
			continue
		}
		memory = m.Select(m.Test(ir.EQ, p.tag, int64(tag)), m.Word(bit), memory)
	}
	return memory
}

func asksForMemory(in *ir.Inst) bool {
	return in.Op == ir.SPIRV && in.SPIRV() == spirv.OpGenericPtrMemSemantics
}

// passesAddresses reports whether a function has stayed one though it takes or gives pointers.
func (m *module) passesAddresses(callee ir.Value) bool {
	return m.device != nil && m.bodyOf[m.FuncOf(callee)] != nil
}

// passed is the type that stands for t in a call.
func (m *module) passed(t ir.Type) ir.Type {
	if m.isAddress(t) {
		return ir.I64
	}
	return m.form(t)
}

func (m *module) pack(v ir.Value) ir.Value {
	if m.isAddress(m.TypeOf(v)) {
		return m.addressToLoad(m.place(v))
	}
	return m.encode(v)
}

func (m *module) unpack(v, passed ir.Value) {
	if m.isAddress(m.TypeOf(v)) {
		m.places[v] = m.placeAt(passed)
	} else {
		m.encoded[v] = passed
	}
}

func (m *module) callWithAddresses(in *ir.Inst, args []ir.Value) ir.Value {
	call, operands, params := *in, slices.Clone(args), make([]ir.Type, len(args)-1)
	for i := range params {
		operands[1+i] = m.pack(operands[1+i])
		params[i] = m.TypeOf(operands[1+i])
	}
	call.Type = m.passed(in.Type)
	call.SetElem(m.FuncType(call.Type, params, false))
	return m.Emit(call, operands...)
}

// receiveAddresses gives the function the signature that its calls have.
func (m *module) receiveAddresses() {
	f := m.source
	if m.device == nil {
		return
	}
	m.Pos, m.Loc = f.Pos, 0
	for i, param := range f.Params {
		if m.hasReference(param) {
			f.Params[i], f.ParamAttrs[i] = m.Make(ir.Inst{Op: ir.Param, Type: m.passed(m.TypeOf(param))}), ir.Attrs{}
			m.Inherit(f.Params[i], param)
			m.unpack(param, f.Params[i])
		}
	}
	f.Result = m.passed(f.Result)
	f.Type = m.Signature(f)
}
