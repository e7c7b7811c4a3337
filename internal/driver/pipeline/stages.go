package pipeline

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/upgrade"
	"github.com/llspv/llspv/internal/pass/legalize"
	"github.com/llspv/llspv/internal/pass/pointee"
	"github.com/llspv/llspv/internal/spv/emit"
)

// PassNames are what PrintAfter takes.
func PassNames() (names []string) {
	for _, s := range slices.Concat(readStages, []stage{handlesStage(nil), relocateStage, globalsStage}, legalStages(), pointeeStages,
		shaderStages()) {
		if s.name != "" && !slices.Contains(names, s.name) {
			names = append(names, s.name)
		}
	}
	return names
}

// kernelStages has a stage for the whole module before legalization only if the module needs it.
func (c *compilation) kernelStages() []stage {
	var whole []stage
	if handles := upgrade.FindHandles(c.workers[0].Interner, c.legal.Builtins); handles != nil {
		whole = append(whole, handlesStage(handles))
	}
	if legalize.NeedsRelocation(c.m) {
		whole = append(whole, relocateStage)
	}
	c.summaries = make([]pointee.Summary, len(c.m.Funcs))
	if whole == nil {
		return slices.Concat([]stage{globalsStage}, readStages, legalStages(), pointeeStages, emitStages)
	}
	return slices.Concat(readStages, whole, []stage{globalsStage}, legalStages(), pointeeStages, emitStages)
}

// readPass gives IR that may be invalid by the input's fault.
const readPass = "read"

// readStages leave verified bodies without unreachable blocks or constant expressions.
var readStages = []stage{
	{name: readPass, function: func(_ *compilation, w *worker, f *ir.Func) {
		if f.Defined {
			w.readBody(f)
		}
	}},
	{name: "verify", function: verifyBody},
	legalStage(&legalize.Constants),
}

func verifyBody(_ *compilation, w *worker, f *ir.Func) {
	if !f.Defined {
		return
	}
	w.verifier.Func(f)
	w.verifier.Graph.Tidy(f)
}

func handlesStage(handles *upgrade.Handles) stage {
	return stage{name: "handles", module: func(c *compilation) {
		handles.Run()
		// The input may use as an address what has turned out to be a handle.
		for _, f := range c.m.Funcs {
			if f.Defined {
				c.workers[0].verifier.Func(f)
			}
		}
	}}
}

var (
	relocateStage = stage{name: "relocate", module: func(c *compilation) { c.workers[0].legalizer.Relocate() }}
	globalsStage  = stage{name: "globals", module: func(c *compilation) { c.workers[0].legalizer.Globals() }}
)

func legalStage(pass *legalize.Pass) stage {
	return stage{name: pass.Name, function: func(_ *compilation, w *worker, f *ir.Func) {
		if f.Defined || w.legalizer.Imports(f) {
			w.legalizer.Run(pass, f)
		}
	}}
}

// legalStages leave only types and operations that the target has.
func legalStages() []stage {
	stages := make([]stage, len(legalize.Passes))
	for i := range stages {
		stages[i] = legalStage(&legalize.Passes[i])
	}
	return stages
}

// evidencePass is the first to give pointers their pointees.
const evidencePass = "pointee-evidence"

var pointeeStages = []stage{
	{name: evidencePass, function: func(c *compilation, w *worker, f *ir.Func) { c.summaries[f.Index] = w.summarizer.Summarize(f) }},
	{name: "pointee", module: func(c *compilation) {
		c.typed = true
		pointee.Solve(c.workers[0].Interner, c.summaries)
	}},
}

var emitStages = []stage{
	{module: startEmit},
	{name: "emit", function: emitBody},
	// The name is that of LLVM's last pass, after which its tests print the module.
	{name: "spirv-nonsemantic-debug-info", module: func(c *compilation) { c.binary = c.out.Finish() }},
}

func startEmit(c *compilation) {
	interners := make([]*ir.Interner, len(c.workers))
	for i, w := range c.workers {
		interners[i], w.spare = w.Interner, ir.Body{}
	}
	c.typed, c.out = true, emit.New(c.t, interners)
}

func emitBody(c *compilation, w *worker, f *ir.Func) {
	if !f.Defined {
		return
	}
	if c.summaries != nil {
		c.summaries[f.Index].Apply(w.Builder, f)
	}
	c.out.Func(w.index, f)
}
