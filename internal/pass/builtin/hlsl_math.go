package builtin

import (
	stdmath "math"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// mapped is an extended instruction whose result has the type of its first operand.
func (c *intrinsicCall) mapped(op spirv.Op, args ...ir.Value) ir.Value {
	return c.Extended(op, c.TypeOf(args[0]), args...)
}

var lanewiseMath = [...]namedOp{{"degrees", spirv.CLDegrees}, {"radians", spirv.CLRadians}, {"step", spirv.CLStep},
	{"smoothstep", spirv.CLSmoothstep}, {"rsqrt", spirv.CLRsqrt}, {"lerp", spirv.CLMix},
	{"nclamp", spirv.CLFclamp}, {"sclamp", spirv.CLSClamp}, {"uclamp", spirv.CLUClamp}}

// hasPlainLanes reports whether the result and the operands are made of what the extended sets compute with.
func (c *intrinsicCall) hasPlainLanes() bool {
	traits := c.Info(c.result).Traits &^ ir.HasBool
	for _, arg := range c.args {
		traits |= c.Info(c.TypeOf(arg)).Traits
	}
	return traits&(ir.HasBool|ir.HasOddInt|ir.HasBFloat) == 0
}

// arithmetic is the math that works lane by lane.
func (c *intrinsicCall) arithmetic() ir.Value {
	if len(c.args) == 0 || !c.hasPlainLanes() {
		return 0
	}
	x := c.args[0]
	t := c.TypeOf(x)
	// GLSL.std.450 converts angles of 16 and 32 bits only.
	switch inDouble := c.T.IsVulkan() && c.Scalar(t) == ir.Double; {
	case inDouble && c.name == "degrees":
		return c.Binary(ir.FMul, x, c.Real(t, 180/stdmath.Pi))
	case inDouble && c.name == "radians":
		return c.Binary(ir.FMul, x, c.Real(t, stdmath.Pi/180))
	}
	for _, known := range &lanewiseMath {
		if known.name == c.name {
			return c.mapped(known.op, c.args...)
		}
	}
	switch c.name {
	case "frac":
		if c.T.IsVulkan() {
			return c.Apply(spirv.GLSLFract, t, x)
		}
		return c.Binary(ir.FSub, x, c.Apply(spirv.CLFloor, t, x))
	case "saturate":
		// HLSL gives zero for a NaN, which NClamp does and FClamp leaves open.
		clamp := spirv.CLFclamp
		if c.T.IsVulkan() && c.Math&ir.NoNaNs != 0 {
			clamp = spirv.GLSLFClamp
		}
		return c.mapped(clamp, x, c.Zero(t), c.Real(t, 1))
	case "sign":
		return c.sign(x, t)
	case "isnan":
		return c.Apply(spirv.OpIsNan, c.result, x)
	case "isinf":
		return c.Apply(spirv.OpIsInf, c.result, x)
	case "isfinite", "isnormal":
		// Only kernels have instructions for these.
		format := ir.FormatOf(c.Scalar(t))
		least, magnitude := int64(0), c.With(ir.And, c.ToBits(x), int64(format.Sign()-1))
		if c.name == "isnormal" {
			least = 1 << format.Fraction
		}
		return c.Test(ir.ULT, c.With(ir.Sub, magnitude, least), int64(format.Infinity())-least)
	}
	return 0
}

func (c *intrinsicCall) sign(x ir.Value, t ir.Type) ir.Value {
	switch isFloat := c.ScalarKind(t) == ir.KindFloat; {
	case isFloat:
		return c.Cast(ir.FPToSI, c.mapped(spirv.CLSign, x), c.result)
	case c.T.IsVulkan():
		return c.Resize(c.Apply(spirv.GLSLSSign, t, x), c.result, true)
	}
	return c.Resize(c.Apply(spirv.CLSClamp, t, x, c.Int(t, -1), c.Int(t, 1)), c.result, true)
}

// geometry is the math on whole vectors. Where the extended set lacks an operation, or vectors
// of that length, it is computed by GLSL's formula.
func (c *intrinsicCall) geometry() ir.Value {
	if len(c.args) == 0 || !c.hasPlainLanes() {
		return 0
	}
	x, y := c.args[0], c.args[min(1, len(c.args)-1)]
	t := c.TypeOf(x)
	lanes := c.Lanes(t)
	var native spirv.Op
	var formula func() ir.Value
	switch c.name {
	case "fdot":
		return c.floatDot(x, y)
	case "sdot", "udot":
		if lanes == 0 {
			return c.Mul(x, y)
		}
		return c.Dot(c.result, x, y, c.name == "sdot", c.name == "sdot", 0)
	case "cross":
		if lanes != 3 && (lanes != 4 || c.T.IsVulkan()) {
			return 0
		}
		return c.mapped(spirv.CLCross, x, y)
	case "length":
		native, formula = spirv.CLLength, func() ir.Value { return c.length(x) }
	case "distance":
		native, formula = spirv.CLDistance, func() ir.Value { return c.length(c.Binary(ir.FSub, x, y)) }
	case "normalize":
		native, formula = spirv.CLNormalize, func() ir.Value { return c.Binary(ir.FDiv, x, c.Spread(c.length(x), t)) }
	case "reflect":
		native, formula = spirv.GLSLReflect, func() ir.Value {
			along := c.floatDot(x, y)
			return c.Binary(ir.FSub, x, c.scale(y, c.Binary(ir.FAdd, along, along)))
		}
	case "refract":
		c.args[2] = c.Fit(c.args[2], c.Scalar(t))
		native, formula = spirv.GLSLRefract, func() ir.Value { return c.refract(x, y, c.args[2]) }
	case "faceforward":
		native, formula = spirv.GLSLFaceForward, func() ir.Value {
			return c.Select(c.Compare(ir.OLT, c.floatDot(c.args[2], y), c.Zero(c.Scalar(t))), x, c.FNeg(x))
		}
	default:
		return 0
	}
	if op := native.For(c.T.Environment); op != 0 && lanes != 1 && lanes <= 4 {
		return c.Pure(op, c.result, c.args...)
	}
	return formula()
}

func (c *intrinsicCall) floatDot(x, y ir.Value) ir.Value {
	t := c.TypeOf(x)
	if c.Lanes(t) > 0 && c.T.PlainLanes(c.Lanes(t)) {
		return c.Pure(spirv.OpDot, c.Scalar(t), x, y)
	}
	return c.Reduce(c.Binary(ir.FMul, x, y), func(a, b ir.Value) ir.Value { return c.Binary(ir.FAdd, a, b) })
}

func (c *intrinsicCall) root(x ir.Value) ir.Value {
	return c.mapped(spirv.CLSqrt, x)
}
func (c *intrinsicCall) length(x ir.Value) ir.Value { return c.root(c.floatDot(x, x)) }

func (c *intrinsicCall) scale(x, factor ir.Value) ir.Value {
	return c.Binary(ir.FMul, x, c.Spread(factor, c.TypeOf(x)))
}

func (c *intrinsicCall) refract(incident, normal, eta ir.Value) ir.Value {
	one, along := c.Real(c.TypeOf(eta), 1), c.floatDot(normal, incident)
	k := c.Binary(ir.FSub, one, c.scale(c.scale(eta, eta), c.Binary(ir.FSub, one, c.scale(along, along))))
	bent := c.Binary(ir.FSub, c.scale(incident, eta), c.scale(normal, c.Binary(ir.FAdd, c.scale(eta, along), c.root(k))))
	return c.Select(c.Compare(ir.OLT, k, c.Zero(c.TypeOf(eta))), c.Zero(c.result), bent)
}

// bitOperation is the tests, searches and packing of bits.
func (c *intrinsicCall) bitOperation() ir.Value {
	if len(c.args) == 0 {
		return 0
	}
	x := c.args[0]
	t := c.TypeOf(x)
	switch c.name {
	case "all", "any":
		op, combine := spirv.OpAll, c.And
		if c.name == "any" {
			op, combine = spirv.OpAny, c.Or
		}
		if c.Lanes(t) > 0 && c.T.PlainLanes(c.Lanes(t)) {
			return c.Pure(op, ir.I1, c.asBool(x))
		}
		return c.Reduce(c.asBool(x), combine)
	case "firstbitlow":
		return c.firstBit(x, spirv.GLSLFindILsb)
	case "firstbituhigh":
		return c.firstBit(x, spirv.GLSLFindUMsb)
	case "firstbitshigh":
		if c.T.IsVulkan() && c.Bits(t) <= 32 {
			return c.Apply(spirv.GLSLFindSMsb, c.result, c.Resize(x, ir.I32, true))
		}
		// The first bit that differs from the sign.
		return c.firstBit(c.Xor(x, c.With(ir.AShr, x, int64(c.Bits(t)-1))), spirv.GLSLFindUMsb)
	case "dot4add.i8packed", "dot4add.u8packed":
		signed := c.name == "dot4add.i8packed"
		return c.Add(c.Dot(c.result, c.args[1], c.args[2], signed, signed, 0), x)
	case "unpackhalf2x16":
		if c.Lanes(c.result) != 2 {
			return 0
		}
		if c.T.IsVulkan() {
			return c.Fit(c.Pure(spirv.GLSLUnpackHalf2x16, c.Like(c.result, ir.Float), x), c.result)
		}
		return c.Fit(c.Cast(ir.Bitcast, x, c.Like(c.result, ir.Half)), c.result)
	case "packhalf2x16":
		if c.Lanes(t) != 2 {
			return 0
		}
		if c.T.IsVulkan() && c.Scalar(t) == ir.Float {
			return c.Pure(spirv.GLSLPackHalf2x16, c.result, x)
		}
		return c.Cast(ir.Bitcast, c.Fit(x, ir.Half), c.result)
	}
	if strings.HasPrefix(c.name, "pack.") && c.Lanes(t) == 4 && c.Bits(t) > 8 && c.hasPlainLanes() {
		return c.packBytes(x, t)
	}
	return 0
}

// firstBit is the index of the lowest or the highest bit set, or -1. GLSL searches 32 bits at a time.
func (c *intrinsicCall) firstBit(x ir.Value, search spirv.Op) ir.Value {
	var found ir.Value
	words := int64(c.Bits(c.TypeOf(x))+31) / 32
	for i := range words {
		// The word that counts most comes last.
		if search == spirv.GLSLFindILsb {
			i = words - 1 - i
		}
		word := c.Fit(c.With(ir.LShr, x, 32*i), ir.I32)
		if found == 0 && i == 0 {
			found = c.searchWord(word, search)
			continue
		}
		if found == 0 {
			found = c.Int(c.result, -1)
		}
		found = c.Select(c.Test(ir.NE, word, 0), c.With(ir.Add, c.searchWord(word, search), 32*i), found)
	}
	return found
}

func (c *intrinsicCall) searchWord(word ir.Value, search spirv.Op) ir.Value {
	if c.T.IsVulkan() {
		return c.Apply(search, c.result, word)
	}
	if search == spirv.GLSLFindILsb {
		word = c.And(word, c.Neg(word))
	}
	return c.Sub(c.Int(c.result, 31), c.Apply(spirv.CLClz, c.result, word))
}

// packBytes puts the low bytes of four lanes into a word. Both clamping forms take signed lanes.
func (c *intrinsicCall) packBytes(x ir.Value, t ir.Type) ir.Value {
	clamp := spirv.CLSClamp
	switch c.name {
	case "pack.clamp.u8":
		x = c.mapped(clamp, x, c.Zero(t), c.Int(t, stdmath.MaxUint8))
	case "pack.clamp.s8":
		x = c.mapped(clamp, x, c.Int(t, stdmath.MinInt8), c.Int(t, stdmath.MaxInt8))
	}
	word := c.Word(0)
	for i, lane := range c.Members(c.With(ir.And, c.Fit(x, ir.I32), 0xFF)) {
		word = c.Or(word, c.With(ir.Shl, lane, int64(8*i)))
	}
	return word
}
