package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// orders puts fences around the IR's atomics that release or acquire. LLVM's order all memory, and OpenCL's only
// their own address space; there it takes a fence on each side that names both to order the other.
// The pass runs before OpenCL C's atomics have become the IR's, which promise no such thing.
func (l *Legalizer) orders(f *ir.Func) {
	if l.T.IsVulkan() {
		return
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		order := in.Strongest()
		if !order.Synchronizes() || in.Op == ir.Fence || in.Scope == spirv.ScopeInvocation {
			return v
		}
		address := args[0]
		if in.Op == ir.Store {
			address = args[1]
		}
		if space := l.Space(l.TypeOf(address)); space == target.Generic || space == target.Private {
			return v // the semantics of the one name both, and the other is shared with nobody
		}
		fence := ir.Inst{Op: ir.Fence, Type: ir.Void, Order: order, Scope: in.Scope}
		if in.Op != ir.Load && order != ir.Acquire {
			l.Emit(fence)
		}
		if in.Op == ir.Store || order == ir.Release {
			return v
		}
		result := l.Emit(*in, args...)
		l.Emit(fence)
		return result
	})
}

// isOwn reports whether an atomic at that address must be plain accesses: OpenCL defines none on private memory.
// A library keeps the instruction, as the other translators' do.
func (l *Legalizer) isOwn(pointer ir.Value) bool {
	for range ir.MaxDepth {
		if l.Def(pointer, ir.GEP) == nil && l.Def(pointer, ir.AddrSpaceCast) == nil && l.Def(pointer, ir.Bitcast) == nil {
			break
		}
		pointer = l.F.Operands(pointer)[0]
	}
	return l.T.IsPhysical() && l.hasEntry && l.TypeOf(pointer) == ir.Ptr
}

// unsharedFriendly is Unshared for an instruction of SPIR-V, or zero for one that it does not know.
func (l *Legalizer) unsharedFriendly(friendly *ir.Inst, args []ir.Value) ir.Value {
	const firstValue = 3 // after the pointer, the scope and the semantics
	op, t, values := friendly.SPIRV(), friendly.Type, args[min(firstValue, len(args)):]
	update := func(rmw ir.RMW, operand ir.Value) ir.Value {
		in := ir.Inst{Op: ir.AtomicRMW, Align: l.AlignOf(l.TypeOf(operand))}
		in.SetRMW(rmw)
		return l.Unshared(&in, args[0], 0, operand)
	}
	switch rmw := slices.Index(ir.RMWInstructions[:], op); {
	case op == spirv.OpAtomicLoad:
		return l.Load(t, args[0], l.Natural(t))
	case op == spirv.OpAtomicIIncrement:
		return update(ir.RMWAdd, l.Int(t, 1))
	case op == spirv.OpAtomicIDecrement:
		return update(ir.RMWSub, l.Int(t, 1))
	case op == spirv.OpAtomicFlagTestAndSet:
		return l.Test(ir.NE, update(ir.RMWXchg, l.Word(1)), 0)
	case op == spirv.OpAtomicFlagClear:
		return l.Store(l.Word(0), args[0], l.Natural(ir.I32))
	case op == spirv.OpAtomicStore && len(values) == 1:
		return l.Store(values[0], args[0], l.Natural(l.TypeOf(values[0])))
	case op == spirv.OpAtomicCompareExchange && len(values) == 3:
		in := ir.Inst{Op: ir.CmpXchg, Type: l.Struct(false, t, ir.I1), Align: l.AlignOf(t)}
		return l.Member(l.Unshared(&in, args[0], values[2], values[1]), 0)
	case rmw >= 0 && len(values) == 1:
		return update(ir.RMW(rmw), values[0])
	}
	return 0
}
