package builtin

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// pipe is the functions that clang calls for OpenCL C's pipes. They end in a packet's size and alignment.
func pipe(name string) recipe {
	if name == "is_valid_reserve_id" {
		return recipe{"i:h", func(c *call) ir.Value { return c.Fit(c.Do(spirv.OpIsValidReserveId, ir.I1, c.args...), c.result) }}
	}
	if !cutFront(&name, "__") {
		return recipe{}
	}
	transfer := func(signature ir.Signature, op spirv.Op) recipe {
		return recipe{signature, func(c *call) ir.Value {
			at := len(c.args) - 3
			c.args[at] = c.View(c.Cast(ir.AddrSpaceCast, c.args[at], c.Pointer(target.Generic)), ir.I8)
			if op.Info().HasResult() {
				return c.Do(op, c.result, c.args...)
			}
			// A transfer that waits cannot fail.
			if done := c.Do(op, ir.Void, c.args...); c.result == ir.Void {
				return done
			}
			return c.Zero(c.result)
		}}
	}
	switch name {
	case "read_pipe_2":
		return transfer("w:hpww", spirv.OpReadPipe)
	case "write_pipe_2":
		return transfer("w:hpww", spirv.OpWritePipe)
	case "read_pipe_2_bl":
		return transfer("?:hpww", spirv.OpReadPipeBlockingALTERA)
	case "write_pipe_2_bl":
		return transfer("?:hpww", spirv.OpWritePipeBlockingALTERA)
	case "read_pipe_4":
		return transfer("w:hhwpww", spirv.OpReservedReadPipe)
	case "write_pipe_4":
		return transfer("w:hhwpww", spirv.OpReservedWritePipe)
	case "get_pipe_num_packets_ro", "get_pipe_num_packets_wo":
		return direct("w:hww", spirv.OpGetNumPipePackets)
	case "get_pipe_max_packets_ro", "get_pipe_max_packets_wo":
		return direct("w:hww", spirv.OpGetMaxPipePackets)
	}
	first, scope := spirv.OpGroupReserveReadPipePackets, uint32(spirv.ScopeSubgroup)
	if cutFront(&name, "work_group_") {
		scope = spirv.ScopeWorkgroup
	} else if !cutFront(&name, "sub_group_") {
		first = spirv.OpReserveReadPipePackets
	}
	// The instructions are numbered in this order, with a scope and without.
	i := slices.Index([]string{"reserve_read_pipe", "reserve_write_pipe", "commit_read_pipe", "commit_write_pipe"}, name)
	if i < 0 {
		return recipe{}
	}
	return recipe{[...]ir.Signature{"h:hwww", "v:hhww"}[i/2], func(c *call) ir.Value {
		if first != spirv.OpReserveReadPipePackets {
			c.args = slices.Insert(c.args, 0, c.Word(scope))
		}
		return c.Do(first+spirv.Op(i), c.result, c.args...)
	}}
}

// runtimeFunction is the other helpers that clang calls.
func runtimeFunction(name string) recipe {
	switch name {
	case "__translate_sampler_initializer":
		return recipe{"h:w", (*call).samplerConstant}
	case "__to_global", "__to_local", "__to_private":
		return recipe{"p:p", func(c *call) ir.Value { return c.castExplicitly(c.args[0], c.result) }}
	case "__hlsl_wave_get_lane_index":
		return builtInRecipe(spirv.BuiltInSubgroupLocalInvocationId)
	}
	if cutFront(&name, "__builtin_spirv_") {
		return narrowConversion(name)
	}
	return recipe{}
}

// castExplicitly gives null for a pointer that is not into the address space of t.
func (l Lowerer) castExplicitly(pointer ir.Value, t ir.Type) ir.Value {
	if space := l.Space(t); space == target.Constant || space > target.Local {
		return 0
	}
	storage, _ := l.T.OfBuiltins().Storage(l.Space(t))
	generic := l.Cast(ir.AddrSpaceCast, pointer, l.Pointer(target.Generic))
	return l.Pure(spirv.OpGenericCastToPtrExplicit, t, generic, l.Word(uint32(storage)))
}
