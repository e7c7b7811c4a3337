package builtin

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// debugPrintf is a shader's printf, which a validation layer or a debugger carries out.
func (c *call) debugPrintf() ir.Value {
	base := c.Underlying(c.args[0])
	format, ok := c.CString(base)
	if !ok || !c.GlobalOf(base).Constant {
		diag.Refuse(c.Pos, "the format of a shader's printf must be a constant string")
	}
	operands := []ir.Value{c.MetaString(format).Value()}
	for _, arg := range c.args[1:] {
		// C passes a float as a double, which is a feature of a device.
		if c.Def(arg, ir.FPExt) != nil {
			c.Mark(arg, ir.Scaffold)
			arg = c.Fit(c.F.Operands(arg)[0], ir.Float)
		}
		t := c.TypeOf(arg)
		if c.Scalar(t) == ir.I1 {
			arg = c.Fit(arg, ir.I32)
		} else if !c.Scalar(t).IsNumber() || c.Scalar(t) == ir.BFloat || !c.T.PlainLanes(c.Lanes(t)) {
			diag.Refuse(c.Pos, "a shader's printf takes numbers and their vectors, and not %s", c.TypeName(t))
		}
		operands = append(operands, arg)
	}
	c.Do(spirv.DebugPrintf, ir.Void, operands...)
	return c.Zero(c.result)
}

// DebugBreak stops a shader in a debugger, where the target has non-semantic instructions.
func (l Lowerer) DebugBreak() {
	if l.T.IsVulkan() && (l.T.Allows(spirv.KHR_non_semantic_info) || l.T.Version >= 6) {
		l.Do(spirv.DebugBreak, ir.Void)
	}
}
