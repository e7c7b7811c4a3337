// Package handles gives images, samplers, events and the like their types where clang 15 and 16 wrote a bare ptr.
// What they are survives only in builtins' names and in kernels' metadata, and spreads from there.
package handles

import (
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
	known   [][]ir.Type
	classes *unify.Classes
	types   map[unify.Class]ir.Type
}

// Find looks at the functions' heads, and returns nil if the module needs no upgrade.
func Find(x *ir.Interner, builtins []*builtin.Builtin) *Pass {
	h := &Pass{x: x, builtins: builtins}
	// Bitcode keeps a kernel's metadata in its body, which has not been read yet.
	h.findKnown()
	if h.known == nil && !strings.HasPrefix(x.Producer, "LLVM15.") && !strings.HasPrefix(x.Producer, "LLVM16.") {
		return nil
	}
	return h
}

func (h *Pass) findKnown() {
	for i, f := range h.x.Funcs {
		for slot, t := range handlesOf(h.x, f, h.builtins[i]) {
			declared := f.Result
			if slot > 0 {
				declared = f.Insts[f.Params[slot-1]].Type
			}
			if t == 0 || h.x.Kind(declared) != ir.KindPointer {
				continue
			}
			if h.known == nil {
				h.known = make([][]ir.Type, len(h.x.Funcs))
			}
			if h.known[i] == nil {
				h.known[i] = make([]ir.Type, 1+len(f.Params))
			}
			h.known[i][slot] = t
		}
	}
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
		text := func(kind string, i int) string { return x.Text(x.Node(f.Attached.Find(kind)).At(i)) }
		for i := range f.Params {
			name, qualifiers := text("kernel_arg_base_type", i), text("kernel_arg_type_qual", i)
			if name == "" {
				name = text("kernel_arg_type", i)
			}
			if strings.HasSuffix(name, "_t") || strings.Contains(qualifiers, "pipe") {
				yield(i+1, abi.HandleOfKernelArg(x, name, text("kernel_arg_access_qual", i), qualifiers))
			}
		}
	}
}

// Run changes the module, whose bodies must all have been read.
func (h *Pass) Run() {
	h.findKnown()
	if h.known == nil {
		return
	}
	x := h.x
	h.classes = unify.Analyze(x, unify.Options{Casts: true, Builtin: func(f *ir.Func) bool { return h.builtins[f.Index] != nil }})
	h.types = map[unify.Class]ir.Type{}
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
		}
	}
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
	if known := h.types[class]; known != 0 && t != 0 && known != t {
		diag.Fail(pos, "one pointer is used both as %s and as %s", h.x.TypeName(known), h.x.TypeName(t))
	}
	if class != unify.None && t != 0 {
		h.types[class] = t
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
			if !arg.IsConst() || h.x.Kind(h.x.Const(arg).Type) != ir.KindPointer || h.x.GlobalOf(arg) != nil {
				continue
			}
			if t := h.types[h.classes.Partner(f, v, i)]; t != 0 {
				args[i] = h.x.Filled(h.x.Const(arg).Kind, t)
			}
		}
	}
	return changes
}
