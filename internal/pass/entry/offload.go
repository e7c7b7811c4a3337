package entry

import (
	"fmt"
	"hash/fnv"
	"io"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Offloaded is Sequence for OpenMP, whose runtime launches a kernel that it knows by name.
//
// The runtime does so only if it finds a variable for each function, and it first writes to two more, the bounds of
// a table for llc's kernel to walk. This kernel calls the functions directly, so the variables only have to be there.
func Offloaded(b *ir.Builder, funcs []*ir.Func, priorities []uint64, mode spirv.ExecutionMode) {
	b.Pos = funcs[0].Pos
	kind := "init"
	if mode == spirv.ModeFinalizer {
		kind = "fini"
	}
	taken := map[string]bool{}
	for _, g := range b.Globals {
		taken[g.Name] = true
	}
	for _, f := range b.Funcs {
		taken[f.Name] = true
	}
	if taken["spirv$device$"+kind] {
		return // the front end has made its own
	}
	variable := func(name string, linkage ir.Linkage) {
		if !taken[name] {
			b.AddVariable(name, target.Global, b.Zero(b.SizeType())).Linkage, taken[name] = linkage, true
		}
	}
	module := fnv.New64a()
	io.WriteString(module, b.SourceName)
	for i, f := range funcs {
		variable(fmt.Sprintf("__%s_array_object_%s_%x_%d", kind, strings.ReplaceAll(f.Name, ".", "_"), module.Sum64(), priorities[i]), ir.External)
	}
	variable("__"+kind+"_array_start", ir.WeakODR)
	variable("__"+kind+"_array_end", ir.WeakODR)
	kernelCalling(b, "spirv$device$"+kind, funcs)
}
