package emit

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// handleType declares target("spirv.X", types..., integers...) as OpTypeX with those operands.
func (e *emitter) handleType(t ir.Type) spirv.ID {
	info := e.Info(t)
	switch info.Name {
	case abi.EncodedType:
		return e.encodedType(t, info)
	case abi.NumberedType:
		return e.numberedType(t, info)
	case abi.ImageType:
		// Nothing has told how it is used.
		if access, _ := abi.AccessOf(e.Module, t); access == abi.UnknownAccess {
			return e.typeID(abi.WithAccess(e.Interner, t, abi.ReadOnly))
		}
	case abi.SizedArrayType:
		return e.sizedArrayType(t, info)
	case abi.SignedImageType:
		return e.typeID(e.Target(abi.ImageType, info.Fields, info.Ints...))
	}
	instruction := abi.DeclaredBy(e.Module, t).Info()
	if instruction.Op == spirv.OpNop {
		diag.Refuse(e.Pos, "%s has no form in SPIR-V", e.TypeName(t))
	}
	if op := instruction.Op; op == spirv.OpTypeSampledImage || op == spirv.OpTypeVmeImageINTEL {
		id := e.w.Declare(op, 0, e.typeID(e.Target(abi.ImageType, info.Fields, info.Ints...)))
		e.checkHandleType(op, t)
		return id
	}
	var types []spirv.ID
	for _, field := range info.Fields {
		if kind := e.Kind(field); kind != ir.KindInt && kind != ir.KindFloat && (kind != ir.KindVoid || instruction.Op != spirv.OpTypeImage) || field == ir.I1 {
			diag.Fail(e.Pos, "%s cannot be made of %s", e.TypeName(t), e.TypeName(field))
		}
		types = append(types, e.valueType(field))
	}
	id := e.w.Declare(instruction.Op, 0, e.appendParameters(types, instruction, t)...)
	e.checkHandleType(instruction.Op, t)
	e.requireForHandle(instruction.Op, info)
	return id
}

// appendParameters adds t's integers to the ids of its types, as constants or as literals.
func (e *emitter) appendParameters(words []spirv.Word, instruction *spirv.Instruction, t ir.Type) []spirv.Word {
	cursor := spirv.Walk(instruction.Arguments())
	for range words {
		if kind := cursor.Next(); kind != spirv.KindIdRef || len(words) > 1 {
			diag.Fail(e.Pos, "%s has too many types", e.TypeName(t))
		}
	}
	for _, n := range e.Info(t).Ints {
		switch kind := cursor.Next(); {
		case kind == 0:
			diag.Fail(e.Pos, "%s has too many numbers", e.TypeName(t))
		case kind.Category() != spirv.CategoryId:
			words = spirv.AppendLiteral(words, n)
		case len(words) == 0:
			diag.Fail(e.Pos, "%s lacks a type", e.TypeName(t))
		default:
			words = append(words, e.wordID(n))
		}
	}
	if !cursor.Complete() {
		diag.Fail(e.Pos, "%s lacks a parameter", e.TypeName(t))
	}
	return words
}

func (e *emitter) requireForHandle(op spirv.Op, info *ir.TypeInfo) {

	switch {
	case op == spirv.OpTypeImage && e.t.IsOpenCL():
		e.w.Require(spirv.CapImageBasic, "an image")
		if len(info.Ints) == 7 && info.Ints[6] == abi.ReadWrite {
			e.w.Require(spirv.CapImageReadWrite, "an image that is read and written")
		}
	case op != spirv.OpTypeCooperativeMatrixKHR:
	case info.Fields[0] == ir.BFloat:
		e.w.Require(spirv.CapBFloat16CooperativeMatrixKHR, "a cooperative matrix of bfloat")
	case e.Bits(info.Fields[0]) == 4 && e.t.Has(spirv.CapInt4TypeINTEL):
		e.w.Require(spirv.CapInt4CooperativeMatrixINTEL, "a cooperative matrix of i4")
	}
}

// encodedType is a scalar, a vector or a cooperative matrix of floats of 8 bits.
func (e *emitter) encodedType(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Fields) != 1 || len(info.Ints) != 1 {
		diag.Refuse(e.Pos, "%s has no form in SPIR-V", e.TypeName(t))
	}
	float, shape := e.w.Declare(spirv.OpTypeFloat, 0, literals([]spirv.Word{8}, info.Ints)...), info.Fields[0]
	switch e.Kind(shape) {
	case ir.KindVector:
		return e.vectorType(float, e.Info(shape).Len)
	case ir.KindTarget:
		e.w.Require(spirv.CapFloat8CooperativeMatrixEXT, "a cooperative matrix of 8-bit floats")
		return e.w.Declare(spirv.OpTypeCooperativeMatrixKHR, 0, e.appendParameters([]spirv.Word{float}, spirv.OpTypeCooperativeMatrixKHR.Info(), shape)...)
	}
	return float
}

// sizedArrayType is an array whose length is a specialization constant.
func (e *emitter) sizedArrayType(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Fields) != 2 || len(info.Ints) != 2 || !info.Fields[1].IsStandardInt() {
		diag.Refuse(e.Pos, "%s has no form in SPIR-V", e.TypeName(t))
	}
	length := e.specConstant(info.Fields[1], e.Word(info.Ints[0]), e.Int(info.Fields[1], int64(info.Ints[1])))
	return e.w.Declare(spirv.OpTypeArray, 0, e.typeID(info.Fields[0]), length)
}

// numberedType declares target("spirv.Type", operands..., opcode, size, alignment).
func (e *emitter) numberedType(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Ints) != 3 || info.Ints[0] > 0xFFFF {
		diag.Fail(e.Pos, "%s must end in an opcode, a size and an alignment", e.TypeName(t))
	}
	op := spirv.Op(info.Ints[0])
	if known := op.Info(); known != nil && !strings.HasPrefix(known.Name, "OpType") {
		diag.Fail(e.Pos, "%v declares no type", op)
	}
	var words []spirv.Word
	for _, field := range info.Fields {
		switch operand := e.Info(field); {
		case e.IsTarget(field, abi.LiteralType):
			words = literals(words, operand.Ints)
		case !e.IsTarget(field, abi.IntegralConstantType):
			words = append(words, e.typeID(field))
		case len(operand.Fields) != 1 || e.Kind(operand.Fields[0]) != ir.KindInt || len(operand.Ints) == 0:
			diag.Fail(e.Pos, "%s must have an integer type and a value", e.TypeName(field))
		default:
			value := int64(operand.Ints[0])
			if len(operand.Ints) > 1 {
				value |= int64(operand.Ints[1]) << 32
			}
			words = append(words, e.constant(e.Int(operand.Fields[0], value)))
		}
	}
	return e.w.Declare(op, 0, words...)
}

// handleHasNull reports whether OpConstantNull can be of the target type of that name.
func handleHasNull(name string) bool {
	switch name {
	case abi.EventType, abi.DeviceEventType, abi.QueueType, abi.ReserveIDType, abi.CooperativeMatrixType:
		return true
	}
	return false
}
