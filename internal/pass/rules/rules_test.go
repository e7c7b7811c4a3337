package rules_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// spelledOut has the short names of calls.txt.
var spelledOut = strings.NewReplacer(
	"image2d_array", `target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)`, "image2d_ms", `target("spirv.Image", void, 1, 0, 0, 1, 0, 0, 0)`,
	"image2d", `target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)`, "image3d", `target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0)`,
	"imagebuffer", `target("spirv.Image", void, 5, 0, 0, 0, 0, 0, 0)`, "sampled2d", `target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0)`,
	"readpipe", `target("spirv.Pipe", 0)`, "writepipe", `target("spirv.Pipe", 1)`, "event", `target("spirv.Event")`,
	"reservation", `target("spirv.ReserveId")`, "matrixA", `target("spirv.CooperativeMatrixKHR", float, 3, 8, 4, 0)`,
	"matrixB", `target("spirv.CooperativeMatrixKHR", float, 3, 4, 8, 1)`, "matrixC", `target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)`,
	"global", "ptr addrspace(1)", "constant", "ptr addrspace(2)", "local", "ptr addrspace(3)", "generic", "ptr addrspace(4)")

var (
	line     = regexp.MustCompile(`(?m)^([^#\n].*?) (\w+)\((.*)\)(?:: (.*))?$`)
	hasValue = regexp.MustCompile(` -?\d+$`)
)

// caller is a function that makes the call on its third line, with a parameter for each operand that has no value.
func caller(result, name, operands string, number int) string {
	var params, types, args []string
	for i, operand := range strings.FieldsFunc(operands, func(r rune) bool { return r == ';' }) {
		operand = spelledOut.Replace(strings.TrimSpace(operand))
		types = append(types, hasValue.ReplaceAllString(operand, ""))
		if !hasValue.MatchString(operand) {
			operand += fmt.Sprint(" %a", i)
			params = append(params, operand)
		}
		args = append(args, operand)
	}
	if !strings.HasPrefix(name, "_Z") {
		name = fmt.Sprint("__spirv_", name, ".", number)
	}
	return fmt.Sprintf("declare %s @%s(%s)\ndefine void @f%d(%s) {\n  call %[1]s @%[2]s(%[6]s)\n  ret void\n}\n",
		spelledOut.Replace(result), name, strings.Join(types, ", "), number, strings.Join(params, ", "), strings.Join(args, ", "))
}

func TestCalls(t *testing.T) {
	text, err := os.ReadFile("testdata/calls.txt")
	if err != nil {
		t.Fatal(err)
	}
	options := llspv.Options{Triple: "spirv64v1.6", Extensions: []string{"all"}}
	var accepted strings.Builder
	for i, match := range line.FindAllStringSubmatch(string(text), -1) {
		input, broken := caller(match[1], match[2], match[3], i), match[4]
		if broken == "" {
			accepted.WriteString(input)
			continue
		}
		_, err := llspv.Compile(t.Context(), []byte(input), options)
		var failure *llspv.Error
		if !errors.As(err, &failure) || failure.Line != 3 || !strings.Contains(failure.Message, broken) {
			t.Errorf("%s\n\tgave %v", match[0], err)
		}
	}
	module, err := llspv.Compile(t.Context(), []byte(accepted.String()), options)
	if err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, module)
}
