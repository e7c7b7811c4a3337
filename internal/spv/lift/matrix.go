package lift

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// matrixArithmetic lifts the operations on an OpTypeMatrix, which is an array of columns.
func (r *reader) matrixArithmetic() (ir.Value, bool) {
	switch r.in.Op {
	case spirv.OpMatrixTimesScalar:
		if r.isMatrix(r.result()) {
			return 0, false
		}
		return r.mapColumns(r.columns(r.arg(0)), func(column ir.Value) ir.Value { return r.scaled(column, r.arg(1)) }), true
	case spirv.OpMatrixTimesVector:
		return r.combine(r.columns(r.arg(0)), r.arg(1)), true
	case spirv.OpVectorTimesMatrix:
		return r.combine(r.transposed(r.columns(r.arg(1))), r.arg(0)), true
	case spirv.OpMatrixTimesMatrix:
		left := r.columns(r.arg(0))
		return r.mapColumns(r.columns(r.arg(1)), func(column ir.Value) ir.Value { return r.combine(left, column) }), true
	case spirv.OpOuterProduct:
		return r.mapColumns(r.Members(r.ofKind(r.arg(1), ir.KindFloat)), func(scalar ir.Value) ir.Value { return r.scaled(r.arg(0), scalar) }), true
	case spirv.OpTranspose:
		return r.mapColumns(r.transposed(r.columns(r.arg(0))), func(column ir.Value) ir.Value { return column }), true
	}
	return 0, false
}

func (r *reader) columns(matrix ir.Value) []ir.Value {
	info := r.Info(r.TypeOf(matrix))
	r.expect(info.Kind == ir.KindArray && info.Len > 0 && r.Lanes(info.Elem) > 0)
	return r.Members(matrix)
}

// mapColumns is the matrix that has a column for each item.
func (r *reader) mapColumns(items []ir.Value, column func(ir.Value) ir.Value) ir.Value {
	for i, item := range items {
		items[i] = column(item)
	}
	return r.Join(r.Array(uint64(len(items)), r.TypeOf(items[0])), items...)
}

func (r *reader) transposed(columns []ir.Value) []ir.Value {
	t := r.TypeOf(columns[0])
	rows := make([]ir.Value, r.Lanes(t))
	for row := range rows {
		rows[row] = r.Build(r.Vector(uint64(len(columns)), r.Scalar(t)), func(i int) ir.Value { return r.Member(columns[i], row) })
	}
	return rows
}

// combine is the sum of the columns, each times its lane of weights.
func (r *reader) combine(columns []ir.Value, weights ir.Value) ir.Value {
	r.expect(r.Lanes(r.TypeOf(weights)) == len(columns))
	sum := r.scaled(columns[0], r.Member(weights, 0))
	for i := 1; i < len(columns); i++ {
		sum = r.Binary(ir.FAdd, sum, r.scaled(columns[i], r.Member(weights, i)))
	}
	return sum
}
