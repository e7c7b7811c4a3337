package builtin

import "github.com/llspv/llspv/internal/ir"

func TakesResource(id ir.Intrinsic) bool                                              { return true }
func (l Lowerer) LowerIntrinsic(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value { return 0 }
