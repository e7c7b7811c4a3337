package abi

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// This file has what both ways must know of OpenCL C's builtins.

// MemoryScopes are by the values of memory_scope.
var MemoryScopes = [...]uint32{spirv.ScopeInvocation, spirv.ScopeWorkgroup, spirv.ScopeDevice, spirv.ScopeCrossDevice, spirv.ScopeSubgroup}

// Values of memory_scope.
const (
	WorkGroupScope = 1
	DeviceScope    = 2
	SubGroupScope  = 4
)

// OpenCL C numbers an image's channel orders and data types from CLK_R and CLK_SNORM_INT8, and SPIR-V from zero.
const (
	FirstChannelOrder = 0x10B0
	FirstChannelType  = 0x10D0
)

// WorkItemFunctions read a built-in variable each.
var WorkItemFunctions = [...]struct {
	Name    string // after "get_"
	BuiltIn spirv.BuiltIn
}{
	{"global_id", spirv.BuiltInGlobalInvocationId}, {"local_id", spirv.BuiltInLocalInvocationId},
	{"group_id", spirv.BuiltInWorkgroupId}, {"global_offset", spirv.BuiltInGlobalOffset},
	{"global_size", spirv.BuiltInGlobalSize}, {"local_size", spirv.BuiltInWorkgroupSize},
	{"enqueued_local_size", spirv.BuiltInEnqueuedWorkgroupSize}, {"num_groups", spirv.BuiltInNumWorkgroups},
	{"work_dim", spirv.BuiltInWorkDim}, {"global_linear_id", spirv.BuiltInGlobalLinearId},
	{"local_linear_id", spirv.BuiltInLocalInvocationIndex}, {"sub_group_size", spirv.BuiltInSubgroupSize},
	{"max_sub_group_size", spirv.BuiltInSubgroupMaxSize}, {"num_sub_groups", spirv.BuiltInNumSubgroups},
	{"enqueued_num_sub_groups", spirv.BuiltInNumEnqueuedSubgroups}, {"sub_group_id", spirv.BuiltInSubgroupId},
	{"sub_group_local_id", spirv.BuiltInSubgroupLocalInvocationId}, {"sub_group_eq_mask", spirv.BuiltInSubgroupEqMask},
	{"sub_group_ge_mask", spirv.BuiltInSubgroupGeMask}, {"sub_group_gt_mask", spirv.BuiltInSubgroupGtMask},
	{"sub_group_le_mask", spirv.BuiltInSubgroupLeMask}, {"sub_group_lt_mask", spirv.BuiltInSubgroupLtMask},
}

// RangeType is ndrange_t: the dimensions, then the offset, global size and local size.
func RangeType(x *ir.Interner) ir.Type {
	sizes := x.Array(3, x.SizeType())
	return x.Struct(false, ir.I32, sizes, sizes, sizes)
}
