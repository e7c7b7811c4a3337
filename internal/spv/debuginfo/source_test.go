package debuginfo_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestLongSourceText(t *testing.T) {
	text := strings.Repeat("// ünïcödé\n", 50_000)
	input := strings.Replace(program("%a = alloca i32\nstore volatile i32 0, ptr %a, !dbg !DILocation(line: 50000, column: 4, scope: !3)", ""),
		`directory: "/src"`, fmt.Sprintf(`directory: "/src", source: "%s"`, strings.ReplaceAll(text, "\n", `\0A`)), 1)
	for f, op := range map[form]string{cut: "DebugSource", lines: "OpSource"} {
		l := f.valid(t, strings.NewReplacer("spirv64", "spirv-unknown-vulkan1.3-library", "spir_kernel", "", "ptr addrspace(1) %p, i32 %n", "").Replace(input))
		var got string
		for _, in := range append(l.all(op), l.all(op+"Continued")...) {
			got += l.value(in.operands[len(in.operands)-1])
		}
		if got != strings.ReplaceAll(text, "\n", `\n`) {
			t.Errorf("%s: the text of %d bytes came out changed, as %d", f.name, len(text), len(got))
		}
	}
	openCL.valid(t, input)
}

func TestPlacesOutsideTheText(t *testing.T) {
	for _, c := range []struct {
		line, column int
		hasText      bool
	}{{1, 0, true}, {1, 4, true}, {1, 5, false}, {2, 5, true}, {2, 6, false}, {3, 1, false}} {
		body := fmt.Sprintf("store i32 0, ptr addrspace(1) %%p, !dbg !DILocation(line: %d, column: %d, scope: !3)", c.line, c.column)
		l := cut.valid(t, strings.Replace(program(body, ""), `directory: "/src"`, `directory: "/src", source: "abc\0Adefg\0A"`, 1))
		line := l.all("DebugLine")[0]
		source := l.byID[line.operands[0]]
		if l.value(line.operands[1]) != fmt.Sprint(c.line) || l.value(line.operands[3]) != fmt.Sprint(c.column) ||
			l.value(source.operands[0]) != "/src/f.cl" || len(source.operands) == 2 != c.hasText {
			t.Errorf("%d:%d became %v in %v", c.line, c.column, line, source)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, c := range [][3]string{{"/src", "f.cl", "/src/f.cl"}, {"/src/", "a/f.cl", "/src/a/f.cl"}, {"/src", "/inc/f.h", "/inc/f.h"},
		{"", "f.cl", "f.cl"}, {"D:/src", "C:/f.cl", "C:/f.cl"}} {
		l := lines.valid(t, strings.Replace(program("", ""), `"f.cl", directory: "/src"`, fmt.Sprintf("%q, directory: %q", c[1], c[0]), 1))
		if got := l.value(l.all("OpLine")[0].operands[0]); got != c[2] {
			t.Errorf("%q in %q is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
