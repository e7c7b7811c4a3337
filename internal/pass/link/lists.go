package link

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// list is one input's part of a variable with appending linkage.
type list struct {
	*ir.Global
	// entries are renamed once they are taken.
	entries []ir.Value
}

func (l *Linker) takeList(g *ir.Global, u *unit) {
	info := l.Info(g.Type)
	if info.Kind != ir.KindArray || l.Const(g.Init).Type != g.Type {
		diag.Fail(g.Pos, "%s has appending linkage, so it must be an array", g.Spelled())
	}
	isUsed := g.Name == abi.UsedList || g.Name == abi.CompilerUsedList
	if isUsed && u.Library {
		return // the library's way to survive its own optimizer
	}
	diag.Limit(g.Pos, "the length of an array with appending linkage", info.Len, ir.MaxExpansion)
	l.Charge(g.Pos, info.Len)
	part := &list{Global: g}
	for i := range info.Len {
		entry := l.Element(g.Init, i)
		if entry == 0 {
			diag.Fail(g.Pos, "%s has appending linkage, so it must list its elements", g.Spelled())
		}
		part.entries = append(part.entries, entry)
	}
	l.lists = append(l.lists, part)
	switch g.Name {
	case abi.AnnotationList:
		return
	case abi.ConstructorList, abi.DestructorList:
		// The third member is the variable that the function is for, which another input may have given.
		part.entries = slices.DeleteFunc(part.entries, func(entry ir.Value) bool {
			key := l.memberGlobal(entry, 2)
			return key != nil && key.IsDefinition() && (l.chosen[key] != nil || l.outvoted[key])
		})
	}
	l.takeEntries(part)
	for _, entry := range part.entries {
		if named := l.GlobalOf(l.uncast(entry)); named != nil && g.Name == abi.UsedList {
			l.preserved[named] = true
		}
	}
}

func (l *Linker) takeEntries(part *list) {
	for i, entry := range part.entries {
		part.entries[i] = l.crew[0].constant(entry)
		l.follow(user{part.Global, l.crew[0].Uses(l.Module, &ir.Global{Init: part.entries[i], Pos: part.Pos})})
	}
}

// takeAnnotations takes those of the globals that stay. An annotation keeps nothing alive.
func (l *Linker) takeAnnotations() {
	for _, part := range l.lists {
		if part.Name == abi.AnnotationList {
			part.entries = slices.DeleteFunc(part.entries, func(entry ir.Value) bool { return !l.reached[l.memberGlobal(entry, 0)] })
			l.takeEntries(part)
		}
	}
}

// memberGlobal is the global that a member of a constant struct points to, or nil.
func (l *Linker) memberGlobal(entry ir.Value, i int) *ir.Global {
	if members := l.Const(entry).Elems; l.Const(entry).Kind == ir.ConstAggregate && i < len(members) {
		return l.GlobalOf(l.uncast(members[i]))
	}
	return nil
}

// uncast is Base that stops at an alias.
func (l *Linker) uncast(v ir.Value) ir.Value {
	for c := l.Const(v); c.Kind == ir.ConstExpr && c.Expr.Op.IsCast(); c = l.Const(v) {
		v = c.Elems[0]
	}
	return v
}

// joinLists gives the chosen variable of each name the entries of all parts, in the order of the inputs.
func (l *Linker) joinLists() {
	slices.SortFunc(l.lists, func(a, b *list) int { return cmp.Compare(a.Pos, b.Pos) })
	joined := map[*ir.Global][]ir.Value{}
	var wholes []*ir.Global
	for _, part := range l.lists {
		whole := cmp.Or(l.chosen[part.Global], part.Global)
		if _, known := joined[whole]; !known {
			joined[whole], wholes = nil, append(wholes, whole)
		}
		elem := l.crew[0].typ(l.Info(whole.Type).Elem)
		for _, entry := range part.entries {
			entry = l.conformed(entry, elem, isReserved(whole))
			if entry == 0 {
				diag.New(diag.Invalid, part.Pos, "%s has elements of two types; the other definition is at", whole.Spelled()).WithOther(whole.Pos).Raise()
			}
			joined[whole] = append(joined[whole], entry)
		}
	}
	for _, whole := range wholes {
		whole.Type = l.Array(uint64(len(joined[whole])), l.crew[0].typ(l.Info(whole.Type).Elem))
		whole.Init = l.Aggregate(whole.Type, joined[whole])
		l.reached[whole] = l.reached[whole] || isReserved(whole) || !l.options.Internalize
	}
}

// conformed is an entry as one of type t, or zero. In LLVM's own lists, address spaces and the last members change with its version.
func (l *Linker) conformed(entry ir.Value, t ir.Type, reserved bool) ir.Value {
	from, to := l.Info(l.Const(entry).Type), l.Info(t)
	switch {
	case from == to:
		return entry
	case !reserved || from.Kind != to.Kind:
		return 0
	case to.Kind == ir.KindPointer:
		return inSpaceOf(l.Interner, entry, t)
	case to.Kind != ir.KindStruct:
		return 0
	}
	members := make([]ir.Value, len(to.Fields))
	for i, field := range to.Fields {
		if i >= len(from.Fields) {
			members[i] = l.Zero(field)
		} else if member := l.Element(entry, uint64(i)); member != 0 {
			members[i] = l.conformed(member, field, reserved)
		}
	}
	if slices.Contains(members, 0) {
		return 0
	}
	return l.Aggregate(t, members)
}
