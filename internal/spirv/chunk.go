package spirv

import (
	"slices"
	"unsafe"

	"github.com/llspv/llspv/internal/base/grow"
)

// Chunk is a finished run of instructions, such as a function, with the names and decorations of its ids.
type Chunk struct {
	code         []piece
	names, notes stream
	locals       Word
	uses         []ID // declarations, by first use
}

// piece is a run of whole instructions. Code is written into slabs and stays there, so a chunk has a piece in each.
type piece struct {
	stream
	// flat is set if it has no raw words, and no header that looks like an id. Then each word stands for itself.
	flat bool
}

// chunker is a Writer's open chunk.
type chunker struct {
	open   Draft // its code is the last piece, and the rest of the slab
	pieces []piece
	locals Word
	// isLong is whether the last piece has an instruction of longWords or more.
	isLong bool

	stamps []uint32 // by declaration: the last chunk that used it
	chunks uint32
	uses   []ID

	slabWords int
	offered   stream
	small     []Word // the slab of retain
}

const longWords = int(localTag >> 16)

// room comes before an instruction of at most so many words.
func (c *chunker) room(words int) {
	if cap(c.open.code)-len(c.open.code) < words || words >= longWords {
		c.makeRoom(words)
	}
}

func (c *chunker) makeRoom(words int) {
	const leastSlab, largestSlab = 512, 32 << 10
	c.endPiece()
	c.isLong = words >= longWords
	switch {
	case cap(c.open.code) >= words:
	case cap(c.offered) >= words:
		c.open.code, c.offered = c.offered, nil
	default:
		c.slabWords = min(max(leastSlab, 2*c.slabWords), largestSlab)
		c.open.code = make(stream, 0, max(words, c.slabWords))
	}
}

func (c *chunker) endPiece() {
	if code := c.open.code; len(code) > 0 {
		c.pieces, c.open.code, c.isLong = append(c.pieces, piece{slices.Clip(code), !c.isLong}), code[len(code):], false
	}
}

// keepAllIn is Keep for the declarations that short instructions name. It reports whether they have no raw words.
func (c *chunker) keepAllIn(code stream) (flat bool) {
	flat = true
	stamps, stamp := c.stamps, c.chunks+1
	for at := 0; at < len(code); at++ {
		switch w, index := code[at], int(code[at]&payload); {
		case w < declaredTag:
		case w >= rawTag:
			at, flat = at+index, false
		case index >= len(stamps) || stamps[index] != stamp:
			c.Keep(w)
			stamps = c.stamps
		}
	}
	return flat
}

// Keep makes the open chunk use a declaration, so that it stays though nothing names it.
func (c *chunker) Keep(id ID) {
	if stamp := grow.At(&c.stamps, uint32(id&payload)); *stamp != c.chunks+1 {
		*stamp = c.chunks + 1
		c.uses = grow.Append(c.uses, id)
	}
}

// Finish closes the open chunk.
func (c *chunker) Finish() *Chunk {
	c.endPiece()
	for i := range c.pieces {
		if p := &c.pieces[i]; p.flat {
			p.flat = c.keepAllIn(p.stream)
		} else {
			p.eachDeclared(c.Keep)
		}
	}
	c.open.notes.eachDeclared(c.Keep)
	made := &Chunk{code: c.pieces, locals: c.locals, uses: c.retain(c.uses), names: c.retain(c.open.names), notes: c.retain(c.open.notes)}
	c.open = Draft{code: c.open.code, names: c.open.names[:0], notes: c.open.notes[:0]}
	c.pieces, c.locals, c.uses = nil, 0, c.uses[:0]
	c.chunks++
	return made
}

// Reuse offers memory that nothing needs any more, for the code that is written from now on.
func (c *chunker) Reuse(free []uint32) {
	if len(free) > cap(c.offered) {
		c.offered = unsafe.Slice((*Word)(unsafe.SliceData(free)), len(free))[:0]
	}
}

// retain copies words out of a buffer that will be used again. Small runs share an allocation.
func (c *chunker) retain(words []Word) []Word {
	const slabWords = 512
	if cap(c.small)-len(c.small) < len(words) {
		if len(words) > slabWords/4 {
			return slices.Clone(words)
		}
		c.small = make([]Word, 0, slabWords)
	}
	start := len(c.small)
	c.small = append(c.small, words...)
	return c.small[start:len(c.small):len(c.small)]
}

// finish gives the piece its final form, in place.
func (p *piece) finish(base Word, final []Word) {
	if !p.flat {
		p.stream = p.resolve(p.stream[:0], base, final)
		return
	}
	// Without a branch on the kind of word, which is hard to predict.
	for i, w := range p.stream {
		index, resolved := w&payload, w
		if w < declaredTag {
			index = 0
		}
		declared := final[index]
		if w >= localTag {
			resolved = w - localTag + base
		}
		if w >= declaredTag {
			resolved = declared
		}
		p.stream[i] = resolved
	}
}
