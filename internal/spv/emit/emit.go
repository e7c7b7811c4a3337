// Package emit writes legal, typed IR as SPIR-V.
//
// Functions are written in parallel, each into a chunk of its own. A global gets its id when it is first
// named and its definition afterwards, so what nothing uses costs nothing and declares no capability.
// No block is ever added here: whatever needs control flow has been expanded before.
package emit

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Module is one module being written.
type Module struct {
	*shared
	emitters []*emitter
}

// shared is what all emitters of a module have in common.
type shared struct {
	t   *target.Target
	out *spirv.Module
	// untyped is whether pointers are those of SPV_KHR_untyped_pointers.
	untyped bool
	// marksWraps is whether nsw and nuw can be written.
	marksWraps bool
	functions  []function // by index
	// calls leads from a function to those that it calls or takes the address of.
	calls                  *callgraph.Graph
	moduleDebug            debugShared
	lackedFunctionPointers atomic.Bool

	// groupMatrices is whether a cooperative matrix is spread over a workgroup.
	groupMatrices atomic.Bool
	reflection    *abi.Reflection

	mu sync.Mutex
	// globalIDs has the globals that were named; undefined lists those that wait for their definition.
	globalIDs map[*ir.Global]spirv.ID
	undefined []*ir.Global
	imports   []*ir.Global
}

// function is what is known of a function apart from its body, which goes once it is written.
type function struct {
	chunk *spirv.Chunk
	// unfused is whether it has a product or a sum that may not be fused, or calls what is not known.
	unfused bool
	// poisons is whether it needs SPV_KHR_poison_freeze's promise that bad operands give poison, if that was asked for.
	poisons bool
	// branchesAt is the place of a choice or a loop in it, if it has one.
	branchesAt diag.Pos
	// called is set, under the lock, for an entry point that is called too.
	called bool
}

// emitter writes on one goroutine.
type emitter struct {
	*ir.Interner
	*shared
	w *spirv.Writer

	// These caches are indexed by handle.
	typeIDs, valueTypeIDs, constIDs []spirv.ID
	builtIns                        []builtInID
	ownBuiltIns                     map[builtInID]*ir.Global
	aliasLists                      map[ir.Meta]spirv.ID
	loopControls                    map[ir.Meta][]spirv.Word
	nullable                        map[ir.Type]bool
	steps                           [128]step

	// The function being written.
	f       *ir.Func
	current *function
	ids     []spirv.ID // by value
	labels  []spirv.ID // by block
	open    spirv.ID   // the label of the block being written
	seen    []ir.Value // by block: the last phi that named it
	joined  map[ir.Value]joinedImage
	// ended is whether an instruction has ended the block, in place of the unreachable that follows it.
	ended         bool
	graph         cfg.Graph
	words, number []spirv.Word
	debug         debugWriter
}

// New starts the module of the workers' interners. No function may be added afterwards.
func New(t *target.Target, workers []*ir.Interner) *Module {
	funcs := workers[0].Funcs
	m := &Module{shared: &shared{t: t, out: spirv.NewModule(&t.Env), functions: make([]function, len(funcs)), calls: callgraph.New(funcs),
		untyped: t.IsPhysical() && t.Uses(spirv.KHR_untyped_pointers), globalIDs: make(map[*ir.Global]spirv.ID, len(funcs))}}
	for _, x := range workers {
		e := &emitter{Interner: x, shared: m.shared, w: m.out.NewWriter()}
		e.w.StripNames = t.StripNames
		m.emitters = append(m.emitters, e)
	}
	m.marksWraps = m.emitters[0].offers(spirv.DecorationNoSignedWrap)
	m.emitters[0].startDebug()
	return m
}

// Func writes a function that has a body, and releases the body. It and all functions that it names must be signed.
func (m *Module) Func(worker int, f *ir.Func) { m.emitters[worker].function(f) }

// Finish writes all that is not a body, and links the module.
func (m *Module) Finish() spirv.Binary {
	e := m.emitters[0]
	e.f, e.Pos = nil, 0
	var parts spirv.Parts
	var exported []spirv.ID
	for _, g := range e.Globals {
		if !g.Alias && g.Init != 0 && (e.isExported(g) || abi.IsAMDRecord(g.Name)) {
			exported = append(exported, e.globalID(g))
		}
	}
	if e.t.IsOpenCL() {
		exported = append(exported, e.declaredBuiltIns()...)
		e.warnOfRecursion()
	}
	wrappers := e.aliasWrappers()
	m.defineGlobals()
	entries, entryWrappers := e.entryPoints()
	for _, f := range e.Funcs {
		if id := m.globalIDs[f.Global]; id != 0 && !f.Defined {
			parts.Functions = append(parts.Functions, e.declaration(f, id))
		}
	}
	for i := range m.functions {
		if chunk := m.functions[i].chunk; chunk != nil {
			parts.Functions = append(parts.Functions, chunk)
		}
	}
	parts.Functions = slices.Concat(parts.Functions, wrappers, entryWrappers)

	e.Pos = 0
	e.source()
	parts.Source, parts.Debug = e.finishDebug(entries)
	parts.Functions = append(parts.Functions, slices.Concat(e.auxData(), e.reflect(entries))...)
	parts.Head = e.head(entries, exported)
	e.checkUnstructured()
	return m.out.Link(parts, len(m.emitters))
}

// Imports are the globals that the finished module leaves to another, in no order.
func (m *Module) Imports() []*ir.Global { return m.imports }

// defineGlobals defines the variables that were named, and those that their initializers name.
func (m *Module) defineGlobals() {
	for len(m.undefined) > 0 {
		round := m.undefined
		m.undefined = nil
		slices.SortFunc(round, func(a, b *ir.Global) int { return cmp.Compare(a.Pos, b.Pos) })
		work.Each(len(m.emitters), len(round), func(worker, i int) {
			e := m.emitters[worker]
			e.f, e.Pos = nil, round[i].Pos
			e.blaming(func() { e.variable(round[i]) })
		})
	}
}

// blaming gives the errors that write raises the position of what was being written, if they have none.
func (e *emitter) blaming(write func()) {
	if err := diag.Catch(write); err != nil {
		err.Pos = cmp.Or(err.Pos, e.Pos)
		err.Raise()
	}
}

// remember finds the answer for each key once. It is for what many uses share, and may be long.
func remember[K comparable, V any](cache *map[K]V, key K, find func() V) V {
	answer, known := (*cache)[key]
	if !known {
		answer = find()
		if *cache == nil {
			*cache = map[K]V{}
		}
		(*cache)[key] = answer
	}
	return answer
}
