// Package legalize removes what LLVM IR can say and the target cannot.
//
// Each pass turns valid IR into valid IR that computes the same. A pass may use anything that a later
// one removes: an intrinsic on i128 is expanded into plain operations on i128, and only then are those
// cut into words. So the order matters, and no pass runs twice.
package legalize

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/target"
)

// Pass is one step of legalization.
type Pass struct {
	removes troubles
	run     func(*Legalizer, *ir.Func)
}

// The passes. Package pipeline has their order.
var (
	Constants  = Pass{inConstants, (*Legalizer).constants}
	Assembly   = Pass{inAssembly, (*Legalizer).assembly}
	Variadics  = Pass{inVariadics, (*Legalizer).variadics}
	Orders     = Pass{inOrders, (*Legalizer).orders}
	Freezes    = Pass{inFreeze, (*Legalizer).freezes}
	Calls      = Pass{inCalls, (*Legalizer).calls}
	VulkanMath = Pass{inMath, (*Legalizer).vulkanMath}
	Intrinsics = Pass{inIntrinsics, (*Legalizer).intrinsics}
	Atomics    = Pass{inAtomics, (*Legalizer).atomics}
	Allocas    = Pass{inAllocas, (*Legalizer).allocas}
	Memory     = Pass{inMemory, (*Legalizer).memory}
	BFloats    = Pass{inBFloat, (*Legalizer).bfloats}
	Vectors    = Pass{inVectors, (*Legalizer).vectors}
	Wide       = Pass{inIntegers, (*Legalizer).wide}
	Integers   = Pass{inIntegers, (*Legalizer).integers}
	Forms      = Pass{inForms, (*Legalizer).forms}
)

// troubles say which passes may have work in a function, so that the others can skip it.
type troubles uint16

const (
	inConstants troubles = 1 << iota
	inAssembly
	inVariadics
	inOrders
	inFreeze
	inCalls
	inMath
	inIntrinsics
	inAtomics
	inAllocas
	inMemory
	inBFloat
	inVectors
	inIntegers
	inForms
)

// Legalizer runs the passes on one goroutine.
type Legalizer struct {
	builtin.Lowerer
	*Shared
	graph cfg.Graph

	// The survey of one function; instructions from surveyed on are new since.
	subject  *ir.Func
	surveyed int
	found    troubles
	// dirty is set when a pass may have left scaffolding behind.
	dirty bool

	storage                                map[ir.Type]ir.Type
	stored                                 map[ir.Value]ir.Value
	bfloatTypes, vectorTypes, integerTypes retyper
}

func New(b *ir.Builder, t *target.Target, shared *Shared) *Legalizer {
	return &Legalizer{Lowerer: builtin.NewLowerer(b, t), Shared: shared}
}

// Run runs a pass on a function, or on a declaration's signature.
func (l *Legalizer) Run(pass *Pass, f *ir.Func) {
	if l.subject != f {
		l.subject, l.surveyed, l.found = f, 1, 0
		l.found |= l.inType(f.Result, f.Pos)
		if f.Variadic {
			l.found |= inVariadics
		}
	}
	for i := l.surveyed; i < len(f.Insts); i++ {
		in := &f.Insts[i]
		if args := f.Args(in); in.Type != ir.I32 || !in.Op.IsIntBinary() || !l.isPlain(args[0]) || !l.isPlain(args[1]) {
			l.Pos = in.Pos
			l.found |= l.survey(f, in, args)
		}
	}
	l.surveyed = len(f.Insts)
	if l.found&pass.removes != 0 {
		pass.run(l, f)
	}
}

// isPlain reports whether an operand of a legal type needs nothing.
func (l *Legalizer) isPlain(v ir.Value) bool { return !v.IsConst() || l.Const(v).Holds == 0 }

// Imports reports whether a call of the declaration may stay a call, so that its signature must be legal.
func (l *Legalizer) Imports(f *ir.Func) bool {
	traits := l.Info(f.Result).Traits
	for _, param := range f.Params {
		traits |= l.Info(f.Insts[param].Type).Traits
	}
	return f.Intrinsic == 0 && traits&ir.HasForeign == 0
}

// Forget must be called when something else has changed the function of the last Run.
func (l *Legalizer) Forget() { l.subject = nil }

func (l *Legalizer) inType(t ir.Type, pos diag.Pos) troubles {
	const alwaysLegal = 1<<ir.Void | 1<<ir.I1 | 1<<ir.I8 | 1<<ir.I16 | 1<<ir.I32 | 1<<ir.I64 | 1<<ir.Float | 1<<ir.Ptr
	if uint64(alwaysLegal)>>t&1 != 0 {
		return 0
	}
	return l.inTraits(t, pos)
}

func (l *Legalizer) inTraits(t ir.Type, pos diag.Pos) (found troubles) {
	traits := l.Info(t).Traits
	if traits&ir.HasForeign != 0 {
		diag.Refuse(pos, "%s has no form in SPIR-V", l.TypeName(t))
	}
	if traits&(ir.HasOddVector|ir.HasEmptyArray) != 0 || traits&ir.HasLongVector != 0 && l.T.IsVulkan() {
		found |= inVectors
	}
	if traits&ir.HasOddInt != 0 {
		found |= inIntegers
	}
	if traits&ir.HasBFloat != 0 {
		found |= inBFloat
	}
	return found
}

func (l *Legalizer) survey(f *ir.Func, in *ir.Inst, args []ir.Value) troubles {
	found := l.inType(in.Type, in.Pos)
	for _, arg := range args {
		if !arg.IsConst() {
			continue
		}
		c := l.Const(arg)
		found |= l.inType(c.Type, in.Pos)
		if c.Holds&^ir.HoldsUndef != 0 && l.needsExpansion(c) {
			found |= inConstants
		}
	}
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl, ir.LShr, ir.AShr, ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		if in.Type != ir.I32 && l.Scalar(in.Type) == ir.I1 {
			found |= inForms
		}
	case ir.And, ir.Or, ir.Xor, ir.DbgValue:
	case ir.Freeze:
		found |= inFreeze
	case ir.Call:
		if callee := l.FuncOf(args[0]); callee == nil || !callee.Defined || callee.Type != in.Elem() {
			found |= inCalls
			if callee == nil {
				found |= inAssembly
			}
		}
		if l.Info(in.Elem()).Variadic {
			found |= inCalls | inVariadics
		}
	case ir.CallIntrinsic, ir.Converge:
		found |= inIntrinsics
		if in.Intrinsic().OnArguments() {
			found |= inVariadics
		}
	case ir.SPIRV:
		if in.SPIRV().IsAtomic() {
			found |= inAtomics
		}
	case ir.Alloca:
		found |= inAllocas | l.inAccess(in.Elem())
	case ir.GEP:
		if l.indexesOddly(f, in, args) {
			found |= inMemory
		}
	case ir.Load:
		found |= l.inAccess(in.Type)
		if len(l.variables) > 0 {
			found |= inCalls
		}
	case ir.Store:
		found |= l.inAccess(l.Module.TypeIn(f, args[0]))
	case ir.Bitcast:
		if (l.Info(in.Type).Traits|l.Info(l.Module.TypeIn(f, args[0])).Traits)&(ir.HasBool|ir.HasOddInt) != 0 {
			found |= inVectors
		}
		fallthrough
	default:
		if l.needsOtherForm(f, in, args) {
			found |= inForms
		}
	}
	if l.T.IsVulkan() && mayNeedMath(in) {
		found |= inMath
	}
	if in.Order != ir.NotAtomic {
		found |= inAtomics | inOrders
	}
	return found
}

func (l *Legalizer) inAccess(t ir.Type) troubles {
	if t == ir.I32 || l.storable(t) {
		return 0
	}
	return inMemory
}

// rewriteAndTidy is Rewrite for a pass that may leave scaffolding, or end blocks early.
func (l *Legalizer) rewriteAndTidy(f *ir.Func, visit func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value) {
	l.rewriteOnly(f, ir.AllOps, visit)
}

func (l *Legalizer) rewriteOnly(f *ir.Func, ops ir.OpSet, visit func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value) {
	if len(f.Order) == 0 {
		return
	}
	l.dirty = false
	l.RewriteOnly(f, ops, func(v ir.Value, in *ir.Inst) ir.Value { return visit(v, in, f.Args(in)) })
	l.clean(f)
}

func (l *Legalizer) clean(f *ir.Func) {
	if l.Stopped {
		l.Stopped = false
		l.graph.Compute(f)
		l.graph.Tidy(f)
		l.dirty = true
	}
	if l.dirty {
		l.RemoveDead(f, false)
	}
}
