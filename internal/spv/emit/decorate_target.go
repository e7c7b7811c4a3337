package emit

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// decorated is what the IR lists decorations for: an id, the instruction that defines it, and its type.
type decorated struct {
	draft *spirv.Draft
	id    spirv.ID
	op    spirv.Op
	t     ir.Type
}

// takes reports whether the specification allows a decoration there.
func (e *emitter) takes(on decorated, d spirv.Decoration) bool {
	isVariable := on.op == spirv.OpVariable || on.op == spirv.OpUntypedVariableKHR
	isObject := isVariable || on.op == spirv.OpFunctionParameter && e.IsPointer(on.t)
	isInterface := isObject && e.t.IsVulkan() && (e.Space(on.t) == target.Input || e.Space(on.t) == target.Output)
	switch d {
	case spirv.DecorationBlock, spirv.DecorationBufferBlock, spirv.DecorationGLSLShared, spirv.DecorationGLSLPacked, spirv.DecorationCPacked,
		spirv.DecorationRowMajor, spirv.DecorationColMajor, spirv.DecorationMatrixStride, spirv.DecorationArrayStride,
		spirv.DecorationOffsetIdEXT, spirv.DecorationArrayStrideIdEXT, spirv.DecorationUTFEncodedKHR:
		return false // they are for types and members
	case spirv.DecorationSpecId, spirv.DecorationAliasScopeINTEL, spirv.DecorationNoAliasINTEL, spirv.DecorationConditionalINTEL,
		spirv.DecorationBindlessSamplerNV, spirv.DecorationBindlessImageNV, spirv.DecorationBoundSamplerNV, spirv.DecorationBoundImageNV:
		return false // they need instructions that a list cannot name
	case spirv.DecorationConstant:
		return isVariable
	case spirv.DecorationBuiltIn, spirv.DecorationInvariant, spirv.DecorationLocation, spirv.DecorationIndex, spirv.DecorationOffset,
		spirv.DecorationBinding, spirv.DecorationDescriptorSet, spirv.DecorationInputAttachmentIndex:
		return isVariable && e.Space(on.t) != target.Private
	case spirv.DecorationRestrict, spirv.DecorationAliased, spirv.DecorationRestrictPointer, spirv.DecorationAliasedPointer:
		return isObject
	case spirv.DecorationVolatile, spirv.DecorationCoherent:
		return isObject && !e.hasVulkanModel() // in which each access says so
	case spirv.DecorationArgumentAttributeINTEL:
		return on.op == spirv.OpFunctionPointerCallINTEL
	case spirv.DecorationNoContraction:
		return e.t.IsVulkan() && !e.t.FloatControls
	case spirv.DecorationFPFastMathMode:
		return e.t.IsOpenCL() || e.t.FloatControls
	case spirv.DecorationNoPerspective, spirv.DecorationFlat, spirv.DecorationPatch, spirv.DecorationCentroid, spirv.DecorationSample,
		spirv.DecorationStream, spirv.DecorationComponent, spirv.DecorationXfbBuffer, spirv.DecorationXfbStride, spirv.DecorationPerPrimitiveEXT,
		spirv.DecorationPerVertexKHR, spirv.DecorationExplicitInterpAMD:
		return isInterface
	case spirv.DecorationNonWritable, spirv.DecorationNonReadable:
		space := e.Space(on.t)
		return isVariable && e.t.IsVulkan() && (space == target.Constant || space == target.Uniform || space == target.StorageBuffer)
	case spirv.DecorationUniform, spirv.DecorationUniformId:
		return on.op != spirv.OpFunction
	case spirv.DecorationFPRoundingMode:
		return e.t.IsOpenCL() && on.op.ConvertsNumber() && on.op != spirv.OpUConvert && on.op != spirv.OpSConvert
	case spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap:
		return canWrap(on.op)
	}
	return !d.IsForOtherStages()
}

// suits reports whether the first operand of a listed decoration is one that it can have here.
func (e *emitter) suits(d spirv.Decoration, operand uint64) bool {
	switch d {
	case spirv.DecorationUniformId:
		return operand == spirv.ScopeSubgroup || operand == spirv.ScopeWorkgroup && e.t.IsOpenCL()
	case spirv.DecorationBuiltIn:
		return e.t.IsVulkan() || spirv.BuiltIn(operand).InKernels()
	case spirv.DecorationFPFastMathMode:
		const transforms = spirv.FastMathAllowTransform | spirv.FastMathAllowContract | spirv.FastMathAllowReassoc
		return (operand&spirv.FastMathAllowTransform == 0 || operand&transforms == transforms) && (operand&spirv.FastMathFast == 0 || !e.t.FloatControls)
	}
	return true
}

func canWrap(op spirv.Op) bool {
	return op == spirv.OpIAdd || op == spirv.OpISub || op == spirv.OpIMul || op == spirv.OpShiftLeftLogical
}
