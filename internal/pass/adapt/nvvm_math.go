package adapt

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// modifiers are those of a PTX instruction on floats.
type modifiers struct {
	rounding ir.Rounding
	// flushes makes denormal operands and results zero. The result of saturates is in [0, 1], and that of rectifies not negative.
	flushes, saturates, rectifies bool
	// keepsNaN and joinsSigns are for a minimum or a maximum; the second compares magnitudes.
	keepsNaN, joinsSigns bool
	approximates         bool
}

// nvvmMath finds the arithmetic intrinsics, by the parts of their names.
func nvvmMath(parts []string) recipe {
	var m modifiers
	var rest []string
	for _, part := range parts[1:] {
		if rounding := slices.Index([]string{"rn", "rz", "rp", "rm"}, part); rounding >= 0 {
			m.rounding = ir.Rounding(1 + rounding)
			continue
		}
		switch part {
		case "ftz":
			m.flushes = true
		case "sat":
			m.saturates = true
		case "relu":
			m.rectifies = true
		case "nan":
			m.keepsNaN = true
		case "xorsign", "abs":
			m.joinsSigns = true
		case "approx", "full":
			m.approximates = true
		case "f", "d", "f16x2", "bf16x2":
		default:
			if !isTypeName(part) {
				rest = append(rest, part)
			}
		}
	}
	r := nvvmInteger(parts[0], strings.Join(rest, "."))
	if r.lower == nil && len(rest) == 0 {
		r = m.around(m.operation(parts[0]))
	}
	return r
}

func (m modifiers) operation(name string) recipe {
	if r := conversion(name, m.rounding); r.lower != nil {
		return r
	}
	if m.rounding > toNearest {
		return roundedBy(name, m.rounding)
	}
	switch name {
	case "add", "sub", "mul", "div", "fma", "rcp", "sqrt":
		return roundedOnce(name)
	case "rsqrt", "sin", "cos", "tanh": // PTX bounds the error of an approximation, and OpenCL not that of a native function
		return openCL(name)
	case "ex2":
		return openCL("exp2")
	case "lg2":
		return openCL("log2")
	case "floor", "ceil", "trunc", "fabs":
		return intrinsic("F:F", ir.LookupIntrinsic("llvm."+name))
	case "round":
		return intrinsic("F:F", ir.RoundEven)
	case "neg":
		return recipe{"F:F", func(c *call) ir.Value { return c.FNeg(c.args[0]) }}
	case "saturate":
		return recipe{"F:F", func(c *call) ir.Value { return c.saturated(c.args[0]) }}
	case "fmin":
		return m.extreme(ir.MinNum, ir.Minimum)
	case "fmax":
		return m.extreme(ir.MaxNum, ir.Maximum)
	case "ff2f16x2", "ff2bf16x2":
		return recipe{"VF:ff", func(c *call) ir.Value { return c.pair(c.args[1], c.args[0], m.rounding) }}
	}
	return recipe{}
}

func (m modifiers) extreme(ofNumbers, withNaN ir.Intrinsic) recipe {
	if m.keepsNaN {
		ofNumbers = withNaN
	}
	if !m.joinsSigns {
		return intrinsic("F:FF", ofNumbers)
	}
	return recipe{"F:FF", func(c *call) ir.Value {
		x, y := c.args[0], c.args[1]
		magnitude := c.float(ofNumbers, c.float(ir.FAbs, x), c.float(ir.FAbs, y))
		return c.float(ir.CopySign, magnitude, c.FromBits(c.Xor(c.ToBits(x), c.ToBits(y)), c.result))
	}}
}

// around adds to a recipe what the modifiers do to its operands and its result.
func (m modifiers) around(r recipe) recipe {
	if r.lower == nil {
		return r
	}
	return recipe{r.signature, func(c *call) ir.Value {
		flush := func(x ir.Value) ir.Value {
			if t := c.TypeOf(x); m.flushes && !m.approximates && c.ScalarKind(t) == ir.KindFloat {
				smallest := c.FloatBits(t, 1<<ir.FormatOf(c.Scalar(t)).Fraction)
				return c.Select(c.Compare(ir.OLT, c.float(ir.FAbs, x), smallest), c.float(ir.CopySign, c.Zero(t), x), x)
			}
			return x
		}
		for i, arg := range c.args {
			c.args[i] = flush(arg)
		}
		x := r.lower(c)
		switch {
		case x == 0 || c.ScalarKind(c.TypeOf(x)) != ir.KindFloat:
			return x
		case m.saturates:
			x = c.saturated(x)
		case m.rectifies:
			x = c.float(ir.Maximum, x, c.Zero(c.TypeOf(x)))
		}
		return flush(x)
	}}
}

// nvvmInteger takes the first part of a name, and the rest.
func nvvmInteger(name, variant string) recipe {
	signed := !strings.HasPrefix(variant, "u")
	switch name + "." + variant {
	case "d2i.lo":
		return halfOfDouble(0)
	case "d2i.hi":
		return halfOfDouble(32)
	case "lohi.i2d":
		return doubleOfHalves(1, 0)
	case "prmt.":
		return permutation(true)
	case "fshl.clamp", "fshr.clamp":
		return recipe{"w:www", func(c *call) ir.Value {
			both, amount := c.joinHalves(c.args[0], c.args[1]), c.Fit(c.limited(c.args[2], false), ir.I64)
			if name == "fshl" {
				amount = c.Sub(c.Int(ir.I64, 32), amount)
			}
			return c.Fit(c.Binary(ir.LShr, both, amount), ir.I32)
		}}
	case "bmsk.clamp", "bmsk.wrap":
		return recipe{"w:ww", func(c *call) ir.Value {
			start, width := c.limited(c.args[0], variant == "wrap"), c.limited(c.args[1], variant == "wrap")
			return c.Fit(c.Binary(ir.Shl, c.Fit(c.bitField(c.Int(ir.I32, -1), width, false), ir.I64), c.Fit(start, ir.I64)), ir.I32)
		}}
	case "sext.clamp", "sext.wrap", "zext.clamp", "zext.wrap":
		return recipe{"w:ww", func(c *call) ir.Value {
			return c.bitField(c.args[0], c.limited(c.args[1], variant == "wrap"), name == "sext")
		}}
	case "rotate.b32", "rotate.b64":
		return rotation(ir.FShl)
	case "rotate.right.b64":
		return rotation(ir.FShr)
	}
	switch name {
	case "bitcast":
		return reinterpretation()
	case "move":
		return recipe{"T:T", func(c *call) ir.Value { return c.args[0] }}
	case "abs", "min", "max", "mulhi", "mul24", "sad", "clz", "popc", "brev32", "brev64":
		if variant != "" || strings.HasPrefix(name, "brev") {
			return integer(strings.TrimSuffix(strings.TrimSuffix(name, "32"), "64"), signed)
		}
	case "flo":
		return recipe{"w:ib", func(c *call) ir.Value {
			zeros, width := c.leadingZeros(c.args[0], signed), int64(c.Bits(c.TypeOf(c.args[0])))
			place := c.Select(c.args[1], zeros, c.Sub(c.Int(ir.I32, width-1), zeros))
			return c.Select(c.Test(ir.EQ, zeros, width), c.Int(ir.I32, -1), place)
		}}
	case "idp4a":
		return recipe{"w:www", func(c *call) ir.Value {
			return c.dot(c.fields(c.args[0], 4, signed), c.fields(c.args[1], 4, strings.HasSuffix(variant, "s")), c.args[2])
		}}
	case "idp2a":
		return recipe{"w:wwbw", func(c *call) ir.Value {
			bytes := c.Select(c.args[2], c.With(ir.LShr, c.args[1], 16), c.args[1])
			return c.dot(c.fields(c.args[0], 2, signed), c.fields(bytes, 4, strings.HasSuffix(variant, "s")), c.args[3])
		}}
	}
	return recipe{}
}

// limited brings a number of bits into the range of a word: modulo 32, or to at most 32.
func (a *adapter) limited(bits ir.Value, wraps bool) ir.Value {
	if wraps {
		return a.With(ir.And, bits, 31)
	}
	return a.Intrinsic(ir.UMin, ir.I32, bits, a.Word(32))
}

func rotation(id ir.Intrinsic) recipe {
	return recipe{"I:Iw", func(c *call) ir.Value {
		return c.Intrinsic(id, c.result, c.args[0], c.args[0], c.Spread(c.Fit(c.args[1], c.result), c.result))
	}}
}

const toNearest = ir.Rounding(1 + spirv.RoundRTE)
