package llparse

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

// instruction reads all but the result's name and what follows in trailers. The operands go to p.values.
func (p *parser) instruction(in *ir.Inst) {
	if p.commonInstruction(in) {
		return
	}
	word := p.peekWord()
	in.Op = opcode(word)
	if in.Op == 0 {
		switch word {
		case "tail", "musttail", "notail":
			p.skip(word)
			in.Op, word = ir.Call, "call"
			if p.peekWord() != word {
				p.expected("'call'")
			}

		case "va_arg":
			p.skip(word)
			p.pushTyped(false)
			p.expect(',')
			upgrade.NextArgument(in, p.typ())
			return
		case "indirectbr", "callbr":
			upgrade.RefuseInstruction(in.Pos, word)
		default:
			if !p.unwindingInstruction(in, word) {
				p.expected("an instruction")
			}
			return
		}
	}
	p.skip(word)
	switch op := in.Op; {
	case op.IsTerminator():
		p.terminator(in)
	case op == ir.Phi:
		p.modifiers(in)
		p.phi(in)
	case op.Computes():
		p.modifiers(in)
		p.operands(in, false)
	case op == ir.Call:
		p.modifiers(in)
		p.callOperands(in)
	default:
		p.memory(in)
	}
}

// commonInstruction reads one that starts in one of the ways that make up most of optimized code, word for word.
func (p *parser) commonInstruction(in *ir.Inst) bool {
	switch {
	case p.acceptText("getelementptr inbounds nuw i8, "):
		in.Op, in.Flags = ir.GEP, ir.InBounds
		p.gepOperands(in, ir.I8, false)
	case p.acceptText("load i32, "):
		in.Op, in.Type = ir.Load, ir.I32
		p.pushTyped(false)
	case p.acceptText("tail call "):
		in.Op = ir.Call
		p.modifiers(in)
		p.callOperands(in)
	default:
		return false
	}
	return true
}

// modifiers reads the flags and the predicate after an opcode.
func (p *parser) modifiers(in *ir.Inst) {
	for c := p.peek(); isLetter(c) && !(c == 'i' && isDigit(p.byteAt(p.pos+1))); c = p.peek() {
		word := p.peekWord()
		flags, known := flagsNamed(word)
		if !known {
			break
		}
		p.skip(word)
		if word == "inrange" {
			p.skipGroup()
		}
		in.Flags |= flags
	}
	in.Flags = upgrade.Flags(in.Op, in.Flags)
	if in.Op == ir.ICmp {
		in.SetPred(ir.EQ + ir.Pred(p.oneOf(ir.IntPredNames[:], "a predicate such as 'eq'")))
	} else if in.Op == ir.FCmp {
		in.SetPred(ir.Pred(p.oneOf(ir.FloatPredNames[:], "a predicate such as 'oeq'")))
	}
}

func flagsNamed(word string) (ir.Flags, bool) {
	switch word {
	case "nuw":
		return ir.NUW, true
	case "nsw":
		return ir.NSW, true
	case "inbounds":
		return ir.InBounds, true
	case "fast":
		return ir.FastMath, true
	case "nnan":
		return ir.NoNaNs, true
	case "ninf":
		return ir.NoInfs, true
	case "nsz":
		return ir.NoSignedZeros, true
	case "arcp":
		return ir.AllowRecip, true
	case "contract":
		return ir.Contract, true
	case "afn":
		return ir.ApproxFunc, true
	case "reassoc":
		return ir.Reassoc, true
	case "exact", "disjoint", "nneg", "samesign", "nusw", "inrange":
		return 0, true
	}
	return 0, false
}

func (p *parser) oneOf(words []string, what string) int {
	word := p.peekWord()
	i := slices.Index(words, word)
	if i < 0 || word == "" {
		p.expected(what)
	}
	p.skip(word)
	return i
}

// pushTyped reads a type and an operand, and returns the type.
func (p *parser) pushTyped(constant bool) ir.Type {
	t := p.typ()
	if constant {
		p.push(p.constant(t))
	} else {
		p.push(p.value(t))
	}
	return t
}

func (p *parser) pushNext(constant bool) ir.Type {
	p.expect(',')
	return p.pushTyped(constant)
}

// more goes past a comma unless a trailer follows it.
func (p *parser) more() bool {
	start := p.pos
	if p.accept(',') && p.peek() == '!' {
		p.pos = start
	}
	return p.pos != start
}

// operands reads those of an operation that can also be a constant expression, and sets its type.
func (p *parser) operands(in *ir.Inst, constant bool) {
	if in.Op == ir.GEP {
		elem := p.typ()
		p.expect(',')
		p.gepOperands(in, elem, constant)
		return
	}
	first := p.pushTyped(constant)
	in.Type = first
	switch op := in.Op; {
	case op.IsBinary() || op == ir.ICmp || op == ir.FCmp:
		if constant {
			p.pushNext(true)
		} else {
			p.expect(',')
			p.push(p.value(first))
		}
		if !op.IsBinary() {
			in.Type = p.x.Like(first, ir.I1)
		}
	case op.IsCast():
		p.expectWord("to")
		in.Type = p.typ()
		in.Op = upgrade.Cast(p.x, op, first, in.Type, p.hasBytes)
	case op == ir.Select:
		in.Type = p.pushNext(constant)
		p.pushNext(constant)
	case op == ir.ExtractElement:
		p.pushNext(constant)
		in.Type = p.x.Scalar(first)
	case op == ir.InsertElement:
		p.pushNext(constant)
		p.pushNext(constant)
	case op == ir.Shuffle:
		p.pushNext(constant)
		p.expect(',')
		mask := p.typedConstant()
		in.Type, p.values = upgrade.Shuffle(p.x, first, mask, p.values)
	case op == ir.InsertValue:
		p.pushNext(constant)
		p.path(first)
	case op == ir.ExtractValue:
		in.Type = p.path(first)
	}
}

// path reads the indices into an aggregate, and returns the type that they lead to.
func (p *parser) path(t ir.Type) ir.Type {
	pos, mark := p.here(), len(p.values)
	for p.more() {
		p.push(ir.Literal(uint32(p.atMost("an index", ir.MaxLiteral))))
	}
	member := p.x.Indexed(t, p.values[mark:])
	if member == 0 || mark == len(p.values) {
		diag.Fail(pos, "these indices lead to no member of %s", p.x.TypeName(t))
	}
	return member
}

func (p *parser) gepOperands(in *ir.Inst, elem ir.Type, constant bool) {
	in.SetElem(elem)
	in.Type = p.pushTyped(constant)
	for p.more() {
		if constant {
			p.acceptWord("inrange")
		}
		if index := p.pushTyped(constant); index != ir.I64 && p.x.Lanes(in.Type) == 0 {
			in.Type = p.x.Like(index, in.Type)
		}
	}
}

func (p *parser) phi(in *ir.Inst) {
	in.Type = p.typ()
	for more := p.peek() == '['; more; more = p.more() {
		p.expect('[')
		p.push(p.value(in.Type))
		p.expect(',')
		p.pushBlock()
		p.expect(']')
	}
}

func (p *parser) terminator(in *ir.Inst) {
	switch {
	case in.Op == ir.Ret:
		if t := p.typ(); t != ir.Void {
			p.push(p.value(t))
		}
	case in.Op == ir.Br && p.acceptWord("label"):
		p.pushBlock()
	case in.Op == ir.Br:
		in.Op = ir.CondBr
		p.pushTyped(false)
		for range 2 {
			p.expect(',')
			p.pushLabel()
		}
	case in.Op == ir.Switch:
		t := p.pushTyped(false)
		p.expect(',')
		p.pushLabel()
		for p.expect('['); !p.accept(']'); p.pushLabel() {
			p.push(p.member(t))
			p.expect(',')
		}
	}
}

func (p *parser) memory(in *ir.Inst) {
	if in.Op == ir.Alloca {
		p.acceptWord("inalloca")
		p.acceptWord("swifterror")
		in.SetElem(p.typ())
		in.Type = ir.Ptr
		p.push(p.x.Word(1))
		return
	}
	atomic := in.Op.IsAlwaysAtomic()
	for c := p.peek(); c == 'a' || c == 'v' || c == 'w' || c == 'e'; c = p.peek() {
		if p.acceptWord("atomic") {
			atomic = true
		} else if p.acceptWord("volatile") {
			in.Flags |= ir.Volatile
		} else if !p.acceptWord("weak") && !p.acceptWord("elementwise") {
			break
		}
	}
	switch in.Op {
	case ir.Load:
		in.Type = p.typ()
		p.pushNext(false)
	case ir.Store:
		p.pushTyped(false)
		p.pushNext(false)
	case ir.CmpXchg:
		p.pushTyped(false)
		p.pushNext(false)
		in.Type = p.x.Struct(false, p.pushNext(false), ir.I1)
	case ir.AtomicRMW:
		in.SetRMW(ir.RMW(p.oneOf(ir.RMWNames[:], "an operation such as 'add'")))
		p.pushTyped(false)
		in.Type = p.pushNext(false)
	}
	if !atomic {
		return
	}
	if p.acceptWord("syncscope") {
		p.expect('(')
		in.Scope = ir.ScopeNamed(p.text())
		p.expect(')')
	}
	in.Order = p.ordering()
	if in.Op == ir.CmpXchg {
		in.SetFailureOrder(p.ordering())
	}
}

func (p *parser) ordering() ir.Ordering {
	return ir.Ordering(p.oneOf(ir.OrderingNames[:], "an ordering such as 'monotonic'"))
}
