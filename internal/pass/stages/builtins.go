package stages

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// stageSet has a bit for each execution model.
type stageSet uint8

const (
	vertex     stageSet = 1 << spirv.ModelVertex
	fragment   stageSet = 1 << spirv.ModelFragment
	compute    stageSet = 1 << spirv.ModelGLCompute
	everyStage          = vertex | fragment | compute
)

// builtInForm is what Vulkan says of a built-in variable: its type, and the stages that read and that write it.
type builtInForm struct {
	scalar ir.Type
	// lanes is zero for a scalar, or anArray.
	lanes           int
	inputs, outputs stageSet
}

const anArray = -1

// formOf is zero for a built-in that none of the three stages has as a variable.
func formOf(which spirv.BuiltIn) builtInForm {
	switch which {
	case spirv.BuiltInNumWorkgroups, spirv.BuiltInWorkgroupId, spirv.BuiltInLocalInvocationId, spirv.BuiltInGlobalInvocationId:
		return builtInForm{ir.I32, 3, compute, 0}
	case spirv.BuiltInLocalInvocationIndex, spirv.BuiltInNumSubgroups, spirv.BuiltInSubgroupId:
		return builtInForm{ir.I32, 0, compute, 0}

	case spirv.BuiltInSubgroupSize, spirv.BuiltInSubgroupLocalInvocationId, spirv.BuiltInDeviceIndex,
		spirv.BuiltInCoreIDARM, spirv.BuiltInCoreCountARM, spirv.BuiltInCoreMaxIDARM, spirv.BuiltInWarpIDARM, spirv.BuiltInWarpMaxIDARM,
		spirv.BuiltInWarpsPerSMNV, spirv.BuiltInSMCountNV, spirv.BuiltInWarpIDNV, spirv.BuiltInSMIDNV:
		return builtInForm{ir.I32, 0, everyStage, 0}
	case spirv.BuiltInSubgroupEqMask, spirv.BuiltInSubgroupGeMask, spirv.BuiltInSubgroupGtMask, spirv.BuiltInSubgroupLeMask, spirv.BuiltInSubgroupLtMask:
		return builtInForm{ir.I32, 4, everyStage, 0}
	case spirv.BuiltInViewIndex:
		return builtInForm{ir.I32, 0, vertex | fragment, 0}

	case spirv.BuiltInVertexIndex, spirv.BuiltInInstanceIndex, spirv.BuiltInBaseVertex, spirv.BuiltInBaseInstance, spirv.BuiltInDrawIndex:
		return builtInForm{ir.I32, 0, vertex, 0}
	case spirv.BuiltInPosition:
		return builtInForm{ir.Float, 4, 0, vertex}
	case spirv.BuiltInPointSize:
		return builtInForm{ir.Float, 0, 0, vertex}
	case spirv.BuiltInPrimitiveShadingRateKHR:
		return builtInForm{ir.I32, 0, 0, vertex}
	case spirv.BuiltInViewportMaskNV:
		return builtInForm{ir.I32, anArray, 0, vertex}
	case spirv.BuiltInClipDistance, spirv.BuiltInCullDistance:
		return builtInForm{ir.Float, anArray, fragment, vertex}
	case spirv.BuiltInLayer, spirv.BuiltInViewportIndex:
		return builtInForm{ir.I32, 0, fragment, vertex}

	case spirv.BuiltInFragCoord:
		return builtInForm{ir.Float, 4, fragment, 0}
	case spirv.BuiltInPointCoord, spirv.BuiltInSamplePosition, spirv.BuiltInBaryCoordNoPerspAMD, spirv.BuiltInBaryCoordNoPerspCentroidAMD,
		spirv.BuiltInBaryCoordNoPerspSampleAMD, spirv.BuiltInBaryCoordSmoothAMD, spirv.BuiltInBaryCoordSmoothCentroidAMD, spirv.BuiltInBaryCoordSmoothSampleAMD:
		return builtInForm{ir.Float, 2, fragment, 0}
	case spirv.BuiltInBaryCoordKHR, spirv.BuiltInBaryCoordNoPerspKHR, spirv.BuiltInBaryCoordPullModelAMD:
		return builtInForm{ir.Float, 3, fragment, 0}
	case spirv.BuiltInFrontFacing, spirv.BuiltInHelperInvocation, spirv.BuiltInFullyCoveredEXT:
		return builtInForm{ir.I1, 0, fragment, 0}
	case spirv.BuiltInPrimitiveId, spirv.BuiltInSampleId, spirv.BuiltInShadingRateKHR, spirv.BuiltInFragInvocationCountEXT:
		return builtInForm{ir.I32, 0, fragment, 0}
	case spirv.BuiltInFragSizeEXT:
		return builtInForm{ir.I32, 2, fragment, 0}
	case spirv.BuiltInSampleMask:
		return builtInForm{ir.I32, anArray, fragment, fragment}
	case spirv.BuiltInFragDepth:
		return builtInForm{ir.Float, 0, 0, fragment}
	case spirv.BuiltInFragStencilRefEXT:
		return builtInForm{ir.I32, 0, 0, fragment}
	}
	return builtInForm{}
}

// checkForm holds a built-in of type t, in that address space, to its form.
func (s *stage) checkForm(pos diag.Pos, which spirv.BuiltIn, t ir.Type, space uint32) {
	form := formOf(which)
	stages, role := form.inputs, "an input"
	if space == target.Output {
		stages, role = form.outputs, "an output"
	}
	if stages>>s.model&1 == 0 {
		diag.Refuse(pos, "%v is not %s of a %s shader, which %s is", which, role, s.entry.Entry.Stage, s.entry.Spelled())
	}
	switch elem, length := s.arrayOf(t); {
	case form.lanes == anArray && (elem != form.scalar || length == 0):
		diag.Fail(pos, "%v must be an array of %s", which, s.TypeName(form.scalar))
	case form.lanes == 0 && t != form.scalar:
		diag.Fail(pos, "%v must be of type %s", which, s.TypeName(form.scalar))
	case form.lanes > 0 && t != s.Vector(uint64(form.lanes), form.scalar):
		diag.Fail(pos, "%v must be of type <%d x %s>", which, form.lanes, s.TypeName(form.scalar))
	}
}

// arrayOf gives zeros for a type that is no array.
func (s *stage) arrayOf(t ir.Type) (elem ir.Type, length uint64) {
	switch info := s.Info(t); {
	case info.Kind == ir.KindArray:
		return info.Elem, info.Len
	case s.IsTarget(t, abi.ArrayType) && len(info.Fields) == 1 && len(info.Ints) > 0:
		return info.Fields[0], uint64(info.Ints[0])
	}
	return 0, 0
}
