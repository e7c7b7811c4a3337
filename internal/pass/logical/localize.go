package logical

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// Localize turns the globals that hold handles into allocas, where only entry points use them.
// Once those are promoted, each use names its one resource, and the handles that nothing uses are dead.
func Localize(b *ir.Builder, t *target.Target) {
	local := map[ir.Value]bool{}
	for _, g := range b.Globals {
		space := b.Space(b.Const(g.Value).Type)
		if b.Info(g.Type).Traits&ir.HasHandle != 0 && !g.Alias && g.Init != 0 && b.Const(g.Init).Holds&^ir.HoldsUndef == 0 &&
			(space == target.Private || space == target.Static) && (!t.Library || g.Hidden || g.Linkage.IsLocal()) {
			local[g.Value] = true
		}
	}
	buffers, _ := b.NamedNodes(abi.ConstantBuffers)
	for _, node := range buffers {
		delete(local, b.Node(node).At(0).Const())
	}
	for _, f := range b.Funcs {
		if len(local) == 0 || f.IsEntry() {
			continue
		}
		for _, in := range f.All {
			for _, arg := range f.Args(in) {
				if arg.IsConst() {
					delete(local, arg)
				}
			}
		}
	}
	for _, f := range b.Funcs {
		if len(local) > 0 && f.IsEntry() {
			localizeIn(b, f, local)
		}
	}
}

func localizeIn(b *ir.Builder, f *ir.Func, local map[ir.Value]bool) {
	b.F, b.Pos, b.Loc = f, f.Pos, 0
	var prologue []ir.Value
	add := func(in ir.Inst, args ...ir.Value) ir.Value {
		prologue = append(prologue, b.Make(in, args...))
		return prologue[len(prologue)-1]
	}
	pointers := map[ir.Value]ir.Value{}
	for v := range f.All {
		for i, arg := range f.Operands(v) {
			if !arg.IsConst() || !local[arg] {
				continue
			}
			if pointers[arg] == 0 {
				g := b.GlobalOf(arg)
				alloca := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: b.AlignOf(g.Type)}
				alloca.SetElem(g.Type)
				pointer := add(alloca, b.Word(1))
				f.SetName(pointer, g.Name)
				if !b.IsUndef(g.Init) {
					add(ir.Inst{Op: ir.Store, Type: ir.Void, Align: alloca.Align}, g.Init, pointer)
				}
				if t := b.TypeOf(arg); t != ir.Ptr {
					pointer = add(ir.Inst{Op: ir.AddrSpaceCast, Type: t}, pointer)
				}
				pointers[arg] = pointer
			}
			f.Operands(v)[i] = pointers[arg]
		}
	}
	f.Prepend(f.Order[0], prologue...)
}
