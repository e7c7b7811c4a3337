package legalize

import (
	"math/big"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// container is the narrowest standard width that holds so many bits, up to 64.
func container(bits uint32) uint32 {
	width := uint32(8)
	for width < bits && width < 64 {
		width *= 2
	}
	return width
}

// bitUnit is the width at which the target counts and reverses bits. Vulkan does so only at 32.
func (l *Legalizer) bitUnit(bits uint32) uint32 {
	if l.T.IsVulkan() {
		return 32
	}
	return container(bits)
}

// halves cuts x, which is wider than unit, into a low part of whole units and the rest.
func (l *Legalizer) halves(x ir.Value, unit uint32) (low, high ir.Value) {
	bits := l.Bits(l.TypeOf(x))
	cut := (bits + unit - 1) / unit / 2 * unit
	return l.widened(x, cut, false), l.widened(l.With(ir.LShr, x, int64(cut)), bits-cut, false)
}

// countBits is ctpop, ctlz or cttz, in an integer that is wide enough for the count.
func (l *Legalizer) countBits(id ir.Intrinsic, x ir.Value) ir.Value {
	t := l.TypeOf(x)
	bits := l.Bits(t)
	unit := l.bitUnit(bits)
	switch {
	case bits > unit:
		first, second := l.halves(x, unit)
		if id == ir.Ctlz {
			first, second = second, first
		}
		count, rest := l.Fit(l.countBits(id, first), ir.I32), l.Fit(l.countBits(id, second), ir.I32)
		if id != ir.Ctpop {
			rest = l.Select(l.Test(ir.EQ, first, 0), rest, l.Zero(l.TypeOf(rest)))
		}
		return l.Add(count, rest)
	case bits < unit && id == ir.Ctlz:
		return l.With(ir.Sub, l.countBits(id, l.widened(x, unit, false)), int64(unit-bits))
	case bits < unit && id == ir.Cttz:
		return l.countBits(id, l.With(ir.Or, l.widened(x, unit, false), 1<<bits))
	case bits < unit:
		return l.countBits(id, l.widened(x, unit, false))
	case id == ir.Ctpop:
		return l.Apply(spirv.OpBitCount, t, x)
	case l.T.IsOpenCL() && id == ir.Ctlz:
		return l.Apply(spirv.CLClz, t, x)
	case l.T.IsOpenCL():
		return l.Apply(spirv.CLCtz, t, x)
	case id == ir.Ctlz:
		// Both of GLSL's give -1 for zero.
		return l.Sub(l.Int(t, 31), l.Apply(spirv.GLSLFindUMsb, t, x))
	}
	return l.extreme(ir.UMin, l.Apply(spirv.GLSLFindILsb, t, x), l.Int(t, 32))
}

// reverse turns round the order of x's groups of bits: single ones, or bytes.
func (l *Legalizer) reverse(x ir.Value, group uint32) ir.Value {
	t := l.TypeOf(x)
	bits := l.Bits(t)
	unit := l.bitUnit(bits)
	switch {
	case bits == group:
		return x
	case bits > unit:
		low, high := l.halves(x, unit)
		return l.Or(l.With(ir.Shl, l.Fit(l.reverse(low, group), t), int64(l.Bits(l.TypeOf(high)))), l.Fit(l.reverse(high, group), t))
	case bits < unit:
		return l.Fit(l.With(ir.LShr, l.reverse(l.widened(x, unit, false), group), int64(unit-bits)), t)
	case group == 1 && (l.T.IsVulkan() || l.T.Has(spirv.CapBitInstructions)):
		return l.Apply(spirv.OpBitReverse, t, x)
	case group == 8 && l.T.IsOpenCL() && l.Lanes(t) == 0:
		bytes := l.Cast(ir.Bitcast, x, l.Vector(uint64(bits/8), ir.I8))
		return l.Cast(ir.Bitcast, l.pick(l.TypeOf(bytes), bytes, bytes, func(i int) int { return int(bits/8) - 1 - i }), t)
	}
	// Swap neighbours, then neighbouring pairs, and so on.
	for step := group; step < bits; step *= 2 {
		mask := l.BigInt(t, new(big.Int).Div(ir.Ones(bits), new(big.Int).Add(ir.Power(step), big.NewInt(1))))
		x = l.Or(l.With(ir.Shl, l.And(x, mask), int64(step)), l.And(l.With(ir.LShr, x, int64(step)), mask))
	}
	return x
}

func (l *Legalizer) carrylessProduct(x, y ir.Value) ir.Value {
	t := l.TypeOf(x)
	if l.Bits(t) == 1 {
		return l.And(x, y)
	}
	return l.Loop([]ir.Value{l.Zero(t), x, y, l.Word(l.Bits(t))}, func(s []ir.Value) ([]ir.Value, ir.Value) {
		sum, left := l.Xor(s[0], l.And(s[1], l.Neg(l.With(ir.And, s[2], 1)))), l.With(ir.Sub, s[3], 1)
		return []ir.Value{sum, l.With(ir.Shl, s[1], 1), l.With(ir.LShr, s[2], 1), left}, l.Test(ir.NE, left, 0)
	})[0]
}

// moveBits pairs the bits that are set in the mask with the lowest bits, and copies those of x one way or the other.
func (l *Legalizer) moveBits(x, mask ir.Value, deposits bool) ir.Value {
	t := l.TypeOf(x)
	return l.Loop([]ir.Value{l.Zero(t), mask, l.Int(t, 1), l.Word(l.Bits(t))}, func(s []ir.Value) ([]ir.Value, ir.Value) {
		lowest, left := l.And(s[1], l.Neg(s[1])), l.With(ir.Sub, s[3], 1)
		from, to := lowest, s[2]
		if deposits {
			from, to = to, from
		}
		moved := l.Select(l.Test(ir.NE, l.And(x, from), 0), to, l.Zero(t))
		return []ir.Value{l.Or(s[0], moved), l.Xor(s[1], lowest), l.Add(s[2], s[2]), left}, l.Test(ir.NE, left, 0)
	})[0]
}
