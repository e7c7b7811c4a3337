package logical

import (
	"math/bits"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// access is one load, store or atomic.
type access struct {
	t ir.Type
	ir.Access
	reads, writes bool
	// whole is set if it needs a pointer of its very type, as an atomic on shared memory does.
	whole, atomic bool
	// forges is set if what it writes is not, and never was, part of a reference.
	forges bool
}

// accessOf describes an instruction that touches memory through one pointer, which is zero for any other.
func (m *module) accessOf(in *ir.Inst, args []ir.Value) (pointer ir.Value, a access) {
	a = access{t: in.Type, Access: in.Access(), reads: in.Op != ir.Store, writes: in.Op != ir.Load, atomic: in.Order != ir.NotAtomic}
	a.whole = a.atomic
	switch in.Op {
	case ir.Load, ir.AtomicRMW:
		return args[0], a
	case ir.Store:
		a.t = m.TypeOf(args[0])
		return args[1], a
	case ir.CmpXchg:
		a.t = m.TypeOf(args[1])
		return args[0], a
	}
	return 0, a
}

// survey notes how the function uses each root.
func (m *module) survey() {
	addresses := map[ir.Value]bool{}
	for _, in := range m.source.All {
		m.Pos = in.Pos
		args := m.source.Args(in)
		m.surveyOrder(in, args)
		switch pointer, a := m.accessOf(in, args); {
		case pointer != 0:
			a.forges = a.writes && (in.Op != ir.AtomicRMW || in.RMW() == ir.RMWXchg) && m.isPlainNumber(storedBy(in, args))
			m.touch(pointer, 0, a)
		case isCopy(in) || in.Is(ir.MemSet):
			for _, p := range m.pieces(in, args) {
				to, from := p.accesses(in)
				to.forges = isCopy(in) && m.isOutside(args[1]) && len(m.outside.objects)+len(m.outside.handles) == 0
				m.touch(args[0], p.offset, to)
				if isCopy(in) {
					m.touch(args[1], p.offset, from)
				}
			}
		case asksForMemory(in):
		case in.Op == ir.SPIRV || in.Op == ir.Call:
			m.surveyOperands(in, args)
		case in.Op == ir.IntToPtr && !m.mayBeAddress(in.Type):
			m.checkAddress(args[0], addresses)
		}
	}
}

func (m *module) touch(pointer ir.Value, after int64, a access) {
	f := m.fact(pointer)
	m.Charge(m.Pos, uint64(len(f.objects)/4))
	for _, tag := range f.objects {
		r := m.roots[tag]
		if r == m.device {
			continue
		}
		holder := m.holder(r)
		if a.atomic {
			a.whole = r.hasAtomics()
		}
		// Lavapipe skips such an atomic on the last eight bytes of local memory.
		r.spare = r.spare || a.whole && a.t == ir.I64 && r.space == target.Local && m.t.KernelsOnVulkan()
		if r.space == target.Constant && r.image == nil {
			diag.Refuse(m.Pos, "%s has no memory to point into", m.TypeName(r.content))
		}
		if a.reads && m.holdsReference(a.t) && (r.pinned || !r.private() && r.space != target.Local) {
			diag.Refuse(m.Pos, "a pointer or a handle that is loaded from outside the shader has no form in SPIR-V")
		}
		holder.touched, holder.read = true, holder.read || a.reads
		r.escaped = r.escaped || r.owner != nil && r.owner != m.source
		if r.escaped && (r.handle != 0 || r.owner.Insts[r.local].Op == ir.Param) {
			diag.Refuse(m.Pos, "a pointer into a parameter of %s cannot be used in another function of a shader", r.owner.Spelled())
		}
		r.inFragment = r.inFragment || r.space == target.Input && m.source.InFragment
		r.volatile = r.volatile || a.Volatile && r.space != target.Input || m.changesWhileRunning(r)
		at := m.aligned(f.at.after(after), m.promisedAlign(r, a))
		if r.image != nil {
			m.touchTexel(r, at, a)
		}
		if m.device == nil {
			m.checkForgery(r, at, a)
		}
		switch grain := m.grainOf(at, a.t); {
		case a.whole && (r.atomic == 0 || r.atomic == a.t || r.space == target.StorageBuffer):
			r.atomic = a.t
		case r.space == target.StorageBuffer:
			if !a.writes && !m.t.KernelsOnVulkan() {
				grain = max(grain, 2) // the buffer may end in the middle of a word
			}
			if m.hasStorage(uint64(grain)) {
				r.unit = min(r.unit, grain)
			} else if !r.pinned {
				r.flat = true
			}
		case a.writes && r.shared():
			r.unit = min(r.unit, grain)
		}
		if c := m.declaredCursor(cursor{root: r, at: at}); !holder.flat && !holder.pinned {
			holder.flat = !m.misses(c, a.t) && !m.reachesMembers(c, a.t, a)
		}
	}
}

// grainOf is the size of the largest words that an access of type t covers wholly.
func (m *module) grainOf(at offset, t ir.Type) int64 {
	return lowestBit(at.fixed|at.stride, m.shapeOf(t, implicit).grain)
}

// promisedAlign is what the offset of an access is known to be a multiple of, up to the size of a word.
// HLSL aligns every access of a byte address buffer, though the IR says nothing of that for structs.
func (m *module) promisedAlign(r *root, a access) int64 {
	widest := min(4, int64(1)<<bits.Len64(uint64(m.shapeOf(a.t, implicit).widths>>1)))
	if m.isRaw(r) && m.t.FromHLSL() {
		return widest
	}
	return min(widest, max(1, int64(a.Align.Bytes())))
}

// declaredCursor starts c at its root's declared type.
func (m *module) declaredCursor(c cursor) cursor {
	holder := m.holder(c.root)
	c.shape = m.declaredShape(holder)
	if holder == c.root {
		return c
	}
	// The member of a constant buffer is an object of its own, which no offset leaves.
	at, base := c.at, c.root.base
	c.at = (offset{fixed: base})
	if m.Info(c.root.content).Size == 0 || !m.descend(&c, base, base, 1) {
		c.shape = &shape{}
	}
	c.at = at
	return c
}

// misses reports whether an access surely misses its root. It is then never executed.
func (m *module) misses(c cursor, t ir.Type) bool {
	return c.at.stride == 0 && (c.at.fixed >= c.shape.size || c.at.fixed <= -int64(m.StoreSize(t)))
}

// reachesMembers reports whether the part of an access that has type t leads to members that are known now.
func (m *module) reachesMembers(c cursor, t ir.Type, a access) bool {
	if m.isReference(t) {
		t = m.form(t)
	}
	if m.StoreSize(t) == 0 {
		return true
	}
	c, how := m.settle(c, t)
	if a.whole {
		return how == exact
	}
	switch info := m.Info(t); how {
	case byMembers:
		diag.Limit(m.Pos, "the length of an aggregate that must be handled element by element", info.Count(), ir.MaxExpansion)
		m.Charge(m.Pos, 1+info.Count()/4)
		for i := range int(info.Count()) {
			if !m.reachesMembers(c.after(m.signedOffset(t, i)), info.Member(uint64(i)), a) {
				return false
			}
		}
	case partial:
		return !a.writes || !c.root.shared()
	case straddling:
		half, size := m.halfOf(t)
		return size >= 4 && m.reachesMembers(c, half, a) && m.reachesMembers(c.after(size), half, a)
	case nowhere, unknown:
		return m.IsTarget(t, abi.PaddingType)
	}
	return true
}
