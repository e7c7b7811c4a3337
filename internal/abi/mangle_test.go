package abi

import (
	"testing"

	"github.com/llspv/llspv/internal/ir"
)

func TestMangleFriendlyTypes(t *testing.T) {
	x := ir.NewModule(0).NewInterner()
	image, float4 := OpenCLHandle(x, "image2d_wo"), x.Vector(4, ir.Float)
	for want, types := range map[string][]ir.Type{
		"_Z1fv":                       nil,
		"_Z1fbcsilDhfd":               {ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double},
		"_Z1fDv4_fPU3AS1S_S1_PU3AS3c": {float4, x.PointerTo(1, float4), x.PointerTo(1, float4), x.Pointer(3)},
		"_Z1fPU3AS133__spirv_Image__void_1_0_0_0_0_0_1PU3AS215__spirv_SamplerPU3AS4P13__spirv_Event": {
			image, OpenCLHandle(x, "sampler"), x.PointerTo(4, OpenCLHandle(x, "event"))},
	} {
		var params []Param
		for _, t := range types {
			params = append(params, ParamOf(x.Module, t))
		}
		if got := Mangle("f", params...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := HandleOfMangled(x, ParamOf(x.Module, image).Class); got != image {
		t.Errorf("the image comes back as %s", x.TypeName(got))
	}
}
