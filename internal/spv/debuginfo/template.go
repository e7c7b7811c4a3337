package debuginfo

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Drivers that derive from llvm-spirv have the numbers of DebugTypeTemplateTemplateParameter and
// DebugTypeTemplateParameterPack the other way round, and crash on them. Neither is written.

// retainTemplate leaves the parameters for later. Nothing names a DebugTypeTemplate, so it is in no cycle.
func (d *definer) retainTemplate(ref ir.Meta, n *ir.Node) {
	if d.list(n, ir.FieldTemplateParams).Len() > 0 {
		d.later(task{ref, template})
	}
}

func (d *definer) template(ref ir.Meta, n *ir.Node) {
	type argument struct {
		name      string
		parameter *ir.Node
		typ       spirv.ID
	}
	var arguments []argument
	for element := range d.list(n, ir.FieldTemplateParams).Elements {
		// Each argument in a pack has the pack's name.
		parameter, inside := d.m.Node(element), slices.Values([]ir.Meta{element})
		if parameter.Int(ir.FieldTag) == ir.TagTemplateParameterPack {
			inside = d.list(parameter, ir.FieldValue).Elements
		}
		for each := range inside {
			d.m.Charge(n.Pos, 1)
			if p := d.m.Node(each); (p.Kind == ir.DITemplateTypeParameter || p.Kind == ir.DITemplateValueParameter) && len(arguments) < maxList {
				arguments = append(arguments, argument{d.m.Text(parameter.Ref(ir.FieldName)), p, d.argumentType(p)})
			}
		}
	}
	source, zero := d.source(n, 0, 0), d.number(0)
	if d.isBlocked() {
		return
	}
	words := []spirv.Word{d.id(task{node: ref})}
	for _, a := range arguments {
		value, ok := d.valueOf(a.parameter.Ref(ir.FieldValue), d.sizeOf(a.parameter.Ref(ir.FieldType)))
		if !ok {
			value = d.none()
		}
		words = append(words, d.emit(spirv.DebugTypeTemplateParameter, d.text(a.name), a.typ, value, source, zero, zero))
	}
	d.write(spirv.DebugTypeTemplate, words...)
}

func (d *definer) argumentType(parameter *ir.Node) spirv.ID {
	if parameter.Int(ir.FieldTag) == ir.TagTemplateTemplateParam {
		return d.unspecified(d.m.Text(parameter.Ref(ir.FieldValue)))
	}
	return d.typeIn(parameter, ir.FieldType)
}
