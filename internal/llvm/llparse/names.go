package llparse

import (
	"hash/maphash"

	"github.com/llspv/llspv/internal/base/grow"
)

// nameTable is a map from names. A built-in map reads every name again each time that it grows, and
// scatters them; this keeps their hashes, and keeps together the names that came together.
// The zero value is empty.
type nameTable[V comparable] struct {
	seed    maphash.Seed
	slots   []nameSlot // open-addressed, and at most half full
	entries []nameEntry[V]
}

type nameSlot struct {
	hash  uint32
	entry uint32 // its index plus one
}

type nameEntry[V comparable] struct {
	name  name
	value V
}

const fewestSlots = 64

// find returns the slot of n, or the empty one where it belongs.
func (t *nameTable[V]) find(n name) (slot *nameSlot, hash uint32) {
	hash = uint32(maphash.String(t.seed, n.text) ^ n.number*0x9E3779B97F4A7C15>>32)
	for i := hash; ; i++ {
		slot = &t.slots[i&uint32(len(t.slots)-1)]
		if slot.entry == 0 || slot.hash == hash && t.entries[slot.entry-1].name == n {
			return slot, hash
		}
	}
}

// get returns zero for a name that was not set.
func (t *nameTable[V]) get(n name) (value V) {
	if len(t.entries) > 0 {
		if slot, _ := t.find(n); slot.entry != 0 {
			return t.entries[slot.entry-1].value
		}
	}
	return value
}

func (t *nameTable[V]) set(n name, value V) {
	if 2*len(t.entries) >= len(t.slots) {
		t.widen()
	}
	slot, hash := t.find(n)
	if slot.entry == 0 {
		t.entries = grow.Append(t.entries, nameEntry[V]{name: n})
		*slot = nameSlot{hash, uint32(len(t.entries))}
	}
	t.entries[slot.entry-1].value = value
}

func (t *nameTable[V]) widen() {
	old := t.slots
	if old == nil {
		t.seed = maphash.MakeSeed()
	}
	t.slots = make([]nameSlot, max(2*len(old), fewestSlots))
	for _, slot := range old {
		if slot.entry != 0 {
			i, last := slot.hash, uint32(len(t.slots)-1)
			for t.slots[i&last].entry != 0 {
				i++
			}
			t.slots[i&last] = slot
		}
	}
}

// values yields them in the order in which their names were first set.
func (t *nameTable[V]) values(yield func(V) bool) {
	for _, entry := range t.entries {
		if !yield(entry.value) {
			return
		}
	}
}

// clear costs no more than the names that were set since the last one.
func (t *nameTable[V]) clear() {
	if len(t.slots) > max(8*len(t.entries), 16*fewestSlots) {
		t.slots = nil
	}
	if len(t.entries) > 0 {
		clear(t.slots)
	}
	t.entries = t.entries[:0]
}
