// Package link joins inputs into one module, and drops what nothing uses.
//
// Types and constants are interned, so all inputs are read into one ir.Module and nothing is copied. Each input's
// skeleton is read first, with globals and named structs of its own. Then one global is chosen for each name, and one
// struct for each body. Bodies are read in waves: the roots, then what those name, each wave in parallel. A body that is
// read is renamed to the chosen globals and structs at once, and one that is never reached is never decoded.
package link

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Options say what is kept, and what may be missing.
type Options struct {
	// Internalize keeps only the entry points, Exports, and what llvm.used names.
	Internalize bool
	Exports     []string
	// NoUndefined makes an import an error.
	NoUndefined bool
}

// Linker joins the inputs of one module.
type Linker struct {
	*ir.Interner
	options Options
	units   []*unit
	crew    []*worker
	renaming
	symbols map[string]*ir.Global

	reached map[*ir.Global]bool
	// pending has the reached globals whose initializer or body has not been looked at.
	pending []*ir.Global
	// preserved has the globals that stay visible when the others are internalized.
	preserved map[*ir.Global]bool
	lists     []*list
	// users has what each reached definition names.
	users []user
}

// unit is what one input has beside its types, constants and nodes.
type unit struct {
	ir.Origin
	name                                     string
	sourceName, triple, dataLayout, producer string
	triplePos                                diag.Pos
	globals                                  []*ir.Global
	funcs                                    []*ir.Func
	named                                    []ir.NamedMeta
	Reader
	// used is set for the program's inputs, and for a library that gives a definition.
	used bool
}

// Reader gives what an input's skeleton has left out.
type Reader struct {
	// Body takes a worker's number, and a function whose Index is still the reader's.
	Body func(worker int, f *ir.Func)
	// Held is nil if the skeleton has all functions.
	Held Held
}

// Held is the definitions of a library that are made only when they are named.
type Held interface {
	Deferred(yield func(number int, name string) bool)
	Make(x *ir.Interner, number int) *ir.Func
	Made() []*ir.Func
}

// worker is what one goroutine owns.
type worker struct {
	renamer
	UseFinder
}

// New makes a linker with a worker for each interner.
func New(crew []*ir.Interner, options Options) *Linker {
	l := &Linker{Interner: crew[0], options: options, reached: map[*ir.Global]bool{}, preserved: map[*ir.Global]bool{}}
	for _, x := range crew {
		l.crew = append(l.crew, &worker{renamer: renamer{x: x, renaming: &l.renaming}})
	}
	return l
}

// Add takes out of the module what a reader has just put there. The origins' bases must rise.
func (l *Linker) Add(name string, origin ir.Origin, reader Reader) {
	m := l.Module
	l.units = append(l.units, &unit{Origin: origin, name: name, Reader: reader, globals: m.Globals, funcs: m.Funcs, named: m.Named,
		sourceName: m.SourceName, triple: m.Triple, triplePos: cmp.Or(m.TriplePos, origin.Base), dataLayout: m.DataLayout, producer: m.Producer})
	m.Globals, m.Funcs, m.Named = nil, nil, nil
	m.SourceName, m.Triple, m.TriplePos, m.DataLayout, m.Producer = "", "", 0, "", ""
}

// all yields the variables and aliases, then the functions.
func (u *unit) all(yield func(*ir.Global) bool) {
	for _, g := range u.globals {
		if !yield(g) {
			return
		}
	}
	for _, f := range u.funcs {
		if !yield(f.Global) {
			return
		}
	}
}

func (l *Linker) unitOf(g *ir.Global) *unit {
	after, _ := slices.BinarySearchFunc(l.units, g.Pos, func(u *unit, pos diag.Pos) int { return cmp.Compare(u.Base, pos) })
	return l.units[max(after, 1)-1]
}

// programFirst yields the program's inputs, then the libraries.
func (l *Linker) programFirst(yield func(*unit) bool) {
	for _, library := range [...]bool{false, true} {
		for _, u := range l.units {
			if u.Library == library && !yield(u) {
				return
			}
		}
	}
}

// Run leaves in the module, which must be sealed, all that the roots lead to, with the bodies read but not verified.
func (l *Linker) Run() {
	l.Funcs = nil
	l.chooseStructs()
	l.makeNamed()
	l.chooseSymbols()
	l.reachRoots()
	l.drain()
	l.takeAnnotations()
	l.drain()

	l.listMade()
	l.joinLists()
	l.gather()
	l.checkTargets()
	l.joinMetadata()
	l.separateNames()
}

// gather lists the reached globals in the module, in the order of the inputs.
func (l *Linker) gather() {
	var funcs []*ir.Func
	for _, u := range l.units {

		for g := range u.all {
			if !l.reached[g] {
				continue
			}
			l.crew[0].head(g)
			if l.options.Internalize && g.IsDefinition() && !l.preserved[g] && !isEntry(g) && !isReserved(g) {
				g.Linkage = ir.Internal
			}
			if g.Func != nil {
				funcs = append(funcs, g.Func)
			} else {
				l.Globals = append(l.Globals, g)
			}
		}
	}
	l.SetFuncs(funcs)
}

// separateNames renames the local globals whose name is another's too.
func (l *Linker) separateNames() {
	all := unit{globals: l.Globals, funcs: l.Funcs}
	// taken has the last suffix that was tried on each name.
	taken := make(map[string]int, len(l.Globals)+len(l.Funcs))
	var clashing []*ir.Global
	for _, local := range [...]bool{false, true} {
		for g := range all.all {
			if g.Linkage.IsLocal() != local || g.Name == "" {
				continue
			}
			if _, clashes := taken[g.Name]; clashes && local {
				clashing = append(clashing, g)
			}
			taken[g.Name] = 0
		}
	}
	for _, g := range clashing {
		for base, clashes := g.Name, true; clashes; _, clashes = taken[g.Name] {
			taken[base]++
			g.Name = base + "." + strconv.Itoa(taken[base])
		}
		taken[g.Name] = 0
	}
}

func isEntry(g *ir.Global) bool    { return g.Func != nil && g.Func.Defined && g.Func.IsEntry() }
func isReserved(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.") }

// isShared reports whether other inputs can name g.
func isShared(g *ir.Global) bool { return !g.Linkage.IsLocal() && g.Name != "" }
