package emit

import (
	"math/bits"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Friendly IR gives scopes and semantics as numbers. Those that SPIR-V forbids become valid ones that promise no less.

// scopeOperand is a scope as the instruction can have it.
func (e *emitter) scopeOperand(info *spirv.Instruction, arg ir.Value) spirv.ID {
	switch scope, known := e.Unsigned(arg); {
	case !known:
	case scope > spirv.ScopeShaderCallKHR ||
		scope != spirv.ScopeSubgroup && info.Op.IsNonUniform():
		diag.Fail(e.Pos, "%s cannot have the scope %d", info.Name, scope)
	case scope == spirv.ScopeQueueFamily && !e.t.VulkanModel:
		return e.wordID(spirv.ScopeDevice)
	}
	return e.operand(arg)
}

const (
	orderBits  = spirv.SemanticsAcquire | spirv.SemanticsRelease | spirv.SemanticsAcquireRelease | spirv.SemanticsSequentiallyConsistent
	vulkanBits = spirv.SemanticsOutputMemory | spirv.SemanticsMakeAvailable | spirv.SemanticsMakeVisible | spirv.SemanticsVolatile
)

// semanticsOperand is argument i, a set of memory semantics, as the instruction can have it.
func (e *emitter) semanticsOperand(op spirv.Op, args []ir.Value, i int) spirv.ID {
	const onSuccess, onFailure = 2, 3
	given, known := e.Unsigned(args[i])
	if !known {
		return e.operand(args[i])
	}
	order, memory := given&orderBits, given&^orderBits
	compares := op == spirv.OpAtomicCompareExchange && len(args) > onFailure
	if compares && i == onSuccess {
		if failure, _ := e.Unsigned(args[onFailure]); failure&spirv.SemanticsSequentiallyConsistent != 0 {
			order = spirv.SemanticsSequentiallyConsistent
		} else if failure&orderBits != 0 {
			order |= spirv.SemanticsAcquire
		}
	}
	switch {
	case order == 0:
	case order&spirv.SemanticsSequentiallyConsistent != 0:
		order = spirv.SemanticsSequentiallyConsistent
	case op == spirv.OpAtomicLoad || compares && i == onFailure:
		order = spirv.SemanticsAcquire
	case op == spirv.OpAtomicStore || op == spirv.OpAtomicFlagClear:
		order = spirv.SemanticsRelease
	case bits.OnesCount64(order) > 1:
		order = spirv.SemanticsAcquireRelease
	}
	if e.t.IsOpenCL() {
		memory &^= spirv.SemanticsUniformMemory
	}
	if !e.t.VulkanModel {
		memory &^= vulkanBits
	}
	return e.wordID(uint32(order | memory))
}
