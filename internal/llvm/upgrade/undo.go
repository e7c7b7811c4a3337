package upgrade

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Undo gives f's instructions the operands that they have in the bitcode of LLVM 16, after which only a
// writer can read them. Intrinsics and debug records become calls of what it declares, a shuffle's lanes
// become one constant, and inline assembly is wrapped in a Call expression that holds its type.
func Undo(x *ir.Interner, f *ir.Func) {
	var callees plainCallees
	var debugCallees [2]ir.Value
	var scratch []ir.Value
	for _, b := range f.Order {
		constructs := false
		for _, v := range f.Blocks[b].Insts {
			switch in := &f.Insts[v]; in.Op {
			case ir.Construct:
				constructs = true
			case ir.Shuffle:
				args := f.Args(in)
				scratch = append(scratch[:0], args[2:]...)
				f.SetOperands(v, args[0], args[1], Mask(x, scratch))
			case ir.Call:
				args := f.Args(in)
				if callee := x.FuncOf(args[0]); callee != nil && callee.Intrinsic != 0 {
					args[0] = declare(x, callee.Name, callee.Type).Value
				} else if args[0].IsConst() && x.Const(args[0]).Kind == ir.ConstAsm {
					args[0] = x.Expr(ir.Expr{Op: ir.Call, Elem: in.Elem()}, ir.Ptr, args[0])
				}
			case ir.CallIntrinsic:
				callee, args := callees.of(x, f, v)
				in.Op = ir.Call
				in.SetElem(callee.Type)
				scratch = append(append(scratch[:0], callee.Value), args...)
				f.SetOperands(v, scratch...)
			case ir.DbgValue, ir.DbgDeclare:
				callee := &debugCallees[in.Op-ir.DbgValue]
				if *callee == 0 {
					name, t := x.DebugCallee(in.Op)
					*callee = declare(x, name, t).Value
				}
				args := f.Args(in)
				if args[0].IsConst() {
					args[0] = ir.MetaOf(args[0]).Value()
				}
				in.Op = ir.Call
				in.SetElem(x.FuncOf(*callee).Type)
				f.SetOperands(v, *callee, args[0], args[1], args[2])
			case ir.SPIRV, ir.LoadBuiltIn:
				diag.Refuse(in.Pos, "an instruction of SPIR-V has no form in bitcode")
			}
		}
		if constructs {
			scratch = insertions(x, f, f.Blocks[b].Insts, scratch[:0])
			f.SetBlock(b, scratch)
		}
	}
	// LLVM takes no debug record without a location.
	if debugCallees != [2]ir.Value{} {
		f.Filter(func(_ ir.Value, in *ir.Inst) bool {
			return in.Loc != 0 || in.Op != ir.Call || !slices.Contains(debugCallees[:], f.Args(in)[0])
		})
	}
}

func declare(x *ir.Interner, name string, t ir.Type) *ir.Func {
	return x.Declare(name, t, func(made *ir.Func) { made.SPIRFunc = false })
}

// plainCallees remembers the last declarations for intrinsics whose calls need no other change.
type plainCallees [8]struct {
	id     ir.Intrinsic
	callee *ir.Func
}

// of is the declaration that the call of an intrinsic names, and its arguments.
func (c *plainCallees) of(x *ir.Interner, f *ir.Func, v ir.Value) (*ir.Func, []ir.Value) {
	in := &f.Insts[v]
	args, known := f.Args(in), &c[int(in.Intrinsic())%len(c)]
	aligned := in.Align != 0 || in.SourceAlign() != 0
	if known.id == in.Intrinsic() && !aligned && known.callee.Result == in.Type &&
		slices.EqualFunc(x.Info(known.callee.Type).Fields, args, func(t ir.Type, arg ir.Value) bool { return t == x.TypeIn(f, arg) }) {
		return known.callee, args
	}
	call := x.PortableCall(f, in)
	callee := declare(x, call.Name, call.Type)
	if slices.ContainsFunc(call.ParamAttrs, func(a ir.Attrs) bool { return a.Align != 0 }) {
		f.SetCallSite(v, &ir.CallSite{ParamAttrs: call.ParamAttrs})
	} else if slices.Equal(call.Args, args) {
		known.id, known.callee = in.Intrinsic(), callee
	}
	return callee, call.Args
}

// Mask undoes Shuffle. It overwrites the lanes.
func Mask(x *ir.Interner, lanes []ir.Value) ir.Value {
	for i, lane := range lanes {
		if lane.Index() == ir.UndefLane {
			lanes[i] = x.Poison(ir.I32)
		} else {
			lanes[i] = x.Word(lane.Index())
		}
	}
	return x.Aggregate(x.Vector(uint64(len(lanes)), ir.I32), lanes)
}

// insertions appends a block's instructions to list, with a chain of insertions for each Construct.
func insertions(x *ir.Interner, f *ir.Func, block, list []ir.Value) []ir.Value {
	for _, v := range block {
		if whole := f.Insts[v]; whole.Op == ir.Construct {
			step, sofar := ir.Inst{Op: ir.InsertValue, Type: whole.Type, Loc: whole.Loc}, x.Poison(whole.Type)
			index := ir.Literal
			if x.Lanes(whole.Type) > 0 {
				step.Op, index = ir.InsertElement, x.Word
			}
			members := f.Args(&whole)
			last := len(members) - 1
			for i, member := range members[:last] {
				sofar = f.NewInst(&step, []ir.Value{sofar, member, index(uint32(i))})
				list = append(list, sofar)
			}
			f.Insts[v].Op = step.Op
			f.SetOperands(v, sofar, members[last], index(uint32(last)))
		}
		list = append(list, v)
	}
	return list
}
