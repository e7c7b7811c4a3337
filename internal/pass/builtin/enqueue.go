package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// enqueue is OpenCL C's device-side enqueue, and its events.
func enqueue(name string) recipe {
	query := func(signature ir.Signature, op spirv.Op) recipe {
		return recipe{signature, func(c *call) ir.Value {
			var front []ir.Value
			if len(c.args) == 3 {
				front = append(front, c.ndRange(c.args[0]))
			}
			return c.Do(op, c.result, append(front, c.blockOperands(len(front))...)...)
		}}
	}
	switch name {
	case "ndrange_1D", "ndrange_2D", "ndrange_3D":
		return recipe{"v:p?.", func(c *call) ir.Value { return c.buildRange(int(name[len("ndrange_")] - '0')) }}
	case "get_default_queue":
		return direct("h:", spirv.OpGetDefaultQueue)
	case "create_user_event":
		return direct("h:", spirv.OpCreateUserEvent)
	case "retain_event":
		return direct("v:h", spirv.OpRetainEvent)
	case "release_event":
		return direct("v:h", spirv.OpReleaseEvent)
	case "set_user_event_status":
		return direct("v:hw", spirv.OpSetUserEventStatus)
	case "is_valid_event":
		return recipe{"i:h", func(c *call) ir.Value { return c.Fit(c.Do(spirv.OpIsValidEvent, ir.I1, c.args...), c.result) }}
	case "capture_event_profiling_info":
		return recipe{"v:hwp", func(c *call) ir.Value {
			return c.Do(spirv.OpCaptureEventProfilingInfo, ir.Void, c.args[0], c.args[1], c.View(c.args[2], ir.I8))
		}}
	case "enqueue_marker":
		return recipe{"w:hwpp", func(c *call) ir.Value {
			return c.Do(spirv.OpEnqueueMarker, c.result, c.args[0], c.args[1], c.events(c.args[2]), c.events(c.args[3]))
		}}
	case "__enqueue_kernel_basic":
		return recipe{"w:hwppp", (*call).enqueueKernel}
	case "__enqueue_kernel_varargs":
		return recipe{"w:hwppp#wp", (*call).enqueueKernel}
	case "__enqueue_kernel_basic_events":
		return recipe{"w:hwpwpppp", (*call).enqueueKernel}
	case "__enqueue_kernel_events_varargs":
		return recipe{"w:hwpwpppp#wp", (*call).enqueueKernel}
	case "__get_kernel_work_group_size_impl":
		return query("w:pp", spirv.OpGetKernelWorkGroupSize)
	case "__get_kernel_preferred_work_group_size_multiple_impl":
		return query("w:pp", spirv.OpGetKernelPreferredWorkGroupSizeMultiple)
	case "__get_kernel_max_sub_group_size_for_ndrange_impl":
		return query("w:ppp", spirv.OpGetKernelNDrangeMaxSubGroupSize)
	case "__get_kernel_sub_group_count_for_ndrange_impl":
		return query("w:ppp", spirv.OpGetKernelNDrangeSubGroupCount)
	}
	return recipe{}
}

func (c *call) ndRange(pointer ir.Value) ir.Value {
	return c.Load(abi.RangeType(c.Interner), pointer, c.Natural(abi.RangeType(c.Interner)))
}

// buildRange stores through the first argument. OpenCL C passes [offset,] global [, local], and friendly IR
// passes global, local, offset.
func (c *call) buildRange(dimensions int) ir.Value {
	t := c.SizeType()
	if dimensions > 1 {
		t = c.Array(uint64(dimensions), t)
	}
	parts := []ir.Value{c.Zero(t), c.Zero(t), c.Zero(t)}
	for i, arg := range c.args[1:] {
		if c.Kind(c.TypeOf(arg)) == ir.KindPointer {
			arg = c.Load(t, arg, c.Natural(t))
		}
		if i > 2 || c.TypeOf(arg) != t {
			return 0
		}
		parts[i] = arg
	}
	if len(c.args) == 4 && !c.reserved {
		parts = append(parts[1:], parts[0])
	}
	return c.Store(c.Pure(spirv.OpBuildNDRange, abi.RangeType(c.Interner), parts...), c.args[0], c.Natural(abi.RangeType(c.Interner)))
}

func (c *call) events(pointer ir.Value) ir.Value {
	return c.View(pointer, c.Target(abi.DeviceEventType, nil))
}

// blockOperands gives the four operands that describe a block, from its function at argument i and its literal after that.
func (c *call) blockOperands(i int) []ir.Value {
	invoke := c.Underlying(c.args[i])
	if c.FuncOf(invoke) == nil {
		diag.Refuse(c.Pos, "%s must be given its block's function directly", c.Name)
	}
	// A block literal starts with its size and its alignment.
	literal, word := c.args[i+1], c.Natural(ir.I32)
	var size, align ir.Value
	if t := c.objectType(c.Underlying(literal)); t != 0 {
		size, align = c.Word(uint32(c.Info(t).Size)), c.Word(uint32(max(c.Info(t).Align, uint64(c.Layout.PointerBits/8))))
	} else {
		size, align = c.Load(ir.I32, literal, word), c.Load(ir.I32, c.Offset(literal, 4), word)
	}
	return []ir.Value{invoke, c.View(literal, ir.I8), size, align}
}

// objectType is the type of the variable that pointer is, or zero.
func (c *call) objectType(pointer ir.Value) ir.Type {
	if g := c.GlobalOf(pointer); g != nil {
		return g.Type
	}
	if in := c.Def(pointer, ir.Alloca); in != nil {
		return in.Elem()
	}
	return 0
}

func (c *call) enqueueKernel() ir.Value {
	none := c.Zero(c.Pointer(target.Generic))
	count, waitFor, returned, at := c.Word(0), none, none, 3
	if strings.Contains(c.Name, "events") {
		count, waitFor, returned, at = c.args[3], c.args[4], c.args[5], 6
	}
	args := append([]ir.Value{c.args[0], c.args[1], c.ndRange(c.args[2]), count, c.events(waitFor), c.events(returned)}, c.blockOperands(at)...)
	if len(c.args) > at+2 {
		locals, size := c.constant(at+2), c.SizeType()
		diag.Limit(c.Pos, "the number of a block's parameters", uint64(locals), spirv.MaxParameters)
		for i := range locals {
			args = append(args, c.Index(size, c.args[at+3], c.Int(size, int64(i))))
		}
	}
	return c.Do(spirv.OpEnqueueKernel, c.result, args...)
}
