package llspv

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/report"
)

// Error says why a compile failed, and where.
type Error struct {
	Kind ErrorKind
	// Line and Column are the position in text input, from 1, with columns counted in bytes.
	// They are zero for bitcode, and for an error about the input as a whole.
	Line, Column int
	// Function is the one that holds the error, if any does.
	Function string
	Message  string
	// Hint is what can be done about it, or empty.
	Hint string
	// Source is the position in the source language, where the input has debug information.
	Source SourcePosition
	// File is the name of the input of [Link] that holds the error, as "archive(member)" in an archive.
	File string
}

func newError(kind diag.Kind, d *report.Diagnostic) *Error {
	return &Error{Kind: kinds[kind], File: d.File, Line: d.Line, Column: d.Column, Function: d.Function,
		Message: d.Message, Hint: d.Hint, Source: SourcePosition(d.Source)}
}

// Error is the position and the message, without the hint.
func (e *Error) Error() string {
	d := report.Diagnostic{Place: report.Place{File: e.File, Line: e.Line, Column: e.Column}, Function: e.Function, Message: e.Message}
	if e.Line == 0 && e.File == "" {
		return d.Summary()
	}
	return d.Place.String() + ": " + d.Summary()
}

// SourcePosition is a position in a source file. What is not known is zero.
type SourcePosition struct {
	File         string
	Line, Column int
}

// ErrorKind says whose fault an [Error] is.
type ErrorKind int

const (
	BadOptions   ErrorKind = iota + 1 // the Options are not valid
	InvalidInput                      // the input is not valid LLVM IR or SPIR-V
	Unsupported                       // the target, with these options, cannot express the input
	OverLimit                         // the input is past one of the documented limits
	Internal                          // a bug in llspv
)

var kinds = [...]ErrorKind{diag.Invalid: InvalidInput, diag.Unsupported: Unsupported, diag.OverLimit: OverLimit, diag.Bug: Internal}
