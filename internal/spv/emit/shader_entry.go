package emit

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func (e *emitter) shaderModes(f *ir.Func, mode func(spirv.ExecutionMode, ...uint32)) {
	switch abi.ShaderModel(f) {
	case spirv.ModelGLCompute:
		// A kernel has its size from specialization constants, which outrank the mode.
		if e.t.FromHLSL() || f.Entry.GroupSize != [3]uint32{} {
			size := abi.GroupSize(f)
			mode(spirv.ModeLocalSize, size[:]...)
		}
	case spirv.ModelFragment:
		mode(spirv.ModeOriginUpperLeft)
	}
	if f.Entry.Reconverges {
		mode(spirv.ModeMaximallyReconvergesKHR)
	}
}
