package legalize

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// Vulkan lets a driver treat all floats as if they had every fast-math flag. Execution modes and NoContraction
// take that back for additions, multiplications, conversions and moves, but not for comparisons, divisions and
// functions, and several of those are inexact or undefined where LLVM's are not. So the operations that lack the
// flags are built here from the ones that can be trusted, unless the pass math has given them to the library.

const (
	// ordinary are the flags of an operation that meets no NaN and no infinity, and ignores the sign of zero.
	ordinary = ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros
	// cheap are those of one that may be whatever Vulkan's is.
	cheap = ordinary | ir.ApproxFunc
)

// strict rewrites the operations of one function of a shader.
type strict struct {
	*Legalizer
	// keepsSpecials is whether the instructions that can be trusted keep NaN, infinities and signed zeros.
	// It takes an entry point to ask for that, or a decoration of SPV_KHR_float_controls2.
	keepsSpecials bool
	// distrusts is whether the other instructions still need not.
	distrusts bool
}

// StrictFloats makes a shader's float operations mean what the IR says, and notes the modes that they need.
func (l *Legalizer) StrictFloats(f *ir.Func) {
	s := strict{Legalizer: l, keepsSpecials: l.T.FloatControls || l.T.HasEntries && l.T.Reaches(spirv.CapSignedZeroInfNanPreserve)}
	s.distrusts, l.F = s.keepsSpecials && !l.T.FloatControls, f
	l.unconstrain(f)
	found := false
	for _, in := range f.All {
		found = s.survey(in, f.Args(in)) || found
	}
	if !found {
		return
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		l.dirty = true
		if s.operatesOnFloats(in) && in.Flags&cheap != cheap {
			l.Math = 0
			if result := s.operation(in, slices.Clone(args)); result != 0 {
				return result
			}
		}
		return v
	})
	if !s.distrusts {
		return
	}
	// The comparisons come last, with those that the other operations have become.
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		l.dirty = true
		if in.Op != ir.FCmp || in.Flags&finite == finite {
			return v
		}
		return s.comparison(in.Pred(), args[0], args[1])
	})
}

// unconstrain makes plain operations of the constrained ones.
func (l *Legalizer) unconstrain(f *ir.Func) {
	isConstrained := func(in *ir.Inst) bool {
		return in.Op == ir.Call && l.FuncOf(f.Args(in)[0]) != nil && strings.HasPrefix(l.FuncOf(f.Args(in)[0]).Name, constrainedPrefix)
	}
	for _, in := range f.All {
		if isConstrained(in) {
			l.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
				if isConstrained(in) {
					return l.call(in, f.Args(in))
				}
				return v
			})
			return
		}
	}
}

func (s strict) operatesOnFloats(in *ir.Inst) bool {
	if in.Op == ir.CallIntrinsic {
		return in.Intrinsic().OnFloats() && !in.Is(ir.IsFPClass)
	}
	return in.Op.IsFloatBinary() || in.Op == ir.FNeg || in.Op == ir.FCmp || in.Op == ir.FPTrunc || in.Op == ir.FPExt
}

// survey notes what an instruction needs of the entry point, and reports whether it may need another form.
func (s strict) survey(in *ir.Inst, args []ir.Value) bool {
	operates := s.operatesOnFloats(in)
	if !operates && (in.Op != ir.CallIntrinsic || !s.computesWithFloats(in.Intrinsic(), args)) {
		return false
	}
	widths := s.widthOf(in.Type) | s.widthOf(s.TypeOf(args[0]))
	if in.Flags&ordinary != ordinary && (in.Op != ir.FCmp || in.Flags&finite != finite) {
		s.F.Floats.Specials |= widths
	}
	if in.Flags&(ir.Reassoc|ir.ApproxFunc) == 0 && in.Op != ir.FCmp && in.Op != ir.FNeg && in.Op != ir.FPExt && (operates || in.Intrinsic().OnVectors()) {
		s.F.Floats.Rounded |= widths
	}
	return operates && in.Flags&cheap != cheap
}

// computesWithFloats is true of the reductions of floats, and of HLSL's tests for the values that a driver may assume away.
func (s strict) computesWithFloats(id ir.Intrinsic, args []ir.Value) bool {
	return id.IsReduction() && s.widthOf(s.TypeOf(args[0])) != 0 || id.String() == "spv.isnan" || id.String() == "spv.isinf"
}

// widthOf is that in which a type is computed, if it is of floats.
func (s strict) widthOf(t ir.Type) ir.Widths {
	switch s.Scalar(t) {
	case ir.Half:
		return 16
	case ir.BFloat, ir.Float:
		return 32
	case ir.Double:
		return 64
	}
	return 0
}

// operation gives zero if the instruction is right as it is.
func (s strict) operation(in *ir.Inst, args []ir.Value) ir.Value {
	s.keepsSpecials = s.keepsSpecials && in.Flags&ordinary != ordinary
	s.distrusts = s.distrusts && s.keepsSpecials
	switch from := s.Scalar(s.TypeOf(args[0])); {
	case in.Op == ir.FPTrunc && from == ir.Double && s.Scalar(in.Type) == ir.Half:
		// A driver may go by way of float, and round twice.
		s.needFloat()
		return s.Cast(ir.FPTrunc, s.stickyFloat(ir.FPTrunc, args[0]), in.Type)
	case in.Op != ir.FDiv && in.Op != ir.CallIntrinsic, in.Is(ir.FMA) && from == ir.BFloat:
		return 0
	case from == ir.BFloat && s.TypeOf(args[0]) == in.Type:
		s.needFloat()
		for i, arg := range args {
			if s.TypeOf(arg) == in.Type {
				args[i] = s.Fit(arg, ir.Float)
			}
		}
		wide := *in
		wide.Type = s.Like(in.Type, ir.Float)
		if result := s.operation(&wide, args); result != 0 {
			return s.Fit(result, in.Type)
		}
		return 0
	case in.Op == ir.FDiv && s.distrusts:
		return s.quotient(args[0], args[1])
	case in.Op == ir.FDiv || from == ir.BFloat:
		return 0
	}
	return s.function(in.Intrinsic(), in.Type, args)
}

// needFloat notes that floats of 32 bits carry values of another width.
func (s strict) needFloat() {
	s.F.Floats.Specials |= 32
	s.F.Floats.Rounded |= 32
}

func (s strict) function(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x := args[0]
	switch {
	case id == ir.Pow:
		return s.power(x, args[1])
	case id == ir.PowI:
		n := s.exponent(args[1], t)
		size := s.power(s.magnitude(x), s.Cast(ir.SIToFP, n, t))
		return s.Select(s.And(s.Fit(n, ir.I1), s.classify(x).negative()), s.FNeg(size), size)
	case id == ir.FMulAdd || id == ir.FMA || id == ir.FromFP16:
		return 0
	case !s.keepsSpecials:
		return 0
	case id == ir.Atan2:
		return s.angle(x, args[1])
	case id == ir.SinCos:
		return s.Join(t, s.function(ir.Sin, s.TypeOf(x), args), s.function(ir.Cos, s.TypeOf(x), args))

	case (id == ir.MinNum || id == ir.MaxNum) && s.distrusts:
		keepsFirst := ir.OLT
		if id == ir.MaxNum {
			keepsFirst = ir.OGT
		}
		return s.Select(s.Or(s.classify(args[1]).isNaN(), s.Compare(keepsFirst, x, args[1])), x, args[1])
	case id == ir.FAbs && s.distrusts:
		return s.magnitude(x)
	}
	return s.atEdges(id, x, s.floatIntrinsic(id, t, args))
}
