package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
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
