package main

import (
	"os"
	"runtime/debug"
	"syscall"
)

// These only make a compile cheaper, so their failures do not matter.

// preferHugePages asks for the next size bytes of the heap in huge pages, as faults on small ones take
// half of a compile. The runtime has no such switch, but it reuses a freed block, advice and all.
func preferHugePages(size int) {
	syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	debug.FreeOSMemory() // which also spares the runtime clearing it
}

// openFile is os.OpenFile without the attempt to poll the file, which takes a dozen system calls.
func openFile(name string, mode int) (*os.File, error) {
	descriptor, err := syscall.Open(name, mode|syscall.O_CLOEXEC, 0o666)
	if err != nil {
		return os.OpenFile(name, mode, 0o666) // for its retries and its errors
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

func dropPages(mapped []byte) { syscall.Madvise(mapped, syscall.MADV_DONTNEED) }

// allocate gives a new file its blocks at once. Else ext4 writes it out when it replaces another.
func allocate(file *os.File, size int) {
	const keepSize = 1
	syscall.Fallocate(int(file.Fd()), keepSize, 0, int64(size))
}
