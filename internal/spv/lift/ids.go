package lift

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// role is what an id at module level stands for.
type role uint8

const (
	noRole role = iota
	isType
	isConstant
	isFunction
	// isComputed is a constant that LLVM has no constant for. Each function that uses it computes it once.
	isComputed
	// isBuiltIn is a variable that is read by calls.
	isBuiltIn
	// isAliasing is a domain, a scope or a list of scopes.
	isAliasing
)

// entry is what is known of an id. One that is defined in a function has only its name and decorations here.
type entry struct {
	role role
	// weight is about the number of types in the spelling of a type.
	weight uint8
	// depth is that of a computed constant's operands.
	depth uint16
	// handle is an ir.Type, an ir.Value, an ir.Meta or a spirv.BuiltIn.
	handle uint32
	// name is the offset of its OpName, and decorations the index of its last decoration.
	name, decorations uint32
}

// decoration is a link in an id's list.
type decoration struct {
	// at is the offset of the instruction.
	at, previous uint32
}

func (in *Input) entry(id spirv.ID) *entry { return &in.entries[in.code.NumberOf(id)] }

// set gives the result of the instruction at hand its meaning.
func (s *skeleton) set(role role, handle uint32) {
	e := s.entry(s.in.Result)
	e.role, e.handle = role, handle
}

func (r *reader) nameOf(id spirv.ID) string {
	at := r.entry(id).name
	if at == 0 {
		return ""
	}
	return r.text(r.code.At(at).Args[1:])
}

// text reads a string that many instructions may name, so a long one has its price.
func (r *reader) text(words []spirv.Word) string {
	if len(words) > 64 {
		r.Charge(r.Pos, uint64(len(words))/4)
	}
	text, _ := spirv.Text(words)
	return text
}

// stringOf is the text of an OpString.
func (r *reader) stringOf(id spirv.ID) string {
	def := r.code.Def(id)
	if def.Op != spirv.OpString {
		r.fail("%%%d is no string", id)
	}
	return r.text(def.Args)
}

func (s *skeleton) decorate(id spirv.ID, at uint32) {
	e := s.entry(id)
	s.decorations = grow.Append(s.decorations, decoration{at, e.decorations})
	e.decorations = uint32(len(s.decorations) - 1)
}

// decorateGroup gives each target of an OpGroupDecorate what the group has.
func (s *skeleton) decorateGroup() {
	group := s.in.Args[0]
	if s.code.Def(group).Op != spirv.OpDecorationGroup {
		s.fail("%%%d is no decoration group", group)
	}
	last := s.entry(group).decorations
	for _, target := range s.in.Args[1:] {
		for i := last; i != 0; i = s.decorations[i].previous {
			s.Charge(s.Pos, 8)
			s.decorate(target, s.decorations[i].at)
		}
	}
}

// eachDecoration visits an id's decorations with their operands, the last first.
func (in *Input) eachDecoration(id spirv.ID, visit func(spirv.Decoration, []spirv.Word)) {
	for i := in.entry(id).decorations; i != 0; i = in.decorations[i].previous {
		args := in.code.At(in.decorations[i].at).Args
		visit(spirv.Decoration(args[1]), args[2:])
	}
}

// decorationOf returns the operands of an id's decoration, and whether it has it.
func (r *reader) decorationOf(id spirv.ID, wanted spirv.Decoration) (operands []spirv.Word, found bool) {
	seen := 0
	r.eachDecoration(id, func(d spirv.Decoration, args []spirv.Word) {
		seen++
		if d == wanted {
			operands, found = args, true
		}
	})
	// Each use of an id may ask, so a long list has its price.
	if seen > 16 {
		r.Charge(r.Pos, uint64(seen)/4)
	}
	return operands, found
}

func (r *reader) has(id spirv.ID, d spirv.Decoration) bool {
	_, found := r.decorationOf(id, d)
	return found
}

// alignment is what a pointer's decorations promise, or zero.
func (r *reader) alignment(id spirv.ID) ir.Align {
	return ir.AlignOf(r.amount(id, spirv.DecorationAlignment, spirv.DecorationAlignmentId))
}

// amount is the operand of a decoration that has one form for a literal and one for a constant, or zero.
func (r *reader) amount(id spirv.ID, literal, byID spirv.Decoration) uint64 {
	if args, ok := r.decorationOf(id, literal); ok {
		return uint64(args[0])
	}
	if args, ok := r.decorationOf(id, byID); ok {
		return r.integer(args[0])
	}
	return 0
}

// isSpokenFor reports whether the IR says a decoration in its own way, or has no use for it.
func isSpokenFor(d spirv.Decoration) bool {
	switch d {
	case spirv.DecorationSpecId, spirv.DecorationBuiltIn, spirv.DecorationConstant, spirv.DecorationLinkageAttributes,
		spirv.DecorationAlignment, spirv.DecorationAlignmentId, spirv.DecorationMaxByteOffset, spirv.DecorationMaxByteOffsetId,
		spirv.DecorationFuncParamAttr, spirv.DecorationRestrict, spirv.DecorationNonWritable, spirv.DecorationNonReadable,
		spirv.DecorationNoSignedWrap, spirv.DecorationNoUnsignedWrap, spirv.DecorationFPFastMathMode, spirv.DecorationFPRoundingMode,
		spirv.DecorationSaturatedConversion, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT, spirv.DecorationFPMaxErrorDecorationINTEL,
		spirv.DecorationAliasScopeINTEL, spirv.DecorationNoAliasINTEL, spirv.DecorationUniform, spirv.DecorationUniformId,
		spirv.DecorationArgumentAttributeINTEL, spirv.DecorationReferencedIndirectlyINTEL:
		return true
	}
	return false
}

// decorationList is an id's decorations as !spirv.Decorations lists them: all, or those that nothing else speaks for.
func (r *reader) decorationList(id spirv.ID, all bool) (list []ir.Meta) {
	r.eachDecoration(id, func(d spirv.Decoration, args []spirv.Word) {
		if !isSpokenFor(d) || all && d != spirv.DecorationAliasScopeINTEL && d != spirv.DecorationNoAliasINTEL {
			list = append(list, r.NewTuple(r.appendOperands([]ir.Meta{r.metaWord(uint32(d))}, spirv.KindDecoration.Enumerant(uint32(d)), args)...))
		}
	})
	slices.Reverse(list)
	return list
}

// otherDecorations is the attachment for the decorations that nothing else speaks for, if there are any.
func (r *reader) otherDecorations(id spirv.ID) ir.Attachments {
	if list := r.decorationList(id, false); len(list) > 0 {
		return ir.Attachments{{Kind: abi.Decorations, Node: r.NewTuple(list...)}}
	}
	return nil
}

// appendOperands adds those of a decoration or an execution mode as metadata.
func (r *reader) appendOperands(list []ir.Meta, e *spirv.Enumerant, args []spirv.Word) []ir.Meta {
	r.Charge(r.Pos, 2+uint64(len(args)))
	for cursor := spirv.Walk(e.Parameters); len(args) > 0; {
		kind, word := cursor.Next(), args[0]
		if kind == spirv.KindLiteralString {
			var text string
			text, args = spirv.Text(args)
			list = append(list, r.MetaString(text))
			continue
		}
		args = args[1:]
		switch {
		case kind == spirv.KindLiteralFloat:
			list = append(list, ir.MetaOf(r.FloatBits(ir.Float, uint64(word))))
		case kind == 0 || kind.Category() != spirv.CategoryId:
			list = append(list, r.metaWord(uint32(word)))
		case r.entry(word).role == isType:
			list = append(list, ir.MetaOf(r.Poison(r.valueType(word))))
		default:
			list = append(list, r.metaWord(uint32(r.integer(word))))
		}
	}
	return list
}

func (r *reader) metaWord(n uint32) ir.Meta { return ir.MetaOf(r.Word(n)) }

// continued is the operands of the instruction at hand, with those of the instructions that continue it.
func (r *reader) continued(by spirv.Op) []spirv.Word {
	args := r.in.Args
	for next := r.code.At(r.in.End); next.Op == by; next = r.code.At(next.End) {
		args = append(args, next.Args...) // the decoder leaves no room after operands, so this copies
	}
	return args
}
