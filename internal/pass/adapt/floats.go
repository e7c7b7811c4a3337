package adapt

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/softfloat"
	"github.com/llspv/llspv/internal/spirv"
)

// float is an intrinsic whose result has the type of its first argument.
func (a *adapter) float(id ir.Intrinsic, args ...ir.Value) ir.Value {
	return a.Intrinsic(id, a.TypeOf(args[0]), args...)
}

func (a *adapter) reciprocal(x ir.Value) ir.Value {
	return a.Binary(ir.FDiv, a.Real(a.TypeOf(x), 1), x)
}

// saturated is x clamped to [0, 1], and zero for a NaN.
func (a *adapter) saturated(x ir.Value) ir.Value {
	t := a.TypeOf(x)
	return a.Select(a.Compare(ir.OGT, x, a.Zero(t)), a.float(ir.MinNum, x, a.Real(t, 1)), a.Zero(t))
}

// openCL is the function of OpenCL.std with that name, if it takes only numbers.
func openCL(name string) recipe {
	info := spirv.OpenCLStd.Lookup(name)
	if info == nil || !info.Op.IsMath() && !strings.HasPrefix(name, "native_") {
		return recipe{}
	}
	switch info.Op {
	case spirv.CLFract, spirv.CLModf, spirv.CLSincos, spirv.CLFrexp, spirv.CLLgammaR, spirv.CLRemquo, spirv.CLNan:
		return recipe{}
	case spirv.CLIlogb:
		return recipe{"W:F", func(c *call) ir.Value {
			x := c.args[0]
			if !c.isPlain(c.TypeOf(x)) {
				return 0
			}
			// OpenCL leaves the results for zero and NaN to the device.
			ofZero, ofNaN := c.Int(c.result, -1<<31), c.Int(c.result, -1<<31)
			if c.isAMD {
				ofNaN = c.Int(c.result, 1<<31-1)
			}
			exponent := c.Select(c.Compare(ir.UNO, x, x), ofNaN, c.Pure(spirv.CLIlogb, c.result, x))
			return c.Select(c.Compare(ir.OEQ, x, c.Zero(c.TypeOf(x))), ofZero, exponent)
		}}
	case spirv.CLLdexp, spirv.CLPown, spirv.CLRootn:
		return instruction("F:FW", info.Op)
	}
	if function, isNative := strings.CutPrefix(name, "native_"); isNative && spirv.OpenCLStd.Lookup(function) != nil {
		return approximation(function)
	}
	return instruction(ir.Signature("F:FFF")[:2+len(info.Operands)], info.Op)
}

// approximation is the native form of a function, which only floats have.
func approximation(name string) recipe {
	exact := openCL(name)
	native := spirv.OpenCLStd.Lookup("native_" + name)
	if exact.lower == nil || native == nil {
		return exact
	}
	return recipe{exact.signature, func(c *call) ir.Value {
		if c.Scalar(c.result) == ir.Float {
			return instruction("", native.Op).lower(c)
		}
		return exact.lower(c)
	}}
}

// roundedOnce is a basic operation that rounds to nearest, and is not fused with another.
func roundedOnce(name string) recipe {
	binary := func(op ir.Op) recipe {
		return recipe{"F:FF", func(c *call) ir.Value { return c.Emit(ir.Inst{Op: op, Type: c.result}, c.args...) }}
	}
	switch name {
	case "add":
		return binary(ir.FAdd)
	case "sub":
		return binary(ir.FSub)
	case "mul":
		return binary(ir.FMul)
	case "div":
		return binary(ir.FDiv)
	case "fma":
		return intrinsic("F:FFF", ir.FMA)
	case "sqrt":
		return intrinsic("F:F", ir.Sqrt)
	case "rsqrt":
		return openCL(name)
	case "rcp":
		return recipe{"F:F", func(c *call) ir.Value { return c.reciprocal(c.args[0]) }}
	}
	return recipe{}
}

// roundedBy is roundedOnce for any rounding mode.
func roundedBy(name string, rounding ir.Rounding) recipe {
	nearest := roundedOnce(name)
	if rounding <= toNearest || nearest.lower == nil {
		return nearest
	}
	if name == "rsqrt" {
		return recipe{}
	}
	return recipe{nearest.signature, func(c *call) ir.Value {
		directed := softfloat.In(c.Builder, rounding)
		switch name {
		case "fma":
			return directed.FMA(c.args[0], c.args[1], c.args[2])
		case "sqrt":
			return directed.Sqrt(c.args[0])
		case "rcp":
			return directed.Binary(ir.FDiv, c.Real(c.result, 1), c.args[0])
		}
		return directed.Binary(map[string]ir.Op{"add": ir.FAdd, "sub": ir.FSub, "mul": ir.FMul, "div": ir.FDiv}[name], c.args[0], c.args[1])
	}}
}

// numberNamed takes the names that NVPTX's intrinsics and libdevice have for types.
func numberNamed(name string) (t ir.Type, signed bool) {
	switch name {
	case "f", "float":
		return ir.Float, true
	case "d", "double":
		return ir.Double, true
	case "h", "half", "f16":
		return ir.Half, true
	case "bf16":
		return ir.BFloat, true
	case "i", "int":
		return ir.I32, true
	case "ui", "uint":
		return ir.I32, false
	case "ll":
		return ir.I64, true
	case "ull":
		return ir.I64, false
	}
	return 0, false
}

// conversion is one with a name such as f2ui or double2float. A half may be passed as its bits.
func conversion(name string, rounding ir.Rounding) recipe {
	source, result, _ := strings.Cut(name, "2")
	from, fromSigned := numberNamed(source)
	to, toSigned := numberNamed(result)
	if from == 0 || to == 0 || from.IsStandardInt() && to.IsStandardInt() || to == ir.BFloat && rounding > toNearest {
		return recipe{}
	}
	return recipe{"?:?", func(c *call) ir.Value {
		x := c.args[0]
		stands := func(written, t ir.Type) bool { return written == t || written == ir.I16 && c.Bits(t) == 16 }
		if !stands(c.TypeOf(x), from) || !stands(c.result, to) {
			return 0
		}
		x = c.Cast(ir.Bitcast, x, from)
		switch {
		case to.IsStandardInt():
			return c.toInteger(x, to, toSigned, rounding)
		case from.IsStandardInt() && fromSigned:
			x = c.Converted(spirv.OpConvertSToF, x, to, false, directed(rounding))
		case from.IsStandardInt():
			x = c.Converted(spirv.OpConvertUToF, x, to, false, directed(rounding))
		default:
			x = c.rounded(x, to, rounding)
		}
		return c.Cast(ir.Bitcast, x, c.result)
	}}
}

// directed leaves out the rounding that is the default.
func directed(rounding ir.Rounding) ir.Rounding {
	if rounding == toNearest {
		return 0
	}
	return rounding
}

// rounded converts between floats.
func (a *adapter) rounded(x ir.Value, to ir.Type, rounding ir.Rounding) ir.Value {
	if directed(rounding) == 0 || a.Bits(to) >= a.Bits(a.TypeOf(x)) {
		return a.Fit(x, to)
	}
	return a.Converted(spirv.OpFConvert, x, to, false, rounding)
}

// pair is the call's vector of two narrow floats.
func (c *call) pair(first, second ir.Value, rounding ir.Rounding) ir.Value {
	lane := c.Scalar(c.result)
	if c.Lanes(c.result) != 2 || c.Bits(lane) != 16 || c.TypeOf(first) != ir.Float || c.TypeOf(second) != ir.Float {
		return 0
	}
	return c.Join(c.result, c.rounded(first, lane, rounding), c.rounded(second, lane, rounding))
}

// toInteger converts as PTX does: it saturates, and a NaN gives the top bit if either side has 64 bits, or else zero.
func (a *adapter) toInteger(x ir.Value, to ir.Type, signed bool, rounding ir.Rounding) ir.Value {
	whole := [...]ir.Intrinsic{ir.FTrunc, 1 + spirv.RoundRTE: ir.RoundEven, 1 + spirv.RoundRTZ: ir.FTrunc,
		1 + spirv.RoundRTP: ir.Ceil, 1 + spirv.RoundRTN: ir.Floor}[rounding]
	return a.wholeToInteger(a.float(whole, x), to, signed)
}

func (a *adapter) wholeToInteger(x ir.Value, to ir.Type, signed bool) ir.Value {
	id := ir.FPToUISat
	if signed {
		id = ir.FPToSISat
	}
	n := a.Intrinsic(id, to, x)
	if to == ir.I64 || a.TypeOf(x) == ir.Double {
		return a.Select(a.Compare(ir.UNO, x, x), a.Int(to, -1<<(a.Bits(to)-1)), n)
	}
	return n
}

// reinterpretation keeps a number's bits.
func reinterpretation() recipe {
	return recipe{"?:N", func(c *call) ir.Value {
		if from := c.TypeOf(c.args[0]); !from.IsNumber() || !c.result.IsNumber() || c.Bits(from) != c.Bits(c.result) {
			return 0
		}
		return c.Cast(ir.Bitcast, c.args[0], c.result)
	}}
}

func halfOfDouble(shift int64) recipe {
	return recipe{"w:f", func(c *call) ir.Value {
		return c.Fit(c.With(ir.LShr, c.Fit(c.ToBits(c.args[0]), ir.I64), shift), ir.I32)
	}}
}

// doubleOfHalves takes the places of the two among the arguments.
func doubleOfHalves(high, low int) recipe {
	return recipe{"f:ww", func(c *call) ir.Value { return c.FromBits(c.joinHalves(c.args[high], c.args[low]), ir.Double) }}
}

// The classes of llvm.is.fpclass, and of AMDGPU's class instruction.
const (
	classNaN      = 0x003
	classInfinite = 0x204
	classNormal   = 0x108
	classFinite   = 0x1f8
)

// classTest gives 1 for true, or all ones in the lanes of a vector.
func classTest(classes uint32) recipe {
	return recipe{"J:F", func(c *call) ir.Value {
		return c.Resize(c.isClass(c.args[0], classes), c.result, c.Lanes(c.result) > 0)
	}}
}

func (a *adapter) isClass(x ir.Value, classes uint32) ir.Value {
	return a.Intrinsic(ir.IsFPClass, a.Like(a.TypeOf(x), ir.I1), x, a.Word(classes))
}

// twoResults gives the members of an intrinsic's result, whose second has the type other.
func (a *adapter) twoResults(id ir.Intrinsic, x ir.Value, other ir.Type) []ir.Value {
	return a.Members(a.Intrinsic(id, a.Struct(false, a.TypeOf(x), other), x))
}
