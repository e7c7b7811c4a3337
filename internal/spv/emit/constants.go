package emit

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// wordID is the id of an i32 constant.
func (e *emitter) wordID(n uint32) spirv.ID { return e.constant(e.Word(n)) }

// constant is the id of a constant, whose type is typeOf's.
func (e *emitter) constant(v ir.Value) spirv.ID {
	if id := *grow.At(&e.constIDs, v.Index()); id != 0 {
		return id
	}
	c := e.Const(v)
	if c.Kind == ir.ConstGlobal && c.Global.Func != nil {
		return e.functionPointer(c.Global.Func, c.Type) // not cached: each function that takes it must note that
	}
	id := e.declareConstant(v, c)
	e.constIDs[v.Index()] = id
	return id
}

func (e *emitter) declareConstant(v ir.Value, c *ir.Const) spirv.ID {
	switch c.Kind {
	case ir.ConstGlobal:
		return e.globalID(c.Global)
	case ir.ConstExpr:
		return e.constantExpression(c)
	case ir.ConstAggregate:
		return e.composite(c)
	case ir.ConstAsm:
		diag.Fail(e.Pos, "inline assembly can only be called")
	}
	t := e.valueType(c.Type)
	switch {
	case e.IsUndef(v) || c.Kind == ir.ConstZero && !e.hasNull(c.Type):
		return e.w.Declare(spirv.OpUndef, t)
	case c.Type == ir.I1 && c.Bits == 0:
		return e.w.Declare(spirv.OpConstantFalse, t)
	case c.Type == ir.I1:
		return e.w.Declare(spirv.OpConstantTrue, t)
	case c.Kind == ir.ConstZero || e.t.IsOpenCL() && e.IsZero(v):
		return e.w.Declare(spirv.OpConstantNull, t)
	}
	e.number = e.appendNumber(e.number[:0], c)
	return e.w.Declare(spirv.OpConstant, t, e.number...)
}

// appendNumber adds an integer or a float as a literal of its type's width.
func (e *emitter) appendNumber(words []spirv.Word, c *ir.Const) []spirv.Word {
	bits := e.Bits(c.Type)
	if c.Kind != ir.ConstWide {
		return spirv.AppendNumber(words, c.Bits, bits)
	}
	n, low := c.Big(), ir.Ones(32)
	for range (bits + 31) / 32 {
		words = spirv.AppendLiteral(words, uint32(new(big.Int).And(n, low).Uint64()))
		n.Rsh(n, 32)
	}
	return words
}

// hasNull reports whether OpConstantNull can be of type t.
func (e *emitter) hasNull(t ir.Type) bool {
	info := e.Info(t)
	switch {
	case info.Traits&ir.HasHandle == 0:
		return true
	case info.Kind == ir.KindArray:
		return e.hasNull(info.Elem)
	case info.Kind == ir.KindStruct:
		return remember(&e.nullable, t, func() bool {
			return !slices.ContainsFunc(info.Fields, func(field ir.Type) bool { return !e.hasNull(field) })
		})
	}
	return handleHasNull(info.Name)
}

func (e *emitter) composite(c *ir.Const) spirv.ID {
	op, info := spirv.OpConstantComposite, e.Info(c.Type)
	if c.Holds&^ir.HoldsUndef != 0 {
		op = spirv.OpSpecConstantComposite
	}
	members := make([]spirv.ID, len(c.Elems))
	for i, elem := range c.Elems {
		if g := e.GlobalOf(elem); g != nil && g.Func == nil {
			// A variable is no constant, and cannot be a member as it is.
			members[i] = e.specOp(spirv.OpBitcast, info.Member(uint64(i)), e.constant(elem))
		} else {
			members[i] = e.constantAs(elem, info.Member(uint64(i)))
		}
	}
	return e.w.Declare(op, e.valueType(c.Type), members...)
}

// constantAs is a constant of type t, which differs from v's at most in the pointee.
func (e *emitter) constantAs(v ir.Value, t ir.Type) spirv.ID {
	switch c := e.Const(v); {
	case !e.IsPointer(t) || e.typeID(e.typeOf(v)) == e.typeID(t):
		return e.constant(v)
	case c.Kind != ir.ConstGlobal && c.Kind != ir.ConstExpr:
		return e.constant(e.Filled(c.Kind, t))
	}
	return e.specOp(spirv.OpBitcast, t, e.constant(v))
}

func (e *emitter) specOp(op spirv.Op, t ir.Type, operands ...spirv.Word) spirv.ID {
	if e.t.IsLogical() {
		diag.Refuse(e.Pos, "an address in an initializer has no form in a shader")
	}
	return e.w.Declare(spirv.OpSpecConstantOp, e.valueType(t), append([]spirv.Word{spirv.Word(op)}, operands...)...)
}

// constantExpression is for initializers; in code they have become instructions. A pointer points to i8.
func (e *emitter) constantExpression(c *ir.Const) spirv.ID {
	op, args := c.Expr.Op, c.Elems
	from := e.Const(args[0]).Type
	switch {
	case op == ir.GEP:
		return e.constantGEP(c)
	case op == ir.SPIRV:
		return e.specConstant(c.Type, args[0], args[1])
	case op == ir.AddrSpaceCast:
		id := e.constantAs(args[0], from)
		for _, step := range e.spaceCasts(e.Space(from), e.Space(c.Type)) {
			if step.op != spirv.OpPtrCastToGeneric && step.op != spirv.OpGenericCastToPtr {
				diag.Refuse(e.Pos, "a cast to or from device or host memory has no form in an initializer")
			}
			id = e.specOp(step.op, e.Pointer(step.space), id)
		}
		return id
	case e.Scalar(from) == ir.I1 || e.Scalar(c.Type) == ir.I1 || e.Lanes(c.Type) > 0 && op != ir.Bitcast:
	case op.IsBinary():
		return e.specOp(plainOps[op], c.Type, e.constant(args[0]), e.constant(args[1]))
	case op.IsCast():
		return e.specOp(plainOps[op], c.Type, e.constant(args[0]))
	}
	diag.Refuse(e.Pos, "a constant %v of %s in an initializer has no form in SPIR-V", op, e.TypeName(from))
	return 0
}

func (e *emitter) constantGEP(c *ir.Const) spirv.ID {
	elem, space := c.Expr.Elem, e.Space(c.Type)
	operands := []spirv.Word{e.constantAs(c.Elems[0], e.PointerTo(space, elem))}
	for _, index := range c.Elems[1:] {
		operands = append(operands, e.constant(index))
	}
	if len(operands) == 1 {
		return e.constantAs(c.Elems[0], c.Type)
	}
	op := chainOp(true, c.Expr.Flags&ir.InBounds != 0, e.untyped)
	if e.untyped {
		operands = append([]spirv.Word{e.baseType(elem)}, operands...)
	}
	t := e.PointerTo(space, e.Indexed(elem, c.Elems[2:]))
	if id := e.specOp(op, t, operands...); e.typeID(t) != e.typeID(c.Type) {
		return e.specOp(spirv.OpBitcast, c.Type, id)
	} else {
		return id
	}
}
