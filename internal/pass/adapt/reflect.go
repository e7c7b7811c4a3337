package adapt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// reflect answers the questions that NVPTX code asks of its compiler. The branches not taken go at once, since they
// may hold what has no meaning here.
func (a *adapter) reflect(f *ir.Func) {
	asked := false
	a.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		if in.Op != ir.Call || a.FuncOf(args[0]) == nil {
			return v
		}
		switch name := a.FuncOf(args[0]).Name; {
		case strings.HasPrefix(name, "llvm.nvvm.ptr.") && a.Fits("p:p", f, in.Type, args[1:]): // a cast, as it once was written
			return a.Cast(ir.AddrSpaceCast, args[1], in.Type)
		case name == "__nvvm_reflect" || name == "__nvvm_reflect_ocl" || name == "llvm.nvvm.reflect":
			if a.Fits("i:p", f, in.Type, args[1:]) {
				if question, known := a.CString(a.Underlying(args[1])); known {
					asked = true
					return a.Int(in.Type, int64(a.answer(f, question)))
				}
			}
			diag.Fail(in.Pos, "%s takes a constant string, and gives an integer", name)
		}
		return v
	})
	// Each round settles the conditions that came through one more phi.
	const mostRounds = 8
	for round := 0; asked && round < mostRounds; round++ {
		a.promote(f)
		asked = a.foldBranches(f)
		a.graph.Compute(f)
		a.graph.Tidy(f)
	}
}

func (a *adapter) answer(f *ir.Func, question string) uint64 {
	switch question {
	case "__CUDA_FTZ":
		return a.flags["nvvm-reflect-ftz"]
	case "__CUDA_PREC_SQRT":
		return a.flags["nvvm-reflect-prec-sqrt"]
	case "__CUDA_ARCH":
		processor, _ := f.Attrs.Text("target-cpu")
		version, _ := strconv.ParseUint(strings.TrimRight(strings.TrimPrefix(processor, "sm_"), "af"), 10, 16)
		return 10 * version
	}
	return 0
}

// foldBranches makes each branch on a constant unconditional, and reports whether there was any.
func (a *adapter) foldBranches(f *ir.Func) bool {
	taken := map[ir.Value]ir.Value{} // by block
	for _, block := range f.Order {
		v := f.Terminator(block)
		args := f.Operands(v)
		if op := f.Insts[v].Op; op != ir.CondBr && op != ir.Switch || !args[0].IsConst() || !a.Const(args[0]).Kind.IsInt() {
			continue
		}
		to := args[1]
		if f.Insts[v].Op == ir.CondBr && a.IsZero(args[0]) {
			to = args[2]
		} else if at := slices.Index(args[2:], args[0]); at >= 0 {
			to = args[2+at+1]
		}
		f.Insts[v].Op, taken[block.Value()] = ir.Br, to
		f.SetOperands(v, to)
	}
	keptBy := map[ir.Value]ir.Value{} // by block: the last phi that has kept an entry for it
	for _, block := range f.Order {
		for _, phi := range f.Phis(block) {
			var kept []ir.Value
			for entry := range slices.Chunk(f.Operands(phi), 2) {
				if to, folded := taken[entry[1]]; !folded || to == block.Value() && keptBy[entry[1]] != phi {
					kept, keptBy[entry[1]] = append(kept, entry...), phi
				}
			}
			f.SetOperands(phi, kept...)
		}
	}
	return len(taken) > 0
}
