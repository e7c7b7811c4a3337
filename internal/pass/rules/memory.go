package rules

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func physical(c *Checker) {
	c.require(c.t.IsPhysical(), "pointers that are addresses, which a shader does not have")
}

func loads(c *Checker)  { c.accesses(0, spirv.AccessMakePointerAvailable) }
func stores(c *Checker) { c.accesses(0, spirv.AccessMakePointerVisible) }

// accesses checks the memory operands of an access through argument i.
func (c *Checker) accesses(i int, forbidden uint32) {
	const (
		coherent = spirv.AccessMakePointerAvailable | spirv.AccessMakePointerVisible
		aliasing = spirv.AccessAliasScopeINTELMask | spirv.AccessNoAliasINTELMask
	)
	if c.op == spirv.OpPredicatedLoadINTEL || c.op == spirv.OpPredicatedStoreINTEL {
		forbidden |= spirv.AccessVolatile
	}
	if space := c.x.Space(c.typeAt(i)); !c.t.VulkanModel || space != target.StorageBuffer && space != target.Local && space != target.Uniform {
		forbidden |= coherent | spirv.AccessNonPrivatePointer
	}
	for _, at := range c.masks {
		mask := c.literal(at)
		c.requireAt(at, mask&(forbidden|aliasing) == 0 && (mask&coherent == 0 || mask&spirv.AccessNonPrivatePointer != 0), "a set of memory operands that this access can have")
		if mask&spirv.AccessAligned != 0 {
			c.requireAt(at+1, isPowerOfTwo(uint64(c.literal(at+1))), "a power of two")
		}
	}
}

func copies(c *Checker) {
	physical(c)
	c.accesses(0, 0)
	c.require(len(c.masks) < 2 || c.t.Version >= 4, "SPIR-V 1.4 for two sets of memory operands")
	if c.op == spirv.OpCopyMemorySized {
		bytes, known := c.x.Signed(c.args[2])
		c.requireAt(2, !known || bytes > 0, "more than zero")
	}
}

func chains(c *Checker) {
	c.requireAt(resultAt, c.x.Space(c.result()) == c.x.Space(c.typeAt(0)), "in the address space of the base")
}

func atomically(c *Checker) {
	x, at := c.x, resultAt
	if c.op == spirv.OpAtomicStore {
		at = 3
	}
	t := c.typeAt(at)
	halves := x.Scalar(t) == ir.Half && (x.Lanes(t) == 2 || x.Lanes(t) == 4) && c.op != spirv.OpAtomicLoad && c.op != spirv.OpAtomicStore
	c.requireAt(at, t.IsNumber() && t != ir.I8 || halves, "a number of 16, 32 or 64 bits")
}

func loadsMatrix(c *Checker) {
	loads(c)
	c.placesMatrix(1)
}

func storesMatrix(c *Checker) {
	stores(c)
	c.placesMatrix(2)
}

// placesMatrix checks the layout at argument i, and the stride after it.
func (c *Checker) placesMatrix(i int) {
	const columnMajor = 1
	layout, known := c.number(i)
	c.require(!known || layout > columnMajor || len(c.args) > i+1, "a stride for a layout in rows or columns")
}

func gathers(c *Checker) {
	data, pointers, mask := resultAt, 0, 2
	if c.op == spirv.OpMaskedScatterINTEL {
		data, pointers, mask = 0, 1, 3
	}
	lanes := c.x.Lanes(c.typeAt(data))
	c.check(data, vector)
	c.requireAt(pointers, c.x.ScalarKind(c.typeAt(pointers)) == ir.KindPointer && c.x.Lanes(c.typeAt(pointers)) == lanes, "a pointer for each lane")
	c.requireAt(mask, c.x.Lanes(c.typeAt(mask)) == lanes, "a bool for each lane")
}

func prints(c *Checker) {
	c.requireAt(0, c.x.Space(c.typeAt(0)) <= target.HostOnly, "a pointer to a kernel's memory")
}
