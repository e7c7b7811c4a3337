package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// calls lowers the calls of builtins and the loads of built-in variables, and checks the other calls.
func (l *Legalizer) calls(f *ir.Func) {
	l.rewriteOnly(f, 1<<ir.Call|1<<ir.Load, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		var result ir.Value
		switch {
		case in.Op == ir.Call:
			result = l.familyCall(v, in.Type, args)
			if result == 0 {
				result = l.call(in, args)
			}
		case in.Op == ir.Load && len(l.variables) > 0:
			result = l.loadOfBuiltIn(in.Type, args[0])
		}
		if result == 0 {
			return v
		}
		l.dirty = true
		return result
	})
}

func (l *Legalizer) call(in *ir.Inst, args []ir.Value) ir.Value {
	callee := l.FuncOf(args[0])
	if b := l.builtinOf[callee]; b != nil {
		if result := l.Lower(b, callee, in.Type, args[1:]); result != 0 {
			return result
		}
	}
	if callee != nil && strings.HasPrefix(callee.Name, "llvm.") {
		if operation, ok := strings.CutPrefix(callee.Name, constrainedPrefix); ok {
			return l.constrained(operation, in.Type, args[1:])
		}
		if operation, ok := predicatedName(callee.Name); ok {
			return l.predicated(operation, in.Type, args[1:])
		}
		l.checkImportable(callee)
	}
	if len(args)-1 > len(l.Info(in.Elem()).Fields) {
		diag.Refuse(in.Pos, "a call with variable arguments has no form in SPIR-V, unless it is in a kernel module, and of printf or a function that is no builtin")
	}
	if callee != nil && l.withBuffer(callee.Type) != l.withBuffer(in.Elem()) {
		diag.Refuse(in.Pos, "%s is of type %s, but is called as %s", callee.Spelled(), l.TypeName(callee.Type), l.TypeName(in.Elem()))
	}
	return 0
}

func (l *Legalizer) checkImportable(intrinsic *ir.Func) {
	allowed := slices.ContainsFunc(l.T.UnknownIntrinsics, func(prefix string) bool { return strings.HasPrefix(intrinsic.Name, prefix) })
	err := diag.New(diag.Unsupported, l.Pos, "the intrinsic %s has no form in SPIR-V", intrinsic.Name)
	if intrinsic.Index < 0 {
		err.Raise()
	}
	if !allowed {
		err.WithHint("--spirv-allow-unknown-intrinsics makes it an imported function").Raise()
	}
}

// loadOfBuiltIn returns zero unless pointer leads, by casts and GEPs, into a global that stands for a built-in.
func (l *Legalizer) loadOfBuiltIn(t ir.Type, pointer ir.Value) ir.Value {
	f := l.F
	var path []ir.Value
	for ; l.Def(pointer, ir.GEP) != nil || l.Def(pointer, ir.AddrSpaceCast) != nil || l.Def(pointer, ir.Bitcast) != nil; pointer = f.Operands(pointer)[0] {
		path = append(path, pointer)
		if len(path) > ir.MaxDepth {
			return 0
		}
	}
	g := l.GlobalOf(pointer)
	which, ok := l.variables[g]
	if !ok {
		return 0
	}
	own, declared := l.BuiltInType(which, g.Type), g.Type
	if info := l.Info(declared); info.Kind == ir.KindArray && l.Kind(info.Elem) == ir.KindInt && info.Len == 3 {
		declared = l.Vector(3, info.Elem)
	}
	if own != declared && (l.Lanes(own) != l.Lanes(declared) || l.ScalarKind(declared) != ir.KindInt) {
		diag.Fail(g.Pos, "%s must be of type %s", g.Spelled(), l.TypeName(own))
	}
	whole, offset := l.ReadBuiltIn(which, own), l.Zero(l.SizeType())
	if own != declared {
		whole = l.Fit(whole, declared)
	}
	for _, step := range path {
		f.Insts[step].Flags |= ir.Scaffold
		if in := f.Insts[step]; in.Op == ir.GEP {
			offset = l.Add(offset, l.ByteOffset(in.Elem(), f.Args(&in)[1:]))
		}
	}
	at, known := l.Unsigned(offset)
	switch size := l.StoreSize(l.Scalar(declared)); {
	case t == declared && known && at == 0:
		return whole
	case known && t == l.Scalar(declared) && at%size == 0 && at/size < uint64(l.Lanes(declared)):
		return l.Member(whole, int(at/size))
	}
	return l.Load(t, l.Index(ir.I8, l.Stored(whole), offset), ir.Access{Align: 1})
}
