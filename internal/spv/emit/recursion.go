package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
)

// The number of cycles that get a warning, and of the functions that each names.
const reportedCycles, namedInCycle = 10, 8

// warnOfRecursion is for kernels. It is no error, since a CPU's driver runs many such modules rightly. But code that was
// made for another target counts on a call stack, which only a driver with function pointers is sure to have.
func (e *emitter) warnOfRecursion() {
	needsStack := e.Triple != "" && !strings.HasPrefix(e.Triple, "spir") && !e.t.Has(spirv.CapFunctionPointersINTEL)
	var reported []*ir.Func
	for _, root := range e.Funcs {
		e.calls.BottomUp(root, func(*ir.Func) {}, func(chain []*ir.Func, call callgraph.Call) {
			if len(reported) == reportedCycles || slices.Contains(reported, call.Callee) {
				return
			}
			reported = append(reported, call.Callee)
			cycle := chain[slices.Index(chain, call.Callee):]
			message := diag.New(diag.Unsupported, call.Callee.Pos, "recursion, which OpenCL forbids: %s", spellCycle(cycle))
			// A cycle through the switch of an indirect call need not be one that the program takes.
			if needsStack && !slices.ContainsFunc(cycle, func(f *ir.Func) bool { return strings.HasPrefix(f.Name, abi.DispatcherPrefix) }) {
				message.WithHint("write it as a loop; for a driver with a call stack, pass --spirv-ext=+SPV_INTEL_function_pointers").Raise()
			}
			e.Warn(message.WithHint("a driver may reject the module, or compute wrong results"))
		})
	}
}

func spellCycle(cycle []*ir.Func) string {
	var names []string
	for _, f := range cycle[:min(len(cycle), namedInCycle)] {
		names = append(names, f.Spelled())
	}
	if len(cycle) > namedInCycle {
		names = append(names, "...")
	}
	return strings.Join(append(names, names[0]), " -> ")
}
