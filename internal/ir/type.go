package ir

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
)

// Type is a handle of a TypeInfo. Zero is none.
type Type uint32

const (
	Void Type = iota + 1
	Label
	Metadata
	Token
	I1
	I8
	I16
	I32
	I64
	Half
	BFloat
	Float
	Double
	Ptr // in address space 0
)

// IsStandardInt reports whether t is an integer of 8, 16, 32 or 64 bits.
func (t Type) IsStandardInt() bool { return t >= I8 && t <= I64 }

// IsBasic reports whether t is none, or one of the types above.
func (t Type) IsBasic() bool { return t <= Ptr }

// IsNumber reports whether t is a standard integer or a float.
func (t Type) IsNumber() bool { return t >= I8 && t <= Double }

type Kind uint8

const (
	KindVoid Kind = iota + 1
	KindLabel
	KindMetadata
	KindToken
	KindInt
	KindFloat
	KindPointer
	KindVector
	KindArray
	KindStruct
	KindFunc
	KindTarget
	KindForeign // such as x86_fp80: read, and refused when used
)

// IsData reports whether memory can hold a value of the kind.
func (k Kind) IsData() bool { return k > KindToken && k != KindFunc }

// HasConstants is IsData, and tokens.
func (k Kind) HasConstants() bool { return k.IsData() || k == KindToken }

// Traits say what a type is or holds, not counting what pointers point to.
type Traits uint16

const (
	HasBool       Traits = 1 << iota
	HasOddInt            // of a width other than 1, 8, 16, 32 or 64
	HasOddVector         // of a length other than 2, 3, 4, 8 or 16, or of pointers or odd integers
	HasLongVector        // of more than 4 lanes
	HasEmptyArray
	HasHalf
	HasBFloat
	HasPointer
	HasHandle  // a target type
	HasForeign // a type with no form in SPIR-V
	Unnatural  // laid out otherwise than OpenCL C would
	Unsized
	HasMisfitPointer // which the data layout places otherwise than the target does
)

// TypeInfo describes a type. It never changes once the module is sealed.
type TypeInfo struct {
	Kind Kind
	// Named is a struct that is a type of its own, though its Name may be empty, and Opaque one without a body. Variadic is for functions.
	Packed, Named, Opaque, Variadic bool
	Traits                          Traits
	depth                           uint16
	natural                         Align  // of a struct, in OpenCL C
	Bits                            uint32 // of an integer or a float
	Space                           uint32 // of a pointer
	// Elem is the element, a function's result, or the pointee that emit has settled on.
	Elem   Type
	Len    uint64 // of a vector or an array
	Fields []Type // or a function's or a target type's parameters
	Ints   []uint32
	Name   string
	// Size is the distance between array elements.
	Size, Align uint64
	Offsets     []uint64
}

func (t *TypeInfo) IsAggregate() bool { return t.Kind == KindArray || t.Kind == KindStruct }

// IsIdentified reports whether t is a struct that is told from others by more than its members.
func (t *TypeInfo) IsIdentified() bool { return t.Kind == KindStruct && (t.Name != "" || t.Opaque) }

// Count is the number of lanes, elements or fields.
func (t *TypeInfo) Count() uint64 {
	if t.Kind == KindStruct {
		return uint64(len(t.Fields))
	}
	return t.Len
}

// Member is the type of a lane, an element or a field.
func (t *TypeInfo) Member(i uint64) Type {
	if t.Kind == KindStruct {
		return t.Fields[i]
	}
	return t.Elem
}

func (m *Module) Info(t Type) *TypeInfo { return m.types.at(uint32(t)) }
func (m *Module) Kind(t Type) Kind      { return m.Info(t).Kind }

// Scalar is a vector's element type, and any other type itself.
func (m *Module) Scalar(t Type) Type {
	if info := m.Info(t); info.Kind == KindVector {
		return info.Elem
	}
	return t
}

// Lanes is a vector's length, and zero for any other type.
func (m *Module) Lanes(t Type) int {
	if info := m.Info(t); info.Kind == KindVector {
		return int(info.Len)
	}
	return 0
}

// ScalarKind is the kind of a scalar or of a vector's lanes.
func (m *Module) ScalarKind(t Type) Kind { return m.Kind(m.Scalar(t)) }

// Bits is the width of a scalar or of a vector's lanes.
func (m *Module) Bits(t Type) uint32 {
	info := m.Info(m.Scalar(t))
	if info.Kind == KindPointer {
		return m.Layout.PointerBits
	}
	return info.Bits
}

// TotalBits is the width of a scalar or of a whole vector.
func (m *Module) TotalBits(t Type) uint64 { return uint64(m.Bits(t)) * uint64(max(1, m.Lanes(t))) }

// StoreSize is the number of bytes that a store of the type writes.
func (m *Module) StoreSize(t Type) uint64 {
	if info := m.Info(t); info.IsAggregate() || info.Kind == KindTarget {
		return info.Size
	}
	return (m.TotalBits(t) + 7) / 8
}

// MemberOffset is where a member of an aggregate, or a lane of whole bytes, lies.
func (m *Module) MemberOffset(info *TypeInfo, i uint64) uint64 {
	switch info.Kind {
	case KindStruct:
		return info.Offsets[i]
	case KindVector:
		return i * m.StoreSize(info.Elem)
	}
	return i * m.Info(info.Elem).Size
}

// Space is the address space of a pointer or of a vector of them.
func (m *Module) Space(t Type) uint32 { return m.Info(m.Scalar(t)).Space }

// IsTarget reports whether t is the target type of that name.
func (m *Module) IsTarget(t Type, name string) bool {
	info := m.Info(t)
	return info.Kind == KindTarget && info.Name == name
}

// SizeType is the integer as wide as a pointer.
func (m *Module) SizeType() Type {
	if m.Layout.PointerBits == 32 {
		return I32
	}
	return I64
}

func (m *Module) addBasicTypes() {
	for _, info := range [...]TypeInfo{{}, {Kind: KindVoid}, {Kind: KindLabel}, {Kind: KindMetadata}, {Kind: KindToken},
		{Kind: KindInt, Bits: 1}, {Kind: KindInt, Bits: 8}, {Kind: KindInt, Bits: 16}, {Kind: KindInt, Bits: 32},
		{Kind: KindInt, Bits: 64}, {Kind: KindFloat, Bits: 16, Name: "half"}, {Kind: KindFloat, Bits: 16, Name: "bfloat"},
		{Kind: KindFloat, Bits: 32, Name: "float"}, {Kind: KindFloat, Bits: 64, Name: "double"}, {Kind: KindPointer}} {
		m.types.add(info)
	}
}

type simpleType struct {
	kind   Kind
	elem   Type
	number uint64
}

type simpleEntry struct {
	key simpleType
	t   Type
}

func (x *Interner) simpleType(key simpleType) Type {
	entry := &x.typeCache[(uint64(key.kind)*11+uint64(key.elem)*7+key.number)%uint64(len(x.typeCache))]
	if entry.key == key {
		return entry.t
	}
	x.typeLock.Lock()
	defer x.typeLock.Unlock()
	t, known := x.simple[key]
	if !known {
		info := TypeInfo{Kind: key.kind, Elem: key.elem}
		switch key.kind {
		case KindInt:
			info.Bits = uint32(key.number)
		case KindPointer:
			info.Space = uint32(key.number)
		default:
			info.Len = key.number
		}
		t = x.addType(info)
		x.simple[key] = t
	}
	*entry = simpleEntry{key, t}
	return t
}

func (x *Interner) compoundType(info TypeInfo) Type {
	key := append(x.key[:0], byte(info.Kind), flag(info.Packed || info.Variadic))
	key = binary.LittleEndian.AppendUint32(key, uint32(info.Elem))
	key = binary.LittleEndian.AppendUint32(key, uint32(len(info.Fields)))
	key = binary.LittleEndian.AppendUint32(key, uint32(len(info.Ints)))
	key = appendHandles(appendHandles(key, info.Fields), info.Ints)
	x.key = append(key, info.Name...)

	x.typeLock.Lock()
	defer x.typeLock.Unlock()
	t, known := x.compound[string(x.key)]
	if !known {
		made := TypeInfo{Kind: info.Kind, Packed: info.Packed, Variadic: info.Variadic, Elem: info.Elem, Bits: info.Bits,
			Fields: slices.Clone(info.Fields), Ints: slices.Clone(info.Ints)}
		text := string(x.key)
		made.Name = text[len(key):]
		t = x.addType(made)
		x.compound[text] = t
	}
	return t
}

func flag(b bool) byte {
	if b {
		return 1
	}
	return 0
}

func appendHandles[H ~uint32](key []byte, handles []H) []byte {
	for _, h := range handles {
		key = binary.LittleEndian.AppendUint32(key, uint32(h))
	}
	return key
}

func (x *Interner) addType(info TypeInfo) Type {
	if x.sealed {
		x.layOut(&info, x.Pos, 0)
	}
	return Type(x.types.add(info))
}

func (x *Interner) IntType(bits uint32) Type {
	switch bits {
	case 1:
		return I1
	case 8:
		return I8
	case 16:
		return I16
	case 32:
		return I32
	case 64:
		return I64
	case 0:
		diag.Fail(x.Pos, "an integer type needs at least one bit")
	}
	diag.Limit(x.Pos, "the width of an integer", uint64(bits), MaxIntBits)
	return x.simpleType(simpleType{kind: KindInt, number: uint64(bits)})
}

func (x *Interner) Pointer(space uint32) Type { return x.PointerTo(space, 0) }

// PointerTo is a pointer with a pointee, as SPIR-V has them.
func (x *Interner) PointerTo(space uint32, pointee Type) Type {
	if space == 0 && pointee == 0 {
		return Ptr
	}
	return x.simpleType(simpleType{KindPointer, pointee, uint64(space)})
}

func (x *Interner) Vector(lanes uint64, elem Type) Type {
	if k := x.Kind(elem); lanes == 0 || k != KindInt && k != KindFloat && k != KindPointer && k != KindForeign {
		diag.Fail(x.Pos, "there is no vector of %d x %s", lanes, x.TypeName(elem))
	}
	diag.Limit(x.Pos, "the length of a vector", lanes, MaxLanes)
	return x.simpleType(simpleType{KindVector, elem, lanes})
}

func (x *Interner) Array(length uint64, elem Type) Type {
	x.checkMembers(elem)
	return x.simpleType(simpleType{KindArray, elem, length})
}

func (x *Interner) Struct(packed bool, fields ...Type) Type {
	x.checkMembers(fields...)
	return x.compoundType(TypeInfo{Kind: KindStruct, Packed: packed, Fields: fields})
}

// NamedStruct makes a new, opaque struct.
func (x *Interner) NamedStruct(name string) Type {
	x.typeLock.Lock()
	defer x.typeLock.Unlock()
	return x.addType(TypeInfo{Kind: KindStruct, Named: true, Opaque: true, Name: name})
}

// SetBody completes a named struct that no other goroutine knows yet.
func (x *Interner) SetBody(t Type, packed bool, fields []Type) {
	x.checkMembers(fields...)
	info := x.Info(t)
	*info = TypeInfo{Kind: KindStruct, Named: true, Name: info.Name, Packed: packed, Fields: slices.Clone(fields)}
	if x.sealed {
		x.layOut(info, x.Pos, 0)
	}
}

func (x *Interner) checkMembers(members ...Type) {
	for _, t := range members {
		if !x.Kind(t).IsData() {
			diag.Fail(x.Pos, "%s cannot be a member of an array or a struct", x.TypeName(t))
		}
	}
}

func (x *Interner) FuncType(result Type, params []Type, variadic bool) Type {
	if k := x.Kind(result); k == KindLabel || k == KindMetadata || k == KindFunc {
		diag.Fail(x.Pos, "a function cannot return %s", x.TypeName(result))
	}
	for _, t := range params {
		if k := x.Kind(t); k == KindVoid || k == KindLabel || k == KindFunc {
			diag.Fail(x.Pos, "a function cannot take %s", x.TypeName(t))
		}
	}
	return x.compoundType(TypeInfo{Kind: KindFunc, Elem: result, Fields: params, Variadic: variadic})
}

func (x *Interner) Target(name string, types []Type, ints ...uint32) Type {
	return x.compoundType(TypeInfo{Kind: KindTarget, Name: name, Fields: types, Ints: ints})
}

func (x *Interner) Foreign(name string, bits uint32) Type {
	return x.compoundType(TypeInfo{Kind: KindForeign, Name: name, Bits: bits})
}

// Like is scalar, or a vector of it with as many lanes as shape has.
func (x *Interner) Like(shape, scalar Type) Type {
	if lanes := x.Lanes(shape); lanes > 0 {
		return x.Vector(uint64(lanes), scalar)
	}
	return scalar
}

// IntLike is the integer type with t's lanes and width.
func (x *Interner) IntLike(t Type) Type { return x.Like(t, x.IntType(x.Bits(t))) }

// MapMembers is the array or struct t with each member's type passed through convert.
func (x *Interner) MapMembers(t Type, convert func(Type) Type) Type {
	info := x.Info(t)
	if info.Kind == KindArray {
		return x.Array(info.Len, convert(info.Elem))
	}
	fields := make([]Type, len(info.Fields))
	for i, field := range info.Fields {
		fields[i] = convert(field)
	}
	if slices.Equal(fields, info.Fields) {
		return t
	}
	return x.Struct(info.Packed, fields...)
}

// CompareTypes is an order that depends on the types' structure alone.
func (m *Module) CompareTypes(a, b Type) int {
	if a == b {
		return 0
	}
	s, t := m.Info(a), m.Info(b)
	order := slices.Compare(
		[]uint64{s.Size, uint64(s.Kind), uint64(s.Bits), s.Len, uint64(s.Space), uint64(flag(s.Packed)), uint64(flag(s.Variadic))},
		[]uint64{t.Size, uint64(t.Kind), uint64(t.Bits), t.Len, uint64(t.Space), uint64(flag(t.Packed)), uint64(flag(t.Variadic))})
	if order == 0 {
		order = strings.Compare(s.Name, t.Name)
	}
	if order == 0 {
		order = slices.Compare(s.Ints, t.Ints)
	}
	if order == 0 {
		order = m.CompareTypes(s.Elem, t.Elem)
	}
	if order == 0 {
		order = slices.CompareFunc(s.Fields, t.Fields, m.CompareTypes)
	}
	return order
}

func (m *Module) IsPointer(t Type) bool { return t == Ptr || t > Ptr && m.Kind(t) == KindPointer }
