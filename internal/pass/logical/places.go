package logical

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

// place is a pointer or a handle as numbers.
type place struct {
	roots set
	// tag says which of the roots it is, and index which descriptor of an array.
	tag, index ir.Value
	// texel holds the coordinates if one of the roots is an image.
	texel ir.Value
	// address is where it is in the device's memory, if that is one of the roots.
	address ir.Value
	// doubtful is set if the address may be a bad one in a branch that is not taken.
	doubtful bool
	at       offset
	// divergent is set if the tag or the index may differ between threads.
	divergent bool
	// undefined is set for null and undef. Any other place without roots is one that could not be traced.
	undefined bool
}

// placeIn is the start of the first of the roots.
func (m *module) placeIn(roots set) *place {
	p := &place{roots: roots, tag: m.Word(0), index: m.Word(0)}
	if len(roots) > 0 {
		p.tag = m.Word(roots[0])
	}
	return p
}

func (m *module) place(v ir.Value) *place {
	if v.IsLocal() && m.places[v] != nil {
		return m.places[v]
	}
	p := m.placeIn(m.rootsOf(v))
	p.at, p.undefined = offset{fixed: m.fact(v).at.fixed}, v.IsConst() && len(p.roots) == 0
	return p
}

func (m *module) rootsOf(v ir.Value) set {
	f := m.fact(v)
	if m.Kind(m.TypeOf(v)) == ir.KindTarget {
		return f.handles
	}
	return f.objects
}

// numbers are the parts of p in the form that all the values of the phi or select v share. Those that v lacks are zero.
func (m *module) numbers(p *place, v ir.Value) (parts [5]ir.Value) {
	roots, at := m.rootsOf(v), m.fact(v).at
	if m.hasDevice(roots) {
		parts[4] = m.addressOf(p)
	}
	if m.isAddress(m.TypeOf(v)) {
		return parts
	}
	parts[0], parts[1] = p.tag, p.index
	if m.Kind(m.TypeOf(v)) != ir.KindPointer {
		return parts
	}
	if at.stride != 0 {
		parts[2] = m.inUnits(p.at, at.fixed, at.stride)
	}
	if lanes := m.traitsOf(roots).texelLanes; lanes > 0 {
		parts[3] = m.coordinates(p.texel, lanes)
	}
	return parts
}

// chosen is the place of a phi or a select, from its numbers.
func (m *module) chosen(v ir.Value, parts [5]ir.Value) *place {
	if m.isAddress(m.TypeOf(v)) {
		return m.doubted(parts[4])
	}
	at := m.fact(v).at
	at.steps = parts[2]
	p := &place{roots: m.rootsOf(v), tag: parts[0], index: parts[1], at: at, texel: parts[3], address: parts[4], doubtful: true, divergent: m.varies(v)}
	p.undefined = m.allUndefined(v)
	return p
}

// allUndefined reports whether the phi or select v chooses among null and undef alone, as far as is known yet.
func (m *module) allUndefined(v ir.Value) bool {
	for _, arg := range m.source.Operands(v) {
		if arg.IsLocal() && m.isReference(m.TypeOf(arg)) && m.places[arg] != nil && !m.places[arg].undefined {
			return false
		}
	}
	return len(m.rootsOf(v)) == 0
}

func (m *module) selected(v ir.Value, args []ir.Value) *place {
	parts, others := m.numbers(m.place(args[1]), v), m.numbers(m.place(args[2]), v)
	for i, part := range parts {
		if part != 0 {
			parts[i] = m.Select(args[0], part, others[i])
		}
	}
	return m.chosen(v, parts)
}

// openPhi is a phi for the operands of another, which closePhis fills in.
func (m *module) openPhi(t ir.Type, args []ir.Value) ir.Value {
	phi := m.Emit(ir.Inst{Op: ir.Phi, Type: t}, args...)
	for i := 0; i < len(args); i += 2 {
		m.source.Operands(phi)[i] = m.Undef(t)
	}
	return phi
}

func (m *module) lowerPhi(v ir.Value, args []ir.Value) {
	m.phis = append(m.phis, v)
	if t := m.TypeOf(v); !m.isReference(t) {
		m.encoded[v] = m.openPhi(m.form(t), args)
		return
	}
	parts := m.numbers(m.placeIn(nil), v)
	for i, part := range parts {
		if part != 0 {
			parts[i] = m.openPhi(m.TypeOf(part), args)
		}
	}
	m.places[v] = m.chosen(v, parts)
}

// closePhis computes the operands of the new phis, each at the end of the block that it comes from.
func (m *module) closePhis() {
	type edge struct{ phi, from ir.Value }
	done := map[edge][5]ir.Value{} // all entries for one block must be equal
	for _, v := range m.phis {
		phis := [5]ir.Value{m.encoded[v]}
		if p := m.places[v]; p != nil {
			phis = [5]ir.Value{p.tag, p.index, p.at.steps, p.texel, p.address}
		}
		for i := 0; i < len(m.source.Operands(v)); i += 2 {
			arg, from := m.source.Operands(v)[i], m.source.Operands(v)[i+1]
			parts, known := done[edge{v, from}]
			if !known {
				m.Before(m.source, from.Block(), func() {
					if m.places[v] == nil {
						parts[0] = m.encode(arg)
					} else {
						parts = m.numbers(m.place(arg), v)
					}
				})
				done[edge{v, from}] = parts
			}
			for j, phi := range phis {
				if phi.IsLocal() {
					m.source.Operands(phi)[i] = parts[j]
				}
			}
		}
	}
}

// isHandle reports whether t is the type of a resource's handle.
func (m *module) isHandle(t ir.Type) bool {
	if info := m.Info(t); info.Kind == ir.KindTarget {
		switch info.Name {
		case abi.BufferType, abi.ImageType, abi.SignedImageType, abi.SamplerType, abi.SampledImageType:
			return true
		}
	}
	return false
}

func (m *module) isReference(t ir.Type) bool { return m.Kind(t) == ir.KindPointer || m.isHandle(t) }

func (m *module) holdsReference(t ir.Type) bool { return m.form(t) != t }
