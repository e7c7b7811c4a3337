package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// variadics passes a call's extra arguments in a buffer of the caller's, each at its own alignment, as LLVM's
// back end does. The callee gets the buffer as its last parameter, and a va_list points to the next argument.
func (l *Legalizer) variadics(f *ir.Func) {
	var buffer ir.Value
	if f.Variadic && l.takesBuffer(f) {
		buffer = f.NewInst(&ir.Inst{Op: ir.Param, Type: ir.Ptr, Pos: f.Pos}, nil)
		f.Params, f.ParamAttrs, f.Variadic = append(f.Params, buffer), append(f.ParamAttrs, ir.Attrs{}), false
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		switch {
		case in.Op == ir.Call && l.Info(in.Elem()).Variadic && l.takesBuffer(l.FuncOf(args[0])):
			return l.callWithBuffer(v, in, args)
		case in.Is(ir.VAStart) && buffer == 0:
			diag.Refuse(in.Pos, "llvm.va_start has no form in SPIR-V but in a variadic function of a kernel module")
		case in.Is(ir.VAStart):
			return l.Store(l.Cast(ir.AddrSpaceCast, buffer, l.cursorType(args[0])), args[0], l.Natural(ir.Ptr))
		case in.Is(ir.VACopy):
			cursor := l.Load(l.cursorType(args[1]), args[1], l.Natural(ir.Ptr))
			return l.Store(l.Cast(ir.AddrSpaceCast, cursor, l.cursorType(args[0])), args[0], l.Natural(ir.Ptr))
		case in.Is(ir.VAArg):
			return l.nextArgument(args[0], in.Type)
		case in.Is(ir.VAEnd):
			return 0
		}
		return v
	})
}

// takesBuffer is for a variadic function, or for nil, which is one that is called through a pointer.
func (l *Legalizer) takesBuffer(f *ir.Func) bool {
	return !l.T.FromHLSL() && (f == nil || l.builtinOf[f] == nil && !isReserved(f.Global))
}

// withBuffer is the type that a function of type t has after the pass.
func (l *Legalizer) withBuffer(t ir.Type) ir.Type {
	if info := l.Info(t); info.Variadic {
		return l.FuncType(info.Elem, append(slices.Clone(info.Fields), ir.Ptr), false)
	}
	return t
}

func (l *Legalizer) callWithBuffer(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	fixed, site := len(l.Info(in.Elem()).Fields), l.CallSiteOf(l.F, v)
	extra := slices.Clone(args[1+fixed:])
	types := make([]ir.Type, len(extra))
	for i, arg := range extra {
		types[i] = l.TypeOf(arg)
		byValue := fixed+i < len(site.ParamAttrs) && site.ParamAttrs[fixed+i].Has(ir.ByVal) && l.IsPointer(types[i])
		if byValue {
			types[i] = site.ParamAttrs[fixed+i].Pointee
		}
		l.checkArgument(types[i])
		if byValue {
			extra[i] = l.Load(types[i], arg, ir.Access{Align: cmp.Or(site.ParamAttrs[fixed+i].Align, 1)})
		}
	}
	buffer := l.Zero(ir.Ptr)
	if len(extra) > 0 {
		layout := l.Struct(false, types...)
		buffer = l.Alloca(layout)
		for i, arg := range extra {
			l.Store(arg, l.Index(layout, buffer, l.Word(0), l.Word(uint32(i))), l.Natural(types[i]))
		}
	}
	call := *in
	call.SetElem(l.withBuffer(in.Elem()))
	return l.Emit(call, append(slices.Clone(args[:1+fixed]), buffer)...)
}

func (l *Legalizer) checkArgument(t ir.Type) {
	if l.Info(t).Traits&ir.Unsized != 0 {
		diag.Fail(l.Pos, "a variable argument cannot be of type %s, which has no size", l.TypeName(t))
	}
}

// cursorType is the pointer that a va_list holds. A front end may read that itself, as its language's plain pointer.
func (l *Legalizer) cursorType(list ir.Value) ir.Type {
	t := l.TypeOf(list)
	if variable := l.Def(l.Underlying(list), ir.Alloca); variable != nil && l.IsPointer(variable.Elem()) {
		t = variable.Elem()
	}
	if t == ir.Ptr {
		return t
	}
	return l.Pointer(target.Generic)
}

func (l *Legalizer) nextArgument(list ir.Value, t ir.Type) ir.Value {
	l.checkArgument(t)
	cursor, info := l.Load(l.cursorType(list), list, l.Natural(ir.Ptr)), l.Info(t)
	if info.Align > 1 {
		cursor = l.Index(ir.I8, cursor, l.With(ir.And, l.Neg(l.ToBits(cursor)), int64(info.Align-1)))
	}
	l.Store(l.Offset(cursor, info.Size), list, l.Natural(ir.Ptr))
	return l.Load(t, cursor, l.Natural(t))
}
