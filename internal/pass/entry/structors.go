package entry

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Sequence adds an entry point with that mode, which calls the functions in order.
// SPIR-V does not say in which order several initializers or finalizers run.
func Sequence(b *ir.Builder, funcs []*ir.Func, mode spirv.ExecutionMode) {
	b.Pos = funcs[0].Pos
	name := ".initializers"
	if mode == spirv.ModeFinalizer {
		name = ".finalizers"
	}
	all := b.NewInternal(funcs[0].Name+name, b.FuncType(ir.Void, nil, false))
	all.Kernel = true
	abi.AddMode(b.Interner, all, mode)
	b.Define(all, func() ir.Value {
		for _, f := range funcs {
			b.Call(f)
		}
		return 0
	})
}
