package callgraph

import "github.com/llspv/llspv/internal/ir"

// Use says how a module names a function.
type Use struct {
	Called bool
	// InCode and InData say that its address is an operand, or is in an initializer or an alias.
	InCode, InData bool
}

func (u Use) IsAddressed() bool { return u.InCode || u.InData }

// Uses has an entry for each function. Constant expressions in code must have been expanded.
func Uses(m *ir.Module) []Use {
	uses, seen := make([]Use, len(m.Funcs)), map[ir.Value]bool{}
	var inData func(v ir.Value)
	inData = func(v ir.Value) {
		if !v.IsConst() || m.Const(v).Holds&ir.HoldsGlobal == 0 || seen[v] {
			return
		}
		seen[v] = true
		if f := m.FuncOf(v); f != nil && f.Index >= 0 {
			uses[f.Index].InData = true
		}
		for _, elem := range m.Const(v).Elems {
			inData(elem)
		}
	}
	for _, g := range m.Globals {
		inData(g.Init)
	}
	for _, f := range m.Funcs {
		m.Poll()
		for _, in := range f.All {
			for i, arg := range f.Args(in) {
				switch named := m.FuncOf(arg); {
				case named == nil || named.Index < 0:
				case in.Op == ir.Call && i == 0:
					uses[named.Index].Called = true
				default:
					uses[named.Index].InCode = true
				}
			}
		}
	}
	return uses
}
