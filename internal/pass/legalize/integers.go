package legalize

import (
	"math/big"

	"github.com/llspv/llspv/internal/ir"
)

// integers puts each integer that the target lacks in the next standard one or, past 64 bits, in an
// array of words, the lowest first. The bits above its width are always zero.
func (l *Legalizer) integers(f *ir.Func) {
	if f.Kernel && f.Defined {
		l.cutKernelParameters(f)
	}
	l.retype(&l.integerTypes, rules{
		traits: ir.HasOddInt,
		leafType: func(r *retyper, t ir.Type) ir.Type {
			switch bits := r.Bits(t); {
			case r.T.HasInt(bits):
				return t
			case bits <= 64:
				return r.IntType(container(bits))
			default:
				return r.Array(uint64(bits+63)/64, ir.I64)
			}
		},
		leafConst: func(r *retyper, c *ir.Const, t ir.Type) ir.Value {
			n := c.Big()
			return r.Build(t, func(i int) ir.Value { return r.BigInt(r.wordType(c.Type), new(big.Int).Rsh(n, uint(64*i))) })
		},
		lower: (*retyper).byWords,
	}, f)
}

// cutKernelParameters makes a kernel take whole words and cut them, as a host promises nothing of the spare bits.
func (l *Legalizer) cutKernelParameters(f *ir.Func) {
	l.F, l.Pos, l.Loc = f, f.Pos, 0
	for i, old := range f.Params {
		bits := l.Info(f.Insts[old].Type).Bits
		whole := uint32(ir.AlignUp(uint64(bits), uint64(container(bits))))
		if whole == bits || l.T.HasInt(bits) {
			continue
		}
		f.Params[i] = l.Make(ir.Inst{Op: ir.Param, Type: l.IntType(whole)})
		l.Inherit(f.Params[i], old)
		f.Insts[old].Op = ir.Trunc
		f.SetName(old, "")
		f.SetOperands(old, f.Params[i])
		f.Prepend(f.Order[0], old)
	}
}

// words are an integer's new form, taken apart. One of a type that stays is one word.
type words []ir.Value

func (r *retyper) wordType(t ir.Type) ir.Type {
	if r.isWide(t) {
		return ir.I64
	}
	return r.newType(t)
}

func (r *retyper) wordsOf(x ir.Value) words { return r.Members(r.get(x)) }

// spare is the number of bits that the top word of a t has too many.
func (r *retyper) spare(t ir.Type) int64 {
	word := r.Bits(r.wordType(t))
	return int64((word - r.Bits(t)%word) % word)
}

// joinWords clears the spare bits of w, and makes it the new form of a t.
func (r *retyper) joinWords(t ir.Type, w words) ir.Value {
	if spare, top := r.spare(t), len(w)-1; spare != 0 {
		w[top] = r.And(w[top], r.BigInt(r.wordType(t), ir.Ones(r.Bits(r.wordType(t))-uint32(spare))))
	}
	return r.Join(r.newType(t), w...)
}

// extendedWords is x with copies of its sign, or with zeros, in the spare bits.
func (r *retyper) extendedWords(x ir.Value, signed bool) words {
	w := r.wordsOf(x)
	if spare, top := r.spare(r.TypeOf(x)), len(w)-1; signed {
		w[top] = r.With(ir.AShr, r.With(ir.Shl, w[top], spare), spare)
	}
	return w
}

func (r *retyper) byWords(in *ir.Inst, args []ir.Value) ir.Value {
	t := in.Type
	switch op := in.Op; {
	case op.IsBitwise():
		x, y := r.wordsOf(args[0]), r.wordsOf(args[1])
		return r.Build(r.newType(t), func(i int) ir.Value { return r.Binary(op, x[i], y[i]) })
	case op.IsIntBinary():
		return r.joinWords(t, r.arithmetic(op, args[0], args[1]))
	case op == ir.ICmp:
		return r.compareWords(in.Pred(), args[0], args[1])
	case op == ir.Select && r.isWide(t):
		x, y := r.wordsOf(args[1]), r.wordsOf(args[2])
		return r.Build(r.newType(t), func(i int) ir.Value { return r.Select(args[0], x[i], y[i]) })
	case op == ir.Trunc || op == ir.ZExt || op == ir.SExt:
		return r.resized(r.extendedWords(args[0], op == ir.SExt), t, op == ir.SExt)
	case op == ir.UIToFP || op == ir.SIToFP || op == ir.IntToPtr:
		return r.Cast(op, r.extendedWords(args[0], op == ir.SIToFP)[0], t)
	case op == ir.FPToUI || op == ir.FPToSI || op == ir.PtrToInt:
		return r.resized(words{r.Cast(op, args[0], r.wordType(t))}, t, false)
	case op == ir.ExtractElement || op == ir.InsertElement:
		operands := r.getAll(args)
		operands[len(args)-1] = r.wordsOf(args[len(args)-1])[0]
		return r.Emit(*in, operands...)
	case op == ir.Switch:
		return r.switchOnWords(in, args)
	}
	return 0
}

// resized makes a t of w, whose spare bits are as the extension wants them.
func (r *retyper) resized(w words, t ir.Type, signed bool) ir.Value {
	word, count := r.wordType(t), 1
	if r.isWide(t) {
		count = int(r.Bits(t)+63) / 64
	}
	// With arbitrary precision, one side may be a single integer of several words.
	switch native := r.Bits(r.TypeOf(w[0])); {
	case native > 64 && count > 1:
		whole := r.Resize(w[0], r.IntType((native+63)/64*64), signed)
		w = nil
		for shift := uint32(0); shift < native; shift += 64 {
			w = append(w, r.Fit(r.With(ir.LShr, whole, int64(shift)), ir.I64))
		}
	case len(w) > 1 && r.Bits(word) > 64:
		whole := r.Zero(word)
		for i := 0; 64*i < int(r.Bits(word)); i++ {
			whole = r.Or(whole, r.With(ir.Shl, r.Fit(w[i], word), int64(64*i)))
		}
		return whole
	}
	made := make(words, count)
	for i := range made {
		switch {
		case i < len(w):
			made[i] = r.Resize(w[i], word, signed)
		case i == len(w) && signed:
			made[i] = r.With(ir.AShr, made[i-1], 63)
		case signed:
			made[i] = made[i-1]
		default:
			made[i] = r.Zero(word)
		}
	}
	return r.joinWords(t, made)
}

func (r *retyper) compareWords(p ir.Pred, a, b ir.Value) ir.Value {
	x, y := r.extendedWords(a, p.IsSigned()), r.extendedWords(b, p.IsSigned())
	if p == ir.EQ || p == ir.NE {
		differences := r.Zero(r.TypeOf(x[0]))
		for i := range x {
			differences = r.Or(differences, r.Xor(x[i], y[i]))
		}
		return r.Test(p, differences, 0)
	}
	// Only the top word has a sign, and a lower one decides only if all above it are equal.
	var result ir.Value
	for i := range x {
		order := p.Unsigned()
		if i == len(x)-1 {
			order = p
		}
		if decided := r.Compare(order, x[i], y[i]); i == 0 {
			result = decided
		} else {
			result = r.Select(r.Compare(ir.EQ, x[i], y[i]), result, decided)
		}
	}
	return result
}

// switchOnWords numbers the cases of a wide selector, and switches on the number.
func (r *retyper) switchOnWords(in *ir.Inst, args []ir.Value) ir.Value {
	operands := r.getAll(args)
	if r.isWide(r.TypeOf(args[0])) {
		operands[0] = r.Word(0)
		for i := 2; i < len(args); i += 2 {
			operands[i] = r.Word(uint32(i / 2))
			operands[0] = r.Select(r.compareWords(ir.EQ, args[0], args[i]), operands[i], operands[0])
		}
	}
	return r.Emit(*in, operands...)
}
