package legalize

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Shared is what all Legalizers know of the module. Only its flags change after Prepare.
type Shared struct {
	// Builtins has an entry for each function that the module had then.
	Builtins  []*builtin.Builtin
	builtinOf map[*ir.Func]*builtin.Builtin
	variables map[*ir.Global]spirv.BuiltIn
	Sequences []Sequence
	hasEntry  bool
	// Traps and CastsConstants say that a body has left work for a pass over the module.
	Traps, CastsConstants atomic.Bool
}

// Prepare finds the builtins, and removes the globals that only talk to LLVM.
func Prepare(x *ir.Interner, t *target.Target) *Shared {
	s := &Shared{Builtins: make([]*builtin.Builtin, len(x.Funcs)), builtinOf: map[*ir.Func]*builtin.Builtin{}}
	for i, f := range x.Funcs {
		if !f.Defined && f.Intrinsic == 0 {
			s.Builtins[i] = builtin.Lookup(f.Name)
			if s.Builtins[i] != nil {
				s.builtinOf[f] = s.Builtins[i]
			}
		}
	}
	x.Globals = slices.DeleteFunc(x.Globals, func(g *ir.Global) bool {
		switch g.Name {
		case abi.UsedList, abi.CompilerUsedList:
			markUsed(x, g)
		case "llvm.global.annotations":
			annotateGlobals(x, t, g)
		case "llvm.global_ctors", "llvm.global_dtors":
			s.noteStructors(x, t, g)
		}
		if which, ok := abi.VariableNamed(g.Name); ok && g.Init == 0 {
			if s.variables == nil {
				s.variables = map[*ir.Global]spirv.BuiltIn{}
			}
			s.variables[g] = which
		}
		if g.ThreadLocal && !t.FromHLSL() {
			diag.Refuse(g.Pos, "%s is thread-local, which has no form in a kernel", g.Spelled())
		}
		return isReserved(g) && !(t.AMD && abi.IsAMDRecord(g.Name))
	})
	s.enterSoleStructors(x)
	s.hasEntry = slices.ContainsFunc(x.Funcs, (*ir.Func).IsEntry)
	attachKernelLists(x)
	return s
}

// IsBuiltin reports whether f is a declaration that stands for a builtin.
func (s *Shared) IsBuiltin(f *ir.Func) bool { return s.builtinOf[f] != nil }

// attachKernelLists moves what SPIR 1.2 says of kernels in one list to where later versions say it.
func attachKernelLists(x *ir.Interner) {
	kernels, _ := x.NamedNodes("opencl.kernels")
	for _, kernel := range kernels {
		f := x.FuncOf(x.Base(x.Node(kernel).At(0).Const()))
		for ref := range x.Node(kernel).Elements {
			if kind := x.Text(x.Node(ref).At(0)); f != nil && kind != "" && f.Attached.Find(kind) == 0 {
				f.Attached = append(f.Attached, ir.Attachment{Kind: kind, Node: x.NewTuple(slices.Collect(x.Node(ref).Elements)[1:]...)})
			}
		}
	}
}

func isReserved(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.") }

// entries yields the members of each struct in the array that g holds.
func entries(x *ir.Interner, g *ir.Global) func(yield func([]ir.Value) bool) {
	return func(yield func([]ir.Value) bool) {
		if g.Init == 0 || x.Const(g.Init).Kind != ir.ConstAggregate {
			return
		}
		for _, entry := range x.Const(g.Init).Elems {
			if c := x.Const(entry); c.Kind == ir.ConstAggregate && len(c.Elems) > 1 && !yield(c.Elems) {
				return
			}
		}
	}
}

func markUsed(x *ir.Interner, list *ir.Global) {
	if list.Init == 0 {
		return
	}
	for _, entry := range x.Const(list.Init).Elems {
		if g := x.GlobalOf(x.Base(entry)); g != nil {
			g.Used = true
		}
	}
}

func annotateGlobals(x *ir.Interner, t *target.Target, list *ir.Global) {
	for fields := range entries(x, list) {
		if g := x.GlobalOf(x.Base(fields[0])); g != nil {
			g.Attached = append(g.Attached, builtin.Annotation(x, t, fields[1:])...)
		}
	}
}

// LegalizeGlobals gives a kernel module's variables, and the pointees that parameters name, types that
// SPIR-V lays out as LLVM does. Shaders' variables are package logical's.
func (l *Legalizer) LegalizeGlobals() {
	for _, g := range l.Module.Globals {
		l.Pos = g.Pos
		l.inType(g.Type, g.Pos)
		switch info := l.Info(g.Type); {
		case g.Alias:
		case g.Init != 0:
			if stored := l.storedConstant(g.Init); stored != g.Init {
				g.Init, g.Type, g.Align = stored, l.Const(stored).Type, cmp.Or(g.Align, l.AlignOf(g.Type))
			}
		case info.Size == 0 || info.Traits&ir.Unsized != 0:
			// What is declared without a size is defined elsewhere with one.
			g.Type, g.Align = ir.I8, cmp.Or(g.Align, l.AlignOf(g.Type))
		default:
			g.Type = l.storageType(g.Type)
		}
	}
	for _, f := range l.Funcs {
		if b := l.builtinOf[f]; b != nil && strings.HasPrefix(b.Name, "__spirv_") {
			continue // what it takes or gives through a pointer is the instruction's type
		}
		for i := range f.ParamAttrs {
			l.Pos = f.Pos
			a := &f.ParamAttrs[i]
			l.storePointee(a)
			// What a kernel takes by value is a struct, if it is no scalar or vector.
			if f.Kernel && a.Has(ir.ByVal|ir.ByRef) && l.Kind(a.Pointee) == ir.KindArray {
				a.Pointee = l.Struct(false, a.Pointee)
			}
		}
		l.storePointee(&f.ResultAttrs)
	}
}

func (l *Legalizer) storePointee(a *ir.Attrs) {
	switch {
	case a.Pointee == 0 || l.storable(a.Pointee):
	case a.Has(ir.Typed):
		l.inType(a.Pointee, l.Pos)
		a.Align, a.Pointee = cmp.Or(a.Align, l.AlignOf(a.Pointee)), l.storageType(a.Pointee)
	default:
		a.Pointee = 0
	}
}
