package main

import (
	"runtime/debug"
	"sync"

	"github.com/llspv/llspv/internal/llvm/bitcode"
)

// smallestMapped is the size from which mapping a file is cheaper than reading it.
const smallestMapped = 64 << 10

var collectorTuned sync.Once

// heapFor is about the memory that the compile of an input takes.
func heapFor(input []byte) uint64 {
	if bitcode.Is(input) {
		return 30 * uint64(len(input))
	}
	return 6 * uint64(len(input))
}

// tuneCollector puts the heap in huge pages, and lets it grow further between collections: most of what a
// compile allocates lives until it ends. A small file is done before either would pay.
func tuneCollector(heap uint64, files int) {
	const smallestTuned, largestAdvised = 2 << 20, 256 << 20

	if heap < smallestTuned && files == 1 {
		return
	}
	collectorTuned.Do(func() {
		debug.SetGCPercent(-1)
		preferHugePages(int(min(8*heap+smallestTuned, largestAdvised))) // what is not used costs next to nothing
		debug.SetGCPercent(200)
	})
}
