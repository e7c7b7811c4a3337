package main

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/llspv/llspv/internal/ir"
)

// readInput returns a file's bytes, which stay valid until release is called.
func readInput(name string) (input []byte, release func(), err error) {
	file := os.Stdin
	if name != standardStream {
		if file, err = os.Open(name); err != nil {
			return nil, nil, err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, err
	}
	size := info.Size()
	if size > ir.MaxInput {
		return nil, nil, fmt.Errorf("its size is %d, past the limit of %d", size, ir.MaxInput)
	}
	// Standard input may not be at its file's start.
	if name != standardStream && info.Mode().IsRegular() && size >= smallestMapped {
		if input, release, ok := mapFile(file, int(size)); ok {
			return input, release, nil
		}
	}
	// One byte too many lets the pipeline refuse an endless stream.
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, ir.MaxInput+1))
	return buffer.Bytes(), func() {}, err
}
