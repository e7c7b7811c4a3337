package spirv

import (
	"slices"
	"strings"
)

// This file has what the environments list of SPIR-V. Vulkan's lists are those of its registry, version 1.4.341.

// InVulkan reports whether a Vulkan module may declare the extension.
func (e Extension) InVulkan() bool {
	switch e {
	case INTEL_shader_integer_functions2:
		return true
	case AMD_weak_linkage, AMD_shader_trinary_minmax_extension, AMD_gpu_shader_half_float_fetch, ARM_cooperative_matrix_layouts,
		EXT_arithmetic_fence, EXT_bfloat16_arithmetic, EXT_image_raw10_raw12, EXT_ocp_microscaling_types, EXT_optnone,
		EXT_relaxed_printf_string_address_space, KHR_abort, KHR_bit_instructions, KHR_constant_data, KHR_linkonce_odr,
		KHR_no_integer_wrap_decoration, KHR_poison_freeze, KHR_shader_atomic_counter_ops, KHR_uniform_group_instructions,
		NV_bindless_texture, NV_displacement_micromap, NV_stereo_view_rendering, QCOM_cooperative_matrix_conversion:
		return false
	}
	vendor, _, _ := strings.Cut(strings.TrimPrefix(e.String(), "SPV_"), "_")
	return vendor != "INTEL" && vendor != "ALTERA" && vendor != "AMDX" && vendor != "VALVE"
}

// inVulkan leaves Linkage in: a library has it until it is linked.
func (c Capability) inVulkan() bool {
	switch c {
	case CapKernel, CapAddresses, CapGroups, CapAtomicStorage, CapSampledRect, CapUniformDecoration,
		CapRayQueryProvisionalKHR, CapRayTracingProvisionalKHR:
		return false
	}
	n := c.needs()
	return n.inVulkan() && !slices.ContainsFunc(n.Capabilities, func(implied Capability) bool { return !implied.inVulkan() })
}

// inVulkan looks at the versions and the extensions, and not at the capabilities.
func (n *Needs) inVulkan() bool {
	return n.Since != Never || len(n.Extensions) == 0 || slices.ContainsFunc(n.Extensions, Extension.InVulkan)
}

// Suits reports whether the environment has one of the capabilities that bring something in, if that needs any.
func (env *Env) Suits(n *Needs) bool {
	return len(n.Capabilities) == 0 || slices.ContainsFunc(n.Capabilities, func(c Capability) bool { return !env.foreign(c) })
}

// InKernels reports whether OpenCL, or an extension of it, has the built-in.
func (b BuiltIn) InKernels() bool {
	return b >= BuiltInNumWorkgroups && b <= BuiltInSubgroupLocalInvocationId || b.IsSubgroupMask() ||
		b >= BuiltInCoreIDARM && b <= BuiltInWarpMaxIDARM || b == BuiltInSubDeviceIDINTEL || b == BuiltInGlobalHWThreadIDINTEL
}

// IsForOtherStages reports whether the decoration belongs to vendors' stages and resources that llspv does not have.
func (d Decoration) IsForOtherStages() bool {
	name := KindDecoration.NameOf(uint32(d))
	return strings.HasSuffix(name, "NV") || strings.HasSuffix(name, "QCOM") || strings.HasSuffix(name, "AMDX") || d == DecorationHitObjectShaderRecordBufferEXT
}

func (m ExecutionMode) String() string { return KindExecutionMode.NameOf(uint32(m)) }

// ControlsFloats reports whether the mode's operand is the width of the floats that it is about.
func (m ExecutionMode) ControlsFloats() bool {
	return m >= ModeDenormPreserve && m <= ModeRoundingModeRTZ || m >= ModeRoundingModeRTPINTEL && m <= ModeFloatingPointModeIEEEINTEL
}

// Suits reports whether a kernel, or a compute, vertex or fragment shader of Vulkan, can have the mode.
func (m ExecutionMode) Suits(model Word) bool {
	between := func(first, last ExecutionMode) bool { return m >= first && m <= last }
	switch {
	case m.ControlsFloats() || m == ModeFPFastMathDefault:
		return true
	case m == ModeLocalSize || m == ModeLocalSizeId:
		return model == ModelKernel || model == ModelGLCompute
	case m == ModeMaximallyReconvergesKHR || m == ModeSubgroupUniformControlFlowKHR || m == ModeShader64BitIndexingEXT:
		return model != ModelKernel
	case m == ModeXfb:
		return model == ModelVertex
	case between(ModeDerivativeGroupQuadsKHR, ModeDerivativeGroupLinearKHR):
		return model == ModelGLCompute
	case m == ModeQuadDerivativesKHR:
		return model == ModelGLCompute || model == ModelFragment
	case m == ModeOriginUpperLeft || m == ModeEarlyFragmentTests || between(ModeDepthReplacing, ModeDepthUnchanged),
		between(ModeNonCoherentColorAttachmentReadEXT, ModeNonCoherentStencilAttachmentReadEXT), m == ModePostDepthCoverage,
		m == ModeEarlyAndLateFragmentTestsAMD || m == ModeStencilRefReplacingEXT || m == ModeRequireFullQuadsKHR,
		between(ModeStencilRefUnchangedFrontAMD, ModeStencilRefLessBackAMD), between(ModePixelInterlockOrderedEXT, ModeShadingRateInterlockUnorderedEXT):
		return model == ModelFragment
	}
	return model == ModelKernel && (m == ModeLocalSizeHint || between(ModeVecTypeHint, ModeLocalSizeHintId) || m == ModeArithmeticPoisonKHR ||
		strings.HasSuffix(m.String(), "INTEL"))
}

// Format is an image's. Zero is Unknown.
type Format uint32

func (f Format) String() string { return KindImageFormat.NameOf(uint32(f)) }

// IsInteger reports whether the texels are read as integers, and not as floats.
func (f Format) IsInteger() bool { return strings.HasSuffix(f.String(), "i") }
func (f Format) IsSigned() bool  { return f.IsInteger() && !strings.HasSuffix(f.String(), "ui") }

// Bits is the width of the numbers that the texels are read as.
func (f Format) Bits() uint32 {
	if strings.HasPrefix(f.String(), "R64") {
		return 64
	}
	return 32
}
