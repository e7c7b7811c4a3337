package emit

import (
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pointee"
	"github.com/llspv/llspv/internal/spirv"
)

// friendly writes an ir.SPIRV instruction.
func (e *emitter) friendly(v ir.Value, in *ir.Inst, args []ir.Value) {
	op := in.SPIRV()
	var few [12]spirv.Word
	switch {
	case op == spirv.OpSpecConstant || op == spirv.OpSpecConstantComposite || op == spirv.OpConstantSampler:
		e.same(v, in, e.namedConstant(in, args))
		return
	case op == spirv.OpGenericCastToPtrExplicit:
		e.result(v, in, op, e.address(args[0], pointee.Of(e.Module, in.Type)), spirv.Word(e.storage(e.Space(in.Type))))
		return
	case op == spirv.OpAbortKHR && len(args) == 1:
		few[0] = e.valueType(e.typeOf(args[0]))
		e.w.Emit(op, few[0], e.operand(args[0]))
		e.ended = true
		return
	}
	info := op.Info()
	words := e.appendOperands(few[:0], info, args)
	if info.Class == spirv.ClassAtomic && in.Type != ir.Void {
		e.requireAtomic(op, in.Type)
	} else if op == spirv.OpAtomicStore {
		e.requireAtomic(op, e.typeOf(args[3]))
	}
	if info.HasResult() {
		e.result(v, in, op, words...)
	} else {
		e.w.Emit(op, words...)
		e.ended = op == spirv.OpKill || op == spirv.OpTerminateInvocation
	}
}

// appendOperands adds each argument as an id or as a literal, as the grammar says.
func (e *emitter) appendOperands(words []spirv.Word, info *spirv.Instruction, args []ir.Value) []spirv.Word {
	cursor := spirv.Walk(info.Arguments())
	for i, arg := range args {
		kind := cursor.Next()
		if kind == 0 {
			diag.Fail(e.Pos, "%s has too many operands", info.Name)
		}
		if kind.Category() == spirv.CategoryId {
			if f := e.FuncOf(arg); f != nil && info.Op.Set() == spirv.Core {
				words = append(words, e.globalID(f.Global))
			} else {
				words = append(words, e.operand(arg))
			}
			continue
		}
		literal, ok := e.Unsigned(arg)
		if !ok {
			diag.Refuse(e.Pos, "operand %d of %s must be a constant", i+1, info.Name)
		}
		if words = spirv.AppendLiteral(words, uint32(literal)); kind.IsEnum() {
			kind.Each(uint32(literal), cursor.Expect)
		}
	}
	if !cursor.Complete() {
		diag.Fail(e.Pos, "%s lacks an operand", info.Name)
	}
	return words
}

// namedConstant declares a constant that the IR has as a call.
func (e *emitter) namedConstant(in *ir.Inst, args []ir.Value) spirv.ID {
	op, t := in.SPIRV(), e.valueType(in.Type)
	if op != spirv.OpSpecConstant {
		return e.w.Declare(op, t, e.appendOperands(nil, op.Info(), args)...)
	}
	number, ok := e.Unsigned(args[0])
	if !ok || !args[1].IsConst() || e.Const(args[1]).Kind > ir.ConstFloat {
		diag.Refuse(in.Pos, "a specialization constant's id and default must be constant numbers")
	}
	var d spirv.Draft
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationSpecId, spirv.AppendLiteral(nil, uint32(number))...)
	switch {
	case in.Type != ir.I1:
		return e.w.DeclareDraft(&d, op, t, e.appendNumber(nil, e.Const(args[1]))...)
	case e.IsZero(args[1]):
		return e.w.DeclareDraft(&d, spirv.OpSpecConstantFalse, t)
	}
	return e.w.DeclareDraft(&d, spirv.OpSpecConstantTrue, t)
}
