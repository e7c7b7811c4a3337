package legalize

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// castsConstant reports whether a cast leads into or out of the constant space, which none does in SPIR-V.
func (l *Legalizer) castsConstant(from, to ir.Type) bool {
	return l.T.IsPhysical() && (l.Space(from) == target.Constant) != (l.Space(to) == target.Constant)
}

// GlobalizeConstants makes the constant space a part of the global one, which generic pointers reach.
// A host passes a buffer for either alike. Only printf's strings must stay behind.
func (l *Legalizer) GlobalizeConstants() {
	l.T.ConstantsAreGlobal = true
	for _, f := range l.Funcs {
		l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
			if in.Op != ir.SPIRV || in.SPIRV() != spirv.CLPrintf {
				return v
			}
			l.dirty = true
			return l.Printf(args, target.Text)
		})
	}
}
