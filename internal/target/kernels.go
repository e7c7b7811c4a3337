package target

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// KernelsOnVulkan reports whether the module's kernels become compute shaders.
func (t *Target) KernelsOnVulkan() bool { return t.IsVulkan() && !t.FromHLSL() }

// takeKernels allows what the interface of kernels is made of.
func (t *Target) takeKernels(m *ir.Module) {
	layout, _ := ir.ParseLayout(m.DataLayout) // the readers have checked it
	t.Language, t.Library = Kernels, false
	t.DeviceAddresses = !t.BindBuffers && t.Bits == 64 && layout.PointerBits != 32
	if t.Debug == DebugIfAllowed && !t.Allows(spirv.KHR_non_semantic_info) {
		t.Debug = DebugLines
	}
	for _, e := range [...]spirv.Extension{spirv.KHR_non_semantic_info, spirv.KHR_physical_storage_buffer, spirv.KHR_8bit_storage} {
		if !t.Extensions.Forbidden.Has(e) {
			t.Allowed.Add(e)
		}
	}
}

// OfBuiltins is the target whose instructions builtins become. For kernels on Vulkan those are OpenCL's, at first.
func (t *Target) OfBuiltins() *Target {
	if !t.KernelsOnVulkan() {
		return t
	}
	openCL := *t
	openCL.Environment, openCL.DeviceAddresses = spirv.OpenCL, false
	return &openCL
}

// Avoids reports whether the user would rather do without a capability.
func (t *Target) Avoids(c spirv.Capability) bool { return slices.Contains(t.Env.Avoid, c) }

// IsAddress reports whether a value of that type is a device address.
func (t *Target) IsAddress(m *ir.Module, pointer ir.Type) bool {
	if !t.DeviceAddresses || !m.IsPointer(pointer) {
		return false
	}
	space := m.Space(pointer)
	return space == Global || space == Constant || space == DeviceOnly || space == HostOnly
}

// IsPassable reports whether a function on Vulkan can take and give a value of that type without being inlined.
func (t *Target) IsPassable(m *ir.Module, value ir.Type) bool {
	needsInlining := func(part ir.Type) bool {
		return m.Info(part).Traits&(ir.HasPointer|ir.HasHandle) != 0 && !t.IsAddress(m, part)
	}
	info := m.Info(value)
	return !needsInlining(value) || info.Kind == ir.KindStruct && !slices.ContainsFunc(info.Fields, needsInlining)
}
