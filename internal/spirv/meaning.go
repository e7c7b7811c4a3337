package spirv

import "strings"

// This file has what the specifications say of tokens, and the grammar does not.

// IsHint reports whether a module means the same without the decoration.
func (d Decoration) IsHint() bool {
	switch d {
	case DecorationRelaxedPrecision, DecorationUniformId, DecorationMaxByteOffset, DecorationNoSignedWrap, DecorationNoUnsignedWrap,
		DecorationUserSemantic, DecorationUserTypeGOOGLE, DecorationStallFreeALTERA, DecorationCacheControlLoadINTEL, DecorationCacheControlStoreINTEL:
		return true
	}
	return d >= DecorationRegisterALTERA && d <= DecorationBufferLocationALTERA ||
		d >= DecorationLatencyControlLabelALTERA && d <= DecorationStableKernelArgumentALTERA
}

// distinctBy is the number of leading operand words that tell apart those that one id may have together.
func (d Decoration) distinctBy() int {
	switch d {
	case DecorationUserSemantic:
		return MaxWords
	case DecorationFuncParamAttr, DecorationCacheControlLoadINTEL, DecorationCacheControlStoreINTEL,
		DecorationFunctionRoundingModeINTEL, DecorationFunctionDenormModeINTEL, DecorationFunctionFloatingPointModeINTEL:
		return 1
	}
	return 0
}

// IsHint reports whether a kernel computes the same without the mode.
func (m ExecutionMode) IsHint() bool {
	return m >= ModeMaxWorkgroupSizeINTEL && m <= ModeSchedulerTargetFmaxMhzINTEL || m == ModeStreamingInterfaceINTEL ||
		m == ModeRegisterMapInterfaceINTEL || m >= ModeMaximumRegistersINTEL && m <= ModeNamedMaximumRegistersINTEL
}

// IsHandleType reports whether an instruction whose name starts with OpType declares a type that LLVM has no kind for.
func (op Op) IsHandleType() bool {
	switch op {
	case OpTypeForwardPointer, OpTypeUntypedPointerKHR, OpTypeVectorIdEXT, OpTypeStructContinuedINTEL:
		return false
	}
	return op >= OpTypeImage && op <= OpTypeSampledImage || op >= OpTypeEvent
}

// NamesFunction reports whether an operand of the instruction is a function, and not a pointer to one.
func (op Op) NamesFunction() bool {
	return op >= OpEnqueueKernel && op <= OpGetKernelPreferredWorkGroupSizeMultiple || op == OpGetKernelLocalSizeForSubgroupCount ||
		op == OpGetKernelMaxNumSubgroups || op == OpTaskSequenceCreateALTERA
}

// EndsBlock reports whether a call of friendly IR for op is a terminator.
func (op Op) EndsBlock() bool { return op == OpKill || op == OpTerminateInvocation || op == OpAbortKHR }

// IsAtomic reports whether op takes a pointer, a scope and semantics, and works on what lies there.
func (op Op) IsAtomic() bool { return op.Set() == Core && op.Info().Class == ClassAtomic }

// CanFuse reports whether op is a product or a sum of floats, which a driver may contract with another.
func (op Op) CanFuse() bool {
	return op == OpFMul || op == OpFAdd || op == OpFSub || op == OpVectorTimesScalar
}

// The instructions of NonSemantic.AuxData. Each takes a global, a name, and values.
const (
	AuxFunctionMetadata Op = Op(AuxData)<<16 | iota
	AuxFunctionAttribute
	AuxVariableMetadata
	AuxVariableAttribute
)

func (s Set) IsDebugInfo() bool {
	return s == ShaderDebugInfo || s == ShaderDebugInfo200 || s == OpenCLDebugInfo
}

// EndsInvocation reports whether op is a terminator of shaders that does not return.
func (op Op) EndsInvocation() bool {
	return op == OpKill || op == OpTerminateInvocation || op == OpIgnoreIntersectionKHR || op == OpTerminateRayKHR || op == OpEmitMeshTasksEXT
}

// IsConvergent reports whether invocations may have to reach op together.
func (op Op) IsConvergent() bool {
	name := op.String()
	return op.Set() == Core && (strings.Contains(name, "Barrier") || strings.HasPrefix(name, "OpSubgroup") ||
		strings.Contains(name, "Group") && !op.NamesFunction() || strings.Contains(name, "CooperativeMatrix"))
}

// EstimatesMotion reports whether op is one of SPV_INTEL_device_side_avc_motion_estimation's functions.
func (op Op) EstimatesMotion() bool { return strings.HasPrefix(op.String(), "OpSubgroupAvc") }
