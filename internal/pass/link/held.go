package link

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

// makeNamed makes the held definitions whose name is anywhere else too. The names of the rest need no choice.
func (l *Linker) makeNamed() {
	var holders []*unit
	for _, u := range l.units {
		if u.Held != nil {
			holders = append(holders, u)
		}
	}
	if len(holders) == 0 {
		return
	}
	named := map[string]bool{}
	for _, name := range l.options.Exports {
		named[name] = true
	}
	for _, u := range l.units {
		for g := range u.all {
			named[g.Name] = true
		}
	}
	for _, u := range holders[:len(holders)-1] {
		for _, name := range u.Held.Deferred {
			_, isRepeated := named[name]
			named[name] = isRepeated
		}
	}
	// Only the last holder's names are not in the map, which spares a lone library the cost of it.
	for i, u := range slices.Backward(holders) {
		for number, name := range u.Held.Deferred {
			if isRepeated, isKnown := named[name]; isRepeated || isKnown && i == len(holders)-1 {
				named[name] = true
				u.Held.Make(l.Interner, number)
			}
		}
	}
	l.listMade()
}

// listMade adds to each library's functions those that have been made.
func (l *Linker) listMade() {
	for _, u := range l.units {
		if u.Held != nil {
			made := u.Held.Made()
			abi.DescribeEntries(made)
			u.funcs = append(u.funcs, made...)
			slices.SortFunc(u.funcs, func(a, b *ir.Func) int { return cmp.Compare(a.Index, b.Index) })
			u.funcs = slices.Compact(u.funcs)
		}
	}
}
