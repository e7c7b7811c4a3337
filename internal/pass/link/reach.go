package link

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
)

func (l *Linker) reachRoots() {
	for _, u := range l.units {
		if u.Library {
			continue
		}
		l.use(u)
		for g := range u.all {
			if l.chosen[g] == nil && !l.outvoted[g] && l.isRoot(g) {
				l.reach(g)
			}
		}
	}
	for _, name := range l.options.Exports {
		g := l.symbols[name]
		if g == nil || !g.IsDefinition() {
			diag.New(diag.Invalid, 0, "--export names %q, which no input defines", name).
				WithHint("give the name as the IR has it; an internal one cannot be exported").Raise()
		}
		l.preserved[g] = true
		l.reach(g)
	}
}

// isRoot reports whether a global of the program stays though nothing names it.
func (l *Linker) isRoot(g *ir.Global) bool {
	switch {
	case isEntry(g):
		return g.Linkage != ir.AvailableExternally
	case isReserved(g) || !isShared(g) || g.Linkage == ir.Appending:
		return false
	case !g.IsDefinition():
		// A variable of the interface can say something by being there.
		return g.Func == nil && len(g.Attached) > 0
	}
	return !l.options.Internalize && g.Linkage != ir.LinkOnce && g.Linkage != ir.LinkOnceODR && g.Linkage != ir.AvailableExternally
}

func (l *Linker) reach(g *ir.Global) {
	// An intrinsic that was called undeclared is in no list.
	if !l.reached[g] && (g.Func == nil || g.Func.Index >= 0) {
		l.reached[g], l.pending = true, append(l.pending, g)
	}
}

// use takes an input's lists, once anything else of it is taken.
func (l *Linker) use(u *unit) {
	if u.used {
		return
	}
	u.used = true
	for _, g := range u.globals {
		if g.Linkage == ir.Appending && g.Init != 0 {
			l.takeList(g, u)
		}
	}
}

// drain reaches all that the pending globals lead to.
func (l *Linker) drain() {
	for len(l.pending) > 0 {
		var wave []user
		for i := 0; i < len(l.pending); i++ {
			g := l.pending[i]
			if !g.IsDefinition() {
				continue
			}
			l.use(l.unitOf(g))
			switch {
			case g.Func != nil:
				wave = append(wave, user{global: g})
			case g.Alias:
				g.Init = l.aliasee(g.Init)
				l.follow(user{g, l.crew[0].Uses(l.Module, g)})
			case g.Linkage != ir.Appending:
				g.Init = l.crew[0].constant(g.Init)
				l.follow(user{g, l.crew[0].Uses(l.Module, g)})
			}
		}
		l.pending = l.pending[:0]
		slices.SortFunc(wave, func(a, b user) int { return cmp.Compare(a.global.Pos, b.global.Pos) })
		work.Each(len(l.crew), len(wave), func(number, i int) {
			w, g := l.crew[number], wave[i].global
			l.unitOf(g).Body(number, g.Func)
			w.body(g.Func)
			wave[i].uses = w.Uses(l.Module, g)
		})
		for _, u := range wave {
			l.follow(u)
		}
	}
}

func (l *Linker) follow(u user) {
	l.users = append(l.users, u)
	for _, use := range u.uses {
		l.reach(use.Global)
	}
}

// aliasee renames what an alias stands for. That is a definition of its own input, even if another input's takes the name.
func (l *Linker) aliasee(v ir.Value) ir.Value {
	if !v.IsConst() {
		return v
	}
	g := l.GlobalOf(v)
	if g == nil || l.chosen[g] == nil || !g.IsDefinition() || g.Linkage == ir.LinkOnceODR || g.Linkage == ir.WeakODR {
		if l.Const(v).Kind == ir.ConstExpr && !slices.ContainsFunc(l.Const(v).Elems[1:], l.isComposite) {
			return l.crew[0].remade(v, l.aliasee)
		}
		return l.crew[0].constant(v)
	}
	g.Linkage = ir.Internal
	if g.Func != nil {
		g.Func.Kernel = false
	}
	return v
}

func (l *Linker) isComposite(v ir.Value) bool { return v.IsConst() && len(l.Const(v).Elems) > 0 }

// mostWarnings keeps a module that lacks its whole library from burying the other messages.
const mostWarnings = 50

// ReportImports warns of the globals that the written module leaves to another, or refuses the first.
func (l *Linker) ReportImports(imports []*ir.Global) {
	type firstUse struct {
		user *ir.Global
		pos  diag.Pos
	}
	first := make(map[*ir.Global]firstUse, len(imports))
	imports = slices.DeleteFunc(imports, func(g *ir.Global) bool { return g.Linkage == ir.ExternWeak || isReserved(g) })
	for _, g := range imports {
		first[g] = firstUse{}
	}
	for _, u := range l.users {
		for _, use := range u.uses {
			if known, isImport := first[use.Global]; isImport && (known.user == nil || use.Pos < known.pos) {
				first[use.Global] = firstUse{u.global, use.Pos}
			}
		}
	}
	slices.SortFunc(imports, func(a, b *ir.Global) int {
		return cmp.Or(cmp.Compare(first[a].pos, first[b].pos), cmp.Compare(a.Name, b.Name))
	})
	for i, g := range imports {
		use := first[g]
		message := diag.New(diag.Invalid, cmp.Or(use.pos, g.Pos), "%s is not defined", l.described(g))
		if use.user != nil {
			message.Message += "; it is first used by " + l.described(use.user)
		}
		switch {
		case l.options.NoUndefined:
			message.WithHint("add the input or the --library that defines it").Raise()
		case i == mostWarnings:
			l.Warn(diag.New(diag.Invalid, message.Pos, "%d more names are not defined", len(imports)-i))
			return
		}
		l.Warn(message)
	}
}
