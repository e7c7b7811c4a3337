package lift

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// composite lifts the instructions that take vectors, arrays and structs apart, or put them together.
func (r *reader) composite() (ir.Value, bool) {
	switch args := r.in.Args; r.in.Op {
	case spirv.OpCompositeExtract:
		return r.extract(r.arg(0), args[1:]), true
	case spirv.OpCompositeInsert:
		return r.insert(r.arg(1), r.arg(0), args[2:]), true
	case spirv.OpCompositeConstruct, spirv.OpCompositeConstructReplicateEXT:
		return r.construct(r.result()), true
	case spirv.OpVectorShuffle:
		return r.shuffle(r.arg(0), r.arg(1), args[2:]), true
	case spirv.OpVectorExtractDynamic:
		if r.isMatrix(r.TypeOf(r.arg(0))) {
			break
		}
		return r.Emit(ir.Inst{Op: ir.ExtractElement, Type: r.result()}, r.arg(0), r.arg(1)), true
	case spirv.OpVectorInsertDynamic:
		if r.isMatrix(r.result()) {
			break
		}
		return r.Emit(ir.Inst{Op: ir.InsertElement, Type: r.result()}, r.arg(0), r.arg(1), r.arg(2)), true
	}
	return 0, false
}

// descend follows indices through arrays and structs. It appends those that it took to operands, and returns the type there and the rest.
func (r *reader) descend(t ir.Type, indices []spirv.Word, operands []ir.Value) (ir.Type, []spirv.Word, []ir.Value) {
	for ; len(indices) > 0 && r.Info(t).IsAggregate(); indices = indices[1:] {
		if info := r.Info(t); uint64(indices[0]) >= min(info.Count(), ir.MaxLiteral) {
			r.fail("%s has no member %d", r.TypeName(t), indices[0])
		}
		t, operands = r.Info(t).Member(uint64(indices[0])), append(operands, ir.Literal(uint32(indices[0])))
	}
	if len(indices) > 1 || len(indices) == 1 && int(indices[0]) >= r.Lanes(t) && !r.isMatrix(t) {
		r.fail("%s has no member %d", r.TypeName(t), indices[0])
	}
	return t, indices, operands
}

func (r *reader) extract(from ir.Value, indices []spirv.Word) ir.Value {
	var few [8]ir.Value
	t, lane, operands := r.descend(r.TypeOf(from), indices, append(few[:0], from))
	if len(operands) > 1 {
		from = r.Emit(ir.Inst{Op: ir.ExtractValue, Type: t}, operands...)
	}
	switch {
	case len(lane) == 0:
		return from
	case r.isMatrix(t):
		return r.callMangled("__spirv_CompositeExtract", r.Info(t).Fields[0], from, r.Word(uint32(lane[0])))
	}
	return r.Emit(ir.Inst{Op: ir.ExtractElement, Type: r.Scalar(t)}, from, r.Word(uint32(lane[0])))
}

func (r *reader) insert(into, member ir.Value, indices []spirv.Word) ir.Value {
	var few [8]ir.Value
	t, lane, operands := r.descend(r.TypeOf(into), indices, append(few[:0], into, 0))
	if len(lane) > 0 {
		vector, index := r.extract(into, indices[:len(indices)-1]), r.Word(uint32(lane[0]))
		if r.isMatrix(t) {
			member = r.callMangled("__spirv_CompositeInsert", t, member, vector, index)
		} else {
			member = r.Emit(ir.Inst{Op: ir.InsertElement, Type: t}, vector, member, index)
		}
	}
	if len(operands) == 2 {
		return member
	}
	operands[1] = member
	return r.Emit(ir.Inst{Op: ir.InsertValue, Type: r.TypeOf(into)}, operands...)
}

func (r *reader) construct(t ir.Type) ir.Value {
	members, info := r.appendValues(nil, r.constituents(t)), r.Info(t)
	switch {
	case r.isMatrix(t) && (r.in.Op == spirv.OpConstantComposite || r.in.Op == spirv.OpSpecConstantComposite) && !r.options.Relinks:
		return r.callNamed("__spirv_ConstantComposite"+r.resultPostfix(t, true), t, members...)
	case r.isMatrix(t):
		return r.callMangled("__spirv_CompositeConstruct", t, members...)
	case info.Kind == ir.KindVector && uint64(len(members)) != info.Len:
		// A vector's constituents may be shorter vectors.
		var lanes []ir.Value
		for _, member := range members {
			r.expect(r.Scalar(r.TypeOf(member)) == info.Elem)
			lanes = append(lanes, r.Members(member)...)
		}
		members = lanes
	}
	r.expect((info.IsAggregate() || info.Kind == ir.KindVector) && info.Count() == uint64(len(members)))
	for i, member := range members {
		r.ofType(member, info.Member(uint64(i)))
	}
	if r.options.Relinks && r.in.Op == spirv.OpSpecConstantComposite {
		return r.callMangled("__spirv_SpecConstantComposite", t, members...)
	}
	return r.Join(t, members...)
}

// shuffle takes vectors of two lengths, which LLVM's does not.
func (r *reader) shuffle(x, y ir.Value, lanes []spirv.Word) ir.Value {
	first, second := r.Lanes(r.TypeOf(x)), r.Lanes(r.TypeOf(y))
	r.expect(first > 0 && second > 0 && r.Lanes(r.result()) > 0)
	longest := max(first, second)
	operands := append(r.operands[:0], r.lengthened(x, longest), r.lengthened(y, longest))
	for _, lane := range lanes {
		switch {
		case lane == 0xFFFFFFFF:
			lane = ir.UndefLane
		case int(lane) >= first+second:
			r.fail("the vectors of this OpVectorShuffle have no lane %d", lane)
		case int(lane) >= first:
			lane += spirv.Word(longest - first)
		}
		operands = append(operands, ir.Literal(uint32(lane)))
	}
	r.operands = operands
	return r.Emit(ir.Inst{Op: ir.Shuffle, Type: r.result()}, operands...)
}

func (r *reader) lengthened(x ir.Value, length int) ir.Value {
	t := r.TypeOf(x)
	if r.Lanes(t) == length {
		return x
	}
	operands := append([]ir.Value{x, x}, slices.Repeat([]ir.Value{ir.Literal(ir.UndefLane)}, length)...)
	for i := range r.Lanes(t) {
		operands[2+i] = ir.Literal(uint32(i))
	}
	return r.Emit(ir.Inst{Op: ir.Shuffle, Type: r.Vector(uint64(length), r.Scalar(t))}, operands...)
}
