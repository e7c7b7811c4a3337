package spirv

import (
	"io"
	"unsafe"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
)

const (
	magic = 0x07230203
	// generator is zero, the number for a tool that Khronos's registry does not list.
	generator = 0
	// amdVersion, as the generator's version, tells ROCm that a module follows the conventions of AMD's triple.
	amdVersion = 0xFFFF
)

// Parts are the chunks of a module.
type Parts struct {
	Head      *Chunk   // the memory model, entry points and execution modes
	Source    *Chunk   // OpSource and its kin
	Debug     []*Chunk // module-level extended instructions
	Functions []*Chunk // declarations before definitions
}

// Binary is a finished module: its words, in pieces so that no copy of the whole is needed.
type Binary [][]Word

// Link gives out the final ids, in the order of first use, and consumes the chunks.
func (m *Module) Link(parts Parts, workers int) Binary {
	chunks := append(append([]*Chunk{parts.Head, parts.Source}, parts.Debug...), parts.Functions...)
	l := linker{Module: m, final: make([]Word, len(m.decls)+1), bound: 1}
	for _, c := range chunks {
		for _, id := range c.uses {
			l.number(id)
		}
	}
	bases := make([]Word, len(chunks))
	bound := uint64(l.bound)
	for i, c := range chunks {
		bases[i] = Word(bound)
		bound += uint64(c.locals)
	}
	diag.Limit(0, "the number of SPIR-V ids", bound, MaxBound)
	diag.Limit(0, "the number of global variables", l.variableCount, MaxGlobals)
	work.Each(min(workers, 1+int(bound/idsPerWorker)), len(chunks), func(_, i int) {
		c := chunks[i]
		for j := range c.code {
			c.code[j].finish(bases[i], l.final)
		}
		c.names, c.notes = c.names.resolve(c.names[:0], bases[i], l.final), c.notes.resolve(c.notes[:0], bases[i], l.final)
	})

	out := append(make(Binary, 0, 2*len(chunks)+16), l.preamble(Word(bound)), l.sections[sectionImports])
	addCode := func(chunks ...*Chunk) {
		for _, c := range chunks {
			for _, p := range c.code {
				out = append(out, p.stream)
			}
		}
	}
	addCode(parts.Head)
	out = append(out, l.sections[sectionStrings])
	addCode(parts.Source)
	out = append(out, l.names)
	add := func(part func(*Chunk) stream) {
		for _, c := range chunks {
			if words := part(c); len(words) > 0 {
				out = append(out, words)
			}
		}
	}
	add(func(c *Chunk) stream { return c.names })
	out = append(out, l.sections[sectionAliasing], l.notes)
	add(func(c *Chunk) stream { return c.notes })
	out = append(out, l.sections[sectionTypes], l.sections[sectionDebug])
	addCode(chunks[2:]...)
	return out
}

// idsPerWorker is about as many as are given out while a goroutine wakes.
const idsPerWorker = 16 << 10

type linker struct {
	*Module
	final         []Word // by declaration
	bound         Word
	variableCount uint64
	sections      [sectionCount][]Word
	names, notes  []Word
}

const numbering = ^Word(0)

// number writes a declaration after all that it uses.
func (l *linker) number(id ID) {
	if id == Self {
		return
	}
	index := id & payload
	switch l.final[index] {
	case 0:
	case numbering:
		diag.Refuse(0, "a global's initializer holds its own address, which SPIR-V cannot express")
	default:
		return
	}
	d := &l.decls[index]
	l.final[index] = numbering
	l.words[d.at:d.end].eachDeclared(l.number)
	l.final[index] = l.bound
	l.bound++
	if d.at == d.end {
		return
	}
	if op := Op(l.words[d.at] & 0xFFFF); op == OpVariable || op == OpUntypedVariableKHR {
		l.variableCount++
	}
	l.sections[d.section] = l.resolveOwn(l.sections[d.section], l.words[d.at:d.names], id)
	l.names = l.resolveOwn(l.names, l.words[d.names:d.notes], id)
	l.notes = l.resolveOwn(l.notes, l.words[d.notes:d.end], id)
}

// resolveOwn resolves words of the declaration id, in which it is called Self.
func (l *linker) resolveOwn(out []Word, words stream, id ID) []Word {
	for at := 0; at < len(words); {
		end := at + int(words[at]>>16)
		for at++; at < end; at++ {
			if words[at] >= rawTag {
				at += int(words[at] & payload)
			} else if words[at] == Self {
				words[at] = id
			}
		}
	}
	return words.resolve(out, 0, l.final)
}

func (l *linker) preamble(bound Word) []Word {
	needs := l.settled()
	var s stream
	for _, c := range needs.capabilities {
		s.addPlain(OpCapability, []Word{Word(c)})
	}
	for e := range Extensions {
		if needs.extensions.Has(e) {
			s.addPlain(OpExtension, AppendString(nil, e.String()))
		}
	}
	madeBy := Word(generator)
	if l.env.AMD {
		madeBy |= amdVersion
	}
	return s.resolve([]Word{magic, 1<<16 | Word(needs.version)<<8, madeBy, bound, 0}, 0, nil)
}

// bytesOf views words in the host's byte order, which a reader tells from the magic number.
func bytesOf(words []Word) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

// Size is the module's length in bytes.
func (b Binary) Size() (size int) {
	for _, part := range b {
		size += 4 * len(part)
	}
	return size
}

// WriteTo writes piece by piece, so w should be buffered.
func (b Binary) WriteTo(w io.Writer) (total int64, err error) {
	for _, part := range b {
		n, err := w.Write(bytesOf(part))
		total += int64(n)
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

// instructions yields each instruction's opcode and operands.
func (b Binary) instructions(yield func(Op, []Word) bool) {
	for i, part := range b {
		if i == 0 {
			part = part[5:]
		}
		for len(part) > 0 {
			count := part[0] >> 16
			if !yield(Op(part[0]&0xFFFF), part[1:count]) {
				return
			}
			part = part[count:]
		}
	}
}
