package pipeline

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/amdhsa"
	"github.com/llspv/llspv/internal/pass/devirtualize"
	"github.com/llspv/llspv/internal/pass/inline"
	"github.com/llspv/llspv/internal/pass/pointee"
	"github.com/llspv/llspv/internal/pass/registers"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// This file has the passes for what particular front ends write.

func isForAMD(c *compilation) bool  { return c.t.AMD && c.t.IsPhysical() }
func callsLibc(c *compilation) bool { return c.libc != nil }
func writesDebug200(c *compilation) bool {
	return c.t.Debug == target.DebugNonSemantic200 && c.t.IsOpenCL()
}
func hasRegisters(c *compilation) bool { return needsRelocation(c) && registers.Needed(c.m) }

// devirtualizes is true where the bodies come together anyway. A skeleton does not show whether the pass has work, so
// a module that streams goes without, and is compiled once more if it turns out to have function pointers.
func devirtualizes(c *compilation) bool {
	return c.t.DeviceAddresses || isPhysical(c) && !c.t.Has(spirv.CapFunctionPointersINTEL) && (!streams(c) || c.linker != nil || c.hasFunctionPointers)
}

// needsDevirtualizing reports whether a compile has failed for want of that pass.
func (c *compilation) needsDevirtualizing() bool {
	return c.out != nil && c.out.LackedFunctionPointers() && isPhysical(c) && !devirtualizes(c)
}

func followAMD(c *compilation, w *worker) {
	amdhsa.Run(w.Builder, c.t)
	c.countFuncs()
}

func devirtualizeCalls(c *compilation, w *worker) {
	var structors []*ir.Func
	for _, sequence := range c.legal.Sequences {
		structors = append(structors, sequence.Funcs...)
	}
	devirtualize.Run(w.Builder, c.t, c.legal.IsBuiltin, structors)
	c.countFuncs()
}

func keepInRegisters(c *compilation, w *worker) {
	registers.Run(w.Builder, c.t)
	c.countFuncs()
}

func expandLibc(c *compilation, w *worker, f *ir.Func) { c.libc.Expand(w.Builder, f) }

func flattenScopes(_ *compilation, w *worker, f *ir.Func) { inline.FlattenScopes(w.Interner, f) }

// countFuncs follows a pass that may have added functions, before any has been summarized.
func (c *compilation) countFuncs() {
	if isPhysical(c) {
		c.summaries = make([]pointee.Summary, len(c.m.Funcs))
	}
}
