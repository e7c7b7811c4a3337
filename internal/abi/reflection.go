package abi

import "encoding/json"

// Reflection tells a host how to run the kernels of a module for Vulkan. docs/kernels-on-vulkan.md describes its JSON.
type Reflection struct {
	Kernels []Kernel `json:"kernels"`
	// GroupSizeIDs are the specialization constants of the work-group size.
	GroupSizeIDs [3]uint32 `json:"groupSizeIds"`
	// WorkDimID is that of the number of dimensions, if a kernel asks for it.
	WorkDimID *uint32 `json:"workDimId,omitempty"`
	// PushConstants are those of all kernels.
	PushConstants []PushConstant   `json:"pushConstants,omitempty"`
	Samplers      []LiteralSampler `json:"samplers,omitempty"`
	Constants     *DataBlock       `json:"constants,omitempty"`
	Variables     *DataBlock       `json:"variables,omitempty"`
	Printf        *PrintfBuffer    `json:"printf,omitempty"`
}

// JSON ends in a newline.
func (r *Reflection) JSON() []byte {
	text, _ := json.MarshalIndent(r, "", "  ") // no member can fail
	return append(text, '\n')
}

type Kernel struct {
	Name      string     `json:"name"`
	Arguments []Argument `json:"arguments"`
	// PushConstants say more of its images and samplers.
	PushConstants []ArgumentConstant `json:"pushConstants,omitempty"`
	GroupSize     [3]uint32          `json:"requiredGroupSize,omitzero"`
	SubgroupSize  uint32             `json:"requiredSubgroupSize,omitzero"`
	Prints        bool               `json:"prints,omitzero"`
}

// Argument has a descriptor, a place among the values, both, or the specialization constant for its bytes of local memory.
type Argument struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	Kind Fact   `json:"kind"`
	*Descriptor
	*Span
	SizeID *uint32 `json:"sizeId,omitempty"`
}

type Descriptor struct {
	Set     uint32 `json:"set"`
	Binding uint32 `json:"binding"`
}

// Span is some bytes of the push constants, or of the buffer of a kernel's values.
type Span struct {
	Offset uint32 `json:"offset"`
	Size   uint32 `json:"size"`
}

type PushConstant struct {
	Kind Fact `json:"kind"`
	Span
}

type ArgumentConstant struct {
	PushConstant
	Argument uint32 `json:"argument"`
}

type LiteralSampler struct {
	Descriptor
	Mask uint32 `json:"mask"`
}

// DataBlock is a buffer that the host fills once. Its address is a push constant.
type DataBlock struct {
	Span
	Hex         string       `json:"hex"`
	Relocations []Relocation `json:"relocations,omitempty"`
}

// Relocation asks for the address of the block's byte Target in its eight bytes from At.
type Relocation struct {
	At     uint32 `json:"at"`
	Target uint32 `json:"target"`
}

// PrintfBuffer has its address in a push constant. A format's id is its index.
type PrintfBuffer struct {
	Span
	BufferSize uint32         `json:"bufferSize"`
	Formats    []PrintfFormat `json:"formats"`
}

type PrintfFormat struct {
	Text  string   `json:"text"`
	Sizes []uint32 `json:"sizes,omitempty"`
}

// Fact is the number of an instruction of NonSemantic.ClspvReflection.
type Fact uint32

const (
	KernelFact                  Fact = 1
	ArgumentInfo                Fact = 2
	ArgumentStorageBuffer       Fact = 3
	ArgumentPodUniform          Fact = 6
	ArgumentPodPushConstant     Fact = 7
	ArgumentSampledImage        Fact = 8
	ArgumentStorageImage        Fact = 9
	ArgumentSampler             Fact = 10
	ArgumentWorkgroup           Fact = 11
	SpecConstantWorkgroupSize   Fact = 12
	SpecConstantWorkDim         Fact = 14
	PushGlobalOffset            Fact = 15
	PushEnqueuedLocalSize       Fact = 16
	PushGlobalSize              Fact = 17
	PushRegionOffset            Fact = 18
	PushNumWorkgroups           Fact = 19
	PushRegionGroupOffset       Fact = 20
	LiteralSamplerFact          Fact = 23
	RequiredWorkgroupSize       Fact = 24
	ArgumentPointerPushConstant Fact = 26
	ArgumentPointerUniform      Fact = 27
	VariableRelocation          Fact = 29
	PushChannelOrder            Fact = 30
	PushChannelDataType         Fact = 31
	ArgumentStorageTexelBuffer  Fact = 34
	ArgumentUniformTexelBuffer  Fact = 35
	PushConstantData            Fact = 36
	PushVariables               Fact = 37
	PrintfInfo                  Fact = 38
	PushPrintfBuffer            Fact = 40
	PushSamplerMask             Fact = 41
)

var factNames = [...]string{ArgumentStorageBuffer: "buffer", ArgumentPodUniform: "value", ArgumentPodPushConstant: "value",
	ArgumentPointerPushConstant: "address", ArgumentPointerUniform: "address", ArgumentWorkgroup: "local",
	ArgumentSampledImage: "sampledImage", ArgumentStorageImage: "storageImage", ArgumentSampler: "sampler",
	ArgumentStorageTexelBuffer: "storageTexelBuffer", ArgumentUniformTexelBuffer: "uniformTexelBuffer",
	PushGlobalOffset: "globalOffset", PushEnqueuedLocalSize: "enqueuedLocalSize", PushGlobalSize: "globalSize",
	PushRegionOffset: "regionOffset", PushNumWorkgroups: "numGroups", PushRegionGroupOffset: "regionGroupOffset",
	PushChannelOrder: "channelOrder", PushChannelDataType: "channelDataType", PushSamplerMask: "samplerMask"}

// MarshalText is the name of a kind of argument or of push constant.
func (f Fact) MarshalText() ([]byte, error) { return []byte(factNames[f]), nil }
