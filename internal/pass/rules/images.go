package rules

import (
	"math/bits"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// imageIn describes an image type, or the image of a sampled one.
func (c *Checker) imageIn(t ir.Type) (abi.Image, bool) {
	if info := c.x.Info(t); c.x.IsTarget(t, abi.SampledImageType) {
		t = c.x.Target(abi.ImageType, info.Fields, info.Ints...)
	}
	return abi.ImageOf(c.x.Module, t)
}

// image describes the first operand.
func (c *Checker) image() abi.Image {
	image, _ := c.imageIn(c.typeAt(0))
	return image
}

func hasLevels(image abi.Image) bool { return image.Dim <= spirv.DimCube && !image.Multisampled }

func joinsSampler(c *Checker) {
	image, both, alone := c.image(), c.x.Info(c.result()), c.x.Info(c.typeAt(0))
	c.requireAt(resultAt, slices.Equal(both.Fields, alone.Fields) && abi.SameButDepth(both.Ints, alone.Ints), "a sampled image of the operand's type")
	c.requireAt(0, !image.Stored && image.Dim < spirv.DimBuffer, "an image that can be sampled")
}

func dropsSampler(c *Checker) {
	alone, both := c.x.Info(c.result()), c.x.Info(c.typeAt(0))
	c.requireAt(resultAt, slices.Equal(both.Fields, alone.Fields) && slices.Equal(both.Ints, alone.Ints), "of the type of the operand's image")
}

// texel is the type that an instruction reads or writes. A sparse read gives a code before it.
func (c *Checker) texel(image abi.Image) ir.Type {
	t := c.result()
	if c.op == spirv.OpImageWrite {
		t = c.typeAt(2)
	} else if pair := c.x.Info(t); c.op.IsSparse() {
		if pair.Kind != ir.KindStruct || len(pair.Fields) != 2 || !pair.Fields[0].IsStandardInt() || !c.x.Scalar(pair.Fields[1]).IsNumber() {
			c.requireAt(resultAt, false, "a struct of an integer and a texel")
			return t
		}
		t = pair.Fields[1]
	}
	c.require(c.signless(image.Sampled) == c.x.Scalar(t) || image.Sampled == ir.Void && !c.op.ComparesDepth(), "a texel of the image's sampled type")
	return t
}

func (c *Checker) checkCoordinates(count int) {
	c.requireAt(1, c.x.Bits(c.typeAt(1)) == 32, "of 32 bits")
	c.requireAt(1, max(1, c.x.Lanes(c.typeAt(1))) >= count, "of a lane for each of the image's coordinates")
}

// samples is for gathers too.
func samples(c *Checker) {
	image, op := c.image(), c.op
	texel, count := c.texel(image), image.Coordinates()
	c.requireAt(0, !image.Multisampled, "an image that is not multisampled")
	if op.Projects() {
		c.requireAt(0, !image.Arrayed && image.Dim != spirv.DimCube && image.Dim < spirv.DimBuffer, "an image that can be projected onto")
		count++
	}
	c.checkCoordinates(count)
	if op != spirv.OpImageSampleExplicitLod || c.t.IsVulkan() {
		c.check(1, singles)
	}
	if op.ComparesDepth() && !op.Gathers() {
		c.require(c.x.Lanes(texel) == 0, "a scalar texel")
	} else {
		c.require(c.x.Lanes(texel) == 4, "a texel of four lanes")
	}
	switch {
	case op.ComparesDepth():
		c.requireAt(2, c.typeAt(2) == ir.Float, "a float")
		c.requireAt(0, image.Dim != spirv.Dim3D, "an image of fewer than three dimensions")
	case op.Gathers():
		c.check(2, constantWord)
	}
	c.requireAt(0, !op.Gathers() || image.Dim == spirv.Dim2D || image.Dim == spirv.DimCube || image.Dim == spirv.DimRect, "a 2D image or a cube")
	c.checkImageOperands(image, texel)
}

func fetches(c *Checker) {
	image := c.image()
	texel := c.texel(image)
	c.requireAt(0, image.Fetched && image.Dim != spirv.DimCube, "an image for samplers that is no cube")
	c.require(c.x.Lanes(texel) == 4, "a texel of four lanes")
	c.checkCoordinates(image.Coordinates())
	c.checkImageOperands(image, texel)
}

func readsOrWrites(c *Checker) {
	image := c.image()
	texel := c.texel(image)
	c.requireAt(0, !image.Fetched && image.Dim <= spirv.DimBuffer, "an image that is read and written without a sampler")
	c.require(c.x.Lanes(texel) == 4 || c.t.IsOpenCL() || c.op == spirv.OpImageWrite, "a texel of four lanes")
	c.checkCoordinates(min(3, image.Coordinates()))
	c.checkImageOperands(image, texel)
}

func queriesSize(c *Checker) {
	image := c.image()
	count := image.Coordinates()
	if image.Dim == spirv.DimCube {
		count--
	}
	if c.op == spirv.OpImageQuerySizeLod {
		c.checkLevels(image)
	} else {
		c.requireAt(0, image.Dim <= spirv.DimBuffer && !(hasLevels(image) && image.Fetched), "an image without levels of detail")
	}
	c.requireAt(resultAt, max(1, c.x.Lanes(c.result())) == count, "of a lane for each of the image's dimensions, and one for its layers")
}

func (c *Checker) checkLevels(image abi.Image) {
	c.requireAt(0, hasLevels(image) && (image.Fetched || c.t.IsOpenCL()), "an image with levels of detail")
}

func queriesLevel(c *Checker) {
	image := c.image()
	c.checkLevels(image)
	if c.op == spirv.OpImageQueryLod {
		c.requireAt(resultAt, c.x.Lanes(c.result()) == 2, "of two lanes")
		c.checkCoordinates(image.Axes())
	}
}

func queriesSamples(c *Checker) {
	image := c.image()
	c.requireAt(0, image.Dim == spirv.Dim2D && image.Multisampled, "a multisampled 2D image")
}

const (
	offsetBits    = spirv.ImageConstOffset | spirv.ImageOffset | spirv.ImageConstOffsets
	extensionBits = spirv.ImageSignExtend | spirv.ImageZeroExtend
	coherenceBits = spirv.ImageMakeTexelAvailable | spirv.ImageMakeTexelVisible
)

// allowedOperands are the image operands that the instruction can have on that image.
func (c *Checker) allowedOperands(image abi.Image, texel ir.Type, mask uint32) uint32 {
	op, allowed := c.op, uint32(spirv.ImageNontemporal)
	allow := func(when bool, bits uint32) {
		if when {
			allowed |= bits
		}
	}
	fetches, reads := op == spirv.OpImageFetch || op == spirv.OpImageSparseFetch, op == spirv.OpImageRead || op == spirv.OpImageSparseRead
	// cl_khr_mipmap_image_writes gives OpImageWrite its level.
	allow(hasLevels(image) && (op.NamesLevel() || fetches || op == spirv.OpImageWrite && c.t.IsOpenCL()), spirv.ImageLod)
	allow(hasLevels(image) && op.DerivesLevel(), spirv.ImageBias|spirv.ImageMinLod)
	allow(hasLevels(image) && mask&spirv.ImageGrad != 0, spirv.ImageMinLod)
	allow(op.NamesLevel(), spirv.ImageGrad)
	allow(image.Dim != spirv.DimCube && c.t.IsVulkan() && image.Fetched, spirv.ImageConstOffset)
	allow(image.Dim != spirv.DimCube && op.Gathers(), offsetBits)
	allow(image.Multisampled, spirv.ImageSample)
	allow(c.x.ScalarKind(texel) == ir.KindInt, extensionBits)
	allow(c.t.VulkanModel, spirv.ImageNonPrivateTexel|spirv.ImageVolatileTexel)
	allow(mask&spirv.ImageNonPrivateTexel != 0 && reads, spirv.ImageMakeTexelVisible)
	allow(mask&spirv.ImageNonPrivateTexel != 0 && op == spirv.OpImageWrite, spirv.ImageMakeTexelAvailable)
	return allowed
}

func (c *Checker) checkImageOperands(image abi.Image, texel ir.Type) {
	mask, at := c.mask()
	atMostOne := func(of uint32) bool { return bits.OnesCount32(mask&of) <= 1 }
	c.requireAt(at, mask&^c.allowedOperands(image, texel, mask) == 0 && atMostOne(offsetBits) && atMostOne(extensionBits) && atMostOne(spirv.ImageLod|spirv.ImageGrad),
		"a set of image operands that it can have on this image")
	c.require(!c.op.NamesLevel() || mask&(spirv.ImageLod|spirv.ImageGrad) != 0, "a level of detail or gradients")
	c.require(!image.Multisampled || mask&spirv.ImageSample != 0, "the number of a sample, on a multisampled image")
	if c.t.IsVulkan() && c.x.ScalarKind(texel) == ir.KindInt && image.Format != 0 {
		signed := mask&spirv.ImageSignExtend != 0 || mask&spirv.ImageZeroExtend == 0 && c.signless(image.Sampled) != image.Sampled
		c.require(image.Format.IsSigned() == signed, "texels with the sign of the image's format")
	}
	next := func(scalar ir.Type, lanes int) int {
		at++
		t := c.typeAt(at)
		c.requireAt(at, c.x.Scalar(t) == scalar && max(1, c.x.Lanes(t)) == lanes, "of the type and the lanes that its image operand takes")
		return at
	}
	for ; mask != 0 && c.broken == ""; mask &= mask - 1 {
		switch bit := mask & -mask; {
		case bit == spirv.ImageBias || bit == spirv.ImageMinLod || bit == spirv.ImageLod && c.op.NamesLevel():
			next(ir.Float, 1)
		case bit == spirv.ImageLod || bit == spirv.ImageSample || bit&coherenceBits != 0:
			next(ir.I32, 1)
		case bit == spirv.ImageGrad:
			next(ir.Float, image.Axes())
			next(ir.Float, image.Axes())
		case bit == spirv.ImageOffset:
			next(ir.I32, image.Axes())
		case bit == spirv.ImageConstOffset:
			i := next(ir.I32, image.Axes())
			c.requireAt(i, c.isConstant(i), "a constant")
		case bit == spirv.ImageConstOffsets:
			i := next(c.x.Array(4, c.x.Vector(2, ir.I32)), 1)
			c.requireAt(i, c.isConstant(i), "a constant")
		}
	}
}
