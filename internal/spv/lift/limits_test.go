package lift_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
)

// TestSmallModulesStaySmall nests each line in itself, where # is the level and @ the one below. None may take long, or give much.
func TestSmallModulesStaySmall(t *testing.T) {
	const start = "OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n%t0 = OpTypeInt 8 0\n%c0 = OpConstant %t0 2\n%g0 = OpDecorationGroup\nOpDecorate %g0 Restrict\n"
	const variable = "%p = OpTypePointer CrossWorkgroup %t#\n%v = OpVariable %p CrossWorkgroup"
	for _, c := range []struct {
		line, last string
		levels     int
		isTaken    bool
	}{
		{"%t# = OpTypeStruct %t@", "", 5000, false},
		{"%t# = OpTypeArray %t@ %c0", "", 60, false},
		{"%t# = OpTypeStruct %t@ %t@", strings.ReplaceAll(variable, "CrossWorkgroup", "Workgroup"), 40, true},
		{"%t# = OpTypeStruct %t@ %t@", variable, 40, true},
		{"%t# = OpTypeArray %t@ %c0\n%c# = OpConstantComposite %t# %c@ %c@", variable + " %c#", 40, false},
		{"%c# = OpSpecConstantOp %t0 IMul %c@ %c@", "", 5000, true},
		{"%g# = OpDecorationGroup\nOpGroupDecorate %g@ %g# %g#", "", 60, false},
	} {
		text := start
		for level := 1; level <= c.levels; level++ {
			text += strings.NewReplacer("#", fmt.Sprint(level), "@", fmt.Sprint(level-1)).Replace(c.line) + "\n"
		}
		module := assemble(t, text+strings.ReplaceAll(c.last, "#", fmt.Sprint(c.levels)))
		output, failure := pipeline.Lift(t.Context(), module, true, &pipeline.Options{})
		if c.isTaken != (failure == nil) || failure != nil && failure.Kind != diag.OverLimit || len(output) > 1<<16 {
			t.Errorf("%s: %d bytes, %v", c.line, len(output), failure)
		}
	}
}
