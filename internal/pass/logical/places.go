package logical

import (
	"math"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// place is a pointer or a handle as numbers.
type place struct {
	roots set
	// tag says which of the roots it is, and index which descriptor of an array.
	tag, index ir.Value
	// texel holds the coordinates if one of the roots is an image.
	texel ir.Value
	at    offset
	// divergent is set if the index may differ between threads.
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
	p.undefined = v.IsConst()
	return p
}

func (m *module) rootsOf(v ir.Value) set {
	f := m.fact(v)
	if m.Kind(m.TypeOf(v)) == ir.KindTarget {
		return f.handles
	}
	return f.objects
}

// dispatch runs use for the root that p has when the shader runs, and gives its value of type t.
func (m *module) dispatch(p *place, t ir.Type, use func(*root) ir.Value) ir.Value {
	if len(p.roots) == 0 && !p.undefined {
		diag.Refuse(m.Pos, "this pointer or handle cannot be traced to a variable or a resource, as a shader needs")
	}
	var among func(tags set) ir.Value
	among = func(tags set) ir.Value {
		if len(tags) > 1 {
			low, high := tags[:len(tags)/2], tags[len(tags)/2:]
			return m.If(m.Test(ir.ULT, p.tag, int64(high[0])), func() ir.Value { return among(low) }, func() ir.Value { return among(high) })
		}
		var result ir.Value
		if len(tags) == 1 {
			result = use(m.roots[tags[0]])
		}
		if result == 0 && t != ir.Void {
			return m.Undef(t)
		}
		return result
	}
	return among(p.roots)
}

// numbers are the parts of p in the form that all the values of the phi or select v share. Those that v lacks are zero.
func (m *module) numbers(p *place, v ir.Value) (parts [4]ir.Value) {
	roots, at := m.rootsOf(v), m.fact(v).at
	parts[0], parts[1] = p.tag, p.index
	if m.Kind(m.TypeOf(v)) != ir.KindPointer {
		return parts
	}
	if at.stride != 0 {
		parts[2] = m.inUnits(p.at, at.fixed, at.stride)
	}
	lanes := 0
	for _, tag := range roots {
		if image := m.roots[tag].image; image != nil {
			lanes = max(lanes, texelLanes(image))
		}
	}
	if lanes > 0 {
		parts[3] = m.coordinates(p.texel, lanes)
	}
	return parts
}

// chosen is the place of a phi or a select, from its numbers.
func (m *module) chosen(v ir.Value, parts [4]ir.Value) *place {
	at := m.fact(v).at
	at.steps = parts[2]
	p := &place{roots: m.rootsOf(v), tag: parts[0], index: parts[1], at: at, texel: parts[3], divergent: m.choiceDiverges()}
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
	return true
}

// choiceDiverges says whether an index that control flow has chosen is marked as non-uniform.
func (m *module) choiceDiverges() bool {
	return m.nonUniform || m.t.Has(spirv.CapShaderNonUniform)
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
	done := map[edge][4]ir.Value{} // all entries for one block must be equal
	for _, v := range m.phis {
		phis := [4]ir.Value{m.encoded[v]}
		if p := m.places[v]; p != nil {
			phis = [4]ir.Value{p.tag, p.index, p.at.steps, p.texel}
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
				if phi != 0 {
					m.source.Operands(phi)[i] = parts[j]
				}
			}
		}
	}
}

// address is p's offset in bytes. That of a null pointer is zero, whatever it has been merged with.
func (m *module) address(p *place) ir.Value {
	if p.undefined {
		return m.inBytes(p.at)
	}
	return m.Select(m.Test(ir.EQ, p.tag, 0), m.Word(0), m.inBytes(p.at))
}

// comparePlaces orders pointers by their root first.
func (m *module) comparePlaces(pred ir.Pred, a, b *place) ir.Value {
	if a.texel != 0 && b.texel != 0 {
		diag.Refuse(m.Pos, "a comparison of pointers into images has no form in SPIR-V")
	}
	result := m.Compare(pred, m.address(a), m.address(b))
	if m.anyRoot(a.roots, (*root).arrayed) {
		result = m.Select(m.Compare(ir.EQ, a.index, b.index), result, m.Compare(pred, a.index, b.index))
	}
	return m.Select(m.Compare(ir.EQ, a.tag, b.tag), result, m.Compare(pred, a.tag, b.tag))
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

// form is t with two words for each reference. A handle has its index and its tag there.
// A pointer has its offset, then its tag in 16 bits and its index in the rest.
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
	if m.anyRoot(p.roots, func(r *root) bool {
		return r.image != nil || r.tag > math.MaxUint16 || r.arrayed() && r.binding.count-1 > math.MaxUint16
	}) {
		diag.Refuse(m.Pos, "a pointer into an image, or into one of more than 65535 variables or descriptors, cannot be kept in memory or as a number")
	}
	return m.Join(m.form(t), m.address(p), m.Or(p.tag, m.With(ir.Shl, p.index, 16)))
}

// decode gives v the value whose form is given.
func (m *module) decode(v, form ir.Value) {
	t := m.TypeOf(v)
	if !m.isReference(t) {
		m.encoded[v] = form
		return
	}
	low, high := m.Member(form, 0), m.Member(form, 1)
	p := &place{roots: m.rootsOf(v), tag: high, index: low, divergent: m.choiceDiverges()}
	if !m.isHandle(t) {
		p.tag, p.index, p.at = m.With(ir.And, high, math.MaxUint16), m.With(ir.LShr, high, 16), m.fact(v).at
		if p.at.stride != 0 {
			p.at.steps = m.With(ir.SDiv, m.With(ir.Sub, low, p.at.fixed), p.at.stride)
		}
	}
	m.places[v] = p
}
