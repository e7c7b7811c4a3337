package main

import (
	"runtime/debug"
	"sync"
)

// smallestMapped is the size from which mapping a file is cheaper than reading it.
const smallestMapped = 64 << 10

var collectorTuned sync.Once

// tuneCollector lets the heap grow further between collections: most of what a compile
// allocates lives until it ends. A small file is done before the first collection anyway.
func tuneCollector(inputSize, files int) {
	if inputSize >= smallestMapped || files > 1 {
		collectorTuned.Do(func() { debug.SetGCPercent(400) })
	}
}
