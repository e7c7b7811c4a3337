package pipeline

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/sniff"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/link"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Input is one of the inputs of Link.
type Input struct {
	Name string
	Data []byte
	// Library is set if only what the other inputs lead to is taken.
	Library  bool
	isMember bool
}

// Link is Compile for several inputs, which become one module.
func Link(ctx context.Context, inputs []Input, opts *Options) (spirv.Binary, *diag.Error) {
	return attempt(opts, func(c *compilation) {
		c.link(ctx, inputs)
		c.run(c.plan())
		c.linker.ReportImports(c.out.Imports())
	})
}

// bases yields each input with the base of its positions. The end of an input is a position too.
func bases(inputs []Input) iter.Seq2[*Input, diag.Pos] {
	return func(yield func(*Input, diag.Pos) bool) {
		base := diag.Pos(1)
		for i := range inputs {
			if !yield(&inputs[i], base) {
				return
			}
			base += diag.Pos(len(inputs[i].Data)) + 2
		}
	}
}

// Find turns a position that Link has reported into one in an input. For no position, the input has no name.
func Find(inputs []Input, pos diag.Pos) (found Input, within diag.Pos) {
	for input, base := range bases(inputs) {
		if base > pos {
			break
		}
		found, within = *input, pos-base
	}
	return found, within
}

func (c *compilation) link(ctx context.Context, inputs []Input) {
	size, asText := uint64(0), 0
	for _, input := range inputs {
		size += uint64(len(input.Data)) + 2
		if !input.Library {
			asText += textSize(input.Data)
		}
	}
	diag.Limit(0, "the size of all inputs in bytes", size, ir.MaxInput)
	c.start(ctx, int(size), asText)
	c.linker = link.New(c.interners(), c.Linking)
	start := c.Timings.start()
	for input, base := range bases(inputs) {
		if err := diag.Catch(func() { c.addInput(input, base) }); err != nil {
			err.Pos = cmp.Or(err.Pos, base)
			err.Raise()
		}
	}
	c.Timings.add("skeleton", start)

	start = c.Timings.start()
	c.linker.Describe()
	c.adoptLifted(len(inputs))
	c.seal()
	c.linker.Run()
	c.m.ListDeclared()
	c.Timings.add("link", start)
	c.t = target.New(c.m, c.Options.Options)
	c.prepare()
}

func (c *compilation) addInput(input *Input, base diag.Pos) {
	// An archive may hold code for the host too, and Rust's hold metadata.
	isSPIRV := spirv.Is(input.Data)
	if input.isMember && !isSPIRV {
		if err := diag.Catch(func() { sniff.Check(input.Data) }); err != nil {
			if !strings.HasSuffix(input.Name, ".rmeta)") {
				c.m.Warn(diag.New(diag.Invalid, base, "%s; it is left out", err.Message))
			}
			return
		}
	}
	origin := ir.Origin{Base: base, Library: input.Library}
	read := c.readSkeleton
	if isSPIRV {
		read = c.liftInput
	}
	r := read(input.Data, origin)
	readers := make([]func(*ir.Func), len(c.crew))
	var rest link.Reader
	if input.Library {
		rest.Held, _ = r.(link.Held)
	}
	rest.Body = func(number int, f *ir.Func) {
		w := c.crew[number]
		if readers[number] == nil {
			readers[number] = r.BodyReader(w.Interner)
		}
		c.m.Poll()
		f.Borrow(&w.spare)
		if err := diag.Catch(func() { readers[number](f) }); err != nil {
			c.blame(err, readPass, f).Raise()
		}
		w.unevicted += len(f.Insts)
		c.giveBack(w, f)
	}
	c.linker.Add(input.Name, origin, rest)
}
