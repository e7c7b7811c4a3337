package debuginfo

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// SPIR-V's kinds of composite.
const (
	classTag = iota
	structTag
	unionTag
)

func isRecord(n *ir.Node) bool { return shapeOf(n) == recordShape }

func isMember(n *ir.Node) bool {
	tag := n.Int(ir.FieldTag)
	return n.Kind == ir.DIDerivedType && (tag == ir.TagMember || tag == ir.TagVariable || tag == ir.TagInheritance)
}

func tagOf(record *ir.Node) uint64 {
	switch record.Int(ir.FieldTag) {
	case ir.TagClass:
		return classTag
	case ir.TagUnion, ir.TagVariantPart:
		return unionTag
	}
	return structTag
}

// compositeOperands are those of a DebugTypeComposite up to its members.
func (d *definer) compositeOperands(n *ir.Node, tag, size, flags uint64) []spirv.Word {
	return append(d.declared(n, d.number(tag), weak), d.textOf(n, ir.FieldIdentifier), d.size(size), d.number(flags))
}

func (d *definer) record(t task, n *ir.Node) {
	if t.role == outline {
		if d.write(spirv.DebugTypeComposite, d.compositeOperands(n, tagOf(n), n.Int(ir.FieldSize), flagsOf(n)|flagFwdDecl)...) {
			d.later(task{node: t.node})
		}
		return
	}
	words, elements := d.compositeOperands(n, tagOf(n), n.Int(ir.FieldSize), flagsOf(n)), d.list(n, ir.FieldElements)
	for ref := range elements.Elements {
		if len(words) < maxList {
			words = d.appendElement(words, t.node, ref)
		}
	}
	if !d.write(spirv.DebugTypeComposite, words...) {
		return
	}
	d.retainTemplate(t.node, n)
	for ref := range elements.Elements {
		// A method that is not listed still names its class as its parent.
		if element := d.m.Node(ref); !isMember(element) && element.Int(ir.FieldTag) != ir.TagFriend &&
			(element.Kind != ir.DISubprogram || !d.listsMethods()) {
			d.retain(ref)
		}
	}
}

// listsMethods reports whether a class can name its methods, whose parent it is.
func (d *definer) listsMethods() bool { return d.mayReferForward || d.isOpenCL() }

func (d *definer) appendElement(words []spirv.Word, record, ref ir.Meta) []spirv.Word {
	t, element := task{node: ref}, d.m.Node(ref)
	isMethod := element.Kind == ir.DISubprogram && d.listsMethods()
	if !isMember(element) && !isMethod {
		return words
	}
	if !isRecord(d.m.Node(element.Ref(ir.FieldScope))) && d.owners[ref] == 0 {
		d.owners[ref] = record
	}
	// In OpenCL.DebugInfo.100 a composite comes before its members, which name it. That breaks every cycle of types.
	if d.isOpenCL() {
		d.later(t)
		return append(words, d.id(t))
	}
	if id, ok := d.need(t, edge(isMethod)); ok {
		return append(words, id)
	}
	return words
}

func (d *definer) member(ref ir.Meta, n *ir.Node) {
	ownerNode := cmp.Or(d.owners[ref], n.Ref(ir.FieldScope))
	var owner spirv.ID
	if d.isOpenCL() {
		owner, _ = d.need(task{node: ownerNode}, strong)
	}
	base, flags := n.Ref(ir.FieldBaseType), flagsOf(n)
	if n.Int(ir.FieldTag) == ir.TagVariable {
		flags |= flagStaticMember
	}
	// LLVM leaves out the access that goes without saying.
	if flags&flagPublic == 0 && tagOf(d.m.Node(ownerNode)) == classTag {
		flags |= flagPrivate
	} else if flags&flagPublic == 0 {
		flags |= flagPublic
	}
	if d.is200() && n.Int(ir.FieldFlags)&ir.DIBitField != 0 {
		flags |= flagBitField
	}
	size := cmp.Or(n.Int(ir.FieldSize), d.sizeOf(base))
	// The validator checks the non-semantic DebugTypeInheritance by the other set's operands, and so
	// passes none. There a base class is a member without a name, whose own members a debugger looks into.
	if parent := d.coreNode(base); n.Int(ir.FieldTag) == ir.TagInheritance && d.isOpenCL() &&
		isRecord(parent) && tagOf(parent) != unionTag && tagOf(d.m.Node(ownerNode)) != unionTag {
		d.write(spirv.DebugTypeInheritance, owner, d.typeOf(d.core(base).node), d.size(n.Int(ir.FieldOffset)), d.size(size), d.number(flags))
		return
	}
	words := d.memberOperands(n, d.textOf(n, ir.FieldName), d.memberType(base, flags), owner, n.Int(ir.FieldOffset), size, flags)
	if flags&flagStaticMember != 0 {
		if value, ok := d.valueOf(n.Ref(ir.FieldExtraData), size); ok {
			words = append(words, value)
		}
	}
	d.write(spirv.DebugTypeMember, words...)
}

func (d *definer) memberOperands(at *ir.Node, name, typ, owner spirv.ID, offset, size, flags uint64) []spirv.Word {
	source, line, column := d.place(at)
	words := append(make([]spirv.Word, 0, 10), name, typ, source, line, column)
	if d.isOpenCL() {
		words = append(words, owner)
	}
	return append(words, d.size(offset), d.size(size), d.number(flags))
}

// memberType is where cycles of types are cut: at a member that does not hold its type's bytes.
func (d *definer) memberType(ref ir.Meta, flags uint64) spirv.ID {
	const maxArrays = 8 // around the pointer; LLVM puts all dimensions in one node
	held := d.coreNode(ref)
	for range maxArrays {
		if shapeOf(held) == arrayShape {
			held = d.coreNode(held.Ref(ir.FieldBaseType))
		}
	}
	s := shapeOf(held)
	if d.visibleType(ref) == 0 || s != pointerShape && s != memberPointerShape && flags&flagStaticMember == 0 {
		return d.typeOf(ref)
	}
	if id, ok := d.need(task{node: d.visibleType(ref)}, weak); ok {
		return id
	}
	return d.typeAs(ref, outline)
}

// wrapper writes a typedef as a struct with one member. A member that is a struct has no name,
// so that its own members are found through it.
func (d *definer) wrapper(t task, n *ir.Node, under core) {
	size, name := d.sizeOf(under.node), "value"
	if isRecord(d.m.Node(under.node)) {
		name = ""
	}
	member := d.memberOperands(n, d.text(name), d.typeOf(under.node), 0, 0, size, flagPublic)
	words := d.compositeOperands(n, structTag, size, 0)
	d.writeQualified(under.qualifiers, func(id spirv.ID) {
		memberID := d.out.NewID()
		if d.isOpenCL() {
			const ownerAt = 5
			member[ownerAt] = id
			d.result(spirv.DebugTypeComposite, id, append(words, memberID)...)
			d.result(spirv.DebugTypeMember, memberID, member...)
			return
		}
		d.result(spirv.DebugTypeMember, memberID, member...)
		d.result(spirv.DebugTypeComposite, id, append(words, memberID)...)
	})
}

// arrayAsRecord is for NonSemantic.Shader.DebugInfo.200, where no DebugTypeArray can have a length: the validator takes
// only a constant for it, and drivers crash on all but a DebugTypeSubrange. A short array is a struct of its elements.
// A long one is a struct of its size, around an array without a length.
func (d *definer) arrayAsRecord(n *ir.Node) {
	const maxElements = 16
	element, size := d.typeIn(n, ir.FieldBaseType), n.Int(ir.FieldSize)
	each := d.sizeOf(n.Ref(ir.FieldBaseType))
	words := slices.Clone(d.compositeOperands(n, structTag, size, 0))
	d.writeQualified(0, func(id spirv.ID) {
		member := func(name string, t spirv.ID, offset, size uint64) {
			words = append(words, d.emit(spirv.DebugTypeMember, d.memberOperands(n, d.text(name), t, 0, offset, size, flagPublic)...))
		}
		if each == 0 || size == 0 || size/each > maxElements {
			member("elements", d.emit(spirv.DebugTypeArray, element), 0, size)
		} else {
			for i := range size / each {
				member("["+strconv.FormatUint(i, 10)+"]", element, i*each, each)
			}
		}
		d.result(spirv.DebugTypeComposite, id, words...)
	})
}
