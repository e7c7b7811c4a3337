package llparse

import (
	"math/bits"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// attribute reads the attribute whose keyword is next. One that is not known is skipped with its arguments.
func (p *parser) attribute(word string, a *ir.Attrs) {
	p.skip(word)
	switch word {
	case "noundef", "nonnull":
	case "align":
		p.accept('=')
		parenthesized := p.accept('(')
		a.Align = p.alignment()
		if parenthesized {
			p.expect(')')
		}
	case "dereferenceable":
		p.expect('(')
		a.Dereferenceable = p.unsigned()
		p.expect(')')
	case "byval", "byref", "sret", "elementtype":
		p.expect('(')
		a.Flags, a.Pointee = a.Flags|flagNamed(word), p.typ()
		p.expect(')')
	case "captures":
		if p.group() == "(none)" {
			a.Flags |= ir.NoCapture
		}
	case "memory":
		if effects := p.group(); !strings.Contains(effects, "write") {
			a.Flags |= ir.ReadOnly
			if !strings.Contains(effects, "read") {
				a.Flags ^= ir.ReadOnly | ir.ReadNone
			}
		}
	case "cc":
		p.unsigned()
	default:
		a.Flags |= flagNamed(word)
		if p.peek() == '(' && classes[p.byteAt(p.pos-1)] != blank {
			p.skipGroup()
		} else if p.accept('=') {
			p.word()
		}
	}
}

func flagNamed(word string) ir.AttrFlags {
	for bit, name := range &ir.AttrNames {
		if name == word {
			return 1 << bit
		}
	}
	return 0
}

// group is the text of the brackets that are next.
func (p *parser) group() string {
	start := p.pos
	if p.peek() != '(' {
		p.expected("'('")
	}
	p.skipGroup()
	text := p.src[start:p.pos]
	return text[:strings.IndexByte(text, ')')+1]
}

func (p *parser) alignment() ir.Align {
	pos := p.here()
	bytes := p.unsigned()
	if bits.OnesCount64(bytes) != 1 {
		diag.Fail(pos, "an alignment must be a power of two")
	}
	return ir.AlignOf(bytes)
}

func (p *parser) stringAttribute(a *ir.Attrs) {
	attr := ir.StringAttr{Key: p.text()}
	if p.accept('=') {
		attr.Value = p.text()
	}
	a.AddText(p.here(), attr)
}

// attributesUntil reads attributes up to a token that is none, or a word that ends tells apart from them.
func (p *parser) attributesUntil(a *ir.Attrs, ends func(p *parser, word string) bool) {
	for {
		c := p.peek()
		if c == '"' && p.byteAt(p.stringEnd(p.pos)) != ':' {
			p.stringAttribute(a)
			continue
		}
		if !isLetter(c) {
			return
		}
		word := p.peekWord()
		if ends(p, word) {
			return
		}
		p.attribute(word, a)
	}
}

func startsType(p *parser, word string) bool {
	return word == "target" || word == "addrspace" || p.keywordType(word) != 0
}

func startsValue(p *parser, word string) bool {
	switch word {
	case "noundef", "align":
		return false
	case "true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "c", "asm", "blockaddress",
		"dso_local_equivalent", "no_cfi", "ptrauth":
		return true
	}
	return opcode(word) != 0 || strings.HasPrefix(word[1:], "0x") || startsType(p, word)
}

// endsFunctionAttributes tells them from what may follow a call or a function's head. As line breaks
// mean nothing, a word on a new line is taken for an attribute only if it is a known one.
func endsFunctionAttributes(p *parser, word string) bool {
	switch word {
	case "section", "partition", "comdat", "gc", "prefix", "prologue", "personality", "addrspace", "unnamed_addr",
		"local_unnamed_addr", "define", "declare", "attributes", "tail", "call", "to":
		return true
	}
	return opcode(word) != 0 || p.byteAt(p.pos+len(word)) == ':' || p.onNewLine() && flagNamed(word) == 0 && word != "memory"
}

// functionAttributes reads attributes and references to groups of them.
func (p *parser) functionAttributes(a *ir.Attrs, group func(number uint64)) {
	for {
		p.attributesUntil(a, endsFunctionAttributes)
		if p.peek() != '#' || !isDigit(p.byteAt(p.pos+1)) {
			return
		}
		p.pos++
		group(p.unsigned())
	}
}

func (p *parser) attributeGroup() {
	if p.peek() != '#' {
		p.expected("'#'")
	}
	p.pos++
	number := p.unsigned()
	if p.groups[number] == nil {
		p.groups[number] = new(ir.Attrs)
	}
	p.expect('=')
	p.expect('{')
	p.attributesUntil(p.groups[number], func(*parser, string) bool { return false })
	p.expect('}')
}
