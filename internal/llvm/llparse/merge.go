package llparse

import (
	"encoding/binary"

	"github.com/llspv/llspv/internal/ir"
)

// mergeEqualNodes makes one node stand for all that are equal and not distinct, as LLVM does,
// since debug information gets an instruction for each node. Operands are merged before their users.
func (p *parser) mergeEqualNodes() {
	type frame struct {
		ref  ir.Meta
		next int
	}
	x := p.x
	p.merged = make([]ir.Meta, p.nodes.Count())
	byContent := map[string]ir.Meta{}
	var (
		stack []frame
		key   []byte
		found bool
	)
	// A node stands for itself while it is on the stack, which cuts cycles.
	enter := func(ref ir.Meta) {
		if n := x.Node(ref); ref.IsNode() && !n.Distinct && n.Kind != ir.DILocation && p.merged[p.nodes.Index(ref)] == 0 {
			p.merged[p.nodes.Index(ref)] = ref
			stack = append(stack, frame{ref: ref})
		}
	}
	for root := range p.nodes.All {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			n := x.Node(top.ref)
			if top.next < len(n.Ops) {
				top.next++
				if ref, isRef := n.RefAt(top.next - 1); isRef {
					enter(ref)
				}
				continue
			}
			key = p.content(key[:0], n)
			if equal, known := byContent[string(key)]; known {
				p.merged[p.nodes.Index(top.ref)], found = equal, true
			} else {
				byContent[string(key)] = top.ref
			}
			stack = stack[:len(stack)-1]
		}
	}
	if !found {
		p.merged = nil
		return
	}
	p.useMergedNodes()
}

func (p *parser) content(key []byte, n *ir.Node) []byte {
	key = append(key, byte(n.Kind))
	for i, op := range n.Ops {
		ref, isRef := n.RefAt(i)
		switch {
		case isRef && ref.IsString():
			text := p.x.Text(ref)
			key = binary.LittleEndian.AppendUint64(key, op>>32<<32|1<<31|uint64(len(text)))
			key = append(key, text...)
		case isRef:
			key = binary.LittleEndian.AppendUint64(key, op>>32<<32|uint64(p.canonical(ref)))
		default:
			key = binary.LittleEndian.AppendUint64(key, op)
		}
	}
	return key
}

// canonical is the node that stands for ref.
func (p *parser) canonical(ref ir.Meta) ir.Meta {
	if p.merged != nil && ref.IsNode() {
		if equal := p.merged[p.nodes.Index(ref)]; equal != 0 {
			return equal
		}
	}
	return ref
}

func (p *parser) useMergedNodes() {
	for _, n := range p.nodes.All {
		for i := range n.Ops {
			if ref, isRef := n.RefAt(i); isRef {
				n.SetRefAt(i, p.canonical(ref))
			}
		}
	}
	for entry := range p.globals.values {
		for i, a := range entry.global.Attached {
			entry.global.Attached[i].Node = p.canonical(a.Node)
		}
	}
	for _, named := range p.x.Named {
		for i, ref := range named.Nodes {
			named.Nodes[i] = p.canonical(ref)
		}
	}
}
