// Package stages holds each shader to what its stage has, and finds the execution modes that its code needs.
package stages

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Check refuses what an entry point's stage does not have, and adds the modes that its code needs.
func Check(x *ir.Interner, t *target.Target) {
	checkImages(x, t)
	reached := gatherUses(x)
	for _, entry := range x.Funcs {
		if !entry.IsEntry() {
			continue
		}
		if len(entry.Params) > 0 || entry.Result != ir.Void {
			diag.Refuse(entry.Pos, "the entry point %s must take and return nothing; a shader's inputs and outputs are variables", entry.Spelled())
		}
		s := stage{Interner: x, entry: entry, model: abi.ShaderModel(entry)}
		var floats ir.FloatNeeds
		for _, u := range reached.Append(nil, entry) {
			floats.Specials, floats.Rounded = floats.Specials|u.floats.Specials, floats.Rounded|u.floats.Rounded
			if u.in != nil {
				s.check(u.in, u.args)
			}
		}
		s.addFloatModes(t, floats)
	}
}

// stage checks the code that one entry point reaches.
type stage struct {
	*ir.Interner
	entry *ir.Func
	model spirv.Word
	modes []spirv.ExecutionMode // those that were derived
	// An entry point has at most one block of push constants.
	pushed  *ir.Global
	holders holders
}

func (s *stage) check(in *ir.Inst, args []ir.Value) {
	for _, arg := range args {
		if g := s.GlobalOf(arg); g != nil && g.Func == nil {
			s.checkVariable(in, g)
			s.checkDeclaration(g)
		}
	}
	if in.Op == ir.LoadBuiltIn {
		s.checkForm(in.Pos, in.BuiltIn(), in.Type, target.Input)
	}
	if ordersGroup(s.Interner, in, args) {
		s.only(spirv.ModelGLCompute, in, "a barrier or an atomic of a group")
	}
	if in.Op != ir.SPIRV {
		return
	}
	switch op := in.SPIRV(); {
	case op == spirv.OpKill || op == spirv.OpDemoteToHelperInvocation || op == spirv.OpTerminateInvocation:
		s.only(spirv.ModelFragment, in, "discard")
	case op == spirv.OpIsHelperInvocationEXT:
		s.only(spirv.ModelFragment, in, op.String())
	case op.IsDerivative() || op.DerivesLevel() || op == spirv.OpImageQueryLod:
		s.needDerivatives(in)
	}
}

func (s *stage) checkVariable(in *ir.Inst, g *ir.Global) {
	which, isBuiltIn := abi.DecorationOf(s.Module, g.Attached, spirv.DecorationBuiltIn)
	_, isLocated := abi.DecorationOf(s.Module, g.Attached, spirv.DecorationLocation)
	switch space := s.Space(s.Const(g.Value).Type); {
	case space == target.Local:
		s.only(spirv.ModelGLCompute, in, "group-shared memory")
	case space == target.PushConstant && s.pushed != nil && s.pushed != g:
		diag.Refuse(in.Pos, "%s uses both %s and %s, and Vulkan allows one block of push constants", s.entry.Spelled(), s.pushed.Spelled(), g.Spelled())
	case space == target.PushConstant:
		s.pushed = g
	case space != target.Input && space != target.Output:
	case s.model == spirv.ModelGLCompute && (space == target.Output || !isBuiltIn):
		diag.Refuse(in.Pos, "a compute shader has no outputs, and no inputs but built-in ones, so it cannot use %s", g.Spelled())
	case !isBuiltIn && !isLocated:
		diag.Refuse(g.Pos, "%s needs a BuiltIn or a Location in !spirv.Decorations", g.Spelled())
	case isBuiltIn:
		s.addOutputModes(in, spirv.BuiltIn(which))
	}
}

func (s *stage) only(model spirv.Word, in *ir.Inst, what string) {
	if s.model != model {
		diag.Refuse(in.Pos, "%s has no form in a %s shader, which %s is", what, s.entry.Entry.Stage, s.entry.Spelled())
	}
}

// needDerivatives groups a compute shader's threads in fours, as HLSL does: in squares, unless the group is one row.
func (s *stage) needDerivatives(in *ir.Inst) {
	if s.model != spirv.ModelGLCompute {
		s.only(spirv.ModelFragment, in, "a derivative, or a sample without a level,")
		return
	}
	switch size := abi.GroupSize(s.entry); {
	case size[0]%2 == 0 && size[1]%2 == 0:
		s.addMode(spirv.ModeDerivativeGroupQuadsKHR)
	case size[0]%4 == 0 && size[1] == 1 && size[2] == 1:
		s.addMode(spirv.ModeDerivativeGroupLinearKHR)
	default:
		diag.Refuse(in.Pos, "derivatives in a compute shader need a group of even width and height, or one row of a multiple of four threads")
	}
}
