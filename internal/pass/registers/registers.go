// Package registers keeps explicit SIMD's variables in the registers of each thread.
//
// They are in address space 0, where any other variable would be moved to global memory and so be shared. SPIR-V has
// them in the Private storage class, from which there is no cast: their pointers get a type of their own. Intel's front
// end has inlined all that uses them, and passes them only to intrinsics.
package registers

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Needed reports whether the module has such a variable.
func Needed(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return isRegister(m, g) })
}

func isRegister(m *ir.Module, g *ir.Global) bool {
	if g.VariableAttrs == nil || m.Const(g.Value).Type != ir.Ptr {
		return false
	}
	_, ok := g.VariableAttrs.Text("VCGlobalVariable")
	return ok
}

type pass struct {
	*ir.Builder
	moved map[ir.Value]ir.Value
	twins map[twin]*ir.Func
}

// twin is a declaration with other types for its pointers.
type twin struct {
	of *ir.Func
	t  ir.Type
}

// Run needs all bodies, with their constant expressions expanded.
func Run(b *ir.Builder, t *target.Target) {
	p := pass{b, map[ir.Value]ir.Value{}, map[twin]*ir.Func{}}
	for _, g := range b.Globals {
		if !isRegister(b.Module, g) {
			continue
		}
		if !t.Has(spirv.CapVectorComputeINTEL) {
			spirv.MissingExtension(g.Pos, "a variable in registers", spirv.INTEL_vector_compute).Raise()
		}
		old := g.Value
		b.MoveGlobal(g, target.Static)
		p.moved[old] = g.Value
	}
	for _, f := range b.Funcs {
		for _, in := range f.All {
			p.retype(f, in)
		}
	}
}

func (p *pass) retype(f *ir.Func, in *ir.Inst) {
	args, uses := f.Args(in), false
	for i, arg := range args {
		if moved := p.moved[arg]; moved != 0 {
			args[i] = moved
		}
		if t := p.TypeIn(f, args[i]); p.IsPointer(t) && p.Space(t) == target.Static {
			uses = uses || in.Op != ir.Load && !in.Op.IsDebug() && (in.Op != ir.Store || i == 0)
		}
	}
	switch {
	case !uses:
	case in.Op == ir.GEP && in.Type == ir.Ptr:
		in.Type = p.Pointer(target.Static)
	case in.Op == ir.Call && p.FuncOf(args[0]) != nil && !p.FuncOf(args[0]).Defined:
		params := make([]ir.Type, len(args)-1)
		for i, arg := range args[1:] {
			params[i] = p.TypeIn(f, arg)
		}
		callee := p.twinOf(twin{p.FuncOf(args[0]), p.FuncType(in.Type, params, false)})
		args[0] = callee.Value
		in.SetElem(callee.Type)
	default:
		diag.Refuse(in.Pos, "the address of a variable in registers can only be loaded from, stored to, or passed to an intrinsic")
	}
}

// twinOf keeps the name: the driver reads both storage classes as address space 0, and so sees one function.
func (p *pass) twinOf(key twin) *ir.Func {
	if p.twins[key] == nil {
		f := p.NewFunc(p.NewGlobal(key.of.Name, 0), key.t)
		f.Pos, f.Attrs, f.SPIRFunc = key.of.Pos, key.of.Attrs, key.of.SPIRFunc
		p.AddFunc(f)
		p.twins[key] = f
	}
	return p.twins[key]
}
