package lift

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// plainOp is an instruction of LLVM that takes the same two operands.
type plainOp struct {
	op   ir.Op
	pred ir.Pred
}

var plainOps = [...]plainOp{
	spirv.OpIAdd: {op: ir.Add}, spirv.OpISub: {op: ir.Sub}, spirv.OpIMul: {op: ir.Mul}, spirv.OpUDiv: {op: ir.UDiv}, spirv.OpSDiv: {op: ir.SDiv},
	spirv.OpUMod: {op: ir.URem}, spirv.OpSRem: {op: ir.SRem},
	spirv.OpFAdd: {op: ir.FAdd}, spirv.OpFSub: {op: ir.FSub}, spirv.OpFMul: {op: ir.FMul}, spirv.OpFDiv: {op: ir.FDiv}, spirv.OpFRem: {op: ir.FRem},
	spirv.OpShiftLeftLogical: {op: ir.Shl}, spirv.OpShiftRightLogical: {op: ir.LShr}, spirv.OpShiftRightArithmetic: {op: ir.AShr},
	spirv.OpBitwiseAnd: {op: ir.And}, spirv.OpBitwiseOr: {op: ir.Or}, spirv.OpBitwiseXor: {op: ir.Xor},
	spirv.OpLogicalAnd: {op: ir.And}, spirv.OpLogicalOr: {op: ir.Or},

	spirv.OpLogicalEqual: {ir.ICmp, ir.EQ}, spirv.OpLogicalNotEqual: {ir.ICmp, ir.NE},
	spirv.OpIEqual: {ir.ICmp, ir.EQ}, spirv.OpINotEqual: {ir.ICmp, ir.NE},
	spirv.OpUGreaterThan: {ir.ICmp, ir.UGT}, spirv.OpUGreaterThanEqual: {ir.ICmp, ir.UGE},
	spirv.OpULessThan: {ir.ICmp, ir.ULT}, spirv.OpULessThanEqual: {ir.ICmp, ir.ULE},
	spirv.OpSGreaterThan: {ir.ICmp, ir.SGT}, spirv.OpSGreaterThanEqual: {ir.ICmp, ir.SGE},
	spirv.OpSLessThan: {ir.ICmp, ir.SLT}, spirv.OpSLessThanEqual: {ir.ICmp, ir.SLE},

	spirv.OpOrdered: {ir.FCmp, ir.ORD}, spirv.OpUnordered: {ir.FCmp, ir.UNO}, spirv.OpLessOrGreater: {ir.FCmp, ir.ONE},
	spirv.OpFOrdEqual: {ir.FCmp, ir.OEQ}, spirv.OpFUnordEqual: {ir.FCmp, ir.UEQ},
	spirv.OpFOrdNotEqual: {ir.FCmp, ir.ONE}, spirv.OpFUnordNotEqual: {ir.FCmp, ir.UNE},
	spirv.OpFOrdLessThan: {ir.FCmp, ir.OLT}, spirv.OpFUnordLessThan: {ir.FCmp, ir.FULT},
	spirv.OpFOrdGreaterThan: {ir.FCmp, ir.OGT}, spirv.OpFUnordGreaterThan: {ir.FCmp, ir.FUGT},
	spirv.OpFOrdLessThanEqual: {ir.FCmp, ir.OLE}, spirv.OpFUnordLessThanEqual: {ir.FCmp, ir.FULE},
	spirv.OpFOrdGreaterThanEqual: {ir.FCmp, ir.OGE}, spirv.OpFUnordGreaterThanEqual: {ir.FCmp, ir.FUGE},
}

func (r *reader) plain(p plainOp) ir.Value {
	t := r.result()
	if r.isMatrix(t) || p.op.IsFloatBinary() && r.has(r.in.Result, spirv.DecorationFPRoundingMode) {
		return r.friendly()
	}
	in, x, y := ir.Inst{Op: p.op, Type: t}, r.arg(0), r.arg(1)
	in.SetPred(p.pred)
	switch {
	case p.op.IsShift():
		y = r.Fit(r.ofKind(y, ir.KindInt), r.TypeOf(r.ofKind(x, ir.KindInt)))
	case p.op.IsFloatBinary():
		in.Flags = r.Math
	case p.op == ir.ICmp:
		r.expect(r.Kind(r.TypeOf(x)) != ir.KindTarget)
	}
	return r.Emit(in, x, y)
}

// ofKind is v, which must be a scalar or a vector of that kind.
func (r *reader) ofKind(v ir.Value, kind ir.Kind) ir.Value {
	r.expect(r.ScalarKind(r.TypeOf(v)) == kind)
	return v
}

// ofType is v, which must have that type.
func (r *reader) ofType(v ir.Value, t ir.Type) ir.Value {
	r.expect(r.TypeOf(v) == t)
	return v
}

// alike are the first two operands, which must be of one type, of that kind.
func (r *reader) alike(kind ir.Kind) (x, y ir.Value) {
	x = r.ofKind(r.arg(0), kind)
	return x, r.ofType(r.arg(1), r.TypeOf(x))
}

// arithmetic lifts the operations on numbers and pointers that are not plain.
func (r *reader) arithmetic() (ir.Value, bool) {
	switch op := r.in.Op; op {
	case spirv.OpSNegate, spirv.OpFNegate:
		if r.isMatrix(r.result()) {
			return 0, false
		} else if op == spirv.OpFNegate {
			return r.FNeg(r.arg(0)), true
		}
		return r.Neg(r.ofKind(r.arg(0), ir.KindInt)), true
	case spirv.OpNot, spirv.OpLogicalNot:
		return r.Not(r.ofKind(r.arg(0), ir.KindInt)), true
	case spirv.OpSelect:
		return r.Emit(ir.Inst{Op: ir.Select, Type: r.result()}, r.arg(0), r.arg(1), r.arg(2)), true
	case spirv.OpSMod:
		return r.signedModulo(r.alike(ir.KindInt)), true
	case spirv.OpFMod:
		return r.floatModulo(r.alike(ir.KindFloat)), true
	case spirv.OpVectorTimesScalar:
		return r.scaled(r.arg(0), r.arg(1)), true
	case spirv.OpIAddCarry, spirv.OpISubBorrow, spirv.OpUMulExtended, spirv.OpSMulExtended:
		return r.extended(r.alike(ir.KindInt)), true
	case spirv.OpBitReverse:
		return r.Intrinsic(ir.BitReverse, r.result(), r.arg(0)), true
	case spirv.OpBitCount:
		x := r.ofKind(r.arg(0), ir.KindInt)
		r.expect(r.ScalarKind(r.result()) == ir.KindInt)
		// OpenCL C has popcount only for its own types, and only with a result of the same.
		if t := r.TypeOf(x); r.Info(t).Traits&(ir.HasBool|ir.HasOddInt|ir.HasOddVector) == 0 {
			return r.Fit(r.callBuiltin(builtin{name: "__spirv_BitCount", result: t, flags: effectless}, x), r.result()), true
		}
		return r.Fit(r.Intrinsic(ir.Ctpop, r.TypeOf(x), x), r.result()), true
	case spirv.OpPtrEqual, spirv.OpPtrNotEqual, spirv.OpPtrDiff:
		return r.comparePointers(r.ofKind(r.arg(0), ir.KindPointer), r.ofKind(r.arg(1), ir.KindPointer)), true
	case spirv.OpFmaKHR:
		return r.Intrinsic(ir.FMA, r.result(), r.arg(0), r.arg(1), r.arg(2)), true
	case spirv.OpArithmeticFenceEXT:
		return r.Intrinsic(ir.ArithmeticFence, r.result(), r.arg(0)), true
	case spirv.OpAssumeTrueKHR:
		return r.Intrinsic(ir.Assume, ir.Void, r.arg(0)), true
	case spirv.OpExpectKHR:
		return r.Intrinsic(ir.Expect, r.result(), r.arg(0), r.arg(1)), true
	}
	return r.matrixArithmetic()
}

func (r *reader) scaled(vector, scalar ir.Value) ir.Value {
	t := r.TypeOf(r.ofKind(vector, ir.KindFloat))
	return r.Binary(ir.FMul, vector, r.Spread(r.ofType(scalar, r.Scalar(t)), t))
}

// signedModulo is the remainder with the divisor's sign.
func (r *reader) signedModulo(x, y ir.Value) ir.Value {
	rest := r.Binary(ir.SRem, x, y)
	differs := r.And(r.Test(ir.NE, rest, 0), r.Test(ir.SLT, r.Xor(rest, y), 0))
	return r.Select(differs, r.Add(rest, y), rest)
}

// floatModulo is the remainder with the divisor's sign, which a zero takes too.
func (r *reader) floatModulo(x, y ir.Value) ir.Value {
	rest := r.Binary(ir.FRem, x, y)
	signed := r.Intrinsic(ir.CopySign, r.TypeOf(x), rest, y)
	return r.Select(r.Compare(ir.ONE, rest, signed), r.Binary(ir.FAdd, rest, y), signed)
}

// extended gives the low half of a sum, a difference or a product, and the carry, the borrow or the high half.
func (r *reader) extended(x, y ir.Value) ir.Value {
	t, result := r.TypeOf(x), r.result()
	r.expect(r.Kind(result) == ir.KindStruct && slices.Equal(r.Info(result).Fields, []ir.Type{t, t}))
	switch r.in.Op {
	case spirv.OpIAddCarry:
		sum := r.Add(x, y)
		return r.Join(result, sum, r.Fit(r.Compare(ir.ULT, sum, x), t))
	case spirv.OpISubBorrow:
		return r.Join(result, r.Sub(x, y), r.Fit(r.Compare(ir.ULT, x, y), t))
	}
	// Many devices have no wider integer than 64 bits.
	signed := r.in.Op == spirv.OpSMulExtended
	if r.Bits(t) == 64 && r.Info(t).Traits&ir.HasOddVector == 0 {
		high := builtin{name: "__spirv_ocl_s_mul_hi", result: t, flags: effectless}
		if !signed {
			high.name, high.unsigned = "__spirv_ocl_u_mul_hi", allOperands
		}
		return r.Join(result, r.Mul(x, y), r.callBuiltin(high, x, y))
	}
	wide := r.IntType(2 * r.Bits(t))
	product := r.Mul(r.Resize(x, wide, signed), r.Resize(y, wide, signed))
	return r.Join(result, r.Fit(product, t), r.Fit(r.With(ir.LShr, product, int64(r.Bits(t))), t))
}

func (r *reader) comparePointers(x, y ir.Value) ir.Value {
	switch r.in.Op {
	case spirv.OpPtrEqual:
		return r.Compare(ir.EQ, x, y)
	case spirv.OpPtrNotEqual:
		return r.Compare(ir.NE, x, y)
	}
	size := uint64(1)
	if r.pointeeID(r.code.TypeOf(r.in.Args[0])) != 0 {
		size = max(r.Info(r.pointeeOf(r.in.Args[0])).Size, 1)
	}
	r.expect(r.Kind(r.result()) == ir.KindInt && r.TypeOf(x) == r.TypeOf(y))
	bytes := r.Sub(r.Cast(ir.PtrToInt, x, r.address), r.Cast(ir.PtrToInt, y, r.address))
	return r.Resize(r.With(ir.SDiv, bytes, int64(size)), r.result(), true)
}
