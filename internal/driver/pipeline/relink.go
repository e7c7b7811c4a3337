package pipeline

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/lift"
	"github.com/llspv/llspv/internal/target"
)

// liftInput reads the skeleton of a SPIR-V module that is an input of Link.
func (c *compilation) liftInput(input []byte, origin ir.Origin) reader {
	options := c.liftOptions()
	options.Relinks, options.BuiltInGlobals = true, false
	c.crew[0].Pos = origin.Base
	lifted := lift.Read(c.crew[0].Interner, input, origin, options)
	c.lifted = append(c.lifted, lifted)
	return lifted
}

// adoptLifted lets the module have what its SPIR-V inputs have: their extensions and their form of debug information.
// If there are no other inputs, it gets the highest of their versions, and no rule of its own on contraction.
func (c *compilation) adoptLifted(inputs int) {
	lift.CheckSpecializations(&c.Lifting, c.lifted...)
	if len(c.lifted) == 0 {
		return
	}
	options := *c.Options
	c.Options = &options
	var version spirv.Version
	for _, input := range c.lifted {
		version = max(version, input.Version())
		for _, extension := range input.Extensions {
			c.Extensions.Adopt(extension)
		}
		if input.HasOpenCLDebugInfo && c.Debug == target.DebugIfAllowed {
			c.Debug = target.DebugOpenCL
		}
	}
	if len(c.lifted) < inputs {
		return
	}
	c.m.Triple = "spirv64v" + version.String()
	if c.lifted[0].PointerBits() == 32 {
		c.m.Triple = "spirv32v" + version.String()
	}
	if c.Contract != target.ContractOff {
		c.Contract = target.ContractFast
	}
}
