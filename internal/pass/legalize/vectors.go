package legalize

import "github.com/llspv/llspv/internal/ir"

// mostLanesRebuilt is the longest vector that is made anew for one new lane, so that later steps see all its lanes.
const mostLanesRebuilt = 32

// vectors turns those that the target lacks into arrays, and works on them lane by lane.
func (l *Legalizer) vectors(f *ir.Func) {
	l.retype(&l.vectorTypes, rules{
		traits: ir.HasOddVector | ir.HasLongVector | ir.HasEmptyArray,
		leafType: func(r *retyper, t ir.Type) ir.Type {
			elem, lanes := r.Info(r.Scalar(t)), r.Lanes(t)
			if r.T.HasLanes(lanes) && (elem.Kind == ir.KindFloat || elem.Kind == ir.KindInt && r.T.HasInt(elem.Bits)) {
				return t
			}
			return r.Array(uint64(lanes), r.Scalar(t))
		},
		leafConst: func(r *retyper, c *ir.Const, t ir.Type) ir.Value { return r.Aggregate(t, c.Elems) },
		claims: func(r *retyper, in *ir.Inst, args []ir.Value) bool {
			return in.Op == ir.Bitcast && (r.Info(in.Type).Traits|r.Info(r.TypeOf(args[0])).Traits)&(ir.HasBool|ir.HasOddInt) != 0
		},
		lower: (*retyper).byLanes,
	}, f)
}

func (r *retyper) byLanes(in *ir.Inst, args []ir.Value) ir.Value {
	t := r.newType(in.Type)
	switch op := in.Op; {
	case op == ir.Bitcast:
		return r.regroup(args[0], in.Type)
	case op == ir.ExtractElement:
		return r.extractLane(r.get(args[0]), args[1], in.Type)
	case op == ir.InsertElement:
		whole := r.get(args[0])
		if i, known := r.Unsigned(args[2]); known && i < uint64(r.Lanes(in.Type)) && r.Lanes(in.Type) > mostLanesRebuilt {
			return r.Emit(ir.Inst{Op: ir.InsertValue, Type: t}, whole, args[1], ir.Literal(uint32(i)))
		}
		return r.Build(t, func(i int) ir.Value { return r.Select(r.isIndex(args[2], i), args[1], r.Member(whole, i)) })
	case op == ir.Shuffle:
		lanes := r.Lanes(r.TypeOf(args[0]))
		return r.Build(t, func(i int) ir.Value {
			source := int(args[2+i].Index())
			if source == ir.UndefLane {
				return r.Poison(r.Scalar(in.Type))
			}
			return r.Member(r.get(args[source/lanes]), source%lanes)
		})
	case op.IsLanewise() && r.Lanes(in.Type) > 0:
		operands, scalar := r.getAll(args), *in
		scalar.Type = r.Scalar(in.Type)
		return r.Build(t, func(i int) ir.Value {
			var lanes [3]ir.Value
			for j, operand := range operands {
				lanes[j] = r.Member(operand, i)
			}
			return r.Emit(scalar, lanes[:len(operands)]...)
		})
	}
	return 0
}

// isIndex reports whether index, which may be too narrow to hold i, is i.
func (r *retyper) isIndex(index ir.Value, i int) ir.Value {
	if bits := r.Bits(r.TypeOf(index)); bits < 32 && i>>bits != 0 {
		return r.Bool(false)
	}
	return r.Test(ir.EQ, index, int64(i))
}

func (r *retyper) extractLane(whole, index ir.Value, t ir.Type) ir.Value {
	count := r.Info(r.TypeOf(whole)).Len
	if i, known := r.Unsigned(index); known && i < count {
		return r.Member(whole, int(i))
	} else if index.IsConst() {
		return r.Poison(t)
	}
	lane := r.Member(whole, 0)
	for i := 1; i < int(count); i++ {
		lane = r.Select(r.isIndex(index, i), r.Member(whole, i), lane)
	}
	return lane
}

// regroup is a bitcast: each lane of the result takes its bits from the source's lanes that it overlaps.
func (r *retyper) regroup(x ir.Value, to ir.Type) ir.Value {
	from := r.TypeOf(x)
	sources := r.Members(r.get(x))
	if r.Scalar(from) == r.Scalar(to) {
		return r.Join(r.newType(to), sources...)
	}
	var pieces []bitPiece
	for i, source := range sources {
		pieces = r.appendPieces(pieces, r.ToBits(source), int64(i)*int64(r.Bits(from)))
	}
	return r.Build(r.newType(to), func(i int) ir.Value {
		return r.FromBits(r.bitField(pieces, int64(i)*int64(r.Bits(to)), r.Bits(to)), r.Scalar(to))
	})
}
