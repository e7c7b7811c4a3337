package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// libm is C's math library, and OpenCL's float functions under their plain names, as front ends other than clang call them.
func libm(name string) recipe {
	if name == "lgammaf_r" {
		name = "lgamma_r"
	} else if double, ok := strings.CutSuffix(name, "f"); ok && slices.Contains(cMath[:], double) {
		name = double
	}
	switch name {
	case "nearbyint", "roundeven":
		name = "rint"
	case "scalbn":
		name = "ldexp"
	case "lrint", "llrint":
		return recipe{"i:f", func(c *call) ir.Value { return c.Intrinsic(ir.LRint, c.result, c.args...) }}
	case "lround", "llround":
		return recipe{"i:f", func(c *call) ir.Value { return c.Intrinsic(ir.LRound, c.result, c.args...) }}
	case "sincos":
		return recipe{"?:Fp.", (*call).sinCos}
	}
	if info := spirv.OpenCLStd.Lookup(name); info != nil && info.Op.IsMath() {
		return recipe{"?:F.", func(c *call) ir.Value { return c.openCL(info.Op) }}
	}
	return recipe{}
}

// cMath are the functions on double that have a twin on float, whose name ends in f.
var cMath = [...]string{"acos", "acosh", "acospi", "asin", "asinh", "asinpi", "atan", "atan2", "atan2pi", "atanh", "atanpi",
	"cbrt", "ceil", "copysign", "cos", "cosh", "cospi", "erf", "erfc", "exp", "exp10", "exp2", "expm1", "fabs", "fdim", "floor",
	"fma", "fmax", "fmin", "fmod", "frexp", "hypot", "ilogb", "ldexp", "lgamma", "llrint", "llround", "log", "log10", "log1p",
	"log2", "logb", "lrint", "lround", "modf", "nearbyint", "nextafter", "pow", "remainder", "remquo", "rint", "round",
	"roundeven", "rsqrt", "scalbn", "sin", "sincos", "sinh", "sinpi", "sqrt", "tan", "tanh", "tanpi", "tgamma", "trunc"}

// sinCos is OpenCL's, which returns the sine, or C's, which stores it through the first of two pointers.
func (c *call) sinCos() ir.Value {
	if !c.Fits("v:Fpp", c.F, c.result, c.args) {
		return c.openCL(spirv.CLSincos)
	}
	x, t := c.args[0], c.argType(0)
	sine, cosine := c.args[1], c.written(2, t)
	return c.Store(c.Do(spirv.CLSincos, t, x, cosine), sine, c.Natural(c.Scalar(t)))
}
