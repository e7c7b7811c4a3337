// Package work spreads numbered tasks over goroutines without letting their timing show.
package work

import (
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/llspv/llspv/internal/base/diag"
)

// Each runs task(worker, i) for every i below count, on at most workers goroutines, of which
// the caller's is worker 0. If tasks raise errors, it raises the one with the lowest i.
func Each(workers, count int, task func(worker, i int)) {
	workers = min(workers, count)
	if workers <= 1 {
		for i := range count {
			task(0, i)
		}
		return
	}
	var (
		next     atomic.Int64
		running  sync.WaitGroup
		failures = make([]failure, workers)
	)
	// Tasks start in order, so when one fails, all before it have started and will finish.
	serve := func(worker int) {
		defer running.Done()
		mine := &failures[worker]
		mine.err = diag.Catch(func() {
			for {
				mine.task = int(next.Add(1) - 1)
				if mine.task >= count {
					return
				}
				task(worker, mine.task)
			}
		})
		if mine.err != nil {
			next.Store(int64(count))
		}
	}
	// The tasks may read a mapped file, whose faults the caller has asked to catch.
	catchesFaults := debug.SetPanicOnFault(false)
	debug.SetPanicOnFault(catchesFaults)
	running.Add(workers)
	for worker := 1; worker < workers; worker++ {
		go func() {
			GrowStack()
			debug.SetPanicOnFault(catchesFaults)
			serve(worker)
		}()
	}
	serve(0)
	running.Wait()

	first := failure{task: count}
	for _, f := range failures {
		if f.err != nil && f.task < first.task {
			first = f
		}
	}
	if first.err != nil {
		first.err.Raise()
	}
}

// GrowStack gives a young goroutine at once the stack that a compile needs. Each later doubling would look up
// every frame in the binary's tables, and reading those in costs a short process more than the copying.
func GrowStack() { withLargeFrame(0) }

//go:noinline
func withLargeFrame(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[index] = 1
	return frame[index/2]
}

type failure struct {
	task int
	err  *diag.Error
}
