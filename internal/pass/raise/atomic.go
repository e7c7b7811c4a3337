package raise

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// scope is the memory_scope for a Scope, which need not be a constant.
func (c *call) scope(v ir.Value) operand {
	result := c.Word(abi.DeviceScope)
	for memoryScope, scope := range abi.MemoryScopes {
		result = c.Select(c.Test(ir.EQ, v, int64(scope)), c.Word(uint32(memoryScope)), result)
	}
	return enum(result, "memory_scope")
}

// order is the memory_order for semantics, of which the strongest counts.
func (c *call) order(semantics ir.Value) operand {
	const relaxed, acquire, release, acqRel, seqCst = 0, 2, 3, 4, 5
	result := c.Word(relaxed)
	for _, o := range [...]struct{ bits, order uint32 }{{spirv.SemanticsAcquire, acquire}, {spirv.SemanticsRelease, release},
		{spirv.SemanticsAcquire | spirv.SemanticsRelease, acqRel}, {spirv.SemanticsAcquireRelease, acqRel},
		{spirv.SemanticsSequentiallyConsistent, seqCst}} {
		bits := int64(o.bits)
		result = c.Select(c.Test(ir.EQ, c.With(ir.And, semantics, bits), bits), c.Word(o.order), result)
	}
	return enum(result, "memory_order")
}

// fences are CLK_LOCAL_MEM_FENCE, CLK_GLOBAL_MEM_FENCE and CLK_IMAGE_MEM_FENCE, for semantics.
func (c *call) fences(semantics ir.Value) operand {
	return c.unsigned(c.Or(c.With(ir.And, c.With(ir.LShr, semantics, 8), 3), c.With(ir.And, c.With(ir.LShr, semantics, 9), 4)))
}

func atomics(op spirv.Op) recipe {
	update := func(signature ir.Signature, name string) recipe {
		return recipe{signature, func(c *call) ir.Value { return c.update(name, c.args[3]) }}
	}
	switch op {
	case spirv.OpAtomicIAdd:
		return update("I:pwwI", "add")
	case spirv.OpAtomicISub:
		return update("I:pwwI", "sub")
	case spirv.OpAtomicSMin, spirv.OpAtomicUMin:
		return update("I:pwwI", "min")
	case spirv.OpAtomicSMax, spirv.OpAtomicUMax:
		return update("I:pwwI", "max")
	case spirv.OpAtomicAnd:
		return update("I:pwwI", "and")
	case spirv.OpAtomicOr:
		return update("I:pwwI", "or")
	case spirv.OpAtomicXor:
		return update("I:pwwI", "xor")
	case spirv.OpAtomicFAddEXT:
		return update("F:pwwF", "add")
	case spirv.OpAtomicFMinEXT:
		return update("F:pwwF", "min")
	case spirv.OpAtomicFMaxEXT:
		return update("F:pwwF", "max")
	case spirv.OpAtomicIIncrement, spirv.OpAtomicIDecrement:
		return recipe{"I:pww", func(c *call) ir.Value {
			if c.hasLegacy(c.result) {
				return c.legacy(pick(op == spirv.OpAtomicIIncrement, "inc", "dec"), c.result)
			}
			return c.update(pick(op == spirv.OpAtomicIIncrement, "add", "sub"), c.Int(c.result, 1))
		}}
	case spirv.OpAtomicLoad:
		return recipe{"N:pww", func(c *call) ir.Value {
			if bits := c.IntLike(c.result); c.hasLegacy(bits) {
				return c.FromBits(c.legacy("add", bits, c.Zero(bits)), c.result)
			}
			return c.explicit("load", c.result, c.result)
		}}
	case spirv.OpAtomicStore, spirv.OpAtomicExchange:
		return recipe{pick[ir.Signature](op == spirv.OpAtomicStore, "v:pwwN", "N:pwwN"), (*call).exchange}
	case spirv.OpAtomicCompareExchange, spirv.OpAtomicCompareExchangeWeak:
		return recipe{"I:pwwwII", (*call).compareExchange}
	case spirv.OpAtomicFlagTestAndSet:
		return recipe{"i:pww", func(c *call) ir.Value {
			if c.hasLegacy(ir.I32) {
				return c.truth(c.legacy("xchg", ir.I32, c.Word(1)))
			}
			return c.truth(c.explicit("flag_test_and_set", ir.I1, ir.I32))
		}}
	case spirv.OpAtomicFlagClear:
		return recipe{"v:pww", func(c *call) ir.Value {
			if c.hasLegacy(ir.I32) {
				return c.legacy("xchg", ir.I32, c.Word(0))
			}
			return c.explicit("flag_clear", ir.Void, ir.I32)
		}}
	}
	return recipe{}
}

func (c *call) isUnsigned() bool { return c.op == spirv.OpAtomicUMin || c.op == spirv.OpAtomicUMax }

// hasLegacy reports whether the call takes a function of OpenCL C 1.2. Those are for integers in global and local memory.
func (c *call) hasLegacy(t ir.Type) bool {
	space := c.Space(c.TypeOf(c.args[0]))
	return c.env == CL12 && (t == ir.I32 || t == ir.I64) && (space == target.Global || space == target.Local)
}

func (c *call) legacy(name string, t ir.Type, values ...ir.Value) ir.Value {
	operands := append([]operand{c.pointerTo(c.args[0], t, c.isUnsigned(), abi.Volatile)}, c.each(pick(c.isUnsigned(), "u", "s"), values...)...)
	return c.overload(impure, pick(t == ir.I64, "atom_", "atomic_")+name, t, operands...)
}

// explicit calls a function of OpenCL C 2.0 on an atomic object of type t. The operands come before the last order.
func (c *call) explicit(name string, result, t ir.Type, operands ...operand) ir.Value {
	if !c.hasType(t) || c.Lanes(t) > 0 {
		return 0
	}
	object, semantics := c.args[0], c.args[2]
	if space := c.Space(c.TypeOf(object)); c.env == CL20 || space != target.Global && space != target.Local {
		object = c.generic(object)
	}
	if c.op == spirv.OpAtomicCompareExchange || c.op == spirv.OpAtomicCompareExchangeWeak {
		semantics = c.args[3]
	}
	operands = append([]operand{c.pointerTo(object, t, c.isUnsigned(), abi.Volatile|abi.Atomic)}, operands...)
	return c.overload(impure, "atomic_"+name+"_explicit", result, append(operands, c.order(semantics), c.scope(c.args[1]))...)
}

func (c *call) update(name string, v ir.Value) ir.Value {
	if c.hasLegacy(c.result) {
		return c.legacy(name, c.result, v)
	}
	return c.explicit("fetch_"+name, c.result, c.result, c.number(v, c.isUnsigned()))
}

func (c *call) exchange() ir.Value {
	v := c.args[3]
	t := c.TypeOf(v)
	switch {
	case !c.hasLegacy(c.IntLike(t)):
		return c.explicit(pick(c.result == ir.Void, "store", "exchange"), c.result, t, c.signed(v))
	case t == ir.Float:
		return c.legacy("xchg", t, v)
	}
	return c.FromBits(c.legacy("xchg", c.IntLike(t), c.ToBits(v)), t)
}

// compareExchange is always strong: the instruction tells of a failure only by the value that it found.
func (c *call) compareExchange() ir.Value {
	t, desired, expected := c.result, c.args[4], c.args[5]
	if c.hasLegacy(t) {
		return c.legacy("cmpxchg", t, expected, desired)
	}
	found := c.variable(t)
	c.Store(expected, found, c.Natural(t))
	if c.explicit("compare_exchange_strong", ir.I1, t, c.pointerTo(c.generic(found), t, false, 0), c.signed(desired), c.order(c.args[2])) == 0 {
		return 0
	}
	return c.Load(t, found, c.Natural(t))
}
