package compute

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// What the host passes is read in whole words, so that its type asks for no layout and no feature.

// wordsType has a member for each word, as only the members that a kernel reads must be bound.
func (p *pass) wordsType(bytes uint32) ir.Type {
	return p.Struct(false, slices.Repeat([]ir.Type{ir.I32}, int(max(1, (bytes+3)/4)))...)
}

// read is the value of type t that a block of words has at an offset.
func (p *pass) read(block *ir.Global, t ir.Type, offset uint64) ir.Value {
	info, size := p.Info(t), p.StoreSize(t)
	word := func(at uint64) ir.Value { return p.Load(ir.I32, p.Offset(block.Value, at), p.Natural(ir.I32)) }
	switch {
	case size == 0:
		return p.Zero(t)
	case info.IsAggregate() || info.Kind == ir.KindVector && p.Bits(t)%8 == 0:
		return p.Build(t, func(i int) ir.Value {
			return p.read(block, info.Member(uint64(i)), offset+p.MemberOffset(info, uint64(i)))
		})
	case size == 8 && offset%4 == 0 && p.TotalBits(t) == 64 && info.Kind != ir.KindVector:
		return p.FromBits(p.Cast(ir.Bitcast, p.Join(p.Vector(2, ir.I32), word(offset), word(offset+4)), ir.I64), t)
	}
	first := offset &^ 3
	wide := p.IntType(uint32(8 * ir.AlignUp(offset+size-first, 4)))
	bits := p.Zero(wide)
	for at := first; at < offset+size; at += 4 {
		bits = p.Or(bits, p.With(ir.Shl, p.Fit(word(at), wide), int64(8*(at-first))))
	}
	return p.FromBits(p.Fit(p.With(ir.LShr, bits, int64(8*(offset-first))), p.IntType(uint32(p.TotalBits(t)))), t)
}

// pushedAddress is the global pointer that a span of the push constants holds.
func (p *pass) pushedAddress(span abi.Span) ir.Value {
	return p.read(p.push, p.Pointer(target.Global), uint64(span.Offset))
}
