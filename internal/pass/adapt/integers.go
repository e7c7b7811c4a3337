package adapt

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func bySign[T ir.Intrinsic | ir.Pred | spirv.Op](signed bool, ifSigned, otherwise T) T {
	if signed {
		return ifSigned
	}
	return otherwise
}

// integer is an operation that the intrinsics and the libraries share, by CUDA's name.
func integer(name string, signed bool) recipe {
	count := func(of func(c *call, x ir.Value) ir.Value) recipe {
		return recipe{"i:i", func(c *call) ir.Value { return c.Fit(of(c, c.args[0]), c.result) }}
	}
	switch name {
	case "abs":
		return recipe{"I:I", func(c *call) ir.Value { return c.Intrinsic(ir.Abs, c.result, c.args[0], c.Bool(false)) }}
	case "min":
		return intrinsic("I:II", bySign(signed, ir.SMin, ir.UMin))
	case "max":
		return intrinsic("I:II", bySign(signed, ir.SMax, ir.UMax))
	case "mulhi":
		return instruction("I:II", bySign(signed, spirv.CLSMulHi, spirv.CLUMulHi))
	case "hadd":
		return instruction("I:II", bySign(signed, spirv.CLSHadd, spirv.CLUHadd))
	case "rhadd":
		return instruction("I:II", bySign(signed, spirv.CLSRhadd, spirv.CLURhadd))
	case "mul24":
		// OpenCL's leaves open what the upper bits do.
		return recipe{"i:ww", func(c *call) ir.Value { return c.product24(c.result, signed) }}
	case "sad":
		return recipe{"I:III", func(c *call) ir.Value { return c.Add(c.distance(c.args[0], c.args[1], signed), c.args[2]) }}
	case "brev":
		return intrinsic("I:I", ir.BitReverse)
	case "popc":
		return count(func(c *call, x ir.Value) ir.Value { return c.Intrinsic(ir.Ctpop, c.TypeOf(x), x) })
	case "clz":
		return count(func(c *call, x ir.Value) ir.Value { return c.leadingZeros(x, false) })
	case "ffs":
		return count(func(c *call, x ir.Value) ir.Value {
			return c.Select(c.Test(ir.EQ, x, 0), x, c.With(ir.Add, c.Intrinsic(ir.Cttz, c.TypeOf(x), x, c.Bool(false)), 1))
		})
	}
	return recipe{}
}

// product24 multiplies the low 24 bits of the two arguments in the type t.
func (c *call) product24(t ir.Type, signed bool) ir.Value {
	low := func(x ir.Value) ir.Value { return c.Resize(c.bits(x, 0, 24, signed), t, signed) }
	return c.Mul(low(c.args[0]), low(c.args[1]))
}

func (a *adapter) distance(x, y ir.Value, signed bool) ir.Value {
	return a.Select(a.Compare(bySign(signed, ir.SLT, ir.ULT), x, y), a.Sub(y, x), a.Sub(x, y))
}

// leadingZeros is an i32. With a sign, it counts the leading bits that are equal to that.
func (a *adapter) leadingZeros(x ir.Value, signed bool) ir.Value {
	t := a.TypeOf(x)
	if signed {
		x = a.Xor(x, a.With(ir.AShr, x, int64(a.Bits(t))-1))
	}
	return a.Fit(a.Intrinsic(ir.Ctlz, t, x, a.Bool(false)), ir.I32)
}

func (a *adapter) joinHalves(high, low ir.Value) ir.Value {
	return a.Or(a.With(ir.Shl, a.Fit(high, ir.I64), 32), a.Fit(low, ir.I64))
}

// bits extends a field of a word to a word.
func (a *adapter) bits(x ir.Value, start, width int64, signed bool) ir.Value {
	return a.Binary(shiftRight(signed), a.With(ir.Shl, x, 32-start-width), a.Word(uint32(32-width)))
}

// bitField extends the low bits of a word, of which there are 0 to 32.
func (a *adapter) bitField(x, width ir.Value, signed bool) ir.Value {
	spare := a.With(ir.And, a.Neg(width), 31)
	return a.Select(a.Test(ir.EQ, width, 0), width, a.Binary(shiftRight(signed), a.Binary(ir.Shl, x, spare), spare))
}

func shiftRight(signed bool) ir.Op {
	if signed {
		return ir.AShr
	}
	return ir.LShr
}

// fields cuts a word into so many, the lowest first, and extends each.
func (a *adapter) fields(x ir.Value, count int64, signed bool) (words []ir.Value) {
	for i := range count {
		words = append(words, a.bits(x, i*32/count, 32/count, signed))
	}
	return words
}

// packed undoes fields.
func (a *adapter) packed(count int64, field func(i int64) ir.Value) ir.Value {
	word := a.Word(0)
	for i := range count {
		word = a.Or(word, a.With(ir.Shl, a.With(ir.And, field(i), 1<<(32/count)-1), i*32/count))
	}
	return word
}

// dot adds the products of as many fields as x has to sum.
func (a *adapter) dot(x, y []ir.Value, sum ir.Value) ir.Value {
	for i := range x {
		sum = a.Add(sum, a.Mul(x[i], y[i]))
	}
	return sum
}

// byteOf is one of the eight bytes of an i64, in the low bits of a word.
func (a *adapter) byteOf(eight, index ir.Value) ir.Value {
	return a.Fit(a.Binary(ir.LShr, eight, a.Fit(a.With(ir.Shl, a.With(ir.And, index, 7), 3), ir.I64)), ir.I32)
}

// permutation picks four bytes of two words, each by four bits of a third. The top one may ask for the byte's sign.
func permutation(spreadsSigns bool) recipe {
	return recipe{"w:www", func(c *call) ir.Value {
		eight := c.joinHalves(c.args[1], c.args[0])
		return c.packed(4, func(i int64) ir.Value {
			selector := c.bits(c.args[2], 4*i, 4, false)
			picked := c.byteOf(eight, selector)
			if spreadsSigns {
				return c.Select(c.Test(ir.UGE, selector, 8), c.bits(picked, 7, 1, true), picked)
			}
			return picked
		})
	}}
}

// onFields is one of CUDA's functions on the two or four fields of a word, by its name after the v.
func onFields(name string) recipe {
	count := int64(2)
	if strings.HasSuffix(name, "4") {
		count = 4
	} else if !strings.HasSuffix(name, "2") {
		return recipe{}
	}
	name = name[:len(name)-1]
	operation, signed, saturates := fieldOperation(name), true, false
	for _, suffix := range [...]string{"ss", "us", "s", "u"} {
		if stem, ok := strings.CutSuffix(name, suffix); ok && operation == nil {
			operation, signed, saturates = fieldOperation(stem), suffix[0] == 's', len(suffix) == 2
		}
	}
	if operation == nil {
		return recipe{}
	}
	signature := ir.Signature("w:ww")
	if strings.HasPrefix(name, "neg") || strings.HasPrefix(name, "abs") && !strings.HasPrefix(name, "absdiff") {
		signature = "w:w"
	}
	return recipe{signature, func(c *call) ir.Value {
		x, y := c.fields(c.args[0], count, signed), c.fields(c.args[len(c.args)-1], count, signed)
		least, most := int64(0), int64(1)<<(32/count)-1
		if signed {
			least, most = -1-most/2, most/2
		}
		sum := c.Word(0)
		for i := range x {
			x[i] = operation(c.adapter, x[i], y[i])
			if saturates {
				x[i] = c.Intrinsic(ir.SMin, ir.I32, c.Intrinsic(ir.SMax, ir.I32, x[i], c.Int(ir.I32, least)), c.Int(ir.I32, most))
			}
			sum = c.Add(sum, x[i])
		}
		if strings.HasPrefix(name, "sad") {
			return sum
		}
		return c.packed(count, func(i int64) ir.Value { return x[i] })
	}}
}

// fieldOperation works on fields that have been extended, so that signed words hold all its results.
func fieldOperation(name string) func(a *adapter, x, y ir.Value) ir.Value {
	switch name {
	case "add":
		return (*adapter).Add
	case "sub":
		return (*adapter).Sub
	case "neg":
		return func(a *adapter, x, _ ir.Value) ir.Value { return a.Neg(x) }
	case "abs":
		return func(a *adapter, x, _ ir.Value) ir.Value { return a.distance(x, a.Word(0), true) }
	case "absdiff", "sad":
		return func(a *adapter, x, y ir.Value) ir.Value { return a.distance(x, y, true) }
	case "min":
		return func(a *adapter, x, y ir.Value) ir.Value { return a.Intrinsic(ir.SMin, ir.I32, x, y) }
	case "max":
		return func(a *adapter, x, y ir.Value) ir.Value { return a.Intrinsic(ir.SMax, ir.I32, x, y) }
	case "hadd":
		return func(a *adapter, x, y ir.Value) ir.Value { return a.With(ir.AShr, a.Add(x, y), 1) }
	case "avg": // a half is rounded away from zero
		return func(a *adapter, x, y ir.Value) ir.Value {
			sum := a.Add(x, y)
			return a.With(ir.AShr, a.Add(sum, a.Fit(a.Test(ir.SGE, sum, 0), ir.I32)), 1)
		}
	}
	// The cmp functions give all ones for true, and the set functions one.
	for _, p := range [...]ir.Pred{ir.EQ, ir.NE, ir.SGT, ir.SGE, ir.SLT, ir.SLE} {
		if relation := strings.TrimPrefix(p.String(), "s"); name == "cmp"+relation || name == "set"+relation {
			return func(a *adapter, x, y ir.Value) ir.Value { return a.Resize(a.Compare(p, x, y), ir.I32, name[0] == 'c') }
		}
	}
	return nil
}
