package logical

import (
	"sort"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

// cursor is an access chain under way: an offset into a shape.
type cursor struct {
	root  *root
	shape *shape
	at    offset
	// pointer is the variable, and path the indices so far. The survey's cursors have neither.
	pointer ir.Value
	path    []ir.Value
	// texel stands in for the variable of an image: the value that was read, or is to be written.
	texel               *ir.Value
	divergent, volatile bool
}

func (c cursor) after(bytes int64) cursor {
	c.at.fixed += bytes
	return c
}

// match is how a value lies in the shape that a cursor has reached.
type match uint8

const (
	exact      match = iota
	recast           // the same bytes as another scalar or vector
	byMembers        // a vector or an aggregate that must be taken apart
	partial          // some bytes of a scalar
	straddling       // a scalar that is not within one scalar
	nowhere          // padding, or beyond the end of the root
	unknown          // in a member that is not known until the shader runs
)

// settle leads the cursor as far in as a value of type t needs.
func (m *module) settle(c cursor, t ir.Type) (cursor, match) {
	info, size := m.Info(t), int64(m.StoreSize(t))
	composite := info.IsAggregate() || info.Kind == ir.KindVector
	if m.IsTarget(t, abi.PaddingType) {
		return c, nowhere
	}
	for {
		s := c.shape
		first, last := c.at.extent(size, s.size)
		if first == last {
			c.at = offset{fixed: first}
		}
		inside := first >= 0 && first <= s.size-size
		switch {
		case last != 0 || first != 0 || s.t == 0:
		case s.t == t && (s.source == t || !info.IsAggregate()):
			return c, exact
		case m.isNumeric(t) && m.isNumeric(s.t) && m.StoreSize(s.t) == uint64(size):
			return c, recast
		}
		if inside && size > 0 && m.descend(&c, first, last, size) {
			continue
		}
		switch {
		case composite:
			return c, byMembers
		case !inside:
			return c, nowhere
		case s.opaque && s.elem == nil && s.fields == nil || info.Kind == ir.KindTarget:
			return c, unknown
		case s.elem == nil && s.fields == nil && last+size <= s.widths:
			return c, partial
		case size > 1:
			return c, straddling
		case first == last:
			return c, nowhere
		}
		return c, unknown
	}
}

func (m *module) isNumeric(t ir.Type) bool {
	kind := m.ScalarKind(t)
	return (kind == ir.KindInt || kind == ir.KindFloat) && t != ir.I1
}

// descend moves the cursor into the member that holds size bytes at each offset from first to last, if there is one.
func (m *module) descend(c *cursor, first, last, size int64) bool {
	s, building := c.shape, c.pointer != 0 || c.texel != nil
	if s.elem == nil {
		i := sort.Search(len(s.fields), func(i int) bool { return s.fields[i].offset > first }) - 1
		if i < 0 || last+size > s.fields[i].offset+s.fields[i].size || i+1 < len(s.fields) && last+size > s.fields[i+1].offset {
			return false
		}
		c.shape, c.at = s.fields[i].shape, c.at.after(-s.fields[i].offset)
		if building {
			c.path = append(c.path, m.Word(uint32(i)))
		}
		return true
	}
	// Within an element the offset can be rest, and each multiple of unit after that.
	unit := gcd(c.at.stride, s.stride)
	rest, perElement := remainder(c.at.fixed, unit), s.stride/unit
	if rest+s.stride-unit+size > s.elem.size || s.length > 0 && last >= s.length*s.stride {
		return false
	}
	inner := offset{fixed: rest}
	if perElement > 1 {
		inner.stride = unit
	}
	if building {
		units := m.inUnits(c.at, rest, unit)
		c.path = append(c.path, m.quotient(units, perElement))
		if perElement > 1 {
			inner.steps = m.modulo(units, perElement)
		}
	}
	c.shape, c.at = s.elem, inner
	return true
}

// signedOffset is signed, as a cursor's offsets are.
func (m *module) signedOffset(t ir.Type, i int) int64 {
	return int64(m.MemberOffset(m.Info(t), uint64(i)))
}

// halfOf is the integer of half a scalar's size, and that size.
func (m *module) halfOf(t ir.Type) (ir.Type, int64) {
	return m.IntType(m.Bits(t) / 2), int64(m.Bits(t) / 16)
}
