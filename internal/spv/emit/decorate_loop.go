package emit

import (
	"math/bits"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
)

// loopControl is the mask and the operands that a !llvm.loop asks for.
func (e *emitter) loopControl(loop ir.Meta) []spirv.Word {
	return remember(&e.loopControls, loop, func() []spirv.Word { return e.readLoopControl(loop) })
}

func (e *emitter) readLoopControl(loop ir.Meta) []spirv.Word {
	var mask uint32
	var numbers [32]uint32 // by bit
	for ref := range e.Node(loop).Elements {
		name, _ := strings.CutPrefix(e.Text(e.Node(ref).At(0)), "llvm.loop.")
		for _, hint := range &abi.LoopHints {
			if hint.Name == name && e.t.Offers(spirv.KindLoopControl, hint.Control) && (e.t.IsOpenCL() || hint.Control <= spirv.LoopPartialCount) {
				mask, numbers[bits.TrailingZeros32(hint.Control)] = mask|hint.Control, e.numberAt(ref, 1)
			}
		}
	}
	if mask&spirv.LoopDontUnroll != 0 {
		mask &^= spirv.LoopUnroll | spirv.LoopPartialCount
	}
	if mask&spirv.LoopDependencyInfinite != 0 {
		mask &^= spirv.LoopDependencyLength
	}
	words := []spirv.Word{spirv.Word(mask)}
	spirv.KindLoopControl.Each(mask, func(control *spirv.Enumerant) {
		if len(control.Parameters) > 0 {
			words = spirv.AppendLiteral(words, numbers[bits.TrailingZeros32(control.Value)])
		}
	})
	return words
}

// hasBareLoopControls reports whether a loop's hints go without a merge.
func (e *emitter) hasBareLoopControls() bool {
	return e.t.IsOpenCL() && e.t.Uses(spirv.INTEL_unstructured_loop_controls)
}

// loopHeader stands before the branch of a loop's first block.
func (e *emitter) loopHeader(merge *ir.Merge) {
	control := e.loopControl(merge.Hint)
	if e.hasBareLoopControls() {
		e.w.RequireValue(spirv.KindLoopControl, uint32(control[0]))
		e.w.Emit(spirv.OpLoopControlINTEL, control...)
	} else {
		e.w.Emit(spirv.OpLoopMerge, append([]spirv.Word{e.labels[merge.Block], e.labels[merge.Continue]}, control...)...)
	}
}

// markHintedLoops gives a merge to each loop of a kernel that has hints, for loopHeader to write them.
func (e *emitter) markHintedLoops() {
	f, g := e.f, &e.graph
	var loops cfg.Loops
	var claimed []bool
	for _, latch := range f.Order {
		hint := f.Attachments(f.Terminator(latch)).Find("llvm.loop")
		if hint == 0 || e.loopControl(hint)[0] == spirv.LoopNone {
			continue
		}
		if claimed == nil {
			g.Compute(f)
			loops, claimed = g.Loops(nil), make([]bool, len(f.Blocks))
		}
		for _, header := range g.Succs(latch) {
			if !g.Dominates(header, latch) || f.Blocks[header].Merge.Kind != ir.NoMerge || f.Insts[f.Terminator(header)].Op == ir.Switch {
				continue
			}
			if e.hasBareLoopControls() {
				f.Blocks[header].Merge = ir.Merge{Kind: ir.LoopMerge, Block: header, Continue: latch, Hint: hint}
				continue
			}
			for _, exit := range append(g.Succs(latch), g.Succs(header)...) {
				if !claimed[exit] && !loops.Contains(header, exit) {
					claimed[exit], f.Blocks[header].Merge = true, ir.Merge{Kind: ir.LoopMerge, Block: exit, Continue: latch, Hint: hint}
					break
				}
			}
		}
	}
}
