package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// avc is cl_intel_device_side_avc_motion_estimation. Its functions are named like their instructions. What
// all three stages (ime, ref and sic) can do has one instruction, on the stage-neutral mce types.
func avc(name string) recipe {
	if name == "intel_sub_group_ime_ref_window_size" {
		name = "ime_ref_window_size"
	} else if !cutFront(&name, abi.AVCPrefix) {
		return recipe{}
	}
	return recipe{"?:.", func(c *call) ir.Value {
		if info := avcInstruction(avcOverload(name, len(c.args))); info != nil {
			return c.avcCall(info, c.result)
		}
		stage, operation, _ := strings.Cut(name, "_")
		if info := avcInstruction(avcOverload("mce_"+operation, len(c.args))); info != nil {
			return c.throughMCE(stage, info)
		}
		return 0
	}}
}

// avcOverload is the name of the instruction for a function with that many arguments.
func avcOverload(name string, args int) string {
	switch {
	case name == "sic_configure_ipe" && args > 8:
		return name + "_luma_chroma"
	case name == "sic_configure_ipe":
		return name + "_luma"
	case strings.HasSuffix(name, "_with_multi_reference") && args > 4:
		return name + "_interlaced"
	case name == "mce_get_best_inter_distortion":
		return name + "s"
	case name == "mce_get_inter_minor_shapes":
		return "mce_get_inter_minor_shape"
	case args > 2:
		name = strings.Replace(name, "get_streamout_", "get_streamout_dual_reference_", 1)
	default:
		name = strings.Replace(name, "get_streamout_", "get_streamout_single_reference_", 1)
	}
	return strings.Replace(name, "skc_bilinear", "bilinear", 1)
}

func avcInstruction(name string) *spirv.Instruction {
	return spirv.Core.Lookup("SubgroupAvc" + abi.Camel(name) + "INTEL")
}

// avcCall joins the sampler with each image, as the instructions take them.
func (c *call) avcCall(info *spirv.Instruction, t ir.Type) ir.Value {
	if at := slices.IndexFunc(c.args, func(arg ir.Value) bool { return c.IsTarget(c.TypeOf(arg), abi.SamplerType) }); at >= 0 {
		sampler := c.args[at]
		c.args = slices.Delete(c.args, at, at+1)
		for i, arg := range c.args {
			if image := c.Info(c.argType(i)); c.isHandle(i, "Image") {
				c.args[i] = c.Pure(spirv.OpVmeImageINTEL, c.Target(abi.VMEImageType, image.Fields, image.Ints...), arg, sampler)
			}
		}
	}
	if len(c.args) != len(info.Arguments()) || t == ir.Void {
		return 0
	}
	return c.Do(info.Op, t, c.args...)
}

// throughMCE converts the last argument, a stage's payload or result, for an mce instruction, and a payload back again.
func (c *call) throughMCE(stage string, info *spirv.Instruction) ir.Value {
	kind, last := "result", len(c.args)-1
	if c.result == abi.AVCType(c.Interner, stage+"_payload") {
		kind = "payload"
	}
	there, neutral := avcInstruction(stage+"_convert_to_mce_"+kind), abi.AVCType(c.Interner, "mce_"+kind)
	if there == nil || last < 0 || c.argType(last) != abi.AVCType(c.Interner, stage+"_"+kind) {
		return 0
	}
	c.args[last] = c.Pure(there.Op, neutral, c.args[last])
	if kind == "result" {
		return c.avcCall(info, c.result)
	}
	if payload := c.avcCall(info, neutral); payload != 0 {
		return c.Pure(avcInstruction("mce_convert_to_"+stage+"_payload").Op, c.result, payload)
	}
	return 0
}

// avcResult is the handle type that a function returns, or zero if it returns a number.
func avcResult(x *ir.Interner, name string) ir.Type {
	stage, operation, _ := strings.Cut(name, "_")
	switch {
	case stage == "fme" || stage == "bme":
		return abi.AVCType(x, "ref_payload")
	case cutFront(&operation, "convert_to_"):
		return abi.AVCType(x, operation)
	case operation == "initialize" || strings.HasPrefix(operation, "set_") || strings.HasPrefix(operation, "configure_"):
		return abi.AVCType(x, stage+"_payload")
	case strings.HasPrefix(operation, "get_") && strings.HasSuffix(operation, "_streamin"):
		return abi.AVCType(x, "ime_"+operation[len("get_"):])
	case strings.HasSuffix(operation, "out") && cutFront(&operation, "evaluate_with_"):
		return abi.AVCType(x, "ime_result_"+strings.Replace(operation, "inout", "out", 1))
	case strings.HasPrefix(operation, "evaluate_") || strings.HasPrefix(operation, "strip_"):
		return abi.AVCType(x, stage+"_result")
	}
	return 0
}
