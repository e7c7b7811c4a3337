package legalize

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// freezes removes freeze. SPIR-V has no instruction that pins down an undefined value, so those that feed one are
// changed not to make any: undef becomes zero, shifts stay in range, and a load is volatile, so that it is done once.
// What may still be undefined goes through a volatile variable.
func (l *Legalizer) freezes(f *ir.Func) {
	native := func(t ir.Type) bool { return l.T.Has(spirv.CapPoisonFreezeKHR) && l.inType(t, 0) == 0 }
	feeds, users := make([]bool, len(f.Insts)), map[ir.Value][]ir.Value{}
	var pending, suspects []ir.Value
	for v, in := range f.All {
		if in.Op == ir.Freeze && !native(in.Type) {
			feeds[v], pending = true, append(pending, v)
		}
	}
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		in := &f.Insts[v]
		pending = pending[:len(pending)-1]
		switch {
		case l.T.IsPhysical() && l.mayBeUndefined(f, v):
			suspects = append(suspects, v)
			continue
		case in.Op == ir.Load && l.T.IsPhysical() && l.Space(l.TypeIn(f, f.Args(in)[0])) != target.Constant && in.Order == ir.NotAtomic:
			in.Flags |= ir.Volatile
			continue
		case !in.Op.Computes() && in.Op != ir.Construct && in.Op != ir.CallIntrinsic && (in.Op != ir.Call || l.builtinOf[l.FuncOf(f.Args(in)[0])] == nil):
			continue
		}
		in.Flags &^= ir.NUW | ir.NSW | ir.NoNaNs | ir.NoInfs
		args := f.Args(in)
		for i, arg := range args {
			switch {
			case arg.IsConst():
				args[i] = l.defined(arg)
			case in.Op == ir.Shuffle && arg == ir.Literal(ir.UndefLane):
				args[i] = ir.Literal(0)
			case arg.IsLocal():
				users[arg] = append(users[arg], v)
				if !feeds[arg] {
					feeds[arg], pending = true, append(pending, arg)
				}
			}
		}
	}
	tainted := make([]bool, len(f.Insts))
	for i := 0; i < len(suspects); i++ {
		if v := suspects[i]; !tainted[v] {
			tainted[v] = true
			if f.Insts[v].Op != ir.Freeze {
				suspects = append(suspects, users[v]...)
			}
		}
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if !feeds[v] {
			return v
		}
		switch in.Op {
		case ir.Freeze:
			if !tainted[v] || l.Info(in.Type).Traits&ir.HasHandle != 0 {
				return args[0]
			}
			slot, access := l.Alloca(in.Type), ir.Access{Align: l.AlignOf(in.Type), Volatile: true}
			l.Store(args[0], slot, access)
			return l.Load(in.Type, slot, access)
		case ir.Shl, ir.LShr, ir.AShr:
			amount := l.below(args[1], l.Bits(in.Type))
			f.Operands(v)[1] = amount
		case ir.ExtractElement, ir.InsertElement:
			last := len(args) - 1
			index := l.below(args[last], uint32(l.Lanes(l.TypeOf(args[0]))))
			f.Operands(v)[last] = index
		}
		return v
	})
}

// mayBeUndefined is true of a value that nothing in f can keep from being undefined.
func (l *Legalizer) mayBeUndefined(f *ir.Func, v ir.Value) bool {
	in := &f.Insts[v]
	args := f.Args(in)
	switch in.Op {
	case ir.Param:
		return !f.Kernel && !f.ParamAttrs[slices.Index(f.Params, v)].Has(ir.NoUndef)
	case ir.FPToSI, ir.FPToUI:
		return true
	case ir.CallIntrinsic:
		id := in.Intrinsic()
		return id.OnMemory() || id.OnFloats() && l.ScalarKind(in.Type) == ir.KindInt || id == ir.SShlSat || id == ir.UShlSat
	case ir.Call:
		if callee := l.FuncOf(args[0]); l.builtinOf[callee] == nil {
			return callee == nil || !callee.ResultAttrs.Has(ir.NoUndef)
		}
		return slices.ContainsFunc(args[1:], func(arg ir.Value) bool { return l.IsPointer(l.TypeIn(f, arg)) })
	}
	return false
}

// below is x where that is less than limit, and else some number that is.
func (l *Legalizer) below(x ir.Value, limit uint32) ir.Value {
	switch t := l.TypeOf(x); {
	case l.Bits(t) < uint32(bits.Len32(limit)):
		return x
	case limit&(limit-1) == 0:
		return l.With(ir.And, x, int64(limit-1))
	default:
		return l.Select(l.Test(ir.ULT, x, int64(limit)), x, l.Zero(t))
	}
}

// defined is a constant with zeros in place of undef and poison.
func (l *Legalizer) defined(v ir.Value) ir.Value {
	c := l.Const(v)
	switch {
	case c.Holds&ir.HoldsUndef == 0:
		return v
	case c.Kind != ir.ConstAggregate:
		return l.Zero(c.Type)
	}
	return l.Build(c.Type, func(i int) ir.Value { return l.defined(c.Elems[i]) })
}
