// Package diag describes why a compile failed, and where.
//
// The readers and passes stop at their first error by calling Fail or one of its
// kin, which unwind by a panic. Catch turns that back into a value, and is the
// only place that recovers.
package diag

import (
	"fmt"
	"runtime/debug"
)

// Pos is a byte offset in the input, plus one. Zero is no position. Each of several inputs adds a base of its own,
// and that base alone stands for the input as a whole.
type Pos uint32

// At is the position of the input's byte at offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Kind says whose fault an error is.
type Kind uint8

const (
	Invalid     Kind = iota // the input is not valid LLVM IR
	Unsupported             // the target cannot express it
	OverLimit               // it is past a stated limit
	Cancelled               // the caller gave up
	Bug                     // ours
)

func (k Kind) String() string {
	return [...]string{"invalid", "unsupported", "limit", "cancelled", "bug"}[k]
}

// Place is a position in a named file. Lines and columns start at 1; zero is unknown.
type Place struct {
	File         string
	Line, Column int
}

// Error is one failed compile. Whoever knows more while it travels up fills in more.
type Error struct {
	Kind     Kind
	Pos      Pos
	Message  string
	Hint     string
	Function string
	Source   Place // in the source language, from debug information
	// Other is a second position, with whose place the message is to end.
	Other Pos
}

func (e *Error) Error() string { return e.Message }

// New makes an error for the caller to return, or to Raise.
func New(kind Kind, pos Pos, format string, args ...any) *Error {
	return &Error{Kind: kind, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// WithHint adds what the user can do about it.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// WithOther adds the second position.
func (e *Error) WithOther(pos Pos) *Error {
	e.Other = pos
	return e
}

// Raise unwinds to the nearest Catch.
func (e *Error) Raise() { panic(e) }

// Fail raises an error for input that is not valid IR.
func Fail(pos Pos, format string, args ...any) { New(Invalid, pos, format, args...).Raise() }

// Refuse raises an error for valid IR that the target cannot express.
func Refuse(pos Pos, format string, args ...any) { New(Unsupported, pos, format, args...).Raise() }

// Limit raises an error if count is above limit; what is the thing counted.
func Limit(pos Pos, what string, count, limit uint64) {
	if count > limit {
		New(OverLimit, pos, "%s is %d, past the limit of %d", what, count, limit).Raise()
	}
}

// Catch runs f and returns the error that it raised. Any other panic becomes an error of kind Bug.
func Catch(f func()) (err *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			err = New(Bug, 0, "internal error: %v", cause).
				WithHint("this is a bug in llspv; please report it with the input\n%s", debug.Stack())
		}
	}()
	f()
	return nil
}
