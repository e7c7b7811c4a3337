// Package logical turns a shader's pointers and resource handles into access chains.
//
// Logical SPIR-V has no pointer arithmetic, no pointer casts, and no phis of pointers. So a pointer
// is taken apart into numbers: a tag for its root (a variable or a resource), an index into an array
// of descriptors, a texel's coordinates, and a byte offset. Phis, selects and memory carry the numbers,
// and each access makes an access chain of its own from them, after a branch on the tag if there is a choice.
//
// The work has three steps:
//
//  1. trace finds the roots that each pointer can have, and the remainder of its offset. It follows a pointer's bits
//     through numbers, memory and calls too. Variables of which a pointer may be any of many are merged into one.
//  2. survey tries each access on the declared type of its roots. A root keeps that type if every access
//     leads to a member that is known now. Any other root becomes flat: an array of words.
//  3. lower rewrites the functions, splitting and joining scalars where an access straddles them.
package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// Update computes what an atomicrmw or a cmpxchg stores and gives. Only the second has an expected value.
type Update func(in *ir.Inst, old, expected, operand ir.Value) (stored, result ir.Value)

// Worker is what one goroutine brings.
type Worker struct {
	*ir.Builder
	Update Update
}

type module struct {
	*ir.Builder
	t      *target.Target
	update Update

	roots           []*root // by tag; tag 0 is the null pointer's
	rootOfGlobal    map[*ir.Global]*root
	resources       map[binding]*root
	constantMembers map[*ir.Global]constantMember
	caches

	// device is nil unless there are device addresses, and onDevice is the set of it alone.
	device   *root
	onDevice set

	solver
	// rebuildsReferences is set if anything makes a reference of bytes or a number. Then any value may carry one.
	rebuildsReferences bool
	// ordered is the widest scope in which anything orders the accesses of buffers and images, or zero.
	ordered ir.Scope
	// draws is set if an entry point is of a stage that has no workgroups.
	draws bool

	bodies []*body
	bodyOf map[*ir.Func]*body
	*body  // the one at work
}

// caches remember what one goroutine has worked out.
type caches struct {
	shapes   map[shapeKey]*shape
	standard map[*shape]bool
	forms    map[ir.Type]ir.Type
	traits   map[*uint32]traits
	values   map[ir.Value]ir.Value
}

func newCaches() caches {
	return caches{map[shapeKey]*shape{}, map[*shape]bool{}, map[ir.Type]ir.Type{}, map[*uint32]traits{}, map[ir.Value]ir.Value{}}
}

// body has the side tables of one function, indexed by the values that it had at the start.
type body struct {
	source *ir.Func
	// origins are the roots that its instructions and parameters make.
	origins map[ir.Value]*root
	facts   []*node
	result  *node
	places  []*place
	// encoded holds the new form of the aggregates that have references inside.
	encoded []ir.Value
	varying []bool
	phis    []ir.Value // of references
	// narrow has the size of each scalar that it moves through an address, as a bit.
	narrow int64
}

// Run rewrites all functions, which must be legal but for their memory accesses, and replaces the module's
// variables. Afterwards each pointer is a variable, a parameter, or an access chain next to its only use.
func Run(workers []Worker, t *target.Target) {
	m := &module{Builder: workers[0].Builder, t: t, update: workers[0].Update, roots: []*root{nil}, rootOfGlobal: map[*ir.Global]*root{},
		resources: map[binding]*root{}, constantMembers: constantMembers(workers[0].Module), caches: newCaches(), bodyOf: map[*ir.Func]*body{}}
	markFragments(m.Module)
	m.addDevice()
	m.draws = slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return f.IsEntry() && f.Entry.Stage != ir.ComputeStage })
	for _, f := range m.Funcs {
		if f.Defined {
			m.bodyOf[f] = &body{source: f, origins: map[ir.Value]*root{}}
			m.bodies = append(m.bodies, m.bodyOf[f])
		}
	}
	m.shareOut(workers, (*module).prepare)
	m.eachBody(m.enter)
	m.trace()
	m.eachBody(m.survey)
	m.bind()
	choosesDescriptors := slices.ContainsFunc(m.roots[1:], func(r *root) bool { return r.arrayed() || m.IsTarget(r.content, abi.SamplerType) })
	// A shader's functions may choose a root's variables and an imported function's type, so their order matters.
	if m.device == nil {
		workers = workers[:1]
	} else {
		m.openShared()
	}
	m.shareOut(workers, func(m *module) {
		m.joinStores()
		if choosesDescriptors {
			m.findVarying()
		}
		m.lower()
	})
	m.keepInterface()
	m.listVariables()
}

func (m *module) eachBody(step func()) {
	for _, m.body = range m.bodies {
		m.F = m.source
		step()
	}
}

// shareOut is eachBody on several goroutines, for a step that changes nothing but its function.
func (m *module) shareOut(workers []Worker, step func(*module)) {
	crew := []*module{m}
	for _, w := range workers[1:] {
		own := *m
		own.Builder, own.update, own.caches = w.Builder, w.Update, newCaches()
		crew = append(crew, &own)
	}
	work.Each(len(crew), len(m.bodies), func(worker, i int) {
		own := crew[worker]
		own.body, own.F = own.bodies[i], own.bodies[i].source
		step(own)
	})
}

// openShared makes the variables that several of a kernel's functions may use, and the roots that are only compared.
func (m *module) openShared() {
	m.eachBody(func() {
		for _, in := range m.source.All {
			for _, arg := range m.source.Args(in) {
				if g := m.GlobalOf(arg); g != nil && (g.Func == nil || in.Op != ir.Call) && !in.Op.IsDebug() {
					m.Pos = in.Pos
					m.globalRoot(g)
				}
			}
		}
	})
	for _, r := range m.roots[1:] {
		if r.binding != nil || r.touched && (r.owner == nil || r.escaped) {
			m.Pos = r.pos
			m.viewOf(r, m.wordOf(r, access{}))
		}
	}
}

// listVariables leaves the module with the variables that are used, those of the source first.
func (m *module) listVariables() {
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return m.rootOfGlobal[g] == nil || len(m.rootOfGlobal[g].views) == 0 })
	for _, r := range m.roots[1:] {
		if r.local != 0 && r.handle != 0 {
			r.owner.Attached = m.withCapabilities(r.owner.Attached, r)
		}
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
