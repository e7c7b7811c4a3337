package builtin

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// coreSignatures give the types of the core's instructions, by runs of opcodes. The grammar has no types,
// so an instruction that is not listed, such as a vendor's, is trusted.
var coreSignatures = [...]struct {
	first, last spirv.Op
	signature   ir.Signature
}{
	{spirv.OpConstantSampler, 0, "h:www"}, {spirv.OpSpecConstant, 0, "N:#wN"},
	{spirv.OpLoad, 0, "T:p."}, {spirv.OpStore, 0, "v:pT."}, {spirv.OpCopyMemory, 0, "v:pp."}, {spirv.OpCopyMemorySized, 0, "v:ppi."},
	{spirv.OpAccessChain, spirv.OpInBoundsAccessChain, "p:p."}, {spirv.OpPtrAccessChain, 0, "p:pi."}, {spirv.OpInBoundsPtrAccessChain, 0, "p:pi."},
	{spirv.OpGenericPtrMemSemantics, 0, "w:p"},
	{spirv.OpSampledImage, 0, "h:hh"}, {spirv.OpImageSampleImplicitLod, spirv.OpImageRead, "N:h?."}, {spirv.OpImageWrite, 0, "v:hx?."},
	{spirv.OpImageQueryFormat, spirv.OpImageQueryOrder, "i:h"}, {spirv.OpImageQuerySizeLod, 0, "I:hi"}, {spirv.OpImageQuerySize, 0, "I:h"},
	{spirv.OpImageQueryLevels, spirv.OpImageQuerySamples, "i:h"},
	{spirv.OpConvertFToU, spirv.OpConvertFToS, "J:F"}, {spirv.OpConvertSToF, spirv.OpConvertUToF, "G:I"},
	{spirv.OpUConvert, spirv.OpSConvert, "J:I"}, {spirv.OpFConvert, 0, "G:F"}, {spirv.OpQuantizeToF16, 0, "F:F"},
	{spirv.OpConvertPtrToU, 0, "i:p"}, {spirv.OpSatConvertSToU, spirv.OpSatConvertUToS, "J:I"},
	{spirv.OpConvertUToPtr, 0, "p:i"}, {spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtrExplicit, "p:p."},
	{spirv.OpSNegate, 0, "I:I"}, {spirv.OpFNegate, 0, "F:F"}, {spirv.OpIAdd, 0, "I:II"}, {spirv.OpFAdd, 0, "F:FF"},
	{spirv.OpISub, 0, "I:II"}, {spirv.OpFSub, 0, "F:FF"}, {spirv.OpIMul, 0, "I:II"}, {spirv.OpFMul, 0, "F:FF"},
	{spirv.OpUDiv, spirv.OpSDiv, "I:II"}, {spirv.OpFDiv, 0, "F:FF"}, {spirv.OpUMod, spirv.OpSMod, "I:II"}, {spirv.OpFRem, spirv.OpFMod, "F:FF"},
	{spirv.OpVectorTimesScalar, 0, "VF:Fe"}, {spirv.OpDot, 0, "e:VFF"}, {spirv.OpIAddCarry, spirv.OpSMulExtended, "{II}:II"},
	{spirv.OpAny, spirv.OpAll, "b:VI"}, {spirv.OpIsNan, spirv.OpSignBitSet, "B:F"}, {spirv.OpLessOrGreater, spirv.OpUnordered, "B:FF"},
	{spirv.OpLogicalEqual, spirv.OpLogicalAnd, "I:II"}, {spirv.OpLogicalNot, 0, "I:I"}, {spirv.OpSelect, 0, "T:BTT"},
	{spirv.OpIEqual, spirv.OpSLessThanEqual, "B:II"}, {spirv.OpFOrdEqual, spirv.OpFUnordGreaterThanEqual, "B:FF"},
	{spirv.OpShiftRightLogical, spirv.OpShiftLeftLogical, "I:IJ"}, {spirv.OpBitwiseOr, spirv.OpBitwiseAnd, "I:II"}, {spirv.OpNot, 0, "I:I"},
	{spirv.OpBitFieldInsert, 0, "I:IIii"}, {spirv.OpBitFieldSExtract, spirv.OpBitFieldUExtract, "I:Iii"},
	{spirv.OpBitReverse, 0, "I:I"}, {spirv.OpBitCount, 0, "J:I"}, {spirv.OpDPdx, spirv.OpFwidthCoarse, "F:F"},
	{spirv.OpControlBarrier, 0, "v:www"}, {spirv.OpMemoryBarrier, 0, "v:ww"},
	{spirv.OpAtomicLoad, 0, "N:pww"}, {spirv.OpAtomicStore, 0, "v:pwwN"}, {spirv.OpAtomicExchange, 0, "N:pwwN"},
	{spirv.OpAtomicCompareExchange, spirv.OpAtomicCompareExchangeWeak, "I:pwwwII"},
	{spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement, "I:pww"}, {spirv.OpAtomicIAdd, spirv.OpAtomicXor, "I:pwwI"},
	{spirv.OpAtomicFlagTestAndSet, 0, "b:pww"}, {spirv.OpAtomicFlagClear, 0, "v:pww"},
	{spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT, "F:pwwF"}, {spirv.OpAtomicFAddEXT, 0, "F:pwwF"},
	{spirv.OpGroupAsyncCopy, 0, "h:wppiih"}, {spirv.OpGroupWaitEvents, 0, "v:wwp"}, {spirv.OpGroupAll, spirv.OpGroupAny, "b:wb"},
	{spirv.OpGroupBroadcast, 0, "N:wNx"}, {spirv.OpGroupIAdd, spirv.OpGroupSMax, "N:wwN"},
	{spirv.OpGroupNonUniformElect, 0, "b:w"}, {spirv.OpGroupNonUniformAll, spirv.OpGroupNonUniformAny, "b:wb"},
	{spirv.OpGroupNonUniformAllEqual, 0, "b:wN"}, {spirv.OpGroupNonUniformBroadcast, 0, "N:wNi"},
	{spirv.OpGroupNonUniformBroadcastFirst, 0, "N:wN"}, {spirv.OpGroupNonUniformBallot, 0, "VI:wb"},
	{spirv.OpGroupNonUniformShuffle, spirv.OpGroupNonUniformShuffleDown, "N:wNi"},
	{spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformLogicalXor, "N:wwN."},
	{spirv.OpPtrEqual, spirv.OpPtrNotEqual, "b:pp"}, {spirv.OpPtrDiff, 0, "i:pp"}, {spirv.OpFmaKHR, 0, "F:FFF"},
	{spirv.OpConstantPipeStorage, 0, "h:www"}, {spirv.OpAbortKHR, 0, "v:?"}, {spirv.OpCooperativeMatrixLengthKHR, 0, "w:h"},
	{spirv.OpSDot, spirv.OpSUDot, "i:II."}, {spirv.OpSDotAccSat, spirv.OpSUDotAccSat, "I:xxI."},
	{spirv.OpMaskedGatherINTEL, 0, "VN:PwBe"}, {spirv.OpMaskedScatterINTEL, 0, "v:VNPwB"},
	{spirv.OpGroupIMulKHR, spirv.OpGroupLogicalXorKHR, "N:wwN"}, {spirv.OpGroupNonUniformRotateKHR, 0, "N:wNi."},
	{spirv.OpReadClockKHR, 0, "I:w"}, {spirv.OpAssumeTrueKHR, 0, "v:b"}, {spirv.OpExpectKHR, 0, "I:II"},
	{spirv.OpSubgroupShuffleINTEL, 0, "N:Nw"}, {spirv.OpSubgroupShuffleDownINTEL, spirv.OpSubgroupShuffleUpINTEL, "N:NNw"},
	{spirv.OpSubgroupShuffleXorINTEL, 0, "N:Nw"}, {spirv.OpSubgroupBlockReadINTEL, 0, "N:p"}, {spirv.OpSubgroupBlockWriteINTEL, 0, "v:pN"},
	{spirv.OpControlBarrierArriveINTEL, spirv.OpControlBarrierWaitINTEL, "v:www"}, {spirv.OpBitwiseFunctionINTEL, 0, "I:III#w"},
}

func coreSignature(op spirv.Op) ir.Signature {
	for _, run := range &coreSignatures {
		if op >= run.first && op <= max(run.first, run.last) {
			return run.signature
		}
	}
	return "?:."
}

// fitsCore checks what a signature cannot say: no bools in arithmetic, and the widths of conversions.
func (c *call) fitsCore(op spirv.Op, t ir.Type) bool {
	arithmetic := op.IsConversionOrArithmetic() || op.IsComparisonOrBitwise() ||
		op.Info().Class == spirv.ClassAtomic
	for i := range c.args {
		if arithmetic && c.Scalar(c.argType(i)) == ir.I1 {
			return false
		}
	}
	switch {
	case c.onHandles(op):
		return true
	case op.ConvertsWidth():
		return c.Scalar(t) != c.Scalar(c.argType(0)) && c.Scalar(t) != ir.I1
	case op == spirv.OpSpecConstantComposite || op == spirv.OpCompositeConstruct && c.Info(t).IsAggregate():
		return c.areMembersOf(t)
	case op == spirv.OpSampledImage || op == spirv.OpImageSampleExplicitLod || op == spirv.OpImageRead || op == spirv.OpImageWrite:
		return c.fitsImage(op, t)
	case op == spirv.OpImageSampleImplicitLod || op == spirv.OpImageFetch:
		return c.Lanes(t) == 4
	case op == spirv.OpCooperativeMatrixLengthKHR:
		return c.isHandle(0, "CooperativeMatrixKHR")
	case op == spirv.OpBitcast:
		return len(c.args) == 1 && c.StoreSize(t) == c.StoreSize(c.argType(0)) && !c.Info(t).IsAggregate() && !c.Info(c.argType(0)).IsAggregate()
	case op.IsConversionOrArithmetic():
		return c.Scalar(t) != ir.I1
	}
	return true
}

func (c *call) areMembersOf(t ir.Type) bool {
	info := c.Info(t)
	if !info.IsAggregate() && info.Kind != ir.KindVector || info.Count() != uint64(len(c.args)) {
		return false
	}
	for i := range c.args {
		if c.argType(i) != info.Member(uint64(i)) {
			return false
		}
	}
	return true
}
