package ir

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
)

type ConstKind uint8

const (
	ConstInt   ConstKind = iota + 1 // up to 64 bits, zero-extended in Bits
	ConstWide                       // more: Data holds the magnitude, big-endian
	ConstFloat                      // Bits
	ConstZero                       // of any type but an integer or a float
	ConstUndef
	ConstPoison
	ConstAggregate // Elems; never all zero, all undef or all poison
	ConstGlobal
	ConstExpr // Expr and Elems are as in an instruction
	ConstAsm  // Data is the text, a NUL, and the constraints; Bits is 1 if it has side effects
)

func (k ConstKind) IsInt() bool    { return k == ConstInt || k == ConstWide }
func (k ConstKind) IsNumber() bool { return k.IsInt() || k == ConstFloat }

// Holds says what a constant is or has inside.
type Holds uint8

const (
	HoldsExpr Holds = 1 << iota
	HoldsGlobal
	HoldsUndef
)

type Const struct {
	Kind   ConstKind
	Holds  Holds
	depth  uint16
	Type   Type
	Bits   uint64
	Expr   Expr
	Elems  []Value
	Data   string
	Global *Global
}

// Expr is the operation of a constant expression.
type Expr struct {
	Op    Op
	Pred  Pred
	Flags Flags
	Elem  Type // of a GEP
}

func (m *Module) Const(v Value) *Const { return m.consts.at(v.Index()) }

// GlobalOf returns the global whose address v is, or nil.
func (m *Module) GlobalOf(v Value) *Global {
	if !v.IsConst() {
		return nil
	}
	return m.Const(v).Global
}

// FuncOf returns the function whose address v is, or nil.
func (m *Module) FuncOf(v Value) *Func {
	if g := m.GlobalOf(v); g != nil {
		return g.Func
	}
	return nil
}

func (m *Module) addConst(c Const) Value { return tagConst | Value(m.consts.add(c)) }

type scalarKey struct {
	bits uint64
	t    Type
	kind uint32 // a ConstKind; without padding, a map hashes the key in one step
}

type scalarEntry struct {
	bits  uint64
	t     Type
	value Value
}

// number interns an integer or a float; its type tells which.
func (x *Interner) number(kind ConstKind, t Type, bits uint64) Value {
	entry := &x.scalarCache[((bits^uint64(t)<<56)*0x9E3779B97F4A7C15)>>55]
	if entry.bits != bits || entry.t != t {
		*entry = scalarEntry{bits, t, x.scalarConst(kind, t, bits)}
	}
	return entry.value
}

func (x *Interner) scalarConst(kind ConstKind, t Type, bits uint64) Value {
	key := scalarKey{bits, t, uint32(kind)}
	x.constLock.Lock()
	defer x.constLock.Unlock()
	v, known := x.scalars[key]
	if !known {
		c := Const{Kind: kind, Type: t, Bits: bits}
		if kind == ConstUndef || kind == ConstPoison {
			c.Holds = HoldsUndef
		}
		v = x.addConst(c)
		x.scalars[key] = v
	}
	return v
}

func (x *Interner) composite(c Const) Value {
	key := append(x.key[:0], byte(c.Kind), byte(c.Expr.Op), byte(c.Expr.Pred), byte(c.Bits))
	key = appendHandles(key, []uint32{uint32(c.Type), uint32(c.Expr.Flags), uint32(c.Expr.Elem)})
	x.key = append(appendHandles(key, c.Elems), c.Data...)
	for _, elem := range c.Elems {
		if elem.IsConst() {
			inner := x.Const(elem)
			c.Holds, c.depth = c.Holds|inner.Holds, max(c.depth, inner.depth+1)
		}
	}
	diag.Limit(x.Pos, "the nesting depth of a constant", uint64(c.depth), MaxDepth)

	x.constLock.Lock()
	defer x.constLock.Unlock()
	v, known := x.composites[string(x.key)]
	if !known {
		x.Charge(x.Pos, uint64(len(c.Elems)+len(c.Data))/4)
		text := string(x.key)
		v = x.addConst(Const{Kind: c.Kind, Holds: c.Holds, depth: c.depth, Type: c.Type, Bits: c.Bits, Expr: c.Expr,
			Elems: slices.Clone(c.Elems), Data: text[len(text)-len(c.Data):]})
		x.composites[text] = v
	}
	return v
}

// Int is the integer of type t, or the vector full of it, that n is when sign-extended or cut to fit.
func (x *Interner) Int(t Type, n int64) Value {
	switch t {
	case I32:
		return x.number(ConstInt, t, uint64(uint32(n)))
	case I64:
		return x.number(ConstInt, t, uint64(n))
	}
	switch info := x.Info(t); {
	case info.Kind == KindVector:
		return x.Splat(t, x.Int(info.Elem, n))
	case info.Bits > 64:
		return x.BigInt(t, big.NewInt(n))
	default:
		return x.number(ConstInt, t, uint64(n)&(1<<info.Bits-1))
	}
}

// Word is an i32 constant.
func (x *Interner) Word(n uint32) Value { return x.number(ConstInt, I32, uint64(n)) }

func (x *Interner) Bool(b bool) Value { return x.number(ConstInt, I1, uint64(flag(b))) }

// BigInt is Int for any n.
func (x *Interner) BigInt(t Type, n *big.Int) Value {
	info := x.Info(t)
	if info.Kind == KindVector {
		return x.Splat(t, x.BigInt(info.Elem, n))
	}
	cut := n
	if n.Sign() < 0 || n.BitLen() > int(info.Bits) {
		cut = new(big.Int).And(n, Ones(info.Bits))
	}
	if info.Bits <= 64 {
		return x.number(ConstInt, t, cut.Uint64())
	}
	return x.composite(Const{Kind: ConstWide, Type: t, Data: string(cut.Bytes())})
}

// Power is two to the n.
func Power(n uint32) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// Ones is the number whose low n bits are set.
func Ones(n uint32) *big.Int {
	power := Power(n)
	return power.Sub(power, big.NewInt(1))
}

// Big is the unsigned value of an integer constant.
func (c *Const) Big() *big.Int {
	if c.Kind == ConstWide {
		return new(big.Int).SetBytes([]byte(c.Data))
	}
	return new(big.Int).SetUint64(c.Bits)
}

// FloatBits is the float of type t with the given bits, or the vector full of it.
func (x *Interner) FloatBits(t Type, bits uint64) Value {
	if info := x.Info(t); info.Kind == KindVector {
		return x.Splat(t, x.FloatBits(info.Elem, bits))
	}
	return x.number(ConstFloat, t, bits)
}

// Real is the float of type t that is nearest to value, or the vector full of it.
func (x *Interner) Real(t Type, value float64) Value {
	bits, _ := FormatOf(x.Scalar(t)).Encode(value)
	return x.FloatBits(t, bits)
}

func (x *Interner) Zero(t Type) Value {
	switch x.Kind(t) {
	case KindInt:
		return x.Int(t, 0)
	case KindFloat:
		return x.FloatBits(t, 0)
	}
	return x.scalarConst(ConstZero, t, 0)
}

func (x *Interner) Undef(t Type) Value  { return x.scalarConst(ConstUndef, t, 0) }
func (x *Interner) Poison(t Type) Value { return x.scalarConst(ConstPoison, t, 0) }

// Splat is the vector or array of type t that is full of elem.
func (x *Interner) Splat(t Type, elem Value) Value {
	if x.IsZero(elem) {
		return x.Zero(t)
	}
	var few [16]Value
	elems := few[:0]
	for range x.Info(t).Len {
		elems = append(elems, elem)
	}
	return x.Aggregate(t, elems)
}

// Aggregate is a constant vector, array or struct. It takes LLVM's canonical form, so that
// both readers make the same constant.
func (x *Interner) Aggregate(t Type, elems []Value) Value {
	all := func(is func(Value) bool) bool {
		return !slices.ContainsFunc(elems, func(v Value) bool { return !is(v) })
	}
	switch {
	case all(x.IsZero):
		return x.Zero(t)
	case all(func(v Value) bool { return x.Const(v).Kind == ConstPoison }):
		return x.Poison(t)
	case all(func(v Value) bool { return x.Const(v).Kind == ConstUndef }):
		return x.Undef(t)
	}
	return x.composite(Const{Kind: ConstAggregate, Type: t, Elems: elems})
}

// Bytes is an array of i8.
func (x *Interner) Bytes(data []byte) Value {
	elems := make([]Value, len(data))
	for i, b := range data {
		elems[i] = x.number(ConstInt, I8, uint64(b))
	}
	return x.Aggregate(x.Array(uint64(len(data)), I8), elems)
}

// BytesOf undoes Bytes.
func (m *Module) BytesOf(c *Const) (data []byte, ok bool) {
	if info := m.Info(c.Type); c.Kind != ConstAggregate || c.Holds != 0 || info.Kind != KindArray || info.Elem != I8 {
		return nil, false
	}
	for _, elem := range c.Elems {
		data = append(data, byte(m.Const(elem).Bits))
	}
	return data, true
}

// Expr is a constant expression. A cast that changes nothing, as those of typed pointers do, is left out.
func (x *Interner) Expr(e Expr, t Type, operands ...Value) Value {
	if e.Op == Bitcast && x.Const(operands[0]).Type == t {
		return operands[0]
	}
	return x.composite(Const{Kind: ConstExpr, Holds: HoldsExpr, Type: t, Expr: e, Elems: operands})
}

// Specialized is a number that the host may set by its id. Only the initializers of SPIR-V modules that are linked hold one.
func (x *Interner) Specialized(id uint32, preset Value) Value {
	return x.Expr(Expr{Op: SPIRV}, x.Const(preset).Type, x.Word(id), preset)
}

// Asm is the callee of a call of inline assembly.
func (x *Interner) Asm(text, constraints string, sideEffects bool) Value {
	return x.composite(Const{Kind: ConstAsm, Type: Ptr, Bits: uint64(flag(sideEffects)), Data: text + "\x00" + constraints})
}

// Element is a member of a constant vector, array or struct, or zero if v is no such constant.
func (x *Interner) Element(v Value, i uint64) Value {
	if !v.IsConst() {
		return 0
	}
	switch c := x.Const(v); c.Kind {
	case ConstAggregate:
		return c.Elems[i]
	case ConstZero, ConstUndef, ConstPoison:
		return x.Filled(c.Kind, x.Info(c.Type).Member(i))
	}
	return 0
}

// Filled is the zero, undef or poison of a type.
func (x *Interner) Filled(kind ConstKind, t Type) Value {
	if kind == ConstZero || kind.IsNumber() { // a zero is a number's kind where its type is one
		return x.Zero(t)
	}
	return x.scalarConst(kind, t, 0)
}

func (m *Module) IsZero(v Value) bool {
	if !v.IsConst() {
		return false
	}
	c := m.Const(v)
	return (c.Kind.IsNumber() || c.Kind == ConstZero) && c.Bits == 0 && c.Data == ""
}

// IsUndef reports whether v is undef or poison.
// IsKnown reports whether v is an integer constant, and so neither computed nor undefined.
func (m *Module) IsKnown(v Value) bool {
	_, known := m.Unsigned(v)
	return known
}

func (m *Module) IsUndef(v Value) bool {
	return v.IsConst() && (m.Const(v).Kind == ConstUndef || m.Const(v).Kind == ConstPoison)
}

// Unsigned returns the value of an integer constant that fits 64 bits.
func (m *Module) Unsigned(v Value) (uint64, bool) {
	if !v.IsConst() {
		return 0, false
	}
	switch c := m.Const(v); {
	case c.Kind == ConstInt:
		return c.Bits, true
	case c.Kind == ConstWide && len(c.Data) <= 8:
		var word [8]byte
		copy(word[8-len(c.Data):], c.Data)
		return binary.BigEndian.Uint64(word[:]), true
	}
	return 0, false
}

// Signed is Unsigned with the sign extended.
func (m *Module) Signed(v Value) (int64, bool) {
	n, ok := m.Unsigned(v)
	if !ok {
		return 0, false
	}
	if bits := m.Info(m.Const(v).Type).Bits; bits <= 64 {
		return int64(n) << (64 - bits) >> (64 - bits), true
	}
	return int64(n), int64(n) >= 0
}

// Uniform returns the constant in every lane of a vector, a scalar constant itself, or else zero.
func (x *Interner) Uniform(v Value) Value {
	if !v.IsConst() {
		return 0
	}
	c := x.Const(v)
	if x.Kind(c.Type) != KindVector {
		return v
	}
	if c.Kind == ConstAggregate && slices.ContainsFunc(c.Elems, func(lane Value) bool { return lane != c.Elems[0] }) {
		return 0
	}
	return x.Element(v, 0)
}

// Base is the constant under v's casts, aliases and GEPs that add nothing.
func (m *Module) Base(v Value) Value {
	for range MaxDepth {
		if !v.IsConst() {
			break
		}
		switch c := m.Const(v); {
		case c.Kind == ConstGlobal && c.Global.Alias:
			v = c.Global.Init
		case c.Kind == ConstExpr && (c.Expr.Op == Bitcast || c.Expr.Op == AddrSpaceCast ||
			c.Expr.Op == GEP && !slices.ContainsFunc(c.Elems[1:], func(index Value) bool { return !m.IsZero(index) })):
			v = c.Elems[0]
		default:
			return v
		}
	}
	return v
}

// CString is the text, up to its NUL, of the constant global that v points to.
func (m *Module) CString(v Value) (string, bool) {
	g := m.GlobalOf(m.Base(v))
	if g == nil || g.Init == 0 || m.Kind(g.Type) != KindArray || m.Info(g.Type).Elem != I8 {
		return "", false
	}
	var text []byte
	for _, elem := range m.Const(g.Init).Elems {
		b, ok := m.Unsigned(elem)
		if !ok || b == 0 {
			break
		}
		text = append(text, byte(b))
	}
	return string(text), true
}
