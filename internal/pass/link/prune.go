package link

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Pruner drops the local functions of one input that nothing uses. It lets all functions go through their first
// passes side by side, as if there were nothing to drop, and keeps a failure until it knows whether the function stays.
type Pruner struct {
	m        *ir.Module
	roots    []Use
	uses     [][]Use // by function
	failures []*diag.Error
	// variables has what initializers name.
	variables map[*ir.Global][]Use
}

// NewPruner looks at a skeleton, and returns nil if no function can be dropped.
func NewPruner(m *ir.Module) *Pruner {
	if !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.Defined && isDroppable(f.Global) }) {
		return nil
	}
	p := &Pruner{m: m, uses: make([][]Use, len(m.Funcs)), failures: make([]*diag.Error, len(m.Funcs)), variables: map[*ir.Global][]Use{}}
	var finder UseFinder
	for g := range (&unit{globals: m.Globals, funcs: m.Funcs}).all {
		if g.Init != 0 && m.Const(g.Init).Holds&ir.HoldsGlobal != 0 {
			p.variables[g] = finder.Uses(m, g)
		}
		if g.IsDefinition() && !isDroppable(g) && g.Name != abi.AnnotationList {
			p.roots = append(p.roots, Use{Global: g})
		}
	}
	return p
}

func isDroppable(g *ir.Global) bool {
	return (g.Linkage.IsLocal() || g.Linkage == ir.AvailableExternally) && !isEntry(g)
}

// Note takes a body that has just been read.
func (p *Pruner) Note(finder *UseFinder, f *ir.Func) { p.uses[f.Index] = finder.Uses(p.m, f.Global) }

// MayDrop reports whether only Finish can tell that f stays.
func (p *Pruner) MayDrop(f *ir.Func) bool { return p != nil && isDroppable(f.Global) }

// Holds takes the failure of a function, and reports whether it waits for Finish.
func (p *Pruner) Holds(f *ir.Func, failure *diag.Error) bool {
	if !f.Defined || !isDroppable(f.Global) || failure.Kind == diag.Cancelled {
		return false
	}
	p.failures[f.Index] = failure
	return true
}

// Finish raises the first failure that counts. Else it makes the unused functions declarations, which keeps
// every function's index, and returns them.
func (p *Pruner) Finish() (dropped []*ir.Func) {
	reached := make(map[*ir.Global]bool, len(p.roots))
	for pending := p.roots; len(pending) > 0; pending = pending[1:] {
		g := pending[0].Global
		if reached[g] {
			continue
		}
		reached[g] = true
		uses := p.variables[g]
		if f := g.Func; f != nil && f.Index >= 0 && f.Index < len(p.uses) {
			uses = p.uses[f.Index]
		}
		for _, use := range uses {
			if use.Global.IsDefinition() && !reached[use.Global] {
				pending = append(pending, use)
			}
		}
	}
	for i, f := range p.m.Funcs[:len(p.uses)] {
		// What is not IR is an error wherever it stands.
		if failure := p.failures[i]; failure != nil && (reached[f.Global] || failure.Kind == diag.Invalid) {
			failure.Raise()
		}
		if f.Defined && !reached[f.Global] {
			f.Undefine()
			dropped = append(dropped, f)
		}
	}
	p.m.Globals = slices.DeleteFunc(p.m.Globals, func(g *ir.Global) bool { return p.variables[g] != nil && !reached[g] })
	return dropped
}
