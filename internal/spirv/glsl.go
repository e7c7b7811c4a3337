package spirv

// glslForms pairs an instruction of OpenCL.std with the one of GLSL.std.450 that has its operands and purpose.
var glslForms = [...][2]Op{
	{CLSqrt, GLSLSqrt}, {CLRsqrt, GLSLInverseSqrt}, {CLSin, GLSLSin}, {CLCos, GLSLCos}, {CLTan, GLSLTan},
	{CLAsin, GLSLAsin}, {CLAcos, GLSLAcos}, {CLAtan, GLSLAtan}, {CLAtan2, GLSLAtan2},
	{CLSinh, GLSLSinh}, {CLCosh, GLSLCosh}, {CLTanh, GLSLTanh},
	{CLExp, GLSLExp}, {CLExp2, GLSLExp2}, {CLLog, GLSLLog}, {CLLog2, GLSLLog2}, {CLPow, GLSLPow}, {CLLdexp, GLSLLdexp},
	{CLFabs, GLSLFAbs}, {CLSign, GLSLFSign}, {CLFma, GLSLFma},
	{CLFloor, GLSLFloor}, {CLCeil, GLSLCeil}, {CLTrunc, GLSLTrunc}, {CLRint, GLSLRoundEven},
	{CLFmin, GLSLNMin}, {CLFmax, GLSLNMax}, {CLFclamp, GLSLNClamp},
	{CLDegrees, GLSLDegrees}, {CLRadians, GLSLRadians}, {CLStep, GLSLStep}, {CLSmoothstep, GLSLSmoothStep}, {CLMix, GLSLFMix},
	{CLCross, GLSLCross}, {CLLength, GLSLLength}, {CLDistance, GLSLDistance}, {CLNormalize, GLSLNormalize},
	{CLSAbs, GLSLSAbs}, {CLSMin, GLSLSMin}, {CLSMax, GLSLSMax}, {CLUMin, GLSLUMin}, {CLUMax, GLSLUMax},
	{CLSClamp, GLSLSClamp}, {CLUClamp, GLSLUClamp},
}

// For is an instruction of OpenCL.std or GLSL.std.450 as the environment has it, or zero.
// Vulkan promises less accuracy than OpenCL, and less about special values.
func (op Op) For(env Environment) Op {
	if (op.Set() == GLSLStd) == (env == Vulkan) {
		return op
	}
	for _, pair := range &glslForms {
		if pair[0] == op {
			return pair[1]
		}
	}
	return 0
}
