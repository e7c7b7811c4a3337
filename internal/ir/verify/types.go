package verify

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

func (v *Verifier) typeOf(value ir.Value) ir.Type {
	if insts := v.f.Insts; int(value) < len(insts) && !v.Typed {
		return insts[value].Type
	}
	return v.opaque(v.TypeIn(v.f, value))
}

// opaque is a pointer type without its pointee.
func (v *Verifier) opaque(t ir.Type) ir.Type {
	if v.Typed && v.Kind(t) == ir.KindPointer {
		return v.Pointer(v.Space(t))
	}
	return t
}

func (v *Verifier) expect(value ir.Value, t ir.Type) {
	if is := v.typeOf(value); is != t && is != v.opaque(t) {
		v.fail("an operand has type %s where %s is needed", v.TypeName(is), v.TypeName(t))
	}
}

// require reports the instruction's types unless ok.
func (v *Verifier) require(ok bool, in *ir.Inst, args []ir.Value) {
	if !ok {
		v.fail("%v cannot take %s and give %s", in.Op, v.SpellTypes(v.f, args), v.TypeName(in.Type))
	}
}

func (v *Verifier) isFloat(t ir.Type) bool {
	kind := v.ScalarKind(t)
	return kind == ir.KindFloat || kind == ir.KindForeign
}

func (v *Verifier) isInt(t ir.Type) bool { return t == ir.I32 || v.ScalarKind(t) == ir.KindInt }

func (v *Verifier) instruction(in *ir.Inst, args []ir.Value) {
	if v.Typed {
		v.plain = *in
		in, v.plain.Type = &v.plain, v.opaque(in.Type)
	}
	switch op := in.Op; {
	case op.IsBinary() || op == ir.FNeg:
		for _, arg := range args {
			v.expect(arg, in.Type)
		}
		v.require(op.IsIntBinary() && v.isInt(in.Type) || !op.IsIntBinary() && v.isFloat(in.Type), in, args)
	case op.IsCast():
		v.require(v.castFits(op, v.typeOf(args[0]), in.Type), in, args)
	case op.IsTerminator():
		v.terminator(in, args)
	case op == ir.GEP:
		v.gep(in, args)
	case op.Computes() || op == ir.Construct:
		v.require(v.valueFits(in, args), in, args)
	case op.IsMemory():
		v.require(v.memoryFits(in, args), in, args)
		if in.Order != ir.NotAtomic {
			v.ordering(in)
		}
	case op == ir.Call:
		v.call(in, args)
	case op == ir.CallIntrinsic:
		if !v.intrinsicFits(in, args) {
			v.fail("llvm.%v cannot take %s and give %s, or needs a constant", in.Intrinsic(), v.SpellTypes(v.f, args), v.TypeName(in.Type))
		}
	case op == ir.Converge:
		v.expect(args[0], ir.Token)
	}
}

// intrinsicCall is all of a call that decides whether it fits, if it has few arguments.
type intrinsicCall struct {
	id     ir.Intrinsic
	count  uint16
	result ir.Type
	args   [3]ir.Type
}

// intrinsicFits spares a run of like calls the match.
func (v *Verifier) intrinsicFits(in *ir.Inst, args []ir.Value) bool {
	last, signature := &v.fitting, in.Intrinsic().Signature()
	same := last.id == in.Intrinsic() && int(last.count) == len(args) && last.result == in.Type
	for i := 0; same && i < len(args); i++ {
		same = last.args[i] == v.TypeIn(v.f, args[i])
	}
	if same || !v.Fits(signature, v.f, in.Type, args) {
		return same
	}
	if len(args) <= len(last.args) && !signature.NeedsConstant() {
		*last = intrinsicCall{id: in.Intrinsic(), count: uint16(len(args)), result: in.Type}
		for i, arg := range args {
			last.args[i] = v.TypeIn(v.f, arg)
		}
	}
	return true
}

func (v *Verifier) castFits(op ir.Op, from, to ir.Type) bool {
	fromPointer, toPointer := v.ScalarKind(from) == ir.KindPointer, v.ScalarKind(to) == ir.KindPointer
	if op == ir.Bitcast {
		switch {
		case v.Kind(from) == ir.KindTarget || v.Kind(to) == ir.KindTarget:
			return v.sized(from) && v.sized(to) && v.Info(from).Size == v.Info(to).Size
		case fromPointer || toPointer:
			return v.Scalar(from) == v.Scalar(to) && v.TotalBits(from) == v.TotalBits(to)
		}
		return v.TotalBits(from) == v.TotalBits(to) && v.TotalBits(to) != 0
	}
	if v.Lanes(from) != v.Lanes(to) {
		return false
	}
	switch op {
	case ir.Trunc:
		return v.isInt(from) && v.isInt(to) && v.Bits(from) > v.Bits(to)
	case ir.ZExt, ir.SExt:
		return v.isInt(from) && v.isInt(to) && v.Bits(from) < v.Bits(to)
	case ir.FPTrunc:
		return v.isFloat(from) && v.isFloat(to) && v.Bits(from) > v.Bits(to)
	case ir.FPExt:
		return v.isFloat(from) && v.isFloat(to) && v.Bits(from) < v.Bits(to)
	case ir.FPToUI, ir.FPToSI:
		return v.isFloat(from) && v.isInt(to)
	case ir.UIToFP, ir.SIToFP:
		return v.isInt(from) && v.isFloat(to)
	case ir.PtrToInt:
		return (fromPointer || v.Kind(from) == ir.KindTarget) && v.isInt(to)
	case ir.IntToPtr:
		return v.isInt(from) && (toPointer || v.Kind(to) == ir.KindTarget)
	}
	return fromPointer && toPointer && v.Space(from) != v.Space(to)
}

func (v *Verifier) valueFits(in *ir.Inst, args []ir.Value) bool {
	t := in.Type
	if in.Op == ir.Construct {
		info := v.Info(t)
		for i, arg := range args {
			v.expect(arg, info.Member(uint64(i)))
		}
		return info.Count() == uint64(len(args))
	}
	first := v.typeOf(args[0])
	switch in.Op {
	case ir.ICmp:
		return first == v.typeOf(args[1]) && t == v.Like(first, ir.I1) &&
			(v.isInt(first) || v.ScalarKind(first) == ir.KindPointer || v.Kind(first) == ir.KindTarget)
	case ir.FCmp:
		return first == v.typeOf(args[1]) && t == v.Like(first, ir.I1) && v.isFloat(first)
	case ir.Select:
		return (first == ir.I1 || first == v.Like(t, ir.I1)) && v.typeOf(args[1]) == t && v.typeOf(args[2]) == t && v.sized(t)
	case ir.Freeze:
		return first == t && v.sized(t)
	case ir.ExtractElement:
		return v.Lanes(first) > 0 && t == v.Scalar(first) && v.Kind(v.typeOf(args[1])) == ir.KindInt
	case ir.InsertElement:
		return v.Lanes(t) > 0 && first == t && v.typeOf(args[1]) == v.Scalar(t) && v.Kind(v.typeOf(args[2])) == ir.KindInt
	case ir.Shuffle:
		return v.Lanes(first) > 0 && first == v.typeOf(args[1]) && v.Scalar(t) == v.Scalar(first) && v.Lanes(t) == len(args)-2 &&
			!slices.ContainsFunc(args[2:], func(lane ir.Value) bool {
				return lane.Index() != ir.UndefLane && int(lane.Index()) >= 2*v.Lanes(first)
			})
	case ir.ExtractValue:
		return v.Indexed(first, args[1:]) == t && v.sized(first)
	}
	return first == t && v.Indexed(t, args[2:]) == v.typeOf(args[1]) && v.sized(t)
}

func (v *Verifier) gep(in *ir.Inst, args []ir.Value) {
	base := v.typeOf(args[0])
	if len(args) == 2 && in.Elem().IsNumber() && in.Type == base && v.IsPointer(base) && v.typeOf(args[1]).IsStandardInt() {
		return
	}
	lanes := v.Lanes(base)
	ok := v.ScalarKind(base) == ir.KindPointer && v.Scalar(in.Type) == v.Scalar(base)
	for _, index := range args[1:] {
		if t := v.typeOf(index); t != ir.I64 && t != ir.I32 {
			ok = ok && v.isInt(t) && (v.Lanes(t) == 0 || lanes == 0 || v.Lanes(t) == lanes)
			lanes = max(lanes, v.Lanes(t))
		}
	}
	v.require(ok && v.Lanes(in.Type) == lanes, in, args)
	if len(args) > 1 && (!v.sized(in.Elem()) || v.Indexed(in.Elem(), args[2:]) == 0) {
		v.fail("these indices lead to no member of %s", v.TypeName(in.Elem()))
	}
}

func (v *Verifier) memoryFits(in *ir.Inst, args []ir.Value) bool {
	isPointer := func(arg ir.Value) bool { return v.IsPointer(v.typeOf(arg)) }
	switch t := in.Type; in.Op {
	case ir.Alloca:
		return v.sized(in.Elem()) && v.Kind(v.typeOf(args[0])) == ir.KindInt
	case ir.Load:
		return isPointer(args[0]) && v.sized(t) && (in.Order == ir.NotAtomic || v.canBeAtomic(t))
	case ir.Store:
		t = v.typeOf(args[0])
		return isPointer(args[1]) && v.sized(t) && (in.Order == ir.NotAtomic || v.canBeAtomic(t))
	case ir.CmpXchg:
		t = v.typeOf(args[1])
		return isPointer(args[0]) && v.typeOf(args[2]) == t && v.Info(in.Type).Fields[0] == t && v.canBeAtomic(t) &&
			(v.Kind(v.held(t)) == ir.KindInt || v.Kind(t) == ir.KindPointer)
	case ir.AtomicRMW:
		return isPointer(args[0]) && v.typeOf(args[1]) == t && v.canBeAtomic(t) &&
			(in.RMW() == ir.RMWXchg || in.RMW().IsFloat() && v.isFloat(t) || !in.RMW().IsFloat() && v.isInt(v.held(t)))
	}
	return true
}

func (v *Verifier) canBeAtomic(t ir.Type) bool {
	t = v.held(t)
	bits := v.TotalBits(t)
	return bits >= 8 && bits&(bits-1) == 0
}

func (v *Verifier) ordering(in *ir.Inst) {
	reads := func(o ir.Ordering) bool { return o != ir.Release && o != ir.AcqRel }
	ok := in.Order.IsMonotonic()
	switch in.Op {
	case ir.Load:
		ok = reads(in.Order)
	case ir.Store:
		ok = in.Order != ir.Acquire && in.Order != ir.AcqRel
	case ir.Fence:
		ok = in.Order.Synchronizes()
	case ir.CmpXchg:
		ok = ok && in.FailureOrder().IsMonotonic() && reads(in.FailureOrder())
	}
	if !ok {
		v.fail("%v cannot have this ordering", in.Op)
	}
}

func (v *Verifier) call(in *ir.Inst, args []ir.Value) {
	signature := v.Info(in.Elem())
	count := len(args) - 1
	if count < len(signature.Fields) || count > len(signature.Fields) && !signature.Variadic {
		v.fail("this call has %d arguments, and its type %d parameters", count, len(signature.Fields))
	}
	v.require(v.Kind(v.typeOf(args[0])) == ir.KindPointer && in.Type == signature.Elem, in, args)
	for i, param := range signature.Fields {
		// A handle gets its final type with the pointers, and the call's own type stays as it was.
		if !v.Typed || v.Kind(param) != ir.KindTarget || v.Kind(v.typeOf(args[i+1])) != ir.KindTarget {
			v.expect(args[i+1], param)
		}
	}
}

func (v *Verifier) terminator(in *ir.Inst, args []ir.Value) {
	switch in.Op {
	case ir.Ret:
		if len(args) > 0 {
			v.expect(args[0], v.f.Result)
		} else if v.f.Result != ir.Void {
			v.fail("this function must return %s", v.TypeName(v.f.Result))
		}
	case ir.CondBr:
		v.expect(args[0], ir.I1)
	case ir.Switch:
		t := v.typeOf(args[0])
		v.require(v.Kind(t) == ir.KindInt, in, args[:1])
		v.cases = v.cases[:0]
		for i := 2; i < len(args); i += 2 {
			v.expect(args[i], t)
			if !v.Const(args[i]).Kind.IsInt() {
				v.fail("a case must be an integer")
			}
			v.cases = append(v.cases, args[i])
		}
		slices.Sort(v.cases)
		if len(slices.Compact(v.cases)) != len(args)/2-1 {
			v.fail("this switch has a case twice")
		}
	}
}

// held is the number in a target type with which a pass has given it a sign, and any other type itself.
func (v *Verifier) held(t ir.Type) ir.Type {
	if info := v.Info(t); v.Typed && info.Kind == ir.KindTarget && len(info.Fields) == 1 && len(info.Ints) == 0 {
		return info.Fields[0]
	}
	return t
}
