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
	sets, numbers := m.choices(setOperand, 8), m.choices(numberOperand, 8)
	if min(len(sets), len(numbers)) != 1 {
		diag.Refuse(in.Pos, "the set and the binding of a resource must be constants")
	}
	for _, set := range sets {
		for _, number := range numbers {
			key := binding{in.Type, set, number, id == ir.HandleFromImplicitBinding || id == ir.CounterFromImplicitBinding, count}
			if m.resources[key] == nil {
				m.resources[key] = m.newResource(key, name)
			}
			tags = tags.with(m.resources[key].set())
		}
	}
	return tags
}

// choices are the constants that x can be, or nil if it can be anything else.
func (m *module) choices(x ir.Value, depth int) (all []uint32) {
	if n, known := m.Unsigned(x); known {
		return []uint32{uint32(n)}
	} else if !x.IsLocal() || depth == 0 {
		return nil
	}
	in := &m.F.Insts[x]
	args := m.F.Args(in)
	m.Charge(in.Pos, uint64(len(args)))
	switch {
	case in.Op == ir.ZExt && m.TypeOf(args[0]) == ir.I1:
		return []uint32{0, 1}
	case in.Op == ir.Select:
		args = args[1:]
	case in.Op != ir.Phi:
		return nil
	}
	for _, arg := range args {
		if arg.IsBlock() || arg == x || m.IsUndef(arg) {
			continue
		}
		some := m.choices(arg, depth-1)
		if some == nil {
			return nil
		}
		all = set(all).with(some)
	}
	return all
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
	r := &root{name: name, binding: &b, space: target.Constant, content: b.handle}
	info := m.Info(b.handle)
	switch image, isImage := abi.ImageOf(m.Module, b.handle); {
	case isImage:
		r.image, r.content = &image, m.Target(abi.ImageType, []ir.Type{m.channelType(image)}, info.Ints...)
		r.pinned, r.readOnly = true, image.Fetched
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

// isRaw reports whether r is a byte address buffer.
func (m *module) isRaw(r *root) bool {
	info := m.Info(r.content)
	return r.space == target.StorageBuffer && info.Kind == ir.KindArray && info.Len == 0 && info.Elem == ir.I8
}

// bindImplicit gives each implicit binding, in their order, the lowest free number of its set.
func (m *module) bindImplicit() {
	type slot struct{ set, number uint32 }
	taken := map[slot]bool{}
	var open []*root
	for _, r := range m.roots[1:] {
		switch {
		case r.binding == nil:
		case r.binding.implicit:
			open = append(open, r)
		default:
			r.number, taken[slot{r.binding.set, r.binding.number}] = r.binding.number, true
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
func (m *module) handlePlace(roots set, in *ir.Inst, args []ir.Value) *place {
	p := m.placeIn(roots)
	set, number := bindingOperands(in.Intrinsic(), args)
	for _, tag := range roots[min(1, len(roots)):] {
		b := m.roots[tag].binding
		p.tag = m.Select(m.And(m.Test(ir.EQ, set, int64(b.set)), m.Test(ir.EQ, number, int64(b.number))), m.Word(tag), p.tag)
	}
	switch id := in.Intrinsic(); {
	case !m.anyRoot(roots, (*root).arrayed):
	case id == ir.CounterFromBinding || id == ir.CounterFromImplicitBinding:
		buffer := m.place(args[0])
		p.index, p.divergent = buffer.index, buffer.divergent
	default:
		// Up to LLVM 21 an operand of type i1 says whether the index is non-uniform.
		p.index = args[3]
		p.divergent = len(args) > 4 && args[4] == m.Bool(true) || m.nonUniform && m.mayBeMarked(args[3], 4)
	}
	return p
}

// mayBeMarked reports whether an index may come from llvm.spv.resource.nonuniformindex.
func (m *module) mayBeMarked(x ir.Value, depth int) bool {
	if !x.IsLocal() {
		return false
	}
	in := &m.F.Insts[x]
	args := m.F.Args(in)
	switch {
	case m.marked[x] || depth == 0 || len(args) > 8 || in.Op == ir.Param || in.Op == ir.Call:
		return true
	case in.Op == ir.Load:
		space := m.Space(m.TypeOf(args[0]))
		return space == target.Private || space == target.Static
	}
	return in.Is(ir.NonUniformIndex) || slices.ContainsFunc(args, func(arg ir.Value) bool { return m.mayBeMarked(arg, depth-1) })
}
