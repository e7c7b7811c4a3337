// Package lift reads a SPIR-V kernel module into the IR.
//
// Read takes in all but the functions' bodies, which any worker can then read. What LLVM has no instruction for becomes
// a call of SPIR-V friendly IR, by one rule over the grammar. Types are checked here only as far as lifting needs:
// the result is for package verify to check.
package lift

import (
	"cmp"
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/debuginfo"
)

// Options are the choices that SPIR-V leaves open.
type Options struct {
	// Forbidden has the extensions that the module must not declare.
	Forbidden spirv.ExtensionSet
	// Specializations replace the defaults of specialization constants.
	Specializations []Specialization
	// BuiltInGlobals keeps built-in variables as globals. Otherwise they are read by calls.
	BuiltInGlobals bool
	// ArgumentNames gives kernels a !kernel_arg_name.
	ArgumentNames bool
	// AuxData restores the attributes and metadata in NonSemantic.AuxData.
	AuxData bool
	// Relinks is set if the IR is to become SPIR-V again. Specialization constants then stay open, as calls.
	Relinks bool
}

// Input is a module whose skeleton has been read. Nothing in it changes afterwards.
type Input struct {
	// Extensions are those that the module declares, as far as they are known.
	Extensions         []spirv.Extension
	HasOpenCLDebugInfo bool
	options            *Options
	code               *spirv.Decoded
	// entries is indexed by spirv.Number.
	entries     []entry
	decorations []decoration
	// bodies is indexed by the place of a function among the module's.
	bodies []source
	// address is the integer as wide as a pointer.
	address ir.Type
	debug   *debuginfo.Reader
	// specialized has the ids of the specializations that a constant has taken.
	specialized []uint32
}

func (in *Input) Version() spirv.Version { return in.code.Version }

func (in *Input) PointerBits() int {
	if in.address == ir.I32 {
		return 32
	}
	return 64
}

// reader is what lifts on one goroutine.
type reader struct {
	*Input
	*ir.Builder
	// in is the instruction at hand.
	in spirv.Inst
	body
	callees map[string]*ir.Func
	callKey []byte
	// lastShift is the funnelShift of lastCallee.
	lastCallee *ir.Func
	lastShift  ir.Intrinsic
	// deepest is the depth of the deepest computed operand of the constant at hand.
	deepest uint16
}

// skeleton is the reader of all that lies outside functions' bodies.
type skeleton struct {
	reader
	symbols
	kernels []kernel
	// later has the instructions that name what is defined after them.
	later []spirv.Inst
	// debugged has the results of the debug instructions.
	debugged []spirv.ID
	// given has the options' specializations by id.
	given    map[uint32]Specialization
	declared declared
	zeros    map[ir.Type]bool
}

// Read adds to x's module the globals and the functions' heads. Unless it relinks, it seals the module.
// The input must not change while bodies are read.
func Read(x *ir.Interner, input []byte, origin ir.Origin, options *Options) *Input {
	s := newSkeleton(x, input, origin, options)
	s.readPreamble()
	s.checkKind()
	s.planFunctions()
	s.outside(s.declaration)

	s.readHeads()
	s.describeKernels()
	s.readDebugInfo()
	s.readAuxData()
	s.describeModule()
	s.nameLocals()
	if !options.Relinks {
		s.alignHeads()
	}
	return s.Input
}

func newSkeleton(x *ir.Interner, input []byte, origin ir.Origin, options *Options) *skeleton {
	code := spirv.Decode(input, origin.Base)
	in := &Input{options: options, code: code, entries: make([]entry, code.Count()), decorations: make([]decoration, 1)}
	s := &skeleton{reader: reader{Input: in, Builder: &ir.Builder{Interner: x}}, symbols: newSymbols(), given: map[uint32]Specialization{}, zeros: map[ir.Type]bool{}}
	for _, value := range options.Specializations {
		s.given[value.ID] = value
	}
	return s
}

// BodyReader returns a function that reads a definition's body. Each goroutine needs its own.
// A function's Index must be its place among those that Read added.
func (in *Input) BodyReader(x *ir.Interner) func(*ir.Func) {
	r := &reader{Input: in, Builder: &ir.Builder{Interner: x}}
	return func(f *ir.Func) { r.readBody(f, &in.bodies[f.Index]) }
}

// alignHeads writes out the alignments that variables and by-value parameters take from their types: runtimes replace the data layout.
func (s *skeleton) alignHeads() {
	for _, g := range s.Globals {
		if g.Align == 0 && s.Info(g.Type).Traits&ir.Unsized == 0 {
			g.Align = s.AlignOf(g.Type)
		}
	}
	for _, f := range s.Funcs {
		for i := range f.ParamAttrs {
			if attrs := &f.ParamAttrs[i]; attrs.Has(ir.ByVal) {
				diag.Limit(f.Pos, "the size of a parameter in bytes", s.Info(attrs.Pointee).Size, 1<<32-1)
				attrs.Align = cmp.Or(attrs.Align, s.AlignOf(attrs.Pointee))
			}
		}
	}
}

// each makes every instruction of a span the one at hand, and calls visit.
func (r *reader) each(span spirv.Span, visit func()) {
	r.code.Instructions(span, &r.in, func() bool {
		r.Pos = r.code.Pos(r.in.Start)
		visit()
		return true
	})
}

// outside is each for all that lies outside functions.
func (s *skeleton) outside(visit func()) {
	for _, span := range s.code.Between {
		s.Poll()
		s.each(span, visit)
	}
}

// revisit makes an instruction the one at hand again.
func (r *reader) revisit(in spirv.Inst) { r.in, r.Pos = in, r.code.Pos(in.Start) }

func (r *reader) fail(format string, args ...any)   { diag.Fail(r.Pos, format, args...) }
func (r *reader) refuse(format string, args ...any) { diag.Refuse(r.Pos, format, args...) }

// expect blames the types of the instruction at hand unless ok.
func (r *reader) expect(ok bool) {
	if !ok {
		r.fail("the types of this %v do not fit it", r.in.Op)
	}
}

// uniqueName returns name if it is not taken, or else name with a number, and takes the result.
// taken has the last number that was tried on each name.
func uniqueName(taken map[string]int, name string) string {
	unique := name
	for _, clashes := taken[unique]; clashes; _, clashes = taken[unique] {
		taken[name]++
		unique = name + "." + strconv.Itoa(taken[name])
	}
	taken[unique] = 0
	return unique
}
