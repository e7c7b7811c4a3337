package logical

import (
	"cmp"
	"math"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// binding names a resource, or an array of them.
type binding struct {
	handle ir.Type
	// The number of an implicit binding is its place in the order.
	set, number uint32
	implicit    bool
	count       uint32 // zero for an array without a bound
}

func (r *root) arrayed() bool { return r.binding != nil && r.binding.count != 1 }

// bindingOperands are those of an intrinsic that makes a handle.
func bindingOperands(id ir.Intrinsic, args []ir.Value) (set, number ir.Value) {
	switch id {
	case ir.HandleFromBinding:
		return args[0], args[1]
	case ir.HandleFromImplicitBinding:
		return args[1], args[0]
	case ir.CounterFromBinding:
		return args[1], args[2]
	}
	return args[2], args[1]
}

// bound lists the resources that a call can name. There are several where an optimizer has merged calls.
func (m *module) bound(in *ir.Inst, args []ir.Value, name string, count uint32) (tags set) {
	id := in.Intrinsic()
	setOperand, numberOperand := bindingOperands(id, args)
	sets, numbers := m.choices(setOperand), m.choices(numberOperand)
	if min(len(sets), len(numbers)) != 1 {
		diag.Refuse(in.Pos, "the set and the binding of a resource must be constants")
	}
	for _, set := range sets {
		for _, number := range numbers {
			key := binding{in.Type, set, number, id == ir.HandleFromImplicitBinding || id == ir.CounterFromImplicitBinding, count}
			if m.resources[key] == nil {
				m.resources[key] = m.newResource(key, name)
			}
			tags = append(tags, m.resources[key].tag)
		}
	}
	return sorted(tags)
}

// choices are the constants that x can be, or nil if it can be anything else.
func (m *module) choices(x ir.Value) set {
	if n, known := m.Unsigned(x); known {
		return set{uint32(n)}
	}
	var all []uint32
	seen := map[ir.Value]bool{}
	for pending := []ir.Value{x}; len(pending) > 0; pending = pending[1:] {
		m.Charge(m.Pos, 1)
		x := pending[0]
		switch n, known := m.Unsigned(x); {
		case seen[x] || x.IsBlock() || m.IsUndef(x):
		case known:
			all = append(all, uint32(n))
		case m.Def(x, ir.ZExt) != nil && m.TypeOf(m.F.Operands(x)[0]) == ir.I1:
			all = append(all, 0, 1)
		case m.Def(x, ir.Select) != nil:
			pending = append(pending, m.F.Operands(x)[1:]...)
		case m.Def(x, ir.Phi) != nil:
			pending = append(pending, m.F.Operands(x)...)
		default:
			return nil
		}
		seen[x] = true
	}
	return sorted(all)
}

func (m *module) traceHandle(in *ir.Inst, args []ir.Value) set {
	count, known := m.Unsigned(args[2])
	if !known {
		diag.Refuse(in.Pos, "the length of an array of resources must be a constant")
	}
	if count == math.MaxUint32 {
		count = 0
	}
	text := args[len(args)-1]
	for m.Def(text, ir.AddrSpaceCast) != nil {
		text = m.F.Operands(text)[0]
	}
	name, _ := m.CString(text)
	return m.bound(in, args, name, uint32(count))
}

func (m *module) newResource(b binding, name string) *root {
	r := m.handleRoot(b.handle, name)
	// A kernel may get one buffer for several parameters.
	r.binding, r.number, r.aliased = &b, b.number, m.t.KernelsOnVulkan() && m.IsTarget(b.handle, abi.BufferType)
	switch info := m.Info(b.handle); {
	case info.Name == abi.BufferType:
		if len(info.Fields) != 1 || len(info.Ints) != 2 {
			diag.Fail(m.Pos, "%s needs a type, a storage class, and whether it is writable", m.TypeName(b.handle))
		}
		r.content, r.space, r.readOnly = info.Fields[0], target.StorageBuffer, info.Ints[1] == 0
		if class := spirv.StorageClass(info.Ints[0]); class == spirv.StorageUniform {
			r.space, r.readOnly = target.Uniform, true
		} else if class != spirv.StorageStorageBuffer {
			diag.Refuse(m.Pos, "the storage class of %s is neither Uniform nor StorageBuffer", m.TypeName(b.handle))
		}
	case !m.isHandle(b.handle):
		diag.Refuse(m.Pos, "%s is no type of resource", m.TypeName(b.handle))
	}
	m.addRoot(r)
	if array := m.Info(r.content); m.isRaw(r) {
		r.flat = true
	} else if array.Kind == ir.KindArray && r.space == target.StorageBuffer {
		r.unit = lowestBit(int64(m.Info(array.Elem).Size), r.unit)
	}
	return r
}

// handleRoot is the root that a handle of type t names, but for a buffer's memory.
func (m *module) handleRoot(t ir.Type, name string) *root {
	r := &root{name: name, space: target.Constant, content: t, handle: t}
	if image, ok := abi.ImageOf(m.Module, t); ok {
		m.describeImage(r, image)
	}
	return r
}

// isRaw reports whether r is a byte address buffer.
func (m *module) isRaw(r *root) bool {
	info := m.Info(r.content)
	return r.space == target.StorageBuffer && info.Kind == ir.KindArray && info.Len == 0 && info.Elem == ir.I8
}

// slot is where a descriptor set has a binding.
type slot struct{ set, number uint32 }

// slotOf is r's, if it has one by now.
func (m *module) slotOf(r *root) (slot, bool) {
	switch {
	case r.binding != nil:
		return slot{r.binding.set, r.number}, true
	case r.global == nil || !r.layout().isExplicit():
		return slot{}, false
	}
	set, _ := abi.DecorationOf(m.Module, r.global.Attached, spirv.DecorationDescriptorSet)
	number, found := abi.DecorationOf(m.Module, r.global.Attached, spirv.DecorationBinding)
	return slot{set, number}, found
}

// bind numbers the implicit bindings, and finds the roots that share one: two types for the same memory.
func (m *module) bind() {
	m.bindImplicit()
	first := map[slot]*root{}
	for _, r := range m.roots[1:] {
		switch at, bound := m.slotOf(r); {
		case !bound || r.space != target.StorageBuffer && (r.image == nil || r.image.Fetched):
		case first[at] == nil:
			first[at] = r
		default:
			first[at].aliased, r.aliased = true, true
		}
	}
}

// bindImplicit gives each implicit binding, in their order, the lowest free number of its set.
func (m *module) bindImplicit() {
	taken := map[slot]bool{}
	var open []*root
	for _, r := range m.roots[1:] {
		if r.binding != nil && r.binding.implicit {
			open = append(open, r)
		} else if at, bound := m.slotOf(r); bound {
			taken[at] = true
		}
	}
	slices.SortStableFunc(open, func(a, b *root) int { return cmp.Compare(a.binding.number, b.binding.number) })
	given, next := map[slot]uint32{}, map[uint32]uint32{}
	for _, r := range open {
		b := r.binding
		order := slot{b.set, b.number}
		if _, known := given[order]; !known {
			for taken[slot{b.set, next[b.set]}] {
				next[b.set]++
			}
			given[order] = next[b.set]
			next[b.set]++
		}
		r.number = given[order]
	}
}

// handlePlace is what an intrinsic that makes a handle gives.
func (m *module) handlePlace(v ir.Value, in *ir.Inst, args []ir.Value) *place {
	roots := m.rootsOf(v)
	p := m.placeIn(roots)
	p.divergent = m.varies(v)
	set, number := bindingOperands(in.Intrinsic(), args)
	for _, tag := range roots[min(1, len(roots)):] {
		b := m.roots[tag].binding
		p.tag = m.Select(m.And(m.Test(ir.EQ, set, int64(b.set)), m.Test(ir.EQ, number, int64(b.number))), m.Word(tag), p.tag)
	}
	switch id := in.Intrinsic(); {
	case m.traitsOf(roots).descriptors == 0:
	case id == ir.CounterFromBinding || id == ir.CounterFromImplicitBinding:
		p.index = m.place(args[0]).index
	default:
		p.index = args[3]
	}
	return p
}
