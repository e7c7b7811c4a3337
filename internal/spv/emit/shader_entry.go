package emit

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/builtin"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (e *emitter) shaderModel(f *ir.Func) spirv.Word { return modelOf(f) }

func modelOf(f *ir.Func) spirv.Word {
	switch stage, _ := f.Attrs.Text("hlsl.shader"); stage {
	case "compute":
		return spirv.ModelGLCompute
	case "vertex":
		return spirv.ModelVertex
	case "pixel":
		return spirv.ModelFragment
	case "":
		diag.Refuse(f.Pos, "%s is a kernel in a module for Vulkan, whose entry points need the attribute \"hlsl.shader\"", f.Spelled())
	default:
		diag.Refuse(f.Pos, "%s is a %s shader; only compute, vertex and pixel shaders are supported", f.Spelled(), stage)
	}
	return 0
}

func (e *emitter) shaderModes(f *ir.Func, mode func(spirv.ExecutionMode, ...uint32)) {
	switch modelOf(f) {
	case spirv.ModelGLCompute:
		size := builtin.NumThreads(f)
		mode(spirv.ModeLocalSize, size[:]...)
	case spirv.ModelFragment:
		mode(spirv.ModeOriginUpperLeft)
	}
	if value, _ := f.Attrs.Text("enable-maximal-reconvergence"); value == "true" {
		mode(spirv.ModeMaximallyReconvergesKHR)
	}
}

// CheckStages refuses what an entry point's stage does not have, and lists in !spirv.ExecutionMode
// the modes that its code needs. It must run before any body is written.
func CheckStages(x *ir.Interner) {
	for _, entry := range x.Funcs {
		if !entry.IsEntry() {
			continue
		}
		if len(entry.Params) > 0 || entry.Result != ir.Void {
			diag.Refuse(entry.Pos, "the entry point %s must take and return nothing; a shader's inputs and outputs are variables", entry.Spelled())
		}
		s := stage{Interner: x, entry: entry, model: modelOf(entry)}
		reached := map[*ir.Func]bool{entry: true}
		for pending := []*ir.Func{entry}; len(pending) > 0; pending = pending[1:] {
			f := pending[0]
			x.Charge(f.Pos, uint64(len(f.Insts)/64))
			for _, in := range f.All {
				s.check(in, f.Args(in))
				if in.Op != ir.Call {
					continue
				}
				if callee := x.FuncOf(f.Args(in)[0]); callee != nil && !reached[callee] {
					reached[callee], pending = true, append(pending, callee)
				}
			}
		}
	}
}

// stage checks the code that one entry point reaches.
type stage struct {
	*ir.Interner
	entry *ir.Func
	model spirv.Word
	// An entry point has at most one mode that is derived here, and one block of push constants.
	hasMode bool
	pushed  *ir.Global
}

func (s *stage) check(in *ir.Inst, args []ir.Value) {
	for _, arg := range args {
		if g := s.GlobalOf(arg); g != nil && g.Func == nil {
			s.checkVariable(in, g)
		}
	}
	if in.Op == ir.LoadBuiltIn {
		s.checkBuiltIn(in, in.BuiltIn())
	}
	if in.Op != ir.SPIRV {
		return
	}
	switch op := in.SPIRV(); {
	case op == spirv.OpKill || op == spirv.OpDemoteToHelperInvocation || op == spirv.OpTerminateInvocation:
		s.only(spirv.ModelFragment, in, "discard")
	case op == spirv.OpControlBarrier && args[0] == s.Word(spirv.ScopeWorkgroup), op == spirv.OpMemoryBarrier && args[0] == s.Word(spirv.ScopeWorkgroup):
		s.only(spirv.ModelGLCompute, in, "a barrier of a group")
	case op >= spirv.OpDPdx && op <= spirv.OpFwidthCoarse, op == spirv.OpImageSampleImplicitLod, op == spirv.OpImageSampleDrefImplicitLod,
		op == spirv.OpImageQueryLod:
		s.needDerivatives(in)
	}
}

func (s *stage) checkVariable(in *ir.Inst, g *ir.Global) {
	which, isBuiltIn := builtin.DecorationOf(s.Module, g.Attached, spirv.DecorationBuiltIn)
	_, isLocated := builtin.DecorationOf(s.Module, g.Attached, spirv.DecorationLocation)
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
		s.checkBuiltIn(in, spirv.BuiltIn(which))
	}
}

func (s *stage) checkBuiltIn(in *ir.Inst, which spirv.BuiltIn) {
	switch which {
	case spirv.BuiltInNumWorkgroups, spirv.BuiltInWorkgroupId, spirv.BuiltInLocalInvocationId, spirv.BuiltInGlobalInvocationId,
		spirv.BuiltInLocalInvocationIndex, spirv.BuiltInNumSubgroups, spirv.BuiltInSubgroupId:
		s.only(spirv.ModelGLCompute, in, which.String())
	case spirv.BuiltInPosition, spirv.BuiltInPointSize, spirv.BuiltInVertexIndex, spirv.BuiltInInstanceIndex:
		s.only(spirv.ModelVertex, in, which.String())
	case spirv.BuiltInFragCoord, spirv.BuiltInFrontFacing, spirv.BuiltInHelperInvocation, spirv.BuiltInSampleId, spirv.BuiltInSampleMask:
		s.only(spirv.ModelFragment, in, which.String())
	case spirv.BuiltInFragDepth:
		s.only(spirv.ModelFragment, in, which.String())
		s.addMode(spirv.ModeDepthReplacing)
	}
}

func (s *stage) only(model spirv.Word, in *ir.Inst, what string) {
	if s.model != model {
		name, _ := s.entry.Attrs.Text("hlsl.shader")
		diag.Refuse(in.Pos, "%s has no form in a %s shader, which %s is", what, name, s.entry.Spelled())
	}
}

// needDerivatives groups a compute shader's threads in fours, as HLSL does: in squares, unless the group is one row.
func (s *stage) needDerivatives(in *ir.Inst) {
	if s.model != spirv.ModelGLCompute {
		s.only(spirv.ModelFragment, in, "a derivative, or a sample without a level,")
		return
	}
	switch size := builtin.NumThreads(s.entry); {
	case size[0]%2 == 0 && size[1]%2 == 0:
		s.addMode(spirv.ModeDerivativeGroupQuadsKHR)
	case size[0]%4 == 0 && size[1] == 1 && size[2] == 1:
		s.addMode(spirv.ModeDerivativeGroupLinearKHR)
	default:
		diag.Refuse(in.Pos, "derivatives in a compute shader need a group of even width and height, or one row of a multiple of four threads")
	}
}

func (s *stage) addMode(mode spirv.ExecutionMode) {
	if s.hasMode {
		return
	}
	s.hasMode = true
	s.Named = append(s.Named, ir.NamedMeta{Name: "spirv.ExecutionMode",
		Nodes: []ir.Meta{s.NewTuple(ir.MetaOf(s.entry.Value), ir.MetaOf(s.Word(uint32(mode))))}})
}
