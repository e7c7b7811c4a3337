package pipeline_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/testtool"
)

// pointerCalls is a module whose functions pass pointers to one another, and use some of them. last ends its last function.
func pointerCalls(seed uint64, last string) []byte {
	const functions = 12
	r := dice{rand.New(rand.NewPCG(seed, 0))}
	text := "target triple = \"spirv64\"\n@table = addrspace(2) constant i32 7\n"
	for f := range functions {
		text += fmt.Sprintf("define %s spir_func ptr @f%d(ptr %%p0, ptr %%p1, i1 %%c) {\n", pick(r, []string{"", "", "internal"}), f)
		count := 2
		for ; !r.oneIn(6); count++ {
			a, b := r.IntN(count), r.IntN(count)
			text += fmt.Sprintf("%%p%d = ", count) + pick(r, []string{
				fmt.Sprintf("getelementptr i8, ptr %%p%d, i64 8", a),
				fmt.Sprintf("select i1 %%c, ptr %%p%d, ptr %%p%d", a, b),
				fmt.Sprintf("call spir_func ptr @f%d(ptr %%p%d, ptr %%p%d, i1 %%c)", r.IntN(min(f+2, functions)), a, b),
			}) + "\n"
		}
		for p := range count {
			if !r.oneIn(4) {
				text += fmt.Sprintf("store %s zeroinitializer, ptr %%p%d\n", pick(r, []string{"i8", "i32", "double", "<4 x float>"}), p)
			}
		}
		if f == functions-1 {
			text = strings.Replace(text, fmt.Sprintf("internal spir_func ptr @f%d(", f), fmt.Sprintf("spir_func ptr @f%d(", f), 1) + last + "\n"
		}
		text += pick(r, []string{fmt.Sprintf("ret ptr %%p%d\n}\n", r.IntN(count)), "%r = getelementptr i16, ptr %p0, i64 1\nret ptr %r\n}\n"})
	}
	return []byte(text)
}

// TestWritingEarlyChangesNothing compares with a compile whose checks make all functions wait, also where a late one upsets the shortcut.
func TestWritingEarlyChangesNothing(t *testing.T) {
	command, err := flags.ParseLibrary([]string{"--spirv-ext=+SPV_INTEL_function_pointers"})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(200) {
		last := [...]string{"", "", "call void @llvm.trap()", "store ptr @f0, ptr %p0", "%bad = load i32, ptr addrspace(99) null",
			"%cast = addrspacecast ptr addrspace(2) @table to ptr addrspace(4)\n%n = load i32, ptr addrspace(4) %cast"}[seed%6]
		input := pointerCalls(seed, last)
		want, wantFailure := compile(t, input, pipeline.Options{Options: command.Options.Options, VerifyEach: true})
		if (wantFailure != nil) != strings.HasPrefix(last, "%bad") {
			t.Fatalf("the error is %v for\n%s", wantFailure, input)
		}
		for _, workers := range []int{1, 3} {
			if got, failure := compile(t, input, pipeline.Options{Options: command.Options.Options, Workers: workers}); !bytes.Equal(got, want) || fmt.Sprint(failure) != fmt.Sprint(wantFailure) {
				t.Fatalf("%d workers give another module or error (%v) for\n%s", workers, failure, input)
			}
		}
	}
}

// TestLongBodiesEndWhereTheyDo has text long enough for workers to look for the ends, with braces and quotes at many places.
func TestLongBodiesEndWhereTheyDo(t *testing.T) {
	var plain, padded strings.Builder
	for f := range 70 {
		head := fmt.Sprintf("define spir_func i32 @f%d({ i32, i32 } %%pair) {\n", f)
		tail := fmt.Sprintf("%%\"}%d\" = extractvalue { i32, i32 } %%pair, 1\nret i32 %%\"}%[1]d\"\n}\n", f)
		blank := strings.Repeat(" ", 32<<10-f)
		plain.WriteString(head + tail)
		padded.WriteString(head + blank + "; } \"\n/* } */" + blank + tail)
	}
	options := pipeline.Options{Workers: 2}
	options.Triple = "spirv64"
	if !bytes.Equal(mustCompile(t, []byte(padded.String()), options), mustCompile(t, []byte(plain.String()), options)) {
		t.Error("blanks and comments change the module")
	}
}

// TestLongInstructionsAmongShortOnes has a switch whose header looks like an id, and whose cases look like anything.
func TestLongInstructionsAmongShortOnes(t *testing.T) {
	const cases = 16383
	var text strings.Builder
	text.WriteString("target triple = \"spirv64\"\ndefine spir_func i32 @f(i32 %n) {\n%m = add i32 %n, 77\nswitch i32 %m, label %end [\n")
	for i := range uint32(cases) {
		fmt.Fprintf(&text, "i32 %d, label %%end\n", int32(i<<18))
	}
	text.WriteString("]\nend:\n%r = mul i32 %m, 99\nret i32 %r\n}\n")
	module := mustCompile(t, []byte(text.String()), pipeline.Options{})
	testtool.Validate(t, module)
	lifted := string(mustLift(t, module, true, 1))
	for _, want := range []string{", 77\n", ", 99\n", fmt.Sprintf("i32 %d, label", -2<<18)} {
		if !strings.Contains(lifted, want) {
			t.Errorf("the module lacks %q", want)
		}
	}
}
