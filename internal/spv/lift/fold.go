package lift

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/verify"
	"github.com/llspv/llspv/internal/spirv"
)

// fold is the value of the OpSpecConstantOp at hand, or zero if it must be computed. The operation is lifted like any
// other, into a function of its own, and the instructions that it gives are evaluated.
func (s *skeleton) fold() ir.Value {
	switch op := spirv.Op(s.in.Args[0]); {
	case op.IsConversionOrArithmetic(), op.IsComparisonOrBitwise(), op.IsLogical(), op.IsAccessChain(), op.IsUntypedAccessChain():
	case op == spirv.OpVectorShuffle, op == spirv.OpCompositeExtract, op == spirv.OpCompositeInsert, op == spirv.OpCooperativeMatrixLengthKHR:
	default:
		s.fail("%v is no operation on constants", op)
	}
	declaration, outer := s.in, s.Builder
	f := &ir.Func{Global: &ir.Global{}, Result: ir.Void, Body: ir.Body{Insts: make([]ir.Inst, 1, 4)}}
	s.Builder, s.folding = &ir.Builder{Interner: s.Interner, F: f}, true
	s.Start(f.NewBlock(""))
	result := s.compute()
	s.expect(s.TypeOf(result) == s.typ(declaration.Type))
	s.Emit(ir.Inst{Op: ir.Ret, Type: ir.Void})
	s.Close()
	s.in, s.Builder, s.folding = declaration, outer, false
	if s.deepest > 0 {
		return 0
	}
	verify.New(s.Interner).Func(f)

	values := make([]ir.Value, len(f.Insts))
	for v, in := range f.All {
		args := f.Args(in)
		for i, arg := range args {
			if arg.IsLocal() {
				args[i] = values[arg]
			}
		}
		if in.Op != ir.Ret && !slices.Contains(args, 0) {
			values[v] = s.evaluate(in, args)
		}
	}
	if result.IsLocal() {
		return values[result]
	}
	return result
}

// evaluate is the constant that a valid instruction gives for constants, or zero if LLVM has none.
func (s *skeleton) evaluate(in *ir.Inst, args []ir.Value) ir.Value {
	t := in.Type
	switch op := in.Op; {
	case op == ir.GEP:
		return s.Expr(in.Expr(), t, args...)
	case op == ir.ExtractValue:
		return s.memberAt(args[0], args[1:])
	case op == ir.InsertValue:
		return s.inserted(args[0], args[1], args[2:])
	case op == ir.ExtractElement || op == ir.InsertElement:
		lane, _ := s.Unsigned(args[len(args)-1])
		if op == ir.ExtractElement {
			return s.Element(args[0], lane)
		}
		return s.inserted(args[0], args[1], []ir.Value{ir.Literal(uint32(lane))})
	case op == ir.Shuffle:
		return s.byMember(t, func(i uint64) ir.Value {
			lane, lanes := uint64(args[2+i].Index()), uint64(s.Lanes(s.Const(args[0]).Type))
			if lane == ir.UndefLane {
				return s.Undef(s.Scalar(t))
			}
			return s.Element(args[lane/lanes], lane%lanes)
		})
	case op == ir.Construct:
		return s.Aggregate(t, args)
	case op == ir.Bitcast:
		return cmp.Or(s.withBitsOf(t, args[0]), s.Expr(in.Expr(), t, args...))
	case !op.IsLanewise() && !in.Is(ir.CopySign):
		return 0
	case s.Lanes(t) == 0 || op == ir.Select && s.Const(args[0]).Type == ir.I1:
		return s.evaluateScalar(in, args)
	}
	scalar := *in
	scalar.Type = s.Scalar(t)
	return s.byMember(t, func(i uint64) ir.Value {
		lanes := make([]ir.Value, len(args))
		for j, arg := range args {
			lanes[j] = s.Element(arg, i)
		}
		if slices.Contains(lanes, 0) {
			return 0
		}
		return s.evaluateScalar(&scalar, lanes)
	})
}

// byMember is the constant with those members, or zero if one is.
func (s *skeleton) byMember(t ir.Type, member func(i uint64) ir.Value) ir.Value {
	s.Charge(s.Pos, s.Info(t).Count())
	members := make([]ir.Value, s.Info(t).Count())
	for i := range members {
		members[i] = member(uint64(i))
	}
	if slices.Contains(members, 0) {
		return 0
	}
	return s.Aggregate(t, members)
}

func (s *skeleton) memberAt(v ir.Value, path []ir.Value) ir.Value {
	for _, index := range path {
		v = s.Element(v, uint64(index.Index()))
	}
	return v
}

func (s *skeleton) inserted(into, member ir.Value, path []ir.Value) ir.Value {
	switch {
	case into == 0:
		return 0
	case len(path) == 0:
		return member
	}
	return s.byMember(s.Const(into).Type, func(i uint64) ir.Value {
		if i == uint64(path[0].Index()) {
			return s.inserted(s.Element(into, i), member, path[1:])
		}
		return s.Element(into, i)
	})
}

// withBitsOf is a bitcast of numbers, or zero if v holds anything else.
func (s *skeleton) withBitsOf(t ir.Type, v ir.Value) ir.Value {
	from, bits := s.Const(v).Type, new(big.Int)
	s.Charge(s.Pos, s.TotalBits(t)/64*uint64(s.Lanes(from)+s.Lanes(t)))
	for i := max(s.Lanes(from), 1) - 1; i >= 0; i-- {
		lane := v
		if s.Lanes(from) > 0 {
			lane = s.Element(v, uint64(i))
		}
		if lane == 0 || !s.Const(lane).Kind.IsNumber() {
			return 0
		}
		bits.Or(bits.Lsh(bits, uint(s.Bits(from))), s.Const(lane).Big())
	}
	lane := func(i uint64) ir.Value {
		n := new(big.Int).Rsh(bits, uint(i)*uint(s.Bits(t)))
		n.And(n, ir.Ones(s.Bits(t)))
		if s.ScalarKind(t) == ir.KindFloat {
			return s.FloatBits(s.Scalar(t), n.Uint64())
		}
		return s.BigInt(s.Scalar(t), n)
	}
	if s.Lanes(t) == 0 {
		return lane(0)
	}
	return s.byMember(t, lane)
}

func (s *skeleton) evaluateScalar(in *ir.Inst, args []ir.Value) ir.Value {
	numbers := !slices.ContainsFunc(args, func(arg ir.Value) bool { return !s.Const(arg).Kind.IsNumber() })
	switch op, t := in.Op, in.Type; {
	case op == ir.Select && s.IsZero(args[0]):
		return args[2]
	case op == ir.Select && (args[0] == s.Bool(true) || s.IsUndef(args[0])):
		return args[1]
	case op == ir.PtrToInt && s.IsZero(args[0]):
		return s.Zero(t)
	// These are the expressions that every LLVM has.
	case op == ir.PtrToInt, op == ir.IntToPtr, op == ir.AddrSpaceCast, !numbers && (op == ir.Trunc || op == ir.Add || op == ir.Sub || op == ir.Xor):
		return s.Expr(in.Expr(), t, args...)
	case !numbers:
		return 0
	case s.Const(args[0]).Kind == ir.ConstFloat:
		return s.evaluateFloat(in, args)
	}
	return s.evaluateInt(in, args)
}

// bigOf is an integer constant's value.
func (s *skeleton) bigOf(v ir.Value, signed bool) *big.Int {
	n, bits := s.Const(v).Big(), s.Bits(s.Const(v).Type)
	if signed && n.Bit(int(bits)-1) != 0 {
		n.Sub(n, ir.Power(bits))
	}
	return n
}

func (s *skeleton) evaluateInt(in *ir.Inst, args []ir.Value) ir.Value {
	op, t := in.Op, in.Type
	signed := op == ir.SDiv || op == ir.SRem || op == ir.AShr || op == ir.SExt || op == ir.SIToFP || op == ir.ICmp && in.Pred().IsSigned()
	x, y := s.bigOf(args[0], signed), s.bigOf(args[len(args)-1], signed && !op.IsShift())
	if op.IsDivision() && y.Sign() == 0 || op.IsShift() && y.Cmp(big.NewInt(int64(s.Bits(t)))) >= 0 {
		return s.Undef(t)
	}
	switch op {
	case ir.ICmp:
		order := x.Cmp(y)
		return s.Bool([...]bool{order == 0, order != 0, order > 0, order >= 0, order < 0, order <= 0}[in.Pred().Unsigned()-ir.EQ])
	case ir.UIToFP, ir.SIToFP:
		rounded, _ := new(big.Float).SetPrec(uint(ir.FormatOf(t).Fraction) + 1).SetInt(x).Float64()
		return s.Real(t, rounded)
	case ir.Add:
		x.Add(x, y)
	case ir.Sub:
		x.Sub(x, y)
	case ir.Mul:
		x.Mul(x, y)
	case ir.UDiv, ir.SDiv:
		x.Quo(x, y)
	case ir.URem, ir.SRem:
		x.Rem(x, y)
	case ir.Shl:
		x.Lsh(x, uint(y.Uint64()))
	case ir.LShr, ir.AShr:
		x.Rsh(x, uint(y.Uint64()))
	case ir.And:
		x.And(x, y)
	case ir.Or:
		x.Or(x, y)
	case ir.Xor:
		x.Xor(x, y)
	}
	return s.BigInt(t, x)
}

// evaluateFloat computes in doubles, which have enough digits that rounding again changes nothing.
func (s *skeleton) evaluateFloat(in *ir.Inst, args []ir.Value) ir.Value {
	real := func(v ir.Value) float64 {
		return math.Float64frombits(ir.FormatOf(s.Const(v).Type).Widen(s.Const(v).Bits))
	}
	x, y := real(args[0]), real(args[len(args)-1])
	switch in.Op {
	case ir.FCmp:
		// A predicate has a bit for each of these.
		relation := slices.Index([]bool{x == y, x > y, x < y, true}, true)
		return s.Bool(in.Pred()>>relation&1 != 0)
	case ir.FPToUI, ir.FPToSI:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return s.Undef(in.Type)
		}
		whole, _ := big.NewFloat(x).Int(nil)
		return s.BigInt(in.Type, whole)
	case ir.FNeg:
		x = -x
	case ir.FAdd:
		x += y
	case ir.FSub:
		x -= y
	case ir.FMul:
		x *= y
	case ir.FDiv:
		x /= y
	case ir.FRem:
		x = math.Mod(x, y)
	case ir.CallIntrinsic:
		x = math.Copysign(x, y)
	}
	return s.Real(in.Type, x)
}
