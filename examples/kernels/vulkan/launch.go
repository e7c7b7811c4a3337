//go:build linux && (amd64 || arm64)

package vulkan

import (
	"maps"
	"slices"
	"unsafe"
)

const computeStage, computePoint = 0x20, 1

// Launch is a kernel with its arguments.
type Launch struct {
	*Device
	program     *Program
	kernel      kernel
	pushed      [pushedBytes]byte
	values      *Buffer
	descriptors []descriptor
	constants   map[uint32]uint32 // for specialization
	layout      handle
	sets        []handle
	pipelines   map[shape]handle
}

// shape is what a pipeline is specialized for.
type shape struct {
	group      [3]uint32
	dimensions int
}

// Kernel binds a kernel's arguments.
func (p *Program) Kernel(name string, arguments ...Argument) *Launch {
	l := &Launch{Device: p.Device, program: p, pushed: p.pushed, constants: map[uint32]uint32{}, pipelines: map[shape]handle{}}
	at := slices.IndexFunc(p.Kernels, func(k kernel) bool { return k.Name == name })
	if at < 0 || len(p.Kernels[at].Arguments) != len(arguments) {
		p.fail("there is no kernel %s with %d parameters", name, len(arguments))
		return l
	}
	l.kernel = p.Kernels[at]
	for _, s := range p.Samplers {
		l.addSampler(s.Set, s.Binding, s.Mask)
	}
	for i, at := range l.kernel.Arguments {
		at.Argument = i
		if !arguments[i].pass(l, at) {
			p.fail("argument %d of %s is no %s of the right size", i, name, at.Kind)
		}
	}
	var layouts []handle
	for number := uint32(0); slices.ContainsFunc(l.descriptors, func(d descriptor) bool { return d.set == number }); number++ {
		layout, set := l.newSet(number)
		layouts, l.sets = append(layouts, layout), append(l.sets, set)
	}
	l.layout = create(p.Device, "vkCreatePipelineLayout", struct {
		header
		flags, setCount uint32
		sets            *handle
		pushed          list[[3]uint32]
	}{header{kind: 30}, 0, uint32(len(layouts)), unsafe.SliceData(layouts), listOf([3]uint32{computeStage, 0, pushedBytes})})
	return l
}

// Range is OpenCL's ND-range. Offset may be nil, and Local need not divide Global.
type Range struct{ Global, Local, Offset []uint32 }

// stretch is a run of groups of one size along one dimension.
type stretch struct{ first, count, size uint32 }

// cut gives the smaller last group a stretch of its own, and keeps to the number of groups that every device takes.
func cut(global, local uint32) (all []stretch) {
	const mostGroups = 65535
	whole := global / local
	for first := uint32(0); first < whole; first += mostGroups {
		all = append(all, stretch{first, min(mostGroups, whole-first), local})
	}
	if global%local != 0 {
		all = append(all, stretch{whole, 1, global % local})
	}
	return all
}

// Run runs the kernel to its end, and returns the device's first error.
func (l *Launch) Run(r Range) error {
	global, local := [3]uint32{1, 1, 1}, [3]uint32{1, 1, 1}
	var offset, groups [3]uint32
	copy(global[:], r.Global)
	copy(local[:], r.Local)
	copy(offset[:], r.Offset)
	for d := range groups {
		groups[d] = (global[d] + local[d] - 1) / local[d]
	}
	l.push("globalSize", global)
	l.push("enqueuedLocalSize", local)
	l.push("globalOffset", offset)
	l.push("numGroups", groups)
	l.submit(func() {
		for i := range l.sets {
			l.call("vkCmdBindDescriptorSets", uintptr(l.commands), computePoint, uintptr(l.layout), uintptr(i), 1, uintptr(unsafe.Pointer(&l.sets[i])), 0, 0)
		}
		for _, x := range cut(global[0], local[0]) {
			for _, y := range cut(global[1], local[1]) {
				for _, z := range cut(global[2], local[2]) {
					l.push("regionGroupOffset", [...]uint32{x.first, y.first, z.first})
					l.push("regionOffset", [...]uint32{offset[0] + x.first*local[0], offset[1] + y.first*local[1], offset[2] + z.first*local[2]})
					l.call("vkCmdBindPipeline", uintptr(l.commands), computePoint, uintptr(l.pipeline(shape{[...]uint32{x.size, y.size, z.size}, len(r.Global)})))
					l.call("vkCmdPushConstants", uintptr(l.commands), uintptr(l.layout), computeStage, 0, pushedBytes, uintptr(unsafe.Pointer(&l.pushed)))
					l.call("vkCmdDispatch", uintptr(l.commands), uintptr(x.count), uintptr(y.count), uintptr(z.count))
				}
			}
		}
	})
	return l.err
}

func (l *Launch) push(kind string, words [3]uint32) {
	for _, at := range l.program.PushConstants {
		if at.Kind == kind {
			l.put(at, bytesOf(words[:]...))
		}
	}
}

func (l *Launch) pipeline(s shape) (made handle) {
	if known := l.pipelines[s]; known != 0 {
		return known
	}
	for d, id := range l.program.GroupSizeIDs {
		l.constants[id] = s.group[d]
	}
	if id := l.program.WorkDimID; id != nil {
		l.constants[*id] = uint32(s.dimensions)
	}
	type entry struct {
		id, offset uint32
		size       uintptr
	}
	type specialization struct {
		entries list[entry]
		size    int
		values  *uint32
	}
	var entries []entry
	var values []uint32
	for _, id := range slices.Sorted(maps.Keys(l.constants)) {
		entries, values = append(entries, entry{id, uint32(4 * len(values)), 4}), append(values, l.constants[id])
	}
	type stage struct {
		header
		flags, stage uint32
		module       handle
		name         *byte
		constants    *specialization
	}
	info := struct {
		header
		flags        uint32
		stage        stage
		layout, base handle
		baseIndex    int32
	}{header: header{kind: 29}, layout: l.layout, stage: stage{header{kind: 18}, 0, computeStage, l.program.module,
		unsafe.StringData(l.kernel.Name + "\x00"), &specialization{listOf(entries...), 4 * len(values), &values[0]}}}
	l.try("vkCreateComputePipelines", uintptr(l.handle), 0, 1, uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&made)))
	l.pipelines[s] = made
	return made
}
