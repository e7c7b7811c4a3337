package abi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// Param is what a mangling says of a parameter that its IR type does not.
type Param struct {
	// Scalar, Lanes and Class describe the parameter or, under Pointers levels of pointer, its pointee.
	// With neither a Scalar nor a Class, that is void.
	Scalar   ir.Type
	Lanes    int
	Class    string
	Pointers int
	Unsigned bool
	// Qualifiers and Space are those of the innermost pointee. The pointers above it lie in OuterSpace.
	Qualifiers        Qualifiers
	Space, OuterSpace uint32
}

type Qualifiers uint8

// The first three are in the order of qualifierCodes.
const (
	Restrict Qualifiers = 1 << iota
	Volatile
	Const
	Atomic
)

const qualifierCodes = "rVK"

// PointerIn is a pointer to p in an address space.
func (p Param) PointerIn(space uint32, q Qualifiers) Param {
	p = p.qualified(space, q)
	p.Pointers++
	return p
}

func (p Param) qualified(space uint32, q Qualifiers) Param {
	if p.Pointers > 0 {
		p.OuterSpace = space
	} else {
		p.Space, p.Qualifiers = space, p.Qualifiers|q
	}
	return p
}

func (p Param) hasPlainPointee() bool {
	if p.Pointers > 1 {
		return p.OuterSpace == 0
	}
	return p.Space == 0 && p.Qualifiers&^Atomic == 0
}

// Pointee is what a pointer points to, without its qualifiers.
func (p Param) Pointee() Param {
	p.Pointers--
	if p.Pointers == 0 {
		p.Space, p.Qualifiers = 0, 0
	}
	if p.Pointers <= 1 {
		p.OuterSpace = 0
	}
	return p
}

// ParamOf is how SPIR-V friendly IR mangles a type. Integers are signed.
func ParamOf(m *ir.Module, t ir.Type) Param {
	switch info := m.Info(t); info.Kind {
	case ir.KindVoid:
		return Param{}
	case ir.KindFunc:
		return Param{Class: blockPointer}
	case ir.KindInt, ir.KindFloat:
		if t != ir.I1 && !t.IsNumber() {
			return Param{Class: m.TypeName(t)}
		}
		return Param{Scalar: t, Unsigned: t == ir.I1}
	case ir.KindVector:
		p := ParamOf(m, info.Elem)
		p.Lanes = int(info.Len)
		return p
	case ir.KindPointer:
		return ParamOf(m, m.Pointee(t)).PointerIn(info.Space, 0)
	case ir.KindArray:
		return ParamOf(m, info.Elem).PointerIn(0, 0)
	case ir.KindTarget:
		return Param{Class: handleClass(m, info)}.PointerIn(HandleSpace(info.Name), 0)
	default:
		return Param{Class: cmp.Or(strings.ReplaceAll(strings.TrimPrefix(info.Name, "struct."), ".", "_"), "struct")}
	}
}

// blockPointer is the Class of a function that is passed, which is mangled as a block without parameters.
const blockPointer = "U13block_pointerFvvE"

// handleClass is the inverse of HandleOfMangled.
func handleClass(m *ir.Module, info *ir.TypeInfo) string {
	name := "__spirv_" + strings.TrimPrefix(info.Name, TypePrefix)
	if len(info.Fields)+len(info.Ints) > 0 {
		name += "_"
	}
	for _, t := range info.Fields {
		name += "_" + ScalarName(m, t, t != ir.I32)
	}
	for _, n := range info.Ints {
		name += "_" + strconv.FormatUint(uint64(n), 10)
	}
	return name
}

// HandleSpace is the address space of the pointer that stands for a target type where there are none.
func HandleSpace(name string) uint32 {
	const private, global, constant = 0, 1, 2
	switch {
	case name == SamplerType:
		return constant
	case name == EventType, name == DeviceEventType, name == QueueType, name == ReserveIDType, strings.HasPrefix(name, TypePrefix+"Avc"):
		return private
	}
	return global
}

// Mangle is the name that clang gives an overloaded function of OpenCL C.
func Mangle(name string, params ...Param) string { return mangle(name, params, true) }

// MangleFriendly is Mangle for SPIR-V friendly IR, where as in C++ the private space is no qualifier.
func MangleFriendly(name string, params ...Param) string { return mangle(name, params, false) }

func mangle(name string, params []Param, countsPrivate bool) string {
	m := mangler{out: make([]byte, 0, 96), countsPrivate: countsPrivate}
	m.out = appendSourceName(append(m.out, "_Z"...), name)
	for _, p := range params {
		m.typ(p)
	}
	if len(params) == 0 {
		m.out = append(m.out, 'v')
	}
	return string(m.out)
}

type mangler struct {
	out           []byte
	seen          []component
	countsPrivate bool
}

// component is a type that a later one may refer to.
type component struct {
	Param
	// inSpace tells an object in the private space, whose qualifier has no letters, from its plain type.
	inSpace bool
}

func appendSourceName(out []byte, name string) []byte {
	return append(strconv.AppendInt(out, int64(len(name)), 10), name...)
}

// substitute refers to c if it has been written before, and otherwise has write do so.
func (m *mangler) substitute(c component, write func()) {
	index := slices.Index(m.seen, c)
	if index < 0 {
		write()
		m.seen = append(m.seen, c)
		return
	}
	m.out = append(m.out, 'S')
	if index > 0 {
		m.out = append(m.out, strings.ToUpper(strconv.FormatInt(int64(index-1), 36))...)
	}
	m.out = append(m.out, '_')
}

func (m *mangler) typ(p Param) {
	if p.Pointers == 0 && p.Qualifiers&Atomic == 0 && p.Lanes == 0 && p.Class == "" {
		m.out = append(m.out, scalarCode(p)...)
		return
	}
	m.substitute(component{Param: p}, func() {
		switch {
		case p.Pointers > 0 && !m.countsPrivate && p.hasPlainPointee():
			m.out = append(m.out, 'P')
			m.pointee(p)
		case p.Pointers > 0:
			m.out = append(m.out, 'P')
			m.substitute(component{p, true}, func() { m.pointee(p) })
		case p.Qualifiers&Atomic != 0:
			m.out, p.Qualifiers = append(m.out, "U7_Atomic"...), 0
			m.typ(p)
		case p.Lanes > 0:
			m.out = append(strconv.AppendInt(append(m.out, "Dv"...), int64(p.Lanes), 10), '_')
			p.Lanes = 0
			m.typ(p)
		case p.Class == blockPointer:
			m.out = append(m.out, blockPointer...)
		default:
			m.out = appendSourceName(m.out, p.Class)
		}
	})
}

func (m *mangler) pointee(pointer Param) {
	p, space, qualifiers := pointer.Pointee(), pointer.OuterSpace, Qualifiers(0)
	if p.Pointers == 0 {
		space, qualifiers = pointer.Space, pointer.Qualifiers
		p.Qualifiers = qualifiers & Atomic
	}
	if space != 0 {
		m.out = appendSourceName(append(m.out, 'U'), "AS"+strconv.FormatUint(uint64(space), 10))
	}
	for bit := range len(qualifierCodes) {
		if qualifiers&(1<<bit) != 0 {
			m.out = append(m.out, qualifierCodes[bit])
		}
	}
	m.typ(p)
}

func scalarCode(p Param) string {
	for _, scalar := range &scalarCodes {
		if scalar.t == p.Scalar && (scalar.unsigned == p.Unsigned || !p.Scalar.IsStandardInt()) {
			return scalar.code
		}
	}
	return "v"
}
