package bitcode

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

const (
	instBinary         = 2
	instCast           = 3
	instExtractElement = 6
	instInsertElement  = 7
	instShuffle        = 8
	instRet            = 10
	instBr             = 11
	instSwitch         = 12
	instUnreachable    = 15
	instPhi            = 16
	instAlloca         = 19
	instLoad           = 20
	instExtractValue   = 26
	instInsertValue    = 27
	instCompare        = 28
	instSelect         = 29
	instCall           = 34
	instFence          = 36
	instLoadAtomic     = 41
	instGEP            = 43
	instVAArg          = 23
	instStore          = 44
	instStoreAtomic    = 45
	instCmpXchg        = 46
	instUnary          = 56
	instFreeze         = 58
	instAtomicRMW      = 59
)

var refusedInstructions = [...]string{31: "indirectbr", 57: "callbr"}

// instruction reads the record into in and p.args.
func (p *parser) instruction(in *ir.Inst) {
	switch p.code {
	case instBinary:
		in.Type = p.pushTyped()
		p.pushValue()
		in.Op = p.binaryOp(p.next(), in.Type)
		p.setFlags(in)
	case instCast:
		from := p.pushTyped()
		in.Type = p.typ(p.next())
		in.Op = p.castOp(p.next(), from, in.Type)
	case instUnary:
		in.Op, in.Type = ir.FNeg, p.pushTyped()
		p.next()
		p.setFlags(in)
	case instFreeze:
		in.Op, in.Type = ir.Freeze, p.pushTyped()
	case instCompare:
		in.Type = p.x.Like(p.pushTyped(), ir.I1)
		p.pushValue()
		op, pred := p.comparison(p.next())
		in.Op = op
		in.SetPred(pred)
		p.setFlags(in)
	case instSelect:
		in.Op, in.Type = ir.Select, p.pushTyped()
		p.pushValue()
		p.pushTyped()
		p.args[0], p.args[1], p.args[2] = p.args[2], p.args[0], p.args[1]
	case instGEP:
		p.gep(in)
	case instPhi:
		in.Op, in.Type = ir.Phi, p.typ(p.next())
		for p.at+1 < len(p.ops) {
			p.args = append(p.args, p.valueByID(p.absolute(uint64(signed(p.next())))))
			p.pushBlock()
		}
	case instVAArg:
		p.next() // the list's type
		p.pushValue()
		upgrade.NextArgument(in, p.typ(p.next()))
	case instCall:
		p.callOperands(in)
	case instExtractElement, instInsertElement, instShuffle, instExtractValue, instInsertValue:
		p.composite(in)
	case instRet, instBr, instSwitch, instUnreachable:
		p.terminator(in)
	case instAlloca, instLoad, instLoadAtomic, instStore, instStoreAtomic, instFence, instCmpXchg, instAtomicRMW:
		p.memory(in)
	default:
		if p.unwindingInstruction(in) {
			return
		}
		if p.code < uint64(len(refusedInstructions)) && refusedInstructions[p.code] != "" {
			upgrade.RefuseInstruction(in.Pos, refusedInstructions[p.code])
		}
		p.unknown("instruction record", p.code)
	}
}

// binaryOps and castOps are by their codes.
var (
	binaryOps = [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor}
	castOps   = [...]ir.Op{ir.Trunc, ir.ZExt, ir.SExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt,
		ir.PtrToInt, ir.IntToPtr, ir.Bitcast, ir.AddrSpaceCast}
)

func (p *parser) binaryOp(code uint64, t ir.Type) ir.Op {
	if code >= uint64(len(binaryOps)) {
		p.unknown("binary operator", code)
	}
	op := binaryOps[code]
	if t == ir.I32 || p.x.ScalarKind(t) == ir.KindInt {
		return op
	}
	if float := [ir.Xor + 1]ir.Op{ir.Add: ir.FAdd, ir.Sub: ir.FSub, ir.Mul: ir.FMul, ir.SDiv: ir.FDiv, ir.SRem: ir.FRem}[op]; float != 0 {
		return float
	}
	return op
}

func (p *parser) castOp(code uint64, from, to ir.Type) ir.Op {
	const ptrToAddr = 13
	if code == ptrToAddr {
		return ir.PtrToInt
	} else if code > ptrToAddr {
		p.unknown("cast", code)
	}
	return upgrade.Cast(p.x, castOps[code], from, to, p.hasBytes)
}

func (p *parser) comparison(code uint64) (ir.Op, ir.Pred) {
	if code <= uint64(ir.FTrue) {
		return ir.FCmp, ir.Pred(code)
	}
	if code < uint64(ir.EQ) || code > uint64(ir.SLE) {
		p.unknown("predicate", code)
	}
	return ir.ICmp, ir.Pred(code)
}

// setFlags reads the flags that may end the record.
func (p *parser) setFlags(in *ir.Inst) {
	if bits := p.optional(p.at); in.Op.IsIntBinary() {
		in.Flags = upgrade.Flags(in.Op, ir.Flags(bits)&(ir.NUW|ir.NSW))
	} else {
		in.Flags = upgrade.Flags(in.Op, fastMath(bits))
	}
}

// fastMath takes a legacy bit that means all, then the flags in ir's order.
func fastMath(bits uint64) ir.Flags {
	return (ir.Flags(bits>>1)*ir.NoNaNs | ir.Flags(bits&1)*ir.FastMath) & ir.FastMath
}

func (p *parser) gep(in *ir.Inst) {
	in.Op, in.Flags = ir.GEP, ir.Flags(p.next()&1)*ir.InBounds
	in.SetElem(p.typ(p.next()))
	for in.Type = p.pushTyped(); p.at < len(p.ops); {
		if index := p.pushTyped(); index != ir.I64 && p.x.Lanes(in.Type) == 0 {
			in.Type = p.x.Like(index, in.Type)
		}
	}
}

func (p *parser) composite(in *ir.Inst) {
	whole := p.pushTyped()
	in.Type = whole
	switch p.code {
	case instExtractElement:
		in.Op, in.Type = ir.ExtractElement, p.x.Scalar(whole)
		p.pushTyped()
	case instInsertElement:
		in.Op = ir.InsertElement
		p.pushValue()
		p.pushTyped()
	case instShuffle:
		in.Op = ir.Shuffle
		p.pushValue()
		p.pushTyped()
		in.Type, p.args = upgrade.Shuffle(p.x, whole, p.args[2], p.args[:2])
	case instInsertValue:
		in.Op = ir.InsertValue
		p.pushTyped()
		p.path(whole)
	default:
		in.Op, in.Type = ir.ExtractValue, p.path(whole)
	}
}

func (p *parser) path(t ir.Type) ir.Type {
	mark := len(p.args)
	for _, index := range p.from(p.at) {
		diag.Limit(p.pos(), "an index", index, ir.MaxLiteral)
		p.args = append(p.args, ir.Literal(uint32(index)))
	}
	member := p.x.Indexed(t, p.args[mark:])
	if member == 0 || mark == len(p.args) {
		p.malformed("indices lead to no member of %s", p.x.TypeName(t))
	}
	return member
}

func (p *parser) terminator(in *ir.Inst) {
	switch {
	case p.code == instUnreachable:
		in.Op = ir.Unreachable
	case p.code == instRet:
		in.Op = ir.Ret
		if len(p.ops) > 0 {
			p.pushTyped()
		}
	case p.code == instBr && len(p.ops) == 1:
		in.Op = ir.Br
		p.pushBlock()
	case p.code == instBr:
		in.Op, p.at = ir.CondBr, 2
		p.pushValue()
		p.args = append(p.args, p.block(p.ops[0]), p.block(p.ops[1]))
	default:
		in.Op, p.at = ir.Switch, 1
		p.pushValue()
		for p.pushBlock(); p.at < len(p.ops); p.pushBlock() {
			p.args = append(p.args, p.constant(p.next()))
		}
	}
}

func (p *parser) memory(in *ir.Inst) {
	alignment := func() { in.Align = align(p.next()) }
	volatile := func() { in.Flags = ir.Flags(p.next()&1) * ir.Volatile }
	switch p.code {
	case instAlloca:
		p.alloca(in)
	case instLoad, instLoadAtomic:
		p.pushTyped()
		in.Op, in.Type = ir.Load, p.typ(p.next())
		alignment()
		volatile()
	case instStore, instStoreAtomic:
		p.pushTyped()
		p.pushTyped()
		in.Op, p.args[0], p.args[1] = ir.Store, p.args[1], p.args[0]
		alignment()
		volatile()
	case instFence:
		in.Op = ir.Fence
	case instCmpXchg:
		p.pushTyped()
		in.Op, in.Type = ir.CmpXchg, p.x.Struct(false, p.pushTyped(), ir.I1)
		p.pushValue()
		volatile()
	case instAtomicRMW:
		p.pushTyped()
		in.Op, in.Type = ir.AtomicRMW, p.pushTyped()
		if p.op(p.at) >= uint64(len(ir.RMWNames)) {
			p.unknown("atomicrmw operation", p.op(p.at))
		}
		in.SetRMW(ir.RMW(p.next()))
		volatile()
	}
	if p.code == instAlloca || p.code == instLoad || p.code == instStore {
		return
	}
	in.Order = p.ordering()
	if scope := p.next(); scope < uint64(len(p.scopes)) {
		in.Scope = p.scopes[scope]
	}
	if p.code == instCmpXchg {
		in.SetFailureOrder(p.ordering())
		p.at++ // weak
	}
	in.Align = max(in.Align, align(p.optional(p.at)))
}

func (p *parser) ordering() ir.Ordering {
	code := p.next()
	if code == 0 || code > uint64(ir.SeqCst) {
		p.unknown("atomic ordering", code)
	}
	return ir.Ordering(code)
}

func (p *parser) alloca(in *ir.Inst) {
	space := uint64(p.layout.AllocaSpace)
	if len(p.ops) > 4 {
		space = p.ops[4]
	}
	// Three flags lie between the low five bits of the alignment and its high three.
	in.Op, in.Type, in.Align = ir.Alloca, p.x.Pointer(uint32(space)), align(p.op(3)&31|p.op(3)>>8&7<<5)
	in.SetElem(p.typ(p.op(0)))
	p.args = append(p.args, p.valueByID(p.op(2)))
}

// Beside the convention, which starts at bit 1, a call's second operand has these.
const (
	callHasType     = 1 << 15
	callHasFastMath = 1 << 17
)

func (p *parser) callOperands(in *ir.Inst) {
	attrs, bits := p.attrList(p.next()), p.next()
	if bits&callHasFastMath != 0 {
		in.Flags = fastMath(p.next())
	}
	p.callee(in, attrs, bits>>1)
}

// callee reads what a call and an invoke have in common, from the function's type on.
func (p *parser) callee(in *ir.Inst, attrs attrList, convention uint64) {
	signature := p.funcType(p.next())
	info := p.x.Info(signature)
	in.Op, in.Type = ir.Call, info.Elem
	in.SetElem(signature)
	p.pushTyped()
	for _, param := range info.Fields {
		if param == ir.Metadata {
			p.args = append(p.args, p.metadataValue(p.absolute(p.next())))
		} else {
			p.pushValue()
		}
	}
	for p.at < len(p.ops) {
		p.pushTyped()
	}
	if upgrade.NeedsSite(p.x, p.args[0], signature) {
		p.call.Site = new(ir.CallSite)
		p.call.Site.Convention = ir.ConventionNumbered(convention & 0x3FF)
	}
	for _, group := range attrs {
		if group.slot < uint64(len(p.args)) { // the result, then the arguments
			p.call.Argument(int(group.slot)-1, &group.Attrs)
		} else if group.slot == functionSlot && p.call.Site != nil {
			p.call.Site.Attrs = group.Attrs
		}
	}
}
