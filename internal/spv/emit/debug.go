package emit

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/debuginfo"
)

// debugShared is in shared, and debugWriter in each emitter.
type (
	debugShared struct{ info *debuginfo.Info }
	debugWriter struct {
		writer *debuginfo.Writer
		// loc is the location in force: an instruction that has it needs no debugLocation.
		loc ir.LocID
	}
)

// unsettled is the location of no instruction.
const unsettled = ^ir.LocID(0)

// startDebug runs once, on the first emitter, before any function.
func (e *emitter) startDebug() { e.shared.moduleDebug.info = debuginfo.New(e.Module, e.t) }

func (e *emitter) debugger() *debuginfo.Writer {
	if e.debug.writer == nil {
		e.debug.writer = e.shared.moduleDebug.info.NewWriter(e.w)
	}
	return e.debug.writer
}

// debugFunction comes before OpFunction, and debugFunctionEnd after OpFunctionEnd.
func (e *emitter) debugFunction(id spirv.ID) { e.debugger().BeginFunction(e.f, id) }
func (e *emitter) debugFunctionEnd()         { e.debug.writer.EndFunction(e.f) }

// debugBlock comes after each OpLabel.
func (e *emitter) debugBlock() {
	e.debug.loc = unsettled
	e.debug.writer.BeginBlock()
}

// debugPrologue comes after the entry block's variables.
func (e *emitter) debugPrologue() { e.debug.writer.BeginCode() }

// debugLocation comes before an instruction or a record whose location is not the one in force.
func (e *emitter) debugLocation(in *ir.Inst) {
	if !in.Op.IsDebug() && !e.ended {
		e.debug.loc = in.Loc
		e.debug.writer.Locate(e.f.Loc(in.Loc))
	}
}

func (e *emitter) debugRecord(in *ir.Inst, args []ir.Value) {
	if !e.debug.writer.HasVariables() || e.ended || !args[1].IsMeta() || !args[2].IsMeta() {
		return
	}
	var id spirv.ID
	binding := debuginfo.IsValue
	switch v := args[0]; {
	case in.Op == ir.DbgValue && v.IsConst():
		id = e.debugConstant(v)
	case in.Op == ir.DbgValue && v.IsLocal():
		id = e.ids[v]
	case v.IsLocal() && e.IsPointer(e.f.Insts[v].Type):
		id, binding = e.ids[v], debuginfo.IsAddress
		if def := &e.f.Insts[v]; (def.Op == ir.Param || def.Op == ir.Alloca && e.f.Args(def)[0].IsConst()) && !e.untyped {
			binding = debuginfo.IsStorage
		}
	}
	e.debug.loc = unsettled
	e.debug.writer.Bind(e.f.Loc(in.Loc), args[1].Meta(), args[2].Meta(), id, binding)
}

// debugConstant is an id with a constant's bits, or zero. It must neither keep a global nor need a capability.
func (e *emitter) debugConstant(v ir.Value) spirv.ID {
	c := e.Const(v)
	isNumber := c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat
	switch scalar := e.Scalar(c.Type); {
	case e.IsUndef(v) || c.Holds&^ir.HoldsUndef != 0:
	case (scalar == ir.I1 || scalar == ir.I32 || scalar == ir.Float) && e.Lanes(c.Type) != 1 && e.Lanes(c.Type) <= 4:
		return e.constant(v)
	case isNumber && e.Bits(c.Type) <= 32, c.Kind == ir.ConstZero && e.IsPointer(c.Type):
		return e.wordID(uint32(c.Bits))
	case isNumber && e.Bits(c.Type) <= 64 && e.debug.writer.AlwaysHasLong():
		return e.constant(e.Int(ir.I64, int64(c.Bits)))
	}
	return 0
}

// finishDebug closes the open chunk, which is the module's source. The variables in globalIDs are defined.
func (e *emitter) finishDebug([]entry) (source *spirv.Chunk, debug []*spirv.Chunk) {
	source = e.w.Finish()
	if !e.debugger().HasVariables() {
		return source, nil
	}
	e.debug.writer.Define(func(g *ir.Global) spirv.ID {
		if e.untyped {
			return 0 // DebugGlobalVariable takes no OpUntypedVariableKHR
		}
		return e.globalIDs[g]
	})
	return source, []*spirv.Chunk{e.w.Finish()}
}
