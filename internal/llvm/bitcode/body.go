package bitcode

import (
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

// function is the state of the function being read.
type function struct {
	f          *ir.Func
	blockCount uint64
	// list holds the instructions of all blocks, and ends where each block ends in it.
	list []ir.Value
	ends []int
	// numbered has an entry for each instruction of the bitcode; zero for one that was dropped.
	numbered []ir.Value
	// recordsAt is the place in list for debug records, which are written after what they stand before.
	recordsAt  int
	lastLoc    ir.LocID
	hasForward bool
	args       []ir.Value
	at         int // the next operand of the record
	call       upgrade.Call
	unwinding  upgrade.Unwinding
	attached   ir.Attachments
}

// BodyReader returns a function that reads bodies on one goroutine.
func (r *Reader) BodyReader(x *ir.Interner) func(*ir.Func) {
	return (&parser{stream: r.container, Reader: r, x: x}).body
}

// bitsPerInstruction is on the low side, which leaves room for what legalizing adds.
func (r *Reader) bitsPerInstruction() int {
	if r.hasDebugInfo {
		return 80
	}
	return 56
}

func (p *parser) body(f *ir.Func) {
	p.function = function{f: f, list: p.list[:0], ends: p.ends[:0], numbered: p.numbered[:0], args: p.args, attached: p.attached}
	p.locals, p.localMetadata = append(p.locals[:0], f.Params...), p.localMetadata[:0]
	place := p.heads[f.Index].body()
	guess := f.Foresee(int(place.end-place.start)/p.bitsPerInstruction(), p.longestBody/p.bitsPerInstruction())
	p.list, p.numbered, p.locals = grow.Room(p.list, guess), grow.Room(p.numbered, guess), grow.Room(p.locals, guess)
	p.read(place, p.bodyRecord, p.bodyBlock)

	if p.blockCount == 0 || uint64(len(p.ends)) != p.blockCount || p.ends[len(p.ends)-1] != len(p.list) {
		p.malformed("a function's blocks are not those that it declares")
	}
	f.Order = make([]ir.Block, len(p.ends))
	start := 0
	for b, end := range p.ends {
		f.SetBlock(ir.Block(b), p.list[start:end])
		f.Order[b], start = ir.Block(b), end
	}
	if p.hasForward {
		f.ResolveForward(func(n uint32) ir.Value {
			if int(n) >= len(p.locals) {
				p.malformed("an instruction names a value that is not defined")
			}
			return p.locals[n]
		})
	}
	p.unwinding.Finish(f)
}

func (p *parser) bodyBlock(b block) {
	switch b.id {
	case blockConstants:
		p.constants(b)
	case blockMetadata:
		p.metadataBlock(b)
	case blockSymbols:
		p.read(b, p.symbol, nil)
	case blockAttachments:
		p.read(b, p.attachment, nil)
	}
}

const symbolValue, symbolBlock = 1, 2

func (p *parser) symbol() {
	switch id := p.op(0); {
	case p.code == symbolBlock:
		p.f.Blocks[p.block(id).Block()].Name = textOf(p.from(1))
	case p.code == symbolValue:
		if v := p.valueByID(id); v.IsLocal() {
			p.f.SetName(v, textOf(p.from(1)))
		}
	}
}

func (p *parser) attachment() {
	if len(p.ops)%2 == 0 {
		p.f.Attached = append(p.f.Attached, p.attachments(p.ops, false)...)
		return
	}
	if p.ops[0] >= uint64(len(p.numbered)) {
		p.malformed("metadata is attached to no instruction")
	}
	kept := p.attachments(p.ops[1:], true)
	if v := p.numbered[p.ops[0]]; v != 0 {
		p.f.Attach(v, kept...)
	}
}

// valueByID is a Forward for a value that is not defined yet.
func (p *parser) valueByID(id uint64) ir.Value {
	if id < uint64(len(p.values)) {
		return p.undeferred(p.values[id])
	}
	id -= uint64(len(p.values))
	if id < uint64(len(p.locals)) {
		return p.undeferred(p.locals[id])
	}
	if p.f == nil || id > ir.MaxLiteral {
		p.malformed("value %d is not defined", id)
	}
	p.hasForward = true
	return ir.Forward(uint32(id))
}

func (p *parser) next() uint64 {
	at := p.at
	if uint(at) >= uint(len(p.ops)) {
		p.tooShort()
	}
	p.at++
	return p.ops[at]
}

// absolute is the number of the value that an operand counts back to.
func (p *parser) absolute(relative uint64) uint64 {
	return uint64(uint32(len(p.values)+len(p.locals)) - uint32(relative))
}

// pushValue reads an operand whose type the instruction implies.
func (p *parser) pushValue() {
	v := p.relative(p.next())
	p.args = append(p.args, v)
}

// relative is the value that an operand counts back to.
func (p *parser) relative(back uint64) ir.Value {
	if at := uint64(len(p.locals)) - back; at < uint64(len(p.locals)) && !p.locals[at].IsLiteral() {
		return p.locals[at]
	}
	return p.valueByID(p.absolute(back))
}

// pushTyped reads an operand, which is followed by its type if it is not defined yet, and returns the type.
func (p *parser) pushTyped() ir.Type {
	v := p.relative(p.next())
	p.args = append(p.args, v)
	if insts := p.f.Insts; int(v) < len(insts) {
		return insts[v].Type
	}
	if v.IsForward() {
		return p.typ(p.next())
	}
	return p.x.TypeIn(p.f, v)
}

func (p *parser) block(id uint64) ir.Value {
	if id >= p.blockCount {
		p.malformed("block %d is not defined", id)
	}
	return ir.Block(id).Value()
}

func (p *parser) pushBlock() { p.args = append(p.args, p.block(p.next())) }

const (
	funcDeclareBlocks   = 1
	funcLocationAgain   = 33
	funcLocation        = 35
	funcBundle          = 55
	funcBlockAddrUsers  = 60
	funcDbgValue        = 61
	funcDbgDeclare      = 62
	funcDbgAssign       = 63
	funcDbgValueSimple  = 64
	funcDbgLabel        = 65
	funcDbgDeclareValue = 66
)

func (p *parser) bodyRecord() {
	p.at, p.args = 0, p.args[:0]
	switch p.code {
	case funcDeclareBlocks:
		// Each block takes at least a terminator's two bits.
		if p.blockCount != 0 || p.op(0) > (p.end-p.bit)/2 {
			p.malformed("a function declares %d blocks", p.op(0))
		}
		p.blockCount = p.op(0)
		p.x.Charge(p.pos(), p.blockCount/4)
		for range p.blockCount {
			p.f.NewBlock("")
		}
	case funcLocation:
		p.lastLoc = p.f.NewLoc(ir.Loc{Line: uint32(p.op(0)), Column: uint32(p.op(1)),
			Scope: p.optionalMeta(p.op(2)), InlinedAt: p.optionalMeta(p.op(3))})
		fallthrough
	case funcLocationAgain:
		if len(p.numbered) > 0 && p.numbered[len(p.numbered)-1] != 0 {
			p.f.Insts[p.numbered[len(p.numbered)-1]].Loc = p.lastLoc
		}
	case funcBundle:
		p.bundle()
	case funcDbgValue, funcDbgDeclare, funcDbgAssign, funcDbgValueSimple, funcDbgDeclareValue:
		p.debugRecord()
	case funcDbgLabel, funcBlockAddrUsers:
	default:
		p.addInstruction()
	}
}

func (p *parser) optionalMeta(idPlusOne uint64) ir.Meta {
	if idPlusOne == 0 {
		return 0
	}
	return p.meta(idPlusOne - 1)
}

func (p *parser) addInstruction() {
	in := ir.Inst{Pos: p.pos(), Type: ir.Void}
	p.x.Pos, p.recordsAt = in.Pos, len(p.list)
	p.instruction(&in)
	if in.Op == ir.Call {
		first := ir.Value(len(p.f.Insts))
		kept := p.call.Finish(p.x, p.f, &in, &p.args)
		p.call = (upgrade.Call{})
		if int(first) < len(p.f.Insts) {
			p.list = append(p.list, first)
		}
		if !kept {
			p.numbered = append(p.numbered, 0)
			p.endUnwinding(&in)
			return
		}
	}
	v := p.f.NewInst(&in, p.args)
	p.list = append(p.list, v)
	p.numbered = append(p.numbered, v)
	if in.Type != ir.Void {
		p.locals = append(p.locals, v)
	} else if in.Op.IsTerminator() {
		p.ends = append(p.ends, len(p.list))
	}
	p.endUnwinding(&in)
	if v%4096 == 0 {
		p.x.Poll()
	}
}

func (p *parser) bundle() {
	if tag := p.next(); tag < uint64(len(p.bundleTags)) && p.bundleTags[tag] == "convergencectrl" {
		p.pushTyped()
		p.call.Token = p.args[0]
	}
}

func (p *parser) debugRecord() {
	in := ir.Inst{Op: ir.DbgValue, Pos: p.pos(), Type: ir.Void, Loc: p.f.NewLoc(p.x.LocOf(p.meta(p.op(0))))}
	if p.code == funcDbgDeclare {
		in.Op = ir.DbgDeclare
	}
	p.at = 3
	if p.code == funcDbgValueSimple {
		p.pushTyped()
	} else {
		p.args = append(p.args, p.metadataValue(p.next()))
	}
	p.args = append(p.args, p.meta(p.op(1)).Value(), p.meta(p.op(2)).Value())
	if last := len(p.ends) - 1; last >= 0 && p.ends[last] > p.recordsAt {
		p.ends[last]++
	}
	v := p.f.NewInst(&in, upgrade.DebugOperands(p.x, p.args))
	p.list = append(p.list, v)
	for i := len(p.list) - 1; i > p.recordsAt; i-- {
		p.list[i], p.list[i-1] = p.list[i-1], v
	}
	p.recordsAt++
}
