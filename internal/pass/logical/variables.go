package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// view is a variable of a root. Only a flat storage buffer has several: of words, of its narrowest accesses, and for each type of its atomics.
type view struct {
	word    ir.Type // of a flat root
	shape   *shape  // nil for an image or a sampler
	pointer ir.Value
}

// wordOf is the type of the words that an access of a flat root goes by.
func (m *module) wordOf(r *root, a access) ir.Type {
	switch {
	case !r.flat:
		return 0
	case r.space == target.StorageBuffer && a.whole:
		return a.t
	case r.space != target.StorageBuffer && r.atomic != 0 && !r.readOnly:
		return r.atomic
	case r.space == target.Uniform:
		return m.Vector(4, ir.I32)
	}
	return m.IntType(uint32(8 * r.unit))
}

func (m *module) viewOf(r *root, word ir.Type) view {
	if at := slices.IndexFunc(r.views, func(v view) bool { return v.word == word }); at >= 0 {
		return r.views[at]
	}
	v, t := view{word: word}, r.content
	if r.space != target.Constant {
		v.shape = m.declaredShape(r)
		if word != 0 {
			v.shape = m.flatShape(r, word)
		}
		t = v.shape.t
		if t == 0 {
			return v
		}
	}
	if r.spare && word == 0 {
		t = m.Struct(false, t, ir.I64)
	}
	if r.arrayed() {
		t = m.Target(abi.ArrayType, []ir.Type{t}, r.binding.count, 0)
	}
	switch {
	case r.local != 0 && r.owner.Insts[r.local].Op == ir.Param:
		v.pointer = r.local
	case r.local != 0 && !r.escaped:
		v.pointer = r.local
		r.owner.Insts[r.local].SetElem(t)
	default:
		v.pointer = m.newVariable(r, v.shape, t).Value
	}
	r.views = append(r.views, v)
	return v
}

func (m *module) flatShape(r *root, word ir.Type) *shape {
	size, length := m.Info(word).Size, uint64(0)
	roundingUp := size - 1
	if r.spare {
		roundingUp += size
	}
	if r.launchSize != nil {
		s := m.arrayShape(m.shapeOf(word, implicit), 1, int64(size), implicit)
		numbers := append([]uint32{uint32(size), uint32(roundingUp)}, r.launchSize...)
		s.t, s.size, s.length = m.Target(abi.LaunchArrayType, []ir.Type{word}, numbers...), unbounded, 0
		return &s
	}
	if whole := uint64(m.declaredShape(r).size); whole != unbounded {
		length = (whole + roundingUp) / size
	}
	if !r.layout().isExplicit() {
		return m.shapeOf(m.Array(length, word), implicit)
	}
	return m.blockShape(m.Array(length, word), r.layout(), r.blockFlags())
}

func (m *module) newVariable(r *root, s *shape, t ir.Type) *ir.Global {
	if r.escaped {
		r.space = target.Static
	}
	g := r.global
	switch {
	case g == nil || len(r.views) > 0:
		g = m.NewGlobal(r.name, r.space)
		g.Pos, g.Linkage, g.Init = r.pos, ir.Internal, m.Undef(t)
		if r.global != nil {
			g.Attached = slices.Clone(r.global.Attached)
		}
		if slices.ContainsFunc(r.merged, func(part *root) bool { return part.global != nil && part.private() }) {
			g.Init = m.bytesAs(s, r.merged)
		}
	case r.space != target.Static:
		// Clang gives group-shared variables a zero, which HLSL does not promise and Vulkan needs a feature for.
		if m.isInitialized(g) && r.space != target.Output {
			diag.Refuse(g.Pos, "the initializer of %s has no form in a shader, where only private variables have one", g.Spelled())
		}
		if g.Init != 0 && r.space == target.Output {
			g.Init = m.initializer(r, s)
		} else {
			g.Init = m.Undef(t)
		}
		g.Linkage = ir.Internal
	default:
		m.MoveGlobal(g, target.Static)
		if g.Init != 0 {
			g.Init = m.initializer(r, s)
		}
	}
	g.Type, g.Align, g.Constant = t, 0, false
	return g
}

func (r *root) require(c spirv.Capability) {
	r.needing.Lock()
	defer r.needing.Unlock()
	if !r.requires(c) {
		r.needs = append(r.needs, c)
	}
}

func (r *root) requires(c spirv.Capability) bool { return slices.Contains(r.needs, c) }

// decorate attaches the decorations and the capabilities of one of r's variables.
func (m *module) decorate(g *ir.Global, r *root, s *shape) {
	add := func(d spirv.Decoration, operands ...ir.Meta) {
		g.Attached = append(g.Attached, abi.Decoration(m.Interner, d, operands...))
	}
	if r.binding != nil {
		add(spirv.DecorationDescriptorSet, ir.MetaOf(m.Word(r.binding.set)))
		add(spirv.DecorationBinding, ir.MetaOf(m.Word(r.number)))
		if r.binding.count == 0 {
			r.require(spirv.CapRuntimeDescriptorArray)
		}
	}
	for _, d := range m.memoryDecorations(r) {
		add(d)
	}
	if r.space == target.Output {
		m.requireForOutput(r)
	}
	if r.inFragment && m.needsFlat(s) && !hasDecoration(m.Module, g, spirv.DecorationFlat) {
		add(spirv.DecorationFlat)
	}
	if s != nil {
		r.requireStorage(s.widths)
	}
	g.Attached = m.withCapabilities(g.Attached, r)
}

// withCapabilities attaches those that r's uses need.
func (m *module) withCapabilities(attached ir.Attachments, r *root) ir.Attachments {
	var needs []ir.Meta
	for _, c := range r.needs {
		needs = append(needs, ir.MetaOf(m.Word(uint32(c))))
	}
	if needs == nil {
		return attached
	}
	return append(slices.Clip(attached), ir.Attachment{Kind: abi.Capabilities, Node: m.NewTuple(needs...)})
}

// requireStorage notes what scalars of fewer than 32 bits need in memory that the host or another stage sees.
func (r *root) requireStorage(widths int64) {
	var narrow [2]spirv.Capability // of 8 and of 16 bits
	switch r.space {
	case target.StorageBuffer, target.Global:
		narrow = [...]spirv.Capability{spirv.CapStorageBuffer8BitAccess, spirv.CapStorageBuffer16BitAccess}
	case target.Uniform:
		narrow = [...]spirv.Capability{spirv.CapUniformAndStorageBuffer8BitAccess, spirv.CapUniformAndStorageBuffer16BitAccess}
	case target.PushConstant:
		narrow = [...]spirv.Capability{spirv.CapStoragePushConstant8, spirv.CapStoragePushConstant16}
	case target.Input, target.Output:
		narrow[1] = spirv.CapStorageInputOutput16
	}
	for i, c := range narrow {
		if c != 0 && widths>>i&1 != 0 {
			r.require(c)
		}
	}
}

// requireIndexing notes what an index into an array of descriptors needs, if it is no constant.
func (m *module) requireIndexing(r *root, divergent bool) {
	needs := [...]spirv.Capability{spirv.CapSampledImageArrayDynamicIndexing, spirv.CapSampledImageArrayNonUniformIndexing}
	switch texels := r.image != nil && r.image.Dim == spirv.DimBuffer; {
	case r.space == target.StorageBuffer:
		needs = [...]spirv.Capability{spirv.CapStorageBufferArrayDynamicIndexing, spirv.CapStorageBufferArrayNonUniformIndexing}
	case r.space == target.Uniform:
		needs = [...]spirv.Capability{spirv.CapUniformBufferArrayDynamicIndexing, spirv.CapUniformBufferArrayNonUniformIndexing}
	case texels && r.image.Fetched:
		needs = [...]spirv.Capability{spirv.CapUniformTexelBufferArrayDynamicIndexing, spirv.CapUniformTexelBufferArrayNonUniformIndexing}
	case texels:
		needs = [...]spirv.Capability{spirv.CapStorageTexelBufferArrayDynamicIndexing, spirv.CapStorageTexelBufferArrayNonUniformIndexing}
	case r.image != nil && !r.image.Fetched:
		needs = [...]spirv.Capability{spirv.CapStorageImageArrayDynamicIndexing, spirv.CapStorageImageArrayNonUniformIndexing}
	}
	r.require(needs[0])
	if divergent {
		r.require(needs[1])
	}
}
