package link

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

const (
	moduleFlags       = "llvm.module.flags"
	allowsContraction = "opencl.enable.FP_CONTRACT"
)

// joinMetadata gives the module the lists of the inputs that are used, and renames the constants in all nodes.
func (l *Linker) joinMetadata() {
	l.renameInNodes()
	l.Named = nil
	places, flags := map[string]int{}, flagSet{Linker: l, places: map[string]int{}}
	contracts := true
	for u := range l.programFirst {
		if !u.used {
			continue
		}
		contracts = contracts && (!slices.ContainsFunc(u.funcs, func(f *ir.Func) bool { return f.Defined && l.reached[f.Global] }) ||
			slices.ContainsFunc(u.named, func(named ir.NamedMeta) bool { return named.Name == allowsContraction }))
		for _, named := range u.named {
			if named.Name == moduleFlags {
				flags.add(u, named.Nodes)
				continue
			}
			place, known := places[named.Name]
			if !known {
				place, places[named.Name] = len(l.Named), len(l.Named)
				l.Named = append(l.Named, ir.NamedMeta{Name: named.Name})
			}
			l.Named[place].Nodes = append(l.Named[place].Nodes, named.Nodes...)
		}
	}
	// The list speaks for the whole module, so every input with code must have it.
	if place, known := places[allowsContraction]; known && !contracts {
		l.Named = slices.Delete(l.Named, place, place+1)
	}
	if nodes := flags.finish(); len(nodes) > 0 {
		l.Named = append(l.Named, ir.NamedMeta{Name: moduleFlags, Nodes: nodes})
	}
}

// renameInNodes leaves null for a global that is gone. That includes a definition that lost: what was said of it is not true of the winner.
func (l *Linker) renameInNodes() {
	w := l.crew[0]
	isGone := func(use Use) bool { return !l.reached[use.Global] }
	for _, n := range l.Nodes {
		for i := range n.Ops {
			ref, isRef := n.RefAt(i)
			if !isRef || ref.Const() == 0 {
				continue
			}
			c, named := w.constant(ref.Const()), l.GlobalOf(ref.Const())
			n.SetRefAt(i, ir.MetaOf(c))
			if l.Const(c).Holds&ir.HoldsGlobal == 0 {
				continue
			}
			if named != nil && named.IsDefinition() && l.chosen[named] != nil || slices.ContainsFunc(w.Uses(l.Module, &ir.Global{Init: c}), isGone) {
				n.SetRefAt(i, 0)
			}
		}
	}
}

// behavior says how two module flags with one key are joined.
type behavior uint64

const (
	flagError behavior = iota + 1
	flagWarning
	flagRequire
	flagOverride
	flagAppend
	flagAppendUnique
	flagMax
	flagMin
)

type flag struct {
	behavior
	key, value ir.Meta
	pos        diag.Pos
	// inputs counts those that have the flag.
	inputs int
}

type flagSet struct {
	*Linker
	flags, required []flag
	places          map[string]int
	inputs          int
}

func (s *flagSet) add(u *unit, nodes []ir.Meta) {
	s.inputs++
	for _, ref := range nodes {
		n := s.Node(ref)
		f := flag{behavior(s.IntOf(n.At(0))), n.At(1), n.At(2), max(n.Pos, u.Base), 1}
		place, known := s.places[s.Text(f.key)]
		switch {
		case f.behavior == flagRequire:
			s.required = append(s.required, f)
		case known:
			s.join(&s.flags[place], f)
		default:
			s.places[s.Text(f.key)], s.flags = len(s.flags), append(s.flags, f)
		}
	}
}

func (s *flagSet) join(held *flag, f flag) {
	held.inputs++
	either := func(b behavior) bool { return held.behavior == b || f.behavior == b }
	conflict := diag.New(diag.Invalid, f.pos, "the module flag %q has another value at", s.Text(f.key)).WithOther(held.pos)
	switch {
	case either(flagOverride) && held.behavior != f.behavior:
		if f.behavior == flagOverride {
			held.behavior, held.value, held.pos = f.behavior, f.value, f.pos
		}
	case either(flagAppend) || either(flagAppendUnique):
		elements := slices.Collect(s.Node(held.value).Elements)
		for element := range s.Node(f.value).Elements {
			s.Charge(f.pos, uint64(len(elements))/8)
			if f.behavior == flagAppend || !slices.ContainsFunc(elements, func(known ir.Meta) bool { return s.equal(known, element, 0) }) {
				elements = append(elements, element)
			}
		}
		held.value = s.NewTuple(elements...)
	// LLVM has changed some flags from Error to Max or Min, and upgrades the older ones.
	case either(flagMax) || either(flagMin):
		if isLarger := s.IntOf(f.value) > s.IntOf(held.value); isLarger == either(flagMax) {
			held.value = f.value
		}
		held.behavior = max(held.behavior, f.behavior)
	case s.equal(held.value, f.value, 0):
	case either(flagWarning):
		s.Warn(conflict)
	default:
		conflict.Raise()
	}
}

func (s *flagSet) equal(a, b ir.Meta, depth int) bool {
	if a.IsString() && b.IsString() {
		return s.Text(a) == s.Text(b)
	}
	x, y := s.Node(a), s.Node(b)
	if a == b || x.Kind != ir.Tuple || y.Kind != ir.Tuple || depth > ir.MaxDepth {
		return a == b
	}
	s.Charge(x.Pos, 1)
	return slices.EqualFunc(x.Ops, y.Ops, func(a, b uint64) bool { return s.equal(ir.Meta(a), ir.Meta(b), depth+1) })
}

func (s *flagSet) finish() (nodes []ir.Meta) {
	for _, f := range s.flags {
		// An input without the flag counts as zero.
		if c := f.value.Const(); f.behavior == flagMin && f.inputs < s.inputs && c != 0 {
			f.value = ir.MetaOf(s.Zero(s.Const(c).Type))
		}
		nodes = append(nodes, s.NewTuple(ir.MetaOf(s.Word(uint32(f.behavior))), f.key, f.value))
	}
	for _, f := range s.required {
		pair := s.Node(f.value)
		key := s.Text(pair.At(0))
		if place, known := s.places[key]; !known || !s.equal(s.flags[place].value, pair.At(1), 0) {
			diag.Fail(f.pos, "the module flag %q lacks the value that is required here", key)
		}
	}
	return nodes
}
