package legalize

import "github.com/llspv/llspv/internal/ir"

// arithmetic leaves anything in the result's spare bits.
func (r *retyper) arithmetic(op ir.Op, a, b ir.Value) words {
	signed := op == ir.SDiv || op == ir.SRem
	x, y := r.extendedWords(a, signed || op == ir.AShr), r.extendedWords(b, signed)
	switch {
	case len(x) == 1:
		return words{r.Binary(op, x[0], y[0])}
	case op == ir.Add:
		return r.sum(ir.UAddOverflow, x, y)
	case op == ir.Sub:
		return r.sum(ir.USubOverflow, x, y)
	case op == ir.Mul:
		return r.product(x, y)
	}
	return r.shifted(op, x, y[0])
}

// sum adds or subtracts, with the carry or borrow going up from word to word.
func (r *retyper) sum(id ir.Intrinsic, x, y words) words {
	result, carry := make(words, len(x)), r.Zero(ir.I64)
	step := func(a, b ir.Value) (sum, carry ir.Value) {
		if r.IsZero(b) {
			return a, r.Bool(false)
		}
		return r.withOverflow(id, a, b)
	}
	for i := range x {
		partial, first := step(x[i], y[i])
		whole, second := step(partial, carry)
		result[i], carry = whole, r.Fit(r.Or(first, second), ir.I64)
	}
	return result
}

// product is long multiplication, without the words that fall off the top.
func (r *retyper) product(x, y words) words {
	n, zero := len(x), r.Zero(ir.I64)
	total := make(words, n)
	for i := range total {
		total[i] = zero
	}
	for i := range n {
		if r.IsZero(x[i]) {
			continue
		}
		low, high := make(words, n-i), make(words, n-i)
		for j := range low {
			low[j], high[j] = r.Mul(x[i], y[j]), zero
			if j > 0 {
				high[j] = r.highProduct(x[i], y[j-1], false)
			}
		}
		copy(total[i:], r.sum(ir.UAddOverflow, r.sum(ir.UAddOverflow, low, high), total[i:]))
	}
	return total
}

// shifted moves whole words, by each bit of their number in turn, and then bits within the words.
func (r *retyper) shifted(op ir.Op, x words, amount ir.Value) words {
	n, towards := len(x), 1
	beyond := r.Zero(ir.I64)
	if op == ir.AShr {
		beyond = r.With(ir.AShr, x[n-1], 63)
	} else if op == ir.Shl {
		towards = -1
	}
	neighbour := func(i, distance int) ir.Value {
		i += towards * distance
		if i >= 0 && i < n {
			return x[i]
		}
		return beyond
	}
	each := func(word func(i int) ir.Value) words {
		made := make(words, n)
		for i := range made {
			made[i] = word(i)
		}
		return made
	}
	for distance := 1; distance < n; distance *= 2 {
		moves := r.Test(ir.NE, r.With(ir.And, amount, int64(64*distance)), 0)
		x = each(func(i int) ir.Value { return r.Select(moves, neighbour(i, distance), x[i]) })
	}
	return each(func(i int) ir.Value {
		high, low := neighbour(i, 1), x[i]
		if op == ir.Shl {
			high, low = low, high
		}
		if r.IsZero(high) && r.IsZero(low) {
			return high
		}
		return r.funnelShift(op == ir.Shl, high, low, amount)
	})
}
