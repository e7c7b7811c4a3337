package stages

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/rules"
	"github.com/llspv/llspv/internal/target"
)

// checkImages holds the instructions that the passes have made for images to their rules: the input chooses the images' types.
func checkImages(x *ir.Interner, t *target.Target) {
	checker := rules.New(x, t)
	for _, f := range x.Funcs {
		for _, in := range f.All {
			if in.Op != ir.SPIRV || !in.SPIRV().OnImage() {
				continue
			}
			args := f.Args(in)
			if broken := checker.Broken(f, in.SPIRV(), in.Type, args); broken != "" {
				diag.Fail(in.Pos, "this use of %s has no form in Vulkan: %s", x.TypeName(x.TypeIn(f, args[0])), broken)
			}
		}
	}
}
