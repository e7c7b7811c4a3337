package main

import (
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/spirv"
)

// smallestMapped is the size from which mapping a file is cheaper than reading it.
const smallestMapped = 64 << 10

var collectorTuned sync.Once

// heapFor is about the memory that the compile of an input takes.
func heapFor(input []byte) uint64 {
	if bitcode.Is(input) {
		return 12 * uint64(len(input))
	}
	if spirv.Is(input) {
		return 6 * uint64(len(input))
	}
	return 2 * uint64(len(input))
}

// heapOnTarget corrects heapFor for Vulkan, where inlining and the math library multiply a small input.
func heapOnTarget(heap uint64, triple string) uint64 {
	if strings.Contains(triple, "vulkan") {
		return heap + min(3*heap, 4<<20)
	}
	return heap
}

// tuneCollector puts the heap in huge pages, starts no collection before the heap has the size expected, and then
// lets it grow further between them: most of what a compile allocates lives until it ends. A small file is done before any of that would pay.
func tuneCollector(heap uint64, files int) {
	const smallestTuned, largestAdvised = 1 << 20, 256 << 20
	// The runtime's first goal is its least heap times the percentage.
	const usualPercent, leastHeap, earliestStart, latestStart = 200, 4 << 20, 16 << 20, 160 << 20

	if heap < smallestTuned && files == 1 {
		return
	}
	collectorTuned.Do(func() {
		debug.SetGCPercent(-1)
		preferHugePages(int(min(24*heap+2*smallestTuned, largestAdvised))) // what is not used costs next to nothing
		debug.SetGCPercent(int(100 * min(max(heap, earliestStart), latestStart) / leastHeap))
		runtime.AddCleanup(new([16]byte), func(percent int) { debug.SetGCPercent(percent) }, usualPercent)
	})
}
