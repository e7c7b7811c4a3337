package raise

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// joinsImage reports whether op makes one value of an image and a sampler, which OpenCL C passes apart.
func joinsImage(op spirv.Op) bool { return op == spirv.OpSampledImage || op == spirv.OpVmeImageINTEL }

func (c *call) isJoined(v ir.Value) bool {
	f := c.friendlyOf(c.Def(v, ir.Call))
	return f != nil && joinsImage(f.op)
}

// parts are the image and the sampler that v was joined from, or nil.
func (c *call) parts(v ir.Value) []ir.Value {
	if !c.isJoined(v) || !c.Fits("h:hh", c.F, c.TypeOf(v), c.F.Operands(v)[1:]) {
		return nil
	}
	return c.F.Operands(v)[1:]
}

// removeJoinedImages removes the calls that parts has made needless.
func (c *call) removeJoinedImages() {
	used := make([]bool, len(c.F.Insts))
	for _, in := range c.F.All {
		for _, arg := range c.F.Args(in) {
			if arg.IsLocal() && !in.Op.IsDebug() {
				used[arg] = true
			}
		}
	}
	c.F.Filter(func(v ir.Value, in *ir.Inst) bool {
		if args := c.F.Args(in); in.Op.IsDebug() && c.isJoined(args[0]) {
			args[0] = c.Poison(ir.I32)
		}
		f := c.friendlyOf(in)
		if f != nil && used[v] {
			f.needed.Store(true)
		}
		return !c.isJoined(v) || used[v]
	})
}

func image(op spirv.Op) recipe {
	query := func(name string, first int64) recipe {
		return recipe{"i:h", func(c *call) ir.Value {
			return c.Fit(c.With(ir.Sub, c.overload(pure, "get_image_"+name, ir.I32, c.signed(c.args[0])), first), c.result)
		}}
	}
	switch op {
	case spirv.OpSampledImage, spirv.OpVmeImageINTEL:
		return recipe{build: func(*call) ir.Value { return 0 }} // their uses take them apart
	case spirv.OpImage:
		return recipe{"h:h", func(c *call) ir.Value {
			if parts := c.parts(c.args[0]); parts != nil {
				return parts[0]
			}
			return 0
		}}
	case spirv.OpImageSampleExplicitLod:
		return recipe{"N:h?.", func(c *call) ir.Value { return c.readImage(c.parts(c.args[0])) }}
	case spirv.OpImageRead, spirv.OpImageFetch:
		return recipe{"N:hx.", func(c *call) ir.Value { return c.readImage(c.args[:1]) }}
	case spirv.OpImageWrite:
		return recipe{"v:hxN.", (*call).writeImage}
	case spirv.OpImageQuerySize:
		return recipe{"I:h", (*call).imageSize}
	case spirv.OpImageQuerySizeLod:
		return recipe{"I:hi", (*call).imageSize}
	case spirv.OpImageQueryOrder:
		return query("channel_order", abi.FirstChannelOrder)
	case spirv.OpImageQueryFormat:
		return query("channel_data_type", abi.FirstChannelType)
	case spirv.OpImageQueryLevels:
		return query("num_mip_levels", 0)
	case spirv.OpImageQuerySamples:
		return query("num_samples", 0)
	}
	return recipe{}
}

// texelAccess is what reading and writing an image have in common.
type texelAccess struct {
	// place is the coordinates, then any level, gradients or sample.
	place    []operand
	texel    ir.Type
	suffix   string
	unsigned bool
}

// access takes the type of the instruction's texel, and its image operands with their mask.
func (c *call) access(image ir.Value, texel ir.Type, extra []ir.Value) (a texelAccess, ok bool) {
	const harmless = spirv.ImageSignExtend | spirv.ImageZeroExtend | spirv.ImageNontemporal
	i, ok := abi.ImageOf(c.Module, c.TypeOf(image))
	mask := uint64(0)
	if ok && len(extra) > 0 {
		mask, ok = c.Unsigned(extra[0])
		extra = extra[1:]
	}
	if !ok || mask&^(harmless|spirv.ImageLod|spirv.ImageGrad|spirv.ImageSample) != 0 || !c.hasType(c.TypeOf(c.args[1])) {
		return a, false
	}
	if mask&spirv.ImageLod != 0 && len(extra) > 0 && c.IsZero(extra[0]) {
		extra = extra[1:]
	}
	// OpenCL C has four lanes for three.
	a.place = c.each("s", c.Relane(c.args[1], [...]int{1: 0, 2, 4, 4}[i.Coordinates()]))
	for _, v := range extra {
		if c.Lanes(c.TypeOf(v)) == 3 {
			v = c.Relane(v, 4)
		}
		a.place = append(a.place, c.signed(v))
	}
	a.texel, a.unsigned = c.Scalar(texel), mask&spirv.ImageZeroExtend != 0 || strings.HasPrefix(c.postfixes, "_Ru")
	switch a.texel {
	case ir.Float:
		a.suffix = "f"
	case ir.Half:
		a.suffix = "h"
	case ir.I32:
		a.suffix = pick(a.unsigned, "ui", "i")
	}
	if !i.Depth {
		a.texel = c.Vector(4, a.texel)
	}
	return a, a.suffix != ""
}

// readImage takes an image, and a sampler if there is one.
func (c *call) readImage(handles []ir.Value) ir.Value {
	if handles == nil {
		return 0
	}
	operands := c.each("s", handles...)
	a, ok := c.access(handles[0], c.result, c.args[2:])
	if !ok {
		return 0
	}
	return c.Relane(c.overload(impure|ir.ReadOnly, "read_image"+a.suffix, a.texel, append(operands, a.place...)...), c.Lanes(c.result))
}

func (c *call) writeImage() ir.Value {
	a, ok := c.access(c.args[0], c.TypeOf(c.args[2]), c.args[3:])
	if !ok {
		return 0
	}
	texel := c.number(c.Relane(c.args[2], c.Lanes(a.texel)), a.unsigned)
	return c.overload(impure, "write_image"+a.suffix, ir.Void, slices.Concat(c.each("s", c.args[0]), a.place, []operand{texel})...)
}

func (c *call) imageSize() ir.Value {
	i, ok := abi.ImageOf(c.Module, c.TypeOf(c.args[0]))
	if !ok || max(1, c.Lanes(c.result)) != i.Coordinates() {
		return 0
	}
	image, name, t := c.signed(c.args[0]), "get_image_width", ir.I32
	if i.Axes() > 1 {
		name, t = "get_image_dim", c.Vector(uint64(2*(i.Axes()-1)), ir.I32)
	}
	sizes := c.Members(c.overload(pure, name, t, image))[:i.Axes()]
	for axis, size := range sizes {
		if len(c.args) > 1 && !c.IsZero(c.args[1]) {
			// Each level is half as large as the one before, and never empty.
			size = c.Binary(ir.LShr, size, c.Fit(c.args[1], ir.I32))
			size = c.Select(c.Test(ir.EQ, size, 0), c.Word(1), size)
		}
		sizes[axis] = c.Fit(size, c.result)
	}
	if i.Arrayed {
		sizes = append(sizes, c.Fit(c.overload(pure, "get_image_array_size", c.SizeType(), image), c.result))
	}
	return c.Join(c.result, sizes...)
}
