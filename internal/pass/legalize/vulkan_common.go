package legalize

import (
	"math"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/mathlib"
	"github.com/llspv/llspv/internal/spirv"
)

func (m operation) common(op spirv.Op) ir.Value {
	x, last := m.args[0], m.args[len(m.args)-1]
	zero, one := m.Zero(m.t), m.Real(m.t, 1)
	switch op {
	case spirv.CLFclamp:
		return m.onDevice(ir.MinNum, m.onDevice(ir.MaxNum, x, m.args[1]), last)
	case spirv.CLFmaxCommon: // which, like the next, is undefined for what is not finite
		return m.Extended(spirv.CLFmax, m.t, x, last)
	case spirv.CLFminCommon:
		return m.Extended(spirv.CLFmin, m.t, x, last)
	case spirv.CLDegrees:
		return m.scaled(x, 180/math.Pi)
	case spirv.CLRadians:
		return m.scaled(x, math.Pi/180)
	case spirv.CLMix:
		return m.Intrinsic(ir.FMulAdd, m.t, m.minus(m.args[1], x), last, x)
	case spirv.CLStep:
		return m.Select(m.holds(ir.OLT, last, x), zero, one)
	case spirv.CLSmoothstep:
		m.loose = true
		along := m.onDevice(ir.MinNum, m.onDevice(ir.MaxNum, m.divide(m.minus(last, x), m.minus(m.args[1], x)), zero), one)
		return m.times(m.times(along, along), m.minus(m.Real(m.t, 3), m.plus(along, along)))
	}
	c := m.classify(x) // of sign
	return m.Select(c.isNaN(), zero, m.Select(c.sizeIs(ir.EQ, 0), x, c.signed(m.t, 1)))
}

func (m operation) geometric(op spirv.Op) ir.Value {
	x := m.args[0]
	switch op {
	case spirv.CLCross:
		a, b := m.Members(x), m.Members(m.args[1])
		return m.Build(m.t, func(i int) ir.Value {
			if i == 3 {
				return m.Zero(m.Scalar(m.t))
			}
			j, k := (i+1)%3, (i+2)%3
			return m.minus(m.times(a[j], b[k]), m.times(a[k], b[j]))
		})
	case spirv.CLDistance, spirv.CLFastDistance:
		x = m.minus(x, m.args[1])
	}
	normalizes, carrier := op == spirv.CLNormalize || op == spirv.CLFastNormalize, m.carrier(m.t)
	isFast := op == spirv.CLFastDistance || op == spirv.CLFastLength || op == spirv.CLFastNormalize || m.Math&cheap == cheap
	switch {
	case m.Lanes(m.TypeOf(x)) == 0 && !normalizes:
		return m.onDevice(ir.FAbs, x)
	case isFast && m.Scalar(m.t) == ir.Float:
		// Vulkan's root of zero is not defined.
		squares := m.Reduce(m.times(x, x), m.plus)
		vanishes := m.classify(squares).isZero()
		if normalizes {
			return m.Select(vanishes, x, m.times(x, m.Spread(m.Pure(spirv.GLSLInverseSqrt, ir.Float, squares), m.t)))
		}
		return m.Select(vanishes, m.Zero(m.t), m.Pure(spirv.GLSLSqrt, m.t, squares))
	}
	lanes := m.Members(m.Relane(m.Fit(x, carrier), 4))
	if !normalizes {
		return m.Fit(mathlib.Call(m.Builder, "Length", carrier, lanes...), m.t)
	}
	unit := mathlib.Call(m.Builder, "Normalize", m.Struct(false, carrier, carrier, carrier, carrier), lanes...)
	return m.Build(m.t, func(i int) ir.Value { return m.Fit(m.Member(unit, i), m.t) })
}

func (m operation) selection(op spirv.Op) ir.Value {
	no, yes, by := m.args[0], m.args[1], m.args[2]
	switch {
	case op == spirv.CLBitselect:
		bits := m.ToBits(no)
		return m.FromBits(m.Xor(bits, m.And(m.Xor(bits, m.ToBits(yes)), m.ToBits(by))), m.t)
	case m.Lanes(m.t) == 0:
		return m.Select(m.Test(ir.NE, by, 0), yes, no)
	}
	return m.Select(m.isNegative(by), yes, no)
}

// shuffle takes one vector or two, whose length is a power of two.
func (m operation) shuffle() ir.Value {
	mask, lanes := m.args[len(m.args)-1], int64(m.Lanes(m.TypeOf(m.args[0])))
	return m.Build(m.t, func(i int) ir.Value {
		index := m.Fit(m.Member(mask, i), ir.I32)
		within := m.With(ir.And, index, lanes-1)
		if len(m.args) == 2 {
			return m.Lane(m.args[0], within)
		}
		return m.Select(m.Test(ir.EQ, m.With(ir.And, index, lanes), 0), m.Lane(m.args[0], within), m.Lane(m.args[1], within))
	})
}

// vectorData moves halves as integers, so that the device needs no arithmetic on them.
func (m operation) vectorData(op spirv.Op) ir.Value {
	t, args := m.t, m.args
	if t == ir.Void {
		t, args = m.TypeOf(args[0]), args[1:]
	}
	stored, stride := t, int64(max(1, m.Lanes(t)))
	if op != spirv.CLVloadn && op != spirv.CLVstoren {
		stored = m.Like(t, ir.I16)
	}
	if stride == 3 && (op == spirv.CLVloadaHalfn || op == spirv.CLVstoreaHalfn || op == spirv.CLVstoreaHalfnR) {
		stride = 4
	}
	pointer, access := m.Index(m.Scalar(stored), args[1], m.With(ir.Mul, args[0], stride)), m.Natural(m.Scalar(stored))
	switch {
	case op == spirv.CLVloadn:
		return m.Load(t, pointer, access)
	case op == spirv.CLVstoren:
		return m.Store(m.args[0], pointer, access)
	case m.t != ir.Void:
		return m.callFor(t, "FromHalf", m.Fit(m.Load(stored, pointer, access), ir.I32))
	}
	mode := m.Word(spirv.RoundRTE)
	if len(args) > 2 {
		mode = m.Fit(args[2], ir.I32)
	}
	return m.Store(m.Fit(m.halfBits(m.args[0], mode), ir.I16), pointer, access)
}
