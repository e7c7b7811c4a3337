// Package pipeline runs the passes in order, and spreads the functions over workers.
//
// Passes that work on one function are fused: a worker takes a function through all that follow one
// another, while it is in the cache. A pass over the whole module, or one that is printed, ends such a run.
package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/driver/sniff"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/llvm/bitcode"
	"github.com/llspv/llspv/internal/llvm/llparse"
	"github.com/llspv/llspv/internal/pass/adapt"
	"github.com/llspv/llspv/internal/pass/amdhsa"
	"github.com/llspv/llspv/internal/pass/handles"
	"github.com/llspv/llspv/internal/pass/legalize"
	"github.com/llspv/llspv/internal/pass/libc"
	"github.com/llspv/llspv/internal/pass/link"
	"github.com/llspv/llspv/internal/pass/pointee"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/emit"
	"github.com/llspv/llspv/internal/spv/lift"
	"github.com/llspv/llspv/internal/target"
)

// Options are the target's, and the switches that leave the module as it is.
type Options struct {
	target.Options
	// Linking is for Link alone.
	Linking link.Options
	// Lifting and Spelling are for the way back.
	Lifting  lift.Options
	Spelling Spelling
	// Workers is the number of goroutines; zero picks it by the input's size and the processors.
	Workers int
	// PrintAfter names the passes, or "all", after which the module is printed to Log.
	PrintAfter []string
	Log        io.Writer
	// VerifyEach checks the IR after each pass.
	VerifyEach bool
	Timings    *Timings
	// Warn is called for each warning of a compile that succeeds, before it returns.
	Warn func(*diag.Error)
	// Reflect is called with the interface of kernels on Vulkan, if the compile succeeds and has any.
	Reflect func(*abi.Reflection)
	// Evict is called now and then, from any goroutine, when what has been read of the input will hardly be read again.
	Evict func()
}

// bytesPerWorker is the least input that pays for starting a goroutine.
const bytesPerWorker = 48 << 10

// instructionsPerEvict are about a megabyte of text.
const instructionsPerEvict = 20_000

// compilation is the state of one Compile.
type compilation struct {
	*Options
	m    *ir.Module
	t    *target.Target
	crew []*worker
	// source is nil unless the input is for another GPU.
	source *adapt.Source
	// There is a linker for several inputs. For one, there is a reader, and a pruner until all bodies have been read.
	linker    *link.Linker
	lifted    []*lift.Input
	reader    reader
	pruner    *link.Pruner
	legal     *legalize.Shared
	handles   *handles.Pass
	relocates bool
	// changesEntries is whether a kernel's parameters change, or an entry point is added.
	changesEntries bool
	libc           libc.Calls
	lessons
	// early is whether functions are written as soon as their pointees are known, and regrets whether that has failed.
	early      bool
	regrets    atomic.Bool
	summaries  []pointee.Summary
	reflection *abi.Reflection
	out        *emit.Module
	binary     spirv.Binary
}

// lessons are what an earlier attempt has found out.
type lessons struct{ hasFunctionPointers, mustWait bool }

// Compile turns LLVM IR, text or bitcode, into SPIR-V. The input must not change during the call.
func Compile(ctx context.Context, input []byte, opts *Options) (spirv.Binary, *diag.Error) {
	return attempt(opts, func(c *compilation) {
		diag.Limit(0, "the size of the input in bytes", uint64(len(input)), ir.MaxInput)
		c.start(ctx, len(input), textSize(input))
		start := c.Timings.start()
		c.reader = c.readSkeleton(input, ir.Origin{})
		c.seal()
		c.pruner = link.NewPruner(c.m)
		c.prepare()
		c.Timings.add("skeleton", start)
		c.evictInput()
		c.run(c.plan())
	})
}

// attempt starts over when a shortcut has failed that the skeleton seemed to allow.
func attempt(opts *Options, compile func(*compilation)) (spirv.Binary, *diag.Error) {
	var known lessons
	for {
		c := compilation{Options: opts, lessons: known}
		binary, err := c.outcome(func() { compile(&c) })
		switch {
		case err != nil && c.regrets.Load():
			known.mustWait = true
		case err != nil && c.needsDevirtualizing():
			known.hasFunctionPointers = true
		default:
			return binary, err
		}
	}
}

func (c *compilation) outcome(compile func()) (spirv.Binary, *diag.Error) {
	if err := diag.Catch(compile); err != nil {
		return nil, err
	}
	if c.Reflect != nil && c.reflection != nil {
		c.Reflect(c.reflection)
	}
	if c.Warn != nil {
		for _, warning := range c.m.Warnings() {
			c.Warn(warning)
		}
	}
	for _, w := range c.crew {
		w.retire()
	}
	return c.binary, nil
}

// textSize is about as many bytes as the input's IR takes in text.
func textSize(input []byte) int {
	if bitcode.Is(input) || spirv.Is(input) {
		return 4 * len(input)
	}
	return len(input)
}

// start makes the module, and as many workers as that much text pays for.
func (c *compilation) start(ctx context.Context, size, asText int) {
	c.m = ir.NewModule(size)
	c.m.Done = ctx.Done()
	c.crew = make([]*worker, cmp.Or(c.Workers, max(1, min(runtime.GOMAXPROCS(0), asText/bytesPerWorker))))
	for i := range c.crew {
		c.crew[i] = c.newWorker(i)
	}
}

func (c *compilation) interners() []*ir.Interner {
	interners := make([]*ir.Interner, len(c.crew))
	for i, w := range c.crew {
		interners[i] = w.Interner
	}
	return interners
}

// reader reads what a skeleton leaves out.
type reader interface {
	// BodyReader returns a function that reads bodies on one goroutine.
	BodyReader(*ir.Interner) func(*ir.Func)
}

func (c *compilation) readSkeleton(input []byte, origin ir.Origin) (r reader) {
	sniff.Check(input)
	c.m.Poll()
	x := c.crew[0].Interner
	x.Pos = origin.Base
	if bitcode.Is(input) {
		r = bitcode.Read(x, input, origin)
	} else {
		r = llparse.Read(x, unsafe.String(unsafe.SliceData(input), len(input)), origin, len(c.crew))
	}
	abi.DescribeEntries(c.m.Funcs)
	libc.DropPanics(c.m.Funcs)
	adapt.MarkKernels(c.m)
	return r
}

// seal settles the target, and with it the layout of all types.
func (c *compilation) seal() {
	c.t = target.New(c.m, c.Options.Options)
	c.source = adapt.Find(c.m, c.t)
	if isForAMD(c) {
		amdhsa.Prepare(c.m)
	}
	c.m.Seal(c.t.Layout(c.m))
}

// prepare comes when the module has its globals and its target.
func (c *compilation) prepare() {
	c.crew[0].verifier.Heads(c.m.Globals, c.m.Funcs)
	if c.source != nil {
		c.adapt()
	}
	c.legal = legalize.Prepare(c.crew[0].Interner, c.t)
	for _, w := range c.crew {
		c.equip(w)
	}
}

func (c *compilation) equip(w *worker) {
	w.legalizer = legalize.New(w.Builder, c.t, c.legal)
	if c.reader != nil {
		w.readBody = c.reader.BodyReader(w.Interner)
	}
}

// prune ends the run of passes in which the bodies were read.
func (c *compilation) prune(fused []*pass) {
	pruner := c.pruner
	c.pruner = nil
	for _, f := range pruner.Finish() {
		for _, p := range fused {
			if p.function != nil {
				p.function(c, c.crew[0], f)
			}
		}
	}
}

func (c *compilation) run(planned []*pass) {
	for len(planned) > 0 {
		count := 1
		if planned[0].module != nil {
			c.runOnModule(planned[0])
		} else {
			for count < len(planned) && planned[count].module == nil && !c.prints(planned[count-1]) {
				count++
			}
			funcs := c.m.Funcs
			work.Each(len(c.crew), len(funcs), func(worker, i int) { c.runOnFunction(planned[:count], c.crew[worker], funcs[i]) })
			if c.pruner != nil {
				c.prune(planned[:count])
			}
		}
		c.print(planned[count-1])
		planned = planned[count:]
	}
}

func (c *compilation) runOnModule(p *pass) {
	start := c.Timings.start()
	c.m.Poll()
	if err := diag.Catch(func() { p.module(c, c.crew[0]) }); err != nil {
		c.blame(err, p.name, c.functionAt(err.Pos)).Raise()
	}
	c.Timings.add(p.name, start)
	for _, f := range c.m.Funcs {
		c.verifyAfter(p, c.crew[0], f)
	}
}

func (c *compilation) runOnFunction(fused []*pass, w *worker, f *ir.Func) {
	c.m.Poll()
	if w.legalizer != nil {
		w.legalizer.Forget()
	}
	// A body grows in the worker's buffers while it is read and legalized.
	borrows := f.Defined && slices.ContainsFunc(fused, func(p *pass) bool { return p.expands() || p.name == readPass && len(f.Order) == 0 })
	if borrows {
		f.Borrow(&w.spare)
	}
	var current *pass
	err := diag.Catch(func() {
		for _, current = range fused {
			start := c.Timings.start()
			current.runOn(c, w, f)
			c.Timings.add(current.name, start)
			c.verifyAfter(current, w, f)
		}
	})
	switch {
	case err != nil && c.pruner != nil && c.pruner.Holds(f, err):
		c.blame(err, current.name, f)
		// The worker stopped in the middle of something.
		c.crew[w.number] = c.newWorker(w.number)
		c.equip(c.crew[w.number])
	case err != nil:
		c.blame(err, current.name, f).Raise()
	case borrows:
		c.giveBack(w, f)
	}
}

func (c *compilation) giveBack(w *worker, f *ir.Func) {
	f.GiveBack()
	if w.unevicted > instructionsPerEvict {
		w.unevicted = 0
		c.evictInput()
	}
}

func (c *compilation) evictInput() {
	if c.Evict != nil {
		c.Evict()
	}
}

// functionAt is the function with an instruction that was read at pos, or nil.
func (c *compilation) functionAt(pos diag.Pos) *ir.Func {
	for _, f := range c.m.Funcs {
		if pos != 0 && slices.ContainsFunc(f.Insts, func(in ir.Inst) bool { return in.Pos == pos }) {
			return f
		}
	}
	return nil
}

// blame adds to an error where it happened.
func (c *compilation) blame(err *diag.Error, pass string, f *ir.Func) *diag.Error {
	if err.Kind == diag.Bug {
		err.Message += " (in the pass " + pass + ")"
	}
	if f != nil && err.Function == "" && err.Kind != diag.Cancelled {
		err.Pos = cmp.Or(err.Pos, f.Pos)
		err.Function, err.Source = f.Name, c.m.SourcePlace(f.LocAt(err.Pos))
	}
	return err
}

func (c *compilation) verifyAfter(p *pass, w *worker, f *ir.Func) {
	if !c.VerifyEach || p.name == readPass || len(f.Order) == 0 {
		return
	}
	w.verifier.Typed = p.types
	defer func() { w.verifier.Typed = false }() // for the next function's input
	if err := diag.Catch(func() { w.verifier.Func(f) }); err != nil {
		err.Kind, err.Message = diag.Bug, fmt.Sprintf("internal error: the pass %s left invalid IR: %s", p.name, err.Message)
		err.Raise()
	}
}

func (c *compilation) prints(p *pass) bool {
	return p.name != "" && slices.ContainsFunc(c.PrintAfter, func(name string) bool { return name == "all" || name == p.name || name == p.alias })
}

// print writes to the log. A log that fails is no reason to fail the compile.
func (c *compilation) print(p *pass) {
	if !c.prints(p) {
		return
	}
	pass := p.name
	if slices.Contains(c.PrintAfter, p.alias) {
		pass = p.alias
	}
	switch {
	case c.out != nil && c.binary == nil: // the bodies are gone, and the module is not there yet
	case c.binary != nil:
		fmt.Fprintf(c.Log, "; *** after %s ***\n", pass)
		_ = c.binary.WriteText(c.Log, spirv.LLC)
	default:
		fmt.Fprintf(c.Log, "; *** after %s ***\n%s", pass, c.crew[0].Print())
	}
}
