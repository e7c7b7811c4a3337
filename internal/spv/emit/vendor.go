package emit

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
)

// functionPointer is the address of f as a constant of the pointer type t.
func (e *emitter) functionPointer(f *ir.Func, t ir.Type) spirv.ID {
	if !e.t.Has(spirv.CapFunctionPointersINTEL) {
		if abi.IsBlockFunction(f.Name) {
			return e.constant(e.Zero(t))
		}
		e.lackFunctionPointers("the address of a function")
	}
	if f.Index < 0 || f.Intrinsic != 0 {
		diag.Fail(e.Pos, "%s has no address", f.Spelled())
	}
	if e.current != nil {
		e.calls.Add(e.f, callgraph.Call{Callee: f, Addressed: true})
	}
	if !f.IsSigned() {
		diag.New(diag.Bug, e.Pos, "internal error: the address of %s is written before its type is known", f.Spelled()).Raise()
	}
	own := e.PointerTo(e.Space(t), e.FuncType(f.Result, f.ParamTypes(), false))
	id := e.w.Declare(spirv.OpConstantFunctionPointerINTEL, e.typeID(own), e.globalID(f.Global))
	if e.typeID(own) == e.typeID(t) {
		return id
	}
	return e.specOp(spirv.OpBitcast, t, id)
}

func (e *emitter) lackFunctionPointers(what string) {
	e.lackedFunctionPointers.Store(true)
	spirv.MissingExtension(e.Pos, what, spirv.INTEL_function_pointers).Raise()
}

// LackedFunctionPointers reports whether writing failed on a function's address or on an indirect call.
func (m *Module) LackedFunctionPointers() bool { return m.lackedFunctionPointers.Load() }

// indirectCall writes a call through a pointer, or of inline assembly.
func (e *emitter) indirectCall(v ir.Value, in *ir.Inst, args []ir.Value) {
	op, params := spirv.OpFunctionPointerCallINTEL, make([]ir.Type, len(args)-1)
	words := make([]spirv.Word, len(args))
	for i, arg := range args[1:] {
		params[i], words[i+1] = e.typeOf(arg), e.operand(arg)
	}
	switch t := e.FuncType(in.Type, params, false); {
	case args[0].IsConst() && e.Const(args[0]).Kind == ir.ConstAsm:
		op, words[0] = spirv.OpAsmCallINTEL, e.assembly(e.Const(args[0]), t)
	case !e.t.Has(spirv.CapFunctionPointersINTEL):
		e.lackFunctionPointers("an indirect call")
	default:
		words[0] = e.address(args[0], t)
	}
	e.result(v, in, op, words...)
}

// assembly declares inline assembly that is called as a function of type t.
func (e *emitter) assembly(c *ir.Const, t ir.Type) spirv.ID {
	if !e.t.Has(spirv.CapAsmINTEL) {
		spirv.MissingExtension(e.Pos, "inline assembly", spirv.INTEL_inline_assembly).Raise()
	}
	var d spirv.Draft
	if c.Bits != 0 {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationSideEffectsINTEL)
	}
	text, constraints, _ := strings.Cut(c.Data, "\x00")
	machine := e.w.Declare(spirv.OpAsmTargetINTEL, 0, spirv.AppendString(nil, e.t.TripleInForce)...)
	operands := spirv.AppendString(spirv.AppendString([]spirv.Word{e.typeID(t), machine}, text), constraints)
	return e.w.DeclareDraft(&d, spirv.OpAsmINTEL, e.valueType(e.Info(t).Elem), operands...)
}

func (e *emitter) variableLengthArray(v ir.Value, in *ir.Inst, count ir.Value) {
	op, operand := spirv.OpVariableLengthArrayINTEL, e.operand(count)
	if e.untyped {
		// spirv-val rejects OpUntypedVariableLengthArrayINTEL, and the typed one serves as well.
		op, operand = spirv.OpBitcast, e.w.Value(op, e.w.Declare(spirv.OpTypePointer, 0, spirv.Word(spirv.StorageFunction), e.typeID(in.Elem())), operand)
	}
	in.Type = e.PointerTo(0, in.Elem())
	e.decorateAlignment(e.w.Open(), e.result(v, in, op, operand), in.Align)
}

// pointerVector is a vector of pointers to elem, from the array that stands for it everywhere but in a gather or a scatter.
func (e *emitter) pointerVector(array ir.Value, elem ir.Type) spirv.ID {
	e.w.Require(spirv.CapMaskedGatherScatterINTEL, "a vector of pointers")
	info := e.Info(e.typeOf(array))
	held, wanted := e.valueType(info.Elem), e.valueType(e.PointerTo(e.Space(info.Elem), elem))
	if e.untyped { // a vector's lanes must have a pointee
		wanted = e.w.Declare(spirv.OpTypePointer, 0, spirv.Word(e.storage(e.Space(info.Elem))), e.typeID(elem))
	}
	lanes := make([]spirv.ID, info.Len)
	for i := range lanes {
		lanes[i] = e.w.Value(spirv.OpCompositeExtract, held, e.operand(array), spirv.Word(i))
		if held != wanted {
			lanes[i] = e.w.Value(spirv.OpBitcast, wanted, lanes[i])
		}
	}
	return e.w.Value(spirv.OpCompositeConstruct, e.vectorType(wanted, info.Len), lanes...)
}

// typedPointer is a pointer operand for an instruction that takes its type from the pointee, where pointers have none.
func (e *emitter) typedPointer(pointer ir.Value) spirv.ID {
	t := e.typeOf(pointer)
	return e.w.Value(spirv.OpBitcast, e.typedPointerType(t, e.Pointee(t)), e.operand(pointer))
}

func (e *emitter) typedPointerType(pointer, pointee ir.Type) spirv.ID {
	return e.w.Declare(spirv.OpTypePointer, 0, spirv.Word(e.storage(e.Space(pointer))), e.typeID(pointee))
}

// requireForPrintf declares the extension for strings outside the constant space. Another pointer than the format may be for %p.
func (e *emitter) requireForPrintf(args []ir.Value) {
	const relaxed = spirv.EXT_relaxed_printf_string_address_space
	for i, arg := range args {
		if t := e.typeOf(arg); e.IsPointer(t) && e.storage(e.Space(t)) != spirv.StorageUniformConstant && (i == 0 || e.t.Allows(relaxed)) {
			e.w.RequireExtension(relaxed, "a format of printf outside the constant address space")
		}
	}
}
