package abi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// Demangle splits an Itanium mangling of a function at global scope. Any other name comes back as it is.
// The parameters stop at the first that it cannot read, as hand-made manglings are often wrong at the end.
func Demangle(mangled string) (name string, params []Param, isMangled bool) {
	d := demangler{}
	d.rest, isMangled = strings.CutPrefix(mangled, "_Z")
	if isMangled {
		name, isMangled = d.sourceName()
	}
	if !isMangled {
		return mangled, nil, false
	}
	again := demangler{rest: d.rest, countsPrivate: true}
	params, complete := d.params(name)
	if !complete {
		if others, complete := again.params(name); complete {
			params = others
		}
	}
	return name, params, true
}

func (d *demangler) params(name string) (params []Param, complete bool) {
	if d.accept("I") {
		d.seen = append(d.seen, Param{Class: name})
		d.template = d.templateArguments(0)
		d.typ(0) // a template's result
	}
	const usual = 4
	params, d.seen = make([]Param, 0, min(usual, len(d.rest))), slices.Grow(d.seen, min(usual, len(d.rest)/2))
	for d.rest != "" && d.rest != "v" {
		param, ok := d.typ(0)
		if !ok {
			return params, false
		}
		params = append(params, param)
	}
	return params, true
}

type demangler struct {
	rest           string
	seen, template []Param
	// In OpenCL C, but not in C++, the private space is a qualifier without letters that counts for substitutions.
	countsPrivate bool
	// lossy is set once something was read that a Param does not hold.
	lossy bool
}

const maxNesting = 32

func (d *demangler) accept(prefix string) (ok bool) {
	d.rest, ok = strings.CutPrefix(d.rest, prefix)
	return ok
}

func (d *demangler) number() (int, bool) {
	digits := len(d.rest) - len(strings.TrimLeft(d.rest, "0123456789"))
	n, err := strconv.ParseUint(d.rest[:digits], 10, 24)
	d.rest = d.rest[digits:]
	return int(n), err == nil
}

func (d *demangler) sourceName() (string, bool) {
	length, ok := d.number()
	if !ok || length == 0 || length > len(d.rest) {
		return "", false
	}
	name := d.rest[:length]
	d.rest = d.rest[length:]
	return name, true
}

// numbered reads the rest of S_, S0_, T_ and so on.
func (d *demangler) numbered(list []Param) (Param, bool) {
	digits, rest, ok := strings.Cut(d.rest, "_")
	index := uint64(0)
	if digits != "" {
		n, err := strconv.ParseUint(digits, 36, 16)
		index, ok = n+1, ok && err == nil
	}
	d.rest = rest
	if !ok || index >= uint64(len(list)) {
		return Param{}, false
	}
	return list[index], true
}

func (d *demangler) templateArguments(depth int) (arguments []Param) {
	d.lossy = true
	for !d.accept("E") {
		var argument Param
		var ok bool
		if d.accept("L") {
			argument, ok = d.typ(depth + 1)
			_, d.rest, _ = strings.Cut(d.rest, "E")
		} else {
			argument, ok = d.typ(depth + 1)
		}
		if !ok {
			d.rest = ""
			break
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

var scalarCodes = [...]struct {
	code     string
	t        ir.Type
	unsigned bool
}{{"f", ir.Float, false}, {"i", ir.I32, false}, {"j", ir.I32, true}, {"l", ir.I64, false}, {"m", ir.I64, true},
	{"x", ir.I64, false}, {"y", ir.I64, true}, {"c", ir.I8, false}, {"a", ir.I8, false}, {"h", ir.I8, true},
	{"s", ir.I16, false}, {"t", ir.I16, true}, {"d", ir.Double, false}, {"Dh", ir.Half, false}, {"DF16_", ir.Half, false},
	{"DF16b", ir.BFloat, false}, {"b", ir.I1, true}, {"v", 0, false}, {"z", 0, false}}

func (d *demangler) typ(depth int) (p Param, ok bool) {
	if depth > maxNesting {
		return p, false
	}
	for _, scalar := range &scalarCodes {
		if d.accept(scalar.code) {
			return Param{Scalar: scalar.t, Unsigned: scalar.unsigned}, true
		}
	}
	d.lossy = d.lossy || strings.HasPrefix(d.rest, "R") || strings.HasPrefix(d.rest, "N")
	switch {
	case d.accept("S"):
		p, ok = d.numbered(d.seen)
		if !d.accept("I") {
			return p, ok
		}
		d.templateArguments(depth)
	case d.accept("T"):
		p, ok = d.numbered(d.template)
	case d.accept("P"), d.accept("R"):
		if d.countsPrivate && !d.atQualifiers() {
			p, ok = d.qualified(depth)
			d.seen = append(d.seen, p)
		} else {
			p, ok = d.typ(depth + 1)
		}
		p.Pointers++
	case d.accept("Dv"):
		lanes, isNumber := d.number()
		if isNumber && d.accept("_") {
			p, ok = d.typ(depth + 1)
			p.Lanes = lanes
		}
	case d.accept("U7_Atomic"):
		p, ok = d.typ(depth + 1)
		p.Qualifiers |= Atomic
	case d.atQualifiers():
		p, ok = d.qualified(depth)
	case d.accept("N"):
		return d.nestedName(depth)
	default:
		p.Class, ok = d.sourceName()
		if d.accept("I") {
			d.seen = append(d.seen, p)
			d.templateArguments(depth)
		}
	}
	d.seen = append(d.seen, p)
	return p, ok
}

func (d *demangler) atQualifiers() bool {
	return d.rest != "" && strings.IndexByte("U"+qualifierCodes, d.rest[0]) >= 0 && !strings.HasPrefix(d.rest, "U7_Atomic")
}

// qualified reads a type with its address space and const, volatile or restrict, which count as one for substitutions.
func (d *demangler) qualified(depth int) (Param, bool) {
	var space uint64
	if d.atQualifiers() && d.accept("U") {
		name, _ := d.sourceName()
		if number, ok := strings.CutPrefix(name, "AS"); ok {
			space, _ = strconv.ParseUint(number, 10, 24)
		}
	}
	var qualifiers Qualifiers
	for d.rest != "" {
		bit := strings.IndexByte(qualifierCodes, d.rest[0])
		if bit < 0 {
			break
		}
		qualifiers, d.rest = qualifiers|1<<bit, d.rest[1:]
	}
	p, ok := d.typ(depth + 1)
	return p.qualified(uint32(space), qualifiers), ok
}

func (d *demangler) nestedName(depth int) (p Param, ok bool) {
	for !d.accept("E") {
		p, ok = d.typ(depth + 1)
		if !ok {
			break
		}
	}
	return p, ok
}
