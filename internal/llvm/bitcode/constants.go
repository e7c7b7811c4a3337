package bitcode

import (
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
)

const (
	constSetType         = 1
	constNull            = 2
	constUndef           = 3
	constInteger         = 4
	constWideInteger     = 5
	constFloat           = 6
	constAggregate       = 7
	constString          = 8
	constCString         = 9
	constBinary          = 10
	constCast            = 11
	constGEPOld          = 12
	constSelect          = 13
	constExtractElement  = 14
	constInsertElement   = 15
	constShuffle         = 16
	constCompare         = 17
	constShuffleWider    = 19
	constGEPInBounds     = 20
	constBlockAddress    = 21
	constData            = 22
	constGEPIndexRange   = 24
	constUnary           = 25
	constPoison          = 26
	constLocalEquivalent = 27
	constAsmUntyped      = 28
	constNoCFI           = 29
	constAsm             = 30
	constGEPRange        = 31
	constGEP             = 32
	constPtrAuth         = 33
	constPtrAuth2        = 34
	constByte            = 35
	constWideByte        = 36
)

// pendingConstant is a record that names other constants, which may come after it.
// Until it is made, its value is a Forward with its index.
type pendingConstant struct {
	code       uint64
	t          ir.Type
	start, end int // in pendingOps
	making     bool
}

func (p *parser) constants(b block) {
	first, t := len(p.locals), ir.I32
	p.pending, p.pendingOps = p.pending[:0], p.pendingOps[:0]
	p.read(b, func() {
		p.x.Pos = p.pos()
		if p.code == constSetType {
			t = p.typ(p.op(0))
			if !p.x.Kind(t).HasConstants() {
				p.malformed("there is no constant of type %s", p.x.TypeName(t))
			}
			return
		}
		v := p.leafConstant(t)
		if v == 0 {
			v = ir.Forward(uint32(len(p.pending)))
			p.pending = append(p.pending, pendingConstant{code: p.code, t: t, start: len(p.pendingOps), end: len(p.pendingOps) + len(p.ops)})
			p.pendingOps = append(p.pendingOps, p.ops...)
		}
		p.locals = append(p.locals, v)
	}, nil)
	for i := first; i < len(p.locals) && len(p.pending) > 0; i++ {
		p.constant(uint64(len(p.values) + i))
	}
}

// leafConstant is zero for a record that names other constants.
func (p *parser) leafConstant(t ir.Type) ir.Value {
	x := p.x
	switch p.code {
	case constNull:
		return x.Zero(t)
	case constUndef:
		return x.Undef(t)
	case constPoison:
		return x.Poison(t)
	case constInteger, constByte:
		return x.Int(p.of(t, ir.KindInt), signed(p.op(0)))
	case constWideInteger, constWideByte:
		return x.BigInt(p.of(t, ir.KindInt), p.wide(p.ops))
	case constFloat:
		if x.ScalarKind(t) == ir.KindForeign {
			return x.Undef(t) // refused where it is used
		}
		return p.number(p.of(t, ir.KindFloat), p.op(0))
	case constString, constCString, constData:
		if p.code == constCString {
			p.ops = append(p.ops, 0)
		}
		return p.members(t, func(member ir.Type, op uint64) ir.Value { return p.number(member, op) })
	case constAsm:
		return p.asm(1)
	case constAsmUntyped:
		return p.asm(0)
	case constBlockAddress:
		diag.Refuse(p.pos(), "blockaddress has no form in SPIR-V")
	case constPtrAuth, constPtrAuth2:
		diag.Refuse(p.pos(), "ptrauth has no form in SPIR-V")
	}
	return 0
}

// of is t, which must be a scalar or a vector of the given kind.
func (p *parser) of(t ir.Type, kind ir.Kind) ir.Type {
	if p.x.ScalarKind(t) != kind {
		p.malformed("constant record %d does not fit %s", p.code, p.x.TypeName(t))
	}
	return t
}

func (p *parser) number(t ir.Type, bits uint64) ir.Value {
	if p.x.ScalarKind(t) == ir.KindFloat {
		return p.x.FloatBits(t, bits&(1<<p.x.Info(p.x.Scalar(t)).Bits-1))
	}
	return p.x.Int(p.of(t, ir.KindInt), int64(bits))
}

// wide joins words, the lowest first.
func (p *parser) wide(words []uint64) *big.Int {
	diag.Limit(p.pos(), "the width of an integer", 64*uint64(len(words)), ir.MaxIntBits)
	n := new(big.Int)
	for _, word := range slices.Backward(words) {
		n.Lsh(n, 64).Or(n, new(big.Int).SetUint64(uint64(signed(word))))
	}
	return n
}

// members makes an aggregate with a member for each operand of the record.
func (p *parser) members(t ir.Type, member func(t ir.Type, op uint64) ir.Value) ir.Value {
	info, ops := p.x.Info(t), p.ops
	if !info.IsAggregate() && info.Kind != ir.KindVector || info.Count() != uint64(len(ops)) {
		p.malformed("%d constants do not make a %s", len(ops), p.x.TypeName(t))
	}
	elems := make([]ir.Value, len(ops))
	for i, op := range ops {
		elems[i] = member(info.Member(uint64(i)), op)
		if p.x.Const(elems[i]).Type != info.Member(uint64(i)) {
			p.malformed("a member of a constant %s has the wrong type", p.x.TypeName(t))
		}
	}
	return p.x.Aggregate(t, elems)
}

func (p *parser) asm(flagsAt int) ir.Value {
	at := flagsAt + 1
	text := func() string {
		length := int(min(p.op(at), uint64(len(p.ops))))
		at += 1 + length
		p.from(at)
		return textOf(p.ops[at-length : at])
	}
	return p.x.Asm(text(), text(), p.op(flagsAt)&1 != 0)
}

// constant is the value with that number, which must be one.
func (p *parser) constant(id uint64) ir.Value {
	if id < uint64(len(p.values)) {
		return p.undeferred(p.values[id])
	}
	id -= uint64(len(p.values))
	if id >= uint64(len(p.locals)) || p.locals[id] == 0 || p.locals[id].IsLocal() {
		p.malformed("a constant names a value that is none")
	}
	if v := p.locals[id]; v.IsForward() {
		record := &p.pending[v.Index()]
		if record.making {
			p.malformed("a constant contains itself")
		}
		p.depth++
		diag.Limit(p.pos(), "the nesting depth of a constant", p.depth, ir.MaxDepth)
		code, ops := p.code, p.ops
		p.code, p.ops, record.making = record.code, p.pendingOps[record.start:record.end], true
		p.locals[id] = p.compoundConstant(record.t)
		p.code, p.ops = code, ops
		p.depth--
	}
	return p.undeferred(p.locals[id])
}

func (p *parser) compoundConstant(t ir.Type) ir.Value {
	x := p.x
	at := func(indices ...int) (operands []ir.Value) {
		for _, i := range indices {
			operands = append(operands, p.constant(p.op(i)))
		}
		return operands
	}
	switch p.code {
	case constAggregate:
		return p.members(t, func(_ ir.Type, id uint64) ir.Value { return p.constant(id) })
	case constLocalEquivalent, constNoCFI:
		return at(1)[0]
	case constUnary:
		return x.Expr(ir.Expr{Op: ir.FNeg}, t, at(1)...)
	case constBinary:
		return x.Expr(ir.Expr{Op: p.binaryOp(p.op(0), t)}, t, at(1, 2)...)
	case constCast:
		operand := at(2)[0]
		return x.Expr(ir.Expr{Op: p.castOp(p.op(0), x.Const(operand).Type, t)}, t, operand)
	case constSelect:
		return x.Expr(ir.Expr{Op: ir.Select}, t, at(0, 1, 2)...)
	case constExtractElement:
		return x.Expr(ir.Expr{Op: ir.ExtractElement}, t, at(1, 3)...)
	case constInsertElement:
		return x.Expr(ir.Expr{Op: ir.InsertElement}, t, at(0, 1, 3)...)
	case constShuffle, constShuffleWider:
		last := len(p.ops) - 1
		operands := at(max(last-2, 0), max(last-1, 1), max(last, 2))
		_, operands = upgrade.Shuffle(x, x.Const(operands[0]).Type, operands[2], operands[:2])
		return x.Expr(ir.Expr{Op: ir.Shuffle}, t, operands...)
	case constCompare:
		op, pred := p.comparison(p.op(3))
		return x.Expr(ir.Expr{Op: op, Pred: pred}, t, at(1, 2)...)
	case constGEPOld, constGEPInBounds, constGEPIndexRange, constGEPRange, constGEP:
		return p.constantGEP(t)
	}
	p.unknown("constant record", p.code)
	return 0
}

func (p *parser) constantGEP(t ir.Type) ir.Value {
	e, first := ir.Expr{Op: ir.GEP, Elem: p.typ(p.op(0))}, 1
	inBounds := p.code == constGEPInBounds
	if p.code > constGEPInBounds {
		inBounds, first = p.op(1)&1 != 0, 2
	}
	if p.code == constGEPRange {
		first = p.afterRange(3, p.op(2))
	}
	if inBounds {
		e.Flags = ir.InBounds
	}
	operands := []ir.Value{p.constant(p.op(first + 1))}
	for i := first + 3; i < len(p.ops); i += 2 {
		operands = append(operands, p.constant(p.ops[i]))
	}
	return p.x.Expr(e, t, operands...)
}
