package bitcode

import (
	"math"
	"slices"

	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
)

// metadataTables number the strings, then the constants, then the nodes.
type metadataTables struct {
	texts            names
	wrapped          []ir.Value
	nodes            []ir.Node
	wrapIDs, nodeIDs byHandle[uint32]
	stack            []visit
}

type visit struct {
	ref  ir.Meta
	node ir.Node
	next int
}

// opened is in nodeIDs while a node's operands are being numbered.
const opened = math.MaxUint32

// addMeta numbers a node after its operands, as far as cycles allow, which spares LLVM placeholders.
func (t *tables) addMeta(root ir.Meta) {
	for t.enter(root); len(t.stack) > 0; {
		top := &t.stack[len(t.stack)-1]
		if top.next < len(top.node.Ops) {
			top.next++
			// An enumerator's record holds its value itself.
			if ref, ok := top.node.RefAt(top.next - 1); ok && (top.node.Kind != ir.DIEnumerator || ref.IsString()) {
				t.enter(ref)
			}
			continue
		}
		t.nodes, t.stack = grow.Append(t.nodes, top.node), t.stack[:len(t.stack)-1]
		t.nodeIDs[t.x.NodeIndex(top.ref)] = uint32(len(t.nodes))
	}
}

func (t *tables) enter(ref ir.Meta) {
	switch c := ref.Const(); {
	case t.x.IsNull(ref):
	case ref.IsString():
		t.texts.add(t.x.Text(ref))
	case c != 0:
		if id := t.wrapIDs.at(c.Index()); *id == 0 {
			t.wrapped = append(t.wrapped, c)
			*id = uint32(len(t.wrapped))
			t.addConstant(c)
		}
	default:
		if id := t.nodeIDs.at(uint32(t.x.NodeIndex(ref))); *id == 0 {
			*id, t.stack = opened, append(t.stack, visit{ref: ref, node: t.x.PortableNode(t.x.Node(ref))})
		}
	}
}

// metaID is the number of metadata plus one, or zero for null.
func (t *tables) metaID(ref ir.Meta) uint64 {
	switch c := ref.Const(); {
	case t.x.IsNull(ref):
		return 0
	case ref.IsString():
		return t.texts.ids[t.x.Text(ref)] + 1
	case c != 0:
		return uint64(len(t.texts.list)) + uint64(t.wrapIDs[c.Index()])
	}
	return uint64(len(t.texts.list)+len(t.wrapped)) + uint64(t.nodeIDs[t.x.NodeIndex(ref)])
}

func (t *tables) metadataCount() uint64 {
	return uint64(len(t.texts.list) + len(t.wrapped) + len(t.nodes))
}

// appendAttachments appends pairs of kind and node.
func (t *tables) appendAttachments(ops []uint64, attached ir.Attachments) []uint64 {
	for _, a := range attached {
		if id := t.metaID(a.Node); id != 0 {
			ops = append(ops, t.kinds.ids[a.Kind], id-1)
		}
	}
	return ops
}

func (w *writer) metadataTable() {
	if texts := w.texts.list; len(texts) > 0 {
		var blob sink
		for _, text := range texts {
			blob.putVBR(uint64(len(text)), 6)
		}
		blob.pad()
		offset := len(blob.out)
		for _, text := range texts {
			blob.out = append(blob.out, text...)
		}
		w.blob(metaStrings, blob.out, uint64(len(texts)), uint64(offset))
	}
	for _, c := range w.wrapped {
		w.record(metaValue, w.typeID(w.x.Const(c).Type), w.valueID(c))
	}
	for i := range w.nodes {
		var code uint64
		code, w.ops = w.nodeRecord(&w.nodes[i], w.ops[:0])
		w.record(code, w.ops...)
	}
	for _, named := range w.x.Named {
		w.ops = w.ops[:0]
		for _, ref := range named.Nodes {
			if id := w.metaID(ref); id != 0 {
				w.ops = append(w.ops, id-1)
			}
		}
		w.text(metaName, named.Name)
		w.record(metaNamed, w.ops...)
	}
	for g := range w.globals {
		w.ops = w.appendAttachments(append(w.ops[:0], w.valueID(g.Value)), g.Attached)
		if len(w.ops) > 1 && !g.Alias && (g.Func == nil || !g.Func.Defined) {
			w.record(metaGlobalAttachment, w.ops...)
		}
	}
}

// recordShapes have, for the nodes that need it, the bits that name the record's version, and its least length.
var recordShapes = [ir.OtherNode]struct {
	version uint64
	length  int
}{ir.DISubrange: {2 << 1, 5}, ir.DICompositeType: {2, 0}, ir.DISubroutineType: {2, 0}, ir.DISubprogram: {2 | 4, 18},
	ir.DIGlobalVariable: {2 << 1, 12}, ir.DILocalVariable: {2, 9}, ir.DIModule: {0, 9}}

func (w *writer) nodeRecord(n *ir.Node, ops []uint64) (uint64, []uint64) {
	distinct := bit(n.Distinct)
	switch n.Kind {
	case ir.Tuple:
		for ref := range n.Elements {
			ops = append(ops, w.metaID(ref))
		}
		if n.Distinct {
			return metaDistinctTuple, ops
		}
		return metaTuple, ops
	case ir.DIExpression:
		const version = 3 << 1
		return metaExpression, append(append(ops, distinct|version), n.Ops...)
	case ir.DILocation:
		return metaLocation, append(ops, distinct, n.Int(line), n.Int(column), w.metaID(n.Ref(scope))-1, w.metaID(n.Ref(ir.FieldInlinedAt)), 0)
	case ir.DIEnumerator:
		const hasWidth = 4
		return metaEnumerator, append(ops, distinct|n.Int(ir.FieldIsUnsigned)<<1|hasWidth, 64, w.metaID(n.Ref(name)),
			unsigned(int64(w.x.IntOf(n.Ref(ir.FieldValue)))))
	}
	code := slices.IndexFunc(nodeFormats[:], func(format nodeFormat) bool { return format.kind == n.Kind })
	shape := recordShapes[n.Kind]
	ops = append(ops, distinct|shape.version)
	for _, f := range nodeFormats[code].fields {
		switch {
		case f == ir.FieldSource && n.Int(f) == 0:
		case n.Ref(f).IsString() && f.IsRef() && f != ir.FieldSource && w.x.Text(n.Ref(f)) == "":
			ops = append(ops, 0)
		case f.IsRef():
			ops = append(ops, w.metaID(n.Ref(f)))
		default:
			ops = append(ops, n.Int(f))
		}
	}
	for len(ops) < shape.length {
		ops = append(ops, 0)
	}
	return uint64(code), ops
}
