package logical

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// An access through an address is of a scalar or a vector that is aligned to its scalar. Any other is taken apart.

// hasStorage reports whether buffers may be accessed in scalars of that many bytes.
func (m *module) hasStorage(size uint64) bool {
	return size >= 4 || !m.t.Avoids([...]spirv.Capability{1: spirv.CapStorageBuffer8BitAccess, 2: spirv.CapStorageBuffer16BitAccess}[size])
}

// movedAs is the type of one access that moves a t, or zero. Words are better than narrow lanes, which are a feature.
func (m *module) movedAs(t ir.Type, align uint64) ir.Type {
	if m.Info(t).IsAggregate() {
		return 0
	}
	size, lane := m.StoreSize(t), m.StoreSize(m.Scalar(t))
	switch {
	case align >= lane && lane >= 4:
		return t
	case align >= 4 && size == 4:
		return ir.I32
	case align >= 4 && size == 8:
		return m.Vector(2, ir.I32)
	case align >= lane && m.hasStorage(lane):
		return t
	}
	return 0
}

// pointerTo is an address as a pointer to t.
func (m *module) pointerTo(address ir.Value, t ir.Type) ir.Value {
	return m.Emit(ir.Inst{Op: ir.IntToPtr, Type: m.PointerTo(target.Global, t)}, address)
}

// throughAddress does a load or a store through an address. Only a member of a block can be declared coherent.
func (m *module) throughAddress(address ir.Value, t ir.Type, a ir.Access, do func(pointer ir.Value) ir.Value) ir.Value {
	m.narrow |= int64(m.StoreSize(m.Scalar(t)))
	scope := m.ordered
	if a.Volatile {
		scope = spirv.ScopeDevice
	}
	if scope == 0 || m.t.VulkanModel {
		access := do(m.pointerTo(address, t))
		m.F.Insts[access].Scope = scope
		return access
	}
	block := m.Target(abi.StructType, []ir.Type{t}, abi.Block|abi.Coherent, 0)
	return do(m.chain(m.pointerTo(address, block), []ir.Value{m.Word(0)}, t, false))
}

// wordAround is the address of the word that holds a byte, and how many bits into it that is.
func (m *module) wordAround(address ir.Value) (word, shift ir.Value) {
	return m.With(ir.And, address, -4), m.With(ir.Shl, m.With(ir.And, m.Fit(address, ir.I32), 3), 3)
}

// loadFrom gives the value of type t at an address, in its encoded form.
func (m *module) loadFrom(address ir.Value, t ir.Type, a ir.Access) ir.Value {
	if m.isReference(t) {
		t = m.form(t)
	}
	a.Align = max(a.Align, 1)
	part := func(t ir.Type, offset int64) ir.Value {
		return m.loadFrom(m.With(ir.Add, address, offset), t, a.At(uint64(offset)))
	}
	info, size, align := m.Info(t), m.StoreSize(t), a.Align.Bytes()
	switch moved := m.movedAs(t, align); {
	case size == 0:
		return m.Zero(m.form(t))
	case moved != 0:
		return m.Cast(ir.Bitcast, m.throughAddress(address, moved, a, func(pointer ir.Value) ir.Value { return m.Load(moved, pointer, a) }), t)
	case info.IsAggregate() || info.Kind == ir.KindVector:
		return m.Build(m.form(t), func(i int) ir.Value { return part(info.Member(uint64(i)), m.signedOffset(t, i)) })
	case align >= size:
		word, shift := m.wordAround(address)
		whole := m.loadFrom(word, ir.I32, ir.Access{Align: ir.AlignOf(4), Volatile: a.Volatile})
		return m.FromBits(m.Fit(m.Binary(ir.LShr, whole, shift), m.IntLike(t)), t)
	}
	bits := m.Zero(m.IntLike(t))
	for at := int64(0); at < int64(size); at += int64(align) {
		bits = m.Or(bits, m.With(ir.Shl, m.Fit(part(m.IntType(uint32(8*align)), at), m.IntLike(t)), 8*at))
	}
	return m.FromBits(bits, t)
}

// storeTo puts x, the encoded form of a value of type t, at an address.
func (m *module) storeTo(address ir.Value, t ir.Type, x ir.Value, a ir.Access) {
	if m.isReference(t) {
		t = m.form(t)
	}
	a.Align = max(a.Align, 1)
	part := func(t ir.Type, offset int64, x ir.Value) {
		m.storeTo(m.With(ir.Add, address, offset), t, x, a.At(uint64(offset)))
	}
	info, size, align := m.Info(t), m.StoreSize(t), a.Align.Bytes()
	switch moved := m.movedAs(t, align); {
	case size == 0:
	case moved != 0:
		m.throughAddress(address, moved, a, func(pointer ir.Value) ir.Value { return m.Store(m.Cast(ir.Bitcast, x, moved), pointer, a) })
	case info.IsAggregate() || info.Kind == ir.KindVector:
		for i, member := range m.Members(x) {
			part(info.Member(uint64(i)), m.signedOffset(t, i), member)
		}
	case align >= size:
		word, shift := m.wordAround(address)
		others, bits := m.shiftedPart(x, ir.I32, shift)
		m.replaceAtomically(m.pointerTo(word, ir.I32), spirv.ScopeDevice, others, bits)
	default:
		piece := m.IntType(uint32(8 * align))
		for at := int64(0); at < int64(size); at += int64(align) {
			part(piece, at, m.Fit(m.With(ir.LShr, m.ToBits(x), 8*at), piece))
		}
	}
}
