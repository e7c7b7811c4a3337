package upgrade

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// Unwinding takes exception handling out of a function that is being read.
//
// Nothing on a device can unwind, so an invoke is read as a call and a branch, and no edge leads to its landing pad.
// The other instructions of exception handling are read as stand-ins, and go with the blocks that are now dead.
// A call that would throw is refused later.
type Unwinding struct {
	standIns []standIn
	invokes  bool
}

type standIn struct {
	value ir.Value
	name  string
}

// Branch makes what follows the call of an invoke.
func (u *Unwinding) Branch(f *ir.Func, call *ir.Inst, normal ir.Value) ir.Value {
	u.invokes = true
	return f.NewInst(&ir.Inst{Op: ir.Br, Type: ir.Void, Pos: call.Pos, Loc: call.Loc}, []ir.Value{normal})
}

// StandIn fills in the next instruction of f, for the one of that name. One without a result ends its block.
func (u *Unwinding) StandIn(f *ir.Func, in *ir.Inst, name string, result ir.Type) {
	u.standIns = append(u.standIns, standIn{ir.Value(len(f.Insts)), name})
	in.Op, in.Type = ir.Freeze, result
	if result == ir.Void {
		in.Op = ir.Unreachable
	}
}

// EndSwitch makes what follows the stand-in of a catchswitch, which has a result and yet ends its block.
func (u *Unwinding) EndSwitch(f *ir.Func, in *ir.Inst) ir.Value {
	return f.NewInst(&ir.Inst{Op: ir.Unreachable, Type: ir.Void, Pos: in.Pos}, nil)
}

// Finish removes the dead blocks, once f has all its operands, and readies u for the next function.
func (u *Unwinding) Finish(f *ir.Func) {
	standIns, invokes := u.standIns, u.invokes
	*u = Unwinding{}
	if len(standIns) == 0 && !invokes {
		return
	}
	var g cfg.Graph
	g.Compute(f)
	homes := cfg.Homes(f)
	for _, s := range standIns {
		if g.Reachable(homes[s.value]) {
			diag.Refuse(f.Insts[s.value].Pos, "this %s can run without an exception, and SPIR-V has no exceptions", s.name)
		}
	}
	f.Order = slices.DeleteFunc(f.Order, func(b ir.Block) bool { return !g.Reachable(b) })
	for _, b := range f.Order {
		cfg.KeepIncoming(f, b, g.Reachable)
	}
}
