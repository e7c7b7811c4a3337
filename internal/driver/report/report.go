// Package report places an error in its input, and shows it to a person or a tool.
package report

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/spirv"
)

// Place is a position in a file. Lines and columns start at 1, and columns count bytes.
type Place struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// String is file:line:column, without the parts that are not known.
func (p Place) String() string {
	text := p.File
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			text += ":" + strconv.Itoa(p.Column)
		}
	}
	return strings.TrimPrefix(text, ":")
}

// Severity says whether a diagnostic stops the compile.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// The kinds of diagnostic that are not about the input's content.
const (
	KindUsage = "usage"
	KindFile  = "file"
)

// Diagnostic is one message. It holds nothing of the input's memory.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Kind     string   `json:"kind"`
	Place
	Function string `json:"function,omitempty"`
	Message  string `json:"message"`
	Hint     string `json:"hint,omitempty"`
	Source   Place  `json:"source,omitzero"`

	// excerpt is the part of the line around the position: what is before it, and the rest.
	excerpt [2]string
}

// Locate turns an error in input, which is called file, into a diagnostic.
func Locate(file string, input []byte, err *diag.Error) *Diagnostic {
	d := &Diagnostic{Severity: Error, Kind: err.Kind.String(), Place: Place{File: file}, Function: strings.Clone(err.Function),
		Message: err.Message, Hint: err.Hint, Source: Place(err.Source)}
	d.Source.File = strings.Clone(d.Source.File)
	if err.Pos == 0 || bitcode.Is(input) {
		return d
	}
	if spirv.Is(input) {
		d.Message = "word " + strconv.Itoa(int(err.Pos-1)/4) + ": " + d.Message
		return d
	}
	offset := min(int(err.Pos-1), len(input))
	start := bytes.LastIndexByte(input[:offset], '\n') + 1
	before := input[start:offset]
	if start == 0 {
		before = bytes.TrimPrefix(before, []byte("\uFEFF"))
	}
	after, _, _ := bytes.Cut(input[offset:], []byte("\n"))
	d.Line, d.Column = 1+bytes.Count(input[:start], []byte("\n")), 1+len(before)
	d.excerpt = excerpt(before, bytes.TrimSuffix(after, []byte("\r")))
	return d
}

// AsWarning lowers the severity.
func (d *Diagnostic) AsWarning() *Diagnostic {
	d.Severity = Warning
	return d
}

// JSON is the diagnostic as one line.
func (d *Diagnostic) JSON() string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	encoder.Encode(d) // strings and integers always encode
	return line.String()
}
