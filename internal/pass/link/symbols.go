package link

import (
	"cmp"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
)

// strength orders the globals of one name: the strongest is chosen, and the first among equals.
type strength uint8

const (
	declared strength = iota
	availableExternally
	inLibrary
	linkOnce
	weak
	common
	strong
)

func (l *Linker) strengthOf(g *ir.Global, u *unit) strength {
	switch {
	case !g.IsDefinition() || l.outvoted[g]:
		return declared
	case g.Linkage == ir.AvailableExternally:
		return availableExternally
	case u.Library:
		return inLibrary
	case g.Linkage == ir.LinkOnce || g.Linkage == ir.LinkOnceODR:
		return linkOnce
	case g.Linkage == ir.Weak || g.Linkage == ir.WeakODR:
		return weak
	case g.Linkage == ir.Common:
		return common
	}
	return strong
}

// chooseSymbols picks one global for each name, to stand for the others.
func (l *Linker) chooseSymbols() {
	l.chooseComdats()
	count := 0
	for _, u := range l.units {
		count += len(u.globals) + len(u.funcs)
	}
	l.symbols, l.chosen = make(map[string]*ir.Global, count), map[*ir.Global]*ir.Global{}
	var losers []*ir.Global
	for u := range l.programFirst {
		l.Poll()
		for g := range u.all {
			if !isShared(g) {
				continue
			}
			held := l.symbols[g.Name]
			switch {
			case held == nil:
				l.symbols[g.Name] = g
			case l.beats(g, held, u):
				l.symbols[g.Name], losers = g, append(losers, held)
			default:
				losers = append(losers, g)
			}
		}
	}
	overloads := map[overload]*ir.Global{}
	for _, g := range losers {
		winner := l.symbols[g.Name]
		if t := l.crew[0].typ(g.Type); isBuiltin(winner) && g.Func != nil && t != l.crew[0].typ(winner.Type) {
			key := overload{g.Name, t}
			overloads[key] = cmp.Or(overloads[key], g)
			winner = overloads[key]
		}
		if winner != g {
			l.chosen[g] = winner
			l.inherit(winner, g)
		}
	}
	// What is left of a comdat that lost is a declaration.
	for g := range l.outvoted {
		if l.symbols[g.Name] == g {
			g.Undefine()
		}
	}
}

// overload tells apart a builtin's declarations, whose types change from one LLVM to the next.
type overload struct {
	name string
	t    ir.Type
}

func isBuiltin(g *ir.Global) bool {
	return g.Func != nil && !g.Func.Defined && (isReserved(g) || builtin.Lookup(g.Name) != nil)
}

// beats reports whether g, of the input u, takes the name from held.
func (l *Linker) beats(g, held *ir.Global, u *unit) bool {
	if g.Linkage == ir.Appending || held.Linkage == ir.Appending {
		if g.Linkage != held.Linkage && g.IsDefinition() && held.IsDefinition() {
			diag.New(diag.Invalid, g.Pos, "%s has appending linkage in only one of two inputs; the other definition is at", g.Spelled()).WithOther(held.Pos).Raise()
		}
		return !held.IsDefinition() && g.IsDefinition()
	}
	own, other := l.strengthOf(g, u), l.strengthOf(held, l.unitOf(held))
	switch {
	case own == strong && other == strong:
		diag.New(diag.Invalid, g.Pos, "%s is defined twice; the first definition is at", l.described(g)).WithOther(held.Pos).Raise()
	case own == common && other == common:
		return l.Info(g.Type).Size > l.Info(held.Type).Size
	case own == declared && other == declared:
		return held.IsDefinition() && !g.IsDefinition()
	}
	return own > other
}

// inherit gives the chosen global what must hold for the users of one that it stands for.
func (l *Linker) inherit(winner, loser *ir.Global) {
	if l.unitOf(loser).Library {
		return
	}
	winner.Hidden = winner.Hidden || loser.Hidden
	if loser.Linkage == ir.Common && winner.Func == nil {
		winner.Align = max(cmp.Or(winner.Align, l.AlignOf(winner.Type)), loser.Align)
	}
	if !winner.IsDefinition() {
		winner.Constant = winner.Constant && loser.Constant
		if loser.Linkage != ir.ExternWeak {
			winner.Linkage = ir.External
		}
	}
}

// group is one input's members of a comdat.
type group struct {
	*ir.Comdat
	members []*ir.Global
}

// chooseComdats marks the members of the program's comdats that lose to another input's.
func (l *Linker) chooseComdats() {
	l.outvoted = map[*ir.Global]bool{}
	kept := map[string]*group{}
	for _, u := range l.units {
		if u.Library {
			continue
		}
		for _, g := range l.groupsOf(u) {
			loser := g
			switch held := kept[g.Name]; {
			case held == nil:
				kept[g.Name] = g
				continue
			case g.Selection == ir.SelectNoDeduplicate && held.Selection == ir.SelectNoDeduplicate:
				continue
			case l.groupBeats(g, held):
				kept[g.Name], loser = g, held
			}
			for _, member := range loser.members {
				l.outvoted[member] = true
			}
		}
	}
}

func (l *Linker) groupsOf(u *unit) (groups []*group) {
	byComdat := map[*ir.Comdat]*group{}
	for g := range u.all {
		comdat := g.Comdat
		if aliasee := l.GlobalOf(l.Base(g.Value)); g.Alias && aliasee != nil {
			comdat = aliasee.Comdat
		}
		if comdat == nil || !g.IsDefinition() {
			continue
		}
		if byComdat[comdat] == nil {
			byComdat[comdat] = &group{Comdat: comdat}
			groups = append(groups, byComdat[comdat])
		}
		byComdat[comdat].members = append(byComdat[comdat].members, g)
	}
	return groups
}

func (l *Linker) groupBeats(g, held *group) bool {
	fail := func(why string) {
		diag.New(diag.Invalid, g.members[0].Pos, "the comdat $%s %s; the other is at", g.Name, why).WithOther(held.members[0].Pos).Raise()
	}
	selection := g.Selection
	if selection != held.Selection {
		if min(selection, held.Selection) != ir.SelectAny || max(selection, held.Selection) != ir.SelectLargest {
			fail("is of two kinds")
		}
		selection = ir.SelectLargest
	}
	if selection == ir.SelectAny {
		return false
	}
	own, other := l.keyOf(g), l.keyOf(held)
	if own == nil || other == nil {
		fail("is chosen by its data, and needs a variable of its name")
	}
	size, otherSize := l.Info(own.Type).Size, l.Info(other.Type).Size
	switch {
	case selection == ir.SelectSameSize && size != otherSize:
		fail("must have the same size in every input")
	case selection == ir.SelectExactMatch && l.crew[0].uncached(own.Init) != l.crew[0].uncached(other.Init):
		fail("must have the same data in every input")
	}
	return selection == ir.SelectLargest && size > otherSize
}

// keyOf is the variable that has the comdat's name, or nil.
func (l *Linker) keyOf(g *group) *ir.Global {
	for _, member := range g.members {
		if key := l.GlobalOf(l.Base(member.Value)); member.Name == g.Name && key != nil && key.Func == nil {
			return key
		}
	}
	return nil
}

// described is a global's name for a message, with its source form if it is mangled.
func (l *Linker) described(g *ir.Global) string {
	if readable, ok := abi.Readable(l.Module, g.Name); ok {
		return readable + " (" + g.Spelled() + ")"
	}
	return g.Spelled()
}
