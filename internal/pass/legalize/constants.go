package legalize

import "github.com/llspv/llspv/internal/ir"

// needsExpansion is true of a constant that is more than a plain value or a global's address.
// SPIR-V has OpSpecConstantOp for those, but drivers do better with instructions.
func (l *Legalizer) needsExpansion(c *ir.Const) bool {
	if c.Kind == ir.ConstGlobal {
		return c.Global.Alias
	}
	return c.Holds&^ir.HoldsUndef != 0
}

// constants turns constant expressions into instructions, and aliases into what they stand for.
func (l *Legalizer) constants(f *ir.Func) {
	// An expression may share its parts, and cost exponential time if each use were expanded.
	made := map[ir.Value]ir.Value{}
	expanded := func(c ir.Value) ir.Value {
		if len(made) > 0 {
			made = map[ir.Value]ir.Value{}
		}
		return l.expand(c, made)
	}
	var phis []ir.Value
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		for i, arg := range args {
			var result ir.Value
			switch {
			case !arg.IsConst() || !l.needsExpansion(l.Const(arg)):
				continue
			case in.Op == ir.Phi:
				phis = append(phis, v)
				return v
			case in.Op.IsDebug():
				result = l.Poison(ir.I32)
			case in.Op == ir.Call && i == 0 && l.FuncOf(l.Base(arg)) != nil:
				result = l.Base(arg)
			default:
				result = expanded(arg)
			}
			f.Operands(v)[i] = result
		}
		return v
	})
	for _, phi := range phis {
		// All entries for one block must stay equal.
		byBlock := map[ir.Value]ir.Value{}
		for i := 0; i < len(f.Operands(phi)); i += 2 {
			arg, from := f.Operands(phi)[i], f.Operands(phi)[i+1]
			if !arg.IsConst() || !l.needsExpansion(l.Const(arg)) {
				continue
			}
			if byBlock[from] == 0 {
				l.Before(f, from.Block(), func() { byBlock[from] = expanded(arg) })
			}
			f.Operands(phi)[i] = byBlock[from]
		}
	}
}

func (l *Legalizer) expand(v ir.Value, made map[ir.Value]ir.Value) ir.Value {
	if !v.IsConst() || !l.needsExpansion(l.Const(v)) {
		return v
	}
	c := l.Const(v)
	if c.Kind == ir.ConstGlobal {
		return l.expand(c.Global.Init, made)
	}
	if made[v] == 0 {
		operands := make([]ir.Value, len(c.Elems))
		for i, elem := range c.Elems {
			operands[i] = l.expand(elem, made)
		}
		in := ir.Inst{Op: ir.Construct, Type: c.Type}
		if c.Kind == ir.ConstExpr {
			in = c.Expr.Inst(c.Type)
		}
		made[v] = l.Emit(in, operands...)
	}
	return made[v]
}
