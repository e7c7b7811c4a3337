//go:build linux && (amd64 || arm64)

package vulkan

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"unsafe"
)

// reflection is the JSON that llspv gives with a module.
type reflection struct {
	Kernels              []kernel
	GroupSizeIDs         [3]uint32
	WorkDimID            *uint32
	PushConstants        []place
	Samplers             []literalSampler
	Constants, Variables *dataBlock
	Printf               *printfBuffer
}

type kernel struct {
	Name                     string
	Arguments, PushConstants []place
}

// place says where an argument or a push constant goes.
type place struct {
	Kind, Name             string
	Set                    *uint32
	Binding                uint32
	Offset, Size, Argument int
	SizeID                 uint32
}

type literalSampler struct {
	Set, Binding uint32
	Mask         Sampler
}

type dataBlock struct {
	Offset      int
	Hex         string
	Relocations []struct{ At, Target uint64 }
}

// Program is a module on a device.
type Program struct {
	*Device
	reflection
	module handle
	// pushed has the push constants that never change.
	pushed  [pushedBytes]byte
	printed *Buffer
}

const pushedBytes = 128

// Load takes a module and its reflection.
func (d *Device) Load(module, reflected []byte) *Program {
	p := &Program{Device: d}
	if err := json.Unmarshal(reflected, &p.reflection); err != nil {
		d.fail("the reflection: %w", err)
	}
	p.module = create(d, "vkCreateShaderModule", struct {
		header
		flags uint32
		size  int
		code  *byte
	}{header{kind: 16}, 0, len(module), unsafe.SliceData(module)})
	p.loadData(p.Constants)
	p.loadData(p.Variables)
	if p.Printf != nil {
		p.printed = d.NewBuffer(p.Printf.BufferSize)
		copy(p.pushed[p.Printf.Offset:], bytesOf(p.printed.Address))
	}
	return p
}

func (p *Program) loadData(block *dataBlock) {
	if block == nil {
		return
	}
	data, err := hex.DecodeString(block.Hex)
	if err != nil {
		p.fail("the reflection: %w", err)
	}
	b := BufferOf(p.Device, data...)
	for _, r := range block.Relocations {
		binary.LittleEndian.PutUint64(b.Bytes[r.At:], b.Address+r.Target)
	}
	copy(p.pushed[block.Offset:], bytesOf(b.Address))
}
