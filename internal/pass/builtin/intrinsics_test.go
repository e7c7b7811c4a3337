package builtin_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/llspv/llspv"
)

// intrinsicRow finds the llvm.spv intrinsics that have no name in Go. Those that have one are about buffers, and scripts run them.
var intrinsicRow = regexp.MustCompile(`(?m)^\t\{"spv\.([^"]+)", "([^"]+)"`)

const library = "spirv1.6-unknown-vulkan1.3-library"

// TestIntrinsics lists what each llvm.spv intrinsic becomes in a shader and, where that differs, in a kernel.
func TestIntrinsics(t *testing.T) {
	table, err := os.ReadFile("../../ir/intrinsic_table.go")
	rows := intrinsicRow.FindAllStringSubmatch(string(table), -1)
	if err != nil || len(rows) < 100 {
		t.Fatalf("the table has %d rows: %v", len(rows), err)
	}
	var list strings.Builder
	for _, row := range rows {
		name, signature := row[1], row[2]
		switch family, _, _ := strings.Cut(name, "."); family {
		case "named", "generic": // their operands are constants and address spaces
			continue
		case "resource":
			fmt.Fprintf(&list, "%s: %s\n", name, formulaFor(t, textureCaller(name, signature), library))
			continue
		}
		for _, bound := range boundTypes(name, signature) {
			module := intrinsicCaller(name, signature, bound)
			shader, kernel := formulaFor(t, module, library), formulaFor(t, module, "spirv64")
			fmt.Fprintf(&list, "%s: %s\n", strings.TrimSpace(name+" "+bound), shader)
			if kernel != shader {
				fmt.Fprintf(&list, "    in a kernel: %s\n", kernel)
			}
		}
	}
	checkGolden(t, "hlsl.txt", list.String())
}

// boundTypes are samples of a signature's type T.
func boundTypes(name, signature string) []string {
	lanes := 0
	switch {
	case strings.Contains(name, "half2x16") || strings.HasSuffix(name, "dot") || name == "all" || name == "any":
		lanes = 2
	case strings.HasPrefix(name, "pack."):
		lanes = 4
	case strings.ContainsAny(signature, "Ve"):
		lanes = 3
	}
	var types []string
	for _, kind := range [][2]string{{"FN", "float"}, {"IN", "i32"}} {
		if strings.ContainsAny(signature, kind[0]) && lanes == 0 {
			types = append(types, kind[1])
		} else if strings.ContainsAny(signature, kind[0]) {
			types = append(types, fmt.Sprintf("<%d x %s>", lanes, kind[1]))
		}
	}
	if types == nil {
		return []string{""}
	}
	return types
}

func intrinsicCaller(name, signature, bound string) string {
	lane := strings.TrimSuffix(bound[strings.LastIndex(bound, " ")+1:], ">")
	types := map[rune]string{'F': bound, 'I': bound, 'N': bound, 'e': lane, 'B': "i1", 'b': "i1", 'W': "i32", 'w': "i32", 'i': "i32",
		'f': "float", 'x': "<4 x i32>", 'v': "void"}
	var params, args []string
	for _, letter := range strings.ReplaceAll(signature[strings.Index(signature, ":")+1:], "V", "") {
		if letter == 'p' {
			args = append(args, "ptr addrspace(3) @shared")
			continue
		}
		param := fmt.Sprint(types[letter], " %p", len(params))
		params, args = append(params, param), append(args, param)
	}
	result := types[rune(strings.TrimPrefix(signature, "V")[0])]
	return "@shared = internal addrspace(3) global " + cmp.Or(bound, "i32") + " poison\n" + function(result, params, "", name, args)
}

// textureCaller works on a texture of two dimensions, or of three where the name asks for them. An offset is {1, 2}.
func textureCaller(name, signature string) string {
	dimension, multisampled, result := 1, strings.Count(name, ".ms"), "<4 x float>"
	switch {
	case strings.Contains(name, "getdimensions"):
		axes := len(name) - strings.LastIndex(name, ".") - 1
		dimension, result = axes-1, fmt.Sprintf("<%d x i32>", axes+multisampled+strings.Count(name, "levels"))
		result = strings.Replace(result, "<1 x i32>", "i32", 1)
	case strings.Contains(name, "samplecmp") || strings.Contains(name, "calculate"):
		result = "float"
	}
	arrayed := 0
	if multisampled == 1 && dimension == 2 {
		dimension, arrayed = 1, 1
	}
	handles := []string{fmt.Sprintf(`target("spirv.Image", float, %d, 2, %d, %d, 1, 0)`, dimension, arrayed, multisampled), `target("spirv.Sampler")`}
	var params, args []string
	var before string
	for i, letter := range signature[2:] {
		switch {
		case letter == 'h':
			before += fmt.Sprintf("%%h%d = call %s @llvm.spv.resource.handlefrombinding(i32 0, i32 %[1]d, i32 1, i32 0, ptr null)\n", i, handles[i])
			args = append(args, fmt.Sprint(handles[i], " %h", i))
		case letter == 'x' && i > 1:
			args = append(args, "<2 x i32> <i32 1, i32 2>")
		case letter == 'w' && strings.Contains(name, "gather"):
			args = append(args, "i32 3")
		default:
			param := fmt.Sprint(map[rune]string{'x': "<2 x i32>", 'y': "<2 x float>", 'f': "float", 'w': "i32"}[letter], " %p", i)
			params, args = append(params, param), append(args, param)
		}
	}
	return function(result, params, before, name, args)
}

// function returns what an intrinsic gives.
func function(result string, params []string, before, intrinsic string, args []string) string {
	call := fmt.Sprintf("call %s @llvm.spv.%s(%s)\nret %[1]s", result, intrinsic, strings.Join(args, ", "))
	if result != "void" {
		call = "%r = " + call + " %r"
	}
	return fmt.Sprintf("define %s @f(%s) convergent \"hlsl.numthreads\"=\"5,6,7\" {\n%s%s\n}", result, strings.Join(params, ", "), before, call)
}

func formulaFor(t *testing.T, module, triple string) string {
	listing, err := llspv.Compile(t.Context(), []byte(module), llspv.Options{Triple: triple, Flags: []string{"--strip", "--spirv-tools-dis"}})
	var failure *llspv.Error
	if errors.As(err, &failure) && failure.Kind == llspv.Unsupported {
		return "refused"
	} else if err != nil {
		t.Fatalf("%v\n%s", err, module)
	}
	return strings.Join(formulasOf(string(listing)), " and ")
}
