package builtin

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// groupForms are the instructions of a reduction or scan: for floats, signed and unsigned integers.
type groupForms [3]spirv.Op

func same(op spirv.Op) groupForms { return groupForms{0, op, op} }

var groupOperations = [...]struct {
	name                string
	uniform, nonUniform groupForms
}{
	{"add", groupForms{spirv.OpGroupFAdd, spirv.OpGroupIAdd, spirv.OpGroupIAdd},
		groupForms{spirv.OpGroupNonUniformFAdd, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformIAdd}},
	{"mul", groupForms{spirv.OpGroupFMulKHR, spirv.OpGroupIMulKHR, spirv.OpGroupIMulKHR},
		groupForms{spirv.OpGroupNonUniformFMul, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformIMul}},
	{"min", groupForms{spirv.OpGroupFMin, spirv.OpGroupSMin, spirv.OpGroupUMin},
		groupForms{spirv.OpGroupNonUniformFMin, spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformUMin}},
	{"max", groupForms{spirv.OpGroupFMax, spirv.OpGroupSMax, spirv.OpGroupUMax},
		groupForms{spirv.OpGroupNonUniformFMax, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformUMax}},
	{"and", same(spirv.OpGroupBitwiseAndKHR), same(spirv.OpGroupNonUniformBitwiseAnd)},
	{"or", same(spirv.OpGroupBitwiseOrKHR), same(spirv.OpGroupNonUniformBitwiseOr)},
	{"xor", same(spirv.OpGroupBitwiseXorKHR), same(spirv.OpGroupNonUniformBitwiseXor)},
	{"logical_and", same(spirv.OpGroupLogicalAndKHR), same(spirv.OpGroupNonUniformLogicalAnd)},
	{"logical_or", same(spirv.OpGroupLogicalOrKHR), same(spirv.OpGroupNonUniformLogicalOr)},
	{"logical_xor", same(spirv.OpGroupLogicalXorKHR), same(spirv.OpGroupNonUniformLogicalXor)},
}

// groupFunctions take a scope, then a group operation if they have one, then the call's arguments.
var groupFunctions = [...]struct {
	name      string
	signature ir.Signature
	op        spirv.Op
	operation uint32 // plus one
	// takesBool and givesBool are where OpenCL C has an int for a truth value.
	takesBool, givesBool bool
}{
	{"all", "w:w", spirv.OpGroupAll, 0, true, true},
	{"any", "w:w", spirv.OpGroupAny, 0, true, true},
	{"elect", "w:", spirv.OpGroupNonUniformElect, 0, false, true},
	{"non_uniform_all", "w:w", spirv.OpGroupNonUniformAll, 0, true, true},
	{"non_uniform_any", "w:w", spirv.OpGroupNonUniformAny, 0, true, true},
	{"non_uniform_all_equal", "w:N", spirv.OpGroupNonUniformAllEqual, 0, false, true},
	{"non_uniform_broadcast", "N:Nw", spirv.OpGroupNonUniformBroadcast, 0, false, false},
	{"broadcast_first", "N:N", spirv.OpGroupNonUniformBroadcastFirst, 0, false, false},
	{"ballot", "VI:w", spirv.OpGroupNonUniformBallot, 0, true, false},
	{"inverse_ballot", "w:VI", spirv.OpGroupNonUniformInverseBallot, 0, false, true},
	{"ballot_bit_extract", "w:VIw", spirv.OpGroupNonUniformBallotBitExtract, 0, false, true},
	{"ballot_bit_count", "w:VI", spirv.OpGroupNonUniformBallotBitCount, spirv.GroupReduce + 1, false, false},
	{"ballot_inclusive_scan", "w:VI", spirv.OpGroupNonUniformBallotBitCount, spirv.GroupInclusiveScan + 1, false, false},
	{"ballot_exclusive_scan", "w:VI", spirv.OpGroupNonUniformBallotBitCount, spirv.GroupExclusiveScan + 1, false, false},
	{"ballot_find_lsb", "w:VI", spirv.OpGroupNonUniformBallotFindLSB, 0, false, false},
	{"ballot_find_msb", "w:VI", spirv.OpGroupNonUniformBallotFindMSB, 0, false, false},
	{"shuffle", "N:Nw", spirv.OpGroupNonUniformShuffle, 0, false, false},
	{"shuffle_xor", "N:Nw", spirv.OpGroupNonUniformShuffleXor, 0, false, false},
	{"shuffle_up", "N:Nw", spirv.OpGroupNonUniformShuffleUp, 0, false, false},
	{"shuffle_down", "N:Nw", spirv.OpGroupNonUniformShuffleDown, 0, false, false},
	{"rotate", "N:Nw", spirv.OpGroupNonUniformRotateKHR, 0, false, false},
	{"clustered_rotate", "N:Nww", spirv.OpGroupNonUniformRotateKHR, 0, false, false},
}

// group is the work-group and sub-group functions.
func group(name string) recipe {
	scope, intel := uint32(spirv.ScopeSubgroup), cutFront(&name, "intel_")
	if cutFront(&name, "work_group_") {
		scope = spirv.ScopeWorkgroup
	} else if !cutFront(&name, "sub_group_") {
		return recipe{}
	}
	if name == "broadcast" {
		return recipe{"N:Ni.", func(c *call) ir.Value { return c.broadcast(scope) }}
	}
	for _, f := range &groupFunctions {
		if f.name != name || intel || scope == spirv.ScopeWorkgroup && f.op != spirv.OpGroupAll && f.op != spirv.OpGroupAny {
			continue
		}
		return recipe{f.signature, func(c *call) ir.Value {
			front := []ir.Value{c.Word(scope)}
			if f.operation != 0 {
				front = append(front, c.Word(f.operation-1))
			}
			if name == "clustered_rotate" {
				c.constant(2)
			}
			return c.groupCall(c.underCeiling(f.op), front, f.takesBool, f.givesBool)
		}}
	}
	return groupReduction(name, scope)
}

// underCeiling is op or its older form. Before 1.5 a broadcast takes only a constant, and a shuffle does the same.
func (c *call) underCeiling(op spirv.Op) spirv.Op {
	if op == spirv.OpGroupNonUniformBroadcast && c.T.Ceiling < 5 && len(c.args) > 0 && !c.IsKnown(c.args[len(c.args)-1]) {
		return spirv.OpGroupNonUniformShuffle
	}
	return op
}

func (c *call) groupCall(op spirv.Op, front []ir.Value, takesBool, givesBool bool) ir.Value {
	op = c.inShader(op, front[0])
	if takesBool {
		c.args[0] = c.asBool(c.args[0])
	}
	if givesBool {
		return c.Fit(c.Do(op, c.Like(c.result, ir.I1), append(front, c.args...)...), c.result)
	}
	return c.Do(op, c.result, append(front, c.args...)...)
}

func groupReduction(name string, scope uint32) recipe {
	nonUniform, signature := cutFront(&name, "non_uniform_"), ir.Signature("N:N")
	var operation uint32
	switch {
	case cutFront(&name, "reduce_"):
		operation = spirv.GroupReduce
	case cutFront(&name, "scan_inclusive_"):
		operation = spirv.GroupInclusiveScan
	case cutFront(&name, "scan_exclusive_"):
		operation = spirv.GroupExclusiveScan
	case cutFront(&name, "clustered_reduce_"):
		operation, nonUniform, signature = spirv.GroupClusteredReduce, true, "N:Nw"
	default:
		return recipe{}
	}
	for _, known := range &groupOperations {
		if known.name != name {
			continue
		}
		forms, logical := known.uniform, strings.HasPrefix(name, "logical_")
		if nonUniform {
			forms = known.nonUniform
		}
		return recipe{signature, func(c *call) ir.Value {
			if operation == spirv.GroupClusteredReduce {
				c.constant(1)
			}
			if op := byType(c, 0, forms[0], forms[1], forms[2]); op != 0 {
				return c.groupCall(op, []ir.Value{c.Word(scope), c.Word(operation)}, logical, logical)
			}
			return 0
		}}
	}
	return recipe{}
}

func (c *call) broadcast(scope uint32) ir.Value {
	ids := c.args[1:]
	for i := range ids {
		if c.TypeOf(ids[i]) != c.argType(1) || i > 2 {
			return 0
		}
	}
	return c.Do(c.inShader(spirv.OpGroupBroadcast, c.Word(scope)), c.result, c.Word(scope), c.args[0], c.Join(c.vectorOf(len(ids), c.argType(1)), ids...))
}

// inShader is op, or what a shader has in its place for a subgroup.
func (c *call) inShader(op spirv.Op, scope ir.Value) spirv.Op {
	if c.T.FromHLSL() && scope == c.Word(spirv.ScopeSubgroup) {
		return cmp.Or(op.NonUniformForm(), op)
	}
	return op
}
