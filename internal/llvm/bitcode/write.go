package bitcode

import (
	"encoding/binary"
	"slices"

	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

// Write gives a module as the bitcode of LLVM 16, which every later one reads. The module is of no use afterwards.
//
// Workers first list what each body needs of the module. Those lists are numbered in the order of the
// functions, and then the workers write the bodies, so the bytes do not depend on who did what.
func Write(m *ir.Module, workers int) []byte {
	m.ListDeclared()
	m.SetFuncs(slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return f.Intrinsic != 0 && !f.Defined }))
	bodies := slices.DeleteFunc(slices.Clone(m.Funcs), func(f *ir.Func) bool { return !f.Defined })
	crew := make([]bodyWriter, max(1, min(workers, len(bodies))))
	for i := range crew {
		crew[i].surveyor.x = m.NewInterner()
	}
	needed := make([]needs, len(bodies))
	work.Each(len(crew), len(bodies), func(worker, i int) {
		m.Poll()
		s := &crew[worker].surveyor
		upgrade.Undo(s.x, bodies[i])
		needed[i] = s.survey(bodies[i])
	})
	m.ListDeclared()

	w := &writer{tables: tables{x: crew[0].surveyor.x}}
	w.number(needed)
	start := w.head()

	written := make([]struct{ worker, start, end int }, len(bodies))
	work.Each(len(crew), len(bodies), func(worker, i int) {
		m.Poll()
		b, span := &crew[worker], &written[i]
		span.worker, span.start = worker, len(b.out)
		b.body(&w.tables, bodies[i], needed[i].siteAttrs)
		span.end = len(b.out)
	})
	size := len(w.strings) + 64
	for i := range crew {
		size += len(crew[i].out)
	}
	w.out = slices.Grow(w.out, size)
	for _, span := range written {
		w.out = append(w.out, crew[span.worker].out[span.start:span.end]...)
	}
	w.end(start)

	start = w.begin(blockStrings, topWidth)
	w.blob(1, w.strings)
	w.end(start)
	return w.out
}

// writer writes all but the bodies.
type writer struct {
	sink
	tables
	strings  []byte
	sections names
	ops      []uint64
}

// The writer's sync scopes. LLVM fixes the first two.
var (
	scopeNames = [...]string{"singlethread", "", "device", "workgroup", "subgroup"}
	scopeIDs   = [...]uint64{1, 2, 3, 4, 0}
)

// head opens the module's block, and leaves the sink at the end of a word, where bodies can follow.
func (w *writer) head() (start int) {
	x := w.x
	w.put(uint64(binary.LittleEndian.Uint32(magic)), 32)
	start = w.begin(blockIdentification, topWidth)
	w.text(1, "llspv")
	w.record(2, 0)
	w.end(start)

	start = w.begin(blockModule, topWidth)
	w.record(moduleVersion, 2)
	w.block(blockTypes, w.typeTable)
	w.attributes()
	for _, field := range [...]struct {
		code uint64
		text string
	}{{moduleTriple, x.Triple}, {moduleDataLayout, x.DataLayout}, {moduleSourceName, x.SourceName}} {
		if field.text != "" {
			w.text(field.code, field.text)
		}
	}
	for _, g := range x.Globals {
		w.variable(g)
	}
	for _, f := range x.Funcs {
		w.function(f)
	}
	w.block(blockConstants, w.constantTable)
	w.block(blockMetadataKinds, func() {
		for i, kind := range w.kinds.list {
			w.text(metaKind, kind, uint64(i))
		}
	})
	w.block(blockMetadata, w.metadataTable)
	w.block(blockBundleTags, func() { w.text(1, "convergencectrl") })
	w.block(blockSyncScopes, func() {
		for _, name := range scopeNames {
			w.text(1, name)
		}
	})
	return start
}

var linkageCodes = [...]uint64{ir.External: 0, ir.Appending: 2, ir.Internal: 3, ir.ExternWeak: 7, ir.Common: 8, ir.Private: 9,
	ir.AvailableExternally: 12, ir.Weak: 16, ir.WeakODR: 17, ir.LinkOnce: 18, ir.LinkOnceODR: 19}

// symbol writes a global's record, which starts with its name and type.
func (w *writer) symbol(code uint64, g *ir.Global, rest ...uint64) {
	w.ops = append(append(w.ops[:0], uint64(len(w.strings)), uint64(len(g.Name)), w.typeID(g.Type)), rest...)
	w.strings = append(w.strings, g.Name...)
	w.record(code, w.ops...)
}

// section is a global's section plus one. A new one gets its record first.
func (w *writer) section(g *ir.Global) uint64 {
	if g.Section == "" {
		return 0
	}
	id, isNew := w.sections.add(g.Section)
	if isNew {
		w.text(moduleSection, g.Section)
	}
	return id + 1
}

func (w *writer) spaceOf(g *ir.Global) uint64 { return uint64(w.x.Space(w.x.Const(g.Value).Type)) }

func (w *writer) variable(g *ir.Global) {
	linkage, hidden := linkageCodes[g.Linkage], bit(g.Hidden)
	if g.Alias {
		w.symbol(moduleAlias, g, w.spaceOf(g), w.valueID(g.Init), linkage, hidden)
		return
	}
	const hasOwnType = 2
	init := uint64(0)
	if g.Init != 0 {
		init = w.valueID(g.Init) + 1
	}
	w.symbol(moduleVariable, g, w.spaceOf(g)<<2|hasOwnType|bit(g.Constant), init, linkage, uint64(g.Align), w.section(g), hidden,
		bit(g.ThreadLocal), 0, bit(g.ExternallyInitialized))
}

func (w *writer) function(f *ir.Func) {
	w.symbol(moduleFunction, f.Global, uint64(f.Convention()), bit(!f.Defined), linkageCodes[f.Linkage], w.funcAttrs[f.Index],
		uint64(f.Align), w.section(f.Global), bit(f.Hidden), 0, 0, 0, 0, 0, 0, 0, 0, w.spaceOf(f.Global))
}
