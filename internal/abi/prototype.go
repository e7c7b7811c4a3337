package abi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// Prototype is what the mangled name of any function or variable says, in whatever scope.
type Prototype struct {
	// Path has the scopes, then the name.
	Path   []string
	Params []Param
	// IsFunction is set if the name goes on after the path, and Complete if all of Params could be read.
	IsFunction, Complete bool
	// spellable is set if Params hold all that the source said.
	spellable bool
}

// PrototypeOf reads a mangled name, unless that is of a special kind, such as a vtable's or an operator's.
func PrototypeOf(mangled string) (p Prototype, ok bool) {
	rest, ok := strings.CutPrefix(mangled, "_Z")
	if !ok {
		return p, false
	}
	for _, countsPrivate := range [...]bool{false, true} {
		d := demangler{rest: rest, countsPrivate: countsPrivate}
		path, hasResult := d.path()
		if path == nil {
			return p, false
		}
		p.Path, p.IsFunction = path, d.rest != ""
		if hasResult {
			d.typ(0)
		}
		p.Params, p.Complete = d.params(path[len(path)-1])
		p.spellable = !d.lossy
		if p.Complete {
			break
		}
	}
	return p, true
}

// path reads a name with its scopes, and reports whether a result type follows, as it does for a nested template.
func (d *demangler) path() (path []string, hasResult bool) {
	nested := d.accept("N")
	if nested {
		d.skipQualifiers()
	}
	if d.accept("St") {
		path = append(path, "std")
	}
	isStructor := false
	for {
		d.accept("L") // internal linkage
		switch {
		case path != nil && d.accept("I"):
			d.template, hasResult = d.templateArguments(0), !isStructor
			path[len(path)-1] += "<...>"
		case path != nil && len(d.rest) > 1 && (d.rest[0] == 'C' || d.rest[0] == 'D'):
			class, _, _ := strings.Cut(path[len(path)-1], "<")
			if d.rest[0] == 'D' {
				class = "~" + class
			}
			path, d.rest, isStructor, hasResult = append(path, class), d.rest[2:], true, false
		default:
			name, ok := d.sourceName()
			if !ok {
				return nil, false
			}
			path, hasResult = append(path, name), false
		}
		if !nested || d.accept("E") {
			return path, hasResult
		}
		d.seen = append(d.seen, Param{Class: strings.Join(path, "::")})
		if len(path) > maxNesting {
			return nil, false
		}
	}
}

func (d *demangler) skipQualifiers() {
	if d.accept("U") {
		d.sourceName()
	}
	d.rest = strings.TrimLeft(d.rest, qualifierCodes+"RO")
}

// Readable is a mangled name as the source language spells it. Parameters are left out where they cannot be spelled exactly.
func Readable(m *ir.Module, mangled string) (string, bool) {
	p, ok := PrototypeOf(mangled)
	name := strings.Join(p.Path, "::")
	if !ok || !p.IsFunction {
		return name, ok
	}
	if !p.Complete || !p.spellable {
		return name + "(...)", true
	}
	params := make([]string, len(p.Params))
	for i, param := range p.Params {
		params[i] = param.spelled(m)
	}
	return name + "(" + strings.Join(params, ", ") + ")", true
}

func (p Param) spelled(m *ir.Module) string {
	text := cmp.Or(p.Class, "void")
	if p.Scalar != 0 {
		text = ScalarName(m, p.Scalar, !p.Unsigned)
	}
	if p.Lanes > 0 {
		text += strconv.Itoa(p.Lanes)
	}
	for _, q := range [...]struct {
		Qualifiers
		word string
	}{{Atomic, "_Atomic "}, {Volatile, "volatile "}, {Const, "const "}} {
		if p.Qualifiers&q.Qualifiers != 0 {
			text = q.word + text
		}
	}
	if spaces := [...]string{1: "global ", 2: "constant ", 3: "local ", 4: "generic "}; int(p.Space) < len(spaces) {
		text = spaces[p.Space] + text
	}
	return text + strings.Repeat("*", p.Pointers)
}
