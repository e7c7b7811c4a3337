package bitcode

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

func (w *writer) typeTable() {
	w.record(typeCount, uint64(len(w.types)))
	for _, t := range w.types {
		code, ops := w.typeRecord(t)
		for _, field := range w.x.Info(t).Fields {
			ops = append(ops, w.typeID(field))
		}
		for _, n := range w.x.Info(t).Ints {
			ops = append(ops, uint64(n))
		}
		w.record(code, ops...)
	}
}

// typeRecord gives the operands that come before the type's fields and integers.
func (w *writer) typeRecord(t ir.Type) (code uint64, ops []uint64) {
	info, ops := w.x.Info(t), w.ops[:0]
	if info.Name != "" && (info.Kind == ir.KindStruct || info.Kind == ir.KindTarget) {
		w.text(typeName, info.Name)
	}
	switch info.Kind {
	case ir.KindInt:
		return typeInteger, append(ops, uint64(info.Bits))
	case ir.KindPointer:
		return typePointer, append(ops, uint64(info.Space))
	case ir.KindVector:
		return typeVector, append(ops, info.Len, w.typeID(info.Elem))
	case ir.KindArray:
		return typeArray, append(ops, info.Len, w.typeID(info.Elem))
	case ir.KindFunc:
		return typeFunction, append(ops, bit(info.Variadic), w.typeID(info.Elem))
	case ir.KindTarget:
		return typeTarget, append(ops, uint64(len(info.Fields)))
	case ir.KindStruct:
		code = typeStruct
		if info.Opaque {
			code = typeOpaque
		} else if info.IsIdentified() {
			code = typeNamedStruct
		}
		return code, append(ops, bit(info.Packed))
	case ir.KindForeign:
		diag.Refuse(0, "%s has no form in SPIR-V", info.Name)
	}
	return uint64(slices.Index(basicTypes[:], t)), ops
}

func (w *writer) constantTable() {
	w.defineBytes(0)
	current := ir.Type(0)
	for _, v := range w.values[len(w.x.Globals)+len(w.x.Funcs):] {
		c := w.x.Const(v)
		if c.Type != current {
			current = c.Type
			w.record(constSetType, w.typeID(current))
		}
		if text, ok := w.x.BytesOf(c); ok {
			w.bytes(constString, string(text))
			continue
		}
		var code uint64
		code, w.ops = w.constantRecord(c, w.ops[:0])
		w.record(code, w.ops...)
	}
}

func (w *writer) constantRecord(c *ir.Const, ops []uint64) (uint64, []uint64) {
	switch c.Kind {
	case ir.ConstInt:
		spare := 64 - w.x.Bits(c.Type)
		return constInteger, append(ops, unsigned(int64(c.Bits)<<spare>>spare))
	case ir.ConstWide:
		n, word, mask := c.Big(), new(big.Int), new(big.Int).SetUint64(math.MaxUint64)
		for ; n.Sign() != 0 || len(ops) == 0; n.Rsh(n, 64) {
			ops = append(ops, unsigned(int64(word.And(n, mask).Uint64())))
		}
		return constWideInteger, ops
	case ir.ConstFloat:
		return constFloat, append(ops, c.Bits)
	case ir.ConstZero:
		return constNull, ops
	case ir.ConstUndef:
		return constUndef, ops
	case ir.ConstPoison:
		return constPoison, ops
	case ir.ConstExpr:
		return w.expression(c, ops)
	}
	if w.isData(c) {
		for _, elem := range c.Elems {
			ops = append(ops, w.x.Const(elem).Bits)
		}
		return constData, ops
	}
	for _, elem := range c.Elems {
		ops = append(ops, w.valueID(elem))
	}
	return constAggregate, ops
}

func (w *writer) expression(c *ir.Const, ops []uint64) (uint64, []uint64) {
	e, args := c.Expr, w.constantOperands(c)
	id := func(i int) uint64 { return w.valueID(args[i]) }
	typeOf := func(i int) uint64 { return w.typeID(w.x.Const(args[i]).Type) }
	switch {
	case e.Op == ir.Call:
		asm := w.x.Const(c.Elems[0])
		ops = append(ops, w.typeID(e.Elem), asm.Bits)
		for _, text := range strings.SplitN(asm.Data, "\x00", 2) {
			ops = appendText(append(ops, uint64(len(text))), text)
		}
		return constAsm, ops
	case e.Op == ir.GEP:
		ops = append(ops, w.typeID(e.Elem))
		for i := range args {
			ops = append(ops, typeOf(i), id(i))
		}
		if e.Flags&ir.InBounds != 0 {
			return constGEPInBounds, ops
		}
		return constGEPOld, ops
	case e.Op.IsCast():
		return constCast, append(ops, operatorCode(e.Op), typeOf(0), id(0))
	case e.Op.IsBinary():
		return constBinary, append(ops, operatorCode(e.Op), id(0), id(1))
	case e.Op == ir.FNeg:
		return constUnary, append(ops, 0, id(0))
	case e.Op == ir.ICmp, e.Op == ir.FCmp:
		return constCompare, append(ops, typeOf(0), id(0), id(1), uint64(e.Pred))
	case e.Op == ir.Select:
		return constSelect, append(ops, id(0), id(1), id(2))
	case e.Op == ir.ExtractElement:
		return constExtractElement, append(ops, typeOf(0), id(0), typeOf(1), id(1))
	case e.Op == ir.InsertElement:
		return constInsertElement, append(ops, id(0), id(1), typeOf(2), id(2))
	case e.Op == ir.Shuffle:
		return constShuffleWider, append(ops, typeOf(0), id(0), id(1), id(2))
	}
	diag.Refuse(0, "a constant %v has no form in bitcode", e.Op)
	return 0, nil
}

// operatorCode is the number of a binary operator or a cast.
func operatorCode(op ir.Op) uint64 {
	switch {
	case op.IsCast():
		return uint64(op - castOps[0])
	case op.IsFloatBinary():
		op = [...]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.SDiv, ir.SRem}[op-ir.FAdd]
	}
	return uint64(op - binaryOps[0])
}
