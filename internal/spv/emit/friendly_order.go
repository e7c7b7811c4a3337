package emit

import (
	"math/bits"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Friendly IR gives scopes and semantics as numbers. Those that SPIR-V forbids become valid ones that promise no less.

// scopeOperand is argument i, a scope, as the instruction can have it. One of execution has been checked at the call.
func (e *emitter) scopeOperand(info *spirv.Instruction, args []ir.Value, i int) spirv.ID {
	scope, known := e.Unsigned(args[i])
	switch {
	case known && scope > spirv.ScopeQueueFamily:
		diag.Fail(e.Pos, "%s cannot have the scope %d", info.Name, scope)
	case known && scope == spirv.ScopeInvocation && e.t.IsOpenCL() && info.Op.IsAtomic():
		scope = spirv.ScopeWorkgroup // the narrowest that every device has
	case !known && e.t.IsOpenCL():
		return e.operand(args[i])
	case !known && i == 0 && info.Op != spirv.OpMemoryBarrier:
		diag.Refuse(e.Pos, "in Vulkan the scope of %s must be a constant", info.Name)
	case !known, scope == spirv.ScopeCrossDevice && e.t.IsVulkan(), scope == spirv.ScopeQueueFamily && !e.hasVulkanModel():
		scope = spirv.ScopeDevice
	}
	if scope == spirv.ScopeDevice && e.hasVulkanModel() {
		e.w.Require(spirv.CapVulkanMemoryModelDeviceScope, "the device's scope")
	}
	return e.wordID(uint32(scope))
}

func (e *emitter) hasVulkanModel() bool { return e.t.VulkanModel && e.t.IsVulkan() }

const (
	orderBits  = spirv.SemanticsAcquire | spirv.SemanticsRelease | spirv.SemanticsAcquireRelease | spirv.SemanticsSequentiallyConsistent
	vulkanBits = spirv.SemanticsOutputMemory | spirv.SemanticsMakeAvailable | spirv.SemanticsMakeVisible | spirv.SemanticsVolatile
	// shaderMemory is the storage that every shader can order.
	shaderMemory = spirv.SemanticsUniformMemory | spirv.SemanticsWorkgroupMemory | spirv.SemanticsImageMemory
	// onSuccess and onFailure are the places of a compare-exchange's semantics.
	onSuccess, onFailure = 2, 3
)

// semanticsOperand is argument i, a set of memory semantics, as the instruction can have it.
func (e *emitter) semanticsOperand(info *spirv.Instruction, args []ir.Value, i int) spirv.ID {
	op, given := info.Op, e.givenSemantics(args[i])
	compares := op == spirv.OpAtomicCompareExchange
	if !e.IsKnown(args[i]) && e.t.IsOpenCL() && !(compares && e.IsKnown(args[onFailure])) {
		return e.operand(args[i])
	}
	if compares && i == onSuccess && (e.IsKnown(args[onFailure]) || e.t.IsVulkan()) {
		// Success must promise all that failure does, which only acquires.
		failure := e.givenSemantics(args[onFailure])
		if failure&orderBits != 0 {
			given |= failure&^(spirv.SemanticsRelease|spirv.SemanticsAcquireRelease) | spirv.SemanticsAcquire
		}
		given |= failure & spirv.SemanticsVolatile
	} else if compares {
		given |= e.givenSemantics(args[onSuccess]) & spirv.SemanticsVolatile
	}
	order, memory := given&orderBits, given&^orderBits
	switch {
	case order == 0:
	case order&spirv.SemanticsSequentiallyConsistent != 0 && e.t.IsOpenCL() && info.Op != spirv.OpControlBarrierArriveINTEL && info.Op != spirv.OpControlBarrierWaitINTEL:
		order = spirv.SemanticsSequentiallyConsistent
	case op == spirv.OpAtomicLoad || op == spirv.OpControlBarrierWaitINTEL || compares && i == onFailure:
		order = spirv.SemanticsAcquire
	case op == spirv.OpAtomicStore || op == spirv.OpAtomicFlagClear || op == spirv.OpControlBarrierArriveINTEL:
		order = spirv.SemanticsRelease
	case bits.OnesCount32(order) > 1 || order == spirv.SemanticsSequentiallyConsistent:
		order = spirv.SemanticsAcquireRelease
	}
	if !e.hasVulkanModel() {
		memory &^= vulkanBits
	}
	if e.t.IsOpenCL() {
		return e.wordID(order | memory&^spirv.SemanticsUniformMemory)
	}
	scopeAt := 1
	if op == spirv.OpMemoryBarrier {
		scopeAt = 0
	}
	return e.wordID(inVulkan(info, order, memory, args[scopeAt] == e.Word(spirv.ScopeInvocation)))
}

// givenSemantics are the strongest for those that are only known at run time.
func (e *emitter) givenSemantics(arg ir.Value) uint32 {
	const defined = 0xFFDE
	if given, known := e.Unsigned(arg); known {
		return uint32(given) & defined
	}
	return spirv.SemanticsSequentiallyConsistent | shaderMemory | spirv.SemanticsCrossWorkgroupMemory
}

// inVulkan joins an order and its memory as Vulkan takes them: both or neither, and neither within one invocation.
func inVulkan(info *spirv.Instruction, order, memory uint32, alone bool) uint32 {
	var volatile uint32
	if info.Class == spirv.ClassAtomic {
		volatile = memory & spirv.SemanticsVolatile
	}
	if order == 0 || alone {
		return volatile
	}
	storage := memory & (shaderMemory | spirv.SemanticsOutputMemory)
	if memory&spirv.SemanticsCrossWorkgroupMemory != 0 {
		storage |= spirv.SemanticsUniformMemory
	}
	if storage == 0 {
		storage = shaderMemory
	}
	if order != spirv.SemanticsAcquire {
		storage |= memory & spirv.SemanticsMakeAvailable
	}
	if order != spirv.SemanticsRelease {
		storage |= memory & spirv.SemanticsMakeVisible
	}
	return order | storage | volatile
}

// ordersNothing reports whether a memory barrier has no effect. Vulkan forbids such a one.
func (e *emitter) ordersNothing(args []ir.Value) bool {
	return e.t.IsVulkan() && (args[0] == e.Word(spirv.ScopeInvocation) || e.givenSemantics(args[1])&orderBits == 0)
}
