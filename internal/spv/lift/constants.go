package lift

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// constantOf is the value of an id that the IR must have as a constant.
func (r *reader) constantOf(id spirv.ID) ir.Value {
	switch e := r.entry(id); {
	case e.role == isConstant:
		return ir.Value(e.handle)
	case e.role != isComputed && e.role != isBuiltIn:
		r.fail("%%%d is no constant that was declared before", id)
	case r.options.Relinks:
		r.refuse("%v needs the value of %%%d, which is not known before the module is specialized or run", r.in.Op, id)
	}
	r.refuse("%v needs %%%d as a constant, and LLVM has no such constant", r.in.Op, id)
	return 0
}

// integer is the value of an integer constant.
func (r *reader) integer(id spirv.ID) uint64 {
	n, ok := r.Unsigned(r.constantOf(id))
	if !ok {
		r.fail("%%%d is no integer of up to 64 bits", id)
	}
	return n
}

// constant lifts an instruction that declares one.
func (s *skeleton) constant() {
	if v := s.constantValue(); v != 0 {
		s.set(isConstant, uint32(v))
		return
	}
	e := s.entry(s.in.Result)
	e.role, e.depth = isComputed, s.deepest+1
	diag.Limit(s.Pos, "the nesting depth of a constant", uint64(e.depth), ir.MaxDepth)
}

// constantValue is zero for one that must be computed.
func (s *skeleton) constantValue() ir.Value {
	in := &s.in
	s.deepest = 0
	if in.Op == spirv.OpAsmINTEL {
		return s.assembly()
	}
	switch t := s.valueType(in.Type); in.Op {
	case spirv.OpUndef:
		return s.Undef(t)
	case spirv.OpPoisonKHR:
		return s.Poison(t)
	case spirv.OpConstantNull:
		s.expect(s.hasZero(t))
		return s.Zero(t)
	case spirv.OpConstant, spirv.OpConstantTrue, spirv.OpConstantFalse:
		return s.scalar(t)
	case spirv.OpSpecConstant, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		return s.specialize(s.scalar(t))
	case spirv.OpConstantComposite, spirv.OpSpecConstantComposite, spirv.OpConstantCompositeReplicateEXT, spirv.OpSpecConstantCompositeReplicateEXT:
		return s.aggregate(t)
	case spirv.OpConstantFunctionPointerINTEL:
		s.expect(s.IsPointer(t))
		address := s.function(in.Args[0]).Value
		if t != ir.Ptr {
			return s.Expr(ir.Expr{Op: ir.AddrSpaceCast}, t, address)
		}
		return address
	case spirv.OpSpecConstantOp:
		return s.fold()
	case spirv.OpConstantSampler, spirv.OpConstantPipeStorage:
		s.expect(s.Kind(t) == ir.KindTarget)
		return 0
	}
	s.refuse("%v has no form in LLVM IR", in.Op)
	return 0
}

// scalar is the truth value or the number that the instruction at hand gives.
func (r *reader) scalar(t ir.Type) ir.Value {
	if op := r.in.Op; op != spirv.OpConstant && op != spirv.OpSpecConstant {
		r.expect(t == ir.I1)
		return r.Bool(op == spirv.OpConstantTrue || op == spirv.OpSpecConstantTrue)
	}
	r.expect(r.Kind(t) == ir.KindInt || r.Kind(t) == ir.KindFloat)
	if len(r.in.Args) != r.wordsOf(t) {
		r.fail("a number of %d bits cannot take %d words", r.Bits(t), len(r.in.Args))
	}
	return r.number(t, r.in.Args)
}

func (r *reader) wordsOf(t ir.Type) int { return int(r.Bits(t)+31) / 32 }

// number reads a literal of an integer or float type, low word first.
func (r *reader) number(t ir.Type, words []spirv.Word) ir.Value {
	if len(words) > 2 {
		var bytes []byte
		for _, word := range slices.Backward(words) {
			bytes = binary.BigEndian.AppendUint32(bytes, uint32(word))
		}
		return r.BigInt(t, new(big.Int).SetBytes(bytes))
	}
	bits := uint64(words[0])
	if len(words) == 2 {
		bits |= uint64(words[1]) << 32
	}
	return r.withBits(t, bits)
}

// withBits is the number of up to 64 bits that has the low ones of bits.
func (r *reader) withBits(t ir.Type, bits uint64) ir.Value {
	if r.Kind(t) == ir.KindFloat {
		return r.FloatBits(t, bits&(1<<r.Bits(t)-1))
	}
	return r.Int(t, int64(bits))
}

// constituents are the operands of a composite, one for each member if they are replicated.
func (r *reader) constituents(t ir.Type) []spirv.ID {
	switch r.in.Op {
	case spirv.OpConstantComposite:
		return r.continued(spirv.OpConstantCompositeContinuedINTEL)
	case spirv.OpSpecConstantComposite:
		return r.continued(spirv.OpSpecConstantCompositeContinuedINTEL)
	case spirv.OpCompositeConstruct:
		return r.continued(spirv.OpCompositeConstructContinuedINTEL)
	}
	count := max(r.Info(t).Count(), 1)
	diag.Limit(r.Pos, "the length of a replicated composite", count, ir.MaxExpansion)
	r.Charge(r.Pos, count)
	return slices.Repeat(r.in.Args, int(count))
}

func (s *skeleton) aggregate(t ir.Type) ir.Value {
	ids, info := s.constituents(t), s.Info(t)
	members, known := make([]ir.Value, len(ids)), !s.isMatrix(t)
	s.expect(!known || (info.IsAggregate() || info.Kind == ir.KindVector) && info.Count() == uint64(len(ids)))
	for i, id := range ids {
		members[i] = s.foldedOperand(id)
		known = known && members[i] != 0
		s.expect(!known || s.Const(members[i]).Type == info.Member(uint64(i)))
	}
	if !known {
		return 0
	}
	return s.Aggregate(t, members)
}

// foldedOperand is an operand of a constant, or zero if it is computed.
func (r *reader) foldedOperand(id spirv.ID) ir.Value {
	if e := r.entry(id); e.role == isComputed || e.role == isBuiltIn {
		r.deepest = max(r.deepest, e.depth, 1)
		return 0
	}
	return r.notAssembly(r.constantOf(id))
}

// compute writes the code for the constant that the instruction at hand declares.
func (r *reader) compute() ir.Value {
	switch in, t := &r.in, r.typ(r.in.Type); in.Op {
	case spirv.OpSpecConstantOp:
		in.Op, in.Args = spirv.Op(in.Args[0]), in.Args[1:]
		return r.operation()
	case spirv.OpSpecConstant, spirv.OpSpecConstantTrue, spirv.OpSpecConstantFalse:
		id, _ := r.decorationOf(in.Result, spirv.DecorationSpecId)
		return r.callMangled("__spirv_SpecConstant", t, r.Word(uint32(id[0])), r.scalar(t))
	case spirv.OpConstantSampler:
		addressing, normalized, filter := uint32(in.Args[0]), uint32(in.Args[1]), uint32(in.Args[2])
		return r.callNamed("__translate_sampler_initializer", t, r.Word(addressing<<1|normalized&1|(filter+1)<<4))
	case spirv.OpConstantPipeStorage:
		return r.friendly()
	default:
		return r.construct(t)
	}
}
