package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// anchor is a pointer less its constant bytes: a base, and perhaps an index of bytes.
type anchor struct{ base, index ir.Value }

// narrowStore is one of 8 or 16 bits.
type narrowStore struct {
	store, value, pointer ir.Value
	size                  int64
	// order counts the stores of a run.
	order      int
	startsWord bool
}

// joinStores makes one store of those that fill a word of shared memory, with no other access between them.
// Apart, each would need a feature of the device, or else two atomics.
func (m *module) joinStores() {
	f := m.source
	var (
		from anchor
		run  map[int64]narrowStore // by offset
		// words has the parts of each word under its last store, and nothing under the others.
		words map[ir.Value][]narrowStore
	)
	endRun := func() {
		for offset, first := range run {
			if parts := wordAt(run, offset); first.startsWord && parts != nil {
				if words == nil {
					words = map[ir.Value][]narrowStore{}
				}
				for _, part := range parts {
					words[part.store] = nil
				}
				words[slices.MaxFunc(parts, func(a, b narrowStore) int { return a.order - b.order }).store] = parts
			}
		}
		run = nil
	}
	for v, in := range f.All {
		args := f.Args(in)
		if !m.isJoinable(in, args) {
			if run != nil && m.mayMeetStores(in, args) {
				endRun()
			}
			continue
		}
		s := narrowStore{store: v, value: args[0], pointer: args[1], size: int64(m.StoreSize(m.TypeOf(args[0]))), startsWord: m.startsWord(in, args[1])}
		at, offset := m.anchorOf(args[1])
		if at != from || run[offset].size > 0 || run[offset-1].size > 1 || s.size > 1 && run[offset+1].size > 0 {
			endRun()
		}
		if run == nil {
			from, run = at, map[int64]narrowStore{}
		}
		s.order = len(run)
		run[offset] = s
	}
	if words != nil {
		m.Rewrite(f, func(v ir.Value, _ *ir.Inst) ir.Value {
			if parts, isPart := words[v]; isPart {
				m.storeWord(parts)
				return 0
			}
			return v
		})
	}
}

// wordAt is the stores that fill four bytes from an offset, or nil. No second one may claim to start a word, or two could share it.
func wordAt(run map[int64]narrowStore, offset int64) (parts []narrowStore) {
	for at := offset; at != offset+4; at += run[at].size {
		if run[at].size == 0 || at-offset+run[at].size > 4 || at != offset && run[at].startsWord {
			return nil
		}
		parts = append(parts, run[at])
	}
	return parts
}

func (m *module) storeWord(parts []narrowStore) {
	if parts == nil {
		return
	}
	word, bits := m.Word(0), int64(0)
	for _, part := range parts {
		if !m.IsUndef(part.value) {
			word = m.Or(word, m.With(ir.Shl, m.Fit(m.ToBits(part.value), ir.I32), bits))
		}
		bits += 8 * part.size
	}
	m.Store(word, parts[0].pointer, ir.Access{Align: ir.AlignOf(4)})
}

func (m *module) isJoinable(in *ir.Inst, args []ir.Value) bool {
	if in.Op != ir.Store || in.Flags&ir.Volatile != 0 || in.Order != ir.NotAtomic {
		return false
	}
	if t := m.TypeOf(args[0]); t != ir.I8 && t != ir.I16 && t != ir.Half {
		return false
	}
	return m.allRoots(args[1], func(r *root) bool { return r == m.device || r.shared() && r.flat && r.within == nil })
}

// mayMeetStores reports whether a store to shared memory must not move past the instruction. Each block ends in one.
func (m *module) mayMeetStores(in *ir.Inst, args []ir.Value) bool {
	if pointer, a := m.accessOf(in, args); pointer != 0 {
		return a.atomic || a.Volatile || !m.allRoots(pointer, func(r *root) bool { return r != m.device && r.private() })
	}
	isReference := func(arg ir.Value) bool { return !arg.IsBlock() && m.hasReference(arg) }
	return in.HasEffect() || (in.Op == ir.SPIRV || in.Op == ir.CallIntrinsic) && !m.isReference(in.Type) && slices.ContainsFunc(args, isReference)
}

func (m *module) allRoots(pointer ir.Value, is func(*root) bool) bool {
	roots := m.rootsOf(pointer)
	return len(roots) > 0 && !slices.ContainsFunc(roots, func(tag uint32) bool { return !is(m.roots[tag]) })
}

func (m *module) startsWord(store *ir.Inst, pointer ir.Value) bool {
	at := m.fact(pointer).at
	return store.Align.Bytes() >= 4 || !m.hasDevice(m.rootsOf(pointer)) && (at.fixed|at.stride)%4 == 0
}

// anchorOf splits a pointer, by the last few steps that made it.
func (m *module) anchorOf(pointer ir.Value) (from anchor, offset int64) {
	const mostSteps = 8
	for range mostSteps {
		gep := m.Def(pointer, ir.GEP)
		if gep == nil {
			break
		}
		args := m.source.Args(gep)
		if bytes, known := m.ConstantOffset(gep.Elem(), args[1:]); known {
			offset += int64(bytes)
		} else if from.index == 0 && m.Stride(gep, args) == 1 {
			var bytes int64
			from.index, bytes = m.lessConstant(args[1])
			offset += bytes
		} else {
			break
		}
		pointer = args[0]
	}
	from.base = pointer
	// HLSL asks for a buffer's start anew for each access.
	if call := m.Def(pointer, ir.CallIntrinsic); call != nil && call.Is(ir.ResourceBase) {
		from.base = m.source.Args(call)[0]
	}
	return from, offset
}

// lessConstant splits an index into a value and a small constant that is added to it.
func (m *module) lessConstant(index ir.Value) (ir.Value, int64) {
	if !index.IsLocal() {
		return index, 0
	}
	in := &m.source.Insts[index]
	if in.Op != ir.Add && in.Op != ir.Or {
		return index, 0
	}
	args := m.source.Args(in)
	n, known := m.Unsigned(args[1])
	// A sum may wrap, which does no harm at the width of the offsets that it goes into.
	isSum := in.Op == ir.Add && (in.Type == ir.I64 || in.Type == ir.I32 && m.device == nil) ||
		m.Bits(in.Type) >= 32 && n>>min(m.trailingZeros(args[0], 6), 63) == 0
	if !known || !isSum || n >= 1<<30 {
		return index, 0
	}
	return args[0], int64(n)
}
