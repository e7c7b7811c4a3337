package legalize

import (
	"sort"

	"github.com/llspv/llspv/internal/ir"
)

// Each operation on a wide integer costs as much as it has words. So it is taken apart and put together by halves.

// bitPiece is an integer of at most a word, and the place of its lowest bit in a longer string of bits.
type bitPiece struct {
	value ir.Value
	start int64
}

// lowHalf is the number of bits in the lower half of the words of a wide integer.
func lowHalf(bits uint32) uint32 { return (bits + 63) / 128 * 64 }

// appendPieces adds those of the integer x, which has its lowest bit at start.
func (l *Legalizer) appendPieces(pieces []bitPiece, x ir.Value, start int64) []bitPiece {
	bits := l.Bits(l.TypeOf(x))
	if bits <= 64 {
		return append(pieces, bitPiece{x, start})
	}
	low := lowHalf(bits)
	pieces = l.appendPieces(pieces, l.Fit(x, l.IntType(low)), start)
	return l.appendPieces(pieces, l.Fit(l.With(ir.LShr, x, int64(low)), l.IntType(bits-low)), start+int64(low))
}

// bitField is the integer made of so many bits from start on. The pieces follow one another; past them is zero.
func (l *Legalizer) bitField(pieces []bitPiece, start int64, bits uint32) ir.Value {
	t := l.IntType(bits)
	if bits > 64 {
		low := lowHalf(bits)
		lower, upper := l.bitField(pieces, start, low), l.bitField(pieces, start+int64(low), bits-low)
		return l.Or(l.Fit(lower, t), l.With(ir.Shl, l.Fit(upper, t), int64(low)))
	}
	field := l.Zero(t)
	for _, piece := range pieces[sort.Search(len(pieces), func(i int) bool { return pieces[i].start > start })-1:] {
		shift := piece.start - start
		if shift >= int64(bits) {
			break
		}
		field = l.Or(field, l.With(ir.Shl, l.Fit(l.With(ir.LShr, piece.value, max(-shift, 0)), t), max(shift, 0)))
	}
	return field
}
