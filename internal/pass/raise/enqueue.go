package raise

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// pipe has the functions that clang calls for OpenCL C's pipes. They take the instructions' operands.
func pipe(op spirv.Op) recipe {
	move := func(signature ir.Signature, name string) recipe {
		return recipe{signature, func(c *call) ir.Value {
			packet := len(c.args) - 3
			c.args[packet] = c.generic(c.args[packet])
			return c.plain(impure, name, c.result, c.args...)
		}}
	}
	alone := func(signature ir.Signature, name string) recipe {
		return recipe{signature, func(c *call) ir.Value { return c.plain(impure, "__"+name, c.result, c.args...) }}
	}
	together := func(signature ir.Signature, name string) recipe {
		return recipe{signature, func(c *call) ir.Value {
			if c.groupOf(c.args[0]) == "" {
				return 0
			}
			return c.plain(convergent, "__"+c.groupOf(c.args[0])+name, c.result, c.args[1:]...)
		}}
	}
	direction := pick(strings.Contains(op.String(), "Write"), "write_pipe", "read_pipe")
	switch op {
	case spirv.OpReadPipe, spirv.OpWritePipe:
		return move("w:hpww", "__"+direction+"_2")
	case spirv.OpReadPipeBlockingALTERA, spirv.OpWritePipeBlockingALTERA:
		return move("?:hpww", "__"+direction+"_2_bl")
	case spirv.OpReservedReadPipe, spirv.OpReservedWritePipe:
		return move("w:hhwpww", "__"+direction+"_4")
	case spirv.OpReserveReadPipePackets, spirv.OpReserveWritePipePackets:
		return alone("h:hwww", "reserve_"+direction)
	case spirv.OpCommitReadPipe, spirv.OpCommitWritePipe:
		return alone("v:hhww", "commit_"+direction)
	case spirv.OpGroupReserveReadPipePackets, spirv.OpGroupReserveWritePipePackets:
		return together("h:whwww", "reserve_"+direction)
	case spirv.OpGroupCommitReadPipe, spirv.OpGroupCommitWritePipe:
		return together("v:whhww", "commit_"+direction)
	case spirv.OpGetNumPipePackets, spirv.OpGetMaxPipePackets:
		return recipe{"w:hww", func(c *call) ir.Value {
			name := "__get_pipe_" + pick(op == spirv.OpGetNumPipePackets, "num", "max") + "_packets"
			return c.plain(impure, name+accessSuffix(c.Info(c.TypeOf(c.args[0])).Ints), ir.I32, c.args...)
		}}
	case spirv.OpIsValidReserveId:
		return direct("b:h", "is_valid_reserve_id")
	}
	return recipe{}
}

// direct is a builtin with effects that takes the instruction's operands.
func direct(signature ir.Signature, name string) recipe {
	return recipe{signature, func(c *call) ir.Value { return c.overload(impure, name, c.result, c.each("s", c.args...)...) }}
}

// enqueue is OpenCL C's device-side enqueue, and its events.
func enqueue(op spirv.Op) recipe {
	query := func(name string) recipe {
		return recipe{"w:pp.", func(c *call) ir.Value {
			return c.plain(impure, "__get_kernel_"+name+"_impl", ir.I32, c.generic(c.args[0]), c.generic(c.args[1]))
		}}
	}
	queryRange := func(name string) recipe {
		return recipe{"w:?pp.", func(c *call) ir.Value {
			return c.plain(impure, "__get_kernel_"+name+"_for_ndrange_impl", ir.I32, c.ndRange(c.args[0]), c.generic(c.args[1]), c.generic(c.args[2]))
		}}
	}
	switch op {
	case spirv.OpGetDefaultQueue:
		return direct("h:", "get_default_queue")
	case spirv.OpCreateUserEvent:
		return direct("h:", "create_user_event")
	case spirv.OpRetainEvent:
		return direct("v:h", "retain_event")
	case spirv.OpReleaseEvent:
		return direct("v:h", "release_event")
	case spirv.OpSetUserEventStatus:
		return direct("v:hw", "set_user_event_status")
	case spirv.OpIsValidEvent:
		return direct("b:h", "is_valid_event")
	case spirv.OpCaptureEventProfilingInfo:
		return recipe{"v:hwp", func(c *call) ir.Value {
			return c.overload(impure, "capture_event_profiling_info", ir.Void, c.signed(c.args[0]), c.signed(c.args[1]), c.pointer(c.args[2], abi.Param{}, 0))
		}}
	case spirv.OpEnqueueMarker:
		return recipe{"w:hwpp", func(c *call) ir.Value {
			event := abi.Param{Class: "ocl_clkevent"}
			return c.overload(impure, "enqueue_marker", ir.I32, c.signed(c.args[0]), c.unsigned(c.args[1]),
				c.pointer(c.generic(c.args[2]), event, abi.Const), c.pointer(c.generic(c.args[3]), event, 0))
		}}
	case spirv.OpBuildNDRange:
		return recipe{"v:pTTT", (*call).buildRange}
	case spirv.OpEnqueueKernel:
		return recipe{"w:hw?wppppii.", (*call).enqueueKernel}
	case spirv.OpGetKernelWorkGroupSize:
		return query("work_group_size")
	case spirv.OpGetKernelPreferredWorkGroupSizeMultiple:
		return query("preferred_work_group_size_multiple")
	case spirv.OpGetKernelNDrangeSubGroupCount:
		return queryRange("sub_group_count")
	case spirv.OpGetKernelNDrangeMaxSubGroupSize:
		return queryRange("max_sub_group_size")
	}
	return recipe{}
}

// buildRange stores through the first argument, which is not mangled. OpenCL C has the offset first, and SPIR-V last.
func (c *call) buildRange() ir.Value {
	t := c.TypeOf(c.args[1])
	size := abi.Param{Scalar: c.SizeType(), Unsigned: true}
	switch {
	case t == ir.Ptr && (c.postfixes == "_2D" || c.postfixes == "_3D"):
		size = size.PointerIn(0, abi.Const)
	case t != c.SizeType() || c.postfixes != "_1D":
		return 0
	}
	args := []ir.Value{c.args[0], c.args[3], c.args[1], c.args[2]}
	return c.emit(abi.Mangle("ndrange"+c.postfixes, size, size, size), ir.Void, args, func(f *ir.Func) {
		f.Attrs.Flags, f.ParamAttrs[0] = impure, ir.Attrs{Flags: ir.StructRet, Pointee: abi.RangeType(c.Interner)}
	})
}

// ndRange is the address of a range. Producers pass the struct, or a pointer to it.
func (c *call) ndRange(v ir.Value) ir.Value {
	t := c.TypeOf(v)
	if c.IsPointer(t) {
		return c.Cast(ir.AddrSpaceCast, v, ir.Ptr)
	}
	slot := c.variable(t)
	c.Store(v, slot, c.Natural(t))
	return slot
}

func (c *call) enqueueKernel() ir.Value {
	events, block, locals := c.args[3:6], c.args[6:8], c.args[10:]
	args := []ir.Value{c.args[0], c.args[1], c.ndRange(c.args[2])}
	name := pick(len(locals) > 0, "varargs", "basic")
	if !c.IsZero(events[0]) || !c.IsZero(events[2]) {
		name, args = pick(len(locals) > 0, "events_varargs", "basic_events"), append(args, events[0], c.generic(events[1]), c.generic(events[2]))
	}
	args = append(args, c.generic(block[0]), c.generic(block[1]))
	if len(locals) > 0 {
		t := c.SizeType()
		sizes := c.variable(c.Array(uint64(len(locals)), t))
		for i, size := range locals {
			// The specification has integers here, and the producers pass pointers to them.
			if c.IsPointer(c.TypeOf(size)) {
				size = c.Load(t, size, c.Natural(t))
			} else if c.Kind(c.TypeOf(size)) != ir.KindInt {
				return 0
			}
			c.Store(c.Fit(size, t), c.Offset(sizes, uint64(i)*c.Info(t).Size), c.Natural(t))
		}
		args = append(args, c.Word(uint32(len(locals))), sizes)
	}
	return c.emit("__enqueue_kernel_"+name, ir.I32, args, func(f *ir.Func) {
		f.Attrs.Flags = impure
		if name == "basic" {
			f.ParamAttrs[2] = ir.Attrs{Flags: ir.ByVal, Pointee: abi.RangeType(c.Interner)}
		}
	})
}
