package device

import (
	"fmt"
	"slices"
	"strings"
)

const cellWords = 8

// program is cases that run in one module. Its memory is three arrays of i64: operands, results and cells.
type program struct {
	cases     []Case
	pools     []operands // each once
	groupSize int
}

func newProgram(cases []Case) program {
	p := program{cases: cases, groupSize: 1}
	for _, c := range cases {
		if !slices.Contains(p.pools, c.operands) {
			p.pools = append(p.pools, c.operands)
		}
		if c.collective {
			p.groupSize = GroupSize
		}
	}
	return p
}

func (p program) memory() (operands, results, cells []uint64) {
	for _, pool := range p.pools {
		for _, pair := range pool {
			operands = append(operands, pair[:]...)
		}
	}
	return operands, make([]uint64, len(p.cases)*tries), make([]uint64, cellWords*tries)
}

// text defines @try, which runs every case on the operands at one index.
func (p program) text() string {
	var functions, try strings.Builder
	var declarations []string
	for i := range p.pools {
		for j, name := range []string{"a", "b"} {
			fmt.Fprintf(&try, "%%at.%s%d = getelementptr [%d x [2 x i64]], ptr addrspace(1) %%operands, i32 %[2]d, i32 %%index, i32 %[4]d\n"+
				"%%%[1]s%[2]d = load i64, ptr addrspace(1) %%at.%[1]s%[2]d\n", name, i, tries, j)
		}
	}
	for i, c := range p.cases {
		fmt.Fprintf(&functions, "define internal i64 @case%d(i64 %%wide.a, i64 %%wide.b, ptr addrspace(1) %%cell) convergent {\n%s%s",
			i, narrowed("a", c.from), narrowed("b", c.from))
		for line := range strings.SplitSeq(c.code, "; ") {
			if !strings.HasPrefix(line, "declare ") {
				functions.WriteString(line + "\n")
			} else if !slices.Contains(declarations, line) {
				declarations = append(declarations, line)
			}
		}
		fmt.Fprintf(&functions, "%%bits.r = bitcast %s %%r to %s\n%sret i64 %%wide.r\n}\n", c.to, integerLike(c.to),
			resized("zext", "wide.r", integerLike(c.to), "bits.r", "i64"))
		fmt.Fprintf(&try, `%%r%[1]d = call i64 @case%[1]d(i64 %%a%[2]d, i64 %%b%[2]d, ptr addrspace(1) %%cell)
%%at.r%[1]d = getelementptr [%[3]d x i64], ptr addrspace(1) %%results, i32 %[1]d, i32 %%index
store i64 %%r%[1]d, ptr addrspace(1) %%at.r%[1]d
`, i, slices.Index(p.pools, c.operands), tries)
	}
	return fmt.Sprintf(`%s
%s
define internal void @try(i32 %%index, ptr addrspace(1) %%operands, ptr addrspace(1) %%results, ptr addrspace(1) %%cells) convergent {
%%cell = getelementptr [%d x i64], ptr addrspace(1) %%cells, i32 %%index
%sret void
}
`, strings.Join(declarations, "\n"), &functions, cellWords, &try)
}

func integerLike(t string) string {
	return strings.NewReplacer("float", "i32", "double", "i64").Replace(t)
}

func resized(op, result, from, value, to string) string {
	if from == to {
		op = "bitcast"
	}
	return fmt.Sprintf("%%%s = %s %s %%%s to %s\n", result, op, from, value, to)
}

func narrowed(name, t string) string {
	return resized("trunc", "bits."+name, "i64", "wide."+name, integerLike(t)) + resized("bitcast", name, integerLike(t), "bits."+name, t)
}

// kernel has a work item for each index, and its three arrays in one buffer.
func (p program) kernel() string {
	operands, results, _ := p.memory()
	return "target triple = \"spirv64\"\n" + p.text() + fmt.Sprintf(`declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %%operands) {
  %%id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %%index = trunc i64 %%id to i32
  %%results = getelementptr i64, ptr addrspace(1) %%operands, i32 %d
  %%cells = getelementptr i64, ptr addrspace(1) %%results, i32 %d
  call void @try(i32 %%index, ptr addrspace(1) %%operands, ptr addrspace(1) %%results, ptr addrspace(1) %%cells)
  ret void
}`, len(operands), len(results))
}

// shader is one group that loops over the indices. Lavapipe is slow to compile what differs between invocations.
func (p program) shader() string {
	const buffer = `target("spirv.VulkanBuffer", [0 x i64], 12, 1)`
	first := "%first = add i32 0, 0\n"
	if p.groupSize > 1 {
		first = "%first = call i32 @llvm.spv.flattened.thread.id.in.group()\n"
	}
	for binding := range 3 {
		first += fmt.Sprintf(`%%h%[1]d = call %[2]s @llvm.spv.resource.handlefrombinding(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)
%%p%[1]d = call ptr addrspace(1) @llvm.spv.resource.getpointer(%[2]s %%h%[1]d, i32 0)
`, binding, buffer)
	}
	return strings.ReplaceAll(p.text()+fmt.Sprintf(`target triple = "spirv1.6-unknown-vulkan1.3-compute"
define void @main() convergent "hlsl.shader"="compute" "hlsl.numthreads"="%[1]d,1,1" {
entry:
  %[2]s
  br label %%loop
loop:
  %%index = phi i32 [%%first, %%entry], [%%next, %%loop]
  call void @try(i32 %%index, ptr addrspace(1) %%p0, ptr addrspace(1) %%p1, ptr addrspace(1) %%p2)
  %%next = add i32 %%index, %[1]d
  %%more = icmp ult i32 %%next, %[3]d
  br i1 %%more, label %%loop, label %%end
end:
  ret void
}`, p.groupSize, first, tries), "addrspace(1)", "addrspace(11)")
}
