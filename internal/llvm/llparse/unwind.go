package llparse

import "github.com/llspv/llspv/internal/ir"

// unwindingInstruction reads an instruction of exception handling, and reports whether word starts one.
func (p *parser) unwindingInstruction(in *ir.Inst, word string) bool {
	result := ir.Void
	switch word {
	case "invoke":
		p.skip(word)
		p.invoke(in)
		return true
	case "landingpad":
		p.skip(word)
		result = p.typ()
		p.acceptWord("cleanup")
		for p.acceptWord("catch") || p.acceptWord("filter") {
			p.typedConstant()
		}
	case "resume":
		p.skip(word)
		p.pushTyped(false)
	case "catchpad", "cleanuppad":
		p.skip(word)
		p.pad("within")
		p.expect('[')
		p.list(']', func() { p.pushTyped(false) })
		result = ir.Token
	case "catchswitch":
		p.skip(word)
		p.pad("within")
		p.expect('[')
		p.list(']', p.pushLabel)
		p.unwindTarget()
		result, p.isCatchSwitch = ir.Token, true
	case "catchret":
		p.skip(word)
		p.pad("from")
		p.expectWord("to")
		p.pushLabel()
	case "cleanupret":
		p.skip(word)
		p.pad("from")
		p.unwindTarget()
	default:
		return false
	}
	p.values = p.values[:0]
	p.unwinding.StandIn(p.f, in, word, result)
	return true
}

func (p *parser) invoke(in *ir.Inst) {
	in.Op = ir.Call
	p.callOperands(in)
	count := len(p.values)
	p.expectWord("to")
	p.pushLabel()
	p.unwindTarget()
	p.normal, p.values = p.values[count], p.values[:count]
}

func (p *parser) pad(preposition string) {
	p.expectWord(preposition)
	p.value(ir.Token)
}

func (p *parser) unwindTarget() {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
	} else {
		p.pushLabel()
	}
}

// endUnwinding adds the terminator that an invoke or a catchswitch stands for, and reports whether in was one.
func (p *parser) endUnwinding(in *ir.Inst) bool {
	switch {
	case p.normal != 0:
		p.unwinding.Branch(p.f, in, p.normal)
	case p.isCatchSwitch:
		p.unwinding.EndSwitch(p.f, in)
	default:
		return false
	}
	p.normal, p.isCatchSwitch = 0, false
	return true
}
