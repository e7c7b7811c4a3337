package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The parts of a sampler's bits in OpenCL C.
const (
	samplerNormalized = 0x01
	samplerAddressing = 0x0E
	samplerLinear     = 0x20
	samplerParts      = samplerNormalized | samplerAddressing | samplerLinear
	// mirroredRepeat is the last addressing mode.
	mirroredRepeat = 0x08
)

func (c *call) samplerConstant() ir.Value {
	if !c.IsTarget(c.result, abi.SamplerType) {
		return 0
	}
	return c.Sampler(c.args[0])
}

// Sampler is the one that has those bits. SPIR-V makes samplers of literals only, so for bits that are
// computed this branches to each that they may stand for.
func (l Lowerer) Sampler(bits ir.Value) ir.Value {
	choices, visits := []uint32(nil), 64
	if !l.samplerChoices(bits, &choices, &visits) {
		choices = nil
		for choice := range uint32(samplerParts + 1) {
			if choice&^samplerParts == 0 && choice&samplerAddressing <= mirroredRepeat {
				choices = append(choices, choice)
			}
		}
	}
	return l.samplerAmong(bits, choices)
}

func (l Lowerer) samplerAmong(bits ir.Value, choices []uint32) ir.Value {
	first := func() ir.Value {
		n := choices[0]
		if n&samplerAddressing > mirroredRepeat {
			diag.Fail(l.Pos, "these are the bits of no sampler, as their addressing mode is %d", n&samplerAddressing)
		}
		return l.Pure(spirv.OpConstantSampler, l.Target(abi.SamplerType, nil), l.Word(n&samplerAddressing>>1), l.Word(n&samplerNormalized), l.Word(n/samplerLinear))
	}
	if len(choices) == 1 {
		return first()
	}
	return l.If(l.Test(ir.EQ, l.With(ir.And, bits, samplerParts), int64(choices[0])), first, func() ir.Value { return l.samplerAmong(bits, choices[1:]) })
}

// samplerChoices adds the constants that bits may be, and reports whether it is nothing else.
// SPIR 1.2 loads them from constant globals.
func (l Lowerer) samplerChoices(bits ir.Value, choices *[]uint32, visits *int) bool {
	*visits--
	if n, ok := l.Unsigned(bits); ok {
		if choice := uint32(n) & samplerParts; !slices.Contains(*choices, choice) {
			*choices = append(*choices, choice)
		}
		return true
	}
	if !bits.IsLocal() || *visits < 0 {
		return false
	}
	switch args := l.F.Operands(bits); l.F.Insts[bits].Op {
	case ir.Load:
		g := l.GlobalOf(l.Underlying(args[0]))
		return g != nil && g.Constant && g.Init != 0 && g.Type == l.TypeOf(bits) && l.samplerChoices(g.Init, choices, visits)
	case ir.Select:
		return l.samplerChoices(args[1], choices, visits) && l.samplerChoices(args[2], choices, visits)
	case ir.Phi:
		return !slices.ContainsFunc(args, func(arg ir.Value) bool { return !arg.IsBlock() && !l.samplerChoices(arg, choices, visits) })
	}
	return false
}

// TakesSampler reports whether the mangling says that parameter i is a sampler, whatever its type in the IR.
func (b *Builtin) TakesSampler(i int) bool {
	return i < len(b.Params) && b.Params[i].Class == "ocl_sampler" && b.Params[i].Pointers == 0
}
