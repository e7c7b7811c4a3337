package bitcode

import (
	"encoding/binary"
	"slices"

	"github.com/llspv/llspv/internal/ir"
)

// attrTables hold the records of the attribute groups and lists, as varints, so that equal ones are written once.
type attrTables struct {
	groups, lists names
	// funcAttrs and callAttrs are, by function, the list of its head and that of a plain call of it, plus one.
	funcAttrs, callAttrs []uint64
	groupOps             []uint64
	groupKey, listKey    []byte
}

// addAttrs returns the number of a list plus one, or zero for no attributes.
func (t *tables) addAttrs(site *ir.CallSite) uint64 {
	t.listKey = t.listKey[:0]
	t.addGroup(functionSlot, &site.Attrs)
	t.addGroup(0, &site.ResultAttrs)
	for i := range site.ParamAttrs {
		t.addGroup(uint64(i+1), &site.ParamAttrs[i])
	}
	if len(t.listKey) == 0 {
		return 0
	}
	return t.lists.addKey(t.listKey) + 1
}

// addKey is add without garbage for what is known.
func (n *names) addKey(key []byte) uint64 {
	id, known := n.ids[string(key)]
	if !known {
		id, _ = n.add(string(key))
	}
	return id
}

func (t *tables) addGroup(slot uint64, a *ir.Attrs) {
	ops := append(t.groupOps[:0], slot)
	for rest := a.Flags; rest != 0; rest &= rest - 1 {
		switch flag := rest & -rest; {
		case slot == functionSlot && flag == ir.ReadNone:
			ops = append(ops, attrNumber, keyMemory, 0)
		case slot == functionSlot && flag == ir.ReadOnly:
			const readsAll = 0b01_01_01
			if !a.Has(ir.ReadNone) {
				ops = append(ops, attrNumber, keyMemory, readsAll)
			}
		case flag&ir.Typed != 0:
			t.addType(a.Pointee)
			ops = append(ops, attrType, uint64(slices.Index(flagsByKey[:], flag)), t.typeID(a.Pointee))
		default:
			ops = append(ops, attrPlain, uint64(slices.Index(flagsByKey[:], flag)))
		}
	}
	if a.Align != 0 {
		ops = append(ops, attrNumber, keyAlign, a.Align.Bytes())
	}
	if a.Dereferenceable != 0 {
		ops = append(ops, attrNumber, keyDereferenceable, a.Dereferenceable)
	}
	for _, s := range a.Strings {
		ops = append(appendText(append(ops, attrKey+bit(s.Value != "")), s.Key), 0)
		if s.Value != "" {
			ops = append(appendText(ops, s.Value), 0)
		}
	}
	t.groupOps, t.groupKey = ops, t.groupKey[:0]
	if len(ops) == 1 {
		return
	}
	for _, op := range ops {
		t.groupKey = binary.AppendUvarint(t.groupKey, op)
	}
	t.listKey = binary.AppendUvarint(t.listKey, t.groups.addKey(t.groupKey)+1)
}

func appendVarints(ops []uint64, key string) []uint64 {
	for rest := []byte(key); len(rest) > 0; {
		op, size := binary.Uvarint(rest)
		ops, rest = append(ops, op), rest[size:]
	}
	return ops
}

func (w *writer) attributes() {
	const list, group = 2, 3
	w.block(blockAttrGroups, func() {
		for i, key := range w.groups.list {
			w.ops = appendVarints(append(w.ops[:0], uint64(i+1)), key)
			w.record(group, w.ops...)
		}
	})
	w.block(blockAttrLists, func() {
		for _, key := range w.lists.list {
			w.ops = appendVarints(w.ops[:0], key)
			w.record(list, w.ops...)
		}
	})
}
