package ir

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
)

// Layout is a parsed data layout.
type Layout struct {
	PointerBits uint32
	// The default address spaces of functions, allocas and variables.
	ProgramSpace, AllocaSpace, GlobalSpace uint32

	// pointers has what the data layout says of SPIR-V's address spaces, or zero; misfits has a bit for each.
	pointers [16]alignRule
	misfits  uint16

	ints, floats, vectors []alignRule // by rising width
	aggregateAlign        uint64
	elementAligned        bool // vectors are aligned as their lanes are
}

type alignRule struct{ bits, align uint64 }

// ParseLayout reads a data layout string.
func ParseLayout(text string) (Layout, *diag.Error) {
	l := Layout{PointerBits: 64, aggregateAlign: 1,
		ints:    []alignRule{{1, 1}, {8, 1}, {16, 2}, {32, 4}, {64, 4}},
		floats:  []alignRule{{16, 2}, {32, 4}, {64, 8}, {128, 16}},
		vectors: []alignRule{{64, 8}, {128, 16}}}
	for part := range strings.SplitSeq(text, "-") {
		if part == "E" {
			return l, diag.New(diag.Unsupported, 0, "the data layout is big-endian, and SPIR-V is little-endian")
		}
		if part == "ve" {
			l.elementAligned = true
		} else if part != "" && !l.apply(part) {
			return l, diag.New(diag.Invalid, 0, "the data layout has a malformed part, %q", part)
		}
	}
	return l, nil
}

func (l *Layout) apply(part string) bool {
	head, tail, _ := strings.Cut(part[1:], ":")
	second, _, _ := strings.Cut(tail, ":")
	first, headErr := strconv.ParseUint(head, 10, 24)
	next, nextErr := strconv.ParseUint(second, 10, 24)
	isAlign := nextErr == nil && next%8 == 0 && next&(next-1) == 0
	set := func(rules *[]alignRule) bool {
		at, found := slices.BinarySearchFunc(*rules, first, compareRule)
		if !found {
			*rules = slices.Insert(*rules, at, alignRule{})
		}
		(*rules)[at] = alignRule{first, next / 8}
		return headErr == nil && isAlign && next > 0
	}
	switch part[0] {
	case 'i':
		return set(&l.ints) && (first != 8 || next == 8)
	case 'f':
		return set(&l.floats)
	case 'v':
		return set(&l.vectors)
	case 'a':
		l.aggregateAlign = max(1, next/8)
		return isAlign
	case 'p':
		if head == "" || head == "0" {
			l.PointerBits = uint32(next)
		}
		if first < uint64(len(l.pointers)) {
			align, _, _ := strings.Cut(tail[min(len(second)+1, len(tail)):], ":")
			alignBits, _ := strconv.ParseUint(align, 10, 24)
			l.pointers[first] = alignRule{next, alignBits / 8}
		}
	case 'P':
		l.ProgramSpace = uint32(first)
	case 'G':
		l.GlobalSpace = uint32(first)
	case 'A':
		l.AllocaSpace = uint32(first)
	}
	return true
}

// SetPointerBits gives all pointers the target's width. A data layout with one width for all is for the same
// code on another target; one with several says that some pointers take other room than they do here.
func (l *Layout) SetPointerBits(bits uint32) {
	usual, uniform := cmp.Or(l.pointers[0], alignRule{64, 8}), true
	for space, rule := range l.pointers {
		rule = cmp.Or(rule, usual)
		uniform = uniform && rule == usual && rule.bits == 8*rule.align
		if rule != (alignRule{uint64(bits), uint64(bits / 8)}) {
			l.misfits |= 1 << space
		}
	}
	if uniform {
		l.misfits = 0
	}
	l.PointerBits = bits
}

func compareRule(r alignRule, bits uint64) int { return int(int64(r.bits) - int64(bits)) }

func alignFor(rules []alignRule, bits uint64) uint64 {
	if at, found := slices.BinarySearchFunc(rules, bits, compareRule); found {
		return rules[at].align
	}
	return powerOfTwo((bits + 7) / 8)
}

// powerOfTwo rounds n up to one.
func powerOfTwo(n uint64) uint64 { return 1 << bits.Len64(max(n, 1)-1) }

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// Seal fixes the layout. From here on every type has its size, alignment and traits.
func (m *Module) Seal(layout Layout) {
	m.Layout, m.sealed = layout, true
	for t := range m.types.count {
		m.layOut(m.types.at(t), 0, 0)
	}
}

const layingOut = ^uint16(0)

func (m *Module) layOut(t *TypeInfo, pos diag.Pos, nesting uint64) {
	if t.depth == layingOut {
		diag.Fail(pos, "the type %%%s contains itself", t.Name)
	}
	if t.depth != 0 {
		return
	}
	diag.Limit(pos, "the nesting depth of a type", nesting, MaxDepth)
	t.depth = layingOut
	depth := uint16(0)
	member := func(of Type) *TypeInfo {
		info := m.Info(of)
		m.layOut(info, pos, nesting+1)
		depth = max(depth, info.depth)
		return info
	}
	t.Align = 1
	switch t.Kind {
	case KindInt, KindFloat, KindForeign:
		m.layOutNumber(t)
	case KindPointer:
		t.Size, t.Align, t.Traits = uint64(m.Layout.PointerBits/8), uint64(m.Layout.PointerBits/8), HasPointer
		if m.Layout.misfits>>t.Space&1 != 0 {
			t.Traits |= HasMisfitPointer
		}
	case KindVector:
		m.layOutVector(t, member(t.Elem))
	case KindArray:
		elem := member(t.Elem)
		high, size := bits.Mul64(elem.Size, t.Len)
		t.Size, t.Align, t.Traits = size|min(high, 1)<<63, elem.Align, elem.Traits
		if t.Len == 0 {
			t.Traits |= HasEmptyArray
		}
	case KindStruct:
		m.layOutStruct(t, member)
	case KindTarget:
		for _, parameter := range t.Fields {
			member(parameter)
		}
		m.layOutTarget(t)
	case KindFunc:
		member(t.Elem)
		for _, parameter := range t.Fields {
			member(parameter)
		}
		fallthrough
	default:
		t.Traits = Unsized
	}
	diag.Limit(pos, "the size of a type in bytes", t.Size, MaxTypeSize)
	diag.Limit(pos, "the nesting depth of a type", uint64(depth), MaxDepth)
	t.depth = depth + 1
}

func (m *Module) layOutNumber(t *TypeInfo) {
	width := uint64(t.Bits)
	t.Align = alignFor(m.Layout.floats, width)
	switch {
	case t.Kind == KindInt:
		// An integer without a rule takes that of the next wider one, or else of the widest.
		at, _ := slices.BinarySearchFunc(m.Layout.ints, width, compareRule)
		t.Align = m.Layout.ints[min(at, len(m.Layout.ints)-1)].align
		if width == 1 {
			t.Traits = HasBool
		} else if !StandardWidth(t.Bits) {
			t.Traits = HasOddInt
		}
	case t.Kind == KindForeign:
		t.Traits = HasForeign
	case t.Name == "half":
		t.Traits = HasHalf
	case t.Name == "bfloat":
		t.Traits = HasBFloat
	}
	t.Size = AlignUp((width+7)/8, t.Align)
	if t.Size*8 != width {
		t.Traits |= Unnatural
	}
}

// StandardWidth reports whether SPIR-V's core has integers of that many bits.
func StandardWidth(bits uint32) bool { return bits == 8 || bits == 16 || bits == 32 || bits == 64 }

// StandardLanes reports whether OpenCL has vectors of that length.
func StandardLanes(n int) bool { return n >= 2 && n <= 4 || n == 8 || n == 16 }

func (m *Module) layOutVector(t, elem *TypeInfo) {
	width := uint64(elem.Bits)
	if elem.Kind == KindPointer {
		width = uint64(m.Layout.PointerBits)
	}
	width *= t.Len
	t.Align = alignFor(m.Layout.vectors, width)
	if m.Layout.elementAligned {
		t.Align = elem.Align
	}
	t.Size, t.Traits = AlignUp((width+7)/8, t.Align), elem.Traits
	if !StandardLanes(int(t.Len)) || elem.Traits&(HasPointer|HasOddInt) != 0 {
		t.Traits |= HasOddVector
	}
	if t.Len > 4 {
		t.Traits |= HasLongVector
	}
	if t.Size != powerOfTwo(t.Len)*elem.Size {
		t.Traits |= Unnatural
	}
}

func (m *Module) layOutStruct(t *TypeInfo, member func(Type) *TypeInfo) {
	if t.Opaque {
		t.Traits = Unsized
		return
	}
	t.Offsets = make([]uint64, len(t.Fields))
	natural, naturalAlign := uint64(0), uint64(1)
	for i, field := range t.Fields {
		info := member(field)
		if !t.Packed {
			own := m.naturalAlign(info)
			t.Size, t.Align = AlignUp(t.Size, info.Align), max(t.Align, info.Align)
			natural, naturalAlign = AlignUp(natural, own), max(naturalAlign, own)
		}
		t.Traits |= info.Traits
		if natural != t.Size {
			t.Traits |= Unnatural
		}
		t.Offsets[i] = t.Size
		t.Size, natural = min(t.Size+info.Size, 1<<62), natural+info.Size
	}
	if !t.Packed {
		t.Align = max(t.Align, m.Layout.aggregateAlign)
	}
	t.Size = AlignUp(t.Size, t.Align)
	if t.Size != AlignUp(natural, naturalAlign) {
		t.Traits |= Unnatural
	}
	t.natural = AlignOf(naturalAlign)
}

// naturalAlign is a type's alignment in OpenCL C.
func (m *Module) naturalAlign(t *TypeInfo) uint64 {
	switch t.Kind {
	case KindArray:
		return m.naturalAlign(m.Info(t.Elem))
	case KindStruct:
		return max(t.natural.Bytes(), 1)
	}
	return powerOfTwo(t.Size)
}

// The target types that have a size of their own. Package abi lists them with the rest.
const (
	PaddingType  = "spirv.Padding"
	LayoutType   = "spirv.Layout"
	NumberedType = "spirv.Type"
)

func (m *Module) layOutTarget(t *TypeInfo) {
	t.Size, t.Align, t.Traits = uint64(m.Layout.PointerBits/8), uint64(m.Layout.PointerBits/8), HasHandle
	switch {
	case t.Name == PaddingType && len(t.Ints) == 1:
		t.Size, t.Align, t.Traits = uint64(t.Ints[0]), 1, Unnatural
	case t.Name == LayoutType && len(t.Ints) > 0:
		t.Size, t.Align = uint64(t.Ints[0]), 1
	case t.Name == NumberedType && len(t.Ints) == 3 && t.Ints[1] > 0:
		t.Size, t.Align = uint64(t.Ints[1]), powerOfTwo(uint64(t.Ints[2]))
	}
}

// Align is a power of two, kept as its logarithm plus one. Zero is none.
type Align uint8

// AlignOf is the largest power of two that divides bytes; none for zero.
func AlignOf(bytes uint64) Align {
	if bytes == 0 {
		return 0
	}
	return Align(bits.TrailingZeros64(bytes|MaxAlign) + 1)
}

func (a Align) Bytes() uint64 { return 1 << a >> 1 }

// At is the alignment that holds offset bytes further on.
func (a Align) At(offset uint64) Align { return AlignOf(max(a.Bytes(), 1) | offset) }

// AlignOf is the alignment that the data layout gives a type.
func (m *Module) AlignOf(t Type) Align { return AlignOf(m.Info(t).Align) }
