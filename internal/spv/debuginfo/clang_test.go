package debuginfo_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

func clang(t *testing.T, flags ...string) string {
	return testtool.Run(t, "clang-22", append(flags, "--target=spirv64", "-cl-std=clc++2021", "-g", "-gdwarf-5", "-gembed-source",
		"-fdebug-macro", "-emit-llvm", "-o", "-", "testdata/grid.clcpp")...)
}

func TestCodeIsUnchanged(t *testing.T) {
	for _, level := range []string{"-O0", "-O2"} {
		input := clang(t, "-S", level)
		path := testtool.TempFile(t, "grid.ll", []byte(input))
		want := lines.valid(t, testtool.Run(t, "opt-22", "-S", "--strip-debug", path)).code()
		for _, f := range forms {
			if got := f.valid(t, input).code(); got != want {
				t.Errorf("%s %s: the code is\n%s\nand without debug information\n%s", level, f.name, got, want)
			}
		}
	}
}

func TestBitcodeGivesTheSame(t *testing.T) {
	bitcode := clang(t, "-c", "-O2")
	path := testtool.TempFile(t, "grid.bc", []byte(bitcode))
	text := testtool.Run(t, "llvm-dis-22", path, "-o", "-")
	for _, f := range forms {
		if !bytes.Equal(bytesOf(f.compile(t, bitcode, 3)), bytesOf(f.compile(t, text, 1))) {
			t.Errorf("%s: bitcode and its text give different modules", f.name)
		}
	}
}

func TestClass(t *testing.T) {
	const grid = "Grid<float, 4, geo::Holder, int, char>"
	input := clang(t, "-S", "-O0")
	l := cut.valid(t, input)
	want := grid + "{:Base{id:int tag:short} :Other{weight:float} cursor:Cursor{grid:*" + grid + "? at:int} " +
		"Count:q0 int cells:array[4]Cell=float wide:unsigned int tall:unsigned int}"
	class := l.byID[l.named(t, "DebugLocalVariable", "grid").operands[1]]
	if got := l.spell(class.id); got != want {
		t.Errorf("grid is\n%s, want\n%s", got, want)
	}
	if parent := l.byID[class.operands[5]]; parent.op != "DebugLexicalBlock" || l.value(parent.operands[4]) != "geo" {
		t.Errorf("the class is declared in %v, want the namespace geo", parent)
	}
	if method := l.named(t, "DebugFunctionDeclaration", "unused"); method.operands[5] != class.id {
		t.Errorf("the method's parent is %s, want %s", method.operands[5], class.id)
	}
	if tall := l.named(t, "DebugTypeMember", "tall"); l.value(tall.operands[5]) != "387" || l.value(tall.operands[6]) != "5" {
		t.Errorf("the bit field has offset %s and size %s, want 387 and 5", l.value(tall.operands[5]), l.value(tall.operands[6]))
	}
	if count := l.named(t, "DebugTypeMember", "Count"); l.value(count.operands[8]) != "4" {
		t.Errorf("the static constant is %s, want 4", l.value(count.operands[8]))
	}
	var parameters []string
	for _, template := range l.all("DebugTypeTemplate") {
		if template.operands[0] == class.id {
			for _, id := range template.operands[1:] {
				parameters = append(parameters, l.value(l.byID[id].operands[0])+"="+l.describeArgument(l.byID[id]))
			}
		}
	}
	if want := []string{"T=float", "N=int 4", "Box=geo::Holder", "Rest=int", "Rest=char"}; !slices.Equal(parameters, want) {
		t.Errorf("the template's parameters are %q, want %q", parameters, want)
	}
	if axis := l.named(t, "DebugTypeEnum", "Axis"); l.value(axis.operands[8]) != "18446744073709551615" || l.value(axis.operands[10]) != "4294967296" {
		t.Errorf("the 64-bit enumerators are %s and %s", l.value(axis.operands[8]), l.value(axis.operands[10]))
	}

	for _, f := range []form{forward, openCL} {
		l := f.valid(t, input)
		if !slices.Contains(l.named(t, "DebugTypeComposite", grid).operands, l.named(t, "DebugFunction", "unused").id) {
			t.Errorf("%s: the class does not list its method", f.name)
		}
		checkForwards(t, l)
	}
	if got := len(openCL.valid(t, input).all("DebugTypeInheritance")); got != 2 {
		t.Errorf("OpenCL.DebugInfo.100 has %d base classes, want 2", got)
	}
}

func (l *listing) describeArgument(parameter *instruction) string {
	if l.byID[parameter.operands[2]].op == "DebugInfoNone" {
		return l.spell(parameter.operands[1])
	}
	return l.spell(parameter.operands[1]) + " " + l.value(parameter.operands[2])
}
