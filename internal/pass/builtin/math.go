package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// math is OpenCL C's math, integer, common and geometric functions, which OpenCL.std has under
// the same name, or with s_, u_ or f before it.
func math(name string) recipe {
	switch name {
	case "dot":
		return recipe{"?:NN", (*call).dotBuiltin}
	case "popcount":
		return recipe{"I:I", func(c *call) ir.Value { return c.Intrinsic(ir.Ctpop, c.result, c.args...) }}
	case "printf", "vloadn", "vstoren":
		return recipe{}
	}
	var float, signed, unsigned spirv.Op
	if same := spirv.OpenCLStd.Lookup(name); same != nil && !strings.HasPrefix(name, "v") {
		float, signed, unsigned = same.Op, same.Op, same.Op
	} else if s := spirv.OpenCLStd.Lookup("s_" + name); s != nil {
		signed, unsigned = s.Op, spirv.OpenCLStd.Lookup("u_"+name).Op
		float = map[string]spirv.Op{"max": spirv.CLFmaxCommon, "min": spirv.CLFminCommon, "clamp": spirv.CLFclamp}[name]
	} else {
		return recipe{}
	}
	return recipe{"?:?.", func(c *call) ir.Value { return c.openCL(byType(c, 0, float, signed, unsigned)) }}
}

func (c *call) dotBuiltin() ir.Value {
	switch {
	case !c.isFloat(0):
		return c.integerDot(false)
	case c.result != c.Scalar(c.argType(0)):
		return 0
	case c.Lanes(c.argType(0)) == 0:
		return c.Binary(ir.FMul, c.args[0], c.args[1])
	}
	return c.Pure(spirv.OpDot, c.result, c.args...)
}

// openCLSignature gives the types of an instruction of OpenCL.std.
func openCLSignature(op spirv.Op) ir.Signature {
	switch op {
	case spirv.CLFract, spirv.CLModf, spirv.CLSincos, spirv.CLFrexp, spirv.CLLgammaR:
		return "F:Fp"
	case spirv.CLRemquo:
		return "F:FFp"
	case spirv.CLIlogb:
		return "W:F"
	case spirv.CLLdexp, spirv.CLPown, spirv.CLRootn:
		return "F:FW"
	case spirv.CLNan:
		return "F:S"
	case spirv.CLDistance, spirv.CLFastDistance:
		return "e:FF"
	case spirv.CLLength, spirv.CLFastLength:
		return "e:F"
	case spirv.CLSUpsample, spirv.CLUUpsample:
		return "J:II"
	case spirv.CLShuffle:
		return "u:VNx"
	case spirv.CLShuffle2:
		return "u:VNNx"
	case spirv.CLPrefetch:
		return "v:pi"
	case spirv.CLBitselect:
		return "N:NNN"
	case spirv.CLSelect:
		return "N:NNS"
	}
	pattern := ir.Signature("I:III")
	if op.IsFloatFunction() {
		pattern = "F:FFF"
	}
	return pattern[:2+len(op.Info().Operands)]
}

// openCL writes an instruction of OpenCL.std, other than a load, a store or printf.
func (c *call) openCL(op spirv.Op) ir.Value {
	if op != 0 && c.Scalar(c.result) == ir.BFloat {
		return c.onBFloats(op)
	}
	if op == 0 || !c.hasOpenCLTypes() || c.Scalar(c.result) == ir.I1 {
		return 0
	}
	// OpenCL C lets a scalar stand for a vector full of it.
	for i := range c.args {
		if kind := c.Kind(c.argType(i)); (kind == ir.KindInt || kind == ir.KindFloat) && op != spirv.CLPrefetch {
			c.args[i] = c.Spread(c.args[i], c.result)
		}
	}
	if !c.Fits(openCLSignature(op), c.F, c.result, c.args) || !c.fitsOpenCL(op) {
		return 0
	}
	last := len(c.args) - 1
	switch op {
	case spirv.CLFract, spirv.CLModf, spirv.CLSincos:
		c.args[last] = c.written(last, c.result)
	case spirv.CLFrexp, spirv.CLLgammaR, spirv.CLRemquo:
		c.args[last] = c.written(last, c.Like(c.result, ir.I32))
	case spirv.CLPrefetch:
		if c.Space(c.argType(0)) != target.Global {
			return c.args[0]
		}
		c.args[0], c.args[1] = c.View(c.args[0], max(c.mangledPointee(0), ir.I8)), c.Fit(c.args[1], c.SizeType())
	default:
		if op == spirv.CLFma && c.T.Has(spirv.CapFMAKHR) {
			op = spirv.OpFmaKHR
		}
		return c.Pure(op, c.result, c.args...)
	}
	return c.Do(op, c.result, c.args...)
}

// onBFloats computes in float unless the target has arithmetic on bfloat.
func (c *call) onBFloats(op spirv.Op) ir.Value {
	switch signature := openCLSignature(op); {
	case !c.T.PlainLanes(c.Lanes(c.result)) || strings.Contains(string(signature), "p") || !c.Fits(signature, c.F, c.result, c.args) || !c.fitsOpenCL(op):
		return 0
	case c.T.HasBFloatArithmetic():
		return c.Pure(op, c.result, c.args...)
	case op == spirv.CLFma:
		return c.Intrinsic(ir.FMA, c.result, c.args...)
	case op == spirv.CLNextafter || op == spirv.CLNan || !op.IsFloatFunction():
		spirv.MissingExtension(c.Pos, c.Name+" on bfloat", spirv.INTEL_bfloat16_arithmetic).Raise()
	}
	for i, arg := range c.args {
		if c.isFloat(i) {
			c.args[i] = c.Fit(arg, ir.Float)
		}
	}
	return c.Fit(c.Pure(op, c.Like(c.result, ir.Float), c.args...), ir.BFloat)
}

// fitsOpenCL checks what a signature cannot say.
func (c *call) fitsOpenCL(op spirv.Op) bool {
	first := c.argType(0)
	switch {
	case op == spirv.CLCross:
		return c.Lanes(first) == 3 || c.Lanes(first) == 4
	case op.MeasuresVectors():
		return c.Lanes(first) <= 4
	case op.Multiplies24Bits():
		return c.Scalar(first) == ir.I32
	case op == spirv.CLSUpsample || op == spirv.CLUUpsample:
		return c.Bits(c.result) == 2*c.Bits(first)
	case op == spirv.CLShuffle || op == spirv.CLShuffle2:
		return c.Scalar(c.result) == c.Scalar(first) && c.argType(len(c.args)-1) == c.IntLike(c.result) && c.Lanes(c.result) != 3 && c.Lanes(first) != 3
	}
	return true
}

var floatComparisons = [...]struct {
	name string
	pred ir.Pred
}{{"isequal", ir.OEQ}, {"isnotequal", ir.UNE}, {"isgreater", ir.OGT}, {"isgreaterequal", ir.OGE}, {"isless", ir.OLT},
	{"islessequal", ir.OLE}, {"islessgreater", ir.ONE}, {"isordered", ir.ORD}, {"isunordered", ir.UNO}}

// namedOp is a builtin that is one instruction.
type namedOp struct {
	name string
	op   spirv.Op
}

var floatTests = [...]namedOp{{"isnan", spirv.OpIsNan}, {"isinf", spirv.OpIsInf}, {"isfinite", spirv.OpIsFinite},
	{"isnormal", spirv.OpIsNormal}, {"signbit", spirv.OpSignBitSet}}

func relational(name string) recipe {
	for _, comparison := range &floatComparisons {
		if comparison.name == name {
			return recipe{"J:FF", func(c *call) ir.Value { return c.fromBool(c.Compare(comparison.pred, c.args[0], c.args[1])) }}
		}
	}
	for _, test := range &floatTests {
		if test.name == name {
			return recipe{"J:F", func(c *call) ir.Value { return c.fromBool(c.Pure(test.op, c.Like(c.result, ir.I1), c.args...)) }}
		}
	}
	if name == "any" || name == "all" {
		return recipe{"i:I", func(c *call) ir.Value { return c.fromBool(c.anyOrAll(name, c.Test(ir.SLT, c.args[0], 0))) }}
	}
	return recipe{}
}

func (l Lowerer) anyOrAll(name string, bools ir.Value) ir.Value {
	op, combine := spirv.OpAll, l.And
	if name == "any" {
		op, combine = spirv.OpAny, l.Or
	}
	if lanes := l.Lanes(l.TypeOf(bools)); lanes == 0 || !l.T.PlainLanes(lanes) {
		return l.Reduce(bools, combine)
	}
	return l.Pure(op, ir.I1, bools)
}
