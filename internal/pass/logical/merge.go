package logical

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// mergeVariables puts the private variables of each group into one array of words, and its group-shared ones
// into another. An access that could be of any of them then needs no branch. It reports whether it merged any.
func (m *module) mergeVariables() (merged bool) {
	if len(m.groups) == 0 {
		return false
	}
	wholes, members := m.accessedWhole(), m.members()
	for head := range uint32(len(m.groups)) {
		var private, shared []*root
		// An array of words has one type of atomics.
		atomic := cmp.Or(wholes[head|grouped], ir.I32)
		for _, tag := range members[head] {
			if tag == 0 || wholes[tag] == ir.Void || atomic == ir.Void {
				continue
			}
			r := m.roots[tag]
			m.Pos = r.pos
			switch {
			case r.handle != 0 || m.declaredShape(r).opaque || r.pinned || r.launchSize != nil:
			case r.private():
				private = append(private, r)
			case r.space == target.Local && !m.isInitialized(r.global) && cmp.Or(wholes[tag], atomic) == atomic:
				shared = append(shared, r)
			}
		}
		for _, parts := range [...][]*root{private, shared} {
			if len(parts) > 1 {
				m.merge(parts)
				merged = true
			}
		}
	}
	return merged
}

// accessedWhole has the type of the atomics on each root and group. It is void if there are several, or if
// a call or inline SPIR-V needs a pointer to the variable itself.
func (m *module) accessedWhole() map[uint32]ir.Type {
	wholes := map[uint32]ir.Type{}
	note := func(pointer ir.Value, t ir.Type) {
		for _, tag := range m.fact(pointer).objects {
			if tag >= grouped {
				tag = m.groupOf(tag) | grouped
			}
			if cmp.Or(wholes[tag], t) == t {
				wholes[tag] = t
			} else {
				wholes[tag] = ir.Void
			}
		}
	}
	m.eachBody(func() {
		for _, in := range m.source.All {
			m.Pos = in.Pos
			args := m.source.Args(in)
			if pointer, a := m.accessOf(in, args); pointer != 0 && a.atomic && m.mayBeShared(pointer) {
				note(pointer, a.t)
			}
			for _, arg := range args {
				if (in.Op == ir.Call || in.Op == ir.SPIRV) && m.hasReference(arg) {
					note(arg, ir.Void)
				}
			}
		}
	})
	return wholes
}

func (m *module) mayBeShared(pointer ir.Value) bool {
	return slices.ContainsFunc(m.fact(pointer).objects, func(tag uint32) bool { return tag >= grouped || m.roots[tag].shared() })
}

func (m *module) merge(parts []*root) {
	first := parts[0]
	whole := m.addRoot(&root{name: "merged", pos: first.pos, space: first.space, merged: parts, local: first.local, owner: first.owner})
	if first.private() && slices.ContainsFunc(parts, func(r *root) bool { return r.owner == nil || r.owner != first.owner }) {
		whole.space, whole.local, whole.owner = target.Static, 0, nil
	}
	size := uint64(0)
	for _, r := range parts {
		var asked ir.Align
		if r.global != nil {
			asked = r.global.Align
		} else {
			asked = r.owner.Insts[r.local].Align
		}
		size = ir.AlignUp(size, max(4, uint64(lowestBit(int64(m.Info(r.content).Size), 8)), m.Info(r.content).Align, asked.Bytes()))
		r.within, r.base = whole, int64(m.asWord(int64(size)))
		// Even a variable without bytes has an address of its own.
		size += max(1, m.Info(r.content).Size)
	}
	whole.content, whole.flat = m.Array((size+3)/4, ir.I32), true
}

// parts are the variables of the source that r has the bytes of.
func (r *root) parts() []*root {
	if r.merged != nil {
		return r.merged
	}
	return []*root{r}
}

// start is the fact of r's address, or of its handle.
func (r *root) start() fact {
	switch {
	case r.handle != 0:
		return fact{handles: r.set()}
	case r.within != nil:
		return fact{objects: r.within.set(), at: offset{fixed: r.base}}
	}
	return fact{objects: r.set()}
}
