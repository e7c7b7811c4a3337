package llparse

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

func (p *parser) typedConstant() ir.Value { return p.constant(p.typ()) }

func (p *parser) constant(t ir.Type) ir.Value {
	pos, c := p.here(), p.peek()
	if t == ir.I32 || t == ir.I64 {
		if n, end, ok := p.digits(p.pos); ok && classes[p.byteAt(end)]&part == 0 {
			p.moveTo(end)
			return p.x.Int(t, int64(n))
		}
	}
	var v ir.Value
	switch info := p.x.Info(t); {
	case !info.Kind.HasConstants():
		diag.Fail(pos, "there is no constant of type %s", p.x.TypeName(t))
	case c == '@':
		v = p.globalRef(info.Space)
	case c == '[' || c == '<' || c == '{':
		p.nest("the nesting depth of a constant")
		v = p.aggregate(t)
		p.depth--
	case isDigit(c) || c == '-' || c == '+' || p.byteAt(p.pos+1) == '0' && p.byteAt(p.pos+2) == 'x':
		v = p.number(t)
	default:
		p.nest("the nesting depth of a constant")
		v = p.keywordConstant(t)
		p.depth--
	}
	p.checkType(pos, p.x.Const(v).Type, t)
	return v
}

func (p *parser) checkType(pos diag.Pos, is, wanted ir.Type) {
	if is != wanted {
		diag.Fail(pos, "this value has type %s, but is used as %s", p.x.TypeName(is), p.x.TypeName(wanted))
	}
}

func (p *parser) keywordConstant(t ir.Type) ir.Value {
	start, word := p.pos, p.peekWord()
	if op := opcode(word); op != 0 {
		return p.expression(op)
	}
	p.skip(word)
	switch word {
	case "true", "false":
		return p.x.Bool(word == "true")
	case "undef":
		return p.x.Undef(t)
	case "poison":
		return p.x.Poison(t)
	case "zeroinitializer":
		return p.x.Zero(t)
	case "null", "none":
		if k := p.x.Kind(t); k != ir.KindPointer && k != ir.KindTarget && k != ir.KindToken {
			diag.Fail(p.at(start), "%s is not of type %s", word, p.x.TypeName(t))
		}
		return p.x.Zero(t)
	case "c":
		return p.x.Bytes([]byte(p.text()))
	case "splat":
		if p.x.Kind(t) != ir.KindVector {
			diag.Fail(p.at(start), "a splat is not of type %s", p.x.TypeName(t))
		}
		p.expect('(')
		lane := p.member(p.x.Scalar(t))
		p.expect(')')
		return p.x.Splat(t, lane)
	case "dso_local_equivalent", "no_cfi":
		return p.constant(t)
	case "blockaddress", "ptrauth":
		diag.Refuse(p.at(start), "%s has no form in SPIR-V", word)
	}
	p.pos = start
	p.expected("a value")
	return 0
}

// member reads a constant with its type, which must be t.
func (p *parser) member(t ir.Type) ir.Value {
	pos := p.here()
	p.checkType(pos, p.typ(), t)
	return p.constant(t)
}

func (p *parser) aggregate(t ir.Type) ir.Value {
	pos, info := p.here(), p.x.Info(t)
	brackets := map[ir.Kind]string{ir.KindVector: "<>", ir.KindArray: "[]", ir.KindStruct: "{}"}[info.Kind]
	if brackets == "" || info.Opaque {
		diag.Fail(pos, "a list of constants is not of type %s", p.x.TypeName(t))
	}
	if info.Packed {
		p.expect('<')
	}
	p.expect(brackets[0])
	mark, count := len(p.values), uint64(0)
	p.list(brackets[1], func() {
		if count == info.Count() {
			diag.Fail(p.here(), "%s has only %d members", p.x.TypeName(t), count)
		}
		p.push(p.member(info.Member(count)))
		count++
	})
	if info.Packed {
		p.expect('>')
	}
	if count != info.Count() {
		diag.Fail(pos, "%s has %d members, not %d", p.x.TypeName(t), info.Count(), count)
	}
	v := p.x.Aggregate(t, p.values[mark:])
	p.values = p.values[:mark]
	return v
}

func (p *parser) push(v ir.Value) { p.values = append(p.values, v) }

// expression reads a constant expression, whose operands are as an instruction's, all typed, in parentheses.
func (p *parser) expression(op ir.Op) ir.Value {
	pos := p.here()
	p.word()
	if !op.Computes() || op == ir.Phi || op == ir.Freeze {
		diag.Fail(pos, "%v cannot be a constant expression", op)
	}
	in, mark := ir.Inst{Op: op}, len(p.values)
	p.modifiers(&in)
	p.expect('(')
	p.operands(&in, true)
	p.expect(')')
	v := p.x.Expr(in.Expr(), in.Type, p.values[mark:]...)
	p.values = p.values[:mark]
	return v
}

func (p *parser) number(t ir.Type) ir.Value {
	pos, end := p.here(), p.wordEnd(p.pos+1)
	if p.byteAt(end) == '+' {
		end = p.wordEnd(end + 1)
	}
	text := p.src[p.pos:end]
	p.moveTo(end)
	var v ir.Value
	switch p.x.Kind(t) {
	case ir.KindInt:
		v = p.integer(t, text)
	case ir.KindFloat:
		v = p.real(t, text)
	case ir.KindForeign:
		diag.Refuse(pos, "%s has no form in SPIR-V", p.x.TypeName(t))
	}
	if v == 0 {
		diag.Fail(pos, "%.40s is no constant of type %s", text, p.x.TypeName(t))
	}
	return v
}

// maxDigits is more than the widest integer has.
const maxDigits = ir.MaxIntBits / 3

func (p *parser) integer(t ir.Type, text string) ir.Value {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return p.x.Int(t, n)
	}
	digits, base := text, 10
	if strings.HasPrefix(text[1:], "0x") && (text[0] == 'u' || text[0] == 's') {
		digits, base = text[3:], 16
	}
	if len(digits) > maxDigits {
		return 0
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return 0
	}
	// LLVM takes the highest bit that is set for the sign.
	if text[0] == 's' && n.Sign() != 0 {
		n.Sub(n, ir.Power(uint32(n.BitLen())))
	}
	return p.x.BigInt(t, n)
}

func (p *parser) real(t ir.Type, text string) ir.Value {
	format := ir.FormatOf(t)
	pattern := func(digits string) ir.Value {
		if bits, err := strconv.ParseUint(digits, 16, int(p.x.Bits(t))); err == nil {
			return p.x.FloatBits(t, bits)
		}
		return 0
	}
	switch {
	case strings.HasPrefix(text, "f0x"), strings.HasPrefix(text, "0xH") && t == ir.Half, strings.HasPrefix(text, "0xR") && t == ir.BFloat:
		return pattern(text[3:])
	case strings.HasPrefix(text, "0x") && !strings.ContainsAny(text, "pP"):
		// These are a double's bits, whatever the type.
		wide, err := strconv.ParseUint(text[2:], 16, 64)
		if bits, exact := format.Encode(math.Float64frombits(wide)); err == nil && exact {
			return p.x.FloatBits(t, bits)
		}
		return 0
	case slices.Contains([]string{"inf", "qnan", "nan", "snan"}, text[1:]):
		return p.x.FloatBits(t, p.special(format, text))
	case !strings.Contains(text, "."):
		return 0
	}
	value, err := strconv.ParseFloat(text, max(32, int(p.x.Bits(t))))
	if err != nil && !math.IsInf(value, 0) {
		return 0
	}
	return p.x.Real(t, value)
}

// special reads an infinity or a NaN, with the payload that may follow it.
func (p *parser) special(format ir.Format, text string) uint64 {
	bits := format.Infinity()
	if text[0] == '-' {
		bits |= format.Sign()
	}
	if text[1:] == "qnan" || text[1:] == "nan" {
		bits |= format.QuietBit()
	}
	if text[1:] == "nan" || text[1:] == "snan" {
		p.expect('(')
		pos := p.here()
		payload, err := strconv.ParseUint(p.word(), 0, int(format.Fraction-1))
		if err != nil {
			diag.Fail(pos, "this is no payload for a NaN of that type")
		}
		p.expect(')')
		bits |= payload
	}
	return bits
}
