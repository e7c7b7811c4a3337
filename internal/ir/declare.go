package ir

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync"
)

// declarations are the functions that workers have asked for, and that the module does not list yet.
type declarations struct {
	sync.Mutex
	funcs map[declaration]*Func
	// listed is filled at the first need.
	listed map[declaration]*Func
}

type declaration struct {
	name string
	t    Type
}

// Declare finds the function of that name and type, or declares it as spir_func and has describe set its attributes.
// Any goroutine may call it. A new function joins Funcs at ListDeclared.
func (x *Interner) Declare(name string, t Type, describe func(*Func)) *Func {
	d := &x.declared
	d.Lock()
	defer d.Unlock()
	if d.funcs == nil {
		d.funcs, d.listed = map[declaration]*Func{}, make(map[declaration]*Func, len(x.Funcs))
		for _, f := range x.Funcs {
			d.listed[declaration{f.Name, f.Type}] = f
		}
	}
	key := declaration{name, t}
	f := cmp.Or(d.funcs[key], d.listed[key])
	if f == nil {
		f = x.NewFunc(x.NewGlobal(name, 0), t)
		f.SPIRFunc, f.OnlyCalled, d.funcs[key] = true, true, f
		describe(f)
	}
	return f
}

// ListDeclared adds what Declare has made to Funcs, in an order that does not depend on who asked first.
// A function whose name is taken by one of another type gets a number.
func (m *Module) ListDeclared() {
	funcs := slices.SortedFunc(maps.Values(m.declared.funcs), func(a, b *Func) int {
		if a.Name != b.Name {
			return cmp.Compare(a.Name, b.Name)
		}
		return m.CompareTypes(a.Type, b.Type)
	})
	m.declared.funcs, m.declared.listed = nil, nil
	if len(funcs) == 0 {
		return
	}
	taken := make(map[string]bool, len(m.Funcs)+len(m.Globals)+len(funcs))
	for _, f := range m.Funcs {
		taken[f.Name] = true
	}
	for _, g := range m.Globals {
		taken[g.Name] = true
	}
	for _, f := range funcs {
		for stem, n := f.Name, 1; taken[f.Name]; n++ {
			f.Name = stem + "." + strconv.Itoa(n)
		}
		taken[f.Name] = true
		m.AddFunc(f)
	}
}

// AddVariable adds a variable that other modules can see.
func (x *Interner) AddVariable(name string, space uint32, value Value) *Global {
	g := x.NewGlobal(name, space)
	g.Type, g.Init = x.Const(value).Type, value
	x.Globals = append(x.Globals, g)
	return g
}

// Undefine makes g a declaration.
func (g *Global) Undefine() {
	g.Linkage, g.Init, g.Alias, g.Comdat, g.Attached = External, 0, false, nil, nil
	if f := g.Func; f != nil {
		f.Release()
		f.Defined, f.Kernel, f.Entry = false, false, Entry{}
	}
}
