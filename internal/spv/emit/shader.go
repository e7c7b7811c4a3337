package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// shaderType declares a target type.
func (e *emitter) shaderType(t ir.Type) spirv.ID {
	switch info := e.Info(t); info.Name {
	case abi.StructType:
		return e.offsetStruct(t, info)
	case abi.ArrayType:
		return e.stridedArray(t, info)
	case abi.LaunchArrayType:
		return e.launchArray(t, info)
	case abi.PaddingType:
		return e.w.Declare(spirv.OpTypeStruct, 0)
	case abi.SignedType:
		return e.signedType(t, info)
	case abi.ImageType:
		if len(info.Fields) == 1 && e.IsTarget(info.Fields[0], abi.SignedType) {
			sampled := e.typeID(info.Fields[0])
			e.typeID(e.Target(abi.ImageType, e.Info(info.Fields[0]).Fields, info.Ints...)) // for what it checks and needs
			return e.w.Declare(spirv.OpTypeImage, 0, literals([]spirv.Word{sampled}, info.Ints)...)
		}
		e.requireImage(t)
	}
	return e.handleType(t)
}

func (e *emitter) signedType(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Fields) != 1 || !e.Scalar(info.Fields[0]).IsStandardInt() {
		diag.Fail(e.Pos, "%s needs an integer type", e.TypeName(t))
	}
	plain := info.Fields[0]
	e.typeID(plain) // for what it needs
	id := e.w.Declare(spirv.OpTypeInt, 0, spirv.Word(e.Bits(plain)), 1)
	if e.Lanes(plain) > 0 {
		return e.vectorType(id, uint64(e.Lanes(plain)))
	}
	return id
}

func (e *emitter) offsetStruct(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Ints) != 1+len(info.Fields) {
		diag.Fail(e.Pos, "%s needs its flags, and an offset for each member", e.TypeName(t))
	}
	diag.Limit(e.Pos, "the number of a struct's members", uint64(len(info.Fields)), spirv.MaxMembers)
	members := make([]spirv.ID, len(info.Fields))
	for i, field := range info.Fields {
		members[i] = e.typeID(field)
	}
	var d spirv.Draft
	flags := info.Ints[0]
	if flags&abi.Block != 0 {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBlock)
	}
	for i, offset := range info.Ints[1:] {
		e.w.DecorateMember(&d, i, spirv.DecorationOffset, spirv.AppendLiteral(nil, offset)...)
		if flags&abi.Coherent != 0 {
			e.w.DecorateMember(&d, i, spirv.DecorationCoherent)
		}
		if flags&abi.NonWritable != 0 {
			e.w.DecorateMember(&d, i, spirv.DecorationNonWritable)
		}
	}
	return e.w.DeclareDraft(&d, spirv.OpTypeStruct, 0, members...)
}

func (e *emitter) stridedArray(t ir.Type, info *ir.TypeInfo) spirv.ID {
	if len(info.Fields) != 1 || len(info.Ints) != 2 {
		diag.Fail(e.Pos, "%s needs an element, a length and a stride", e.TypeName(t))
	}
	var d spirv.Draft
	elem, length, stride := e.typeID(info.Fields[0]), info.Ints[0], info.Ints[1]
	if stride != 0 {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationArrayStride, spirv.AppendLiteral(nil, stride)...)
	}
	if length == 0 {
		return e.w.DeclareDraft(&d, spirv.OpTypeRuntimeArray, 0, elem)
	}
	return e.w.DeclareDraft(&d, spirv.OpTypeArray, 0, elem, e.wordID(length))
}

// requireImage declares what the grammar cannot tell from any one of an image type's operands.
func (e *emitter) requireImage(t ir.Type) {
	image, ok := abi.ImageOf(e.Module, t)
	if !ok {
		return
	}
	need := func(needed bool, c spirv.Capability) {
		if needed {
			e.w.Require(c, e.TypeName(t))
		}
	}
	storage, cubes := !image.Fetched, image.Dim == spirv.DimCube && image.Arrayed
	need(image.Sampled == ir.I64, spirv.CapInt64ImageEXT)
	need(storage && image.Dim == spirv.Dim1D, spirv.CapImage1D)
	need(storage && image.Dim == spirv.DimRect, spirv.CapImageRect)
	need(storage && image.Dim == spirv.DimBuffer, spirv.CapImageBuffer)
	need(storage && image.Multisampled, spirv.CapStorageImageMultisample)
	need(storage && image.Multisampled && image.Arrayed, spirv.CapImageMSArray)
	need(storage && cubes, spirv.CapImageCubeArray)
	need(cubes, spirv.CapSampledCubeArray)
}

// shaderVariable defines the id of a global variable. It may run on any emitter.
func (e *emitter) shaderVariable(g *ir.Global) {
	var d spirv.Draft
	e.w.NameIn(&d, spirv.Self, g.Name)
	e.decorateAttached(decorated{&d, spirv.Self, spirv.OpVariable, e.typeOf(g.Value)}, g.Attached)
	if g.Init == 0 && !e.t.Library {
		diag.Refuse(g.Pos, "%s is defined elsewhere, which only a library can have", g.Spelled())
	}
	e.decorateLinkage(&d, spirv.Self, g, g.Init != 0)
	e.requireAttached(g)
	var init spirv.ID
	if g.Init != 0 && !e.IsUndef(g.Init) && (!e.IsZero(g.Init) || e.hasNull(g.Type)) {
		init = e.constant(g.Init)
	}
	t := e.typeOf(g.Value)
	op, operands := e.variableOperands(e.storage(e.Space(t)), g.Type, init)
	e.w.Define(e.globalID(g), &d, op, e.typeID(t), operands...)
}

// requireAttached declares the capabilities that the uses of a variable, or of a function's parameters, need.
func (e *emitter) requireAttached(g *ir.Global) {
	for _, a := range g.Attached {
		if a.Kind != abi.Capabilities {
			continue
		}
		for c := range e.Node(a.Node).Elements {
			if spirv.KindCapability.Enumerant(uint32(e.IntOf(c))) == nil {
				diag.Fail(g.Pos, "%d is no capability that SPIR-V knows", e.IntOf(c))
			}
			e.w.Require(spirv.Capability(e.IntOf(c)), "this use of "+g.Spelled())
		}
	}
}

// appendCoherence adds the memory operands that make a plain access available or visible in its scope.
func (e *emitter) appendCoherence(mask spirv.Word, words []spirv.Word, in *ir.Inst) (spirv.Word, []spirv.Word) {
	if in.Op == ir.Store {
		return mask | spirv.AccessNonPrivatePointer | spirv.AccessMakePointerAvailable, append(words, e.scope(in))
	}
	return mask | spirv.AccessNonPrivatePointer | spirv.AccessMakePointerVisible, append(words, e.scope(in))
}

// forDebugger writes a non-semantic instruction, whose operands are strings and values.
func (e *emitter) forDebugger(op spirv.Op, args []ir.Value) {
	ids := make([]spirv.ID, len(args))
	for i, arg := range args {
		if arg.IsMeta() {
			ids[i] = e.w.String(e.Text(arg.Meta()))
		} else {
			ids[i] = e.operand(arg)
		}
	}
	e.w.Value(op, e.typeID(ir.Void), ids...)
}

// builtInInputs are the module's own variables for built-ins.
func (e *emitter) builtInInputs() map[builtInID]*ir.Global {
	inputs := map[builtInID]*ir.Global{}
	for _, g := range slices.Backward(e.Globals) {
		if which, ok := abi.DecorationOf(e.Module, g.Attached, spirv.DecorationBuiltIn); ok && e.Space(e.Const(g.Value).Type) == target.Input {
			inputs[builtInID{which: spirv.BuiltIn(which), t: g.Type}] = g
		}
	}
	return inputs
}

// shaderBuiltIn takes the module's own variable if it has one, since an entry point may list a built-in only once.
func (e *emitter) shaderBuiltIn(which spirv.BuiltIn, t ir.Type) spirv.ID {
	if e.ownBuiltIns == nil {
		e.ownBuiltIns = e.builtInInputs()
	}
	if g := e.ownBuiltIns[builtInID{which: which, t: t}]; g != nil {
		return e.globalID(g)
	}
	var d spirv.Draft
	e.w.NameIn(&d, spirv.Self, "__spirv_BuiltIn"+which.String())
	e.w.DecorateIn(&d, spirv.Self, spirv.DecorationBuiltIn, spirv.Word(which))
	if e.ScalarKind(t) == ir.KindInt && t != ir.I1 && e.f.InFragment {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationFlat)
	}
	return e.w.DeclareDraft(&d, spirv.OpVariable, e.pointerType(spirv.StorageInput, t), spirv.Word(spirv.StorageInput))
}

// decorateShaderMath keeps a driver from taking liberties that an instruction's flags do not give.
func (e *emitter) decorateShaderMath(in *ir.Inst, op spirv.Op, id spirv.ID) {
	rounds := in.Op.IsFloatBinary() || in.Op.IsFloatCast() && op != spirv.OpSelect && e.ScalarKind(in.Type) == ir.KindFloat ||
		in.Op == ir.SPIRV && (op.Set() == spirv.GLSLStd || op == spirv.OpDot || op == spirv.OpFmaKHR) && e.ScalarKind(in.Type) == ir.KindFloat
	switch {
	case !e.t.FloatControls:
		// Without the decoration a driver may reorder too, which is more than contract allows.
		if rounds && in.Flags&ir.Reassoc == 0 {
			e.w.Decorate(id, spirv.DecorationNoContraction)
		}
	case rounds || op == spirv.OpFNegate || op.ComparesFloats() || op == spirv.OpIsNan || op == spirv.OpIsInf ||
		in.Op == ir.SPIRV && op != spirv.OpCopyObject && e.ScalarKind(in.Type) == ir.KindFloat && in.Flags&ir.FastMath != 0:
		e.w.Decorate(id, spirv.DecorationFPFastMathMode, e.fastMath(in.Flags))
	}
}

// shaderExports reports whether a definition that is no entry point gets linkage.
func (e *emitter) shaderExports(g *ir.Global) bool {
	return e.t.Library && !g.Linkage.IsLocal() && g.Linkage != ir.AvailableExternally && !g.Hidden && g.Name != ""
}
