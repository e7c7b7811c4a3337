package raise

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// renamed is a pure builtin that takes the instruction's operands, with signs as each has them.
func renamed(signature ir.Signature, name, signs string) recipe {
	return recipe{signature, func(c *call) ir.Value {
		if !c.hasType(c.result) {
			return 0
		}
		return c.overload(pure, name, c.result, c.each(signs, c.args...)...)
	}}
}

// math is OpenCL.std but for its vector loads and stores, and the core's arithmetic that LLVM has no instruction for.
func math(op spirv.Op) recipe {
	switch op {
	case spirv.CLFract, spirv.CLModf, spirv.CLSincos:
		return withOutput("F:Fp", op.String(), 0)
	case spirv.CLFrexp, spirv.CLLgammaR:
		return withOutput("F:Fp", op.String(), ir.I32)
	case spirv.CLRemquo:
		return withOutput("F:FFp", op.String(), ir.I32)
	case spirv.CLFclamp:
		return renamed("F:FFF", "clamp", "s")
	case spirv.CLFmaxCommon:
		return renamed("F:FF", "max", "s")
	case spirv.CLFminCommon:
		return renamed("F:FF", "min", "s")
	case spirv.CLSUpsample:
		return renamed("J:II", "upsample", "su")
	case spirv.CLNan, spirv.CLShuffle, spirv.CLShuffle2:
		return renamed("N:.", op.String(), "u")
	case spirv.CLPrintf:
		return recipe{"w:p.", (*call).printf}
	case spirv.CLPrefetch:
		return recipe{"v:pi", func(c *call) ir.Value {
			elem := c.mangledNumber(0)
			if elem.Scalar == 0 {
				elem.Scalar = ir.I8
			}
			return c.overload(impure, "prefetch", ir.Void, c.pointer(c.args[0], elem, abi.Const), c.size(c.args[1]))
		}}
	case spirv.OpDot:
		return recipe{"e:VFF", (*call).dot}
	case spirv.OpBitCount:
		return recipe{"J:I", func(c *call) ir.Value {
			t := c.TypeOf(c.args[0])
			if !c.hasType(t) {
				return c.Fit(c.Intrinsic(ir.Ctpop, t, c.args[0]), c.result)
			}
			return c.Fit(c.overload(pure, "popcount", t, c.signed(c.args[0])), c.result)
		}}
	case spirv.OpBitReverse:
		return recipe{"I:I", func(c *call) ir.Value { return c.Intrinsic(ir.BitReverse, c.result, c.args[0]) }}
	case spirv.OpBitFieldInsert:
		return bitField("I:IIii", "bitfield_insert")
	case spirv.OpBitFieldSExtract:
		return bitField("I:Iii", "bitfield_extract_signed")
	case spirv.OpBitFieldUExtract:
		return bitField("I:Iii", "bitfield_extract_unsigned")
	}
	switch name := op.String(); {
	case op.IsIntegerDot():
		return recipe{"i:II.", (*call).integerDot}
	case op.Set() != spirv.OpenCLStd || op.IsVectorDataAccess():
		return recipe{}
	case strings.HasPrefix(name, "s_"), strings.HasPrefix(name, "u_"):
		return renamed("J:I.", name[2:], name[:1])
	default:
		return renamed("N:.", name, "s")
	}
}

// withOutput is a function that stores a second result, whose lanes are of the given type or else of the first's.
func withOutput(signature ir.Signature, name string, lane ir.Type) recipe {
	return recipe{signature, func(c *call) ir.Value {
		last, t := len(c.args)-1, c.result
		if lane != 0 {
			t = c.Like(t, lane)
		}
		return c.overload(impure, name, c.result, append(c.each("s", c.args[:last]...), c.pointerTo(c.args[last], t, false, 0))...)
	}}
}

func bitField(signature ir.Signature, name string) recipe {
	return recipe{signature, func(c *call) ir.Value {
		at := len(c.args) - 2
		return c.overload(pure, name, c.result, append(c.each("s", c.args[:at]...), c.uint(c.args[at]), c.uint(c.args[at+1]))...)
	}}
}

// mangledNumber is what the argument points to by the friendly name. It is zero if that is no number.
func (c *call) mangledNumber(i int) abi.Param {
	if i >= len(c.params) || c.params[i].Pointers != 1 || !c.params[i].Scalar.IsNumber() {
		return abi.Param{}
	}
	return c.params[i].Pointee()
}

func (c *call) printf() ir.Value {
	t := c.FuncType(ir.I32, []ir.Type{c.TypeOf(c.args[0])}, true)
	return c.callOf(c.Declare("printf", t, func(f *ir.Func) { f.Attrs.Flags = impure }), ir.I32, c.args)
}

func (c *call) dot() ir.Value {
	if t := c.TypeOf(c.args[0]); c.hasType(t) && c.Lanes(t) <= 4 {
		return c.overload(pure, "dot", c.result, c.each("s", c.args...)...)
	}
	return c.sum(ir.FAdd, c.Binary(ir.FMul, c.args[0], c.args[1]))
}

func (c *call) sum(add ir.Op, vector ir.Value) ir.Value {
	lanes := c.Members(vector)
	total := lanes[0]
	for _, lane := range lanes[1:] {
		total = c.Binary(add, total, lane)
	}
	return total
}

// integerDot calls cl_khr_integer_dot_product for four bytes, as a vector or packed in a word. Other shapes are spelled out.
func (c *call) integerDot() ir.Value {
	signs := "su"
	switch c.op {
	case spirv.OpSDot, spirv.OpSDotAccSat:
		signs = "ss"
	case spirv.OpUDot, spirv.OpUDotAccSat:
		signs = "uu"
	}
	name, operands := "dot", c.each(signs, c.args[:2]...)
	if c.op.IsAccumulatingDot() {
		if len(c.args) < 3 || c.TypeOf(c.args[2]) != c.result {
			return 0
		}
		name, operands = "dot_acc_sat", append(operands, c.number(c.args[2], signs == "uu"))
	}
	t, bytes := c.TypeOf(c.args[0]), c.Vector(4, ir.I8)
	switch {
	case c.result == ir.I32 && t == bytes:
		return c.overload(pure, name, ir.I32, operands...)
	case c.result == ir.I32 && t == ir.I32:
		operands[0].Unsigned, operands[1].Unsigned = true, true
		return c.overload(pure, name+"_4x8packed_"+signs+pick(signs == "uu", "_uint", "_int"), ir.I32, operands...)
	}
	factor := func(i int) ir.Value {
		return c.Resize(c.Cast(ir.Bitcast, c.args[i], pick(t == ir.I32, bytes, t)), c.result, signs[i] == 's')
	}
	sum := c.sum(ir.Add, c.Mul(factor(0), factor(1)))
	if c.op.IsAccumulatingDot() {
		return c.Intrinsic(pick(signs == "uu", ir.UAddSat, ir.SAddSat), c.result, sum, c.args[2])
	}
	return sum
}

// relational has the tests, for which OpenCL C gives an int, or integers as wide as a vector's lanes.
func relational(op spirv.Op) recipe {
	test := func(signature ir.Signature, name string) recipe {
		return recipe{signature, func(c *call) ir.Value {
			t := c.TypeOf(c.args[0])
			if !c.hasType(t) {
				return 0
			}
			return c.truth(c.overload(pure, name, pick(c.Lanes(t) > 0, c.IntLike(t), ir.I32), c.each("s", c.args...)...))
		}}
	}
	switch op {
	case spirv.OpIsNan, spirv.OpIsInf, spirv.OpIsFinite, spirv.OpIsNormal:
		return test("J:F", strings.ToLower(op.String()[len("Op"):]))
	case spirv.OpSignBitSet:
		return test("J:F", "signbit")
	case spirv.OpLessOrGreater:
		return test("J:FF", "islessgreater")
	case spirv.OpOrdered:
		return test("J:FF", "isordered")
	case spirv.OpUnordered:
		return test("J:FF", "isunordered")
	case spirv.OpAny, spirv.OpAll:
		return recipe{"i:VI", func(c *call) ir.Value {
			signs := c.Resize(c.isTrue(c.args[0]), ir.I8, true)
			if !c.hasType(c.TypeOf(signs)) {
				return 0
			}
			return c.truth(c.overload(pure, pick(op == spirv.OpAny, "any", "all"), ir.I32, c.signed(signs)))
		}}
	}
	return recipe{}
}
