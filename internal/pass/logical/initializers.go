package logical

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// isInitialized reports whether g starts with more than zeros.
func (m *module) isInitialized(g *ir.Global) bool {
	return g.Init != 0 && !m.IsZero(g.Init) && !m.IsUndef(g.Init)
}

// initializer is a constant of the shape's type, with the bytes that r's global starts with.
func (m *module) initializer(r *root, s *shape) ir.Value {
	switch c := m.Const(r.global.Init); {
	case !m.isInitialized(r.global):
		return m.Filled(c.Kind, s.t)
	case s.source == c.Type && s.t == c.Type && c.Holds&^ir.HoldsUndef == 0:
		return r.global.Init
	}
	return m.bytesAs(s, r.parts())
}

// bytesAs is a constant of the shape's type, with the first bytes of each part at its place.
func (m *module) bytesAs(s *shape, parts []*root) ir.Value {
	if !slices.ContainsFunc(parts, func(r *root) bool { return r.global != nil && m.isInitialized(r.global) }) {
		return m.Zero(s.t)
	}
	defer func(at diag.Pos) { m.Pos = at }(m.Pos)
	m.Charge(parts[0].pos, uint64(s.size/4))
	bytes := make([]byte, s.size)
	for _, r := range parts {
		if r.global != nil {
			m.Pos = r.pos
			m.putBytes(bytes[r.base:], r.global.Init)
		}
	}
	return m.constantOf(s, bytes)
}

func (m *module) putBytes(bytes []byte, v ir.Value) {
	c := m.Const(v)
	if m.StoreSize(c.Type) == 0 {
		return
	}
	if m.Info(c.Type).IsAggregate() && c.Kind != ir.ConstExpr {
		for i, elem := range c.Elems {
			m.putBytes(bytes[m.signedOffset(c.Type, i):], elem)
		}
		return
	}
	number := new(big.Int)
	if c.Kind == ir.ConstAggregate {
		for _, lane := range slices.Backward(c.Elems) {
			number.Lsh(number, uint(m.Bits(c.Type))).Or(number, m.Const(m.evaluated(lane)).Big())
		}
	} else {
		number = m.Const(m.evaluated(v)).Big()
	}
	slices.Reverse(number.FillBytes(bytes[:m.StoreSize(c.Type)]))
}

func (m *module) constantOf(s *shape, bytes []byte) ir.Value {
	var members []ir.Value
	for i := range s.length {
		members = append(members, m.constantOf(s.elem, bytes[i*s.stride:]))
	}
	for _, f := range s.fields {
		members = append(members, m.constantOf(f.shape, bytes[f.offset:]))
	}
	if members != nil {
		return m.Aggregate(s.t, members)
	}
	digits := slices.Clone(bytes[:s.widths])
	slices.Reverse(digits)
	switch number := new(big.Int).SetBytes(digits); m.Kind(s.t) {
	case ir.KindInt:
		return m.BigInt(s.t, number)
	case ir.KindFloat:
		return m.FloatBits(s.t, number.Uint64())
	}
	return m.Zero(s.t)
}
