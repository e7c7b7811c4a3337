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
	abi.AddMode(b.Interner, kernelCalling(b, funcs[0].Name+name, funcs), mode)
}

func kernelCalling(b *ir.Builder, name string, funcs []*ir.Func) *ir.Func {
	all := b.NewInternal(name, b.FuncType(ir.Void, nil, false))
	all.Kernel = true
	b.Define(all, func() ir.Value {
		for _, f := range funcs {
			b.Call(f)
		}
		return 0
	})
	return all
}
