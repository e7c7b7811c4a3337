package legalize

import "github.com/llspv/llspv/internal/ir"

// needsOtherForm reports whether forms has work on an instruction that is no integer arithmetic.
func (l *Legalizer) needsOtherForm(f *ir.Func, in *ir.Inst, args []ir.Value) bool {
	operand := func(i int) ir.Type { return l.Module.TypeIn(f, args[i]) }
	switch in.Op {
	case ir.Select:
		info := l.Info(in.Type)
		return info.Traits&ir.HasHandle != 0 || info.IsAggregate() && l.T.Version < 4
	case ir.ICmp:
		return l.Scalar(operand(0)) == ir.I1 && !in.Pred().IsEquality() || l.Kind(operand(0)) == ir.KindTarget
	case ir.Switch:
		return operand(0) == ir.I1
	case ir.ExtractElement, ir.InsertElement:
		return operand(len(args)-1) == ir.I1
	case ir.AddrSpaceCast:
		return l.castsConstant(operand(0), in.Type)
	case ir.FPToUI, ir.FPToSI:
		return l.Scalar(in.Type) == ir.I1
	case ir.PtrToInt, ir.IntToPtr, ir.Bitcast:
		return in.Type != operand(0) && (l.Info(in.Type).Traits|l.Info(operand(0)).Traits)&(ir.HasBool|ir.HasHandle) != 0
	}
	return false
}

// forms rewrites what SPIR-V does not do with bools, handles and aggregates.
func (l *Legalizer) forms(f *ir.Func) {
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if in.Op.IsIntBinary() && !in.Op.IsBitwise() && l.Scalar(in.Type) == ir.I1 {
			switch in.Op {
			case ir.Add, ir.Sub:
				return l.Xor(args[0], args[1])
			case ir.Mul:
				return l.And(args[0], args[1])
			case ir.URem, ir.SRem:
				return l.Zero(in.Type)
			}
			return args[0] // the only divisor is one, and the only shift is by zero
		}
		if !l.needsOtherForm(f, in, args) {
			return v
		}
		switch in.Op {
		case ir.AddrSpaceCast:
			l.CastsConstants.Store(true)
			return v
		case ir.Select:
			return l.selectByBranch(v, in, args)
		case ir.ICmp:
			return l.Compare(in.Pred(), l.asNumber(args[0], in.Pred().IsSigned()), l.asNumber(args[1], in.Pred().IsSigned()))
		case ir.Switch, ir.ExtractElement, ir.InsertElement:
			for i, arg := range args {
				if l.TypeOf(arg) == ir.I1 && (in.Op == ir.Switch || i == len(args)-1) {
					number := l.asNumber(arg, false)
					f.Operands(v)[i] = number
				}
			}
			return v
		}
		return l.castByNumber(in.Op, args[0], in.Type)
	})
}

func (l *Legalizer) selectByBranch(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	if l.T.IsLogical() && l.Info(in.Type).Traits&ir.HasHandle != 0 {
		return v // package logical makes numbers of handles
	}
	return l.If(args[0], func() ir.Value { return args[1] }, func() ir.Value { return args[2] })
}

// asNumber is a bool or a handle as an integer. Old IR treats handles as pointers, whose bits only memory shows.
func (l *Legalizer) asNumber(x ir.Value, signed bool) ir.Value {
	if l.Kind(l.TypeOf(x)) == ir.KindTarget {
		return l.Load(l.SizeType(), l.Stored(x), l.Natural(l.SizeType()))
	}
	return l.Resize(x, ir.I32, signed)
}

func (l *Legalizer) castByNumber(op ir.Op, x ir.Value, t ir.Type) ir.Value {
	switch from := l.TypeOf(x); {
	case l.Kind(t) == ir.KindTarget:
		if op == ir.IntToPtr {
			x = l.Fit(x, l.SizeType())
		}
		return l.Load(t, l.Stored(x), l.Natural(l.TypeOf(x)))
	case l.Kind(from) == ir.KindTarget && op == ir.Bitcast:
		return l.Load(t, l.Stored(x), l.Natural(from))
	case l.Kind(from) == ir.KindTarget:
		return l.Fit(l.asNumber(x, false), t)
	case op == ir.IntToPtr:
		return l.Cast(op, l.asNumber(x, false), t)
	}
	return l.Fit(l.Cast(op, x, l.Like(t, ir.I32)), t)
}
