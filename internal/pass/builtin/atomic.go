package builtin

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// orderings are by the values of memory_order.
var orderings = [...]ir.Ordering{ir.Monotonic, ir.Acquire, ir.Acquire, ir.Release, ir.AcqRel, ir.SeqCst}

const orderSeqCst = 5

// lookUp maps an index below count, which need not be a constant, to a word.
func (l Lowerer) lookUp(index ir.Value, count int, entry func(int) uint32) ir.Value {
	result := l.Word(entry(count - 1))
	for i := range count - 1 {
		result = l.Select(l.Test(ir.EQ, index, int64(i)), l.Word(entry(i)), result)
	}
	return result
}

func (l Lowerer) scope(memoryScope ir.Value) ir.Value {
	return l.lookUp(memoryScope, len(abi.MemoryScopes), func(i int) uint32 { return abi.MemoryScopes[i] })
}

func (l Lowerer) semantics(order ir.Value, space uint32) ir.Value {
	return l.lookUp(order, len(orderings), func(i int) uint32 { return l.T.Semantics(orderings[i], space) })
}

var atomicUpdates = [...]struct {
	name                    string
	signed, unsigned, float ir.RMW
}{{"add", ir.RMWAdd, ir.RMWAdd, ir.RMWFAdd}, {"sub", ir.RMWSub, ir.RMWSub, ir.RMWFSub},
	{"min", ir.RMWMin, ir.RMWUMin, ir.RMWFMin}, {"max", ir.RMWMax, ir.RMWUMax, ir.RMWFMax},
	{"and", ir.RMWAnd, ir.RMWAnd, ir.RMWAnd}, {"or", ir.RMWOr, ir.RMWOr, ir.RMWOr}, {"xor", ir.RMWXor, ir.RMWXor, ir.RMWXor},
	{"xchg", ir.RMWXchg, ir.RMWXchg, ir.RMWXchg}, {"exchange", ir.RMWXchg, ir.RMWXchg, ir.RMWXchg}}

// atomic is the functions of OpenCL C 1.x, which are relaxed, and those of 2.0. They become the IR's own
// atomics, so that one place knows which have an instruction.
func atomic(name string) recipe {
	if !cutFront(&name, "atomic_") && !cutFront(&name, "atom_") {
		return recipe{}
	}
	cut(&name, "_explicit")
	legacy := !cutFront(&name, "fetch_") && name != "exchange"
	for _, update := range &atomicUpdates {
		if update.name != name {
			continue
		}
		return recipe{"N:p?.", func(c *call) ir.Value {
			in := ir.Inst{Op: ir.AtomicRMW, Type: c.result}
			in.SetRMW(byType(c, 1, update.float, update.signed, update.unsigned))
			if c.argType(1) != c.result || c.isFloat(1) && in.RMW() != ir.RMWXchg && !in.RMW().IsFloat() {
				return 0
			}
			return c.atomically(in, c.result, legacy, 2, c.args[0], c.args[1])
		}}
	}
	switch name {
	case "inc", "dec":
		return recipe{"I:p", func(c *call) ir.Value {
			in := ir.Inst{Op: ir.AtomicRMW, Type: c.result}
			in.SetRMW(map[string]ir.RMW{"inc": ir.RMWAdd, "dec": ir.RMWSub}[name])
			return c.atomically(in, c.result, true, 1, c.args[0], c.Int(c.result, 1))
		}}
	case "cmpxchg":
		return recipe{"N:pNN", func(c *call) ir.Value {
			if pair := c.exchange(c.args[1], c.args[2], true); pair != 0 {
				return c.FromBits(c.Member(pair, 0), c.result)
			}
			return 0
		}}
	case "compare_exchange_strong", "compare_exchange_weak":
		return recipe{"i:ppN.", (*call).compareExchange}
	case "init":
		return recipe{"v:pN", func(c *call) ir.Value { return c.Store(c.args[1], c.args[0], c.Natural(c.argType(1))) }}
	case "load":
		return recipe{"N:p.", func(c *call) ir.Value {
			return c.atomically(ir.Inst{Op: ir.Load, Type: c.result}, c.result, false, 1, c.args[0])
		}}
	case "store":
		return recipe{"v:pN.", func(c *call) ir.Value {
			return c.atomically(ir.Inst{Op: ir.Store, Type: ir.Void}, c.argType(1), false, 2, c.args[1], c.args[0])
		}}
	case "flag_test_and_set":
		return recipe{"i:p.", func(c *call) ir.Value { return c.flag(spirv.OpAtomicFlagTestAndSet, ir.I1) }}
	case "flag_clear":
		return recipe{"v:p.", func(c *call) ir.Value { return c.flag(spirv.OpAtomicFlagClear, ir.Void) }}
	}
	return recipe{}
}

// ordering is the strongest for an order that is only known at run time.
func (c *call) ordering(i int, op ir.Op) ir.Ordering {
	order := ir.SeqCst
	if n, ok := c.Unsigned(c.optional(i, orderSeqCst)); ok && n < uint64(len(orderings)) {
		order = orderings[n]
	}
	if op == ir.Load && (order == ir.Release || order == ir.AcqRel) || op == ir.Store && (order == ir.Acquire || order == ir.AcqRel) {
		return ir.SeqCst
	}
	return order
}

// atomically adds an atomic instruction on a value of type t. The order is the argument at orderAt,
// and the scope the last one if there are more.
func (c *call) atomically(in ir.Inst, t ir.Type, legacy bool, orderAt int, args ...ir.Value) ir.Value {
	if !c.wordsFrom(orderAt) || c.Lanes(t) > 0 || t == ir.I1 {
		return 0
	}
	in.Align, in.Order, in.Scope = ir.AlignOf(c.StoreSize(t)), c.ordering(orderAt, in.Op), spirv.ScopeDevice
	scopeAt := orderAt + 1
	if in.Op == ir.CmpXchg {
		in.SetFailureOrder(c.ordering(scopeAt, ir.Load))
		scopeAt++
	}
	if n, ok := c.Unsigned(c.optional(scopeAt, abi.DeviceScope)); ok && n < uint64(len(abi.MemoryScopes)) {
		in.Scope = ir.Scope(abi.MemoryScopes[n])
	} else {
		in.Scope = spirv.ScopeCrossDevice
	}
	if legacy {
		in.Order = ir.Monotonic
		if in.Op == ir.CmpXchg {
			in.SetFailureOrder(ir.Monotonic)
		}
		if c.Space(c.argType(0)) == target.Local {
			in.Scope = spirv.ScopeWorkgroup
		}
	}
	return c.Emit(in, args...)
}

func (c *call) exchange(expected, desired ir.Value, legacy bool) ir.Value {
	t := c.IntLike(c.TypeOf(desired))
	return c.atomically(ir.Inst{Op: ir.CmpXchg, Type: c.Struct(false, t, ir.I1)}, t, legacy, 3, c.args[0], c.ToBits(expected), c.ToBits(desired))
}

func (c *call) compareExchange() ir.Value {
	t := c.argType(2)
	pair := c.exchange(c.Load(t, c.args[1], c.Natural(t)), c.args[2], false)
	if pair == 0 {
		return 0
	}
	// On success it holds what it held, but another thread may own it by then, so it is only written on failure.
	succeeded := c.Member(pair, 1)
	c.If(succeeded, nil, func() ir.Value { return c.Store(c.FromBits(c.Member(pair, 0), t), c.args[1], c.Natural(t)) })
	return c.Fit(succeeded, c.result)
}

func (c *call) flag(op spirv.Op, t ir.Type) ir.Value {
	if !c.wordsFrom(1) {
		return 0
	}
	result := c.Do(op, t, c.written(0, ir.I32), c.scope(c.optional(2, abi.DeviceScope)), c.semantics(c.optional(1, orderSeqCst), c.Space(c.argType(0))))
	if t == ir.Void {
		return result
	}
	return c.Fit(result, c.result)
}
