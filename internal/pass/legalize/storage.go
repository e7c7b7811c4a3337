package legalize

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// storageType is a storable type of t's size, with t's pointers and as much of its shape as can be kept.
func (l *Legalizer) storageType(t ir.Type) ir.Type {
	if l.storable(t) {
		return t
	}
	if stored := l.storage[t]; stored != 0 {
		return stored
	}
	var stored ir.Type
	switch info := l.Info(t); {
	case info.Size == 0:
		stored = l.Struct(false)
	case info.Kind == ir.KindArray:
		stored = l.Array(info.Len, l.storageType(info.Elem))
	case l.keepsMembers(t):
		stored = l.Const(l.packed(t, func(i int) ir.Value { return l.Undef(l.storageType(info.Member(uint64(i)))) })).Type
	default:
		stored = l.bytesType(info.Size)
	}
	if l.storage == nil {
		l.storage = map[ir.Type]ir.Type{}
	}
	l.storage[t] = stored
	return stored
}

// keepsMembers reports whether t's storage type has a member for each of t's.
func (l *Legalizer) keepsMembers(t ir.Type) bool {
	return l.Info(t).IsAggregate() || l.Lanes(t) > 0 && l.storable(l.Scalar(t))
}

func (l *Legalizer) bytesType(size uint64) ir.Type {
	if size == 1 {
		return ir.I8
	}
	return l.Array(size, ir.I8)
}

// packed is a packed struct of t's size, which has each constant member at the offset of t's.
func (l *Legalizer) packed(t ir.Type, member func(i int) ir.Value) ir.Value {
	info := l.Info(t)
	var parts []ir.Value
	end := uint64(0)
	padTo := func(offset uint64) {
		if offset > end {
			parts = append(parts, l.Zero(l.bytesType(offset-end)))
		}
	}
	for i := range int(info.Count()) {
		if size := l.Info(info.Member(uint64(i))).Size; size > 0 {
			offset := l.MemberOffset(info, uint64(i))
			padTo(offset)
			parts, end = append(parts, member(i)), offset+size
		}
	}
	padTo(info.Size)
	return l.sequence(parts)
}

// sequence is a constant with the parts one after another, in pieces that each fit an instruction.
func (l *Legalizer) sequence(parts []ir.Value) ir.Value {
	types := make([]ir.Type, len(parts))
	for i, part := range parts {
		types[i] = l.Const(part).Type
	}
	alike := len(parts) > 0 && !slices.ContainsFunc(types, func(t ir.Type) bool { return t != types[0] })
	switch {
	case alike && l.fitsOneConstant(len(parts)):
		return l.Aggregate(l.Array(uint64(len(parts)), types[0]), parts)
	case len(parts) <= spirv.MaxMembers:
		return l.Aggregate(l.Struct(true, types...), parts)
	}
	var pieces []ir.Value
	for piece := range slices.Chunk(parts, spirv.MaxMembers) {
		pieces = append(pieces, l.sequence(piece))
	}
	return l.sequence(pieces)
}

func (l *Legalizer) fitsOneConstant(members int) bool {
	return members <= spirv.MaxWords-3 || l.T.HasLongComposites()
}

// storedConstant is a constant of a storable type that puts the same bytes in memory as v.
func (l *Legalizer) storedConstant(v ir.Value) ir.Value {
	c := l.Const(v)
	t, info := c.Type, l.Info(c.Type)
	switch {
	case c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison:
		return l.Filled(c.Kind, l.storageType(t))
	case c.Kind == ir.ConstExpr || c.Kind == ir.ConstGlobal:
		return l.storedExpression(v, 0)
	case c.Kind != ir.ConstAggregate && l.storable(t):
		return v
	case !l.keepsMembers(t):
		bytes := l.bitsOf(v).FillBytes(make([]byte, info.Size))
		slices.Reverse(bytes)
		if info.Size == 1 {
			return l.Int(ir.I8, int64(bytes[0]))
		}
		return l.Bytes(bytes)
	}
	// Bitcode can share a constant among many others.
	if l.stored[v] == 0 {
		if l.stored == nil {
			l.stored = map[ir.Value]ir.Value{}
		}
		l.stored[v] = l.storedMembers(c)
	}
	return l.stored[v]
}

func (l *Legalizer) storedMembers(c *ir.Const) ir.Value {
	t, info := c.Type, l.Info(c.Type)
	members, keeps := make([]ir.Value, len(c.Elems)), l.storable(t) && l.fitsOneConstant(len(c.Elems))
	for i, elem := range c.Elems {
		members[i] = l.storedConstant(elem)
		keeps = keeps && l.Const(members[i]).Type == info.Member(uint64(i))
	}
	if keeps {
		return l.Aggregate(t, members)
	}
	return l.packed(t, func(i int) ir.Value { return members[i] })
}

// bitsOf is the number that a constant's bytes make, the first the lowest.
func (l *Legalizer) bitsOf(v ir.Value) *big.Int {
	c := l.Const(v)
	if c.Holds&^ir.HoldsUndef != 0 {
		diag.Refuse(l.Pos, "a constant expression of type %s in an initializer has no form in SPIR-V", l.TypeName(c.Type))
	}
	if len(c.Elems) == 0 {
		return c.Big()
	}
	return l.bitsOfLanes(c.Elems)
}

func (l *Legalizer) bitsOfLanes(lanes []ir.Value) *big.Int {
	if len(lanes) == 1 {
		return l.bitsOf(lanes[0])
	}
	half := len(lanes) / 2
	n := l.bitsOfLanes(lanes[half:])
	return n.Lsh(n, uint(half)*uint(l.Bits(l.Const(lanes[0]).Type))).Or(n, l.bitsOfLanes(lanes[:half]))
}

// storedExpression is an address or an expression in the forms that OpSpecConstantOp has.
func (l *Legalizer) storedExpression(v ir.Value, depth uint64) ir.Value {
	if !v.IsConst() {
		return v
	}
	c := l.Const(v)
	diag.Limit(l.Pos, "the nesting depth of a constant", depth, ir.MaxDepth)
	l.Charge(l.Pos, 1)
	if c.Kind == ir.ConstGlobal && c.Global.Alias {
		return l.storedExpression(c.Global.Init, depth+1)
	}
	if !l.storable(c.Type) && c.Type != ir.I1 || c.Type == ir.I1 && depth == 0 {
		diag.Refuse(l.Pos, "a constant expression of type %s in an initializer has no form in SPIR-V", l.TypeName(c.Type))
	}
	if c.Kind != ir.ConstExpr {
		return v
	}
	e, operands := c.Expr, slices.Clone(c.Elems)
	if e.Op == ir.AddrSpaceCast && l.castsConstant(l.Const(operands[0]).Type, c.Type) {
		l.CastsConstants.Store(true)
	}
	for i, operand := range operands {
		operands[i] = l.storedExpression(operand, depth+1)
	}
	if e.Op == ir.GEP && !l.storable(e.Elem) {
		if slices.ContainsFunc(operands[1:], func(index ir.Value) bool { return l.Const(index).Kind != ir.ConstInt }) {
			diag.Refuse(l.Pos, "this GEP in an initializer has no form in SPIR-V")
		}
		operands, e.Elem = []ir.Value{operands[0], l.ByteOffset(e.Elem, operands[1:])}, ir.I8
	}
	return l.Expr(e, c.Type, operands...)
}
