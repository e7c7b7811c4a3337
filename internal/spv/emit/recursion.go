package emit

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
)

// The number of cycles that get a warning, and of the functions that each names.
const reportedCycles, namedInCycle = 10, 8

// warnOfRecursion is for kernels. It is no error, since a CPU's driver runs many such modules rightly.
func (e *emitter) warnOfRecursion() {
	var reported []*ir.Func
	for _, root := range e.Funcs {
		e.calls.BottomUp(root, func(*ir.Func) {}, func(chain []*ir.Func, call callgraph.Call) {
			if len(reported) == reportedCycles || slices.Contains(reported, call.Callee) {
				return
			}
			reported = append(reported, call.Callee)
			warning := diag.New(diag.Unsupported, call.Callee.Pos, "recursion, which OpenCL forbids: %s", spellCycle(chain[slices.Index(chain, call.Callee):]))
			e.Warn(warning.WithHint("a driver may reject the module, or compute wrong results"))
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
