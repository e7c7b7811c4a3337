package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// checkOperands checks the literals of a mode.
func (m *entryModes) checkOperands(mode spirv.ExecutionMode, operands []spirv.Word) {
	if mode != spirv.ModeLocalSize {
		return
	}
	invocations := uint64(1)
	for _, size := range operands {
		invocations *= uint64(size)
		diag.Limit(m.Pos, "the number of a workgroup's invocations", invocations, 1<<31-1)
	}
	if invocations == 0 {
		diag.Fail(m.Pos, "a workgroup must have an invocation")
	}
}

// checkTogether checks an entry point's modes once it has them all.
func (m *entryModes) checkTogether(f *ir.Func) {
	if m.groupMatrices.Load() && !m.known[modeKey{mode: spirv.ModeLocalSize}] {
		diag.Refuse(f.Pos, "%s needs a required workgroup size, as the module has a cooperative matrix of a workgroup's scope", f.Spelled())
	}
}
