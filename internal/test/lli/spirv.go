package lli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var spirvCall = regexp.MustCompile(`(?m)^  (?:%(\S+) = )?call (.+) @__spirv_(\w+)\((.*)\)$`)

// intrinsics are LLVM's for SPIR-V's instructions.
var intrinsics = map[string]string{"BitCount": "ctpop", "BitReverse": "bitreverse", "ConvertFToS_sat": "fptosi.sat",
	"ConvertFToU_sat": "fptoui.sat", "CopyMemorySized": "memcpy", "ocl_clz": "ctlz", "ocl_ctz": "cttz", "ocl_s_abs": "abs",
	"ocl_s_max": "smax", "ocl_s_min": "smin", "ocl_u_max": "umax", "ocl_u_min": "umin", "ocl_s_add_sat": "sadd.sat",
	"ocl_s_sub_sat": "ssub.sat", "ocl_u_add_sat": "uadd.sat", "ocl_u_sub_sat": "usub.sat", "ocl_rotate": "fshl",
	"ocl_fmin": "minnum", "ocl_fmax": "maxnum"}

// WithoutSPIRV spells in LLVM's terms the SPIR-V instructions that legalization leaves in printed IR.
func WithoutSPIRV(module string) string {
	return spirvCall.ReplaceAllStringFunc(module, func(line string) string {
		match := spirvCall.FindStringSubmatch(line)
		result, t, name, args := match[1], match[2], match[3], splitOperands(match[4])
		if strings.HasSuffix(name, "_mul_hi") {
			return highProduct(result, t, name == "ocl_s_mul_hi", args)
		}
		intrinsic, renamed := intrinsics[name]
		if !renamed {
			intrinsic = strings.TrimPrefix(name, "ocl_")
		}
		switch intrinsic {
		case "ctlz", "cttz", "abs":
			args = append(args, "i1 false")
		case "fshl":
			args = append(args[:1:1], args...)
		case "memcpy":
			args = append(args[:3], "i1 false")
		}
		front, _, _ := strings.Cut(line, "@")
		return fmt.Sprintf("%s@llvm.%s(%s)", front, intrinsic, strings.Join(args, ", "))
	})
}

// splitOperands leaves the commas of vector constants alone.
func splitOperands(list string) (operands []string) {
	for part := range strings.SplitSeq(list, ", ") {
		if last := len(operands) - 1; last >= 0 && strings.Count(operands[last], "<") > strings.Count(operands[last], ">") {
			operands[last] += ", " + part
		} else {
			operands = append(operands, part)
		}
	}
	return operands
}

func highProduct(result, t string, signed bool, args []string) string {
	front, width, _ := strings.Cut(t, "i")
	bits, _ := strconv.Atoi(strings.TrimSuffix(width, ">"))
	wide, amount, extend := fmt.Sprint(front, "i", 2*bits), fmt.Sprint(bits), "zext"
	if front != "" {
		wide, amount = wide+">", fmt.Sprintf("splat (i%d %d)", 2*bits, bits)
	}
	if signed {
		extend = "sext"
	}
	return fmt.Sprintf(`%%x.%[1]s = %[2]s %[3]s to %[5]s
%%y.%[1]s = %[2]s %[4]s to %[5]s
%%product.%[1]s = mul %[5]s %%x.%[1]s, %%y.%[1]s
%%high.%[1]s = lshr %[5]s %%product.%[1]s, %[6]s
%%%[1]s = trunc %[5]s %%high.%[1]s to %[7]s`, result, extend, args[0], args[1], wide, amount, t)
}
