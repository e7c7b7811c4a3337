package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// calls lowers the calls of builtins and the loads of built-in variables, and checks the other calls.
func (l *Legalizer) calls(f *ir.Func) {
	l.rewriteOnly(f, 1<<ir.Call|1<<ir.Load, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		var result ir.Value
		switch {
		case in.Op == ir.Call:
			result = l.familyCall(v, in.Type, args)
			if result == 0 {
				result = l.call(in, args)
			}
		case in.Op == ir.Load && len(l.variables) > 0:
			result = l.loadOfBuiltIn(in.Type, args[0])
		}
		if result == 0 {
			return v
		}
		l.dirty = true
		return result
	})
}

func (l *Legalizer) call(in *ir.Inst, args []ir.Value) ir.Value {
	callee := l.FuncOf(args[0])
	if b := l.builtinOf[callee]; b != nil {
		if result := l.Lower(b, callee, in.Type, args[1:]); result != 0 {
			return result
		}
	}
	if callee != nil && strings.HasPrefix(callee.Name, "llvm.") {
		if operation, ok := strings.CutPrefix(callee.Name, constrainedPrefix); ok {
			return l.constrained(operation, in.Type, args[1:])
		}
		if operation, ok := predicatedName(callee.Name); ok {
			return l.predicated(operation, in.Type, args[1:])
		}
		l.checkImportable(callee)
	}
	if len(args)-1 > len(l.Info(in.Elem()).Fields) {
		diag.Refuse(in.Pos, "a call with variable arguments has no form in SPIR-V, unless it is in a kernel module, and of printf or a function that is no builtin")
	}
	if callee != nil && l.withBuffer(callee.Type) != l.withBuffer(in.Elem()) {
		diag.Refuse(in.Pos, "%s is of type %s, but is called as %s", callee.Spelled(), l.TypeName(callee.Type), l.TypeName(in.Elem()))
	}
	return 0
}

func (l *Legalizer) checkImportable(intrinsic *ir.Func) {
	allowed := slices.ContainsFunc(l.T.UnknownIntrinsics, func(prefix string) bool { return strings.HasPrefix(intrinsic.Name, prefix) })
	err := diag.New(diag.Unsupported, l.Pos, "the intrinsic %s has no form in SPIR-V", intrinsic.Name)
	if intrinsic.Index < 0 {
		err.Raise()
	}
	if !allowed {
		err.WithHint("--spirv-allow-unknown-intrinsics makes it an imported function").Raise()
	}
}

const constrainedPrefix = "llvm.experimental.constrained."

// constrained writes the plain operation. A kernel has no floating-point traps, and no dynamic rounding mode.
func (l *Legalizer) constrained(name string, t ir.Type, args []ir.Value) ir.Value {
	operation, _, _ := strings.Cut(name, ".")
	var texts []string
	var rounding ir.Rounding
	for len(args) > 0 && args[len(args)-1].IsMeta() {
		texts = append(texts, l.Text(args[len(args)-1].Meta()))
		rounding, args = max(rounding, roundingNamed(texts[len(texts)-1])), args[:len(args)-1]
	}
	fits := func(s ir.Signature) bool { return l.Fits(s, l.F, t, args) }
	var result ir.Value
	for _, op := range [...]ir.Op{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt} {
		switch {
		case op.String() != operation:
		case op.IsBinary() && fits("F:FF"):
			result = l.Binary(op, args[0], args[1])
		case (op == ir.FPToUI || op == ir.FPToSI) && fits("J:F"), (op == ir.UIToFP || op == ir.SIToFP) && fits("G:I"):
			result = l.Emit(ir.Inst{Op: op, Type: t}, args[0])
		case (op == ir.FPTrunc || op == ir.FPExt) && fits("G:F") && l.Bits(t) != l.Bits(l.TypeOf(args[0])):
			result = l.Fit(args[0], t)
		}
	}
	if id := ir.LookupIntrinsic("llvm." + operation); id.IsFloatMath() && fits(id.Signature()) {
		result = l.Intrinsic(id, t, args...)
	}
	if strings.HasPrefix(operation, "fcmp") && len(texts) == 2 && fits("B:FF") && slices.Contains(ir.FloatPredNames[:], texts[1]) {
		result = l.Compare(ir.Pred(slices.Index(ir.FloatPredNames[:], texts[1])), args[0], args[1])
	}
	if result == 0 {
		diag.Refuse(l.Pos, "llvm.experimental.constrained.%s has no form in SPIR-V with these operands", name)
	}
	if rounding > spirv.RoundRTE+1 {
		// SPIR-V takes a rounding mode on conversions only.
		converts := operation == "fptrunc" || operation == "sitofp" || operation == "uitofp"
		if converts && l.T.IsVulkan() {
			op := map[string]spirv.Op{"fptrunc": spirv.OpFConvert, "sitofp": spirv.OpConvertSToF, "uitofp": spirv.OpConvertUToF}[operation]
			return l.Converted(op, args[0], t, false, rounding)
		}
		if !converts || !result.IsLocal() || l.inType(t, 0)|l.inType(l.TypeOf(args[0]), 0) != 0 {
			diag.Refuse(l.Pos, "this operation has no form in SPIR-V with a rounding mode other than the default")
		}
		l.Decorate(result, spirv.DecorationFPRoundingMode, ir.MetaOf(l.Word(uint32(rounding-1))))
	}
	return result
}

func roundingNamed(name string) ir.Rounding {
	return ir.Rounding(1 + slices.Index([]string{"round.tonearest", "round.towardzero", "round.upward", "round.downward"}, name))
}

// loadOfBuiltIn returns zero unless pointer leads, by casts and GEPs, into a global that stands for a built-in.
func (l *Legalizer) loadOfBuiltIn(t ir.Type, pointer ir.Value) ir.Value {
	f := l.F
	var path []ir.Value
	for ; l.Def(pointer, ir.GEP) != nil || l.Def(pointer, ir.AddrSpaceCast) != nil || l.Def(pointer, ir.Bitcast) != nil; pointer = f.Operands(pointer)[0] {
		path = append(path, pointer)
		if len(path) > ir.MaxDepth {
			return 0
		}
	}
	g := l.GlobalOf(pointer)
	which, ok := l.variables[g]
	if !ok {
		return 0
	}
	own, declared := l.BuiltInType(which, g.Type), g.Type
	if info := l.Info(declared); info.Kind == ir.KindArray && l.Kind(info.Elem) == ir.KindInt && info.Len == 3 {
		declared = l.Vector(3, info.Elem)
	}
	if own != declared && (l.Lanes(own) != l.Lanes(declared) || l.ScalarKind(declared) != ir.KindInt) {
		diag.Fail(g.Pos, "%s must be of type %s", g.Spelled(), l.TypeName(own))
	}
	whole, offset := l.ReadBuiltIn(which, own), l.Zero(l.SizeType())
	if own != declared {
		whole = l.Fit(whole, declared)
	}
	for _, step := range path {
		f.Insts[step].Flags |= ir.Scaffold
		if in := f.Insts[step]; in.Op == ir.GEP {
			offset = l.Add(offset, l.ByteOffset(in.Elem(), f.Args(&in)[1:]))
		}
	}
	at, known := l.Unsigned(offset)
	switch size := l.StoreSize(l.Scalar(declared)); {
	case t == declared && known && at == 0:
		return whole
	case known && t == l.Scalar(declared) && at%size == 0 && at/size < uint64(l.Lanes(declared)):
		return l.Member(whole, int(at/size))
	}
	return l.Load(t, l.Index(ir.I8, l.Stored(whole), offset), ir.Access{Align: 1})
}
