package pipeline

import (
	"sync"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/verify"
	"github.com/llspv/llspv/internal/pass/legalize"
	"github.com/llspv/llspv/internal/pass/link"
	"github.com/llspv/llspv/internal/pass/pointee"
)

// worker is what one goroutine owns.
type worker struct {
	*ir.Builder
	number     int
	readBody   func(*ir.Func)
	verifier   *verify.Verifier
	legalizer  *legalize.Legalizer
	summarizer pointee.Summarizer
	uses       link.UseFinder
	spare      ir.Body
	// wasLarge is set when a large spare has been let go.
	wasLarge bool
	// solved is whether the pointees of the last function summarized are known.
	solved bool
	// unevicted counts the instructions read since the last Evict.
	unevicted int
}

// idle has the workers of earlier compiles, for their buffers.
var idle sync.Pool

func (c *compilation) newWorker(number int) *worker {
	if w, found := idle.Get().(*worker); found {
		w.Reset(c.m)
		w.number = number
		return w
	}
	b := c.m.NewBuilder()
	return &worker{Builder: b, number: number, verifier: verify.New(b.Interner), summarizer: pointee.Summarizer{Interner: b.Interner}}
}

// isLarge reports whether w's buffers are too much to hold without need.
func (w *worker) isLarge() bool {
	const mostInstructions = 16 << 10
	return cap(w.spare.Insts) > mostInstructions || w.wasLarge
}

// retire comes after a compile that has succeeded. An idle worker refers to nothing of it: the caller may free the input.
func (w *worker) retire() {
	if w.isLarge() {
		return
	}
	w.Reset(nil)
	w.verifier.Reset()
	w.summarizer.Reset()
	w.spare.Empty()
	*w = worker{Builder: w.Builder, verifier: w.verifier, summarizer: w.summarizer, spare: w.spare}
	idle.Put(w)
}
