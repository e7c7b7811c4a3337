package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// A reference that has some roots may yet, on another path, be made of a number from elsewhere.
// It would then be taken for one of those roots, so it is refused.

const madeFromNumber = "a pointer that is made from a number has no form in a shader"

// checkAddress refuses a number that becomes a pointer if, on any path, it does not come from one.
func (m *module) checkAddress(number ir.Value, seen map[ir.Value]bool) {
	for pending := []ir.Value{number}; len(pending) > 0; pending = pending[1:] {
		x := pending[0]
		switch {
		case seen[x] || x.IsBlock() || m.IsZero(x) || m.IsUndef(x):
		case m.Def(x, ir.Phi) != nil:
			pending = append(pending, m.source.Operands(x)...)
		case m.Def(x, ir.Select) != nil:
			pending = append(pending, m.source.Operands(x)[1:]...)
		case len(m.fact(x).objects) == 0:
			diag.Refuse(m.Pos, madeFromNumber)
		}
		seen[x] = true
	}
}

// storedBy is the operand that a store or an atomic writes.
func storedBy(in *ir.Inst, args []ir.Value) ir.Value {
	if in.Op == ir.Store {
		return args[0]
	}
	return args[len(args)-1]
}

// isPlainNumber is false of what is moved from the shader's own memory, which may be part of a null pointer.
func (m *module) isPlainNumber(x ir.Value) bool {
	if f := m.fact(x); !m.rebuildsReferences || !x.IsLocal() || len(f.objects)+len(f.handles) > 0 || m.hasReference(x) {
		return false
	}
	for m.Def(x, ir.ExtractElement) != nil || m.Def(x, ir.ExtractValue) != nil {
		x = m.source.Operands(x)[0]
	}
	return m.Def(x, ir.Load) == nil || m.isOutside(m.source.Operands(x)[0])
}

// isOutside reports whether a pointer may be to memory that is not the shader's own.
func (m *module) isOutside(pointer ir.Value) bool {
	return slices.ContainsFunc(m.fact(pointer).objects, func(tag uint32) bool { return !m.roots[tag].private() && m.roots[tag].space != target.Local })
}

// checkForgery refuses a variable that references are loaded from, if a plain number is written where its type has one.
func (m *module) checkForgery(r *root, at offset, a access) {
	r.givesReferences = r.givesReferences || a.reads && m.holdsReference(a.t)
	if a.forges && r.forged == 0 && m.holdsReference(r.content) {
		for c := m.declaredCursor(cursor{root: r, at: at}); r.forged == 0; {
			first, last := c.at.extent(1, c.shape.size)
			if c.shape.reference {
				r.forged = m.Pos
			} else if first < 0 || first >= c.shape.size || !m.descend(&c, first, last, 1) {
				break
			}
		}
	}
	if r.givesReferences && r.forged != 0 {
		diag.Refuse(r.forged, "this writes a number over a pointer or a handle in %s, which then cannot be traced to a variable or a resource", r.described())
	}
}
