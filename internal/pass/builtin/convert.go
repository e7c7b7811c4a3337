package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// conversion is convert_<type>[_sat][_rte], and the like.
func conversion(name string) recipe {
	if !cutFront(&name, "convert_") {
		return recipe{}
	}
	rounding, saturate := cutRounding(&name), cut(&name, "_sat")
	scalar, signed := abi.ScalarNamed(strings.TrimRight(name, "0123456789"))
	if !scalar.IsNumber() {
		return recipe{}
	}
	return recipe{"?:N", func(c *call) ir.Value {
		if c.result != c.Like(c.argType(0), scalar) {
			return 0
		}
		return c.convert(c.args[0], c.result, !c.isUnsigned(0), signed, saturate, rounding)
	}}
}

func (l Lowerer) convert(x ir.Value, to ir.Type, fromSigned, toSigned, saturate bool, rounding ir.Rounding) ir.Value {
	from := l.TypeOf(x)
	fromFloat, toFloat, narrows := l.ScalarKind(from) == ir.KindFloat, l.ScalarKind(to) == ir.KindFloat, l.Bits(to) < l.Bits(from)
	pick := func(signed bool, s, u spirv.Op) spirv.Op {
		if signed {
			return s
		}
		return u
	}
	switch {
	case fromFloat && toFloat && narrows:
		return l.Converted(spirv.OpFConvert, x, to, false, rounding)
	case fromFloat && toFloat:
		return l.Fit(x, to)
	case fromFloat:
		return l.Converted(pick(toSigned, spirv.OpConvertFToS, spirv.OpConvertFToU), x, to, saturate, rounding)
	case toFloat:
		return l.Converted(pick(fromSigned, spirv.OpConvertSToF, spirv.OpConvertUToF), x, to, false, rounding)
	case saturate && fromSigned != toSigned:
		return l.Pure(pick(fromSigned, spirv.OpSatConvertSToU, spirv.OpSatConvertUToS), to, x)
	case saturate && narrows:
		return l.Converted(pick(fromSigned, spirv.OpSConvert, spirv.OpUConvert), x, to, true, 0)
	}
	return l.Resize(x, to, fromSigned)
}

// Converted is a conversion with its decorations.
func (l Lowerer) Converted(op spirv.Op, x ir.Value, to ir.Type, saturate bool, rounding ir.Rounding) ir.Value {
	return l.Lanewise(to, []ir.Value{x}, func(to ir.Type, args []ir.Value) ir.Value {
		x := args[0]
		// A NaN must give zero, and Intel's runtime makes it all ones.
		if t := l.TypeOf(x); saturate && op == spirv.OpConvertFToU && l.ScalarKind(t) == ir.KindFloat {
			x = l.Select(l.Compare(ir.ORD, x, x), x, l.Zero(t))
		}
		result := l.Pure(op, to, x)
		l.F.Insts[result].SetRounding(rounding)
		if saturate {
			l.Mark(result, ir.Saturated)
		}
		return result
	})
}
