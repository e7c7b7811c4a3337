// Package llspv compiles LLVM IR to SPIR-V, and lifts SPIR-V back.
//
// The input is text or bitcode from LLVM 14 to 23, for OpenCL kernels or Vulkan shaders.
// [Compile] keeps no state between calls, touches no file, and leaves the garbage
// collector's settings alone, so any number of goroutines may call it at once.
package llspv

import (
	"bytes"
	"context"
	"errors"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
	"github.com/llspv/llspv/internal/spirv"
)

// Version is the version of the library and the command.
const Version = "0.2.0"

// Options shape the module. The zero value takes the target from the input and allows no extension.
type Options struct {
	// Triple replaces the input's target triple, as in "spirv64v1.2" or "spirv-unknown-vulkan1.3-compute".
	Triple string
	// MaxVersion is the newest SPIR-V that may be written, from "1.0" to "1.6".
	MaxVersion string
	// Extensions may be used if the input needs them. Each is a name such as "SPV_KHR_linkonce_odr",
	// or "khr" or "all"; a leading "-" takes back what came before.
	Extensions []string
	// Workers limits the goroutines of one compile; zero chooses by the input's size and GOMAXPROCS.
	// The module is the same with any number.
	Workers int
	// Flags are the command's flags for everything else, such as "--strip", "-g" or "-filetype=asm".
	// They apply after the fields above. Those about files, messages and passes are errors.
	Flags []string
}

// Compile returns the SPIR-V module for input, which must not change during the call.
// The module's words are in the host's byte order, as drivers expect them.
//
// If ctx ends first, Compile stops soon and returns ctx.Err(). Any other error is an [*Error].
func Compile(ctx context.Context, input []byte, opts Options) ([]byte, error) {
	command, err := opts.parse(flags.ParseLibrary)
	if err != nil {
		return nil, &Error{Kind: BadOptions, Message: err.Error()}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if command.Links() {
		result, err := link(ctx, []Input{{Data: input}}, command)
		return result.Module, err
	}
	module, failure := pipeline.Compile(ctx, input, &command.Options)
	return finish(ctx, command, module, failure, func(err *diag.Error) *Error { return newError(err.Kind, report.Locate("", input, err)) })
}

// finish turns what the pipeline gives into what the caller gets.
func finish(ctx context.Context, command *flags.Command, module spirv.Binary, failure *diag.Error, locate func(*diag.Error) *Error) ([]byte, error) {
	switch {
	case failure == nil:
		output := bytes.NewBuffer(make([]byte, 0, module.Size()))
		command.Write(output, "", module) // a Buffer takes every write
		return output.Bytes(), nil
	case failure.Kind == diag.Cancelled:
		return nil, ctx.Err()
	}
	return nil, locate(failure)
}

func (opts *Options) parse(parse func([]string) (*flags.Command, error)) (*flags.Command, error) {
	args := []string{"-mtriple", opts.Triple, "--threads", strconv.Itoa(opts.Workers)}
	if opts.MaxVersion != "" {
		args = append(args, "--spirv-max-version", opts.MaxVersion)
	}
	for _, extension := range opts.Extensions {
		args = append(args, "--spirv-ext", extension)
	}
	command, err := parse(append(args, opts.Flags...))
	if err == nil && len(command.Warnings) > 0 {
		err = errors.New(command.Warnings[0]) // a library has nowhere to warn
	}
	return command, err
}
