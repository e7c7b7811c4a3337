package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

var waveArithmetic = [...]struct {
	name                    string
	operation               uint32
	float, integer, boolean spirv.Op
}{
	{"wave.reduce.sum", spirv.GroupReduce, spirv.OpGroupNonUniformFAdd, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformLogicalXor},
	{"wave.product", spirv.GroupReduce, spirv.OpGroupNonUniformFMul, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformLogicalAnd},
	{"wave.prefix.sum", spirv.GroupExclusiveScan, spirv.OpGroupNonUniformFAdd, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformLogicalXor},
	{"wave.prefix.product", spirv.GroupExclusiveScan, spirv.OpGroupNonUniformFMul, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformLogicalAnd},
	{"wave.reduce.min", spirv.GroupReduce, spirv.OpGroupNonUniformFMin, spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformLogicalOr},
	{"wave.reduce.max", spirv.GroupReduce, spirv.OpGroupNonUniformFMax, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformLogicalAnd},
	{"wave.reduce.umin", spirv.GroupReduce, spirv.OpGroupNonUniformFMin, spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformLogicalAnd},
	{"wave.reduce.umax", spirv.GroupReduce, spirv.OpGroupNonUniformFMax, spirv.OpGroupNonUniformUMax, spirv.OpGroupNonUniformLogicalOr},
	{"wave.reduce.and", spirv.GroupReduce, 0, spirv.OpGroupNonUniformBitwiseAnd, spirv.OpGroupNonUniformLogicalAnd},
	{"wave.reduce.or", spirv.GroupReduce, 0, spirv.OpGroupNonUniformBitwiseOr, spirv.OpGroupNonUniformLogicalOr},
	{"wave.reduce.xor", spirv.GroupReduce, 0, spirv.OpGroupNonUniformBitwiseXor, spirv.OpGroupNonUniformLogicalXor},
}

var quadSwaps = [...]string{"quad.read.across.x", "quad.read.across.y", "quad.read.across.diagonal"} // by direction

// inWave is an instruction of the subgroup's invocations that are active.
func (c *intrinsicCall) inWave(op spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	return c.Do(op, t, append([]ir.Value{c.Word(spirv.ScopeSubgroup)}, args...)...)
}

// acrossWave is inWave on the first argument, which may be any vector, between other operands.
func (c *intrinsicCall) acrossWave(op spirv.Op, before, after []ir.Value) ir.Value {
	return c.Lanewise(c.result, c.args[:1], func(t ir.Type, x []ir.Value) ir.Value {
		return c.inWave(op, t, slices.Concat(before, x, after)...)
	})
}

func (c *intrinsicCall) ballot() ir.Value {
	return c.inWave(spirv.OpGroupNonUniformBallot, c.Vector(4, ir.I32), c.args[0])
}

// wave is the wave and quad operations.
func (c *intrinsicCall) wave() ir.Value {
	if len(c.args) > 0 && c.Info(c.TypeOf(c.args[0])).Traits&(ir.HasOddInt|ir.HasBFloat) != 0 {
		return 0
	}
	for _, known := range &waveArithmetic {
		if known.name != c.name {
			continue
		}
		op := known.integer
		if c.ScalarKind(c.result) == ir.KindFloat {
			op = known.float
		} else if c.Scalar(c.result) == ir.I1 {
			op = known.boolean
		}
		return c.acrossWave(op, []ir.Value{c.Word(known.operation)}, nil)
	}
	if direction := slices.Index(quadSwaps[:], c.name); direction >= 0 {
		return c.acrossWave(spirv.OpGroupNonUniformQuadSwap, nil, []ir.Value{c.Word(uint32(direction))})
	}
	switch c.name {
	case "wave.all":
		return c.inWave(spirv.OpGroupNonUniformAll, c.result, c.args...)
	case "wave.any":
		return c.inWave(spirv.OpGroupNonUniformAny, c.result, c.args...)
	case "wave.is.first.lane":
		return c.inWave(spirv.OpGroupNonUniformElect, c.result)
	case "wave.all.equal":
		// The instruction has one answer for a whole vector.
		return c.EachLane(c.result, c.args, func(t ir.Type, x []ir.Value) ir.Value { return c.inWave(spirv.OpGroupNonUniformAllEqual, t, x...) })
	case "wave.readlane":
		return c.acrossWave(spirv.OpGroupNonUniformShuffle, nil, c.args[1:])
	case "wave.readlane.first":
		return c.acrossWave(spirv.OpGroupNonUniformBroadcastFirst, nil, nil)
	case "wave.ballot", "subgroup.ballot":
		if c.result == c.Vector(4, ir.I32) {
			return c.ballot()
		}
	case "wave.active.countbits":
		return c.inWave(spirv.OpGroupNonUniformBallotBitCount, c.result, c.Word(spirv.GroupReduce), c.ballot())
	case "subgroup.prefix.bit.count":
		return c.inWave(spirv.OpGroupNonUniformBallotBitCount, c.result, c.Word(spirv.GroupExclusiveScan), c.ballot())
	}
	return 0
}
