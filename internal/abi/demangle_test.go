package abi

import (
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/ir"
)

var manglings = []struct {
	mangled, name string
	params        []Param
}{
	{"_Z12get_work_dimv", "get_work_dim", nil},
	{"_Z3maxjj", "max", []Param{{Scalar: ir.I32, Unsigned: true}, {Scalar: ir.I32, Unsigned: true}}},
	{"_Z5fractDv4_fPU3AS1S_", "fract", []Param{{Scalar: ir.Float, Lanes: 4}, {Scalar: ir.Float, Lanes: 4, Pointers: 1, Space: 1}}},
	{"_Z6remquoDv2_DhS_PDv2_i", "remquo", []Param{{Scalar: ir.Half, Lanes: 2}, {Scalar: ir.Half, Lanes: 2}, {Scalar: ir.I32, Lanes: 2, Pointers: 1}}},
	{"_Z8upsampleDv3_cDv3_h", "upsample", []Param{{Scalar: ir.I8, Lanes: 3}, {Scalar: ir.I8, Lanes: 3, Unsigned: true}}},
	// A qualified type and the pointer to it are a substitution each.
	{"_Z1fPU3AS1KtS0_Dv2_lS1_", "f", []Param{Param{Scalar: ir.I16, Unsigned: true}.PointerIn(1, Const), Param{Scalar: ir.I16, Unsigned: true}.PointerIn(1, Const),
		{Scalar: ir.I64, Lanes: 2}, {Scalar: ir.I64, Lanes: 2}}},
	{"_Z20atomic_load_explicitPU3AS4VU7_Atomicm12memory_order", "atomic_load_explicit",
		[]Param{Param{Scalar: ir.I64, Unsigned: true}.PointerIn(4, Volatile|Atomic), {Class: "memory_order"}}},
	// OpenCL C counts the private space as a qualifier, and C++ does not.
	{"_Z1fPi1ES1_", "f", []Param{{Scalar: ir.I32, Pointers: 1}, {Class: "E"}, {Class: "E"}}},
	{"_Z1fPi1ES0_", "f", []Param{{Scalar: ir.I32, Pointers: 1}, {Class: "E"}, {Class: "E"}}},
	{"_Z1fPU3AS3PU3AS1Vf", "f", []Param{Param{Scalar: ir.Float}.PointerIn(1, Volatile).PointerIn(3, 0)}},
	{"_Z15get_image_width14ocl_image2d_ro", "get_image_width", []Param{{Class: "ocl_image2d_ro"}}},
	// A template's result comes before its parameters.
	{"_Z17__spirv_GroupUMaxIjET_N5__spv5Scope4FlagEiS0_", "__spirv_GroupUMax", []Param{{Class: "Flag"}, {Scalar: ir.I32}, {Scalar: ir.I32, Unsigned: true}}},
	{"_Z1fILi3EfEvT0_", "f", []Param{{Scalar: ir.Float}}},
	// What cannot be read ends the list.
	{"_Z3absiS9_i", "abs", []Param{{Scalar: ir.I32}}},
	{"_Z1fDv4", "f", nil},
	{"_Z1f" + strings.Repeat("P", 100_000) + "i", "f", nil},
}

func TestDemangle(t *testing.T) {
	for _, want := range manglings {
		if name, params, ok := Demangle(want.mangled); !ok || name != want.name || !slices.Equal(params, want.params) {
			t.Errorf("%.60s is %s%+v, want %s%+v", want.mangled, name, params, want.name, want.params)
		}
	}
	for _, plain := range []string{"", "sin", "_Z", "_Z0", "_Z9short", "_ZN2cl3sinEf", "_Z99999999999999999999f"} {
		if name, params, ok := Demangle(plain); ok || name != plain || params != nil {
			t.Errorf("%q is taken for the mangling of %s", plain, name)
		}
	}
}

func FuzzDemangle(f *testing.F) {
	for _, seed := range manglings[:len(manglings)-1] {
		f.Add(seed.mangled)
	}
	f.Fuzz(func(t *testing.T, mangled string) {
		name, params, ok := Demangle(mangled)
		if !ok && name != mangled || ok && (name == "" || !strings.Contains(mangled, name)) || len(params) > len(mangled) {
			t.Fatalf("%q is %q with %d parameters", mangled, name, len(params))
		}

	})
}
