package emit

import (
	"strconv"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/grow"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// valueType is typeID for a type that has values, and is not only pointed to.
func (e *emitter) valueType(t ir.Type) spirv.ID {
	if int(t) < len(e.valueTypeIDs) && e.valueTypeIDs[t] != 0 {
		return e.valueTypeIDs[t]
	}
	return e.firstValueType(t)
}

func (e *emitter) firstValueType(t ir.Type) spirv.ID {
	id := e.typeID(t)
	if e.Info(t).Traits&ir.HasHalf != 0 {
		e.w.Require(spirv.CapFloat16, "half")
	}
	*grow.At(&e.valueTypeIDs, uint32(t)) = id
	return id
}

func (e *emitter) typeID(t ir.Type) spirv.ID {
	if id := *grow.At(&e.typeIDs, uint32(t)); id != 0 {
		return id
	}
	id := e.declareType(t)
	e.typeIDs[t] = id
	return id
}

func (e *emitter) declareType(t ir.Type) spirv.ID {
	switch info := e.Info(t); info.Kind {
	case ir.KindVoid:
		return e.w.Declare(spirv.OpTypeVoid, 0)
	case ir.KindInt:
		return e.intTypeID(info.Bits)
	case ir.KindFloat:
		return e.floatType(t)
	case ir.KindPointer:
		return e.pointerType(e.storage(info.Space), e.Pointee(t))
	case ir.KindVector:
		return e.vectorType(e.typeID(info.Elem), info.Len)
	case ir.KindArray:
		return e.w.Declare(spirv.OpTypeArray, 0, e.typeID(info.Elem), e.arrayLength(info.Len))
	case ir.KindStruct:
		return e.structType(t, info)
	case ir.KindFunc:
		return e.functionType(info.Elem, info.Fields)
	case ir.KindTarget:
		if e.t.IsLogical() {
			return e.shaderType(t)
		}
		return e.handleType(t)
	}
	diag.Refuse(e.Pos, "%s has no form in SPIR-V", e.TypeName(t))
	return 0
}

func (e *emitter) intTypeID(bits uint32) spirv.ID {
	name := "i" + strconv.Itoa(int(bits))
	switch {
	case bits == 1:
		return e.w.Declare(spirv.OpTypeBool, 0)
	case bits == 32:
	case bits == 8:
		e.w.Require(spirv.CapInt8, name)
	case bits == 16:
		e.w.Require(spirv.CapInt16, name)
	case bits == 64:
		e.w.Require(spirv.CapInt64, name)
	case bits == 4 && e.t.Has(spirv.CapInt4TypeINTEL):
		e.w.Require(spirv.CapInt4TypeINTEL, name)
	default:
		e.w.Require(spirv.CapArbitraryPrecisionIntegersALTERA, name)
	}
	return e.w.Declare(spirv.OpTypeInt, 0, spirv.Word(bits), 0)
}

func (e *emitter) floatType(t ir.Type) spirv.ID {
	switch {
	case t == ir.BFloat:
		return e.w.Declare(spirv.OpTypeFloat, 0, 16, spirv.EncodingBFloat16KHR)
	case t == ir.Half && e.t.IsVulkan():
		e.w.Require(spirv.CapFloat16, "half")
	case t == ir.Half:
		e.w.Require(spirv.CapFloat16Buffer, "half")
	case t == ir.Double:
		e.w.Require(spirv.CapFloat64, "double")
	}
	return e.w.Declare(spirv.OpTypeFloat, 0, spirv.Word(e.Bits(t)))
}

func (e *emitter) vectorType(elem spirv.ID, lanes uint64) spirv.ID {
	const what = "a vector of this length"
	switch {
	case lanes >= 2 && lanes <= 4:
	case ir.StandardLanes(int(lanes)):
		e.w.Require(spirv.CapVector16, what)
	case e.t.Uses(spirv.EXT_long_vector):
		e.w.Require(spirv.CapLongVectorEXT, what) // and not NVIDIA's, which has the same type and other rules
		return e.w.Declare(spirv.OpTypeVectorIdEXT, 0, elem, e.wordID(uint32(lanes)))
	default:
		e.w.Require(spirv.CapVectorAnyINTEL, what)
	}
	return e.w.Declare(spirv.OpTypeVector, 0, elem, spirv.Word(lanes))
}

func (e *emitter) arrayLength(length uint64) spirv.ID {
	switch {
	case length == 0:
		diag.Refuse(e.Pos, "an array of no elements has no form here in SPIR-V")
	case length >= 1<<31:
		return e.constant(e.Int(ir.I64, int64(length)))
	}
	return e.wordID(uint32(length))
}

func (e *emitter) structType(t ir.Type, info *ir.TypeInfo) spirv.ID {
	diag.Limit(e.Pos, "the number of a struct's members", uint64(len(info.Fields)), spirv.MaxMembers)
	members := make([]spirv.ID, len(info.Fields))
	for i, field := range info.Fields {
		members[i] = e.typeID(field)
	}
	var d spirv.Draft
	if info.Name != "" {
		d.Key = spirv.Key(t)
		e.w.NameIn(&d, spirv.Self, info.Name)
	}
	if info.Packed && e.t.IsPhysical() {
		e.w.DecorateIn(&d, spirv.Self, spirv.DecorationCPacked)
	}
	return e.w.DeclareDraft(&d, spirv.OpTypeStruct, 0, members...)
}

func (e *emitter) functionType(result ir.Type, params []ir.Type) spirv.ID {
	ids := make([]spirv.ID, len(params))
	for i, param := range params {
		ids[i] = e.valueType(param)
	}
	return e.signature(result, ids)
}

func (e *emitter) signature(result ir.Type, params []spirv.ID) spirv.ID {
	diag.Limit(e.Pos, "the number of a function's parameters", uint64(len(params)), spirv.MaxParameters)
	var few [16]spirv.ID
	return e.w.Declare(spirv.OpTypeFunction, 0, append(append(few[:0], e.valueType(result)), params...)...)
}

func (e *emitter) pointerType(storage spirv.StorageClass, to ir.Type) spirv.ID {
	if e.untyped && storage != spirv.StorageCodeSectionINTEL {
		return e.w.Declare(spirv.OpTypeUntypedPointerKHR, 0, spirv.Word(storage))
	}
	return e.w.Declare(spirv.OpTypePointer, 0, spirv.Word(storage), e.typeID(to))
}

func (e *emitter) storage(space uint32) spirv.StorageClass {
	storage, ok := e.t.Storage(space)
	if !ok {
		diag.Refuse(e.Pos, "address space %d has no storage class on this target", space)
	}
	return storage
}

// typeOf is an operand's type, with the pointee if it is a pointer.
func (e *emitter) typeOf(v ir.Value) ir.Type {
	if v.IsLocal() {
		return e.f.Insts[v].Type
	}
	c := e.Const(v)
	if c.Kind == ir.ConstGlobal && c.Global.Func == nil {
		return e.PointerTo(e.Space(c.Type), c.Global.Type)
	}
	return c.Type
}

// pointerLike is the type of a pointer into the same address space as v.
func (e *emitter) pointerLike(v ir.Value, t ir.Type) ir.Type {
	return e.PointerTo(e.Info(e.TypeIn(e.f, v)).Space, t)
}
