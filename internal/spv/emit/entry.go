package emit

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
)

// entry is an entry point.
type entry struct {
	f  *ir.Func
	id spirv.ID
	// unfused is function.unfused over all that it calls.
	unfused bool
}

// entryPoints wraps the kernels that are called too, as an entry point must not be.
func (e *emitter) entryPoints() (entries []entry, wrappers []*spirv.Chunk) {
	unfused := e.calls.Reaching(func(f *ir.Func) bool { return e.functions[f.Index].unfused })
	for i, f := range e.Funcs {
		if !f.IsEntry() {
			continue
		}
		id := e.globalID(f.Global)
		if e.functions[i].called {
			id = e.wrapper(f, "")
			wrappers = append(wrappers, e.w.Finish())
		}
		entries = append(entries, entry{f, id, unfused[i]})
	}
	return entries, wrappers
}

// head writes the memory model, the entry points and their modes. It comes last, when the version is known.
func (e *emitter) head(entries []entry, exported []spirv.ID) *spirv.Chunk {
	e.memoryModel()
	if len(entries) == 0 {
		e.w.Require(spirv.CapLinkage, "a module without an entry point")
	}
	interfaceOf := e.interfaces()
	for _, entry := range entries {
		e.Pos = entry.f.Pos
		e.blaming(func() {
			model := spirv.Word(spirv.ModelKernel)
			if e.t.IsVulkan() {
				model = abi.ShaderModel(entry.f)
			}
			e.w.Emit(spirv.OpEntryPoint, interfaceOf(spirv.AppendString([]spirv.Word{model, entry.id}, entry.f.Name), entry.f)...)
		})
	}
	e.blaming(func() { e.executionModes(entries) })
	for _, id := range exported {
		e.w.Keep(id)
	}
	return e.w.Finish()
}

func (e *emitter) memoryModel() {
	addressing, memory := spirv.Word(spirv.AddressingPhysical64), spirv.Word(spirv.MemoryModelOpenCL)
	if e.t.DeviceAddresses && e.out.Declares(spirv.CapPhysicalStorageBufferAddresses) {
		addressing = spirv.AddressingPhysicalStorageBuffer64
	} else if e.t.IsLogical() {
		addressing = spirv.AddressingLogical
	} else if e.t.Bits == 32 {
		addressing = spirv.AddressingPhysical32
	}
	if e.t.IsVulkan() {
		memory = spirv.MemoryModelGLSL450
		e.w.Require(spirv.CapShader, "a shader")
	} else {
		e.w.Require(spirv.CapKernel, "a kernel")
		e.w.Keep(e.w.Import(spirv.OpenCLStd))
	}
	if e.t.VulkanModel && e.t.IsVulkan() {
		memory = spirv.MemoryModelVulkan
		e.w.RequireVersion(3, "the Vulkan memory model")
	}
	e.w.Emit(spirv.OpMemoryModel, addressing, memory)
}

// interfaces returns a function that appends the variables that an entry point must list: from SPIR-V 1.4
// all that it uses, and before that only its inputs and outputs.
func (e *emitter) interfaces() func(words []spirv.Word, entry *ir.Func) []spirv.Word {
	listsAll := e.out.Version() >= 4
	variables := e.out.Variables(func(storage spirv.StorageClass) bool {
		return listsAll || storage == spirv.StorageInput || storage == spirv.StorageOutput
	})
	starts := make([][]spirv.ID, len(e.functions))
	for i := range e.functions {
		if chunk := e.functions[i].chunk; chunk != nil {
			starts[i] = variables.Starts(chunk)
		}
	}
	reached := callgraph.NewGatherer(e.Module, e.calls, starts, func(id spirv.ID) spirv.ID { return id })
	return func(words []spirv.Word, entry *ir.Func) []spirv.Word {
		return variables.Append(words, reached.Append(nil, entry))
	}
}
