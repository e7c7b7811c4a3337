package logical

import (
	"math"
	"math/bits"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// origin is the low word of the address of a root's first byte. With room below it, a pointer before
// the start is a lower number, and its distance from the start is right in 64 bits.
const origin = 1 << 30

// lowWord is the low half of p's address. That of a null pointer is zero, whatever it has been merged with.
func (m *module) lowWord(p *place) ir.Value {
	if p.undefined {
		return m.inBytes(p.at)
	}
	return m.Select(m.Test(ir.EQ, p.tag, 0), m.Word(0), m.inBytes(p.at.after(origin)))
}

// addressAs is p as an integer of type t.
func (m *module) addressAs(pointer ir.Value, t ir.Type) ir.Value {
	p := m.place(pointer)
	switch {
	case m.isAddress(m.TypeOf(pointer)):
		return m.Fit(m.addressOf(p), t)
	case m.Layout.PointerBits == 32:
		// The one word must tell the roots apart too, so they share its range evenly.
		apart := m.With(ir.Shl, p.tag, int64(32-bits.Len(uint(len(m.roots)+len(m.Globals)))))
		return m.Fit(m.Select(m.Test(ir.EQ, p.tag, 0), m.lowWord(p), m.Add(apart, m.inBytes(p.at))), t)
	case m.Bits(t) <= 32:
		return m.Fit(m.Member(m.encode(pointer), 0), t)
	}
	return m.Cast(ir.Bitcast, m.encode(pointer), ir.I64)
}

// comparePlaces orders pointers as their addresses are: by descriptor, then by root, then by offset.
func (m *module) comparePlaces(pred ir.Pred, a, b *place) ir.Value {
	if a.texel != 0 && b.texel != 0 {
		diag.Refuse(m.Pos, "a comparison of pointers into images has no form in SPIR-V")
	}
	result := m.Compare(pred.Unsigned(), m.lowWord(a), m.lowWord(b))
	result = m.Select(m.Compare(ir.EQ, a.tag, b.tag), result, m.Compare(pred, a.tag, b.tag))
	if m.traitsOf(a.roots).descriptors|m.traitsOf(b.roots).descriptors != 0 {
		result = m.Select(m.Compare(ir.EQ, a.index, b.index), result, m.Compare(pred, a.index, b.index))
	}
	return result
}

// form is t with two words for each reference. A handle has its index and its tag there.
// A pointer has its offset from origin, then its tag in 16 bits and its index in the rest.
func (m *module) form(t ir.Type) ir.Type {
	info := m.Info(t)
	switch {
	case info.Traits&(ir.HasPointer|ir.HasHandle) == 0:
		return t
	case m.isReference(t):
		return m.Vector(2, ir.I32)
	case !info.IsAggregate():
		return t
	case m.forms[t] == 0:
		m.forms[t] = m.MapMembers(t, m.form)
	}
	return m.forms[t]
}

// encode is v in the form of its type.
func (m *module) encode(v ir.Value) ir.Value {
	t := m.TypeOf(v)
	switch {
	case !m.holdsReference(t):
		return v
	case m.IsZero(v) || m.IsUndef(v):
		return m.Zero(m.form(t))
	case v.IsConst() && !m.isReference(t):
		return m.Build(m.form(t), func(i int) ir.Value { return m.encode(m.Element(v, uint64(i))) })
	case !m.isReference(t):
		return m.encoded[v]
	}
	p := m.place(v)
	if m.isHandle(t) {
		return m.Join(m.form(t), p.index, p.tag)
	}
	if all := m.traitsOf(p.roots); all.texelLanes > 0 || all.descriptors > math.MaxUint16 || len(p.roots) > 0 && p.roots[len(p.roots)-1] > math.MaxUint16 {
		diag.Refuse(m.Pos, "a pointer into an image, or into one of more than 65535 variables or descriptors, cannot be kept in memory or as a number")
	}
	if m.device != nil {
		return m.tagged(p, m.lowWord(p))
	}
	return m.Join(m.form(t), m.lowWord(p), m.Or(p.tag, m.With(ir.Shl, p.index, 16)))
}

// decode gives v the value whose form is given.
func (m *module) decode(v, form ir.Value) {
	t := m.TypeOf(v)
	if !m.isReference(t) {
		m.encoded[v] = form
		return
	}
	if m.isAddress(t) {
		m.places[v] = m.doubted(m.Cast(ir.Bitcast, form, ir.I64))
		return
	}
	low, high := m.Member(form, 0), m.Member(form, 1)
	p := &place{roots: m.rootsOf(v), tag: high, index: low, divergent: m.varies(v)}
	if !m.isHandle(t) {
		p.tag, p.index, p.at = m.With(ir.And, high, math.MaxUint16), m.With(ir.LShr, high, 16), m.fact(v).at
		if p.at.stride != 0 {
			p.at.steps = m.With(ir.SDiv, m.With(ir.Sub, low, origin+p.at.fixed), p.at.stride)
		}
		if m.device != nil {
			m.untag(p, form)
		}
	}
	m.places[v] = p
}

// evaluated is a scalar of an initializer as a plain constant: an address or an expression becomes a number.
func (m *module) evaluated(v ir.Value) ir.Value {
	c := m.Const(v)
	if c.Holds&^ir.HoldsUndef == 0 {
		if m.isReference(c.Type) {
			return m.Zero(m.SizeType())
		}
		return v
	}
	if m.values[v] == 0 {
		number := m.evaluate(c)
		if !number.IsConst() || m.Layout.PointerBits != 64 {
			diag.Refuse(m.Pos, "this address or expression in an initializer has no form in a shader")
		}
		m.values[v] = number
	}
	return m.values[v]
}

// evaluate gives zero, or an instruction, if it fails.
func (m *module) evaluate(c *ir.Const) ir.Value {
	switch op := c.Expr.Op; {
	case c.Kind == ir.ConstGlobal && c.Global.Alias:
		return m.evaluated(c.Global.Init)
	case c.Kind == ir.ConstGlobal:
		words := m.encode(c.Global.Value)
		low, _ := m.Unsigned(m.Member(words, 0))
		high, _ := m.Unsigned(m.Member(words, 1))
		return m.Int(ir.I64, int64(high<<32|low))
	case c.Kind != ir.ConstExpr || m.Lanes(c.Type) > 0 || m.Lanes(m.Const(c.Elems[0]).Type) > 0:
	case op == ir.GEP:
		indices := make([]ir.Value, len(c.Elems)-1)
		for i := range indices {
			indices[i] = m.evaluated(c.Elems[1+i])
		}
		return m.With(ir.Add, m.evaluated(c.Elems[0]), m.advanced(offset{}, c.Expr.Elem, indices, false).fixed)
	case op.IsIntBinary():
		return m.Binary(op, m.evaluated(c.Elems[0]), m.evaluated(c.Elems[1]))
	case op.IsCast() && !op.IsFloatCast():
		return m.Resize(m.ToBits(m.evaluated(c.Elems[0])), m.IntLike(c.Type), op == ir.SExt)
	}
	return 0
}
