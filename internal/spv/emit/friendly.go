package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// friendly writes an ir.SPIRV instruction.
func (e *emitter) friendly(v ir.Value, in *ir.Inst, args []ir.Value) {
	op := in.SPIRV()
	if e.irregular(v, in, args) {
		return
	}
	var few [12]spirv.Word
	info := op.Info()
	words := e.appendOperands(few[:0], info, args, e.f.Attachments(v))
	e.requireForOperands(info, in.Type, args)
	if info.HasResult() {
		e.result(v, in, op, words...)
	} else {
		e.w.Emit(op, words...)
		e.ended = op == spirv.OpKill || op == spirv.OpTerminateInvocation
	}
}

// irregular writes the instructions whose operands are not just the arguments, and reports whether it was one.
func (e *emitter) irregular(v ir.Value, in *ir.Inst, args []ir.Value) bool {
	switch op := in.SPIRV(); op {
	case spirv.OpSpecConstant, spirv.OpConstantSampler, spirv.OpConstantPipeStorage:
		e.same(v, in, e.namedConstant(in, args))
	case spirv.OpSampledImage:
		e.joinImage(v)
	case spirv.OpMemoryBarrier:
		return e.ordersNothing(args)
	case spirv.OpNop: // whose operands only join the entry point's interface
		for _, arg := range args {
			e.w.Keep(e.operand(arg))
		}
	case spirv.DebugPrintf, spirv.DebugBreak:
		e.forDebugger(op, args)
	case spirv.OpSpecConstantComposite:
		e.specComposite(v, in, args)
	case spirv.OpGenericCastToPtrExplicit:
		e.result(v, in, op, e.address(args[0], e.Pointee(in.Type)), spirv.Word(e.storage(e.Space(in.Type))))
	case spirv.OpAbortKHR:
		e.w.Emit(op, e.valueType(e.typeOf(args[0])), e.operand(args[0]))
		e.ended = true
	case spirv.OpCooperativeMatrixLengthKHR:
		e.result(v, in, op, e.typeID(e.typeOf(args[0])))
	case spirv.OpAccessChain, spirv.OpInBoundsAccessChain, spirv.OpPtrAccessChain, spirv.OpInBoundsPtrAccessChain:
		if e.t.IsLogical() {
			return false
		}
		e.accessChain(v, in, args)
	case spirv.OpPtrDiff:
		e.w.RequireVersion(4, "OpPtrDiff")
		e.result(v, in, op, e.operand(args[0]), e.operandAs(args[1], e.typeOf(args[0])))
	default:
		return false
	}
	return true
}

// appendOperands adds each argument as an id or as a literal, as the grammar says.
func (e *emitter) appendOperands(words []spirv.Word, info *spirv.Instruction, args []ir.Value, attached ir.Attachments) []spirv.Word {
	cursor := spirv.Walk(info.Arguments())
	for i, arg := range args {
		switch kind := cursor.Next(); {
		case kind == 0:
			diag.Fail(e.Pos, "%s has too many operands", info.Name)
		case kind == spirv.KindIdScope:
			words = append(words, e.scopeOperand(info, args, i))
		case kind == spirv.KindIdMemorySemantics:
			words = append(words, e.semanticsOperand(info, args, i))
		case kind.Category() == spirv.CategoryId:
			id := e.idOperand(info.Op, args, i)
			if attached != nil && e.IsPointer(e.typeOf(arg)) && e.FuncOf(arg) == nil && !e.untyped {
				id = e.cacheControlled(id, e.typeOf(arg), i, attached)
			}
			words = append(words, id)
		default:
			literal, ok := e.Unsigned(arg)
			if !ok || kind == spirv.KindLiteralString {
				diag.Refuse(e.Pos, "operand %d of %s must be a constant", i+1, info.Name)
			}
			words = spirv.AppendLiteral(words, uint32(literal))
			if kind.IsEnum() {
				kind.Each(uint32(literal), cursor.Expect)
			}
		}
	}
	if !cursor.Complete() {
		diag.Fail(e.Pos, "%s lacks an operand", info.Name)
	}
	return words
}

func (e *emitter) idOperand(op spirv.Op, args []ir.Value, i int) spirv.ID {
	switch arg := args[i]; {
	case op.NamesFunction() && e.FuncOf(arg) != nil:
		return e.globalID(e.GlobalOf(arg))
	case i == 0 && op.TakesSampledImage() && e.isJoinedImage(arg):
		return e.sampledOperand(arg)
	case op == spirv.OpMaskedGatherINTEL && i == 0:
		return e.pointerVector(arg, e.typeOf(args[3]))
	case op == spirv.OpMaskedScatterINTEL && i == 1:
		return e.pointerVector(arg, e.Scalar(e.typeOf(args[0])))
	case e.untyped && e.IsPointer(e.typeOf(arg)) && needsPointee(op):
		return e.typedPointer(arg)
	case i == 0 && e.t.IsPhysical() && op.Info().Class == spirv.ClassAtomic && e.IsPointer(e.typeOf(arg)):
		return e.atomicAddress(arg, e.Pointee(e.typeOf(arg)))
	default:
		return e.operand(arg)
	}
}

// needsPointee reports whether an instruction cannot take an untyped pointer.
func needsPointee(op spirv.Op) bool {
	switch op {
	case spirv.OpGroupAsyncCopy, spirv.OpGroupWaitEvents, spirv.CLPrefetch, spirv.OpCopyMemory, spirv.OpAtomicFlagTestAndSet,
		spirv.OpAtomicFlagClear, spirv.OpCooperativeMatrixLoadKHR, spirv.OpCooperativeMatrixStoreKHR, spirv.OpSubgroupBlockPrefetchINTEL,
		spirv.OpGetKernelLocalSizeForSubgroupCount, spirv.OpGetKernelMaxNumSubgroups:
		return true
	}
	return op.IsPipeOrEnqueue() || op.IsVectorDataAccess()
}

// requireForOperands declares the capabilities that depend on types and values.
func (e *emitter) requireForOperands(info *spirv.Instruction, result ir.Type, args []ir.Value) {
	switch op := info.Op; {
	case info.Class == spirv.ClassAtomic && e.t.IsVulkan() && slices.Contains([]uint32{target.Private, target.Static}, e.Space(e.typeOf(args[0]))):
		diag.Refuse(e.Pos, "%s on an invocation's own memory has no form in a shader", info.Name)
	case op == spirv.OpAtomicStore:
		e.requireAtomic(op, e.typeOf(args[3]))
	case info.Class == spirv.ClassAtomic && result != ir.Void:
		e.requireAtomic(op, result)
	case op.IsIntegerDot():
		capability, t := spirv.CapDotProductInputAll, e.typeOf(args[0])
		if e.Lanes(t) == 0 {
			capability = spirv.CapDotProductInput4x8BitPacked
		} else if t == e.Vector(4, ir.I8) {
			capability = spirv.CapDotProductInput4x8Bit
		}
		e.w.Require(capability, info.Name)
	case op == spirv.OpGroupNonUniformBroadcast && !e.IsKnown(args[2]):
		e.w.RequireVersion(5, "a broadcast from a lane that is no constant")
	case op == spirv.CLPrintf:
		e.requireForPrintf(args)
	case op == spirv.OpDot && result == ir.BFloat:
		e.w.Require(spirv.CapBFloat16DotProductKHR, "a dot product of bfloat")
	case op.IsNonUniformArithmetic():
		if operation, _ := e.Unsigned(args[1]); operation <= spirv.GroupExclusiveScan {
			e.w.Require(spirv.CapGroupNonUniformArithmetic, info.Name)
		}
	case e.t.IsOpenCL() && (op == spirv.OpImageQueryLevels || op == spirv.OpImageSampleExplicitLod && e.namesLevel(args[2:]) ||
		op == spirv.OpImageWrite && e.namesLevel(args[3:])):
		e.w.Require(spirv.CapImageMipmap, "an image's level of detail")
	}
}

// namesLevel reports whether image operands ask for any level of detail but the first.
func (e *emitter) namesLevel(operands []ir.Value) bool {
	if len(operands) < 2 {
		return false
	}
	mask, _ := e.Unsigned(operands[0])
	return mask&spirv.ImageGrad != 0 || mask&spirv.ImageLod != 0 && !e.IsZero(operands[1])
}

// accessChain follows the indices through whatever the pointer points to, which may be a cooperative matrix.
func (e *emitter) accessChain(v ir.Value, in *ir.Inst, args []ir.Value) {
	op, t := in.SPIRV(), e.Pointee(e.typeOf(args[0]))
	hasElement, indices := op == spirv.OpPtrAccessChain || op == spirv.OpInBoundsPtrAccessChain, args[1:]
	// An optimizer removes the GEP that leads to a struct's first member.
	for inner := t; len(indices) == 1 && !hasElement && e.Kind(inner) == ir.KindStruct && e.Info(inner).Count() > 0; {
		inner = e.Info(inner).Fields[0]
		if e.IsTarget(inner, abi.CooperativeMatrixType) {
			t = inner
		}
	}
	words := []spirv.Word{e.typeID(t), e.address(args[0], t)}
	for i, index := range indices {
		switch info := e.Info(t); {
		case hasElement && i == 0:
		case info.Kind == ir.KindTarget && len(info.Fields) > 0:
			t = info.Fields[0]
		default:
			t = e.Indexed(t, indices[i:i+1])
		}
		if t == 0 || e.Kind(e.typeOf(index)) != ir.KindInt {
			diag.Refuse(e.Pos, "index %d of %v does not fit what the pointer is known to point to", i+1, op)
		}
		words = append(words, e.operand(index))
	}
	if e.untyped {
		op = chainOp(hasElement, op == spirv.OpInBoundsPtrAccessChain, true)
	} else {
		words = words[1:]
	}
	e.resultAs(e.pointerLike(args[0], t), v, in, op, words...)
}
