// Package raise turns SPIR-V friendly IR into what clang makes of OpenCL C: calls of its builtins, and pointers for its
// images, events and other handles.
//
// A runtime supplies builtins by their mangled names, so each name is one that OpenCL C declares. Where that leaves a
// choice, since SPIR-V's integers have no sign, it is the Khronos translator's. A call that OpenCL C cannot say, or
// whose types do not fit its instruction, stays as it is.
package raise

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Env is a version of OpenCL C.
type Env uint8

const (
	// CL12 has no memory orders, scopes or generic pointers.
	CL12 Env = iota
	CL20
)

// recipe is how to raise the calls of one instruction. Its build returns zero if it cannot, and what it has added is dropped.
type recipe struct {
	signature ir.Signature
	build     func(*call) ir.Value
}

// friendly is a declaration of SPIR-V friendly IR.
type friendly struct {
	recipe
	op spirv.Op
	// postfixes follow the instruction's name, such as _Ruint4_sat.
	postfixes string
	params    []abi.Param
	// needed is set once a call has been left.
	needed atomic.Bool
}

// Run raises a module whose blocks each come after their dominators. Each builder of the crew is a worker's.
func Run(crew []*ir.Builder, env Env) {
	m := crew[0].Module
	m.ListDeclared()
	funcs := m.Funcs
	friendlies := make([]friendly, len(funcs))
	calls := make([]call, len(crew))
	for i, b := range crew {
		calls[i] = call{Builder: b, env: env, friendlies: friendlies, pointers: pointers{x: b.Interner}}
	}
	for i, f := range funcs {
		if !f.Defined {
			friendlies[i].parse(f.Name)
		}
	}
	hasHandles := calls[0].pointers.inHeads()
	work.Each(len(crew), len(funcs), func(worker, i int) {
		m.Poll()
		if funcs[i].Defined {
			calls[worker].body(funcs[i])
		}
		if hasHandles {
			calls[worker].pointers.inBody(funcs[i])
		}
	})
	m.SetFuncs(slices.DeleteFunc(funcs, func(f *ir.Func) bool {
		return f.OnlyCalled && friendlies[f.Index].build != nil && !friendlies[f.Index].needed.Load()
	}))
	m.ListDeclared()
}

func (f *friendly) parse(function string) {
	name, params, _ := abi.Demangle(function)
	if which, ok := abi.VariableNamed(name); ok {
		f.recipe = workItem(which)
		return
	}
	name, ok := strings.CutPrefix(name, "__spirv_")
	if !ok {
		return
	}
	set, postfix := spirv.Core, "_"
	if rest, ok := strings.CutPrefix(name, "ocl_"); ok {
		name, set, postfix = rest, spirv.OpenCLStd, "_R"
	}
	if at := strings.Index(name, postfix); at >= 0 {
		name, f.postfixes = name[:at], name[at:]
	}
	info := set.Lookup(name)
	if info == nil {
		return
	}
	f.op, f.params = info.Op, params
	for _, family := range [...]func(spirv.Op) recipe{math, vectorData, relational, conversion, atomics, synchronization,
		image, group, intel, pipe, enqueue, motion} {
		if f.build == nil {
			f.recipe = family(f.op)
		}
	}
}

// friendlyOf is what an instruction calls, if there is a recipe for that.
func (c *call) friendlyOf(in *ir.Inst) *friendly {
	if in == nil || in.Op != ir.Call {
		return nil
	}
	callee := c.FuncOf(c.F.Args(in)[0])
	if callee == nil || callee.Index < 0 || c.friendlies[callee.Index].build == nil {
		return nil
	}
	return &c.friendlies[callee.Index]
}

func (c *call) body(f *ir.Func) {
	c.F = f
	concerned := false
	for _, in := range f.All {
		if c.friendlyOf(in) != nil || c.convertsVector(in) {
			concerned = true
			break
		}
	}
	if !concerned {
		return
	}
	c.variables, c.joinsImages = c.variables[:0], false
	c.Rewrite(f, c.instruction)
	f.Prepend(f.Order[0], c.variables...)
	if c.joinsImages {
		c.removeJoinedImages()
	}
}

func (c *call) instruction(v ir.Value, in *ir.Inst) ir.Value {
	if in.Op != ir.Call && !c.convertsVector(in) {
		return v
	}
	c.result, c.clashes, c.operands = in.Type, false, c.operands[:0]
	first := ir.Value(len(c.F.Insts))
	var raised ir.Value
	switch c.friendly = c.friendlyOf(in); {
	case in.Op != ir.Call:
		raised = c.vectorCast(in)
	case c.friendly == nil:
		return v
	case joinsImage(c.op):
		c.joinsImages = true
		return v
	default:
		c.args = append(c.args[:0], c.F.Args(in)[1:]...)
		if c.Fits(c.signature, c.F, c.result, c.args) {
			raised = c.build(c)
		}
	}
	if raised != 0 && !c.clashes && (c.result == ir.Void || c.TypeOf(raised) == c.result) {
		return pick(c.result == ir.Void, 0, raised)
	}
	c.Retract(first)
	if c.friendly != nil {
		c.needed.Store(true)
	}
	return v
}
