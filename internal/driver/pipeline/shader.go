package pipeline

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/inline"
	"github.com/llspv/llspv/internal/pass/logical"
	"github.com/llspv/llspv/internal/pass/structure"
	"github.com/llspv/llspv/internal/spv/emit"
)

func shaderStages() []stage {
	return slices.Concat(readStages, inlineStages, legalStages(), logicalStages, emitStages)
}

// inlineStages bring pointers and handles into registers, as far as that can be done.
var inlineStages = []stage{
	{name: "inline", module: func(c *compilation) { inline.Module(c.workers[0].Builder, c.t.Library) }},
	{name: "localize", module: func(c *compilation) { logical.Localize(c.workers[0].Builder, c.t) }},
	bodyStage("promote", inline.Promote),
}

var logicalStages = []stage{
	{name: "logical", module: func(c *compilation) {
		w := c.workers[0]
		c.typed = true
		logical.Run(w.Builder, c.t, w.legalizer.Unshared)
		emit.CheckStages(w.Interner)
	}},
	bodyStage("structure", structure.Run), // the last to edit blocks: a later edit would break its merges
}

func bodyStage(name string, pass func(*ir.Builder, *ir.Func)) stage {
	return stage{name: name, function: func(_ *compilation, w *worker, f *ir.Func) {
		if f.Defined {
			pass(w.Builder, f)
		}
	}}
}
