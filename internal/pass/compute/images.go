package compute

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// imageUse is an instruction on an image.
type imageUse struct {
	op             spirv.Op
	image, sampler ir.Value
	// images and samplers are the numbers that those can be.
	images, samplers []uint32
	// operands follow the mask.
	mask     uint64
	operands []ir.Value
	texel    texel
}

// texel is what an image's channels are read and written as. It is zero for a query.
type texel struct {
	t      ir.Type
	signed bool
}

func onImage(in *ir.Inst) bool { return in.Op == ir.SPIRV && in.SPIRV().OnImage() }

func (k *kernel) useOf(in *ir.Inst, args []ir.Value) imageUse {
	u, t, maskAt := imageUse{op: in.SPIRV(), image: args[0]}, in.Type, 2
	switch u.op {
	case spirv.OpImageSampleExplicitLod:
		if !args[0].IsConst() && k.Def(args[0], ir.Construct) == nil {
			k.refuseHandle()
		}
		u.image, u.sampler = k.Member(args[0], 0), k.Member(args[0], 1)
		u.samplers = k.numbersOf(u.sampler)
	case spirv.OpImageWrite:
		t, maskAt = k.TypeOf(args[2]), 3
	case spirv.OpImageRead:
	case spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod, spirv.OpImageQueryLevels, spirv.OpImageQuerySamples, spirv.OpImageQueryOrder, spirv.OpImageQueryFormat:
		t = 0
	default:
		diag.Refuse(k.Pos, "%v has no form in a kernel on Vulkan", u.op)
	}
	u.images = k.numbersOf(u.image)
	if t == 0 {
		return u
	}
	if len(args) > maskAt {
		u.mask, _ = k.Unsigned(args[maskAt])
		u.operands = args[maskAt+1:]
	}
	u.texel = texel{ir.Float, false}
	if k.ScalarKind(t) == ir.KindInt {
		u.texel = texel{ir.I32, u.mask&spirv.ImageZeroExtend == 0}
	}
	return u
}

func (k *kernel) imageAt(ordinal uint32) abi.Image {
	image, _ := abi.ImageOf(k.Module, k.params[ordinal])
	return image
}

// needsNormalized reports whether Vulkan samples the image with normalized coordinates alone.
func needsNormalized(image abi.Image) bool { return image.Arrayed || image.Dim == spirv.Dim3D }

// surveyImages finds the types of the texels, the literal samplers, and what the host must say of images and samplers.
func (k *kernel) surveyImages() {
	k.F = k.f
	for _, in := range k.f.All {
		if !onImage(in) {
			continue
		}
		k.Pos, k.usesImages = in.Pos, true
		u := k.useOf(in, k.f.Args(in))
		for _, image := range u.images {
			k.texels[image] = cmp.Or(k.texels[image], u.texel)
			if kind := askedBy(u.op); kind != 0 {
				k.pushAbout(image, kind)
			}
			for _, sampler := range u.samplers {
				if sampler&literal != 0 {
					k.literalSampler(sampler, k.imageAt(image))
				} else if needsNormalized(k.imageAt(image)) {
					k.pushAbout(sampler, abi.PushSamplerMask)
				}
			}
		}
	}
}

// askedBy is the push constant that answers a query, or zero.
func askedBy(op spirv.Op) abi.Fact {
	switch op {
	case spirv.OpImageQueryOrder:
		return abi.PushChannelOrder
	case spirv.OpImageQueryFormat:
		return abi.PushChannelDataType
	}
	return 0
}

func (k *kernel) findAbout(ordinal uint32, kind abi.Fact) int {
	return slices.IndexFunc(k.PushConstants, func(c abi.ArgumentConstant) bool { return c.Argument == ordinal && c.Kind == kind })
}

func (k *kernel) pushAbout(ordinal uint32, kind abi.Fact) {
	if k.findAbout(ordinal, kind) < 0 {
		k.PushConstants = append(k.PushConstants, abi.ArgumentConstant{Argument: ordinal, PushConstant: abi.PushConstant{Kind: kind, Span: abi.Span{Offset: k.pushed, Size: 4}}})
		k.pushed += 4
		diag.Limit(k.Pos, "the bytes of push constants", uint64(k.pushed), maxPushed)
	}
}

// about is the word that the host pushes about an argument, or zero if it pushes none.
func (k *kernel) about(ordinal uint32, kind abi.Fact) ir.Value {
	if at := k.findAbout(ordinal, kind); at >= 0 {
		return k.read(k.push, ir.I32, uint64(k.PushConstants[at].Offset))
	}
	return 0
}

// literalSampler finds or adds the sampler that stands for a literal on that image.
func (k *kernel) literalSampler(number uint32, image abi.Image) abi.LiteralSampler {
	mask := number &^ literal
	if needsNormalized(image) {
		mask |= normalized
	}
	all := &k.out.Samplers
	at := slices.IndexFunc(*all, func(s abi.LiteralSampler) bool { return s.Mask == mask })
	if at < 0 {
		at, *all = len(*all), append(*all, abi.LiteralSampler{Descriptor: abi.Descriptor{Binding: uint32(len(*all))}, Mask: mask})
	}
	return (*all)[at]
}

func (k *kernel) handle(t ir.Type, d abi.Descriptor) ir.Value {
	return k.Intrinsic(ir.HandleFromBinding, t, k.Word(d.Set), k.Word(d.Binding), k.Word(1), k.Word(0), k.Word(0))
}

func (k *kernel) imageHandle(ordinal uint32, as texel) ir.Value {
	const fetched, stored = 1, 2
	image, name, as := k.imageAt(ordinal), abi.ImageType, cmp.Or(as, k.texels[ordinal], texel{t: ir.Float})
	if as.signed {
		name = abi.SignedImageType
	}
	numbers := [...]uint32{image.Dim, 0, 0, 0, stored, 0}
	if image.Arrayed {
		numbers[2] = 1
	}
	if image.Multisampled {
		numbers[3] = 1
	}
	if k.isReadOnly(k.params[ordinal]) {
		numbers[4] = fetched
	}
	return k.handle(k.Target(name, []ir.Type{as.t}, numbers[:]...), *k.Arguments[ordinal].Descriptor)
}

func (k *kernel) isReadOnly(image ir.Type) bool {
	access, _ := abi.AccessOf(k.Module, image)
	return access != abi.WriteOnly && access != abi.ReadWrite
}

// resource calls one of the intrinsics with which shaders use their images.
func (k *kernel) resource(name string, t ir.Type, args ...ir.Value) ir.Value {
	return k.Intrinsic(ir.LookupIntrinsic("llvm.spv.resource."+name), t, args...)
}

func (k *kernel) lowerImages() {
	k.Rewrite(k.f, func(v ir.Value, in *ir.Inst) ir.Value {
		if !onImage(in) {
			return v
		}
		args := k.f.Args(in)
		u := k.useOf(in, args)
		return k.among(u.image, u.images, func(image uint32) ir.Value {
			if u.op == spirv.OpImageWrite {
				return k.write(&u, image, args[1], args[2])
			}
			return k.Resize(k.Relane(k.ask(&u, image, args), k.Lanes(in.Type)), in.Type, u.texel.signed)
		})
	})
}

func (k *kernel) write(u *imageUse, image uint32, at, x ir.Value) ir.Value {
	if u.mask&(spirv.ImageLod|spirv.ImageSample) != 0 {
		diag.Refuse(k.Pos, "a write to a level or a sample of an image has no form in a kernel on Vulkan")
	}
	pointer := k.Intrinsic(ir.ResourcePointer, k.Pointer(target.StorageBuffer), k.imageHandle(image, u.texel), at)
	return k.Store(k.Resize(k.Relane(x, 4), u.texel.t, u.texel.signed), pointer, k.Natural(ir.I32))
}

// ask is the result of anything but a write, with as many lanes as Vulkan gives.
func (k *kernel) ask(u *imageUse, image uint32, args []ir.Value) ir.Value {
	handle, sizesAndCount := k.imageHandle(image, u.texel), k.Vector(4, ir.I32)
	switch u.op {
	case spirv.OpImageQueryOrder:
		return k.With(ir.Sub, k.about(image, abi.PushChannelOrder), abi.FirstChannelOrder)
	case spirv.OpImageQueryFormat:
		return k.With(ir.Sub, k.about(image, abi.PushChannelDataType), abi.FirstChannelType)
	case spirv.OpImageQueryLevels:
		return k.Member(k.resource("getdimensions.levels.xyz", sizesAndCount, handle, k.Word(0)), 3)
	case spirv.OpImageQuerySamples:
		return k.Member(k.resource("getdimensions.ms.xyz", sizesAndCount, handle), 3)
	case spirv.OpImageQuerySize, spirv.OpImageQuerySizeLod:
		if len(args) > 1 && !k.IsZero(args[1]) {
			return k.resource("getdimensions.levels.xyz", sizesAndCount, handle, k.Fit(args[1], ir.I32))
		}
		return k.sizes(handle)
	case spirv.OpImageRead:
		sample := k.Word(0)
		if u.mask&spirv.ImageSample != 0 {
			sample = u.operands[0]
		}
		return k.resource("load.level", k.Vector(4, u.texel.t), handle, args[1], sample, k.Word(0))
	}
	return k.among(u.sampler, u.samplers, func(sampler uint32) ir.Value { return k.sample(u, handle, k.imageAt(image), sampler, args[1]) })
}

func (k *kernel) sizes(image ir.Value) ir.Value {
	return k.resource("getdimensions.xyz", k.Vector(3, ir.I32), image)
}

func (k *kernel) sample(u *imageUse, handle ir.Value, image abi.Image, number uint32, at ir.Value) ir.Value {
	// mask is that of the sampler that was meant, if a normalized one stands in for it.
	var descriptor abi.Descriptor
	var mask ir.Value
	if number&literal == 0 {
		descriptor, mask = *k.Arguments[number].Descriptor, k.about(number, abi.PushSamplerMask)
	} else {
		descriptor = k.literalSampler(number, image).Descriptor
		if needsNormalized(image) {
			mask = k.Word(number)
		}
	}
	isSet := func(bit int64) ir.Value { return k.Test(ir.NE, k.With(ir.And, mask, bit), 0) }
	centred := func(x ir.Value) ir.Value { return k.Binary(ir.FAdd, x, k.Real(ir.Float, 0.5)) }
	coordinates := k.Members(at)[:image.Coordinates()]
	for i, x := range coordinates {
		isInteger := k.Kind(k.TypeOf(x)) == ir.KindInt
		if isInteger {
			x = k.Cast(ir.SIToFP, x, ir.Float)
		}
		if isInteger && i < image.Axes() {
			x = centred(x)
		}
		if mask != 0 && i < image.Axes() {
			// The middle of the nearest texel stays in it however the division rounds.
			inTexels := k.Select(isSet(nearest), centred(k.Intrinsic(ir.Floor, ir.Float, x)), x)
			x = k.Select(isSet(normalized), x, k.Binary(ir.FDiv, inTexels, k.Cast(ir.UIToFP, k.Member(k.sizes(handle), i), ir.Float)))
		}
		coordinates[i] = x
	}
	at = k.Join(k.Vector(3, ir.Float), append(coordinates, k.Zero(ir.Float), k.Zero(ir.Float))[:3]...)
	name := "samplelevel"
	if u.mask&spirv.ImageGrad != 0 {
		name = "samplegrad"
	}
	operands := slices.Concat([]ir.Value{handle, k.handle(k.Target(abi.SamplerType, nil), descriptor), at}, u.operands, []ir.Value{k.Word(0)})
	return k.resource(name, k.Vector(4, u.texel.t), operands...)
}
