package bitcode

import (
	"github.com/llspv/llspv/internal/ir"
)

const (
	metaValue            = 2
	metaTuple            = 3
	metaName             = 4
	metaDistinctTuple    = 5
	metaKind             = 6
	metaLocation         = 7
	metaNamed            = 10
	metaEnumerator       = 14
	metaExpression       = 29
	metaStrings          = 35
	metaGlobalAttachment = 36
	metaIndexOffset      = 38
	metaIndex            = 39
	metaArgList          = 46
)

// nodeFormat says which field each operand of a record is, after the first, which holds flags.
type nodeFormat struct {
	kind ir.NodeKind
	// sizeIsMetadata is the flag that says that size and offset are references and not numbers.
	sizeIsMetadata uint64
	fields         []ir.Field
}

const (
	tag, name, file, line, column = ir.FieldTag, ir.FieldName, ir.FieldFile, ir.FieldLine, ir.FieldColumn
	scope, typ, base, flags, size = ir.FieldScope, ir.FieldType, ir.FieldBaseType, ir.FieldFlags, ir.FieldSize
)

var nodeFormats = [...]nodeFormat{
	12: {ir.OtherNode, 0, nil},
	13: {ir.DISubrange, 0, []ir.Field{ir.FieldCount, ir.FieldLowerBound, ir.FieldUpperBound}},
	15: {ir.DIBasicType, 2, []ir.Field{tag, name, size, 0, ir.FieldEncoding, flags}},
	16: {ir.DIFile, 0, []ir.Field{ir.FieldFilename, ir.FieldDirectory, 0, 0, ir.FieldSource}},
	17: {ir.DIDerivedType, 2, []ir.Field{tag, name, file, line, scope, base, size, 0, ir.FieldOffset, flags,
		ir.FieldExtraData, ir.FieldAddressSpace}},
	18: {ir.DICompositeType, 4, []ir.Field{tag, name, file, line, scope, base, size, 0, ir.FieldOffset, flags,
		ir.FieldElements, 0, 0, ir.FieldTemplateParams, ir.FieldIdentifier}},
	19: {ir.DISubroutineType, 0, []ir.Field{flags, ir.FieldTypes}},
	20: {ir.DICompileUnit, 0, []ir.Field{ir.FieldLanguage, file, ir.FieldProducer, ir.FieldIsOptimized, ir.FieldCommandLine, 0, 0,
		ir.FieldEmissionKind, ir.FieldEnums, ir.FieldRetainedTypes, 0, ir.FieldGlobals, ir.FieldImports, 0, ir.FieldMacros}},
	21: {ir.DISubprogram, 0, []ir.Field{scope, name, ir.FieldLinkageName, file, line, typ, ir.FieldScopeLine, 0, ir.FieldSPFlags, 0,
		flags, ir.FieldUnit, ir.FieldTemplateParams, ir.FieldDeclaration, ir.FieldRetainedNodes}},
	22: {ir.DILexicalBlock, 0, []ir.Field{scope, file, line, column}},
	23: {ir.DILexicalBlockFile, 0, []ir.Field{scope, file, ir.FieldDiscriminator}},
	24: {ir.DINamespace, 0, []ir.Field{scope, name}},
	25: {ir.DITemplateTypeParameter, 0, []ir.Field{name, typ}},
	26: {ir.DITemplateValueParameter, 0, []ir.Field{tag, name, typ, 0, ir.FieldValue}},
	27: {ir.DIGlobalVariable, 0, []ir.Field{scope, name, ir.FieldLinkageName, file, line, typ, ir.FieldIsLocal,
		ir.FieldIsDefinition, ir.FieldDeclaration, ir.FieldTemplateParams}},
	28: {ir.DILocalVariable, 0, []ir.Field{scope, name, file, line, typ, ir.FieldArg, flags}},
	30: {ir.OtherNode, 0, nil},
	31: {ir.DIImportedEntity, 0, []ir.Field{tag, scope, ir.FieldEntity, line, name, file}},
	32: {ir.DIModule, 0, []ir.Field{file, scope, name, 0, 0, 0, line}},
	33: {ir.DIMacro, 0, []ir.Field{tag, line, name, ir.FieldValue}},
	34: {ir.DIMacroFile, 0, []ir.Field{tag, line, file, ir.FieldNodes}},
	37: {ir.DIGlobalVariableExpression, 0, []ir.Field{ir.FieldVar, ir.FieldExpr}},
	40: {ir.DILabel, 0, []ir.Field{scope, name, file, line}},
	41: {ir.DIStringType, 2, []ir.Field{tag, name, 0, 0, 0, size, 0, ir.FieldEncoding}},
	44: {ir.DICommonBlock, 0, []ir.Field{scope, ir.FieldDeclaration, name, file, line}},
	45: {ir.DIGenericSubrange, 0, []ir.Field{ir.FieldCount, ir.FieldLowerBound, ir.FieldUpperBound}},
	47: {ir.DIAssignID, 0, nil},
	48: {ir.DISubrangeType, 2, []ir.Field{name, file, line, scope, size, 0, flags, base, ir.FieldLowerBound, ir.FieldUpperBound}},
	49: {ir.DIFixedPointType, 2, []ir.Field{tag, name, size, 0, ir.FieldEncoding, flags}},
}

// metadataValue is the entry with that number: metadata as an operand, or a value of the function.
func (p *parser) metadataValue(id uint64) ir.Value {
	if id < uint64(len(p.metadata)) {
		return p.metadata[id]
	}
	if id-uint64(len(p.metadata)) >= uint64(len(p.localMetadata)) {
		p.malformed("metadata %d is not defined", id)
	}
	return p.localMetadata[id-uint64(len(p.metadata))]
}

// meta is the metadata with that number.
func (p *parser) meta(id uint64) ir.Meta {
	if v := p.metadataValue(id); v.IsMeta() {
		return v.Meta()
	}
	return 0
}

func (p *parser) nextMetadata() uint64 { return uint64(len(p.metadata) + len(p.localMetadata)) }

// reference takes a number plus one, or zero for null. Only nodes are named before they are defined.
func (p *parser) reference(op uint64) ir.Meta {
	if op == 0 {
		return 0
	}
	if op <= p.nextMetadata() {
		return p.meta(op - 1)
	}
	if p.awaited == nil {
		p.awaited = map[uint64]ir.Meta{}
	}
	if p.awaited[op-1] == 0 {
		p.awaited[op-1] = p.x.ReserveNode()
	}
	return p.awaited[op-1]
}

func (p *parser) defineNode(kind ir.NodeKind, distinct bool, ops []uint64) {
	var ref ir.Meta
	if len(p.awaited) > 0 {
		ref = p.awaited[p.nextMetadata()]
	}
	if ref == 0 {
		ref = p.x.ReserveNode()
	} else {
		delete(p.awaited, p.nextMetadata())
	}
	*p.x.Node(ref) = p.x.MakeNode(kind, distinct, ops)
	p.localMetadata = append(p.localMetadata, ref.Value())
}

func (p *parser) metadataBlock(b block) {
	var name string
	p.read(b, func() {
		switch p.code {
		case metaStrings:
			p.metadataStrings()
		case metaValue:
			v := p.valueByID(p.op(1))
			if v.IsConst() {
				v = ir.MetaOf(v).Value()
			}
			p.localMetadata = append(p.localMetadata, v)
		case metaArgList:
			// SPIR-V describes a variable by one value, so a list of several is no description.
			only := ir.Meta(0).Value()
			if len(p.ops) == 1 {
				only = p.metadataValue(p.ops[0])
			}
			p.localMetadata = append(p.localMetadata, only)
		case metaName:
			name = textOf(p.ops)
		case metaNamed, metaGlobalAttachment:
			p.moduleMetadata(name)
		case metaKind, metaIndexOffset, metaIndex:
		default:
			p.node()
		}
	}, nil)
	if len(p.awaited) > 0 {
		p.malformed("metadata names a node that is not defined")
	}
}

func (p *parser) moduleMetadata(name string) {
	if p.f != nil {
		p.malformed("a function holds metadata of the module")
	}
	if p.code == metaGlobalAttachment {
		if g := p.x.GlobalOf(p.constant(p.op(0))); g != nil {
			g.Attached = append(g.Attached, p.attachments(p.from(1), false)...)
		}
		return
	}
	named := ir.NamedMeta{Name: name}
	p.hasDebugInfo = p.hasDebugInfo || name == "llvm.dbg.cu"
	for _, id := range p.ops {
		named.Nodes = append(named.Nodes, p.reference(id+1))
	}
	p.x.Named = append(p.x.Named, named)
}

type attachmentKind struct {
	name               string
	keptOnInstructions bool
}

// attachmentKind reads the name of one. LLVM numbers them from zero, and has about 40 of its own.
func (p *parser) attachmentKind() {
	const usual = 48
	id, name := p.op(0), textOf(p.from(1))
	if id > max(usual<<4, uint64(len(p.data))/32) {
		p.malformed("a kind of metadata has the number %d", id)
	}
	if missing := int(id) + 1 - len(p.kinds); missing > 0 {
		p.kinds = append(p.kinds, make([]attachmentKind, max(usual, missing))...)
	}
	p.kinds[id] = attachmentKind{name, ir.KeptOnInstructions(name)}
}

// attachments reads pairs of kind and node. They are good until the next call.
func (p *parser) attachments(pairs []uint64, onInstruction bool) ir.Attachments {
	p.attached = p.attached[:0]
	for ; len(pairs) >= 2; pairs = pairs[2:] {
		var kind attachmentKind
		if pairs[0] < uint64(len(p.kinds)) {
			kind = p.kinds[pairs[0]]
		}
		if node := p.meta(pairs[1]); !onInstruction || kind.keptOnInstructions {
			p.attached = append(p.attached, ir.Attachment{Kind: kind.name, Node: node})
		}
	}
	return p.attached
}

// metadataStrings reads a blob of all the lengths, then all the bytes.
func (p *parser) metadataStrings() {
	count, offset := p.op(0), p.op(1)
	if offset > uint64(len(p.blob)) || count > 8*offset/6 {
		p.malformed("the metadata strings lie outside their blob")
	}
	lengths, text := stream{data: padded(p.blob[:offset])}, string(p.blob[offset:])
	for range count {
		length := lengths.vbr(6)
		if length > uint64(len(text)) {
			p.malformed("the metadata strings lie outside their blob")
		}
		p.localMetadata, text = append(p.localMetadata, p.x.MetaString(text[:length]).Value()), text[length:]
	}
}

func (p *parser) node() {
	ops := p.fields[:0]
	set := func(f ir.Field, value uint64) { ops = ir.AppendField(ops, f, value) }
	kind, distinct := ir.Tuple, p.optional(0)&1 != 0
	switch p.code {
	case metaTuple, metaDistinctTuple:
		for _, op := range p.ops {
			ops = append(ops, uint64(p.reference(op)))
		}
		distinct = p.code == metaDistinctTuple
	case metaLocation:
		kind = ir.DILocation
		set(line, p.op(1))
		set(column, p.op(2))
		set(scope, uint64(p.reference(p.op(3)+1)))
		set(ir.FieldInlinedAt, uint64(p.reference(p.op(4))))
	case metaExpression:
		kind, ops = ir.DIExpression, append(ops, p.from(1)...)
	case metaEnumerator:
		kind = ir.DIEnumerator
		value, isUnsigned := signed(p.op(3)), p.op(0)>>1&1
		if spare := 64 - min(p.op(1), 64); isUnsigned == 0 {
			value = value << spare >> spare
		}
		set(ir.FieldIsUnsigned, isUnsigned)
		set(name, uint64(p.reference(p.op(2))))
		set(ir.FieldValue, uint64(ir.MetaOf(p.x.Int(ir.I64, value))))
	default:
		if p.code >= uint64(len(nodeFormats)) || nodeFormats[p.code].kind == 0 {
			p.unknown("metadata record", p.code)
		}
		format := &nodeFormats[p.code]
		kind = format.kind
		for i, f := range format.fields {
			if f != 0 {
				set(f, p.field(format, f, p.optional(i+1)))
			}
		}
	}
	p.fields = ops
	p.defineNode(kind, distinct, ops)
}

func (p *parser) field(format *nodeFormat, f ir.Field, op uint64) uint64 {
	switch {
	case f.IsRef():
		return uint64(p.reference(op))
	case (f == size || f == ir.FieldOffset) && p.optional(0)&format.sizeIsMetadata != 0:
		return p.x.IntOf(p.reference(op))
	case f == ir.FieldLanguage && op>>63 != 0:
		// DWARF 6 numbers the languages anew.
		return map[uint32]uint64{0x14: ir.LangOpenCL, 0x19: ir.LangRust, 0x1c: ir.LangZig, 0x20: ir.LangGLSL, 0x21: ir.LangGLSLES,
			0x22: ir.LangHLSL, 0x23: ir.LangOpenCLCPP, 0x24: ir.LangCPPForOpenCL, 0x25: ir.LangSYCL}[uint32(op)]
	}
	return op
}
