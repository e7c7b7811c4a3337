package lift

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/spv/debuginfo"
)

// readDebugInfo lifts the debug instructions outside functions, and gives each function its subprogram.
func (s *skeleton) readDebugInfo() {
	s.debug = debuginfo.Read(s.Interner, s.code, s.debugged, s.address, func(id spirv.ID) ir.Value {
		if e := s.entry(id); e.role == isConstant {
			return ir.Value(e.handle)
		}
		return 0
	})
	for i, f := range s.Funcs[len(s.Funcs)-len(s.bodies):] {
		if from := &s.bodies[i]; from.Function != nil && f.Defined {
			from.subprogram = s.debug.Describe(f, from.Function)
		}
	}
	s.debug.Finish()
}
