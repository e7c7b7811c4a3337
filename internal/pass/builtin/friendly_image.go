package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// fitsImage checks an instruction of friendly IR that makes, samples, reads or writes an image against the image's type.
func (c *call) fitsImage(op spirv.Op, t ir.Type) bool {
	handle := c.Info(c.argType(0))
	switch op {
	case spirv.OpSampledImage:
		image, ok := abi.ImageOf(c.Module, c.argType(0))
		return ok && image.Dim != spirv.DimBuffer && c.isHandle(1, "Sampler") && c.IsTarget(t, abi.SampledImageType) &&
			slices.Equal(c.Info(t).Fields, handle.Fields) && abi.SameButDepth(c.Info(t).Ints, handle.Ints)
	case spirv.OpImageSampleExplicitLod:
		image, ok := abi.ImageOf(c.Module, c.Target(abi.ImageType, handle.Fields, handle.Ints...))
		return ok && c.isHandle(0, "SampledImage") && !image.Multisampled && c.Lanes(t) == 4 && c.fitsTexel(image, t) && c.fitsLevel(image)
	}
	image, ok := abi.ImageOf(c.Module, c.argType(0))
	maskAt := 2
	if op == spirv.OpImageWrite {
		maskAt, t = 3, c.argType(2)
	}
	mask, _ := c.Unsigned(c.optional(maskAt, 0))
	return ok && !c.isFloat(1) && c.fitsTexel(image, t) && mask&(spirv.ImageBias|spirv.ImageGrad) == 0 &&
		image.Multisampled == (mask&spirv.ImageSample != 0)
}

func (c *call) fitsTexel(image abi.Image, texel ir.Type) bool {
	return (image.Dim == spirv.DimCube || c.fitsCoordinate(1, image)) && (image.Sampled == ir.Void || image.Sampled == c.Scalar(texel))
}

// fitsLevel checks that a sample names its level, or its gradients.
func (c *call) fitsLevel(image abi.Image) bool {
	mask, _ := c.Unsigned(c.optional(2, 0))
	switch gradient := c.vectorOf(image.Axes(), ir.Float); mask & (spirv.ImageBias | spirv.ImageLod | spirv.ImageGrad | spirv.ImageSample) {
	case spirv.ImageLod:
		return len(c.args) > 3 && c.argType(3) == ir.Float
	case spirv.ImageGrad:
		return len(c.args) > 4 && c.argType(3) == gradient && c.argType(4) == gradient
	}
	return false
}
