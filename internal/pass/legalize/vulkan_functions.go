package legalize

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/mathlib"
	"github.com/llspv/llspv/internal/spirv"
)

// carrier is the type in which the library takes a t.
func (m operation) carrier(t ir.Type) ir.Type {
	if scalar := m.Scalar(t); scalar != ir.Half && scalar != ir.BFloat {
		return scalar
	}
	return ir.Float
}

// callEach calls a routine for each lane. The results have the lanes of the first argument.
func (m operation) callEach(name string, results []ir.Type, args ...ir.Value) []ir.Value {
	shape, carriers := m.TypeOf(args[0]), make([]ir.Type, len(results))
	for i, t := range results {
		carriers[i] = m.carrier(t)
	}
	returned := carriers[0]
	if len(results) > 1 {
		returned = m.Struct(false, carriers...)
	}
	calls, lanes := make([]ir.Value, max(1, m.Lanes(shape))), make([]ir.Value, len(args))
	for i := range calls {
		for j, arg := range args {
			lanes[j] = m.Fit(m.Member(arg, i), m.carrier(m.TypeOf(arg)))
		}
		calls[i] = mathlib.Call(m.Builder, name, returned, lanes...)
	}
	made := make([]ir.Value, len(results))
	for j, t := range results {
		made[j] = m.Build(m.Like(shape, m.Scalar(t)), func(i int) ir.Value { return m.Resize(m.Member(calls[i], j), t, true) })
	}
	return made
}

func (m operation) callFor(t ir.Type, name string, args ...ir.Value) ir.Value {
	return m.callEach(name, []ir.Type{t}, args...)[0]
}

// routineName is that of the library's function for an instruction of OpenCL.std.
func (m operation) routineName(op spirv.Op, of ir.Value) string {
	name, scalar := op.Info().Name, m.Scalar(m.TypeOf(of))
	name = strings.ToUpper(name[:1]) + strings.Replace(name[1:], "_r", "R", 1)
	switch {
	case op == spirv.CLSqrt && m.loose && scalar == ir.Float:
		return "Quick" + name
	case scalar == ir.Half && (op == spirv.CLFma || op == spirv.CLFract || op == spirv.CLNextafter):
		return "Half" + name
	}
	return name
}

// routine is a function whose result has the type of its first argument.
func (m operation) routine(op spirv.Op, args ...ir.Value) ir.Value {
	return m.callFor(m.TypeOf(args[0]), m.routineName(op, args[0]), args...)
}

// pair is a function with a second result, in lanes of that type.
func (m operation) pair(op spirv.Op, second ir.Type, args ...ir.Value) []ir.Value {
	return m.callEach(m.routineName(op, args[0]), []ir.Type{m.TypeOf(args[0]), second}, args...)
}

// suitsDevice reports whether Vulkan's instruction is accurate enough for an intrinsic on x, with the flags at hand.
func (m operation) suitsDevice(id ir.Intrinsic, x ir.Value, isOpenCL bool) bool {
	scalar, approximate := m.Scalar(m.TypeOf(x)), m.Math&ir.ApproxFunc != 0 || !isOpenCL
	switch id {
	case ir.FMA:
		return m.Math&cheap == cheap || m.T.Has(spirv.CapFMAKHR) || scalar == ir.BFloat
	case ir.Ldexp, ir.Frexp:
		return m.Math&cheap == cheap && !isOpenCL
	case ir.CopySign:
		return scalar == ir.Float || !isOpenCL // Elsewhere its bits would need integers that the device may lack.
	case ir.Round, ir.Modf, ir.LRound, ir.LLRound:
		return m.suitsDevice(ir.CopySign, x, isOpenCL) && m.suitsDevice(ir.FTrunc, x, isOpenCL)
	case ir.Floor, ir.Ceil, ir.FTrunc, ir.Rint, ir.NearbyInt, ir.RoundEven, ir.LRint, ir.LLRint:
		// Some drivers leave a large double as it is.
		return scalar != ir.Double || m.Math&cheap == cheap && !isOpenCL
	case ir.Sqrt:
		return approximate
	case ir.Sinh, ir.Cosh, ir.Tanh, ir.SinCosPi:
		return scalar != ir.Double && !isOpenCL
	}
	return !id.IsTranscendental() && id != ir.SinCos || approximate && scalar != ir.Double
}

// intrinsic holds a kernel's to OpenCL's accuracy. A shader's have Vulkan's, unless they are exact.
func (m operation) intrinsic(id ir.Intrinsic) ir.Value {
	x, isOpenCL := m.args[0], !m.T.FromHLSL()
	switch {
	case id == ir.FPTruncRound:
		return m.roundedTruncation()
	case id == ir.ToFP16 && m.Scalar(m.TypeOf(x)) != ir.BFloat:
		return m.Fit(m.halfBits(x, m.Word(spirv.RoundRTE)), m.t)
	case id == ir.FromFP16:
		return m.Fit(m.callFor(ir.Float, "FromHalf", m.Fit(x, ir.I32)), m.t)
	case !m.suitsDevice(id, x, isOpenCL):
	case isOpenCL && (id == ir.Pow || id == ir.PowI):
		return m.onDevice(id, m.args...)
	default:
		return 0
	}
	switch id {
	case ir.Ldexp:
		return m.routine(spirv.CLLdexp, x, m.exponent(m.args[1], m.t))
	case ir.PowI:
		return m.routine(spirv.CLPown, x, m.exponent(m.args[1], m.t))
	case ir.Frexp, ir.Modf, ir.SinCos:
		op := [...]spirv.Op{ir.Frexp: spirv.CLFrexp, ir.Modf: spirv.CLModf, ir.SinCos: spirv.CLSincos}[id]
		second := m.Info(m.t).Fields[1]
		if id == ir.Frexp {
			second = ir.I32
		}
		both := m.pair(op, second, x)
		return m.Join(m.t, both[0], m.Resize(both[1], m.Info(m.t).Fields[1], true))
	case ir.SinCosPi:
		return m.Join(m.t, m.routine(spirv.CLSinpi, x), m.routine(spirv.CLCospi, x))
	case ir.LRint, ir.LLRint:
		return m.Cast(ir.FPToSI, m.routine(spirv.CLRint, x), m.t)
	case ir.LRound, ir.LLRound:
		return m.Cast(ir.FPToSI, m.routine(spirv.CLRound, x), m.t)
	}
	return m.routine(floatForms[id], m.args...)
}

// onDevice is an intrinsic. No flag makes the power of a negative number undefined, as Vulkan's is.
func (m operation) onDevice(id ir.Intrinsic, args ...ir.Value) ir.Value {
	if t := m.TypeOf(args[0]); (id == ir.Pow || id == ir.PowI) && m.Math&cheap == cheap && m.Scalar(t) != ir.BFloat {
		return m.function(id, t, args)
	}
	return m.Intrinsic(id, m.TypeOf(args[0]), args...)
}

// plainFunction is the device's or the library's, whichever has OpenCL's accuracy.
func (m operation) plainFunction(op spirv.Op, args ...ir.Value) ir.Value {
	if id := ir.Intrinsic(max(0, slices.Index(floatForms[:], op))); id != 0 && m.suitsDevice(id, args[0], true) {
		return m.onDevice(id, args...)
	}
	return m.routine(op, args...)
}

func (m operation) mathFunction(op spirv.Op) ir.Value {
	x, last := m.args[0], m.args[len(m.args)-1]
	switch op {
	case spirv.CLFract, spirv.CLModf, spirv.CLSincos, spirv.CLFrexp, spirv.CLLgammaR, spirv.CLRemquo:
		var both []ir.Value
		switch args := m.args[:len(m.args)-1]; {
		case op == spirv.CLSincos && m.suitsDevice(ir.SinCos, x, true):
			both = []ir.Value{m.onDevice(ir.Sin, x), m.onDevice(ir.Cos, x)}
		case op == spirv.CLFract || op == spirv.CLModf || op == spirv.CLSincos:
			both = m.pair(op, m.t, args...)
		default:
			both = m.pair(op, ir.I32, args...)
		}
		m.Store(both[1], last, m.Natural(m.Scalar(m.TypeOf(both[1]))))
		return both[0]
	case spirv.CLIlogb:
		return m.callFor(m.t, "Ilogb", x)
	case spirv.CLNan:
		return m.Real(m.t, math.NaN())
	case spirv.CLMad:
		return m.Intrinsic(ir.FMulAdd, m.t, m.args...)
	case spirv.CLFdim:
		return m.Select(m.holds(ir.OLE, x, last), m.Zero(m.t), m.minus(x, last))
	case spirv.CLMaxmag:
		return m.byMagnitude(ir.OGT, ir.MaxNum)
	case spirv.CLMinmag:
		return m.byMagnitude(ir.OLT, ir.MinNum)
	case spirv.CLRsqrt, spirv.CLPowr:
		if m.Math&cheap == cheap && m.Scalar(m.t) != ir.Double {
			return m.native(op)
		}
	}
	return m.plainFunction(op, m.args...)
}

func (m operation) byMagnitude(wins ir.Pred, tie ir.Intrinsic) ir.Value {
	x, y := m.args[0], m.args[1]
	a, b := m.magnitude(x), m.magnitude(y)
	return m.Select(m.holds(wins, a, b), x, m.Select(m.holds(wins, b, a), y, m.onDevice(tie, x, y)))
}

// approximation is a half_ or a native_ function. Vulkan's instructions miss the special values of the first kind.
func (m operation) approximation(op spirv.Op) ir.Value {
	kind, name, _ := strings.Cut(op.Info().Name, "_")
	isNative := kind == "native" && m.Scalar(m.t) != ir.Double
	m.loose = true
	if isNative {
		m.Math |= cheap
	}
	switch {
	case name == "divide":
		return m.divide(m.args[0], m.args[1])
	case name == "recip":
		return m.divide(m.Real(m.t, 1), m.args[0])
	}
	return m.mathFunction(spirv.OpenCLStd.Lookup(name).Op)
}

func (m operation) native(op spirv.Op) ir.Value {
	if op == spirv.CLPowr {
		op = spirv.CLPow
	}
	return m.Extended(op, m.t, m.args...)
}

// divide is correctly rounded, unless flags or metadata allow less.
func (m operation) divide(x, y ir.Value) ir.Value {
	t := m.TypeOf(x)
	if inverse, exact := m.exactInverse(y); exact {
		return m.scaled(x, inverse)
	}
	switch isDouble := m.Scalar(t) == ir.Double; {
	case m.Math&ir.ApproxFunc != 0:
	case isDouble || !m.loose && m.Math&ir.AllowRecip == 0:
		return m.callFor(t, "Divide", x, y)
	case m.Scalar(t) == ir.Float:
		// Vulkan promises nothing for a divisor whose reciprocal is denormal.
		if factor := m.Select(m.classify(y).compares(ir.UGT, 0x1p126), m.Real(t, 0.25), m.Real(t, 1)); factor != m.Real(t, 1) {
			x, y = m.times(x, factor), m.times(y, factor)
		}
	default:
		return m.Fit(m.divide(m.Fit(x, ir.Float), m.Fit(y, ir.Float)), t)
	}
	return m.Binary(ir.FDiv, x, y)
}

// exactInverse is one over a constant power of two, if both are normal.
func (m operation) exactInverse(y ir.Value) (inverse float64, exact bool) {
	lane := m.Uniform(y)
	if !lane.IsConst() || m.Const(lane).Kind != ir.ConstFloat {
		return 0, false
	}
	format := ir.FormatOf(m.Const(lane).Type)
	number := math.Float64frombits(format.Widen(m.Const(lane).Bits))
	fraction, _ := math.Frexp(math.Abs(number))
	return 1 / number, fraction == 0.5 && min(math.Abs(number), math.Abs(1/number)) >= format.LeastNormal()
}
