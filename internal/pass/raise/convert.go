package raise

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

var roundings = [...]string{spirv.RoundRTE: "_rte", spirv.RoundRTZ: "_rtz", spirv.RoundRTP: "_rtp", spirv.RoundRTN: "_rtn"}

// conversion has those that saturate or name their rounding.
func conversion(op spirv.Op) recipe {
	saturates := op == spirv.OpSatConvertSToU || op == spirv.OpSatConvertUToS
	if !op.ConvertsNumber() && !saturates {
		return recipe{}
	}
	fromUnsigned := op == spirv.OpConvertUToF || op == spirv.OpUConvert || op == spirv.OpSatConvertUToS
	toUnsigned := op == spirv.OpConvertFToU || op == spirv.OpUConvert || op == spirv.OpSatConvertSToU
	return recipe{"N:?", func(c *call) ir.Value {
		modifiers := ""
		if c.ScalarKind(c.result) == ir.KindInt && (saturates || strings.Contains(c.postfixes, "_sat")) {
			modifiers = "_sat"
		}
		if at := strings.Index(c.postfixes, "_rt"); at >= 0 {
			modifiers += c.postfixes[at:]
		}
		return c.convert(c.number(c.args[0], fromUnsigned), toUnsigned, modifiers)
	}}
}

func (c *call) convert(from operand, toUnsigned bool, modifiers string) ir.Value {
	if t := c.TypeOf(from.value); !c.hasType(t) || !c.hasType(c.result) || c.Lanes(t) != c.Lanes(c.result) {
		return 0
	}
	return c.overload(pure, "convert_"+abi.TypeName(c.Module, c.result, !toUnsigned)+modifiers, c.result, from)
}

// convertsVector reports whether OpenCL C has a builtin for a cast, as it has no operator for vectors.
// Those of half stay casts, since a device without cl_khr_fp16 lacks the builtins.
func (c *call) convertsVector(in *ir.Inst) bool {
	if !in.Op.IsIntCast() && !in.Op.IsFloatCast() || c.Lanes(in.Type) == 0 {
		return false
	}
	return c.Scalar(in.Type) != ir.Half && c.Scalar(c.TypeOf(c.F.Args(in)[0])) != ir.Half
}

func (c *call) vectorCast(in *ir.Inst) ir.Value {
	return c.convert(c.number(c.F.Args(in)[0], in.Op == ir.ZExt || in.Op == ir.UIToFP), in.Op == ir.FPToUI, "")
}

// vectorData is vload and vstore, whose names have the number of lanes and the rounding.
func vectorData(op spirv.Op) recipe {
	if !op.IsVectorDataAccess() {
		return recipe{}
	}
	name, rounds := strings.CutSuffix(op.String(), "_r")
	name = strings.TrimSuffix(name, "n")
	stored := func(c *call, t ir.Type) ir.Type { return pick(strings.HasSuffix(name, "half"), ir.Half, c.Scalar(t)) }
	if strings.HasPrefix(name, "vload") {
		return recipe{"N:ip.", func(c *call) ir.Value {
			return c.overload(impure|ir.ReadOnly, name+c.width(c.result), c.result, c.size(c.args[0]),
				c.pointerTo(c.args[1], stored(c, c.result), false, abi.Const))
		}}
	}
	return recipe{pick[ir.Signature](rounds, "v:Nip#w", "v:Nip"), func(c *call) ir.Value {
		t, rounding := c.TypeOf(c.args[0]), ""
		if rounds {
			mode, _ := c.Unsigned(c.args[3])
			if mode >= uint64(len(roundings)) {
				return 0
			}
			rounding = roundings[mode]
		}
		return c.overload(impure, name+c.width(t)+rounding, ir.Void, c.signed(c.args[0]), c.size(c.args[1]),
			c.pointerTo(c.args[2], stored(c, t), false, 0))
	}}
}
