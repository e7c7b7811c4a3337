// Package logical turns a shader's pointers and resource handles into access chains.
//
// Logical SPIR-V has no pointer arithmetic, no pointer casts, and no phis of pointers. So a pointer
// is taken apart into numbers: a tag for its root (a variable or a resource), an index into an array
// of descriptors, a texel's coordinates, and a byte offset. Phis, selects and memory carry the numbers,
// and each access makes an access chain of its own from them, after a branch on the tag if there is a choice.
//
// The work has three steps:
//
//  1. trace finds the roots that each pointer can have, and the remainder of its offset.
//  2. survey tries each access on the declared type of its roots. A root keeps that type if every access
//     leads to a member that is known now. Any other root becomes flat: an array of words.
//  3. lower rewrites the functions, splitting and joining scalars where an access straddles them.
package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// Unshared does an atomic instruction with plain accesses. Of expected and operand, those that it lacks are zero.
type Unshared func(in *ir.Inst, pointer, expected, operand ir.Value) ir.Value

type module struct {
	*ir.Builder
	t        *target.Target
	unshared Unshared

	roots           []*root // by tag; tag 0 is the null pointer's
	rootOfGlobal    map[*ir.Global]*root
	resources       map[binding]*root
	constantMembers map[*ir.Global]constantMember
	shapes          map[shapeKey]*shape
	forms           map[ir.Type]ir.Type
	// nonUniform is set if the module marks any index as differing between threads.
	nonUniform bool

	*body // the one at work
}

// body has the side tables of one function, indexed by the values that it had at the start.
type body struct {
	source *ir.Func
	traced []ir.Value // the instructions that pass references on
	facts  []*fact
	places []*place
	// encoded holds the new form of the aggregates that have references inside.
	encoded []ir.Value
	// marked has the indices that were passed to llvm.spv.resource.nonuniformindex.
	marked map[ir.Value]bool
	phis   []ir.Value // of references
}

// Run rewrites all functions, which must be legal but for their memory accesses, and replaces the module's
// variables. Afterwards each pointer is a variable, a parameter, or an access chain next to its only use.
func Run(b *ir.Builder, t *target.Target, unshared Unshared) {
	m := &module{Builder: b, t: t, unshared: unshared, roots: []*root{nil}, rootOfGlobal: map[*ir.Global]*root{},
		resources: map[binding]*root{}, constantMembers: constantMembers(b.Module), shapes: map[shapeKey]*shape{}, forms: map[ir.Type]ir.Type{}}
	markFragments(m.Module)
	var bodies []*body
	for _, f := range m.Funcs {
		if f.Defined {
			bodies = append(bodies, m.prepare(f))
		}
	}
	each := func(step func()) {
		for _, m.body = range bodies {
			m.F = m.source
			step()
		}
	}
	for changed := true; changed; {
		changed = false
		each(func() { changed = m.trace() || changed })
	}
	m.bindImplicit()
	each(m.survey)
	each(m.lower)
	m.listVariables()
}

// listVariables leaves the module with the variables that are used, those of the source first.
func (m *module) listVariables() {
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return m.rootOfGlobal[g] == nil || len(m.rootOfGlobal[g].views) == 0 })
	for _, r := range m.roots[1:] {
		for _, v := range r.views {
			if g := m.GlobalOf(v.pointer); g != nil {
				m.decorate(g, r, v.shape)
				if g != r.global {
					m.Globals = append(m.Globals, g)
				}
			}
		}
	}
}
