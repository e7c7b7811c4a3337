package emit

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// debugShared is in shared, and debugWriter in each emitter.
type (
	debugShared struct{}
	debugWriter struct{ loc ir.LocID }
)

// startDebug runs once, on the first emitter, before any function.
func (e *emitter) startDebug() {}

// debugFunction comes before OpFunction, and debugFunctionEnd after OpFunctionEnd.
func (e *emitter) debugFunction(id spirv.ID) {}
func (e *emitter) debugFunctionEnd()         {}

// debugBlock comes after each OpLabel, and debugPrologue after the entry block's variables.
func (e *emitter) debugBlock()    {}
func (e *emitter) debugPrologue() {}

// debugLocation comes before an instruction or a record whose location is not that of the one before it.
func (e *emitter) debugLocation(in *ir.Inst) {}

func (e *emitter) debugRecord(in *ir.Inst, args []ir.Value) {}

// finishDebug closes the open chunk, which is the module's source. The variables in globalIDs are defined.
func (e *emitter) finishDebug(entries []entry) (source *spirv.Chunk, debug []*spirv.Chunk) {
	return e.w.Finish(), nil
}
