package adapt

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// annotations visits each property that !nvvm.annotations gives a function.
func annotations(m *ir.Module, visit func(f *ir.Func, key string, value uint64)) {
	nodes, _ := m.NamedNodes("nvvm.annotations")
	for _, ref := range nodes {
		n := m.Node(ref)
		f := m.FuncOf(m.Base(n.At(0).Const()))
		for i := 1; f != nil && i+1 < n.Len(); i += 2 {
			visit(f, m.Text(n.At(i)), m.IntOf(n.At(i+1)))
		}
	}
}

// MarkKernels finds those that only metadata names, as before LLVM 20. It needs no more than a skeleton.
func MarkKernels(m *ir.Module) {
	annotations(m, func(f *ir.Func, key string, value uint64) { f.Kernel = f.Kernel || key == "kernel" && value == 1 })
}

// extent is the size of a block in each dimension; zero where none is given.
type extent [3]uint64

func parseExtent(text string) (e extent) {
	for i, part := range strings.SplitN(text, ",", len(e)) {
		e[i], _ = strconv.ParseUint(strings.TrimSpace(part), 10, 32)
	}
	return e
}

// bounds are the size that a kernel's blocks must have, and one whose number of threads they must not exceed.
type bounds struct{ exact, most extent }

// describeKernels turns launch bounds, and the need for a warp, into the metadata of OpenCL C.
func (a *adapter) describeKernels(usesWarp []bool) {
	all := make([]bounds, len(a.Funcs))
	for i, f := range a.Funcs {
		exact, _ := f.Attrs.Text("nvvm.reqntid")
		most, _ := f.Attrs.Text("nvvm.maxntid")
		if text, _ := f.Attrs.Text("amdgpu-flat-work-group-size"); text != "" && text != "1,1024" { // which is no bound
			_, most, _ = strings.Cut(text, ",")
		}
		all[i] = bounds{parseExtent(exact), parseExtent(most)}
	}
	annotations(a.Module, func(f *ir.Func, key string, value uint64) {
		for dimension, letter := range [...]string{"x", "y", "z"} {
			if f.Index >= 0 && key == "reqntid"+letter {
				all[f.Index].exact[dimension] = value
			} else if f.Index >= 0 && key == "maxntid"+letter {
				all[f.Index].most[dimension] = value
			}
		}
	})
	for i, f := range a.Funcs {
		if !f.IsEntry() {
			continue
		}
		if exact, most := all[i].exact, all[i].most; exact != (extent{}) {
			a.describe(f, "reqd_work_group_size", exact[:]...)
		} else if most != (extent{}) && f.Attached.Find("reqd_work_group_size") == 0 {
			// The bound is on the product, so any one dimension may take it all.
			threads := max(1, most[0]) * max(1, most[1]) * max(1, most[2])
			a.describe(f, "max_work_group_size", threads, threads, threads)
			a.describe(f, "work_group_size_hint", most[:]...)
		}
		if usesWarp[i] {
			a.describe(f, "intel_reqd_sub_group_size", uint64(a.warpSize(f)))
		}
	}
}

func (a *adapter) describe(f *ir.Func, kind string, sizes ...uint64) {
	elements := make([]ir.Meta, len(sizes))
	for i, size := range sizes {
		elements[i] = ir.MetaOf(a.Word(uint32(min(max(size, 1), 1<<31-1))))
	}
	if f.Attached.Find(kind) == 0 {
		f.Attached = append(f.Attached, ir.Attachment{Kind: kind, Node: a.NewTuple(elements...)})
	}
}
