package pipeline_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

func mustLift(t *testing.T, module []byte, asText bool, workers int) []byte {
	t.Helper()
	options := pipeline.Options{VerifyEach: true, Workers: workers}
	options.Spelling = pipeline.OpenCL20
	output, failure := pipeline.Lift(t.Context(), module, asText, &options)
	if failure != nil {
		t.Fatalf("at byte %d, in %s: %s", failure.Pos, failure.Function, failure.Message)
	}
	return output
}

func TestProgramsComeBackFromSPIRV(t *testing.T) {
	const functions = 12
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			source := randomProgram(seed, functions)
			module := mustCompile(t, []byte(source), pipeline.Options{})
			bitcode := mustLift(t, module, false, 1)
			if !bytes.Equal(mustLift(t, module, false, 4), bitcode) {
				t.Error("four workers give other bytes than one")
			}
			back := mustLift(t, module, true, 1)
			lli.Verify(t, back, 16)
			lli.Verify(t, bitcode, 16, 19)
			if seed%2 == 0 {
				back = testtool.Command{Name: "llvm-dis-22", Stdin: bitcode}.Run(t)
			}
			want := lli.Run(t, source+printer(functions), "-O0")
			if got := lli.Run(t, withBuiltins(t, string(back))+printer(functions), "-O0"); got != want || len(want) < 16*functions {
				t.Errorf("the hashes are\n%s\nand were\n%s", got, want)
			}
		})
	}
}

// printer is a main that prints what each function gives for a few inputs.
func printer(functions int) string {
	text := "declare i32 @printf(ptr, ...)\n@format = constant [6 x i8] c\"%llx \\00\"\ndefine i32 @main() {\n"
	for i := range 4 * functions {
		text += fmt.Sprintf("%%r%d = call spir_func i64 @f%d(i64 %d)\ncall i32 (ptr, ...) @printf(ptr @format, i64 %%r%[1]d)\n",
			i, i%functions, int64(uint64(i/functions)*0x9E3779B97F4A7C15))
	}
	return text + "ret i32 0\n}\n"
}

var (
	builtinDeclaration = regexp.MustCompile(`(?m)^declare spir_func (.+) @(_Z\w+)\((.*?)\).*$`)
	extensions         = strings.NewReplacer(" signext", "", " zeroext", "")
)

// withBuiltins defines each builtin of OpenCL C that a module declares, by what its mangled name says.
func withBuiltins(t *testing.T, module string) string {
	return builtinDeclaration.ReplaceAllStringFunc(module, func(line string) string {
		match := builtinDeclaration.FindStringSubmatch(line)
		result, params := match[1], strings.Split(extensions.Replace(match[3]), ", ")
		for i := range params {
			params[i] += fmt.Sprint(" %a", i)
		}
		name, mangled, _ := abi.Demangle(match[2])
		args, sign := strings.Join(params, ", "), "s"
		if mangled[0].Unsigned {
			sign = "u"
		}
		call := func(intrinsic, more string) string {
			return fmt.Sprintf("call %s @llvm.%s(%s%s)", result, intrinsic, args, more)
		}
		body := map[string]string{"max": call(sign+"max", ""), "min": call(sign+"min", ""), "add_sat": call(sign+"add.sat", ""),
			"sub_sat": call(sign+"sub.sat", ""), "abs": call("abs", ", i1 false"), "clz": call("ctlz", ", i1 false"), "ctz": call("cttz", ", i1 false"),
			"popcount": call("ctpop", ""), "fabs": call("fabs", ""), "floor": call("floor", ""), "trunc": call("trunc", "")}[name]
		if to, ok := strings.CutPrefix(name, "convert_"); ok {
			to, saturates := strings.CutSuffix(to, "_sat")
			scalar, signed := abi.ScalarNamed(strings.TrimRight(to, "0123456789"))
			cast := map[bool]string{true: "fptosi", false: "fptoui"}[signed]
			switch from := mangled[0].Scalar; {
			case saturates && !from.IsStandardInt():
				body = call(cast+".sat", "")
			case saturates || !from.IsStandardInt():
			case !scalar.IsStandardInt():
				body = fmt.Sprintf("%sitofp %s to %s", sign, args, result)
			case scalar < from:
				body = fmt.Sprintf("trunc %s to %s", args, result)
			default:
				body = fmt.Sprintf("%s %s to %s", map[string]string{"s": "sext", "u": "zext"}[sign], args, result)
			}
		}
		if body == "" {
			t.Fatalf("the test has no definition of %s", match[2])
		}
		return fmt.Sprintf("define spir_func %[1]s @%s(%s) {\n%%r = %s\nret %[1]s %%r\n}", result, match[2], args, body)
	})
}
