// Package llparse reads LLVM IR text, from LLVM 14 on.
//
// Read takes in all but the function bodies, which it only finds. Each body is then read on its
// own, by any worker. The parser checks what it needs to build the IR; package verify does the rest.
package llparse

import (
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Reader holds what the bodies refer to. It does not change after Read.
type Reader struct {
	input       string
	origin      ir.Origin
	nodes       ir.NodeSpan
	workers     int
	layout      ir.Layout
	types       nameTable[*typeEntry]
	globals     nameTable[*globalEntry]
	groups      map[uint64]*ir.Attrs
	bodies      []body    // by function
	merged      []ir.Meta // by node index: the equal node that stands for it; nil if there are none
	longestBody int       // in bytes
	// hasDebugInfo is whether a numbered node is a compile unit, and allNumbered whether the nodes' numbers have no gap.
	hasDebugInfo, allNumbered bool

	// The lists below are only for Read.
	comdats      map[string]*ir.Comdat
	groupUses    []groupUse
	nodeUses     []nodeUse
	definitions  [][]definition
	speculations int
	plain        []bool // by stretch
}

type typeEntry struct {
	name    name
	t       ir.Type
	pos     diag.Pos
	defined bool
}

type globalEntry struct {
	name    name
	global  *ir.Global
	defined bool
}

type groupUse struct {
	attrs *ir.Attrs
	group uint64
}

// body is where a definition's text lies, and the names of its parameters.
type body struct {
	start, end int
	params     []param
}

type param struct {
	name  name
	named bool
	pos   diag.Pos
}

// parser is one goroutine's view of the Reader.
type parser struct {
	scanner
	*Reader
	x *ir.Interner
	// frozen forbids names that are not yet known, as the Reader is shared.
	frozen bool
	depth  uint64
	// pointee is what the last type read points to, if that was a typed pointer.
	pointee  ir.Type
	hasBytes bool

	// These are stacks, as types, constants and nodes nest.
	typeList []ir.Type
	values   []ir.Value
	ops      []uint64

	paramAttrs  []ir.Attrs
	params      []param
	expressions map[string]ir.Meta // by their text
	// lastExpression is the text of lastExpressionRef.
	lastExpression    string
	lastExpressionRef ir.Meta
	// nodeLimit is the largest number of a node, and highestNode the largest that this parser has met.
	nodeLimit, highestNode uint32
	intrinsics             map[undeclaredKey]ir.Value
	locals
}

func (r *Reader) newParser(x *ir.Interner, frozen bool) *parser {
	return &parser{scanner: scanner{src: r.input, base: r.origin.Base}, Reader: r, x: x, frozen: frozen,
		// The limit keeps the table of nodes in proportion to the input.
		nodeLimit: uint32(min(r.nodes.Room(), 1<<20+uint64(len(r.input))/8))}
}

// Read reads the module's skeleton into x's module. The IR refers to src, which must not change.
func Read(x *ir.Interner, src string, origin ir.Origin, workers int) *Reader {
	r := &Reader{input: src, origin: origin, nodes: x.StartNodes(), workers: workers, groups: map[uint64]*ir.Attrs{}}
	r.plain = findPlainStretches(src, workers)
	p := r.newParser(x, false)
	p.moveTo(len(src) - len(strings.TrimPrefix(src, "\uFEFF")))
	for count := 0; p.pos < len(src); count++ {
		p.entity()
		if count%1024 == 0 {
			x.Poll()
		}
	}
	p.finish()
	return r
}

func (p *parser) entity() {
	p.x.Pos = p.here()
	switch c := p.peek(); {
	case c == '%':
		p.typeDefinition()
	case c == '@':
		p.global()
	case c == '!' && isDigit(p.byteAt(p.pos+1)):
		p.nodeDefinitions()
	case c == '!':
		p.namedMetadata()
	case c == '$':
		p.comdatDefinition()
	case c == '^': // a summary for link-time optimization
		p.name()
		p.expect('=')
		p.word()
		p.expect(':')
		if p.peek() == '(' {
			p.skipGroup()
		} else {
			p.unsigned()
		}
	default:
		p.keywordEntity()
	}
}

func (p *parser) keywordEntity() {
	start := p.pos
	switch p.word() {
	case "define":
		p.function(true)
	case "declare":
		p.function(false)
	case "attributes":
		p.attributeGroup()
	case "source_filename":
		p.expect('=')
		p.x.SourceName = p.text()
	case "target":
		p.target()
	case "module":
		p.expectWord("asm")
		if strings.TrimSpace(p.text()) != "" && !p.origin.Library {
			diag.Refuse(p.at(start), "module-level assembly has no form in SPIR-V")
		}
	case "uselistorder", "uselistorder_bb":
		p.useListOrder()
	default:
		p.pos = start
		p.expected("a definition, such as 'define' or '@name ='")
	}
}

func (p *parser) target() {
	if p.acceptWord("triple") {
		p.expect('=')
		p.x.TriplePos, p.x.Triple = p.x.Pos, p.text()
		return
	}
	p.expectWord("datalayout")
	p.expect('=')
	p.x.DataLayout = p.text()
	var err *diag.Error
	p.layout, err = ir.ParseLayout(p.x.DataLayout)
	if err != nil {
		err.Pos = p.x.Pos
		err.Raise()
	}
}

// useListOrder skips a directive up to the list that ends it, `, { 1, 0 }`.
func (p *parser) useListOrder() {
	for {
		comma := p.accept(',')
		switch c := p.peek(); {
		case c == '{' || c == '(' || c == '[' || c == '"':
			p.skipGroup()
			if comma && c == '{' {
				return
			}
		case p.pos >= len(p.src):
			p.expected("a list of indices")
		default:
			p.moveTo(p.pos + 1)
		}
	}
}

func (p *parser) finish() {
	for entry := range p.types.values {
		if !entry.defined {
			diag.Fail(entry.pos, "the type %s is not defined", entry.name.spelled("%"))
		}
	}
	for entry := range p.globals.values {
		if !entry.defined {
			diag.Fail(entry.global.Pos, "%s is not defined", entry.name.spelled("@"))
		}
	}
	// LLVM takes a group that is not defined for an empty one.
	for _, use := range p.groupUses {
		if group := p.groups[use.group]; group != nil {
			use.attrs.Merge(group)
		}
	}
	p.finishMetadata()
}

// nest guards the parser's recursion; the caller decrements depth when done.
func (p *parser) nest(what string) {
	p.depth++
	diag.Limit(p.here(), what, p.depth, ir.MaxDepth)
}

// list calls item for each element of a list with commas, up to and including its closing byte.
func (p *parser) list(closing byte, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	p.expect(closing)
}
