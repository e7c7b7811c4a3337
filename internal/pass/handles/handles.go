// Package handles gives images, samplers, events and the like their types where clang 15 and 16 wrote a bare ptr.
// What they are survives only in builtins' names and in kernels' metadata, and spreads from there.
package handles

import (
	"cmp"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/pass/unify"
)

// Pass is the work on one module.
type Pass struct {
	x        *ir.Interner
	builtins []*builtin.Builtin
	// known has, by function, the handle types of the result and then of the parameters; nil if there are none.
	known    [][]ir.Type
	classes  *unify.Classes
	types    map[unify.Class]ir.Type
	accessed map[unify.Class]accesses
}

// Find looks at the functions' heads, and returns nil if the module needs no upgrade.
func Find(x *ir.Interner, builtins []*builtin.Builtin) *Pass {
	h := &Pass{x: x, builtins: builtins}
	// Bitcode keeps a kernel's metadata in its body, which has not been read yet.
	h.findKnown()
	if h.known == nil && !h.hasWordSamplers() && !strings.HasPrefix(x.Producer, "LLVM15.") && !strings.HasPrefix(x.Producer, "LLVM16.") {
		return nil
	}
	return h
}

func (h *Pass) isBuiltin(f *ir.Func) bool {
	return f != nil && f.Index >= 0 && h.builtins[f.Index] != nil
}

func (h *Pass) findKnown() {
	for i, f := range h.x.Funcs {
		learn := func(slot int, t ir.Type) {
			if h.known == nil {
				h.known = make([][]ir.Type, len(h.x.Funcs))
			}
			if h.known[i] == nil {
				h.known[i] = make([]ir.Type, 1+len(f.Params))
			}
			h.known[i][slot] = t
		}
		for j, param := range f.Params {
			if t := f.Insts[param].Type; h.isUnqualified(t) {
				learn(j+1, t)
			}
		}
		for slot, t := range handlesOf(h.x, f, h.builtins[i]) {
			declared := f.Result
			if slot > 0 {
				declared = f.Insts[f.Params[slot-1]].Type
			}
			if t != 0 && (h.x.IsPointer(declared) || h.isUnqualified(declared) && h.merged(declared, t) != 0) {
				learn(slot, t)
			}
		}
	}
}

func kernelArg(x *ir.Interner, f *ir.Func, kind string, i int) string {
	return x.Text(x.Node(f.Attached.Find(kind)).At(i))
}

func kernelArgType(x *ir.Interner, f *ir.Func, i int) string {
	return cmp.Or(kernelArg(x, f, "kernel_arg_base_type", i), kernelArg(x, f, "kernel_arg_type", i))
}

// handlesOf yields the handle type, or zero, of the result at 0 and of the parameters from 1.
func handlesOf(x *ir.Interner, f *ir.Func, b *builtin.Builtin) func(yield func(int, ir.Type) bool) {
	return func(yield func(int, ir.Type) bool) {
		if b != nil {
			for slot, t := range b.Handles(x, len(f.Params)) {
				yield(slot, t)
			}
			return
		}
		if !f.Kernel {
			return
		}
		for i := range f.Params {
			name, qualifiers := kernelArgType(x, f, i), kernelArg(x, f, "kernel_arg_type_qual", i)
			if strings.HasSuffix(name, "_t") || strings.Contains(qualifiers, "pipe") {
				yield(i+1, abi.HandleOfKernelArg(x, name, kernelArg(x, f, "kernel_arg_access_qual", i), qualifiers))
			}
		}
	}
}

// Run changes the module, whose bodies must all have been read.
func (h *Pass) Run(l builtin.Lowerer) {
	if h.hasWordSamplers() {
		h.typeWordSamplers(l)
	}
	h.findKnown()
	if h.known == nil {
		return
	}
	x := h.x
	h.classes = unify.Analyze(x, unify.Options{Casts: true, Counts: h.isOpen, Builtin: h.isBuiltin})
	h.types, h.accessed = map[unify.Class]ir.Type{}, map[unify.Class]accesses{}
	for i, f := range x.Funcs {
		for slot, t := range h.known[i] {
			if slot == 0 {
				h.note(h.classes.Result(f), t, f.Pos)
			} else {
				h.note(h.classes.Of(f, f.Params[slot-1]), t, f.Pos)
			}
		}
		for v, in := range f.All {
			if in.Op == ir.Call {
				h.noteCall(f, v, in)
			}
			if h.isUnqualified(in.Type) {
				h.note(h.classes.Of(f, v), in.Type, in.Pos)
			}
		}
	}
	h.settleAccess()
	// A class is told by a value's type, so no type changes until all have been looked up.
	var changes []func()
	for _, f := range x.Funcs {
		changes = h.retype(f, changes)
	}
	for _, change := range changes {
		change()
	}
	unify.Resign(x)
}

func (h *Pass) note(class unify.Class, t ir.Type, pos diag.Pos) {
	if class == unify.None || t == 0 {
		return
	}
	known := cmp.Or(h.types[class], t)
	h.types[class] = h.merged(known, t)
	if h.types[class] == 0 {
		diag.Fail(pos, "one pointer is used both as %s and as %s", h.x.TypeName(known), h.x.TypeName(t))
	}
}

func (h *Pass) noteCall(f *ir.Func, v ir.Value, in *ir.Inst) {
	args := f.Args(in)
	callee := h.x.FuncOf(args[0])
	if callee == nil || callee.Index < 0 {
		return
	}
	for slot, t := range h.known[callee.Index] {
		if slot == 0 {
			h.note(h.classes.Of(f, v), t, in.Pos)
		} else if slot < len(args) {
			h.note(h.classes.Of(f, args[slot]), t, in.Pos)
			if h.isUnqualified(t) {
				h.noteAccess(h.classes.Of(f, args[slot]), callee)
			}
		}
	}
}

func (h *Pass) retype(f *ir.Func, changes []func()) []func() {
	set := func(place *ir.Type, class unify.Class) {
		if t := h.types[class]; t != 0 {
			changes = append(changes, func() { *place = t })
		}
	}
	set(&f.Result, h.classes.Result(f))
	for _, param := range f.Params {
		set(&f.Insts[param].Type, h.classes.Of(f, param))
	}
	for v, in := range f.All {
		t := h.types[h.classes.Of(f, v)]
		switch {
		case in.Op == ir.Alloca && h.types[h.classes.Slot(f, v)] != 0:
			in.SetElem(h.types[h.classes.Slot(f, v)])
		case t != 0 && in.Op == ir.AddrSpaceCast:
			in.Op = ir.Bitcast
		}
		set(&in.Type, h.classes.Of(f, v))
		args := f.Args(in)
		for i, arg := range args {
			if !arg.IsConst() || !h.isOpen(h.x.Const(arg).Type) || h.x.GlobalOf(arg) != nil {
				continue
			}
			if t := h.types[h.classes.Partner(f, v, i)]; t != 0 {
				args[i] = h.x.Filled(h.x.Const(arg).Kind, t)
			}
		}
	}
	return changes
}
