package ir

import "github.com/llspv/llspv/internal/base/diag"

// Origin tells a reader which of a module's inputs it reads. The zero value suits a module that has one.
type Origin struct {
	// Base is added to the input's positions.
	Base diag.Pos
	// Library is set if most of the input may be unused, so that nothing is refused before its use.
	Library bool
}

// Comdat is a group of definitions, of which linking keeps one input's.
type Comdat struct {
	Name      string
	Selection Selection
}

// Selection says which of two comdats of one name is kept. They are numbered as in bitcode.
type Selection uint8

const (
	SelectAny Selection = iota + 1
	SelectExactMatch
	SelectLargest
	SelectNoDeduplicate
	SelectSameSize
)

var SelectionNames = [...]string{SelectAny: "any", SelectExactMatch: "exactmatch", SelectLargest: "largest",
	SelectNoDeduplicate: "nodeduplicate", SelectSameSize: "samesize"}

// IsDefinition reports whether g has a body, an initializer or an aliasee.
func (g *Global) IsDefinition() bool { return g.Init != 0 || g.Func != nil && g.Func.Defined }

// Types yields the types that exist when it is called. Named structs come in the order in which they were made.
func (m *Module) Types(yield func(Type, *TypeInfo) bool) {
	for t := range Type(m.types.count) {
		if !yield(t, m.Info(t)) {
			return
		}
	}
}

// AlignIn is the alignment that another layout gives a number or a vector, and the least that it gives a struct.
func (m *Module) AlignIn(layout Layout, t Type) uint64 {
	other, info := Module{Layout: layout}, *m.Info(t)
	switch info.Kind {
	case KindInt, KindFloat:
		other.layOutNumber(&info)
	case KindVector:
		other.layOutVector(&info, m.Info(info.Elem))
	case KindStruct:
		return layout.aggregateAlign
	}
	return info.Align
}
