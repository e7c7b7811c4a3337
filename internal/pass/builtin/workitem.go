package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func workItem(name string) recipe {
	if cutFront(&name, "get_") {
		for _, f := range &abi.WorkItemFunctions {
			if f.Name == name {
				return builtInRecipe(f.BuiltIn)
			}
		}
	}
	return recipe{}
}

func builtInRecipe(which spirv.BuiltIn) recipe {
	return recipe{"?:.", func(c *call) ir.Value {
		t := c.BuiltInType(which, c.result)
		switch {
		case len(c.args) == 1 && c.Lanes(t) > 0 && c.Kind(c.result) == ir.KindInt && c.Kind(c.argType(0)) == ir.KindInt:
			return c.Fit(c.builtInLane(which, t, c.args[0]), c.result)
		case len(c.args) > 0 || c.result == ir.Void:
			return 0
		case t == c.result:
			return c.ReadBuiltIn(which, t)
		case c.Lanes(t) == c.Lanes(c.result) && c.ScalarKind(c.result) == ir.KindInt:
			return c.Fit(c.ReadBuiltIn(which, t), c.result)
		}
		return 0
	}}
}

// BuiltInType is abi's for the target.
func (l Lowerer) BuiltInType(which spirv.BuiltIn, declared ir.Type) ir.Type {
	return abi.BuiltInType(l.Interner, l.T.Environment, which, declared)
}

// ReadBuiltIn is the value of a built-in variable of type t.
func (l Lowerer) ReadBuiltIn(which spirv.BuiltIn, t ir.Type) ir.Value {
	if !l.T.FromHLSL() && !which.InKernels() {
		diag.Refuse(l.Pos, "the built-in %v is for shaders, and has no form in a kernel", which)
	}
	if which != spirv.BuiltInWorkgroupSize || !l.T.FromHLSL() {
		return l.BuiltIn(which, t)
	}
	// In Vulkan it is a constant of the entry point, into which its readers have been inlined.
	size := abi.GroupSize(l.F)
	return l.Join(t, l.Word(size[0]), l.Word(size[1]), l.Word(size[2]))
}

// builtInLane gives, past the last dimension, 1 for a size and 0 for anything else.
func (l Lowerer) builtInLane(which spirv.BuiltIn, t ir.Type, index ir.Value) ir.Value {
	beyond := l.Zero(l.Scalar(t))
	if name := which.String(); strings.HasSuffix(name, "Size") || strings.HasPrefix(name, "Num") {
		beyond = l.Int(l.Scalar(t), 1)
	}
	inside := l.Test(ir.ULT, index, int64(l.Lanes(t)))
	if l.IsZero(inside) {
		return beyond
	}
	return l.Select(inside, l.Lane(l.ReadBuiltIn(which, t), l.Select(inside, index, l.Zero(l.TypeOf(index)))), beyond)
}
