package rules

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func lanewise(c *Checker) {
	for i := range c.args {
		c.requireAt(i, c.x.Lanes(c.typeAt(i)) == c.x.Lanes(c.result()), "of as many lanes as the result")
	}
}

func resizes(c *Checker) {
	lanewise(c)
	c.requireAt(0, c.typeAt(0) != c.result(), "of another type than the result")
}

func onVector(c *Checker) { c.check(0, vector) }

func ofLaneType(c *Checker) {
	c.requireAt(resultAt, c.result() == c.x.Scalar(c.typeAt(0)), "of the type of the vector's lanes")
}

func keepsBits(c *Checker) {
	x, to, from := c.x, c.result(), c.typeAt(0)
	c.require(!x.Info(to).IsAggregate() && !x.Info(from).IsAggregate() && x.TotalBits(to) == x.TotalBits(from), "scalars or vectors of as many bits")
	if x.ScalarKind(to) == ir.KindPointer || x.ScalarKind(from) == ir.KindPointer {
		c.require(x.Lanes(to) == 0 && x.Lanes(from) == 0 && x.Kind(to) != ir.KindFloat && x.Kind(from) != ir.KindFloat,
			"a pointer or an integer on the other side of a pointer")
	}
}

func givesPair(c *Checker) {
	pair := c.x.Info(c.result())
	c.requireAt(resultAt, pair.Kind == ir.KindStruct && len(pair.Fields) == 2 && pair.Fields[0] == c.typeAt(0) && pair.Fields[1] == c.typeAt(0),
		"a struct of two members of the operands' type")
}

func onBits(c *Checker) {
	c.requireAt(0, c.x.Lanes(c.typeAt(0)) == c.x.Lanes(c.result()), "of as many lanes as the result")
	if c.t.IsVulkan() {
		c.check(0, words)
	}
}

func expects(c *Checker) {
	c.requireAt(resultAt, c.x.ScalarKind(c.result()) == ir.KindInt, "an integer, a bool, or a vector of them")
}

func dots(c *Checker) {
	operands, bits := 2, c.x.Bits(c.typeAt(0))
	if c.op.IsAccumulatingDot() {
		operands++
	}
	if c.x.Lanes(c.typeAt(0)) == 0 {
		c.check(0, word)
		operands, bits = operands+1, 8
	}
	c.require(len(c.args) == operands, "a packed format for scalars, and none for vectors")
	c.requireAt(resultAt, c.x.Bits(c.result()) >= bits, "at least as wide as a lane")
}

func dotsHalves(c *Checker) {
	c.requireAt(0, c.typeAt(0) == c.x.Vector(2, ir.Half), "<2 x half>")
	c.requireAt(resultAt, c.result() == ir.Float && c.op == spirv.OpFDot2MixAcc32VALVE || c.result() == ir.Half && c.op == spirv.OpFDot2MixAcc16VALVE,
		"as wide as its name says")
}

func holdsBFloat(c *Checker) {
	lanewise(c)
	c.require(c.x.Scalar(c.result()) == ir.I16 || c.x.Scalar(c.typeAt(0)) == ir.I16, "an i16 for each bfloat")
}

func literalSampler(c *Checker) { c.requireAt(1, c.literal(1) <= 1, "0 or 1") }

func buildsRange(c *Checker) {
	x, sizes := c.x, c.x.Info(c.typeAt(0))
	c.requireAt(0, c.typeAt(0) == x.SizeType() || sizes.Kind == ir.KindArray && sizes.Elem == x.SizeType() && (sizes.Len == 2 || sizes.Len == 3),
		"a size, or an array of two or three")
	c.requireAt(resultAt, x.Kind(c.result()) == ir.KindStruct, "a struct")
}
