package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// set is a rising list of tags. It is never changed, so that many values can share one.
type set []uint32

func (r *root) set() set { return set{r.tag} }

func (s set) with(other set) set {
	if len(s) == 0 {
		return other
	}
	if !slices.ContainsFunc(other, func(tag uint32) bool { _, found := slices.BinarySearch(s, tag); return !found }) {
		return s
	}
	both := slices.Concat(s, other)
	slices.Sort(both)
	return slices.Compact(both)
}

func (m *module) anyRoot(s set, is func(*root) bool) bool {
	return slices.ContainsFunc(s, func(tag uint32) bool { return is(m.roots[tag]) })
}

// fact is what the pointers and handles in a value, or in a root's memory, can be.
type fact struct {
	objects, handles set
	at               offset
}

// merge adds other to f, and reports whether that made a difference.
func (m *module) merge(f *fact, other fact) bool {
	before := *f
	if len(f.objects) == 0 {
		f.at = other.at
	}
	if len(other.objects) > 0 {
		f.at = either(f.at, other.at)
	}
	f.objects, f.handles = f.objects.with(other.objects), f.handles.with(other.handles)
	if size := len(f.objects) + len(f.handles); size > 16 {
		m.Charge(m.Pos, uint64(size/16))
	}
	return len(f.objects) != len(before.objects) || len(f.handles) != len(before.handles) || len(f.objects) > 0 && f.at != before.at
}

// carries reports whether a value of type t can have a reference inside. An optimizer copies them as i64.
func (m *module) carries(t ir.Type) bool { return t == ir.I64 || m.holdsReference(t) }

func (m *module) fact(v ir.Value) fact {
	if v.IsLocal() && int(v) < len(m.facts) && m.facts[v] != nil {
		return *m.facts[v]
	}
	if g := m.GlobalOf(v); g != nil {
		return fact{objects: m.globalRoot(g).set()}
	}
	return fact{}
}

// trace goes once over the function, and reports whether it learned anything.
func (m *module) trace() (changed bool) {
	m.Charge(m.source.Pos, uint64(len(m.traced)/16))
	for _, v := range m.traced {
		in, own := &m.source.Insts[v], m.facts[v]
		args := m.source.Args(in)
		m.Pos = in.Pos
		learn := func(more fact) { changed = m.merge(own, m.narrowedTo(in.Type, more)) || changed }
		load := func(pointer ir.Value) {
			for _, tag := range m.fact(pointer).objects {
				learn(m.roots[tag].stored)
			}
		}
		store := func(stored fact, pointer ir.Value) {
			for _, tag := range m.fact(pointer).objects {
				changed = m.merge(&m.roots[tag].stored, stored) || changed
			}
		}
		switch {
		case in.Op == ir.Load:
			load(args[0])
		case in.Op == ir.Store:
			store(m.fact(args[0]), args[1])
		case in.Op == ir.AtomicRMW:
			load(args[0])
			store(m.fact(args[1]), args[0])
		case isCopy(in):
			load(args[1])
			store(*own, args[0])
		case in.Op == ir.GEP:
			base := m.fact(args[0])
			learn(fact{objects: base.objects, at: m.advanced(base.at, in.Elem(), args[1:], false)})
		case in.Op == ir.Alloca || in.Op == ir.CallIntrinsic || in.Op == ir.SPIRV || in.Op == ir.Call:
			learn(m.origin(v, in, args))
		default:
			for _, arg := range args {
				passed := m.fact(arg)
				if in.Op.IsBinary() {
					passed.at = offset{stride: 1}
				}
				learn(passed)
			}
		}
	}
	return changed
}

// narrowedTo leaves out what a value of type t cannot be, though it came from the same memory or aggregate.
func (m *module) narrowedTo(t ir.Type, f fact) fact {
	switch m.Kind(t) {
	case ir.KindPointer:
		f.handles = nil
	case ir.KindTarget:
		other := func(tag uint32) bool { return m.handleType(m.roots[tag]) != t }
		f.objects = nil
		if slices.ContainsFunc(f.handles, other) {
			f.handles = slices.DeleteFunc(slices.Clone(f.handles), other)
		}
	}
	return f
}

func (m *module) handleType(r *root) ir.Type {
	if r.binding != nil {
		return r.binding.handle
	}
	return r.content
}

// origin is the fact of an instruction that makes a reference out of something else.
func (m *module) origin(v ir.Value, in *ir.Inst, args []ir.Value) fact {
	own := *m.facts[v]
	switch {
	case in.Type == ir.I64:
	case in.Is(ir.ResourcePointer) || in.Is(ir.ResourceBase):
		return fact{objects: m.fact(args[0]).handles, at: m.elementOffset(in, args, false)}
	case len(own.objects)+len(own.handles) > 0:
	case in.Op == ir.Alloca:
		return fact{objects: m.addRoot(&root{name: m.source.NameOf(v), content: in.Elem(), local: v, owner: m.source}).set()}
	case in.Is(ir.HandleFromBinding) || in.Is(ir.HandleFromImplicitBinding):
		return fact{handles: m.traceHandle(in, args)}
	case in.Is(ir.CounterFromBinding) || in.Is(ir.CounterFromImplicitBinding):
		for _, tag := range m.fact(args[0]).handles {
			if buffer := m.roots[tag]; buffer.binding != nil {
				return fact{handles: m.bound(in, args, buffer.name+".counter", buffer.binding.count)}
			}
		}
	case in.Op == ir.SPIRV && m.isHandle(in.Type):
		return fact{handles: m.addRoot(&root{space: target.Constant, content: in.Type, local: v, owner: m.source}).set()}
	default:
		diag.Refuse(in.Pos, "a call that gives %s has no form in a shader, unless it can be inlined", m.TypeName(in.Type))
	}
	return own
}

// elementOffset is where in a buffer the pointer lies that an intrinsic gives.
func (m *module) elementOffset(in *ir.Inst, args []ir.Value, compute bool) offset {
	handle := m.Info(m.TypeOf(args[0]))
	if in.Is(ir.ResourceBase) || handle.Name != abi.BufferType || len(handle.Fields) == 0 {
		return offset{}
	}
	content := handle.Fields[0]
	index, known := m.Unsigned(args[1])
	switch info := m.Info(content); {
	case m.Lanes(m.TypeOf(args[1])) > 0:
	case info.Kind == ir.KindArray && known:
		return offset{fixed: int64(index * m.Info(info.Elem).Size)}
	case info.Kind == ir.KindArray:
		return m.scaled(args[1], int64(m.Info(info.Elem).Size), compute)
	case info.Kind == ir.KindStruct || m.IsTarget(content, abi.LayoutType):
		if _, offsets := m.fieldsOf(content); known && index < uint64(len(offsets)) {
			return offset{fixed: int64(offsets[index])}
		}
	case known && index == 0:
		return offset{}
	}
	diag.Fail(in.Pos, "the index names no element of %s", m.TypeName(content))
	return offset{}
}
