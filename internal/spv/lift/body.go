package lift

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/debuginfo"
)

// body is the state of the function that is being read.
type body struct {
	span *spirv.Function
	// locals has the values and blocks that the function defines, from its first number on.
	locals []ir.Value
	// awaited has the ids that were used before their definition, and standIns what took their place.
	awaited  []spirv.ID
	standIns map[spirv.ID]ir.Value
	// early writes to a block that is put before the function's own code at the end.
	early    *ir.Builder
	computed map[spirv.ID]ir.Value
	copies   []builtInCopy
	control
	locator debuginfo.Locator
	// partialLifetimes is set if a lifetime marker was not for a whole variable.
	partialLifetimes bool
	// folding is set while a constant is evaluated, outside any function.
	folding  bool
	operands []ir.Value
}

func (r *reader) readBody(f *ir.Func, from *source) {
	r.F, r.Pos, r.Loc = f, f.Pos, 0
	if from.wrapped != nil {
		r.Start(f.NewBlock(""))
		r.Call(from.wrapped, f.Params...)
		r.Emit(ir.Inst{Op: ir.Ret, Type: ir.Void})
		r.Close()
		return
	}
	// Most instructions take four words or more, of which half are operands.
	f.Reserve(int(from.End-from.Start)/4, int(from.End-from.Start)/2)
	r.span, r.locals = from.Function, ir.Zeroed(r.locals, int(from.Last-from.First)+1)
	r.awaited, r.standIns, r.computed, r.copies, r.partialLifetimes = r.awaited[:0], nil, nil, r.copies[:0], false
	r.control.reset()
	r.locator.Begin(r.debug, r.Builder, from.subprogram)
	if r.early == nil {
		r.early = &ir.Builder{Interner: r.Interner}
	}
	r.early.F, r.early.Loc = f, r.Loc
	r.early.Start(f.NewBlock(""))

	params := f.Params
	r.each(from.Span, func() {
		if r.in.Op != spirv.OpFunctionParameter {
			r.statement()
		} else if len(params) > 0 {
			*r.local(r.in.Result), params = params[0], params[1:]
		} else {
			r.fail("a parameter stands among the function's code")
		}
	})
	r.finishPhis()
	r.replaceStandIns()
	r.mergeEarly()
	r.fillBuiltInCopies()
	if r.partialLifetimes {
		f.Filter(func(_ ir.Value, in *ir.Inst) bool { return !in.Is(ir.LifetimeStart) && !in.Is(ir.LifetimeEnd) })
	}
}

// statement lifts the instruction at hand, and gives its result a value.
func (r *reader) statement() {
	in := &r.in
	switch op := in.Op; {
	case op == spirv.OpLabel:
		r.startBlock()
		return
	case op == spirv.OpFunctionEnd:
		r.checkEnded()
		r.Close()
		return
	case op == spirv.OpLine || op == spirv.OpNoLine || op.Set().IsDebugInfo():
		r.debugStatement()
		return
	case op == spirv.OpFunction || op == spirv.OpNop || op.Set() == spirv.Ignored || op.Set() == spirv.AuxData || op == spirv.OpCompositeConstructContinuedINTEL:
		return
	case !r.open:
		r.fail("%v stands outside a block", op)
	}
	fresh := ir.Value(len(r.F.Insts))
	r.Math = 0
	if in.Result != 0 && r.entry(in.Result).decorations != 0 && in.Type != 0 && r.ScalarKind(r.typ(in.Type)) == ir.KindFloat {
		r.Math = r.fastMath()
	}
	result := r.operation()
	if in.Result == 0 {
		return
	}
	t := r.typ(in.Type)
	r.expect(result != 0 && r.TypeOf(result) == t)
	if t != ir.Void {
		*r.local(in.Result) = result
	}
	if result.IsLocal() && result >= fresh {
		r.annotate(result)
	}
}

func (r *reader) debugStatement() {
	if binding, ok := r.locator.Take(&r.in); ok && r.open {
		value := r.Poison(ir.I32)
		if t := r.code.TypeOf(binding.Value); t != 0 && r.typ(t) != ir.Void && r.isValue(binding.Value) && !binding.Lost {
			value = r.value(binding.Value)
		}
		r.locator.Bind(binding, value)
	}
}

// isValue reports whether an id can be an operand without any code being written for it.
func (r *reader) isValue(id spirv.ID) bool {
	if r.isLocal(id) {
		op := r.code.Def(id).Op
		return op != spirv.OpFunction && op != spirv.OpCompositeConstructContinuedINTEL && (op.Set() == spirv.Core || op.Set() == spirv.OpenCLStd)
	}
	return r.entry(id).role == isConstant && r.Const(ir.Value(r.entry(id).handle)).Kind != ir.ConstAsm
}

func (r *reader) isLocal(id spirv.ID) bool {
	n := r.code.NumberOf(id)
	return r.span != nil && n > r.span.First && n <= r.span.Last
}

func (r *reader) local(id spirv.ID) *ir.Value { return &r.locals[r.code.NumberOf(id)-r.span.First] }

// value is what an operand stands for.
func (r *reader) value(id spirv.ID) ir.Value {
	if r.isLocal(id) {
		if v := *r.local(id); v != 0 && !v.IsBlock() {
			return v
		}
		return r.standIn(id)
	}
	if r.folding {
		return cmp.Or(r.foldedOperand(id), r.Undef(r.valueType(r.code.TypeOf(id))))
	}
	switch e := r.entry(id); e.role {
	case isConstant:
		return r.notAssembly(ir.Value(e.handle))
	case isFunction: // llvm-spirv casts a function's own id
		return ir.Value(e.handle)
	case isComputed, isBuiltIn:
		return r.computedValue(id)
	}
	r.fail("%%%d is no value that this function can use", id)
	return 0
}

// arg is the value of an operand of the instruction at hand.
func (r *reader) arg(i int) ir.Value { return r.value(r.in.Args[i]) }

// appendValues adds what each id stands for.
func (r *reader) appendValues(values []ir.Value, ids []spirv.ID) []ir.Value {
	for _, id := range ids {
		values = append(values, r.value(id))
	}
	return values
}

// standIn is an instruction in no block that stands for a value until the function has been read.
// The specification puts definitions first, but not all producers order their blocks so.
func (r *reader) standIn(id spirv.ID) ir.Value {
	if r.standIns[id] == 0 {
		if !r.isValue(id) || r.code.TypeOf(id) == 0 {
			r.fail("%%%d is no value", id)
		}
		if r.standIns == nil {
			r.standIns = map[spirv.ID]ir.Value{}
		}
		r.standIns[id] = r.Make(ir.Inst{Op: ir.Param, Type: r.valueType(r.code.TypeOf(id))})
		r.awaited = append(r.awaited, id)
	}
	return r.standIns[id]
}

func (r *reader) replaceStandIns() {
	var replacements ir.Replacements
	for _, id := range r.awaited {
		standIn, value := r.standIns[id], replacements.Of(*r.local(id))
		if value == standIn || value == 0 {
			diag.Fail(r.F.Insts[standIn].Pos, "%%%d is defined by itself", id)
		}
		replacements.Set(standIn, value)
	}
	replacements.Apply(r.F)
}

// atStart runs build to write code that comes before all of the function's own.
func (r *reader) atStart(build func() ir.Value) ir.Value {
	outer, in, pos, operands := r.Builder, r.in, r.Pos, r.operands
	r.Builder, r.operands = r.early, nil
	result := build()
	r.Builder, r.in, r.Pos, r.operands = outer, in, pos, operands
	return result
}

func (r *reader) computedValue(id spirv.ID) ir.Value {
	if r.computed[id] == 0 {
		value := r.atStart(func() ir.Value {
			r.revisit(r.code.Def(id))
			if r.entry(id).role == isBuiltIn {
				return r.copyBuiltIn()
			}
			value := r.compute()
			r.expect(r.TypeOf(value) == r.typ(r.in.Type))
			return value
		})
		if r.computed == nil {
			r.computed = map[spirv.ID]ir.Value{}
		}
		r.computed[id] = value
	}
	return r.computed[id]
}

// mergeEarly moves what atStart wrote, which is in the first block of the order, to the start of the second.
func (r *reader) mergeEarly() {
	f := r.F
	r.early.Close()
	if early, entry := f.Blocks[f.Order[0]].Insts, f.Order[1]; len(early) > 0 {
		f.SetBlock(entry, slices.Concat(early, f.Blocks[entry].Insts))
	}
	f.Blocks[f.Order[0]].Insts, f.Order = nil, f.Order[1:]
}

// temporary is a variable that no instruction declares.
func (r *reader) temporary(t ir.Type) ir.Value {
	return r.atStart(func() ir.Value { return r.Alloca(t) })
}

// operation writes the code for the instruction at hand, and returns its result.
func (r *reader) operation() ir.Value {
	op := r.in.Op
	if op.Set() != spirv.Core {
		return r.friendly()
	}
	if int(op) < len(plainOps) && plainOps[op].op != 0 {
		return r.plain(plainOps[op])
	}
	switch op {
	case spirv.OpLoad:
		return r.load()
	case spirv.OpStore:
		return r.store()
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain,
		spirv.OpUntypedAccessChainKHR, spirv.OpUntypedInBoundsAccessChainKHR, spirv.OpUntypedPtrAccessChainKHR, spirv.OpUntypedInBoundsPtrAccessChainKHR:
		return r.accessChain()
	case spirv.OpPhi:
		return r.phi()
	case spirv.OpFunctionCall, spirv.OpFunctionPointerCallINTEL, spirv.OpAsmCallINTEL:
		return r.call()
	}
	for _, family := range [...]func(*reader) (ir.Value, bool){(*reader).branch, (*reader).conversion, (*reader).composite, (*reader).arithmetic, (*reader).memory} {
		if result, ok := family(r); ok {
			return result
		}
	}
	return r.friendly()
}

// result is the type of the instruction at hand.
func (r *reader) result() ir.Type { return r.valueType(r.in.Type) }
