package pipeline_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/internal/test/testtool"
)

var sources = []string{"testdata/data.cl", "testdata/handles.cl", "testdata/classes.clcpp"}

// clang returns a source's IR as the flags ask for it.
func clang(t testing.TB, version int, source string, flags ...string) []byte {
	return []byte(testtool.Run(t, fmt.Sprint("clang-", version), append(flags, "--target=spir64", "-w", "-emit-llvm", source, "-o", "-")...))
}

func compile(t testing.TB, input []byte, options pipeline.Options) ([]byte, *diag.Error) {
	compiled, failure := pipeline.Compile(t.Context(), input, &options)
	var module bytes.Buffer
	if _, err := compiled.WriteTo(&module); err != nil {
		t.Fatal(err)
	}
	return module.Bytes(), failure
}

func mustCompile(t testing.TB, input []byte, options pipeline.Options) []byte {
	t.Helper()
	module, failure := compile(t, input, options)
	if failure != nil {
		t.Fatalf("at byte %d, in %s: %s\n%s", failure.Pos, failure.Function, failure.Message, failure.Hint)
	}
	return module
}

// convert pipes IR through one of LLVM's tools.
func convert(t testing.TB, tool string, input []byte) []byte {
	return []byte(testtool.Run(t, tool, testtool.TempFile(t, "input", input), "-o", "-"))
}

// disassemble asks clang where llvm-dis is not installed: it prints bitcode as the llvm-dis of its own version does.
func disassemble(t testing.TB, version int, bitcode []byte) []byte {
	if version == 22 {
		return convert(t, "llvm-dis-22", bitcode)
	}
	return clang(t, version, testtool.TempFile(t, "input.bc", bitcode), "-S", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names")
}

func withDebugInfo() pipeline.Options {
	options := pipeline.Options{VerifyEach: true}
	options.Debug = target.DebugNonSemantic
	return options
}

func TestBitcodeAndItsTextGiveTheSameBytes(t *testing.T) {
	for _, version := range []int{14, 16, 19, 22, 23} {
		for _, source := range sources {
			for _, flags := range []string{"-O0", "-O2 -g"} {
				t.Run(fmt.Sprint(version, source, flags), func(t *testing.T) {
					bitcode := clang(t, version, source, append(strings.Fields(flags), "-c")...)
					module := mustCompile(t, bitcode, withDebugInfo())
					if !bytes.Equal(module, mustCompile(t, disassemble(t, version, bitcode), withDebugInfo())) {
						t.Error("the modules differ")
					}
					testtool.Validate(t, module)
				})
			}
		}
	}
}

func TestSamplesAsBitcode(t *testing.T) {
	options, assembled := withDebugInfo(), 0
	if err := options.Extensions.Apply("all"); err != nil {
		t.Fatal(err)
	}
	for _, sample := range testtool.Samples(t) {
		bitcode, err := testtool.Command{Name: testtool.Need(t, "llvm-as-22"), Stdin: sample}.Output()
		if errors.As(err, new(*exec.ExitError)) {
			continue // it is invalid on purpose, or of another version
		} else if err != nil {
			t.Fatal(err)
		}
		assembled++
		want, wantFailure := compile(t, convert(t, "llvm-dis-22", bitcode), options)
		for _, input := range [][]byte{bitcode, wrapped(bitcode)} {
			if got, failure := compile(t, input, options); !bytes.Equal(got, want) {
				t.Errorf("the modules differ, with the errors %v and %v, for\n%s", failure, wantFailure, sample)
			}
		}
	}
	if assembled < 30 {
		t.Errorf("only %d samples were assembled", assembled)
	}
}

// wrapped has the header that LLVM writes for Darwin: a magic number, a version, an offset, a size and a processor.
func wrapped(bitcode []byte) (file []byte) {
	for _, word := range []uint32{0x0B17C0DE, 0, 20, uint32(len(bitcode)), 0} {
		file = binary.LittleEndian.AppendUint32(file, word)
	}
	return append(file, bitcode...)
}

func TestPrintedIRGivesTheSameModule(t *testing.T) {
	for _, source := range sources {
		var printed bytes.Buffer
		options := pipeline.Options{PrintAfter: []string{"verify"}, Log: &printed}
		options.StripNames = true // the printer names every value
		want := mustCompile(t, clang(t, 22, source, "-O2", "-S"), options)
		if !bytes.Equal(mustCompile(t, convert(t, "llvm-as-22", printed.Bytes()), options), want) {
			t.Errorf("%s: the modules differ", source)
		}
	}
}

func TestAnyNumberOfWorkersGivesTheSameBytes(t *testing.T) {
	inputs := testtool.Samples(t)
	for _, source := range sources {
		inputs = append(inputs, clang(t, 22, source, "-O0", "-g", "-S"), clang(t, 19, source, "-O2", "-g", "-c"))
	}
	for _, input := range inputs {
		options := withDebugInfo()
		want, wantFailure := compile(t, input, options)
		for options.Workers = 2; options.Workers <= 8; options.Workers *= 2 {
			if got, failure := compile(t, input, options); !bytes.Equal(got, want) || fmt.Sprint(failure) != fmt.Sprint(wantFailure) {
				t.Fatalf("%d workers give another module or error (%v) for\n%s", options.Workers, failure, input)
			}
		}
	}
}

func TestBitcodeCutOffAnywhere(t *testing.T) {
	bitcode := clang(t, 22, sources[0], "-O2", "-g", "-c")
	for length := 2; length < len(bitcode); length++ {
		if _, failure := compile(t, bitcode[:length], pipeline.Options{}); failure == nil || !strings.Contains(failure.Message, "cut off") {
			t.Fatalf("%d of %d bytes give the error %v", length, len(bitcode), failure)
		}
	}
}

func TestStress(t *testing.T) {
	for seed := range 20 {
		input := testtool.Run(t, "llvm-stress-22", "-size=60", fmt.Sprint("-seed=", seed))
		options := pipeline.Options{VerifyEach: true}
		options.Triple = "spirv64"
		testtool.Validate(t, mustCompile(t, []byte(input), options))
	}
}
