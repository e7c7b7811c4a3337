package ir

import (
	"fmt"
	"slices"
	"strings"
)

func (p *printer) attachments(separator string, attached Attachments) (text string) {
	for _, a := range attached {
		text += separator + "!" + a.Kind + " " + p.meta(a.Node)
	}
	return text
}

func (p *printer) location(loc Loc) string {
	return p.nodeText(&Node{Kind: DILocation, Ops: loc.fields(nil)})
}

func (p *printer) meta(ref Meta) string {
	switch n := p.Node(ref); {
	case ref.IsString():
		return "!" + quote(p.Text(ref))
	case ref.Const() != 0:
		return p.typed(ref.Const())
	case n.Kind == 0 || n.Kind == OtherNode:
		return "null"
	case n.Kind == DIExpression:
		return p.nodeText(n)
	}
	if _, known := p.numbers[ref]; !known {
		p.numbers[ref] = len(p.queue)
		p.queue = append(p.queue, ref)
	}
	return fmt.Sprintf("!%d", p.numbers[ref])
}

func (p *printer) allMetadata() {
	for _, named := range p.Named {
		p.line("!%s = !{%s}", named.Name, list(mapped(named.Nodes, p.meta)))
	}
	for i := 0; i < len(p.queue); i++ {
		n := p.Node(p.queue[i])
		p.line("!%d = %s%s", i, when(n.Distinct, "distinct "), p.nodeText(n))
	}
}

func (p *printer) nodeText(n *Node) string {
	switch n.Kind {
	case Tuple:
		return "!{" + list(mapped(n.Ops, func(op uint64) string { return p.meta(Meta(op)) })) + "}"
	case DIExpression:
		return "!DIExpression(" + list(mapped(n.Ops, func(op uint64) string { return fmt.Sprint(op) })) + ")"
	}
	var fields []string
	for _, op := range n.Ops {
		if f := Field(op >> fieldShift); f != FieldRest {
			name := FieldNames[f]
			if f == FieldTag && (n.Kind == DIMacro || n.Kind == DIMacroFile) {
				name = "type"
			}
			fields = append(fields, name+": "+p.field(n, f))
		}
	}
	// LLVM wants these spelled out even when they are empty.
	for _, f := range requiredFields[n.Kind] {
		if n.Int(f) == 0 {
			fields = append(fields, FieldNames[f]+": "+when(f == FieldBaseType || f == FieldTypes, "null")+
				when(f == FieldDirectory || f == FieldFilename, `""`)+when(f == FieldLanguage, "DW_LANG_C")+when(f == FieldIsDefinition, "false"))
		}
	}
	return "!" + NodeKindNames[n.Kind] + "(" + list(fields) + ")"
}

var requiredFields = [OtherNode][]Field{DIDerivedType: {FieldBaseType}, DISubroutineType: {FieldTypes},
	DIFile: {FieldFilename, FieldDirectory}, DICompileUnit: {FieldLanguage}, DIGlobalVariable: {FieldIsDefinition}}

func (p *printer) field(n *Node, f Field) string {
	value := n.Int(f)
	ref := Meta(value)
	switch {
	case f == FieldAddressSpace:
		return fmt.Sprint(value - 1)
	case f.IsBool():
		return "true"
	case f == FieldSPFlags:
		symbols := slices.DeleteFunc(slices.Clone(Symbols[:]), func(s Symbol) bool {
			return !strings.HasPrefix(s.Name, "DISPFlag") || value&s.Value == 0
		})
		return strings.Join(append(mapped(symbols, func(s Symbol) string { return s.Name }), "0"), " | ")
	case !f.IsRef():
		return fmt.Sprint(value)
	case ref.IsString() && n.Kind != DITemplateValueParameter || f == FieldName:
		return quote(p.Text(ref))
	case ref.Const() != 0 && (n.Kind == DISubrange || n.Kind == DIEnumerator):
		if n.Int(FieldIsUnsigned) != 0 {
			return p.Const(ref.Const()).Big().String()
		}
		return p.constant(ref.Const())
	}
	return p.meta(ref)
}
