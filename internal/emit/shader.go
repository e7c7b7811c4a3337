package emit

import (
	"github.com/llspv/llspv/internal/builtin"
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// shaderType declares a target type.
func (e *emitter) shaderType(t ir.Type) spirv.ID { return e.handleType(t) }

// shaderVariable defines the id of a global variable. It may run on any emitter.
func (e *emitter) shaderVariable(g *ir.Global) {
	var d spirv.Draft
	e.w.NameIn(&d, spirv.Self, g.Name)
	e.decorateAttached(&d, spirv.Self, g.Attached)
	t := e.typeOf(g.Value)
	e.w.Define(e.globalID(g), &d, spirv.OpVariable, e.typeID(t), spirv.Word(e.storage(e.Space(t))))
}

func (e *emitter) shaderBuiltIn(which spirv.BuiltIn, t ir.Type) spirv.ID {
	var d spirv.Draft
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBuiltIn, spirv.Word(which))
	return e.w.DeclareDraft(&d, spirv.OpVariable, e.pointerType(spirv.StorageInput, t), spirv.Word(spirv.StorageInput))
}

// shaderExports reports whether a definition that is no entry point gets linkage.
func (e *emitter) shaderExports(g *ir.Global) bool {
	return e.t.Library && g.Func != nil && !g.Linkage.IsLocal() && !g.Hidden
}

func (e *emitter) shaderModel(f *ir.Func) spirv.Word {
	stage, _ := f.Attrs.Text("hlsl.shader")
	if stage != "compute" {
		diag.Refuse(f.Pos, "%s is no compute shader", f.Spelled())
	}
	return spirv.ModelGLCompute
}

func (e *emitter) shaderModes(f *ir.Func, mode func(spirv.ExecutionMode, ...uint32)) {
	size := builtin.NumThreads(f)
	mode(spirv.ModeLocalSize, size[:]...)
}
