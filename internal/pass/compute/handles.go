package compute

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// An image's type on Vulkan depends on its use, and an event has none. So handles become numbers first:
// a parameter its ordinal, a literal sampler its mask with the bit literal, and an event zero.
const literal = 1 << 16

// The bits of a sampler's mask.
const (
	normalized = 0x01
	nearest    = 0x10
)

// numberType is the type that stands for a handle's, or zero.
func (p *pass) numberType(t ir.Type) ir.Type {
	switch {
	case p.Kind(t) != ir.KindTarget:
	case p.IsTarget(t, abi.SampledImageType):
		return p.Vector(2, ir.I32)
	case p.IsTarget(t, abi.ImageType), p.IsTarget(t, abi.SamplerType), p.IsTarget(t, abi.EventType):
		return ir.I32
	}
	return 0
}

func (p *pass) storesEvent(f *ir.Func, in *ir.Inst) bool {
	return in.Op == ir.Store && p.IsTarget(p.TypeIn(f, f.Args(in)[0]), abi.EventType)
}

func (p *pass) numberHandles(f *ir.Func) {
	ordinals := map[ir.Value]ir.Value{}
	for i, param := range f.Params {
		if p.numberType(f.Insts[param].Type) == ir.I32 {
			ordinals[param] = p.Word(uint32(i))
		}
	}
	f.Filter(func(_ ir.Value, in *ir.Inst) bool { return !p.storesEvent(f, in) })
	p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		for i, arg := range args {
			if ordinals[arg] != 0 {
				args[i] = ordinals[arg]
			} else if arg.IsConst() && p.numberType(p.TypeOf(arg)) != 0 {
				args[i] = p.Undef(p.numberType(p.TypeOf(arg)))
			}
		}
		switch t := p.numberType(in.Type); {
		case t == 0:
		case in.Op == ir.Phi || in.Op == ir.Select || in.Op == ir.SPIRV && in.SPIRV() == spirv.OpGroupAsyncCopy:
			f.Insts[v].Type = t
		case p.IsTarget(in.Type, abi.EventType) && !in.HasEffect():
			return p.Word(0)
		case in.Op == ir.Freeze:
			return args[0]
		case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpConstantSampler:
			addressing, _ := p.Unsigned(args[0])
			scaled, _ := p.Unsigned(args[1])
			filter, _ := p.Unsigned(args[2])
			return p.Word(uint32(literal | addressing<<1 | scaled | nearest<<filter))
		case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpSampledImage:
			return p.Join(t, args...)
		case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpImage:
			return p.Member(args[0], 0)
		default:
			p.refuseHandle()
		}
		return v
	})
}

func (p *pass) refuseHandle() {
	diag.Refuse(p.Pos, "this image or sampler cannot be traced to a parameter of the kernel or to a literal, as Vulkan needs")
}

// choices are the values that the phis and selects before x choose among. under looks through what changes nothing.
func (p *pass) choices(x ir.Value, under func(ir.Value) ir.Value) (leaves []ir.Value) {
	seen := map[ir.Value]bool{}
	for pending := []ir.Value{x}; len(pending) > 0; pending = pending[1:] {
		p.Spend(1)
		x := under(pending[0])
		switch {
		case seen[x] || x.IsBlock() || p.IsUndef(x):
		case p.Def(x, ir.Select) != nil:
			pending = append(pending, p.F.Operands(x)[1:]...)
		case p.Def(x, ir.Phi) != nil:
			pending = append(pending, p.F.Operands(x)...)
		default:
			leaves = append(leaves, x)
		}
		seen[x] = true
	}
	return leaves
}

// numbersOf are those that a handle can be, or a lane of a sampled image.
func (p *pass) numbersOf(handle ir.Value) (numbers []uint32) {
	for _, leaf := range p.choices(handle, func(x ir.Value) ir.Value { return x }) {
		n, known := p.Unsigned(leaf)
		if !known {
			p.refuseHandle()
		}
		numbers = append(numbers, uint32(n))
	}
	if numbers == nil {
		p.refuseHandle()
	}
	slices.Sort(numbers)
	return numbers
}

// among runs use for the number that a handle is when the kernel runs.
func (p *pass) among(handle ir.Value, numbers []uint32, use func(number uint32) ir.Value) ir.Value {
	first := func() ir.Value { return use(numbers[0]) }
	if len(numbers) == 1 {
		return first()
	}
	return p.If(p.Test(ir.EQ, handle, int64(numbers[0])), first, func() ir.Value { return p.among(handle, numbers[1:], use) })
}
