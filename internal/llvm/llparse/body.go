package llparse

import (
	"math"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

// locals is the state of the function being read. Values and blocks share their names.
type locals struct {
	f        *ir.Func
	byNumber []ir.Value
	byName   nameTable[ir.Value]
	// dense is where numbers stop being kept in byNumber; they may skip, so it is set by the body's length.
	dense      uint64
	nextNumber uint64
	forward    []forwardUse
	blocks     []blockUse
	attached   ir.Attachments
	call       upgrade.Call
	unwinding  upgrade.Unwinding
	// normal is where the invoke that is being read goes on.
	normal        ir.Value
	isCatchSwitch bool
}

type forwardUse struct {
	name  name
	pos   diag.Pos
	t     ir.Type
	value ir.Value
}

type blockUse struct {
	name    name
	pos     diag.Pos
	defined bool
}

// BodyReader returns a function that reads bodies on one goroutine.
func (r *Reader) BodyReader(x *ir.Interner) func(*ir.Func) { return r.newParser(x, true).body }

func (p *parser) body(f *ir.Func) {
	place := p.bodies[f.Index]
	p.f, p.dense, p.nextNumber = f, uint64(place.end-place.start+len(place.params)), 0
	p.byNumber, p.forward, p.blocks = p.byNumber[:0], p.forward[:0], p.blocks[:0]
	p.byName.clear()
	guess := f.Foresee((place.end-place.start)/p.bytesPerInstruction(), p.longestBody/p.bytesPerInstruction())
	p.byNumber = grow.Room(p.byNumber, guess)
	p.unwinding, p.normal, p.isCatchSwitch = upgrade.Unwinding{}, 0, false
	for i, param := range place.params {
		p.define(param.name, param.named, param.pos, f.Params[i])
	}
	p.moveTo(place.start)
	for p.block(); p.pos < place.end; {
		if p.acceptWord("uselistorder") {
			p.useListOrder()
		} else {
			p.block()
		}
	}
	for _, use := range p.blocks {
		if !use.defined {
			diag.Fail(use.pos, "the block %s is not defined", use.name.spelled("%"))
		}
	}
	for _, use := range p.forward {
		if use.value == 0 {
			diag.Fail(use.pos, "%s is not defined", use.name.spelled("%"))
		}
	}
	if len(p.forward) > 0 {
		f.ResolveForward(func(n uint32) ir.Value { return p.forward[n].value })
	}
	p.unwinding.Finish(f)
}

// bytesPerInstruction is on the low side, which leaves room for what legalizing adds.
func (r *Reader) bytesPerInstruction() int {
	if r.hasDebugInfo {
		return 72
	}
	return 34
}

func (p *parser) lookup(n name) ir.Value {
	if n.text != "" || n.number >= p.dense {
		return p.byName.get(n)
	}
	if n.number < uint64(len(p.byNumber)) {
		return p.byNumber[n.number]
	}
	return 0
}

func (p *parser) bind(n name, v ir.Value) {
	if n.text != "" || n.number >= p.dense {
		p.byName.set(n, v)
		return
	}
	for uint64(len(p.byNumber)) <= n.number {
		p.byNumber = grow.Append(p.byNumber, 0)
	}
	p.byNumber[n.number] = v
}

// numberOrName gives the next number to a definition that has no name.
func (p *parser) numberOrName(n name, named bool, pos diag.Pos) name {
	if !named {
		n = name{number: p.nextNumber}
	}
	if n.text == "" {
		if n.number < p.nextNumber {
			diag.Fail(pos, "%%%d is out of order: the next free number is %d", n.number, p.nextNumber)
		}
		p.nextNumber = n.number + 1
	}
	return n
}

func (p *parser) define(n name, named bool, pos diag.Pos, v ir.Value) {
	n = p.numberOrName(n, named, pos)
	if known := p.lookup(n); known.IsForward() {
		use := &p.forward[known.Index()]
		p.checkType(use.pos, p.f.Insts[v].Type, use.t)
		use.value = v
	} else if known != 0 {
		diag.Fail(pos, "%s is defined twice, or also used as a block", n.spelled("%"))
	}
	p.bind(n, v)
	if n.text != "" {
		p.f.SetName(v, n.text)
	}
}

// value reads an operand of type t.
func (p *parser) value(t ir.Type) ir.Value {
	if p.peek() != '%' {
		return p.constant(t)
	}
	start, pos := p.pos, p.here()
	if number, ok := p.numberAfterSigil(len(p.byNumber)); ok {
		if v, insts := p.byNumber[number], p.f.Insts; v.IsLocal() && insts[v].Type == t {
			return v
		}
		p.pos = start
	}
	n := p.name()
	v := p.lookup(n)
	switch {
	case v.IsLocal():
		if is := p.f.Insts[v].Type; is != t {
			p.checkType(pos, is, t)
		}
	case v == 0:
		v = ir.Forward(uint32(len(p.forward)))
		p.forward = grow.Append(p.forward, forwardUse{name: n, pos: pos, t: t})
		p.bind(n, v)
	case v.IsForward():
		p.checkType(pos, p.forward[v.Index()].t, t)
	default:
		diag.Fail(pos, "%s is a block, not a value", n.spelled("%"))
	}
	return v
}

func (p *parser) blockNamed(n name, pos diag.Pos) ir.Block {
	v := p.lookup(n)
	if v == 0 {
		v = p.f.NewBlock(n.text).Value()
		p.blocks = grow.Append(p.blocks, blockUse{name: n, pos: pos})
		p.bind(n, v)
	}
	if !v.IsBlock() {
		diag.Fail(pos, "%s is a value, not a block", n.spelled("%"))
	}
	return v.Block()
}

func (p *parser) pushBlock() {
	pos := p.here()
	if p.peek() != '%' {
		p.expected("a block")
	}
	p.push(p.blockNamed(p.name(), pos).Value())
}

func (p *parser) pushLabel() {
	p.expectWord("label")
	p.pushBlock()
}

func (p *parser) labelFollows() bool {
	if p.peek() == '"' {
		return true
	}
	end := p.wordEnd(p.pos)
	return end > p.pos && p.byteAt(end) == ':'
}

func (p *parser) block() {
	pos, named := p.here(), p.labelFollows()
	var label name
	if named {
		label = p.bareName()
		p.expect(':')
	}
	label = p.numberOrName(label, named, pos)
	b := p.blockNamed(label, pos)
	if p.blocks[b].defined {
		diag.Fail(pos, "the block %s is defined twice", label.spelled("%"))
	}
	p.blocks[b].defined = true
	first := ir.Value(len(p.f.Insts))
	for !p.statement() {
		if len(p.f.Insts)%4096 == 0 {
			p.x.Poll()
		}
	}
	p.f.EndBlock(b, first)
}

// statement reads an instruction or a debug record, and reports whether it ends the block.
func (p *parser) statement() bool {
	in := ir.Inst{Pos: p.here(), Type: ir.Void}
	p.x.Pos, p.values, p.attached = in.Pos, p.values[:0], p.attached[:0]
	c := p.peek()
	if c == '#' {
		p.debugRecord(&in)
		return false
	}
	var result name
	if c == '%' {
		if number, ok := p.numberAfterSigil(math.MaxInt32); ok {
			result.number = uint64(number)
		} else {
			result = p.name()
		}
		p.expect('=')
	}
	p.instruction(&in)
	for p.accept(',') {
		p.trailer(&in)
	}
	if in.Op == ir.Call && !p.call.Finish(p.x, p.f, &in, &p.values) {
		return p.endUnwinding(&in)
	}
	if in.Align == 0 && in.Op.IsMemory() {
		in.Align = p.defaultAlign(&in)
	}
	v := p.f.NewInst(&in, p.values)
	p.f.Attach(v, p.attached...)
	switch next := uint64(len(p.byNumber)); {
	case in.Type != ir.Void && c == '%' && result == name{number: next} && next == p.nextNumber && next < p.dense:
		p.byNumber = append(p.byNumber, v)
		p.nextNumber++
	case in.Type != ir.Void:
		p.define(result, c == '%', in.Pos, v)
	case c == '%':
		diag.Fail(in.Pos, "this instruction has no result to name")
	}
	return in.Op.IsTerminator() || p.endUnwinding(&in)
}

func (p *parser) defaultAlign(in *ir.Inst) ir.Align {
	switch in.Op {
	case ir.Alloca:
		return p.x.AlignOf(in.Elem())
	case ir.Load:
		return p.x.AlignOf(in.Type)
	case ir.Store:
		if v := p.values[0]; v.IsForward() {
			return p.x.AlignOf(p.forward[v.Index()].t)
		}
		return p.x.AlignOf(p.x.TypeIn(p.f, p.values[0]))
	case ir.CmpXchg:
		return ir.AlignOf(p.x.StoreSize(p.x.Info(in.Type).Fields[0]))
	case ir.AtomicRMW:
		return ir.AlignOf(p.x.StoreSize(in.Type))
	}
	return 0
}

// trailer reads what follows a comma at an instruction's end.
func (p *parser) trailer(in *ir.Inst) {
	switch {
	case in.Op.IsMemory() && p.acceptText("align "):
		in.Align = p.alignment()
	case p.acceptText("!dbg "):
		in.Loc = p.f.NewLoc(p.x.LocOf(p.metadata()))
	case p.acceptText("!tbaa "):
		p.metadata()
	case p.peek() == '!':
		switch kind, node := p.attachmentKind(), p.metadata(); {
		case kind == "dbg":
			in.Loc = p.f.NewLoc(p.x.LocOf(node))
		case ir.KeptOnInstructions(kind):
			p.attached = append(p.attached, ir.Attachment{Kind: kind, Node: node})
		}
	case in.Op.IsMemory() && p.acceptWord("align"):
		in.Align = p.alignment()
	case in.Op == ir.Alloca && p.peekWord() == "addrspace":
		in.Type = p.x.Pointer(p.addressSpace(0))
	case in.Op == ir.Alloca:
		p.values[0] = p.value(p.typ())
	default:
		p.expected("metadata")
	}
}

func (p *parser) debugRecord(in *ir.Inst) {
	p.pos++
	kind := "dbg_value"
	if !p.acceptText("dbg_value(") {
		kind = p.word()
		p.expect('(')
	}
	switch kind {
	case "dbg_value", "dbg_assign", "dbg_declare_value":
		in.Op = ir.DbgValue
	case "dbg_declare":
		in.Op = ir.DbgDeclare
	case "dbg_label":
	default:
		diag.Fail(in.Pos, "#%s is no debug record", kind)
	}
	p.list(')', func() { p.push(p.metadataOperand()) })
	if in.Op == 0 {
		return
	}
	if len(p.values) < 4 {
		diag.Fail(in.Pos, "#%s needs a value, a variable, an expression and a location", kind)
	}
	if location := p.values[len(p.values)-1]; location.IsMeta() {
		in.Loc = p.f.NewLoc(p.x.LocOf(location.Meta()))
	}
	p.f.NewInst(in, upgrade.DebugOperands(p.x, p.values))
}
