package report

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
)

func TestText(t *testing.T) {
	long := strings.Repeat("é", 500)
	// The error is at the X, or else at the end.
	for input, want := range map[string]string{
		"a\r\n\tb X c\r\nd": "f:2:4: error: bad\n\tb X c\n\t  ^\n",
		"\uFEFFX":           "f:1:1: error: bad\nX\n^\n",
		"ab":                "f:1:3: error: bad\nab\n  ^\n",
		"ab\n":              "f:2:1: error: bad\n",
		"é\x1b[2J\xffX":     "f:1:8: error: bad\né\\1B[2J\\FFX\n          ^\n",
		long + " X" + long:  "f:1:1002: error: bad\n..." + long[:98] + " X" + long[:98] + "...\n" + strings.Repeat(" ", 53) + "^\n",
		"BC\xC0\xDE X":      "f: error: in function k: bad\n",
	} {
		err := &diag.Error{Pos: diag.At(strings.Index(input+"X", "X")), Message: "bad", Function: "k"}
		if got := Locate("f", []byte(input), err).Text(false); got != want {
			t.Errorf("%q gives\n%swant\n%s", input, got, want)
		}
	}
}

func TestNotes(t *testing.T) {
	err := &diag.Error{Kind: diag.Unsupported, Message: "no <\"a\nb\">", Hint: "try\nthis", Source: diag.Place{File: "k.cl", Line: 3}}
	d := Locate("f", nil, err)
	if got, want := d.Text(false), "f: error: no <\"a\\0Ab\">\nk.cl:3: note: compiled from here\nhint: try\nthis\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	const want = `{"severity":"error","kind":"unsupported","file":"f","message":"no <\"a\nb\">","hint":"try\nthis","source":{"file":"k.cl","line":3}}` + "\n"
	if got := d.JSON(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
