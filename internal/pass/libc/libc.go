// Package libc stands in for the runtime libraries that code made for a CPU counts on, and that no driver has.
//
// It knows functions by name, and only those that the module does not define. C's functions on bytes and strings become
// loops at each call, so that their pointers can be in any address space. A panic becomes llvm.trap, which ends the
// work item. C's math is in package builtin.
package libc

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Calls are the declarations of a module that stand for the library.
type Calls map[*ir.Func]routine

type routine struct {
	signature ir.Signature
	expand    expansion
}

// expansion writes the code for a call with a result of type t. It returns zero if there is no result.
type expansion func(b *ir.Builder, t ir.Type, args []ir.Value) ir.Value

// Find returns nil if the module declares nothing of the library.
func Find(m *ir.Module) Calls {
	var calls Calls
	for _, f := range m.Funcs {
		if f.Defined || f.Intrinsic != 0 {
			continue
		}
		r := stringRoutine(f.Name)
		if isPanic(f) {
			r = routine{"?:.", trap}
		} else if throws(f.Name) {
			r = routine{"?:.", refuseThrow}
		}
		if r.expand == nil {
			continue
		}
		if calls == nil {
			calls = Calls{}
		}
		calls[f] = r
	}
	return calls
}

// Expand replaces the calls in f. One whose types are not the library's is of the user's own function, and stays.
func (c Calls) Expand(b *ir.Builder, f *ir.Func) {
	b.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		if in.Op != ir.Call {
			return v
		}
		args := f.Args(in)
		r, ok := c[b.FuncOf(args[0])]
		if !ok || !b.Fits(r.signature, f, in.Type, args[1:]) {
			return v
		}
		return r.expand(b, in.Type, args[1:])
	})
}

func trap(b *ir.Builder, _ ir.Type, _ []ir.Value) ir.Value {
	b.Intrinsic(ir.Trap, ir.Void)
	return 0
}

func refuseThrow(b *ir.Builder, _ ir.Type, _ []ir.Value) ir.Value {
	diag.New(diag.Unsupported, b.Pos, "this call throws an exception, which has no form in SPIR-V").
		WithHint("build with -fno-exceptions, or with -C panic=abort").Raise()
	return 0
}
