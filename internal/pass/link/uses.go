package link

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
)

// Use is the first place where a definition names a global.
type Use struct {
	Global *ir.Global
	Pos    diag.Pos
}

type user struct {
	global *ir.Global
	uses   []Use
}

// UseFinder lists the globals that definitions name, on one goroutine. The zero value is ready.
type UseFinder struct {
	// stamps has, by constant, the last search that met it.
	stamps   []uint32
	searches uint32
	found    []Use
}

// Uses lists each global that g's body or initializer names, once.
func (u *UseFinder) Uses(m *ir.Module, g *ir.Global) []Use {
	u.searches++
	u.found = u.found[:0]
	if f := g.Func; f != nil {
		for i := range f.Insts {
			for _, arg := range f.Args(&f.Insts[i]) {
				if arg.IsConst() {
					u.search(m, arg, f.Insts[i].Pos)
				}
			}
		}
	} else if g.Init != 0 {
		u.search(m, g.Init, g.Pos)
	}
	return slices.Clone(u.found)
}

func (u *UseFinder) search(m *ir.Module, v ir.Value, pos diag.Pos) {
	c := m.Const(v)
	if c.Holds&ir.HoldsGlobal == 0 {
		return
	}
	stamp := grow.At(&u.stamps, v.Index())
	if *stamp == u.searches {
		return
	}
	*stamp = u.searches
	if c.Global != nil {
		u.found = append(u.found, Use{c.Global, pos})
	}
	for _, elem := range c.Elems {
		if elem.IsConst() {
			u.search(m, elem, pos)
		}
	}
}
