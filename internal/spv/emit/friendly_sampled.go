package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Only the instructions that sample can take the result of OpSampledImage, and only in its own block.
// So its id is kept apart from those of the other values, and it is made again in another block.

// joinedImage is the last OpSampledImage that was written for a value, with the label of its block.
type joinedImage struct{ id, label spirv.ID }

func (e *emitter) isJoinedImage(v ir.Value) bool {
	return v.IsLocal() && e.f.Insts[v].Op == ir.SPIRV && e.f.Insts[v].SPIRV() == spirv.OpSampledImage
}

// joinImage writes v, an OpSampledImage, in the open block.
func (e *emitter) joinImage(v ir.Value) spirv.ID {
	in := &e.f.Insts[v]
	args := e.f.Args(in)
	id := e.result(v, in, spirv.OpSampledImage, e.operand(args[0]), e.operand(args[1]))
	if e.joined == nil {
		e.joined = map[ir.Value]joinedImage{}
	}
	e.ids[v], e.joined[v] = 0, joinedImage{id, e.open}
	return id
}

// sampledOperand is the id of an OpSampledImage for an instruction that can take it. The value dominates
// this use, so its entry is from this function.
func (e *emitter) sampledOperand(v ir.Value) spirv.ID {
	if known := e.joined[v]; known.label == e.open {
		return known.id
	}
	return e.joinImage(v)
}

func (e *emitter) refuseJoinedImage() {
	diag.New(diag.Unsupported, e.Pos, "the result of OpSampledImage can only be sampled; it cannot be passed, stored or chosen").
		WithHint("pass the image and the sampler, and join them where they are used").Raise()
}
