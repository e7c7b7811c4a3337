package main

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
	"github.com/llspv/llspv/internal/spirv"
)

// link is translate for a job's inputs and, after them in files, the libraries.
func link(command *flags.Command, j job, files []contents, jobs int) (_ spirv.Binary, messages []*report.Diagnostic) {
	var inputs []pipeline.Input
	var external []string
	for i, file := range files {
		unpacked, err := pipeline.Unpack(pipeline.Input{Name: file.name, Data: file.bytes, Library: i >= len(j.inputs)}, func(member string) ([]byte, error) {
			if !filepath.IsAbs(member) {
				member = filepath.Join(filepath.Dir(file.name), member)
			}
			external = append(external, member)
			return readWhole(member)
		})
		if err != nil {
			return nil, append(messages, &report.Diagnostic{Severity: report.Error, Kind: report.KindFile, Place: report.Place{File: file.name}, Message: err.Error()})
		}
		inputs = append(inputs, unpacked...)
	}
	if err := checkInputsSurvive(external, []string{j.output}); err != nil {
		return nil, append(messages, usageError(err))
	}
	heap, hasProgram := uint64(0), len(command.Linking.Exports) > 0
	for _, input := range inputs {
		if input.Library {
			heap += uint64(len(input.Data)) // for its skeleton
		} else {
			heap, hasProgram = heap+heapFor(input.Data), true
		}
	}
	if !hasProgram {
		return nil, append(messages, usageError(errors.New("an archive gives only what is needed, and nothing is; add an input that uses it, or --export")))
	}
	tuneCollector(heapOnTarget(heap, command.Triple), jobs)
	options := command.Options
	options.Evict = func() {
		for _, file := range files {
			file.evict()
		}
	}
	options.Warn = func(warning *diag.Error) {
		messages = append(messages, report.LocateAmong(inputs, warning).AsWarning())
	}
	module, failure := pipeline.Link(context.Background(), inputs, &options)
	if failure != nil {
		return nil, append(messages, report.LocateAmong(inputs, failure))
	}
	return module, messages
}

// readWhole reads a file into memory of its own.
func readWhole(name string) ([]byte, error) {
	file, err := readInput(name)
	defer file.release()
	return bytes.Clone(file.bytes), rootCause(err)
}
