package mem2reg_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/pass/mem2reg"
	"github.com/llspv/llspv/internal/test/lli"
)

// promoteAndRun checks that main prints the same afterwards, and returns the promoted module.
func promoteAndRun(t *testing.T, functions string, calls int) string {
	module := "target triple = \"spirv64\"\n@format = constant [4 x i8] c\"%d \\00\"\ndeclare i32 @printf(ptr, ...)\n" + functions + "define i32 @main() {\n"
	for i := range calls {
		module += fmt.Sprintf("%%r%d = call i32 @f%[1]d(i32 3)\ncall i32 (ptr, ...) @printf(ptr @format, i32 %%r%[1]d)\n", i)
	}
	module += "ret i32 0\n}\n"
	b := lli.Read(t, module)
	lli.Each(t, b, mem2reg.Promote)
	printed := b.Print()
	if before, after := lli.Run(t, module, "-O0"), lli.Run(t, printed, "-O0"); before != after || len(strings.Fields(before)) != calls {
		t.Fatalf("the results were %q, and are %q", before, after)
	}
	return printed
}

func TestAChainOfAddressesTakesOneRound(t *testing.T) {
	const links = 100
	var text strings.Builder
	text.WriteString("define i32 @f0(i32 %x) {\n%a0 = alloca i32\n")
	for i := range links {
		fmt.Fprintf(&text, "%%a%d = alloca ptr\nstore ptr %%a%d, ptr %%a%[1]d\n", i+1, i)
	}
	fmt.Fprintf(&text, "%%l0 = getelementptr i8, ptr %%a%d, i32 0\n", links)
	for i := range links {
		fmt.Fprintf(&text, "%%l%d = load ptr, ptr %%l%d\n", i+1, i)
	}
	fmt.Fprintf(&text, "store i32 %%x, ptr %%l%d\n%%r = load i32, ptr %%a0\nret i32 %%r\n}\n", links)
	if printed := promoteAndRun(t, text.String(), 1); strings.Contains(printed, "alloca") {
		t.Errorf("a variable is left in %s", printed)
	}
}

// Variables of level 0 hold numbers, and those of each higher level an address of the level below.
func TestRandomMovesOfAddresses(t *testing.T) {
	const functions, levels, each = 200, 4, 3
	var text strings.Builder
	text.WriteString("define void @move(ptr %to, ptr %from) {\n%v = load ptr, ptr %from\nstore ptr %v, ptr %to\nret void\n}\n")
	for seed := range uint64(functions) {
		random, names := rand.New(rand.NewPCG(seed, 0)), 0
		let := func(format string, args ...any) string {
			names++
			fmt.Fprintf(&text, "%%v%d = %s\n", names, fmt.Sprintf(format, args...))
			return fmt.Sprintf("%%v%d", names)
		}
		var address func(level int) string
		address = func(level int) string {
			if level < levels-1 && random.IntN(2) == 0 {
				return let("load ptr, ptr %s", address(level+1))
			}
			return fmt.Sprintf("%%a%d_%d", level, random.IntN(each))
		}
		fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\n", seed)
		for i := range each {
			fmt.Fprintf(&text, "%%a0_%d = alloca i32\nstore i32 %[1]d, ptr %%a0_%[1]d\n", i)
			for level := 1; level < levels; level++ {
				fmt.Fprintf(&text, "%%a%d_%d = alloca ptr\nstore ptr %%a%d_%[2]d, ptr %%a%[1]d_%[2]d\n", level, i, level-1)
			}
		}
		text.WriteString("br label %start\nstart:\nbr label %loop\nloop:\n%round = phi i1 [true, %start], [false, %loop]\n")
		for step := range 2 + seed%6 {
			switch level := 1 + random.IntN(levels-1); random.IntN(10) {
			case 0, 1:
				fmt.Fprintf(&text, "store ptr %s, ptr %s\n", address(level-1), address(level))
			case 2:
				fmt.Fprintf(&text, "call void @move(ptr %s, ptr %s)\n", address(level), address(level))
			case 3:
				fmt.Fprintf(&text, "call void @llvm.memmove(ptr %s, ptr %s, i64 8, i1 false)\n", address(level), address(level))
			case 4:
				fmt.Fprintf(&text, "store {ptr} %s, ptr %s\n", let("load {ptr}, ptr %s", address(level)), address(level))
			default:
				fmt.Fprintf(&text, "store i32 %s, ptr %s\n", let("add i32 %s, %d", let("load i32, ptr %s", address(0)), 4<<step), address(0))
			}
		}
		text.WriteString("br i1 %round, label %loop, label %end\nend:\n")
		sum := "%x"
		for i := range each {
			sum = let("add i32 %s, %s", let("mul i32 %s, 1001", sum), let("load i32, ptr %%a0_%d", i))
		}
		fmt.Fprintf(&text, "ret i32 %s\n}\n", sum)
	}
	promoteAndRun(t, text.String(), functions)
}

func TestVariablesOfALongLadderStayInMemory(t *testing.T) {
	const steps = 400
	var text strings.Builder
	text.WriteString("define i32 @f0(i32 %x) {\n%sum = alloca i32\nstore i32 0, ptr %sum\n")
	for i := range steps {
		fmt.Fprintf(&text, "%%a%d = alloca i32\nstore i32 1, ptr %%a%[1]d\n", i)
	}
	text.WriteString("br label %step0\n")
	for i := range steps {
		fmt.Fprintf(&text, "step%[1]d:\nstore i32 %[2]d, ptr %%a%[1]d\n%%c%[1]d = icmp eq i32 %%x, %[3]d\nbr i1 %%c%[1]d, label %%undo%[1]d, label %%step%[2]d\n"+
			"undo%[1]d:\n%%v%[1]d = load i32, ptr %%a%[1]d\n%%s%[1]d = load i32, ptr %%sum\n%%t%[1]d = add i32 %%s%[1]d, %%v%[1]d\n"+
			"store i32 %%t%[1]d, ptr %%sum\nbr label %%undo%[2]d\n", i, i+1, steps-i)
	}
	fmt.Fprintf(&text, "step%d:\nbr label %%undo%[1]d\nundo%[1]d:\n%%r = load i32, ptr %%sum\nret i32 %%r\n}\n", steps)
	if left := strings.Count(promoteAndRun(t, text.String(), 1), "alloca"); left == 0 || left >= steps {
		t.Errorf("%d variables are left", left)
	}
}
