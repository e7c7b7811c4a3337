package logical_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// In the IR of these tests H is a buffer's handle, P a pointer into it, and bind(binding, count, index) makes one.
var shorthand = strings.NewReplacer(
	" bind(", ` call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, `,
	" element(", ` call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x i32], 12, 1) `,
	"H", `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`, "P", "ptr addrspace(11)")

const pointerGlobals = `
@old = internal global i32 111
@new = internal global i32 222
@table = internal global [4 x i32] [i32 1, i32 2, i32 4, i32 8]
@alias = internal alias i32, ptr @new
@pointers = internal constant [2 x ptr] [ptr @old, ptr getelementptr (i32, ptr @table, i32 3)]
@numbers = internal global {i8, [2 x i64]} {i8 1, [2 x i64] [i64 0, i64 add (i64 ptrtoint (ptr @table to i64), i64 8)]}
@ring = internal global [2 x ptr] [ptr @alias, ptr @ring]
@distance = internal global i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @table, i32 -12) to i64), i64 ptrtoint (ptr @table to i64))
define internal i64 @same(i64 %n) noinline {
  ret i64 %n
}
define internal i32 @read(<2 x i32> %words) noinline {
  %n = bitcast <2 x i32> %words to i64
  %p = inttoptr i64 %n to ptr
  %x = load i32, ptr %p
  ret i32 %x
}
`

// moves overwrite the pointer to @old at %slot with the one to @new at %source. Both are element 1 of an array of 600.
var moves = map[string]string{
	"words": `%a = load i32, ptr %source
		store i32 %a, ptr %slot
		%from.high = getelementptr i8, ptr %source, i32 4
		%to.high = getelementptr i8, ptr %slot, i32 4
		%b = load i32, ptr %from.high
		store i32 %b, ptr %to.high`,
	"halves":      "%a = load <4 x i16>, ptr %source\n store <4 x i16> %a, ptr %slot",
	"array":       "%a = load [2 x i64], ptr %source\n store [2 x i64] %a, ptr %slot",
	"vector":      "%a = load <2 x ptr>, ptr %source\n store <2 x ptr> %a, ptr %slot",
	"wide":        "%a = load i128, ptr %source, align 8\n store i128 %a, ptr %slot, align 8",
	"long copy":   "call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %from, i32 4800, i1 false)",
	"any length":  "%n = mul i32 %one, 16\n call void @llvm.memmove(ptr %to, ptr %from, i32 %n, i1 false)",
	"cmpxchg":     "%a = load ptr, ptr %source\n cmpxchg ptr %slot, ptr @old, ptr %a monotonic monotonic",
	"its result":  "%a = cmpxchg ptr %source, ptr null, ptr null monotonic monotonic\n %b = extractvalue {ptr, i1} %a, 0\n store ptr %b, ptr %slot",
	"exchange":    "%a = atomicrmw xchg ptr %source, ptr null monotonic\n atomicrmw xchg ptr %slot, ptr %a monotonic",
	"call":        "%a = load i64, ptr %source\n %b = call i64 @same(i64 %a)\n store i64 %b, ptr %slot",
	"intrinsic":   "%a = load i64, ptr %source\n %b = call i64 @llvm.umax(i64 %a, i64 1)\n store i64 %b, ptr %slot",
	"initializer": "%a = load ptr, ptr @ring\n store ptr %a, ptr %slot",
	"difference": `%a = load i64, ptr %source
		%b = load i64, ptr %slot
		%c = sub i64 %a, %b
		atomicrmw add ptr %slot, i64 %c monotonic`,
}

// choiceAmong makes %p a pointer to variable 10 of twelve, each of which holds its number times 100.
func choiceAmong(declare func(i int) (global, local string), pointer, name string) (globals, body string) {
	body = fmt.Sprintf("%%p0 = getelementptr i8, %s %s0, i32 0\n", pointer, name)
	for i := range 12 {
		global, local := declare(i)
		globals, body = globals+global+"\n", local+"\n"+body
		body += fmt.Sprintf("%%c%d = icmp eq i32 %%one, %d\n%%p%d = select i1 %%c%[1]d, %[4]s %[5]s%[1]d, %[4]s %%p%[1]d\n", i, i-9, i+1, pointer, name)
	}
	return globals, body + fmt.Sprintf("%%x = load i32, %s %%p12\n%%y = add i32 %%x, 5\nstore i32 %%y, %[1]s %%p12\n", pointer) +
		fmt.Sprintf("%%a = load i32, %s %s10\n%%b = load i32, %[1]s %[2]s11\n%%r = add i32 %%a, %%b", pointer, name)
}

type pointerCase struct {
	name, body string // the body makes %r of %one
	want       int
}

func pointerCases() (globals string, cases []pointerCase) {
	for _, name := range slices.Sorted(maps.Keys(moves)) {
		cases = append(cases, pointerCase{name, `%from = alloca [600 x ptr]
			%to = alloca [600 x ptr]
			%source = getelementptr ptr, ptr %from, i32 %one
			%slot = getelementptr ptr, ptr %to, i32 %one
			store ptr @new, ptr %source
			store ptr @old, ptr %slot
			` + moves[name] + "\n%p = load ptr, ptr %slot\n%r = load i32, ptr %p", 222})
	}
	statics, amongStatics := choiceAmong(func(i int) (string, string) {
		return fmt.Sprintf("@s%d = internal global {i32, i8} {i32 %d, i8 1}", i, 100*i), ""
	}, "ptr", "@s")
	shared, amongShared := choiceAmong(func(i int) (string, string) {
		return fmt.Sprintf("@g%d = internal addrspace(3) global i32 undef", i), fmt.Sprintf("store i32 %d, ptr addrspace(3) @g%d", 100*i, i)
	}, "ptr addrspace(3)", "@g")
	_, amongLocals := choiceAmong(func(i int) (string, string) {
		return "", fmt.Sprintf("%%v%d = alloca [%d x i16], align 4\nstore i32 %d, ptr %%v%[1]d", i, 2+i, 100*i)
	}, "ptr", "%v")
	_, amongBuffers := choiceAmong(func(i int) (string, string) {
		return "", fmt.Sprintf("%%h%d = bind(i32 1, i32 %d, i32 0, ptr null)\n%%e%[1]d = element(%%h%[1]d, i32 %[3]d)", i, 2+i, i/11)
	}, "P", "%e")
	return pointerGlobals + statics + shared, append(cases,
		pointerCase{"merged statics", amongStatics, 2105}, pointerCase{"merged shared", amongShared, 2105}, pointerCase{"merged locals", amongLocals, 2105},
		pointerCase{"many buffers", amongBuffers, 35},
		pointerCase{"table of pointers", "%at = getelementptr ptr, ptr @pointers, i32 %one\n%p = load ptr, ptr %at\n%r = load i32, ptr %p", 8},
		pointerCase{"table of numbers", `%at = getelementptr {i8, [2 x i64]}, ptr @numbers, i32 0, i32 1, i32 %one
			%n = load i64, ptr %at
			%p = inttoptr i64 %n to ptr
			%r = load i32, ptr %p`, 4},
		pointerCase{"own address", `%at = getelementptr ptr, ptr @ring, i32 %one
			%p = load ptr, ptr %at
			%same = icmp eq ptr %p, @ring
			%r = zext i1 %same to i32`, 1},
		pointerCase{"constant distance", "%d = load i64, ptr @distance\n%high = ashr i64 %d, 31\n%s = mul i64 %d, %high\n%r = trunc i64 %s to i32", 12},
		pointerCase{"local in a callee", `%v = alloca i32
			store i32 77, ptr %v
			%n = ptrtoint ptr %v to i64
			%w = bitcast i64 %n to <2 x i32>
			%r = call i32 @read(<2 x i32> %w)`, 77},
		pointerCase{"below the start", `%back = sub i32 0, %one
			%p = getelementptr i32, ptr @table, i32 %back
			%below = icmp ult ptr %p, @table
			%signed = icmp slt ptr %p, @table
			%n = ptrtoint ptr %p to i64
			%d = sub i64 %n, ptrtoint (ptr @table to i64)
			%exact = icmp eq i64 %d, -4
			%again = add i64 %n, 12
			%q = inttoptr i64 %again to ptr
			%x = load i32, ptr %q
			%both = and i1 %below, %signed
			%all = and i1 %both, %exact
			%r = select i1 %all, i32 %x, i32 0`, 4},
		pointerCase{"handles in a long copy", `%from = alloca [200 x H]
			%to = alloca [200 x H]
			%source = getelementptr H, ptr %from, i32 %one
			%slot = getelementptr H, ptr %to, i32 %one
			%first = bind(i32 0, i32 1, i32 0, ptr null)
			%second = bind(i32 1, i32 2, i32 %one, ptr null)
			store H %second, ptr %source
			store H %first, ptr %slot
			call void @llvm.memcpy(ptr align 8 %to, ptr align 8 %from, i32 1600, i1 false)
			%h = load H, ptr %slot
			%p = element(%h, i32 0)
			%r = load i32, P %p`, 30},
		pointerCase{"atomics of two widths", `%v = alloca [2 x i64]
			%p = getelementptr i64, ptr %v, i32 %one
			store atomic i64 -1, ptr %p monotonic, align 8
			atomicrmw add ptr %p, i64 8 monotonic
			%r = atomicrmw xchg ptr %p, i32 0 monotonic`, 7},
		pointerCase{"no bytes", "%v = alloca {{}, [0 x i32]}\n%x = load volatile {{}, [0 x i32]}, ptr %v\nstore {{}, [0 x i32]} %x, ptr @old\n%r = load i32, ptr @old", 111})
}

// pointerShader has a function for each case, and writes their results after the 1 in its buffer.
func pointerShader(globals string, cases ...pointerCase) []byte {
	calls := "%h = bind(i32 0, i32 1, i32 0, ptr null)\n%p = element(%h, i32 0)\n%one = load i32, P %p\n"
	for i, c := range cases {
		globals += fmt.Sprintf("define internal i32 @case%d(i32 %%one) noinline {\n%s\nret i32 %%r\n}\n", i, c.body)
		calls += fmt.Sprintf("%%r%d = call i32 @case%[1]d(i32 %%one)\n%%p%[1]d = element(%%h, i32 %d)\nstore i32 %%r%[1]d, P %%p%[1]d\n", i, i+1)
	}
	return []byte(shorthand.Replace(globals + `define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {` + "\n" + calls + "ret void\n}\n"))
}

func TestPointersKeepTheirIdentity(t *testing.T) {
	globals, cases := pointerCases()
	module, err := llspv.Compile(context.Background(), pointerShader(globals, cases...), llspv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, module, "--target-env", "vulkan1.3")
	args := []string{testtool.TempFile(t, "pointers.spv", module), "storage=1" + strings.Repeat(",0", len(cases)), "storage=10,20"}
	for range 12 {
		args = append(args, "+storage=30")
	}
	results := strings.Fields(testtool.Run(t, testtool.VulkanHost(t), args...))
	for i, c := range cases {
		if results[i+1] != fmt.Sprint(c.want) {
			t.Errorf("%s gives %s, want %d", c.name, results[i+1], c.want)
		}
	}
}

func TestPointersFromNumbersAreRefused(t *testing.T) {
	const cast, wide = "\n%p = inttoptr i64 %n to ptr", "%m = zext i32 %one to i64\n"
	const slot = "%v = alloca [2 x ptr]\n%slot = getelementptr ptr, ptr %v, i32 %one\nstore ptr @old, ptr %slot\n"
	for _, made := range []string{"%n = zext i32 %one to i64" + cast,
		wide + "%c = icmp eq i32 %one, 1\n%n = select i1 %c, i64 %m, i64 ptrtoint (ptr @old to i64)" + cast,
		wide + slot + "store i64 %m, ptr %slot\n%p = load ptr, ptr %slot",
		slot + "%h = bind(i32 0, i32 1, i32 0, ptr null)\n%e = element(%h, i32 0)\ncall void @llvm.memcpy(ptr %slot, P %e, i32 8, i1 false)\n%p = load ptr, ptr %slot"} {
		source := pointerShader(pointerGlobals, pointerCase{body: made + "\n%r = load i32, ptr %p"})
		if _, err := llspv.Compile(context.Background(), source, llspv.Options{}); err == nil || !strings.Contains(err.Error(), "a number") {
			t.Errorf("%s\ngives the error %v", made, err)
		}
	}
}

// TestManyChoicesCostLittle has a pointer that may be any of more and more variables, and is stored through at each step.
func TestManyChoicesCostLittle(t *testing.T) {
	size := func(count int) int {
		var body strings.Builder
		body.WriteString("%c = icmp eq i32 %one, 1\n%p0 = alloca i32\n")
		for i := range count {
			fmt.Fprintf(&body, "%%v%d = alloca i32\n%%p%d = select i1 %%c, ptr %%p%[1]d, ptr %%v%[1]d\nstore i32 %%one, ptr %%p%[2]d\n", i, i+1)
		}
		module, err := llspv.Compile(context.Background(), pointerShader("", pointerCase{body: body.String() + "%r = load i32, ptr %p0"}), llspv.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return len(module)
	}
	if small, large := size(100), size(1000); large > 12*small {
		t.Errorf("the module grows from %d bytes to %d", small, large)
	}
}
