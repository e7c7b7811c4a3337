package pipeline

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// A kernel module's function is written early, in the run of passes that legalizes it, if its pointees depend on nothing
// that is still to come. Its body then never leaves the worker's buffers. Which functions those are depends on timing,
// but what is written for them does not. Whatever goes wrong here makes the compile start over without the shortcut,
// so that the error does not depend on timing either.

func emitsEarly(c *compilation) bool       { return c.early }
func emitsAsRead(c *compilation) bool      { return c.early && streams(c) && !devirtualizes(c) }
func emitsAsLegalized(c *compilation) bool { return c.early && !emitsAsRead(c) }

func (c *compilation) mayEmitEarly() bool {
	// A trap changes all functions that lead to it.
	isTrap := func(f *ir.Func) bool { return f.Intrinsic == ir.Trap || f.Intrinsic == ir.UBSanTrap }
	return isPhysical(c) && !c.mustWait && c.PrintAfter == nil && !c.VerifyEach && c.libc == nil && !slices.ContainsFunc(c.m.Funcs, isTrap)
}

func emitIfSolved(c *compilation, w *worker, f *ir.Func) {
	switch {
	case !w.solved:
	case c.pruner.MayDrop(f):
		c.summaries[f.Index] = c.summaries[f.Index].Keep()
	default:
		if err := diag.Catch(func() { emitBody(c, w, f) }); err != nil {
			c.regretEmittingEarly(err)
		}
	}
}

func (c *compilation) regretEmittingEarly(err *diag.Error) {
	c.regrets.Store(true)
	err.Raise()
}
