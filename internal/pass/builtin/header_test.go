package builtin_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/test/testtool"
)

const clang = "clang-22"

var (
	imported       = regexp.MustCompile(`"(_Z|printf)[^"]*" Import`)
	declared       = regexp.MustCompile(`(?m)^declare .*@(_Z\w+)`)
	motionType     = regexp.MustCompile(`(%\w+) = OpType(Avc|Vme)\w+INTEL.*`)
	levelOfWrite   = regexp.MustCompile(`(OpImageWrite %\w+ %\w+ %\w+) Lod.*`)
	extensionMacro = regexp.MustCompile(`\b(cl_(khr|ext|intel|amd|arm)_\w+|__opencl_c_\w+)`)
	declaration    = regexp.MustCompile(`-FunctionDecl .* (\w+) '([^(]+)\(([^')]*)\)`)
)

// headerOptions turn on all that clang's OpenCL C header tests for.
func headerOptions(t *testing.T) []string {
	include := filepath.Join(strings.TrimSpace(testtool.Run(t, clang, "-print-resource-dir")), "include")
	header, err := os.ReadFile(filepath.Join(include, "opencl-c.h"))
	if err != nil {
		t.Fatal(err)
	}
	options := []string{"-cc1", "-triple", "spir64", "-x", "cl", "-cl-std=CL3.0", "-cl-ext=+all", "-w", "-I", include, "-include", "opencl-c.h"}
	for _, macro := range slices.Compact(slices.Sorted(slices.Values(extensionMacro.FindAllString(string(header), -1)))) {
		options = append(options, "-D"+macro+"=1")
	}
	return slices.Clip(options)
}

// callers is a function for each that the header declares, which calls it.
func callers(t *testing.T, options []string) []string {
	var functions []string
	for i, match := range declaration.FindAllStringSubmatch(testtool.Run(t, clang, append(options, "-ast-dump", os.DevNull)...), -1) {
		name, result := match[1], match[2]
		var params, args []string
		for j, param := range strings.Split(match[3], ", ") {
			switch arg := fmt.Sprint("a", j); {
			case param == "void" || param == "...":
			case j > 0 && strings.Contains(name, "clustered") && j == strings.Count(match[3], ","):
				args = append(args, "4u")
			default:
				params, args = append(params, param+" "+arg), append(args, arg)
			}
		}
		functions = append(functions, fmt.Sprintf("%s f%d(%s) { return %s(%s); }\n", result, i, strings.Join(params, ", "), name, strings.Join(args, ", ")))
	}
	return functions
}

func TestEveryFunctionOfTheHeader(t *testing.T) {
	options := headerOptions(t)
	functions := callers(t, options)
	if len(functions) < 14_000 {
		t.Fatalf("the header declares only %d functions", len(functions))
	}
	// spirv-val takes minutes on one module with them all.
	for some := range slices.Chunk(functions, 1000) {
		checkCallers(t, options, some)
	}
}

func checkCallers(t *testing.T, options, functions []string) {
	source := testtool.TempFile(t, "callers.cl", []byte("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"+strings.Join(functions, "")))
	input := testtool.Run(t, clang, append(options, "-emit-llvm", "-o", "-", source)...)
	checkManglings(t, input)
	checkModule(t, input, "all")
	checkModule(t, input, "all", "SPV_KHR_untyped_pointers")
}

func checkManglings(t *testing.T, input string) {
	for _, match := range declared.FindAllStringSubmatch(input, -1) {
		if name, params, _ := abi.Demangle(match[1]); abi.Mangle(name, params...) != match[1] {
			t.Errorf("%s comes back as %s", match[1], abi.Mangle(name, params...))
		}
	}
}

func checkModule(t *testing.T, input string, extensions ...string) {
	compile := func(flags ...string) []byte {
		output, err := llspv.Compile(t.Context(), []byte(input), llspv.Options{Extensions: extensions, Flags: flags})
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	if imports := imported.FindAll(compile("-filetype=asm"), -1); imports != nil {
		t.Errorf("these are left as imports: %s", imports)
	}
	module, listing := compile(), compile("--spirv-tools-dis")
	if known := withinValidator(listing); !bytes.Equal(known, listing) {
		source := testtool.TempFile(t, "module.spvasm", known)
		module = []byte(testtool.Run(t, "spirv-as", "--target-env", "spv1.6", source, "-o", "-"))
	}
	testtool.Validate(t, module)
}

// withinValidator hides two things that OpenCL's extensions define and spirv-val rejects in any
// module, so that it checks the rest: the types for motion estimation, and a write to a mipmap level.
func withinValidator(listing []byte) []byte {
	listing = motionType.ReplaceAll(listing, []byte(`$1 = OpTypeOpaque "$1"`))
	return levelOfWrite.ReplaceAll(listing, []byte("$1"))
}
