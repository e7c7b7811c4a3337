package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"github.com/llspv/llspv/internal/ir"
)

// computation is all that the result of an instruction depends on.
type computation struct {
	expr     ir.Expr
	result   ir.Type
	operands [6]ir.Value
}

// shared is an earlier instruction that computes the same as v, or else v.
func (t *translator) shared(v ir.Value) ir.Value {
	if !v.IsLocal() {
		return v
	}
	in := &t.F.Insts[v]
	key := computation{expr: in.Expr(), result: in.Type}
	if in.HasEffect() || in.Op == ir.Phi || copy(key.operands[:], t.F.Args(in)) < len(t.F.Args(in)) {
		return v
	}
	if t.known[key] == 0 {
		t.known[key] = v
	}
	return t.known[key]
}

func (t *translator) pick(condition, yes, no ir.Value) ir.Value {
	return t.shared(t.Select(condition, yes, no))
}

// number is the value of a constant float.
func (t *translator) number(v ir.Value) float64 {
	return math.Float64frombits(ir.FormatOf(t.TypeOf(v)).Widen(t.Const(v).Bits))
}

func isUnsigned(of types.Type) bool {
	basic, ok := of.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsUnsigned != 0
}

func (t *translator) isFloat(v ir.Value) bool { return t.Kind(t.TypeOf(v)) == ir.KindFloat }

func (t *translator) unary(e *ast.UnaryExpr, x ir.Value) ir.Value {
	switch {
	case e.Op == token.NOT || e.Op == token.XOR:
		return t.shared(t.Not(x))
	case e.Op != token.SUB:
		t.refuse(e, e.Op.String())
	case !t.isFloat(x):
		return t.shared(t.Neg(x))
	case x.IsConst():
		return t.Real(t.TypeOf(x), -t.number(x))
	}
	return t.shared(t.FNeg(x))
}

// Each operator has a form for floats, for signed and for unsigned integers.
var (
	operators = map[token.Token][3]ir.Op{
		token.ADD: {ir.FAdd, ir.Add, ir.Add}, token.SUB: {ir.FSub, ir.Sub, ir.Sub}, token.MUL: {ir.FMul, ir.Mul, ir.Mul},
		token.AND: {0, ir.And, ir.And}, token.OR: {0, ir.Or, ir.Or}, token.XOR: {0, ir.Xor, ir.Xor},
		token.LAND: {0, ir.And}, token.LOR: {0, ir.Or}, token.SHL: {0, ir.Shl, ir.Shl}, token.SHR: {0, ir.AShr, ir.LShr},
	}
	comparisons = map[token.Token][3]ir.Pred{
		token.EQL: {ir.OEQ, ir.EQ, ir.EQ}, token.NEQ: {ir.UNE, ir.NE, ir.NE}, token.LSS: {ir.OLT, ir.SLT, ir.ULT},
		token.LEQ: {ir.OLE, ir.SLE, ir.ULE}, token.GTR: {ir.OGT, ir.SGT, ir.UGT}, token.GEQ: {ir.OGE, ir.SGE, ir.UGE},
	}
)

func (t *translator) binary(at ast.Node, operator token.Token, operands types.Type, x, y ir.Value) ir.Value {
	form := 1
	if t.isFloat(x) {
		form = 0
	} else if isUnsigned(operands) {
		form = 2
	}
	if operator == token.AND_NOT {
		operator, y = token.AND, t.shared(t.Not(y))
	}
	if predicates, compares := comparisons[operator]; compares {
		return t.shared(t.Compare(predicates[form], x, y))
	}
	op := operators[operator][form]
	if op == 0 {
		t.refuse(at, operator.String())
	}
	if form == 0 && x.IsConst() && y.IsConst() {
		a, b := t.number(x), t.number(y)
		return t.Real(t.TypeOf(x), map[ir.Op]float64{ir.FAdd: a + b, ir.FSub: a - b, ir.FMul: a * b}[op])
	}
	return t.shared(t.Binary(op, x, y))
}

func (t *translator) convert(at ast.Node, x ir.Value, from types.Type, to ir.Type) ir.Value {
	n, known := t.Signed(x)
	switch {
	case t.TypeOf(x) == to:
		return x
	case to == ir.I32:
		t.refuse(at, "a conversion to an integer, which is not defined for every number,")
	case t.isFloat(x) && x.IsConst():
		return t.Real(to, t.number(x))
	case t.isFloat(x):
		return t.shared(t.Fit(x, to))
	case isUnsigned(from):
		return t.shared(t.Cast(ir.UIToFP, x, to))
	case known:
		return t.Real(to, float64(n))
	}
	return t.shared(t.Cast(ir.SIToFP, x, to))
}

// instruction is zero unless the name is one of those in device.go.
func (t *translator) instruction(name string, float ir.Type, args []ir.Value) ir.Value {
	switch name {
	case "isDouble":
		return t.Bool(float == ir.Double)
	case "high":
		return t.wordOf(args[0], 1)
	case "low":
		return t.wordOf(args[0], 0)
	case "fromWords":
		return t.fromWords(float, args[0], args[1])
	case "rarely":
		return args[0]
	case "mad":
		return t.Intrinsic(ir.FMulAdd, float, args...)
	case "deviceReciprocal":
		return t.Binary(ir.FDiv, t.Real(ir.Float, 1), args[0])
	case "deviceRsqrt":
		return t.Intrinsic(ir.LookupIntrinsic("llvm.spv.rsqrt"), ir.Float, args...)
	}
	return 0
}

// bitsOf is x as a word or two. It looks through the cast that made x of them.
func (t *translator) bitsOf(x ir.Value, bits ir.Type) ir.Value {
	if t.Def(x, ir.Bitcast) != nil {
		return t.F.Operands(x)[0]
	}
	return t.shared(t.Cast(ir.Bitcast, x, bits))
}

func (t *translator) wordOf(x ir.Value, i int) ir.Value {
	switch {
	case t.TypeOf(x) == ir.Float && i == 0:
		return t.Word(0)
	case t.TypeOf(x) == ir.Float:
		return t.bitsOf(x, ir.I32)
	case x.IsConst():
		return t.Word(uint32(t.Const(x).Bits >> (32 * i)))
	}
	return t.Member(t.bitsOf(x, t.Vector(2, ir.I32)), i)
}

func (t *translator) fromWords(float ir.Type, high, low ir.Value) ir.Value {
	if float == ir.Float {
		return t.FromBits(high, float)
	} else if high.IsConst() && low.IsConst() {
		return t.FloatBits(float, t.Const(high).Bits<<32|t.Const(low).Bits)
	}
	pair := t.Zero(t.Vector(2, ir.I32))
	for i, word := range [...]ir.Value{low, high} {
		if !t.IsZero(word) {
			pair = t.shared(t.Emit(ir.Inst{Op: ir.InsertElement, Type: t.TypeOf(pair)}, pair, word, t.Word(uint32(i))))
		}
	}
	return t.Cast(ir.Bitcast, pair, float)
}
