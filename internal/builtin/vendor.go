package builtin

import "github.com/llspv/llspv/internal/ir"

const avcPrefix = "intel_sub_group_avc_"

func vendor(name string) recipe                     { return recipe{} }
func avcResult(x *ir.Interner, name string) ir.Type { return 0 }
