package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// reductions are how each combines two lanes: by an instruction, or by an intrinsic.
var reductions = [...]struct {
	op ir.Op
	id ir.Intrinsic
}{
	ir.ReduceAdd: {op: ir.Add}, ir.ReduceMul: {op: ir.Mul}, ir.ReduceAnd: {op: ir.And}, ir.ReduceOr: {op: ir.Or}, ir.ReduceXor: {op: ir.Xor},
	ir.ReduceSMin: {id: ir.SMin}, ir.ReduceSMax: {id: ir.SMax}, ir.ReduceUMin: {id: ir.UMin}, ir.ReduceUMax: {id: ir.UMax},
	ir.ReduceFAdd: {op: ir.FAdd}, ir.ReduceFMul: {op: ir.FMul}, ir.ReduceFMin: {id: ir.MinNum}, ir.ReduceFMax: {id: ir.MaxNum},
	ir.ReduceFMinimum: {id: ir.Minimum}, ir.ReduceFMaximum: {id: ir.Maximum},
}

func (l *Legalizer) reduction(id ir.Intrinsic, args []ir.Value) ir.Value {
	lanes := append(args[:len(args)-1:len(args)-1], l.Members(args[len(args)-1])...)
	result := lanes[0]
	for _, lane := range lanes[1:] {
		result = l.combined(id, result, lane)
	}
	return result
}

// combined is one step of a reduction.
func (l *Legalizer) combined(id ir.Intrinsic, x, y ir.Value) ir.Value {
	switch how := reductions[id]; {
	case how.op != 0:
		return l.Binary(how.op, x, y)
	case how.id.OnIntegers():
		return l.extreme(how.id, x, y)
	default:
		return l.float(how.id, x, y)
	}
}

// pick is a shufflevector of type t; source tells which lane of x and then y each lane is.
func (l *Legalizer) pick(t ir.Type, x, y ir.Value, source func(i int) int) ir.Value {
	args := []ir.Value{x, y}
	for i := range l.Lanes(t) {
		args = append(args, ir.Literal(uint32(source(i))))
	}
	return l.Emit(ir.Inst{Op: ir.Shuffle, Type: t}, args...)
}

func (l *Legalizer) vectorIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	if id.IsReduction() {
		return l.reduction(id, args)
	}
	number := func(i int) int {
		n, _ := l.Signed(args[i])
		return int(max(min(n, 1<<15), -1<<15))
	}
	// has checks what the signatures cannot: the lanes of operand i.
	has := func(i int, shape ir.Type, ok func(lanes int) bool) int {
		lanes := l.Lanes(l.TypeOf(args[i]))
		if l.Scalar(l.TypeOf(args[i])) != l.Scalar(shape) || !ok(lanes) {
			diag.Fail(l.Pos, "the operands of llvm.%v do not fit one another", id)
		}
		return lanes
	}
	n := l.Lanes(t)
	switch id {
	case ir.VectorReverse:
		return l.pick(t, args[0], args[0], func(i int) int { return n - 1 - i })
	case ir.VectorExtract:
		has(0, t, func(lanes int) bool { return number(1) >= 0 && number(1)+n <= lanes })
		return l.pick(t, args[0], args[0], func(i int) int { return number(1) + i })
	case ir.VectorInsert:
		at := number(2)
		count := has(1, t, func(lanes int) bool { return at >= 0 && at+lanes <= n })
		return l.Build(t, func(i int) ir.Value {
			if i >= at && i < at+count {
				return l.Member(args[1], i-at)
			}
			return l.Member(args[0], i)
		})
	case ir.VectorSplice:
		has(0, t, func(int) bool { return number(2) >= -n && number(2) < n })
		return l.window(args[0], args[1], l.Word(uint32((number(2)+n)%n)))
	case ir.SpliceLeft:
		return l.window(args[0], args[1], args[2])
	case ir.SpliceRight:
		return l.window(args[0], args[1], l.Sub(l.Word(uint32(n)), args[2]))
	case ir.Interleave2, ir.Interleave3, ir.Interleave4, ir.Interleave5, ir.Interleave6, ir.Interleave7, ir.Interleave8:
		has(0, t, func(lanes int) bool { return len(args)*lanes == n })
		return l.Build(t, func(i int) ir.Value { return l.Member(args[i%len(args)], i/len(args)) })
	case ir.Deinterleave2, ir.Deinterleave3, ir.Deinterleave4, ir.Deinterleave5, ir.Deinterleave6, ir.Deinterleave7, ir.Deinterleave8:
		parts := l.Info(t).Fields
		has(0, parts[0], func(lanes int) bool { return lanes == len(parts)*l.Lanes(parts[0]) })
		return l.Build(t, func(part int) ir.Value {
			return l.pick(parts[0], args[0], args[0], func(i int) int { return len(parts)*i + part })
		})
	case ir.PartialAdd, ir.PartialFAdd:
		sum, add := args[0], ir.Add
		if id == ir.PartialFAdd {
			add = ir.FAdd
		}
		for part := range has(1, t, func(lanes int) bool { return lanes%n == 0 }) / n {
			sum = l.Binary(add, sum, l.pick(t, args[1], args[1], func(i int) int { return part*n + i }))
		}
		return sum
	case ir.Compress:
		return l.compress(args[0], args[1], args[2])
	case ir.LastActive:
		last := args[2]
		for i, on := range l.Members(args[1]) {
			last = l.Select(on, l.Member(args[0], i), last)
		}
		return last
	case ir.TrailingZeroLanes:
		count := l.Int(t, int64(l.Lanes(l.TypeOf(args[0]))))
		for i, lane := range slices.Backward(l.Members(args[0])) {
			count = l.Select(l.Test(ir.NE, lane, 0), l.Int(t, int64(i)), count)
		}
		return count
	case ir.VectorMatch:
		searched, found := l.TypeOf(args[0]), l.Zero(t)
		for i := range has(1, searched, func(int) bool { return true }) {
			found = l.Or(found, l.Compare(ir.EQ, args[0], l.Spread(l.Member(args[1], i), searched)))
		}
		return l.And(found, args[2])
	case ir.StepVector:
		return l.Build(t, func(i int) ir.Value { return l.Int(l.Scalar(t), int64(i)) })
	case ir.ActiveLaneMask:
		bits := max(l.Bits(l.TypeOf(args[0])), l.Bits(l.TypeOf(args[1])), 32)
		base, end := l.widened(args[0], bits, false), l.widened(args[1], bits, false)
		left := l.saturating(ir.USubSat, end, base)
		return l.Build(t, func(i int) ir.Value { return l.Fit(l.Test(ir.UGT, left, int64(i)), t) })
	case ir.MatrixTranspose:
		rows, columns := number(1), number(2)
		has(0, t, func(int) bool { return rows > 0 && rows*columns == n })
		return l.pick(t, args[0], args[0], func(i int) int { return i%columns*rows + i/columns })
	}
	rows, inner, columns := number(2), number(3), number(4)
	has(0, t, func(lanes int) bool { return rows > 0 && lanes == rows*inner && n == rows*columns })
	has(1, t, func(lanes int) bool { return lanes == inner*columns })
	return l.matrixProduct(t, l.Members(args[0]), l.Members(args[1]), rows, inner)
}

// window is the lanes of x and then y, from an offset on, as many as x has.
func (l *Legalizer) window(x, y, offset ir.Value) ir.Value {
	t := l.TypeOf(x)
	if known, ok := l.Unsigned(offset); ok {
		return l.pick(t, x, y, func(i int) int { return int(min(known, uint64(l.Lanes(t)))) + i })
	}
	both := l.pick(l.Vector(2*uint64(l.Lanes(t)), l.Scalar(t)), x, y, func(i int) int { return i })
	return l.Build(t, func(i int) ir.Value { return l.Lane(both, l.With(ir.Add, offset, int64(i))) })
}

// compress moves the lanes of x that the mask has on to the front of rest.
func (l *Legalizer) compress(x, mask, rest ir.Value) ir.Value {
	next := l.Word(0)
	for i, on := range l.Members(mask) {
		with := l.Emit(ir.Inst{Op: ir.InsertElement, Type: l.TypeOf(x)}, rest, l.Member(x, i), next)
		rest, next = l.Select(on, with, rest), l.Add(next, l.Fit(on, ir.I32))
	}
	return rest
}

// matrixProduct takes matrices by columns.
func (l *Legalizer) matrixProduct(t ir.Type, a, b []ir.Value, rows, inner int) ir.Value {
	multiply, add := ir.Mul, ir.Add
	if l.ScalarKind(t) == ir.KindFloat {
		multiply, add = ir.FMul, ir.FAdd
	}
	return l.Build(t, func(i int) ir.Value {
		row, column := i%rows, i/rows
		sum := l.Binary(multiply, a[row], b[column*inner])
		for k := 1; k < inner; k++ {
			sum = l.Binary(add, sum, l.Binary(multiply, a[k*rows+row], b[column*inner+k]))
		}
		return sum
	})
}
