package builtin

import "github.com/llspv/llspv/internal/ir"

const avcPrefix = "intel_sub_group_avc_"

func vendor(name string) recipe                                                       { return recipe{} }
func avcResult(x *ir.Interner, name string) ir.Type                                   { return 0 }
func TakesResource(id ir.Intrinsic) bool                                              { return true }
func (l Lowerer) LowerIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value { return 0 }
