package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/softfloat"
	"github.com/llspv/llspv/internal/spirv"
)

const constrainedPrefix = "llvm.experimental.constrained."

// constrained takes a rounding mode as a request, as front ends for GPUs mean it. A kernel has no floating-point traps,
// and no dynamic rounding mode.
func (l *Legalizer) constrained(name string, t ir.Type, args []ir.Value) ir.Value {
	operation, _, _ := strings.Cut(name, ".")
	var texts []string
	var rounding ir.Rounding
	for len(args) > 0 && args[len(args)-1].IsMeta() {
		text := l.Text(args[len(args)-1].Meta())
		texts, rounding, args = append(texts, text), max(rounding, roundingNamed(text)), args[:len(args)-1]
		if text == "round.tonearestaway" {
			rounding = softfloat.TiesAway
		}
	}
	fits := func(s ir.Signature) bool { return l.Fits(s, l.F, t, args) }
	isDefault := rounding < softfloat.TowardZero
	for _, op := range [...]ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt} {
		switch {
		case op.String() != operation:
		case op.IsBinary() && fits("F:FF"):
			if isDefault || op == ir.FRem { // which is exact
				return l.Binary(op, args[0], args[1])
			}
			return softfloat.In(l.Builder, rounding).Binary(op, args[0], args[1])
		case (op == ir.FPToUI || op == ir.FPToSI) && fits("J:F"):
			return l.Emit(ir.Inst{Op: op, Type: t}, args[0])
		case op == ir.FPExt && fits("G:F") && l.Bits(t) > l.Bits(l.TypeOf(args[0])):
			return l.Fit(args[0], t)
		case (op == ir.UIToFP || op == ir.SIToFP) && fits("G:I"),
			op == ir.FPTrunc && fits("G:F") && l.Bits(t) < l.Bits(l.TypeOf(args[0])):
			return l.roundedToFloat(op, args[0], t, rounding)
		}
	}
	if id := ir.LookupIntrinsic("llvm." + operation); id.IsFloatMath() && fits(id.Signature()) {
		if isDefault {
			return l.Intrinsic(id, t, args...)
		}
		return l.roundedMath(id, t, args, rounding)
	}
	if !strings.HasPrefix(operation, "fcmp") || len(texts) != 2 || !fits("B:FF") || !slices.Contains(ir.FloatPredNames[:], texts[1]) {
		diag.Refuse(l.Pos, "llvm.experimental.constrained.%s has no form in SPIR-V with these operands", name)
	}
	return l.Compare(ir.Pred(slices.Index(ir.FloatPredNames[:], texts[1])), args[0], args[1])
}

// roundingNamed knows the modes that SPIR-V has.
func roundingNamed(name string) ir.Rounding {
	return ir.Rounding(1 + slices.Index([]string{"round.tonearest", "round.towardzero", "round.upward", "round.downward"}, name))
}

// roundedToFloat takes FPTrunc, SIToFP or UIToFP.
func (l *Legalizer) roundedToFloat(op ir.Op, x ir.Value, t ir.Type, rounding ir.Rounding) ir.Value {
	hasInstruction := rounding != softfloat.TiesAway && l.inType(t, 0)|l.inType(l.TypeOf(x), 0) == 0
	switch {
	case rounding < softfloat.TowardZero:
		return l.Emit(ir.Inst{Op: op, Type: t}, x)
	case hasInstruction && l.T.IsVulkan():
		instruction := map[ir.Op]spirv.Op{ir.FPTrunc: spirv.OpFConvert, ir.SIToFP: spirv.OpConvertSToF, ir.UIToFP: spirv.OpConvertUToF}[op]
		return l.Converted(instruction, x, t, false, rounding)
	case hasInstruction:
		result := l.Emit(ir.Inst{Op: op, Type: t}, x)
		l.Decorate(result, spirv.DecorationFPRoundingMode, ir.MetaOf(l.Word(uint32(rounding-1))))
		return result
	case op == ir.FPTrunc:
		return softfloat.In(l.Builder, rounding).Narrow(x, t)
	}
	return softfloat.In(l.Builder, rounding).FromInteger(x, op == ir.SIToFP, t)
}

func (l *Legalizer) roundedMath(id ir.Intrinsic, t ir.Type, args []ir.Value, rounding ir.Rounding) ir.Value {
	switch id {
	case ir.FMA, ir.FMulAdd:
		return softfloat.In(l.Builder, rounding).FMA(args[0], args[1], args[2])
	case ir.Sqrt:
		return softfloat.In(l.Builder, rounding).Sqrt(args[0])
	case ir.Rint, ir.NearbyInt:
		toWhole := [...]ir.Intrinsic{softfloat.TowardZero: ir.FTrunc, softfloat.Upward: ir.Ceil, softfloat.Downward: ir.Floor, softfloat.TiesAway: ir.Round}
		return l.Intrinsic(toWhole[rounding], t, args[0])
	}
	diag.Refuse(l.Pos, "this operation has no form in SPIR-V with a rounding mode other than the default")
	return 0
}
