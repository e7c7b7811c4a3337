// Package bitcode reads LLVM bitcode, from LLVM 14 on, and writes that of LLVM 16.
//
// Read takes in all but the function bodies, which the format lets it skip. Each body is then
// read on its own, by any worker. Positions are byte offsets, which only tell instructions apart.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"unsafe"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

const (
	blockInfo           = 0
	blockModule         = 8
	blockAttrLists      = 9
	blockAttrGroups     = 10
	blockConstants      = 11
	blockFunction       = 12
	blockIdentification = 13
	blockSymbols        = 14
	blockMetadata       = 15
	blockAttachments    = 16
	blockTypes          = 17
	blockBundleTags     = 21
	blockMetadataKinds  = 22
	blockStrings        = 23
	blockSyncScopes     = 26
)

var (
	magic        = []byte("BC\xC0\xDE")
	wrapperMagic = []byte("\xDE\xC0\x17\x0B")
)

// Is reports whether data starts as bitcode does.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, magic) || bytes.HasPrefix(data, wrapperMagic) ||
		len(data) > 1 && (bytes.HasPrefix(magic, data) || bytes.HasPrefix(wrapperMagic, data))
}

// Reader holds what the bodies refer to. It does not change after Read.
type Reader struct {
	container stream
	origin    ir.Origin
	producer  string
	layout    ir.Layout
	strings   string
	types     []typeEntry
	hasBytes  bool
	attrLists []attrList
	// values and metadata are the module's; a function numbers its own on from them.
	values     []ir.Value
	metadata   []ir.Value
	kinds      []attachmentKind
	bundleTags []string
	scopes     []ir.Scope
	comdats    []*ir.Comdat
	heads      []head // by function
	deferred   deferred
	// longestBody is in bits, and zero for a library, of which few bodies are read.
	longestBody  int
	hasDebugInfo bool
}

// parser is one goroutine's view of the Reader.
type parser struct {
	stream
	*Reader
	x *ir.Interner

	locals, localMetadata []ir.Value
	pending               []pendingConstant
	pendingOps            []uint64
	depth                 uint64
	awaited               map[uint64]ir.Meta
	fields                []uint64
	// structsAhead has, while the type table is read, the structs that were named before their definition.
	structsAhead map[uint64]ir.Type
	function
}

// Read reads the module's skeleton into x's module. The IR refers to data, which must not change.
func Read(x *ir.Interner, data []byte, origin ir.Origin) *Reader {
	r := &Reader{origin: origin}
	r.container = stream{data: padded(unwrap(data)), base: origin.Base, shared: map[uint64][]abbrev{}}
	p := &parser{stream: r.container, Reader: r, x: x}
	p.module(p.topLevel())
	r.values, r.metadata, x.Producer = p.locals, p.localMetadata, r.producer
	return r
}

func unwrap(data []byte) []byte {
	if bytes.HasPrefix(data, wrapperMagic) && len(data) >= 20 {
		offset, size := uint64(binary.LittleEndian.Uint32(data[8:])), uint64(binary.LittleEndian.Uint32(data[12:]))
		if offset+size <= uint64(len(data)) {
			data = data[offset : offset+size]
		}
	}
	if !bytes.HasPrefix(data, magic) {
		diag.Fail(0, "the bitcode is cut off")
	}
	return data
}

// topLevel reads the blocks around the module, whose names come after it.
func (p *parser) topLevel() (module block) {
	p.bit, p.end = 32, 8*uint64(len(p.data))
	hasStrings := false
	// What follows the last block may be padding.
	for p.bit < p.end && p.fixed(2) == idSubBlock {
		switch b := p.blockHeader(); b.id {
		case blockIdentification:
			p.read(b, p.identification, nil)
		case blockModule:
			if module.id != 0 {
				diag.Refuse(0, "the file holds several modules; split it with llvm-modextract")
			}
			module = b
		case blockStrings:
			p.read(b, func() { p.strings, hasStrings = unsafe.String(unsafe.SliceData(p.blob), len(p.blob)), true }, nil)
		}
	}
	if module.id == 0 || !hasStrings {
		diag.Fail(0, "the bitcode is cut off")
	}
	return module
}

func (p *parser) identification() {
	if p.code == 1 {
		p.producer = textOf(p.ops)
	} else if p.code == 2 && p.op(0) != 0 {
		p.unknown("format epoch", p.op(0))
	}
}

// unknown refuses what a later LLVM may have added.
func (p *parser) unknown(what string, code uint64) {
	diag.New(diag.Unsupported, p.pos(), "unknown %s %d in bitcode written by %q", what, code, p.producer).
		WithHint("this LLVM may be newer than llspv; try its text form, from llvm-dis").Raise()
}

// skeleton is what only the reading of the module block needs.
type skeleton struct {
	sections []string

	groups     map[uint64][]uint64
	lists      [][]uint64
	inits      []initializer
	attributed []attrUse

	// withBody counts the functions that have their body, or need none.
	withBody int
}

type initializer struct {
	global *ir.Global
	value  uint64
}

func (p *parser) module(b block) {
	s := skeleton{groups: map[uint64][]uint64{}}
	p.read(b, func() { p.moduleRecord(&s) }, func(inner block) { p.moduleBlock(&s, inner) })
	for _, init := range s.inits {
		init.global.Init = p.constant(init.value)
	}
	p.finishFunctions(&s)
}

func (p *parser) moduleBlock(s *skeleton, b block) {
	p.x.Poll()
	switch b.id {
	case blockInfo:
		p.read(b, nil, nil)
	case blockFunction:
		p.functionBlock(s, b)
	case blockTypes:
		p.typeTable(b)
	case blockConstants:
		p.constants(b)
	case blockMetadata:
		p.metadataBlock(b)
	case blockAttrGroups:
		p.read(b, func() { s.groups[p.op(0)] = append([]uint64(nil), p.from(1)...) }, nil)
	case blockAttrLists:
		p.read(b, func() { s.lists = append(s.lists, append([]uint64(nil), p.ops...)) }, nil)
	case blockMetadataKinds:
		p.read(b, p.attachmentKind, nil)
	case blockBundleTags:
		p.read(b, func() { p.bundleTags = append(p.bundleTags, textOf(p.ops)) }, nil)
	case blockSyncScopes:
		p.read(b, func() { p.scopes = append(p.scopes, ir.ScopeNamed(textOf(p.ops))) }, nil)
	}
}

const (
	moduleVersion    = 1
	moduleTriple     = 2
	moduleDataLayout = 3
	moduleAsm        = 4
	moduleSection    = 5
	moduleVariable   = 7
	moduleFunction   = 8
	moduleGCName     = 11
	moduleComdat     = 12
	moduleVSTOffset  = 13
	moduleAlias      = 14
	moduleSourceName = 16
	moduleHash       = 17
	moduleIFunc      = 18
	moduleGUIDs      = 20
)

func (p *parser) moduleRecord(s *skeleton) {
	p.x.Pos = p.pos()
	switch p.code {
	case moduleVersion:
		if p.op(0) != 2 {
			p.unknown("module version", p.op(0))
		}
	case moduleTriple:
		p.x.Triple = textOf(p.ops)
	case moduleDataLayout:
		p.x.DataLayout = textOf(p.ops)
		var err *diag.Error
		p.layout, err = ir.ParseLayout(p.x.DataLayout)
		if err != nil {
			err.Raise()
		}
	case moduleAsm:
		if len(bytes.TrimSpace(bytesOf(p.ops))) > 0 && !p.origin.Library {
			diag.Refuse(0, "module-level assembly has no form in SPIR-V")
		}
	case moduleSection:
		s.sections = append(s.sections, textOf(p.ops))
	case moduleSourceName:
		p.x.SourceName = textOf(p.ops)
	case moduleVariable:
		p.variable(s)
	case moduleFunction:
		p.functionRecord()
	case moduleAlias:
		g := p.global(p.op(3), p.op(5), p.optional(6))
		g.Alias, g.Type = true, p.typ(p.op(2))
		p.x.Globals, s.inits = append(p.x.Globals, g), append(s.inits, initializer{g, p.op(4)})
	case moduleIFunc:
		if !p.origin.Library {
			diag.Refuse(0, "an ifunc has no form in SPIR-V")
		}
		// A library may have one and not need it, so it is read as a declaration.
		g := p.global(p.op(3), 0, 0)
		g.Type, p.x.Globals = ir.I8, append(p.x.Globals, g)
	case moduleComdat:
		if p.op(2)-1 >= uint64(len(ir.SelectionNames)-1) {
			p.unknown("kind of comdat", p.op(2))
		}
		p.comdats = append(p.comdats, &ir.Comdat{Name: p.name(), Selection: ir.Selection(p.op(2))})
	case moduleGCName, moduleVSTOffset, moduleHash, moduleGUIDs:
	default:
		p.unknown("module record", p.code)
	}
}

var linkages = [...]ir.Linkage{1: ir.Weak, 2: ir.Appending, 3: ir.Internal, 4: ir.LinkOnce, 7: ir.ExternWeak, 8: ir.Common,
	9: ir.Private, 10: ir.WeakODR, 11: ir.LinkOnceODR, 12: ir.AvailableExternally, 13: ir.Private, 14: ir.Private,
	16: ir.Weak, 17: ir.WeakODR, 18: ir.LinkOnce, 19: ir.LinkOnceODR}

// name is the one that the record starts with.
func (p *parser) name() string {
	offset, size := p.op(0), p.op(1)
	if offset > uint64(len(p.strings)) || size > uint64(len(p.strings))-offset {
		p.malformed("a name lies outside the string table")
	}
	return p.strings[offset : offset+size]
}

// comdat takes its number plus one.
func (r *Reader) comdat(id uint64) *ir.Comdat {
	if id-1 < uint64(len(r.comdats)) {
		return r.comdats[id-1]
	}
	return nil
}

func (p *parser) linkage(code uint64) ir.Linkage {
	if code >= uint64(len(linkages)) {
		p.unknown("linkage", code)
	}
	return linkages[code]
}

// global makes the variable or alias that the record names, and gives it the next value number.
func (p *parser) global(space, linkage, visibility uint64) *ir.Global {
	g := p.x.NewGlobal(p.name(), uint32(space))
	g.Linkage, g.Hidden = p.linkage(linkage), visibility == 1
	p.locals = append(p.locals, g.Value)
	return g
}

func (p *parser) variable(s *skeleton) {
	g := p.global(p.op(3)>>2, p.op(5), p.optional(8))
	g.Type, g.Constant, g.Align = p.typ(p.op(2)), p.op(3)&1 != 0, align(p.op(6))
	g.ThreadLocal, g.ExternallyInitialized, g.Comdat = p.optional(9) != 0, p.optional(11) != 0, p.comdat(p.optional(13))
	if section := p.op(7) - 1; section < uint64(len(s.sections)) {
		g.Section = s.sections[section]
	}
	p.x.Globals = append(p.x.Globals, g)
	if list := p.optional(14); list != 0 {
		s.attributed = append(s.attributed, attrUse{g, list})
	}
	if p.op(4) != 0 {
		s.inits = append(s.inits, initializer{g, p.op(4) - 1})
	}
}

func align(logPlusOne uint64) ir.Align { return min(ir.Align(logPlusOne&63), ir.AlignOf(ir.MaxAlign)) }
