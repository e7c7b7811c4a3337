package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (e *emitter) atomic(v ir.Value, in *ir.Inst, args []ir.Value) {
	if in.Op == ir.Fence {
		if e.t.IsOpenCL() || in.Scope != spirv.ScopeInvocation {
			e.w.Emit(spirv.OpMemoryBarrier, e.scope(in), e.semantics(in, in.Order, target.Generic))
		}
		return
	}
	op, pointer, t := spirv.OpAtomicLoad, args[0], in.Type
	switch in.Op {
	case ir.Store:
		op, pointer, t = spirv.OpAtomicStore, args[1], e.typeOf(args[0])
	case ir.CmpXchg:
		op, t = spirv.OpAtomicCompareExchange, e.typeOf(args[1])
	case ir.AtomicRMW:
		op = ir.RMWInstructions[in.RMW()]
	}
	space := e.Space(e.typeOf(pointer))
	e.requireAtomic(op, t)
	address, scope := e.atomicAddress(pointer, t), e.scope(in)
	switch in.Op {
	case ir.Load:
		e.result(v, in, op, address, scope, e.semantics(in, in.Order, space))
	case ir.Store:
		e.w.Emit(op, address, scope, e.semantics(in, in.Order, space), e.operand(args[0]))
	case ir.AtomicRMW:
		e.result(v, in, op, address, scope, e.semantics(in, in.Order, space), e.operand(args[1]))
	default:
		// SPIR-V wants the order on success to be at least that on failure, and LLVM does not.
		success, failure := in.Strongest(), in.FailureOrder()
		if e.t.IsVulkan() {
			failure = min(failure, ir.Acquire)
		}
		expected := e.operand(args[1])
		old := e.w.Value(op, e.valueType(t), address, scope, e.semantics(in, success, space), e.semantics(in, failure, space),
			e.operand(args[2]), expected)
		e.result(v, in, spirv.OpCompositeConstruct, old, e.w.Value(spirv.OpIEqual, e.valueType(ir.I1), old, expected))
	}
}

// atomicAddress is a pointer to t, in a storage class that has atomics.
func (e *emitter) atomicAddress(pointer ir.Value, t ir.Type) spirv.ID {
	id, space := e.address(pointer, t), e.Space(e.typeOf(pointer))
	switch space {
	case target.Constant, target.Input, target.Code:
		diag.Refuse(e.Pos, "an atomic in address space %d has no form in SPIR-V", space)
	case target.DeviceOnly, target.HostOnly:
		for _, step := range e.spaceCasts(space, target.Global) {
			id = e.w.Value(step.op, e.valueType(e.PointerTo(step.space, t)), id)
		}
	}
	return id
}

func (e *emitter) scope(in *ir.Inst) spirv.ID {
	scope := uint32(in.Scope)
	if e.t.IsOpenCL() && scope == spirv.ScopeInvocation {
		scope = spirv.ScopeWorkgroup // the narrowest that every device has
	}
	if e.t.IsVulkan() && scope == spirv.ScopeCrossDevice {
		scope = spirv.ScopeDevice
	}
	if e.t.VulkanModel && scope == spirv.ScopeDevice {
		e.w.Require(spirv.CapVulkanMemoryModelDeviceScope, "an atomic of the device's scope")
	}
	return e.wordID(scope)
}

func (e *emitter) semantics(in *ir.Inst, order ir.Ordering, space uint32) spirv.ID {
	// Vulkan has no sequential consistency, and no order within one invocation.
	switch {
	case e.t.IsOpenCL() && !e.t.VulkanModel:
	case in.Scope == spirv.ScopeInvocation:
		order = ir.Monotonic
	case order != ir.SeqCst:
	case in.Op == ir.Load:
		order = ir.Acquire
	case in.Op == ir.Store:
		order = ir.Release
	default:
		order = ir.AcqRel
	}
	if e.t.IsVulkan() {
		space = target.Generic // an order holds for all memory
	}
	bits := e.t.Semantics(order, space)
	if in.Flags&ir.Volatile != 0 && e.t.VulkanModel {
		bits |= spirv.SemanticsVolatile
	}
	return e.wordID(bits)
}

// requireAtomic declares what an atomic instruction needs for the type that it works on.
func (e *emitter) requireAtomic(op spirv.Op, t ir.Type) {
	const what = "this atomic"
	switch {
	case op == spirv.OpAtomicFAddEXT || op == spirv.OpAtomicFMinEXT || op == spirv.OpAtomicFMaxEXT:
		rmw := ir.RMWFMin
		if op == spirv.OpAtomicFAddEXT {
			rmw = ir.RMWFAdd
		}
		capability, ok := target.FloatAtomic(e.Module, t, rmw)
		if !ok {
			diag.Refuse(e.Pos, "%v has no form for %s", op, e.TypeName(t))
		}
		e.w.Require(capability, what)
	case t == ir.I64:
		e.w.Require(spirv.CapInt64Atomics, what)
	case t == ir.BFloat:
		e.w.Require(spirv.CapAtomicBFloat16LoadStoreINTEL, what)
	case t == ir.I16 && op.IsAtomicMove():
		e.w.Require(spirv.CapAtomicInt16CompareExchangeINTEL, what)
	case t == ir.I16:
		e.w.Require(spirv.CapInt16AtomicsINTEL, what)
	}
}
