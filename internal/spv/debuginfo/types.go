package debuginfo

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// qualifiers are DWARF's tags, by SPIR-V's number for them.
var qualifiers = [...]uint64{ir.TagConst, ir.TagVolatile, ir.TagRestrict, ir.TagAtomic}

// shape says which instruction a node gives as a type.
type shape uint8

const (
	noType shape = iota
	basicShape
	pointerShape
	memberPointerShape
	qualifierShape
	typedefShape
	functionShape
	arrayShape
	enumShape
	recordShape
	// transparentShape adds something to its base type that SPIR-V cannot say.
	transparentShape
)

func shapeOf(n *ir.Node) shape {
	switch tag := n.Int(ir.FieldTag); n.Kind {
	case ir.DIBasicType, ir.DIFixedPointType, ir.DIStringType:
		return basicShape
	case ir.DISubroutineType:
		return functionShape
	case ir.DISubrangeType:
		return transparentShape
	case ir.DICompositeType:
		switch tag {
		case ir.TagArray:
			return arrayShape
		case ir.TagEnumeration:
			return enumShape
		}
		return recordShape
	case ir.DIDerivedType:
		switch tag {
		case ir.TagPointer, ir.TagReference, ir.TagRValueReference:
			return pointerShape
		case ir.TagPtrToMember:
			return memberPointerShape
		case ir.TagConst, ir.TagVolatile, ir.TagRestrict, ir.TagAtomic:
			return qualifierShape
		case ir.TagTypedef, ir.TagTemplateAlias:
			return typedefShape
		}
		return transparentShape
	}
	return noType
}

// core is what lies under a run of typedefs and qualifiers, or of changes of file.
type core struct {
	node       ir.Meta // zero if the run is a loop
	qualifiers uint8   // a bit for each that was passed
}

func (d *definer) core(ref ir.Meta) core {
	var run []ir.Meta
	found, known := d.cores[ref]
	for ; !known; found, known = d.cores[ref] {
		n, next := d.m.Node(ref), ir.FieldBaseType
		if s := shapeOf(n); n.Kind == ir.DILexicalBlockFile {
			next = ir.FieldScope
		} else if s != qualifierShape && s != typedefShape && s != transparentShape {
			found.node = ref
			break
		}
		d.cores[ref] = core{}
		run, ref = append(run, ref), n.Ref(next)
	}
	for _, ref := range slices.Backward(run) {
		if q := slices.Index(qualifiers[:], d.m.Node(ref).Int(ir.FieldTag)); q >= 0 {
			found.qualifiers |= 1 << q
		}
		d.cores[ref] = found
	}
	return found
}

func (d *definer) coreNode(ref ir.Meta) *ir.Node { return d.m.Node(d.core(ref).node) }

// visibleType is the node that is written for a type, or zero if there is none.
func (d *definer) visibleType(ref ir.Meta) ir.Meta {
	s := shapeOf(d.m.Node(ref))
	if s == transparentShape || s == typedefShape && shapeOf(d.coreNode(ref)) == functionShape {
		ref = d.core(ref).node
		s = shapeOf(d.m.Node(ref))
	}
	if s == noType {
		return 0
	}
	return ref
}

// sizeOf is a type's size in bits. A reference need not say its own.
func (d *definer) sizeOf(ref ir.Meta) uint64 {
	n := d.coreNode(ref)
	if n.Int(ir.FieldSize) == 0 && shapeOf(n) == pointerShape {
		return uint64(d.target.Bits)
	}
	return n.Int(ir.FieldSize)
}

// typeIn is the type in a field of n.
func (d *definer) typeIn(n *ir.Node, f ir.Field) spirv.ID { return d.typeOf(n.Ref(f)) }

// typeOf is a type as the node that is being tried sees it: the parts of an outline are outlines.
func (d *definer) typeOf(ref ir.Meta) spirv.ID {
	if d.top().role == outline {
		return d.typeAs(ref, outline)
	}
	return d.typeAs(ref, whole)
}

func (d *definer) typeAs(ref ir.Meta, r role) spirv.ID {
	ref = d.visibleType(ref)
	if ref == 0 {
		return d.unspecified("void")
	}
	if r == outline && (d.isWritten(ref) || d.isPlain(ref)) {
		r = whole
	}
	if id, ok := d.need(task{ref, r}, strong); ok {
		return id
	}
	return d.unspecified("void")
}

// isPlain reports whether a type is a number or an enum by any name, and so its own outline.
func (d *definer) isPlain(ref ir.Meta) bool {
	s := shapeOf(d.coreNode(ref))
	return s == basicShape || s == enumShape || s == noType
}

// unspecified stands where LLVM has no type: the validator takes no DebugInfoNone for one.
func (d *definer) unspecified(name string) spirv.ID {
	return d.intern(spirv.DebugTypeBasic, d.basicOperands(d.text(name), 0, 0, 0)...)
}

func (d *definer) basicOperands(name spirv.ID, size, encoding, flags uint64) []spirv.Word {
	words := []spirv.Word{name, d.size(size), d.number(encoding), d.number(flags)}
	if d.isOpenCL() {
		return words[:3]
	}
	return words
}

// size is a constant for a size, an offset or a count. One that cannot be written becomes 0, for unknown.
func (d *definer) size(n uint64) spirv.ID {
	if id, ok := d.bits(n, 64); ok {
		return id
	}
	return d.constant(0)
}

// bits is a constant for a value of a type of that width. It never asks more of the device than the code does.
func (d *definer) bits(n, width uint64) (spirv.ID, bool) {
	switch {
	case n <= math.MaxUint32 || width != 0 && width <= 32:
		return d.constant(uint32(n)), true
	case d.hasLong:
		return d.longConstant(n), true
	}
	return 0, false
}

// valueOf is a constant with the bits of a number that is given as metadata.
func (d *definer) valueOf(ref ir.Meta, width uint64) (spirv.ID, bool) {
	if ref.Const() == 0 {
		return 0, false
	}
	if c := d.m.Const(ref.Const()); c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat {
		return d.bits(c.Bits, width)
	}
	return 0, false
}

// SPIR-V's encodings of basic types.
const (
	encodingAddress = iota + 1
	encodingBoolean
	encodingFloat
	encodingSigned
	encodingSignedChar
	encodingUnsigned
	encodingUnsignedChar
)

// encodings are by DW_ATE. Complex, imaginary and decimal numbers count as floats, fixed-point ones
// as integers, and UTF, UCS and ASCII as characters.
var encodings = [...]uint8{0x01: encodingAddress, encodingBoolean, encodingFloat, encodingFloat, encodingSigned,
	encodingSignedChar, encodingUnsigned, encodingUnsignedChar, encodingFloat, 0x0d: encodingSigned, encodingUnsigned,
	encodingFloat, encodingUnsignedChar, encodingUnsignedChar, encodingUnsignedChar}

func (d *definer) describeType(t task, n *ir.Node) {
	switch shapeOf(n) {
	case basicShape:
		var encoding uint64
		if dwarf := n.Int(ir.FieldEncoding); dwarf < uint64(len(encodings)) {
			encoding = uint64(encodings[dwarf])
		}
		d.write(spirv.DebugTypeBasic, d.basicOperands(d.textOf(n, ir.FieldName), n.Int(ir.FieldSize), encoding, flagsOf(n))...)
	case pointerShape:
		d.pointer(n)
	case memberPointerShape:
		d.write(spirv.DebugTypePtrToMember, d.typeIn(n, ir.FieldBaseType), d.typeOf(d.core(n.Ref(ir.FieldExtraData)).node))
	case qualifierShape:
		d.write(spirv.DebugTypeQualifier, d.typeIn(n, ir.FieldBaseType), d.number(uint64(slices.Index(qualifiers[:], n.Int(ir.FieldTag)))))
	case typedefShape:
		d.typedef(t, n)
	case functionShape:
		d.functionType(n)
	case arrayShape:
		d.array(n)
	case enumShape:
		d.write(spirv.DebugTypeEnum, d.enumOperands(n, n)...)
	case recordShape:
		d.record(t, n)
	}
}

func (d *definer) pointer(n *ir.Node) {
	flags := flagsOf(n)
	switch n.Int(ir.FieldTag) {
	case ir.TagReference:
		flags |= flagLValueReference
	case ir.TagRValueReference:
		flags |= flagRValueReference
	}
	space := max(n.Int(ir.FieldAddressSpace), 1) - 1
	storage, ok := d.target.Storage(uint32(min(space, math.MaxUint32)))
	// As a literal, a vendor's storage class would ask for its capability.
	if !ok || d.isOpenCL() && !storage.InFirstVersion() {
		storage = spirv.StorageCrossWorkgroup
	}
	d.write(spirv.DebugTypePointer, d.typeIn(n, ir.FieldBaseType), d.number(uint64(storage)), d.number(flags))
}

func (d *definer) functionType(n *ir.Node) {
	types := d.list(n, ir.FieldTypes)
	words := append(d.operands[:0], d.number(flagsOf(n)), d.void())
	for i := range min(types.Len(), maxList) {
		switch ref := types.At(i); {
		case i == 0 && ref != 0:
			words[1] = d.typeOf(ref)
		case ref != 0:
			words = append(words, d.typeOf(ref))
		case i > 0:
			words = append(words, d.unspecified("..."))
		}
	}
	d.operands = words
	d.write(spirv.DebugTypeFunction, words...)
}

func (d *definer) array(n *ir.Node) {
	const maxLanes = 4
	ranges, element := d.list(n, ir.FieldElements), d.core(n.Ref(ir.FieldBaseType)).node
	if lanes := d.count(ranges.At(0)); n.Int(ir.FieldFlags)&ir.DIVector != 0 && ranges.Len() == 1 &&
		lanes >= 1 && lanes <= maxLanes && shapeOf(d.m.Node(element)) == basicShape {
		d.write(spirv.DebugTypeVector, d.typeOf(element), d.number(lanes))
		return
	}
	if d.is200() {
		d.arrayAsRecord(n)
		return
	}
	words := append(d.operands[:0], d.typeIn(n, ir.FieldBaseType))
	for i := range min(max(ranges.Len(), 1), maxList) {
		count := d.size(d.count(ranges.At(i)))
		// OpenCL.DebugInfo.100 has no way to say that a length is unknown.
		if d.isOpenCL() && (count == d.constant(0) || uint32(d.count(ranges.At(i))) == 0) {
			count = d.constant(1)
		}

		words = append(words, count)
	}
	d.operands = words
	d.write(spirv.DebugTypeArray, words...)
}

// count is the length of one dimension, or 0 if it is not known at compile time.
func (d *definer) count(subrange ir.Meta) uint64 {
	n := d.m.Node(subrange)
	count, ok := d.m.Signed(n.Ref(ir.FieldCount).Const())
	if upper, bounded := d.m.Signed(n.Ref(ir.FieldUpperBound).Const()); !ok && bounded {
		if lower, known := d.m.Signed(n.Ref(ir.FieldLowerBound).Const()); known || n.Ref(ir.FieldLowerBound) == 0 {
			count = upper - lower + 1
		}
	}
	return uint64(max(count, 0))
}

// enumOperands describes an enum under the name and at the place of named.
func (d *definer) enumOperands(named, n *ir.Node) []spirv.Word {
	underlying, size := d.none(), cmp.Or(n.Int(ir.FieldSize), d.sizeOf(n.Ref(ir.FieldBaseType)), 32)
	if base := n.Ref(ir.FieldBaseType); shapeOf(d.coreNode(base)) == basicShape {
		underlying = d.typeOf(d.core(base).node)
	}
	words := append(d.declared(named, underlying, weak), d.constant(uint32(min(size, math.MaxInt32))), d.number(flagsOf(n)))
	enumerators := d.list(n, ir.FieldElements)
	d.m.Charge(named.Pos, uint64(enumerators.Len()))
	for ref := range enumerators.Elements {
		enumerator := d.m.Node(ref)
		if value, ok := d.valueOf(enumerator.Ref(ir.FieldValue), size); ok && len(words) < maxList {
			words = append(words, value, d.textOf(enumerator, ir.FieldName))
		}
	}
	return words
}

// typedef works round the validator's rule that a DebugTypedef names a basic type. An enum is
// written again under the new name, and any other type is the one member of a struct of that name.
// Qualifiers under the name go around it.
func (d *definer) typedef(t task, n *ir.Node) {
	under := d.core(t.node)
	base := d.m.Node(under.node)
	if d.isPlain(t.node) && shapeOf(base) != enumShape {
		words := d.declared(n, d.typeOf(under.node), weak)
		d.writeQualified(under.qualifiers, func(id spirv.ID) { d.result(spirv.DebugTypedef, id, words...) })
	} else if shapeOf(base) == enumShape {
		words := d.enumOperands(n, base)
		d.writeQualified(under.qualifiers, func(id spirv.ID) { d.result(spirv.DebugTypeEnum, id, words...) })
	} else {
		d.wrapper(t, n, under)
	}
}

// writeQualified is write for a type with qualifiers around it. inner writes that type.
func (d *definer) writeQualified(set uint8, inner func(spirv.ID)) {
	if d.isBlocked() {
		return
	}
	t := d.top().task
	next := func() spirv.ID {
		if set == 0 {
			return d.id(t)
		}
		return d.out.NewID()
	}
	id := next()
	inner(id)
	for set != 0 {
		base, q := id, bits.TrailingZeros8(set)
		set &= set - 1
		id = next()
		d.out.Result(spirv.DebugTypeQualifier.In(d.set), d.void(), id, base, d.number(uint64(q)))
	}
	d.progress(t).open = written
}
