package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// integerExtension is cl_khr_extended_bit_ops, cl_khr_integer_dot_product and cl_khr_kernel_clock.
func integerExtension(name string) recipe {
	switch name {
	case "bit_reverse":
		return recipe{"I:I", func(c *call) ir.Value { return c.Intrinsic(ir.BitReverse, c.result, c.args...) }}
	case "bitfield_insert":
		return recipe{"I:IIww", (*call).insertBits}
	case "bitfield_extract_signed":
		return recipe{"I:Iww", func(c *call) ir.Value { return c.extractBits(spirv.OpBitFieldSExtract, ir.AShr) }}
	case "bitfield_extract_unsigned":
		return recipe{"I:Iww", func(c *call) ir.Value { return c.extractBits(spirv.OpBitFieldUExtract, ir.LShr) }}
	case "dot_acc_sat", "arm_dot_acc_sat":
		return recipe{"w:VIIw", func(c *call) ir.Value { return c.integerDot(true) }}
	case "arm_dot", "arm_dot_acc":
		return recipe{"w:VII.", func(c *call) ir.Value {
			if dot := c.integerDot(false); dot != 0 && c.wordsFrom(2) {
				return c.Add(dot, c.optional(2, 0))
			}
			return 0
		}}
	}
	if cutFront(&name, "clock_read_") {
		cutFront(&name, "hilo_")
		if scope, ok := map[string]uint32{"device": spirv.ScopeDevice, "work_group": spirv.ScopeWorkgroup, "sub_group": spirv.ScopeSubgroup}[name]; ok {
			return recipe{"I:", func(c *call) ir.Value { return c.Do(spirv.OpReadClockKHR, c.result, c.Word(scope)) }}
		}
	}
	before, signs, packed := strings.Cut(name, "_4x8packed_")
	if !packed || len(signs) < 2 || before != "dot" && before != "dot_acc_sat" {
		return recipe{}
	}
	return recipe{ir.Signature("w:www")[:4+strings.Count(before, "acc")], func(c *call) ir.Value {
		return c.Dot(c.result, c.args[0], c.args[1], signs[0] == 's', signs[1] == 's', c.accumulator())
	}}
}

func (c *call) accumulator() ir.Value {
	if len(c.args) > 2 {
		return c.args[2]
	}
	return 0
}

func (c *call) integerDot(accumulates bool) ir.Value {
	if c.Kind(c.result) != ir.KindInt || c.Lanes(c.argType(0)) == 0 || c.Bits(c.result) < c.Bits(c.argType(0)) {
		return 0
	}
	var accumulator ir.Value
	if accumulates {
		accumulator = c.accumulator()
	}
	return c.Dot(c.result, c.args[0], c.args[1], !c.isUnsigned(0), !c.isUnsigned(1), accumulator)
}

// dotWithout computes what one of SPIR-V's dot products would, for a target that lacks them.
func (c *call) dotWithout(op spirv.Op) (ir.Value, bool) {
	accumulates := op.IsAccumulatingDot()
	vectors, words := ir.Signature("i:VII"), ir.Signature("w:ww.")
	if accumulates {
		vectors, words = "I:xxI", "w:www."
	}
	onVectors := c.Fits(vectors, c.F, c.result, c.args) && c.Lanes(c.result) == 0 && c.Lanes(c.argType(0)) > 0 && c.argType(0) == c.argType(1)
	if !onVectors && !c.Fits(words, c.F, c.result, c.args) {
		return 0, false
	}
	var accumulator ir.Value
	if accumulates {
		accumulator = c.args[2]
	}
	unsigned, signed := op == spirv.OpUDot || op == spirv.OpUDotAccSat, op == spirv.OpSDot || op == spirv.OpSDotAccSat
	return c.Dot(c.result, c.args[0], c.args[1], !unsigned, signed, accumulator), true
}

// Dot is the dot product of integer vectors, or of words that hold four bytes, as a t.
// If there is an accumulator, it is added with saturation.
func (l Lowerer) Dot(t ir.Type, x, y ir.Value, xSigned, ySigned bool, accumulator ir.Value) ir.Value {
	if !xSigned && ySigned {
		x, y, xSigned, ySigned = y, x, true, false
	}
	lanes := l.Lanes(l.TypeOf(x))
	if l.T.Has(spirv.CapDotProduct) && l.T.PlainLanes(lanes) {
		op, accumulating, args := spirv.OpSUDot, spirv.OpSUDotAccSat, []ir.Value{x, y}
		if ySigned {
			op, accumulating = spirv.OpSDot, spirv.OpSDotAccSat
		} else if !xSigned {
			op, accumulating = spirv.OpUDot, spirv.OpUDotAccSat
		}
		if accumulator != 0 {
			op, args = accumulating, append(args, accumulator)
		}
		if lanes == 0 {
			args = append(args, l.Word(0)) // PackedVectorFormat4x8Bit
		}
		return l.Pure(op, t, args...)
	}
	lane := func(of ir.Value, i int, signed bool) ir.Value {
		if lanes > 0 {
			return l.Resize(l.Member(of, i), t, signed)
		}
		if signed {
			return l.With(ir.AShr, l.With(ir.Shl, of, int64(24-8*i)), 24)
		}
		return l.With(ir.And, l.With(ir.LShr, of, int64(8*i)), 0xFF)
	}
	sum := l.Zero(t)
	for i := 0; i < lanes || lanes == 0 && i < 4; i++ {
		sum = l.Add(sum, l.Mul(lane(x, i, xSigned), lane(y, i, ySigned)))
	}
	switch {
	case accumulator == 0:
		return sum
	case xSigned:
		return l.Intrinsic(ir.SAddSat, t, sum, accumulator)
	}
	return l.Intrinsic(ir.UAddSat, t, sum, accumulator)
}

// amount is a count of bits, which may be the whole width, in each lane of the result's type.
func (c *call) amount(x ir.Value) ir.Value { return c.Spread(c.Fit(x, c.result), c.result) }

func (c *call) insertBits() ir.Value {
	if c.T.Has(spirv.CapBitInstructions) {
		return c.Pure(spirv.OpBitFieldInsert, c.result, c.args...)
	}
	base, offset, count := c.args[0], c.amount(c.args[2]), c.amount(c.args[3])
	mask := c.Binary(ir.Shl, c.Binary(ir.LShr, c.Int(c.result, -1), c.Sub(c.Int(c.result, int64(c.Bits(c.result))), count)), offset)
	inserted := c.Or(c.And(base, c.Not(mask)), c.And(c.Binary(ir.Shl, c.args[1], offset), mask))
	return c.Select(c.Test(ir.EQ, count, 0), base, inserted)
}

func (c *call) extractBits(op spirv.Op, shiftDown ir.Op) ir.Value {
	if c.T.Has(spirv.CapBitInstructions) {
		return c.Pure(op, c.result, c.args...)
	}
	return c.shiftOut(c.args[0], c.amount(c.args[1]), c.amount(c.args[2]), shiftDown)
}

// shiftOut is the field of count bits at an offset in x.
func (c *call) shiftOut(x, offset, count ir.Value, shiftDown ir.Op) ir.Value {
	spare := c.Sub(c.Int(c.result, int64(c.Bits(c.result))), count)
	field := c.Binary(shiftDown, c.Binary(ir.Shl, x, c.Sub(spare, offset)), spare)
	return c.Select(c.Test(ir.EQ, count, 0), c.Zero(c.result), field)
}
