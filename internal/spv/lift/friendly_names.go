package lift

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// This file has what SPIR-V friendly IR adds to the grammar. Runtimes supply builtins by these very names.

func (r *reader) friendlyName(info *spirv.Instruction, result ir.Type, args []ir.Value) string {
	op := info.Op
	if op.Set() == spirv.OpenCLStd {
		if op == spirv.CLVloadn || op == spirv.CLVloadHalf || op == spirv.CLVloadHalfn || op == spirv.CLVloadaHalfn {
			return "__spirv_ocl_" + info.Name + r.resultPostfix(result, true)
		}
		return "__spirv_ocl_" + info.Name
	}
	name := "__spirv_" + strings.TrimPrefix(intelName(info), "Op")
	if op.IsIntegerDot() {
		name += "KHR"
	}
	switch op {
	case spirv.OpConvertFToU, spirv.OpUConvert, spirv.OpSatConvertSToU, spirv.OpUDot, spirv.OpUDotAccSat, spirv.OpReadClockKHR:
		name += r.resultPostfix(result, false)
	case spirv.OpImageRead, spirv.OpImageSampleExplicitLod:
		name += r.resultPostfix(result, !r.zeroExtends(2))
	case spirv.OpConvertFToS, spirv.OpConvertSToF, spirv.OpConvertUToF, spirv.OpSConvert, spirv.OpFConvert, spirv.OpQuantizeToF16, spirv.OpSatConvertUToS,
		spirv.OpBitcast, spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod, spirv.OpSDot, spirv.OpSUDot, spirv.OpSDotAccSat, spirv.OpSUDotAccSat,
		spirv.OpSubgroupBlockReadINTEL, spirv.OpSubgroupImageBlockReadINTEL, spirv.OpSubgroupImageMediaBlockReadINTEL,
		spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixLoadCheckedINTEL, spirv.OpCooperativeMatrixLoadOffsetINTEL, spirv.OpTaskSequenceCreateALTERA,
		spirv.OpConvertHandleToImageINTEL, spirv.OpConvertHandleToSampledImageINTEL:
		name += r.resultPostfix(result, true)
	case spirv.OpGenericCastToPtrExplicit:
		r.expect(r.Space(result) == r.space(r.in.Args[1]))
		name += map[uint32]string{target.Global: "_ToGlobal", target.Local: "_ToLocal", target.Private: "_ToPrivate"}[r.Space(result)]
	case spirv.OpBuildNDRange:
		name += "_" + strconv.FormatUint(max(r.Info(r.TypeOf(args[0])).Len, 1), 10) + "D"
	case spirv.OpCreatePipeFromPipeStorage:
		name += map[string]string{"read_only": "_read", "write_only": "_write", "read_write": "_read_write"}[r.accessOf(result)]
	}
	if r.in.Result == 0 || r.entry(r.in.Result).decorations == 0 {
		return name
	}
	if r.has(r.in.Result, spirv.DecorationSaturatedConversion) {
		name += "_sat"
	}
	if mode, ok := r.decorationOf(r.in.Result, spirv.DecorationFPRoundingMode); ok {
		name += [...]string{spirv.RoundRTE: "_rte", spirv.RoundRTZ: "_rtz", spirv.RoundRTP: "_rtp", spirv.RoundRTN: "_rtn"}[mode[0]]
	}
	return name
}

// resultPostfix tells apart the overloads that differ only in their result.
func (r *reader) resultPostfix(t ir.Type, signed bool) string {
	if r.Kind(t) == ir.KindTarget {
		return "_R" + strings.TrimPrefix(abi.Mangle("", abi.ParamOf(r.Module, t)), "_Z0")
	}
	r.expect(r.isNumeric(t))
	return "_R" + abi.TypeName(r.Module, t, signed)
}

// zeroExtends reports whether the instruction at hand has image operands at that index, which say that texels have no sign.
func (r *reader) zeroExtends(at int) bool {
	return at < len(r.in.Args) && r.in.Args[at]&spirv.ImageZeroExtend != 0
}

// operandSet has a bit for each operand.
type operandSet uint32

const allOperands = ^operandSet(0)

func (s operandSet) has(i int) bool { return s>>min(i, 31)&1 != 0 }

func operands(indices ...int) (s operandSet) {
	for _, i := range indices {
		s |= 1 << i
	}
	return s
}

func firstOperands(count int) operandSet { return 1<<count - 1 }

// unsignedOperands are those whose integers are mangled as unsigned. SPIR-V's have no sign, and the others count as signed.
func unsignedOperands(op spirv.Op) operandSet {
	switch {
	case op == spirv.CLSUpsample:
		return operands(1)
	case op.Set() == spirv.OpenCLStd && strings.HasPrefix(op.String(), "u_"):
		return allOperands
	case op == spirv.OpGroupNonUniformUMin || op == spirv.OpGroupNonUniformUMax:
		return operands(2, 3)
	case op.IsNonUniformArithmetic():
		return operands(3)
	}
	switch op {
	case spirv.OpConvertUToF, spirv.OpUConvert, spirv.OpSatConvertUToS, spirv.OpUDot, spirv.OpUDotAccSat, spirv.OpBitFieldUExtract:
		return allOperands
	case spirv.OpSubgroupBlockReadINTEL, spirv.OpSubgroupBlockWriteINTEL:
		return operands(0, 1)
	case spirv.OpAtomicUMin, spirv.OpAtomicUMax:
		return operands(0, 3)
	case spirv.OpSubgroupShuffleINTEL, spirv.OpSubgroupShuffleXorINTEL, spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotFindLSB,
		spirv.OpGroupNonUniformBallotFindMSB, spirv.OpEnqueueMarker, spirv.OpSUDot, spirv.OpSUDotAccSat:
		return operands(1)
	case spirv.OpBitFieldSExtract, spirv.OpGroupNonUniformBallotBitExtract:
		return operands(1, 2)
	case spirv.OpSubgroupShuffleDownINTEL, spirv.OpSubgroupShuffleUpINTEL, spirv.OpSubgroupImageBlockWriteINTEL, spirv.OpGroupUMin, spirv.OpGroupUMax,
		spirv.OpGroupNonUniformBroadcast, spirv.OpGroupNonUniformBallotBitCount, spirv.OpGroupNonUniformShuffle, spirv.OpGroupNonUniformShuffleXor,
		spirv.OpGroupNonUniformShuffleUp, spirv.OpGroupNonUniformShuffleDown:
		return operands(2)
	case spirv.OpBitFieldInsert:
		return operands(2, 3)
	case spirv.OpGroupNonUniformRotateKHR:
		return operands(3)
	}
	return unsignedInMotionEstimation(op)
}

// unsignedInMotionEstimation follows cl_intel_device_side_avc_motion_estimation, where only offsets have a sign.
func unsignedInMotionEstimation(op spirv.Op) operandSet {
	switch op {
	case spirv.OpSubgroupAvcImeAdjustRefOffsetINTEL, spirv.OpSubgroupAvcImeSetSingleReferenceINTEL:
		return allOperands &^ firstOperands(1)
	case spirv.OpSubgroupAvcImeSetDualReferenceINTEL:
		return allOperands &^ firstOperands(2)
	}
	if op.EstimatesMotion() {
		return allOperands
	}
	return 0
}
