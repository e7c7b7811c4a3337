package ir_test

import (
	"math/big"
	"testing"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/test/lli"
)

// number is a constant, with its value taken as signed and as unsigned.
type number struct {
	value            ir.Value
	signed, unsigned *big.Int
}

// eachPair gives a builder, at work in a function, and pairs of the edge values of several widths.
func eachPair(t *testing.T, visit func(b *ir.Builder, bits uint32, x, y number)) {
	b := lli.Read(t, "target triple = \"spirv64\"\ndefine void @f() {\nret void\n}")
	b.F = b.Funcs[0]
	for _, bits := range []uint32{1, 5, 8, 32, 33, 64} {
		var numbers []number
		least := int64(-1) << (bits - 1)
		for _, n := range []int64{0, 1, 2, 3, 7, -1, -2, -7, least, ^least, int64(bits - 1), 0x1234_5678_9ABC_DEF1} {
			signed := big.NewInt(n << (64 - bits) >> (64 - bits))
			numbers = append(numbers, number{b.Int(b.IntType(bits), n), signed, new(big.Int).And(signed, ir.Ones(bits))})
		}
		for _, x := range numbers {
			for _, y := range numbers {
				visit(b, bits, x, y)
			}
		}
	}
}

// folded is the constant for the low bits of n.
func folded(b *ir.Builder, bits uint32, n *big.Int) ir.Value {
	return b.BigInt(b.IntType(bits), new(big.Int).And(n, ir.Ones(bits)))
}

func TestBinaryOperationsFold(t *testing.T) {
	type z = big.Int
	eachPair(t, func(b *ir.Builder, bits uint32, x, y number) {
		want := map[ir.Op]*z{ir.Add: new(z).Add(x.signed, y.signed), ir.Sub: new(z).Sub(x.signed, y.signed), ir.Mul: new(z).Mul(x.signed, y.signed),
			ir.And: new(z).And(x.signed, y.signed), ir.Or: new(z).Or(x.signed, y.signed), ir.Xor: new(z).Xor(x.signed, y.signed)}
		if y.signed.Sign() != 0 {
			want[ir.UDiv], want[ir.URem] = new(z).QuoRem(x.unsigned, y.unsigned, new(z))
			want[ir.SDiv], want[ir.SRem] = new(z).QuoRem(x.signed, y.signed, new(z))
		}
		if n := uint(y.unsigned.Uint64()); y.unsigned.Uint64() < uint64(bits) {
			want[ir.Shl], want[ir.LShr], want[ir.AShr] = new(z).Lsh(x.signed, n), new(z).Rsh(x.unsigned, n), new(z).Rsh(x.signed, n)
		}
		for op, result := range want {
			if b.Binary(op, x.value, y.value) != folded(b, bits, result) {
				t.Errorf("%v i%d %v, %v does not fold to %v", op, bits, x.signed, y.signed, result)
			}
		}
	})
}

func TestComparisonsFold(t *testing.T) {
	eachPair(t, func(b *ir.Builder, bits uint32, x, y number) {
		s, u := x.signed.Cmp(y.signed), x.unsigned.Cmp(y.unsigned)
		for pred, holds := range map[ir.Pred]bool{ir.EQ: s == 0, ir.NE: s != 0, ir.SLT: s < 0, ir.SLE: s <= 0, ir.SGT: s > 0, ir.SGE: s >= 0,
			ir.ULT: u < 0, ir.ULE: u <= 0, ir.UGT: u > 0, ir.UGE: u >= 0} {
			if got := b.Compare(pred, x.value, y.value); !got.IsConst() || b.IsZero(got) == holds {
				t.Errorf("icmp %v i%d %v, %v does not fold to %v", pred, bits, x.signed, y.signed, holds)
			}
		}
	})
}

func TestResizingFolds(t *testing.T) {
	eachPair(t, func(b *ir.Builder, bits uint32, x, _ number) {
		for _, to := range []uint32{1, 7, 32, 64, 100} {
			for signed, value := range map[bool]*big.Int{true: x.signed, false: x.unsigned} {
				if b.Resize(x.value, b.IntType(to), signed) != folded(b, to, value) {
					t.Errorf("i%d %v does not fold to an i%d", bits, value, to)
				}
			}
		}
	})
}
