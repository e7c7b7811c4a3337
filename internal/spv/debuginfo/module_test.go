package debuginfo_test

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/internal/test/testtool"
)

// form is one way to write debug information.
type form struct {
	name       string
	debug      target.DebugInfo
	extensions string
}

var (
	cut     = form{"cut", target.DebugNonSemantic, ""}
	forward = form{"forward", target.DebugNonSemantic, "+SPV_KHR_relaxed_extended_instruction"}
	openCL  = form{"opencl", target.DebugOpenCL, ""}
	lines   = form{"lines", target.DebugLines, ""}
	forms   = []form{cut, forward, openCL, lines}
)

func (f form) compile(t *testing.T, input string, workers int) spirv.Binary {
	t.Helper()
	opts := pipeline.Options{Workers: workers, Options: target.Options{Debug: f.debug}}
	if err := opts.Extensions.Apply(f.extensions); err != nil {
		t.Fatal(err)
	}
	module, err := pipeline.Compile(context.Background(), []byte(input), &opts)
	if err != nil {
		t.Fatalf("%s: %v\n%s", f.name, err, err.Hint)
	}
	return module
}

func bytesOf(module spirv.Binary) []byte {
	var out bytes.Buffer
	module.WriteTo(&out)
	return out.Bytes()
}

func textOf(module spirv.Binary) string {
	var out strings.Builder
	module.WriteText(&out, spirv.LLC)
	return out.String()
}

// valid compiles a module that the validator must accept.
func (f form) valid(t *testing.T, input string) *listing {
	t.Helper()
	module := f.compile(t, input, 1)
	testtool.Validate(t, bytesOf(module))
	return parseListing(textOf(module))
}

// listing is a module's text, split into words.
type listing struct {
	instructions []*instruction
	byID         map[string]*instruction
}

type instruction struct {
	id, op string
	// operands of an extended instruction are those after its name, which is its op.
	operands   []string
	isForwards bool
}

var word = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|;.*|\S+`)

func parseListing(text string) *listing {
	l := &listing{byID: map[string]*instruction{}}
	for line := range strings.Lines(text) {
		words, in := word.FindAllString(line, -1), &instruction{}
		if strings.HasPrefix(words[len(words)-1], ";") {
			words = words[:len(words)-1]
		}
		if len(words) == 0 {
			continue
		}
		if len(words) > 2 && words[1] == "=" {
			in.id, words = words[0], words[2:]
			l.byID[in.id] = in
		}
		in.isForwards = words[0] == "OpExtInstWithForwardRefsKHR"
		if in.isForwards || words[0] == "OpExtInst" && strings.HasPrefix(words[3], "Debug") {
			words = words[3:]
		}
		in.op, in.operands = words[0], words[1:]
		l.instructions = append(l.instructions, in)
	}
	return l
}

func (l *listing) all(op string) (found []*instruction) {
	for _, in := range l.instructions {
		if in.op == op {
			found = append(found, in)
		}
	}
	return found
}

// value is the string or the number that an operand stands for, in either set.
func (l *listing) value(operand string) string {
	if in := l.byID[operand]; in != nil {
		operand = in.operands[len(in.operands)-1]
	}
	return strings.Trim(operand, `"`)
}

// named is the one instruction of that kind and name.
func (l *listing) named(t *testing.T, op, name string) (found *instruction) {
	t.Helper()
	for _, in := range l.all(op) {
		if l.value(in.operands[0]) == name {
			if found != nil {
				t.Fatalf("there are two of %s %q", op, name)
			}
			found = in
		}
	}
	if found == nil {
		t.Fatalf("there is no %s %q", op, name)
	}
	return found
}

// spell writes a type of the non-semantic set in full. A struct inside itself is ^name.
func (l *listing) spell(id string, around ...string) string {
	in := l.byID[id]
	var parts []string
	switch in.op {
	case "DebugTypeBasic":
		return l.value(in.operands[0])
	case "DebugTypePointer":
		return "*" + l.spell(in.operands[0], around...)
	case "DebugTypeQualifier":
		return "q" + l.value(in.operands[1]) + " " + l.spell(in.operands[0], around...)
	case "DebugTypedef":
		return l.value(in.operands[0]) + "=" + l.spell(in.operands[1], around...)
	case "DebugTypeMember":
		return l.value(in.operands[0]) + ":" + l.spell(in.operands[1], around...)
	case "DebugTypeArray", "DebugTypeVector":
		for _, count := range in.operands[1:] {
			parts = append(parts, l.value(count))
		}
		return fmt.Sprint(strings.ToLower(in.op[len("DebugType"):]), parts, l.spell(in.operands[0], around...))
	case "DebugTypeComposite":
		name := l.value(in.operands[0])
		const fwdDecl = 0x10
		if flags, _ := strconv.Atoi(l.value(in.operands[8])); flags&fwdDecl != 0 {
			return name + "?"
		}
		if slices.Contains(around, id) {
			return "^" + name
		}
		for _, member := range in.operands[9:] {
			parts = append(parts, l.spell(member, append(slices.Clip(around), id)...))
		}
		return name + "{" + strings.Join(parts, " ") + "}"
	}
	return in.op + " " + l.value(in.operands[0])
}

// code is the module without its debug instructions and what only they name, with ids numbered by first use.
func (l *listing) code() string {
	var out strings.Builder
	numbers := map[string]int{}
	var spell func(operand string) string
	spell = func(operand string) string {
		in := l.byID[operand]
		if in == nil {
			return operand
		}
		if numbers[operand] == 0 {
			numbers[operand] = len(numbers) + 1
			if strings.HasPrefix(in.op, "OpType") || strings.Contains(in.op, "Constant") || in.op == "OpVariable" {
				for _, inner := range in.operands {
					operand += " " + spell(inner)
				}
				return "(" + in.op + operand[len(in.id):] + ")"
			}
		}
		return fmt.Sprint("%", numbers[operand])
	}
	inFunction := false
	for _, in := range l.instructions {
		inFunction = inFunction || in.op == "OpFunction"
		isCode := inFunction && !strings.HasPrefix(in.op, "Debug") && in.op != "OpLine" && in.op != "OpNoLine"
		if isCode || in.op == "OpCapability" || in.op == "OpEntryPoint" || in.op == "OpExecutionMode" || in.op == "OpDecorate" {
			fmt.Fprint(&out, spell(in.id), " ", in.op)
			for _, operand := range in.operands {
				fmt.Fprint(&out, " ", spell(operand))
			}
			fmt.Fprintln(&out)
		}
	}
	return out.String()
}

// program is a module with one function, !3 in the unit !0 and the file !1, and a location !5 in it.
func program(body, nodes string) string {
	return `target triple = "spirv64"
define spir_kernel void @f(ptr addrspace(1) %p, i32 %n) !dbg !3 {
` + body + `
  ret void, !dbg !5
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
` + nodes
}

// variables is a program with a variable vN of each type !N.
func variables(nodes string, types ...int) string {
	var body strings.Builder
	for _, n := range types {
		fmt.Fprintf(&body, "  #dbg_value(i32 %%n, !DILocalVariable(name: \"v%d\", scope: !3, type: !%[1]d), !DIExpression(), !5)\n", n)
	}
	return program(body.String(), nodes)
}

func (l *listing) typeOf(t *testing.T, n int) string {
	t.Helper()
	return l.spell(l.named(t, "DebugLocalVariable", fmt.Sprint("v", n)).operands[1])
}
