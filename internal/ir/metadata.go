package ir

import (
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/base/diag"
)

// Meta is a handle of a node, a string, or a constant used as metadata. Zero is null.
type Meta uint32

const (
	metaNumbered Meta = 0 << 27 // a node that the text calls !N, as N plus one
	metaMade     Meta = 1 << 27
	metaString   Meta = 2 << 27
	metaConst    Meta = 3 << 27
	metaTagMask  Meta = 3 << 27

	MaxMetaNumber = 1<<27 - 2
)

func MetaOf(c Value) Meta { return metaConst | Meta(c.Index()) }

func (m Meta) IsNode() bool     { return m != 0 && m < metaString }
func (m Meta) IsNumbered() bool { return m != 0 && m < metaMade }
func (m Meta) IsString() bool   { return m&metaTagMask == metaString }

// Const is the constant that m is, or zero.
func (m Meta) Const() Value {
	if m&metaTagMask != metaConst {
		return 0
	}
	return tagConst | Value(m&^metaTagMask)
}

// Node is a metadata node. A tuple's Ops are Metas, and a DIExpression's are its numbers.
// For the other kinds each is a Field and its value, by rising Field, and zeros are left out.
type Node struct {
	Kind     NodeKind
	Distinct bool
	Pos      diag.Pos
	Ops      []uint64
}

const fieldShift = 56

// MaxFieldValue is the largest number that a field holds.
const MaxFieldValue = 1<<fieldShift - 1

// AppendField adds a field to the Ops of a node that is being made.
func AppendField(ops []uint64, f Field, value uint64) []uint64 {
	value &= MaxFieldValue
	if value == 0 {
		return ops
	}
	return append(ops, uint64(f)<<fieldShift|value)
}

// Int is a numeric field.
func (n *Node) Int(f Field) uint64 {
	if n.Kind.HasFields() {
		for _, op := range n.Ops {
			if Field(op>>fieldShift) == f {
				return op & MaxFieldValue
			}
		}
	}
	return 0
}

// Ref is a field that holds metadata.
func (n *Node) Ref(f Field) Meta { return Meta(n.Int(f)) }

// At is a tuple's element, or null past its end.
func (n *Node) At(i int) Meta {
	if n.Kind != Tuple || i >= len(n.Ops) {
		return 0
	}
	return Meta(n.Ops[i])
}

// Len is the number of a tuple's elements.
func (n *Node) Len() int {
	if n.Kind != Tuple {
		return 0
	}
	return len(n.Ops)
}

// Elements yields a tuple's elements.
func (n *Node) Elements(yield func(Meta) bool) {
	for i := 0; i < n.Len() && yield(n.At(i)); i++ {
	}
}

// RefAt returns the metadata that Ops[i] holds, if it holds any.
func (n *Node) RefAt(i int) (Meta, bool) {
	return Meta(n.Ops[i]), n.Kind == Tuple || n.Kind != DIExpression && Field(n.Ops[i]>>fieldShift).IsRef()
}

func (n *Node) SetRefAt(i int, m Meta) { n.Ops[i] = n.Ops[i]&^(1<<32-1) | uint64(m) }

type metadata struct {
	numbered []Node
	made     pool[Node]
	strings  pool[string]
	lock     sync.Mutex
}

// nodeRange is a run of nodes that an Interner has reserved.
type nodeRange struct{ next, end uint32 }

var noNode Node

// Node is the node that m is. For anything else it is one of no kind, with no fields.
func (m *Module) Node(ref Meta) *Node {
	switch {
	case ref.IsNumbered() && int(ref) <= len(m.metadata.numbered):
		return &m.metadata.numbered[ref-1]
	case ref&metaTagMask == metaMade:
		return m.metadata.made.at(uint32(ref &^ metaTagMask))
	}
	return &noNode
}

// NodeCount and NodeIndex number all nodes densely, for side tables. No node may be added during NodeCount.
func (m *Module) NodeCount() int { return len(m.metadata.numbered) + int(m.metadata.made.count) }

func (m *Module) NodeIndex(ref Meta) int {
	if ref.IsNumbered() {
		return int(ref) - 1
	}
	return len(m.metadata.numbered) + int(ref&^metaTagMask)
}

// Nodes yields every node, in no order that may reach the output.
func (m *Module) Nodes(yield func(Meta, *Node) bool) {
	all := NodeSpan{m: m, endNumbered: len(m.metadata.numbered), endMade: int(m.metadata.made.count)}
	all.All(yield)
}

// Text is the string that ref is, or "".
func (m *Module) Text(ref Meta) string {
	if !ref.IsString() {
		return ""
	}
	return *m.metadata.strings.at(uint32(ref &^ metaTagMask))
}

// IntOf is the value of an integer constant used as metadata, or zero.
func (m *Module) IntOf(ref Meta) uint64 {
	n, _ := m.Unsigned(ref.Const())
	return n
}

func (m *Module) MetaString(s string) Meta {
	m.metadata.lock.Lock()
	defer m.metadata.lock.Unlock()
	return metaString | Meta(m.metadata.strings.add(s))
}

// ReserveNode gives out the handle of a node that is filled in later.
func (x *Interner) ReserveNode() Meta {
	if x.freeNodes.next == x.freeNodes.end {
		const batch = 1 << chunkBits
		x.metadata.lock.Lock()
		first := x.metadata.made.reserve(batch)
		x.metadata.lock.Unlock()
		diag.Limit(x.Pos, "the number of metadata nodes", uint64(first), MaxMetaNumber-batch)
		x.freeNodes = nodeRange{first, first + batch}
	}
	x.freeNodes.next++
	return metaMade | Meta(x.freeNodes.next-1)
}

// MakeNode makes a node with a copy of ops, whose fields may come in any order.
func (x *Interner) MakeNode(kind NodeKind, distinct bool, ops []uint64) Node {
	if cap(x.nodeOps)-len(x.nodeOps) < len(ops) {
		x.nodeOps = make([]uint64, 0, max(len(ops), min(2*cap(x.nodeOps)+64, 1<<13)))
	}
	start := len(x.nodeOps)
	x.nodeOps = append(x.nodeOps, ops...)
	n := Node{Kind: kind, Distinct: distinct, Pos: x.Pos, Ops: x.nodeOps[start:len(x.nodeOps):len(x.nodeOps)]}
	if kind.HasFields() && !slices.IsSorted(n.Ops) {
		slices.Sort(n.Ops)
	}
	return n
}

func (x *Interner) NewNode(kind NodeKind, distinct bool, ops []uint64) Meta {
	ref := x.ReserveNode()
	*x.Node(ref) = x.MakeNode(kind, distinct, ops)
	return ref
}

func (x *Interner) NewTuple(elements ...Meta) Meta {
	ops := make([]uint64, len(elements))
	for i, element := range elements {
		ops[i] = uint64(element)
	}
	return x.NewNode(Tuple, false, ops)
}

// LocOf reads a DILocation. Anything else gives the zero Loc.
func (m *Module) LocOf(ref Meta) (loc Loc) {
	n := m.Node(ref)
	if n.Kind != DILocation {
		return loc
	}
	for _, op := range n.Ops {
		switch Field(op >> fieldShift) {
		case FieldLine:
			loc.Line = uint32(op)
		case FieldColumn:
			loc.Column = uint32(op)
		case FieldScope:
			loc.Scope = Meta(op)
		case FieldInlinedAt:
			loc.InlinedAt = Meta(op)
		}
	}
	return loc
}

// NewLocation makes a DILocation.
func (x *Interner) NewLocation(loc Loc, distinct bool) Meta {
	var ops [4]uint64
	return x.NewNode(DILocation, distinct, loc.fields(ops[:0]))
}

func (loc Loc) fields(ops []uint64) []uint64 {
	ops = AppendField(AppendField(ops, FieldLine, uint64(loc.Line)), FieldColumn, uint64(loc.Column))
	return AppendField(AppendField(ops, FieldScope, uint64(loc.Scope)), FieldInlinedAt, uint64(loc.InlinedAt))
}

// SourcePlace is where loc lies in the source language's file.
func (m *Module) SourcePlace(loc Loc) diag.Place {
	file := m.Node(m.Node(loc.Scope).Ref(FieldFile))
	return diag.Place{File: m.Text(file.Ref(FieldFilename)), Line: int(loc.Line), Column: int(loc.Column)}
}
