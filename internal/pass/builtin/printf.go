package builtin

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (c *call) printf() ir.Value {
	if c.T.IsVulkan() {
		return c.debugPrintf()
	}
	for i, arg := range c.args {
		switch t := c.argType(i); {
		case c.Kind(t) == ir.KindPointer:
			c.args[i] = c.View(c.withoutUSM(c.printfString(arg, i == 0)), ir.I8)
		case c.Info(t).Traits&^(ir.HasLongVector|ir.HasHalf) != 0 || c.Info(t).IsAggregate():
			return 0
		}
	}
	return c.Do(spirv.CLPrintf, c.result, c.args...)
}

// printfString is a pointer to the same text in the constant address space, where printf wants it, if that can be had.
func (c *call) printfString(pointer ir.Value, isFormat bool) ir.Value {
	base := c.Underlying(pointer)
	if c.Space(c.TypeOf(base)) == target.Constant {
		return base
	}
	if c.T.Allows(spirv.EXT_relaxed_printf_string_address_space) || !isFormat {
		return pointer
	}
	if g := c.GlobalOf(base); g != nil && g.Constant && g.Init != 0 && c.Const(g.Init).Holds == 0 && c.Info(g.Type).Elem == ir.I8 {
		copied := c.NewGlobal("", target.Constant)
		copied.Type, copied.Init, copied.Constant, copied.Linkage = g.Type, g.Init, true, ir.Private
		return copied.Value
	}
	return pointer
}
