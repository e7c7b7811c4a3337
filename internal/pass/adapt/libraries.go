package adapt

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// libdevice finds the recipe of a function of NVIDIA's library, by its name after "__nv_".
func libdevice(name string) recipe {
	if stem, mode, _ := strings.Cut(name, "_r"); len(mode) == 1 && strings.Contains("nzud", mode) {
		rounding := ir.Rounding(1 + strings.Index("nzud", mode))
		if r := conversion(stem, rounding); r.lower != nil {
			return r
		}
		if strings.HasPrefix(stem, "fma") {
			return roundedBy("fma", rounding)
		}
		return roundedBy(stem[min(1, len(stem)):], rounding) // after f or d
	}
	switch name {
	case "half2float":
		return conversion(name, 0)
	case "float_as_int", "float_as_uint", "int_as_float", "uint_as_float", "double_as_longlong", "longlong_as_double":
		return reinterpretation()
	case "double2loint":
		return halfOfDouble(0)
	case "double2hiint":
		return halfOfDouble(32)
	case "hiloint2double":
		return doubleOfHalves(0, 1)
	case "byte_perm":
		return permutation(false)
	case "fast_fdividef":
		return openCL("native_divide")
	case "fast_powf":
		return approximation("powr")
	case "isinfd", "isnand", "isfinited", "signbitd":
		return mathFunction(name[:len(name)-1])
	case "finitef":
		return mathFunction("isfinite")
	}
	if function, ok := strings.CutPrefix(name, "v"); ok {
		return onFields(function)
	}
	name, unsigned := strings.CutPrefix(name, "u")
	stem := strings.Replace(strings.TrimPrefix(strings.TrimSuffix(name, "ll"), "ll"), "64", "", 1)
	if r := integer(stem, !unsigned); r.lower != nil || unsigned {
		return r
	}
	name, isFast := strings.CutPrefix(name, "fast_")
	if isFast && name != "sincosf" {
		return approximation(strings.TrimSuffix(name, "f"))
	}
	if r := libdeviceMath(name); r.lower != nil {
		return r
	}
	return libdeviceMath(strings.TrimSuffix(name, "f"))
}

func libdeviceMath(name string) recipe {
	switch name {
	case "sincos", "sincospi":
		return recipe{"v:Fpp", func(c *call) ir.Value {
			for i, x := range c.sineAndCosine(name) {
				c.storeResult(x, c.args[1+i])
			}
			return c.Word(0)
		}}
	case "llrint":
		return recipe{"i:f", func(c *call) ir.Value { return c.toInteger(c.args[0], ir.I64, true, toNearest) }}
	case "llround":
		return recipe{"i:f", func(c *call) ir.Value { return c.wholeToInteger(c.float(ir.Round, c.args[0]), ir.I64, true) }}
	case "saturate":
		return recipe{"F:F", func(c *call) ir.Value { return c.saturated(c.args[0]) }}
	case "nan":
		return recipe{"F:p", func(c *call) ir.Value { return c.Real(c.result, math.NaN()) }}
	case "powi":
		return openCL("pown")
	case "norm3d", "norm4d", "rnorm3d", "rnorm4d":
		return mathFunction(strings.Replace(name[:len(name)-1], "norm", "len", 1))
	}
	return mathFunction(name)
}

// mathFunction has what both vendors' libraries call by one name.
func mathFunction(name string) recipe {
	switch name {
	case "nearbyint":
		return openCL("rint")
	case "scalbn":
		return openCL("ldexp")
	case "isnan":
		return classTest(classNaN)
	case "isinf":
		return classTest(classInfinite)
	case "isfinite":
		return classTest(classFinite)
	case "isnormal":
		return classTest(classNormal)
	case "signbit":
		return recipe{"J:F", func(c *call) ir.Value { return c.Fit(c.Test(ir.SLT, c.ToBits(c.args[0]), 0), c.result) }}
	case "frexp":
		return storing(func(c *call) []ir.Value { return c.twoResults(ir.Frexp, c.args[0], c.Like(c.result, ir.I32)) })
	case "modf":
		return storing(func(c *call) []ir.Value { return c.twoResults(ir.Modf, c.args[0], c.result) })
	case "remquo":
		return throughVariable("F:FFp", spirv.CLRemquo, ir.I32)
	case "lgamma_r":
		return throughVariable("F:Fp", spirv.CLLgammaR, ir.I32)
	case "len3", "len4":
		return recipe{ir.Signature("F:FFFF")[:2+name[3]-'0'], func(c *call) ir.Value {
			if !c.isPlain(c.result) {
				return 0
			}
			length := c.args[0]
			for _, x := range c.args[1:] {
				length = c.Pure(spirv.CLHypot, c.result, length, x)
			}
			return length
		}}
	case "rcbrt", "rhypot", "rlen3", "rlen4":
		inverse := mathFunction(name[1:])
		return recipe{inverse.signature, func(c *call) ir.Value {
			if x := inverse.lower(c); x != 0 {
				return c.reciprocal(x)
			}
			return 0
		}}
	}
	return openCL(name)
}

func (c *call) storeResult(x, pointer ir.Value) {
	c.Store(x, pointer, c.Natural(c.Scalar(c.TypeOf(x))))
}

// storing is a function of a float that returns one result, and stores another.
func storing(results func(c *call) []ir.Value) recipe {
	return recipe{"F:Fp", func(c *call) ir.Value {
		both := results(c)
		c.storeResult(both[1], c.args[1])
		return both[0]
	}}
}

func (c *call) sineAndCosine(name string) []ir.Value {
	if name == "sincospi" {
		return c.twoResults(ir.SinCosPi, c.args[0], c.TypeOf(c.args[0]))
	}
	return c.twoResults(ir.SinCos, c.args[0], c.TypeOf(c.args[0]))
}

// throughVariable is an instruction that stores a second result, of floats if its lane type is zero. It gets a variable
// of its own, so that it does not matter where the call's last argument points.
func throughVariable(signature ir.Signature, op spirv.Op, lane ir.Type) recipe {
	return recipe{signature, func(c *call) ir.Value {
		if !c.isPlain(c.result) {
			return 0
		}
		t, last := c.result, len(c.args)-1
		if lane != 0 {
			t = c.Like(t, lane)
		}
		variable := c.Alloca(t)
		x := c.Do(op, c.result, append(slices.Clone(c.args[:last]), variable)...)
		c.storeResult(c.Load(t, variable, c.Natural(t)), c.args[last])
		return x
	}}
}

// ocml finds the recipe of a function of ROCm's math library, by its name after "__ocml_".
func ocml(name string) recipe {
	name = name[:max(0, strings.LastIndexByte(name, '_'))] // without the type
	for mode, suffix := range [...]string{"_rte", "_rtz", "_rtp", "_rtn"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok {
			return roundedBy(stem, ir.Rounding(1+mode))
		}
	}
	if mode := slices.Index([]string{"cvtrte_f16", "cvtrtz_f16", "cvtrtp_f16", "cvtrtn_f16"}, name); mode >= 0 {
		return conversion("f2h", ir.Rounding(1+mode))
	}
	switch name {
	case "sincos", "sincospi":
		return storing(func(c *call) []ir.Value { return c.sineAndCosine(name) })
	case "fract":
		return throughVariable("F:Fp", spirv.CLFract, 0)
	case "min", "max":
		return openCL("f" + name)
	case "fmuladd":
		return intrinsic("F:FFF", ir.FMulAdd)
	}
	return mathFunction(name)
}

// ockl finds the recipe of a function of ROCm's kernel library, by its name after "__ockl_".
func ockl(name string) recipe {
	switch name {
	case "get_local_id", "get_group_id", "get_local_size", "get_num_groups", "get_global_id", "get_global_size", "get_global_offset":
		return recipe{"i:w", func(c *call) ir.Value { return c.workItem(name[len("get_"):], c.result, c.args...) }}
	case "lane_u32":
		return recipe{"w:", func(c *call) ir.Value { return c.laneID() }}
	case "wfany_i32":
		return waveVote(spirv.OpGroupNonUniformAny)
	case "wfall_i32":
		return waveVote(spirv.OpGroupNonUniformAll)
	case "wgred_and_i32", "wgred_or_i32", "wgred_add_i32":
		return blockReduction(name)
	case "mul24_i32", "mul24_u32":
		return integer("mul24", name == "mul24_i32")
	case "mul_hi_i32", "mul_hi_i64", "mul_hi_u32", "mul_hi_u64":
		return integer("mulhi", strings.Contains(name, "_hi_i"))
	case "sadd_u32":
		return integer("sad", false)
	case "printf_begin":
		return recipe{"i:i", func(c *call) ir.Value { return c.message(nil, c.Word(0)) }}
	case "printf_append_string_n":
		return recipe{"i:ipiw", func(c *call) ir.Value { return c.appendToMessage(c.args[1:2]) }}
	case "printf_append_args":
		return recipe{"i:i#wiiiiiiiw", func(c *call) ir.Value {
			count, _ := c.Unsigned(c.args[1])
			return c.appendToMessage(c.args[2 : 2+min(count, 7)])
		}}
	}
	return recipe{}
}

func waveVote(op spirv.Op) recipe {
	return recipe{"i:w", func(c *call) ir.Value { return c.Fit(c.inWarp(op, ir.I1, c.Test(ir.NE, c.args[0], 0)), c.result) }}
}

// blockReduction is what HIP's __syncthreads_and and its kin are made of. The bitwise ones go bit by bit,
// which needs no extension; HIP has only one bit.
func blockReduction(name string) recipe {
	return recipe{"w:w", func(c *call) ir.Value {
		c.barrier(spirv.ScopeWorkgroup)
		x, block := c.args[0], c.Word(spirv.ScopeWorkgroup)
		if name == "wgred_add_i32" {
			return c.Do(spirv.OpGroupIAdd, ir.I32, block, c.Word(spirv.GroupReduce), x)
		}
		op, bits := blockVote(strings.Split(name, "_")[1]), uint32(32)
		if in := c.Def(x, ir.ZExt); in != nil {
			bits = c.Bits(c.TypeOf(c.F.Args(in)[0]))
		}
		result := c.Word(0)
		for bit := range bits {
			result = c.Or(result, c.With(ir.Shl, c.Fit(c.Do(op, ir.I1, block, c.hasBit(x, c.Word(bit))), ir.I32), int64(bit)))
		}
		return result
	}}
}
