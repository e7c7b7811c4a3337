package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
)

// intrinsics lowers them all, except what later passes of a shader need: resources and convergence tokens.
func (l *Legalizer) intrinsics(f *ir.Func) {
	l.rewriteOnly(f, 1<<ir.CallIntrinsic|1<<ir.Converge, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if in.Op != ir.CallIntrinsic {
			if in.Op == ir.Converge && l.T.IsOpenCL() {
				return 0
			}
			return v
		}
		switch id := in.Intrinsic(); {
		case id.OnIntegers():
			return l.integerIntrinsic(id, in.Type, args)
		case id.OnFloats():
			return l.floatIntrinsic(id, in.Type, args)
		case id.OnVectors():
			l.dirty = true
			return l.vectorIntrinsic(id, in.Type, args)
		case id.OnMemory():
			return l.memoryIntrinsic(v, in, args)
		case !id.IsSPV():
			return l.hint(v, in, args)
		case !builtin.TakesResource(id):
			l.dirty = true
			return l.LowerIntrinsic(id, in.Type, args)
		case l.T.IsOpenCL():
			diag.Refuse(in.Pos, "llvm.%v is for shaders, and has no form in a kernel", id)
		}
		return v
	})
}

// hint lowers the intrinsics that compute nothing, or nothing that is not known here.
func (l *Legalizer) hint(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	t := in.Type
	switch id := in.Intrinsic(); id {
	case ir.Assume:
		if l.T.Has(spirv.CapExpectAssumeKHR) {
			return l.Do(spirv.OpAssumeTrueKHR, ir.Void, args[0])
		}
	case ir.Expect:
		if l.T.Has(spirv.CapExpectAssumeKHR) && l.inType(t, 0) == 0 {
			return l.Pure(spirv.OpExpectKHR, t, args[0], args[1])
		}
		return args[0]
	case ir.Launder, ir.Strip, ir.Copy, ir.ThreadLocal, ir.Annotation, ir.UnionAccess:
		return args[0]
	case ir.PtrAnnotation, ir.VarAnnotation:
		l.annotate(args[0], args[1:])
		return args[0]
	case ir.IsConstant, ir.AllowCheck:
		return l.Bool(id == ir.AllowCheck || args[0].IsConst() && l.GlobalOf(args[0]) == nil)
	case ir.ObjectSize:
		// The size is unknown: the largest for an upper bound, and zero for a lower one.
		if l.IsZero(args[1]) {
			return l.Int(t, -1)
		}
		return l.Zero(t)
	case ir.DebugTrap:
		l.DebugBreak()
	case ir.GetRounding:
		return l.Int(t, 1) // to nearest
	case ir.ReturnAddress, ir.FrameAddress:
		return l.Zero(t) // which says that it is not known
	case ir.CycleCounter, ir.SteadyCounter:
		if t == ir.I64 && l.T.Has(spirv.CapShaderClockKHR) {
			return l.Do(spirv.OpReadClockKHR, t, l.Word(spirv.ScopeDevice))
		}
		return l.Zero(t)
	case ir.Trap, ir.UBSanTrap, ir.LoopTrap:
		l.trap()
	case ir.CondLoop:
		l.If(args[0], func() ir.Value { l.trap(); return 0 }, nil)
	case ir.WidenableCondition, ir.PublicTypeTest:
		return l.Bool(true)
	case ir.AllowSanitizer, ir.DynamicAreaOffset, ir.GetFPEnv, ir.StackGuard:
		return l.Zero(t)
	case ir.StackProtector:
		return l.Store(args[0], args[1], l.Natural(l.TypeOf(args[0])))
	case ir.SetRounding:
		if args[0] != l.Word(1) {
			diag.Refuse(in.Pos, "llvm.set.rounding has no form in SPIR-V, where arithmetic rounds to nearest")
		}
	case ir.VScale:
		return l.Int(t, 1)
	case ir.VectorLength:
		wide := max(32, l.Bits(l.TypeOf(args[0])))
		return l.Fit(l.extreme(ir.UMin, l.widened(args[0], wide, false), l.widened(args[1], wide, false)), t)
	case ir.TestIterations:
		return l.Test(ir.NE, args[0], 0)
	case ir.TestStartIterations:
		return l.Join(t, args[0], l.Test(ir.NE, args[0], 0))
	case ir.LoopDecrement:
		return l.Sub(args[0], args[1])
	case ir.FakeUse:
		l.dirty = true
	case ir.ConvergenceEntry, ir.ConvergenceAnchor, ir.ConvergenceLoop:
		if l.T.IsVulkan() {
			return v
		}
	}
	return 0
}

func (l *Legalizer) annotate(pointer ir.Value, operands []ir.Value) {
	for i, operand := range operands {
		operands[i] = l.Underlying(operand)
	}
	decorations := builtin.Annotation(l.Interner, l.T, operands)
	if object := l.Underlying(pointer); l.Def(object, ir.Alloca) != nil {
		l.F.Attach(object, decorations...)
	} else if pointer.IsLocal() {
		l.F.Attach(pointer, decorations...)
	}
}

// trap is left to package trap if the target cannot abort.
func (l *Legalizer) trap() {
	if l.T.Has(spirv.CapAbortKHR) {
		l.Do(spirv.OpAbortKHR, ir.Void, l.Int(ir.I32, -1))
	} else {
		l.Intrinsic(ir.Trap, ir.Void)
		l.Traps.Store(true)
	}
	l.Stop(ir.Unreachable)
}
