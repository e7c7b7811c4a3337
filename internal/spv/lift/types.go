package lift

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// typ is the type that an id declares.
func (r *reader) typ(id spirv.ID) ir.Type {
	if e := r.entry(id); e.role == isType {
		return ir.Type(e.handle)
	}
	// The IR's pointers have no pointee, so one may be named before it is declared, and no type is a cycle.
	if def := r.code.Def(id); (def.Op == spirv.OpTypePointer || def.Op == spirv.OpTypeUntypedPointerKHR) && len(def.Args) > 0 {
		return r.Pointer(r.space(def.Args[0]))
	}
	r.fail("%%%d is no type that was declared before", id)
	return 0
}

// valueType is a type that has values.
func (r *reader) valueType(id spirv.ID) ir.Type {
	t := r.typ(id)
	if info := r.Info(t); !info.Kind.IsData() || info.Opaque || info.Traits&ir.Unsized != 0 {
		r.fail("there are no values of type %s", r.TypeName(t))
	}
	return t
}

// pointeeID is what a pointer type points to, or zero if it is untyped.
func (r *reader) pointeeID(pointer spirv.ID) spirv.ID {
	switch op, args := r.code.Declaration(pointer); {
	case op == spirv.OpTypePointer && len(args) == 2:
		return args[1]
	case op != spirv.OpTypeUntypedPointerKHR:
		r.fail("%v needs a pointer", r.in.Op)
	}
	return 0
}

// pointeeOf is the type that a typed pointer points to.
func (r *reader) pointeeOf(pointer spirv.ID) ir.Type {
	id := r.pointeeID(r.code.TypeOf(pointer))
	if id == 0 {
		r.fail("%v needs a pointer with a pointee", r.in.Op)
	}
	return r.valueType(id)
}

func (r *reader) space(storage spirv.Word) uint32 {
	space, ok := target.SpaceOf(spirv.StorageClass(storage))
	switch {
	// Functions lie in space 0, and so does the copy that stands for a built-in variable whose address is needed.
	case space == target.Code, space == target.Input && !r.options.BuiltInGlobals:
		return target.Private
	case !ok || space > target.Static:
		r.refuse("the storage class %s is for shaders, and has no form in a kernel", spirv.KindStorageClass.NameOf(uint32(storage)))
	case space == target.Static:
		return target.Private
	}
	return space
}

func (s *skeleton) declareType() {
	s.set(isType, uint32(s.declaredType()))
	if e := s.entry(s.in.Result); s.Info(ir.Type(e.handle)).IsAggregate() && !s.Info(ir.Type(e.handle)).Named {
		e.weight = s.weight()
	}
}

// weight is that of the type at hand, if it has no name.
func (s *skeleton) weight() uint8 {
	sum := 0
	for _, id := range s.in.Args {
		sum += 1 + int(s.entry(id).weight)
	}
	return uint8(min(sum, math.MaxUint8))
}

func (s *skeleton) declaredType() ir.Type {
	switch args := s.in.Args; s.in.Op {
	case spirv.OpTypeVoid:
		return ir.Void
	case spirv.OpTypeBool:
		return ir.I1
	case spirv.OpTypeInt:
		return s.IntType(uint32(args[0]))
	case spirv.OpTypeFloat:
		return s.floatType()
	case spirv.OpTypeVector:
		return s.Vector(uint64(args[1]), s.typ(args[0]))
	case spirv.OpTypeVectorIdEXT:
		return s.Vector(s.integer(args[1]), s.typ(args[0]))
	case spirv.OpTypeMatrix:
		s.expect(s.Lanes(s.typ(args[0])) > 0 && s.ScalarKind(s.typ(args[0])) == ir.KindFloat && args[1] > 0)
		return s.Array(uint64(args[1]), s.typ(args[0]))
	case spirv.OpTypeArray:
		return s.Array(s.integer(args[1]), s.valueType(args[0]))
	case spirv.OpTypeRuntimeArray:
		return s.Array(0, s.valueType(args[0]))
	case spirv.OpTypeStruct:
		return s.structType()
	case spirv.OpTypeOpaque:
		name, _ := spirv.Text(args)
		return s.NamedStruct(uniqueName(s.structs, cmp.Or(name, "opaque")))
	case spirv.OpTypePointer, spirv.OpTypeUntypedPointerKHR:
		return s.Pointer(s.space(args[0]))
	case spirv.OpTypeFunction:
		result := s.typ(args[0])
		if result != ir.Void {
			result = s.valueType(args[0])
		}
		return s.FuncType(result, s.valueTypes(args[1:]), false)
	}
	return s.handleType()
}

func (r *reader) valueTypes(ids []spirv.ID) []ir.Type {
	types := make([]ir.Type, len(ids))
	for i, id := range ids {
		types[i] = r.valueType(id)
	}
	return types
}

// floatType gives a float of 8 bits, which LLVM lacks, as the integer that holds it.
func (s *skeleton) floatType() ir.Type {
	switch width, encoded := s.in.Args[0], len(s.in.Args) > 1; {
	case width == 16 && encoded && s.in.Args[1] == spirv.EncodingBFloat16KHR:
		return ir.BFloat
	case width == 8 && s.encoding(s.in.Result) != "":
		return ir.I8
	case encoded:
	case width == 16:
		return ir.Half
	case width == 32:
		return ir.Float
	case width == 64:
		return ir.Double
	}
	s.refuse("LLVM has no such float of %d bits", s.in.Args[0])
	return 0
}

// encoding names the 8-bit floats that a scalar, a vector or a cooperative matrix is made of, if it is.
func (r *reader) encoding(t spirv.ID) string {
	def := r.code.Def(t)
	if def.Op != spirv.OpTypeFloat && len(def.Args) > 0 {
		def = r.code.Def(def.Args[0])
	}
	switch {
	case def.Op != spirv.OpTypeFloat || len(def.Args) < 2:
	case def.Args[1] == spirv.EncodingFloat8E4M3EXT:
		return "E4M3"
	case def.Args[1] == spirv.EncodingFloat8E5M2EXT:
		return "E5M2"
	}
	return ""
}

const unnamedStruct = "struct.unnamed"

func (s *skeleton) structType() ir.Type {
	id := s.in.Result
	fields, packed := s.valueTypes(s.continued(spirv.OpTypeStructContinuedINTEL)), s.has(id, spirv.DecorationCPacked)
	name := s.nameOf(id)
	// Without names, structs of structs could take exponential room to spell.
	if name == "" && s.weight() < math.MaxUint8 {
		return s.Struct(packed, fields...)
	}
	t := s.NamedStruct(uniqueName(s.structs, cmp.Or(name, unnamedStruct)))
	s.SetBody(t, packed, fields)
	return t
}

// handleType is target("spirv.X", types..., integers...) for OpTypeX.
func (s *skeleton) handleType() ir.Type {
	op, args := s.in.Op, s.in.Args
	name := abi.TypePrefix + strings.TrimPrefix(intelName(op.Info()), "OpType")
	switch {
	case !op.IsHandleType():
		s.refuse("%v has no form in LLVM IR", op)
	case op == spirv.OpTypeSampledImage || op == spirv.OpTypeVmeImageINTEL:
		image := s.Info(s.typ(args[0]))
		s.expect(s.IsTarget(s.typ(args[0]), abi.ImageType))
		return s.Target(name, image.Fields, image.Ints...)
	case op == spirv.OpTypeImage && len(args) == 7:
		args = append(args, 0) // read-only
	}
	var types []ir.Type
	var ints []uint32
	cursor := spirv.Walk(op.Info().Arguments())
	for _, word := range args {
		switch kind := cursor.Next(); {
		case kind.Category() != spirv.CategoryId:
			ints = append(ints, uint32(word))
		case s.entry(word).role == isType:
			types = append(types, s.typ(word))
			s.expect(s.Kind(s.typ(word)) == ir.KindInt || s.typ(word).IsNumber() || s.typ(word) == ir.Void && op == spirv.OpTypeImage)
		default:
			ints = append(ints, uint32(s.integer(word)))
		}
	}
	s.expect(len(types) == 1 || op != spirv.OpTypeImage && op != spirv.OpTypeCooperativeMatrixKHR)
	return s.Target(name, types, ints...)
}

// intelName is an instruction's name as drivers know it: ALTERA is a recent name for INTEL.
func intelName(info *spirv.Instruction) string {
	if stem, ok := strings.CutSuffix(info.Name, "ALTERA"); ok {
		return stem + "INTEL"
	}
	return info.Name
}

func (r *reader) isMatrix(t ir.Type) bool { return r.IsTarget(t, abi.CooperativeMatrixType) }

// hasZero reports whether LLVM has a zero of the type. It has none of an image.
func (s *skeleton) hasZero(t ir.Type) bool {
	answer, known := s.zeros[t]
	if info := s.Info(t); !known {
		answer = !s.IsTarget(t, abi.ImageType) && (info.Kind != ir.KindArray || s.hasZero(info.Elem)) &&
			(info.Kind != ir.KindStruct || !slices.ContainsFunc(info.Fields, func(field ir.Type) bool { return !s.hasZero(field) }))
		s.zeros[t] = answer
	}
	return answer
}
