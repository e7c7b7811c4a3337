package adapt

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// A warp is a subgroup, whose size the kernels that come here ask for.

// inWarp is an instruction among the active lanes.
func (a *adapter) inWarp(op spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	a.facts[a.F].usesWarp = true
	return a.Do(op, t, append([]ir.Value{a.Word(spirv.ScopeSubgroup)}, args...)...)
}

func (a *adapter) laneID() ir.Value {
	a.facts[a.F].usesWarp = true
	return a.workItem("sub_group_local_id", ir.I32)
}

// laneBit is an integer of type t with only the lane's own bit set.
func (a *adapter) laneBit(t ir.Type) ir.Value {
	return a.Binary(ir.Shl, a.Int(t, 1), a.Fit(a.laneID(), t))
}

// ballot has a bit, in an i32 or an i64, for each active lane whose vote is true.
func (a *adapter) ballot(vote ir.Value, t ir.Type) ir.Value {
	words := a.inWarp(spirv.OpGroupNonUniformBallot, a.Vector(4, ir.I32), vote)
	if t != ir.I64 {
		return a.Member(words, 0)
	}
	return a.joinHalves(a.Member(words, 1), a.Member(words, 0))
}

// moved applies an instruction that moves a number between lanes to a number, a truth value or a pointer.
func (a *adapter) moved(op spirv.Op, x ir.Value, lane ...ir.Value) ir.Value {
	t := a.TypeOf(x)
	if !a.Scalar(t).IsNumber() && t != ir.I1 && !a.IsPointer(t) {
		return 0
	}
	return a.EachLane(t, []ir.Value{x}, func(t ir.Type, scalar []ir.Value) ir.Value {
		bits := scalar[0]
		if a.isNarrow(t) {
			bits = a.Cast(ir.PtrToInt, bits, ir.I32)
		} else if t != ir.Float && t != ir.Double {
			bits = a.ToBits(bits)
		}
		if t == ir.I1 {
			bits = a.Fit(bits, ir.I32)
		}
		bits = a.inWarp(op, a.TypeOf(bits), append([]ir.Value{bits}, lane...)...)
		if t == ir.I1 {
			return a.Fit(bits, t)
		}
		return a.FromBits(bits, t)
	})
}

func (a *adapter) fromLane(x, lane ir.Value) ir.Value {
	return a.moved(spirv.OpGroupNonUniformShuffle, x, lane)
}

// hasBit tests the bit of a lane in a mask.
func (a *adapter) hasBit(mask, lane ir.Value) ir.Value {
	return a.Test(ir.NE, a.With(ir.And, a.Binary(ir.LShr, mask, a.Fit(lane, a.TypeOf(mask))), 1), 0)
}

// withMembers makes the recipe of an NVPTX operation on a warp. If it is synced, its first argument is the mask of
// the lanes that take part; else all do. The signatures are those without that mask.
func withMembers(synced bool, result, args string, lower func(c *call, members ir.Value) ir.Value) recipe {
	if !synced {
		return recipe{ir.Signature(result + ":" + args), func(c *call) ir.Value { return lower(c, c.Int(ir.I32, -1)) }}
	}
	return recipe{ir.Signature(result + ":w" + args), func(c *call) ir.Value {
		members := c.args[0]
		c.args = c.args[1:]
		return lower(c, members)
	}}
}

func (a *adapter) isWholeWarp(members ir.Value) bool { return members == a.Int(ir.I32, -1) }

// shuffle is PTX's shfl. The last argument holds the last lane that may be read, and a mask that cuts the warp into segments.
func shuffle(mode string, synced bool) recipe {
	return withMembers(synced, "?", "Nww", func(c *call, _ ir.Value) ir.Value {
		lane, step := c.laneID(), c.With(ir.And, c.args[1], 31)
		segments := c.With(ir.And, c.With(ir.LShr, c.args[2], 8), 31)
		first := c.And(lane, segments)
		bound := c.Or(first, c.And(c.With(ir.And, c.args[2], 31), c.Not(segments)))
		source, order := c.Xor(lane, step), ir.SLE
		switch mode {
		case "up":
			source, order = c.Sub(lane, step), ir.SGE
		case "down":
			source = c.Add(lane, step)
		case "idx":
			source = c.Or(first, c.And(step, c.Not(segments)))
		}
		inRange := c.Compare(order, source, bound)
		return c.withFlag(c.fromLane(c.args[0], c.Select(inRange, source, lane)), inRange)
	})
}

// withFlag is x, or the pair of x and a truth value if the call gives that.
func (c *call) withFlag(x, flag ir.Value) ir.Value {
	if x == 0 || c.result == c.TypeOf(x) {
		return x
	}
	if fields := c.Info(c.result).Fields; c.Kind(c.result) != ir.KindStruct || len(fields) != 2 || fields[0] != c.TypeOf(x) || fields[1] != ir.I1 {
		return 0
	}
	return c.Join(c.result, x, flag)
}

// vote is PTX's. The instructions take all active lanes, so for fewer it goes by a ballot.
func vote(mode string, synced bool) recipe {
	return withMembers(synced, "i", "b", func(c *call, members ir.Value) ir.Value {
		whole, own := c.isWholeWarp(members), c.args[0]
		none := func(vote ir.Value) ir.Value { return c.Test(ir.EQ, c.And(c.ballot(vote, ir.I32), members), 0) }
		switch {
		case mode == "ballot":
			return c.And(c.ballot(own, ir.I32), members)
		case mode == "all" && whole:
			return c.inWarp(spirv.OpGroupNonUniformAll, ir.I1, own)
		case mode == "any" && whole:
			return c.inWarp(spirv.OpGroupNonUniformAny, ir.I1, own)
		case mode == "all":
			return none(c.Not(own))
		case mode == "any":
			return c.Not(none(own))
		}
		return c.Or(none(own), none(c.Not(own)))
	})
}

// overMembers folds the value that x has in each active lane of a mask. Groups with different masks may do so together.
func (a *adapter) overMembers(members, x, initial ir.Value, step func(sum, lane, theirs ir.Value) ir.Value) ir.Value {
	active := a.ballot(a.Bool(true), ir.I32)
	return a.Loop([]ir.Value{active, initial}, func(state []ir.Value) ([]ir.Value, ir.Value) {
		left, sum := state[0], state[1]
		lane := a.Intrinsic(ir.Cttz, ir.I32, left, a.Bool(false))
		sum = a.Select(a.hasBit(members, lane), step(sum, lane, a.fromLane(x, lane)), sum)
		left = a.And(left, a.With(ir.Sub, left, 1))
		return []ir.Value{left, sum}, a.Test(ir.NE, left, 0)
	})[1]
}

// match gives the members that have the same value: whichever they are, or none unless all have.
func match(all bool) recipe {
	return withMembers(true, "?", "i", func(c *call, members ir.Value) ir.Value {
		x := c.args[0]
		if !c.TypeOf(x).IsStandardInt() {
			return 0
		}
		same := c.overMembers(members, x, c.Word(0), func(sum, lane, theirs ir.Value) ir.Value {
			return c.Or(sum, c.Binary(ir.Shl, c.Fit(c.Compare(ir.EQ, x, theirs), ir.I32), lane))
		})
		if !all {
			return same
		}
		agree := c.Compare(ir.EQ, same, c.And(members, c.ballot(c.Bool(true), ir.I32)))
		return c.withFlag(c.Select(agree, same, c.Word(0)), agree)
	})
}

// reduction is an operation on integers that a warp can apply to all its lanes.
type reduction struct {
	name     string
	group    spirv.Op
	op       ir.Op
	id       ir.Intrinsic
	identity int64
}

var reductions = [...]reduction{
	{"add", spirv.OpGroupNonUniformIAdd, ir.Add, 0, 0}, {"and", spirv.OpGroupNonUniformBitwiseAnd, ir.And, 0, -1},
	{"or", spirv.OpGroupNonUniformBitwiseOr, ir.Or, 0, 0}, {"xor", spirv.OpGroupNonUniformBitwiseXor, ir.Xor, 0, 0},
	{"min", spirv.OpGroupNonUniformSMin, 0, ir.SMin, 1<<31 - 1}, {"max", spirv.OpGroupNonUniformSMax, 0, ir.SMax, -1 << 31},
	{"umin", spirv.OpGroupNonUniformUMin, 0, ir.UMin, -1}, {"umax", spirv.OpGroupNonUniformUMax, 0, ir.UMax, 0},
}

// warpReduction takes a value, and a mask of members unless it is AMDGPU's, whose second argument is a hint.
func warpReduction(name string, hasMembers bool) recipe {
	for _, r := range &reductions {
		if r.name != name {
			continue
		}
		return recipe{"i:iw", func(c *call) ir.Value {
			x := c.args[0]
			switch t := c.TypeOf(x); {
			case t != ir.I32 && (hasMembers || t != ir.I64):
				return 0
			case !hasMembers || c.isWholeWarp(c.args[1]):
				return c.inWarp(r.group, t, c.Word(spirv.GroupReduce), x)
			}
			return c.overMembers(c.args[1], x, c.Int(ir.I32, r.identity), func(sum, _, theirs ir.Value) ir.Value {
				if r.op != 0 {
					return c.Binary(r.op, sum, theirs)
				}
				return c.Intrinsic(r.id, ir.I32, sum, theirs)
			})
		}}
	}
	return recipe{}
}

// syncWarp is a barrier if all lanes come. SPIR-V has none for some, which can only order their memory.
func (a *adapter) syncWarp(whole bool) ir.Value {
	a.facts[a.F].usesWarp = true
	if whole {
		return a.barrier(spirv.ScopeSubgroup)
	}
	return a.fence(spirv.ScopeSubgroup)
}
