package builtin

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Decorate asks for a decoration on an instruction, as !spirv.Decorations does.
func (l Lowerer) Decorate(v ir.Value, d spirv.Decoration, operands ...ir.Meta) {
	l.F.Attach(v, abi.Decoration(l.Interner, d, operands...))
}

// Annotation is the decorations that the string at text asks for. It can spell them as items, {key} or
// {key:operand,...}, where a key is a decoration's number or one of the names of Intel's FPGA compiler.
// Any other text, and each item that the target has no decoration for, is kept as UserSemantic.
//
// operands are those of LLVM's annotations from the text on: the text, a file, a line, and a struct of arguments.
func Annotation(x *ir.Interner, t *target.Target, operands []ir.Value) (decorations ir.Attachments) {
	rest, ok := x.CString(operands[0])
	var kept strings.Builder
	for ok && strings.HasPrefix(rest, "{") && strings.Contains(rest, "}") {
		item, after, _ := strings.Cut(rest[1:], "}")
		spelled := spelledDecorations(x, t, item)
		if spelled == nil {
			kept.WriteString("{" + item + "}")
		}
		decorations, rest = append(decorations, spelled...), after
	}
	kept.WriteString(rest)
	if kept.Len() > 0 {
		if len(operands) > 3 {
			kept.WriteString(spelledArguments(x, operands[3]))
		}
		decorations = append(decorations, abi.Decoration(x, spirv.DecorationUserSemantic, x.MetaString(kept.String())))
	}
	return decorations
}

// spelledArguments is the numbers and strings in the struct at address, as ": first, second".
func spelledArguments(x *ir.Interner, address ir.Value) string {
	g := x.GlobalOf(x.Base(address))
	if g == nil || g.Init == 0 || x.Kind(g.Type) != ir.KindStruct {
		return ""
	}
	var spelled []string
	for i := range x.Info(g.Type).Count() {
		argument := x.Element(g.Init, i)
		if text, ok := x.CString(argument); ok {
			spelled = append(spelled, text)
		} else if n, ok := x.Signed(argument); ok {
			if x.Const(argument).Type == ir.I1 {
				n = -n
			}
			spelled = append(spelled, strconv.FormatInt(n, 10))
		}
	}
	if len(spelled) == 0 {
		return ""
	}
	return ": " + strings.Join(spelled, ", ")
}

// fpgaItems are whole items, or keys that end in a colon and have operands.
var fpgaItems = [...]struct {
	text       string
	decoration spirv.Decoration
}{
	{"register:1", spirv.DecorationRegisterALTERA}, {"memory:", spirv.DecorationMemoryALTERA},
	{"numbanks:", spirv.DecorationNumbanksALTERA}, {"bankwidth:", spirv.DecorationBankwidthALTERA},
	{"private_copies:", spirv.DecorationMaxPrivateCopiesALTERA}, {"pump:1", spirv.DecorationSinglepumpALTERA},
	{"pump:2", spirv.DecorationDoublepumpALTERA}, {"max_replicates:", spirv.DecorationMaxReplicatesALTERA},
	{"simple_dual_port:1", spirv.DecorationSimpleDualPortALTERA}, {"true_dual_port:1", spirv.DecorationTrueDualPortALTERA},
	{"merge:", spirv.DecorationMergeALTERA}, {"bank_bits:", spirv.DecorationBankBitsALTERA},
	{"force_pow2_depth:", spirv.DecorationForcePow2DepthALTERA}, {"stride_size:", spirv.DecorationStridesizeALTERA},
	{"word_size:", spirv.DecorationWordsizeALTERA}, {"cache-size:", spirv.DecorationCacheSizeALTERA},
}

// spelledDecorations is nil for an item that names none that the target has.
func spelledDecorations(x *ir.Interner, t *target.Target, item string) ir.Attachments {
	key, operands, _ := strings.Cut(item, ":")
	if number, err := strconv.ParseUint(key, 10, 32); err == nil {
		return withOperands(x, t, spirv.Decoration(number), operands)
	}
	for _, known := range &fpgaItems {
		if known.text == item || known.text == key+":" {
			return withOperands(x, t, known.decoration, item[min(len(known.text), len(item)):])
		}
	}
	flags, _ := strconv.ParseUint(operands, 10, 4)
	var spelled ir.Attachments
	flag := func(bit uint64, d spirv.Decoration, operands string) {
		if key == "params" && flags&bit != 0 {
			spelled = append(spelled, withOperands(x, t, d, operands)...)
		}
	}
	flag(1, spirv.DecorationBurstCoalesceALTERA, "")
	flag(4, spirv.DecorationDontStaticallyCoalesceALTERA, "")
	flag(8, spirv.DecorationPrefetchALTERA, "0")
	return spelled
}

func withOperands(x *ir.Interner, t *target.Target, d spirv.Decoration, operands string) ir.Attachments {
	if !t.Attains(spirv.KindDecoration, uint32(d)) {
		return nil
	}
	var list []ir.Meta
	cursor := spirv.Walk(spirv.KindDecoration.Enumerant(uint32(d)).Parameters)
	for operand := range strings.FieldsFuncSeq(operands, func(r rune) bool { return r == ',' || r == ':' }) {
		operand = strings.Trim(operand, `" `)
		n, err := strconv.ParseInt(operand, 10, 33)
		switch kind := cursor.Next(); {
		case kind == spirv.KindLiteralString:
			list = append(list, x.MetaString(operand))
		case kind == 0 || err != nil:
			return nil
		default:
			list = append(list, ir.MetaOf(x.Word(uint32(n))))
		}
	}
	if !cursor.Complete() {
		return nil
	}
	return ir.Attachments{abi.Decoration(x, d, list...)}
}
