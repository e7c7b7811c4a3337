package compute

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// atomic writes one of SPIR-V's as the IR's own, for which later passes know what each memory has.
func (p *pass) atomic(op spirv.Op, t ir.Type, args []ir.Value) ir.Value {
	const firstValue = 3 // after the pointer, the scope and the semantics
	pointer, values := args[0], args[firstValue:]
	in := ir.Inst{Order: p.ordering(args[2]), Scope: spirv.ScopeDevice}
	if scope, known := p.Unsigned(args[1]); known && scope <= spirv.ScopeInvocation {
		in.Scope = ir.Scope(scope)
	}
	emit := func(op ir.Op, result, moved ir.Type, operands ...ir.Value) ir.Value {
		in.Op, in.Type, in.Align = op, result, ir.AlignOf(p.StoreSize(moved))
		if (op == ir.Load || op == ir.Store) && in.Order.Synchronizes() {
			in.Order = ir.SeqCst // which becomes the order that the access can have
		}
		return p.Emit(in, operands...)
	}
	update := func(rmw ir.RMW, x ir.Value) ir.Value {
		in.SetRMW(rmw)
		return emit(ir.AtomicRMW, p.TypeOf(x), p.TypeOf(x), pointer, x)
	}
	switch rmw := slices.Index(ir.RMWInstructions[:], op); {
	case op == spirv.OpAtomicLoad:
		return emit(ir.Load, t, t, pointer)
	case op == spirv.OpAtomicStore:
		return emit(ir.Store, ir.Void, p.TypeOf(values[0]), values[0], pointer)
	case op == spirv.OpAtomicFlagClear:
		return emit(ir.Store, ir.Void, ir.I32, p.Word(0), pointer)
	case op == spirv.OpAtomicFlagTestAndSet:
		return p.Test(ir.NE, update(ir.RMWXchg, p.Word(1)), 0)
	case op == spirv.OpAtomicIIncrement:
		return update(ir.RMWAdd, p.Int(t, 1))
	case op == spirv.OpAtomicIDecrement:
		return update(ir.RMWSub, p.Int(t, 1))
	case op == spirv.OpAtomicCompareExchange:
		in.SetFailureOrder(min(p.ordering(values[0]), ir.Acquire))
		bits := p.IntLike(t)
		return p.FromBits(p.Member(emit(ir.CmpXchg, p.Struct(false, bits, ir.I1), t, pointer, p.ToBits(values[2]), p.ToBits(values[1])), 0), t)
	case rmw < 0:
		diag.Refuse(p.Pos, "%v has no form in a kernel on Vulkan", op)
	}
	return update(ir.RMW(slices.Index(ir.RMWInstructions[:], op)), values[0])
}

// ordering is the strongest for semantics that are only known at run time.
func (p *pass) ordering(semantics ir.Value) ir.Ordering {
	const orders = spirv.SemanticsAcquire | spirv.SemanticsRelease | spirv.SemanticsAcquireRelease | spirv.SemanticsSequentiallyConsistent
	switch bits, known := p.Unsigned(semantics); {
	case !known:
	case bits&orders == 0:
		return ir.Monotonic
	case bits&orders == spirv.SemanticsAcquire:
		return ir.Acquire
	case bits&orders == spirv.SemanticsRelease:
		return ir.Release
	}
	return ir.SeqCst
}
