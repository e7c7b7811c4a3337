package adapt

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// isDynamicShared reports whether g stands for the shared memory whose size the host gives at the launch.
func (a *adapter) isDynamicShared(g *ir.Global) bool {
	return g != nil && g.Func == nil && a.Space(a.Const(g.Value).Type) == sharedSpace &&
		(g.Init == 0 || a.Info(g.Type).Size == 0 && !g.Linkage.IsLocal())
}

// passDynamicShared gives each kernel that needs that memory a last parameter for it. All its arrays start there.
// Other functions find the address in a variable, since an indirect call could not pass it on.
func (a *adapter) passDynamicShared(needs []bool) {
	var align ir.Align
	a.Globals = slices.DeleteFunc(a.Globals, func(g *ir.Global) bool {
		if !a.isDynamicShared(g) {
			return false
		}
		align = max(align, g.Align, a.AlignOf(g.Type))
		return true
	})
	pointer, hasKernel := a.Pointer(sharedSpace), slices.ContainsFunc(a.Funcs, (*ir.Func).IsEntry)
	var variable *ir.Global
	for _, f := range a.Funcs {
		if f.IsEntry() || !a.facts[f].usesDynamicShared {
			continue
		}
		if !hasKernel {
			diag.New(diag.Unsupported, f.Pos, "%s uses dynamic shared memory, and the module has no kernel to pass it", f.Spelled()).
				WithHint("join it with its kernels by --link").Raise()
		}
		if variable == nil {
			a.Pos = f.Pos
			variable = a.newLocal("dynamic.shared", pointer)
		}
		a.useDynamicShared(f, func() ir.Value { return a.Load(pointer, variable.Value, a.Natural(pointer)) })
	}
	for i, f := range a.Funcs {
		if !f.IsEntry() || !needs[i] {
			continue
		}
		param := f.NewInst(&ir.Inst{Op: ir.Param, Type: pointer, Pos: f.Pos}, nil)
		f.SetName(param, "dynamic.shared")
		f.Params, f.ParamAttrs = append(f.Params, param), append(f.ParamAttrs, ir.Attrs{Align: align})
		f.Type = a.FuncType(ir.Void, append(slices.Clone(a.Info(f.Type).Fields), pointer), false)
		a.useDynamicShared(f, func() ir.Value {
			if variable != nil {
				first := a.Test(ir.EQ, a.Reduce(a.BuiltIn(spirv.BuiltInLocalInvocationId, a.Vector(3, a.SizeType())), a.Or), 0)
				a.If(first, func() ir.Value { return a.Store(param, variable.Value, a.Natural(pointer)) }, nil)
				a.barrier(spirv.ScopeWorkgroup)
			}
			return param
		})
	}
}

// useDynamicShared replaces the arrays in f by the address that find computes, after the first allocas.
func (a *adapter) useDynamicShared(f *ir.Func, find func() ir.Value) {
	var address ir.Value
	a.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		if address == 0 && in.Op != ir.Alloca {
			address = find()
		}
		for i, arg := range f.Operands(v) {
			if a.isDynamicShared(a.GlobalOf(arg)) {
				f.Operands(v)[i] = address
			}
		}
		return v
	})
}

// newLocal adds a variable to the block's memory, whose space has one number for all targets.
func (a *adapter) newLocal(name string, t ir.Type) *ir.Global {
	g := a.NewGlobal(name, sharedSpace)
	g.Type, g.Init, g.Linkage = t, a.Undef(t), ir.Internal
	a.Globals = append(a.Globals, g)
	return g
}
