package bitcode

import (
	"encoding/binary"

	"github.com/llspv/llspv/internal/base/grow"
)

// sink writes the container that stream reads. All blocks have abbreviation ids of one width, and
// only text is abbreviated: that costs a fifth in size, and keeps the inner loop to one kind of number.
type sink struct {
	out []byte
	// pending holds the bits, fewer than 32, that are not in out yet.
	pending uint64
	count   uint
}

const (
	topWidth   = 2
	blockWidth = 3
)

// put writes up to 32 bits.
func (s *sink) put(value uint64, width uint) {
	s.pending |= value << (s.count & 63)
	s.count += width
	if s.count >= 32 {
		s.flush()
	}
}

func (s *sink) flush() {
	s.out = binary.LittleEndian.AppendUint32(grow.Room(s.out, 4), uint32(s.pending))
	s.pending, s.count = s.pending>>32, s.count-32
}

func (s *sink) putVBR(value uint64, width uint) {
	for more := uint64(1) << ((width - 1) & 63); value >= more; value >>= (width - 1) & 63 {
		s.put(value&(more-1)|more, width)
	}
	s.put(value, width)
}

func (s *sink) pad() {
	if s.count > 0 {
		s.put(0, 32-s.count)
	}
}

// begin opens a block inside one with ids of the outer width. It returns what end needs.
func (s *sink) begin(id uint64, outer uint) (start int) {
	s.put(idSubBlock, outer)
	s.putVBR(id, 8)
	s.putVBR(blockWidth, 4)
	s.pad()
	s.put(0, 32)
	return len(s.out)
}

func (s *sink) end(start int) {
	s.put(idEndBlock, blockWidth)
	s.pad()
	binary.LittleEndian.PutUint32(s.out[start-4:], uint32(len(s.out)-start)/4)
}

// block writes a block inside another.
func (s *sink) block(id uint64, contents func()) {
	start := s.begin(id, blockWidth)
	contents()
	s.end(start)
}

// record is the writer's inner loop, so it keeps the sink's state in registers.
func (s *sink) record(code uint64, ops ...uint64) {
	const mostBytes = 10 // of a number of 64 bits
	out := grow.Room(s.out, mostBytes*(len(ops)+3))
	at, pending, count := len(out), s.pending|idUnabbreviated<<(s.count&63), s.count+blockWidth
	out = out[:cap(out)]
	for i := -2; i < len(ops); i++ {
		value := code
		if i >= 0 {
			value = ops[i]
		} else if i == -1 {
			value = uint64(len(ops))
		}
		for {
			pending |= (value & 31) << (count & 63)
			count += 6
			if value >= 32 {
				pending |= 1 << ((count - 1) & 63)
			}
			if count >= 32 {
				binary.LittleEndian.PutUint32(out[at:], uint32(pending))
				at, pending, count = at+4, pending>>32, count-32
			}
			if value < 32 {
				break
			}
			value >>= 5
		}
	}
	s.out, s.pending, s.count = out[:at], pending, count
}

// text writes a record of some numbers, then a byte an operand.
func (s *sink) text(code uint64, text string, first ...uint64) {
	var few [64]uint64
	s.record(code, appendText(append(few[:0], first...), text)...)
}

func appendText(ops []uint64, text string) []uint64 {
	for _, c := range []byte(text) {
		ops = append(ops, uint64(c))
	}
	return ops
}

// define gives the open block its next abbreviation.
func (s *sink) define(a abbrev) {
	s.put(idDefineAbbrev, blockWidth)
	s.putVBR(uint64(len(a)), 5)
	for _, op := range a {
		if op.encoding == encodingLiteral {
			s.put(1, 1)
			s.putVBR(op.value, 8)
			continue
		}
		s.put(uint64(op.encoding)<<1, 4)
		if op.encoding <= encodingVBR {
			s.putVBR(op.value, 5)
		}
	}
}

// defineBytes defines, as a block's first abbreviation, a record of any code with so many numbers, then bytes.
func (s *sink) defineBytes(numbers int) {
	a := make(abbrev, 0, 4)
	for range numbers + 1 {
		a = append(a, abbrevOp{encodingVBR, 6})
	}
	s.define(append(a, abbrevOp{encoding: encodingArray}, abbrevOp{encodingFixed, 8}))
}

// bytes writes a record by the abbreviation of defineBytes.
func (s *sink) bytes(code uint64, text string, numbers ...uint64) {
	s.put(idFirstAbbrev, blockWidth)
	s.putVBR(code, 6)
	for _, n := range numbers {
		s.putVBR(n, 6)
	}
	s.putVBR(uint64(len(text)), 6)
	for _, c := range []byte(text) {
		s.put(uint64(c), 8)
	}
}

// blob defines a block's first abbreviation, and writes a record of some numbers and a blob by it.
func (s *sink) blob(code uint64, data []byte, numbers ...uint64) {
	a := abbrev{{encodingLiteral, code}}
	for range numbers {
		a = append(a, abbrevOp{encodingVBR, 6})
	}
	s.define(append(a, abbrevOp{encoding: encodingBlob}))
	s.put(idFirstAbbrev, blockWidth)
	for _, n := range append(numbers, uint64(len(data))) {
		s.putVBR(n, 6)
	}
	s.pad()
	s.out = append(append(s.out, data...), make([]byte, -len(data)&3)...)
}

// unsigned undoes signed.
func unsigned(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
