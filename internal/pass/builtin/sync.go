package builtin

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// fenced turns CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE into semantics.
func (l Lowerer) fenced(flags ir.Value) ir.Value {
	return l.Or(l.With(ir.Shl, l.With(ir.And, flags, 3), 8), l.With(ir.Shl, l.With(ir.And, flags, 4), 9))
}

func synchronization(name string) recipe {
	fence := func(order uint32) recipe {
		return recipe{"v:w", func(c *call) ir.Value {
			return c.Do(spirv.OpMemoryBarrier, ir.Void, c.Word(spirv.ScopeWorkgroup), c.Or(c.fenced(c.args[0]), c.Word(order)))
		}}
	}
	switch name {
	case "barrier", "work_group_barrier":
		return barrier(spirv.OpControlBarrier, abi.WorkGroupScope)
	case "sub_group_barrier":
		return barrier(spirv.OpControlBarrier, abi.SubGroupScope)
	case "intel_work_group_barrier_arrive":
		return barrier(spirv.OpControlBarrierArriveINTEL, abi.WorkGroupScope)
	case "intel_work_group_barrier_wait":
		return barrier(spirv.OpControlBarrierWaitINTEL, abi.WorkGroupScope)
	case "mem_fence":
		return fence(spirv.SemanticsAcquireRelease)
	case "read_mem_fence":
		return fence(spirv.SemanticsAcquire)
	case "write_mem_fence":
		return fence(spirv.SemanticsRelease)
	case "atomic_work_item_fence":
		return recipe{"v:www", func(c *call) ir.Value {
			return c.Do(spirv.OpMemoryBarrier, ir.Void, c.scope(c.args[2]), c.Or(c.fenced(c.args[0]), c.semantics(c.args[1], target.Private)))
		}}
	case "get_fence":
		return recipe{"w:p", func(c *call) ir.Value {
			generic := c.Cast(ir.AddrSpaceCast, c.args[0], c.Pointer(target.Generic))
			return c.With(ir.LShr, c.Pure(spirv.OpGenericPtrMemSemantics, ir.I32, generic), 8)
		}}
	case "async_work_group_copy":
		return recipe{"h:ppih", (*call).asyncCopy}
	case "async_work_group_strided_copy":
		return recipe{"h:ppiih", (*call).asyncCopy}
	case "wait_group_events":
		return recipe{"v:wp", func(c *call) ir.Value {
			events := c.View(c.args[1], c.Target(abi.EventType, nil))
			return c.Do(spirv.OpGroupWaitEvents, ir.Void, c.Word(spirv.ScopeWorkgroup), c.args[0], events)
		}}
	}
	return recipe{}
}

func barrier(op spirv.Op, group uint32) recipe {
	order := map[spirv.Op]uint32{spirv.OpControlBarrier: spirv.SemanticsSequentiallyConsistent,
		spirv.OpControlBarrierArriveINTEL: spirv.SemanticsRelease, spirv.OpControlBarrierWaitINTEL: spirv.SemanticsAcquire}[op]
	return recipe{"v:w.", func(c *call) ir.Value {
		if !c.wordsFrom(1) {
			return 0
		}
		memory := c.fenced(c.args[0])
		semantics := c.Select(c.Test(ir.EQ, memory, 0), memory, c.Or(memory, c.Word(order)))
		return c.Do(op, ir.Void, c.Word(abi.MemoryScopes[group]), c.scope(c.optional(1, group)), semantics)
	}}
}

func (c *call) asyncCopy() ir.Value {
	elem, size, last := c.mangledPointee(0), c.SizeType(), len(c.args)-1
	to, from := c.Space(c.argType(0)), c.Space(c.argType(1))
	if elem == 0 || !c.isHandle(last, "Event") || c.result != c.argType(last) || min(to, from) != target.Global || max(to, from) != target.Local {
		return 0
	}
	stride := c.Int(size, 1)
	if last == 4 {
		stride = c.Fit(c.args[3], size)
	}
	return c.Do(spirv.OpGroupAsyncCopy, c.result, c.Word(spirv.ScopeWorkgroup), c.View(c.args[0], elem), c.View(c.args[1], elem),
		c.Fit(c.args[2], size), stride, c.args[last])
}
