package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func markFragments(m *ir.Module) {
	calls := callgraph.Of(m)
	for _, entry := range m.Funcs {
		if entry.Entry.Stage == ir.PixelStage {
			calls.Walk(entry, func(f *ir.Func) bool {
				isNew := !f.InFragment
				f.InFragment = true
				return isNew
			})
		}
	}
}

// needsFlat reports whether a pixel shader's input has scalars that Vulkan does not interpolate.
func (m *module) needsFlat(s *shape) bool {
	if s.elem != nil {
		return m.needsFlat(s.elem)
	}
	return s.t == ir.Double || m.Kind(s.t) == ir.KindInt && s.t != ir.I1 ||
		slices.ContainsFunc(s.fields, func(f field) bool { return m.needsFlat(f.shape) })
}

// changesWhileRunning is true of the input that says whether the thread is a helper, where a discard can make it one.
func (m *module) changesWhileRunning(r *root) bool {
	return r.space == target.Input && m.isBuiltIn(r.global, spirv.BuiltInHelperInvocation) && m.t.Has(spirv.CapDemoteToHelperInvocation)
}

func (m *module) isBuiltIn(g *ir.Global, which spirv.BuiltIn) bool {
	own, ok := abi.DecorationOf(m.Module, g.Attached, spirv.DecorationBuiltIn)
	return ok && own == uint32(which)
}

// requireForOutput notes what a vertex shader needs to choose a layer or a viewport. The grammar's first choice is a geometry shader's.
func (m *module) requireForOutput(r *root) {
	var needed spirv.Capability
	switch {
	case m.isBuiltIn(r.global, spirv.BuiltInLayer):
		needed = spirv.CapShaderLayer
	case m.isBuiltIn(r.global, spirv.BuiltInViewportIndex):
		needed = spirv.CapShaderViewportIndex
	default:
		return
	}
	if !m.t.Has(needed) && (m.t.Has(spirv.CapShaderViewportIndexLayerEXT) || !m.t.Reaches(needed)) {
		needed = spirv.CapShaderViewportIndexLayerEXT
	}
	r.require(needed)
}

// port is the place of an input or an output: a built-in, or a location and a component.
type port struct {
	space, builtIn, location, component uint32
	isBuiltIn                           bool
}

func (m *module) portOf(g *ir.Global) port {
	p := port{space: m.Space(m.Const(g.Value).Type)}
	p.builtIn, p.isBuiltIn = abi.DecorationOf(m.Module, g.Attached, spirv.DecorationBuiltIn)
	p.location, _ = abi.DecorationOf(m.Module, g.Attached, spirv.DecorationLocation)
	p.component, _ = abi.DecorationOf(m.Module, g.Attached, spirv.DecorationComponent)
	return p
}

// keepInterface lists in the entry points the inputs and outputs that only llvm.used or llvm.compiler.used names.
func (m *module) keepInterface() {
	var kept []*ir.Global
	taken := map[port]bool{}
	for _, g := range m.Globals {
		switch p := m.portOf(g); {
		case p.space != target.Input && p.space != target.Output || g.Alias:
		case m.rootOfGlobal[g] != nil && len(m.rootOfGlobal[g].views) > 0:
			taken[p] = true
		case g.Used:
			kept = append(kept, g)
		}
	}
	entries := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !f.IsEntry() })
	drawing := slices.DeleteFunc(slices.Clone(entries), func(f *ir.Func) bool { return f.Entry.Stage == ir.ComputeStage })
	mixes := func(entries []*ir.Func) bool {
		return slices.ContainsFunc(entries, func(f *ir.Func) bool { return f.Entry.Stage != entries[0].Entry.Stage })
	}
	isMixed := [...]bool{mixes(entries), mixes(drawing)}
	for _, g := range kept {
		p, owners, mixed := m.portOf(g), entries, isMixed[0]
		if !p.isBuiltIn {
			owners, mixed = drawing, isMixed[1]
		}
		if mixed || taken[p] {
			m.Warn(diag.New(diag.Unsupported, g.Pos, "%s is left out: nothing uses it, and the IR does not say which entry point it is of", g.Spelled()))
			continue
		}
		taken[p], m.Pos = true, g.Pos
		for _, entry := range owners {
			r := m.globalRoot(g)
			r.inFragment = r.space == target.Input && entry.InFragment
			if variable := m.viewOf(r, 0).pointer; variable != 0 {
				m.Before(entry, entry.Order[0], func() { m.Do(spirv.OpNop, ir.Void, variable) })
			}
		}
	}
}
