package libc

import "github.com/llspv/llspv/internal/ir"

// stringRoutine is one of C's functions on bytes, strings and integers.
func stringRoutine(name string) routine {
	bulk := func(id ir.Intrinsic) expansion {
		return func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value {
			to, from := args[0], args[1]
			if id == ir.MemSet {
				from = b.Fit(from, ir.I8)
			}
			b.Intrinsic(id, ir.Void, to, from, args[2], b.Bool(false))
			return b.Cast(ir.AddrSpaceCast, to, t)
		}
	}
	switch name {
	case "memcpy":
		return routine{"p:ppi", bulk(ir.MemCpy)}
	case "memmove":
		return routine{"p:ppi", bulk(ir.MemMove)}
	case "memset":
		return routine{"p:pwi", bulk(ir.MemSet)}
	case "memcmp", "bcmp":
		return routine{"w:ppi", func(b *ir.Builder, _ ir.Type, args []ir.Value) ir.Value { return compare(b, args, false) }}
	case "strncmp":
		return routine{"w:ppi", func(b *ir.Builder, _ ir.Type, args []ir.Value) ir.Value { return compare(b, args, true) }}
	case "strcmp":
		return routine{"w:pp", func(b *ir.Builder, _ ir.Type, args []ir.Value) ir.Value {
			return compare(b, []ir.Value{args[0], args[1], b.Int(b.SizeType(), -1)}, true)
		}}
	case "strlen":
		return routine{"i:p", func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value {
			return b.Fit(find(b, args[0], b.Zero(ir.I8), b.Int(b.SizeType(), -1)), t)
		}}
	case "strnlen":
		return routine{"i:pi", func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value {
			return b.Fit(find(b, args[0], b.Zero(ir.I8), b.Fit(args[1], b.SizeType())), t)
		}}
	case "memchr":
		return routine{"p:pwi", func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value {
			limit := b.Fit(args[2], b.SizeType())
			at := find(b, args[0], b.Fit(args[1], ir.I8), limit)
			return b.Select(b.Compare(ir.EQ, at, limit), b.Zero(t), b.Cast(ir.AddrSpaceCast, b.Index(ir.I8, args[0], at), t))
		}}
	case "abs", "labs", "llabs":
		return routine{"I:I", func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value {
			return b.Intrinsic(ir.Abs, t, args[0], b.Bool(false))
		}}
	}
	return routine{}
}

func byteAt(b *ir.Builder, pointer, index ir.Value) ir.Value {
	return b.Load(ir.I8, b.Index(ir.I8, pointer, index), b.Natural(ir.I8))
}

// compare takes two pointers and a limit, and gives the difference of the first bytes that differ.
func compare(b *ir.Builder, args []ir.Value, stopsAtNUL bool) ir.Value {
	first, second, limit := args[0], args[1], b.Fit(args[2], b.SizeType())
	return b.If(b.Test(ir.EQ, limit, 0), func() ir.Value { return b.Word(0) }, func() (difference ir.Value) {
		b.Loop([]ir.Value{b.Zero(b.SizeType())}, func(state []ir.Value) ([]ir.Value, ir.Value) {
			x, y, next := byteAt(b, first, state[0]), byteAt(b, second, state[0]), b.With(ir.Add, state[0], 1)
			difference = b.Sub(b.Fit(x, ir.I32), b.Fit(y, ir.I32))
			again := b.And(b.Compare(ir.EQ, x, y), b.Compare(ir.NE, next, limit))
			if stopsAtNUL {
				again = b.And(again, b.Test(ir.NE, x, 0))
			}
			return []ir.Value{next}, again
		})
		return difference
	})
}

// find gives the index of the first byte that is wanted, or the limit.
func find(b *ir.Builder, pointer, wanted, limit ir.Value) ir.Value {
	return b.If(b.Test(ir.EQ, limit, 0), func() ir.Value { return limit }, func() ir.Value {
		return b.Loop([]ir.Value{b.Zero(b.SizeType())}, func(state []ir.Value) ([]ir.Value, ir.Value) {
			differs := b.Compare(ir.NE, byteAt(b, pointer, state[0]), wanted)
			next := b.Add(state[0], b.Fit(differs, b.SizeType()))
			return []ir.Value{next}, b.And(differs, b.Compare(ir.NE, next, limit))
		})[0]
	})
}
