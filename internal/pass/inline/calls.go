// Package inline brings a shader's pointers and handles into the function that uses them. Vulkan cannot
// pass either to a function freely.
//
// Module inlines from the top down: each function that stays is expanded once, from the bodies as they
// were read, so the work is proportional to the result however long a chain of calls is.
package inline

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/target"
)

// Module inlines every call but those of functions that can stand alone in a shader, and drops the
// definitions that are not needed. In a library, those that other modules can see are needed.
func Module(b *ir.Builder, t *target.Target) {
	calls := planner{Builder: b, t: t, ofFunc: make([]node, len(b.Funcs)), seen: map[ir.Value]bool{}}
	for _, g := range b.Globals {
		if !g.Alias || t.Library && !g.Linkage.IsLocal() {
			calls.keepAddressed(g.Init)
		}
	}
	for _, f := range b.Funcs {
		if f.IsEntry() || t.Library && f.Defined && !f.Linkage.IsLocal() && !f.Hidden && f.Linkage != ir.AvailableExternally {
			calls.keepFunction(f)
		}
	}
	graph := callgraph.Of(b.Module)
	for i := 0; i < len(calls.kept); i++ {
		graph.BottomUp(calls.kept[i], calls.summarize, calls.refuseRecursion)
	}
	// The growth is known beforehand, so a tree of calls that explodes is refused at once.
	for _, f := range calls.kept {
		b.Charge(f.Pos, calls.ofFunc[f.Index].growth)
	}
	e := expander{planner: &calls}
	for _, f := range calls.kept {
		if calls.ofFunc[f.Index].growth > 0 {
			e.expand(f)
		}
	}
	b.SetFuncs(slices.DeleteFunc(b.Funcs, func(f *ir.Func) bool {
		if !f.Defined || calls.ofFunc[f.Index].kept {
			return false
		}
		f.Index = -1
		return true
	}))
}

// planner decides which functions stay and which are inlined.
type planner struct {
	*ir.Builder
	t      *target.Target
	ofFunc []node // by function
	kept   []*ir.Func
	seen   map[ir.Value]bool // constants searched for the addresses of functions
}

type node struct {
	kept bool
	// inlined says that no call of the function stays.
	inlined bool
	// bound says that its code only means something inside the entry point, so its callers are bound too.
	bound bool
	// growth is the number of instructions that inlining adds to it.
	growth uint64
}

func (c *planner) keepFunction(f *ir.Func) {
	if n := &c.ofFunc[f.Index]; !n.kept {
		n.kept, c.kept = true, append(c.kept, f)
	}
}

// keepAddressed keeps the functions whose addresses a constant holds.
func (c *planner) keepAddressed(v ir.Value) {
	if !v.IsConst() || c.Const(v).Holds&ir.HoldsGlobal == 0 || c.seen[v] {
		return
	}
	c.seen[v] = true
	if f := c.FuncOf(v); f != nil && f.Defined {
		c.keepFunction(f)
	}
	for _, elem := range c.Const(v).Elems {
		c.keepAddressed(elem)
	}
}

// callee is the defined function that an instruction of f calls, or nil.
func (c *planner) callee(f *ir.Func, in *ir.Inst) *ir.Func {
	if in.Op == ir.Call {
		if callee := c.FuncOf(c.Base(f.Args(in)[0])); callee != nil && callee.Defined {
			return callee
		}
	}
	return nil
}

func (c *planner) refuseRecursion(chain []*ir.Func, call callgraph.Call) {
	caller := chain[len(chain)-1]
	in := &caller.Insts[call.At]
	err := diag.New(diag.Unsupported, in.Pos, "%s is called recursively, which a shader cannot do", call.Callee.Spelled())
	err.Function, err.Source = caller.Name, c.SourcePlace(caller.Loc(in.Loc))
	err.Raise()
}

func (c *planner) summarize(f *ir.Func) {
	const saturated = 1 << 60
	n := &c.ofFunc[f.Index]
	for _, in := range f.All {
		args := f.Args(in)
		if callee := c.callee(f, in); callee != nil {
			if callee.Variadic || callee.Type != in.Elem() && c.Signature(callee) != in.Elem() {
				diag.Refuse(in.Pos, "%s is of type %s, and a shader cannot call it as %s with these arguments",
					callee.Spelled(), c.TypeName(callee.Type), c.TypeName(in.Elem()))
			}
			if inner := &c.ofFunc[callee.Index]; inner.inlined {
				n.growth = min(n.growth+inner.growth+uint64(len(callee.Insts)), saturated)
				n.bound = n.bound || inner.bound
			} else {
				c.keepFunction(callee)
			}
			args[0], args = callee.Value, args[1:]
		}
		n.bound = n.bound || in.Op == ir.CallIntrinsic && in.Intrinsic().String() == "spv.workgroup.size"
		for _, arg := range args {
			c.keepAddressed(arg)
			n.bound = n.bound || c.binds(arg)
		}
	}
	n.inlined = n.bound || f.Attrs.Has(ir.AlwaysInline) || f.IsEntry() || c.opaque(f.Result) ||
		slices.ContainsFunc(f.Params, func(param ir.Value) bool { return c.opaque(f.Insts[param].Type) })
}

// binds reports whether an operand is the workgroup size, which is a constant of the entry point, or an
// address in a variable that holds handles or pointers, which must end up in one function's registers.
func (c *planner) binds(v ir.Value) bool {
	for v.IsConst() && c.Const(v).Kind == ir.ConstExpr {
		v = c.Const(v).Elems[0]
	}
	g := c.GlobalOf(c.Base(v))
	return g != nil && !c.t.DeviceAddresses && (g.Func == nil && c.opaque(g.Type) ||
		g.Init == 0 && (strings.Contains(g.Name, "__spirv_BuiltInWorkgroupSize") || strings.Contains(g.Name, "get_local_size")))
}

func (c *planner) opaque(t ir.Type) bool { return !c.t.IsPassable(c.Module, t) }
