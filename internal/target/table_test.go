package target_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/test/testtool"
	"github.com/rogpeppe/go-internal/txtar"
)

var (
	tableRow  = regexp.MustCompile("(?m)^\\| `(SPV_\\w+)`([^|]*)\\|[^|]*\\| ([^|]*) \\|$")
	spelled   = regexp.MustCompile("`(SPV_\\w*[^_])`")
	directive = regexp.MustCompile(`(?m)^; (\w+): (.*)`)
)

func page(t *testing.T) string {
	text, err := os.ReadFile("../../docs/extensions.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func samples(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/extensions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]string{"SPV_INTEL_long_composites": "; shows: OpConstantCompositeContinuedINTEL\n" +
		`@g = addrspace(1) global [70000 x i8] c"` + strings.Repeat("x", 70000) + `"`}
	for _, file := range archive.Files {
		byName[file.Name] = string(file.Data)
	}
	return byName
}

// sample is a use of one extension.
type sample struct {
	*testing.T
	ir, shows string
	options   llspv.Options
}

func newSample(t *testing.T, ir string) sample {
	s := sample{T: t, ir: ir, options: llspv.Options{Triple: "spirv64"}}
	for _, line := range directive.FindAllStringSubmatch(ir, -1) {
		if version, ok := strings.CutPrefix(line[2], "version "); ok {
			s.options.MaxVersion = version
		} else if line[1] == "with" {
			s.options.Extensions = []string{line[2]}
		} else {
			s.shows = line[2]
		}
	}
	if s.shows == "" {
		t.Fatal("there is no sample that says what it shows")
	}
	return s
}

func (s sample) compile(extensions string, validate bool) (string, error) {
	s.options.Extensions = append(s.options.Extensions, extensions)
	module, err := llspv.Compile(s.Context(), []byte(s.ir), s.options)
	if err != nil {
		return "", err
	}
	if validate {
		testtool.Validate(s, module)
	}
	s.options.Flags = []string{"-filetype=asm"}
	text, err := llspv.Compile(s.Context(), []byte(s.ir), s.options)
	return string(text), err
}

func TestTableOfExtensions(t *testing.T) {
	samples, rows := samples(t), tableRow.FindAllStringSubmatch(page(t), -1)
	if len(rows) != len(samples) {
		t.Errorf("the table has %d rows for %d samples", len(rows), len(samples))
	}
	for _, row := range rows {
		name, onlyNamed, validates, refused := row[1], strings.Contains(row[2], "*"), !strings.Contains(row[2], "†"), strings.HasPrefix(row[3], "refused")
		t.Run(name, func(t *testing.T) {
			s := newSample(t, samples[name])
			if text, err := s.compile("+"+name, validates); err != nil || !strings.Contains(text, `"`+name+`"`) || !strings.Contains(text, s.shows) {
				t.Errorf("when allowed, it should be declared and show %s: %v\n%.3000s", s.shows, err, text)
			}
			if text, err := s.compile("all", validates); err != nil || strings.Contains(text, s.shows) == onlyNamed {
				t.Errorf("under all, it should be used: %v; %v\n%.3000s", !onlyNamed, err, text)
			}
			switch text, err := s.compile("-"+name, true); {
			case refused && (err == nil || !strings.Contains(err.Error(), name)):
				t.Errorf("when forbidden, it should be refused by name: %v", err)
			case !refused && (err != nil || strings.Contains(text, name)):
				t.Errorf("when forbidden, it should be done without: %v\n%.3000s", err, text)
			}
		})
	}
}

func TestPageNamesKnownExtensions(t *testing.T) {
	for _, name := range spelled.FindAllStringSubmatch(page(t), -1) {
		if spirv.LookupExtension(name[1]) == 0 {
			t.Errorf("%s is no extension", name[1])
		}
	}
}
