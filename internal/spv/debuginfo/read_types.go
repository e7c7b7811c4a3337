package debuginfo

import (
	"cmp"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// typ is the type that an id has become, or zero for void.
func (r *Reader) typ(id spirv.ID) ir.Meta {
	if node := r.node(id); shapeOf(r.x.Node(node)) != noType && !isMember(r.x.Node(node)) {
		return node
	}
	return 0
}

// objectType is typ where LLVM takes neither void nor a function.
func (r *Reader) objectType(id spirv.ID) ir.Meta {
	if t := r.typ(id); t != 0 && r.x.Node(t).Kind != ir.DISubroutineType {
		return t
	}
	return r.make(ir.DIBasicType, false, field{ir.FieldTag, ir.TagUnspecified}, ref(ir.FieldName, r.x.MetaString("unknown")))
}

// sizeOf is a type's size in bits, or zero.
func (r *Reader) sizeOf(t ir.Meta) uint64 {
	n := r.x.Node(t)
	for range ir.MaxDepth {
		if n.Int(ir.FieldSize) != 0 || n.Kind != ir.DIDerivedType {
			return n.Int(ir.FieldSize)
		}
		n = r.x.Node(n.Ref(ir.FieldBaseType))
	}
	return 0
}

func (r *Reader) derived(tag uint64, base spirv.ID, more ...field) ir.Meta {
	return r.make(ir.DIDerivedType, false, append(more, field{ir.FieldTag, tag}, ref(ir.FieldBaseType, r.typ(base)))...)
}

func (r *Reader) liftType(o instruction) ir.Meta {
	switch o.Op.In(spirv.ShaderDebugInfo) {
	case spirv.DebugTypeBasic:
		return r.basicType(o)
	case spirv.DebugTypePointer:
		return r.pointerType(o)
	case spirv.DebugTypeQualifier:
		if o.number(1) < uint64(len(qualifiers)) {
			return r.derived(qualifiers[o.number(1)], o.id(0))
		}
		return r.typ(o.id(0))
	case spirv.DebugTypedef:
		file, line := o.place(2)
		return r.derived(ir.TagTypedef, o.id(1), o.text(ir.FieldName, 0), file, line, r.parent(o.id(5)))
	case spirv.DebugTypePtrToMember:
		return r.derived(ir.TagPtrToMember, o.id(0), ref(ir.FieldExtraData, r.objectType(o.id(1))))
	case spirv.DebugTypeArray, spirv.DebugTypeVector:
		return r.arrayType(o)
	case spirv.DebugTypeFunction:
		types := []ir.Meta{r.typ(o.id(1))}
		for _, id := range o.from(2) {
			types = append(types, r.typ(id))
		}
		return r.make(ir.DISubroutineType, false, o.flags(ir.FieldFlags, 0), ref(ir.FieldTypes, r.x.NewTuple(types...)))
	case spirv.DebugTypeEnum:
		return r.enumType(o)
	case spirv.DebugTypeComposite:
		file, line := o.place(2)
		tag := [...]uint64{classTag: ir.TagClass, structTag: ir.TagStructure, unionTag: ir.TagUnion}[min(o.number(1), unionTag)]
		r.unfinished = append(r.unfinished, o.Result)
		return r.make(ir.DICompositeType, true, field{ir.FieldTag, tag}, o.text(ir.FieldName, 0), file, line, r.parent(o.id(5)),
			field{ir.FieldSize, o.size(7)}, o.flags(ir.FieldFlags, 8))
	case spirv.DebugTypeMember:
		return r.member(o)
	case spirv.DebugTypeInheritance:
		at := max(len(o.Args)-4, 0) // after the child, if that is there
		return r.derived(ir.TagInheritance, o.id(at), field{ir.FieldOffset, o.size(at + 1)}, o.flags(ir.FieldFlags, at+3))
	case spirv.DebugTypeTemplateParameter:
		name, t := o.text(ir.FieldName, 0), ref(ir.FieldType, r.typ(o.id(1)))
		if value := r.numberOf(o.id(2)); value != 0 {
			return r.make(ir.DITemplateValueParameter, false, field{ir.FieldTag, ir.TagTemplateValue}, name, t, ref(ir.FieldValue, value))
		}
		return r.make(ir.DITemplateTypeParameter, false, name, t)
	}
	return 0
}

// numberOf is a constant number as metadata, or zero.
func (r *Reader) numberOf(id spirv.ID) ir.Meta {
	if c := r.constant(id); c != 0 && r.x.Const(c).Kind.IsNumber() {
		return ir.MetaOf(c)
	}
	return 0
}

func (r *Reader) basicType(o instruction) ir.Meta {
	encoding := o.number(2)
	if name := r.textOf(o.id(0)); encoding == 0 && (name == "void" || name == "...") {
		return 0
	} else if encoding == 0 || encoding > encodingUnsignedChar {
		return r.make(ir.DIBasicType, false, field{ir.FieldTag, ir.TagUnspecified}, o.text(ir.FieldName, 0))
	}
	const dwarfFloat = 4
	dwarf := slices.Index(encodings[:], uint8(encoding))
	if encoding == encodingFloat {
		dwarf = dwarfFloat
	}
	return r.make(ir.DIBasicType, false, field{ir.FieldTag, ir.TagBase}, o.text(ir.FieldName, 0), field{ir.FieldSize, o.size(1)}, field{ir.FieldEncoding, uint64(dwarf)})
}

func (r *Reader) pointerType(o instruction) ir.Meta {
	tag, flags := uint64(ir.TagPointer), o.flags(ir.FieldFlags, 2)
	if flags.value&ir.DILValueReference != 0 {
		tag = ir.TagReference
	} else if flags.value&ir.DIRValueReference != 0 {
		tag = ir.TagRValueReference
	}
	flags.value &= ir.DIArtificial | ir.DIObjectPointer
	fields := []field{flags, {ir.FieldSize, r.pointerBits}}
	if space, ok := target.SpaceOf(spirv.StorageClass(o.number(1))); ok {
		fields = append(fields, field{ir.FieldAddressSpace, uint64(space) + 1})
	}
	return r.derived(tag, o.id(0), fields...)
}

// debugTypeSubrange is only in NonSemantic.Shader.DebugInfo.200. It has the two bounds, then the count.
const debugTypeSubrange = spirv.Op(spirv.ShaderDebugInfo)<<16 | 110

func (r *Reader) arrayType(o instruction) ir.Meta {
	element := r.objectType(o.id(0))
	size, flags := r.sizeOf(element), uint64(0)
	var ranges []ir.Meta
	addRange := func(count uint64) {
		known := int64(-1)
		if count > 0 && count <= math.MaxInt64 {
			known = int64(count)
		}
		ranges = append(ranges, r.make(ir.DISubrange, false, ref(ir.FieldCount, ir.MetaOf(r.x.Int(ir.I64, known)))))
		size *= count
	}
	if o.is(spirv.DebugTypeVector) {
		addRange(o.number(1))
		if o.number(1) == 3 {
			size += size / 3
		}
		flags = ir.DIVector
	} else {
		counts := o.from(1)
		// llvm-spirv puts a lower bound for each dimension after the counts. In C these are 0 or absent, which no count of a later dimension is.
		if half := len(counts) / 2; half > 0 && len(counts)%2 == 0 && o.size(1+half) == 0 && !r.operandsOf(counts[0]).is(debugTypeSubrange) {
			counts = counts[:half]
		}
		for i := range counts {
			if subrange := r.operandsOf(counts[i]); subrange.is(debugTypeSubrange) {
				addRange(subrange.size(2))
			} else {
				addRange(o.size(1 + i))
			}
		}
	}
	return r.make(ir.DICompositeType, false, field{ir.FieldTag, ir.TagArray}, ref(ir.FieldBaseType, element), field{ir.FieldSize, size},
		field{ir.FieldFlags, flags}, ref(ir.FieldElements, r.x.NewTuple(ranges...)))
}

func (r *Reader) enumType(o instruction) ir.Meta {
	var enumerators []ir.Meta
	for i := 8; i+1 < len(o.Args); i += 2 {
		if value, ok := r.x.Signed(r.constant(o.id(i))); ok && r.textOf(o.id(i+1)) != "" {
			enumerators = append(enumerators, r.make(ir.DIEnumerator, false, o.text(ir.FieldName, i+1), ref(ir.FieldValue, ir.MetaOf(r.x.Int(ir.I64, value)))))
		}
	}
	file, line := o.place(2)
	scope := r.parent(o.id(5))
	node := r.make(ir.DICompositeType, true, field{ir.FieldTag, ir.TagEnumeration}, o.text(ir.FieldName, 0), ref(ir.FieldBaseType, r.typ(o.id(1))), file, line,
		scope, field{ir.FieldSize, o.size(6)}, o.flags(ir.FieldFlags, 7), ref(ir.FieldElements, r.x.NewTuple(enumerators...)))
	if kind := r.x.Node(ir.Meta(scope.value)).Kind; kind == 0 || kind == ir.DINamespace {
		r.list(r.unitOf(o.id(5), ir.Meta(file.value)), ir.FieldEnums, node)
	}
	return node
}

// member leaves its scope to the composite that lists it.
func (r *Reader) member(o instruction) ir.Meta {
	at := 5
	if o.isOpenCL() {
		at++
	}
	file, line := o.place(2)
	flags := o.flags(ir.FieldFlags, at+2)
	fields := []field{o.text(ir.FieldName, 0), file, line, flags}
	if flags.value&ir.DIStaticMember != 0 {
		fields = append(fields, ref(ir.FieldExtraData, r.numberOf(o.id(at+3))))
	} else {
		fields = append(fields, field{ir.FieldOffset, o.size(at)}, field{ir.FieldSize, cmp.Or(o.size(at+1), r.sizeOf(r.typ(o.id(1))))})
	}
	return r.derived(ir.TagMember, o.id(1), fields...)
}

// finishParts gives a composite its members, or a template's target its parameters.
func (r *Reader) finishParts(id spirv.ID) {
	o, whole := r.operandsOf(id), r.node(id)
	if o.is(spirv.DebugTypeTemplate) {
		for _, id := range o.from(1) {
			parameter := cmp.Or(r.ofKind(id, ir.DITemplateTypeParameter), r.ofKind(id, ir.DITemplateValueParameter))
			if target := r.x.Node(whole); parameter != 0 && (isRecord(target) || target.Kind == ir.DISubprogram) {
				r.list(whole, ir.FieldTemplateParams, parameter)
			}
		}
		return
	}
	for _, id := range o.from(9) {
		switch part := r.lift(id); {
		case isMember(r.x.Node(part.node)):
			r.set(part.node, ref(ir.FieldScope, whole))
			r.list(whole, ir.FieldElements, part.node)
		case r.x.Node(part.node).Kind == ir.DISubprogram && part.function == 0:
			r.list(whole, ir.FieldElements, part.node)
		}
	}
}
