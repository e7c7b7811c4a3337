package llspv

import (
	"context"
	"errors"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
)

// Input is one input of [Link]: text, bitcode, a SPIR-V kernel module, or an archive of them.
type Input struct {
	// Name is what messages call the input.
	Name string
	// Data must not change during the call.
	Data []byte
	// Library is set if only the definitions that the other inputs lead to are taken. An archive is always a library.
	Library bool
}

// Result is a module, and what its maker should know.
type Result struct {
	Module []byte
	// Warnings have the form of errors, and did not stop the compile.
	Warnings []*Error
	// Reflection is the JSON that tells a host how to run the module, if that has kernels for Vulkan.
	Reflection []byte
}

// Link joins the inputs by LLVM's rules, and compiles them to one module as [Compile] does.
// The flags "--internalize", "--export=NAME" and "--no-undefined" say what is kept, and what may be missing.
func Link(ctx context.Context, inputs []Input, opts Options) (Result, error) {
	command, err := opts.parse(flags.ParseLibrary)
	if err != nil {
		return Result{}, &Error{Kind: BadOptions, Message: err.Error()}
	}
	if len(inputs) == 0 {
		return Result{}, &Error{Kind: BadOptions, Message: "there is no input"}
	}
	return link(ctx, inputs, command)
}

func link(ctx context.Context, inputs []Input, command *flags.Command) (result Result, err error) {
	var unpacked []pipeline.Input
	for _, input := range inputs {
		members, err := pipeline.Unpack(pipeline.Input{Name: input.Name, Data: input.Data, Library: input.Library}, func(string) ([]byte, error) {
			return nil, errors.New("a thin archive only names its members; give them as inputs")
		})
		if err != nil {
			return Result{}, &Error{Kind: InvalidInput, File: input.Name, Message: err.Error()}
		}
		unpacked = append(unpacked, members...)
	}
	locate := func(err *diag.Error) *Error { return newError(err.Kind, report.LocateAmong(unpacked, err)) }
	command.Warn = func(warning *diag.Error) { result.Warnings = append(result.Warnings, locate(warning)) }
	command.Reflect = func(r *abi.Reflection) { result.Reflection = r.JSON() }
	module, failure := pipeline.Link(ctx, unpacked, &command.Options)
	result.Module, err = finish(ctx, command, module, failure, locate)
	return result, err
}
