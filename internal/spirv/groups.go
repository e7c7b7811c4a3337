package spirv

var nonUniformForms = [...][2]Op{{OpGroupAll, OpGroupNonUniformAll}, {OpGroupAny, OpGroupNonUniformAny}, {OpGroupBroadcast, OpGroupNonUniformShuffle},
	{OpGroupIAdd, OpGroupNonUniformIAdd}, {OpGroupFAdd, OpGroupNonUniformFAdd},
	{OpGroupIMulKHR, OpGroupNonUniformIMul}, {OpGroupFMulKHR, OpGroupNonUniformFMul},
	{OpGroupSMin, OpGroupNonUniformSMin}, {OpGroupUMin, OpGroupNonUniformUMin}, {OpGroupFMin, OpGroupNonUniformFMin},
	{OpGroupSMax, OpGroupNonUniformSMax}, {OpGroupUMax, OpGroupNonUniformUMax}, {OpGroupFMax, OpGroupNonUniformFMax},
	{OpGroupBitwiseAndKHR, OpGroupNonUniformBitwiseAnd}, {OpGroupBitwiseOrKHR, OpGroupNonUniformBitwiseOr}, {OpGroupBitwiseXorKHR, OpGroupNonUniformBitwiseXor},
	{OpGroupLogicalAndKHR, OpGroupNonUniformLogicalAnd}, {OpGroupLogicalOrKHR, OpGroupNonUniformLogicalOr}, {OpGroupLogicalXorKHR, OpGroupNonUniformLogicalXor}}

// NonUniformForm is the instruction that Vulkan has for a subgroup in the place of one of OpenCL's groups, or zero.
func (op Op) NonUniformForm() Op {
	for _, pair := range &nonUniformForms {
		if pair[0] == op {
			return pair[1]
		}
	}
	return 0
}
