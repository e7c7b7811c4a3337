package lift

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// declared is what a module says of itself.
type declared struct {
	capabilities []spirv.Capability
	// model is the OpMemoryModel.
	model             spirv.Inst
	language, version uint32
	sourceExtensions  []string
	// argumentStrings has, by "kind.kernel", the lists that OpStrings hold for kernels' parameters.
	argumentStrings map[string]string
	modes           []ir.Meta
	// unfused is set if a kernel has contraction off.
	unfused bool
}

// readPreamble notes the names, the decorations and the entry points, wherever they stand.
func (s *skeleton) readPreamble() {
	var groups []spirv.Inst
	s.declared.language, s.declared.version = spirv.LanguageOpenCLC, 102000
	s.outside(func() {
		switch in := &s.in; in.Op {
		case spirv.OpCapability:
			s.declared.capabilities = append(s.declared.capabilities, spirv.Capability(in.Args[0]))
		case spirv.OpExtension:
			name, _ := spirv.Text(in.Args)
			if extension := spirv.LookupExtension(name); s.options.Forbidden.Has(extension) {
				s.refuse("the module uses the extension %s, which --spirv-ext forbids", name)
			} else if extension != 0 {
				s.Extensions = append(s.Extensions, extension)
			}
		case spirv.OpMemoryModel:
			s.declared.model = *in
		case spirv.OpEntryPoint:
			s.addKernel()
		case spirv.OpSource:
			s.declared.language, s.declared.version = uint32(in.Args[0]), uint32(in.Args[1])
		case spirv.OpSourceExtension:
			name, _ := spirv.Text(in.Args)
			s.declared.sourceExtensions = append(s.declared.sourceExtensions, name)
		case spirv.OpString:
			s.noteArgumentString()
		case spirv.OpName:
			s.entry(in.Args[0]).name = in.Start
		case spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString:
			if spirv.Decoration(in.Args[1]) == spirv.DecorationConditionalINTEL {
				s.refuse("the module has function variants; choose among them first")
			}
			s.decorate(in.Args[0], in.Start)
		case spirv.OpGroupDecorate:
			groups = append(groups, *in)
		}
	})
	for _, in := range groups {
		s.revisit(in)
		s.decorateGroup()
	}
}

func (s *skeleton) declares(c spirv.Capability) bool {
	return slices.Contains(s.declared.capabilities, c)
}

func (s *skeleton) refuseShader() {
	diag.New(diag.Unsupported, s.Pos, "the module is a shader, and llspv reads only OpenCL's kernel modules").
		WithHint("spirv-dis and spirv-cross read shaders").Raise()
}

const sharedLayout = "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64" +
	"-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-G1"

// checkKind refuses all but kernel modules, and gives the module its target.
func (s *skeleton) checkKind() {
	if s.declared.model.Op == spirv.OpNop {
		diag.Fail(s.code.Pos(0), "the module has no OpMemoryModel")
	}
	s.revisit(s.declared.model)
	addressing, memory := s.in.Args[0], s.in.Args[1]
	if memory != spirv.MemoryModelOpenCL && !s.declares(spirv.CapKernel) || addressing == spirv.AddressingPhysicalStorageBuffer64 {
		s.refuseShader()
	}
	s.address, s.Triple, s.DataLayout, s.TriplePos = ir.I64, "spir64-unknown-unknown", "e-p:64:64:64"+sharedLayout, s.Pos
	if addressing == spirv.AddressingPhysical32 {
		s.address, s.Triple, s.DataLayout = ir.I32, "spir-unknown-unknown", "e-p:32:32:32"+sharedLayout
	}
	if !s.options.Relinks {
		layout, _ := ir.ParseLayout(s.DataLayout)
		s.Seal(layout)
	}
}

// declaration lifts an instruction outside functions.
func (s *skeleton) declaration() {
	switch in := &s.in; in.Op {
	case spirv.OpVariable, spirv.OpUntypedVariableKHR:
		s.globalVariable()
	case spirv.OpUndef, spirv.OpPoisonKHR, spirv.OpConstantFunctionPointerINTEL, spirv.OpAsmINTEL:
		s.constant()
	case spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL:
		s.aliasing()
	case spirv.OpExecutionMode, spirv.OpExecutionModeId:
		s.later = append(s.later, *in)
	case spirv.OpTypeForwardPointer, spirv.OpTypeStructContinuedINTEL, spirv.OpConstantCompositeContinuedINTEL,
		spirv.OpSpecConstantCompositeContinuedINTEL, spirv.OpAsmTargetINTEL, spirv.OpNop,
		spirv.OpCapability, spirv.OpExtension, spirv.OpExtInstImport, spirv.OpMemoryModel, spirv.OpEntryPoint,
		spirv.OpString, spirv.OpSource, spirv.OpSourceContinued, spirv.OpSourceExtension, spirv.OpModuleProcessed, spirv.OpName, spirv.OpMemberName,
		spirv.OpLine, spirv.OpNoLine, spirv.OpDecorate, spirv.OpDecorateId, spirv.OpDecorateString, spirv.OpDecorationGroup,
		spirv.OpGroupDecorate, spirv.OpGroupMemberDecorate, spirv.OpMemberDecorateString:
	case spirv.OpMemberDecorate:
		if spirv.Decoration(in.Args[2]) == spirv.DecorationOffset {
			s.refuse("a struct with offsets of its own is for shaders, and has no form in a kernel")
		}
	default:
		s.otherDeclaration()
	}
}

func (s *skeleton) otherDeclaration() {
	switch op := s.in.Op; {
	case op.Set() == spirv.AuxData:
		s.later = append(s.later, s.in)
	case op.Set().IsDebugInfo():
		s.debugged = append(s.debugged, s.in.Result)
		s.HasOpenCLDebugInfo = s.HasOpenCLDebugInfo || op.Set() == spirv.OpenCLDebugInfo
	case op.Set() == spirv.Ignored:
	case strings.HasPrefix(op.String(), "OpType"):
		s.declareType()
	case strings.HasPrefix(op.String(), "OpConstant") || strings.HasPrefix(op.String(), "OpSpecConstant"):
		s.constant()
	default:
		s.fail("%v stands outside a function", op)
	}
}

func (s *skeleton) addNamed(name string, nodes ...ir.Meta) {
	s.Named = append(s.Named, ir.NamedMeta{Name: name, Nodes: nodes})
}

// describeModule adds the lists that OpenCL runtimes look for.
func (s *skeleton) describeModule() {
	d := &s.declared
	pair := func(a, b uint32) ir.Meta { return s.NewTuple(s.metaWord(a), s.metaWord(b)) }
	if len(d.modes) > 0 {
		s.addNamed(abi.ExecutionModes, d.modes...)
	}
	if !d.unfused {
		s.addNamed("opencl.enable.FP_CONTRACT")
	}
	s.addNamed("spirv.Source", pair(d.language, d.version))
	var extensions, features []ir.Meta
	for _, name := range slices.Compact(slices.Sorted(slices.Values(d.sourceExtensions))) {
		if name != "cl_images" && name != "cl_doubles" {
			extensions = append(extensions, s.MetaString(name))
		}
	}
	s.addNamed("opencl.used.extensions", s.NewTuple(extensions...))
	if s.options.Relinks {
		return
	}
	if s.declares(spirv.CapFloat64) {
		features = append(features, s.MetaString("cl_doubles"))
	}
	if s.declares(spirv.CapImageBasic) {
		features = append(features, s.MetaString("cl_images"))
	}
	s.addNamed("opencl.used.optional.core.features", s.NewTuple(features...))
	s.addNamed("spirv.MemoryModel", pair(uint32(d.model.Args[0]), uint32(d.model.Args[1])))
	s.addNamed("spirv.Generator", s.NewTuple(ir.MetaOf(s.Int(ir.I16, int64(s.code.Generator>>16))), ir.MetaOf(s.Int(ir.I16, int64(s.code.Generator)))))

	major, minor := d.version/100000, d.version/1000%100
	if d.language == spirv.LanguageCPPforOpenCL {
		s.addNamed("opencl.cxx.version", pair(major, minor))
		major, minor = 2+min(major/2021, 1), 0 // the OpenCL C that each is built on
	}
	s.addNamed("opencl.ocl.version", pair(major, minor))
	if major < 2 {
		s.addNamed("opencl.spir.version", pair(1, 2))
	} else {
		s.addNamed("opencl.spir.version", pair(2, 0))
	}
}
