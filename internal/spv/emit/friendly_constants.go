package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// namedConstant declares a constant that the IR has as a call.
func (e *emitter) namedConstant(in *ir.Inst, args []ir.Value) spirv.ID {
	if op := in.SPIRV(); op != spirv.OpSpecConstant {
		return e.w.Declare(op, e.valueType(in.Type), e.appendOperands(nil, op.Info(), args, nil)...)
	}
	return e.specConstant(in.Type, args[0], args[1])
}

func (e *emitter) specConstant(t ir.Type, specID, byDefault ir.Value) spirv.ID {
	op := spirv.OpSpecConstant
	number, ok := e.Unsigned(specID)
	if !ok || !byDefault.IsConst() || !e.Const(byDefault).Kind.IsNumber() {
		diag.Refuse(e.Pos, "a specialization constant's id and default must be constant numbers")
	}
	var d spirv.Draft
	var value []spirv.Word
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationSpecId, spirv.AppendLiteral(nil, uint32(number))...)
	switch {
	case t != ir.I1:
		value = e.appendNumber(nil, e.Const(byDefault))
	case e.IsZero(byDefault):
		op = spirv.OpSpecConstantFalse
	default:
		op = spirv.OpSpecConstantTrue
	}
	// It stays though nothing uses it, as a host that sets an id that is not there gets an error.
	id := e.w.DeclareDraft(&d, op, e.valueType(t), value...)
	e.w.Keep(id)
	return id
}

// specComposite puts the members together at run time if one of them is computed.
func (e *emitter) specComposite(v ir.Value, in *ir.Inst, args []ir.Value) {
	members, constant := make([]spirv.ID, len(args)), true
	for i, arg := range args {
		members[i] = e.operandAs(arg, e.Info(in.Type).Member(uint64(i)))
		constant = constant && members[i].IsDeclared() && e.GlobalOf(arg) == nil
	}
	if constant {
		e.same(v, in, e.w.Declare(spirv.OpSpecConstantComposite, e.valueType(in.Type), members...))
	} else {
		e.result(v, in, spirv.OpCompositeConstruct, members...)
	}
}
