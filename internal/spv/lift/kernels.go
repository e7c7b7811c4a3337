package lift

import (
	"cmp"
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// kernel is an entry point.
type kernel struct {
	point spirv.Inst
	// id is the function that the entry point names, and code the one that does the work.
	id, code spirv.ID
	global   *ir.Global
	// wraps is set if the kernel is a new function that calls code: LLVM lets nothing call a kernel.
	wraps bool
}

func (s *skeleton) addKernel() {
	if s.in.Args[0] != spirv.ModelKernel {
		s.refuseShader()
	}
	s.kernels = append(s.kernels, kernel{point: s.in, id: s.in.Args[1], code: s.in.Args[1]})
}

// spanOf is the function that an id defines, or nil.
func (s *skeleton) spanOf(id spirv.ID) *spirv.Function {
	at, found := slices.BinarySearchFunc(s.code.Functions, s.code.NumberOf(id), func(f spirv.Function, n spirv.Number) int { return cmp.Compare(f.First, n) })
	if !found {
		return nil
	}
	return &s.code.Functions[at]
}

func (s *skeleton) planKernels() {
	// uses counts the calls and the entry points that name a function.
	uses := make(map[spirv.ID]int, len(s.kernels))
	for _, k := range s.kernels {
		uses[k.id]++
	}
	for _, at := range s.code.Calls {
		uses[s.code.At(at).Args[0]]++
	}
	for i := range s.kernels {
		k := &s.kernels[i]
		s.revisit(k.point)
		name, _ := spirv.Text(s.in.Args[2:])
		span := s.spanOf(k.id)
		switch {
		case span == nil || !span.HasBody:
			s.fail("the entry point %q is no function with a body", name)
		case s.shared[name] != nil:
			s.fail("two entry points have the name %q", name)
		case name == "" || unreserved(name) != name:
			s.refuse("LLVM cannot have a kernel with the name %q", name)
		}
		k.global, k.wraps = s.newGlobal(name, ir.External, 0), uses[k.id] > 1
		if k.wraps {
			continue
		}
		s.setFunction(k.id, k.global)
		if inner := s.forwardedTo(span, name); inner != 0 && uses[inner] == 1 {
			k.code, s.dropped[k.id] = inner, true
			s.setFunction(inner, k.global)
		}
	}
}

// forwardedTo is the function of that name to which an entry point does nothing but pass its parameters, or zero.
// llvm-spirv writes every kernel so.
func (s *skeleton) forwardedTo(span *spirv.Function, name string) (callee spirv.ID) {
	var params []spirv.ID
	var signature spirv.ID
	calls, plain := 0, true
	s.code.Instructions(span.Span, &s.in, func() bool {
		switch in := &s.in; in.Op {
		case spirv.OpFunction:
			signature = in.Args[1]
		case spirv.OpFunctionParameter:
			params = append(params, in.Result)
		case spirv.OpFunctionCall:
			calls, callee, plain = calls+1, in.Args[0], slices.Equal(in.Args[1:], params)
		case spirv.OpLabel, spirv.OpReturn, spirv.OpFunctionEnd, spirv.OpLine, spirv.OpNoLine:
		default:
			plain = in.Op.Set().IsDebugInfo()
		}
		return plain
	})
	inner := s.spanOf(callee)
	if !plain || calls != 1 || inner == nil || !inner.HasBody {
		return 0
	}
	args := s.code.Def(callee).Args
	if innerName, _, _ := s.linkageOf(callee); innerName != name && innerName != "" || len(args) < 2 || args[1] != signature {
		return 0
	}
	return callee
}

func (s *skeleton) describeKernels() {
	byID := map[spirv.ID][]*ir.Func{}
	for _, k := range s.kernels {
		span := s.spanOf(k.id)
		if k.wraps {
			s.addFunction(s.head(k.global, span), source{wrapped: s.function(k.code).Func})
		}
		f := k.global.Func
		f.Kernel, byID[k.id] = true, append(byID[k.id], f)
		_, params := s.parameters(span)
		s.describeArguments(f, params)
	}
	for _, in := range s.later {
		if in.Op.Set() == spirv.Core {
			s.revisit(in)
			if len(byID[in.Args[0]]) == 0 {
				s.fail("%%%d is no entry point", in.Args[0])
			}
			for _, f := range byID[in.Args[0]] {
				s.executionMode(f)
			}
		}
	}
}

// modeKinds are the execution modes that LLVM has as a kernel's metadata.
var modeKinds = [...]struct {
	mode spirv.ExecutionMode
	kind string
}{
	{spirv.ModeLocalSize, "reqd_work_group_size"}, {spirv.ModeLocalSizeId, "reqd_work_group_size"},
	{spirv.ModeLocalSizeHint, "work_group_size_hint"}, {spirv.ModeLocalSizeHintId, "work_group_size_hint"},
	{spirv.ModeSubgroupSize, "intel_reqd_sub_group_size"}, {spirv.ModeMaxWorkgroupSizeINTEL, "max_work_group_size"},
	{spirv.ModeMaxWorkDimINTEL, "max_global_work_dim"}, {spirv.ModeNoGlobalOffsetINTEL, "no_global_work_offset"},
	{spirv.ModeNumSIMDWorkitemsINTEL, "num_simd_work_items"}, {spirv.ModeSchedulerTargetFmaxMhzINTEL, "scheduler_target_fmax_mhz"},
}

func (s *skeleton) executionMode(f *ir.Func) {
	mode, args := spirv.ExecutionMode(s.in.Args[1]), s.in.Args[2:]
	operands := s.appendOperands(nil, spirv.KindExecutionMode.Enumerant(uint32(mode)), args)
	for _, known := range &modeKinds {
		if known.mode == mode {
			attach(f.Global, known.kind, s.NewTuple(operands...))
			return
		}
	}
	listed := s.NewTuple(append([]ir.Meta{ir.MetaOf(f.Value), s.metaWord(uint32(mode))}, operands...)...)
	s.declared.unfused = s.declared.unfused || mode == spirv.ModeContractionOff
	switch {
	case mode == spirv.ModeVecTypeHint:
		attach(f.Global, "vec_type_hint", s.NewTuple(ir.MetaOf(s.Undef(s.hintedType(args[0]))), s.metaWord(1)))
	case mode == spirv.ModeContractionOff && s.options.Relinks:
		attach(f.Global, abi.Unfused, s.NewTuple())
	default:
		s.declared.modes = append(s.declared.modes, listed)
	}
}

func (s *skeleton) hintedType(hint spirv.Word) ir.Type {
	code, lanes := int(hint&0xFFFF), uint64(hint>>16)
	if code >= len(abi.HintedTypes) {
		s.fail("%d is no type of a VecTypeHint", code)
	}
	if lanes < 2 {
		return abi.HintedTypes[code]
	}
	return s.Vector(lanes, abi.HintedTypes[code])
}
