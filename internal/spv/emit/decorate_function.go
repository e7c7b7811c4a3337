package emit

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

func (e *emitter) decorateFunction(f *ir.Func, id spirv.ID) {
	e.decorateAttached(decorated{e.w.Open(), id, spirv.OpFunction, f.Result}, f.Attached)
	if e.t.IsVulkan() {
		return
	}
	e.decorateParamAttrs(id, f.ResultAttrs.Flags&(ir.ZeroExt|ir.SignExt|ir.NoAlias), f.Result)
	e.decorateByStrings(e.w.Open(), id, &f.Attrs)
	e.decorateByStrings(e.w.Open(), id, &f.ResultAttrs)
	if control, ok := numberAttr(&f.Attrs, "VCFloatControl"); ok && !f.Kernel {
		for _, width := range floatWidths {
			c := floatControlOf(control, width)
			e.w.Decorate(id, spirv.DecorationFunctionRoundingModeINTEL, spirv.Word(width), spirv.Word(c.rounding))
			e.w.Decorate(id, spirv.DecorationFunctionDenormModeINTEL, spirv.Word(width), spirv.Word(c.flushes))
			e.w.Decorate(id, spirv.DecorationFunctionFloatingPointModeINTEL, spirv.Word(width), spirv.Word(c.alternative))
		}
	}
	for _, a := range f.Attached {
		switch first := e.numberAt(a.Node, 0); {
		case a.Kind == "stall_enable" && first != 0:
			e.hint(id, spirv.DecorationStallEnableALTERA)
		case a.Kind == "stall_free" && first != 0:
			e.hint(id, spirv.DecorationStallFreeALTERA)
		case a.Kind == "prefer_dsp":
			e.hint(id, spirv.DecorationMathOpDSPModeALTERA, first, e.numberAt(f.Attached.Find("propagate_dsp_preference"), 0))
		case a.Kind == "initiation_interval" && first != 0:
			e.hint(id, spirv.DecorationInitiationIntervalALTERA, first)
		case a.Kind == "max_concurrency":
			e.hint(id, spirv.DecorationMaxConcurrencyALTERA, first)
		case a.Kind == "RegisterAllocMode" && !e.t.Reaches(spirv.CapRegisterLimitsINTEL):
			e.decorateRegisterMode(id, e.Node(a.Node).At(0))
		case a.Kind == "pipeline_kernel":
			e.hint(id, spirv.DecorationPipelineEnableALTERA, first)
		}
	}
}

// decorateRegisterMode writes the annotation from which Intel's GPU driver takes the size of the register file.
// The mode is 0 for the driver's choice, 1 for small and 2 for large; the larger the file, the fewer threads a unit runs.
func (e *emitter) decorateRegisterMode(id spirv.ID, mode ir.Meta) {
	threads := [...]string{"0", "8", "4"}
	if n, ok := e.Unsigned(mode.Const()); ok && n < uint64(len(threads)) && e.t.Attains(spirv.KindDecoration, uint32(spirv.DecorationUserSemantic)) {
		e.w.Decorate(id, spirv.DecorationUserSemantic, spirv.AppendString(nil, "num-thread-per-eu "+threads[n])...)
	}
}

func numberAttr(attrs *ir.Attrs, key string) (uint32, bool) {
	text, ok := attrs.Text(key)
	if !ok {
		return 0, false
	}
	n, _ := strconv.ParseUint(text, 0, 32)
	return uint32(n), true
}

var stringAttrs = [...]struct {
	key        string
	decoration spirv.Decoration
	hasNumber  bool
}{
	{"referenced-indirectly", spirv.DecorationReferencedIndirectlyINTEL, false},
	{"VCFunction", spirv.DecorationVectorComputeFunctionINTEL, false},
	{"VCStackCall", spirv.DecorationStackCallINTEL, false},
	{"VCCallable", spirv.DecorationVectorComputeCallableFunctionINTEL, false},
	{"VCSIMTCall", spirv.DecorationSIMTCallINTEL, true},
	{"VCArgumentIOKind", spirv.DecorationFuncParamIOKindINTEL, true},
	{"VCMediaBlockIO", spirv.DecorationMediaBlockIOINTEL, false},
	{"VCSingleElementVector", spirv.DecorationSingleElementVectorINTEL, false},
	{"VCGlobalVariable", spirv.DecorationVectorComputeVariableINTEL, false},
	{"VCByteOffset", spirv.DecorationGlobalVariableOffsetINTEL, true},
	{"VCVolatile", spirv.DecorationVolatile, false},
}

// decorateByStrings writes the string attributes that Intel's front ends give functions, parameters and variables.
func (e *emitter) decorateByStrings(d *spirv.Draft, id spirv.ID, attrs *ir.Attrs) {
	if attrs == nil || len(attrs.Strings) == 0 {
		return
	}
	for i := range stringAttrs {
		known := &stringAttrs[i]
		switch n, ok := numberAttr(attrs, known.key); {
		case !ok || !e.offers(known.decoration) || known.decoration == spirv.DecorationVolatile && id != spirv.Self:
		case known.hasNumber:
			e.w.DecorateIn(d, id, known.decoration, spirv.AppendLiteral(nil, n)...)
		default:
			e.w.DecorateIn(d, id, known.decoration)
		}
	}
}

func (e *emitter) decorateParam(f *ir.Func, i int, t ir.Type, id spirv.ID) {
	of := func(kind string) ir.Meta { return e.Node(f.Attached.Find(kind)).At(i) }
	e.decorateListed(decorated{e.w.Open(), id, spirv.OpFunctionParameter, t}, of(abi.ParameterDecorations))
	if e.t.IsVulkan() {
		return
	}
	attrs := &f.ParamAttrs[i]
	flags := attrs.Flags
	if f.Kernel && attrs.Has(ir.ByRef) {
		flags |= ir.ByVal // the host passes a kernel the bytes either way
	}
	if e.IsPointer(t) {
		qualifiers := e.Text(of("kernel_arg_type_qual"))
		if strings.Contains(qualifiers, "volatile") {
			e.w.Decorate(id, spirv.DecorationVolatile)
		}
		if strings.Contains(qualifiers, "restrict") {
			flags |= ir.NoAlias
		}
		e.decorateAlignment(e.w.Open(), id, attrs.Align)
		if attrs.Dereferenceable != 0 && attrs.Dereferenceable < 1<<31 {
			e.hint(id, spirv.DecorationMaxByteOffset, uint32(attrs.Dereferenceable))
		}
		if location, ok := e.Signed(of("kernel_arg_buffer_location").Const()); ok && location >= 0 {
			e.hint(id, spirv.DecorationBufferLocationALTERA, uint32(location))
		}
		if e.IntOf(of("kernel_arg_runtime_aligned")) == 1 && e.t.Has(spirv.CapRuntimeAlignedAttributeALTERA) {
			e.w.Decorate(id, spirv.DecorationFuncParamAttr, spirv.ParamRuntimeAlignedALTERA)
		}
	}
	e.decorateParamAttrs(id, flags, t)
	e.decorateByStrings(e.w.Open(), id, attrs)
}

var paramAttrs = [...]struct {
	flags ir.AttrFlags
	kind  ir.Kind
	attr  spirv.Word
}{{ir.ZeroExt, ir.KindInt, spirv.ParamZext}, {ir.SignExt, ir.KindInt, spirv.ParamSext}, {ir.ByVal, ir.KindPointer, spirv.ParamByVal},
	{ir.StructRet, ir.KindPointer, spirv.ParamSret}, {ir.NoAlias, ir.KindPointer, spirv.ParamNoAlias},
	{ir.NoCapture, ir.KindPointer, spirv.ParamNoCapture}, {ir.ReadOnly | ir.ReadNone, ir.KindPointer, spirv.ParamNoWrite}}

func (e *emitter) decorateParamAttrs(id spirv.ID, flags ir.AttrFlags, t ir.Type) {
	for _, p := range &paramAttrs {
		if flags&p.flags != 0 && e.Kind(t) == p.kind {
			e.w.Decorate(id, spirv.DecorationFuncParamAttr, p.attr)
		}
	}
}
