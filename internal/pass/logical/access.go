package logical

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// lowerAccess replaces a load, a store or an atomic.
func (m *module) lowerAccess(in *ir.Inst, args []ir.Value) ir.Value {
	pointer, a := m.accessOf(in, args)
	p := m.place(pointer)
	if m.holdsReference(a.t) && m.Layout.PointerBits != 64 {
		diag.Refuse(in.Pos, "a shader with 32-bit pointers cannot keep pointers or handles in memory")
	}
	switch {
	case a.whole:
		return m.dispatch(p, in.Type, func(r *root) ir.Value { return m.atomic(r, p, a, in, args) })
	case a.writes:
		m.write(p, a, args[0])
		return 0
	}
	return m.read(p, a)
}

func (m *module) read(p *place, a access) ir.Value {
	return m.dispatch(p, m.form(a.t), func(r *root) ir.Value {
		if r == m.device {
			return m.loadFrom(m.addressToLoad(p), a.t, a.Access)
		}
		c := m.open(r, p, a)
		if r.image != nil {
			*c.texel = m.readTexel(r, p)
		}
		return m.loadAt(c, a.t)
	})
}

func (m *module) write(p *place, a access, x ir.Value) {
	m.dispatch(p, ir.Void, func(r *root) ir.Value {
		switch {
		case !m.writable(r, p) || r.private() && !r.read && !r.pinned && m.holdsReference(r.content):
		case r == m.device:
			m.storeTo(m.addressOf(p), a.t, m.encode(x), a.Access)
		case r.image != nil:
			m.writeTexel(m.open(r, p, a), p, a.t, x)
		default:
			m.storeAt(m.open(r, p, a), a.t, m.encode(x))
		}
		return 0
	})
}

// writable refuses a write that can go nowhere else. Among other roots, one that is read-only is never the one written.
func (m *module) writable(r *root, p *place) bool {
	if r.readOnly && len(p.roots) == 1 {
		diag.Refuse(m.Pos, "this writes to %s, which is read-only", r.described())
	}
	return !r.readOnly
}

func (r *root) described() string {
	switch {
	case r.global != nil:
		return r.global.Spelled()
	case r.name == "":
		return "an unnamed variable"
	}
	return r.name
}

// open starts a cursor for an access of r.
func (m *module) open(r *root, p *place, a access) cursor {
	c := cursor{root: r, at: m.aligned(p.at, m.promisedAlign(r, a)), volatile: a.Volatile || m.changesWhileRunning(r)}
	if r.image != nil {
		c.texel = new(ir.Value)
		return m.declaredCursor(c)
	}
	holder := m.holder(r)
	word := m.wordOf(holder, a)
	// One narrow access must not make all others of the buffer go by bytes.
	if holder.flat && holder.space == target.StorageBuffer && !a.whole && m.device == nil && m.grainOf(c.at.after(r.base), a.t) >= 4 {
		word = ir.I32
	}
	v := m.viewOf(holder, word)
	c.pointer = v.pointer
	c.path, c.divergent = m.descriptorPath(holder, p)
	if !holder.flat {
		if r.spare {
			c.path = append(c.path, m.Word(0))
		}
		return m.declaredCursor(c)
	}
	c.shape, c.at = v.shape, c.at.after(r.base)
	if a.whole {
		c.at = m.aligned(c.at, int64(m.StoreSize(a.t)))
	}
	return c
}

// descriptorPath is the start of an access chain into r: nothing, unless r is an array of resources.
func (m *module) descriptorPath(r *root, p *place) (path []ir.Value, divergent bool) {
	if !r.arrayed() {
		return nil, false
	}
	if !p.index.IsConst() {
		divergent = p.divergent
		m.requireIndexing(r, divergent)
	}
	return []ir.Value{p.index}, divergent
}

// chain is the pointer, of pointee t, that a path leads to.
func (m *module) chain(pointer ir.Value, path []ir.Value, t ir.Type, divergent bool) ir.Value {
	if len(path) == 0 {
		return pointer
	}
	diag.Limit(m.Pos, "the number of indices in an access chain", uint64(len(path)), spirv.MaxIndices)
	made := m.Pure(spirv.OpAccessChain, m.PointerTo(m.Space(m.TypeOf(pointer)), t), append([]ir.Value{pointer}, path...)...)
	return m.diverging(made, divergent)
}

func (m *module) diverging(v ir.Value, divergent bool) ir.Value {
	if divergent {
		m.Mark(v, ir.NonUniform)
	}
	return v
}

func (m *module) pointerAt(c cursor) ir.Value {
	return m.chain(c.pointer, c.path, c.shape.t, c.divergent)
}

// get loads all that the cursor has reached.
func (m *module) get(c cursor) ir.Value {
	switch {
	case c.texel == nil:
		return m.coherent(m.Load(c.shape.t, m.pointerAt(c), ir.Access{Volatile: c.volatile}), c.root)
	case len(c.path) > 0:
		return m.Lane(*c.texel, c.path[0])
	}
	return *c.texel
}

func (m *module) put(c cursor, x ir.Value) {
	switch {
	case c.texel == nil:
		m.coherent(m.Store(x, m.pointerAt(c), ir.Access{Volatile: c.volatile}), c.root)
	case len(c.path) > 0:
		*c.texel = m.withLane(*c.texel, c.path[0], x)
	default:
		*c.texel = x
	}
}

func (m *module) withLane(vector, index, x ir.Value) ir.Value {
	t := m.TypeOf(vector)
	lane, known := m.Unsigned(index)
	if !known || !vector.IsConst() && m.Def(vector, ir.Construct) == nil {
		return m.Emit(ir.Inst{Op: ir.InsertElement, Type: t}, vector, x, index)
	}
	lanes := m.Members(vector)
	lanes[lane] = x
	return m.Join(t, lanes...)
}

// loadAt gives the value of type t at the cursor, in its encoded form.
func (m *module) loadAt(c cursor, t ir.Type) ir.Value {
	if m.isReference(t) {
		t = m.form(t)
	}
	if m.StoreSize(t) == 0 {
		return m.Zero(m.form(t))
	}
	c, how := m.settle(c, t)
	switch how {
	case exact:
		return m.get(c)
	case recast:
		return m.Cast(ir.Bitcast, m.get(c), t)
	case byMembers:
		info := m.Info(t)
		return m.Build(m.form(t), func(i int) ir.Value { return m.loadAt(c.after(m.signedOffset(t, i)), info.Member(uint64(i))) })
	case partial:
		word := m.Fit(m.ToBits(m.get(c)), m.IntType(uint32(8*c.shape.widths)))
		return m.FromBits(m.Fit(m.Binary(ir.LShr, word, m.bitOffset(c, word)), m.IntLike(t)), t)
	case straddling:
		half, size := m.halfOf(t)
		return m.Cast(ir.Bitcast, m.Join(m.Vector(2, half), m.loadAt(c, half), m.loadAt(c.after(size), half)), t)
	case unknown:
		m.refuseAccess(c, t)
	}
	return m.Zero(t)
}

// storeAt puts x, the encoded form of a value of type t, at the cursor.
func (m *module) storeAt(c cursor, t ir.Type, x ir.Value) {
	if m.isReference(t) {
		t = m.form(t)
	}
	if m.StoreSize(t) == 0 {
		return
	}
	switch c, how := m.settle(c, t); how {
	case exact, recast:
		m.put(c, m.Cast(ir.Bitcast, x, c.shape.t))
	case byMembers:
		for i, member := range m.Members(x) {
			m.storeAt(c.after(m.signedOffset(t, i)), m.Info(t).Member(uint64(i)), member)
		}
	case partial:
		m.storePart(c, x)
	case straddling:
		half, size := m.halfOf(t)
		for i, part := range m.Members(m.Cast(ir.Bitcast, x, m.Vector(2, half))) {
			m.storeAt(c.after(int64(i)*size), half, part)
		}
	case unknown:
		m.refuseAccess(c, t)
	}
}

func (m *module) refuseAccess(c cursor, t ir.Type) {
	diag.Refuse(m.Pos, "this access as %s does not follow the type of %s, which a shader cannot change", m.TypeName(t), c.root.described())
}

// bitOffset is how far into a scalar the cursor is, as an integer like word.
func (m *module) bitOffset(c cursor, word ir.Value) ir.Value {
	return m.Fit(m.With(ir.Shl, m.inBytes(c.at), 3), m.TypeOf(word))
}

// storePart changes some bytes of a scalar. Where other threads may be changing the rest, it takes two atomics.
func (m *module) storePart(c cursor, x ir.Value) {
	t := c.shape.t
	others, part := m.shiftedPart(x, m.IntLike(t), m.bitOffset(c, m.Zero(m.IntLike(t))))
	if !c.root.shared() {
		m.put(c, m.FromBits(m.Or(m.And(m.ToBits(m.get(c)), others), part), t))
		return
	}
	if t != ir.I32 && t != ir.I64 {
		m.refuseAccess(c, m.TypeOf(x))
	}
	scope := ir.Scope(spirv.ScopeWorkgroup)
	if c.root.layout().isExplicit() {
		scope = spirv.ScopeDevice
	}
	m.replaceAtomically(m.pointerAt(c), scope, others, part)
}

// shiftedPart is x so many bits into a word of zeros, and the mask of the word's other bits.
func (m *module) shiftedPart(x ir.Value, word ir.Type, shift ir.Value) (others, part ir.Value) {
	others = m.Not(m.Binary(ir.Shl, m.BigInt(word, ir.Ones(m.Bits(m.TypeOf(x)))), shift))
	return others, m.Binary(ir.Shl, m.Fit(m.ToBits(x), word), shift)
}

func (m *module) replaceAtomically(pointer ir.Value, scope ir.Scope, others, part ir.Value) {
	t := m.TypeOf(part)
	update := ir.Inst{Op: ir.AtomicRMW, Type: t, Align: ir.AlignOf(m.StoreSize(t)), Order: ir.Monotonic, Scope: scope}
	update.SetRMW(ir.RMWAnd)
	m.Emit(update, pointer, others)
	update.SetRMW(ir.RMWOr)
	m.Emit(update, pointer, part)
}

// typedPointer points to the value of an access, which must be all of a member of r. It is zero if the access misses r.
func (m *module) typedPointer(r *root, p *place, a access) ir.Value {
	if r == m.device {
		return m.pointerTo(m.addressOf(p), a.t)
	}
	start := m.open(r, p, a)
	c, how := m.settle(start, a.t)
	switch {
	case m.misses(start, a.t):
		return 0
	case how != exact:
		m.refuseAccess(c, a.t)
	case r.image != nil:
		return m.texelPointer(r, p, c)
	}
	return m.pointerAt(c)
}

func (m *module) atomic(r *root, p *place, a access, in *ir.Inst, args []ir.Value) ir.Value {
	switch {
	case a.writes && !m.writable(r, p):
		return 0
	case !r.hasAtomics():
		return m.plainAtomic(r, p, a, in, args)
	}
	pointer := m.typedPointer(r, p, a)
	if pointer == 0 {
		return 0
	}
	operands := append([]ir.Value{pointer}, args[1:]...)
	if in.Op == ir.Store {
		operands = []ir.Value{args[0], pointer}
	}
	if r.signed {
		return m.signedAtomic(r, *in, pointer, operands)
	}
	return m.Emit(*in, operands...)
}

// plainAtomic is for memory that no other thread writes.
func (m *module) plainAtomic(r *root, p *place, a access, in *ir.Inst, args []ir.Value) ir.Value {
	only := *p
	only.roots, a.whole = r.set(), false
	switch in.Op {
	case ir.Load:
		return m.read(&only, a)
	case ir.Store:
		m.write(&only, a, args[0])
		return 0
	}
	stored, result := m.update(in, m.read(&only, a), args[1], storedBy(in, args))
	m.write(&only, a, stored)
	return result
}
