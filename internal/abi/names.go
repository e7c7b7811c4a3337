// Package abi holds what the readers, the passes and emit must agree on: manglings, handle types,
// entry points, and every name that one stage leaves for another.
package abi

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// TypePrefix starts the name of each target type, and of all metadata that is about SPIR-V.
const TypePrefix = "spirv."

// The target types that front ends write. Most are named after the instruction that declares them.
const (
	ImageType             = "spirv.Image"
	SignedImageType       = "spirv.SignedImage"
	SampledImageType      = "spirv.SampledImage"
	SamplerType           = "spirv.Sampler"
	EventType             = "spirv.Event"
	DeviceEventType       = "spirv.DeviceEvent"
	QueueType             = "spirv.Queue"
	ReserveIDType         = "spirv.ReserveId"
	PipeType              = "spirv.Pipe"
	CooperativeMatrixType = "spirv.CooperativeMatrixKHR"
	VMEImageType          = "spirv.VmeImageINTEL"
	BufferType            = "spirv.VulkanBuffer"
	PaddingType           = ir.PaddingType
	LayoutType            = ir.LayoutType
	// NumberedType gives an opcode and its operands, of which some are a LiteralType or an IntegralConstantType.
	NumberedType         = ir.NumberedType
	LiteralType          = "spirv.Literal"
	IntegralConstantType = "spirv.IntegralConstant"
)

// The target types with which passes tell emit what LLVM IR cannot say.
const (
	// EncodedType has a type T and an encoding: it is T with floats of that encoding in place of its bytes.
	EncodedType = "spirv.Encoded"
	// SignedType has an integer type or a vector of one, and is that with a sign.
	SignedType = "spirv.Signed"
	// SizedArrayType is an array whose length is a specialization constant. It has the element and the constant's type,
	// then the constant's id and default.
	SizedArrayType = "spirv.SizedArray"
	// LaunchArrayType is an array that the host sizes. It has the element; its integers are a divisor, an addend, a factor,
	// and the ids of specialization constants. The length is the addend plus the product of the rest, divided.
	LaunchArrayType = "spirv.LaunchArray"
	// StructType has its members as type parameters. Its integers are its flags, then the members' offsets.
	StructType = "spirv.OffsetStruct"
	// ArrayType has its element as a type parameter. Its integers are the length and the stride, or zero for none.
	ArrayType = "spirv.StridedArray"
)

// The flags of a StructType.
const (
	Block = 1 << iota
	NonWritable
	Coherent
)

// The kinds of attachments.
const (
	Decorations          = ir.DecorationsKind
	ParameterDecorations = "spirv.ParameterDecorations"
	CacheControls        = ir.CacheControlsKind
	BranchHint           = ir.BranchHintKind
	// Unfused is attached to a kernel that has contraction off. A list of execution modes would change the default for the others.
	Unfused = "spirv.ContractionOff"
	// LaunchSize is attached to a local variable without a size. It lists a factor and specialization constants' ids,
	// whose product is the number of bytes.
	LaunchSize = "spirv.LaunchSize"
	// Capabilities is attached to a variable or a function, and lists those that its uses need.
	Capabilities = "spirv.Capabilities"
)

// The module's named lists.
const (
	ExecutionModes  = "spirv.ExecutionMode"
	ConstantBuffers = "hlsl.cbs"
)

// AccurateMathPrefix starts DPC++'s intrinsics for math whose call says how large the error may be.
const AccurateMathPrefix = "llvm.fpbuiltin."

// AVCPrefix starts the functions and types of Intel's motion estimation.
const AVCPrefix = "intel_sub_group_avc_"

// VariableNamed is the built-in that a global of that name stands for.
func VariableNamed(name string) (spirv.BuiltIn, bool) {
	name, ok := strings.CutPrefix(name, "__spirv_BuiltIn")
	if !ok {
		return 0, false
	}
	name, _, _ = strings.Cut(name, ".")
	if e := spirv.KindBuiltIn.Lookup(name); e != nil {
		return spirv.BuiltIn(e.Value), true
	}
	return 0, false
}

// IsAMDRecord reports whether a variable is one of LLVM's own that ROCm reads, to compile a module as its source was.
func IsAMDRecord(name string) bool { return name == "llvm.cmdline" || name == "llvm.embedded.module" }

// IsBlockFunction reports whether a function is that of an OpenCL block. Clang puts its address in the block's
// literal, yet always calls it directly.
func IsBlockFunction(name string) bool {
	return strings.HasPrefix(name, "__") && strings.Contains(name, "_block_invoke")
}

// BuiltInType is the type that the environment gives a built-in variable, or declared for one that it does not list.
func BuiltInType(x *ir.Interner, env spirv.Environment, which spirv.BuiltIn, declared ir.Type) ir.Type {
	size := x.SizeType()
	if env.IsVulkan() {
		size = ir.I32
	}
	switch {
	case which.HasDimensions():
		return x.Vector(3, size)
	case which == spirv.BuiltInLocalInvocationIndex || which == spirv.BuiltInGlobalLinearId:
		return size
	case which.IsSubgroupMask():
		return x.Vector(4, ir.I32)
	case which.InKernels():
		return ir.I32
	}
	return declared
}

// DispatcherPrefix starts the name of a function that stands for the indirect calls of one type.
const DispatcherPrefix = "llspv.dispatch."
