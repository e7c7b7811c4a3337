package ir

// NodeKind is the kind of a metadata node.
type NodeKind uint8

const (
	Tuple NodeKind = iota + 1
	DIExpression
	DILocation
	DIFile
	DICompileUnit
	DIBasicType
	DIDerivedType
	DICompositeType
	DISubroutineType
	DISubrange
	DIEnumerator
	DISubprogram
	DILexicalBlock
	DILexicalBlockFile
	DINamespace
	DIModule
	DITemplateTypeParameter
	DITemplateValueParameter
	DIGlobalVariable
	DIGlobalVariableExpression
	DILocalVariable
	DIImportedEntity
	DIMacro
	DIMacroFile
	DIStringType
	DIFixedPointType
	DISubrangeType
	DIGenericSubrange
	DICommonBlock
	DILabel
	DIAssignID
	// OtherNode is any kind that says nothing that SPIR-V can hold.
	OtherNode
)

var NodeKindNames = [...]string{"", "", "DIExpression", "DILocation", "DIFile", "DICompileUnit", "DIBasicType",
	"DIDerivedType", "DICompositeType", "DISubroutineType", "DISubrange", "DIEnumerator", "DISubprogram",
	"DILexicalBlock", "DILexicalBlockFile", "DINamespace", "DIModule", "DITemplateTypeParameter",
	"DITemplateValueParameter", "DIGlobalVariable", "DIGlobalVariableExpression", "DILocalVariable", "DIImportedEntity",
	"DIMacro", "DIMacroFile", "DIStringType", "DIFixedPointType", "DISubrangeType", "DIGenericSubrange",
	"DICommonBlock", "DILabel", "DIAssignID"}

// HasFields reports whether a node's operands are fields and their values.
func (k NodeKind) HasFields() bool { return k > DIExpression }

// Field is a field of a DI node. Those that no pass reads have no name here.
type Field uint8

// Fields that hold numbers.
const (
	FieldLine Field = iota + 1
	FieldColumn
	FieldTag // a DW_TAG, or a macro's DW_MACINFO
	FieldFlags
	FieldSPFlags
	FieldSize
	FieldOffset
	FieldEncoding
	FieldLanguage
	FieldArg
	FieldScopeLine
	FieldDiscriminator
	FieldAddressSpace // plus one
	FieldIsLocal
	FieldIsDefinition
	FieldIsOptimized
	FieldIsUnsigned
	FieldEmissionKind
	// FieldRest is a hash of the fields that were skipped, so that nodes stay apart that differ only in those.
	FieldRest
)

// Fields that hold metadata.
const (
	FieldScope Field = iota + 32
	FieldInlinedAt
	FieldName
	FieldLinkageName
	FieldIdentifier
	FieldFile
	FieldFilename
	FieldDirectory
	FieldSource
	FieldProducer
	FieldCommandLine
	FieldType
	FieldBaseType
	FieldTypes
	FieldElements
	FieldTemplateParams
	FieldExtraData
	FieldUnit
	FieldDeclaration
	FieldRetainedNodes
	FieldEnums
	FieldRetainedTypes
	FieldGlobals
	FieldImports
	FieldMacros
	FieldNodes
	FieldEntity
	FieldValue
	FieldCount
	FieldLowerBound
	FieldUpperBound
	FieldVar
	FieldExpr
)

func (f Field) IsRef() bool  { return f >= FieldScope }
func (f Field) IsBool() bool { return f >= FieldIsLocal && f <= FieldIsUnsigned }

// IsSubprogramFlag reports whether f is one of the fields that spFlags has replaced.
func (f Field) IsSubprogramFlag() bool { return f >= FieldIsLocal && f <= FieldIsOptimized }

// FieldNames are as the text spells them.
var FieldNames = [...]string{FieldLine: "line", "column", "tag", "flags", "spFlags", "size", "offset", "encoding",
	"language", "arg", "scopeLine", "discriminator", "dwarfAddressSpace", "isLocal", "isDefinition", "isOptimized",
	"isUnsigned", "emissionKind",
	FieldScope: "scope", "inlinedAt", "name", "linkageName", "identifier", "file", "filename", "directory", "source",
	"producer", "flags", "type", "baseType", "types", "elements", "templateParams", "extraData", "unit", "declaration",
	"retainedNodes", "enums", "retainedTypes", "globals", "imports", "macros", "nodes", "entity", "value", "count",
	"lowerBound", "upperBound", "var", "expr"}

// The DWARF tags that passes tell apart.
const (
	TagArray                 = 0x01
	TagClass                 = 0x02
	TagEnumeration           = 0x04
	TagImportedDeclaration   = 0x08
	TagMember                = 0x0d
	TagPointer               = 0x0f
	TagReference             = 0x10
	TagString                = 0x12
	TagStructure             = 0x13
	TagTypedef               = 0x16
	TagUnion                 = 0x17
	TagInheritance           = 0x1c
	TagPtrToMember           = 0x1f
	TagBase                  = 0x24
	TagConst                 = 0x26
	TagFriend                = 0x2a
	TagTemplateValue         = 0x30
	TagVariantPart           = 0x33
	TagVariable              = 0x34
	TagVolatile              = 0x35
	TagRestrict              = 0x37
	TagImportedModule        = 0x3a
	TagUnspecified           = 0x3b
	TagRValueReference       = 0x42
	TagTemplateAlias         = 0x43
	TagAtomic                = 0x47
	TagTemplateTemplateParam = 0x4106
	TagTemplateParameterPack = 0x4107

	MacroDefine = 1
	MacroUndef  = 2
)

// DIFlags.
const (
	DIPrivate             = 1
	DIProtected           = 2
	DIPublic              = 3
	DIFwdDecl             = 1 << 2
	DIArtificial          = 1 << 6
	DIExplicit            = 1 << 7
	DIPrototyped          = 1 << 8
	DIObjectPointer       = 1 << 10
	DIVector              = 1 << 11
	DIStaticMember        = 1 << 12
	DILValueReference     = 1 << 13
	DIRValueReference     = 1 << 14
	DIBitField            = 1 << 19
	DITypePassByValue     = 1 << 22
	DITypePassByReference = 1 << 23
	DIEnumClass           = 1 << 24

	SPLocalToUnit = 1 << 2
	SPDefinition  = 1 << 3
	SPOptimized   = 1 << 4
)

// The DWARF operations that SPIR-V has.
const (
	DWDeref      = 0x06
	DWConstU     = 0x10
	DWSwap       = 0x16
	DWXDeref     = 0x18
	DWMinus      = 0x1c
	DWPlus       = 0x22
	DWPlusUConst = 0x23
	DWBitPiece   = 0x9d
	DWStackValue = 0x9f
	DWFragment   = 0x1000
	DWArg        = 0x1005
)

// Symbol is a name that the text uses for a number in a DI node.
type Symbol struct {
	Name  string
	Value uint64
}

// Symbols lists those that passes tell apart.
var Symbols = [...]Symbol{
	{"DW_OP_constu", DWConstU}, {"DW_OP_swap", DWSwap}, {"DW_OP_xderef", DWXDeref}, {"DW_OP_deref", DWDeref},
	{"DW_OP_minus", DWMinus}, {"DW_OP_plus", DWPlus}, {"DW_OP_plus_uconst", DWPlusUConst}, {"DW_OP_bit_piece", DWBitPiece},
	{"DW_OP_stack_value", DWStackValue}, {"DW_OP_LLVM_fragment", DWFragment}, {"DW_OP_LLVM_arg", DWArg},

	{"DW_TAG_array_type", TagArray}, {"DW_TAG_class_type", TagClass}, {"DW_TAG_enumeration_type", TagEnumeration},
	{"DW_TAG_imported_declaration", TagImportedDeclaration}, {"DW_TAG_member", TagMember},
	{"DW_TAG_pointer_type", TagPointer}, {"DW_TAG_reference_type", TagReference}, {"DW_TAG_string_type", TagString},
	{"DW_TAG_structure_type", TagStructure}, {"DW_TAG_typedef", TagTypedef}, {"DW_TAG_union_type", TagUnion},
	{"DW_TAG_inheritance", TagInheritance}, {"DW_TAG_ptr_to_member_type", TagPtrToMember}, {"DW_TAG_base_type", TagBase},
	{"DW_TAG_const_type", TagConst}, {"DW_TAG_friend", TagFriend}, {"DW_TAG_template_value_parameter", TagTemplateValue},
	{"DW_TAG_variant_part", TagVariantPart}, {"DW_TAG_variable", TagVariable}, {"DW_TAG_volatile_type", TagVolatile},
	{"DW_TAG_restrict_type", TagRestrict}, {"DW_TAG_imported_module", TagImportedModule},
	{"DW_TAG_unspecified_type", TagUnspecified}, {"DW_TAG_rvalue_reference_type", TagRValueReference},
	{"DW_TAG_template_alias", TagTemplateAlias}, {"DW_TAG_atomic_type", TagAtomic},
	{"DW_TAG_GNU_template_template_param", TagTemplateTemplateParam},
	{"DW_TAG_GNU_template_parameter_pack", TagTemplateParameterPack},
	{"DW_MACINFO_define", MacroDefine}, {"DW_MACINFO_undef", MacroUndef},

	{"DW_ATE_address", 0x01}, {"DW_ATE_boolean", 0x02}, {"DW_ATE_complex_float", 0x03}, {"DW_ATE_float", 0x04},
	{"DW_ATE_signed", 0x05}, {"DW_ATE_signed_char", 0x06}, {"DW_ATE_unsigned", 0x07}, {"DW_ATE_unsigned_char", 0x08},
	{"DW_ATE_imaginary_float", 0x09}, {"DW_ATE_signed_fixed", 0x0d}, {"DW_ATE_unsigned_fixed", 0x0e},
	{"DW_ATE_decimal_float", 0x0f}, {"DW_ATE_UTF", 0x10}, {"DW_ATE_UCS", 0x11}, {"DW_ATE_ASCII", 0x12},

	{"DW_LANG_OpenCL", LangOpenCL},
	{"DW_LANG_Rust", LangRust}, {"DW_LANG_Zig", LangZig}, {"DW_LANG_GLSL", LangGLSL},
	{"DW_LANG_GLSL_ES", LangGLSLES}, {"DW_LANG_HLSL", LangHLSL}, {"DW_LANG_OpenCL_CPP", LangOpenCLCPP},
	{"DW_LANG_CPP_for_OpenCL", LangCPPForOpenCL}, {"DW_LANG_SYCL", LangSYCL},

	{"DIFlagZero", 0}, {"DIFlagPrivate", DIPrivate}, {"DIFlagProtected", DIProtected}, {"DIFlagPublic", DIPublic},
	{"DIFlagFwdDecl", DIFwdDecl}, {"DIFlagArtificial", DIArtificial}, {"DIFlagExplicit", DIExplicit},
	{"DIFlagPrototyped", DIPrototyped}, {"DIFlagObjectPointer", DIObjectPointer}, {"DIFlagVector", DIVector},
	{"DIFlagStaticMember", DIStaticMember}, {"DIFlagLValueReference", DILValueReference},
	{"DIFlagRValueReference", DIRValueReference}, {"DIFlagBitField", DIBitField},
	{"DIFlagTypePassByValue", DITypePassByValue}, {"DIFlagTypePassByReference", DITypePassByReference},
	{"DIFlagEnumClass", DIEnumClass},
	{"DISPFlagLocalToUnit", SPLocalToUnit}, {"DISPFlagDefinition", SPDefinition}, {"DISPFlagOptimized", SPOptimized},
	{"true", 1}, {"false", 0}, {"NoDebug", 0}, {"FullDebug", 1}, {"LineTablesOnly", 2}, {"DebugDirectivesOnly", 3},
}

// The DWARF languages that SPIR-V has a number for.
const (
	LangOpenCL       = 0x15
	LangRust         = 0x1c
	LangZig          = 0x27
	LangGLSL         = 0x34
	LangGLSLES       = 0x35
	LangHLSL         = 0x36
	LangOpenCLCPP    = 0x37
	LangCPPForOpenCL = 0x38
	LangSYCL         = 0x39
)
