package legalize

import (
	"cmp"
	"math"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// floatForms are the intrinsics that are one instruction, in a shader if it has one there.
var floatForms = [ir.ReduceAdd]spirv.Op{
	ir.Sqrt: spirv.CLSqrt, ir.Sin: spirv.CLSin, ir.Cos: spirv.CLCos, ir.Tan: spirv.CLTan,
	ir.Asin: spirv.CLAsin, ir.Acos: spirv.CLAcos, ir.Atan: spirv.CLAtan, ir.Atan2: spirv.CLAtan2,
	ir.Sinh: spirv.CLSinh, ir.Cosh: spirv.CLCosh, ir.Tanh: spirv.CLTanh,
	ir.Exp: spirv.CLExp, ir.Exp2: spirv.CLExp2, ir.Exp10: spirv.CLExp10, ir.Pow: spirv.CLPow,
	ir.Log: spirv.CLLog, ir.Log2: spirv.CLLog2, ir.Log10: spirv.CLLog10,
	ir.FAbs: spirv.CLFabs, ir.CopySign: spirv.CLCopysign, ir.FMA: spirv.CLFma, ir.MinNum: spirv.CLFmin, ir.MaxNum: spirv.CLFmax,
	ir.Floor: spirv.CLFloor, ir.Ceil: spirv.CLCeil, ir.FTrunc: spirv.CLTrunc, ir.Round: spirv.CLRound,
	ir.Rint: spirv.CLRint, ir.NearbyInt: spirv.CLRint, ir.RoundEven: spirv.CLRint,
}

// float is an intrinsic whose result has the type of its first argument.
func (l *Legalizer) float(id ir.Intrinsic, args ...ir.Value) ir.Value {
	return l.floatIntrinsic(id, l.TypeOf(args[0]), args)
}

func (l *Legalizer) floatIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x := args[0]
	switch scalar := l.Scalar(l.TypeOf(x)); {
	case id == ir.IsFPClass:
		classes, _ := l.Unsigned(args[1])
		return l.isInClasses(x, classes)
	case scalar == ir.BFloat && id == ir.FMA:
		return l.fusedBFloat(t, args)
	case scalar == ir.BFloat:
		return l.inFloat(id, t, args)
	}
	if id == ir.FMA && l.T.Has(spirv.CapFMAKHR) {
		return l.Apply(spirv.OpFmaKHR, t, args...)
	}
	if op := cmp.Or(l.nativeForm(id, t), floatForms[id].For(l.T.Environment)); op != 0 {
		return l.Apply(op, t, args...)
	}
	if id == ir.FMulAdd {
		return l.mulAdd(t, args)
	}
	// What follows counts on each of its steps being done as written.
	flags := l.Math
	l.Math, l.dirty = 0, true
	defer func() { l.Math = flags }()
	switch id {
	case ir.Minimum, ir.MinimumNum, ir.Maximum, ir.MaximumNum:
		return l.orderedExtreme(id, x, args[1], flags)
	case ir.Canonicalize:
		return l.Binary(ir.FMul, x, l.Real(t, 1))
	case ir.ArithmeticFence:
		if l.T.Has(spirv.CapArithmeticFenceEXT) {
			return l.Apply(spirv.OpArithmeticFenceEXT, t, x)
		}
		return l.FromBits(l.ToBits(x), t)
	case ir.Ldexp:
		return l.Extended(spirv.CLLdexp, t, x, l.exponent(args[1], t))
	case ir.PowI, ir.Frexp, ir.Modf, ir.Exp10, ir.Log10, ir.CopySign, ir.Round:
		if l.T.IsVulkan() {
			return l.shaderFloat(id, t, args)
		}
		return l.kernelFloat(id, t, args)
	case ir.SinCos:
		return l.Join(t, l.float(ir.Sin, x), l.float(ir.Cos, x))
	case ir.SinCosPi:
		if l.T.IsOpenCL() {
			return l.Join(t, l.Apply(spirv.CLSinpi, l.TypeOf(x), x), l.Apply(spirv.CLCospi, l.TypeOf(x), x))
		}
		return l.floatIntrinsic(ir.SinCos, t, []ir.Value{l.scaled(x, math.Pi)})
	}
	return l.floatConversion(id, t, args)
}

func (l *Legalizer) scaled(x ir.Value, factor float64) ir.Value {
	return l.Binary(ir.FMul, x, l.Real(l.TypeOf(x), factor))
}

func (l *Legalizer) mulAdd(t ir.Type, args []ir.Value) ir.Value {
	switch {
	case l.T.MulAdd == target.MulAddSeparate:
		return l.Binary(ir.FAdd, l.Binary(ir.FMul, args[0], args[1]), args[2])
	case l.T.MulAdd == target.MulAddMad && l.T.IsOpenCL():
		return l.Apply(spirv.CLMad, t, args...)
	}
	return l.Extended(spirv.CLFma, t, args...)
}

// exponent is n as the i32 that SPIR-V wants, with the lanes of shape.
func (l *Legalizer) exponent(n ir.Value, shape ir.Type) ir.Value {
	if lanes := l.Lanes(l.TypeOf(n)); lanes != 0 && lanes != l.Lanes(shape) {
		diag.Fail(l.Pos, "the exponent has %d lanes, and the base %d", lanes, l.Lanes(shape))
	}
	if l.Bits(l.TypeOf(n)) > 32 {
		// The lowest bit decides the sign of a power.
		n = l.Or(l.With(ir.And, l.clamp(n, 32, true), -2), l.With(ir.And, n, 1))
	}
	return l.Spread(l.Resize(n, ir.I32, true), shape)
}

// inFloat computes an intrinsic on bfloat in float.
func (l *Legalizer) inFloat(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	var widen func(t ir.Type) ir.Type
	widen = func(t ir.Type) ir.Type {
		if l.Kind(t) == ir.KindStruct {
			return l.MapMembers(t, widen)
		} else if l.Scalar(t) == ir.BFloat {
			return l.Like(t, ir.Float)
		}
		return t
	}
	widened := make([]ir.Value, len(args))
	for i, arg := range args {
		widened[i] = l.Cast(ir.FPExt, arg, widen(l.TypeOf(arg)))
	}
	result := l.floatIntrinsic(id, widen(t), widened)
	if l.Kind(t) != ir.KindStruct {
		return l.Cast(ir.FPTrunc, result, t)
	}
	return l.Build(t, func(i int) ir.Value { return l.Cast(ir.FPTrunc, l.Member(result, i), l.Info(t).Fields[i]) })
}

// orderedExtreme is the minimum or maximum that puts -0 below +0.
func (l *Legalizer) orderedExtreme(id ir.Intrinsic, x, y ir.Value, flags ir.Flags) ir.Value {
	loose, keepsFirst, mergeZeros := ir.MinNum, ir.OLT, ir.Or
	if id == ir.Maximum || id == ir.MaximumNum {
		loose, keepsFirst, mergeZeros = ir.MaxNum, ir.OGT, ir.And
	}
	if flags&(ir.NoNaNs|ir.NoSignedZeros) == ir.NoNaNs|ir.NoSignedZeros {
		return l.float(loose, x, y)
	}
	t := l.TypeOf(x)
	// Equal numbers have equal bits, but for the sign of a zero.
	merged := l.FromBits(l.Binary(mergeZeros, l.ToBits(x), l.ToBits(y)), t)
	result := l.Select(l.Compare(ir.OEQ, x, y), merged, l.Select(l.Compare(keepsFirst, x, y), x, y))
	nan := l.Real(t, math.NaN())
	if id == ir.Minimum || id == ir.Maximum {
		return l.Select(l.Compare(ir.UNO, x, y), nan, result)
	}
	return l.Select(l.Compare(ir.UNO, y, y), l.Select(l.Compare(ir.UNO, x, x), nan, x), result)
}

// isInClasses takes the bits of llvm.is.fpclass: signalling and quiet NaN, then from -inf up to +inf.
func (l *Legalizer) isInClasses(x ir.Value, classes uint64) ir.Value {
	format, bits := ir.FormatOf(l.Scalar(l.TypeOf(x))), l.ToBits(x)
	magnitude := l.With(ir.And, bits, int64(format.Sign()-1))
	infinity, normal := format.Infinity(), uint64(1)<<format.Fraction
	result := l.Zero(l.Like(l.TypeOf(x), ir.I1))
	add := func(of ir.Value, from, to uint64) {
		result = l.Or(result, l.Test(ir.ULE, l.With(ir.Sub, of, int64(from)), int64(to-from)))
	}
	if classes&1 != 0 {
		add(magnitude, infinity+1, infinity+format.QuietBit()-1)
	}
	if classes&2 != 0 {
		add(magnitude, infinity+format.QuietBit(), format.Sign()-1)
	}
	for i, span := range [...][2]uint64{{0, 0}, {1, normal - 1}, {normal, infinity - 1}, {infinity, infinity}} {
		switch negative, positive := classes>>(5-i)&1 != 0, classes>>(6+i)&1 != 0; {
		case negative && positive:
			add(magnitude, span[0], span[1])
		case negative:
			add(bits, format.Sign()|span[0], format.Sign()|span[1])
		case positive:
			add(bits, span[0], span[1])
		}
	}
	l.dirty = true
	return result
}

func (l *Legalizer) kernelFloat(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x := args[0]
	if id == ir.PowI {
		return l.Apply(spirv.CLPown, t, x, l.exponent(args[1], t))
	}
	return l.inPairs(t, x, func(x ir.Value) (first, second ir.Value) {
		op, held := spirv.CLModf, l.TypeOf(x)
		if id == ir.Frexp {
			op, held = spirv.CLFrexp, l.Like(held, ir.I32)
		}
		slot := l.Alloca(held)
		first = l.Do(op, l.TypeOf(x), x, slot)
		return first, l.Load(held, slot, l.Natural(held))
	})
}

// inPairs makes the struct t of the two results of f, on the whole of x or lane by lane.
func (l *Legalizer) inPairs(t ir.Type, x ir.Value, f func(x ir.Value) (first, second ir.Value)) ir.Value {
	fields := l.Info(t).Fields
	if l.T.PlainLanes(l.Lanes(fields[0])) {
		first, second := f(x)
		return l.Join(t, first, l.Resize(second, fields[1], true))
	}
	firsts, seconds := l.Members(x), l.Members(x)
	for i, lane := range firsts {
		firsts[i], seconds[i] = f(lane)
		seconds[i] = l.Resize(seconds[i], fields[1], true)
	}
	return l.Join(t, l.Join(fields[0], firsts...), l.Join(fields[1], seconds...))
}

// shaderFloat builds what GLSL.std.450 lacks.
func (l *Legalizer) shaderFloat(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x := args[0]
	switch id {
	case ir.Exp10:
		return l.float(ir.Exp2, l.scaled(x, math.Ln10/math.Ln2))
	case ir.Log10:
		return l.scaled(l.float(ir.Log2, x), math.Ln2/math.Ln10)
	case ir.CopySign:
		sign := int64(ir.FormatOf(l.Scalar(t)).Sign())
		return l.FromBits(l.Or(l.With(ir.And, l.ToBits(x), ^sign), l.With(ir.And, l.ToBits(args[1]), sign)), t)
	case ir.Round:
		whole := l.float(ir.FTrunc, x)
		away := l.Compare(ir.OGE, l.float(ir.FAbs, l.Binary(ir.FSub, x, whole)), l.Real(t, 0.5))
		return l.Select(away, l.Binary(ir.FAdd, whole, l.float(ir.CopySign, l.Real(t, 1), x)), whole)
	case ir.PowI:
		// GLSL's pow is undefined for a negative base, and for zero to the zeroth.
		n := l.exponent(args[1], t)
		size := l.float(ir.Pow, l.float(ir.FAbs, x), l.Cast(ir.SIToFP, n, t))
		signed := l.Select(l.Fit(n, ir.I1), l.float(ir.CopySign, size, x), size)
		return l.Select(l.Test(ir.EQ, n, 0), l.Real(t, 1), signed)
	case ir.Modf:
		whole := l.float(ir.FTrunc, x)
		fraction := l.Select(l.Compare(ir.OEQ, whole, x), l.Zero(l.TypeOf(x)), l.Binary(ir.FSub, x, whole))
		return l.Join(t, l.float(ir.CopySign, fraction, x), whole)
	}
	return l.inPairs(t, x, func(x ir.Value) (first, second ir.Value) {
		pair := l.Pure(spirv.GLSLFrexpStruct, l.Struct(false, l.TypeOf(x), l.Like(l.TypeOf(x), ir.I32)), x)
		const nanOrInfinity = 0x207 // for which GLSL's is undefined
		return l.Select(l.isInClasses(x, nanOrInfinity), x, l.Member(pair, 0)), l.Member(pair, 1)
	})
}

func (l *Legalizer) floatConversion(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	x := args[0]
	switch id {
	case ir.LRint, ir.LLRint:
		return l.Cast(ir.FPToSI, l.float(ir.Rint, x), t)
	case ir.LRound, ir.LLRound:
		return l.Cast(ir.FPToSI, l.float(ir.Round, x), t)
	case ir.ToFP16:
		return l.Fit(l.toHalfBits(x), t)
	case ir.FromFP16:
		return l.Fit(l.fromHalfBits(l.Fit(x, ir.I16)), t)
	case ir.FPTruncRound:
		var rounding ir.Rounding
		if args[1].IsMeta() {
			rounding = roundingNamed(l.Text(args[1].Meta()))
		}
		if rounding == 0 || l.T.IsVulkan() || l.Scalar(t) == ir.BFloat || l.Bits(t) >= l.Bits(l.TypeOf(x)) {
			diag.Refuse(l.Pos, "llvm.fptrunc.round has no form in SPIR-V with these operands")
		}
		return l.Converted(spirv.OpFConvert, x, t, false, rounding)
	}
	return l.saturatedInteger(x, t, id == ir.FPToSISat)
}

// toHalfBits and fromHalfBits go through memory in a kernel, where only that works without the Float16 capability.
func (l *Legalizer) toHalfBits(x ir.Value) ir.Value {
	if l.T.IsVulkan() || l.TypeOf(x) == ir.Half {
		return l.ToBits(l.Fit(x, ir.Half))
	}
	slot := l.Alloca(ir.I16)
	l.Do(spirv.CLVstoreHalf, ir.Void, x, l.Zero(l.SizeType()), l.View(slot, ir.Half))
	return l.Load(ir.I16, slot, l.Natural(ir.I16))
}

func (l *Legalizer) fromHalfBits(bits ir.Value) ir.Value {
	if l.T.IsVulkan() {
		return l.FromBits(bits, ir.Half)
	}
	return l.Do(spirv.CLVloadHalf, ir.Float, l.Zero(l.SizeType()), l.View(l.Stored(bits), ir.Half))
}

func (l *Legalizer) saturatedInteger(x ir.Value, t ir.Type, signed bool) ir.Value {
	bits, from := l.Bits(t), l.TypeOf(x)
	instruction, cast, magnitude := spirv.OpConvertFToU, ir.FPToUI, bits
	if signed {
		instruction, cast, magnitude = spirv.OpConvertFToS, ir.FPToSI, bits-1
	}
	if l.T.IsOpenCL() && bits <= 64 {
		converted := l.Converted(instruction, x, l.Like(t, l.IntType(container(bits))), true, 0)
		if l.isStandard(t) {
			return converted
		}
		l.F.Insts[converted].Flags &^= ir.Scaffold
		return l.Fit(l.clamp(converted, bits, signed), t)
	}
	limit := math.Ldexp(1, int(magnitude))
	largest, smallest, floor := l.BigInt(t, ir.Ones(magnitude)), l.Zero(t), -1.0
	if signed {
		smallest, floor = l.BigInt(t, ir.Power(magnitude)), -limit
	}
	above, below := l.Compare(ir.OGE, x, l.Real(from, limit)), l.Compare(ir.OLE, x, l.Real(from, floor))
	inside := l.Select(l.Or(l.Or(above, below), l.Compare(ir.UNO, x, x)), l.Zero(from), x)
	return l.Select(above, largest, l.Select(below, smallest, l.Cast(cast, inside, t)))
}
