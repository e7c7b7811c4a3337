// Package adapt turns IR that was made for NVPTX or AMDGPU into IR for SPIR-V, so that no later pass knows of those targets.
//
// It works in two halves. The first keeps the source's numbering of address spaces: from the kernels and the exported
// functions on, it puts variables into registers and lowers the calls of the target's intrinsics and libraries. What
// that never reaches is dropped. The second infers where each flat pointer can point, and gives every pointer its space.
package adapt

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/pass/mem2reg"
	"github.com/llspv/llspv/internal/target"
)

type adapter struct {
	builtin.Lowerer
	*Source
	graph   cfg.Graph
	recipes map[*ir.Func]recipe
	// reached lists the functions that stay, and facts has an entry for each.
	reached  []*ir.Func
	facts    map[*ir.Func]*facts
	searched map[ir.Value]bool // constants, for the addresses of functions
	// holdsNarrow remembers which types hold a pointer of 32 bits.
	holdsNarrow map[ir.Type]bool
}

// facts are what the first half learns of a function.
type facts struct {
	addressed, callsIndirectly, usesWarp, usesDynamicShared bool
}

// Run adapts a module whose bodies are valid, and have no constant expressions.
func Run(b *ir.Builder, t *target.Target, source *Source) {
	a := &adapter{Lowerer: builtin.NewLowerer(b, t), Source: source, recipes: map[*ir.Func]recipe{}, facts: map[*ir.Func]*facts{},
		searched: map[ir.Value]bool{}, holdsNarrow: map[ir.Type]bool{}}
	a.readModuleFlags()
	a.lowerReached()
	calls := callgraph.Of(a.Module)
	a.describeKernels(a.reaching(calls, func(f *facts) bool { return f.usesWarp }))
	a.passDynamicShared(a.reaching(calls, func(f *facts) bool { return f.usesDynamicShared }))
	a.moveSpaces(a.infer())
}

// lowerReached is the first half.
func (a *adapter) lowerReached() {
	for _, g := range a.Globals {
		a.reachAddressed(g.Init)
		if strings.HasPrefix(g.Name, "__hip_cuid_") && g.Init != 0 { // it is for the host's linker
			g.Linkage = ir.Internal
		}
	}
	for _, f := range a.Funcs {
		// Any module that needs such a function has its own copy, so this one's pointers can be narrowed.
		if f.Defined && !f.Kernel && (f.Linkage == ir.LinkOnce || f.Linkage == ir.LinkOnceODR || f.Linkage == ir.AvailableExternally) {
			f.Linkage = ir.Internal
		}
		if f.Defined && (f.Kernel || !f.Linkage.IsLocal()) {
			a.reach(f)
		}
	}
	for i := 0; i < len(a.reached); i++ {
		if f := a.reached[i]; f.Defined {
			a.lowerCalls(f)
			a.survey(f)
		}
	}
	a.ListDeclared()
	a.SetFuncs(slices.DeleteFunc(a.Funcs, func(f *ir.Func) bool {
		f.Index = -1
		return a.facts[f] == nil
	}))
}

func (a *adapter) reach(f *ir.Func) *facts {
	if a.facts[f] == nil {
		a.facts[f], a.reached = new(facts), append(a.reached, f)
	}
	return a.facts[f]
}

func (a *adapter) reachAddressed(v ir.Value) {
	if !v.IsConst() || a.Const(v).Holds&ir.HoldsGlobal == 0 || a.searched[v] {
		return
	}
	a.searched[v] = true
	if f := a.FuncOf(v); f != nil {
		a.reach(f).addressed = true
	}
	for _, elem := range a.Const(v).Elems {
		a.reachAddressed(elem)
	}
}

// survey notes what is left of a lowered function.
func (a *adapter) survey(f *ir.Func) {
	facts := a.facts[f]
	for _, in := range f.All {
		for i, arg := range f.Args(in) {
			switch callee := a.FuncOf(arg); {
			case in.Op != ir.Call || i > 0:
				a.reachAddressed(arg)
				facts.usesDynamicShared = facts.usesDynamicShared || a.isDynamicShared(a.GlobalOf(arg))
			case callee != nil:
				a.reach(callee)
			default:
				facts.callsIndirectly = true
			}
		}
	}
}

// reaching tells, by function, whether it may lead to one of which has is true.
func (a *adapter) reaching(calls *callgraph.Graph, has func(*facts) bool) []bool {
	directly := calls.Reaching(func(f *ir.Func) bool { return has(a.facts[f]) })
	if !slices.ContainsFunc(a.Funcs, func(f *ir.Func) bool { return directly[f.Index] && a.facts[f].addressed }) {
		return directly
	}
	return calls.Reaching(func(f *ir.Func) bool { return directly[f.Index] || a.facts[f].callsIndirectly })
}

// promote lets the later steps see through the variables of unoptimized code, and removes dead code.
func (a *adapter) promote(f *ir.Func) {
	// The offsets in a type with a narrow pointer are not yet the source's.
	for _, in := range f.All {
		if (in.Op == ir.GEP || in.Op == ir.Alloca && !a.IsPointer(in.Elem())) && a.hasNarrow(in.Elem()) {
			a.graph.Compute(f)
			a.graph.Tidy(f)
			a.RemoveDead(f, true)
			return
		}
	}
	mem2reg.PromoteInKernel(a.Builder, f)
}
