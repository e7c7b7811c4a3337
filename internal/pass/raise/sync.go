package raise

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func workItem(which spirv.BuiltIn) recipe {
	for _, f := range &abi.WorkItemFunctions {
		if f.BuiltIn != which {
			continue
		}
		return recipe{pick[ir.Signature](which.HasDimensions(), "i:i", "I:"), func(c *call) ir.Value {
			t := c.SizeType()
			if which == spirv.BuiltInWorkDim || which.CountsSubgroups() {
				t = ir.I32
			} else if which.IsSubgroupMask() {
				t = c.Vector(4, ir.I32)
			}
			if which.HasDimensions() {
				return c.Fit(c.overload(pure, "get_"+f.Name, t, c.uint(c.args[0])), c.result)
			}
			return c.Fit(c.overload(pure, "get_"+f.Name, t), c.result)
		}}
	}
	return recipe{}
}

// groupOf is how the names of a group's functions start, or "" for a scope that is no group.
func (c *call) groupOf(scope ir.Value) string {
	switch scope {
	case c.Word(spirv.ScopeWorkgroup):
		return "work_group_"
	case c.Word(spirv.ScopeSubgroup):
		return "sub_group_"
	}
	return ""
}

// synchronization has barriers, copies between address spaces, and what tells those apart.
func synchronization(op spirv.Op) recipe {
	switch op {
	case spirv.OpControlBarrier, spirv.OpControlBarrierArriveINTEL, spirv.OpControlBarrierWaitINTEL:
		return recipe{"v:www", (*call).barrier}
	case spirv.OpMemoryBarrier:
		return recipe{"v:ww", func(c *call) ir.Value {
			if c.env == CL12 {
				return c.overload(convergent, "mem_fence", ir.Void, c.fences(c.args[1]))
			}
			return c.overload(convergent, "atomic_work_item_fence", ir.Void, c.fences(c.args[1]), c.order(c.args[1]), c.scope(c.args[0]))
		}}
	case spirv.OpGroupAsyncCopy:
		return recipe{"h:wppiih", func(c *call) ir.Value { return c.asyncCopy(c.mangledNumber(1), c.args[3:]) }}
	case spirv.OpUntypedGroupAsyncCopyKHR:
		return recipe{"h:wpp#iiih.", func(c *call) ir.Value {
			bytes, _ := c.Unsigned(c.args[3])
			if bytes == 0 || bytes > 128 || bytes&(bytes-1) != 0 {
				return 0
			}
			return c.asyncCopy(abi.Param{Scalar: c.IntType(8 * uint32(min(bytes, 8))), Lanes: pick(bytes > 8, int(bytes/8), 0)}, c.args[4:])
		}}
	case spirv.OpGroupWaitEvents:
		return recipe{"v:wwp", func(c *call) ir.Value {
			if c.args[0] != c.Word(spirv.ScopeWorkgroup) {
				return 0
			}
			return c.overload(convergent, "wait_group_events", ir.Void, c.signed(c.args[1]), c.pointer(c.args[2], abi.Param{Class: "ocl_event"}, 0))
		}}
	case spirv.OpGenericPtrMemSemantics:
		return recipe{"w:p", func(c *call) ir.Value {
			return c.With(ir.Shl, c.overload(pure, "get_fence", ir.I32, c.pointer(c.generic(c.args[0]), abi.Param{}, abi.Const)), 8)
		}}
	case spirv.OpGenericCastToPtrExplicit:
		return recipe{"p:p.", func(c *call) ir.Value {
			name, ok := map[uint32]string{target.Global: "global", target.Local: "local", target.Private: "private"}[c.Space(c.result)]
			if !ok {
				return 0
			}
			return c.plain(pure, "__to_"+name, c.result, c.generic(c.args[0]))
		}}
	case spirv.OpReadClockKHR:
		return recipe{"I:w", func(c *call) ir.Value {
			scope := strings.TrimSuffix(pick(c.args[0] == c.Word(spirv.ScopeDevice), "device", c.groupOf(c.args[0])), "_")
			if scope == "" || c.result != ir.I64 && c.result != c.Vector(2, ir.I32) {
				return 0
			}
			return c.overload(impure, "clock_read_"+pick(c.result == ir.I64, "", "hilo_")+scope, c.result)
		}}
	}
	return recipe{}
}

func (c *call) barrier() ir.Value {
	name := c.groupOf(c.args[0]) + "barrier"
	switch {
	case name == "work_group_barrier" && c.op != spirv.OpControlBarrier:
		name = "intel_" + name + pick(c.op == spirv.OpControlBarrierArriveINTEL, "_arrive", "_wait")
	case name == "barrier" || c.op != spirv.OpControlBarrier:
		return 0
	case name == "work_group_barrier" && c.env == CL12:
		name = "barrier"
	}
	if c.env == CL12 {
		return c.overload(convergent, name, ir.Void, c.fences(c.args[2]))
	}
	return c.overload(convergent, name, ir.Void, c.fences(c.args[2]), c.scope(c.args[1]))
}

// asyncCopy takes the count, the stride and the event.
func (c *call) asyncCopy(elem abi.Param, rest []ir.Value) ir.Value {
	if elem.Scalar == 0 || c.args[0] != c.Word(spirv.ScopeWorkgroup) {
		return 0
	}
	elem.Unsigned = elem.Scalar.IsStandardInt()
	return c.overload(convergent, "async_work_group_strided_copy", c.result, c.pointer(c.args[1], elem, 0),
		c.pointer(c.args[2], elem, abi.Const), c.size(rest[0]), c.size(rest[1]), c.signed(rest[2]))
}
