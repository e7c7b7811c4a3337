package ir

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv"
)

// Binary is an arithmetic or bitwise operation, folded where that is plain.
func (b *Builder) Binary(op Op, x, y Value) Value {
	if !op.IsIntBinary() {
		return b.Emit(Inst{Op: op, Flags: b.Math, Type: b.TypeOf(x)}, x, y)
	}
	if folded := b.foldBinary(op, x, y); folded != 0 {
		return folded
	}
	v := b.make(&Inst{Op: op, Type: b.TypeOf(x)}, []Value{x, y})
	b.list = append(b.list, v)
	return v
}

// With is Binary with a constant second operand.
func (b *Builder) With(op Op, x Value, n int64) Value { return b.Binary(op, x, b.Int(b.TypeOf(x), n)) }

func (b *Builder) Add(x, y Value) Value { return b.Binary(Add, x, y) }
func (b *Builder) Sub(x, y Value) Value { return b.Binary(Sub, x, y) }
func (b *Builder) Mul(x, y Value) Value { return b.Binary(Mul, x, y) }
func (b *Builder) And(x, y Value) Value { return b.Binary(And, x, y) }
func (b *Builder) Or(x, y Value) Value  { return b.Binary(Or, x, y) }
func (b *Builder) Xor(x, y Value) Value { return b.Binary(Xor, x, y) }
func (b *Builder) Not(x Value) Value    { return b.With(Xor, x, -1) }
func (b *Builder) Neg(x Value) Value    { return b.Sub(b.Zero(b.TypeOf(x)), x) }

func (b *Builder) NegIf(condition, x Value) Value { return b.Select(condition, b.Neg(x), x) }

func (b *Builder) FNeg(x Value) Value {
	return b.Emit(Inst{Op: FNeg, Flags: b.Math, Type: b.TypeOf(x)}, x)
}

// Compare is an icmp or an fcmp, as the predicate says.
func (b *Builder) Compare(p Pred, x, y Value) Value {
	in := Inst{Op: FCmp, sub: uint8(p), Type: b.Like(b.TypeOf(x), I1)}
	if p.IsInt() {
		in.Op = ICmp
		if x.IsConst() || y.IsConst() {
			if result, known := b.foldCompare(p, x, y); known {
				return b.Int(in.Type, -int64(flag(result)))
			}
		}
	}
	return b.Emit(in, x, y)
}

// Test is an icmp with a constant.
func (b *Builder) Test(p Pred, x Value, n int64) Value { return b.Compare(p, x, b.Int(b.TypeOf(x), n)) }

func (b *Builder) Select(condition, yes, no Value) Value {
	if known, ok := b.Unsigned(b.Uniform(condition)); ok && known == 0 {
		return no
	} else if ok || yes == no {
		return yes
	}
	return b.Emit(Inst{Op: Select, Type: b.TypeOf(yes)}, condition, yes, no)
}

// Cast gives x itself if it has the type already.
func (b *Builder) Cast(op Op, x Value, to Type) Value {
	if b.TypeOf(x) == to {
		return x
	}
	if folded := b.foldCast(op, x, to); folded != 0 {
		return folded
	}
	return b.Emit(Inst{Op: op, Type: to}, x)
}

// Resize changes the width of integers or floats; to gives the lane type.
func (b *Builder) Resize(x Value, to Type, signed bool) Value {
	from := b.TypeOf(x)
	to = b.Like(from, b.Scalar(to))
	narrower := b.Bits(to) < b.Bits(from)
	switch {
	case b.ScalarKind(from) == KindFloat && narrower:
		return b.Cast(FPTrunc, x, to)
	case b.ScalarKind(from) == KindFloat && from != to && b.Bits(from) == b.Bits(to): // half and bfloat
		return b.Cast(FPTrunc, b.Fit(x, Float), to)
	case b.ScalarKind(from) == KindFloat:
		return b.Cast(FPExt, x, to)
	case narrower:
		return b.Cast(Trunc, x, to)
	case signed:
		return b.Cast(SExt, x, to)
	}
	return b.Cast(ZExt, x, to)
}

// Fit is Resize without a sign.
func (b *Builder) Fit(x Value, to Type) Value { return b.Resize(x, to, false) }

// ToBits is the integer that has the bits of a float or a pointer, lane by lane.
func (b *Builder) ToBits(x Value) Value {
	t := b.TypeOf(x)
	if b.ScalarKind(t) == KindPointer {
		return b.Cast(PtrToInt, x, b.IntLike(t))
	}
	return b.Cast(Bitcast, x, b.IntLike(t))
}

// FromBits undoes ToBits.
func (b *Builder) FromBits(x Value, t Type) Value {
	if b.ScalarKind(t) == KindPointer {
		return b.Cast(IntToPtr, x, t)
	}
	return b.Cast(Bitcast, x, t)
}

// Member is a lane, an element or a field. A scalar is its own lane 0.
func (b *Builder) Member(x Value, i int) Value {
	info := b.Info(b.TypeOf(x))
	if info.Kind != KindVector && !info.IsAggregate() {
		return x
	}
	if known := b.foldMember(x, i); known != 0 {
		return known
	}
	if info.Kind == KindVector {
		return b.Emit(Inst{Op: ExtractElement, Type: info.Elem}, x, b.Word(uint32(i)))
	}
	return b.Emit(Inst{Op: ExtractValue, Type: info.Member(uint64(i))}, x, Literal(uint32(i)))
}

// Members are all the lanes, elements or fields of x, or a scalar itself.
func (b *Builder) Members(x Value) []Value {
	return b.each(b.TypeOf(x), func(i int) Value { return b.Member(x, i) })
}

func (b *Builder) each(t Type, member func(i int) Value) []Value {
	count := uint64(1)
	if info := b.Info(t); info.Kind == KindVector || info.IsAggregate() {
		count = info.Count()
	}
	diag.Limit(b.Pos, "the length of an aggregate that must be handled element by element", count, MaxExpansion)
	b.Spend(1 + count/4)
	members := make([]Value, count)
	for i := range members {
		members[i] = member(i)
	}
	return members
}

// Build makes a value of type t member by member; a scalar is its one member.
func (b *Builder) Build(t Type, member func(i int) Value) Value {
	return b.Join(t, b.each(t, member)...)
}

// Join makes a value of type t from its members; a scalar is its one member.
func (b *Builder) Join(t Type, members ...Value) Value {
	if info := b.Info(t); info.Kind != KindVector && !info.IsAggregate() {
		return members[0]
	}
	for _, member := range members {
		if !member.IsConst() || b.Const(member).Holds&^HoldsUndef != 0 {
			return b.Emit(Inst{Op: Construct, Type: t}, members...)
		}
	}
	return b.Aggregate(t, members)
}

// Spread gives a scalar as many lanes as shape has. A vector stays as it is.
func (b *Builder) Spread(x Value, shape Type) Value {
	t := b.TypeOf(x)
	if b.Lanes(t) > 0 {
		return x
	}
	return b.Build(b.Like(shape, t), func(int) Value { return x })
}

// Relane cuts a scalar or vector to that many lanes, zero for a scalar, or pads it with zeros.
func (b *Builder) Relane(x Value, lanes int) Value {
	t := b.TypeOf(x)
	if b.Lanes(t) == lanes {
		return x
	}
	if lanes == 0 {
		return b.Member(x, 0)
	}
	return b.Build(b.Vector(uint64(lanes), b.Scalar(t)), func(i int) Value {
		if i < max(1, b.Lanes(t)) {
			return b.Member(x, i)
		}
		return b.Zero(b.Scalar(t))
	})
}

// Lane is extractelement with any index.
func (b *Builder) Lane(x, index Value) Value {
	if i, known := b.Unsigned(index); known && i < uint64(b.Lanes(b.TypeOf(x))) {
		return b.Member(x, int(i))
	}
	return b.Emit(Inst{Op: ExtractElement, Type: b.Scalar(b.TypeOf(x))}, x, index)
}

// Index is a GEP over elem.
func (b *Builder) Index(elem Type, pointer Value, indices ...Value) Value {
	var few [4]Value
	return b.Emit(Inst{Op: GEP, Type: b.TypeOf(pointer), aux: uint32(elem)}, append(append(few[:0], pointer), indices...)...)
}

// View is pointer itself, as a pointer to elem: a GEP without indices.
func (b *Builder) View(pointer Value, elem Type) Value { return b.Index(elem, pointer) }

// Offset is the pointer so many bytes further on.
func (b *Builder) Offset(pointer Value, bytes uint64) Value {
	if bytes == 0 {
		return pointer
	}
	return b.Index(I8, pointer, b.Int(b.SizeType(), int64(bytes)))
}

// ByteOffset is what a GEP over t adds to its pointer.
func (b *Builder) ByteOffset(t Type, indices []Value) Value {
	size := b.SizeType()
	offset := b.Zero(size)
	b.Steps(t, indices, func(index Value, bytes uint64) {
		if index == 0 {
			offset = b.With(Add, offset, int64(bytes))
		} else {
			offset = b.Add(offset, b.With(Mul, b.Resize(index, size, true), int64(bytes)))
		}
	})
	return offset
}

// Access is how a load or a store touches memory.
type Access struct {
	Align    Align
	Volatile bool
}

// At is the access so many bytes further on.
func (a Access) At(offset uint64) Access { return Access{a.Align.At(offset), a.Volatile} }

func (a Access) inst(op Op, t Type) Inst {
	return Inst{Op: op, Type: t, Align: a.Align, Flags: Flags(flag(a.Volatile)) * Volatile}
}

// Access is how a load or a store touches memory.
func (in *Inst) Access() Access { return Access{in.Align, in.Flags&Volatile != 0} }

func (b *Builder) Load(t Type, pointer Value, a Access) Value {
	return b.Emit(a.inst(Load, t), pointer)
}
func (b *Builder) Store(x, pointer Value, a Access) Value {
	return b.Emit(a.inst(Store, Void), x, pointer)
}

// Natural is a plain access with the alignment of t.
func (m *Module) Natural(t Type) Access { return Access{Align: m.AlignOf(t)} }

// Alloca makes a variable of the function; wherever it stands, it exists once for each call.
func (b *Builder) Alloca(t Type) Value {
	return b.Emit(Inst{Op: Alloca, Type: Ptr, aux: uint32(t), Align: b.AlignOf(t)}, b.Word(1))
}

func (b *Builder) Intrinsic(id Intrinsic, t Type, args ...Value) Value {
	return b.Emit(Inst{Op: CallIntrinsic, Type: t, aux: uint32(id), Flags: b.Math}, args...)
}

// Pure is a SPIR-V instruction that does nothing but give its result.
func (b *Builder) Pure(op spirv.Op, t Type, args ...Value) Value {
	return b.Emit(Inst{Op: SPIRV, Type: t, aux: uint32(op), Flags: Effectless | b.Math}, args...)
}

// Do is any other SPIR-V instruction.
func (b *Builder) Do(op spirv.Op, t Type, args ...Value) Value {
	return b.Emit(Inst{Op: SPIRV, Type: t, aux: uint32(op), Flags: b.Math}, args...)
}

func (b *Builder) BuiltIn(which spirv.BuiltIn, t Type) Value {
	return b.Emit(Inst{Op: LoadBuiltIn, Type: t, aux: uint32(which)})
}

// Mark sets flags on an instruction, and returns it.
func (b *Builder) Mark(v Value, flags Flags) Value {
	b.F.Insts[v].Flags |= flags
	return v
}
