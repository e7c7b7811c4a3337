package main

import (
	"slices"
	"testing"
)

func TestArgumentFilesAreSplit(t *testing.T) {
	for _, c := range []struct {
		split func(string) []string
		text  string
		want  []string
	}{
		{splitUnix, "\uFEFF a\tb\r\nc ", []string{"a", "b", "c"}},
		{splitUnix, `a\ b 'c "d'e "f\"g" "" h\`, []string{"a b", `c "de`, `f"g`, "", `h\`}},
		{splitWindows, `C:\a\\b "c d\\" it's e\"f "g""h" "" i\\\"j`, []string{`C:\a\\b`, `c d\`, "it's", `e"f`, `g"h`, "", `i\"j`}},
		{splitWindows, "\xff\xfea\x00 \x00\xe9\x00", []string{"a", "é"}},
		{splitWindows, "\xfe\xff\x00a\x00 \x00\xe9", []string{"a", "é"}},
	} {
		if got := c.split(decodeText([]byte(c.text))); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}
