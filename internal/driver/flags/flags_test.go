package flags

import (
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the flags in docs/command.md")

func TestSpellingsMeanTheSame(t *testing.T) {
	for _, lines := range [][]string{
		{"-mtriple=spirv32 a.ll -o b", "a.ll --mtriple spirv32 --o=b", "-o b -mtriple spirv32 -- a.ll"},
		{"", "-O3", "--strip --strip=false", "--spirv-tools-dis -spirv-tools-dis=0", "--time-passes --time-passes=FALSE", "-mcpu=generic -mattr="},
		{"-g", "--spv-emit-nonsemantic-debug-info=true", "--spirv-debug-info-version nonsemantic-shader-100"},
		{"--spirv-tools-dis", "--spirv-tools-dis -filetype=asm", "-filetype=asm --spirv-tools-dis"},
		{"--spirv-ext=all,-SPV_KHR_bfloat16", "--spirv-ext=+all --spirv-ext -SPV_KHR_bfloat16"},
		{"--color a.ll", "--color=always a.ll"},
	} {
		first, _ := Parse("llspv", strings.Fields(lines[0]))
		for _, line := range lines {
			if got, err := Parse("llspv", strings.Fields(line)); err != nil || !reflect.DeepEqual(got, first) {
				t.Errorf("%q gives %+v and the error %v; want %+v", line, got, err, first)
			}
		}
	}
}

func TestEveryNameIsUsedOnce(t *testing.T) {
	var names []string
	for _, group := range &Groups {
		for _, f := range group.Flags {
			names = append(names, f.Names...)
			if (f.toggle == nil) == (f.set == nil) || (f.set == nil) != (f.Value == "") {
				t.Errorf("%s needs a toggle, or else a value and a setter", f.Usage())
			}
		}
	}
	for _, refused := range &Refused {
		names = append(names, refused.Names...)
	}
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			t.Errorf("%s is in the tables twice", names[i])
		}
	}
}

func markdown() (text string) {
	code := func(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }
	row := func(left, right string) string {
		return "| " + strings.ReplaceAll(left, "|", `\|`) + " | " + right + " |\n"
	}
	for _, group := range &Groups {
		text += "### " + group.Title + "\n\n| Flag | Meaning |\n|---|---|\n"
		for _, f := range group.Flags {
			text += row(code(f.Spellings()), f.Help)
		}
		text += "\n"
	}
	text += "### Refused\n\n| Flag | Why |\n|---|---|\n"
	for _, refused := range &Refused {
		var spellings []string
		for _, name := range refused.Names {
			spellings = append(spellings, Dashed(name))
		}
		text += row(code(spellings), refused.Reason+".")
	}
	return text
}

func TestDocsListTheFlags(t *testing.T) {
	const page, start, end = "../../../docs/command.md", "<!-- flags:start -->\n", "<!-- flags:end -->"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(string(text), start)
	_, tail, _ := strings.Cut(rest, end)
	switch want := head + start + markdown() + end + tail; {
	case *update:
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	case string(text) != want:
		t.Error("the flags in docs/command.md are out of date; run: go test ./internal/driver/flags -update")
	}
}
