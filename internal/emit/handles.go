package emit

import (
	"strings"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// handleType declares target("spirv.X", types..., integers...) as OpTypeX with those operands.
func (e *emitter) handleType(t ir.Type) spirv.ID {
	info := e.Info(t)
	name, ok := strings.CutPrefix(info.Name, "spirv.")
	instruction := spirv.Core.Lookup("Type" + name)
	if !ok || instruction == nil || instruction.Op < spirv.OpTypeImage {
		diag.Refuse(e.Pos, "%s has no form in SPIR-V", e.TypeName(t))
	}
	switch instruction.Op {
	case spirv.OpTypeSampledImage, spirv.OpTypeVmeImageINTEL:
		return e.w.Declare(instruction.Op, 0, e.typeID(e.Target("spirv.Image", info.Fields, info.Ints...)))
	case spirv.OpTypeImage:
		if !e.t.Shader {
			e.w.Require(spirv.CapImageBasic, "an image")
		}
		if len(info.Ints) == 7 && info.Ints[6] == 2 {
			e.w.Require(spirv.CapImageReadWrite, "an image that is read and written")
		}
	}
	var words []spirv.Word
	cursor := spirv.Walk(instruction.Arguments())
	for _, field := range info.Fields {
		if kind := cursor.Next(); kind == 0 || kind.Category() != spirv.CategoryId {
			diag.Fail(e.Pos, "%s has too many types", e.TypeName(t))
		}
		words = append(words, e.typeID(field))
	}
	for _, n := range info.Ints {
		switch kind := cursor.Next(); {
		case kind == 0:
			diag.Fail(e.Pos, "%s has too many numbers", e.TypeName(t))
		case kind.Category() == spirv.CategoryId:
			words = append(words, e.word(n))
		default:
			words = spirv.AppendLiteral(words, n)
		}
	}
	if !cursor.Complete() {
		diag.Fail(e.Pos, "%s lacks a parameter", e.TypeName(t))
	}
	return e.w.Declare(instruction.Op, 0, words...)
}

// handleHasNull reports whether OpConstantNull can be of the target type of that name.
func handleHasNull(name string) bool {
	switch name {
	case "spirv.Event", "spirv.DeviceEvent", "spirv.Queue", "spirv.ReserveId", "spirv.CooperativeMatrixKHR":
		return true
	}
	return false
}
