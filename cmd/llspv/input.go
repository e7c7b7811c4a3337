package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/report"
	"github.com/llspv/llspv/internal/ir"
)

// contents are a file's bytes, which stay valid until release is called.
type contents struct {
	name  string
	bytes []byte
	// mapped is the open file if it is mapped, and before is how it was then.
	mapped *os.File
	before fs.FileInfo
}

func (c contents) release() {
	if c.mapped != nil {
		unmap(c.bytes)
		c.mapped.Close()
	}
}

// evict keeps a large file from counting as the process's memory. What is read again is mapped again.
func (c contents) evict() {
	const smallestEvicted = 8 << 20
	if c.mapped != nil && len(c.bytes) >= smallestEvicted {
		dropPages(c.bytes)
	}
}

var errChanged = errors.New("it changed during the compile")

func changedSince(before fs.FileInfo, file *os.File) bool {
	now, err := file.Stat()
	return err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

// withInputs reads the files, and gives them to use, which must keep nothing of them. It returns the warnings
// about the files, or an error that overrules whatever use has found.
func withInputs(names []string, use func([]contents)) (warnings []*report.Diagnostic, failure *report.Diagnostic) {
	inputs := make([]contents, len(names))
	for i, name := range names {
		input, err := readInput(name)
		if err != nil {
			return nil, fileError(inputName(name), "cannot read it", err)
		}
		defer input.release()
		input.name = inputName(name)
		inputs[i] = input
		if len(input.bytes) == 0 {
			warnings = append(warnings, &report.Diagnostic{Severity: report.Warning, Kind: report.KindFile, Place: report.Place{File: input.name},
				Message: "the input is empty", Hint: "the program that was to write it may have failed"})
		}
	}
	// Reading what has been cut off a mapped file is a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	crash := diag.Catch(func() { use(inputs) })
	for _, input := range inputs {
		if input.mapped != nil && changedSince(input.before, input.mapped) {
			return nil, fileError(input.name, "cannot read it", errChanged)
		}
	}
	if crash != nil {
		return nil, report.Locate(inputs[0].name, nil, crash)
	}
	return warnings, nil
}

func readInput(name string) (c contents, err error) {
	file := os.Stdin
	if name != standardStream {
		file, err = openFile(name, os.O_RDONLY)
		if err != nil {
			return contents{}, err
		}
		defer func() {
			if c.mapped == nil {
				file.Close()
			}
		}()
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
			return contents{bytes: data, mapped: file, before: info}, nil
		}
	}
	// One byte too many lets the pipeline refuse an endless stream.
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, ir.MaxInput+1))
	if err == nil && info.Mode().IsRegular() && int64(buffer.Len()) != size && changedSince(info, file) {
		err = errChanged
	}
	return contents{bytes: buffer.Bytes()}, err
}
