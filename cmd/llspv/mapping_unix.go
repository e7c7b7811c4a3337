//go:build unix

package main

import (
	"os"
	"syscall"
)

// mapFile fails on file systems that cannot map.
func mapFile(file *os.File, size int) (data []byte, ok bool) {
	data, err := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
	return data, err == nil
}

func unmap(data []byte) { syscall.Munmap(data) }
