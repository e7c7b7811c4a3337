package emit

import (
	"sort"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// address is the id of a pointer, as one to t.
func (e *emitter) address(pointer ir.Value, t ir.Type) spirv.ID {
	if pointer.IsLocal() && e.Info(e.f.Insts[pointer].Type).Elem == t {
		return e.operand(pointer)
	}
	return e.operandAs(pointer, e.pointerLike(pointer, t))
}

func (e *emitter) checkWritable(pointer ir.Value) {
	if space := e.Space(e.TypeIn(e.f, pointer)); !target.IsWritable(space) {
		diag.Refuse(e.Pos, "address space %d cannot be written to", space)
	}
}

// access writes a load or a store that is not atomic.
func (e *emitter) access(v ir.Value, in *ir.Inst, args []ir.Value) {
	var few [8]spirv.Word
	if in.Op == ir.Load {
		e.result(v, in, spirv.OpLoad, e.appendMemoryOperands(append(few[:0], e.address(args[0], in.Type)), v, in)...)
		return
	}
	e.checkWritable(args[1])
	t := e.typeOf(args[0])
	// A pointer is cast in place of the address, which lets a driver keep the variable in a register.
	if e.IsPointer(t) {
		if held := e.Info(e.typeOf(args[1])).Elem; e.IsPointer(held) && e.Space(held) == e.Space(t) {
			t = held
		}
	}
	value := e.operandAs(args[0], t)
	e.w.Emit(spirv.OpStore, e.appendMemoryOperands(append(few[:0], e.address(args[1], t), value), v, in)...)
}

func chainOp(hasElement, inBounds, untyped bool) spirv.Op {
	switch {
	case untyped && hasElement && inBounds:
		return spirv.OpUntypedInBoundsPtrAccessChainKHR
	case untyped && hasElement:
		return spirv.OpUntypedPtrAccessChainKHR
	case untyped:
		return spirv.OpUntypedAccessChainKHR
	case hasElement && inBounds:
		return spirv.OpInBoundsPtrAccessChain
	case hasElement:
		return spirv.OpPtrAccessChain
	}
	return spirv.OpAccessChain
}

func (e *emitter) gep(v ir.Value, in *ir.Inst, args []ir.Value) {
	if e.t.IsLogical() {
		diag.Refuse(in.Pos, "this getelementptr has no form in a shader")
	}
	elem, indices := in.Elem(), args[1:]
	var memo *step
	if len(args) == 2 && args[0].IsLocal() && args[1].IsConst() && !e.untyped {
		key := stepKey{e.f.Insts[args[0]].Type, in.Type, elem, args[1]}
		memo = &e.steps[(uint32(key.index)+uint32(key.from)*37)%uint32(len(e.steps))]
		if memo.operand != 0 && memo.stepKey == key {
			e.result(v, in, chainOp(true, in.Flags&ir.InBounds != 0, false), e.operand(args[0]), memo.operand)
			return
		}
		*memo = step{stepKey: key}
	}
	var few [8]ir.Value
	if stride := e.Stride(in, args); stride != 0 && !e.untyped {
		elem, indices = e.retraced(in, args[0], args[1], stride, few[:0])
	}
	if len(indices) == 0 {
		e.same(v, in, e.operandAs(args[0], in.Type))
		return
	}
	diag.Limit(in.Pos, "the number of a getelementptr's indices", uint64(len(indices)), spirv.MaxIndices)
	words := e.words[:0]
	if e.untyped {
		words = append(words, e.baseType(elem))
	}
	words = append(words, e.address(args[0], elem))
	for _, index := range indices {
		words = append(words, e.operand(index))
	}
	e.words = words
	t := in.Type
	if reached := e.Indexed(elem, indices[1:]); reached != e.Info(t).Elem {
		t = e.pointerLike(args[0], reached)
	}
	if memo != nil && len(indices) == 1 && t == in.Type && e.Info(memo.from).Elem == elem {
		memo.operand = words[1]
	}
	e.resultAs(t, v, in, chainOp(true, in.Flags&ir.InBounds != 0, e.untyped), words...)
}

// step remembers the one index of a GEP by a constant that needed no cast. Optimized code repeats few of them very often.
type (
	step struct {
		stepKey
		operand spirv.ID
	}
	stepKey struct {
		from, to, elem ir.Type
		index          ir.Value
	}
)

// baseType is the type that an untyped access chain steps over. That may not be a pointer, so a number stands in for one.
func (e *emitter) baseType(elem ir.Type) spirv.ID {
	if e.IsPointer(elem) {
		elem = e.SizeType()
	}
	return e.typeID(elem)
}

// retraced finds a GEP with the fewest casts around it that adds index times stride bytes to base.
func (e *emitter) retraced(in *ir.Inst, base, index ir.Value, stride uint64, path []ir.Value) (ir.Type, []ir.Value) {
	from, to := e.Pointee(e.typeOf(base)), e.Pointee(in.Type)
	count, known := e.Signed(index)
	if known && count > -1<<30 && count < 1<<30 && stride < 1<<30 {
		offset := count * int64(stride)
		for _, elem := range [...]ir.Type{from, to} {
			if found, ok := e.pathTo(elem, to, offset, path); ok {
				return elem, found
			}
		}
	}
	for _, elem := range [...]ir.Type{from, to} {
		if e.Info(elem).Size == stride {
			return elem, append(path, index)
		}
	}
	return in.Elem(), append(path, index)
}

// pathTo is the indices of a GEP over t that lead to a member of type want at offset, if there is one.
func (e *emitter) pathTo(t, want ir.Type, offset int64, path []ir.Value) ([]ir.Value, bool) {
	size := int64(e.Info(t).Size)
	if size == 0 {
		return nil, false
	}
	rest := uint64((offset%size + size) % size)
	path = append(path, e.Int(e.SizeType(), (offset-int64(rest))/size))
	for t != want || rest != 0 {
		switch info := e.Info(t); {
		case rest >= info.Size:
			return nil, false
		case info.Kind == ir.KindArray:
			step := e.Info(info.Elem).Size
			t, path, rest = info.Elem, append(path, e.Int(e.SizeType(), int64(rest/step))), rest%step
		case info.Kind == ir.KindStruct:
			field := sort.Search(len(info.Fields), func(i int) bool { return info.Offsets[i] > rest }) - 1
			t, path, rest = info.Fields[field], append(path, e.Word(uint32(field))), rest-info.Offsets[field]
		default:
			return nil, false
		}
	}
	return path, true
}

type spaceCast struct {
	op    spirv.Op
	space uint32
}

// spaceCasts are the steps from one address space to another; SPIR-V casts only to and from Generic.
func (e *emitter) spaceCasts(from, to uint32) (steps []spaceCast) {
	source, result := e.storage(from), e.storage(to)
	isUSM := func(s spirv.StorageClass) bool {
		return s == spirv.StorageDeviceOnlyALTERA || s == spirv.StorageHostOnlyALTERA
	}
	castable := func(space uint32) bool {
		return space <= target.HostOnly && (space != target.Constant || e.t.ConstantsAreGlobal) || space == target.Code && !e.untyped
	}
	switch {
	case source == result:
		return nil
	case e.t.IsLogical() || !castable(from) || !castable(to):
		diag.Refuse(e.Pos, "a cast from address space %d to %d has no form in SPIR-V", from, to)
	case isUSM(source):
		return append([]spaceCast{{spirv.OpPtrCastToCrossWorkgroupALTERA, target.Global}}, e.spaceCasts(target.Global, to)...)
	case isUSM(result):
		return append(e.spaceCasts(from, target.Global), spaceCast{spirv.OpCrossWorkgroupCastToPtrALTERA, to})
	}
	if from != target.Generic {
		steps = append(steps, spaceCast{spirv.OpPtrCastToGeneric, target.Generic})
	}
	if to != target.Generic {
		steps = append(steps, spaceCast{spirv.OpGenericCastToPtr, to})
	}
	return steps
}

func (e *emitter) spaceCast(v ir.Value, in *ir.Inst, source ir.Value) {
	to := e.Pointee(in.Type)
	id, steps := e.address(source, to), e.spaceCasts(e.Space(e.typeOf(source)), e.Space(in.Type))
	if len(steps) == 0 {
		e.same(v, in, id)
		return
	}
	for _, step := range steps[:len(steps)-1] {
		id = e.w.Value(step.op, e.valueType(e.PointerTo(step.space, to)), id)
	}
	e.result(v, in, steps[len(steps)-1].op, id)
}
