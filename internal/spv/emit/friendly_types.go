package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// checkHandleType checks the numbers that the grammar takes for any integer, of a type that has as many as op needs.
func (e *emitter) checkHandleType(op spirv.Op, t ir.Type) {
	var broken string
	switch info := e.Info(t); op {
	case spirv.OpTypeImage:
		broken = e.brokenInImage(t)
	case spirv.OpTypeSampledImage:
		if image, _ := abi.ImageOf(e.Module, e.Target(abi.ImageType, info.Fields, info.Ints...)); image.Stored || image.Dim == spirv.DimBuffer {
			broken = "its image cannot be sampled"
		}
	case spirv.OpTypeCooperativeMatrixKHR, spirv.OpTypeCooperativeMatrixNV:
		broken = e.brokenInMatrix(info.Ints)
		if info.Ints[0] == spirv.ScopeWorkgroup {
			e.groupMatrices.Store(true)
		}
	case spirv.OpTypeTensorARM, spirv.OpTypeGraphARM, spirv.OpTypeTensorLayoutNV, spirv.OpTypeTensorViewNV, spirv.OpTypeBufferEXT,
		spirv.OpTypeNodePayloadArrayAMDX, spirv.OpTypeHitObjectNV, spirv.OpTypeHitObjectEXT, spirv.OpTypeRayQueryKHR:
		diag.Refuse(e.Pos, "llspv has no instruction that takes %s", e.TypeName(t))
	}
	if broken != "" {
		diag.Fail(e.Pos, "%s is no valid type: %s", e.TypeName(t), broken)
	}
}

func (e *emitter) brokenInImage(t ir.Type) string {
	numbers := e.Info(t).Ints
	depth, arrayed, multisampled, sampled := numbers[1], numbers[2], numbers[3], numbers[4]
	switch image, _ := abi.ImageOf(e.Module, t); {
	case depth > 2 || arrayed > 1 || multisampled > 1 || sampled > 2:
		return "one of its numbers is out of range"
	case image.Dim > spirv.DimBuffer:
		diag.Refuse(e.Pos, "%s is an attachment, which llspv has no instruction for", e.TypeName(t))
	case e.t.IsOpenCL():
		if image.Stored {
			e.requireImage(t)
		}
	case image.Arrayed && (image.Dim == spirv.Dim3D || image.Dim == spirv.DimBuffer), image.Multisampled && image.Dim != spirv.Dim2D:
		return "Vulkan has no such image with layers or samples"
	case sampled == 0:
		return "Vulkan must know whether an image is sampled"
	case image.Sampled != ir.Float && image.Sampled != ir.I32 && image.Sampled != ir.I64:
		return "Vulkan's texels are of float, i32 or i64"
	case image.Format != 0 && (image.Format.IsInteger() != (image.Sampled != ir.Float) || image.Format.Bits() != e.Bits(image.Sampled)):
		return "the format " + image.Format.String() + " does not go with texels of " + e.TypeName(image.Sampled)
	}
	return ""
}

// brokenInMatrix takes the scope, the rows, the columns and perhaps the use.
func (e *emitter) brokenInMatrix(numbers []uint32) string {
	const lastUse = 2
	switch scope := numbers[0]; {
	case scope != spirv.ScopeSubgroup && (scope != spirv.ScopeWorkgroup || e.t.IsVulkan()):
		return "its scope must be a subgroup or, in a kernel, a workgroup"
	case slices.Contains(numbers[1:3], 0):
		return "it has no components"
	case len(numbers) > 3 && numbers[3] > lastUse:
		return "its use must be 0, 1 or 2"
	case e.t.IsVulkan() && !e.t.VulkanModel:
		return "in a shader it needs the Vulkan memory model"
	}
	return ""
}

// holdsMatrix reports whether t is or has a cooperative matrix. It does not look into the types that it has seen.
func (e *emitter) holdsMatrix(t ir.Type, seen map[ir.Type]bool) bool {
	info := e.Info(t)
	if info.Traits&ir.HasHandle == 0 || seen[t] {
		return false
	}
	seen[t] = true
	if info.Kind == ir.KindTarget {
		return strings.HasPrefix(info.Name, "spirv.CooperativeMatrix")
	}
	return info.Kind == ir.KindArray && e.holdsMatrix(info.Elem, seen) || slices.ContainsFunc(info.Fields, func(field ir.Type) bool { return e.holdsMatrix(field, seen) })
}
