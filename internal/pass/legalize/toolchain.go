package legalize

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
)

// familyCall lowers a call of an intrinsic from a family that is known by its prefix. It is zero for any other call.
func (l *Legalizer) familyCall(v ir.Value, t ir.Type, args []ir.Value) ir.Value {
	callee := l.FuncOf(args[0])
	if callee == nil || !strings.HasPrefix(callee.Name, "llvm.") {
		return 0
	}
	switch name, args := callee.Name, args[1:]; {
	case strings.HasPrefix(name, abi.AccurateMathPrefix):
		return l.accurateMath(v, callee, t, args)
	case strings.HasPrefix(name, "llvm.instrprof.") && t == ir.Void:
		return l.Word(0) // the host's flags for profiling reach device code, which has nowhere to count
	case strings.HasPrefix(name, "llvm.convert.from.arbitrary.fp"):
		return l.fromMinifloat(t, args)
	case strings.HasPrefix(name, "llvm.convert.to.arbitrary.fp"):
		return l.toMinifloat(t, args)
	}
	return 0
}

// accurateMath writes the plain operation, and turns the error that the call allows into !fpmath.
func (l *Legalizer) accurateMath(call ir.Value, callee *ir.Func, t ir.Type, args []ir.Value) ir.Value {
	operation, _, _ := strings.Cut(callee.Name[len(abi.AccurateMathPrefix):], ".")
	site := l.CallSiteOf(l.F, call)
	text, _ := site.Attrs.Text("fpbuiltin-max-error")
	ulps, err := strconv.ParseFloat(text, 32)
	limited := func(x ir.Value) ir.Value {
		if err == nil && x.IsLocal() && l.Def(x, ir.Construct) == nil {
			l.F.Attach(x, ir.Attachment{Kind: "fpmath", Node: l.NewTuple(ir.MetaOf(l.Real(ir.Float, ulps)))})
		}
		return x
	}
	for _, op := range [...]ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem} {
		if op.String() == operation && l.Fits("F:FF", l.F, t, args) {
			return limited(l.Binary(op, args[0], args[1]))
		}
	}
	if info := spirv.OpenCLStd.Lookup(operation); info == nil || !info.Op.IsMath() {
		diag.Refuse(l.Pos, "%s has no form in SPIR-V with these operands", callee.Name)
	}
	result := l.Lower(builtin.Lookup(operation), callee, t, args)
	if result == 0 {
		diag.Fail(l.Pos, "%s cannot take %s and give %s", callee.Name, l.SpellTypes(l.F, args), l.TypeName(t))
	}
	if t == ir.Void { // sincos, whose sine is stored
		limited(l.F.Operands(result)[0])
		return result
	}
	return limited(result)
}

// nativeForms are the faster functions, of a device's own accuracy, that the flag afn allows on floats.
var nativeForms = [ir.ReduceAdd]spirv.Op{
	ir.Sqrt: spirv.CLNativeSqrt, ir.Sin: spirv.CLNativeSin, ir.Cos: spirv.CLNativeCos, ir.Tan: spirv.CLNativeTan,
	ir.Exp: spirv.CLNativeExp, ir.Exp2: spirv.CLNativeExp2, ir.Exp10: spirv.CLNativeExp10,
	ir.Log: spirv.CLNativeLog, ir.Log2: spirv.CLNativeLog2, ir.Log10: spirv.CLNativeLog10,
}

// nativeForm is zero unless the instruction at hand may be approximated.
func (l *Legalizer) nativeForm(id ir.Intrinsic, t ir.Type) spirv.Op {
	if l.Math&ir.ApproxFunc == 0 || l.Scalar(t) != ir.Float || !l.T.IsOpenCL() {
		return 0
	}
	return nativeForms[id]
}
