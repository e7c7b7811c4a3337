package llparse

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// node reads a tuple or a DI node.
func (p *parser) node() ir.Node {
	p.nest("the nesting depth of metadata")
	pos, mark := p.here(), len(p.ops)
	distinct := p.peek() == 'd' && p.acceptWord("distinct")
	p.expect('!')
	kind := ir.Tuple
	if p.plainLocation() {
		kind = ir.DILocation
	} else if p.accept('{') {
		p.list('}', func() {
			element := p.metadata()
			p.ops = append(p.ops, uint64(element))
		})
	} else {
		kind = p.nodeKind()
		if kind == ir.DIExpression {
			p.list(')', func() { p.ops = append(p.ops, p.symbolOrNumber()) })
		} else {
			p.nodeFields(kind)
		}
	}
	n := p.x.MakeNode(kind, distinct, p.ops[mark:])
	n.Pos, p.ops = pos, p.ops[:mark]
	p.depth--
	return n
}

// plainLocation reads a DILocation that is spelled as LLVM prints it, as nine nodes in ten are. Else it reads nothing.
func (p *parser) plainLocation() bool {
	start, mark := p.pos, len(p.ops)
	number := func(f ir.Field) bool {
		value, end, ok := p.digits(p.pos)
		p.ops, p.pos = ir.AppendField(p.ops, f, value), end
		return ok
	}
	reference := func(f ir.Field) bool {
		if p.peek() != '!' || !isDigit(p.byteAt(p.pos+1)) {
			return false
		}
		p.ops = ir.AppendField(p.ops, f, uint64(p.reference()))
		return true
	}
	if p.acceptText("DILocation(line: ") && number(ir.FieldLine) && (!p.acceptText(", column: ") || number(ir.FieldColumn)) &&
		p.acceptText(", scope: ") && reference(ir.FieldScope) && (!p.acceptText(", inlinedAt: ") || reference(ir.FieldInlinedAt)) && p.accept(')') {
		return true
	}
	p.pos, p.ops = start, p.ops[:mark]
	return false
}

func (p *parser) nodeKind() ir.NodeKind {
	word := p.peekWord()
	if !strings.Contains(word, "DI") {
		p.expected("metadata")
	}
	p.skip(word)
	p.expect('(')
	if kind := slices.Index(ir.NodeKindNames[:], word); kind >= 0 {
		return ir.NodeKind(kind)
	}
	return ir.OtherNode
}

func (p *parser) nodeFields(kind ir.NodeKind) {
	var seen [2]uint64
	var rest, spFlags uint64
	set := func(f ir.Field, value uint64) { p.ops = ir.AppendField(p.ops, f, value) }
	p.list(')', func() {
		pos, label := p.here(), p.word()
		p.expect(':')
		f := fieldNamed(kind, label)
		if seen[f/64]>>(f%64)&1 != 0 && f != 0 {
			diag.Fail(pos, "the field %s is given twice", label)
		}
		seen[f/64] |= 1 << (f % 64)
		switch {
		case f == 0:
			rest += p.skipField(label)
		case f.IsRef():
			set(f, uint64(p.fieldMetadata()))
		case p.peek() == '!' || p.peek() == 'n' || p.peek() == 'i':
			// A size or an offset may be computed, which SPIR-V cannot say.
			set(f, p.x.IntOf(p.metadata()))
		case f == ir.FieldAddressSpace:
			set(f, p.unsigned()+1)
		case kind == ir.DISubprogram && (f == ir.FieldSPFlags || f.IsSubprogramFlag()):
			spFlags |= p.flags() * [...]uint64{ir.FieldSPFlags: 1, ir.FieldIsLocal: ir.SPLocalToUnit,
				ir.FieldIsDefinition: ir.SPDefinition, ir.FieldIsOptimized: ir.SPOptimized}[f]
		default:
			set(f, p.flags())
		}
	})
	if kind == ir.DILocation {
		return
	}
	if kind == ir.DIGlobalVariable && seen[0]>>ir.FieldIsDefinition&1 == 0 {
		set(ir.FieldIsDefinition, 1)
	}
	set(ir.FieldSPFlags, spFlags)
	set(ir.FieldRest, rest)
}

func fieldNamed(kind ir.NodeKind, label string) ir.Field {
	switch {
	case kind == ir.OtherNode:
		return 0
	case label == "line":
		return ir.FieldLine
	case label == "column":
		return ir.FieldColumn
	case label == "scope":
		return ir.FieldScope
	case label == "inlinedAt":
		return ir.FieldInlinedAt
	case label == "flags" && kind == ir.DICompileUnit:
		return ir.FieldCommandLine
	case label == "type" && (kind == ir.DIMacro || kind == ir.DIMacroFile):
		return ir.FieldTag
	case label == "sourceLanguageName":
		return ir.FieldLanguage
	}
	return ir.Field(max(0, slices.Index(ir.FieldNames[:], label)))
}

// fieldMetadata reads a field that holds metadata, where strings and numbers are written bare.
func (p *parser) fieldMetadata() ir.Meta {
	switch c := p.peek(); {
	case c == '"':
		if text := p.text(); text != "" {
			return p.x.MetaString(text)
		}
		return 0
	case isDigit(c) || c == '-':
		return ir.MetaOf(p.number(ir.I64))
	}
	return p.metadata()
}

// skipField goes past a field's value, and returns a hash of it.
func (p *parser) skipField(label string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(label))
	for c := p.peek(); c != ',' && c != ')'; c = p.peek() {
		start := p.pos
		if p.pos >= len(p.src) {
			p.expected("')'")
		} else if p.word() == "" {
			p.skipGroup()
		}
		hash.Write([]byte(strings.TrimSpace(p.src[start:p.pos])))
	}
	return hash.Sum64()
}

func (p *parser) flags() uint64 {
	value := p.symbolOrNumber()
	for p.accept('|') {
		value |= p.symbolOrNumber()
	}
	return value
}

func (p *parser) symbolOrNumber() uint64 {
	if isDigit(p.peek()) {
		return p.unsigned()
	}
	word := p.peekWord()
	if word == "" {
		p.expected("a number or a name such as DW_TAG_member")
	}
	p.skip(word)
	if word[0] == '-' {
		n, _ := strconv.ParseInt(word, 10, 64)
		return uint64(n)
	}
	if language, ok := strings.CutPrefix(word, "DW_LNAME_"); ok {
		word = "DW_LANG_" + strings.TrimSuffix(language, "_C")
	}
	for i := range ir.Symbols {
		if ir.Symbols[i].Name == word {
			return ir.Symbols[i].Value
		}
	}
	if strings.HasPrefix(word, "DW_") {
		return dwarfNumber(word)
	}
	return 0
}
