package lift_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

const prelude = `
OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpMemoryModel Physical64 OpenCL
OpName %named "named"
OpDecorate %packed CPacked
OpName %funnel "spirv.llvm_fshl_i32"
%void = OpTypeVoid
%bool = OpTypeBool
%i8 = OpTypeInt 8 0
%i16 = OpTypeInt 16 0
%i32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 0
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v2 = OpTypeVector %i16 2
%v3 = OpTypeVector %i16 3
%v4 = OpTypeVector %i16 4
%v2b = OpTypeVector %bool 2
%v2f = OpTypeVector %f32 2
%m2 = OpTypeMatrix %v2f 2
%pair = OpTypeStruct %i32 %i32
%named = OpTypeStruct %i32 %i32
%inner = OpTypeStruct %v2 %i32
%packed = OpTypeStruct %i8 %i32
%p8 = OpTypePointer Function %i8
%p32 = OpTypePointer Function %i32
%pPair = OpTypePointer Function %pair
%pPacked = OpTypePointer Function %packed
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%0 = OpConstantNull %i32
%1 = OpConstant %i32 1
%3 = OpConstant %i32 3
%7 = OpConstant %i32 7
%m1 = OpConstant %i32 0xFFFFFFFF
%m3 = OpConstant %i32 0xFFFFFFFD
%m7 = OpConstant %i32 0xFFFFFFF9
%byte2 = OpConstant %i8 2
%i40 = OpTypeInt 40 0
%odd = OpConstant %i40 0x8080000001
%long1 =  OpConstant %i64 1
%long = OpConstant %i64 0x8000008000000001
%a = OpConstant %i16 0xA
%b = OpConstant %i16 0xB
%c = OpConstant %i16 0xC
%ab = OpConstantComposite %v2 %a %b
%cba = OpConstantComposite %v3 %c %b %a
%mask = OpConstantComposite %v2b %false %true
%both = OpConstantComposite %inner %ab %7
%p73 = OpConstantComposite %pair %7 %3
%f2 = OpConstant %f32 2
%f4 = OpConstant %f32 4
%f5 = OpConstant %f32 5.5
%fm2 = OpConstant %f32 -2
%nan = OpConstant %f32 0x1.8p+128
%f24 = OpConstantComposite %v2f %f2 %f4
%f52 = OpConstantComposite %v2f %f5 %f2
%matrix = OpConstantComposite %m2 %f24 %f52
%null = OpConstantNull %p32
%32 = OpConstant %i32 32
%ternary = OpTypeFunction %i32 %i32 %i32 %i32
%funnel = OpFunction %i32 None %ternary
%high = OpFunctionParameter %i32
%low = OpFunctionParameter %i32
%amount = OpFunctionParameter %i32
%shifts = OpLabel
%left = OpShiftLeftLogical %i32 %high %amount
%rest = OpISub %i32 %32 %amount
%right = OpShiftRightLogical %i32 %low %rest
%joined = OpBitwiseOr %i32 %left %right
OpReturnValue %joined
OpFunctionEnd
`

// operations are run as instructions, and those marked are evaluated as OpSpecConstantOp too. want has the result's bytes.
var operations = []struct {
	op, result, operands string
	folds                bool
	want                 uint64
}{
	{"SMod", "i32", "%m7 %3", true, 2},
	{"SMod", "i32", "%7 %m3", true, 0xFFFFFFFE},
	{"SMod", "i32", "%3 %m3", true, 0},
	{"SRem", "i32", "%m7 %3", true, 0xFFFFFFFF},
	{"UMod", "i32", "%m7 %7", true, 4},
	{"SDiv", "i32", "%m7 %3", true, 0xFFFFFFFE},
	{"UDiv", "i32", "%m1 %3", true, 0x55555555},
	{"IMul", "v2", "%ab %ab", true, 0x0079_0064},
	{"SNegate", "i32", "%7", true, 0xFFFFFFF9},
	{"Not", "v2", "%ab", true, 0xFFF4_FFF5},
	{"ShiftRightArithmetic", "i32", "%m7 %byte2", true, 0xFFFFFFFE},
	{"ShiftRightLogical", "i32", "%m7 %long1", true, 0x7FFFFFFC},
	{"ShiftLeftLogical", "i64", "%long1 %7", true, 128},
	{"SLessThan", "bool", "%m7 %3", true, 1},
	{"ULessThan", "bool", "%m7 %3", true, 0},
	{"LogicalNotEqual", "bool", "%true %false", true, 1},
	{"Select", "v2", "%mask %ab %ab", true, 0x000B_000A},
	{"Select", "i32", "%false %3 %7", true, 7},
	{"SConvert", "i64", "%m3", true, 0xFFFFFFFFFFFFFFFD},
	{"UConvert", "i64", "%m3", true, 0xFFFFFFFD},
	{"FMod", "f32", "%f5 %fm2", true, 0xBF000000},
	{"FMod", "f32", "%f4 %fm2", true, 0x80000000},
	{"FRem", "f32", "%f5 %fm2", true, 0x3FC00000},
	{"FDiv", "f32", "%f2 %f5", true, 0x3EBA2E8C},
	{"FNegate", "f32", "%f2", true, 0xC0000000},
	{"FConvert", "f64", "%f5", true, 0x4016000000000000},
	{"ConvertFToS", "i32", "%fm2", true, 0xFFFFFFFE},
	{"ConvertUToF", "f32", "%long", true, 0x5F000001}, // by way of a double it would round down
	{"ConvertSToF", "f32", "%m3", true, 0xC0400000},
	{"Bitcast", "i32", "%ab", true, 0x000B_000A},
	{"Bitcast", "v4", "%long", true, 0x8000008000000001},
	{"ConvertPtrToU", "i16", "%null", true, 0},
	{"VectorShuffle", "v4", "%ab %cba 4 2 1 0", true, 0x000A_000B_000C_000A},
	{"CompositeExtract", "i16", "%both 0 1", true, 0xB},
	{"CompositeInsert", "inner", "%c %both 0 1", true, 0x00000007_000C_000A},
	{"CompositeConstruct", "v4", "%c %ab %c", false, 0x000C_000B_000A_000C},
	{"VectorInsertDynamic", "v2", "%ab %c %long1", false, 0x000C_000A},
	{"VectorTimesScalar", "v2f", "%f24 %fm2", false, 0xC1000000_C0800000},
	{"MatrixTimesVector", "v2f", "%matrix %f24", false, 0x41800000_41D00000},
	{"VectorTimesMatrix", "v2f", "%f24 %matrix", false, 0x41980000_41A00000},
	{"FUnordGreaterThan", "bool", "%nan %f2", false, 1},
	{"LessOrGreater", "bool", "%nan %f2", false, 0},
	{"IAddCarry", "pair", "%m1 %3", false, 0x00000001_00000002},
	{"ISubBorrow", "pair", "%3 %7", false, 0x00000001_FFFFFFFC},
	{"UMulExtended", "pair", "%m1 %3", false, 0x00000002_FFFFFFFD},
	{"SMulExtended", "pair", "%m1 %3", false, 0xFFFFFFFF_FFFFFFFD},
	{"BitCount", "i8", "%odd", false, 3},
	{"BitReverse", "i32", "%3", false, 0xC0000000},
	{"CopyLogical", "named", "%p73", false, 0x00000003_00000007},
	{"FunctionCall", "i32", "%funnel %1 %7 %0", false, 1},
	{"SizeOf", "i32", "%null", false, 4},
}

// programs leave an i32 in %r. A # stands for what makes an id their own.
var programs = []struct {
	code string
	want uint64
}{
	// Three edges from one block.
	{`OpSwitch %long %other# 1 %join# 0x8000008000000001 %join# 5 %join#
	%other# = OpLabel
	OpBranch %join#
	%join# = OpLabel
	%r# = OpPhi %i32 %7 %entry# %3 %other#`, 7},
	// A block before its dominator.
	{`OpBranch %first#
	%second# = OpLabel
	%sum# = OpIAdd %i32 %copy# %3
	OpBranch %last#
	%first# = OpLabel
	%product# = OpIMul %i32 %7 %7
	%copy# = OpCopyObject %i32 %product#
	OpBranchConditional %true %second# %second#
	%last# = OpLabel
	%r# = OpCopyObject %i32 %sum#`, 52},
	// A member by an index of 64 bits, a copy, and the distance between two members.
	{`%from# = OpVariable %pPair Function %p73
	%to# = OpVariable %pPair Function
	OpLifetimeStart %to# 0
	OpCopyMemory %to# %from#
	%low# = OpAccessChain %p32 %to# %0
	%high# = OpInBoundsAccessChain %p32 %to# %long1
	%back# = OpPtrDiff %i32 %low# %high#
	%value# = OpLoad %i32 %high#
	OpLifetimeStop %to# 0
	%r# = OpIMul %i32 %back# %value#`, 0xFFFFFFFD},
	// A packed member lies at 1, and a pointer survives a bitcast to a vector.
	{`%s# = OpVariable %pPacked Function
	%member# = OpAccessChain %p32 %s# %1
	OpStore %member# %m7
	%bits# = OpBitcast %v4 %s#
	%bytes# = OpBitcast %p8 %bits#
	%at# = OpPtrAccessChain %p8 %bytes# %1
	%byte# = OpLoad %i8 %at#
	%r# = OpUConvert %i32 %byte#`, 0xF9},
}

func assemble(t *testing.T, text string) []byte {
	t.Helper()
	return []byte(testtool.Run(t, "spirv-as", "--target-env", "spv1.6", testtool.TempFile(t, "module.spvasm", []byte(text)), "-o", "-"))
}

func TestResults(t *testing.T) {
	var declarations, functions, calls strings.Builder
	var names []string
	var wants []uint64
	add := func(name, result, declaration, code string, want uint64) {
		own := strings.NewReplacer("#", fmt.Sprint("_", len(names)))
		own.WriteString(&declarations, "OpDecorate %f# LinkageAttributes \"f#\" Export\n%p# = OpTypePointer Function %"+result+
			"\n%t# = OpTypeFunction %void %p#\n"+declaration+"\n")
		own.WriteString(&functions, "%f# = OpFunction %void None %t#\n%out# = OpFunctionParameter %p#\n%entry# = OpLabel\n"+code+
			"\nOpStore %out# %r#\nOpReturn\nOpFunctionEnd\n")
		own.WriteString(&calls, "store i64 0, ptr %out\ncall spir_func void @f#(ptr %out)\n%v# = load i64, ptr %out\ncall i32 (ptr, ...) @printf(ptr @format, i64 %v#)\n")
		names, wants = append(names, name), append(wants, want)
	}
	for _, o := range operations {
		add(o.op+" "+o.operands, o.result, "", fmt.Sprintf("%%r# = Op%s %%%s %s", o.op, o.result, o.operands), o.want)
		if o.folds {
			// The initializer shows that it has become a constant.
			add("constant "+o.op+" "+o.operands, o.result, fmt.Sprintf("%%r# = OpSpecConstantOp %%%s %s %s\n"+
				"%%g# = OpTypePointer CrossWorkgroup %%%[1]s\n%%v# = OpVariable %%g# CrossWorkgroup %%r#", o.result, o.op, o.operands), "", o.want)
		}
	}
	for _, p := range programs {
		add(p.code, "i32", "", p.code, p.want)
	}
	text, failure := pipeline.Lift(t.Context(), assemble(t, prelude+declarations.String()+functions.String()), true, &pipeline.Options{})
	if failure != nil {
		t.Fatal(failure.Function, failure, failure.Hint)
	}
	lli.Verify(t, text, 16, 22)
	lines := strings.Fields(lli.Run(t, string(text)+"\n@format = constant [6 x i8] c\"%llx\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n"+
		"define i32 @main() {\n%out = alloca i64, align 16\n"+calls.String()+"ret i32 0\n}\n"))
	if len(lines) != len(names) {
		t.Fatalf("%d results for %d cases", len(lines), len(names))
	}
	for i, got := range lines {
		if got != fmt.Sprintf("%x", wants[i]) {
			t.Errorf("%s gives %s, not %x", names[i], got, wants[i])
		}
	}
}
