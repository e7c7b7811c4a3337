package pipeline

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/llparse"
	"github.com/llspv/llspv/internal/pass/legalize"
	"github.com/llspv/llspv/internal/pass/mathlib"
)

func linkMath(_ *compilation, w *worker) {
	linked := mathlib.Link(w.Builder, func(text string) {
		readBody := llparse.Read(w.Interner, text, ir.Origin{}, 1).BodyReader(w.Interner)
		for _, f := range w.Funcs {
			readBody(f)
		}
	})
	for _, f := range linked {
		w.legalizer.Run(&legalize.Intrinsics, f)
	}
}
