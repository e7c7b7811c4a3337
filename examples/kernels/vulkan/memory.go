//go:build linux && (amd64 || arm64)

package vulkan

import "unsafe"

// Buffer is memory that both the host and the kernels see.
type Buffer struct {
	Bytes   []byte
	Address uint64
	handle  handle
}

// Number is a scalar that OpenCL C and Go have in common.
type Number interface {
	int8 | uint8 | int16 | uint16 | int32 | uint32 | int64 | uint64 | float32 | float64
}

// View is a buffer's bytes as numbers.
func View[T Number](b *Buffer) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b.Bytes))), uintptr(len(b.Bytes))/unsafe.Sizeof(T(0)))
}

func bytesOf[T Number](numbers ...T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(numbers))), uintptr(len(numbers))*unsafe.Sizeof(T(0)))
}

// BufferOf makes a buffer with a copy of the numbers.
func BufferOf[T Number](d *Device, numbers ...T) *Buffer {
	b := d.NewBuffer(len(bytesOf(numbers...)))
	copy(View[T](b), numbers)
	return b
}

// NewBuffer makes a buffer of zeros.
func (d *Device) NewBuffer(size int) *Buffer {
	const copiedFrom, uniform, storage, addressed = 0x1, 0x10, 0x20, 0x20000
	const seenByHost = 0x2 | 0x4
	b := &Buffer{Bytes: make([]byte, size)} // which stay if the device has failed
	b.handle = create(d, "vkCreateBuffer", struct {
		header
		flags          uint32
		size           uint64
		usage, sharing uint32
		families       list[uint32]
	}{header: header{kind: 12}, size: uint64(size+3) &^ 3, usage: copiedFrom | uniform | storage | addressed})
	memory := d.allocate("Buffer", b.handle, seenByHost)
	var mapped *byte
	d.try("vkMapMemory", uintptr(d.handle), uintptr(memory), 0, ^uintptr(0), 0, uintptr(unsafe.Pointer(&mapped)))
	info := struct {
		header
		buffer handle
	}{header{kind: 1000244001}, b.handle}
	b.Address = uint64(d.call("vkGetBufferDeviceAddress", uintptr(d.handle), uintptr(unsafe.Pointer(&info))))
	if mapped != nil {
		b.Bytes = unsafe.Slice(mapped, size)
		clear(b.Bytes)
	}
	return b
}

// allocate binds memory with those properties to a "Buffer" or an "Image".
func (d *Device) allocate(what string, object handle, properties uint32) (memory handle) {
	var needs struct {
		size, alignment uint64
		types           uint32
	}
	var has struct {
		count uint32
		types [32]struct{ properties, heap uint32 }
		_     [33]uint64
	}
	d.call("vkGet"+what+"MemoryRequirements", uintptr(d.handle), uintptr(object), uintptr(unsafe.Pointer(&needs)))
	d.call("vkGetPhysicalDeviceMemoryProperties", uintptr(d.physical), uintptr(unsafe.Pointer(&has)))
	const addressed = 2
	flags := &struct {
		header
		flags, devices uint32
	}{header{kind: 1000060000}, addressed, 0}
	for i, t := range has.types[:has.count] {
		if needs.types>>i&1 != 0 && t.properties&properties == properties {
			memory = create(d, "vkAllocateMemory", struct {
				header
				size  uint64
				index uint32
			}{header{5, unsafe.Pointer(flags)}, needs.size, uint32(i)})
			d.try("vkBind"+what+"Memory", uintptr(d.handle), uintptr(object), uintptr(memory), 0)
			return memory
		}
	}
	d.fail("the device has no memory for this %s", what)
	return 0
}

// Image is one that kernels read.
type Image struct{ view handle }

// generalLayout is the one that all images have here.
const generalLayout = 1

// NewImage makes a 2D image, or a 3D one if it has a depth. The buffer has four floats for each texel.
func (d *Device) NewImage(size [3]uint32, texels *Buffer) *Image {
	const rgba32f, copiedTo, sampled, colour = 109, 0x2, 0x4, 0x1
	dimensions := 1 + min(1, size[2]) // as VkImageType and VkImageViewType number them
	size[2] = max(1, size[2])
	image := create(d, "vkCreateImage", struct {
		header
		flags, dimensions, format                       uint32
		size                                            [3]uint32
		levels, layers, samples, tiling, usage, sharing uint32
		families                                        list[uint32]
		layout                                          uint32
	}{header: header{kind: 14}, dimensions: dimensions, format: rgba32f, size: size, levels: 1, layers: 1, samples: 1, usage: copiedTo | sampled})
	d.allocate("Image", image, 0)
	whole := [...]uint32{colour, 0, 1, 0, 1}
	d.submit(func() {
		barrier := struct {
			header
			from, to, oldLayout, newLayout, fromFamily, toFamily uint32
			image                                                handle
			part                                                 [5]uint32
		}{header{kind: 45}, 0, anyWrite, 0, generalLayout, 0, 0, image, whole}
		d.call("vkCmdPipelineBarrier", uintptr(d.commands), allStages, allStages, 0, 0, 0, 0, 0, 1, uintptr(unsafe.Pointer(&barrier)))
		region := struct {
			_            [2]uint64
			layers       [4]uint32
			offset, size [3]uint32
		}{layers: [...]uint32{colour, 0, 0, 1}, size: size}
		d.call("vkCmdCopyBufferToImage", uintptr(d.commands), uintptr(texels.handle), uintptr(image), generalLayout, 1, uintptr(unsafe.Pointer(&region)))
	})
	return &Image{create(d, "vkCreateImageView", struct {
		header
		flags              uint32
		image              handle
		dimensions, format uint32
		swizzle            [4]uint32
		part               [5]uint32
	}{header: header{kind: 15}, image: image, dimensions: dimensions, format: rgba32f, part: whole})}
}

// Sampler has the bits of OpenCL C's sampler_t.
type Sampler uint32

const (
	Normalized     Sampler = 0x01
	ClampToEdge    Sampler = 0x02
	Clamp          Sampler = 0x04
	Repeat         Sampler = 0x06
	MirroredRepeat Sampler = 0x08
	Nearest        Sampler = 0x10
	Linear         Sampler = 0x20
)

func (d *Device) newSampler(s Sampler) handle {
	const addressing = 0x0E
	mode := map[Sampler]uint32{0: 2, ClampToEdge: 2, Clamp: 3, Repeat: 0, MirroredRepeat: 1}[s&addressing]
	filter := uint32(s / Linear)
	return create(d, "vkCreateSampler", struct {
		header
		flags, magnify, minify, levels uint32
		modes                          [3]uint32
		_                              [8]uint32
		unnormalized                   uint32
	}{header: header{kind: 31}, magnify: filter, minify: filter, modes: [...]uint32{mode, mode, mode}, unnormalized: uint32(^s & Normalized)})
}
