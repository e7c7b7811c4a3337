package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Vulkan has no OpenCL.std, and lacks some of the core's arithmetic. The files vulkan_*.go turn all that into plain IR,
// LLVM's intrinsics and calls of the math library. They also give to the library those of LLVM's own operations for which
// Vulkan's are too inaccurate. The pass floats comes next, and sees to the special values of what is left to the device.

// mayNeedMath reports whether vulkanMath may have work on an instruction.
func mayNeedMath(in *ir.Inst) bool {
	switch in.Op {
	case ir.CallIntrinsic:
		return in.Intrinsic().OnFloats()
	case ir.SPIRV, ir.FDiv, ir.FRem:
		return true
	}
	return false
}

func (l *Legalizer) vulkanMath(f *ir.Func) {
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if !mayNeedMath(in) {
			return v
		}
		m := operation{strict: strict{Legalizer: l}, t: in.Type, args: slices.Clone(args)}
		if ulps := l.Node(f.Attachments(v).Find("fpmath")).At(0).Const(); ulps != 0 && l.Const(ulps).Type == ir.Float {
			m.loose = l.Const(ulps).Bits >= l.Const(l.Real(ir.Float, 2.5)).Bits
		}
		var result ir.Value
		switch {
		case in.Op == ir.CallIntrinsic:
			result = m.intrinsic(in.Intrinsic())
		case in.Op == ir.FRem && l.Math&cheap != cheap:
			result = m.routine(spirv.CLFmod, m.args...)
		case in.Op == ir.FDiv && !l.T.FromHLSL():
			result = m.divide(m.args[0], m.args[1])
		case in.Op != ir.SPIRV:
		case in.SPIRV() == spirv.CLPrefetch:
			return 0
		case in.SPIRV().Set() == spirv.OpenCLStd:
			result = m.extended(in.SPIRV())
		default:
			result = m.core(in)
		}
		if result == 0 && in.Op == ir.SPIRV && in.Rounding() != 0 {
			diag.Refuse(in.Pos, "a conversion of these types with a rounding mode has no form in a shader")
		} else if result == 0 {
			return v
		}
		l.dirty = true
		return result
	})
}

// operation is the instruction at hand. Its methods give zero if it stays as it is.
type operation struct {
	strict
	t    ir.Type
	args []ir.Value
	// loose is whether !fpmath allows the 2.5 ulp of OpenCL's division.
	loose bool
}

func (m operation) extended(op spirv.Op) ir.Value {
	switch {
	case op == spirv.CLPrintf:
		return 0
	case op.IsVectorDataAccess():
		return m.vectorData(op)
	case op.IsMath():
		return m.mathFunction(op)
	case op.IsApproximation():
		return m.approximation(op)
	case op == spirv.CLCross || op.MeasuresVectors():
		return m.geometric(op)
	case op.IsFloatFunction():
		return m.common(op)
	case op == spirv.CLShuffle || op == spirv.CLShuffle2:
		return m.shuffle()
	case op == spirv.CLSelect || op == spirv.CLBitselect:
		return m.selection(op)
	}
	return m.integerFunction(op)
}

func (m operation) core(in *ir.Inst) ir.Value {
	op := in.SPIRV()
	if len(m.args) == 0 {
		return 0
	}
	x := m.args[0]
	switch op {
	case spirv.OpIsNan, spirv.OpIsInf, spirv.OpIsFinite, spirv.OpIsNormal, spirv.OpSignBitSet:
		return m.test(op, x)
	case spirv.OpOrdered:
		return m.Compare(ir.ORD, x, m.args[1])
	case spirv.OpUnordered:
		return m.Compare(ir.UNO, x, m.args[1])
	case spirv.OpSatConvertSToU, spirv.OpSatConvertUToS:
		return m.changeSign(x, op == spirv.OpSatConvertSToU)
	}
	switch {
	case op.ConvertsNumber() && m.Scalar(m.t).IsNumber() && m.Scalar(m.TypeOf(x)).IsNumber():
		return m.conversion(op, in.Rounding(), in.Flags&ir.Saturated != 0)
	case m.T.PlainLanes(m.Lanes(m.TypeOf(x))):
	case op == spirv.OpAny:
		return m.Reduce(x, m.Or)
	case op == spirv.OpAll:
		return m.Reduce(x, m.And)
	case op == spirv.OpDot:
		return m.Reduce(m.times(x, m.args[1]), m.plus)
	case op == spirv.OpFmaKHR || (op.IsConversionOrArithmetic() || op.IsComparisonOrBitwise()) && m.Lanes(m.t) == m.Lanes(m.TypeOf(x)):
		return m.Apply(op, m.t, m.args...)
	}
	return 0
}

func (m operation) test(op spirv.Op, x ir.Value) ir.Value {
	switch c := m.classify(x); op {
	case spirv.OpIsNan:
		return c.isNaN()
	case spirv.OpIsInf:
		return c.isInfinite()
	case spirv.OpIsFinite:
		return m.Not(c.notFinite())
	case spirv.OpIsNormal:
		return m.And(c.compares(ir.UGE, ir.FormatOf(m.Scalar(m.TypeOf(x))).LeastNormal()), m.Not(c.notFinite()))
	default:
		return c.negative()
	}
}

func (m operation) plus(x, y ir.Value) ir.Value  { return m.Binary(ir.FAdd, x, y) }
func (m operation) minus(x, y ir.Value) ir.Value { return m.Binary(ir.FSub, x, y) }
func (m operation) times(x, y ir.Value) ir.Value { return m.Binary(ir.FMul, x, y) }

// holds is a comparison with the operation's flags.
func (m operation) holds(p ir.Pred, x, y ir.Value) ir.Value {
	return m.Mark(m.Compare(p, x, y), m.Math)
}
