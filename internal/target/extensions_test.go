package target

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/spirv"
)

func TestApply(t *testing.T) {
	for _, c := range []struct {
		list          string
		extension     spirv.Extension
		allowed, used bool
	}{
		{"", spirv.KHR_fma, false, false},
		{"+SPV_KHR_fma", spirv.KHR_fma, true, true},
		{"all", spirv.KHR_untyped_pointers, true, false},
		{"+all,+SPV_KHR_untyped_pointers", spirv.KHR_untyped_pointers, true, true},
		{"+SPV_KHR_fma,-all", spirv.KHR_fma, false, false},
		{"-all,+SPV_KHR_fma", spirv.KHR_fma, true, true},
		{"khr", spirv.KHR_fma, true, false},
		{"khr", spirv.INTEL_subgroups, false, false},
		{"all,-SPV_INTEL_loop_fuse", spirv.ALTERA_loop_fuse, false, false},
		{"+SPV_EXT_shader_atomic_float16_add", spirv.EXT_shader_atomic_float_add, true, false},
	} {
		var target Target
		if err := target.Extensions.Apply(c.list); err != nil {
			t.Fatal(err)
		}
		target.Allowed = target.Extensions.allowed
		if allowed, used := target.Allows(c.extension), target.Uses(c.extension); allowed != c.allowed || used != c.used {
			t.Errorf("after %q, %v is allowed: %v, used: %v", c.list, c.extension, allowed, used)
		}
	}
}

func TestNearestName(t *testing.T) {
	for typed, meant := range map[string]string{"+SPV_INTEL_subgroup": "SPV_INTEL_subgroups", "linkonce_odr": "SPV_KHR_linkonce_odr",
		"-spv_khr_shader_clok": "SPV_KHR_shader_clock"} {
		if err := new(Extensions).Apply(typed); err == nil || !strings.HasSuffix(err.Error(), meant+"?") {
			t.Errorf("%s gives %v, and should suggest %s", typed, err, meant)
		}
	}
}
