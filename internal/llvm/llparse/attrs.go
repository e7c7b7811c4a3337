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
	case "noundef":
		a.Flags |= ir.NoUndef
	case "nonnull":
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
		if strings.Trim(p.group(), "() \t\r\n") == "none" {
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
		if p.peek() == '(' && (classes[p.byteAt(p.pos-1)] != blank || hasArguments(word)) {
			p.skipGroup()
		} else if p.accept('=') {
			p.word()
		}
	}
}

// hasArguments is true of the attributes that are skipped with a bracket, which may stand apart from them.
func hasArguments(word string) bool {
	switch word {
	case "alignstack", "allockind", "allocsize", "dead_on_return", "denormal_fpenv", "dereferenceable_or_null", "inalloca",
		"initializes", "nofpclass", "preallocated", "range", "uwtable", "vscale_range":
		return true
	}
	return false
}

func isFunctionAttribute(word string) bool {
	switch word {
	case "align", "argmemonly", "builtin", "cold", "coro_elide_safe", "coro_only_destroy_when_complete", "disable_sanitizer_instrumentation",
		"flatten", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inlinehint",
		"jumptable", "memory", "minsize", "mustprogress", "naked", "nocallback", "nocf_check", "nocreateundeforpoison", "nodivergencesource",
		"noduplicate", "nofree", "noimplicitfloat", "noipa", "nomerge", "nonlazybind", "nooutline", "noprofile", "norecurse", "noredzone",
		"nosanitize_bounds", "nosanitize_coverage", "nosync", "null_pointer_is_valid", "optdebug", "optforfuzzing", "optsize",
		"presplitcoroutine", "returns_twice", "safestack", "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening",
		"ssp", "sspreq", "sspstrong", "strictfp", "writeonly":
		return true
	}
	return flagNamed(word) != 0 || hasArguments(word) || strings.HasPrefix(word, "sanitize_")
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
	return opcode(word) != 0 || p.byteAt(p.pos+len(word)) == ':' || p.onNewLine() && !isFunctionAttribute(word)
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
