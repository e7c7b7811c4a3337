// Package spirv knows SPIR-V: its grammar, what each instruction needs, how a module
// is put together from parts written in parallel, and its text form.
package spirv

//go:generate go run ./gen

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/llspv/llspv/internal/base/byname"
)

// Version is the minor number of SPIR-V 1.x.
type Version uint8

const (
	Latest Version = 6
	Never  Version = 255 // in no version's core
)

func (v Version) String() string { return fmt.Sprintf("1.%d", uint8(v)) }

type (
	Capability    uint32
	StorageClass  uint32
	Decoration    uint32
	BuiltIn       uint32
	ExecutionMode uint32
)

func (c Capability) String() string { return KindCapability.NameOf(uint32(c)) }
func (b BuiltIn) String() string    { return KindBuiltIn.NameOf(uint32(b)) }

// Set is an instruction set: the core, or an extended one.
type Set uint8

const (
	Core Set = iota
	OpenCLStd
	GLSLStd
	ShaderDebugInfo
	OpenCLDebugInfo
	AuxData
	debugPrintfSet
	debugBreakSet
	// ShaderDebugInfo200 has no grammar. It keeps the numbers of ShaderDebugInfo, and adds instructions and operands.
	ShaderDebugInfo200
	ClspvReflection
)

// Each of these sets has one instruction.
const (
	DebugPrintf = Op(debugPrintfSet)<<16 + 1
	DebugBreak  = Op(debugBreakSet)<<16 + 1
)

var setNames = [...]string{"", "OpenCL.std", "GLSL.std.450", "NonSemantic.Shader.DebugInfo.100",
	"OpenCL.DebugInfo.100", "NonSemantic.AuxData", "NonSemantic.DebugPrintf", "NonSemantic.DebugBreak",
	"NonSemantic.Shader.DebugInfo.200", "NonSemantic.ClspvReflection.5"}

// IsNonSemantic reports whether a driver may ignore the set's instructions.
func (s Set) IsNonSemantic() bool { return strings.HasPrefix(setNames[s], "NonSemantic.") }

func (s Set) String() string { return setNames[s] }

// Op is an instruction of any set: the set is above the 16 bits of the opcode.
type Op uint32

func (op Op) Set() Set       { return Set(op >> 16) }
func (op Op) Number() uint32 { return uint32(op & 0xFFFF) }

// In is the instruction with op's number in another set.
func (op Op) In(set Set) Op { return Op(set)<<16 | op&0xFFFF }

// Info is the grammar's entry, or nil if it has none.
func (op Op) Info() *Instruction {
	if int(op.Set()) >= len(instructions) {
		return nil
	}
	table := instructions[op.Set()]
	i := sort.Search(len(table), func(i int) bool { return table[i].Op >= op })
	if i == len(table) || table[i].Op != op {
		return nil
	}
	return &table[i]
}

// Arguments are those of op's entry, or none if it has no entry.
func (op Op) Arguments() []Operand {
	if info := op.Info(); info != nil {
		return info.Arguments()
	}
	return nil
}

func (op Op) String() string {
	if info := op.Info(); info != nil {
		return info.Name
	}
	return fmt.Sprintf("opcode %d", op.Number())
}

// Lookup finds an instruction by its name or an alias. Core names are given without "Op".
func (s Set) Lookup(name string) *Instruction {
	if s == Core {
		name = "Op" + name
	}
	table := instructions[s]
	names := func(yield func(int, string) bool) {
		for i := range table {
			yield(i, table[i].Name)
			for _, alias := range table[i].Aliases {
				yield(i, alias)
			}
		}
	}
	if i := instructionNames[s].Find(name, names, func(i int) bool { return table[i].Name == name || slices.Contains(table[i].Aliases, name) }); i >= 0 {
		return &table[i]
	}
	return nil
}

var instructionNames [len(instructions)]byname.Index

// Needs is what must hold for an instruction or enumerant to be used.
type Needs struct {
	Since        Version
	RemovedIn    Version      // zero if it never was
	Capabilities []Capability // any one; for a capability, all those it implies
	Extensions   []Extension  // any one, before Since
}

// Class groups the instructions that get special treatment.
type Class uint8

const (
	ClassOrdinary Class = iota
	ClassType
	ClassConstant
	ClassAtomic
	ClassStructure // of the module or of a function
)

type Instruction struct {
	Op       Op
	Class    Class
	Name     string
	Aliases  []string
	Operands []Operand
	Needs    Needs
}

// HasResult reports whether the instruction has a type and a result, as every extended one does.
func (in *Instruction) HasResult() bool {
	return in.Op.Set() != Core || len(in.Operands) > 0 && in.Operands[0].Kind == KindIdResultType
}

// Arguments are the operands after the type and the result.
func (in *Instruction) Arguments() []Operand {
	rest := in.Operands
	for len(rest) > 0 && (rest[0].Kind == KindIdResultType || rest[0].Kind == KindIdResult) {
		rest = rest[1:]
	}
	return rest
}

type Operand struct {
	Kind  Kind
	Count Count
}

type Count uint8

const (
	One Count = iota
	Optional
	Many
)

// Kind is what an operand is: an id, a literal, or one of the enumerations.
type Kind uint8

type Category uint8

const (
	CategoryId Category = iota
	CategoryLiteral
	CategoryComposite
	CategoryValueEnum
	CategoryBitEnum
)

type KindInfo struct {
	Name       string
	Category   Category
	Enumerants []Enumerant // by rising value
}

type Enumerant struct {
	Value      uint32
	Name       string
	Aliases    []string
	Parameters []Operand
	Needs      Needs
}

func (k Kind) String() string     { return kinds[k].Name }
func (k Kind) Category() Category { return kinds[k].Category }
func (k Kind) IsEnum() bool       { return kinds[k].Category >= CategoryValueEnum }

// Enumerant is the entry for a value, or for one bit of a mask; nil if there is none.
func (k Kind) Enumerant(value uint32) *Enumerant {
	table := kinds[k].Enumerants
	i := sort.Search(len(table), func(i int) bool { return table[i].Value >= value })
	if i == len(table) || table[i].Value != value {
		return nil
	}
	return &table[i]
}

// Lookup finds an enumerant by its name or an alias.
func (k Kind) Lookup(name string) *Enumerant {
	table := kinds[k].Enumerants
	for i := range table {
		if table[i].Name == name || slices.Contains(table[i].Aliases, name) {
			return &table[i]
		}
	}
	return nil
}

func (k Kind) NameOf(value uint32) string {
	if e := k.Enumerant(value); e != nil {
		return e.Name
	}
	return fmt.Sprint(value)
}

// Each calls visit for the enumerant that value is or, for a mask, those of its bits.
// It reports false at one that the grammar lacks.
func (k Kind) Each(value uint32, visit func(*Enumerant)) bool {
	if k.Category() == CategoryValueEnum {
		e := k.Enumerant(value)
		if e != nil {
			visit(e)
		}
		return e != nil
	}
	for ; value != 0; value &= value - 1 {
		e := k.Enumerant(value & -value)
		if e == nil {
			return false
		}
		visit(e)
	}
	return true
}

// Cursor tells the kinds of an instruction's operands, one after another.
type Cursor struct {
	rest    []Operand
	pending []Operand // parameters of enumerants and halves of pairs, which come first
}

func Walk(operands []Operand) Cursor { return Cursor{rest: operands} }

// Next is the kind of the next operand, or zero if no more may follow.
func (c *Cursor) Next() Kind {
	from := &c.rest
	if len(c.pending) > 0 {
		from = &c.pending
	}
	if len(*from) == 0 {
		return 0
	}
	next := (*from)[0]
	if next.Count != Many {
		*from = (*from)[1:]
	}
	switch next.Kind {
	case KindPairLiteralIntegerIdRef:
		c.pending = oneID
		return KindLiteralInteger
	case KindPairIdRefLiteralInteger:
		c.pending = oneLiteral
		return KindIdRef
	case KindPairIdRefIdRef:
		c.pending = oneID
		return KindIdRef
	}
	return next.Kind
}

var (
	oneID      = []Operand{{KindIdRef, One}}
	oneLiteral = []Operand{{KindLiteralInteger, One}}
)

// Expect adds the parameters of the enumerant that the last operand was.
func (c *Cursor) Expect(e *Enumerant) { c.expect(e.Parameters) }

func (c *Cursor) expect(parameters []Operand) {
	if len(c.pending) == 0 {
		c.pending = parameters
	} else {
		c.pending = slices.Concat(c.pending, parameters)
	}
}

// Complete reports whether the instruction may end here.
func (c *Cursor) Complete() bool {
	return (len(c.pending) == 0 || c.pending[0].Count != One) && (len(c.rest) == 0 || c.rest[0].Count != One)
}
