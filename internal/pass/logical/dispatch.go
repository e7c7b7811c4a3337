package logical

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// dispatch runs use for the root that p has when the shader runs, and gives its value of type t.
func (m *module) dispatch(p *place, t ir.Type, use func(*root) ir.Value) ir.Value {
	return m.choose(p, t, m.If, use)
}

// dispatchInQuads is dispatch for what takes derivatives. Those are undefined where neighbours have branched
// apart, so if they may, use runs for each of the roots.
func (m *module) dispatchInQuads(p *place, t ir.Type, use func(*root) ir.Value) ir.Value {
	if !p.divergent {
		return m.dispatch(p, t, use)
	}
	index := p.index
	defer func() { p.index = index }()
	both := func(condition ir.Value, yes, no func() ir.Value) ir.Value { return m.Select(condition, yes(), no()) }
	return m.choose(p, t, both, func(r *root) ir.Value {
		if len(p.roots) > 1 && r.arrayed() && !m.branchesOnIndex(r) {
			p.index = m.Select(m.Test(ir.EQ, p.tag, int64(r.tag)), index, m.Word(0))
		}
		return use(r)
	})
}

// fork gives the value of one of two pieces of code.
type fork func(condition ir.Value, yes, no func() ir.Value) ir.Value

func (m *module) choose(p *place, t ir.Type, by fork, use func(*root) ir.Value) ir.Value {
	if len(p.roots) == 0 && !p.undefined {
		diag.Refuse(m.Pos, "this pointer or handle cannot be traced to a variable or a resource, as a shader needs")
	}
	defined := func(result ir.Value) ir.Value {
		if result == 0 && t != ir.Void {
			return m.Undef(t)
		}
		return result
	}
	if len(p.roots) == 0 {
		return defined(0)
	}
	return m.search(p.tag, p.roots, by, func(tag uint32) ir.Value {
		r, index := m.roots[tag], p.index
		if !p.divergent || index.IsConst() || !m.branchesOnIndex(r) {
			return defined(use(r))
		}
		defer func() { p.index = index }()
		indices := make(set, r.binding.count)
		for i := range indices {
			indices[i] = uint32(i)
		}
		return m.search(index, indices, by, func(i uint32) ir.Value {
			p.index = m.Word(i)
			return defined(use(r))
		})
	})
}

// branchesOnIndex reports whether each descriptor of r gets code of its own, as the target has no non-uniform index.
func (m *module) branchesOnIndex(r *root) bool {
	const mostDescriptors = 64
	return r.arrayed() && r.binding.count-1 < mostDescriptors && !m.t.Reaches(spirv.CapShaderNonUniform)
}

// search finds which of the numbers x is by halving them.
func (m *module) search(x ir.Value, numbers set, by fork, found func(uint32) ir.Value) ir.Value {
	if len(numbers) == 1 {
		return found(numbers[0])
	}
	low, high := numbers[:len(numbers)/2], numbers[len(numbers)/2:]
	return by(m.Test(ir.ULT, x, int64(high[0])),
		func() ir.Value { return m.search(x, low, by, found) }, func() ir.Value { return m.search(x, high, by, found) })
}
