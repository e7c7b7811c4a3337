package rules

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

func (c *Checker) isComposite(t ir.Type) bool {
	return c.x.Info(t).IsAggregate() || c.x.Kind(t) == ir.KindVector
}

// ofMembers wants one operand for each member of the result.
func ofMembers(c *Checker) {
	info := c.x.Info(c.result())
	c.requireAt(resultAt, c.isComposite(c.result()), "a vector, an array or a struct")
	c.require(info.Count() == uint64(len(c.args)), "an operand for each member of the result")
	for i := 0; i < len(c.args) && c.broken == ""; i++ {
		c.requireAt(i, c.typeAt(i) == info.Member(uint64(i)), "of the type of that member of the result")
	}
}

func constructs(c *Checker) {
	m, isMatrix := c.matrixOf(c.result())
	switch {
	case isMatrix:
		c.require(len(c.args) == 1 && c.typeAt(0) == m.component, "one operand, of the type of the matrix's components")
	case c.x.Kind(c.result()) == ir.KindVector:
		lanes := 0
		for i := range c.args {
			c.requireAt(i, c.x.Scalar(c.typeAt(i)) == c.x.Scalar(c.result()), "a lane or a part of the result")
			lanes += max(1, c.x.Lanes(c.typeAt(i)))
		}
		c.require(lanes == c.x.Lanes(c.result()) && len(c.args) > 1, "two or more operands with as many lanes as the result")
	default:
		ofMembers(c)
	}
}

func replicates(c *Checker) {
	info := c.x.Info(c.result())
	members := info.Fields
	if info.Elem != 0 {
		members = []ir.Type{info.Elem}
	}
	c.requireAt(resultAt, (c.isComposite(c.result()) || c.meets(resultAt, matrix)) && len(members) > 0 &&
		!slices.ContainsFunc(members, func(t ir.Type) bool { return t != c.typeAt(0) }), "made of the operand's type alone")
}

func shuffles(c *Checker) {
	const undefined = 1<<32 - 1
	x, lane := c.x, c.x.Scalar(c.result())
	c.require(x.Scalar(c.typeAt(0)) == lane && x.Scalar(c.typeAt(1)) == lane, "vectors of one type of lane")
	c.require(len(c.args) == 2+x.Lanes(c.result()), "an index for each lane of the result")
	for i := 2; i < len(c.args); i++ {
		c.requireAt(i, c.literal(i) < uint32(x.Lanes(c.typeAt(0))+x.Lanes(c.typeAt(1))) || c.literal(i) == undefined, "the index of a lane")
	}
}

func extracts(c *Checker) {
	c.requireAt(resultAt, c.result() == c.member(0), "of the member's type")
}

func inserts(c *Checker) { c.requireAt(0, c.typeAt(0) == c.member(1), "of the member's type") }

// member is the type that the indices after argument i lead to in it.
func (c *Checker) member(i int) ir.Type {
	t := c.typeAt(i)
	c.require(len(c.args) > i+1, "an index")
	for i++; i < len(c.args) && c.broken == ""; i++ {
		m, isMatrix := c.matrixOf(t)
		switch info, index := c.x.Info(t), uint64(c.literal(i)); {
		case isMatrix:
			t = m.component
		case c.isComposite(t) && index < info.Count():
			t = info.Member(index)
		default:
			c.requireAt(i, false, "the index of a member")
		}
	}
	return t
}

func matchesLogically(c *Checker) {
	c.requireAt(0, c.typeAt(0) != c.result() && c.isAlike(c.typeAt(0), c.result()), "of another type than the result, with the same members")
}

// isAlike compares the members one level down. Deeper types that differ only in a name would take time that is not linear.
func (c *Checker) isAlike(a, b ir.Type) bool {
	s, t := c.x.Info(a), c.x.Info(b)
	if s.Kind == ir.KindArray {
		return t.Kind == ir.KindArray && s.Len == t.Len && c.isAlike(s.Elem, t.Elem)
	}
	return s.Kind == ir.KindStruct && t.Kind == ir.KindStruct && s.Name != t.Name && slices.Equal(s.Fields, t.Fields)
}

// cooperative describes a cooperative matrix.
type cooperative struct {
	component                 ir.Type
	scope, rows, columns, use uint32
}

// The uses of a cooperative matrix.
const useA, useB, useAccumulator = 0, 1, 2

func (c *Checker) matrixOf(t ir.Type) (cooperative, bool) {
	info := c.x.Info(t)
	if !c.x.IsTarget(t, abi.CooperativeMatrixType) || len(info.Fields) != 1 || len(info.Ints) != 4 || c.x.Lanes(info.Fields[0]) > 0 {
		return cooperative{}, false
	}
	return cooperative{info.Fields[0], info.Ints[0], info.Ints[1], info.Ints[2], info.Ints[3]}, true
}

func scalesMatrix(c *Checker) {
	m, _ := c.matrixOf(c.result())
	c.requireAt(1, c.typeAt(1) == m.component, "of the type of the matrix's components")
}

func multipliesMatrices(c *Checker) {
	var m [4]cooperative
	for i := range m {
		m[i], _ = c.matrixOf(c.types[i])
		c.require(m[i].scope == m[0].scope, "matrices of one scope")
	}
	result, a, b, sum := m[0], m[1], m[2], m[3]
	c.require(a.use == useA && b.use == useB && sum.use == useAccumulator && result.use == useAccumulator, "an A, a B and an accumulator, and gives an accumulator")
	c.require(a.rows == sum.rows && a.columns == b.rows && b.columns == sum.columns && result.rows == sum.rows && result.columns == sum.columns,
		"matrices of M by K, K by N and M by N, and gives one of M by N")
}
