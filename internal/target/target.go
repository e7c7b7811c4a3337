// Package target says what a module may use: its flavour, its SPIR-V version, and the allowed extensions.
package target

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Options are the user's choices that shape the module. The zero value is llc's defaults.
type Options struct {
	// Triple replaces the module's, and Arch only its first part.
	Triple, Arch string
	Extensions   Extensions
	Avoid        []spirv.Capability
	// MaxVersion is a ceiling, such as "1.2".
	MaxVersion string
	// LowestVersion gives the module the lowest version that it needs, as llvm-spirv does.
	LowestVersion bool

	Contract Contraction
	MulAdd   MulAdd
	// Intrinsics with one of these prefixes become imported functions if they are not known.
	UnknownIntrinsics []string
	// IntegerPointerCompares keeps OpPtrEqual out of the module.
	IntegerPointerCompares bool
	// BindBuffers gives the buffers of a kernel on Vulkan descriptors in the place of addresses.
	BindBuffers bool

	Debug DebugInfo
	// KernelArgStrings keeps the kernels' argument types as strings, and AuxData their attributes and metadata.
	KernelArgStrings, AuxData bool
	StripNames                bool
}

// Contraction says which kernels forbid fusing a multiplication with an addition.
type Contraction uint8

const (
	ContractNever  Contraction = iota // all, unless the module's metadata allows it
	ContractOff                       // all
	ContractByFlag                    // those that reach a multiplication without the contract flag
	ContractFast                      // none
)

// MulAdd is what llvm.fmuladd becomes.
type MulAdd uint8

const (
	MulAddFused MulAdd = iota
	MulAddMad
	MulAddSeparate
)

// DebugInfo is how a module's debug information is written.
type DebugInfo uint8

const (
	DebugIfAllowed   DebugInfo = iota // non-semantic if its extension is allowed, else only lines
	DebugNonSemantic                  // allows the extension too
	DebugOpenCL
	DebugLines
	DebugNonSemantic200 // the set that Intel's and AMD's drivers ask for
)

// IsNonSemantic reports whether a non-semantic set was asked for.
func (d DebugInfo) IsNonSemantic() bool { return d == DebugNonSemantic || d == DebugNonSemantic200 }

// Addressing is what a pointer is.
type Addressing uint8

const (
	Physical Addressing = iota // an address, which can be cast and computed with
	Logical                    // a path into a variable
)

func (a Addressing) IsPhysical() bool { return a == Physical }
func (a Addressing) IsLogical() bool  { return a == Logical }

// Language is the family of the source language, which decides the conventions that the IR follows.
type Language uint8

const (
	Kernels Language = iota // OpenCL C, and all that follow its conventions
	HLSL
)

func (l Language) FromHLSL() bool { return l == HLSL }

// Target is the Options applied to one module.
type Target struct {
	spirv.Env
	Addressing
	Language
	Options
	// TripleInForce is the one in force.
	TripleInForce string
	// Bits is the width of a kernel's pointers.
	Bits uint32
	// Library is a shader module whose functions are there to be linked.
	Library bool
	// DeviceAddresses is whether the global and constant pointers of kernels on Vulkan are numbers that the host gives.
	DeviceAddresses bool
	// HasEntries is whether a shader module has entry points.
	HasEntries bool
	// VulkanModel is the Vulkan memory model, which only the module's metadata can ask for.
	VulkanModel bool
	// FloatControls is whether fast-math flags are written as SPV_KHR_float_controls2 has them.
	FloatControls bool
	// ExplicitSIMD is set if the module has code for the vector compiler of Intel's GPUs, which takes any vector as it is.
	ExplicitSIMD bool
	// ConstantsAreGlobal is set, once all bodies are legal, in a module that casts pointers to constants.
	ConstantsAreGlobal bool
}

// New settles the target of m, whose skeleton has been read.
func New(m *ir.Module, opts Options) *Target {
	t := &Target{Options: opts, TripleInForce: m.Triple}
	pos := m.TriplePos
	if opts.Triple != "" {
		t.TripleInForce, pos = opts.Triple, 0
	}
	parts := strings.Split(t.TripleInForce, "-")
	if opts.Arch != "" {
		parts[0], pos = opts.Arch, 0
	}
	version, ok := t.parseArch(parts[0])
	if !ok {
		diag.New(diag.Unsupported, pos, "this is IR for %q, which is no SPIR-V target", strings.Join(parts, "-")).
			WithHint("compile the source with --target=spirv64, or pass -mtriple=spirv64 if the IR is for nvptx64 or amdgcn, or suits any target").Raise()
	}
	t.Allowed, t.Env.Avoid, t.Ceiling = opts.Extensions.allowed, opts.Avoid, spirv.Latest
	t.parseSystem(m, parts[1:], &version)
	if opts.Debug.IsNonSemantic() || opts.AuxData {
		t.Allowed.Add(spirv.KHR_non_semantic_info)
	}
	if t.IsVulkan() && t.Debug == DebugOpenCL {
		t.Debug = DebugIfAllowed // Vulkan has no such instruction set
	}
	for e := range spirv.Extensions {
		if t.IsVulkan() && t.Allows(e) && !e.InVulkan() {
			t.Allowed.Remove(e)
		}
	}
	t.setVersion(version)
	t.ExplicitSIMD = t.Uses(spirv.INTEL_vector_compute) && slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool {
		_, ok := f.Attrs.Text("VCFunction")
		return ok
	})
	t.FloatControls = t.Uses(spirv.KHR_float_controls2) && t.Ceiling >= 2 || t.Allows(spirv.KHR_float_controls2) && t.Version >= 2 && t.IsOpenCL()
	return t
}

// parseArch returns the version that the architecture names, or Never.
func (t *Target) parseArch(arch string) (spirv.Version, bool) {
	t.Bits = 64
	if base, _, _ := strings.Cut(arch, "_"); base == "spir" || base == "spir64" || arch == "" {
		if base == "spir" {
			t.Bits = 32
		}
		return spirv.Never, true
	}
	rest, ok := strings.CutPrefix(arch, "spirv")
	if strings.HasPrefix(rest, "32") {
		t.Bits = 32
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "32"), "64")
	if rest == "" || !ok {
		return spirv.Never, ok
	}
	return ParseVersion(strings.TrimPrefix(rest, "v"))
}

// ParseVersion reads "1.0" to "1.6".
func ParseVersion(text string) (spirv.Version, bool) {
	minor, err := strconv.ParseUint(strings.TrimPrefix(text, "1."), 10, 8)
	return spirv.Version(minor), err == nil && len(text) == 3 && text[:2] == "1." && minor <= uint64(spirv.Latest)
}

func (t *Target) parseSystem(m *ir.Module, parts []string, version *spirv.Version) {
	kernel, vulkan := false, false
	for _, part := range parts {
		switch {
		case strings.HasPrefix(part, "vulkan"):
			vulkan = true
			if newest, ok := map[string]spirv.Version{"1.0": 0, "1.1": 3, "1.2": 5}[part[len("vulkan"):]]; ok && *version == spirv.Never {
				t.Ceiling = newest
			}
		case part == "library":
			t.Library = true
		case part == "opencl" || part == "chipstar":
			kernel = true
		case part == "intel":
			t.Allowed.Add(spirv.INTEL_function_pointers)
			t.Allowed.Add(spirv.EXT_relaxed_printf_string_address_space)
		case part == "amdhsa":
			kernel, *version, t.AMD = true, min(*version, spirv.Latest), true
			if !t.Extensions.given {
				t.Allowed = everyExtension()
			}
		}
	}
	entries := 0
	for _, f := range m.Funcs {
		if f.Entry.Stage != ir.NoStage {
			entries++
		}
	}
	if nodes, _ := m.NamedNodes("spirv.MemoryModel"); len(nodes) > 0 {
		t.VulkanModel = m.IntOf(m.Node(nodes[0]).At(1)) == spirv.MemoryModelVulkan
	}
	if vulkan || entries > 0 && !kernel {
		t.Environment, t.Addressing, t.Language = spirv.Vulkan, Logical, HLSL
	}
	t.Library, t.HasEntries = t.IsVulkan() && (t.Library || entries == 0), entries > 0
	if vulkan && entries == 0 && slices.ContainsFunc(m.Funcs, (*ir.Func).IsEntry) {
		t.takeKernels(m)
	}
}

func (t *Target) setVersion(named spirv.Version) {
	const usual, withAddresses = 4, 5
	if ceiling, ok := ParseVersion(t.MaxVersion); ok {
		t.Ceiling = min(t.Ceiling, ceiling)
	}
	switch {
	case named != spirv.Never:
		t.Ceiling = min(t.Ceiling, named)
		t.Version = t.Ceiling
	case t.KernelsOnVulkan():
		t.Version = min(t.Ceiling, withAddresses)
	case !t.LowestVersion:
		t.Version = min(t.Ceiling, usual)
	}
}

const defaultLayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

// IsLayout reports whether a module's data layout says anything. LLVM's tools put G1 in the place of none.
func IsLayout(text string) bool { return text != "" && text != "G1" }

// PointerBits is the width of a pointer that a triple for kernels names, or zero.
func PointerBits(triple string) uint32 {
	var t Target
	arch, _, _ := strings.Cut(triple, "-")
	if _, ok := t.parseArch(arch); !ok || arch == "" || strings.Contains(triple, "vulkan") {
		return 0
	}
	return t.Bits
}

// Layout is the module's data layout, or the target's if it has none. A kernel's pointers are the target's.
func (t *Target) Layout(m *ir.Module) ir.Layout {
	if !IsLayout(m.DataLayout) {
		m.DataLayout = defaultLayout
		if t.Bits == 32 {
			m.DataLayout += "-p:32:32"
		}
	}
	layout, _ := ir.ParseLayout(m.DataLayout) // the readers have checked it
	if t.IsPhysical() || layout.PointerBits != 32 {
		layout.SetPointerBits(t.Bits)
	}
	return layout
}

// Uses reports whether an extension was asked for by name. Those that change a module's whole form,
// or that validators do not know yet and that llspv can do without, are not turned on by "all".
func (t *Target) Uses(e spirv.Extension) bool { return t.Extensions.named.Has(e) && t.Allows(e) }

// HasBFloatArithmetic reports whether instructions other than conversions take bfloat.
func (t *Target) HasBFloatArithmetic() bool {
	return t.Has(spirv.CapBFloat16TypeKHR) && (t.Uses(spirv.INTEL_bfloat16_arithmetic) || t.Uses(spirv.EXT_bfloat16_arithmetic))
}

// HasLongComposites reports whether a constant may continue in further instructions.
func (t *Target) HasLongComposites() bool {
	return t.Uses(spirv.INTEL_long_composites) || t.Uses(spirv.INTEL_long_constant_composite)
}

// HasInt reports whether the target has integers of that width.
func (t *Target) HasInt(bits uint32) bool {
	return bits == 1 || ir.StandardWidth(bits) || t.IsOpenCL() &&
		(bits == 4 && t.Has(spirv.CapInt4TypeINTEL) || bits <= 1024 && t.Has(spirv.CapArbitraryPrecisionIntegersALTERA))
}

// PlainLanes reports whether every instruction takes vectors of that length; zero is a scalar.
func (t *Target) PlainLanes(n int) bool {
	return n == 0 || ir.StandardLanes(n) && (n <= 4 || t.IsOpenCL())
}

// HasLanes reports whether the target has vectors of that length.
func (t *Target) HasLanes(n int) bool {
	return t.PlainLanes(n) || t.IsOpenCL() && (t.Uses(spirv.EXT_long_vector) || t.ExplicitSIMD || n > 1 && t.Uses(spirv.INTEL_vector_compute))
}

// Address spaces.
const (
	Private       = 0
	Global        = 1
	Constant      = 2
	Local         = 3
	Generic       = 4
	DeviceOnly    = 5
	HostOnly      = 6
	Input         = 7
	Output        = 8
	Code          = 9
	Static        = 10
	StorageBuffer = 11
	Uniform       = 12
	PushConstant  = 13
)

var storageClasses = [...]spirv.StorageClass{spirv.StorageFunction, spirv.StorageCrossWorkgroup, spirv.StorageUniformConstant,
	spirv.StorageWorkgroup, spirv.StorageGeneric, spirv.StorageDeviceOnlyALTERA, spirv.StorageHostOnlyALTERA, spirv.StorageInput,
	spirv.StorageOutput, spirv.StorageCodeSectionINTEL, spirv.StoragePrivate, spirv.StorageStorageBuffer, spirv.StorageUniform,
	spirv.StoragePushConstant, Texel: spirv.StorageImage}

// IsWritable reports whether an instruction may write through a pointer into the address space.
func IsWritable(space uint32) bool {
	return space != Constant && space != Input && space != Uniform && space != PushConstant && space != Code && space != Text
}

// Texel is the address space that passes give to a pointer into an image.
const Texel = 14

// Text is the address space of printf's strings where ConstantsAreGlobal.
const Text = 15

// Storage is an address space's storage class, if it has one on this target.
func (t *Target) Storage(space uint32) (spirv.StorageClass, bool) {
	switch {
	case space == Static && t.IsOpenCL() && t.Has(spirv.CapVectorComputeINTEL):
	case t.DeviceAddresses && space == Global:
		return spirv.StoragePhysicalStorageBuffer, true
	case t.ConstantsAreGlobal && space == Text:
		space = Constant
	case t.ConstantsAreGlobal && space == Constant:
		space = Global
	case space > Texel, t.IsOpenCL() && (space == Output || space >= Static),
		t.IsVulkan() && (space == Global || space == Generic || space == DeviceOnly || space == HostOnly || space == Code):
		return 0, false
	case (space == DeviceOnly || space == HostOnly) && !t.Has(spirv.CapUSMStorageClassesALTERA):
		space = Global
	}
	return storageClasses[space], true
}

// SpaceOf is the address space of a storage class, if it has one.
func SpaceOf(storage spirv.StorageClass) (uint32, bool) {
	space := slices.Index(storageClasses[:], storage)
	return uint32(space), space >= 0
}

// Semantics are the memory semantics of an access with that ordering in an address space.
// Generic stands for all memory, as a fence orders it.
func (t *Target) Semantics(order ir.Ordering, space uint32) uint32 {
	bits := [...]uint32{ir.Acquire: spirv.SemanticsAcquire, ir.Release: spirv.SemanticsRelease,
		ir.AcqRel: spirv.SemanticsAcquireRelease, ir.SeqCst: spirv.SemanticsSequentiallyConsistent}[order]
	switch {
	case t.IsVulkan() && bits == 0:
		return 0 // Vulkan forbids a storage class without an order
	case space == Local:
		return bits | spirv.SemanticsWorkgroupMemory
	case t.IsVulkan() && space == Texel:
		return bits | spirv.SemanticsImageMemory
	case t.IsVulkan() && space == Generic:
		return bits | spirv.SemanticsUniformMemory | spirv.SemanticsWorkgroupMemory | spirv.SemanticsImageMemory
	case t.IsVulkan():
		return bits | spirv.SemanticsUniformMemory
	case space == Generic:
		return bits | spirv.SemanticsCrossWorkgroupMemory | spirv.SemanticsWorkgroupMemory
	case space == Global || space == DeviceOnly || space == HostOnly:
		return bits | spirv.SemanticsCrossWorkgroupMemory
	}
	return bits
}

// FloatAtomic is the capability of the instruction that does an atomicrmw on floats, if there is one.
func FloatAtomic(m *ir.Module, t ir.Type, rmw ir.RMW) (spirv.Capability, bool) {
	add, minMax := spirv.CapAtomicFloat16VectorNV, spirv.CapAtomicFloat16VectorNV
	switch t {
	case ir.Half:
		add, minMax = spirv.CapAtomicFloat16AddEXT, spirv.CapAtomicFloat16MinMaxEXT
	case ir.BFloat:
		add, minMax = spirv.CapAtomicBFloat16AddINTEL, spirv.CapAtomicBFloat16MinMaxINTEL
	case ir.Float:
		add, minMax = spirv.CapAtomicFloat32AddEXT, spirv.CapAtomicFloat32MinMaxEXT
	case ir.Double:
		add, minMax = spirv.CapAtomicFloat64AddEXT, spirv.CapAtomicFloat64MinMaxEXT
	default:
		if m.Scalar(t) != ir.Half || m.Lanes(t) != 2 && m.Lanes(t) != 4 {
			return 0, false
		}
	}
	if rmw == ir.RMWFAdd {
		return add, true
	}
	return minMax, rmw == ir.RMWFMin || rmw == ir.RMWFMax
}
