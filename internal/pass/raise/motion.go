package raise

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// motion is cl_intel_device_side_avc_motion_estimation. Its functions are named like their instructions,
// but for what overloads tell apart. Only offsets and one flag have a sign.
func motion(op spirv.Op) recipe {
	name, ok := strings.CutPrefix(strings.TrimSuffix(op.String(), "INTEL"), "OpSubgroupAvc")
	if !ok {
		return recipe{}
	}
	name, signs := snake(name), "u"
	switch name {
	case "ime_set_single_reference", "ime_adjust_ref_offset":
		signs = "su"
	case "ime_set_dual_reference":
		signs = "ssu"
	case "ime_ref_window_size":
		signs = "us"
	}
	name = strings.NewReplacer("configure_ipe_luma_chroma", "configure_ipe", "configure_ipe_luma", "configure_ipe",
		"multi_reference_interlaced", "multi_reference", "best_inter_distortions", "best_inter_distortion", "minor_shape", "minor_shapes",
		"streamout_single_reference", "streamout", "streamout_dual_reference", "streamout", "sic_set_bilinear", "sic_set_skc_bilinear").Replace(name)
	return recipe{"?:.", func(c *call) ir.Value {
		// The images share one sampler, which comes before the payload.
		var sampler ir.Value
		for i, arg := range c.args {
			if parts := c.parts(arg); parts != nil {
				c.args[i], sampler = parts[0], parts[1]
			} else if sampler != 0 && c.Kind(c.TypeOf(arg)) == ir.KindTarget {
				c.args = slices.Insert(c.args, i, sampler)
				break
			}
		}
		return c.overload(convergent, abi.AVCPrefix+name, c.result, c.each(signs, c.args...)...)
	}}
}
