package legalize

import (
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
)

// reductions are how each combines two lanes: by an instruction, or by an intrinsic.
var reductions = [...]struct {
	op ir.Op
	id ir.Intrinsic
}{{op: ir.Add}, {op: ir.Mul}, {op: ir.And}, {op: ir.Or}, {op: ir.Xor}, {id: ir.SMin}, {id: ir.SMax}, {id: ir.UMin}, {id: ir.UMax},
	{op: ir.FAdd}, {op: ir.FMul}, {id: ir.MinNum}, {id: ir.MaxNum}, {id: ir.Minimum}, {id: ir.Maximum}}

func (l *Legalizer) reduction(id ir.Intrinsic, args []ir.Value) ir.Value {
	how := reductions[id-ir.ReduceAdd]
	lanes := append(args[:len(args)-1:len(args)-1], l.Members(args[len(args)-1])...)
	result := lanes[0]
	for _, lane := range lanes[1:] {
		switch {
		case how.op != 0:
			result = l.Binary(how.op, result, lane)
		case how.id < ir.Sqrt:
			result = l.extreme(how.id, result, lane)
		default:
			result = l.float(how.id, result, lane)
		}
	}
	return result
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
	if id <= ir.ReduceFMaximum {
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
		return l.pick(t, args[0], args[1], func(i int) int { return (number(2)+n)%n + i })
	case ir.Interleave:
		has(0, t, func(lanes int) bool { return 2*lanes == n })
		return l.pick(t, args[0], args[1], func(i int) int { return i/2 + i%2*n/2 })
	case ir.Deinterleave:
		half := l.Info(t).Fields[0]
		has(0, half, func(lanes int) bool { return lanes == 2*l.Lanes(half) })
		return l.Build(t, func(odd int) ir.Value { return l.pick(half, args[0], args[0], func(i int) int { return 2*i + odd }) })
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
