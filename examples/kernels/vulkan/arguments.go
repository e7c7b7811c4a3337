//go:build linux && (amd64 || arm64)

package vulkan

import (
	"slices"
	"unsafe"
)

// Argument is a *Buffer, which may be nil, a Value, a Local, an *Image or a Sampler.
type Argument interface {
	pass(l *Launch, at place) (fits bool)
}

// Value is the bytes of a scalar, a vector or a struct.
type Value []byte

// ValueOf is a scalar, or a vector of several.
func ValueOf[T Number](lanes ...T) Value { return bytesOf(lanes...) }

// Local is a number of bytes of local memory.
type Local uint32

// The types of descriptors.
const (
	samplerType       = 0
	sampledImageType  = 2
	uniformBufferType = 6
	storageBufferType = 7
)

// descriptor has what VkDescriptorImageInfo or VkDescriptorBufferInfo has.
type descriptor struct {
	set, binding, kind uint32
	info               [3]uintptr
}

func (b *Buffer) descriptor(at place, kind uint32) descriptor {
	return descriptor{*at.Set, at.Binding, kind, [...]uintptr{uintptr(b.handle), 0, ^uintptr(0)}}
}

func (b *Buffer) pass(l *Launch, at place) bool {
	var address uint64
	switch {
	case at.Kind == "buffer" && b != nil:
		l.descriptors = append(l.descriptors, b.descriptor(at, storageBufferType))
		return true
	case b != nil:
		address = b.Address
	}
	return at.Kind == "address" && l.put(at, bytesOf(address))
}

func (v Value) pass(l *Launch, at place) bool { return at.Kind == "value" && l.put(at, v) }

// put writes to the push constants or, if the place has a descriptor, to the buffer of the values.
func (l *Launch) put(at place, bytes []byte) (fits bool) {
	const mostValues = 16384
	if at.Set == nil {
		copy(l.pushed[at.Offset:], bytes)
		return len(bytes) == at.Size
	}
	if l.values == nil {
		l.values = l.NewBuffer(mostValues)
		l.descriptors = append(l.descriptors, l.values.descriptor(at, uniformBufferType))
	}
	copy(l.values.Bytes[at.Offset:], bytes)
	return len(bytes) == at.Size
}

func (size Local) pass(l *Launch, at place) bool {
	l.constants[at.SizeID] = uint32(size)
	return at.Kind == "local"
}

func (i *Image) pass(l *Launch, at place) bool {
	if at.Kind != "sampledImage" {
		return false
	}
	l.descriptors = append(l.descriptors, descriptor{*at.Set, at.Binding, sampledImageType, [...]uintptr{0, uintptr(i.view), generalLayout}})
	const rgba, float = 0x10B5, 0x10DE
	l.tell(at, "channelOrder", rgba)
	l.tell(at, "channelDataType", float)
	return true
}

func (s Sampler) pass(l *Launch, at place) bool {
	if at.Kind != "sampler" {
		return false
	}
	if l.tell(at, "samplerMask", uint32(s)) { // the kernel scales the coordinates itself
		s |= Normalized
	}
	l.addSampler(*at.Set, at.Binding, s)
	return true
}

func (l *Launch) addSampler(set, binding uint32, s Sampler) {
	l.descriptors = append(l.descriptors, descriptor{set, binding, samplerType, [3]uintptr{uintptr(l.newSampler(s))}})
}

// tell pushes a word about an argument, if the kernel asks for it.
func (l *Launch) tell(about place, kind string, word uint32) bool {
	at := slices.IndexFunc(l.kernel.PushConstants, func(c place) bool { return c.Kind == kind && c.Argument == about.Argument })
	return at >= 0 && l.put(l.kernel.PushConstants[at], bytesOf(word))
}

// newSet makes the set of that number, from a pool of its own.
func (l *Launch) newSet(number uint32) (layout, set handle) {
	type binding struct {
		number, kind, count, stages uint32
		samplers                    *handle
	}
	own := slices.DeleteFunc(slices.Clone(l.descriptors), func(d descriptor) bool { return d.set != number })
	var bindings []binding
	var sizes [][2]uint32
	for _, d := range own {
		bindings, sizes = append(bindings, binding{d.binding, d.kind, 1, computeStage, nil}), append(sizes, [2]uint32{d.kind, 1})
	}
	layout = create(l.Device, "vkCreateDescriptorSetLayout", struct {
		header
		flags, count uint32
		bindings     *binding
	}{header{kind: 32}, 0, uint32(len(own)), unsafe.SliceData(bindings)})
	info := struct {
		header
		pool    handle
		layouts list[handle]
	}{header{kind: 34}, create(l.Device, "vkCreateDescriptorPool", struct {
		header
		flags, sets uint32
		sizes       list[[2]uint32]
	}{header{kind: 33}, 0, 1, listOf(sizes...)}), listOf(layout)}
	l.try("vkAllocateDescriptorSets", uintptr(l.handle), uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&set)))
	for _, d := range own {
		write := struct {
			header
			set                           handle
			binding, element, count, kind uint32
			image, buffer, view           *[3]uintptr
		}{header{kind: 35}, set, d.binding, 0, 1, d.kind, &d.info, &d.info, nil}
		l.call("vkUpdateDescriptorSets", uintptr(l.handle), 1, uintptr(unsafe.Pointer(&write)), 0, 0)
	}
	return layout, set
}
