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
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/testtool"
)

const clang = "clang-22"

var (
	imported       = regexp.MustCompile(`"(_Z|printf)[^"]*" Import`)
	declared       = regexp.MustCompile(`(?m)^declare .*@(_Z\w+)`)
	motionType     = regexp.MustCompile(`OpType(Avc|Vme)\w+INTEL.*`)
	numberedValue  = regexp.MustCompile(`%(\d+)`)
	resultNoise    = regexp.MustCompile(`^((signext|zeroext|noundef) )+| \(ptr.*\.\.\.\)$`)
	levelOfWrite   = regexp.MustCompile(`(OpImageWrite %\w+ %\w+ %\w+) Lod.*`)
	extensionMacro = regexp.MustCompile(`\b(cl_(khr|ext|intel|amd|arm)_\w+|__opencl_c_\w+)`)
	nameInFormula  = regexp.MustCompile(`\b(std\.|[A-Z][A-Za-z])\w*`)
	// The header has one name for a write to a read-only image, by mistake, and SPIR-V forgets which it was.
	needsNoHeader = regexp.MustCompile(`^llvm\.|block_write\d*14ocl_image2d_ro`)
	declaration   = regexp.MustCompile(`-FunctionDecl .* (\w+) '([^(]+)\(([^')]*)\)`)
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

// overload is a function of the header, and a caller of it.
type overload struct {
	name   string
	params []string // their types in OpenCL C
	caller string   // in IR, with the declaration
}

// overloads returns those of the header, and the IR that their callers need beside them.
func overloads(t *testing.T) (all []overload, common string) {
	options, source := headerOptions(t), []byte("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n")
	for i, match := range declaration.FindAllStringSubmatch(testtool.Run(t, clang, append(options, "-ast-dump", os.DevNull)...), -1) {
		o, result := overload{name: match[1]}, match[2]
		var params, args []string
		for j, param := range strings.Split(match[3], ", ") {
			switch arg := fmt.Sprint("a", j); {
			case param == "void" || param == "...":
			case j > 0 && strings.Contains(o.name, "clustered") && j == strings.Count(match[3], ","):
				args = append(args, "4u")
			default:
				o.params, params, args = append(o.params, param), append(params, param+" "+arg), append(args, arg)
			}
		}
		all = append(all, o)
		source = fmt.Appendf(source, "%s f%d(%s) { return %s(%s); }\n", result, i, strings.Join(params, ", "), o.name, strings.Join(args, ", "))
	}
	// Clang keeps each argument in a variable. Only its calls are taken, which leaves a fifth of the code.
	var calls []string
	declarations := map[string]string{}
	for line := range strings.Lines(string(testtool.Command{Name: clang, Args: append(options, "-emit-llvm", "-o", "-", "-"), Stdin: source}.Run(t))) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
		switch {
		case strings.Contains(line, "@llvm."):
		case strings.HasPrefix(line, "declare "):
			declarations[callee(line)] = line + "\n"
		case strings.Contains(line, "call spir_func "):
			calls = append(calls, line)
		case strings.HasPrefix(line, "target "), strings.HasPrefix(line, "!"), strings.Contains(line, " = type "):
			common += line + "\n"
		}
	}
	if len(all) < 14_000 || len(calls) != len(all) {
		t.Fatalf("the header declares %d functions, and clang writes %d calls", len(all), len(calls))
	}
	for i, call := range calls {
		all[i].caller = declarations[callee(call)] + callerOf(i, call)
	}
	return all, common
}

func callee(line string) string {
	_, rest, _ := strings.Cut(line, "@")
	name, _, _ := strings.Cut(rest, "(")
	return name
}

// callerOf defines a function that does nothing but the call, and whose parameters are its arguments that are no constants.
func callerOf(number int, call string) string {
	_, call, _ = strings.Cut(numberedValue.ReplaceAllString(call, "%v$1"), "call spir_func ")
	result, rest, _ := strings.Cut(call, " @")
	_, params, _ := strings.Cut(strings.Replace(rest, ", i32 noundef 4)", ")", 1), "(")
	result = resultNoise.ReplaceAllString(result, "")
	body := "%r = call spir_func " + call + "\nret " + result + " %r"
	if result == "void" {
		body = "call spir_func " + call + "\nret void"
	}
	return fmt.Sprintf("define spir_func %s @f%d(%s {\n%s\n}\n", result, number, params, body)
}

// TestEveryFunctionOfTheHeader wants a valid translation of each, and the one that the golden list has.
func TestEveryFunctionOfTheHeader(t *testing.T) {
	all, common := overloads(t)
	var formulas []string
	known := map[string]bool{"printf": true}
	for _, o := range all {
		known[callee(o.caller)] = true
	}
	// spirv-val takes minutes on one module with them all.
	for some := range slices.Chunk(all, 1000) {
		input := common + callersOf(some)
		checkManglings(t, input)
		formulas = append(formulas, formulasOf(checkModule(t, input, "all"))...)
		checkWayBack(t, input, known, some, formulas[len(formulas)-len(some):])
		checkModule(t, input, "all", "SPV_KHR_untyped_pointers")
	}
	if len(formulas) != len(all) {
		t.Fatalf("%d callers give %d functions", len(all), len(formulas))
	}
	checkOnVulkan(t, all, formulas)
	checkGolden(t, "opencl.txt", summary(all, formulas))
}

func callersOf(some []overload) string {
	var lines []string
	for _, o := range some {
		declaration, definition, _ := strings.Cut(o.caller, "\n")
		if !slices.Contains(lines, declaration) {
			lines = append(lines, declaration)
		}
		lines = append(lines, definition)
	}
	return strings.Join(lines, "\n")
}

func checkManglings(t *testing.T, input string) {
	for _, match := range declared.FindAllStringSubmatch(input, -1) {
		if name, params, _ := abi.Demangle(match[1]); abi.Mangle(name, params...) != match[1] {
			t.Errorf("%s comes back as %s", match[1], abi.Mangle(name, params...))
		}
	}
}

// checkWayBack wants each call to come back from SPIR-V as calls of the header's functions, and those to mean what it did.
func checkWayBack(t *testing.T, input string, known map[string]bool, callers []overload, formulas []string) {
	options := llspv.Options{Extensions: []string{"all"}}
	module := compile(t, input, options)
	var back []byte
	for _, spelling := range []pipeline.Spelling{pipeline.OpenCL12, pipeline.OpenCL20} {
		var err *diag.Error
		back, err = pipeline.Lift(t.Context(), module, true, &pipeline.Options{Spelling: spelling, VerifyEach: true})
		if err != nil {
			t.Fatalf("in %s: %s", err.Function, err.Message)
		}
		for line := range strings.Lines(string(back)) {
			if name := callee(line); strings.HasPrefix(line, "declare") && !known[name] && !needsNoHeader.MatchString(name) {
				t.Errorf("the header does not declare %s", name)
			}
		}
	}
	for i, again := range formulasOf(string(compile(t, string(back), options, "--spirv-tools-dis"))) {
		if callers[i].name == "arm_dot_acc" && strings.HasSuffix(callers[i].params[0], "short2") {
			continue // only ARM's devices have a function for it, so it comes back as arithmetic
		}
		// Each way may add conversions, so what must stay is the instructions and enumerants, by name.
		for _, name := range nameInFormula.FindAllString(formulas[i], -1) {
			if again != formulas[i] && !slices.Contains(nameInFormula.FindAllString(again, -1), name) {
				t.Errorf("%s%s was %s, and comes back as %s", callers[i].name, callers[i].params, formulas[i], again)
			}
		}
	}
}

func compile(t *testing.T, input string, options llspv.Options, flags ...string) []byte {
	t.Helper()
	options.Flags = append(flags, "--strip")
	output, err := llspv.Compile(t.Context(), []byte(input), options)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// checkModule returns the module as text.
func checkModule(t *testing.T, input string, extensions ...string) string {
	options := llspv.Options{Extensions: extensions}
	module, listing := compile(t, input, options), compile(t, input, options, "--spirv-tools-dis")
	if imports := imported.FindAll(listing, -1); imports != nil {
		t.Errorf("these are left as imports: %s", imports)
	}
	if known := withinValidator(listing); !bytes.Equal(known, listing) {
		module = testtool.Command{Name: "spirv-as", Args: []string{"--target-env", "spv1.6", "-", "-o", "-"}, Stdin: known}.Run(t)
	}
	testtool.Validate(t, module)
	return string(listing)
}

// withinValidator hides two things that OpenCL's extensions define and spirv-val rejects in any
// module, so that it checks the rest: the types for motion estimation, and a write to a mipmap level.
func withinValidator(listing []byte) []byte {
	listing = motionType.ReplaceAll(listing, []byte(`OpTypeOpaque "$0"`))
	return levelOfWrite.ReplaceAll(listing, []byte("$1"))
}
