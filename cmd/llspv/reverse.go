package main

import (
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
)

// reverse returns what is to be written for a SPIR-V module, or nil and the error.
func reverse(command *flags.Command, input contents, output string, jobs int) ([]byte, []*report.Diagnostic) {
	var result []byte
	var failure *diag.Error
	if command.ListSpecializations {
		result, failure = pipeline.ListSpecializations(context.Background(), input.bytes)
	} else {
		tuneCollector(heapFor(input.bytes), jobs)
		options := command.Options
		options.Evict = input.evict
		result, failure = pipeline.Lift(context.Background(), input.bytes, command.WritesText(output), &options)
	}
	if failure != nil {
		return nil, []*report.Diagnostic{report.Locate(input.name, input.bytes, failure)}
	}
	return result, nil
}
