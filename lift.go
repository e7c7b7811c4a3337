package llspv

import (
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
)

// Lift turns a SPIR-V kernel module, which must not change during the call, into LLVM IR: bitcode that LLVM 16 and later read
// or, with the flag "-S", text. "--spirv-target-env" says how builtins are named, and "--spec-const" sets specialization constants.
//
// All extensions are allowed until the options take them back. Errors are as for [Compile].
func Lift(ctx context.Context, module []byte, opts Options) ([]byte, error) {
	command, err := opts.parse(flags.ParseReverse)
	if err != nil {
		return nil, &Error{Kind: BadOptions, Message: err.Error()}
	}
	output, failure := pipeline.Lift(ctx, module, command.WritesText(""), &command.Options)
	switch {
	case failure == nil:
		return output, nil
	case failure.Kind == diag.Cancelled:
		return nil, ctx.Err()
	}
	return nil, newError(failure.Kind, report.Locate("", module, failure))
}
