package spirv

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Dialect is a text form.
type Dialect uint8

const (
	// LLC is what llc prints, for tests written against it. It does not assemble.
	LLC Dialect = iota
	// Assembler is what spirv-as turns back into the same module.
	Assembler
)

// WriteText prints the module.
func (b Binary) WriteText(w io.Writer, dialect Dialect) error {
	p := printer{dialect: dialect, names: map[Word]string{}, sets: map[Word]Set{},
		numbers: map[Word]numberType{}, typeOf: make([]Word, b[0][3])}
	out := bufio.NewWriter(w)
	if dialect == Assembler {
		fmt.Fprintf(out, "; SPIR-V\n; Version: %v\n; Bound: %d\n", Version(b[0][1]>>8), b[0][3])
	}
	// An OpFunction's line waits until it is known whether a body follows.
	var held []byte
	var function Word
	defined := false
	for op, operands := range b.instructions {
		p.line = p.line[:0]
		p.instruction(op, operands)
		switch {
		case op == OpFunction:
			held, function, defined = append(held[:0], p.line...), operands[1], false
		case len(held) > 0 && op != OpLabel && op != OpFunctionEnd:
			held = append(held, p.line...)
		default:
			if len(held) > 0 && op == OpLabel && dialect == LLC {
				held, defined = p.markBeginning(held, function), true
			}
			out.Write(held)
			out.Write(p.line)
			held = held[:0]
			if op == OpFunctionEnd && defined {
				out.WriteString(strings.Repeat(" ", commentColumn) + "; -- End function\n")
			}
		}
	}
	return out.Flush()
}

const commentColumn, tabWidth = 40, 8

type printer struct {
	dialect Dialect
	line    []byte
	names   map[Word]string
	sets    map[Word]Set
	numbers map[Word]numberType
	typeOf  []Word
}

func (p *printer) markBeginning(lines []byte, function Word) []byte {
	end := slices.Index(lines, '\n')
	padding := strings.Repeat(" ", max(1, commentColumn-(tabWidth-1)-end))
	name := strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(p.names[function])
	return slices.Insert(lines, end, []byte(padding+"; -- Begin function "+name)...)
}

func (p *printer) instruction(op Op, operands []Word) {
	p.line = append(p.line, '\t')
	info := op.Info()
	if info == nil {
		p.unknown(op, operands)
		return
	}
	p.remember(op, operands)
	kinds, resultType := info.Operands, Word(0)
	if info.HasResult() {
		resultType, operands, kinds = operands[0], operands[1:], kinds[1:]
		p.typeOf[operands[0]] = resultType
	}
	if len(kinds) > 0 && kinds[0].Kind == KindIdResult {
		p.line = append(strconv.AppendUint(append(p.line, '%'), uint64(operands[0]), 10), " = "...)
		operands, kinds = operands[1:], kinds[1:]
	}
	p.line = append(p.line, info.Name...)
	if resultType != 0 {
		p.id(resultType)
	}
	switch op {
	case OpConstant, OpSpecConstant:
		p.number(p.numbers[resultType], operands, false)
	case OpSwitch:
		p.cases(operands)
	case OpExtInst, OpExtInstWithForwardRefsKHR:
		p.id(operands[0])
		p.nested(Op(operands[1]).In(p.sets[operands[0]]), operands[2:])
	case OpSpecConstantOp:
		p.nested(Op(operands[0]), operands[1:])
	default:
		p.operands(op, kinds, operands)
	}
	p.line = append(p.line, '\n')
}

func (p *printer) remember(op Op, operands []Word) {
	switch op {
	case OpName:
		p.names[operands[0]], _ = decodeString(operands[1:])
	case OpExtInstImport:
		name, _ := decodeString(operands[1:])
		p.sets[operands[0]] = Set(slices.Index(setNames[:], name))
	case OpTypeInt, OpTypeFloat:
		p.numbers[operands[0]] = numberType{float: op == OpTypeFloat, bits: int(operands[1]),
			encoded: op == OpTypeFloat && len(operands) > 2, signed: op == OpTypeInt && operands[2] != 0}
	}
}

// unknown prints a type instruction that the user gave by number.
func (p *printer) unknown(op Op, operands []Word) {
	p.line = fmt.Appendf(p.line, "OpUnknown(%d, %d)", op, len(operands)+1)
	p.id(operands[0])
	for _, w := range operands[1:] {
		p.literal(w)
	}
	p.line = append(p.line, '\n')
}

// nested prints an instruction that is the operand of another.
func (p *printer) nested(op Op, operands []Word) {
	info := op.Info()
	if op.Set() == ShaderDebugInfo200 {
		info = op.In(ShaderDebugInfo).Info()
	}
	if info == nil {
		p.literal(Word(op.Number()))
		p.operands(op, []Operand{{KindIdRef, Many}}, operands)
		return
	}
	p.word(strings.TrimPrefix(info.Name, "Op"))
	if op.Set() == ShaderDebugInfo200 {
		p.operands(op, []Operand{{KindIdRef, Many}}, operands)
	} else {
		p.operands(op, info.Arguments(), operands)
	}
}

func (p *printer) cases(operands []Word) {
	p.id(operands[0])
	p.id(operands[1])
	selector := p.numbers[p.typeOf[operands[0]]]
	size := (selector.bits + 31) / 32
	for rest := operands[2:]; len(rest) > 0; rest = rest[size+1:] {
		p.number(selector, rest[:size], true)
		p.id(rest[size])
	}
}

func (p *printer) operands(op Op, kinds []Operand, operands []Word) {
	cursor := Walk(kinds)
	for len(operands) > 0 {
		kind, value, size := cursor.Next(), operands[0], 1
		switch {
		case kind == KindLiteralString:
			var text string
			text, size = decodeString(operands)
			p.quoted(text)
		case kind == KindLiteralFloat:
			p.number(numberType{float: true, bits: 32}, operands[:1], false)
		case kind == KindFPRoundingMode && op.Set() == OpenCLStd && p.dialect == LLC:
			p.literal(value)
		case kind.IsEnum():
			p.enumerant(kind, uint32(value), &cursor)
		case kind != 0 && kind.Category() == CategoryId:
			p.id(value)
		case op == OpVectorShuffle && value == 0xFFFFFFFF:
			p.word("0xFFFFFFFF")
		default:
			p.literal(value)
		}
		operands = operands[size:]
	}
}

func (p *printer) enumerant(kind Kind, value uint32, cursor *Cursor) {
	separator := byte(' ')
	kind.Each(value, func(e *Enumerant) {
		p.line = append(append(p.line, separator), p.spelling(kind, e)...)
		separator = '|'
		cursor.Expect(e)
	})
	if separator == ' ' {
		p.word(kind.NameOf(value))
	}
}

// spelling keeps the suffixes that llc still prints on names that became core.
func (p *printer) spelling(kind Kind, e *Enumerant) string {
	if p.dialect == LLC && len(e.Aliases) > 0 && (kind == KindMemoryModel ||
		strings.Contains(e.Name, "NonUniform") && e.Aliases[0] == e.Name+"EXT" || strings.HasPrefix(e.Name, "VulkanMemoryModel")) {
		return e.Aliases[0]
	}
	return e.Name
}

func (p *printer) word(text string) { p.line = append(append(p.line, ' '), text...) }
func (p *printer) id(id Word)       { p.line = strconv.AppendUint(append(p.line, " %"...), uint64(id), 10) }
func (p *printer) literal(w Word)   { p.line = strconv.AppendUint(append(p.line, ' '), uint64(w), 10) }

// quoted keeps llc's text to one line an instruction; spirv-as takes a line break only as it is.
func (p *printer) quoted(text string) {
	p.line = append(p.line, ` "`...)
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			p.line = append(p.line, '\\', c)
		case c == '\n' && p.dialect == LLC:
			p.line = append(p.line, `\n`...)
		case c == '\r' && p.dialect == LLC:
			p.line = append(p.line, `\r`...)
		default:
			p.line = append(p.line, c)
		}
	}
	p.line = append(p.line, '"')
}
