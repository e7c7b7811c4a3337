package logical

import (
	"math/bits"

	"github.com/llspv/llspv/internal/ir"
)

// offset is fixed + stride*steps bytes, where steps is an i32. A constant has no stride.
// Before the functions are rewritten there are no steps: then any number of them is meant.
type offset struct {
	fixed, stride int64
	steps         ir.Value
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// remainder is never negative. Division by zero leaves all of n.
func remainder(n, divisor int64) int64 {
	if divisor == 0 {
		return n
	}
	return (n%divisor + divisor) % divisor
}

// lowestBit is the largest power of two that divides n, or limit if that is less.
func lowestBit(n, limit int64) int64 { return 1 << bits.TrailingZeros64(uint64(n|limit)) }

func (o offset) after(bytes int64) offset {
	o.fixed += bytes
	return o
}

// either describes all the values of both offsets.
func either(a, b offset) offset {
	stride := gcd(gcd(a.stride, b.stride), a.fixed-b.fixed)
	return offset{fixed: remainder(a.fixed, stride), stride: stride}
}

// extent is the first and the last value that o can have, if size bytes from there end within total.
func (o offset) extent(size, total int64) (first, last int64) {
	first = remainder(o.fixed, o.stride)
	if o.stride == 0 || first+size > total {
		return first, first
	}
	return first, first + (total-size-first)/o.stride*o.stride
}

// inUnits computes (o - base) / unit, which must leave nothing over.
func (m *module) inUnits(o offset, base, unit int64) ir.Value {
	whole := m.Int(ir.I32, (o.fixed-base)/unit)
	if o.stride == 0 {
		return whole
	}
	return m.Add(m.With(ir.Mul, o.steps, o.stride/unit), whole)
}

func (m *module) inBytes(o offset) ir.Value { return m.inUnits(o, 0, 1) }

func (m *module) sum(a, b offset) offset {
	total := offset{fixed: a.fixed + b.fixed, stride: gcd(a.stride, b.stride)}
	if a.steps != 0 || b.steps != 0 {
		total.steps = m.Add(m.inUnits(a, a.fixed, total.stride), m.inUnits(b, b.fixed, total.stride))
	}
	return total
}

// scaled is index times size. It has steps only if compute is set.
func (m *module) scaled(index ir.Value, size int64, compute bool) offset {
	if n, known := m.Signed(index); known || size == 0 || m.IsUndef(index) {
		return offset{fixed: n * size}
	}
	// An index of bytes is mostly a multiple of a word, though the access may not say so.
	shift := min(m.trailingZeros(index, 6), 2-bits.TrailingZeros64(uint64(size|4)))
	o := offset{stride: size << shift}
	if compute {
		o.steps = m.With(ir.AShr, m.narrowed(index, 4), int64(shift))
	}
	return o
}

// narrowed is an index as an i32. It leaves 64-bit arithmetic dead where it can, since that is a feature of a device.
func (m *module) narrowed(index ir.Value, depth int) ir.Value {
	if index.IsLocal() && m.TypeOf(index) == ir.I64 && depth > 0 {
		in := m.F.Insts[index]
		args := m.F.Args(&in)
		operand := func(i int) ir.Value { return m.narrowed(args[i], depth-1) }
		switch in.Op {
		case ir.ZExt, ir.SExt:
			return m.Resize(args[0], ir.I32, in.Op == ir.SExt)
		case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
			return m.Binary(in.Op, operand(0), operand(1))
		case ir.Select:
			return m.Select(args[0], operand(1), operand(2))
		case ir.Shl:
			if amount, known := m.Unsigned(args[1]); known && amount < 32 {
				return m.With(ir.Shl, operand(0), int64(amount))
			}
		}
	}
	return m.Resize(index, ir.I32, true)
}

// trailingZeros is how many low bits of an integer are known to be zero, from the last few steps that made it.
func (m *module) trailingZeros(x ir.Value, depth int) int {
	if n, known := m.Unsigned(x); known {
		return bits.TrailingZeros64(n)
	} else if !x.IsLocal() || depth <= 0 {
		return 0
	}
	in := &m.F.Insts[x]
	args := m.F.Args(in)
	of := func(i int) int { return m.trailingZeros(args[i], depth-1) }
	switch in.Op {
	case ir.ZExt, ir.SExt, ir.Trunc:
		return of(0)
	case ir.Add, ir.Sub, ir.Or, ir.Xor:
		return min(of(0), of(1))
	case ir.And:
		return max(of(0), of(1))
	case ir.Mul:
		return of(0) + of(1)
	case ir.Shl:
		amount, _ := m.Unsigned(args[1])
		return of(0) + int(min(amount, 64))
	case ir.Select:
		return min(of(1), of(2))
	case ir.Phi:
		least := 64
		for i := 0; i < len(args) && least > 0; i += 2 {
			least = min(least, m.trailingZeros(args[i], min(depth-1, 8/len(args))))
		}
		return least
	}
	return 0
}

// advanced is o after the indices of a GEP over t.
func (m *module) advanced(o offset, t ir.Type, indices []ir.Value, compute bool) offset {
	m.Steps(t, indices, func(index ir.Value, size uint64) {
		if index == 0 {
			o.fixed += int64(size)
		} else {
			o = m.sum(o, m.scaled(index, int64(size), compute))
		}
	})
	return o
}

// aligned is o with the knowledge that it is a multiple of align.
func (m *module) aligned(o offset, align int64) offset {
	if o.stride%align == 0 {
		return o
	}
	known := offset{stride: align}
	if o.steps != 0 {
		known.steps = m.quotient(m.inBytes(o), align)
	}
	return known
}

func (m *module) quotient(x ir.Value, divisor int64) ir.Value {
	if divisor&(divisor-1) == 0 {
		return m.With(ir.LShr, x, int64(bits.TrailingZeros64(uint64(divisor))))
	}
	return m.With(ir.UDiv, x, divisor)
}

func (m *module) modulo(x ir.Value, divisor int64) ir.Value {
	if divisor&(divisor-1) == 0 {
		return m.With(ir.And, x, divisor-1)
	}
	return m.With(ir.URem, x, divisor)
}
