package lift

import (
	"cmp"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// access is what memory operands say.
type access struct {
	ir.Access
	attached ir.Attachments
}

// memoryOperands reads one set of them, and returns the words after it.
func (r *reader) memoryOperands(words []spirv.Word) (a access, rest []spirv.Word) {
	if len(words) == 0 {
		return a, nil
	}
	mask, rest := words[0], words[1:]
	a.Volatile = mask&spirv.AccessVolatile != 0
	if mask&spirv.AccessAligned != 0 {
		a.Align, rest = ir.AlignOf(uint64(rest[0])), rest[1:]
	}
	if mask&spirv.AccessNontemporal != 0 {
		a.attached = append(a.attached, ir.Attachment{Kind: "nontemporal", Node: r.NewTuple(r.metaWord(1))})
	}
	if mask&(spirv.AccessMakePointerAvailable|spirv.AccessMakePointerVisible) != 0 {
		r.refuse("the Vulkan memory model has no form in a kernel")
	}
	for _, kind := range &abi.AliasKinds {
		if mask&kind.Access != 0 {
			a.attached, rest = append(a.attached, ir.Attachment{Kind: kind.Name, Node: r.aliasNode(rest[0], spirv.OpAliasScopeListDeclINTEL)}), rest[1:]
		}
	}
	return a, rest
}

// through completes an access of a t by what is known of its pointer.
func (r *reader) through(a ir.Access, id spirv.ID, pointer ir.Value, t ir.Type) ir.Access {
	if r.entry(id).decorations != 0 {
		a.Align, a.Volatile = cmp.Or(a.Align, r.alignment(id)), a.Volatile || r.has(id, spirv.DecorationVolatile)
	}
	if a.Align == 0 {
		a.Align = r.AlignOf(t)
		if gep := r.Def(pointer, ir.GEP); gep != nil && r.Info(gep.Elem()).Packed {
			a.Align = ir.AlignOf(1)
		}
	}
	return a
}

func (r *reader) load() ir.Value {
	id, t := r.in.Args[0], r.result()
	if e := r.entry(id); e.role == isBuiltIn && t == r.builtInType(id) {
		return r.readBuiltIn(spirv.BuiltIn(e.handle), t)
	}
	if r.Kind(t) == ir.KindTarget {
		if sampler := r.loadSampler(id); sampler != 0 {
			return sampler
		}
	}
	pointer := r.value(id)
	if len(r.copies) > 0 {
		if value := r.readThroughCopy(pointer, t); value != 0 {
			return value
		}
	}
	a, _ := r.memoryOperands(r.in.Args[1:])
	v := r.Load(t, pointer, r.through(a.Access, id, pointer, t))
	r.F.Attach(v, a.attached...)
	return v
}

func (r *reader) store() ir.Value {
	pointer, x := r.arg(0), r.arg(1)
	a, _ := r.memoryOperands(r.in.Args[2:])
	r.F.Attach(r.Store(x, pointer, r.through(a.Access, r.in.Args[0], pointer, r.TypeOf(x))), a.attached...)
	return 0
}

func (r *reader) accessChain() ir.Value {
	op, args := r.in.Op, r.in.Args
	var elem ir.Type
	if op.IsUntypedAccessChain() {
		elem, args = r.typ(args[0]), args[1:]
	} else if pointee := r.pointeeID(r.scalarID(r.code.TypeOf(args[0]))); pointee != 0 {
		elem = r.typ(pointee)
	}
	r.expect(elem != 0)
	if !r.Kind(elem).IsData() { // producers step through void and through functions by bytes
		elem = ir.I8
	}
	in := ir.Inst{Op: ir.GEP, Type: r.result()}
	in.SetElem(elem)
	if op.IsInBoundsAccessChain() {
		in.Flags = ir.InBounds
	}
	operands := append(r.operands[:0], r.value(args[0]), r.Word(0))
	indices := args[1:]
	if op.HasElementIndex() {
		operands[1], indices = r.value(indices[0]), indices[1:]
	}
	for t := elem; len(indices) > 0 && !r.isMatrix(t); indices = indices[1:] {
		index, info := r.value(indices[0]), r.Info(t)
		field, known := r.Unsigned(r.Uniform(index))
		switch {
		case info.Kind == ir.KindStruct && known && field < info.Count():
			index, t = r.Word(uint32(field)), info.Fields[field]
		case info.Kind == ir.KindArray || info.Kind == ir.KindVector:
			t = info.Elem
		default:
			r.fail("these indices lead to no member of %s", r.TypeName(elem))
		}
		operands = append(operands, index)
	}
	r.operands = operands
	pointer := r.Emit(in, operands...)
	if len(indices) == 0 {
		return pointer
	}
	// Only the driver knows where the components of a cooperative matrix lie.
	r.expect(len(indices) == 1 && r.IsPointer(in.Type))
	matrix := r.PointerTo(r.Space(in.Type), r.Indexed(elem, operands[2:]))
	return r.callBuiltin(builtin{name: "__spirv_AccessChain", result: in.Type, mangled: []ir.Type{matrix}}, pointer, r.value(indices[0]))
}

// scalarID is the type of a vector's lanes, and any other type itself.
func (r *reader) scalarID(t spirv.ID) spirv.ID {
	if op, args := r.code.Declaration(t); op == spirv.OpTypeVector && len(args) > 0 {
		return args[0]
	}
	return t
}

// memory lifts the other instructions that make, copy or measure memory.
func (r *reader) memory() (ir.Value, bool) {
	switch args := r.in.Args; r.in.Op {
	case spirv.OpVariable, spirv.OpUntypedVariableKHR:
		return r.variable(), true
	case spirv.OpVariableLengthArrayINTEL:
		return r.alloca(r.pointeeID(r.in.Type), r.arg(0)), true
	case spirv.OpUntypedVariableLengthArrayINTEL:
		return r.alloca(args[0], r.arg(1)), true
	case spirv.OpSaveMemoryINTEL:

		return r.Intrinsic(ir.StackSave, ir.Ptr), true
	case spirv.OpRestoreMemoryINTEL:
		return r.Intrinsic(ir.StackRestore, ir.Void, r.ofType(r.arg(0), ir.Ptr)), true
	case spirv.OpCopyMemory:
		typed := args[0]
		if r.pointeeID(r.code.TypeOf(typed)) == 0 {
			typed = args[1]
		}
		return r.copyMemory(r.Int(r.address, int64(r.Info(r.pointeeOf(typed)).Size)), args[2:]), true
	case spirv.OpCopyMemorySized:
		size := r.arg(2)
		r.expect(r.Kind(r.TypeOf(size)) == ir.KindInt)
		return r.copyMemory(r.Fit(size, r.address), args[3:]), true
	case spirv.OpLifetimeStart:
		return r.lifetime(ir.LifetimeStart), true
	case spirv.OpLifetimeStop:
		return r.lifetime(ir.LifetimeEnd), true
	case spirv.OpSizeOf:
		// llvm-spirv takes the pointer's type in its place.
		pointee := r.pointeeID(cmp.Or(r.code.TypeOf(args[0]), args[0]))
		r.expect(r.Kind(r.result()) == ir.KindInt && pointee != 0)
		return r.Int(r.result(), int64(r.Info(r.valueType(pointee)).Size)), true
	case spirv.OpMaskedGatherINTEL:
		t, fill := r.result(), r.arg(3)
		r.expect(r.Scalar(r.TypeOf(fill)) == r.Scalar(t))
		return r.masked(ir.MaskedGather, t, t, args[1], r.arg(0), r.arg(2), r.Spread(fill, t)), true
	case spirv.OpMaskedScatterINTEL:
		return r.masked(ir.MaskedScatter, ir.Void, r.TypeOf(r.arg(0)), args[2], r.arg(0), r.arg(1), r.arg(3)), true
	}
	return 0, false
}

func (r *reader) masked(id ir.Intrinsic, result, data ir.Type, alignment spirv.Word, args ...ir.Value) ir.Value {
	v := r.Intrinsic(id, result, args...)
	r.F.Insts[v].Align = cmp.Or(ir.AlignOf(uint64(alignment)), r.AlignOf(r.Scalar(data)))
	return v
}

func (r *reader) variable() ir.Value {
	if spirv.StorageClass(r.in.Args[0]) != spirv.StorageFunction {
		r.fail("a variable in a function must have the storage class Function")
	}
	held, initializer := r.variableOperands()
	pointer := r.atStart(func() ir.Value { return r.alloca(held, r.Word(1)) })
	if initializer != 0 {
		r.Store(r.ofType(r.value(initializer), r.typ(held)), pointer, ir.Access{Align: r.F.Insts[pointer].Align})
	}
	return pointer
}

func (r *reader) alloca(held spirv.ID, count ir.Value) ir.Value {
	t := r.valueType(held)
	// An access without an alignment has that of its type, whatever the decoration says.
	in := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: max(r.alignment(r.in.Result), r.AlignOf(t))}
	in.SetElem(t)
	return r.Emit(in, count)
}

// copyMemory takes one set of memory operands for both pointers, or one for each.
func (r *reader) copyMemory(size ir.Value, words []spirv.Word) ir.Value {
	to, rest := r.memoryOperands(words)
	from := to
	if len(rest) > 0 {
		from, _ = r.memoryOperands(rest)
	}
	in := ir.Inst{Op: ir.CallIntrinsic, Type: ir.Void, Align: to.Align}
	in.SetIntrinsic(ir.MemCpy)
	in.SetSourceAlign(from.Align)
	return r.Emit(in, r.arg(0), r.arg(1), size, r.Bool(to.Volatile || from.Volatile))
}

// lifetime keeps a marker that is for a whole variable, as LLVM's must be.
func (r *reader) lifetime(id ir.Intrinsic) ir.Value {
	pointer, size := r.arg(0), uint64(r.in.Args[1])
	variable := r.Def(pointer, ir.Alloca)
	if variable == nil || size != 0 && size < r.Info(variable.Elem()).Size || r.F.Operands(pointer)[0] != r.Word(1) {
		r.partialLifetimes = true
		return 0
	}
	return r.Intrinsic(id, ir.Void, pointer)
}
