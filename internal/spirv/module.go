package spirv

import (
	"slices"
	"sync"

	"github.com/llspv/llspv/internal/base/grow"
)

// Module holds the module-level declarations, which all Writers share. A declaration's
// provisional id depends on timing; Link orders them by first use, and drops the unused.
type Module struct {
	env     *Env
	mu      sync.Mutex
	decls   []declaration
	slots   []uint32 // open-addressed hash table of indices into decls, plus one
	hashed  int
	words   stream
	writers []*Writer
}

// declaration is a run of Module.words: the instruction, its names, then its decorations.
// All are empty for an id that a Chunk defines.
type declaration struct {
	at, names, notes, end uint32
	key                   Key
	hash                  uint32
	section               section
}

// Key tells apart declarations whose words are equal. Zero is for those that are the same thing.
type Key uint64

// Self stands for a declaration's own id in its instruction and decorations.
const Self = declaredTag | payload

type section uint8

const (
	sectionImports section = iota
	sectionStrings
	sectionAliasing
	sectionTypes // and constants and variables
	sectionDebug
	sectionCount
)

func sectionOf(op Op) section {
	switch op {
	case OpExtInstImport:
		return sectionImports
	case OpString:
		return sectionStrings
	case OpAliasDomainDeclINTEL, OpAliasScopeDeclINTEL, OpAliasScopeListDeclINTEL:
		return sectionAliasing
	case OpExtInst:
		return sectionDebug
	}
	return sectionTypes
}

func NewModule(env *Env) *Module {
	return &Module{env: env, slots: make([]uint32, 256), decls: make([]declaration, 0, 128), words: make(stream, 0, 512)}
}

// Reserve gives out an id ahead of its definition, by Writer.Define or in a Chunk.
func (m *Module) Reserve() ID {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.decls = grow.Append(m.decls, declaration{})
	return declaredTag | Word(len(m.decls)-1)
}

// intern returns the id of the one declaration with d's words and key.
func (m *Module) intern(d *Draft) ID {
	// Numbers that differ in their last bits alone get neighbouring slots, as those of lines come in runs.
	const run = 8
	last := uint32(d.code[len(d.code)-1])
	hash := uint32(d.Key) ^ uint32(d.Key>>32)
	for _, part := range [...]stream{d.code[:len(d.code)-1], {Word(last / run)}, d.notes} {
		for _, w := range part {
			hash = (hash ^ uint32(w)) * 0x9E3779B1
			hash ^= hash >> 15
		}
	}
	hash = hash*run + last%run
	m.mu.Lock()
	defer m.mu.Unlock()
	slot := hash & uint32(len(m.slots)-1)
	for ; m.slots[slot] != 0; slot = (slot + 1) & uint32(len(m.slots)-1) {
		index := m.slots[slot] - 1
		if known := &m.decls[index]; known.hash == hash && known.key == d.Key &&
			slices.Equal(m.words[known.at:known.names], d.code) && slices.Equal(m.words[known.notes:known.end], d.notes) {
			return declaredTag | Word(index)
		}
	}
	m.decls = grow.Append(m.decls, m.store(d, hash))
	m.slots[slot] = uint32(len(m.decls))
	m.hashed++
	if 2*m.hashed > len(m.slots) {
		m.rehash()
	}
	return declaredTag | Word(len(m.decls)-1)
}

func (m *Module) rehash() {
	old := m.slots
	m.slots = make([]uint32, 4*len(old))
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		slot := m.decls[entry-1].hash & uint32(len(m.slots)-1)
		for m.slots[slot] != 0 {
			slot = (slot + 1) & uint32(len(m.slots)-1)
		}
		m.slots[slot] = entry
	}
}

func (m *Module) setDefinition(id ID, d *Draft) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.decls[id&payload] = m.store(d, 0)
}

func (m *Module) store(d *Draft, hash uint32) declaration {
	m.words = grow.Room(m.words, len(d.code)+len(d.names)+len(d.notes))
	place := func(part stream) uint32 {
		m.words = append(m.words, part...)
		return uint32(len(m.words))
	}
	at := uint32(len(m.words))
	return declaration{at: at, names: place(d.code), notes: place(d.names), end: place(d.notes),
		key: d.Key, hash: hash, section: sectionOf(Op(d.code[0] & 0xFFFF))}
}

// HasVariableFor reports whether a declaration is decorated as the built-in. No Writer may be at work.
func (m *Module) HasVariableFor(which BuiltIn) bool {
	note := []Word{4<<16 | Word(OpDecorate), Self, Word(DecorationBuiltIn), Word(which)}
	for _, d := range m.decls {
		for rest := m.words[d.notes:d.end]; len(rest) > 0; rest = rest[rest[0]>>16:] {
			if slices.Equal(rest[:rest[0]>>16], note) {
				return true
			}
		}
	}
	return false
}
