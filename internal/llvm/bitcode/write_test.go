package bitcode_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

func write(t *testing.T, b *ir.Builder, workers int) (module []byte) {
	lli.Must(t, func() { module = bitcode.Write(b.Module, workers) })
	return module
}

var beside = regexp.MustCompile(`(?m)^(;|source_filename|target datalayout|declare .*@llvm\.|attributes #).*\n| #\d+`)

// understood is what LLVM makes of a module, without what may differ between the writers: the names of values,
// and the order in which intrinsics are declared.
func understood(t *testing.T, module []byte) (text string, attributes []string) {
	if !bitcode.Is(module) {
		module = testtool.Command{Name: "llvm-as-22", Stdin: module}.Run(t)
	}
	text = string(testtool.Command{Name: "opt-22", Args: []string{"-S", "-discard-value-names"}, Stdin: module}.Run(t))
	for line := range strings.Lines(text) {
		if _, group, ok := strings.Cut(line, " = {"); ok && strings.HasPrefix(line, "attributes") {
			// LLVM 22 says this of all old bitcode.
			attributes = append(attributes, strings.Replace(group, ", target_mem0: none, target_mem1: none", "", 1))
		}
	}
	slices.Sort(attributes)
	return strings.Join(strings.FieldsFunc(beside.ReplaceAllString(text, ""), func(r rune) bool { return r == '\n' }), "\n"), attributes
}

func expectSame(t *testing.T, what string, got, want []byte) {
	t.Helper()
	gotText, gotAttributes := understood(t, got)
	wantText, wantAttributes := understood(t, want)
	gotLines, wantLines := append(strings.Split(gotText, "\n"), gotAttributes...), append(strings.Split(wantText, "\n"), wantAttributes...)
	for i := range max(len(gotLines), len(wantLines)) {
		if got, want := gotLines[min(i, len(gotLines)-1)], wantLines[min(i, len(wantLines)-1)]; got != want {
			t.Fatalf("%s has\n%s\nin place of\n%s", what, got, want)
		}
	}
}

// checkWriters has LLVM compare the two writers, and returns the bitcode.
func checkWriters(t *testing.T, source string, versions ...int) []byte {
	text, module := []byte(lli.Read(t, source).Print()), write(t, lli.Read(t, source), 1)
	expectSame(t, "the bitcode", module, text)
	lli.Verify(t, text, versions...)
	lli.Verify(t, module, versions...)
	if !bytes.Equal(write(t, lli.Read(t, source), 3), module) {
		t.Error("three workers write other bytes than one")
	}
	return module
}

// The file has all that the IR holds, and nothing else, so it must come back whole.
func TestWritersLoseNothing(t *testing.T) {
	source, err := os.ReadFile("testdata/everything.ll")
	if err != nil {
		t.Fatal(err)
	}
	module := checkWriters(t, string(source), 16, 19, 23)
	expectSame(t, "the bitcode", module, source)
	listing := string(testtool.Command{Name: "llvm-dis-22", Stdin: module}.Run(t))
	for _, name := range []string{"%sum = add", "\nloop:", `%"a b" = `} {
		if !strings.Contains(listing, name) {
			t.Errorf("the bitcode lacks the name in %q", name)
		}
	}
}

func TestWritersOnClangsOutput(t *testing.T) {
	for _, source := range []string{"data.cl -O0", "handles.cl -O2", "classes.clcpp -O2"} {
		flags := strings.Fields("--target=spir64 -w -g -S -emit-llvm -o - ../../driver/pipeline/testdata/" + source)
		checkWriters(t, testtool.Run(t, "clang-22", flags...), 16, 19)
	}
}

func TestWritersOnRandomCode(t *testing.T) {
	for seed := range 3 {
		checkWriters(t, testtool.Run(t, "llvm-stress-22", "-size=300", fmt.Sprint("-seed=", seed)))
	}
}

func TestIntrinsicsGetTheirOldForms(t *testing.T) {
	printed := lli.Read(t, `define void @f(ptr addrspace(1) %p, <2 x ptr> %ps, <2 x i1> %m, <2 x float> %v, i8 %n) {
		%a = alloca i32
		call void @llvm.lifetime.start(ptr %a)
		call void @llvm.memcpy(ptr align 4 %a, ptr addrspace(1) align 2 %p, i64 4, i1 false)
		%l = call <2 x float> @llvm.masked.load(ptr addrspace(1) align 8 %p, <2 x i1> %m, <2 x float> %v)
		call void @llvm.masked.scatter(<2 x float> %v, <2 x ptr> align 4 %ps, <2 x i1> %m)
		%o = call {i8, i1} @llvm.umul.with.overflow(i8 %n, i8 %n)
		%r = call float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %v)
		%s = call <2 x i16> @llvm.fptosi.sat(<2 x float> %v)
		%w = call <2 x float> @llvm.powi(<2 x float> %v, i32 3)
		ret void
	}`).Print()
	for _, want := range []string{"lifetime.start.p0(i64 -1, ptr %a)", "memcpy.p0.p1.i64(ptr align 4 %a, ptr addrspace(1) align 2 %p,",
		"masked.load.v2f32.p1(ptr addrspace(1) %p, i32 8,", "masked.scatter.v2f32.v2p0(<2 x float> %v, <2 x ptr> %ps, i32 4,",
		"umul.with.overflow.i8(", "vector.reduce.fadd.v2f32(", "fptosi.sat.v2i16.v2f32(", "powi.v2f32.i32("} {
		if !strings.Contains(printed, "@llvm."+want) {
			t.Errorf("no call of llvm.%s in\n%s", want, printed)
		}
	}
	lli.Verify(t, []byte(printed), 16)
}

func TestWritersSpellOutConstruct(t *testing.T) {
	const source = `define {i32, <2 x i32>} @f(i32 %x, i32 %y) {
		%v0 = insertelement <2 x i32> poison, i32 %x, i32 0
		%v = insertelement <2 x i32> %v0, i32 %y, i32 1
		%s0 = insertvalue {i32, <2 x i32>} poison, i32 %y, 0
		%s = insertvalue {i32, <2 x i32>} %s0, <2 x i32> %v, 1
		ret {i32, <2 x i32>} %s
	}`
	b := lli.Read(t, "define {i32, <2 x i32>} @f(i32 %x, i32 %y) {\nret {i32, <2 x i32>} poison\n}")
	f := b.Funcs[0]
	b.Before(f, f.Order[0], func() {
		joined := b.Join(f.Result, f.Params[1], b.Join(b.Vector(2, ir.I32), f.Params...))
		f.SetOperands(f.Terminator(f.Order[0]), joined)
	})
	expectSame(t, "the text", []byte(b.Print()), []byte(source))
	expectSame(t, "the bitcode", write(t, b, 1), []byte(source))
}

func TestPrintedCallKeepsItsConvention(t *testing.T) {
	const call = "call spir_kernel void @k(i8 signext 1) convergent"
	printed := lli.Read(t, "declare spir_kernel void @k(i8 signext) convergent\ndefine void @f() {\n"+call+"\nret void\n}").Print()
	if !strings.Contains(printed, call) {
		t.Errorf("the call is changed in\n%s", printed)
	}
	lli.Verify(t, []byte(printed), 16, 19) // later ones allow no call of a kernel
}

func TestSharedConstantsStaySmall(t *testing.T) {
	b := lli.Read(t, "@g = global i8 1")
	g := b.Globals[0]
	for range 30 {
		g.Type = b.Array(2, g.Type)
		g.Init = b.Aggregate(g.Type, []ir.Value{g.Init, g.Init})
	}
	if err := diag.Catch(func() { b.Print() }); err == nil || !strings.Contains(err.Message, "nested constant") {
		t.Errorf("the text of a billion bytes gives the error %v", err)
	}
	if module := write(t, b, 1); len(module) > 2000 {
		t.Errorf("the bitcode has %d bytes", len(module))
	}
}
