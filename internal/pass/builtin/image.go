package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// vectorOf is a scalar for one lane.
func (l Lowerer) vectorOf(lanes int, scalar ir.Type) ir.Type {
	if lanes == 1 {
		return scalar
	}
	return l.Vector(uint64(lanes), scalar)
}

// sizes are an image's extents at a level, then its number of layers.
func (l Lowerer) sizes(image abi.Image, handle, level ir.Value) []ir.Value {
	count := image.Coordinates()
	if image.Dim == spirv.DimCube {
		count--
	}
	t := l.vectorOf(count, ir.I32)
	if image.Dim == spirv.DimBuffer || image.Multisampled || l.T.IsVulkan() && !image.Fetched {
		return l.Members(l.Pure(spirv.OpImageQuerySize, t, handle))
	}
	return l.Members(l.Pure(spirv.OpImageQuerySizeLod, t, handle, level))
}

func (l Lowerer) sampled(image, sampler ir.Value) ir.Value {
	if !l.IsTarget(l.TypeOf(sampler), abi.SamplerType) {
		diag.Fail(l.Pos, "%s is no sampler", l.TypeName(l.TypeOf(sampler)))
	}
	info := l.Info(l.TypeOf(image))
	return l.Pure(spirv.OpSampledImage, l.Target(abi.SampledImageType, info.Fields, info.Ints...), image, sampler)
}

// imageOperands are added in the order of their bits.
type imageOperands struct {
	mask   uint32
	values []ir.Value
}

func (o *imageOperands) add(bit uint32, values ...ir.Value) {
	o.mask, o.values = o.mask|bit, append(o.values, values...)
}

func (l Lowerer) withOperands(o imageOperands, args ...ir.Value) []ir.Value {
	if o.mask == 0 {
		return args
	}
	return append(append(args, l.Word(o.mask)), o.values...)
}

func image(name string) recipe {
	onImage := func(signature ir.Signature, lower func(c *call, image abi.Image) ir.Value) recipe {
		return recipe{signature, func(c *call) ir.Value {
			if image, ok := abi.ImageOf(c.Module, c.argType(0)); ok {
				return lower(c, image)
			}
			return 0
		}}
	}
	query := func(op spirv.Op, offset int64) recipe {
		return onImage("w:h", func(c *call, _ abi.Image) ir.Value { return c.With(ir.Add, c.Pure(op, ir.I32, c.args[0]), offset) })
	}
	switch name {
	case "read_imagef", "read_imageh", "read_imagei", "read_imageui":
		return onImage("N:h?.", (*call).readImage)
	case "write_imagef", "write_imageh", "write_imagei", "write_imageui":
		return onImage("v:hx?.", (*call).writeImage)
	case "get_image_width", "get_image_height", "get_image_depth", "get_image_array_size", "get_image_dim":
		return onImage("I:h", (*call).imageSize)
	case "get_image_channel_order":
		return query(spirv.OpImageQueryOrder, abi.FirstChannelOrder)
	case "get_image_channel_data_type":
		return query(spirv.OpImageQueryFormat, abi.FirstChannelType)
	case "get_image_num_samples":
		return query(spirv.OpImageQuerySamples, 0)
	case "get_image_num_mip_levels":
		return query(spirv.OpImageQueryLevels, 0)
	}
	return recipe{}
}

// extension says how integer texels are widened. Without it a driver takes them for signed, so for
// unsigned ones it is worth raising the version.
func (c *call) extension(o *imageOperands) {
	switch {
	case strings.HasSuffix(c.Name, "ui") && (c.T.Ceiling >= 4 || c.T.KernelsOnVulkan()):
		o.add(spirv.ImageZeroExtend)
	case strings.HasSuffix(c.Name, "ei") && c.T.Version >= 4:
		o.add(spirv.ImageSignExtend)
	}
}

func (c *call) fitsCoordinate(i int, image abi.Image) bool {
	kind := c.ScalarKind(c.argType(i))
	return (kind == ir.KindInt || kind == ir.KindFloat) && max(1, c.Lanes(c.argType(i))) >= image.Coordinates()
}

func (c *call) readImage(image abi.Image) ir.Value {
	var operands imageOperands
	texel := c.Vector(4, c.Scalar(c.result))
	if c.result != texel && (c.Lanes(c.result) > 0 || !image.Depth) {
		return 0
	}
	if c.TakesSampler(1) && (c.argType(1) == ir.I32 || c.argType(1) == ir.I64) {
		c.args[1] = c.Sampler(c.args[1])
	}
	if !c.isHandle(1, "Sampler") {
		if !c.fitsCoordinate(1, image) || c.isFloat(1) || !c.wordsFrom(2) || image.Multisampled != (len(c.args) == 3) {
			return 0
		}
		if image.Multisampled {
			operands.add(spirv.ImageSample, c.args[2])
		}
		c.extension(&operands)
		// A depth is read as a scalar, but sampled as a vector.
		return c.Do(spirv.OpImageRead, c.result, c.withOperands(operands, c.args[0], c.args[1])...)
	}
	isGradient := func(i int) bool {
		return c.Scalar(c.argType(i)) == ir.Float && max(1, c.Lanes(c.argType(i))) >= image.Axes()
	}
	switch {
	case len(c.args) < 3 || !c.fitsCoordinate(2, image) || image.Multisampled || image.Dim == spirv.DimBuffer:
		return 0
	case len(c.args) == 3:
		operands.add(spirv.ImageLod, c.Zero(ir.Float))
	case len(c.args) == 4 && c.argType(3) == ir.Float:
		operands.add(spirv.ImageLod, c.args[3])
	case len(c.args) == 5 && isGradient(3) && isGradient(4):
		// OpenCL C pads three axes to four lanes, and SPIR-V does not.
		lanes := c.Lanes(c.vectorOf(image.Axes(), ir.Float))
		operands.add(spirv.ImageGrad, c.Relane(c.args[3], lanes), c.Relane(c.args[4], lanes))
	default:
		return 0
	}
	c.extension(&operands)
	args := c.withOperands(operands, c.sampled(c.args[0], c.args[1]), c.args[2])
	return c.Relane(c.Do(spirv.OpImageSampleExplicitLod, texel, args...), c.Lanes(c.result))
}

func (c *call) writeImage(image abi.Image) ir.Value {
	var operands imageOperands
	last := len(c.args) - 1
	if kind := c.ScalarKind(c.argType(last)); last > 3 || !c.fitsCoordinate(1, image) || kind != ir.KindInt && kind != ir.KindFloat {
		return 0
	}
	if last == 3 {
		if c.argType(2) != ir.I32 {
			return 0
		}
		if !c.IsZero(c.args[2]) {
			operands.add(spirv.ImageLod, c.args[2])
		}
	}
	c.extension(&operands)
	return c.Do(spirv.OpImageWrite, ir.Void, c.withOperands(operands, c.args[0], c.args[1], c.args[last])...)
}

func (c *call) imageSize(image abi.Image) ir.Value {
	sizes := c.sizes(image, c.args[0], c.Word(0))
	lane := map[string]int{"get_image_height": 1, "get_image_depth": 2, "get_image_array_size": len(sizes) - 1}[c.Name]
	lacks := lane >= image.Axes()
	if c.Name == "get_image_array_size" {
		lacks = !image.Arrayed
	}
	if c.Name != "get_image_dim" && (lacks || c.Lanes(c.result) > 0) {
		return 0
	}
	return c.Build(c.result, func(i int) ir.Value {
		if i >= image.Axes() || lane+i >= len(sizes) {
			return c.Zero(c.Scalar(c.result))
		}
		return c.Fit(sizes[lane+i], c.result)
	})
}
