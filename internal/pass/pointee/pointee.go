// Package pointee gives each pointer of a kernel module a type to point to.
//
// The choice decides how many casts the module has, never what it means: emit casts wherever a use
// disagrees. Some pointers have their pointee by construction, such as an alloca or a GEP over a struct.
// Each of the others is a node. A node takes its own strongest evidence. Nodes that have none are
// joined with one another along calls, phis and stores, and take the largest type among their neighbours.
//
// Summarize and Apply work on one function, in parallel; Solve stands between them. Most functions need
// not wait for it, which SummarizeAlone finds out.
package pointee

import (
	"slices"

	"github.com/llspv/llspv/internal/base/unionfind"
	"github.com/llspv/llspv/internal/ir"
)

// rank is the strength of evidence.
type rank uint8

const (
	none    rank = iota
	derived      // a use of the pointer with some bytes added
	used
	defined
)

// nodeID numbers the nodes of one function: none, the result, the parameters, then the rest.
type nodeID int32

const resultNode, firstParam nodeID = 1, 2

// pointee is a type, the type of a node, or with both, the pointer type t that points to the node's type.
type pointee struct {
	t    ir.Type
	node nodeID
}

type node struct {
	evidence pointee
	rank     rank
	votes    int32 // the lead of derived evidence over its rivals
}

// edge says that a node had best agree with a pointee. The node is the callee's, if there is one.
type edge struct {
	callee *ir.Func
	node   nodeID
	other  pointee
}

// Summary is what one function says about pointees.
type Summary struct {
	// types has, by node, its own evidence; and after Solve, the answer. Zero is i8.
	types []ir.Type
	edges []edge
	open  []openValue
	phis  []ir.Value
}

// openValue is a value whose type waits for Solve.
type openValue struct {
	value ir.Value
	pointee
}

// Solve settles the nodes without evidence, and types the functions' parameters and results.
// The summaries are by function.
func Solve(x *ir.Interner, summaries []Summary) {
	first := make([]int32, len(summaries)+1)
	for i := range summaries {
		first[i+1] = first[i] + int32(len(summaries[i].types))
	}
	sets := newSets(x.Module, int(first[len(summaries)]))
	for i := range summaries {
		s := &summaries[i]
		for _, e := range s.edges {
			owner := i
			if e.callee != nil {
				owner = e.callee.Index
			}
			sets.agree(first[owner]+int32(e.node), summaries[owner].types[e.node], first[i]+int32(e.other.node), s.typeOf(e.other))
		}
	}
	for i, f := range x.Funcs {
		sets.answer(summaries[i].types, first[i])
		summaries[i].typeSignature(x, f)
	}
}

func (s *Summary) typeOf(p pointee) ir.Type {
	if p.node != 0 {
		return s.types[p.node]
	}
	return p.t
}

func (s *Summary) typeSignature(x *ir.Interner, f *ir.Func) {
	if x.IsPointer(f.Result) {
		f.Result = x.PointerTo(x.Space(f.Result), s.types[resultNode])
	}
	for n, param := range f.Params {
		if in := &f.Insts[param]; x.IsPointer(in.Type) {
			in.Type = x.PointerTo(x.Space(in.Type), s.types[firstParam+nodeID(n)])
		}
	}
}

// Keep is a copy that shares no memory with s.
func (s Summary) Keep() Summary {
	return Summary{slices.Clone(s.types), slices.Clone(s.edges), slices.Clone(s.open), slices.Clone(s.phis)}
}

// sets is a union-find structure whose roots hold the best type offered to any member.
type sets struct {
	*ir.Module
	unionfind.Sets[int32]
	best []ir.Type
}

func newSets(m *ir.Module, count int) sets {
	return sets{m, unionfind.New[int32](count), make([]ir.Type, count)}
}

// agree follows an edge between two nodes, each with its own evidence.
func (s *sets) agree(a int32, aType ir.Type, b int32, bType ir.Type) {
	switch {
	case aType == 0 && bType == 0:
		s.join(a, b)
	case aType == 0:
		s.offer(a, bType)
	case bType == 0:
		s.offer(b, aType)
	}
}

// answer fills in the types of the nodes from first on that have no evidence.
func (s *sets) answer(types []ir.Type, first int32) {
	for n, t := range types {
		if t == 0 {
			types[n] = s.best[s.Find(first+int32(n))]
		}
	}
}

func (s *sets) join(a, b int32) {
	a, b = s.Find(a), s.Find(b)
	s.Merge(a, b)
	s.offer(a, s.best[b])
}

func (s *sets) offer(n int32, t ir.Type) {
	if best := &s.best[s.Find(n)]; s.CompareTypes(t, *best) > 0 {
		*best = t
	}
}

// Apply gives the rest of f's pointers their types. A phi's operands get its own, by a view at the
// end of the predecessor where they have another. The summary keeps what callers need of it.
func (s *Summary) Apply(b *ir.Builder, f *ir.Func) {
	for _, open := range s.open {
		in, t := &f.Insts[open.value], s.types[open.node]
		if open.t != 0 {
			t = b.PointerTo(b.Space(open.t), t)
		}
		in.Type = b.PointerTo(b.Space(in.Type), t)
		if in.Op == ir.Alloca {
			in.SetElem(t)
		}
	}
	for _, phi := range s.phis {
		t := f.Insts[phi].Type
		for i := 0; i < len(f.Operands(phi)); i += 2 {
			arg, from := f.Operands(phi)[i], f.Operands(phi)[i+1].Block()
			if arg.IsLocal() && f.Insts[arg].Type != t || b.GlobalOf(arg) != nil {
				b.Before(f, from, func() {
					view := ir.Inst{Op: ir.GEP, Type: t}
					view.SetElem(b.Pointee(t))
					arg = b.Emit(view, arg)
				})
				f.Operands(phi)[i] = arg
			}
		}
	}
	*s = Summary{types: slices.Clone(s.types[:int(firstParam)+len(f.Params)])}
}
