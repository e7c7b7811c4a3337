package legalize

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// assembly lowers inline assembly that has no text. It is there to hide a value or memory from the optimizer, as in
// Rust's black_box. A user who names the extension has a driver that takes assembly, and gets it as it is.
func (l *Legalizer) assembly(f *ir.Func) {
	if l.T.Uses(spirv.INTEL_inline_assembly) || l.T.AMD && l.T.Has(spirv.CapAsmINTEL) {
		return
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if in.Op != ir.Call || !args[0].IsConst() || l.Const(args[0]).Kind != ir.ConstAsm {
			return v
		}
		text, constraints, _ := strings.Cut(l.Const(args[0]).Data, "\x00")
		if !isBlank(text) {
			return v
		}
		tied, clobbersMemory := tiedInputs(constraints, args[1:])
		if clobbersMemory && l.T.IsOpenCL() {
			l.Emit(ir.Inst{Op: ir.Fence, Type: ir.Void, Order: ir.SeqCst, Scope: spirv.ScopeInvocation})
		}
		l.dirty = true
		switch {
		case in.Type == ir.Void:
			return 0
		case l.Kind(in.Type) == ir.KindStruct && len(tied) > 1:
			return l.Build(in.Type, func(i int) ir.Value { return l.sameRegister(tied, i, l.Info(in.Type).Fields[i]) })
		}
		return l.sameRegister(tied, 0, in.Type)
	})
}

// isBlank reports whether assembly is only spaces and /* comments */, which is how Rust names operands that it does not use.
func isBlank(text string) bool {
	for {
		comment, opens := strings.CutPrefix(strings.TrimSpace(text), "/*")
		_, rest, closes := strings.Cut(comment, "*/")
		if !opens || !closes {
			return strings.TrimSpace(text) == ""
		}
		text = rest
	}
}

// tiedInputs gives, for each output that is a result, the input that shares its register, or zero.
func tiedInputs(constraints string, args []ir.Value) (tied []ir.Value, clobbersMemory bool) {
	var results []int // by output: its place in tied, or -1 for one that is written through an argument
	for constraint := range strings.SplitSeq(constraints, ",") {
		output, isInput := -1, constraint != "" && constraint[0] != '=' && constraint[0] != '~'
		indirect := strings.HasPrefix(strings.TrimLeft(constraint, "=&"), "*")
		clobbersMemory = clobbersMemory || indirect || constraint == "~{memory}"
		if n, err := strconv.Atoi(constraint); err == nil && n >= 0 && n < len(results) {
			output = results[n]
		} else if strings.HasPrefix(constraint, "=") && indirect {
			results = append(results, -1)
		} else if strings.HasPrefix(constraint, "=") {
			results, tied = append(results, len(tied)), append(tied, 0)
		}
		if (isInput || indirect) && len(args) > 0 {
			if output >= 0 {
				tied[output] = args[0]
			}
			args = args[1:]
		}
	}
	return tied, clobbersMemory
}

// sameRegister is what output i holds, as a t. Any value will do for one that no input is tied to.
func (l *Legalizer) sameRegister(tied []ir.Value, i int, t ir.Type) ir.Value {
	if i >= len(tied) || tied[i] == 0 {
		return l.Zero(t)
	}
	x := tied[i]
	from := l.TypeOf(x)
	if from == t {
		return x
	}
	hasBits := func(t ir.Type) bool { return l.IsPointer(t) || l.Fits("N:", l.F, t, nil) }
	if !hasBits(from) || !hasBits(t) {
		diag.Fail(l.Pos, "this assembly ties %s to %s", l.TypeName(from), l.TypeName(t))
	}
	whole := l.Cast(ir.Bitcast, l.ToBits(x), l.IntType(uint32(l.TotalBits(from))))
	return l.FromBits(l.Cast(ir.Bitcast, l.Fit(whole, l.IntType(uint32(l.TotalBits(t)))), l.IntLike(t)), t)
}
