package ir

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
)

// TypeName spells a type as the text does.
func (m *Module) TypeName(t Type) string { return spellType(m.Info(t), m.TypeName) }

func spellType(info *TypeInfo, inner func(Type) string) string {
	switch info.Kind {
	case KindInt:
		return fmt.Sprintf("i%d", info.Bits)
	case KindFloat, KindForeign:
		return info.Name
	case KindPointer:
		return "ptr" + spaceSuffix(info.Space)
	case KindVector, KindArray:
		return braced(info, fmt.Sprintf("%d x %s", info.Len, inner(info.Elem)))
	case KindStruct:
		if info.Name != "" {
			return "%" + quoteName(info.Name)
		}
		return structBody(info, inner)
	case KindFunc:
		params := mapped(info.Fields, inner)
		if info.Variadic {
			params = append(params, "...")
		}
		return fmt.Sprintf("%s (%s)", inner(info.Elem), list(params))
	case KindTarget:
		parts := append([]string{quote(info.Name)}, mapped(info.Fields, inner)...)
		return "target(" + list(append(parts, mapped(info.Ints, func(n uint32) string { return fmt.Sprint(n) })...)) + ")"
	default:
		return [...]string{"no type", "void", "label", "metadata", "token"}[info.Kind]
	}
}

func structBody(info *TypeInfo, inner func(Type) string) string {
	if info.Opaque {
		return "opaque"
	}
	return braced(info, list(mapped(info.Fields, inner)))
}

func braced(info *TypeInfo, inside string) string {
	switch {
	case info.Kind == KindVector:
		return "<" + inside + ">"
	case info.Kind == KindArray:
		return "[" + inside + "]"
	case info.Packed:
		return "<{ " + inside + " }>"
	}
	return "{ " + inside + " }"
}

func spaceSuffix(space uint32) string {
	if space == 0 {
		return ""
	}
	return fmt.Sprintf(" addrspace(%d)", space)
}

func mapped[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}

func list(items []string) string { return strings.Join(items, ", ") }

func quote(s string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, "\\%02X", c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

const nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$._-0123456789"

func quoteName(name string) string {
	if strings.Trim(name, nameLetters) != "" || name[0] >= '0' && name[0] <= '9' {
		return quote(name)
	}
	return name
}

// Spelled is how a message names a global.
func (g *Global) Spelled() string {
	if g.Name == "" {
		return "an unnamed global"
	}
	return "@" + quoteName(g.Name)
}

// maxSpelled bounds the parts of a constant. Text repeats what bitcode and SPIR-V share, so they can double with each level.
const maxSpelled = 1 << 24

// parts counts them, up to just past the bound.
func (p *printer) parts(v Value) uint64 {
	if !v.IsConst() || p.Const(v).depth == 0 {
		return 1
	}
	if p.partCounts[v] == 0 {
		count := uint64(1)
		for _, elem := range p.Const(v).Elems {
			count += p.parts(elem)
		}
		p.partCounts[v] = min(count, maxSpelled+1)
	}
	return p.partCounts[v]
}

func (p *printer) constant(v Value) string {
	if p.Const(v).depth > 1 {
		diag.Limit(0, "the number of parts of a nested constant in text", p.parts(v), maxSpelled)
	}
	switch c := p.Const(v); c.Kind {
	case ConstInt, ConstWide:
		if c.Type == I1 {
			return fmt.Sprint(c.Bits != 0)
		}
		n, bits := c.Big(), p.Bits(c.Type)
		if n.Bit(int(bits-1)) != 0 {
			n.Sub(n, Power(bits))
		}
		return n.String()
	case ConstFloat:
		if prefix, short := map[Type]string{Half: "H", BFloat: "R"}[c.Type]; short {
			return fmt.Sprintf("0x%s%04X", prefix, c.Bits)
		}
		return fmt.Sprintf("0x%016X", FormatOf(c.Type).Widen(c.Bits))
	case ConstZero:
		if word, ok := map[Kind]string{KindPointer: "null", KindToken: "none"}[p.Kind(c.Type)]; ok {
			return word
		}
		return "zeroinitializer"
	case ConstUndef:
		return "undef"
	case ConstPoison:
		return "poison"
	case ConstAggregate:
		if text, ok := p.BytesOf(c); ok {
			return "c" + quote(string(text))
		}
		return braced(p.Info(c.Type), list(mapped(c.Elems, p.typed)))
	case ConstGlobal:
		if f := c.Global.Func; f != nil && f.Intrinsic != 0 {
			return p.imply(f.Name, f.Type)
		}
		return p.globalName(c.Global)
	case ConstAsm:
		text, constraints, _ := strings.Cut(c.Data, "\x00")
		return fmt.Sprintf("asm %s%s, %s", strings.Repeat("sideeffect ", int(c.Bits)), quote(text), quote(constraints))
	default:
		in := c.Expr.Inst(c.Type)
		return fmt.Sprintf("%s (%s)", mnemonic(&in), p.operands(&in, c.Elems, true))
	}
}

// SpellTypes lists the types of operands for a message.
func (m *Module) SpellTypes(f *Func, args []Value) string {
	var names []string
	for _, arg := range args[:min(len(args), 12)] {
		if !arg.IsLiteral() {
			names = append(names, m.TypeName(m.TypeIn(f, arg)))
		}
	}
	return "(" + strings.Join(names, ", ") + ")"
}
