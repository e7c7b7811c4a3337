package builtin

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// amd is cl_amd_media_ops and cl_amd_media_ops2, for which SPIR-V has no instructions.
func amd(name string) recipe {
	if !cutFront(&name, "amd_") {
		return recipe{}
	}
	onWords := func(lower func(c *call, x, y, z ir.Value) ir.Value) recipe {
		return recipe{"I:WWW", func(c *call) ir.Value {
			if c.result != c.argType(0) {
				return 0
			}
			return lower(c, c.args[0], c.args[1], c.args[2])
		}}
	}
	switch name {
	case "bitalign":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value { return c.Intrinsic(ir.FShr, c.result, x, y, z) })
	case "bytealign":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value {
			return c.Intrinsic(ir.FShr, c.result, x, y, c.With(ir.Shl, z, 3))
		})
	case "lerp":
		return onWords((*call).averageBytes)
	case "sad", "msad":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value { return c.Add(z, c.differences(x, y, 8, name == "msad")) })
	case "sadhi":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value {
			return c.Add(z, c.With(ir.Shl, c.differences(x, y, 8, false), 16))
		})
	case "sadw":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value { return c.Add(z, c.differences(x, y, 16, false)) })
	case "sadd":
		return onWords(func(c *call, x, y, z ir.Value) ir.Value { return c.Add(z, c.Pure(spirv.CLUAbsDiff, c.result, x, y)) })
	case "sad4":
		return recipe{"w:VIWw", func(c *call) ir.Value {
			if c.argType(0) != c.argType(1) {
				return 0
			}
			return c.Add(c.args[2], c.Reduce(c.differences(c.args[0], c.args[1], 8, false), c.Add))
		}}
	case "qsad", "mqsad":
		return recipe{"I:IWI", func(c *call) ir.Value { return c.slidingDifferences(name == "mqsad") }}
	case "bfe":
		return onWords((*call).extractField)
	case "bfm":
		return recipe{"W:II", func(c *call) ir.Value {
			if c.result != c.argType(0) {
				return 0
			}
			ones := c.With(ir.Sub, c.Binary(ir.Shl, c.Int(c.result, 1), c.With(ir.And, c.args[0], 31)), 1)
			return c.Binary(ir.Shl, ones, c.With(ir.And, c.args[1], 31))
		}}
	case "min3", "max3", "median3":
		return recipe{"N:NNN", (*call).ofThree}
	case "pack":
		return recipe{"w:VF", (*call).packBytes}
	case "unpack0", "unpack1", "unpack2", "unpack3":
		return recipe{"F:W", func(c *call) ir.Value {
			return c.Cast(ir.UIToFP, c.field(c.args[0], 8*int64(name[len("unpack")]-'0'), 8), c.result)
		}}
	}
	return recipe{}
}

func (c *call) field(x ir.Value, offset, width int64) ir.Value {
	return c.With(ir.And, c.With(ir.LShr, x, offset), 1<<width-1)
}

// averageBytes rounds a byte up where the same byte of z is odd.
func (c *call) averageBytes(x, y, z ir.Value) ir.Value {
	differing := c.Xor(x, y)
	down := c.Add(c.And(x, y), c.With(ir.And, c.With(ir.LShr, differing, 1), 0x7F7F7F7F))
	return c.Add(down, c.With(ir.And, c.And(differing, z), 0x01010101))
}

// differences sums how far apart the fields of two words are; if masked, only where that of y is not zero.
func (c *call) differences(x, y ir.Value, width int64, masked bool) ir.Value {
	t := c.TypeOf(x)
	sum := c.Zero(t)
	for offset := int64(0); offset < 32; offset += width {
		reference := c.field(y, offset, width)
		difference := c.Pure(spirv.CLUAbsDiff, t, c.field(x, offset, width), reference)
		if masked {
			difference = c.Select(c.Test(ir.EQ, reference, 0), c.Zero(t), difference)
		}
		sum = c.Add(sum, difference)
	}
	return sum
}

// slidingDifferences compares a word with four windows a byte apart, into four sums of 16 bits.
func (c *call) slidingDifferences(masked bool) ir.Value {
	if c.Scalar(c.result) != ir.I64 {
		return 0
	}
	sums := c.Zero(c.result)
	for i := range int64(4) {
		window := c.Fit(c.With(ir.LShr, c.args[0], 8*i), ir.I32)
		sum := c.Add(c.With(ir.LShr, c.args[2], 16*i), c.Fit(c.differences(window, c.args[1], 8, masked), c.result))
		sums = c.Or(sums, c.With(ir.Shl, c.With(ir.And, sum, 0xFFFF), 16*i))
	}
	return sums
}

// extractField cuts a field that would reach past the word's end.
func (c *call) extractField(x, offset, width ir.Value) ir.Value {
	offset = c.With(ir.And, offset, 31)
	width = c.Pure(spirv.CLUMin, c.result, c.With(ir.And, width, 31), c.Sub(c.Int(c.result, 32), offset))
	if c.isUnsigned(0) {
		return c.shiftOut(x, offset, width, ir.LShr)
	}
	return c.shiftOut(x, offset, width, ir.AShr)
}

func (c *call) ofThree() ir.Value {
	least := func(x, y ir.Value) ir.Value {
		return c.Pure(byType(c, 0, spirv.CLFmin, spirv.CLSMin, spirv.CLUMin), c.result, x, y)
	}
	most := func(x, y ir.Value) ir.Value {
		return c.Pure(byType(c, 0, spirv.CLFmax, spirv.CLSMax, spirv.CLUMax), c.result, x, y)
	}
	x, y, z := c.args[0], c.args[1], c.args[2]
	switch c.Name {
	case "amd_min3":
		return least(least(x, y), z)
	case "amd_max3":
		return most(most(x, y), z)
	}
	return most(least(x, y), least(most(x, y), z))
}

func (c *call) packBytes() ir.Value {
	if c.Lanes(c.argType(0)) != 4 {
		return 0
	}
	packed := c.Word(0)
	for i, lane := range c.Members(c.Cast(ir.FPToUI, c.args[0], c.Vector(4, ir.I32))) {
		packed = c.Or(packed, c.With(ir.Shl, c.field(lane, 0, 8), int64(8*i)))
	}
	return packed
}
