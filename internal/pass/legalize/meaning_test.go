package legalize_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

func TestIntegers(t *testing.T) {
	for _, s := range []shape{{0, 1}, {0, 5}, {0, 16}, {0, 24}, {0, 33}, {0, 64}, {0, 96}, {0, 128}, {0, 256},
		{1, 32}, {3, 1}, {5, 8}, {2, 13}, {2, 80}} {
		t.Run(s.String(), func(t *testing.T) {
			t.Parallel()
			checkPasses(t, append(integerCases(s), s.unalignedCopy()))
		})
	}
}

func TestFloats(t *testing.T) {
	checkPasses(t, floatCases(shape{0, 32}, "float", false))
	checkPasses(t, floatCases(shape{0, 64}, "double", false))
}

func TestAtomics(t *testing.T) {
	for _, bits := range []int{8, 16, 32, 64} {
		checkPasses(t, atomicCases(shape{0, bits}))
	}
}

func TestMemory(t *testing.T) { checkPasses(t, memoryCases()) }

func TestVectors(t *testing.T) { checkPasses(t, vectorCases()) }

// checkPasses runs functions with these bodies under lli, as they are and after each pass that changes them.
func checkPasses(t *testing.T, bodies []string) {
	module := "target triple = \"spirv64\"\n" + functions(bodies)
	var log, words bytes.Buffer
	passes := pipeline.PassNames()
	passes = passes[slices.Index(passes, "verify") : slices.Index(passes, "forms")+1]
	// The pass over the globals may come before any body is read.
	options := pipeline.Options{Log: &log, VerifyEach: true, PrintAfter: slices.DeleteFunc(passes, func(name string) bool { return name == "globals" })}
	compiled, err := pipeline.Compile(t.Context(), []byte(module), &options)
	if err != nil {
		t.Fatalf("in %s: %s\n%s", err.Function, err.Message, err.Hint)
	}
	want, dumps := hashes(t, module, len(bodies)), strings.Split(log.String(), "; *** after ")[1:]
	_, previous, _ := strings.Cut(dumps[0], "\n")
	for _, dump := range dumps[1:] {
		pass, printed, _ := strings.Cut(dump, " ***\n")
		if printed != previous && !t.Failed() {
			compare(t, "the pass "+pass, bodies, hashes(t, lli.WithoutSPIRV(printed), len(bodies)), want)
		}
		previous = printed
	}
	if _, err := compiled.WriteTo(&words); err != nil {
		t.Fatal(err)
	}
	testtool.Validate(t, words.Bytes())
}

// hashes runs a module's first count functions under lli.
func hashes(t *testing.T, module string, count int) []string {
	return strings.Fields(lli.Run(t, module+nativeDriver(count), "-O0"))
}

func compare(t *testing.T, where string, bodies, got, want []string) {
	t.Helper()
	if len(got) != len(bodies)*inputCount || len(want) != len(got) {
		t.Fatalf("%s gives %d hashes and lli %d, for %d functions", where, len(got), len(want), len(bodies))
	}
	for i, body := range bodies {
		for input := range inputCount {
			if at := i*inputCount + input; got[at] != want[at] {
				t.Errorf("%s gives another result for the input %x of\n%s", where, inputs()[input*inputBytes:][:inputBytes], body)
				break
			}
		}
	}
}
