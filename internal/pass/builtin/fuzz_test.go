package builtin

import (
	"testing"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
)

func FuzzLookup(f *testing.F) {
	f.Add("_Z36intel_sub_group_avc_fme_initialize_x30ocl_intel_sub_group_avc_ime__t")
	f.Add("_Z20__spirv_SampledImagePU3AS1K34__spirv_Image__float_1_1_0_0_0_0_0PU3AS1K15__spirv_Sampler")
	f.Add("__spirv_ConvertFToU_Ruchar2_sat_rtz")
	f.Fuzz(func(t *testing.T, mangled string) {
		b := Lookup(mangled)
		if b == nil {
			return
		}
		_, params, _ := abi.Demangle(mangled)
		if handles := b.Handles(ir.NewModule(len(mangled)).NewInterner(), len(params)); len(handles) > 1+len(params) {
			t.Fatalf("%q has %d handles for %d parameters", mangled, len(handles), len(params))
		}
	})
}
