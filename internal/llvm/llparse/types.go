package llparse

import (
	"math"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

const maxSpace = 1<<24 - 1

func (p *parser) typ() ir.Type {
	// Most types in a module are these few, with a value right after them.
	if rest := p.src[p.pos:]; len(rest) > 4 && (rest[4] == '%' || rest[4] == '@' || isDigit(rest[4])) {
		if t := commonType(rest[:4]); t != 0 {
			p.pos += 4
			p.pointee = 0
			return t
		}
	}
	var t, pointee ir.Type
	switch {
	case p.acceptText("ptr addrspace(1)"):
		t = p.x.Pointer(1)
	case p.acceptText("<4 x float>"):
		t = p.x.Vector(4, ir.Float)
	default:
		t = p.plainType()
	}
	for {
		switch c := p.peek(); {
		case c == '(':
			t, pointee = p.funcType(t), 0
		case c == '*' || c == 'a' && p.pointerFollows():
			space := p.addressSpace(0)
			p.expect('*')
			t, pointee = upgrade.Pointer(p.x, t, space), t
		default:
			p.pointee = pointee
			return t
		}
	}
}

func commonType(text string) ir.Type {
	switch text {
	case "i32 ":
		return ir.I32
	case "i64 ":
		return ir.I64
	case "ptr ":
		return ir.Ptr
	}
	return 0
}

// pointerFollows tells a typed pointer's address space from that of a function or an alloca.
func (p *parser) pointerFollows() bool {
	ahead := p.scanner
	if !ahead.acceptWord("addrspace") {
		return false
	}
	ahead.skipGroup()
	return ahead.peek() == '*'
}

func (p *parser) addressSpace(otherwise uint32) uint32 {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var space uint32
	if p.peek() == '"' {
		space = map[string]uint32{"A": p.layout.AllocaSpace, "P": p.layout.ProgramSpace, "G": p.layout.GlobalSpace}[p.text()]
	} else {
		space = uint32(p.atMost("an address space", maxSpace))
	}
	p.expect(')')
	return space
}

func (p *parser) plainType() ir.Type {
	c := p.peek()
	if c == '%' {
		return p.namedType().t
	}
	if c != '[' && c != '<' && c != '{' {
		word := p.peekWord()
		t := p.keywordType(word)
		if t == 0 && word != "target" {
			p.expected("a type")
		}
		p.skip(word)
		if t == ir.Ptr && p.peek() == 'a' {
			return p.x.Pointer(p.addressSpace(0))
		} else if t != 0 {
			return t
		}
	}
	p.nest("the nesting depth of a type")
	t := p.compoundType(c)
	p.depth--
	return t
}

// keywordType is zero for a word that is no type by itself.
func (p *parser) keywordType(word string) ir.Type {
	switch word {
	case "ptr":
		return ir.Ptr
	case "i1":
		return ir.I1
	case "i8":
		return ir.I8
	case "i32":
		return ir.I32
	case "i64":
		return ir.I64
	case "float":
		return ir.Float
	case "void":
		return ir.Void
	case "label":
		return ir.Label
	case "double":
		return ir.Double
	case "half":
		return ir.Half
	case "bfloat":
		return ir.BFloat
	case "metadata":
		return ir.Metadata
	case "token":
		return ir.Token
	case "x86_fp80":
		return p.x.Foreign(word, 80)
	case "fp128", "ppc_fp128":
		return p.x.Foreign(word, 128)
	case "x86_mmx", "x86_amx":
		return p.x.Foreign(word, 64)
	}
	// A byte type is an integer that may hold a pointer, which makes no difference here.
	if len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && isDigit(word[1]) {
		if bits, err := strconv.ParseUint(word[1:], 10, 32); err == nil {
			p.hasBytes = p.hasBytes || word[0] == 'b'
			return p.x.IntType(uint32(bits))
		}
	}
	return 0
}

func (p *parser) compoundType(first byte) ir.Type {
	mark := len(p.typeList)
	var t ir.Type
	switch {
	case p.structFollows():
		packed := p.fields()
		t = p.x.Struct(packed, p.typeList[mark:]...)
	case first == '[':
		length, elem := p.dimension('[', ']')
		t = p.x.Array(length, elem)
	case first == '<':
		length, elem := p.dimension('<', '>')
		t = p.x.Vector(length, elem)
	default:
		p.expect('(')
		name := p.text()
		var ints []uint32
		for p.accept(',') {
			if isDigit(p.peek()) {
				ints = append(ints, uint32(p.atMost("a target type's parameter", math.MaxUint32)))
			} else {
				p.pushType()
			}
		}
		p.expect(')')
		t = p.x.Target(name, p.typeList[mark:], ints...)
	}
	p.typeList = p.typeList[:mark]
	return t
}

func (p *parser) pushType() {
	t := p.typ()
	p.typeList = append(p.typeList, t)
}

func (p *parser) structFollows() bool {
	ahead := p.scanner
	ahead.accept('<')
	return ahead.peek() == '{'
}

// fields pushes a struct's fields on typeList.
func (p *parser) fields() (packed bool) {
	packed = p.accept('<')
	p.expect('{')
	p.list('}', p.pushType)
	if packed {
		p.expect('>')
	}
	return packed
}

func (p *parser) dimension(opening, closing byte) (uint64, ir.Type) {
	p.expect(opening)
	scalable := p.peekWord() == "vscale"
	if scalable {
		upgrade.CheckScalable(p.origin, p.here())
		p.skip("vscale")
		p.expectWord("x")
	}
	length := p.unsigned()
	p.expectWord("x")
	elem := p.typ()
	p.expect(closing)
	if scalable {
		elem = upgrade.ScalableLane(p.x, elem)
	}
	return length, elem
}

func (p *parser) funcType(result ir.Type) ir.Type {
	p.nest("the nesting depth of a type")
	p.expect('(')
	mark, variadic := len(p.typeList), false
	p.list(')', func() {
		variadic = p.acceptWord("...")
		if !variadic {
			p.pushType()
		}
	})
	t := p.x.FuncType(result, p.typeList[mark:], variadic)
	p.typeList = p.typeList[:mark]
	p.depth--
	return t
}

func (p *parser) namedType() *typeEntry {
	pos := p.here()
	name := p.name()
	entry := p.types.get(name)
	if entry == nil {
		if p.frozen {
			diag.Fail(pos, "the type %s is not defined", name.spelled("%"))
		}
		entry = &typeEntry{name: name, t: p.x.NamedStruct(name.text), pos: pos}
		p.types.set(name, entry)
	}
	return entry
}

func (p *parser) typeDefinition() {
	pos := p.here()
	entry := p.namedType()
	if entry.defined {
		diag.Fail(pos, "the type %s is defined twice", entry.name.spelled("%"))
	}
	p.expect('=')
	p.expectWord("type")
	switch {
	case p.acceptWord("opaque"):
	case p.structFollows():
		packed := p.fields()
		p.x.SetBody(entry.t, packed, p.typeList)
		p.typeList = p.typeList[:0]
	case entry.pos != pos:
		diag.Fail(pos, "%s is used before its definition, so it must be a struct", entry.name.spelled("%"))
	default:
		entry.t = p.typ()
	}
	entry.pos, entry.defined = pos, true
}
