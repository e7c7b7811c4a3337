package raise_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/raise"
	"github.com/llspv/llspv/internal/test/lli"
)

func raised(t *testing.T, source string, env raise.Env) string {
	t.Helper()
	b := lli.Read(t, source)
	for _, f := range b.Funcs {
		f.OnlyCalled = true
	}
	lli.Must(t, func() { raise.Run([]*ir.Builder{b, b.NewBuilder()}, env) })
	lli.Each(t, b, func(*ir.Builder, *ir.Func) {})
	return b.Print()
}

var spelledOut = strings.NewReplacer("G*", "ptr addrspace(1)", "L*", "ptr addrspace(3)", "A*", "ptr addrspace(4)",
	"IMAGE3", `target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0)`, "DEPTH", `target("spirv.Image", void, 1, 1, 1, 0, 0, 0, 2)`,
	"PIPE", `target("spirv.Pipe", 0)`, "QUEUE", `target("spirv.Queue")`)

// caller is a module that calls a friendly function. An argument without a value is a parameter.
func caller(result, name string, args ...string) string {
	var types, params []string
	for i, arg := range args {
		t, value, isConstant := strings.Cut(arg, "=")
		if !isConstant {
			value = fmt.Sprint("%a", i)
			params = append(params, t+" "+value)
		}
		types, args[i] = append(types, t), t+" "+value
	}
	call, end := "", "void"
	if result != "void" {
		call, end = "%r = ", result+" %r"
	}
	return spelledOut.Replace(fmt.Sprintf("declare %[1]s @__spirv_%[2]s(%[3]s)\ndefine %[1]s @f(%[4]s) {\n%[5]scall %[1]s @__spirv_%[2]s(%[6]s)\nret %[7]s\n}\n",
		result, name, strings.Join(types, ", "), strings.Join(params, ", "), call, strings.Join(args, ", "), end))
}

// The header's round trip covers what OpenCL C compiles to. These are what only other producers write, and OpenCL C 1.2.
func TestCalls(t *testing.T) {
	for _, c := range []struct {
		env    raise.Env
		source string
		want   []string
	}{
		{raise.CL12, caller("void", "ControlBarrier", "i32=2", "i32=2", "i32=2576"), []string{"@_Z7barrierj(i32 6)", "convergent"}},
		{raise.CL12, caller("void", "ControlBarrier", "i32=3", "i32=3", "i32=272"), []string{"@_Z17sub_group_barrierj(i32 1)"}},
		{raise.CL20, caller("void", "MemoryBarrier", "i32=0", "i32=516"), []string{"fencej12memory_order12memory_scope(i32 2, i32 3, i32 3)"}},
		{raise.CL12, caller("i32", "AtomicCompareExchange", "L*", "i32=2", "i32=0", "i32=0", "i32=7", "i32=8"),
			[]string{"@_Z14atomic_cmpxchgPU3AS3Viii(L* %a0, i32 8, i32 7)"}},
		{raise.CL12, caller("double", "AtomicLoad", "G*", "i32=1", "i32=0"), []string{"@_Z8atom_addPU3AS1Vll(G* %a0, i64 0)", "to double"}},
		{raise.CL12, caller("void", "AtomicStore", "G*", "i32=1", "i32=0", "float"), []string{"@_Z11atomic_xchgPU3AS1Vff(G* %a0, float %a3)"}},
		{raise.CL12, caller("i32", "AtomicUMax", "A*", "i32=1", "i32=16", "i32"), []string{"explicitPU3AS4VU7_Atomicjj", "i32 %a3, i32 5, i32 2)"}},
		{raise.CL20, caller("i64", "AtomicIDecrement", "G*", "i32=3", "i32=2"), []string{"fetch_sub_explicit", "i64 1, i32 2, i32 4)"}},
		{raise.CL20, caller("i32", "BuiltInGlobalSize", "i32"), []string{"i64 @_Z15get_global_sizej(i32 %a0)", "trunc i64"}},
		{raise.CL20, caller("i8", "SatConvertUToS_Rchar", "i32"), []string{"@_Z16convert_char_satj("}},
		{raise.CL20, caller("<4 x i32>", "ImageRead_Rint4", "IMAGE3", "<3 x i32>", "i32=8192"), []string{"@f(G* %a0", "read_imageui14ocl_image3d_roDv4_i("}},
		{raise.CL20, caller("void", "ImageWrite", "DEPTH", "<4 x i32>", "<4 x float>", "i32=16386", "i32=0"),
			[]string{"write_imagef26ocl_image2d_array_depth_rwDv4_if("}},
		{raise.CL20, caller("i32", "GetNumPipePackets", "PIPE", "i32=4", "i32=4"), []string{"@__get_pipe_num_packets_ro(G* %a0, i32 4, i32 4)"}},
		{raise.CL20, caller("i32", "EnqueueKernel", "QUEUE", "i32=1", "{i32, [9 x i64]}", "i32=0", "A*=null", "A*=null", "ptr", "A*", "i32=8", "i32=8", "i32=12"),
			[]string{"store i64 12", "@__enqueue_kernel_varargs(ptr %a0, i32 1, ptr %", "A* %a7, i32 1, ptr %"}},
		{raise.CL20, caller("i64", "SUDotAccSatKHR_Rlong", "i32", "i32", "i64", "i32=0"), []string{"sext <4 x i8>", "zext <4 x i8>", "@llvm.sadd.sat.i64("}},
		// These have no name in OpenCL C, or do not fit their instruction.
		{raise.CL20, caller("void", "ControlBarrier", "i32", "i32=2", "i32=0"), []string{"call void @__spirv_ControlBarrier(", "declare void @__spirv_"}},
		{raise.CL20, caller("i32", "AtomicIAdd", "G*", "i32=1", "i32=0", "i64"), []string{"call i32 @__spirv_AtomicIAdd("}},
		// This would call itself.
		{raise.CL20, strings.ReplaceAll(caller("i32", "ocl_clz", "i32"), "@f", "@_Z3clzi"), []string{"call i32 @__spirv_ocl_clz("}},
	} {
		got := raised(t, `target triple = "spir64"`+"\n"+c.source, c.env)
		for _, want := range c.want {
			if !strings.Contains(got, spelledOut.Replace(want)) {
				t.Errorf("no %q in\n%s", want, got)
			}
		}
		if !strings.Contains(c.want[0], "__spirv_") && strings.Contains(got, "spirv") {
			t.Errorf("something is left of SPIR-V in\n%s", got)
		}
	}
}

func TestHandlesBecomePointersEverywhere(t *testing.T) {
	got := raised(t, `%block = type { i32, target("spirv.Queue"), [2 x target("spirv.Event")] }
		@g = global %block { i32 1, target("spirv.Queue") zeroinitializer, [2 x target("spirv.Event")] undef }
		@second = global ptr getelementptr ([2 x target("spirv.Event")], ptr @g, i64 0, i64 1)
		declare target("spirv.Sampler") @pick(ptr byval({target("spirv.Sampler")}))
		define target("spirv.Sampler") @f(ptr %callee) {
			%a = alloca {target("spirv.Sampler")}
			%field = getelementptr {target("spirv.Sampler")}, ptr %a, i64 0, i32 0
			store target("spirv.Sampler") zeroinitializer, ptr %field
			%b = load %block, ptr @g
			%q = extractvalue %block %b, 1
			call void %callee(ptr byval({target("spirv.Sampler")}) %a, target("spirv.Queue") %q)
			%s = call target("spirv.Sampler") @pick(ptr byval({target("spirv.Sampler")}) %a)
			ret target("spirv.Sampler") %s
		}`, raise.CL20)
	if strings.Contains(got, "target(") || !strings.Contains(got, "store ptr addrspace(2) null") {
		t.Errorf("handles are left in\n%s", got)
	}
	lli.Verify(t, []byte(got), 22)
}

// The builtins here print their arguments, and the compare-exchange finds 9.
func TestScopesAndSemanticsThatAreNoConstants(t *testing.T) {
	const (
		exchange = "_Z39atomic_compare_exchange_strong_explicitPU3AS4VU7_AtomiciPU3AS4ii12memory_orderS4_12memory_scope"
		fence    = "_Z22atomic_work_item_fencej12memory_order12memory_scope"
	)
	source := `declare void @__spirv_MemoryBarrier(i32, i32)
		declare i32 @__spirv_AtomicCompareExchange(ptr, i32, i32, i32, i32, i32)
		define i32 @f(i32 %scope, i32 %semantics) {
			call void @__spirv_MemoryBarrier(i32 %scope, i32 %semantics)
			%found = call i32 @__spirv_AtomicCompareExchange(ptr null, i32 %scope, i32 %semantics, i32 2, i32 6, i32 7)
			ret i32 %found
		}`
	var module strings.Builder
	for line := range strings.Lines(raised(t, source, raise.CL20)) {
		if !strings.HasPrefix(line, "declare") {
			module.WriteString(strings.ReplaceAll(line, "spir_func ", ""))
		}
	}
	module.WriteString(`declare i32 @printf(ptr, ...)
		@three = constant [11 x i8] c"%d %d %d, \00"
		define void @` + fence + `(i32 %flags, i32 %order, i32 %scope) {
			call i32 (ptr, ...) @printf(ptr @three, i32 %flags, i32 %order, i32 %scope)
			ret void
		}
		define i1 @` + exchange + `(ptr addrspace(4) %p, ptr addrspace(4) %expected, i32 %desired, i32 %yes, i32 %no, i32 %scope) {
			%old = load i32, ptr addrspace(4) %expected
			store i32 9, ptr addrspace(4) %expected
			call i32 (ptr, ...) @printf(ptr @three, i32 %old, i32 %desired, i32 %no)
			ret i1 false
		}
		define i32 @main() {
			call i32 @f(i32 0, i32 2064)
			call i32 @f(i32 1, i32 520)
			call i32 @f(i32 2, i32 260)
			call i32 @f(i32 3, i32 770)
			%found = call i32 @f(i32 4, i32 0)
			%status = sub i32 %found, 9
			ret i32 %status
		}`)
	if got, want := lli.Run(t, module.String()), "4 5 3, 7 6 2, 2 4 2, 7 6 2, 1 3 1, 7 6 2, 3 2 4, 7 6 2, 0 0 0, 7 6 2, "; got != want {
		t.Errorf("the builtins get %q, want %q", got, want)
	}
}
