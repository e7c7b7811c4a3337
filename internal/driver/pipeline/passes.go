package pipeline

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/entry"
	"github.com/llspv/llspv/internal/pass/handles"
	"github.com/llspv/llspv/internal/pass/inline"
	"github.com/llspv/llspv/internal/pass/legalize"
	"github.com/llspv/llspv/internal/pass/libc"
	"github.com/llspv/llspv/internal/pass/logical"
	"github.com/llspv/llspv/internal/pass/mem2reg"
	"github.com/llspv/llspv/internal/pass/pointee"
	"github.com/llspv/llspv/internal/pass/stages"
	"github.com/llspv/llspv/internal/pass/structure"
	"github.com/llspv/llspv/internal/pass/trap"
	"github.com/llspv/llspv/internal/spv/emit"
)

// passes is the way from the input to the module. A pass without a condition always runs.
var passes = [...]pass{
	// Without a pass over all bodies in between, each function goes from the input to its pointees in one run,
	// and most go on to SPIR-V.
	{name: "globals", when: streams, module: legalizeGlobals},
	{when: emitsAsRead, module: startEmit},

	// With several inputs, the linker has read the bodies that are needed, before the passes were planned.
	{name: readPass, body: readBody},
	{name: "verify", body: verifyBody},
	{name: "constants", legalize: &legalize.Constants},
	{name: "assembly", legalize: &legalize.Assembly},
	{name: "variadic", legalize: &legalize.Variadics},
	// From here on, bodies are valid and have no unreachable blocks or constant expressions.

	{name: "handles", when: hasBareHandles, module: typeHandles},
	{name: "amdhsa", when: isForAMD, module: followAMD},
	{name: "registers", when: hasRegisters, module: keepInRegisters},
	{name: "devirtualize", when: devirtualizes, module: devirtualizeCalls},
	{name: "libc", when: callsLibc, body: expandLibc},
	{name: "relocate", when: needsRelocation, module: relocate},
	{name: "entries", when: waitsForBodies, module: legalizeEntries},
	{name: "globals", when: waitsForBodies, module: legalizeGlobals},
	{when: emitsAsLegalized, module: startEmit},

	// A kernel's interface depends on the builtins that it uses.
	{name: "builtins", when: hasKernelsOnVulkan, legalize: &legalize.Calls},
	{name: "inline", when: isLogical, module: func(c *compilation, w *worker) { inline.Module(w.Builder, c.t) }},
	{name: "localize", when: isLogical, module: func(c *compilation, w *worker) { logical.Localize(w.Builder, c.t) }},
	{name: "promote", when: isLogical, body: func(_ *compilation, w *worker, f *ir.Func) { mem2reg.Promote(w.Builder, f) }},
	// A shader's pointers and handles are in registers, as far as that can be done.
	{name: "compute", when: hasKernelsOnVulkan, module: makeShaders},

	// Each of these may write what a later one removes.
	{name: "freeze", legalize: &legalize.Freezes},
	{name: "orders", legalize: &legalize.Orders},
	{name: "builtins", legalize: &legalize.Calls},
	{name: "math", when: isVulkan, legalize: &legalize.VulkanMath},
	{name: "floats", when: isVulkan, body: func(_ *compilation, w *worker, f *ir.Func) { w.legalizer.StrictFloats(f) }},
	{name: "intrinsics", legalize: &legalize.Intrinsics},
	{name: "atomics", legalize: &legalize.Atomics},
	{name: "allocas", legalize: &legalize.Allocas},
	{name: "memory", legalize: &legalize.Memory},
	{name: "bfloat", legalize: &legalize.BFloats},
	{name: "vectors", legalize: &legalize.Vectors},
	{name: "wide", legalize: &legalize.Wide},
	{name: "integers", legalize: &legalize.Integers},
	{name: "forms", legalize: &legalize.Forms},
	{name: "mathlib", when: isVulkan, module: linkMath},
	// Every type and operation is one that the target has.

	{name: "scopes", when: writesDebug200, body: flattenScopes},

	{name: "pointee-evidence", when: isPhysical, types: true, function: summarizePointees},
	{name: "emit", when: emitsEarly, types: true, body: emitIfSolved},
	// Only the bodies can tell whether this has work, so it stands where their run ends anyway.
	{name: "traps", types: true, module: finishLegalizing},
	{name: "pointee", when: isPhysical, types: true, module: func(c *compilation, w *worker) { pointee.Solve(w.Interner, c.summaries) }},
	{name: "logical", when: isLogical, types: true, module: tracePointers},
	// Pointers have pointees.

	{name: "stages", when: isVulkan, types: true, module: func(c *compilation, w *worker) { stages.Check(w.Interner, c.t) }},
	// This is the last to edit blocks: a later edit would break its merges.
	{name: "structure", when: isVulkan, types: true, body: func(_ *compilation, w *worker, f *ir.Func) { structure.Run(w.Builder, f) }},

	{types: true, module: signAll},
	{name: "emit", types: true, body: emitBody},
	// The alias is the name of LLVM's last pass, after which its tests print the module.
	{name: "assemble", alias: "spirv-nonsemantic-debug-info", types: true, module: func(c *compilation, _ *worker) { c.binary = c.out.Finish() }},
}

// pass is one row of passes. It has one of module, function, body and legalize.
type pass struct {
	name, alias string
	// when is asked once, of the module's skeleton.
	when func(*compilation) bool
	// types is set if pointers can have pointees afterwards.
	types bool

	module func(*compilation, *worker)
	// function runs on declarations too, and body only on definitions.
	function, body func(*compilation, *worker, *ir.Func)
	legalize       *legalize.Pass
}

// readPass gives IR that may be invalid by the input's fault.
const readPass = "read"

// PassNames are what PrintAfter takes.
func PassNames() (names []string) {
	for _, p := range slices.Backward(slices.Concat(adaptPasses[:], passes[:], reversePasses[2:])) {
		for _, name := range [...]string{p.alias, p.name} {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	slices.Reverse(names)
	return names
}

func isPhysical(c *compilation) bool      { return c.t.IsPhysical() }
func isLogical(c *compilation) bool       { return c.t.IsLogical() }
func isVulkan(c *compilation) bool        { return c.t.IsVulkan() }
func hasBareHandles(c *compilation) bool  { return c.handles != nil }
func needsRelocation(c *compilation) bool { return c.relocates }
func waitsForBodies(c *compilation) bool {
	return isPhysical(c) && (hasBareHandles(c) || needsRelocation(c) || isForAMD(c) || c.changesEntries)
}
func streams(c *compilation) bool { return isPhysical(c) && !waitsForBodies(c) }

// plan picks the passes that the module needs.
func (c *compilation) plan() []*pass {
	if !c.t.FromHLSL() {
		c.handles = handles.Find(c.crew[0].Interner, c.legal.Builtins)
	}
	if c.t.IsPhysical() {
		c.relocates = legalize.NeedsRelocation(c.m)
		c.changesEntries = len(c.legal.Sequences) > 0 || entry.Needed(c.crew[0].Interner, c.t)
		c.summaries = make([]pointee.Summary, len(c.m.Funcs))
	}
	c.libc = libc.Find(c.m)
	c.early = c.mayEmitEarly()
	return c.pick(passes[:])
}

func (c *compilation) pick(all []pass) []*pass {
	planned := make([]*pass, 0, len(all))
	for i := range all {
		if p := &all[i]; p.when == nil || p.when(c) {
			planned = append(planned, p)
		}
	}
	return planned
}

// expands reports whether the pass is the one that adds most instructions.
func (p *pass) expands() bool { return p.legalize == &legalize.Intrinsics }

func (p *pass) runOn(c *compilation, w *worker, f *ir.Func) {
	switch {
	case p.function != nil:
		p.function(c, w, f)
	case p.body != nil && f.Defined:
		p.body(c, w, f)
	case p.legalize != nil && (f.Defined || w.legalizer.Imports(f)):
		w.legalizer.Run(p.legalize, f)
	}
}

func legalizeGlobals(_ *compilation, w *worker) { w.legalizer.LegalizeGlobals() }

func readBody(c *compilation, w *worker, f *ir.Func) {
	if c.reader != nil {
		w.readBody(f)
		w.unevicted += len(f.Insts)
	}
	if c.pruner != nil {
		c.pruner.Note(&w.uses, f)
	}
}

func verifyBody(_ *compilation, w *worker, f *ir.Func) {
	w.verifier.Func(f)
	w.verifier.Graph.Tidy(f)
}

func typeHandles(c *compilation, w *worker) {
	c.handles.Run(w.legalizer.Lowerer)
	// The input may use as an address what has turned out to be a handle.
	for _, f := range c.m.Funcs {
		if f.Defined {
			w.verifier.Func(f)
		}
	}
}

func relocate(c *compilation, _ *worker) {
	crew := make([]*legalize.Legalizer, len(c.crew))
	for i, w := range c.crew {
		crew[i] = w.legalizer
	}
	legalize.Relocate(crew)
}

func legalizeEntries(c *compilation, w *worker) {
	entry.Parameters(w.Builder, c.t)
	for _, sequence := range c.legal.Sequences {
		if sequence.Offloaded {
			entry.Offloaded(w.Builder, sequence.Funcs, sequence.Priorities, sequence.Mode)
		} else {
			entry.Sequence(w.Builder, sequence.Funcs, sequence.Mode)
		}
	}
	c.countFuncs()
}

// finishLegalizing does what few modules need, and what changes more than the function that needs it.
func finishLegalizing(c *compilation, w *worker) {
	traps, castsConstants := c.legal.Traps.Load(), c.legal.CastsConstants.Load()
	if (traps || castsConstants) && c.early {
		c.regretEmittingEarly(diag.New(diag.Bug, 0, "internal error: functions are written that must still change"))
	}
	if traps {
		trap.Run(w.Builder)
	}
	if castsConstants {
		w.legalizer.GlobalizeConstants()
	}
	if (traps || castsConstants) && c.t.IsPhysical() {
		c.countFuncs()
		work.Each(len(c.crew), len(c.m.Funcs), func(worker, i int) { summarizePointees(c, c.crew[worker], c.m.Funcs[i]) })
	}
}

func summarizePointees(c *compilation, w *worker, f *ir.Func) {
	if c.early && f.Defined {
		c.summaries[f.Index], w.solved = w.summarizer.SummarizeAlone(f)
	} else {
		c.summaries[f.Index] = w.summarizer.Summarize(f)
	}
}

func startEmit(c *compilation, _ *worker) {
	c.out = emit.New(c.t, c.interners())
	c.out.Reflect(c.reflection)
}

func signAll(c *compilation, w *worker) {
	if c.out == nil {
		startEmit(c, w)
	}
	for _, f := range c.m.Funcs {
		f.Sign()
	}
	for _, w := range c.crew {
		if w.isLarge() {
			w.spare, w.wasLarge = ir.Body{}, true
		}
	}
}

func emitBody(c *compilation, w *worker, f *ir.Func) {
	if len(f.Order) == 0 { // it was written early
		return
	}
	if c.summaries != nil {
		c.summaries[f.Index].Apply(w.Builder, f)
	}
	c.out.Func(w.number, f)
}
