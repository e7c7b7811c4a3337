package bitcode

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/llspv/llspv/internal/base/diag"
)

// stream reads LLVM's bitstream container: blocks of records, which abbreviations compress.
type stream struct {
	data []byte
	base diag.Pos
	bit  uint64
	// The fields below describe the open block.
	end     uint64
	width   uint
	abbrevs []abbrev

	// shared holds the abbreviations that BLOCKINFO gives to all blocks of an id.
	shared map[uint64][]abbrev

	// The last record.
	code uint64
	ops  []uint64
	blob []byte
}

type abbrev []abbrevOp

type abbrevOp struct {
	encoding uint8
	value    uint64 // a literal, or a width
}

const (
	encodingLiteral = iota
	encodingFixed
	encodingVBR
	encodingArray
	encodingChar6
	encodingBlob
)

const (
	idEndBlock = iota
	idSubBlock
	idDefineAbbrev
	idUnabbreviated
	idFirstAbbrev
)

func (s *stream) pos() diag.Pos { return s.base + diag.At(int(s.bit/8)) }

func (s *stream) malformed(format string, args ...any) {
	diag.Fail(s.pos(), "malformed bitcode: "+format, args...)
}

func (s *stream) cutOff() {
	if s.bit/8+4 >= uint64(len(s.data)) {
		diag.Fail(s.pos(), "the bitcode is cut off")
	}
	s.malformed("a record runs past the end of its block")
}

// window is the next 56 bits or more. Past the end they are zero; each record checks that it did not get there.
func (s *stream) window() uint64 { return windowAt(s.data, s.bit) }

func windowAt(data []byte, bit uint64) uint64 {
	if at := bit / 8; at+wordSize <= uint64(len(data)) {
		return binary.LittleEndian.Uint64(data[at:at+wordSize]) >> (bit % 8)
	}
	return binary.LittleEndian.Uint64(data[len(data)-wordSize:]) >> (bit - 8*uint64(len(data)-wordSize))
}

const wordSize = 8

// padded is data that a stream can read.
func padded(data []byte) []byte {
	if len(data) < wordSize {
		return append(slices.Clone(data), make([]byte, wordSize-len(data))...)
	}
	return data
}

// fixed reads up to 32 bits.
func (s *stream) fixed(width uint) uint64 {
	value := s.window() & (1<<(width&63) - 1)
	s.bit += uint64(width)
	return value
}

func (s *stream) vbr(width uint) (value uint64) {
	more := uint64(1) << ((width - 1) & 63)
	window, left := s.window(), uint(56)
	for shift := uint(0); shift < 64; shift += width - 1 {
		if left < width {
			window, left = s.window(), 56
		}
		value |= window & (more - 1) << (shift & 63)
		s.bit += uint64(width)
		if window&more == 0 {
			return value
		}
		window, left = window>>(width&63), left-width
	}
	s.malformed("a number has over 64 bits")
	return 0
}

// shortVBR6 takes a number of up to four pieces from a window. For a longer one, the width is zero.
// Branches beat arithmetic here: records repeat, so the next number's place is known before this one is read.
func shortVBR6(window uint64) (value, width uint64) {
	value = window & 31
	if window&(1<<5) == 0 {
		return value, 6
	}
	value |= window >> 1 & (31 << 5)
	if window&(1<<11) == 0 {
		return value, 12
	}
	value |= window >> 2 & (31 << 10)
	if window&(1<<17) == 0 {
		return value, 18
	}
	if window&(1<<23) == 0 {
		return value | window>>3&(31<<15), 24
	}
	return 0, 0
}

// appendVBR6 reads the operands of a record without an abbreviation.
func (s *stream) appendVBR6(ops []uint64, count uint64) []uint64 {
	first := len(ops)
	ops = slices.Grow(ops, int(count))[:first+int(count)]
	data, bit, added := s.data, s.bit, ops[first:]
	for i := range added {
		value, width := shortVBR6(windowAt(data, bit))
		if width == 0 {
			s.bit = bit
			value = s.vbr(6)
			width = s.bit - bit
		}
		added[i], bit = value, bit+width
	}
	s.bit = bit
	return ops
}

// vbr6 is vbr for the width that nearly all have.
func (s *stream) vbr6() uint64 {
	value, width := shortVBR6(s.window())
	if width == 0 {
		return s.vbr(6)
	}
	s.bit += width
	return value
}

func (s *stream) alignToWord() { s.bit = (s.bit + 31) &^ 31 }

// count reads a length, which the rest of the block must have room for.
func (s *stream) count(bitsEach uint64) uint64 {
	n := s.vbr6()
	if s.bit > s.end || n > s.end || n*bitsEach > s.end-s.bit {
		s.cutOff()
	}
	return n
}

// block is where a block's contents lie.
type block struct {
	id, start, end uint64
	width          uint
}

// blockHeader reads what follows idSubBlock, and goes past the block.
func (s *stream) blockHeader() block {
	b := block{id: s.vbr(8), width: uint(s.vbr(4))}
	s.alignToWord()
	words := s.fixed(32)
	b.start, b.end = s.bit, s.bit+32*words
	s.bit = b.end
	if b.end > s.end {
		s.cutOff()
	}
	if b.width < 2 || b.width > 32 {
		s.malformed("a block's abbreviation ids have %d bits", b.width)
	}
	return b
}

// read calls record for each record of b, and inner for each block in it; nil skips those.
func (s *stream) read(b block, record func(), inner func(block)) {
	bit, end, width, abbrevs := s.bit, s.end, s.width, s.abbrevs
	shared := s.shared[b.id]
	s.bit, s.end, s.width, s.abbrevs = b.start, b.end, b.width, shared[:len(shared):len(shared)]
	described := ^uint64(0) // in BLOCKINFO, the id of the block that abbreviations are for
	for {
		switch id := s.fixed(s.width); {
		case s.bit > s.end:
			s.cutOff()
		case id == idEndBlock:
			s.bit, s.end, s.width, s.abbrevs = bit, end, width, abbrevs
			return
		case id == idSubBlock:
			if sub := s.blockHeader(); inner != nil {
				inner(sub)
			}
		case id == idDefineAbbrev && b.id == blockInfo:
			s.shared[described] = append(s.shared[described], s.defineAbbrev())
		case id == idDefineAbbrev:
			s.abbrevs = append(s.abbrevs, s.defineAbbrev())
		default:
			s.record(id)
			if b.id != blockInfo {
				record()
			} else if s.code == 1 {
				described = s.op(0)
			}
		}
	}
}

func (s *stream) defineAbbrev() abbrev {
	count := s.vbr(5)
	if count == 0 || count > maxAbbrevOps {
		s.malformed("an abbreviation has %d operands", count)
	}
	a := make(abbrev, count)
	for i := range a {
		op := &a[i]
		if s.fixed(1) == 1 {
			op.value = s.vbr(8)
			continue
		}
		op.encoding = uint8(s.fixed(3))
		if op.encoding == encodingLiteral || op.encoding > encodingBlob {
			s.malformed("an abbreviation has an unknown encoding")
		}
		if op.encoding <= encodingVBR {
			op.value = s.vbr(5)
			if op.value == 0 {
				op.encoding = encodingLiteral
			} else if op.value > 32 || op.value == 1 && op.encoding == encodingVBR {
				s.malformed("an abbreviation has a field of %d bits", op.value)
			}
		}
	}
	for i, op := range a {
		isArray, isBlob := op.encoding == encodingArray, op.encoding == encodingBlob
		if (isArray || isBlob) && i == 0 || isArray && (i != len(a)-2 || a[i+1].encoding == encodingBlob) {
			return nil // LLVM objects only to its use, and Zig defines one that it never uses
		}
	}
	return a
}

// maxAbbrevOps is far more than LLVM uses. Literals take no bits, so it bounds the work that one bit can ask for.
const maxAbbrevOps = 256

const char6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

func (s *stream) scalar(op abbrevOp) uint64 {
	switch op.encoding {
	case encodingFixed:
		return s.fixed(uint(op.value))
	case encodingVBR:
		return s.vbr(uint(op.value))
	case encodingChar6:
		return uint64(char6[s.fixed(6)])
	}
	return op.value
}

func (s *stream) appendArray(ops []uint64, element abbrevOp, count uint64) []uint64 {
	if element == (abbrevOp{encodingVBR, 6}) {
		return s.appendVBR6(ops, count)
	}
	ops = slices.Grow(ops, int(count))
	for range count {
		ops = append(ops, s.scalar(element))
	}
	return ops
}

func (s *stream) record(id uint64) {
	ops := s.ops[:0]
	s.blob = nil
	if id == idUnabbreviated {
		s.code = s.vbr6()
		ops = s.appendVBR6(ops, s.count(6))
	} else if id-idFirstAbbrev >= uint64(len(s.abbrevs)) {
		s.malformed("abbreviation %d is not defined", id)
	} else if a := s.abbrevs[id-idFirstAbbrev]; a == nil {
		s.malformed("an abbreviation has an array or a blob out of place")
	} else {
		s.code = a[0].value
		if a[0].encoding != encodingLiteral {
			s.code = s.scalar(a[0])
		}
		for i := 1; i < len(a); i++ {
			switch a[i].encoding {
			case encodingFixed:
				ops = append(ops, s.fixed(uint(a[i].value)))
			case encodingVBR:
				if a[i].value == 6 {
					ops = append(ops, s.vbr6())
				} else {
					ops = append(ops, s.vbr(uint(a[i].value)))
				}
			case encodingArray:
				i++
				if a[i].encoding == encodingLiteral {
					s.malformed("an array's elements take no bits")
				}
				ops = s.appendArray(ops, a[i], s.count(1))
			case encodingBlob:
				s.readBlob()
			default:
				ops = append(ops, s.scalar(a[i]))
			}
		}
	}
	s.ops = ops
	if s.bit > s.end {
		s.cutOff()
	}
}

func (s *stream) readBlob() {
	size := s.count(8)
	s.alignToWord()
	start := s.bit / 8
	s.bit += 8 * size
	if s.bit > s.end {
		s.cutOff()
	}
	s.blob = s.data[start : start+size]
	s.alignToWord()
}

// op is an operand that the record must have.
func (s *stream) op(i int) uint64 {
	if i >= len(s.ops) {
		s.tooShort()
	}
	return s.ops[i]
}

//go:noinline
func (s *stream) tooShort() { s.malformed("record %d is too short", s.code) }

// optional is an operand that older producers leave out; then it is zero.
func (s *stream) optional(i int) uint64 {
	if i < len(s.ops) {
		return s.ops[i]
	}
	return 0
}

// from is the record's operands from i on.
func (s *stream) from(i int) []uint64 {
	if i > len(s.ops) {
		s.tooShort()
	}
	return s.ops[i:]
}

func bytesOf(ops []uint64) []byte {
	text := make([]byte, len(ops))
	for i, op := range ops {
		text[i] = byte(op)
	}
	return text
}

func textOf(ops []uint64) string { return unsafe.String(unsafe.SliceData(bytesOf(ops)), len(ops)) }

// signed undoes the encoding that moves the sign to the lowest bit.
func signed(op uint64) int64 {
	if op == 1 {
		return -1 << 63
	}
	return int64(op>>1) * (1 - 2*int64(op&1))
}
