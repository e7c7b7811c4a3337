//go:build linux && (amd64 || arm64)

// Package vulkan runs the kernels of a module that llspv has made for Vulkan, by its reflection alone. It needs no cgo.
//
// It is as small as an example can be: all memory is visible to the host, every run waits for its end,
// and nothing is freed before the process ends.
package vulkan

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// handle is any of Vulkan's objects.
type handle uintptr

// header starts each of Vulkan's structs. The numbers for kind are those of VkStructureType.
type header struct {
	kind uint32
	next unsafe.Pointer
}

// list is a count with the pointer that follows it.
type list[T any] struct {
	count uint32
	first *T
}

func listOf[T any](items ...T) list[T] { return list[T]{uint32(len(items)), unsafe.SliceData(items)} }

// Device is the first that the Vulkan loader lists. After its first error it does nothing, and Err has that error.
type Device struct {
	library                 uintptr
	physical, handle, queue handle
	commands                handle
	err                     error
}

func (d *Device) Err() error { return d.err }

func (d *Device) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// call calls a function of Vulkan.
//
//go:uintptrescapes
func (d *Device) call(name string, args ...uintptr) uintptr {
	if d.err != nil {
		return 0
	}
	function, err := purego.Dlsym(d.library, name)
	if err != nil {
		d.err = err
		return 0
	}
	result, _, _ := purego.SyscallN(function, args...)
	return result
}

// try calls a function that returns a VkResult.
//
//go:uintptrescapes
func (d *Device) try(name string, args ...uintptr) {
	if result := int32(d.call(name, args...)); result < 0 {
		d.fail("%s failed with %d", name, result)
	}
}

func create[Info any](d *Device, name string, info Info) (made handle) {
	d.try(name, uintptr(d.handle), uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&made)))
	return made
}

// Open takes a device of Vulkan 1.3, with all the features that it has.
func Open() (*Device, error) {
	library, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW)
	if err != nil {
		return nil, err
	}
	d := &Device{library: library}
	type application struct {
		header
		name          *byte
		version       uint32
		engine        *byte
		engineVersion uint32
		api           uint32
	}
	const version13 = 1<<22 | 3<<12
	info := struct {
		header
		flags              uint32
		application        *application
		layers, extensions list[*byte]
	}{header: header{kind: 1}, application: &application{header{}, nil, 0, nil, 0, version13}}
	var instance handle
	count := uint32(1)
	d.try("vkCreateInstance", uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&instance)))
	d.try("vkEnumeratePhysicalDevices", uintptr(instance), uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&d.physical)))
	if d.err == nil && count == 0 {
		return nil, errors.New("there is no Vulkan device")
	}
	family := d.computeFamily()
	d.createDevice(family)
	d.call("vkGetDeviceQueue", uintptr(d.handle), uintptr(family), 0, uintptr(unsafe.Pointer(&d.queue)))
	d.allocateCommands(family)
	return d, d.err
}

func (d *Device) computeFamily() uint32 {
	const computes = 2
	var families [16]struct {
		flags uint32
		_     [5]uint32
	}
	count := uint32(len(families))
	d.call("vkGetPhysicalDeviceQueueFamilyProperties", uintptr(d.physical), uintptr(unsafe.Pointer(&count)), uintptr(unsafe.Pointer(&families)))
	for i, family := range families[:count] {
		if family.flags&computes != 0 {
			return uint32(i)
		}
	}
	d.fail("the device cannot compute")
	return 0
}

func (d *Device) createDevice(family uint32) {
	type features struct {
		header
		has [64]uint32
	}
	// The features of Vulkan 1.3, 1.2, 1.1 and 1.0, each leading to the one before.
	var chain unsafe.Pointer
	for _, kind := range [...]uint32{53, 51, 49, 1000059000} {
		chain = unsafe.Pointer(&features{header: header{kind, chain}})
	}
	d.call("vkGetPhysicalDeviceFeatures2", uintptr(d.physical), uintptr(chain))
	const robustBufferAccess = 0 // which only costs time
	(*features)(chain).has[robustBufferAccess] = 0
	type queues struct {
		header
		flags, family, count uint32
		priorities           *float32
	}
	info := struct {
		header
		flags, queueCount  uint32
		queues             *queues
		layers, extensions list[*byte]
		features           unsafe.Pointer
	}{header: header{3, chain}, queueCount: 1, queues: &queues{header{kind: 2}, 0, family, 1, new(float32)}}
	d.try("vkCreateDevice", uintptr(d.physical), uintptr(unsafe.Pointer(&info)), 0, uintptr(unsafe.Pointer(&d.handle)))
}

func (d *Device) allocateCommands(family uint32) {
	const resettable = 2
	info := struct {
		header
		pool         handle
		level, count uint32
	}{header{kind: 40}, create(d, "vkCreateCommandPool", struct {
		header
		flags, family uint32
	}{header{kind: 39}, resettable, family}), 0, 1}
	d.try("vkAllocateCommandBuffers", uintptr(d.handle), uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&d.commands)))
}

// submit runs what record puts in the command buffer, and shows what that wrote to the host and to later commands.
func (d *Device) submit(record func()) {
	begin := struct {
		header
		flags   uint32
		inherit unsafe.Pointer
	}{header: header{kind: 42}}
	d.try("vkBeginCommandBuffer", uintptr(d.commands), uintptr(unsafe.Pointer(&begin)))
	record()
	const hostStage = 0x4000
	barrier := struct {
		header
		from, to uint32
	}{header{kind: 46}, anyWrite, anyRead | anyWrite}
	d.call("vkCmdPipelineBarrier", uintptr(d.commands), allStages, allStages|hostStage, 0, 1, uintptr(unsafe.Pointer(&barrier)), 0, 0, 0, 0)
	d.try("vkEndCommandBuffer", uintptr(d.commands))
	info := struct {
		header
		waits            list[handle]
		stages           *uint32
		commands, signal list[handle]
	}{header: header{kind: 4}, commands: listOf(d.commands)}
	d.try("vkQueueSubmit", uintptr(d.queue), 1, uintptr(unsafe.Pointer(&info)), 0)
	d.try("vkQueueWaitIdle", uintptr(d.queue))
}

const allStages, anyRead, anyWrite = 0x10000, 0x8000, 0x10000
