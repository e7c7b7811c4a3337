package emit

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// functionPointer is the address of f as a constant of the pointer type t.
func (e *emitter) functionPointer(f *ir.Func, t ir.Type) spirv.ID {
	if !e.t.Has(spirv.CapFunctionPointersINTEL) {
		spirv.MissingExtension(e.Pos, "the address of a function", spirv.INTEL_function_pointers).Raise()
	}
	if e.current != nil {
		e.current.callees = append(e.current.callees, int32(f.Index))
	}
	return e.w.Declare(spirv.OpConstantFunctionPointerINTEL, e.typeID(t), e.globalID(f.Global))
}

// indirectCall writes a call through a pointer, or of inline assembly.
func (e *emitter) indirectCall(v ir.Value, in *ir.Inst, args []ir.Value) {
	if args[0].IsConst() && e.Const(args[0]).Kind == ir.ConstAsm {
		spirv.MissingExtension(e.Pos, "inline assembly", spirv.INTEL_inline_assembly).Raise()
	}
	if !e.t.Has(spirv.CapFunctionPointersINTEL) {
		spirv.MissingExtension(e.Pos, "an indirect call", spirv.INTEL_function_pointers).Raise()
	}
	words := []spirv.Word{e.address(args[0], in.Elem())}
	for i, t := range e.Info(in.Elem()).Fields {
		words = append(words, e.operandAs(args[i+1], t))
	}
	e.result(v, in, spirv.OpFunctionPointerCallINTEL, words...)
}

func (e *emitter) variableLengthArray(v ir.Value, in *ir.Inst, count ir.Value) {
	e.decorateAlignment(e.w.Open(), e.result(v, in, spirv.OpVariableLengthArrayINTEL, e.operand(count)), in.Align)
}
