package spirv

// This file names runs of tokens that the specifications number in a row.

func (op Op) in(first, last Op) bool { return op >= first && op <= last }

// ConvertsNumber reports whether op converts between integers and floats, or between widths of either.
func (op Op) ConvertsNumber() bool { return op.in(OpConvertFToU, OpFConvert) }
func (op Op) ConvertsWidth() bool  { return op.in(OpUConvert, OpFConvert) }

// IsConversionOrArithmetic covers casts of pointers too, but not shifts or bitwise operations.
func (op Op) IsConversionOrArithmetic() bool { return op.in(OpConvertFToU, OpSMulExtended) }
func (op Op) IsComparisonOrBitwise() bool    { return op.in(OpIEqual, OpBitCount) }
func (op Op) ComparesFloats() bool {
	return op.in(OpOrdered, OpUnordered) || op.in(OpFOrdEqual, OpFUnordGreaterThanEqual)
}

// IsKernelArithmetic reports whether op is a test or a conversion that a shader must spell out.
func (op Op) IsKernelArithmetic() bool {
	return op.in(OpIsFinite, OpUnordered) || op.in(OpSatConvertSToU, OpSatConvertUToS)
}

// TakesCooperativeMatrices reports whether op works on each element of one.
func (op Op) TakesCooperativeMatrices() bool { return op.ConvertsNumber() || op.in(OpBitcast, OpFDiv) }

// IsDerivative reports whether op compares a value with those of neighbouring invocations.
func (op Op) IsDerivative() bool { return op.in(OpDPdx, OpFwidthCoarse) }

func (op Op) IsAccessChain() bool {
	return op.in(OpAccessChain, OpPtrAccessChain) || op == OpInBoundsPtrAccessChain
}
func (op Op) IsUntypedAccessChain() bool {
	return op.in(OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR) || op.in(OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR)
}

func (op Op) IsInBoundsAccessChain() bool {
	return op == OpInBoundsAccessChain || op == OpInBoundsPtrAccessChain || op == OpUntypedInBoundsAccessChainKHR || op == OpUntypedInBoundsPtrAccessChainKHR
}

// HasElementIndex reports whether op is an access chain whose first index steps over whole pointees.
func (op Op) HasElementIndex() bool {
	return op == OpPtrAccessChain || op == OpInBoundsPtrAccessChain || op.in(OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR)
}

// IsLogical reports whether op combines truth values, or selects by one.
func (op Op) IsLogical() bool         { return op.in(OpLogicalEqual, OpSelect) }
func (op Op) ClassifiesFloats() bool  { return op.in(OpIsNan, OpSignBitSet) }
func (op Op) IsIntegerDot() bool      { return op.in(OpSDot, OpSUDotAccSat) }
func (op Op) IsAccumulatingDot() bool { return op.in(OpSDotAccSat, OpSUDotAccSat) }
func (op Op) MovesPacket() bool       { return op.in(OpReadPipe, OpReservedWritePipe) }
func (op Op) IsPipeOrEnqueue() bool   { return op.in(OpReadPipe, OpCaptureEventProfilingInfo) }
func (op Op) IsAtomicMove() bool      { return op.in(OpAtomicLoad, OpAtomicCompareExchange) }
func (op Op) IsNonUniform() bool      { return op.in(OpGroupNonUniformElect, OpGroupNonUniformQuadSwap) }
func (op Op) On2DBlock() bool         { return op.in(OpSubgroup2DBlockLoadINTEL, OpSubgroup2DBlockStoreINTEL) }
func (op Op) IsNonUniformArithmetic() bool {
	return op.in(OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor)
}
func (op Op) IsArbitraryPrecision() bool {
	return op.in(OpArbitraryFloatSinCosPiALTERA, OpFixedExpALTERA)
}

// The families of instructions that take an image.
func (op Op) OnImage() bool { return op.in(OpSampledImage, OpImageQuerySamples) }
func (op Op) IsSparse() bool {
	return op.in(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather) || op == OpImageSparseRead
}
func (op Op) samples() bool {
	return op.dense().in(OpImageSampleImplicitLod, OpImageSampleProjDrefExplicitLod)
}
func (op Op) Gathers() bool { return op.dense().in(OpImageGather, OpImageDrefGather) }
func (op Op) Projects() bool {
	return op.dense().in(OpImageSampleProjImplicitLod, OpImageSampleProjDrefExplicitLod)
}

// The samples come in pairs, implicit and explicit, and every second pair compares.
func (op Op) DerivesLevel() bool { return op.samples() && (op.dense()-OpImageSampleImplicitLod)&1 == 0 }
func (op Op) NamesLevel() bool   { return op.samples() && !op.DerivesLevel() }
func (op Op) ComparesDepth() bool {
	return op.samples() && (op.dense()-OpImageSampleImplicitLod)&2 != 0 || op.dense() == OpImageDrefGather
}

// TakesSampledImage reports whether the first operand is a sampled image.
func (op Op) TakesSampledImage() bool {
	return op.samples() || op.Gathers() || op == OpImage || op == OpImageQueryLod
}

// dense is the instruction that does the same as a sparse one, without telling what is resident.
func (op Op) dense() Op {
	if op.in(OpImageSparseSampleImplicitLod, OpImageSparseDrefGather) {
		return op - OpImageSparseSampleImplicitLod + OpImageSampleImplicitLod
	}
	return op
}

// The families of OpenCL.std. IsMath leaves out the half_ and native_ functions.
func (op Op) IsMath() bool             { return op.in(CLAcos, CLTrunc) }
func (op Op) IsApproximation() bool    { return op.in(CLHalfCos, CLNativeTan) }
func (op Op) IsFloatFunction() bool    { return op.in(CLAcos, CLFastNormalize) }
func (op Op) MeasuresVectors() bool    { return op.in(CLDistance, CLFastNormalize) }
func (op Op) Multiplies24Bits() bool   { return op.in(CLSMad24, CLUMul24) }
func (op Op) IsVectorDataAccess() bool { return op.in(CLVloadn, CLVstoreaHalfnR) }

// HasDimensions reports whether the variable has a size for each of three dimensions.
func (b BuiltIn) HasDimensions() bool {
	return b >= BuiltInNumWorkgroups && b <= BuiltInGlobalInvocationId || b >= BuiltInGlobalSize && b <= BuiltInGlobalOffset
}
func (b BuiltIn) CountsSubgroups() bool {
	return b >= BuiltInSubgroupSize && b <= BuiltInSubgroupLocalInvocationId
}
func (b BuiltIn) IsSubgroupMask() bool {
	return b >= BuiltInSubgroupEqMask && b <= BuiltInSubgroupLtMask
}

// InFirstVersion reports whether the class is one of those up to Generic, which OpenCL's debug information knows.
func (s StorageClass) InFirstVersion() bool { return s <= StorageGeneric }
