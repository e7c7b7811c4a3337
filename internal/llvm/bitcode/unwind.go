package bitcode

import "github.com/llspv/llspv/internal/ir"

const (
	instInvoke      = 13
	instResume      = 39
	instLandingPad  = 47
	instCleanupRet  = 48
	instCatchRet    = 49
	instCatchPad    = 50
	instCleanupPad  = 51
	instCatchSwitch = 52
)

// unwindingInstruction reads a record of exception handling, and reports whether it is one.
func (p *parser) unwindingInstruction(in *ir.Inst) bool {
	switch p.code {
	case instInvoke:
		attrs, convention := p.attrList(p.next()), p.next()
		p.at += 2 // the blocks
		p.callee(in, attrs, convention)
	case instLandingPad:
		p.unwinding.StandIn(p.f, in, "landingpad", p.typ(p.op(0)))
	case instResume:
		p.unwinding.StandIn(p.f, in, "resume", ir.Void)
	case instCleanupRet, instCatchRet:
		p.unwinding.StandIn(p.f, in, "return from a handler", ir.Void)
	case instCatchPad, instCleanupPad, instCatchSwitch:
		p.unwinding.StandIn(p.f, in, "handler", ir.Token)
	default:
		return false
	}
	return true
}

// endUnwinding adds the terminator that an invoke or a catchswitch stands for.
func (p *parser) endUnwinding(in *ir.Inst) {
	switch p.code {
	case instInvoke:
		p.list = append(p.list, p.unwinding.Branch(p.f, in, p.block(p.op(2))))
	case instCatchSwitch:
		p.list = append(p.list, p.unwinding.EndSwitch(p.f, in))
	default:
		return
	}
	p.ends = append(p.ends, len(p.list))
}
