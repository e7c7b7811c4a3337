package logical

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// prepare leaves loads, stores and atomics as the only accesses of a buffer, and gathers the allocas at the entry.
func (m *module) prepare() {
	f := m.source
	var allocas []ir.Value
	m.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		switch args := f.Args(in); {
		case in.Op == ir.ExtractValue && m.holdsReference(m.TypeOf(args[0])):
			member := args[0]
			for _, index := range args[1:] {
				member = m.Member(member, int(index.Index()))
			}
			return member
		case in.Op == ir.Load && m.StoreSize(in.Type) == 0:
			return m.Zero(in.Type)
		case in.Op == ir.Store && m.StoreSize(m.TypeOf(args[0])) == 0:
			return 0
		case in.Op == ir.CallIntrinsic:
			return m.plainAccess(v, in, args)
		}
		return v
	})
	m.RemoveDead(f, true)
	f.Filter(func(v ir.Value, in *ir.Inst) bool {
		if in.Op == ir.Alloca {
			allocas = append(allocas, v)
		}
		return in.Op != ir.Alloca
	})
	f.Prepend(f.Order[0], allocas...)

}

// enter notes what the function brings to the tracing.
func (m *module) enter() {
	m.addParams()
	for _, in := range m.source.All {
		m.rebuildsReferences = m.rebuildsReferences || m.rebuilds(in)
	}
}

func (m *module) plainAccess(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	pointer := m.Pointer(target.StorageBuffer)
	element := func() ir.Value { return m.Intrinsic(ir.ResourcePointer, pointer, args[0], args[1]) }
	bytes := func() ir.Value { return m.Index(ir.I8, m.Intrinsic(ir.ResourceBase, pointer, args[0]), args[1]) }
	switch in.Intrinsic() {
	case ir.LoadTyped:
		return m.Load(in.Type, element(), ir.Access{})
	case ir.StoreTyped:
		return m.Store(args[2], element(), ir.Access{})
	case ir.LoadRaw:
		return m.Load(in.Type, bytes(), ir.Access{})
	case ir.StoreRaw:
		return m.Store(args[2], bytes(), ir.Access{})
	case ir.MemCpy, ir.MemMove, ir.MemSet:
		if !m.IsZero(args[3]) {
			m.Mark(v, ir.Volatile)
		}
	case ir.UpdateCounter:
		if info := m.Info(m.TypeOf(args[0])); info.Name != abi.BufferType || len(info.Fields) != 1 || info.Fields[0] != ir.I32 {
			diag.Refuse(in.Pos, "llvm.%v takes a counter's handle, and not %s", in.Intrinsic(), m.TypeName(m.TypeOf(args[0])))
		}
		update := ir.Inst{Op: ir.AtomicRMW, Type: ir.I32, Align: ir.AlignOf(4), Order: ir.Monotonic, Scope: spirv.ScopeDevice}
		update.SetRMW(ir.RMWAdd)
		step := m.Resize(args[1], ir.I32, true)
		old := m.Emit(update, m.Intrinsic(ir.ResourceBase, pointer, args[0]), step)
		return m.Add(old, m.Select(m.Test(ir.SLT, step, 0), step, m.Word(0)))
	}
	return v
}

func isCopy(in *ir.Inst) bool { return in.Is(ir.MemCpy) || in.Is(ir.MemMove) }
