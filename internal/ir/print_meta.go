package ir

import (
	"fmt"
	"slices"
	"strings"
)

func (p *printer) attachments(separator string, attached Attachments) (text string) {
	for _, a := range attached {
		if !p.IsNull(a.Node) {
			text += separator + "!" + metadataName(a.Kind) + " " + p.meta(a.Node)
		}
	}
	return text
}

// metadataName escapes what a kind or a list's name cannot hold, as it has no quotes.
func metadataName(name string) (text string) {
	for i, c := range []byte(name) {
		if strings.IndexByte(nameLetters, c) < 0 || i == 0 && c >= '0' && c <= '9' {
			text += fmt.Sprintf("\\%02X", c)
		} else {
			text += string(c)
		}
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
	case p.IsNull(ref):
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
		p.line("!%s = !{%s}", metadataName(named.Name), list(mapped(named.Nodes, p.meta)))
	}
	for i := 0; i < len(p.queue); i++ {
		n := p.PortableNode(p.Node(p.queue[i]))
		p.line("!%d = %s%s", i, when(n.Distinct, "distinct "), p.nodeText(&n))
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
	for _, required := range &requiredFields {
		if required.kind == n.Kind && n.Int(required.field) == 0 {
			fields = append(fields, FieldNames[required.field]+": "+required.empty)
		}
	}
	return "!" + NodeKindNames[n.Kind] + "(" + list(fields) + ")"
}

// requiredFields are those that LLVM wants spelled out even when they are empty.
var requiredFields = [...]struct {
	kind  NodeKind
	field Field
	empty string
}{{DIDerivedType, FieldBaseType, "null"}, {DISubroutineType, FieldTypes, "null"}, {DIFile, FieldFilename, `""`},
	{DIFile, FieldDirectory, `""`}, {DIGlobalVariable, FieldIsDefinition, "false"}, {DISubprogram, FieldSPFlags, "0"},
	{DILexicalBlockFile, FieldDiscriminator, "0"}, {DINamespace, FieldScope, "null"}, {DIModule, FieldScope, "null"},
	{DIModule, FieldName, `""`}, {DITemplateTypeParameter, FieldType, "null"}, {DITemplateValueParameter, FieldValue, "null"},
	{DIEnumerator, FieldName, `""`}, {DIEnumerator, FieldValue, "0"}, {DIImportedEntity, FieldScope, "null"},
	{DIMacro, FieldName, `""`}, {DICommonBlock, FieldScope, "null"}, {DILabel, FieldLine, "0"}, {DILabel, FieldFile, "null"}}

// symbol spells a number by the name that has the prefix, if there is one.
func symbol(prefix string, value uint64) string {
	for _, s := range &Symbols {
		if s.Value == value && strings.HasPrefix(s.Name, prefix) {
			return s.Name
		}
	}
	return fmt.Sprint(value)
}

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
	case f == FieldTag && n.Kind != DIMacro && n.Kind != DIMacroFile:
		return symbol("DW_TAG_", value)
	case f == FieldEncoding:
		return symbol("DW_ATE_", value)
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
