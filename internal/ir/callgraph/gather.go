package callgraph

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// Gatherer lists what each of many roots leads to, without going through the code that they share once for each.
//
// It walks plainly until that has cost a few times the graph's size. Then it sums each function up, callees first: a short
// list of all that it leads to, or else its own items and the fewest calls that lead to the rest.
type Gatherer[T any, K comparable] struct {
	m     *ir.Module
	g     *Graph
	items [][]T // by function
	key   func(T) K
	// allowance is the number of steps until the functions are summed up.
	allowance int
	summed    bool
	// listed has the last list that took each key, and lists counts them.
	listed map[K]int
	lists  int
}

// longestSummary bounds the work that a call adds to summing up.
const longestSummary = 64

// NewGatherer takes the items of each function. Of those with one key, it lists the first that it meets.
func NewGatherer[T any, K comparable](m *ir.Module, g *Graph, items [][]T, key func(T) K) *Gatherer[T, K] {
	size := 0
	for i := range items {
		size += 1 + len(items[i]) + len(g.calls[i])
	}
	return &Gatherer[T, K]{m: m, g: g, items: items, key: key, allowance: 1024 + 4*size, listed: map[K]int{}}
}

// Append adds the items of root, and of all that it leads to, to list.
func (s *Gatherer[T, K]) Append(list []T, root *ir.Func) []T {
	if s.allowance < 0 && !s.summed {
		s.sumUp()
	}
	s.lists++
	steps := 0
	s.g.Walk(root, func(f *ir.Func) bool {
		list, steps = s.appendNew(list, s.items[f.Index]), steps+1+len(s.items[f.Index])+len(s.g.calls[f.Index])
		return true
	})
	s.allowance -= steps
	s.m.Charge(root.Pos, uint64(steps/16))
	return list
}

func (s *Gatherer[T, K]) appendNew(list, more []T) []T {
	for _, item := range more {
		if key := s.key(item); s.listed[key] != s.lists {
			s.listed[key], list = s.lists, append(list, item)
		}
	}
	return list
}

// sumUp replaces the graph and the items by smaller ones, in which each function leads to the same keys.
func (s *Gatherer[T, K]) sumUp() {
	whole := New(s.g.funcs)
	whole.calls, s.items, s.summed = s.g.calls, slices.Clone(s.items), true
	s.g = New(whole.funcs)
	copy(s.g.calls, whole.calls)
	for _, f := range whole.funcs {
		whole.BottomUp(f, s.sumUpFunction, func([]*ir.Func, Call) {})
	}
}

func (s *Gatherer[T, K]) sumUpFunction(f *ir.Func) {
	s.m.Poll()
	s.lists++
	list := s.appendNew(nil, s.items[f.Index])
	var kept []Call
	for _, call := range s.g.calls[f.Index] {
		items, calls := s.items[call.Callee.Index], s.g.calls[call.Callee.Index]
		if len(calls) > 1 || len(items) > longestSummary || len(list) > longestSummary {
			kept = append(kept, call)
		} else {
			list, kept = s.appendNew(list, items), append(kept, calls...)
		}
	}
	s.items[f.Index], s.g.calls[f.Index] = list, kept
	s.g.Compact(f)
}
