package llparse

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

func (p *parser) callOperands(in *ir.Inst) {
	convention := p.convention()
	var attrs ir.Attrs
	p.attributesUntil(&attrs, startsType)
	space := p.addressSpace(p.layout.ProgramSpace)
	signature := p.typ()
	undeclared := p.callee(space)

	p.call = upgrade.Call{}
	if upgrade.NeedsSite(p.x, p.values[0], signature) {
		p.call.Site = &ir.CallSite{Convention: convention}
	}
	p.call.Argument(upgrade.Result, &attrs)
	p.expect('(')
	p.list(')', func() {
		if p.acceptWord("...") {
			return
		}
		t := p.typ()
		p.typeList = append(p.typeList, t)
		attrs = ir.Attrs{}
		p.attributesUntil(&attrs, startsValue)
		p.call.Argument(len(p.values)-1, &attrs)
		if t == ir.Metadata {
			p.push(p.metadataOperand())
		} else {
			p.push(p.value(t))
		}
	})
	if p.x.Kind(signature) != ir.KindFunc {
		signature = p.signature(signature)
	}
	p.typeList = p.typeList[:0]
	in.Type = p.x.Info(signature).Elem
	in.SetElem(signature)
	if undeclared != "" {
		p.values[0] = p.undeclared(undeclared, signature)
	}
	attrs = ir.Attrs{}
	p.functionAttributes(&attrs, func(number uint64) {
		if p.call.Site != nil && p.groups[number] != nil {
			attrs.Merge(p.groups[number])
		}
	})
	if p.call.Site != nil {
		p.call.Site.Attrs = attrs
	}
	if p.accept('[') {
		p.list(']', p.bundle)
	}
}

// convention reads SPIR's calling conventions and those of other GPUs' kernels, by name or by number. Others are skipped like attributes.
func (p *parser) convention() ir.Convention {
	switch {
	case p.acceptWord("spir_func"):
		return ir.SPIRFunc
	case p.peek() != 's' && p.peek() != 'c' && p.peek() != 'p' && p.peek() != 'a':
	case p.acceptWord("spir_kernel"), p.acceptWord("cc76"), p.acceptWord("cc 76"):
		return ir.SPIRKernel
	case p.acceptWord("ptx_kernel"), p.acceptWord("cc71"), p.acceptWord("cc 71"),
		p.acceptWord("amdgpu_kernel"), p.acceptWord("cc91"), p.acceptWord("cc 91"):
		return ir.SPIRKernel
	case p.acceptWord("cc75"), p.acceptWord("cc 75"):
		return ir.SPIRFunc
	}
	return ir.CConvention
}

// signature is the type of the call being read. It is mostly the callee's, which saves interning it.
func (p *parser) signature(result ir.Type) ir.Type {
	if f := p.x.FuncOf(p.values[0]); f != nil {
		if info := p.x.Info(f.Type); info.Elem == result && !info.Variadic && slices.Equal(info.Fields, p.typeList) {
			return f.Type
		}
	}
	return p.x.FuncType(result, p.typeList, false)
}

// callee pushes what is called. An intrinsic may be called undeclared: then it returns the name.
func (p *parser) callee(space uint32) (undeclared string) {
	switch {
	case p.peek() == '@':
		start := p.pos
		n := p.name()
		if entry := p.globals.get(n); entry != nil {
			p.push(entry.global.Value)
		} else if strings.HasPrefix(n.text, "llvm.") {
			p.push(0)
			return n.text
		} else {
			diag.Fail(p.at(start), "%s is not defined", n.spelled("@"))
		}
	case p.acceptWord("asm"):
		sideEffects := p.acceptWord("sideeffect")
		for isLetter(p.peek()) {
			p.word()
		}
		text := p.text()
		p.expect(',')
		p.push(p.x.Asm(text, p.text(), sideEffects))
	default:
		p.push(p.value(p.x.Pointer(space)))
	}
	return ""
}

type undeclaredKey struct {
	name      string
	signature ir.Type
}

// undeclared makes a declaration that the module does not list, as other workers are reading that.
func (p *parser) undeclared(name string, signature ir.Type) ir.Value {
	key := undeclaredKey{name, signature}
	if p.intrinsics == nil {
		p.intrinsics = map[undeclaredKey]ir.Value{}
	}
	if p.intrinsics[key] == 0 {
		p.intrinsics[key] = p.x.NewFunc(p.x.NewGlobal(name, 0), signature).Value
	}
	return p.intrinsics[key]
}

func (p *parser) bundle() {
	tag := p.text()
	p.expect('(')
	p.list(')', func() {
		if t := p.typ(); t == ir.Metadata {
			p.metadataOperand()
		} else if operand := p.value(t); tag == "convergencectrl" {
			p.call.Token = operand
		}
	})
}
