package logical

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// In LLVM a release and an acquire order all accesses. In Vulkan they order only those that are coherent: by a
// decoration of the variable under the GLSL450 memory model, and by operands of each access under Vulkan's own.

// surveyOrder notes how far an instruction orders the accesses of buffers and images.
func (m *module) surveyOrder(in *ir.Inst, args []ir.Value) {
	switch {
	case in.Strongest().Synchronizes():
		m.orderWithin(uint64(in.Scope))
	case in.Op == ir.Call && m.bodyOf[m.FuncOf(args[0])] == nil:
		m.orderWithin(spirv.ScopeDevice)
	case in.Op == ir.SPIRV:
		const resources = spirv.SemanticsUniformMemory | spirv.SemanticsImageMemory | spirv.SemanticsCrossWorkgroupMemory
		const orders = spirv.SemanticsAcquire | spirv.SemanticsRelease | spirv.SemanticsAcquireRelease | spirv.SemanticsSequentiallyConsistent
		var scope uint64
		for i, operand := range in.SPIRV().Arguments() {
			if i >= len(args) {
				break
			}
			switch n, known := m.Unsigned(args[i]); {
			case operand.Kind == spirv.KindIdScope:
				scope = n
			case operand.Kind == spirv.KindIdMemorySemantics && (!known || n&orders != 0 && (n&resources != 0 || n&spirv.SemanticsWorkgroupMemory == 0)):
				m.orderWithin(scope)
			}
		}
	}
}

func (m *module) orderWithin(scope uint64) {
	switch {
	case scope == spirv.ScopeInvocation:
	case scope != spirv.ScopeWorkgroup && scope != spirv.ScopeSubgroup, m.draws:
		m.ordered = spirv.ScopeDevice
	case m.ordered == 0:
		m.ordered = spirv.ScopeWorkgroup
	}
}

// coherence is the scope of the threads that must see r's plain accesses in order, or zero.
func (m *module) coherence(r *root) ir.Scope {
	switch {
	case r.space == target.Local:
		return spirv.ScopeWorkgroup
	case r.space != target.StorageBuffer && (r.image == nil || r.image.Fetched), r.readOnly && !r.aliased:
		return 0
	case r.volatile:
		return spirv.ScopeDevice
	}
	return m.ordered
}

// coherent gives a plain load or store of r the scope in which it is made visible or available.
func (m *module) coherent(access ir.Value, r *root) ir.Value {
	if m.t.VulkanModel {
		m.F.Insts[access].Scope = m.coherence(r)
	}
	return access
}

// addCoherence is coherent for a texel, with the bit that makes it visible or available.
func (m *module) addCoherence(o *imageOperands, r *root, bit uint32) {
	if scope := m.coherence(r); scope != 0 && m.t.VulkanModel {
		o.add(bit|spirv.ImageNonPrivateTexel, m.Word(uint32(scope)))
		if r.volatile {
			o.add(spirv.ImageVolatileTexel)
		}
	}
}

// memoryDecorations say who else sees a variable of r, and what is never done with it.
func (m *module) memoryDecorations(r *root) (all []spirv.Decoration) {
	when := func(holds bool, d spirv.Decoration) {
		if holds {
			all = append(all, d)
		}
	}
	when(len(r.views) > 1 || r.aliased, spirv.DecorationAliased)
	when(!m.t.VulkanModel && r.space != target.Local && m.coherence(r) != 0, spirv.DecorationCoherent)
	when(!m.t.VulkanModel && r.volatile && (r.image != nil && !r.image.Fetched || r.space == target.Input), spirv.DecorationVolatile)
	// Without these, a device must be able to both read and write an image of no format.
	unformatted := r.image != nil && !r.image.Fetched && m.formatOf(r) == unknownFormat && !r.operand
	when(unformatted && !r.requires(spirv.CapStorageImageReadWithoutFormat), spirv.DecorationNonReadable)
	when(unformatted && !r.requires(spirv.CapStorageImageWriteWithoutFormat), spirv.DecorationNonWritable)
	return all
}
