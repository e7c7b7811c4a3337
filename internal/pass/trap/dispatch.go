package trap

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
)

// dispatch makes direct calls of the indirect ones that may trap, and reports whether there were any.
// A function's address must keep its signature, so one new function for each signature compares the
// pointer with the addresses of the functions that may trap.
func (p *pass) dispatch(uses []callgraph.Use, traps []bool) bool {
	if !slices.ContainsFunc(p.Funcs, func(f *ir.Func) bool { return traps[f.Index] && uses[f.Index].IsAddressed() }) {
		return false
	}
	indirect := make([][]ir.Value, len(p.Funcs))
	for i, f := range p.Funcs {
		for v, in := range f.All {
			if in.Op == ir.Call && f.Args(in)[0].IsLocal() {
				indirect[i] = append(indirect[i], v)
			}
		}
	}
	// A function may trap only by way of another pointer.
	forwards := callgraph.Of(p.Module).Reaching(func(f *ir.Func) bool { return indirect[f.Index] != nil })
	targets := map[ir.Type][]*ir.Func{}
	for i, f := range p.Funcs {
		if uses[i].IsAddressed() && (traps[i] || forwards[i]) {
			targets[p.Signature(f)] = append(targets[p.Signature(f)], f)
		}
	}
	dispatchers := map[ir.Type]*ir.Func{}
	for i, f := range p.Funcs {
		for _, v := range indirect[i] {
			signature, args := f.Insts[v].Elem(), slices.Clone(f.Operands(v))
			if targets[signature] == nil {
				continue
			}
			pointer := p.Pointer(p.Space(p.TypeIn(f, args[0])))
			t := p.FuncType(f.Insts[v].Type, append([]ir.Type{pointer}, p.Info(signature).Fields...), false)
			if dispatchers[t] == nil {
				p.Pos = f.Insts[v].Pos
				dispatchers[t] = p.dispatcher(t, signature, targets[signature])
			}
			f.SetOperands(v, append([]ir.Value{dispatchers[t].Value}, args...)...)
			f.SetCallSite(v, nil)
			f.Insts[v].SetElem(t)
		}
	}
	return len(dispatchers) > 0
}

// dispatcher is of type t: it takes a pointer to a function of that signature, and the arguments.
func (p *pass) dispatcher(t, signature ir.Type, targets []*ir.Func) *ir.Func {
	f := p.NewInternal("dispatch", t)
	pointer, args := f.Params[0], f.Params[1:]
	p.Define(f, func() ir.Value {
		for _, target := range targets {
			found, next := f.NewBlock(""), f.NewBlock("")
			p.BranchIf(p.Compare(ir.EQ, pointer, p.Cast(ir.AddrSpaceCast, target.Value, p.TypeOf(pointer))), found, next)
			p.Start(found)
			p.Return(p.Call(target, args...))
			p.Start(next)
		}
		call := ir.Inst{Op: ir.Call, Type: f.Result}
		call.SetElem(signature)
		return p.Emit(call, f.Params...)
	})
	return f
}
