package legalize

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Sequence is the constructors or the destructors in their order, where no one of them can be the entry point.
type Sequence struct {
	Mode       spirv.ExecutionMode
	Funcs      []*ir.Func
	Priorities []uint64
	// Offloaded is set in a module for OpenMP's runtime, which takes no initializers or finalizers.
	Offloaded bool
}

// noteStructors leaves as they are those that a host can call: kernels, and a shader library's functions.
func (s *Shared) noteStructors(x *ir.Interner, t *target.Target, list *ir.Global) {
	listed := slices.SortedStableFunc(entries(x, list), func(a, b []ir.Value) int {
		first, _ := x.Unsigned(a[0])
		second, _ := x.Unsigned(b[0])
		return cmp.Compare(first, second)
	})
	sequence := Sequence{Mode: spirv.ModeInitializer, Offloaded: x.ModuleFlag("openmp-device") != 0}
	if list.Name == "llvm.global_dtors" {
		sequence.Mode = spirv.ModeFinalizer
		slices.Reverse(listed)
	}
	for _, fields := range listed {
		switch f := x.FuncOf(x.Base(fields[1])); {
		case f == nil || f.Kernel:
		case t.Library:
			f.Linkage, f.Hidden = ir.External, false
		case t.IsOpenCL() && f.Type == x.FuncType(ir.Void, nil, false) && f.Intrinsic == 0 && s.builtinOf[f] == nil:
			priority, _ := x.Unsigned(fields[0])
			sequence.Funcs, sequence.Priorities = append(sequence.Funcs, f), append(sequence.Priorities, priority)
		case !t.FromHLSL():
			diag.Refuse(list.Pos, "%s in %s cannot be made an entry point", f.Spelled(), list.Name)
		}
	}
	if len(sequence.Funcs) > 0 {
		s.Sequences = append(s.Sequences, sequence)
	}
}

// enterSoleStructors makes an entry point of a function that is its whole sequence.
func (s *Shared) enterSoleStructors(x *ir.Interner) {
	s.Sequences = slices.DeleteFunc(s.Sequences, func(sequence Sequence) bool {
		f := sequence.Funcs[0]
		if len(sequence.Funcs) > 1 || !f.Defined || f.Kernel || sequence.Offloaded {
			return false
		}
		f.Kernel = true
		abi.AddMode(x, f, sequence.Mode)
		return true
	})
}
