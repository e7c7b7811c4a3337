package main

import (
	"runtime/debug"
	"sync"

	"github.com/llspv/llspv/internal/llvm/bitcode"
)

// smallestMapped is the size from which mapping a file is cheaper than reading it.
const smallestMapped = 64 << 10

var collectorTuned sync.Once

// tuneCollector puts the heap in huge pages, and lets it grow further between collections: most of what a
// compile allocates lives until it ends. A small file is done before either would pay.
func tuneCollector(input []byte, files int) {
	const smallestTuned, largestAdvised = 2 << 20, 256 << 20
	heap := 6 * uint64(len(input))
	if bitcode.Is(input) {
		heap *= 5
	}
	if heap < smallestTuned && files == 1 {
		return
	}
	collectorTuned.Do(func() {
		debug.SetGCPercent(-1)
		preferHugePages(int(min(8*heap+smallestTuned, largestAdvised))) // what is not used costs next to nothing
		debug.SetGCPercent(200)
	})
}
