package builtin_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

var update = flag.Bool("update", false, "rewrite the lists in testdata of what each builtin becomes")

const goldenHead = `# What each builtin becomes. The arguments are a, b, c and so on; types and casts of pointers are left out.
# std is the extended instruction set, {x...} is x in every lane, and decorations follow an instruction after dots.
# To renew it: go test ./internal/pass/builtin -update. Then check each changed line against the specifications.
`

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	path, got := filepath.Join("testdata", name), goldenHead+got
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got == string(golden) {
		return
	}
	lines, want := strings.Split(got, "\n"), strings.Split(string(golden), "\n")
	at := 0
	for at < min(len(lines), len(want))-1 && lines[at] == want[at] {
		at++
	}
	t.Errorf("%s:%d is the first line that differs. If the change is right, run the test with -update.\n got: %s\nwant: %s", path, at+1, lines[at], want[at])
}

// TestConstantArguments lists the calls whose flags, orders and scopes become part of an instruction,
// and the builtins that are clang's own and not in its header.
func TestConstantArguments(t *testing.T) {
	var calls []string
	for _, flags := range []string{"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE", "CLK_IMAGE_MEM_FENCE", "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"} {
		for name := range strings.FieldsSeq("barrier sub_group_barrier mem_fence read_mem_fence write_mem_fence") {
			calls = append(calls, name+"("+flags+")")
		}
	}
	for order := range strings.FieldsSeq("relaxed acquire release acq_rel seq_cst") {
		calls = append(calls, "atomic_fetch_add_explicit(a, 1, memory_order_"+order+")",
			"atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_"+order+", memory_scope_device)")
	}
	for scope := range strings.FieldsSeq("work_item sub_group work_group device all_svm_devices") {
		calls = append(calls, "atomic_load_explicit(b, memory_order_acquire, memory_scope_"+scope+")",
			"work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_"+scope+")")
	}
	calls = append(calls, "atomic_store_explicit(a, 1, memory_order_release, memory_scope_work_group)",
		"atomic_compare_exchange_strong_explicit(a, c, 1, memory_order_acq_rel, memory_order_acquire, memory_scope_work_group)",
		"atomic_flag_test_and_set_explicit(a, memory_order_acquire, memory_scope_work_group)",
		"*c = get_global_id(1)", "*c = get_global_id(3)", "*c = get_local_size(3)", "*c = get_num_groups(3)",
		"*to_global(c) = 1", "*to_local(c) = 1", "*to_private(c) = 1", "read_pipe(d, c)", "write_pipe(e, c)",
		"*c = get_pipe_num_packets(d)", "*c = get_pipe_max_packets(e)")
	for _, scope := range []string{"", "work_group_", "sub_group_"} {
		calls = append(calls, fmt.Sprintf("%scommit_read_pipe(d, %[1]sreserve_read_pipe(d, 2))", scope),
			fmt.Sprintf("%scommit_write_pipe(e, %[1]sreserve_write_pipe(e, 2))", scope))
	}
	const params = "global atomic_int *a, local atomic_int *b, int *c, read_only pipe int d, write_only pipe int e"
	var source []byte
	for i, call := range calls {
		source = fmt.Appendf(source, "void f%d(%s) { %s; }\n", i, params, call)
	}
	input := testtool.Command{Name: clang, Args: []string{"--target=spir64", "-cl-std=CL2.0", "-O1", "-w", "-S", "-emit-llvm", "-x", "cl", "-", "-o", "-"}, Stdin: source}.Run(t)
	list := "# Here the parameters are " + params + ".\n"
	for i, formula := range formulasOf(string(compile(t, string(input), llspv.Options{}, "--spirv-tools-dis"))) {
		list += calls[i] + ": " + formula + "\n"
	}
	checkGolden(t, "opencl_constants.txt", list)
}
