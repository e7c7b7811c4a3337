package bitcode

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

func (w *bodyWriter) id(v ir.Value) uint32 {
	if v.IsLocal() {
		return w.localIDs[v]
	}
	return w.valueIDs[v.Index()] - 1
}

// relative counts back to an operand whose type the instruction implies.
func (w *bodyWriter) relative(v ir.Value) uint64 { return uint64(w.next - w.id(v)) }

// typed appends operands, each with its type if it is not defined yet.
func (w *bodyWriter) typed(ops []uint64, values ...ir.Value) []uint64 {
	for _, v := range values {
		id := w.id(v)
		ops = append(ops, uint64(w.next-id))
		if id >= w.next {
			ops = append(ops, w.typeOf(v))
		}
	}
	return ops
}

func (w *bodyWriter) typeOf(v ir.Value) uint64  { return w.typeID(w.x.TypeIn(w.f, v)) }
func (w *bodyWriter) blockID(v ir.Value) uint64 { return uint64(w.blockIDs[v.Block()]) }

// flagBits undoes setFlags.
func (w *bodyWriter) flagBits(in *ir.Inst) uint64 {
	if in.Flags&ir.FastMath != 0 && w.x.TakesFastMath(in) {
		return uint64(in.Flags&ir.FastMath/ir.NoNaNs) << 1
	}
	return uint64(upgrade.Flags(in.Op, in.Flags) & (ir.NUW | ir.NSW))
}

func (w *bodyWriter) withFlags(ops []uint64, in *ir.Inst) []uint64 {
	if bits := w.flagBits(in); bits != 0 {
		return append(ops, bits)
	}
	return ops
}

// instruction gives the record of an instruction that has been through upgrade.Undo.
func (w *bodyWriter) instruction(v ir.Value, in *ir.Inst, ops []uint64) (uint64, []uint64) {
	args := w.f.Args(in)
	switch op := in.Op; {
	case op.IsBinary():
		return instBinary, w.withFlags(append(w.typed(ops, args[0]), w.relative(args[1]), operatorCode(op)), in)
	case op.IsCast():
		return instCast, append(w.typed(ops, args[0]), w.typeID(in.Type), operatorCode(op))
	case op.IsMemory():
		return w.memory(in, args, ops)
	case op.IsTerminator():
		return w.terminator(in, args, ops)
	}
	switch in.Op {
	case ir.Call:
		return instCall, w.call(v, in, args, ops)
	case ir.GEP:
		return instGEP, w.typed(append(ops, bit(in.Flags&ir.InBounds != 0), w.typeID(in.Elem())), args...)
	case ir.ICmp, ir.FCmp:
		return instCompare, w.withFlags(append(w.typed(ops, args[0]), w.relative(args[1]), uint64(in.Pred())), in)
	case ir.Select:
		return instSelect, w.withFlags(w.typed(append(w.typed(ops, args[1]), w.relative(args[2])), args[0]), in)
	case ir.Phi:
		ops = append(ops, w.typeID(in.Type))
		for i := 0; i < len(args); i += 2 {
			ops = append(ops, unsigned(int64(w.next)-int64(w.id(args[i]))), w.blockID(args[i+1]))
		}
		return instPhi, w.withFlags(ops, in)
	case ir.FNeg:
		return instUnary, w.withFlags(append(w.typed(ops, args[0]), 0), in)
	case ir.Freeze:
		return instFreeze, w.typed(ops, args[0])
	case ir.ExtractElement:
		return instExtractElement, w.typed(ops, args...)
	case ir.InsertElement:
		return instInsertElement, w.typed(append(w.typed(ops, args[0]), w.relative(args[1])), args[2])
	case ir.Shuffle:
		return instShuffle, append(w.typed(ops, args[0]), w.relative(args[1]), w.relative(args[2]))
	case ir.ExtractValue:
		return instExtractValue, appendPath(w.typed(ops, args[0]), args[1:])
	}
	return instInsertValue, appendPath(w.typed(ops, args[:2]...), args[2:])
}

func appendPath(ops []uint64, literals []ir.Value) []uint64 {
	for _, index := range literals {
		ops = append(ops, uint64(index.Index()))
	}
	return ops
}

func (w *bodyWriter) terminator(in *ir.Inst, args []ir.Value, ops []uint64) (uint64, []uint64) {
	switch in.Op {
	case ir.Ret:
		return instRet, w.typed(ops, args...)
	case ir.Br:
		return instBr, append(ops, w.blockID(args[0]))
	case ir.CondBr:
		return instBr, append(ops, w.blockID(args[1]), w.blockID(args[2]), w.relative(args[0]))
	case ir.Switch:
		ops = append(ops, w.typeOf(args[0]), w.relative(args[0]), w.blockID(args[1]))
		for i := 2; i < len(args); i += 2 {
			ops = append(ops, uint64(w.id(args[i])), w.blockID(args[i+1]))
		}
		return instSwitch, ops
	}
	return instUnreachable, ops
}

func (w *bodyWriter) memory(in *ir.Inst, args []ir.Value, ops []uint64) (uint64, []uint64) {
	alignment, volatile := uint64(in.Align), bit(in.Flags&ir.Volatile != 0)
	order, syncScope := uint64(in.Order), scopeIDs[in.Scope]
	var plain, atomic uint64
	switch in.Op {
	case ir.Alloca:
		const hasOwnType = 1 << 6
		return instAlloca, append(ops, w.typeID(in.Elem()), w.typeOf(args[0]), uint64(w.id(args[0])),
			alignment&31|hasOwnType|alignment>>5<<8, uint64(w.x.Space(in.Type)))
	case ir.Fence:
		return instFence, append(ops, order, syncScope)
	case ir.CmpXchg:
		const weak = 0
		return instCmpXchg, append(w.typed(ops, args[:2]...), w.relative(args[2]), volatile, order, syncScope,
			uint64(in.FailureOrder()), weak, alignment)
	case ir.AtomicRMW:
		return instAtomicRMW, append(w.typed(ops, args...), uint64(in.RMW()), volatile, order, syncScope, alignment)
	case ir.Load:
		plain, atomic, ops = instLoad, instLoadAtomic, append(w.typed(ops, args[0]), w.typeID(in.Type))
	default:
		plain, atomic, ops = instStore, instStoreAtomic, w.typed(ops, args[1], args[0])
	}
	if in.Order == ir.NotAtomic {
		return plain, append(ops, alignment, volatile)
	}
	return atomic, append(ops, alignment, volatile, order, syncScope)
}

func (w *bodyWriter) call(v ir.Value, in *ir.Inst, args []ir.Value, ops []uint64) []uint64 {
	if callee := w.x.PlainCallee(w.f, v); callee != nil {
		ops = append(ops, w.callAttrs[callee.Index], uint64(callee.Convention())<<1|callHasType)
	} else {
		ops = append(ops, w.siteAttrs[0], uint64(w.x.CallSiteOf(w.f, v).Convention)<<1|callHasType)
		w.siteAttrs = w.siteAttrs[1:]
	}
	if bits := w.flagBits(in); bits != 0 {
		ops[1] |= callHasFastMath
		ops = append(ops, bits)
	}
	ops = w.typed(append(ops, w.typeID(in.Elem())), args[0])
	params := w.x.Info(in.Elem()).Fields
	for i, param := range params {
		switch arg := args[1+i]; {
		case param != ir.Metadata:
			ops = append(ops, w.relative(arg))
		case arg.IsLocal():
			ops = append(ops, uint64(w.next-w.described[arg]))
		default:
			ops = append(ops, uint64(w.next-uint32(w.metaID(arg.Meta())-1)))
		}
	}
	return w.typed(ops, args[1+len(params):]...)
}
