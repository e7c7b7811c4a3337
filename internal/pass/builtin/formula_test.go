package builtin_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/spirv"
)

// instruction is a line of a module's text.
type instruction struct {
	id, resultType, op string
	operands           []string
}

func parseInstruction(line string) (in instruction) {
	words := strings.Fields(line)
	if len(words) > 2 && words[1] == "=" {
		in.id, words = words[0], words[2:]
	}
	if len(words) == 0 || !strings.HasPrefix(words[0], "Op") {
		return in
	}
	in.op, in.operands = words[0][2:], words[1:]
	if in.id != "" && !strings.HasPrefix(in.op, "Type") && !slices.Contains([]string{"Label", "String", "ExtInstImport"}, in.op) {
		in.resultType, in.operands = in.operands[0], in.operands[1:]
	}
	if in.op == "ExtInst" {
		in.op, in.operands = "std."+in.operands[1], in.operands[2:]
	}
	return in
}

// speller turns functions into formulas such as "FMul(std.floor(a), b)", which have no types and no ids.
type speller struct {
	spelled     map[string]string // by id
	decorations map[string][]string
	isPointer   map[string]bool
}

// formulasOf has one for each function that the text defines.
func formulasOf(listing string) (formulas []string) {
	s := speller{map[string]string{}, map[string][]string{}, map[string]bool{}}
	var body []instruction
	for line := range strings.Lines(listing) {
		switch in := parseInstruction(line); {
		case in.op == "FunctionEnd":
			if slices.ContainsFunc(body, func(in instruction) bool { return in.op == "Label" }) {
				formulas = append(formulas, s.function(body[1:]))
			}
			body = nil
		case in.op == "Function" || body != nil:
			body = append(body, in)
		default:
			s.declare(in)
		}
	}
	return formulas
}

func (s speller) declare(in instruction) {
	switch in.op {
	case "Decorate":
		if id := in.operands[0]; in.operands[1] == "BuiltIn" {
			s.spelled[id] = in.operands[2]
		} else if in.operands[1] == "Binding" {
			s.spelled[id] = "binding" + in.operands[2]
		} else if !slices.Contains([]string{"LinkageAttributes", "FuncParamAttr", "Alignment"}, in.operands[1]) {
			s.decorations[id] = append(s.decorations[id], in.operands[len(in.operands)-1])
		}
	case "TypePointer":
		s.isPointer[in.id] = true
	case "Variable":
		s.spelled[in.id] = cmp.Or(s.spelled[in.id], strings.ToLower(in.operands[0])+"_variable")
	case "Constant":
		s.spelled[in.id] = in.operands[0]
	case "ConstantNull":
		s.spelled[in.id] = "0"
	case "ConstantTrue", "ConstantFalse", "Undef":
		s.spelled[in.id] = strings.ToLower(strings.TrimPrefix(in.op, "Constant"))
	case "ConstantComposite":
		s.spelled[in.id] = s.spell(in)
	}
}

// function writes a value that is used once in the place of that use, and names the others t1, t2 and so on.
func (s speller) function(body []instruction) string {
	uses := map[string]int{}
	params, labels, named := 0, 0, 0
	for _, in := range body {
		for _, operand := range in.operands {
			uses[operand]++
		}
		switch in.op {
		case "FunctionParameter":
			s.spelled[in.id] = string(rune('a' + params))
			params++
		case "Label":
			s.spelled[in.id] = fmt.Sprint("L", labels)
			labels++
		}
	}
	var statements []string
	for _, in := range body {
		switch {
		case in.op == "FunctionParameter" || in.op == "Return" || in.op == "Label" && uses[in.id] == 0:
		case in.op == "Label":
			statements = append(statements, s.spelled[in.id]+":")
		case in.op == "ReturnValue":
			statements = append(statements, s.spelled[in.operands[0]])
		case in.op == "Bitcast" && s.isPointer[in.resultType] || in.op == "PtrCastToGeneric":
			s.spelled[in.id] = s.spelled[in.operands[0]]
		case uses[in.id] == 0:
			statements = append(statements, s.spell(in))
		case uses[in.id] == 1 && labels == 1:
			s.spelled[in.id] = s.spell(in)
		default:
			named++
			s.spelled[in.id] = fmt.Sprint("t", named)
			statements = append(statements, s.spelled[in.id]+" = "+s.spell(in))
		}
	}
	return cmp.Or(strings.ReplaceAll(strings.Join(statements, "; "), ":;", ":"), "nothing")
}

func (s speller) spell(in instruction) string {
	var kinds []spirv.Operand
	if info := spirv.Core.Lookup(in.op); info != nil {
		kinds = info.Arguments()
	}
	var operands []string
	for i, operand := range in.operands {
		text := cmp.Or(s.spelled[operand], operand)
		if i < len(kinds) {
			text = named(kinds[i].Kind, text)
		}
		operands = append(operands, text)
	}
	name := strings.Join(append([]string{in.op}, s.decorations[in.id]...), ".")
	switch {
	case in.op == "CompositeExtract":
		return fmt.Sprintf("%s[%s]", operands[0], strings.Join(operands[1:], "]["))
	case in.op == "CompositeConstruct" || in.op == "ConstantComposite":
		if len(slices.Compact(slices.Clone(operands))) == 1 {
			return "{" + operands[0] + "...}"
		}
		return "{" + strings.Join(operands, ", ") + "}"
	}
	return name + "(" + strings.Join(operands, ", ") + ")"
}

// named spells out a constant scope or constant semantics.
func named(kind spirv.Kind, text string) string {
	n, err := strconv.ParseUint(text, 10, 32)
	switch {
	case err != nil:
	case kind == spirv.KindIdScope:
		return spirv.KindScope.NameOf(uint32(n))
	case kind == spirv.KindIdMemorySemantics:
		var names []string
		spirv.KindMemorySemantics.Each(uint32(n), func(e *spirv.Enumerant) { names = append(names, e.Name) })
		return cmp.Or(strings.Join(names, "|"), "Relaxed")
	}
	return text
}
