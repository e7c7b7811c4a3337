package raise

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// groupFunctions take the instruction's operands after its scope.
var groupFunctions = [...]struct {
	op          spirv.Op
	signature   ir.Signature
	name, signs string
}{
	{spirv.OpGroupAll, "b:wb", "all", "s"},
	{spirv.OpGroupAny, "b:wb", "any", "s"},
	{spirv.OpGroupNonUniformElect, "b:w", "elect", "s"},
	{spirv.OpGroupNonUniformAll, "b:wb", "non_uniform_all", "s"},
	{spirv.OpGroupNonUniformAny, "b:wb", "non_uniform_any", "s"},
	{spirv.OpGroupNonUniformAllEqual, "b:wN", "non_uniform_all_equal", "s"},
	{spirv.OpGroupNonUniformBroadcast, "N:wNi", "non_uniform_broadcast", "u"},
	{spirv.OpGroupNonUniformBroadcastFirst, "N:wN", "broadcast_first", "u"},
	{spirv.OpGroupNonUniformBallot, "VI:wb", "ballot", "s"},
	{spirv.OpGroupNonUniformInverseBallot, "b:wVI", "inverse_ballot", "u"},
	{spirv.OpGroupNonUniformBallotBitExtract, "b:wVIi", "ballot_bit_extract", "u"},
	{spirv.OpGroupNonUniformBallotFindLSB, "w:wVI", "ballot_find_lsb", "u"},
	{spirv.OpGroupNonUniformBallotFindMSB, "w:wVI", "ballot_find_msb", "u"},
	{spirv.OpGroupNonUniformShuffle, "N:wNi", "shuffle", "su"},
	{spirv.OpGroupNonUniformShuffleXor, "N:wNi", "shuffle_xor", "su"},
	{spirv.OpGroupNonUniformShuffleUp, "N:wNi", "shuffle_up", "su"},
	{spirv.OpGroupNonUniformShuffleDown, "N:wNi", "shuffle_down", "su"},
}

// inGroup calls a function of the instruction's group. Truth values are ints there, and all after the first value are 32 bits wide.
func (c *call) inGroup(name, signs string, values ...ir.Value) ir.Value {
	group := c.groupOf(c.args[0])
	if group == "" || group != "sub_group_" && strings.Contains(c.op.String(), "NonUniform") {
		return 0
	}
	for i, v := range values {
		if c.ScalarKind(c.TypeOf(v)) != ir.KindInt && i > 0 {
			return 0
		}
		if i > 0 || c.Scalar(c.TypeOf(v)) == ir.I1 {
			values[i] = c.Fit(v, ir.I32)
		}
	}
	if c.Scalar(c.result) == ir.I1 {
		return c.truth(c.overload(convergent, group+name, c.Like(c.result, ir.I32), c.each(signs, values...)...))
	}
	return c.overload(convergent, group+name, c.result, c.each(signs, values...)...)
}

func group(op spirv.Op) recipe {
	for _, f := range &groupFunctions {
		if f.op == op {
			return recipe{f.signature, func(c *call) ir.Value { return c.inGroup(f.name, f.signs, c.args[1:]...) }}
		}
	}
	switch op {
	case spirv.OpGroupBroadcast:
		return recipe{"N:wNx", func(c *call) ir.Value {
			if c.groupOf(c.args[0]) != "work_group_" {
				return c.inGroup("broadcast", "u", c.args[1:]...)
			}
			ids := c.Members(c.Fit(c.args[2], c.SizeType()))
			return c.overload(convergent, "work_group_broadcast", c.result, c.each("u", append(c.args[1:2:2], ids...)...)...)
		}}
	case spirv.OpGroupNonUniformRotateKHR:
		return recipe{"N:wNi.", func(c *call) ir.Value {
			return c.inGroup(pick(len(c.args) > 3, "clustered_rotate", "rotate"), "ssu", c.args[1:]...)
		}}
	case spirv.OpGroupNonUniformBallotBitCount:
		return recipe{"w:w#wVI", func(c *call) ir.Value {
			operation, _ := c.Unsigned(c.args[1])
			if operation > spirv.GroupExclusiveScan {
				return 0
			}
			return c.inGroup("ballot_"+[...]string{"bit_count", "inclusive_scan", "exclusive_scan"}[operation], "u", c.args[2])
		}}
	}
	return reduction(op)
}

// reduction has the instructions that take a group operation. Their names say what they compute.
func reduction(op spirv.Op) recipe {
	name, isGroup := strings.CutPrefix(strings.TrimSuffix(op.String(), "KHR"), "OpGroup")
	name, nonUniform := strings.CutPrefix(name, "NonUniform")
	signs := pick(strings.HasPrefix(name, "U"), "u", "su")
	switch {
	case !isGroup:
		return recipe{}
	case strings.HasPrefix(name, "Bitwise"), strings.HasPrefix(name, "Logical"):
		name = snake(strings.TrimPrefix(name, "Bitwise"))
	case len(name) == len("IAdd") && strings.Contains("Add Mul Min Max", name[1:]):
		name = snake(name[1:])
	default:
		return recipe{}
	}
	return recipe{"N:w#wN.", func(c *call) ir.Value {
		operation, _ := c.Unsigned(c.args[1])
		switch {
		case operation == spirv.GroupClusteredReduce && len(c.args) == 4:
			return c.inGroup("clustered_reduce_"+name, signs, c.args[2:]...)
		case operation > spirv.GroupExclusiveScan:
			return 0
		}
		kind := [...]string{"reduce_", "scan_inclusive_", "scan_exclusive_"}[operation]
		return c.inGroup(pick(nonUniform, "non_uniform_", "")+kind+name, signs, c.args[2])
	}}
}

// intel is cl_intel_subgroups with its kin, and cl_intel_bfloat16_conversions.
func intel(op spirv.Op) recipe {
	const prefix = "intel_sub_group_"
	shuffle := func(signature ir.Signature, name, signs string) recipe {
		return recipe{signature, func(c *call) ir.Value {
			return c.overload(convergent, prefix+name, c.result, c.each(signs, c.args...)...)
		}}
	}
	// A block's name ends in the type that it moves. Only the oldest functions leave out _ui.
	block := func(signature ir.Signature, name string, data int, operands func(c *call, lane ir.Type) []operand) recipe {
		return recipe{signature, func(c *call) ir.Value {
			t := c.result
			if t == ir.Void {
				t = c.TypeOf(c.args[data])
			}
			if !c.hasType(t) {
				return 0
			}
			lane := c.Scalar(t)
			suffix := pick(lane == ir.I32 && !strings.HasPrefix(name, "media"), "", "_"+abi.ScalarName(c.Module, lane, false)[:2])
			return c.overload(convergent, prefix+name+suffix+c.width(t), c.result, operands(c, lane)...)
		}}
	}
	inImage := func(c *call, _ ir.Type) []operand { return c.each("ssu", c.args...) }
	inMedia := func(c *call, _ ir.Type) []operand { return append(c.each("sssu", c.args[1:]...), c.signed(c.args[0])) }
	switch op {
	case spirv.OpSubgroupShuffleINTEL:
		return shuffle("N:Nw", "shuffle", "su")
	case spirv.OpSubgroupShuffleXorINTEL:
		return shuffle("N:Nw", "shuffle_xor", "su")
	case spirv.OpSubgroupShuffleDownINTEL:
		return shuffle("N:NNw", "shuffle_down", "ssu")
	case spirv.OpSubgroupShuffleUpINTEL:
		return shuffle("N:NNw", "shuffle_up", "ssu")
	case spirv.OpSubgroupBlockReadINTEL:
		return block("I:p", "block_read", 0, func(c *call, lane ir.Type) []operand { return []operand{c.pointerTo(c.args[0], lane, true, abi.Const)} })
	case spirv.OpSubgroupBlockWriteINTEL:
		return block("v:pI", "block_write", 1, func(c *call, lane ir.Type) []operand {
			return []operand{c.pointerTo(c.args[0], lane, true, 0), c.unsigned(c.args[1])}
		})
	case spirv.OpSubgroupImageBlockReadINTEL:
		return block("I:hx", "block_read", 0, inImage)
	case spirv.OpSubgroupImageBlockWriteINTEL:
		return block("v:hxI", "block_write", 2, inImage)
	case spirv.OpSubgroupImageMediaBlockReadINTEL:
		return block("I:hxww", "media_block_read", 0, inMedia)
	case spirv.OpSubgroupImageMediaBlockWriteINTEL:
		return block("v:hxwwI", "media_block_write", 4, inMedia)
	case spirv.OpSubgroupBlockPrefetchINTEL:
		return recipe{"v:p#w.", func(c *call) ir.Value {
			bytes, _ := c.Unsigned(c.args[1])
			if bytes == 0 || bytes > 64 || bytes&(bytes-1) != 0 {
				return 0
			}
			size := min(bytes, 8)
			lane := c.IntType(8 * uint32(size))
			name := prefix + "block_prefetch_" + abi.ScalarName(c.Module, lane, false)[:2] + pick(bytes > size, strconv.FormatUint(bytes/size, 10), "")
			return c.overload(convergent, name, ir.Void, c.pointerTo(c.args[0], lane, true, abi.Const))
		}}
	case spirv.OpConvertFToBF16INTEL:
		return recipe{"J:F", func(c *call) ir.Value {
			return c.overload(pure, "intel_convert_bfloat16"+c.width(c.result)+"_as_ushort"+c.width(c.result), c.result, c.signed(c.args[0]))
		}}
	case spirv.OpConvertBF16ToFINTEL:
		return recipe{"F:J", func(c *call) ir.Value {
			return c.overload(pure, "intel_convert_as_bfloat16"+c.width(c.result)+"_float"+c.width(c.result), c.result, c.unsigned(c.args[0]))
		}}
	}
	return recipe{}
}
