package adapt

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// nvvm finds the recipe of an intrinsic of NVPTX, of any LLVM, by its name after "llvm.nvvm.".
func nvvm(name string) recipe {
	if register, ok := strings.CutPrefix(name, "read.ptx.sreg."); ok {
		return specialRegister(register)
	}
	parts := slices.DeleteFunc(strings.Split(name, "."), func(part string) bool {
		return isTypeName(part) || part == "i32p" || part == "i64p" || part == "f32p" || part == "aligned"
	})
	switch name := strings.Join(parts, "."); name {
	case "barrier0":
		return blockBarrier("v:")
	case "barrier.cta.sync.all", "barrier.n", "bar.sync", "barrier.sync":
		return blockBarrier("v:w")
	case "barrier0.and", "barrier0.or", "barrier0.popc":
		return votingBarrier("w:w", blockVote(parts[1]))
	case "barrier.cta.red.and.all", "barrier.cta.red.or.all", "barrier.cta.red.popc.all":
		return votingBarrier("i:wb", blockVote(parts[3]))
	case "membar.cta":
		return fence(spirv.ScopeWorkgroup)
	case "membar.gl", "fence.sc.cluster":
		return fence(spirv.ScopeDevice)
	case "membar.sys":
		return fence(spirv.ScopeCrossDevice)
	case "atomic.load.inc.32":
		return relaxedUpdate(ir.RMWUIncWrap, spirv.ScopeDevice)
	case "atomic.load.dec.32":
		return relaxedUpdate(ir.RMWUDecWrap, spirv.ScopeDevice)
	case "atomic.load.add":
		return relaxedUpdate(ir.RMWFAdd, spirv.ScopeDevice)
	case "ldg.global.i", "ldg.global.f", "ldg.global.p", "ldu.global.i", "ldu.global.f", "ldu.global.p":
		return recipe{"?:p#w", (*call).alignedLoad}
	case "isspacep.global":
		return isIn(globalSpace)
	case "isspacep.shared":
		return isIn(sharedSpace)
	case "isspacep.local":
		return isIn(privateSpace)
	case "exit":
		return recipe{"v:", (*call).exit}
	case "nanosleep", "prefetch.L1", "prefetch.L2", "prefetch.global.L1", "prefetch.global.L2", "prefetch.local.L1", "prefetch.local.L2", "prefetchu.L1":
		return nothing()
	default:
		if len(parts) == 5 && parts[0] == "atomic" && parts[2] == "gen" {
			return scopedAtomic(parts[1], parts[3] == "f", parts[4])
		}
		if r := nvvmWarp(name); r.lower != nil {
			return r
		}
	}
	return nvvmMath(strings.Split(name, "."))
}

func specialRegister(name string) recipe {
	mask := func(of func(c *call, own ir.Value) ir.Value) recipe {
		return recipe{"w:", func(c *call) ir.Value { return of(c, c.laneBit(ir.I32)) }}
	}
	switch register, part, _ := strings.Cut(name, "."); register {
	case "tid":
		return alongAxis("local_id", part)
	case "ntid":
		return alongAxis("local_size", part)
	case "ctaid":
		return alongAxis("group_id", part)
	case "nctaid":
		return alongAxis("num_groups", part)
	}
	switch name {
	case "warpsize":
		return recipe{"w:", func(c *call) ir.Value { return c.Word(32) }}
	case "laneid":
		return recipe{"w:", func(c *call) ir.Value { return c.laneID() }}
	case "warpid":
		return recipe{"w:", (*call).warpID}
	case "lanemask.eq":
		return mask(func(_ *call, own ir.Value) ir.Value { return own })
	case "lanemask.lt":
		return mask(func(c *call, own ir.Value) ir.Value { return c.With(ir.Sub, own, 1) })
	case "lanemask.le":
		return mask(func(c *call, own ir.Value) ir.Value { return c.Or(own, c.With(ir.Sub, own, 1)) })
	case "lanemask.ge":
		return mask(func(c *call, own ir.Value) ir.Value { return c.Neg(own) })
	case "lanemask.gt":
		return mask(func(c *call, own ir.Value) ir.Value { return c.Xor(own, c.Neg(own)) })
	case "clock", "clock64":
		return clock(spirv.ScopeSubgroup)
	}
	return recipe{}
}

func (c *call) warpID() ir.Value {
	c.facts[c.F].usesWarp = true
	return c.workItem("sub_group_id", ir.I32)
}

func blockVote(mode string) spirv.Op {
	switch mode {
	case "and":
		return spirv.OpGroupAll
	case "or":
		return spirv.OpGroupAny
	}
	return spirv.OpGroupIAdd
}

func (c *call) alignedLoad() ir.Value {
	if !c.Scalar(c.result).IsNumber() && !c.IsPointer(c.result) {
		return 0
	}
	bytes, _ := c.Unsigned(c.args[1])
	return c.Load(c.result, c.args[0], ir.Access{Align: ir.AlignOf(max(bytes, 1))})
}

func scopedAtomic(operation string, onFloats bool, scopeName string) recipe {
	scope := ir.Scope(spirv.ScopeCrossDevice)
	if scopeName == "cta" {
		scope = spirv.ScopeWorkgroup
	}
	switch operation {
	case "cas":
		return relaxedExchange(scope)
	case "exch":
		return relaxedUpdate(ir.RMWXchg, scope)
	case "inc":
		return relaxedUpdate(ir.RMWUIncWrap, scope)
	case "dec":
		return relaxedUpdate(ir.RMWUDecWrap, scope)
	case "add", "and", "or", "xor", "min", "max":
		if onFloats {
			operation = "f" + operation
		}
		if rmw := slices.Index(ir.RMWNames[:], operation); rmw >= 0 {
			return relaxedUpdate(ir.RMW(rmw), scope)
		}
	}
	return recipe{}
}

func nvvmWarp(name string) recipe {
	family, mode, _ := strings.Cut(strings.Replace(name, ".sync", "", 1), ".")
	switch synced := strings.Contains(name, ".sync"); {
	case family == "shfl" && (mode == "up" || mode == "down" || mode == "bfly" || mode == "idx"):
		return shuffle(mode, synced)
	case family == "vote" && (mode == "all" || mode == "any" || mode == "uni" || mode == "ballot"):
		return vote(mode, synced)
	case family == "match" && (mode == "all" || mode == "any"):
		return match(mode == "all")
	case family == "redux":
		return warpReduction(mode, true)
	case name == "activemask":
		return recipe{"w:", func(c *call) ir.Value { return c.ballot(c.Bool(true), ir.I32) }}
	case name == "bar.warp.sync":
		return recipe{"v:w", func(c *call) ir.Value { return c.syncWarp(c.isWholeWarp(c.args[0])) }}
	case name == "elect.sync":
		return recipe{"{wb}:w", func(c *call) ir.Value {
			leader := c.Intrinsic(ir.Cttz, ir.I32, c.And(c.args[0], c.ballot(c.Bool(true), ir.I32)), c.Bool(false))
			return c.Join(c.result, leader, c.Compare(ir.EQ, leader, c.laneID()))
		}}
	}
	return recipe{}
}
