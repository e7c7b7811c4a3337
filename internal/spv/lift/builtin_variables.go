package lift

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// builtInCopy stands for a built-in variable whose address a function takes. Most such addresses
// only lead to loads, which become calls; the copy is made only if another use is left.
type builtInCopy struct {
	which spirv.BuiltIn
	// slot is an alloca that is in no block yet.
	slot ir.Value
}

// builtInName has the suffix with which drivers know the masks.
func builtInName(which spirv.BuiltIn) string {
	if which.IsSubgroupMask() {
		return "__spirv_BuiltIn" + which.String() + "KHR"
	}
	return "__spirv_BuiltIn" + which.String()
}

// builtInType is what a built-in variable holds.
func (r *reader) builtInType(id spirv.ID) ir.Type {
	def := r.code.Def(id)
	if def.Op == spirv.OpUntypedVariableKHR && len(def.Args) > 1 {
		return r.typ(def.Args[1])
	}
	return r.pointeeOf(id)
}

func (r *reader) isReadByLane(which spirv.BuiltIn, t ir.Type) bool {
	return r.Lanes(t) > 0 && !which.IsSubgroupMask()
}

func (r *reader) callBuiltIn(which spirv.BuiltIn, t ir.Type, lane ...ir.Value) ir.Value {
	return r.callBuiltin(builtin{name: builtInName(which), result: t, flags: effectless}, lane...)
}

func (r *reader) readBuiltIn(which spirv.BuiltIn, t ir.Type) ir.Value {
	if !r.isReadByLane(which, t) {
		return r.callBuiltIn(which, t)
	}
	return r.Build(t, func(i int) ir.Value { return r.callBuiltIn(which, r.Scalar(t), r.Word(uint32(i))) })
}

// copyBuiltIn is the address of the variable that the instruction at hand declares.
func (r *reader) copyBuiltIn() ir.Value {
	t := r.builtInType(r.in.Result)
	in := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: r.AlignOf(t)}
	in.SetElem(t)
	slot := r.Make(in, r.Word(1))
	r.copies = append(r.copies, builtInCopy{spirv.BuiltIn(r.entry(r.in.Result).handle), slot})
	r.Charge(r.Pos, uint64(len(r.copies)))
	return r.Cast(ir.AddrSpaceCast, slot, r.typ(r.in.Type))
}

// readThroughCopy is the t at a pointer to a built-in variable or to one of its lanes, or zero for any other pointer.
func (r *reader) readThroughCopy(pointer ir.Value, t ir.Type) ir.Value {
	var few [8]ir.Value
	steps := few[:0]
	for ; len(steps) < len(few) && (r.Def(pointer, ir.GEP) != nil || r.Def(pointer, ir.AddrSpaceCast) != nil); pointer = r.F.Operands(pointer)[0] {
		steps = append(steps, pointer)
	}
	r.Charge(r.Pos, uint64(len(r.copies))/16)
	at := slices.IndexFunc(r.copies, func(c builtInCopy) bool { return c.slot == pointer })
	if at < 0 {
		return 0
	}
	which, whole := r.copies[at].which, r.F.Insts[pointer].Elem()
	offset := r.Word(0)
	for _, step := range steps {
		if gep := r.Def(step, ir.GEP); gep != nil {
			r.Steps(gep.Elem(), slices.Clone(r.F.Args(gep)[1:]), func(index ir.Value, bytes uint64) {
				r.expect(index == 0 || r.Kind(r.TypeOf(index)) == ir.KindInt)
				offset = r.Add(offset, r.With(ir.Mul, r.Resize(cmp.Or(index, r.Word(1)), ir.I32, true), int64(bytes)))
			})
		}
	}
	switch {
	case t == whole && r.IsZero(offset):
		return r.readBuiltIn(which, t)
	case t != r.Scalar(whole) || r.Lanes(whole) == 0:
		return 0
	}
	lane := r.With(ir.UDiv, offset, int64(r.Info(t).Size))
	if r.isReadByLane(which, whole) {
		return r.callBuiltIn(which, t, lane)
	}
	return r.Lane(r.readBuiltIn(which, whole), lane)
}

// fillBuiltInCopies removes the addresses that nothing needs any more, and makes the copies that are still used.
func (r *reader) fillBuiltInCopies() {
	if len(r.copies) == 0 {
		return
	}
	f := r.F
	r.RemoveDead(f, false)
	used := make([]bool, len(f.Insts))
	for _, in := range f.All {
		for _, arg := range f.Args(in) {
			if arg.IsLocal() {
				used[arg] = true
			}
		}
	}
	order := f.Order
	f.Order = nil
	r.early.Start(f.NewBlock(""))
	f.Order = append(f.Order, order...)
	r.atStart(func() ir.Value {
		for _, c := range r.copies {
			if t := f.Insts[c.slot].Elem(); used[c.slot] {
				r.Keep(c.slot)
				r.Store(r.readBuiltIn(c.which, t), c.slot, r.Natural(t))
			}
		}
		return 0
	})
	r.mergeEarly()
}
