package abi

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// The parameters of target("spirv.Image", ...) after the sampled type.
const (
	imageDim = iota
	imageDepth
	imageArrayed
	imageMultisampled
	imageSampled
	imageFormat
	imageAccess
)

// The access qualifiers of an image type, as in SPIR-V.
const (
	ReadOnly = iota
	WriteOnly
	ReadWrite
	// UnknownAccess is that of an old type whose name has none. Package handles settles it.
	UnknownAccess
)

// AccessOf is t's access qualifier, if it is an image type that has one.
func AccessOf(m *ir.Module, t ir.Type) (uint32, bool) {
	if info := m.Info(t); len(info.Ints) == imageAccess+1 && info.Name == ImageType {
		return info.Ints[imageAccess], true
	}
	return 0, false
}

// WithAccess is t with another access qualifier, if it has one.
func WithAccess(x *ir.Interner, t ir.Type, access uint32) ir.Type {
	if _, ok := AccessOf(x.Module, t); !ok {
		return t
	}
	info := x.Info(t)
	return x.Target(ImageType, info.Fields, append(info.Ints[:imageAccess:imageAccess], access)...)
}

// Image describes an image type.
type Image struct {
	Sampled                      ir.Type
	Dim                          uint32
	Depth, Arrayed, Multisampled bool
	// Fetched is an image of a shader that is read through samplers and fetches, and Stored one that is storage.
	Fetched, Stored, Signed bool
	Format                  spirv.Format
}

// ImageOf describes t, if it is an image type.
func ImageOf(m *ir.Module, t ir.Type) (Image, bool) {
	info := m.Info(t)
	signed := info.Name == SignedImageType
	if info.Kind != ir.KindTarget || info.Name != ImageType && !signed || len(info.Fields) != 1 || len(info.Ints) <= imageFormat {
		return Image{}, false
	}
	p := info.Ints
	return Image{info.Fields[0], p[imageDim], p[imageDepth] == 1, p[imageArrayed] != 0, p[imageMultisampled] != 0, p[imageSampled] == 1, p[imageSampled] == 2, signed,
		spirv.Format(p[imageFormat])}, true
}

// Axes is the number of coordinates, without the layer.
func (i Image) Axes() int {
	switch i.Dim {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1
	case spirv.Dim3D, spirv.DimCube:
		return 3
	}
	return 2
}

func (i Image) layers() int {
	if i.Arrayed {
		return 1
	}
	return 0
}

// Coordinates is the number of coordinates with the layer.
func (i Image) Coordinates() int { return i.Axes() + i.layers() }

// SameButDepth reports whether the integers of two image types agree in all but the depth.
func SameButDepth(a, b []uint32) bool {
	return len(a) == len(b) && a[imageDim] == b[imageDim] && slices.Equal(a[imageArrayed:], b[imageArrayed:])
}
