// Package compute turns kernels into compute shaders with the interface of clspv, and says what a host must bind.
//
// It runs once builtins have become OpenCL's instructions, calls have been inlined and handles are in registers.
// What it writes may be of any type, since legalization comes afterwards. The work has three steps, and each
// takes push constants after those of the step before:
//
//  1. What Vulkan lacks of OpenCL's instructions and built-ins is written with what it has.
//  2. Constants and variables of the program move into blocks of the device's memory.
//  3. Each kernel loses its parameters to push constants, descriptors and local arrays.
package compute

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// maxPushed is the bytes of push constants that every device has.
const maxPushed = 128

// WithoutAddresses is the hint of each error that comes from binding buffers by descriptor.
const WithoutAddresses = "buffers are bound by descriptor here; compile for 64-bit pointers, without --bind-buffers"

type pass struct {
	builtin.Lowerer
	out *abi.Reflection
	// push is the one block of push constants, so that any function can read it. The first shared bytes are
	// those of all kernels, and no kernel's reach past longest.
	push            *ir.Global
	shared, longest uint32
	// nextID is the first specialization constant that is free in every kernel.
	nextID  uint32
	scratch map[uint64]*ir.Global // by the size of its elements
	formats map[string]uint32
	prints  map[*ir.Func]bool
}

// Run changes all functions, and the list of variables.
func Run(l builtin.Lowerer) *abi.Reflection {
	p := &pass{Lowerer: l, out: new(abi.Reflection), scratch: map[uint64]*ir.Global{}, formats: map[string]uint32{}, prints: map[*ir.Func]bool{}}
	needs := make([]needs, len(p.Funcs))
	for i, f := range p.Funcs {
		needs[i] = p.survey(f)
	}
	p.out.GroupSizeIDs = [3]uint32{p.newID(), p.newID(), p.newID()}
	p.push = p.newVariable("push.constants", target.PushConstant, ir.I32)
	for i, f := range p.Funcs {
		p.translate(f, needs[i])
	}
	p.placeData()

	var kernels []*kernel
	for _, f := range p.Funcs {
		if f.IsEntry() {
			kernels = append(kernels, p.newKernel(f))
		}
	}
	p.takeModes(kernels)
	prints := callgraph.Of(p.Module).Reaching(func(f *ir.Func) bool { return p.prints[f] })
	for _, k := range kernels {
		k.Prints = prints[k.f.Index]
		k.convert()
		p.out.Kernels = append(p.out.Kernels, k.Kernel)
	}
	p.push.Type = p.wordsType(max(p.shared, p.longest))
	return p.out
}

// needs are the steps of translate that have work in a function.
type needs struct{ intrinsics, handles, instructions bool }

func (p *pass) survey(f *ir.Func) (n needs) {
	for _, param := range f.Params {
		n.handles = n.handles || f.Defined && p.numberType(f.Insts[param].Type) != 0
	}
	for _, in := range f.All {
		switch args := f.Args(in); {
		case in.Op == ir.Call:
			if callee := p.FuncOf(args[0]); callee != nil && !callee.Defined {
				diag.New(diag.Unsupported, in.Pos, "%s is not defined, and Vulkan cannot link", callee.Spelled()).
					WithHint("join the module with the one that has it by --link").Raise()
			}
		case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpSpecConstant:
			id, _ := p.Unsigned(args[0])
			diag.Limit(in.Pos, "the id of a kernel's specialization constant", id, 1<<31)
			p.nextID = max(p.nextID, uint32(id)+1)
		case in.Op == ir.SPIRV || in.Op == ir.LoadBuiltIn:
			n.instructions = n.instructions || in.Op == ir.LoadBuiltIn || in.SPIRV().Set() == spirv.Core || in.SPIRV() == spirv.CLPrintf
		case isOwnIntrinsic(in):
			n.intrinsics, n.instructions = true, true
		}
		n.handles = n.handles || !in.Type.IsBasic() && p.numberType(in.Type) != 0 || p.storesEvent(f, in)
	}
	return n
}

func isOwnIntrinsic(in *ir.Inst) bool {
	return in.Op == ir.CallIntrinsic && in.Intrinsic().IsSPV() && !builtin.TakesResource(in.Intrinsic())
}

func (p *pass) translate(f *ir.Func, n needs) {
	if n.intrinsics {
		p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
			if isOwnIntrinsic(in) {
				return p.LowerIntrinsic(in.Intrinsic(), in.Type, f.Args(in))
			}
			return v
		})
	}
	if n.handles {
		p.numberHandles(f)
	}
	if n.instructions {
		p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
			switch in.Op {
			case ir.LoadBuiltIn:
				return p.Fit(p.builtIn(in.BuiltIn(), in.Type), in.Type)
			case ir.SPIRV:
				return p.instruction(v, in, f.Args(in))
			}
			return v
		})
	}
	if n.instructions || n.handles {
		p.RemoveDead(f, true)
	}
}

// instruction replaces those of OpenCL that are not about images or arithmetic.
func (p *pass) instruction(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	switch op := in.SPIRV(); {
	case op == spirv.CLPrintf:
		return p.printf(args)
	case op == spirv.OpGroupAsyncCopy:
		p.copyInGroup(args)
		return p.Word(0)
	case op == spirv.OpGroupWaitEvents:
		return p.barrier(args[0], spirv.SemanticsWorkgroupMemory|spirv.SemanticsUniformMemory)
	case op == spirv.OpControlBarrier:
		p.checkScope(args[0])
	case op == spirv.OpGenericCastToPtrExplicit:
		memory := map[uint32]int64{target.Global: spirv.SemanticsCrossWorkgroupMemory, target.Local: spirv.SemanticsWorkgroupMemory}[p.Space(in.Type)]
		fits := p.Test(ir.EQ, p.Pure(spirv.OpGenericPtrMemSemantics, ir.I32, args[0]), memory)
		return p.Select(fits, p.Cast(ir.AddrSpaceCast, args[0], in.Type), p.Zero(in.Type))
	case op.NonUniformForm() != 0:
		return p.collective(op, in.Type, args)
	case op.Set() == spirv.Core && op.Info() != nil && op.Info().Class == spirv.ClassAtomic:
		return p.atomic(op, in.Type, args)
	}
	return v
}

func (p *pass) newID() uint32 {
	p.nextID++
	return p.nextID - 1
}

func (p *pass) newVariable(name string, space uint32, t ir.Type) *ir.Global {
	g := p.AddVariable(name, space, p.Undef(t))
	g.Linkage = ir.Internal
	return g
}

// newLocal is local memory of factor bytes times the specialization constants.
func (p *pass) newLocal(name string, factor uint32, ids ...uint32) *ir.Global {
	g := p.newVariable(name, target.Local, p.Array(0, ir.I32))
	size := []ir.Meta{ir.MetaOf(p.Word(factor))}
	for _, id := range ids {
		size = append(size, ir.MetaOf(p.Word(id)))
	}
	g.Attached = ir.Attachments{{Kind: abi.LaunchSize, Node: p.NewTuple(size...)}}
	return g
}

// pushForAll takes push constants that every kernel gets.
func (p *pass) pushForAll(size uint32) abi.Span {
	p.shared += size
	return abi.Span{Offset: p.shared - size, Size: size}
}

// atStart runs build before the first instruction of f. It may add no block.
func (p *pass) atStart(f *ir.Func, build func()) {
	entry := f.Order[0]
	old := f.Blocks[entry].Insts
	last := len(old) - 1
	f.Blocks[entry].Insts = []ir.Value{old[last]}
	p.Before(f, entry, func() {
		p.Pos, p.Loc = f.Pos, 0
		build()
		for _, v := range old[:last] {
			p.Keep(v)
		}
	})
}

func (p *pass) needAddresses(what string) {
	if !p.T.DeviceAddresses {
		diag.New(diag.Unsupported, p.Pos, "%s needs device addresses", what).WithHint(WithoutAddresses).Raise()
	}
}
