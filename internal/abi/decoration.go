package abi

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// DecorationOf finds a decoration among attachments, and gives its first operand if that is a number.
func DecorationOf(m *ir.Module, attached ir.Attachments, d spirv.Decoration) (operand uint32, found bool) {
	for _, a := range attached {
		if a.Kind != Decorations {
			continue
		}
		for ref := range m.Node(a.Node).Elements {
			if node := m.Node(ref); node.Len() > 0 && m.IntOf(node.At(0)) == uint64(d) {
				return uint32(m.IntOf(node.At(1))), true
			}
		}
	}
	return 0, false
}

// Decoration is the attachment that asks for a decoration.
func Decoration(x *ir.Interner, d spirv.Decoration, operands ...ir.Meta) ir.Attachment {
	decoration := x.NewTuple(append([]ir.Meta{ir.MetaOf(x.Word(uint32(d)))}, operands...)...)
	return ir.Attachment{Kind: Decorations, Node: x.NewTuple(decoration)}
}
