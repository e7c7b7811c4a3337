// Package callgraph says which functions lead to which. Its walks keep stacks of their own, since a chain of
// calls can be as long as the input.
package callgraph

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// Graph has the edges of each function. It holds until the module's list of functions changes.
type Graph struct {
	funcs []*ir.Func
	calls [][]Call
	// walks numbers the walks, and visited has the last that reached each function.
	walks   int32
	visited []int32
	states  []state
}

// Call is an edge.
type Call struct {
	Callee *ir.Func
	// At is the instruction, if the edge comes from one.
	At ir.Value
	// Addressed is an edge to a function whose address is taken. BottomUp does not follow it.
	Addressed bool
}

// New makes a graph without edges.
func New(funcs []*ir.Func) *Graph {
	return &Graph{funcs: funcs, calls: make([][]Call, len(funcs)), visited: make([]int32, len(funcs)), states: make([]state, len(funcs))}
}

// Of makes the graph of the module's direct calls, in the order of the code.
func Of(m *ir.Module) *Graph {
	g := New(m.Funcs)
	for _, f := range m.Funcs {
		for v, in := range f.All {
			if in.Op != ir.Call {
				continue
			}
			if callee := m.FuncOf(m.Base(f.Args(in)[0])); callee != nil && callee.Index >= 0 {
				g.Add(f, Call{Callee: callee, At: v})
			}
		}
	}
	return g
}

// Add adds an edge. Different callers can get theirs on different goroutines.
func (g *Graph) Add(caller *ir.Func, call Call) {
	g.calls[caller.Index] = append(g.calls[caller.Index], call)
}

// Compact leaves a caller one edge of each kind to each callee, in the module's order.
func (g *Graph) Compact(caller *ir.Func) {
	rank := func(call Call) int {
		if call.Addressed {
			return 2*call.Callee.Index + 1
		}
		return 2 * call.Callee.Index
	}
	calls := g.calls[caller.Index]
	slices.SortStableFunc(calls, func(a, b Call) int { return rank(a) - rank(b) })
	g.calls[caller.Index] = slices.CompactFunc(calls, func(a, b Call) bool { return rank(a) == rank(b) })
}

// Walk visits root and all that it leads to, breadth first. It does not go on from a function for which visit is false.
func (g *Graph) Walk(root *ir.Func, visit func(*ir.Func) bool) {
	g.walks++
	g.visited[root.Index] = g.walks
	for pending := []*ir.Func{root}; len(pending) > 0; pending = pending[1:] {
		if !visit(pending[0]) {
			continue
		}
		for _, call := range g.calls[pending[0].Index] {
			if last := &g.visited[call.Callee.Index]; *last != g.walks {
				*last, pending = g.walks, append(pending, call.Callee)
			}
		}
	}
}

// Reaching tells, by function, whether has is true of it or of any function that it leads to.
func (g *Graph) Reaching(has func(*ir.Func) bool) []bool {
	reaches, callers := make([]bool, len(g.funcs)), make([][]int32, len(g.funcs))
	var pending []int32
	for i, f := range g.funcs {
		for _, call := range g.calls[i] {
			callers[call.Callee.Index] = append(callers[call.Callee.Index], int32(i))
		}
		reaches[i] = has(f)
		if reaches[i] {
			pending = append(pending, int32(i))
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, caller := range callers[pending[i]] {
			if !reaches[caller] {
				reaches[caller], pending = true, append(pending, caller)
			}
		}
	}
	return reaches
}

type state uint8

const (
	unseen state = iota
	entered
	done
)

// BottomUp visits what root leads to, callees first, but nothing that an earlier BottomUp has visited.
// recursive gets each call that closes a cycle, and the calls' chain from root to the caller.
func (g *Graph) BottomUp(root *ir.Func, visit func(*ir.Func), recursive func(chain []*ir.Func, call Call)) {
	if len(g.calls[root.Index]) == 0 && g.states[root.Index] == unseen {
		g.states[root.Index] = done
		visit(root)
		return
	}
	var chain []*ir.Func
	for stack := []*ir.Func{root}; len(stack) > 0; {
		f := stack[len(stack)-1]
		if state := &g.states[f.Index]; *state != unseen {
			stack = stack[:len(stack)-1]
			if *state == entered {
				*state, chain = done, chain[:len(chain)-1]
				visit(f)
			}
			continue
		}
		g.states[f.Index], chain = entered, append(chain, f)
		for _, call := range g.calls[f.Index] {
			if call.Addressed {
				continue
			}
			switch g.states[call.Callee.Index] {
			case unseen:
				stack = append(stack, call.Callee)
			case entered:
				recursive(chain, call)
			}
		}
	}
}
