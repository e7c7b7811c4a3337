package rules

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The first operand of these instructions is the scope of the invocations that take part.

func (c *Checker) scopeIn(what string, allowed func(scope uint64) bool) {
	scope, known := c.number(0)
	c.requireAt(0, known && allowed(scope) || !known && c.t.IsOpenCL(), what)
}

func inGroup(c *Checker) {
	c.scopeIn("the scope of a workgroup or a subgroup", func(scope uint64) bool { return scope == spirv.ScopeWorkgroup || scope == spirv.ScopeSubgroup })
}

// waits lets a kernel name any scope, as SYCL's barrier of a whole device does.
func waits(c *Checker) {
	if c.t.IsVulkan() {
		inGroup(c)
	}
}

func inSubgroup(c *Checker) {
	c.scopeIn("the scope of a subgroup", func(scope uint64) bool { return scope == spirv.ScopeSubgroup })
}

func readsClock(c *Checker) {
	c.scopeIn("a scope that has a clock", func(scope uint64) bool {
		return scope == spirv.ScopeDevice || scope == spirv.ScopeSubgroup || scope == spirv.ScopeWorkgroup && c.t.IsOpenCL()
	})
	c.requireAt(resultAt, c.result() == ir.I64 || c.meets(resultAt, wordPair), "an i64 or <2 x i32>")
}

func broadcasts(c *Checker) {
	inGroup(c)
	c.requireAt(2, c.x.Lanes(c.typeAt(2)) <= 3, "of at most three lanes")
}

// reduces checks the group operation, and the operand that some bring.
func reduces(c *Checker) {
	const operationAt, lastAt = 1, 3
	if c.op.IsNonUniform() {
		inSubgroup(c)
	} else {
		inGroup(c)
	}
	switch operation := c.literal(operationAt); {
	case operation <= spirv.GroupExclusiveScan && len(c.args) == lastAt:
	case !c.op.IsNonUniformArithmetic():
		c.requireAt(operationAt, false, "a reduction or a scan")
	case len(c.args) == lastAt:
		c.require(false, "a cluster size or a ballot for this operation")
	case operation <= spirv.GroupClusteredReduce:
		c.check(lastAt, constant)
	default:
		c.check(lastAt, ballot)
	}
}

func rotates(c *Checker) {
	const clusterAt = 3
	if c.t.IsVulkan() {
		inSubgroup(c)
	}
	inGroup(c)
	if len(c.args) > clusterAt {
		c.check(clusterAt, constant)
		size, known := c.number(clusterAt)
		c.requireAt(clusterAt, !known || isPowerOfTwo(size), "a power of two")
	}
}

func inQuad(c *Checker) {
	const diagonal = 2
	inSubgroup(c)
	if c.op == spirv.OpGroupNonUniformQuadSwap {
		c.check(2, constant)
		c.requireAt(2, c.literal(2) <= diagonal, "0, 1 or 2")
	} else if c.t.Version < 5 {
		c.check(2, constant)
	}
}

func copiesInGroup(c *Checker) {
	inGroup(c)
	c.accesses(1, 0)
	to, _ := c.t.Storage(c.x.Space(c.typeAt(1)))
	from, _ := c.t.Storage(c.x.Space(c.typeAt(2)))
	c.require(to == spirv.StorageWorkgroup && from == spirv.StorageCrossWorkgroup || to == spirv.StorageCrossWorkgroup && from == spirv.StorageWorkgroup,
		"one pointer to local memory and one to global memory")
}
