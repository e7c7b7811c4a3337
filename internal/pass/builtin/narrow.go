package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func encodingNamed(name string) uint32 {
	return map[string]uint32{"E4M3": spirv.EncodingFloat8E4M3EXT, "E5M2": spirv.EncodingFloat8E5M2EXT}[name]
}

// narrowConversion is __builtin_spirv_[Clamp]Convert<from>To<to><vendor>, where integers hold
// the bits of floats of 8 bits: one in each lane, or several in a scalar.
func narrowConversion(name string) recipe {
	clamps := cutFront(&name, "Clamp")
	if !cutFront(&name, "Convert") || !cut(&name, "EXT") && !cut(&name, "INTEL") {
		return recipe{}
	}
	from, to, _ := strings.Cut(name, "To")
	switch decoded, encoded := encodingNamed(from), encodingNamed(to); {
	case decoded != 0 && (to == "FP16" || to == "BF16"):
		return recipe{"?:?", func(c *call) ir.Value {
			x := c.unpacked(c.args[0], c.Like(c.result, ir.I8))
			if x == 0 || c.ScalarKind(c.componentType(c.result)) != ir.KindFloat {
				return 0
			}
			return c.Pure(spirv.OpFConvert, c.result, c.Pure(spirv.OpBitcast, c.Target(abi.EncodedType, []ir.Type{c.TypeOf(x)}, decoded), x))
		}}
	case encoded != 0 && (from == "FP16" || from == "BF16" || from == "Int4"):
		return recipe{"?:?", func(c *call) ir.Value { return c.encode(encoded, from == "Int4", clamps) }}
	}
	return recipe{}
}

// unpacked is x as a t with the same bits, a cooperative matrix of t's, or else zero.
func (c *call) unpacked(x ir.Value, t ir.Type) ir.Value {
	switch from := c.TypeOf(x); {
	case c.Kind(from) == ir.KindTarget && c.componentType(from) == t:
		return x
	case c.ScalarKind(from) == ir.KindInt && c.TotalBits(from) == c.TotalBits(t):
		return c.Cast(ir.Bitcast, x, t)
	}
	return 0
}

func (c *call) encode(encoding uint32, fromInt4, clamps bool) ir.Value {
	bytes := c.result
	if c.Kind(c.result) == ir.KindInt && c.Bits(c.result) > 8 {
		bytes = c.Vector(uint64(c.Bits(c.result)/8), ir.I8)
	}
	x, op := c.args[0], spirv.OpFConvert
	if fromInt4 {
		x, op = c.unpacked(x, c.Like(bytes, c.IntType(4))), spirv.OpConvertSToF
	} else if c.ScalarKind(c.componentType(c.argType(0))) != ir.KindFloat {
		return 0
	}
	if x == 0 || c.Scalar(c.componentType(bytes)) != ir.I8 || c.Lanes(bytes) != c.Lanes(c.TypeOf(x)) || c.StoreSize(bytes) != c.StoreSize(c.result) {
		return 0
	}
	if fromInt4 && c.Kind(bytes) != ir.KindTarget && !c.T.HasInt(4) {
		x = c.Resize(x, ir.I8, true)
	}
	x = c.Pure(op, c.Target(abi.EncodedType, []ir.Type{bytes}, encoding), x)
	if clamps {
		c.Decorate(x, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT)
	}
	return c.Cast(ir.Bitcast, c.Pure(spirv.OpBitcast, bytes, x), c.result)
}
