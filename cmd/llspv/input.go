package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/llspv/llspv/internal/ir"
)

// contents are a file's bytes, which stay valid until release is called.
type contents struct {
	bytes  []byte
	mapped bool
}

func (c contents) release() {
	if c.mapped {
		unmap(c.bytes)
	}
}

// evict keeps a large file from counting as the process's memory. What is read again is mapped again.
func (c contents) evict() {
	const smallestEvicted = 8 << 20
	if c.mapped && len(c.bytes) >= smallestEvicted {
		dropPages(c.bytes)
	}
}

func readInput(name string) (_ contents, err error) {
	file := os.Stdin
	if name != standardStream {
		file, err = os.Open(name)
		if err != nil {
			return contents{}, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return contents{}, err
	}
	size := info.Size()
	if size > ir.MaxInput {
		return contents{}, fmt.Errorf("its size is %d, past the limit of %d", size, ir.MaxInput)
	}
	// Standard input may not be at its file's start.
	if name != standardStream && info.Mode().IsRegular() && size >= smallestMapped {
		if data, ok := mapFile(file, int(size)); ok {
			return contents{data, true}, nil
		}
	}
	// One byte too many lets the pipeline refuse an endless stream.
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, ir.MaxInput+1))
	return contents{bytes: buffer.Bytes()}, err
}
