package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func (e *emitter) function(f *ir.Func) {
	e.f, e.Pos, e.current = f, f.Pos, &e.functions[f.Index]
	e.blaming(func() {
		e.ids, e.labels = ir.Zeroed(e.ids, len(f.Insts)), ir.Zeroed(e.labels, len(f.Blocks))
		e.seen = ir.Zeroed(e.seen, len(f.Blocks))
		id := e.globalID(f.Global)
		e.debugFunction(id)
		for i, param := range e.functionHead(f, id) {
			e.ids[f.Params[i]] = param
		}
		if !f.IsEntry() {
			e.decorateLinkage(e.w.Open(), id, f.Global, true)
		}
		if e.t.IsOpenCL() {
			e.markHintedLoops()
		} else {
			e.requireAttached(f.Global)
		}
		e.current.poisons = e.t.Uses(spirv.KHR_poison_freeze) && mayGivePoison(f)
		for _, b := range f.Order {
			e.labels[b] = e.w.NewID()
		}
		for _, b := range f.Order {
			e.block(b)
		}
		e.w.Emit(spirv.OpFunctionEnd)
		e.debugFunctionEnd()
	})
	e.w.Reuse(f.Release())
	e.calls.Compact(f)
	e.current.chunk = e.w.Finish()
	e.current = nil
}

// functionHead writes OpFunction and the parameters, and returns their ids.
func (e *emitter) functionHead(f *ir.Func, id spirv.ID) []spirv.ID {
	types := f.ParamTypes()
	typeIDs := make([]spirv.ID, len(types))
	for i, t := range types {
		typeIDs[i] = e.valueType(t)
		if e.staysTyped(f, i) {
			typeIDs[i] = e.typedPointerType(t, f.ParamAttrs[i].Pointee)
		}
	}
	e.w.Result(spirv.OpFunction, e.valueType(f.Result), id, e.functionControl(&f.Attrs), e.signature(f.Result, typeIDs))
	e.w.Name(id, f.Name)
	e.decorateFunction(f, id)
	params := make([]spirv.ID, len(types))
	for i, t := range types {
		params[i] = e.w.Value(spirv.OpFunctionParameter, typeIDs[i])
		name := f.NameOf(f.Params[i])
		if name == "" && f.Kernel {
			name = e.Text(e.Node(f.Attached.Find("kernel_arg_name")).At(i))
		}
		e.w.Name(params[i], name)
		e.decorateParam(f, i, t, params[i])
	}
	return params
}

// staysTyped reports whether a parameter keeps its pointee where pointers have none: nothing else tells how many bytes are passed by value.
func (e *emitter) staysTyped(f *ir.Func, i int) bool {
	return e.untyped && (f.ParamAttrs[i].Has(ir.ByVal) || f.Kernel && f.ParamAttrs[i].Has(ir.ByRef))
}

// functionControl never has Pure, which drivers read in two ways.
func (e *emitter) functionControl(a *ir.Attrs) (control spirv.Word) {
	const constant = ir.ReadNone | ir.NoUnwind | ir.WillReturn
	if a.Flags&(constant|ir.Convergent) == constant {
		control = spirv.FunctionConst
	}
	if a.Has(ir.NoInline) {
		control |= spirv.FunctionDontInline
	} else if a.Has(ir.AlwaysInline) {
		control |= spirv.FunctionInline
	}
	if a.Has(ir.OptNone) && e.t.Has(spirv.CapOptNoneEXT) {
		control |= spirv.FunctionOptNoneEXT
	}
	return control
}

func (e *emitter) declaration(f *ir.Func, id spirv.ID) *spirv.Chunk {
	e.Pos = f.Pos
	e.blaming(func() {
		e.functionHead(f, id)
		e.decorateLinkage(e.w.Open(), id, f.Global, false)
		e.w.Emit(spirv.OpFunctionEnd)
	})
	return e.w.Finish()
}

// wrapper writes a function with f's signature that only calls f, into the open chunk.
func (e *emitter) wrapper(f *ir.Func, name string) spirv.ID {
	id, named, global := e.out.Reserve(), *f, *f.Global
	named.Global, global.Name, e.Pos = &global, name, f.Pos
	params := e.functionHead(&named, id)
	e.w.Label(e.w.NewID())
	result := e.w.Value(spirv.OpFunctionCall, e.valueType(f.Result), append([]spirv.ID{e.globalID(f.Global)}, params...)...)
	if f.Result == ir.Void {
		e.w.Emit(spirv.OpReturn)
	} else {
		e.w.Emit(spirv.OpReturnValue, result)
	}
	e.w.Emit(spirv.OpFunctionEnd)
	return id
}

// aliasWrappers export functions under their aliases' names, as an id has only one.
func (e *emitter) aliasWrappers() (chunks []*spirv.Chunk) {
	for _, g := range e.Globals {
		if f := e.FuncOf(e.Base(g.Value)); f != nil && f.Index >= 0 && e.t.IsOpenCL() && e.isExported(g) {
			e.decorateLinkage(e.w.Open(), e.wrapper(f, g.Name), g, true)
			chunks = append(chunks, e.w.Finish())
			e.functions[f.Index].called = true
		}
	}
	return chunks
}

func (e *emitter) block(b ir.Block) {
	f := e.f
	info := &f.Blocks[b]
	e.open = e.labels[b]
	e.w.Label(e.open)
	e.w.Name(e.labels[b], info.Name)
	e.debugBlock()
	if b == f.Order[0] {
		e.variables()
		e.debugPrologue()
		for i, param := range f.Params {
			if e.staysTyped(f, i) {
				e.ids[param] = e.w.Value(spirv.OpBitcast, e.valueType(e.typeOf(param)), e.ids[param])
			}
		}
	}
	for _, v := range info.Insts {
		in := &f.Insts[v]
		e.Pos = in.Pos
		args := f.Args(in)
		if in.Op == ir.Alloca && args[0].IsConst() {
			continue
		}
		if in.Loc != e.debug.loc && in.Op != ir.Phi {
			e.debugLocation(in)
		}
		if in.Op.IsTerminator() {
			e.terminator(v, in, args, &info.Merge)
		} else {
			e.instruction(v, in, args)
		}
	}
}

// variables writes the function's allocas, wherever they stand.
func (e *emitter) variables() {
	count := uint64(0)
	for v, in := range e.f.All {
		if in.Op != ir.Alloca || !e.f.Args(in)[0].IsConst() {
			continue
		}
		e.Pos, in.Type = in.Pos, e.PointerTo(0, in.Elem())
		count++
		diag.Limit(in.Pos, "the number of a function's variables", count, spirv.MaxLocals)
		op, operands := e.variableOperands(spirv.StorageFunction, in.Elem(), 0)
		e.decorateAlignment(e.w.Open(), e.result(v, in, op, operands...), in.Align)
	}
}

// operand is the id of a value.
func (e *emitter) operand(v ir.Value) spirv.ID {
	if int(v) < len(e.ids) && e.ids[v] != 0 {
		return e.ids[v]
	}
	return e.newOperand(v)
}

func (e *emitter) newOperand(v ir.Value) spirv.ID {
	switch {
	case v.IsConst():
		return e.constant(v)
	case !v.IsLocal():
		diag.Refuse(e.Pos, "metadata cannot be an operand in SPIR-V")
	case e.isJoinedImage(v):
		e.refuseJoinedImage()
	}
	e.ids[v] = e.w.NewID()
	return e.ids[v]
}

// operandAs is the id of a value as one of type t, which differs from its own at most in the pointee.
func (e *emitter) operandAs(v ir.Value, t ir.Type) spirv.ID {
	if !e.IsPointer(t) {
		return e.operand(v)
	}
	own := e.typeOf(v)
	switch {
	case own == t || e.valueType(own) == e.valueType(t):
		return e.operand(v)
	case v.IsConst() && e.GlobalOf(v) == nil:
		return e.constantAs(v, t)
	case e.t.IsLogical():
		diag.Refuse(e.Pos, "this use of a pointer needs a cast, which a shader cannot have")
	}
	return e.w.Value(spirv.OpBitcast, e.valueType(t), e.operand(v))
}

// result writes the instruction that gives v, with its name and decorations.
func (e *emitter) result(v ir.Value, in *ir.Inst, op spirv.Op, operands ...spirv.Word) spirv.ID {
	id := e.ids[v]
	if id == 0 {
		id = e.w.NewID()
		e.ids[v] = id
	}
	e.w.Result(op, e.valueType(in.Type), id, operands...)
	if in.IsAnnotated() || e.t.IsVulkan() {
		e.w.Name(id, e.f.NameOf(v))
		e.decorateResult(v, in, op, id)
	}
	return id
}

// resultAs is result for an instruction that gives a pointer of type t, which may not be v's.
func (e *emitter) resultAs(t ir.Type, v ir.Value, in *ir.Inst, op spirv.Op, operands ...spirv.Word) {
	if t == in.Type || e.valueType(t) == e.valueType(in.Type) {
		e.result(v, in, op, operands...)
	} else {
		e.result(v, in, spirv.OpBitcast, e.w.Value(op, e.valueType(t), operands...))
	}
}

// same makes v stand for an id that exists, unless a phi has named v already or it has decorations.
func (e *emitter) same(v ir.Value, in *ir.Inst, id spirv.ID) {
	if e.ids[v] != 0 || e.f.Attachments(v) != nil {
		e.result(v, in, spirv.OpCopyObject, id)
	} else {
		e.ids[v] = id
	}
}
