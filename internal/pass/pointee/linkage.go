package pointee

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// followName gives the pointers of an imported or exported function the types that its mangled name says, and
// i8 where that says none. Two modules then agree on its signature, whatever their code does with the pointers.
// It reports whether the name has decided.
func (s *Summarizer) followName() bool {
	f := s.f
	isPointer := func(param ir.Value) bool { return s.IsPointer(f.Insts[param].Type) }
	// No other module can count on a definition that may be discarded.
	if f.Kernel || f.Linkage.IsLocal() || f.Linkage == ir.LinkOnce || f.Linkage == ir.LinkOnceODR || !strings.HasPrefix(f.Name, "_Z") ||
		!s.IsPointer(f.Result) && !slices.ContainsFunc(f.Params, isPointer) {
		return false
	}
	prototype, _ := abi.PrototypeOf(f.Name)
	// The name leaves out the pointer to the result, and a method's object, which come first.
	unnamed := len(f.Params) - len(prototype.Params)
	if !prototype.Complete || unnamed < 0 || unnamed > 2 {
		unnamed = len(f.Params)
	}
	s.note(pointee{node: resultNode}, pointee{t: ir.I8}, defined)
	for i, param := range f.Params {
		if !isPointer(param) {
			continue
		}
		t := ir.I8
		if f.ParamAttrs[i].Has(ir.Typed) {
			t = f.ParamAttrs[i].Pointee
		} else if i >= unnamed {
			t = s.pointeeOf(prototype.Params[i-unnamed])
		}
		s.of[param] = pointee{node: firstParam + nodeID(i)}
		s.note(s.of[param], pointee{t: t}, defined)
	}
	return true
}

func (s *Summarizer) pointeeOf(p abi.Param) ir.Type {
	t := p.Scalar
	switch {
	case p.Pointers == 0 || p.Pointers > maxDepth:
		return ir.I8
	case !t.IsNumber() || t == ir.BFloat || p.Lanes != 0 && !ir.StandardLanes(p.Lanes):
		t = ir.I8
	case p.Lanes != 0:
		t = s.Vector(uint64(p.Lanes), t)
	}
	for space := p.Space; p.Pointers > 1; space = p.OuterSpace {
		if space > target.Generic {
			return ir.I8
		}
		t = s.PointerTo(space, t)
		p.Pointers--
	}
	return t
}
