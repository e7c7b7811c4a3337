package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// predicatedName is what follows "vp." in the name of a vector-predicated intrinsic.
func predicatedName(function string) (string, bool) {
	if name, ok := strings.CutPrefix(function, "llvm.vp."); ok {
		return name, true
	}
	return strings.CutPrefix(function, "llvm.experimental.vp.")
}

// predication is a call of llvm.vp.*, whose lanes are on where its mask is, up to a length.
type predication struct {
	*Legalizer
	name   string
	result ir.Type
	// args lacks the mask and the length.
	args         []ir.Value
	mask, length ir.Value
}

// predicated writes the plain operation. The lanes that are off are poison, so most can compute them too.
func (l *Legalizer) predicated(name string, t ir.Type, args []ir.Value) (result ir.Value) {
	if last := len(args) - 1; last >= 2 && l.TypeOf(args[last]) == ir.I32 {
		p := predication{l, name, t, args[: last-1 : last-1], args[last-1], args[last]}
		result = p.lower()
	}
	if result == 0 {
		diag.Refuse(l.Pos, "llvm.vp.%s has no form in SPIR-V with these operands", name)
	}
	return result
}

func (p *predication) is(operation string) bool {
	return p.name == operation || strings.HasPrefix(p.name, operation+".")
}

// takes matches the result, the operands and then the mask.
func (p *predication) takes(s ir.Signature) bool {
	return p.Fits(s, p.F, p.result, append(p.args, p.mask))
}

// within has the lanes of mask that are below the length.
func (p *predication) within(mask ir.Value) ir.Value {
	t := p.TypeOf(mask)
	return p.And(mask, p.Build(t, func(i int) ir.Value { return p.Test(ir.UGT, p.length, int64(i)) }))
}

func (p *predication) lower() ir.Value {
	args, t := p.args, p.result
	switch {
	case (p.is("select") || p.is("merge")) && p.takes("VT:BTT"):
		return p.Select(p.within(args[0]), args[1], p.mask)
	case p.is("splice") && p.takes("VT:TT#wBw"):
		return p.splice()
	case p.Lanes(p.TypeOf(p.mask)) == 0 || p.Scalar(p.TypeOf(p.mask)) != ir.I1:
		return 0
	case p.is("splat") && p.takes("VT:eB"):
		return p.Spread(args[0], t)
	case p.is("reverse") && p.takes("T:TB"):
		return p.Build(t, func(i int) ir.Value { return p.laneAt(args[0], p.With(ir.Sub, p.length, int64(i+1))) })
	case p.is("cttz.elts") && p.takes("i:I#bB"):
		found := p.Or(p.And(p.mask, p.Test(ir.NE, args[0], 0)), p.Not(p.within(p.Int(p.TypeOf(p.mask), -1))))
		return p.Intrinsic(ir.TrailingZeroLanes, t, found, p.Bool(false))
	case p.is("fneg") && p.takes("F:FB"):
		return p.FNeg(args[0])
	case p.is("icmp") && p.takes("B:TTmB"), p.is("fcmp") && p.takes("B:FFmB"):
		return p.comparison()
	case p.is("reduce") && p.takes("e:eNB"):
		return p.reduce()
	case p.is("load") || p.is("store") || p.is("gather") || p.is("scatter") || p.is("strided"):
		return p.access()
	}
	if id := ir.LookupIntrinsic("llvm." + strings.Replace(p.name, "roundtozero", "trunc", 1)); id != 0 && (id.OnIntegers() || id.OnFloats()) && p.Fits(id.Signature(), p.F, t, args) {
		return p.Intrinsic(id, t, args...)
	}
	for op := ir.Add; op.IsBinary() || op.IsCast(); op++ {
		if p.is(op.String()) {
			return p.instruction(op)
		}
	}
	return 0
}

var castSignatures = [...]ir.Signature{ir.Trunc: "J:IB", ir.ZExt: "J:IB", ir.SExt: "J:IB", ir.FPToUI: "J:FB", ir.FPToSI: "J:FB",
	ir.UIToFP: "G:IB", ir.SIToFP: "G:IB", ir.FPTrunc: "G:FB", ir.FPExt: "G:FB", ir.PtrToInt: "I:PB", ir.IntToPtr: "P:IB", ir.AddrSpaceCast: ""}

func (p *predication) instruction(op ir.Op) ir.Value {
	args, t := p.args, p.result
	switch {
	case op.IsDivision() && p.takes("I:IIB"):
		return p.Binary(op, args[0], p.Select(p.within(p.mask), args[1], p.Int(t, 1)))
	case op.IsIntBinary() && p.takes("I:IIB"), op.IsFloatBinary() && p.takes("F:FFB"):
		return p.Binary(op, args[0], args[1])
	case castSignatures[op] == "" || !p.takes(castSignatures[op]):
		return 0
	case !op.IsIntCast() && op != ir.FPTrunc && op != ir.FPExt:
		return p.Cast(op, args[0], t)
	case p.Bits(t) == p.Bits(p.TypeOf(args[0])):
		return 0
	}
	return p.Resize(args[0], t, op == ir.SExt)
}

func (p *predication) comparison() ir.Value {
	names, first := ir.FloatPredNames[:], ir.FFalse
	if p.is("icmp") {
		names, first = ir.IntPredNames[:], ir.EQ
	}
	at := slices.Index(names, p.Text(p.args[2].Meta()))
	if at < 0 || first.IsInt() == (p.ScalarKind(p.TypeOf(p.args[0])) == ir.KindFloat) {
		return 0
	}
	return p.Compare(first+ir.Pred(at), p.args[0], p.args[1])
}

// laneAt is some lane for an index that is out of range.
func (p *predication) laneAt(x, index ir.Value) ir.Value {
	return p.Lane(x, p.below(index, uint32(p.Lanes(p.TypeOf(x)))))
}

// splice has its mask one place earlier than the others, and then the first operand's length.
func (p *predication) splice() ir.Value {
	start, firstLength := p.args[2], p.mask
	start = p.Select(p.isNegative(start), p.Add(firstLength, start), start)
	return p.Build(p.result, func(i int) ir.Value {
		at := p.With(ir.Add, start, int64(i))
		return p.Select(p.Compare(ir.ULT, at, firstLength), p.laneAt(p.args[0], at), p.laneAt(p.args[1], p.Sub(at, firstLength)))
	})
}

func (p *predication) reduce() ir.Value {
	id, sum := ir.LookupIntrinsic("llvm.vector."+p.name), p.args[0]
	if !id.IsReduction() || strings.HasPrefix(p.name, "reduce.f") != (p.Kind(p.result) == ir.KindFloat) {
		return 0
	}
	for i, on := range p.Members(p.within(p.mask)) {
		sum = p.Select(on, p.combined(id, sum, p.Member(p.args[1], i)), sum)
	}
	return sum
}

// access counts on no alignment, as the call's is not kept.
func (p *predication) access() ir.Value {
	args, t, on := p.args, p.result, p.within(p.mask)
	strided := func(pointer, stride ir.Value) ir.Value {
		stride = p.Resize(stride, p.SizeType(), true)
		return p.Build(p.Like(p.TypeOf(on), p.TypeOf(pointer)), func(i int) ir.Value { return p.Index(ir.I8, pointer, p.With(ir.Mul, stride, int64(i))) })
	}
	switch {
	case p.is("load.ff") && p.takes("{VTw}:pB"):
		// Only the first lane is known to be there.
		p.length, t = p.extreme(ir.UMin, p.length, p.Word(1)), p.Info(t).Fields[0]
		return p.Join(p.result, p.Intrinsic(ir.MaskedLoad, t, args[0], p.within(p.mask), p.Poison(t)), p.length)
	case p.is("load") && p.takes("T:pB"):
		return p.Intrinsic(ir.MaskedLoad, t, args[0], on, p.Poison(t))
	case p.is("gather") && p.takes("T:PB"):
		return p.Intrinsic(ir.MaskedGather, t, args[0], on, p.Poison(t))
	case p.is("strided.load") && p.takes("T:piB"):
		return p.Intrinsic(ir.MaskedGather, t, strided(args[0], args[1]), on, p.Poison(t))
	case p.is("store") && p.takes("v:TpB"):
		return p.Intrinsic(ir.MaskedStore, t, args[0], args[1], on)
	case p.is("scatter") && p.takes("v:TPB"):
		return p.Intrinsic(ir.MaskedScatter, t, args[0], args[1], on)
	case p.is("strided.store") && p.takes("v:TpiB"):
		return p.Intrinsic(ir.MaskedScatter, t, args[0], strided(args[1], args[2]), on)
	}
	return 0
}
