package pipeline

import (
	"context"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/sniff"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/pass/raise"
	"github.com/llspv/llspv/internal/spv/lift"
)

// Spelling says how the way back names builtins and opaque types.
type Spelling uint8

const (
	OpenCL12 Spelling = iota
	OpenCL20
	Friendly // SPIR-V friendly IR
)

// reversePasses is the way from a SPIR-V module to IR that can be written.
var reversePasses = [...]pass{
	{name: readPass, body: func(_ *compilation, w *worker, f *ir.Func) { w.readBody(f) }},
	{name: "verify", body: verifyBody},
	{name: "declare", module: func(c *compilation, _ *worker) { c.m.ListDeclared() }},
	{name: "raise", when: func(c *compilation) bool { return c.Spelling != Friendly }, module: raiseBuiltins},
}

func raiseBuiltins(c *compilation, _ *worker) {
	builders := make([]*ir.Builder, len(c.crew))
	for i, w := range c.crew {
		builders[i] = w.Builder
	}
	raise.Run(builders, [...]raise.Env{OpenCL12: raise.CL12, OpenCL20: raise.CL20}[c.Spelling])
}

// Lift turns a SPIR-V kernel module into LLVM IR, as text or as bitcode. The input must not change during the call.
func Lift(ctx context.Context, input []byte, asText bool, opts *Options) (output []byte, err *diag.Error) {
	c := compilation{Options: opts}
	_, err = c.outcome(func() {
		c.startOnModule(ctx, input)
		start := c.Timings.start()
		c.liftSkeleton(input)
		c.Timings.add("skeleton", start)
		c.run(c.pick(reversePasses[:]))

		start = c.Timings.start()
		if asText {
			output = []byte(c.crew[0].Print())
		} else {
			output = bitcode.Write(c.m, len(c.crew))
		}
		c.Timings.add("write", start)
	})
	return output, err
}

// ListSpecializations is the report on a module's specialization constants.
func ListSpecializations(ctx context.Context, input []byte) (report []byte, err *diag.Error) {
	c := compilation{Options: &Options{Workers: 1}}
	err = diag.Catch(func() {
		c.startOnModule(ctx, input)
		report = []byte(lift.SpecializationReport(c.crew[0].Interner, input))
	})
	return report, err
}

func (c *compilation) startOnModule(ctx context.Context, input []byte) {
	diag.Limit(0, "the size of the input in bytes", uint64(len(input)), ir.MaxInput)
	sniff.CheckSPIRV(input)
	c.start(ctx, len(input), textSize(input))
	c.m.Poll()
}

func (c *compilation) liftOptions() *lift.Options {
	options := c.Lifting
	options.Forbidden, options.AuxData = c.Extensions.Forbidden, c.AuxData
	return &options
}

func (c *compilation) liftSkeleton(input []byte) {
	r := lift.Read(c.crew[0].Interner, input, ir.Origin{}, c.liftOptions())
	lift.CheckSpecializations(&c.Lifting, r)
	if version := r.Version().String(); c.MaxVersion != "" && version > c.MaxVersion {
		diag.Refuse(0, "the module is SPIR-V %s, and --spirv-max-version allows %s", version, c.MaxVersion)
	}
	c.crew[0].verifier.Heads(c.m.Globals, c.m.Funcs)

	for _, w := range c.crew {
		w.readBody = r.BodyReader(w.Interner)
	}
}
