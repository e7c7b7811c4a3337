package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// TakesResource reports whether an llvm.spv intrinsic is about a shader's resources or specialization
// constants, which LowerIntrinsic knows nothing of.
func TakesResource(id ir.Intrinsic) bool {
	return strings.HasPrefix(id.String(), "spv.resource.") || id.String() == "spv.named.boolean.spec.constant"
}

// intrinsicCall is one call of an llvm.spv intrinsic, whose types fit its signature.
type intrinsicCall struct {
	Lowerer
	name   string // after "llvm.spv."
	result ir.Type
	args   []ir.Value
}

// LowerIntrinsic writes the code for a call of an llvm.spv intrinsic. That code has no intrinsics.
func (l Lowerer) LowerIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	c := intrinsicCall{l, strings.TrimPrefix(id.String(), "spv."), t, slices.Clone(args)}
	written := len(l.F.Insts)
	for _, family := range [...]func(*intrinsicCall) ir.Value{(*intrinsicCall).identity, (*intrinsicCall).arithmetic,
		(*intrinsicCall).geometry, (*intrinsicCall).bitOperation, (*intrinsicCall).wave, (*intrinsicCall).fragment, (*intrinsicCall).memory} {
		if result := family(&c); result != 0 {
			if broken := l.brokenSince(written); broken != "" {
				l.misfit("llvm.spv."+c.name, t, args, broken)
			}
			return result
		}
	}
	c.refuse("with these types")
	return 0
}

func (c *intrinsicCall) refuse(where string) {
	diag.Refuse(c.Pos, "llvm.spv.%s has no form in SPIR-V %s", c.name, where)
}

var identities = [...]struct {
	name       string
	which      spirv.BuiltIn
	kernelOnly bool
}{
	{"thread.id", spirv.BuiltInGlobalInvocationId, false}, {"group.id", spirv.BuiltInWorkgroupId, false},
	{"thread.id.in.group", spirv.BuiltInLocalInvocationId, false}, {"workgroup.size", spirv.BuiltInWorkgroupSize, false},
	{"num.workgroups", spirv.BuiltInNumWorkgroups, false}, {"global.size", spirv.BuiltInGlobalSize, true},
	{"global.offset", spirv.BuiltInGlobalOffset, true}, {"flattened.thread.id.in.group", spirv.BuiltInLocalInvocationIndex, false},
	{"subgroup.size", spirv.BuiltInSubgroupSize, false}, {"wave.get.lane.count", spirv.BuiltInSubgroupSize, false},
	{"subgroup.max.size", spirv.BuiltInSubgroupMaxSize, true}, {"num.subgroups", spirv.BuiltInNumSubgroups, false},
	{"subgroup.id", spirv.BuiltInSubgroupId, false}, {"subgroup.local.invocation.id", spirv.BuiltInSubgroupLocalInvocationId, false},
}

// identity is an invocation's place in the dispatch.
func (c *intrinsicCall) identity() ir.Value {
	for _, known := range &identities {
		if known.name != c.name {
			continue
		}
		if known.kernelOnly && c.T.FromHLSL() {
			c.refuse("for a shader")
		}
		t := c.BuiltInType(known.which, c.result)
		if len(c.args) == 0 {
			return c.Fit(c.ReadBuiltIn(known.which, t), c.result)
		}
		return c.Fit(c.builtInLane(known.which, t, c.args[0]), c.result)
	}
	return 0
}

var derivatives = [...]namedOp{{"ddx", spirv.OpDPdx}, {"ddy", spirv.OpDPdy}, {"fwidth", spirv.OpFwidth},
	{"ddx.fine", spirv.OpDPdxFine}, {"ddy.fine", spirv.OpDPdyFine}, {"fwidth.fine", spirv.OpFwidthFine},
	{"ddx.coarse", spirv.OpDPdxCoarse}, {"ddy.coarse", spirv.OpDPdyCoarse}, {"fwidth.coarse", spirv.OpFwidthCoarse}} // from OpDPdx on

// fragment is what only a pixel shader can do.
func (c *intrinsicCall) fragment() ir.Value {
	derivative := slices.IndexFunc(derivatives[:], func(d namedOp) bool { return d.name == c.name })
	if derivative < 0 && c.name != "discard" {
		return 0
	}
	if c.T.IsOpenCL() {
		c.refuse("for a kernel")
	}
	if derivative >= 0 {
		// Vulkan takes derivatives of 32 bits only.
		return c.inFloat(derivatives[derivative].op)
	}
	if c.T.Has(spirv.CapDemoteToHelperInvocation) {
		return c.Do(spirv.OpDemoteToHelperInvocation, ir.Void)
	}
	kill := c.Do(spirv.OpKill, ir.Void)
	c.Stop(ir.Unreachable)
	return kill
}

func (c *intrinsicCall) inFloat(op spirv.Op) ir.Value {
	if c.Scalar(c.result) == ir.Double {
		c.refuse("for double")
	}
	return c.Fit(c.Apply(op, c.Like(c.result, ir.Float), c.Fit(c.args[0], ir.Float)), c.result)
}

// interlocked has the names of the operations after "interlocked.", by ir.RMW.
var interlocked = [...]string{ir.RMWXchg: "exchange", ir.RMWAdd: "add", ir.RMWAnd: "and", ir.RMWOr: "or", ir.RMWXor: "xor",
	ir.RMWMax: "smax", ir.RMWMin: "smin", ir.RMWUMax: "umax", ir.RMWUMin: "umin"}

// memory is the barriers, the interlocked operations and the casts of pointers.
func (c *intrinsicCall) memory() ir.Value {
	name := c.name
	if cutFront(&name, "interlocked.") && c.Lanes(c.result) == 0 && ir.StandardWidth(c.Bits(c.result)) {
		in := ir.Inst{Op: ir.AtomicRMW, Type: c.result, Align: ir.AlignOf(c.StoreSize(c.result)), Order: ir.Monotonic, Scope: spirv.ScopeDevice}
		if c.Space(c.TypeOf(c.args[0])) == target.Local {
			in.Scope = spirv.ScopeWorkgroup
		}
		if rmw := slices.Index(interlocked[:], name); rmw >= 0 {
			in.SetRMW(ir.RMW(rmw))
			return c.Emit(in, c.args...)
		}
		in.Op, in.Type = ir.CmpXchg, c.Struct(false, c.result, ir.I1)
		in.SetFailureOrder(ir.Monotonic)
		return c.Member(c.Emit(in, c.args...), 0)
	}
	if name == "generic.cast.to.ptr.explicit" {
		space := c.Space(c.result)
		if c.T.FromHLSL() || c.Space(c.TypeOf(c.args[0])) != target.Generic || space != target.Private && space != target.Global && space != target.Local {
			return 0
		}
		class, _ := c.T.Storage(space)
		return c.Pure(spirv.OpGenericCastToPtrExplicit, c.result, c.args[0], c.Word(uint32(class)))
	}
	waits := cut(&name, ".with.group.sync")
	if !cut(&name, ".memory.barrier") {
		return 0
	}
	scope, semantics := uint32(spirv.ScopeDevice), uint32(spirv.SemanticsAcquireRelease)
	switch {
	case name == "group":
		scope = spirv.ScopeWorkgroup
	case c.T.IsVulkan():
		semantics |= spirv.SemanticsUniformMemory | spirv.SemanticsImageMemory
	default:
		semantics |= spirv.SemanticsCrossWorkgroupMemory | spirv.SemanticsImageMemory
	}
	if name != "device" {
		semantics |= spirv.SemanticsWorkgroupMemory
	}
	if waits {
		return c.Do(spirv.OpControlBarrier, ir.Void, c.Word(spirv.ScopeWorkgroup), c.Word(scope), c.Word(semantics))
	}
	return c.Do(spirv.OpMemoryBarrier, ir.Void, c.Word(scope), c.Word(semantics))
}
