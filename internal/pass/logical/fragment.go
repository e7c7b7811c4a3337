package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// fragmentAttr is given to the functions that a pixel shader reaches.
const fragmentAttr = "llspv.fragment"

// InFragment reports whether f is part of a pixel shader, where integer inputs must be Flat. It is known after Run.
func InFragment(f *ir.Func) bool {
	_, marked := f.Attrs.Text(fragmentAttr)
	return marked
}

func markFragments(m *ir.Module) {
	var pending []*ir.Func
	mark := func(f *ir.Func) {
		if f != nil && !InFragment(f) {
			f.Attrs.Strings, pending = append(slices.Clip(f.Attrs.Strings), ir.StringAttr{Key: fragmentAttr}), append(pending, f)
		}
	}
	for _, f := range m.Funcs {
		if stage, _ := f.Attrs.Text("hlsl.shader"); stage == "pixel" {
			mark(f)
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, in := range pending[i].All {
			if in.Op == ir.Call {
				mark(m.FuncOf(pending[i].Args(in)[0]))
			}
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
