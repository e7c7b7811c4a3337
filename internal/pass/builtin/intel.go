package builtin

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// intel is cl_intel_subgroups with its kin, and cl_intel_bfloat16_conversions.
func intel(name string) recipe {
	switch {
	case cutFront(&name, "intel_sub_group_"):
		return intelSubGroup(name)
	case strings.HasPrefix(name, "intel_convert_bfloat16") && strings.Contains(name, "_as_ushort"):
		return bfloatConversion(spirv.OpConvertFToBF16INTEL, ir.Float, ir.I16)
	case strings.HasPrefix(name, "intel_convert_as_bfloat16") && strings.Contains(name, "_float"):
		return bfloatConversion(spirv.OpConvertBF16ToFINTEL, ir.I16, ir.Float)
	}
	return recipe{}
}

func bfloatConversion(op spirv.Op, from, to ir.Type) recipe {
	return recipe{"?:N", func(c *call) ir.Value {
		if c.Scalar(c.argType(0)) != from || c.result != c.Like(c.argType(0), to) {
			return 0
		}
		return c.Pure(op, c.result, c.args...)
	}}
}

func intelSubGroup(name string) recipe {
	switch name {
	case "shuffle":
		return direct("N:Nw", spirv.OpSubgroupShuffleINTEL)
	case "shuffle_down":
		return direct("N:NNw", spirv.OpSubgroupShuffleDownINTEL)
	case "shuffle_up":
		return direct("N:NNw", spirv.OpSubgroupShuffleUpINTEL)
	case "shuffle_xor":
		return direct("N:Nw", spirv.OpSubgroupShuffleXorINTEL)
	}
	operation := strings.TrimRight(name, "0123456789")
	lanes, _ := strconv.ParseUint(name[len(operation):], 10, 8)
	bytes := uint32(4)
	for i, suffix := range [...]string{"_uc", "_us", "_ui", "_ul"} {
		if cut(&operation, suffix) {
			bytes = 1 << i
		}
	}
	switch operation {
	case "block_read":
		return recipe{"I:?.", func(c *call) ir.Value {
			return c.blockAccess(spirv.OpSubgroupBlockReadINTEL, spirv.OpSubgroupImageBlockReadINTEL, c.result, len(c.args))
		}}
	case "block_write":
		return recipe{"v:?x.", func(c *call) ir.Value {
			last := len(c.args) - 1
			return c.blockAccess(spirv.OpSubgroupBlockWriteINTEL, spirv.OpSubgroupImageBlockWriteINTEL, c.argType(last), last)
		}}
	case "block_prefetch":
		return recipe{"v:p", func(c *call) ir.Value {
			return c.Do(spirv.OpSubgroupBlockPrefetchINTEL, ir.Void, c.View(c.args[0], ir.I8), c.Word(bytes*uint32(max(lanes, 1))))
		}}
	case "media_block_read":
		return recipe{"I:xwwh", func(c *call) ir.Value { return c.imageFirst(spirv.OpSubgroupImageMediaBlockReadINTEL) }}
	case "media_block_write":
		return recipe{"v:xwwxh", func(c *call) ir.Value { return c.imageFirst(spirv.OpSubgroupImageMediaBlockWriteINTEL) }}
	}
	return recipe{}
}

// blockAccess reads or writes a t at the place that the first arguments name: a pointer, or an image and a coordinate.
func (c *call) blockAccess(inBuffer, inImage spirv.Op, t ir.Type, place int) ir.Value {
	switch {
	case c.ScalarKind(t) != ir.KindInt:
	case place == 1 && c.Kind(c.argType(0)) == ir.KindPointer:
		c.args[0] = c.View(c.args[0], c.Scalar(t))
		return c.Do(inBuffer, c.result, c.args...)
	case place == 2 && c.isHandle(0, "Image") && c.argType(1) == c.Vector(2, ir.I32):
		return c.Do(inImage, c.result, c.args...)
	}
	return 0
}

func (c *call) imageFirst(op spirv.Op) ir.Value {
	last := len(c.args) - 1
	if !c.isHandle(last, "Image") {
		return 0
	}
	return c.Do(op, c.result, append([]ir.Value{c.args[last]}, c.args[:last]...)...)
}
