package lift

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// control is what is known of a function's blocks and edges.
type control struct {
	// open is set between a label and its block's terminator.
	open bool
	phis []pendingPhi
	// repeats counts the edges between two blocks, where a terminator can make several.
	repeats map[[2]ir.Block]int
	// loops has the !llvm.loop of each header so far. A later branch to one is a back edge.
	loops map[ir.Block]ir.Meta
	// named has, by block, the last phi that took a value from it.
	named []ir.Value
	// latePhis is set if a phi follows something else in the open block.
	latePhis bool
	// started is the first instruction that was made for the open block, and phiCount counts its phis.
	started, phiCount int
}

// pendingPhi gets its operands when all values and edges are known.
type pendingPhi struct {
	value ir.Value
	block ir.Block
	at    uint32
}

func (c *control) reset() { *c = control{phis: c.phis[:0], named: c.named} }

func (r *reader) block(id spirv.ID) ir.Block {
	if !r.isLocal(id) || r.code.Def(id).Op != spirv.OpLabel {
		r.fail("%%%d is no block of this function", id)
	}
	slot := r.local(id)
	if *slot == 0 {
		*slot = r.F.NewBlock(r.nameOf(id)).Value()
	}
	return slot.Block()
}

func (r *reader) checkEnded() {
	if r.open {
		r.fail("the block before this %v has no terminator", r.in.Op)
	}
}

func (r *reader) startBlock() {
	r.checkEnded()
	r.Start(r.block(r.in.Result))
	r.open, r.started, r.phiCount = true, len(r.F.Insts), 0
}

// end writes a block's terminator.
func (r *reader) end(op ir.Op, args ...ir.Value) ir.Value {
	v := r.Emit(ir.Inst{Op: op, Type: ir.Void}, args...)
	r.open = false
	r.locator.EndBlock()
	for _, arg := range args {
		if r.loops != nil && arg.IsBlock() && r.loops[arg.Block()] != 0 {
			r.F.Attach(v, ir.Attachment{Kind: "llvm.loop", Node: r.loops[arg.Block()]})
			break
		}
	}
	if r.latePhis {
		r.Close()
		r.latePhis = false
		list := r.F.Blocks[r.Block()].Insts
		isPhi := func(v ir.Value) bool { return r.F.Insts[v].Op == ir.Phi }
		phis := slices.DeleteFunc(slices.Clone(list), func(v ir.Value) bool { return !isPhi(v) })
		r.F.SetBlock(r.Block(), append(phis, slices.DeleteFunc(list, isPhi)...))
	}
	return v
}

// branch lifts terminators and merges.
func (r *reader) branch() (ir.Value, bool) {
	switch args := r.in.Args; r.in.Op {
	case spirv.OpBranch:
		r.end(ir.Br, r.block(args[0]).Value())
	case spirv.OpBranchConditional:
		yes, no := r.block(args[1]), r.block(args[2])
		if yes == no {
			r.countEdge(yes)
			r.countEdge(no)
		}
		v := r.end(ir.CondBr, r.arg(0), yes.Value(), no.Value())
		if len(args) == 5 {
			r.F.Attach(v, ir.Attachment{Kind: "prof", Node: r.NewTuple(r.MetaString("branch_weights"), r.metaWord(uint32(args[3])), r.metaWord(uint32(args[4])))})
		}
	case spirv.OpSwitch:
		r.switchOn(r.arg(0))
	case spirv.OpReturn:
		r.end(ir.Ret)
	case spirv.OpReturnValue:
		r.end(ir.Ret, r.arg(0))
	case spirv.OpAbortKHR:
		r.callMangled("__spirv_AbortKHR", ir.Void, r.arg(1))
		r.end(ir.Unreachable)
	case spirv.OpUnreachable:
		r.end(ir.Unreachable)
	case spirv.OpLoopMerge:
		r.hintLoop(args[2:])
	case spirv.OpLoopControlINTEL:
		r.hintLoop(args)
	case spirv.OpSelectionMerge:
	default:
		return 0, false
	}
	return 0, true
}

func (r *reader) countEdge(to ir.Block) ir.Value {
	if r.repeats == nil {
		r.repeats = map[[2]ir.Block]int{}
	}
	r.repeats[[2]ir.Block{r.Block(), to}]++
	return to.Value()
}

func (r *reader) switchOn(selector ir.Value) {
	t, cases := r.TypeOf(selector), r.in.Args[2:]
	r.expect(r.Kind(t) == ir.KindInt)
	size := r.wordsOf(t)
	if len(cases)%(size+1) != 0 {
		r.fail("the last case of this OpSwitch is cut short")
	}
	operands := append(r.operands[:0], selector, r.countEdge(r.block(r.in.Args[1])))
	for ; len(cases) > 0; cases = cases[size+1:] {
		operands = append(operands, r.number(t, cases[:size]), r.countEdge(r.block(cases[size])))
	}
	r.operands = operands
	r.end(ir.Switch, operands...)
}

// hintLoop takes a loop control and its operands, for the loop that the open block heads.
func (r *reader) hintLoop(words []spirv.Word) {
	if len(words) == 0 {
		return
	}
	var hints []ir.Meta
	mask, operands := uint32(words[0]), words[1:]
	spirv.KindLoopControl.Each(mask, func(control *spirv.Enumerant) {
		var number []ir.Meta
		switch {
		case control.Value == spirv.LoopDependencyArrayALTERA && len(operands) > 0:
			operands = operands[min(1+2*int(operands[0]), len(operands)):]
		case control.Value == spirv.LoopLoopCountALTERA:
			operands = operands[min(6, len(operands)):]
		case len(control.Parameters) > 0 && len(operands) == 0:
			return
		case len(control.Parameters) > 0:
			number, operands = append(number, r.metaWord(uint32(operands[0]))), operands[1:]
		}
		at := slices.IndexFunc(abi.LoopHints[:], func(hint abi.LoopHint) bool { return hint.Control == control.Value })
		// llvm-spirv asks for full unrolling by Unroll with a count of 1.
		if at >= 0 && (control.Value != spirv.LoopPartialCount || mask&spirv.LoopUnroll == 0 || r.IntOf(number[0]) > 1) {
			hints = append(hints, r.NewTuple(append([]ir.Meta{r.MetaString("llvm.loop." + abi.LoopHints[at].Name)}, number...)...))
		}
	})
	if len(hints) == 0 {
		return
	}
	if r.loops == nil {
		r.loops = map[ir.Block]ir.Meta{}
	}
	r.loops[r.Block()] = r.selfNamed(hints)
}

func (r *reader) phi() ir.Value {
	// Debug instructions may stand among the phis.
	r.latePhis = r.latePhis || len(r.F.Insts) != r.started+r.phiCount
	r.phiCount++
	v := r.Emit(ir.Inst{Op: ir.Phi, Type: r.result()})
	r.phis = append(r.phis, pendingPhi{v, r.Block(), r.in.Start})
	return v
}

// finishPhis gives each phi an entry for every edge, as LLVM wants them. SPIR-V has one for each predecessor.
func (r *reader) finishPhis() {
	r.named = ir.Zeroed(r.named, len(r.F.Blocks))
	for _, phi := range r.phis {
		r.revisit(r.code.At(phi.at))
		operands := r.operands[:0]
		for pairs := r.in.Args; len(pairs) > 0; pairs = pairs[2:] {
			value, from := r.value(pairs[0]), r.block(pairs[1])
			if r.named[from] == phi.value {
				continue
			}
			r.named[from] = phi.value
			edges := max(1, r.repeats[[2]ir.Block{from, phi.block}])
			if edges > 1 {
				r.Charge(r.Pos, uint64(edges)/2)
			}
			for range edges {
				operands = append(operands, value, from.Value())
			}
		}
		r.operands = operands
		r.F.SetOperands(phi.value, operands...)
	}
}
