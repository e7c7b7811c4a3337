package logical

import (
	"cmp"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

const (
	// unbounded is the size of what ends in a run-time array.
	unbounded = 1 << 60
)

// shape ties a SPIR-V type to the bytes that it stands for.
type shape struct {
	t    ir.Type
	size int64
	// source is the IR type with these bytes, if there is one. It is dense if it has no padding, and no reference.
	source ir.Type
	dense  bool
	// An array or a vector has elem. A run-time array has no length.
	elem           *shape
	length, stride int64
	fields         []field
	// widths has the size of each scalar inside as a bit, and grain divides all their sizes and offsets.
	widths, grain int64
	// misaligned is set if a scalar inside does not lie at a multiple of its size, which no layout of Vulkan allows.
	misaligned bool
	// opaque is set if there is a type of inline SPIR-V inside, whose bytes cannot be seen.
	opaque bool
	// reference is set for the two words of a pointer or a handle.
	reference bool
	// wide is set if there is a vector of more than a row inside.
	wide bool
}

type field struct {
	offset int64
	*shape
}

// layout says whether a shape's types spell out their offsets, as those of buffers must.
type layout uint8

const (
	implicit layout = iota
	located         // implicit, in a stage's input or output that has a Location
	explicit
	uniform // explicit, in a buffer whose arrays have a stride of at least 16
)

func (l layout) isExplicit() bool { return l == explicit || l == uniform }

type shapeKey struct {
	ir.Type
	layout
}

func (m *module) shapeOf(t ir.Type, l layout) *shape {
	key := shapeKey{t, l}
	if s := m.shapes[key]; s != nil {
		return s
	}
	s := m.newShape(t, l)
	m.shapes[key] = s
	return s
}

func (m *module) newShape(t ir.Type, l layout) *shape {
	info := m.Info(t)
	if info.Traits&(ir.Unsized|ir.HasForeign) != 0 {
		diag.Refuse(m.Pos, "memory of type %s has no form in a shader", m.TypeName(t))
	}
	size := int64(info.Size)
	var s shape
	switch elem, length, stride := m.paddedArray(t); {
	case m.isReference(t):
		s = *m.shapeOf(m.Vector(2, ir.I32), l)
		s.reference = true
	case elem != 0:
		s = m.arrayShape(m.shapeOf(elem, l), length, stride, l)
	case info.Kind == ir.KindStruct || m.IsTarget(t, abi.LayoutType):
		return m.structShape(t, l, 0)
	case info.Kind == ir.KindArray:
		s = m.arrayShape(m.shapeOf(info.Elem, l), int64(info.Len), int64(m.Info(info.Elem).Size), l)
		s.dense = s.elem != nil && s.elem.dense && s.elem.source == info.Elem
	case m.IsTarget(t, abi.PaddingType):
	case info.Kind == ir.KindTarget:
		s = shape{t: t, dense: true, opaque: true, grain: 4}
	case info.Kind == ir.KindVector && m.Bits(t)%8 == 0 && m.shapeOf(info.Elem, l).size*8 == int64(m.Bits(t)):
		s = m.vectorShape(t, l)
	case t == ir.BFloat:
		s = *m.shapeOf(ir.I16, l)
	case info.Kind == ir.KindFloat || info.Kind == ir.KindInt && ir.StandardWidth(info.Bits):
		width := int64(info.Bits / 8)
		s = shape{t: t, dense: width == size, widths: width, grain: width}
	case size == 1:
		s = *m.shapeOf(ir.I8, l)
	default:
		unit := lowestBit(size, 4)
		s = m.arrayShape(m.shapeOf(m.IntType(uint32(8*unit)), l), size/unit, unit, l)
	}
	if s.source == 0 {
		s.source = t
	}
	if s.size != unbounded {
		s.size = size
	}
	return &s
}

// paddedArray recognizes an array of a constant buffer, whose last element has no padding: <{[n x <{E, padding}>], E}>.
func (m *module) paddedArray(t ir.Type) (elem ir.Type, length, stride int64) {
	info := m.Info(t)
	if info.Kind != ir.KindStruct || len(info.Fields) != 2 || m.Kind(info.Fields[0]) != ir.KindArray {
		return 0, 0, 0
	}
	array := m.Info(info.Fields[0])
	padded := m.Info(array.Elem)
	if padded.Kind != ir.KindStruct || len(padded.Fields) != 2 || padded.Fields[0] != info.Fields[1] ||
		!m.IsTarget(padded.Fields[1], abi.PaddingType) || info.Offsets[1] != array.Size {
		return 0, 0, 0
	}
	return info.Fields[1], int64(array.Len) + 1, int64(padded.Size)
}

func (m *module) vectorShape(t ir.Type, l layout) shape {
	info := m.Info(t)
	lane := m.shapeOf(info.Elem, l)
	if info.Len == 1 {
		return *lane
	}
	if l == located && info.Len > 4 && lane.elem == nil {
		return m.rowsShape(lane, int64(info.Len))
	}
	s := m.arrayShape(lane, int64(info.Len), lane.size, l)
	if info.Len <= 4 && lane.elem == nil {
		s.t, s.wide = m.Vector(info.Len, lane.t), s.size > row
		s.dense = s.t == t && info.Size == m.StoreSize(t)
	}
	return s
}

// arrayShape has no type if the array has no bytes.
func (m *module) arrayShape(elem *shape, length, stride int64, l layout) shape {
	if elem.t == 0 || elem.size == unbounded || length == 0 {
		return shape{}
	}
	s := shape{size: length * stride, elem: elem, length: length, stride: stride, widths: elem.widths,
		grain: lowestBit(stride, elem.grain), opaque: elem.opaque, wide: elem.wide, misaligned: elem.isMisalignedAt(stride)}
	if !l.isExplicit() {
		s.t = m.Array(uint64(length), elem.t)
		return s
	}
	if l == uniform && length == 1 {
		stride = int64(ir.AlignUp(uint64(stride), uint64(m.uniformAlign(elem))))
	}
	s.t = m.Target(abi.ArrayType, []ir.Type{elem.t}, m.asWord(length), m.asWord(stride))
	return s
}

func (s *shape) isMisalignedAt(offset int64) bool {
	return s.misaligned || s.widths >= 2*lowestBit(offset, 8)
}

func (m *module) runtimeArray(elem *shape) *shape {
	s := m.arrayShape(elem, 1, elem.size, explicit)
	if s.t != 0 {
		s.t, s.size, s.length = m.Target(abi.ArrayType, []ir.Type{elem.t}, 0, m.asWord(elem.size)), unbounded, 0
	}
	return &s
}

// asWord is a size or an offset, which SPIR-V has 32 bits for.
func (m *module) asWord(n int64) uint32 {
	diag.Limit(m.Pos, "the size in bytes of a shader's variable", uint64(n), math.MaxInt32)
	return uint32(n)
}

// fieldsOf gives the members of a struct, or of a struct with a layout of its own.
func (m *module) fieldsOf(t ir.Type) (types []ir.Type, offsets []uint64) {
	info := m.Info(t)
	if info.Kind == ir.KindStruct {
		return info.Fields, info.Offsets
	}
	if len(info.Fields) != 1 || m.Kind(info.Fields[0]) != ir.KindStruct || len(info.Ints) != 1+len(m.Info(info.Fields[0]).Fields) {
		diag.Fail(m.Pos, "%s needs a struct, its size, and an offset for each member", m.TypeName(t))
	}
	for _, offset := range info.Ints[1:] {
		offsets = append(offsets, uint64(offset))
	}
	return m.Info(info.Fields[0]).Fields, offsets
}

// structShape leaves out the members without bytes. The last member of a block may be a run-time array.
func (m *module) structShape(t ir.Type, l layout, flags uint32) *shape {
	types, offsets := m.fieldsOf(t)
	var fields []field
	same, dense, end := m.Kind(t) == ir.KindStruct, true, int64(0)
	for i, member := range types {
		s := m.shapeOf(member, l)
		if info := m.Info(member); flags&abi.Block != 0 && l == explicit && i == len(types)-1 && info.Kind == ir.KindArray && info.Len == 0 {
			s = m.runtimeArray(m.shapeOf(info.Elem, l))
		}
		same = same && s.t == member && s.source == member
		dense = dense && s.dense && s.source == member && int64(offsets[i]) == end
		end = int64(offsets[i]) + s.size
		if s.t != 0 {
			fields = append(fields, field{int64(offsets[i]), s})
		}
	}
	size := max(int64(m.Info(t).Size), end/unbounded*unbounded)
	s := m.joined(fields, size, l, flags)
	s.source, s.dense = t, dense && end == size && s.t != 0 && m.Kind(t) == ir.KindStruct
	if same && !l.isExplicit() && s.t != 0 {
		s.t = t
	}
	return s
}

func (m *module) joined(fields []field, size int64, l layout, flags uint32) *shape {
	s := &shape{size: size, fields: fields, grain: 8}
	if len(fields) == 0 {
		return s
	}
	slices.SortStableFunc(fields, func(a, b field) int { return cmp.Compare(a.offset, b.offset) })
	types, ints := make([]ir.Type, len(fields)), []uint32{flags}
	for i, f := range fields {
		types[i], ints = f.t, append(ints, m.asWord(f.offset))
		s.widths, s.grain, s.opaque = s.widths|f.widths, lowestBit(f.offset|f.grain, s.grain), s.opaque || f.opaque
		s.wide, s.misaligned = s.wide || f.wide, s.misaligned || f.isMisalignedAt(f.offset)
	}
	s.t = m.Target(abi.StructType, types, ints...)
	if !l.isExplicit() {
		s.t = m.Struct(false, types...)
	}
	return s
}

// blockShape is that of a whole buffer: its struct, or a struct around anything else.
func (m *module) blockShape(t ir.Type, l layout, flags uint32) *shape {
	if m.Kind(t) != ir.KindStruct && !m.IsTarget(t, abi.LayoutType) {
		t = m.Struct(true, t)
	}
	return m.structShape(t, l, flags|abi.Block)
}
