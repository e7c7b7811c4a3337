package abi

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// LoopHint is named after "llvm.loop.". A control that takes a number has the hint's, or zero.
type LoopHint struct {
	Name    string
	Control uint32
}

// LoopHints has the usual name of a control first.
var LoopHints = [...]LoopHint{
	{"unroll.disable", spirv.LoopDontUnroll},
	{"unroll.enable", spirv.LoopUnroll},
	{"unroll.full", spirv.LoopUnroll},
	{"unroll.count", spirv.LoopPartialCount},
	{"ivdep.enable", spirv.LoopDependencyInfinite},
	{"ivdep.safelen", spirv.LoopDependencyLength},
	{"ii.count", spirv.LoopInitiationIntervalALTERA},
	{"max_concurrency.count", spirv.LoopMaxConcurrencyALTERA},
	{"intel.pipelining.enable", spirv.LoopPipelineEnableALTERA},
	{"coalesce.enable", spirv.LoopLoopCoalesceALTERA},
	{"coalesce.count", spirv.LoopLoopCoalesceALTERA},
	{"max_interleaving.count", spirv.LoopMaxInterleavingALTERA},
	{"intel.speculated.iterations.count", spirv.LoopSpeculatedIterationsALTERA},
	{"fusion.disable", spirv.LoopNoFusionALTERA},
	{"intel.max_reinvocation_delay.count", spirv.LoopMaxReinvocationDelayALTERA},
}

// AliasKinds are the attachments that SPV_INTEL_memory_access_aliasing has as a memory operand and as a decoration.
var AliasKinds = [...]struct {
	Name       string
	Access     spirv.Word
	Decoration spirv.Decoration
}{
	{"alias.scope", spirv.AccessAliasScopeINTELMask, spirv.DecorationAliasScopeINTEL},
	{"noalias", spirv.AccessNoAliasINTELMask, spirv.DecorationNoAliasINTEL},
}

// HintedTypes are by their number in a VecTypeHint.
var HintedTypes = [...]ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double}
