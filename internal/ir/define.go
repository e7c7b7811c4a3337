package ir

import "slices"

// Signature is f's type as it is now, which legalization may have changed from the declared one.
func (x *Interner) Signature(f *Func) Type {
	params := make([]Type, len(f.Params))
	for i, param := range f.Params {
		params[i] = f.Insts[param].Type
	}
	return x.FuncType(f.Result, params, f.Variadic)
}

// NewInternal adds a function to the module that only it can call. The caller gives it a body.
func (b *Builder) NewInternal(name string, t Type) *Func {
	f := b.NewFunc(b.NewGlobal(name, b.Layout.ProgramSpace), t)
	f.Linkage, f.Defined, f.SPIRFunc = Internal, true, true
	b.AddFunc(f)
	return f
}

// Define gives a function without code the body that build writes. That returns the result, if there is one.
func (b *Builder) Define(f *Func, build func() Value) {
	b.F, b.Pos, b.Loc, b.list = f, f.Pos, 0, b.list[:0]
	b.Start(f.NewBlock(""))
	b.Return(build())
	b.Close()
}

// Return ends the open block. A function without a result ignores the value.
func (b *Builder) Return(result Value) {
	if b.F.Result == Void {
		b.Emit(Inst{Op: Ret, Type: Void})
	} else {
		b.Emit(Inst{Op: Ret, Type: Void}, result)
	}
}

// Detach moves f's code to a new function, and leaves f a call of that. So f keeps its name, address
// and signature for the outside, while a pass changes the signature for the callers that it knows.
func (b *Builder) Detach(f *Func) *Func {
	b.Pos = f.Pos
	inner := b.NewInternal(f.Name+".body", b.Signature(f))
	inner.Attrs, inner.ResultAttrs, inner.ParamAttrs = f.Attrs, f.ResultAttrs, slices.Clone(f.ParamAttrs)
	inner.Body, f.Body = f.Body, inner.Body
	inner.Params, f.Params = f.Params, inner.Params
	inner.Order, inner.instAttachments, inner.callSites = f.Order, f.instAttachments, f.callSites
	f.Order, f.instAttachments, f.callSites = nil, nil, nil
	for i, param := range f.Params {
		f.SetName(param, inner.NameOf(inner.Params[i]))
	}
	if at := slices.IndexFunc(f.Attached, func(a Attachment) bool { return a.Kind == "dbg" }); at >= 0 {
		inner.Attached = Attachments{f.Attached[at]}
		f.Attached = slices.Delete(slices.Clone(f.Attached), at, at+1)
	}
	b.Define(f, func() Value { return b.Call(inner, f.Params...) })
	return inner
}
