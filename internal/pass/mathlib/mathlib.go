// Package mathlib is the math library for Vulkan, as IR. Package routines is its source.
//
// Passes call its functions by name, on any goroutine. Link then reads the bodies of just those, so a function
// that is not used costs nothing. They take and give numbers, and use no memory, so they need no inlining.
package mathlib

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

//go:generate go run ./fit
//go:generate go run ./gen

//go:embed library.ll
var library string

// Call calls the routine of that name for the first argument's type. Several results come as a struct.
func Call(b *ir.Builder, name string, result ir.Type, args ...ir.Value) ir.Value {
	params := make([]ir.Type, len(args))
	for i, arg := range args {
		params[i] = b.TypeOf(arg)
	}
	return b.Call(b.Declare(abi.MathRoutine(name, params[0]), b.FuncType(result, params, false), func(f *ir.Func) {
		f.Linkage, f.Defined, f.Pos = ir.Internal, true, 0
	}), args...)
}

// Link gives the routines that have been called their bodies, and adds those that they call. It returns them all.
// Their code is legal but for intrinsics. read must add the functions of a text to the module, bodies and all.
func Link(b *ir.Builder, read func(text string)) (linked []*ir.Func) {
	b.ListDeclared()
	var wanted []string
	called := map[string]*ir.Func{}
	for _, f := range b.Funcs {
		if f.Defined && len(f.Order) == 0 && strings.HasPrefix(f.Name, abi.MathPrefix) {
			wanted, called[f.Name] = append(wanted, f.Name), f
		}
	}
	if wanted == nil {
		return nil
	}
	own := b.Funcs
	b.Funcs = nil
	read(definitions(wanted))
	linked, b.Funcs = b.Funcs, own
	for i, f := range linked {
		settle(b, f, called)
		if head := called[f.Name]; head != nil {
			head.Body, head.Order, head.Params, head.Floats, linked[i] = f.Body, f.Order, f.Params, f.Floats, head
		} else {
			b.AddFunc(f)
		}
	}
	return linked
}

// definitions is the text of those functions, and of all that they call.
func definitions(names []string) string {
	byName := map[string]string{}
	for definition := range strings.SplitAfterSeq(library, "}\n") {
		if _, rest, found := strings.Cut(definition, "@"); found {
			byName[nameBefore(rest)] = definition
		}
	}
	var text strings.Builder
	for i := 0; i < len(names); i++ {
		definition, found := byName[names[i]]
		if !found {
			panic("the math library has no " + names[i])
		}
		text.WriteString(definition)
		for _, rest := range strings.Split(definition, "@"+abi.MathPrefix)[1:] {
			if name := abi.MathPrefix + nameBefore(rest); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return text.String()
}

func nameBefore(arguments string) string { return arguments[:strings.IndexByte(arguments, '(')] }

// settle takes away the positions and names of the library's text, and notes the modes that the code counts on.
func settle(b *ir.Builder, f *ir.Func, called map[string]*ir.Func) {
	f.Pos = 0
	for i := range f.Blocks {
		f.Blocks[i].Name = ""
	}
	for v := range ir.Value(len(f.Insts)) {
		in := &f.Insts[v]
		in.Pos = 0
		f.SetName(v, "")
		if in.Type == ir.Float || in.Type == ir.Double {
			f.Floats.Specials |= ir.Widths(b.Bits(in.Type))
		}
		if args := f.Args(in); in.Op == ir.Call && called[b.FuncOf(args[0]).Name] != nil {
			args[0] = called[b.FuncOf(args[0]).Name].Value
		}
	}
	f.Floats.Rounded = f.Floats.Specials
}
