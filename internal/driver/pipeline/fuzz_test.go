package pipeline_test

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// survive fails on a panic, and returns nil for an input that is refused.
func survive(t *testing.T, input []byte, options pipeline.Options) []byte {
	module, failure := compile(t, input, options)
	if failure != nil && failure.Kind == diag.Bug {
		t.Fatalf("%s\n%s\n%s", failure.Message, failure.Hint, input)
	}
	return module
}

func textSeeds(f testing.TB) [][]byte {
	seeds := testtool.Samples(f)
	if _, err := exec.LookPath("clang-22"); err == nil {
		for _, source := range sources {
			seeds = append(seeds, clang(f, 22, source, "-O2", "-S"), clang(f, 22, source, "-O1", "-g", "-S"))
		}
	}
	return seeds
}

func FuzzText(f *testing.F) {
	for _, seed := range textSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input []byte) { survive(t, input, withDebugInfo()) })
}

func FuzzBitcode(f *testing.F) {
	for _, source := range sources {
		f.Add(clang(f, 14, source, "-O1", "-c"))
		f.Add(clang(f, 22, source, "-O2", "-c"))
		f.Add(clang(f, 22, source, "-O1", "-g", "-c"))
	}
	f.Fuzz(func(t *testing.T, input []byte) { survive(t, input, withDebugInfo()) })
}

var (
	inputCount  = flag.Int("inputs", 4000, "how many inputs TestRandomInputs tries")
	firstSeed   = flag.Uint64("seed", 1, "the seed of TestRandomInputs's first round")
	moreSamples = flag.String("samples", "", "a folder of more .ll files for TestRandomInputs to edit")
)

// TestRandomInputs wants an error or a valid module for each input, and no internal error.
func TestRandomInputs(t *testing.T) {
	corpus, o := newCorpus(t), newOracle(t)
	for seed := *firstSeed; o.tried < *inputCount; seed++ {
		corpus.round(o, seed)
	}
	o.validate()
	t.Logf("%d inputs: %d compiled, to %d different modules that were validated", o.tried, o.compiled, o.validated)
	if o.validated < o.tried/20 {
		t.Error("too few of the inputs compile for this to test much")
	}
}

// FuzzPipeline lets Go's fuzzer choose the seeds of the same rounds.
func FuzzPipeline(f *testing.F) {
	corpus := sync.OnceValue(func() *corpus { return newCorpus(f) })
	if flag.Lookup("test.fuzz").Value.String() != "" {
		corpus()
		f.Add(uint64(0))
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		o := newOracle(t)
		corpus().round(o, seed)
		o.validate()
	})
}

// corpus is what inputs are made from.
type corpus struct {
	kernels, shaders, bitcode [][]byte
	builtins                  [][]call // by family
}

// maxSample leaves out the samples that would take most of the time.
const maxSample = 12 << 10

func newCorpus(t testing.TB) *corpus {
	c := &corpus{builtins: [][]call{instructionCalls(), instructionCalls(), headerCalls(t), runtimeCalls(), intrinsicCalls()}}
	samples := testtool.Samples(t)
	if *moreSamples != "" {
		samples = append(samples, testtool.SamplesIn(t, *moreSamples)...)
	}
	for _, sample := range samples {
		switch {
		case len(sample) > maxSample:
		case bytes.Contains(sample, []byte("hlsl.shader")):
			c.shaders = append(c.shaders, sample)
		default:
			c.kernels = append(c.kernels, sample)
		}
	}
	for i, source := range sources {
		c.kernels = append(c.kernels, clang(t, 22, source, "-O1", "-g", "-S"))
		c.bitcode = append(c.bitcode, clang(t, [...]int{22, 14, 19}[i%3], source, "-O1", "-c"))
	}
	for _, sample := range c.shaders[:min(4, len(c.shaders))] {
		if bitcode, err := (testtool.Command{Name: "llvm-as-22", Stdin: sample}).Output(); err == nil {
			c.bitcode = append(c.bitcode, bitcode)
		}
	}
	return c
}

// round tries a few inputs, which depend on the seed and on which of them compile.
func (c *corpus) round(o *oracle, seed uint64) {
	r := dice{rand.New(rand.NewPCG(seed, 0))}
	o.seed = seed
	switch n := r.IntN(20); {
	case n < 2:
		varyDeclarations(o, r)
	case n < 11:
		varyCall(o, r, pick(r, pick(r, c.builtins)))
	case n < 15:
		vary(o, r, pick(r, c.kernels), r.flags(false), editedText)
	case n < 19:
		vary(o, r, pick(r, c.shaders), r.flags(true), editedText)
	default:
		vary(o, r, pick(r, c.bitcode), append(r.commonFlags(), "--spirv-ext=all"), editedBits)
	}
}

// vary edits an input again and again, and goes on from each edit that compiles.
func vary(o *oracle, r dice, input []byte, flags []string, edit func(dice, []byte) []byte) {
	for range 12 {
		if edited := edit(r, input); o.try(edited, flags) == nil {
			input = edited
		}
	}
}

type dice struct{ *rand.Rand }

func (r dice) oneIn(n int) bool { return r.IntN(n) == 0 }

func pick[T any](r dice, list []T) T { return list[r.IntN(len(list))] }

func (r dice) commonFlags() []string {
	flags := []string{"--strip"}
	for _, flag := range []string{"-g", "-g", "--spirv-preserve-auxdata", "--translator-compatibility-mode", "--spirv-fp-contract=on"} {
		if r.oneIn(8) {
			flags = append(flags, flag)
		}
	}
	return flags
}

// formChanging are extensions that "all" leaves off.
var formChanging = []spirv.Extension{spirv.KHR_untyped_pointers, spirv.KHR_untyped_pointers, spirv.EXT_long_vector, spirv.KHR_poison_freeze,
	spirv.KHR_float_controls2, spirv.INTEL_unstructured_loop_controls, spirv.INTEL_bfloat16_arithmetic, spirv.INTEL_16bit_atomics,
	spirv.INTEL_vector_compute, spirv.INTEL_long_composites}

// flags choose a target, and no extension, all, or half of them.
func (r dice) flags(shader bool) []string {
	var extensions []string
	switch r.IntN(6) {
	case 0:
	case 1:
		for e := range spirv.Extensions {
			if r.oneIn(2) && !slices.Contains(formChanging, e) {
				extensions = append(extensions, "+"+e.String())
			}
		}
	default:
		extensions = append(extensions, "all")
	}
	if r.oneIn(3) {
		extensions = append(extensions, "+"+pick(r, formChanging).String())
	}
	triple := pick(r, []string{"spirv64", "spirv64", "spirv64", "spirv64v1.6", "spirv32", "spirv64v1.0", "spirv32v1.2", "spirv64v1.3",
		"spirv64-unknown-vulkan1.3"})
	if shader {
		triple = pick(r, []string{"spirv", "spirv", "spirv1.6", "spirv1.6", "spirv1.5", "spirv1.3", "spirv1.0"}) + "-unknown-vulkan1.3"
	}
	return append(r.commonFlags(), "-mtriple="+triple, "--spirv-ext="+strings.Join(extensions, ","))
}
