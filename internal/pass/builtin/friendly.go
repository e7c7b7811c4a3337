package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/rules"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// friendly is SPIR-V friendly IR: __spirv_<instruction>[_<postfix>...], with the instruction's operands.
func friendly(name string) recipe {
	if which, ok := abi.VariableNamed(name); ok {
		return builtInRecipe(which)
	}
	if !cutFront(&name, "__spirv_") {
		return recipe{}
	}
	if cutFront(&name, "ocl_") {
		return friendlyOpenCL(name)
	}
	base, postfixes, _ := strings.Cut(name, "_")
	info := spirv.Core.Lookup(base)
	if info == nil {
		// SYCL's headers declare a function for each dimension of a built-in.
		if which, ok := abi.VariableNamed("__spirv_BuiltIn" + base); ok {
			return builtInDimension(which, postfixes)
		}
		return recipe{}
	}
	postfixes = "_" + postfixes
	rounding := cutRounding(&postfixes)
	saturate := cut(&postfixes, "_sat")
	if info.Op == spirv.OpBuildNDRange && len(postfixes) == len("_1D") && postfixes[1] >= '1' && postfixes[1] <= '3' {
		return recipe{"v:p?.", func(c *call) ir.Value { return c.buildRange(int(postfixes[1] - '0')) }}
	}
	return recipe{"?:.", func(c *call) ir.Value { return c.instruction(info, postfixes, saturate, rounding) }}
}

func builtInDimension(which spirv.BuiltIn, postfix string) recipe {
	whole, lane := builtInRecipe(which), slices.Index([]string{"x", "y", "z"}, postfix)
	return recipe{"?:", func(c *call) ir.Value {
		if lane >= 0 {
			c.args = append(c.args, c.Word(uint32(lane)))
		}
		return whole.lower(c)
	}}
}

func friendlyOpenCL(name string) recipe {
	name, _, _ = strings.Cut(name, "_R")
	name = strings.TrimSuffix(name, "_")
	if name == "printf" {
		return recipe{"w:p.", (*call).printf}
	}
	if r := vectorData(name); r.lower != nil {
		return r
	}
	if info := spirv.OpenCLStd.Lookup(name); info != nil {
		return recipe{"?:?.", func(c *call) ir.Value { return c.openCL(info.Op) }}
	}
	return recipe{}
}

// instruction writes a core instruction, from operands that are first brought into the forms that its rules ask for.
func (c *call) instruction(info *spirv.Instruction, postfixes string, saturate bool, rounding ir.Rounding) ir.Value {
	// Whether a chain is untyped goes by the module's pointers, and not by the call's name.
	info = typedForm(info.Op).Info()
	op := info.Op
	if result, ok := c.asIR(op); ok {
		return result
	}
	if !rules.Knows(op) {
		diag.Refuse(c.Pos, "%s cannot be written as a call", info.Name)
	}
	op = c.underCeiling(currentForm(op))
	// A struct comes back through a pointer.
	var destination ir.Value
	if info.HasResult() && c.result == ir.Void && len(c.args) > 0 && c.Kind(c.argType(0)) == ir.KindPointer &&
		len(c.callee.ParamAttrs) > 0 && c.callee.ParamAttrs[0].Has(ir.StructRet) {
		destination, c.result, c.args, c.Builtin = c.args[0], c.unwrapped(c.callee.ParamAttrs[0].Pointee), c.args[1:], &Builtin{Name: c.Name}
	}
	c.loadOperands(op)
	t := c.adaptBools(op)
	samplesDepth := op == spirv.OpImageSampleExplicitLod && c.Kind(t) == ir.KindFloat
	if samplesDepth {
		t = c.Vector(4, t)
	}
	if op == spirv.OpCooperativeMatrixLengthKHR && t == ir.I64 { // as SYCL declares it
		t = ir.I32
	}
	c.adaptPointers(op)
	c.broken = c.Rules.Broken(c.F, op, t, c.args)
	if c.broken != "" {
		return 0
	}
	if access := c.plainAccess(op); access != 0 {
		return access
	}
	c.viewPointers(info)
	c.extendTexels(op, postfixes)

	var result ir.Value
	if op.ConvertsNumber() {
		if op == spirv.OpUConvert || op == spirv.OpSConvert {
			rounding = 0
		}
		result = c.Converted(op, c.args[0], t, saturate && c.ScalarKind(c.componentType(t)) == ir.KindInt, rounding)
	} else {
		result = c.Do(op, t, c.args...)
	}
	if samplesDepth {
		result, t = c.Member(result, 0), c.result
	}
	switch {
	case op.EndsBlock():
		c.Stop(ir.Unreachable)
	case destination != 0:
		return c.Store(result, destination, c.Natural(t))
	case t != c.result: // a bool, or a length
		return c.fromBool(result)
	}
	return result
}

func typedForm(op spirv.Op) spirv.Op {
	switch op {
	case spirv.OpUntypedAccessChainKHR:
		return spirv.OpAccessChain
	case spirv.OpUntypedInBoundsAccessChainKHR:
		return spirv.OpInBoundsAccessChain
	case spirv.OpUntypedPtrAccessChainKHR:
		return spirv.OpPtrAccessChain
	case spirv.OpUntypedInBoundsPtrAccessChainKHR:
		return spirv.OpInBoundsPtrAccessChain
	}
	return op
}

// currentForm replaces the instructions that newer versions have removed.
func currentForm(op spirv.Op) spirv.Op {
	switch op {
	case spirv.OpLessOrGreater:
		return spirv.OpFOrdNotEqual
	case spirv.OpAtomicCompareExchangeWeak:
		return spirv.OpAtomicCompareExchange
	}
	return op
}

// componentType is a cooperative matrix's component type, and any other type itself.
func (c *call) componentType(t ir.Type) ir.Type {
	if info := c.Info(t); info.Kind == ir.KindTarget && len(info.Fields) > 0 {
		return info.Fields[0]
	}
	return t
}

// asIR writes the instructions that the IR has too, so that they are legalized and typed like it.
func (c *call) asIR(op spirv.Op) (ir.Value, bool) {
	fits := func(s ir.Signature) bool { return c.Fits(s, c.F, c.result, c.args) }
	switch {
	case op == spirv.OpGenericCastToPtrExplicit && fits("p:p."):
		return c.castExplicitly(c.args[0], c.result), true
	case (op == spirv.OpGenericCastToPtr || op == spirv.OpPtrCastToGeneric || op == spirv.OpPtrCastToCrossWorkgroupALTERA ||
		op == spirv.OpCrossWorkgroupCastToPtrALTERA || op == spirv.OpBitcast) && fits("p:p."):
		return c.Cast(ir.AddrSpaceCast, c.args[0], c.result), true
	case op == spirv.OpConvertPtrToU && fits("i:p"):
		return c.Cast(ir.PtrToInt, c.args[0], c.result), true
	case op == spirv.OpConvertUToPtr && fits("p:i"):
		return c.Cast(ir.IntToPtr, c.args[0], c.result), true
	case op == spirv.OpPtrEqual && fits("b:TT"):
		return c.Compare(ir.EQ, c.args[0], c.args[1]), c.Kind(c.argType(0)) == ir.KindPointer
	case op == spirv.OpPtrNotEqual && fits("b:TT"):
		return c.Compare(ir.NE, c.args[0], c.args[1]), c.Kind(c.argType(0)) == ir.KindPointer
	case op == spirv.OpSelect && (fits("T:iTT") || fits("T:JTT")):
		return c.Select(c.asBool(c.args[0]), c.args[1], c.args[2]), true
	case op == spirv.OpBitCount && c.T.IsVulkan() && fits("I:I"):
		return c.Intrinsic(ir.Ctpop, c.result, c.args...), true
	case op == spirv.OpBitReverse && fits("I:I"):
		return c.Intrinsic(ir.BitReverse, c.result, c.args...), true
	case op == spirv.OpBitFieldInsert && fits("I:IIii"):
		return c.insertBits(), true
	case op == spirv.OpBitFieldSExtract && fits("I:Iii"):
		return c.extractBits(op, ir.AShr), true
	case op == spirv.OpBitFieldUExtract && fits("I:Iii"):
		return c.extractBits(op, ir.LShr), true
	case op.IsIntegerDot() && !c.T.Has(spirv.CapDotProduct):
		return c.dotWithout(op)
	case op == spirv.OpCooperativeMatrixLengthKHR && fits("i:h") && c.result != ir.I32 && c.isHandle(0, "CooperativeMatrixKHR"):
		// Intel's driver takes the result for 64 bits whatever its type, and so fails on a plain widening.
		return c.Fit(c.Fit(c.Do(op, ir.I32, c.args...), ir.I16), c.result), true
	case op == spirv.OpCopyObject && fits("T:T"):
		return c.args[0], true
	case op == spirv.OpUndef && fits("T:") && c.result != ir.Void:
		return c.Undef(c.result), true
	case op == spirv.OpUnreachable && fits("v:"):
		c.Stop(ir.Unreachable)
		return c.Word(0), true
	}
	return 0, false
}

// plainAccess writes a load or a store as the IR's own where SPIR-V's would not move the same bytes, and else returns zero.
func (c *call) plainAccess(op spirv.Op) ir.Value {
	const awkward = ir.HasBool | ir.HasOddInt | ir.HasOddVector | ir.HasEmptyArray | ir.Unnatural
	t, maskAt := c.result, 1
	if op == spirv.OpStore {
		t, maskAt = c.argType(1), 2
	}
	if op != spirv.OpLoad && op != spirv.OpStore || t == ir.Void || c.Info(t).Traits&awkward == 0 && (c.T.IsPhysical() || len(c.args) > maskAt) {
		return 0
	}
	mask, _ := c.Unsigned(c.optional(maskAt, 0))
	access := ir.Access{Align: c.AlignOf(t), Volatile: mask&spirv.AccessVolatile != 0}
	if mask&spirv.AccessAligned != 0 {
		access.Align = ir.AlignOf(uint64(c.constant(maskAt + 1)))
	}
	if op == spirv.OpLoad {
		return c.Load(t, c.args[0], access)
	}
	return c.Store(c.args[1], c.args[0], access)
}

// unwrapped is the number in a struct that holds nothing else, such as SYCL's half, and any other type itself.
func (c *call) unwrapped(t ir.Type) ir.Type {
	inner := t
	for c.Kind(inner) == ir.KindStruct && c.Info(inner).Count() == 1 {
		inner = c.Info(inner).Fields[0]
	}
	if kind := c.ScalarKind(inner); (kind == ir.KindInt || kind == ir.KindFloat) && !strings.Contains(c.Name, "Composite") {
		return inner
	}
	return t
}

// loadOperands loads the numbers that come by pointer: those in a class, and those of any width past 64 bits.
func (c *call) loadOperands(op spirv.Op) {
	anyWidth := op.IsArbitraryPrecision()
	skipped := len(c.callee.ParamAttrs) - len(c.args)
	for i := max(0, -skipped); i < len(c.args); i++ {
		if a := &c.callee.ParamAttrs[skipped+i]; a.Has(ir.ByVal) && c.Kind(c.argType(i)) == ir.KindPointer &&
			(anyWidth || c.unwrapped(a.Pointee) != a.Pointee) {
			c.args[i] = c.Load(c.unwrapped(a.Pointee), c.args[i], ir.Access{Align: max(a.Align, 1)})
		}
	}
}

// adaptPointers finds the functions under their casts, and the global pointers in what stands for one.
func (c *call) adaptPointers(op spirv.Op) {
	base := 4 // of a 2D block in memory, which SYCL's libraries pass as a number
	if op == spirv.OpSubgroup2DBlockStoreINTEL {
		base++
	}
	for i, arg := range c.args {
		switch {
		case op.NamesFunction() && c.FuncOf(c.Underlying(arg)) != nil:
			c.args[i] = c.Underlying(arg)
		case op == spirv.OpGroupAsyncCopy && c.IsPointer(c.argType(i)):
			c.args[i] = c.withoutUSM(arg)
		case op.On2DBlock() && i == base && c.argType(i) == c.SizeType():
			c.args[i] = c.Cast(ir.IntToPtr, arg, c.Pointer(target.Global))
		}
	}
}

// adaptBools turns integers that stand for truth values into bools, and returns the instruction's own type.
func (c *call) adaptBools(op spirv.Op) ir.Type {
	between := func(first, last spirv.Op) bool { return op >= first && op <= last }
	takes := -1
	switch {
	case op == spirv.OpAny || op == spirv.OpAll || between(spirv.OpLogicalEqual, spirv.OpLogicalNot):
		takes = 0
	case between(spirv.OpGroupAll, spirv.OpGroupAny), between(spirv.OpGroupNonUniformAll, spirv.OpGroupNonUniformAny), op == spirv.OpGroupNonUniformBallot:
		takes = 1
	case between(spirv.OpGroupNonUniformLogicalAnd, spirv.OpGroupNonUniformLogicalXor), between(spirv.OpGroupLogicalAndKHR, spirv.OpGroupLogicalXorKHR):
		takes = 2
	}
	for i := takes; i >= 0 && i < len(c.args) && (i == takes || takes == 0); i++ {
		if c.ScalarKind(c.argType(i)) == ir.KindInt {
			c.args[i] = c.asBool(c.args[i])
		}
	}
	gives := takes >= 0 && op != spirv.OpGroupNonUniformBallot || between(spirv.OpAny, spirv.OpFUnordGreaterThanEqual) ||
		between(spirv.OpGroupNonUniformElect, spirv.OpGroupNonUniformAllEqual) ||
		between(spirv.OpGroupNonUniformInverseBallot, spirv.OpGroupNonUniformBallotBitExtract) ||
		op == spirv.OpAtomicFlagTestAndSet || op == spirv.OpIsValidEvent || op == spirv.OpIsValidReserveId
	if gives && c.ScalarKind(c.result) == ir.KindInt {
		return c.Like(c.result, ir.I1)
	}
	return c.result
}

// viewPointers gives each pointer the pointee that the instruction needs, or else the one that its mangling says.
func (c *call) viewPointers(info *spirv.Instruction) {
	var pointee ir.Type
	switch op := info.Op; {
	case op == spirv.OpAtomicFlagTestAndSet || op == spirv.OpAtomicFlagClear:
		pointee = ir.I32
	case op == spirv.OpAtomicStore:
		pointee = c.argType(3)
	case op == spirv.OpStore:
		pointee = c.argType(1)
	case op == spirv.OpPredicatedStoreINTEL && len(c.args) > 1:
		pointee = c.argType(1)
	case info.Class == spirv.ClassAtomic || op == spirv.OpLoad || op == spirv.OpPredicatedLoadINTEL:
		pointee = c.result
	case op == spirv.OpGroupWaitEvents:
		pointee = c.Target(abi.EventType, nil)
	case op == spirv.OpEnqueueMarker:
		pointee = c.Target(abi.DeviceEventType, nil)
	case op == spirv.OpGroupAsyncCopy:
		pointee = max(c.mangledPointee(1), ir.I8)
	case op == spirv.OpSubgroupBlockReadINTEL:
		pointee = c.Scalar(c.result)
	case op == spirv.OpSubgroupBlockWriteINTEL && len(c.args) > 1:
		pointee = c.Scalar(c.argType(1))
	case op == spirv.OpSubgroupBlockPrefetchINTEL:
		pointee = ir.I8
	case op == spirv.OpCooperativeMatrixLoadKHR || op == spirv.OpCooperativeMatrixLoadCheckedINTEL:
		pointee = cmp.Or(c.mangledPointee(0), c.componentType(c.result))
	case op == spirv.OpCooperativeMatrixStoreKHR && len(c.args) > 1:
		pointee = cmp.Or(c.mangledPointee(0), c.componentType(c.argType(1)))
	case op == spirv.OpCopyMemory || op == spirv.OpPtrDiff:
		pointee = cmp.Or(c.mangledPointee(0), c.objectType(c.Underlying(c.args[0])))
	case op.IsAccessChain():
		if len(c.Params) > 0 {
			pointee = abi.HandleOfMangled(c.Interner, c.Params[0].Class)
		}
		if pointee == 0 || c.Info(pointee).Fields == nil {
			return
		}
	case op.MovesPacket():
		pointee = cmp.Or(c.mangledPointee(len(c.args)-3), ir.I8)
	}
	for i, arg := range c.args {
		own := cmp.Or(pointee, c.mangledPointee(i))
		// A pointer that is passed on as a value has no pointee of its own, like the result.
		if c.argType(i) == c.result && info.Op != spirv.OpLoad && (i > 0 || pointee == 0) || c.argType(i) == pointee && i > 0 ||
			info.Op == spirv.OpCompositeConstruct || info.Op == spirv.OpCompositeInsert {
			own = ir.I8
		}
		switch {
		case c.Kind(c.argType(i)) != ir.KindPointer, info.Op.NamesFunction() && c.FuncOf(arg) != nil:
		case own != 0 && c.Info(own).Traits&ir.Unsized == 0 && c.Space(c.argType(i)) != target.Code:
			c.args[i] = c.View(arg, own)
		}
	}
}

// extendTexels keeps the sign that only the name or the mangling tells.
func (c *call) extendTexels(op spirv.Op, postfixes string) {
	at, unsigned := 2, strings.HasPrefix(postfixes, "_Ru")
	if op == spirv.OpImageWrite {
		at, unsigned = 3, c.isUnsigned(2)
	} else if op != spirv.OpImageRead && op != spirv.OpImageSampleExplicitLod {
		return
	}
	mask, known := c.Unsigned(c.optional(at, 0))
	if unsigned && known && mask&spirv.ImageSignExtend == 0 && (c.T.Ceiling >= 4 || c.T.KernelsOnVulkan()) {
		c.args = slices.Replace(c.args, at, min(at+1, len(c.args)), c.Word(uint32(mask)|spirv.ImageZeroExtend))
	}
}
