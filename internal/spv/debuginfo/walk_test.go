package debuginfo_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

const list = `
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", size: 128, elements: !{!11, !12})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !10, baseType: !13, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "n", scope: !10, baseType: !6, size: 32, offset: 64)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
`

// An item points to the box that holds it.
const boxed = `
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "item", size: 64, elements: !{!11})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "owner", scope: !10, baseType: !12, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "box", size: 64, elements: !{!14})
!14 = !DIDerivedType(tag: DW_TAG_member, name: "held", scope: !13, baseType: !10, size: 64)
`

const mutual = `
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "a", size: 64, elements: !{!11})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "b", scope: !10, baseType: !12, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "b", size: 64, elements: !{!14})
!14 = !DIDerivedType(tag: DW_TAG_member, name: "a", scope: !13, baseType: !15, size: 64)
!15 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
`

const aliased = `
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", size: 64, elements: !{!11})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !10, baseType: !12, size: 64)
!12 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !13, size: 64)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "node_t", baseType: !10)
`

const nested = `
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "outer", size: 32, elements: !{!11})
!11 = !DIDerivedType(tag: DW_TAG_member, name: "in", scope: !10, baseType: !12, size: 32)
!12 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "inner", scope: !10, size: 32, elements: !{!13})
!13 = !DIDerivedType(tag: DW_TAG_member, name: "n", scope: !12, baseType: !6, size: 32)
`

func TestCycles(t *testing.T) {
	for _, c := range []struct {
		name, nodes  string
		order        []int // of the variables; the first is where the walk enters
		cut, forward []string
	}{
		{"list", list, []int{10, 13}, []string{"node{next:*node? n:int}", "*node{next:*node? n:int}"},
			[]string{"node{next:*^node n:int}", "*node{next:*^node n:int}"}},
		{"list by its pointer", list, []int{13}, []string{"*node{next:*node? n:int}"}, []string{"*node{next:*^node n:int}"}},
		{"item first", boxed, []int{10, 13}, []string{"item{owner:*box?}", "box{held:item{owner:*box?}}"},
			[]string{"item{owner:*box{held:^item}}", "box{held:item{owner:*^box}}"}},
		{"box first", boxed, []int{13, 10}, []string{"box{held:item{owner:*box?}}", "item{owner:*box?}"},
			[]string{"box{held:item{owner:*^box}}", "item{owner:*box{held:^item}}"}},
		{"mutual", mutual, []int{10}, []string{"a{b:*b{a:*a?}}"}, []string{"a{b:*b{a:*^a}}"}},
		{"through a typedef", aliased, []int{10, 13}, []string{"node{next:*node_t{:node?}}", "node_t{:node{next:*node_t{:node?}}}"},
			[]string{"node{next:*node_t{:^node}}", "node_t{:node{next:*^node_t}}"}},
		{"outer first", nested, []int{10}, []string{"outer{in:inner{n:int}}"}, []string{"outer{in:inner{n:int}}"}},
		{"inner first", nested, []int{12, 10}, []string{"inner{n:int}", "outer{in:inner{n:int}}"},
			[]string{"inner{n:int}", "outer{in:inner{n:int}}"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := variables(c.nodes, c.order...)
			for f, want := range map[form][]string{cut: c.cut, forward: c.forward} {
				l := f.valid(t, input)
				for i, n := range c.order {
					if got := l.typeOf(t, n); got != want[i] {
						t.Errorf("%s: v%d is %s, want %s", f.name, n, got, want[i])
					}
				}
				checkForwards(t, l)
			}
			if l := openCL.valid(t, input); len(l.all("DebugTypeComposite")) != strings.Count(c.nodes, "DW_TAG_structure_type")+strings.Count(c.nodes, "DW_TAG_typedef") {
				t.Errorf("OpenCL.DebugInfo.100 has %d composites, want one for each node", len(l.all("DebugTypeComposite")))
			}
		})
	}
}

// checkForwards fails if an instruction has the forward form without needing it.
func checkForwards(t *testing.T, l *listing) {
	t.Helper()
	defined := map[string]bool{}
	for _, in := range l.instructions {
		if in.isForwards && !slices.ContainsFunc(in.operands, func(id string) bool { return !defined[id] }) {
			t.Errorf("%s %s refers only backwards", in.id, in.op)
		}
		defined[in.id] = true
	}
}

func TestTypedefs(t *testing.T) {
	l := cut.valid(t, variables(list+`
!20 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", baseType: !6)
!21 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !20)
!22 = !DIDerivedType(tag: DW_TAG_typedef, name: "fixed", baseType: !21)
!23 = !DIDerivedType(tag: DW_TAG_typedef, name: "node_t", baseType: !10)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 4)})
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "int4", baseType: !24)
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 256, flags: DIFlagVector, elements: !{!DISubrange(count: 8)})
!27 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, elements: !{!DISubrange(count: -1), !DISubrange(lowerBound: 1, upperBound: 3)})
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !DIDerivedType(tag: DW_TAG_volatile_type, baseType: null))
!29 = !DICompositeType(tag: DW_TAG_enumeration_type, size: 32, elements: !{!DIEnumerator(name: "minus", value: -1)})
!30 = !DIDerivedType(tag: DW_TAG_typedef, name: "sign", baseType: !29)
`, 22, 23, 25, 26, 27, 28, 30))
	for n, want := range map[int]string{22: "q0 fixed=int", 23: "node_t{:node{next:*node? n:int}}", 25: "int4{value:vector[4]int}",
		26: "array[8]int", 27: "array[0 3]int", 28: "*q1 void", 30: "DebugTypeEnum sign"} {
		if got := l.typeOf(t, n); got != want {
			t.Errorf("v%d is %s, want %s", n, got, want)
		}
	}
	if got := l.value(l.named(t, "DebugTypeEnum", "sign").operands[8]); got != "4294967295" {
		t.Errorf("the enumerator -1 is %s", got)
	}
}

func TestLongChains(t *testing.T) {
	const length = 100_000
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const (
		ofType  = `#dbg_value(i32 %n, !DILocalVariable(name: "v", scope: !3, type: !10), !DIExpression(), !5)`
		inScope = `#dbg_value(i32 %n, !DILocalVariable(name: "v", scope: !10, type: !6), !DIExpression(), !DILocation(line: 1, scope: !10))`
	)
	for _, c := range []struct{ op, body, link, last string }{
		{"DebugTypePointer", ofType, "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !%d)", "!DIBasicType()"},
		{"DebugTypeQualifier", ofType, "!DIDerivedType(tag: DW_TAG_const_type, baseType: !%d)", "!DIBasicType()"},
		{"DebugTypeMember", ofType, "distinct !DICompositeType(tag: DW_TAG_structure_type, elements: !{!DIDerivedType(tag: DW_TAG_member, baseType: " +
			"!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !%d))})", "!DIDerivedType(tag: DW_TAG_const_type, baseType: !10)"},
		{"DebugLexicalBlock", inScope, "distinct !DILexicalBlock(scope: !%d)", "distinct !DILexicalBlock(scope: !3)"},
		{"DebugTypedef", ofType, `!DIDerivedType(tag: DW_TAG_typedef, name: "t", baseType: !%d)`, "!DIBasicType()"},
		{"DebugLexicalBlock", inScope, "!DILexicalBlockFile(scope: !%d, discriminator: 0)", "distinct !DILexicalBlock(scope: !3)"},
		{"DebugInlinedAt", "store i32 0, ptr addrspace(1) %p, !dbg !10", "!DILocation(scope: !3, inlinedAt: !%d)", "!DILocation(scope: !3)"},
	} {
		var nodes strings.Builder
		for i := range length {
			fmt.Fprintf(&nodes, "!%d = "+c.link+"\n", 10+i, 11+i)
		}
		fmt.Fprintf(&nodes, "!%d = %s\n", 10+length, c.last)
		want := length
		if strings.Contains(c.link, "typedef") || strings.Contains(c.link, "BlockFile") {
			want = 1 // the links are seen through
		}
		if got := strings.Count(textOf(cut.compile(t, program(c.body, nodes.String()), 1)), " "+c.op+" "); got < want || got > want+1 {
			t.Errorf("a chain of %d of %s gives %d of %s", length, c.link, got, c.op)
		}
	}
}

// nodeForms are filled in with any node for each @, and any number for each #.
var nodeForms = []string{
	`!{@, @, @}`, `!DIExpression(DW_OP_plus_uconst, #, DW_OP_LLVM_fragment, #, #)`, `!DIExpression(#, #)`, `!DIExpression()`,
	`!DILocation(line: #, column: #, scope: @, inlinedAt: @)`,
	`!DIFile(filename: "t.h", directory: "", source: "one\0Atwo \FF\00 three\0D\0A\0Afive")`,
	`!DIBasicType(name: "b", size: #, encoding: #)`,
	`!DIDerivedType(tag: DW_TAG_pointer_type, baseType: @, dwarfAddressSpace: #)`,
	`!DIDerivedType(tag: DW_TAG_pointer_type, baseType: @)`,
	`!DIDerivedType(tag: DW_TAG_const_type, baseType: @)`,
	`!DIDerivedType(tag: DW_TAG_immutable_type, baseType: @)`,
	`!DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: @, extraData: @)`,
	`!DIDerivedType(tag: DW_TAG_typedef, name: "t", scope: @, file: @, line: #, baseType: @)`,
	`!DIDerivedType(tag: DW_TAG_member, name: "m", scope: @, baseType: @, size: #, offset: #)`,
	`!DIDerivedType(tag: DW_TAG_variable, name: "s", scope: @, baseType: @, extraData: i64 #)`,
	`!DIDerivedType(tag: DW_TAG_inheritance, scope: @, baseType: @)`,
	`!DICompositeType(tag: DW_TAG_union_type, scope: @, elements: @, templateParams: @)`,
	`!DICompositeType(tag: DW_TAG_class_type, scope: @, size: #, templateParams: !{@, @}, elements: !{@, @, ` +
		`!DIDerivedType(tag: DW_TAG_member, baseType: @), !DIDerivedType(tag: DW_TAG_inheritance, baseType: @), ` +
		`!DIDerivedType(tag: DW_TAG_member, baseType: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: @))})`,
	`!DICompositeType(tag: DW_TAG_array_type, baseType: @, flags: DIFlagVector, elements: !{!DISubrange(count: #)})`,
	`!DICompositeType(tag: DW_TAG_array_type, baseType: @, elements: @)`,
	`!DICompositeType(tag: DW_TAG_enumeration_type, scope: @, baseType: @, size: #, elements: !{@, !DIEnumerator(name: "e", value: #)})`,
	`!DISubroutineType(types: !{@, @, null})`,
	`!DISubprogram(name: "g", scope: @, file: @, line: #, type: @, unit: @, declaration: @, retainedNodes: !{@, @}, templateParams: @, spFlags: #)`,
	`!DILexicalBlock(scope: @, file: @, line: #, column: #)`, `!DILexicalBlockFile(scope: @, file: @, discriminator: #)`,
	`!DINamespace(name: "n", scope: @)`,
	`!DITemplateTypeParameter(name: "T", type: @)`, `!DITemplateValueParameter(name: "N", type: @, value: i64 #)`,
	`!DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, value: !{@, @})`,
	`!DIGlobalVariableExpression(var: @, expr: !DIExpression(DW_OP_constu, #, DW_OP_stack_value))`,
	`!DIGlobalVariable(name: "w", scope: @, type: @, declaration: @)`,
	`!DILocalVariable(name: "x", arg: #, scope: @, file: @, line: #, type: @)`,
	`!DIImportedEntity(tag: DW_TAG_imported_module, scope: @, entity: @)`,
	`!DIMacroFile(file: @, nodes: !{@, @})`, `!DIMacro(type: DW_MACINFO_undef, line: #, name: "M")`,
	`!DICompileUnit(language: #, file: @)`,
}

// tangle is a module whose nodes name one another at random, as no front end would have them.
func tangle(seed uint64) string {
	const groups, size, first = 12, 24, 10
	r := rand.New(rand.NewPCG(seed, 0))
	numbers := []uint64{0, 0, 1, 2, 3, 4, 5, 8, 32, 64, 1 << 31, 1 << 32, 1<<63 - 1}
	var code, nodes strings.Builder
	var all []string
	for group := range groups {
		fill := func(form string) (filled string) {
			for _, c := range form {
				switch c {
				case '@':
					filled += fmt.Sprint("!", first+group*size+r.IntN(size))
				case '#':
					filled += fmt.Sprint(numbers[r.IntN(len(numbers))])
				default:
					filled += string(c)
				}
			}
			return filled
		}
		// Few kinds of node in a group make more cycles that go through the right fields.
		kinds := r.Perm(len(nodeForms))[:3+r.IntN(12)]
		fmt.Fprintf(&code, "@v%d = addrspace(1) global i32 0, %s\n", group, fill("!dbg @"))
		fmt.Fprintf(&code, "define spir_kernel void @f%d(i32 %%n) %s {\n  %%a = alloca i32\n", group, fill("!dbg @"))
		for i := range size {
			all = append(all, fmt.Sprint("!", first+group*size+i))
			fmt.Fprintf(&nodes, "%s = distinct %s\n", all[len(all)-1], fill(nodeForms[kinds[r.IntN(len(kinds))]]))
			fmt.Fprint(&code, "  #dbg_value", fill("(i32 %n, @, @, !DILocation(scope: @, inlinedAt: @))\n"),
				"  #dbg_declare", fill("(ptr %a, !DILocalVariable(scope: @, type: @), @, @)\n"),
				fill("  store i32 %n, ptr %a, !dbg !DILocation(line: #, column: #, scope: @)\n"))
		}
		fmt.Fprintln(&code, "  ret void\n}")
	}
	r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return fmt.Sprintf(`target triple = "spirv64"
%s!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, retainedTypes: !2, globals: !2, macros: !2)
!1 = !DIFile(filename: "f.cl", directory: "/src")
!2 = !{%s}
%s`, &code, strings.Join(all[:len(all)/2], ", "), &nodes)
}

func TestTangledMetadata(t *testing.T) {
	for seed := range uint64(25) {
		input := tangle(seed)
		for _, f := range forms {
			t.Run(fmt.Sprint(seed, f.name), func(t *testing.T) {
				module := f.compile(t, input, 1)
				testtool.Validate(t, bytesOf(module))
				checkForwards(t, parseListing(textOf(module)))
				if !bytes.Equal(bytesOf(module), bytesOf(f.compile(t, input, 4))) {
					t.Error("four workers give another module than one")
				}
			})
		}
	}
}
