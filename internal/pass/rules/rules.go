// Package rules knows what SPIR-V's instructions ask of their operands and results, which the grammar does not say.
//
// The grammar tells which operands are scopes, semantics, literals and masks, and those have one rule for all
// instructions. The table has a need for the result and for each other operand, and a function for what relates them.
package rules

import (
	"fmt"
	"math/bits"
	"sort"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// rule is for a run of opcodes; last is zero if there is just one.
type rule struct {
	first, last spirv.Op
	// needs are the result's, then the operands'. The last holds for any further operand.
	needs needs
	also  func(*Checker)
}

func ruleOf(op spirv.Op) *rule {
	i := sort.Search(len(table), func(i int) bool { return max(table[i].first, table[i].last) >= op })
	if i == len(table) || table[i].first > op {
		return nil
	}
	return &table[i]
}

// Knows reports whether the table has the instruction.
func Knows(op spirv.Op) bool { return ruleOf(op) != nil }

// Checker checks instructions on one goroutine.
type Checker struct {
	x *ir.Interner
	t *target.Target

	// The instruction being checked.
	f    *ir.Func
	op   spirv.Op
	args []ir.Value
	// types are the result's and the arguments', so argument i has types[i+1].
	types []ir.Type
	// masks are the arguments that are masks, which their parameters follow.
	masks  []int
	broken string
}

func New(x *ir.Interner, t *target.Target) *Checker { return &Checker{x: x, t: t} }

// Broken says which rule an instruction in f breaks. It is empty if it keeps all, or if the table lacks it.
func (c *Checker) Broken(f *ir.Func, op spirv.Op, result ir.Type, args []ir.Value) string {
	r := ruleOf(op)
	if r == nil {
		return ""
	}
	c.f, c.op, c.args, c.broken = f, op, args, ""
	c.types, c.masks = append(c.types[:0], c.signless(result)), c.masks[:0]
	for _, arg := range args {
		c.types = append(c.types, c.signless(c.x.TypeIn(f, arg)))
	}
	c.lookIntoMatrices()
	c.check(resultAt, r.needs[0])
	c.walk(r.needs)
	if c.broken == "" && r.also != nil {
		r.also(c)
	}
	return c.broken
}

// resultAt stands for the result where an argument's index is asked for.
const resultAt = -1

func (c *Checker) typeAt(i int) ir.Type { return c.types[i+1] }
func (c *Checker) result() ir.Type      { return c.types[0] }

// require notes that the instruction needs something that it lacks, unless an earlier rule is broken.
func (c *Checker) require(holds bool, what string) {
	if !holds && c.broken == "" {
		c.broken = fmt.Sprintf("%v needs %s", c.op, what)
	}
}

// requireAt is require for one argument, or the result.
func (c *Checker) requireAt(i int, holds bool, what string) {
	switch {
	case holds || c.broken != "":
	case i == resultAt:
		c.broken = fmt.Sprintf("the result of %v must be %s", c.op, what)
	default:
		c.broken = fmt.Sprintf("operand %d of %v must be %s", i+1, c.op, what)
	}
}

func (c *Checker) check(i int, n need) { c.requireAt(i, c.meets(i, n), descriptions[n]) }

// number is the value of argument i, if it is a constant.
func (c *Checker) number(i int) (uint64, bool) { return c.x.Unsigned(c.args[i]) }

// literal is the value of an argument that is known to be a constant.
func (c *Checker) literal(i int) uint32 {
	n, _ := c.number(i)
	return uint32(n)
}

// walk checks each argument by the kind that the grammar gives it, and their number.
func (c *Checker) walk(needs needs) {
	info := c.op.Info()
	c.require(c.t.Suits(&info.Needs) || c.op.IsKernelArithmetic(), "a capability that this environment does not have")
	cursor, next, parameters := spirv.Walk(operandsOf(info)), 1, 0
	for i := 0; i < len(c.args) && c.broken == ""; i++ {
		kind, isParameter := cursor.Next(), parameters > 0
		parameters = max(0, parameters-1)
		switch {
		case kind == 0:
			c.require(false, "fewer operands")
		case kind == spirv.KindIdScope || kind == spirv.KindIdMemorySemantics:
			c.check(i, word)
		case kind.Category() != spirv.CategoryId:
			parameters += c.checkLiteral(i, kind, &cursor)
		case !isParameter:
			c.check(i, needs[min(next, len(needs)-1)])
			next++
		}
	}
	c.require(cursor.Complete(), "more operands")
}

// operandsOf is the grammar's, but for the instructions whose arguments emit turns into others.
func operandsOf(info *spirv.Instruction) []spirv.Operand {
	switch info.Op {
	case spirv.OpSpecConstant: // its id and its default
		return []spirv.Operand{{Kind: spirv.KindLiteralInteger}, {Kind: spirv.KindIdRef}}
	case spirv.OpAbortKHR: // the message, without its type
		return info.Arguments()[1:]
	}
	return info.Arguments()
}

// checkLiteral returns the number of parameters that the argument brings.
func (c *Checker) checkLiteral(i int, kind spirv.Kind, cursor *spirv.Cursor) (parameters int) {
	n, known := c.number(i)
	c.requireAt(i, known && n < 1<<32, "a constant of 32 bits")
	if !kind.IsEnum() || c.broken != "" {
		return 0
	}
	if kind.Category() == spirv.CategoryBitEnum {
		c.masks = append(c.masks, i)
	}
	suits := true
	known = kind.Each(uint32(n), func(e *spirv.Enumerant) {
		cursor.Expect(e)
		parameters, suits = parameters+len(e.Parameters), suits && c.t.Suits(&e.Needs)
	})
	if !known || !suits {
		c.requireAt(i, false, "a value of "+kind.String()+" that this environment has")
	}
	return parameters
}

// mask is the value and the place of the first mask. An instruction without one has a zero after its last argument.
func (c *Checker) mask() (value uint32, at int) {
	if len(c.masks) == 0 {
		return 0, len(c.args)
	}
	return c.literal(c.masks[0]), c.masks[0]
}

// signless is the integer type that a shader's signed texel holds, and any other type itself.
func (c *Checker) signless(t ir.Type) ir.Type {
	if c.t.IsVulkan() && c.x.IsTarget(t, abi.SignedType) && len(c.x.Info(t).Fields) == 1 {
		return c.x.Info(t).Fields[0]
	}
	return t
}

// lookIntoMatrices puts components in the place of cooperative matrices, for an instruction that works on each.
// Floats of 8 bits, which the IR holds as bytes, count as floats.
func (c *Checker) lookIntoMatrices() {
	if !c.op.TakesCooperativeMatrices() {
		return
	}
	var shape *ir.TypeInfo
	for i, t := range c.types {
		encoded := c.x.IsTarget(t, abi.EncodedType) && len(c.x.Info(t).Fields) == 1
		if encoded {
			t = c.x.Info(t).Fields[0]
		}
		m, isMatrix := c.matrixOf(t)
		if i == 0 && isMatrix {
			shape = c.x.Info(t)
		}
		c.require(isMatrix == (shape != nil) && (!isMatrix || [4]uint32(shape.Ints) == [4]uint32(c.x.Info(t).Ints)),
			"cooperative matrices of one scope, size and use, or none")
		if isMatrix {
			t = m.component
		}
		if encoded && c.op != spirv.OpBitcast {
			t = c.x.Like(t, ir.Double) // which no conversion of them has on its other side
		}
		c.types[i] = t
	}
}

func isPowerOfTwo(n uint64) bool { return bits.OnesCount64(n) == 1 }
