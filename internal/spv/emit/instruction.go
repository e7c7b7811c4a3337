package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// plainOps are the instructions for operations on numbers.
var plainOps = [...]spirv.Op{ir.FNeg: spirv.OpFNegate, ir.Add: spirv.OpIAdd, ir.Sub: spirv.OpISub, ir.Mul: spirv.OpIMul,
	ir.UDiv: spirv.OpUDiv, ir.SDiv: spirv.OpSDiv, ir.URem: spirv.OpUMod, ir.SRem: spirv.OpSRem, ir.Shl: spirv.OpShiftLeftLogical,
	ir.LShr: spirv.OpShiftRightLogical, ir.AShr: spirv.OpShiftRightArithmetic, ir.And: spirv.OpBitwiseAnd, ir.Or: spirv.OpBitwiseOr,
	ir.Xor: spirv.OpBitwiseXor, ir.FAdd: spirv.OpFAdd, ir.FSub: spirv.OpFSub, ir.FMul: spirv.OpFMul, ir.FDiv: spirv.OpFDiv,
	ir.FRem: spirv.OpFRem, ir.Trunc: spirv.OpUConvert, ir.ZExt: spirv.OpUConvert, ir.SExt: spirv.OpSConvert,
	ir.FPToUI: spirv.OpConvertFToU, ir.FPToSI: spirv.OpConvertFToS, ir.UIToFP: spirv.OpConvertUToF, ir.SIToFP: spirv.OpConvertSToF,
	ir.FPTrunc: spirv.OpFConvert, ir.FPExt: spirv.OpFConvert, ir.PtrToInt: spirv.OpConvertPtrToU, ir.IntToPtr: spirv.OpConvertUToPtr,
	ir.Bitcast: spirv.OpBitcast}

var compareOps = [...]spirv.Op{ir.OEQ: spirv.OpFOrdEqual, ir.OGT: spirv.OpFOrdGreaterThan, ir.OGE: spirv.OpFOrdGreaterThanEqual,
	ir.OLT: spirv.OpFOrdLessThan, ir.OLE: spirv.OpFOrdLessThanEqual, ir.ONE: spirv.OpFOrdNotEqual, ir.ORD: spirv.OpOrdered,
	ir.UNO: spirv.OpUnordered, ir.UEQ: spirv.OpFUnordEqual, ir.FUGT: spirv.OpFUnordGreaterThan, ir.FUGE: spirv.OpFUnordGreaterThanEqual,
	ir.FULT: spirv.OpFUnordLessThan, ir.FULE: spirv.OpFUnordLessThanEqual, ir.UNE: spirv.OpFUnordNotEqual,
	ir.EQ: spirv.OpIEqual, ir.NE: spirv.OpINotEqual, ir.UGT: spirv.OpUGreaterThan, ir.UGE: spirv.OpUGreaterThanEqual,
	ir.ULT: spirv.OpULessThan, ir.ULE: spirv.OpULessThanEqual, ir.SGT: spirv.OpSGreaterThan, ir.SGE: spirv.OpSGreaterThanEqual,
	ir.SLT: spirv.OpSLessThan, ir.SLE: spirv.OpSLessThanEqual}

// instruction writes anything but a terminator or a variable.
func (e *emitter) instruction(v ir.Value, in *ir.Inst, args []ir.Value) {
	if in.Op.IsBinary() {
		e.binary(v, in, args)
		return
	}
	switch in.Op {
	case ir.FNeg:
		e.result(v, in, spirv.OpFNegate, e.operand(args[0]))
	case ir.AddrSpaceCast:
		e.spaceCast(v, in, args[0])
	case ir.ICmp:
		e.integerCompare(v, in, args)
	case ir.FCmp:
		e.floatCompare(v, in, args)
	case ir.Select:
		e.selection(v, in, args)
	case ir.Phi:
		e.phi(v, in, args)
	case ir.Freeze:
		e.result(v, in, spirv.OpFreezeKHR, e.operandAs(args[0], in.Type))
	case ir.ExtractElement, ir.InsertElement:
		e.lane(v, in, args)
	case ir.Shuffle, ir.ExtractValue, ir.InsertValue, ir.Construct:
		e.aggregateInst(v, in, args)
	case ir.GEP:
		e.gep(v, in, args)
	case ir.Alloca:
		e.variableLengthArray(v, in, args[0])
	case ir.Load, ir.Store, ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		if in.Order == ir.NotAtomic {
			e.access(v, in, args)
		} else {
			e.atomic(v, in, args)
		}
	case ir.Call:
		e.call(v, in, args)
	case ir.SPIRV:
		e.current.unfused = e.current.unfused || in.SPIRV().CanFuse() && in.Flags&ir.Contract == 0
		e.friendly(v, in, args)
	case ir.LoadBuiltIn:
		e.result(v, in, spirv.OpLoad, e.builtInVariable(in.BuiltIn(), in.Type))
	case ir.DbgValue, ir.DbgDeclare:
		e.debugRecord(in, args)
	case ir.Converge:
	case ir.CallIntrinsic:
		if in.Type != ir.Token {
			diag.Refuse(in.Pos, "llvm.%v has no form here in SPIR-V", in.Intrinsic())
		}
	default:
		e.cast(v, in, args[0])
	}
}

func (e *emitter) binary(v ir.Value, in *ir.Inst, args []ir.Value) {
	op, x, y := plainOps[in.Op], e.operand(args[0]), e.operand(args[1])
	switch {
	case in.Type == ir.I32 && in.Op != ir.SRem:
	case in.Op == ir.FMul || in.Op == ir.FAdd || in.Op == ir.FSub:
		e.current.unfused = e.current.unfused || in.Flags&ir.Contract == 0
	case in.Op == ir.SRem && e.t.IsVulkan():
		// Vulkan leaves the remainder of negative numbers undefined.
		t := e.valueType(in.Type)
		op, y = spirv.OpISub, e.w.Value(spirv.OpIMul, t, e.w.Value(spirv.OpSDiv, t, x, y), y)
	case e.Scalar(in.Type) == ir.I1:
		op = [...]spirv.Op{ir.And: spirv.OpLogicalAnd, ir.Or: spirv.OpLogicalOr, ir.Xor: spirv.OpLogicalNotEqual}[in.Op]
	}
	e.result(v, in, op, x, y)
}

func (e *emitter) cast(v ir.Value, in *ir.Inst, source ir.Value) {
	from := e.typeOf(source)
	switch {
	case in.Op == ir.Bitcast && (from == in.Type || e.IsPointer(from) && e.IsPointer(in.Type)):
		e.same(v, in, e.operandAs(source, in.Type))
	case e.Scalar(from) == ir.I1:
		one := int64(1)
		if in.Op == ir.SExt || in.Op == ir.SIToFP {
			one = -1
		}
		var set ir.Value
		if e.ScalarKind(in.Type) == ir.KindFloat {
			set = e.Real(in.Type, float64(one))
		} else {
			set = e.Int(in.Type, one)
		}
		e.result(v, in, spirv.OpSelect, e.operand(source), e.constant(set), e.constant(e.Zero(in.Type)))
	case e.Scalar(in.Type) == ir.I1:
		low := e.w.Value(spirv.OpBitwiseAnd, e.valueType(from), e.operand(source), e.constant(e.Int(from, 1)))
		e.result(v, in, spirv.OpINotEqual, low, e.constant(e.Zero(from)))
	default:
		e.result(v, in, plainOps[in.Op], e.operand(source))
	}
}

func (e *emitter) integerCompare(v ir.Value, in *ir.Inst, args []ir.Value) {
	p, t := in.Pred(), e.typeOf(args[0])
	switch {
	case e.Scalar(t) == ir.I1:
		e.result(v, in, [...]spirv.Op{ir.EQ: spirv.OpLogicalEqual, ir.NE: spirv.OpLogicalNotEqual}[p], e.operand(args[0]), e.operand(args[1]))
	case !e.IsPointer(t):
		e.result(v, in, compareOps[p], e.operand(args[0]), e.operand(args[1]))
	case p.IsEquality() && e.t.Version >= 4 && !e.t.IntegerPointerCompares:
		if !args[0].IsLocal() {
			t = e.typeOf(args[1])
		}
		e.result(v, in, [...]spirv.Op{ir.EQ: spirv.OpPtrEqual, ir.NE: spirv.OpPtrNotEqual}[p], e.operandAs(args[0], t), e.operandAs(args[1], t))
	default:
		address := func(x ir.Value) spirv.ID {
			return e.w.Value(spirv.OpConvertPtrToU, e.valueType(e.SizeType()), e.operand(x))
		}
		e.result(v, in, compareOps[p], address(args[0]), address(args[1]))
	}
}

func (e *emitter) floatCompare(v ir.Value, in *ir.Inst, args []ir.Value) {
	switch p := in.Pred(); {
	case p == ir.FFalse || p == ir.FTrue:
		e.same(v, in, e.constant(e.Int(in.Type, -int64(p/ir.FTrue))))
	case e.t.IsVulkan() && (p == ir.ORD || p == ir.UNO):
		t := e.valueType(in.Type)
		x, y := e.w.Value(spirv.OpIsNan, t, e.operand(args[0])), e.w.Value(spirv.OpIsNan, t, e.operand(args[1]))
		if either := e.w.Value(spirv.OpLogicalOr, t, x, y); p == ir.UNO {
			e.same(v, in, either)
		} else {
			e.result(v, in, spirv.OpLogicalNot, either)
		}
	default:
		e.result(v, in, compareOps[p], e.operand(args[0]), e.operand(args[1]))
	}
}

func (e *emitter) selection(v ir.Value, in *ir.Inst, args []ir.Value) {
	condition := e.operand(args[0])
	if lanes := e.Lanes(in.Type); lanes > 0 && e.t.Version < 4 && e.typeOf(args[0]) == ir.I1 {
		e.words = e.words[:0]
		for range lanes {
			e.words = append(e.words, condition)
		}
		condition = e.w.Value(spirv.OpCompositeConstruct, e.valueType(e.Like(in.Type, ir.I1)), e.words...)
	}
	e.result(v, in, spirv.OpSelect, condition, e.operandAs(args[1], in.Type), e.operandAs(args[2], in.Type))
}

// lane writes extractelement or insertelement.
func (e *emitter) lane(v ir.Value, in *ir.Inst, args []ir.Value) {
	index := args[len(args)-1]
	lane, known := e.Unsigned(index)
	switch {
	case known && lane >= uint64(e.Lanes(e.typeOf(args[0]))):
		e.same(v, in, e.constant(e.Undef(in.Type)))
	case known && in.Op == ir.ExtractElement:
		e.result(v, in, spirv.OpCompositeExtract, e.operand(args[0]), spirv.Word(lane))
	case known:
		e.result(v, in, spirv.OpCompositeInsert, e.operand(args[1]), e.operand(args[0]), spirv.Word(lane))
	case in.Op == ir.ExtractElement:
		e.result(v, in, spirv.OpVectorExtractDynamic, e.operand(args[0]), e.operand(index))
	default:
		e.result(v, in, spirv.OpVectorInsertDynamic, e.operand(args[0]), e.operand(args[1]), e.operand(index))
	}
}

// aggregateInst writes the instructions that take vectors, arrays and structs apart and put them together.
func (e *emitter) aggregateInst(v ir.Value, in *ir.Inst, args []ir.Value) {
	var few [20]spirv.Word
	op, words, literals := spirv.OpCompositeConstruct, few[:0], args[:0]
	switch in.Op {
	case ir.Shuffle:
		op, words, literals = spirv.OpVectorShuffle, append(words, e.operand(args[0]), e.operand(args[1])), args[2:]
	case ir.ExtractValue:
		op, words, literals = spirv.OpCompositeExtract, append(words, e.operand(args[0])), args[1:]
	case ir.InsertValue:
		op, literals = spirv.OpCompositeInsert, args[2:]
		words = append(words, e.operandAs(args[1], e.Indexed(in.Type, literals)), e.operand(args[0]))
	default:
		if len(args) == 0 {
			e.same(v, in, e.constant(e.Zero(in.Type)))
			return
		}
		for i, arg := range args {
			words = append(words, e.operandAs(arg, e.Info(in.Type).Member(uint64(i))))
		}
	}
	for _, literal := range literals {
		if in.Op == ir.Shuffle && literal.Index() == ir.UndefLane {
			words = spirv.AppendLiteral(words, 0xFFFFFFFF)
		} else {
			words = append(words, spirv.Word(literal.Index()))
		}
	}
	e.result(v, in, op, words...)
}
