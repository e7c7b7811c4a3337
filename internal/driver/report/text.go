package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/llspv/llspv/internal/base/diag"
)

// The colours are clang's.
const (
	bold    = "1"
	red     = "1;31"
	green   = "1;32"
	magenta = "1;35"
	cyan    = "1;36"
)

// Text is the diagnostic in the form of clang's: the place and message, the line with a caret, and notes.
func (d *Diagnostic) Text(color bool) string {
	paint := func(code, text string) string {
		if !color {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	heading := func(place, code, label string) string {
		return paint(bold, printable(place)+": ") + paint(code, label+": ")
	}
	code := red
	if d.Severity == Warning {
		code = magenta
	}
	text := heading(cmp.Or(d.Place.String(), "llspv"), code, string(d.Severity)) + paint(bold, printable(d.Summary())) + "\n"
	if d.excerpt != [2]string{} {
		before := printable(d.excerpt[0])
		text += before + printable(d.excerpt[1]) + "\n" + blank(before) + paint(green, "^") + "\n"
	}
	if d.Line != 0 && d.Function != "" && d.Kind == diag.Unsupported.String() {
		text += heading(d.File, cyan, "note") + "in function " + printable(d.Function) + "\n"
	}
	if d.Source.File != "" {
		text += heading(d.Source.String(), cyan, "note") + "compiled from here\n"
	}
	if d.Hint != "" {
		text += paint(cyan, "hint: ")
		for line := range strings.Lines(d.Hint) {
			text += printable(strings.TrimSuffix(line, "\n")) + "\n"
		}
	}
	return text
}

// Summary is the message, after the function where no line says where the error is.
func (d *Diagnostic) Summary() string {
	if d.Line == 0 && d.Function != "" {
		return "in function " + d.Function + ": " + d.Message
	}
	return d.Message
}

// excerpt shortens the two halves of a long line; an initializer can take megabytes.
func excerpt(before, after []byte) [2]string {
	const half = 100
	parts := [2]string{string(before[max(0, len(before)-half):]), string(after[:min(len(after), half)])}
	if len(before) > half {
		parts[0] = "..." + strings.ToValidUTF8(parts[0], "")
	}
	if len(after) > half {
		parts[1] = strings.ToValidUTF8(parts[1], "") + "..."
	}
	return parts
}

// printable escapes, as LLVM does, the bytes that a terminal would obey or could not show.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if r == '\t' || strconv.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			for i := range size {
				fmt.Fprintf(&out, `\%02X`, text[i])
			}
		}
		text = text[size:]
	}
	return out.String()
}

// blank is white space as wide as text.
func blank(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, text)
}
