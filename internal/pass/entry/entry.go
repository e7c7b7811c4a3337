// Package entry gives a kernel module the entry points that OpenCL allows: with parameters that a host
// can set, and with at most one that runs constructors.
package entry

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/target"
)

// Needed reports whether a kernel has a parameter that OpenCL does not allow.
func Needed(x *ir.Interner, t *target.Target) bool {
	return slices.ContainsFunc(x.Funcs, func(f *ir.Func) bool { return pass{&ir.Builder{Interner: x}, t}.changes(f) })
}

type pass struct {
	*ir.Builder
	t *target.Target
}

// Parameters gives each parameter a form that takes the same bytes from the host.
func Parameters(b *ir.Builder, t *target.Target) {
	p := pass{b, t}
	kernels := slices.DeleteFunc(slices.Clone(b.Funcs), func(f *ir.Func) bool { return !p.changes(f) })
	if len(kernels) == 0 {
		return
	}
	uses, bodies := callgraph.Uses(b.Module), map[*ir.Func]*ir.Func{}
	for _, f := range kernels {
		// The device enqueues a block's kernel, and gives it a generic pointer.
		if uses[f.Index].InCode && p.IsPointer(f.Insts[f.Params[0]].Type) {
			continue
		}
		if uses[f.Index].Called {
			bodies[f] = b.Detach(f)
		}
		p.convert(f)
	}

	for _, f := range b.Funcs {
		for _, in := range f.All {
			if args := f.Args(in); in.Op == ir.Call && bodies[b.FuncOf(args[0])] != nil {
				args[0] = bodies[b.FuncOf(args[0])].Value
			}
		}
	}
}

func (p pass) changes(f *ir.Func) bool {
	return f.IsEntry() && slices.ContainsFunc(f.Params, func(param ir.Value) bool { return !p.allows(f.Insts[param].Type) })
}

func (p pass) allows(t ir.Type) bool {
	switch info := p.Info(t); info.Kind {
	case ir.KindPointer:
		return info.Space != target.Generic
	case ir.KindInt:
		return t != ir.I1 && p.t.HasInt(info.Bits)
	case ir.KindVector:
		return p.t.HasLanes(int(info.Len)) && !p.IsPointer(info.Elem) && p.allows(info.Elem) && info.Traits&ir.Unnatural == 0
	case ir.KindArray, ir.KindStruct:
		// OpenCL allows a struct, but drivers only take one by value through a pointer.
		return info.Traits&ir.Unsized != 0
	}
	return true
}

func (p pass) convert(f *ir.Func) {
	var replaced ir.Replacements
	first := f.Blocks[f.Order[0]].Insts[0]
	p.Rewrite(f, func(v ir.Value, _ *ir.Inst) ir.Value {
		if v != first {
			return v
		}
		p.Pos = f.Pos
		for i, old := range f.Params {
			if t := p.TypeOf(old); !p.allows(t) {
				replaced.Set(old, p.receive(f, i, t))
				f.SetName(f.Params[i], f.NameOf(old))
			}
		}
		return v
	})
	replaced.Apply(f)
	f.Type = p.Signature(f)
}

// receive replaces parameter i, and returns the value of type t that the host has passed in it.
func (p pass) receive(f *ir.Func, i int, t ir.Type) ir.Value {
	attrs, info := &f.ParamAttrs[i], p.Info(t)
	param := func(legal ir.Type) ir.Value {
		f.Params[i] = f.NewInst(&ir.Inst{Op: ir.Param, Type: legal, Pos: f.Pos}, nil)
		return f.Params[i]
	}
	switch {
	case info.Kind == ir.KindPointer && attrs.Has(ir.ByVal|ir.ByRef):
		return p.Cast(ir.AddrSpaceCast, param(ir.Ptr), t)
	case info.Kind == ir.KindPointer:
		return p.Cast(ir.AddrSpaceCast, param(p.Pointer(target.Global)), t)
	case t == ir.I1:
		return p.Test(ir.NE, param(ir.I8), 0)
	case info.Kind == ir.KindInt && info.Size <= 8:
		return p.Fit(param(p.IntType(uint32(8*info.Size))), t)
	}
	*attrs = ir.Attrs{Flags: ir.ByVal, Pointee: t, Align: p.AlignOf(t)}
	if info.Kind != ir.KindStruct {
		attrs.Pointee = p.Struct(false, t)
	}
	return p.Load(t, param(ir.Ptr), p.Natural(t))
}
