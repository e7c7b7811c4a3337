package adapt

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// amdgcn finds the recipe of an intrinsic of AMDGPU, of any LLVM, by its name after "llvm.amdgcn.".
func amdgcn(name string) recipe {
	name = strings.Join(slices.DeleteFunc(strings.Split(name, "."), isTypeName), ".")
	switch dot := strings.LastIndexByte(name, '.') + 1; name[:dot] {
	case "workitem.id.":
		return alongAxis("local_id", name[dot:])
	case "workgroup.id.":
		return alongAxis("group_id", name[dot:])
	case "wave.reduce.":
		return warpReduction(name[dot:], false)
	}
	switch name {
	case "dispatch.ptr", "implicitarg.ptr":
		return recipe{"p:", func(c *call) ir.Value { return c.launchPointer(name == "dispatch.ptr") }}
	case "s.barrier":
		return blockBarrier("v:")
	case "atomic.inc":
		return orderedUpdate(ir.RMWUIncWrap)
	case "atomic.dec":
		return orderedUpdate(ir.RMWUDecWrap)
	case "ds.fadd":
		return orderedUpdate(ir.RMWFAdd)
	case "ds.fmin":
		return orderedUpdate(ir.RMWFMin)
	case "ds.fmax":
		return orderedUpdate(ir.RMWFMax)
	case "global.atomic.fadd", "flat.atomic.fadd":
		return relaxedUpdate(ir.RMWFAdd, spirv.ScopeDevice)
	case "global.atomic.fmin", "flat.atomic.fmin", "global.atomic.fmin.num", "flat.atomic.fmin.num":
		return relaxedUpdate(ir.RMWFMin, spirv.ScopeDevice)
	case "global.atomic.fmax", "flat.atomic.fmax", "global.atomic.fmax.num", "flat.atomic.fmax.num":
		return relaxedUpdate(ir.RMWFMax, spirv.ScopeDevice)
	case "is.shared":
		return isIn(sharedSpace)
	case "is.private":
		return isIn(privateSpace)
	case "addrspacecast.nonnull":
		return recipe{"p:p", func(c *call) ir.Value { return c.Cast(ir.AddrSpaceCast, c.args[0], c.result) }}
	case "endpgm":
		return recipe{"v:", (*call).exit}
	case "s.memtime":
		return clock(spirv.ScopeSubgroup)
	case "s.memrealtime":
		return clock(spirv.ScopeDevice)
	case "s.waitcnt": // for the lane's own accesses, which some code uses as a fence
		return recipe{"v:w", func(c *call) ir.Value { return c.fence(spirv.ScopeWorkgroup) }}
	case "s.sleep", "s.nop", "s.setprio", "sched.barrier", "sched.group.barrier", "iglp.opt":
		return nothing()
	}
	for _, family := range [...]func(string) recipe{amdgcnWave, amdgcnFloat, amdgcnInteger} {
		if r := family(name); r.lower != nil {
			return r
		}
	}
	return recipe{}
}

// orderedUpdate takes an ordering as LLVM numbers it, a scope that the target never heeded, and whether it is volatile.
func orderedUpdate(rmw ir.RMW) recipe {
	return recipe{"N:pN#wwb", func(c *call) ir.Value {
		const monotonic = 2
		order := ir.SeqCst
		if n, _ := c.Unsigned(c.args[2]); n == monotonic {
			order = ir.Monotonic
		}
		return c.update(rmw, order, spirv.ScopeDevice)
	}}
}

func amdgcnWave(name string) recipe {
	switch name {
	case "wavefrontsize":
		return recipe{"w:", func(c *call) ir.Value { return c.Word(c.warpSize(c.F)) }}
	case "wave.id":
		return recipe{"w:", (*call).warpID}
	case "wave.barrier":
		return recipe{"v:", func(c *call) ir.Value { return c.syncWarp(false) }}
	case "mbcnt.lo":
		return lanesBelow(0)
	case "mbcnt.hi":
		return lanesBelow(32)
	case "ballot":
		return recipe{"i:b", func(c *call) ir.Value { return c.ballot(c.args[0], c.result) }}
	case "inverse.ballot":
		return recipe{"b:i", func(c *call) ir.Value { return c.hasBit(c.args[0], c.laneID()) }}
	case "icmp", "fcmp":
		return recipe{"i:NN#w", func(c *call) ir.Value {
			n, _ := c.Unsigned(c.args[2])
			isInt, isFloat := n-uint64(ir.EQ) < uint64(len(ir.IntPredNames)), n < uint64(len(ir.FloatPredNames))
			if kind := c.Kind(c.TypeOf(c.args[0])); kind == ir.KindInt && isInt || kind == ir.KindFloat && isFloat {
				return c.ballot(c.Compare(ir.Pred(n), c.args[0], c.args[1]), c.result)
			}
			return 0
		}}
	case "readfirstlane":
		return recipe{"T:T", func(c *call) ir.Value { return c.moved(spirv.OpGroupNonUniformBroadcastFirst, c.args[0]) }}
	case "readlane", "wave.shuffle":
		return recipe{"T:Tw", func(c *call) ir.Value { return c.fromLane(c.args[0], c.laneOfWave(c.args[1])) }}
	case "writelane":
		return recipe{"T:TwT", func(c *call) ir.Value {
			return c.Select(c.Compare(ir.EQ, c.laneID(), c.laneOfWave(c.args[1])), c.args[0], c.args[2])
		}}
	case "ds.bpermute":
		return recipe{"w:ww", func(c *call) ir.Value {
			return c.fromActiveLane(c.args[1], c.laneOfWave(c.With(ir.LShr, c.args[0], 2)))
		}}
	case "ds.swizzle":
		return recipe{"w:w#w", (*call).swizzle}
	}
	return recipe{}
}

func (a *adapter) laneOfWave(n ir.Value) ir.Value { return a.With(ir.And, n, int64(a.warpSize(a.F)-1)) }

// fromActiveLane gives zero for a lane that is not.
func (a *adapter) fromActiveLane(x, lane ir.Value) ir.Value {
	return a.Select(a.hasBit(a.ballot(a.Bool(true), ir.I64), lane), a.fromLane(x, lane), a.Word(0))
}

// lanesBelow adds to a number the set bits, in one half of a mask, of the lanes below this one.
func lanesBelow(first int64) recipe {
	return recipe{"w:ww", func(c *call) ir.Value {
		below := c.Fit(c.With(ir.LShr, c.With(ir.Sub, c.laneBit(ir.I64), 1), first), ir.I32)
		return c.Add(c.Intrinsic(ir.Ctpop, ir.I32, c.And(below, c.args[0])), c.args[1])
	}}
}

// swizzle has the two patterns that all processors know: four choices within each quad, or three masks within 32 lanes.
func (c *call) swizzle() ir.Value {
	const quads, others = 0x8000, 0xC000
	n, _ := c.Unsigned(c.args[1])
	pattern, lane := int64(n), c.laneID()
	switch {
	case pattern >= others:
		return 0
	case pattern >= quads:
		choice := c.With(ir.And, c.Binary(ir.LShr, c.args[1], c.With(ir.Shl, c.With(ir.And, lane, 3), 1)), 3)
		lane = c.Or(c.With(ir.And, lane, ^3), choice)
	default:
		lane = c.With(ir.Xor, c.With(ir.Or, c.With(ir.And, lane, 32|pattern&31), pattern>>5&31), pattern>>10&31)
	}
	return c.fromActiveLane(c.args[0], lane)
}

func amdgcnFloat(name string) recipe {
	switch name {
	case "rcp":
		return roundedOnce(name)
	case "fdiv.fast":
		return roundedOnce("div")
	case "rsq":
		return openCL("rsqrt")
	case "log":
		return openCL("log2")
	case "sqrt", "exp2", "tanh", "ldexp":
		return openCL(name)
	case "sin", "cos": // of turns
		half := openCL(name + "pi")
		return recipe{"F:F", func(c *call) ir.Value {
			c.args[0] = c.Binary(ir.FAdd, c.args[0], c.args[0])
			return half.lower(c)
		}}
	case "fract":
		return recipe{"F:F", func(c *call) ir.Value {
			one, _ := ir.FormatOf(c.Scalar(c.result)).Encode(1)
			return c.float(ir.Minimum, c.Binary(ir.FSub, c.args[0], c.float(ir.Floor, c.args[0])), c.FloatBits(c.result, one-1))
		}}
	case "frexp.mant":
		return recipe{"F:F", func(c *call) ir.Value { return c.twoResults(ir.Frexp, c.args[0], c.Like(c.result, ir.I32))[0] }}
	case "frexp.exp":
		return recipe{"i:f", func(c *call) ir.Value {
			exponent := c.twoResults(ir.Frexp, c.args[0], ir.I32)[1]
			return c.Fit(c.Select(c.isClass(c.args[0], classFinite), exponent, c.Word(0)), c.result)
		}}
	case "class":
		return recipe{"b:fw", (*call).class}
	case "fmed3":
		return recipe{"F:FFF", func(c *call) ir.Value {
			x, y, z := c.args[0], c.args[1], c.args[2]
			low := c.float(ir.MinNum, x, y)
			median := c.float(ir.MaxNum, low, c.float(ir.MinNum, c.float(ir.MaxNum, x, y), z))
			return c.Select(c.Or(c.Compare(ir.UNO, x, y), c.Compare(ir.UNO, z, z)), c.float(ir.MinNum, low, z), median)
		}}
	case "fmad.ftz":
		return intrinsic("F:FFF", ir.FMulAdd)
	case "cvt.pkrtz":
		return recipe{"VF:ff", func(c *call) ir.Value {
			if c.Scalar(c.result) != ir.Half {
				return 0
			}
			return c.pair(c.args[0], c.args[1], 1+spirv.RoundRTZ)
		}}
	}
	return recipe{}
}

// class tests a float against a mask of classes that need not be a constant.
func (c *call) class() ir.Value {
	const classes = 10
	if mask, known := c.Unsigned(c.args[1]); known {
		return c.isClass(c.args[0], uint32(mask)&(1<<classes-1))
	}
	own := c.Word(0)
	for bit := range classes {
		own = c.Select(c.isClass(c.args[0], 1<<bit), c.Word(1<<bit), own)
	}
	return c.Test(ir.NE, c.And(own, c.args[1]), 0)
}

func amdgcnInteger(name string) recipe {
	signed := strings.HasPrefix(name, "s") || strings.HasSuffix(name, ".i24")
	switch name {
	case "mul.i24", "mul.u24":
		return integer("mul24", signed)
	case "mulhi.i24", "mulhi.u24":
		return recipe{"w:ww", func(c *call) ir.Value { return c.Fit(c.With(ir.LShr, c.product24(ir.I64, signed), 32), ir.I32) }}
	case "sbfe", "ubfe":
		return recipe{"w:www", func(c *call) ir.Value {
			return c.bitField(c.Binary(shiftRight(signed), c.args[0], c.limited(c.args[1], true)), c.limited(c.args[2], true), signed)
		}}
	case "alignbit":
		return intrinsic("w:www", ir.FShr)
	case "alignbyte":
		return recipe{"w:www", func(c *call) ir.Value {
			return c.Intrinsic(ir.FShr, ir.I32, c.args[0], c.args[1], c.With(ir.Shl, c.args[2], 3))
		}}
	case "sffbh":
		return recipe{"w:w", func(c *call) ir.Value {
			count := c.leadingZeros(c.args[0], true)
			return c.Select(c.Test(ir.EQ, count, 32), c.Int(ir.I32, -1), count)
		}}
	case "perm":
		return recipe{"w:www", (*call).permute}
	case "sad.u8":
		return recipe{"w:www", func(c *call) ir.Value { return c.Add(onFields("sadu4").lower(c.first(2)), c.args[2]) }}
	case "sdot4", "udot4", "sdot8", "udot8":
		return recipe{"w:wwwb", func(c *call) ir.Value {
			count := int64(name[4] - '0')
			sum := c.dot(c.fields(c.args[0], count, signed), c.fields(c.args[1], count, signed), c.Word(0))
			return c.Select(c.args[3], c.Intrinsic(bySign(signed, ir.SAddSat, ir.UAddSat), ir.I32, sum, c.args[2]), c.Add(sum, c.args[2]))
		}}
	}
	return recipe{}
}

// first is the call with only so many arguments.
func (c *call) first(count int) *call { return &call{c.body, c.name, c.args[:count], c.result} }

// permute picks four bytes of two words, each by a byte of a third. Those past 7 ask for a sign, zero or all ones.
func (c *call) permute() ir.Value {
	const firstSign, zero = 8, 12
	eight, selectors := c.joinHalves(c.args[0], c.args[1]), c.fields(c.args[2], 4, false)
	return c.packed(4, func(i int64) ir.Value {
		selector := selectors[i]
		sign := c.bits(c.byteOf(eight, c.With(ir.Or, c.With(ir.Shl, selector, 1), 1)), 7, 1, true)
		constant := c.Select(c.Test(ir.EQ, selector, zero), c.Word(0), c.Word(math.MaxUint8))
		return c.Select(c.Test(ir.ULT, selector, firstSign), c.byteOf(eight, selector), c.Select(c.Test(ir.ULT, selector, zero), sign, constant))
	})
}
