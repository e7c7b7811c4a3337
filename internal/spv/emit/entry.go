package emit

import (
	"github.com/llspv/llspv/internal/ir"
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
	unfused := e.reaching(func(i int) bool { return e.functions[i].unfused })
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

// reaching tells, by function, whether has is true of it or of any function that it leads to.
func (e *emitter) reaching(has func(function int) bool) []bool {
	reaches, callers := make([]bool, len(e.functions)), make([][]int32, len(e.functions))
	var pending []int32
	for i := range e.functions {
		for _, callee := range e.functions[i].callees {
			callers[callee] = append(callers[callee], int32(i))
		}
		reaches[i] = has(i)
		if reaches[i] {
			pending = append(pending, int32(i))
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, caller := range callers[pending[i]] {
			if !reaches[caller] {
				reaches[caller], pending = true, append(pending, caller)
			}
		}
	}
	return reaches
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
				model = e.shaderModel(entry.f)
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
	if e.t.IsVulkan() {
		addressing, memory = spirv.AddressingLogical, spirv.MemoryModelGLSL450
		e.w.Require(spirv.CapShader, "a shader")
	} else {
		e.w.Require(spirv.CapKernel, "a kernel")
		e.w.Keep(e.w.Import(spirv.OpenCLStd))
	}
	if e.t.IsPhysical() && e.t.Bits == 32 {
		addressing = spirv.AddressingPhysical32
	}
	if e.t.VulkanModel && e.t.IsVulkan() {
		memory = spirv.MemoryModelVulkan
	}
	e.w.Emit(spirv.OpMemoryModel, addressing, memory)
}

// interfaces returns a function that appends the variables that an entry point must list: from SPIR-V 1.4
// all that it uses, and before that only its inputs and outputs.
func (e *emitter) interfaces() func(words []spirv.Word, entry *ir.Func) []spirv.Word {
	variablesOf, listsAll := e.out.Variables(), e.out.Version() >= 4
	own := make([][]spirv.ID, len(e.functions))
	reaches := e.reaching(func(i int) bool {
		if chunk := e.functions[i].chunk; chunk != nil {
			variablesOf(chunk, func(id spirv.ID, storage spirv.StorageClass) {
				if listsAll || storage == spirv.StorageInput || storage == spirv.StorageOutput {
					own[i] = append(own[i], id)
				}
			})
		}
		return len(own[i]) > 0
	})
	visitedBy, listedBy := make([]*ir.Func, len(e.functions)), map[spirv.ID]*ir.Func{}
	var pending []int32
	return func(words []spirv.Word, entry *ir.Func) []spirv.Word {
		pending, visitedBy[entry.Index] = append(pending[:0], int32(entry.Index)), entry
		for i := 0; i < len(pending); i++ {
			for _, id := range own[pending[i]] {
				if listedBy[id] != entry {
					listedBy[id], words = entry, append(words, id)
				}
			}
			for _, callee := range e.functions[pending[i]].callees {
				if reaches[callee] && visitedBy[callee] != entry {
					visitedBy[callee], pending = entry, append(pending, callee)
				}
			}
		}
		return words
	}
}
