package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// checkOperands checks the literals of a mode.
func (m *entryModes) checkOperands(mode spirv.ExecutionMode, operands []spirv.Word) {
	switch {
	case mode.ControlsFloats() && !slices.Contains([]spirv.Word{16, 32, 64}, operands[0]):
		diag.Fail(m.Pos, "the execution mode %v is for floats of 16, 32 or 64 bits", mode)
	case mode == spirv.ModeLocalSize:
		m.checkGroupSize(operands)
	}
}

func (m *entryModes) checkGroupSize(sizes []spirv.Word) {
	invocations := uint64(1)
	for _, size := range sizes {
		invocations *= uint64(size)
		diag.Limit(m.Pos, "the number of a workgroup's invocations", invocations, 1<<31-1)
	}
	if invocations == 0 {
		diag.Fail(m.Pos, "a workgroup must have an invocation")
	}
	m.groupSize = [3]spirv.Word(sizes)
}

// checkListed checks a mode that the input asks for by number, before it is added.
func (m *entryModes) checkListed(f *ir.Func, mode spirv.ExecutionMode, n *ir.Node) {
	model := spirv.Word(spirv.ModelKernel)
	if m.t.IsVulkan() {
		model = abi.ShaderModel(f)
	}
	switch mask := m.IntOf(n.At(3)); {
	case mode.IsHint() || mode.Suits(model):
		if mode == spirv.ModeFPFastMathDefault && (!m.suits(spirv.DecorationFPFastMathMode, mask) || !spirv.KindFPFastMathMode.Each(uint32(mask), func(*spirv.Enumerant) {})) {
			diag.Fail(n.Pos, "%d is no mask that FPFastMathDefault can have", mask)
		}
	case m.t.IsOpenCL():
		diag.Refuse(n.Pos, "the execution mode %v is for shaders, and has no form in a kernel", mode)
	default:
		diag.Refuse(n.Pos, "the execution mode %v has no form in a %s shader", mode, f.Entry.Stage)
	}
	if mode == spirv.ModeLocalSizeId && n.Len() == 5 {
		m.checkGroupSize(literals(nil, []uint32{uint32(m.IntOf(n.At(2))), uint32(m.IntOf(n.At(3))), uint32(m.IntOf(n.At(4)))}))
	}
}

// exclusive are runs of modes of which an entry point can have one.
var exclusive = [...][2]spirv.ExecutionMode{{spirv.ModeDepthGreater, spirv.ModeDepthUnchanged},
	{spirv.ModeStencilRefUnchangedFrontAMD, spirv.ModeStencilRefLessFrontAMD}, {spirv.ModeStencilRefUnchangedBackAMD, spirv.ModeStencilRefLessBackAMD},
	{spirv.ModePixelInterlockOrderedEXT, spirv.ModeShadingRateInterlockUnorderedEXT}}

// checkTogether checks an entry point's modes once it has them all.
func (m *entryModes) checkTogether(f *ir.Func, own []modeInstruction) {
	if m.groupMatrices.Load() && !m.known[modeKey{mode: spirv.ModeLocalSize}] {
		diag.Refuse(f.Pos, "%s needs a required workgroup size, as the module has a cooperative matrix of a workgroup's scope", f.Spelled())
	}
	var taken [len(exclusive)]spirv.ExecutionMode
	for _, instruction := range own {
		mode, size := spirv.ExecutionMode(instruction.operands[1]), m.groupSize
		if mode == spirv.ModeDerivativeGroupQuadsKHR && (size[0]|size[1])%2 != 0 || mode == spirv.ModeDerivativeGroupLinearKHR && size[0]*size[1]*size[2]%4 != 0 {
			diag.Fail(f.Pos, "the workgroup of %s cannot be cut into the fours of %v", f.Spelled(), mode)
		}
		for i, run := range &exclusive {
			if mode < run[0] || mode > run[1] {
				continue
			}
			if taken[i] != 0 {
				diag.Fail(f.Pos, "%s cannot have both %v and %v", f.Spelled(), taken[i], mode)
			}
			taken[i] = mode
		}
	}
}
