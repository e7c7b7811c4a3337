package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (e *emitter) label(v ir.Value) spirv.ID { return e.labels[v.Block()] }

func (e *emitter) terminator(v ir.Value, in *ir.Inst, args []ir.Value, merge *ir.Merge) {
	branches := in.Op == ir.Switch || in.Op == ir.CondBr && args[1] != args[2]
	if branches || len(args) > 0 && args[len(args)-1].IsBlock() && e.label(args[len(args)-1]) <= e.open {
		e.current.branchesAt = in.Pos
	}
	switch {
	case merge.Kind == ir.LoopMerge:
		e.loopHeader(merge)
	case merge.Kind == ir.SelectionMerge && branches:
		e.w.Emit(spirv.OpSelectionMerge, e.labels[merge.Block], e.selectionControl(v))
	}
	switch {
	case in.Op == ir.Ret && len(args) == 0:
		e.w.Emit(spirv.OpReturn)
	case in.Op == ir.Ret:
		e.w.Emit(spirv.OpReturnValue, e.operandAs(args[0], e.f.Result))
	case in.Op == ir.Unreachable:
		if !e.ended {
			e.w.Emit(spirv.OpUnreachable)
		}
		e.ended = false
	case !branches:
		e.w.Emit(spirv.OpBranch, e.label(args[len(args)-1]))
	case in.Op == ir.CondBr:
		e.w.Emit(spirv.OpBranchConditional, e.operand(args[0]), e.label(args[1]), e.label(args[2]))
	default:
		diag.Limit(in.Pos, "the number of a switch's cases", uint64(len(args)/2-1), spirv.MaxCases)
		e.words = append(e.words[:0], e.operand(args[0]), e.label(args[1]))
		for cases := args[2:]; len(cases) > 0; cases = cases[2:] {
			e.words = append(e.appendNumber(e.words, e.Const(cases[0])), e.label(cases[1]))
		}
		e.w.Emit(spirv.OpSwitch, e.words...)
	}
}

// checkUnstructured refuses a kernel module that has come to need the Shader capability, if that forbids its branches.
func (e *emitter) checkUnstructured() {
	if e.t.IsVulkan() || !e.out.Declares(spirv.CapShader) {
		return
	}
	isLocal := func(g *ir.Global) bool { return e.globalIDs[g] != 0 && e.Space(e.Const(g.Value).Type) == target.Local }
	if e.out.Declares(spirv.CapCooperativeMatrixKHR) || e.untyped && slices.ContainsFunc(e.Globals, isLocal) || e.out.HasVariableFor(spirv.BuiltInWorkgroupSize) {
		diag.Refuse(0, "the module uses a type or an instruction that is for shaders, and so a kernel cannot have cooperative matrices, untyped local memory or its local size")
	}
	for i := range e.functions {
		if pos := e.functions[i].branchesAt; pos != 0 {
			diag.Refuse(pos, "the module uses a type or an instruction that is for shaders, and so a kernel cannot branch freely")
		}
	}
}

func (e *emitter) selectionControl(branch ir.Value) spirv.Word {
	switch e.IntOf(e.Node(e.f.Attachments(branch).Find(abi.BranchHint)).At(1)) {
	case 1:
		return spirv.SelectionDontFlatten
	case 2:
		return spirv.SelectionFlatten
	}
	return spirv.SelectionNone
}

// phi names each predecessor once, however many edges come from it.
func (e *emitter) phi(v ir.Value, in *ir.Inst, args []ir.Value) {
	words := e.words[:0]
	for ; len(args) > 0; args = args[2:] {
		if from := args[1].Block(); e.seen[from] != v {
			e.seen[from] = v
			words = append(words, e.operandAs(args[0], in.Type), e.labels[from])
		}
	}
	e.words = words
	e.result(v, in, spirv.OpPhi, words...)
}

func (e *emitter) call(v ir.Value, in *ir.Inst, args []ir.Value) {
	callee := e.FuncOf(args[0])
	if callee == nil {
		e.current.unfused = true
		e.indirectCall(v, in, args)
		return
	}
	e.calls.Add(e.f, callgraph.Call{Callee: callee, At: v})
	e.current.unfused = e.current.unfused || !callee.Defined
	if callee.IsEntry() {
		e.mu.Lock()
		e.functions[callee.Index].called = true
		e.mu.Unlock()
	}
	var few [16]spirv.Word
	operands := append(few[:0], e.globalID(callee.Global))
	for i, t := range callee.ParamTypes() {
		operands = append(operands, e.operandAs(args[i+1], t))
		if e.staysTyped(callee, i) {
			operands[i+1] = e.w.Value(spirv.OpBitcast, e.typedPointerType(t, callee.ParamAttrs[i].Pointee), operands[i+1])
		}
	}
	e.resultAs(callee.Result, v, in, spirv.OpFunctionCall, operands...)
}
