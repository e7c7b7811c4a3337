package pipeline_test

import (
	"fmt"
	"strings"
	"sync"

	"github.com/llspv/llspv/internal/spirv"
)

func enumerantsOf(kind spirv.Kind) func() []*spirv.Enumerant {
	return sync.OnceValue(func() (all []*spirv.Enumerant) {
		for value := range uint32(7000) {
			if e := kind.Enumerant(value); e != nil {
				all = append(all, e)
			}
		}
		return all
	})
}

var decorations, modes, builtIns = enumerantsOf(spirv.KindDecoration), enumerantsOf(spirv.KindExecutionMode), enumerantsOf(spirv.KindBuiltIn)

// enumerant is one with its operands, as metadata has them. The first few, which are the core's, come up most.
func (r dice) enumerant(list []*spirv.Enumerant) string {
	e := pick(r, list)
	if r.oneIn(2) {
		e = pick(r, list[:45])
	}
	text := fmt.Sprint("i32 ", e.Value)
	for _, parameter := range e.Parameters {
		switch parameter.Kind {
		case spirv.KindLiteralString:
			text += `, !"text"`
		case spirv.KindLiteralFloat:
			text += ", float 1.0"
		case spirv.KindBuiltIn:
			text += fmt.Sprint(", i32 ", pick(r, builtIns()).Value)
		default:
			text += ", i32 " + pick(r, []string{r.number(), r.number(), "16", "32"})
		}
	}
	return text
}

// decorated is an attachment with those decorations and perhaps one more.
func (r dice) decorated(oneIn int, list ...string) string {
	if r.oneIn(oneIn) {
		list = append(list, r.enumerant(decorations()))
	}
	if len(list) == 0 {
		return ""
	}
	return ", !spirv.Decorations !{!{" + strings.Join(list, "}, !{") + "}}"
}

// variable declares a global, and gives the code that uses it.
func (r dice) variable(name string, shader bool) (declaration, use string) {
	t := pick(r, []string{"float", "i32", "<4 x float>", "<3 x i32>", "[2 x float]", "[1 x i32]", "<3 x double>", r.anyType()})
	space, head, needed := pick(r, []int{1, 2, 3, 7}), "global "+t+" zeroinitializer", []string{}
	if shader {
		space = pick(r, []int{3, 7, 7, 7, 8, 8, 8, 10, 11, 12, 13})
	}
	switch {
	case space == 11 || space == 12:
		needed = append(needed, "i32 34, i32 0", "i32 33, i32 "+r.number())
	case space != 7 && space != 8:
	case r.oneIn(2):
		needed = append(needed, fmt.Sprint("i32 11, i32 ", pick(r, builtIns()[:pick(r, []int{42, len(builtIns())})]).Value))
	case shader:
		needed = append(needed, "i32 30, i32 "+r.number())
		if r.oneIn(4) {
			needed = append(needed, fmt.Sprint("i32 31, i32 ", r.IntN(4)))
		}
	}
	head = fmt.Sprintf("addrspace(%d) %s", space, head)
	if space >= 7 && space != 10 {
		head = "external " + strings.TrimSuffix(head, " zeroinitializer")
	}
	use = fmt.Sprintf("  %%%s = load volatile %s, ptr addrspace(%d) @%[1]s%[4]s\n", name, t, space, r.decorated(12))
	if space == 8 || space == 11 || space == 3 {
		use += fmt.Sprintf("  store %s %%%s, ptr addrspace(%d) @%[2]s\n", t, name, space)
	}
	return fmt.Sprintf("@%s = %s%s\n", name, head, r.decorated(3, needed...)), use
}

// varyDeclarations tries variables, decorations and execution modes on one target.
func varyDeclarations(o *oracle, r dice) {
	shader := !r.oneIn(3)
	flags := r.flags(shader)
	for range 16 {
		var text, body strings.Builder
		for _, name := range []string{"a", "b"}[:r.IntN(3)] {
			declaration, use := r.variable(name, shader)
			text.WriteString(declaration)
			body.WriteString(use)
		}
		head := "spir_kernel void @main(ptr addrspace(1) %data, float %x) !spirv.ParameterDecorations !{!{" + strings.TrimPrefix(r.decorated(6), ", !spirv.Decorations !{")
		head = strings.TrimSuffix(head, "}") + "}, !{}}"
		if shader {
			head = fmt.Sprintf(`void @main() "hlsl.shader"=%q "hlsl.numthreads"="2,1,1"`, pick(r, []string{"compute", "vertex", "pixel", "pixel"}))
			text.WriteString("@data = internal addrspace(10) global float 1.0\n")
			body.WriteString("  %x = load volatile float, ptr addrspace(10) @data\n")
		}
		fmt.Fprintf(&text, "define %s%s {\n  %%own = alloca i32%s\n%s  %%sum = fadd float %%x, %%x%s\n  %%n = fptosi float %%sum to i32%s\n  store volatile i32 %%n, ptr %%own\n  ret void\n}\n",
			head, strings.TrimPrefix(r.decorated(12), ","), r.decorated(10), &body, r.decorated(10), r.decorated(10))
		text.WriteString([...]string{"!spirv.ExecutionMode = !{!0}\n", "!spirv.ExecutionMode = !{!0, !1}\n", "!spirv.MemoryModel = !{!2}\n", "", "", ""}[r.IntN(6)])
		fmt.Fprintf(&text, "!0 = !{ptr @main, %s}\n!1 = !{ptr @main, %s}\n!2 = !{i32 0, i32 3}\n", r.enumerant(modes()), r.enumerant(modes()))
		o.try([]byte(text.String()), flags)
	}
}
