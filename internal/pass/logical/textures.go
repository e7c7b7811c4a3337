package logical

import (
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// lowerResourceCall replaces the intrinsics that sample, gather, fetch and query.
func (m *module) lowerResourceCall(in *ir.Inst, args []ir.Value) ir.Value {
	name, ok := strings.CutPrefix(in.Intrinsic().String(), "spv.resource.")
	if !ok || !m.isHandle(m.TypeOf(args[0])) {
		diag.Refuse(in.Pos, "llvm.%v has no form in a shader with these operands", in.Intrinsic())
	}
	p, dispatch := m.place(args[0]), m.dispatch
	if takesDerivatives(name) {
		dispatch = m.dispatchInQuads
	}
	return dispatch(p, in.Type, func(r *root) ir.Value {
		switch {
		case name == "getdimensions.x" && r.space == target.StorageBuffer:
			return m.converted(m.bufferLength(r, p), in.Type)
		case r.image == nil:
			diag.Fail(in.Pos, "llvm.%v takes an image, and not %s", in.Intrinsic(), m.TypeName(r.handle))
		case strings.HasPrefix(name, "getdimensions."):
			return m.converted(m.dimensions(r, p, name, args), in.Type)
		case strings.HasPrefix(name, "load."):
			return m.converted(m.fetch(r, p, m.Resize(args[1], ir.I32, true), args[2], m.Resize(args[3], ir.I32, true)), in.Type)
		}
		sampler := m.place(args[1])
		if !r.image.Fetched || r.image.Multisampled || r.image.Dim == spirv.DimBuffer || !m.IsTarget(m.TypeOf(args[1]), abi.SamplerType) {
			diag.Fail(in.Pos, "llvm.%v takes a texture that can be sampled, and a sampler", in.Intrinsic())
		}
		return dispatch(sampler, in.Type, func(s *root) ir.Value {
			return m.converted(m.sample(name, r, args[2:], func() ir.Value { return m.sampledImage(r, p, s, sampler) }), in.Type)
		})
	})
}

func takesDerivatives(name string) bool {
	name = strings.TrimSuffix(name, ".clamp")
	return name == "sample" || name == "samplebias" || name == "samplecmp" || strings.HasPrefix(name, "calculate.lod")
}

// converted cuts an instruction's result to the lanes and the width that the intrinsic gives.
func (m *module) converted(x ir.Value, t ir.Type) ir.Value {
	if m.ScalarKind(m.TypeOf(x)) != m.ScalarKind(t) {
		diag.Fail(m.Pos, "this call gives %s, and not %s", m.TypeName(m.TypeOf(x)), m.TypeName(t))
	}
	return m.Fit(m.Relane(x, m.Lanes(t)), t)
}

// bufferLength is the number of a buffer's elements, which are bytes in a byte address buffer.
func (m *module) bufferLength(r *root, p *place) ir.Value {
	array := m.Info(r.content)
	if array.Kind != ir.KindArray || array.Len != 0 {
		diag.Fail(m.Pos, "a buffer of %s has no length to ask for", m.TypeName(r.content))
	}
	block, _ := m.descriptor(r, p)
	length := m.Pure(spirv.OpArrayLength, ir.I32, block, m.Word(0))
	switch {
	case m.isRaw(r):
		return m.With(ir.Mul, length, r.unit)
	case r.flat:
		return m.quotient(length, int64(m.Info(array.Elem).Size)/r.unit)
	}
	return length
}

// dimensions gives as many sizes as the name has letters at its end, then the number of levels or samples if it asks.
func (m *module) dimensions(r *root, p *place, name string, args []ir.Value) ir.Value {
	image, count := m.handle(r, p), r.image.Coordinates()
	if r.image.Dim == spirv.DimCube {
		count--
	}
	t, level := m.TypeOf(m.coordinates(0, count)), m.Word(0)
	if len(args) > 1 {
		level = args[1]
	}
	hasLevels := r.image.Fetched && r.image.Dim != spirv.DimBuffer && !r.image.Multisampled
	var sizes ir.Value
	if hasLevels {
		sizes = m.Pure(spirv.OpImageQuerySizeLod, t, image, level)
	} else {
		sizes = m.Pure(spirv.OpImageQuerySize, t, image)
	}
	sizes = m.coordinates(sizes, len(name)-1-strings.LastIndexByte(name, '.'))
	last := m.Word(1)
	switch levels, samples := strings.Contains(name, ".levels."), strings.Contains(name, ".ms."); {
	case levels && hasLevels:
		last = m.Pure(spirv.OpImageQueryLevels, ir.I32, image)
	case samples && r.image.Multisampled:
		last = m.Pure(spirv.OpImageQuerySamples, ir.I32, image)
	case !levels && !samples:
		return sizes
	}
	all := append(m.Members(sizes), last)
	return m.Join(m.Vector(uint64(len(all)), ir.I32), all...)
}

func (m *module) sampledImage(image *root, p *place, sampler *root, q *place) ir.Value {
	info := m.Info(image.content)
	parts := [...]ir.Value{m.handle(image, p), m.handle(sampler, q)}
	made := m.Pure(spirv.OpSampledImage, m.Target(abi.SampledImageType, info.Fields, info.Ints...), parts[:]...)
	return m.diverging(made, (m.F.Insts[parts[0]].Flags|m.F.Insts[parts[1]].Flags)&ir.NonUniform != 0)
}

// sample takes the operands after the sampler: a coordinate, what the name asks for, an offset, and perhaps a clamp.
func (m *module) sample(name string, r *root, args []ir.Value, sampled func() ir.Value) ir.Value {
	floats := func(x ir.Value, count int) ir.Value {
		if max(1, m.Lanes(m.TypeOf(x))) < count {
			diag.Fail(m.Pos, "this image needs %d coordinates, and %s has fewer", count, m.TypeName(m.TypeOf(x)))
		}
		return m.Fit(m.coordinates(x, count), ir.Float)
	}
	if kind, ok := strings.CutPrefix(name, "calculate.lod"); ok {
		levels := m.Pure(spirv.OpImageQueryLod, m.Vector(2, ir.Float), sampled(), floats(args[0], r.image.Axes()))
		return m.Member(levels, min(1, len(kind)))
	}
	name, clamped := strings.CutSuffix(name, ".clamp")
	op, t, operands := spirv.OpImageSampleImplicitLod, m.texelType(r), []ir.Value{0, floats(args[0], r.image.Coordinates())}
	var o imageOperands
	switch name {
	case "samplebias":
		o.add(spirv.ImageBias, floats(args[1], 1))
	case "samplelevel":
		op = spirv.OpImageSampleExplicitLod
		o.add(spirv.ImageLod, floats(args[1], 1))
	case "samplegrad":
		op = spirv.OpImageSampleExplicitLod
		o.add(spirv.ImageGrad, floats(args[1], r.image.Axes()), floats(args[2], r.image.Axes()))
	case "samplecmp":
		op, t, operands = spirv.OpImageSampleDrefImplicitLod, m.Scalar(t), append(operands, floats(args[1], 1))
	case "samplecmplevelzero":
		op, t, operands = spirv.OpImageSampleDrefExplicitLod, m.Scalar(t), append(operands, floats(args[1], 1))
		o.add(spirv.ImageLod, m.Zero(ir.Float))
	case "gather":
		op, operands = spirv.OpImageGather, append(operands, args[1])
		if !args[1].IsConst() {
			diag.Refuse(m.Pos, "the component of a gather must be a constant")
		}
	case "gather.cmp":
		op, operands = spirv.OpImageDrefGather, append(operands, floats(args[1], 1))
	}
	last := len(args) - 1
	if clamped {
		last--
	}
	switch offset := m.folded(m.coordinates(m.Resize(args[last], ir.I32, true), r.image.Axes())); {
	case m.IsZero(offset) || m.IsUndef(offset) || r.image.Dim == spirv.DimCube:
	case offset.IsConst():
		o.add(spirv.ImageConstOffset, offset)
	case strings.HasPrefix(name, "gather"):
		o.add(spirv.ImageOffset, offset)
	default:
		diag.Refuse(m.Pos, "the offset of a sample must be a constant")
	}
	if clamped {
		o.add(spirv.ImageMinLod, floats(args[last+1], 1))
	}
	operands[0] = sampled()
	return m.readImage(op, t, r, o, operands...)
}

// folded is x as a constant if its lanes are, as they are in unoptimized IR before they are put together.
func (m *module) folded(x ir.Value) ir.Value {
	lanes := make([]ir.Value, max(1, m.Lanes(m.TypeOf(x))))
	for i := range lanes {
		from, lane := x, i
		for m.Def(from, ir.Shuffle) != nil && m.F.Operands(from)[2+lane].Index() != ir.UndefLane {
			args := m.F.Operands(from)
			count, source := m.Lanes(m.TypeOf(args[0])), int(args[2+lane].Index())
			from, lane = args[source/count], source%count
		}
		lanes[i] = m.Member(from, lane)
		if !lanes[i].IsConst() {
			return x
		}
	}
	return m.Join(m.TypeOf(x), lanes...)
}
