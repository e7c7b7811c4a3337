package adapt

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// barrier waits for all threads of a scope, and orders all their memory.
func (a *adapter) barrier(scope uint32) ir.Value {
	return a.Do(spirv.OpControlBarrier, ir.Void, a.Word(scope), a.Word(scope), a.Word(a.T.Semantics(ir.SeqCst, target.Generic)))
}

func blockBarrier(signature ir.Signature) recipe {
	return recipe{signature, func(c *call) ir.Value { return c.barrier(spirv.ScopeWorkgroup) }}
}

// votingBarrier also combines the threads' last arguments as truth values: op is All, Any, or IAdd to count them.
func votingBarrier(signature ir.Signature, op spirv.Op) recipe {
	return recipe{signature, func(c *call) ir.Value {
		c.barrier(spirv.ScopeWorkgroup)
		vote, block := c.Test(ir.NE, c.args[len(c.args)-1], 0), c.Word(spirv.ScopeWorkgroup)
		if op == spirv.OpGroupIAdd {
			return c.Do(op, ir.I32, block, c.Word(spirv.GroupReduce), c.Fit(vote, ir.I32))
		}
		return c.Fit(c.Do(op, ir.I1, block, vote), c.result)
	}}
}

func (a *adapter) fence(scope ir.Scope) ir.Value {
	return a.Emit(ir.Inst{Op: ir.Fence, Type: ir.Void, Order: ir.SeqCst, Scope: scope})
}

func fence(scope ir.Scope) recipe {
	return recipe{"v:", func(c *call) ir.Value { return c.fence(scope) }}
}

// update is an atomicrmw on the first two arguments.
func (c *call) update(rmw ir.RMW, order ir.Ordering, scope ir.Scope) ir.Value {
	if rmw != ir.RMWXchg && rmw.IsFloat() != (c.ScalarKind(c.result) == ir.KindFloat) || !c.Scalar(c.result).IsNumber() {
		return 0
	}
	in := ir.Inst{Op: ir.AtomicRMW, Type: c.result, Align: ir.AlignOf(c.StoreSize(c.result)), Order: order, Scope: scope}
	in.SetRMW(rmw)
	return c.Emit(in, c.args[:2]...)
}

func relaxedUpdate(rmw ir.RMW, scope ir.Scope) recipe {
	return recipe{"N:pN", func(c *call) ir.Value { return c.update(rmw, ir.Monotonic, scope) }}
}

func relaxedExchange(scope ir.Scope) recipe {
	return recipe{"i:pII", func(c *call) ir.Value {
		t := c.TypeOf(c.args[1])
		if !t.IsStandardInt() {
			return 0
		}
		in := ir.Inst{Op: ir.CmpXchg, Type: c.Struct(false, t, ir.I1), Align: ir.AlignOf(c.StoreSize(t)), Order: ir.Monotonic, Scope: scope}
		in.SetFailureOrder(ir.Monotonic)
		return c.Member(c.Emit(in, c.args...), 0)
	}}
}

// isIn tests whether a flat pointer is into an address space.
func isIn(space uint32) recipe {
	return recipe{"b:p", func(c *call) ir.Value {
		storage, _ := c.T.Storage(fixedSpace(space))
		cast := c.Pure(spirv.OpGenericCastToPtrExplicit, c.Pointer(space), c.args[0], c.Word(uint32(storage)))
		return c.Compare(ir.NE, cast, c.Zero(c.Pointer(space)))
	}}
}

func (c *call) trap() ir.Value { return c.Intrinsic(ir.Trap, ir.Void) }

// exit ends the thread.
func (c *call) exit() ir.Value {
	if !c.F.Kernel {
		return c.trap()
	}
	c.Stop(ir.Ret)
	return c.Word(0)
}

func clock(scope uint32) recipe {
	return recipe{"i:", func(c *call) ir.Value { return c.Fit(c.Do(spirv.OpReadClockKHR, ir.I64, c.Word(scope)), c.result) }}
}
