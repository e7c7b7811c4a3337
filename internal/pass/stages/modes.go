package stages

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (s *stage) addMode(mode spirv.ExecutionMode) {
	if !slices.Contains(s.modes, mode) {
		s.modes = append(s.modes, mode)
		abi.AddMode(s.Interner, s.entry, mode)
	}
}

// addOutputModes says that the shader replaces a fragment's depth or its stencil reference.
func (s *stage) addOutputModes(in *ir.Inst, which spirv.BuiltIn) {
	switch {
	case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpNop: // it is only kept in the interface
	case which == spirv.BuiltInFragDepth:
		s.addMode(spirv.ModeDepthReplacing)
	case which == spirv.BuiltInFragStencilRefEXT:
		s.addMode(spirv.ModeStencilRefReplacingEXT)
	}
}

// addFloatModes asks for what the operations without fast-math flags count on.
func (s *stage) addFloatModes(t *target.Target, needs ir.FloatNeeds) {
	if !t.Reaches(spirv.CapSignedZeroInfNanPreserve) && needs != (ir.FloatNeeds{}) {
		s.Warn(diag.New(diag.Unsupported, s.entry.Pos, "%s has float operations without fast-math flags, and before SPIR-V 1.4 a driver may treat them as if they had all",
			s.entry.Spelled()).WithHint("allow the execution modes against that with --spirv-ext=+%v", spirv.KHR_float_controls))
		return
	}
	for width := ir.Widths(16); width <= 64; width *= 2 {
		if needs.Specials&width != 0 {
			abi.AddMode(s.Interner, s.entry, spirv.ModeSignedZeroInfNanPreserve, uint32(width))
		}
		if needs.Rounded&width != 0 {
			abi.AddMode(s.Interner, s.entry, spirv.ModeRoundingModeRTE, uint32(width))
		}
	}
}
