package adapt_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// check is code that computes %r of a type, and what that must be in each lane. It can use %lane, and %slot for a result
// in memory. Its instructions are separated by semicolons; names that end in a dot get its number.
type check struct {
	t, code string
	want    func(lane int) string
}

// calls reads lines of the form "TYPE CALLEE(ARGUMENTS) = RESULT". Floats need only be near if the result starts with ~.
func calls(prefix, lines string) (checks []check) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " = ")
		t, call, _ := strings.Cut(call, " ")
		checks = append(checks, check{t, fmt.Sprintf("%%r. = call %s @%s%s", t, prefix, call), func(int) string { return want }})
	}
	return checks
}

func byLane[N int | int64 | uint32 | uint64 | bool](t, code string, want func(lane int) N) check {
	return check{t, code, func(lane int) string { return fmt.Sprint(want(lane)) }}
}

var (
	libraryCall = regexp.MustCompile(`call (\S+) @(__\w+)\(([^)]*)\)`)
	ownName     = regexp.MustCompile(`%\w+\.`)
	operand     = regexp.MustCompile(`(\w+) [^,]+`)
)

// runChecks runs one warp of a kernel in which each check that fails marks its own element of the buffer.
func runChecks(t *testing.T, triple, head string, lanes int, checks []check) {
	// The last check is wrong, and shows that the kernel ran.
	checks = append(checks, byLane("i32", "%r. = add i32 %lane, 1", func(lane int) int { return lane }))
	var code, tables strings.Builder
	declared := map[string]bool{}
	for i, c := range checks {
		wants := make([]string, lanes)
		for lane := range wants {
			wants[lane] = c.want(lane)
		}
		near, tableType, compare := strings.HasPrefix(wants[0], "~"), c.t, "%ok. = icmp eq "+c.t+" %r., %want."
		if c.t == "float" || c.t == "double" || c.t == "half" {
			tableType, compare = "double", "%wide. = fpext "+c.t+" %r. to double"
			if c.t == "double" {
				compare = "%wide. = bitcast double %r. to double"
			}
			tolerance := map[bool]string{true: "1.0e-3", false: "0.0"}[near]
			compare += "; %error. = fsub double %wide., %want.; %size. = call double @llvm.fabs.f64(double %error.); %ok. = fcmp ole double %size., " + tolerance
		}
		fmt.Fprintf(&tables, "@wants.%d = private addrspace(4) constant [%d x %s] [%[3]s %s]\n", i, lanes, tableType,
			strings.ReplaceAll(strings.Join(wants, ", "+tableType+" "), "~", ""))
		text := fmt.Sprintf("%s; %%at. = getelementptr %s, ptr addrspace(4) @wants.%d, i32 %%lane; %%want. = load %[2]s, ptr addrspace(4) %%at.; %[4]s; "+
			"%%mark. = getelementptr i32, ptr %%out, i32 %[3]d; %%bits. = select i1 %%ok., i32 0, i32 u0x3f800000; "+
			"atomicrmw or ptr %%mark., i32 %%bits. monotonic\n", c.code, tableType, i, compare)
		code.WriteString(ownName.ReplaceAllString(strings.ReplaceAll(text, "; ", "\n"), fmt.Sprint("${0}", i)))
		for _, call := range libraryCall.FindAllStringSubmatch(c.code, -1) {
			if !declared[call[2]] {
				declared[call[2]] = true
				fmt.Fprintf(&tables, "declare %s @%s(%s)\n", call[1], call[2], operand.ReplaceAllString(call[3], "$1"))
			}
		}
	}
	module := fmt.Sprintf("target triple = %q\n@tile = internal addrspace(3) global [2 x i32] undef, align 8\n%sdefine spir_kernel void @k(ptr %%out) !reqd_work_group_size !{i32 %d, i32 1, i32 1} {\n%s\n%sret void\n}",
		triple, &tables, lanes, head, &code)
	words, err := llspv.Compile(t.Context(), []byte(module), llspv.Options{Triple: "spirv64"})
	if err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, words)
	count := (len(checks) + lanes - 1) / lanes * lanes
	args := append([]string{testtool.TempFile(t, "k.spv", words), "k"}, slices.Repeat([]string{"0"}, count)...)
	marks := strings.Fields(testtool.Run(t, testtool.OpenCLHost(t), args...))
	for i, c := range checks {
		if (marks[i] != "0") != (i == len(checks)-1) {
			t.Errorf("%s: not %s in lane 0, or wrong in another", c.code, c.want(0))
		}
	}
}
