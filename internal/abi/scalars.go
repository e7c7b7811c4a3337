package abi

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// ScalarNamed is a type of OpenCL C, or zero.
func ScalarNamed(name string) (t ir.Type, signed bool) {
	switch strings.TrimPrefix(name, "u") {
	case "char", "schar":
		t = ir.I8
	case "short":
		t = ir.I16
	case "int":
		t = ir.I32
	case "long":
		t = ir.I64
	default:
		return map[string]ir.Type{"void": ir.Void, "bool": ir.I1, "half": ir.Half, "bfloat16": ir.BFloat, "float": ir.Float, "double": ir.Double}[name], false
	}
	return t, name[0] != 'u'
}

// TypeNamed is a scalar or vector type of OpenCL C, such as uint4, or zero.
func TypeNamed(x *ir.Interner, name string) (t ir.Type, signed bool) {
	base := strings.TrimRight(name, "0123456789")
	lanes := 0
	if base != name {
		lanes, _ = strconv.Atoi(name[len(base):])
	}
	t, signed = ScalarNamed(base)
	if t == 0 || t == ir.Void || base != name && !ir.StandardLanes(lanes) {
		return 0, false
	}
	if lanes > 0 {
		t = x.Vector(uint64(lanes), t)
	}
	return t, signed
}

// ScalarName is the inverse of ScalarNamed. A type that OpenCL C lacks keeps LLVM's name.
func ScalarName(m *ir.Module, t ir.Type, signed bool) string {
	switch {
	case t == ir.I1:
		return "bool"
	case t == ir.BFloat:
		return "bfloat16"
	case !t.IsStandardInt():
		return m.TypeName(t)
	}
	name := [...]string{"uchar", "ushort", "uint", "ulong"}[t-ir.I8]
	if signed {
		return name[1:]
	}
	return name
}

// TypeName is the inverse of TypeNamed.
func TypeName(m *ir.Module, t ir.Type, signed bool) string {
	name := ScalarName(m, m.Scalar(t), signed)
	if lanes := m.Lanes(t); lanes > 0 {
		name += strconv.Itoa(lanes)
	}
	return name
}
