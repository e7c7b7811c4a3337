package pipeline_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/internal/test/lli"
	"github.com/llspv/llspv/internal/test/testtool"
)

var (
	mutantCount = flag.Int("mutants", 5000, "how many modules TestMutatedModules tries")
	verifyEvery = flag.Int("verify-every", 150, "TestMutatedModules gives LLVM's verifier one in so many results")
	moreModules = flag.String("modules", "", "a pattern of more .spv files for TestMutatedModules to edit")
	keepMutants = flag.String("keep", "", "a folder for the modules that TestMutatedModules fails on")
)

// kernelModules are the samples as SPIR-V, in each form of debug information.
func kernelModules(t testing.TB) (modules [][]byte) {
	for i, sample := range textSeeds(t) {
		var options pipeline.Options
		options.Debug = [...]target.DebugInfo{target.DebugOpenCL, target.DebugNonSemantic, target.DebugLines}[i%3]
		options.AuxData = i%4 == 0
		if err := options.Extensions.Apply([...]string{"all", "all", "all", "all", "all,+SPV_KHR_untyped_pointers"}[i%5]); err != nil {
			t.Fatal(err)
		}
		if len(sample) > 8*maxSample || bytes.Contains(sample, []byte("vulkan")) || bytes.Contains(sample, []byte("hlsl.shader")) {
			continue
		}
		if module, failure := compile(t, sample, options); failure == nil {
			modules = append(modules, module)
		}
	}
	return modules
}

// lifted is the bitcode for a module, or nil if it is refused. It fails on a panic, on IR that a pass leaves invalid, and on a long wait.
func lifted(t *testing.T, module []byte, choice int) []byte {
	options := pipeline.Options{Workers: 1, VerifyEach: true, Spelling: pipeline.Spelling(choice % 3)}
	options.Lifting.BuiltInGlobals, options.Lifting.ArgumentNames, options.AuxData = choice%5 == 0, true, true
	start := time.Now()
	bitcode, failure := pipeline.Lift(t.Context(), module, false, &options)
	if choice%8 == 0 && failure == nil {
		_, failure = pipeline.Link(t.Context(), []pipeline.Input{{Data: module}}, &pipeline.Options{Workers: 1})
	}
	if failure != nil && failure.Kind == diag.Bug {
		t.Errorf("%s, choice %d: %s\n%s", keep(t, module), choice, failure.Message, failure.Hint)
	}
	if time.Since(start) > 20*time.Second {
		t.Errorf("%s takes %v", keep(t, module), time.Since(start))
	}
	return bitcode
}

func keep(t *testing.T, module []byte) string {
	file, err := os.CreateTemp(*keepMutants, "mutant-*.spv")
	if err == nil {
		_, err = file.Write(module)
		file.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Name()
}

func FuzzLift(f *testing.F) {
	for _, module := range kernelModules(f) {
		f.Add(module, uint8(len(module)/4))
	}
	f.Fuzz(func(t *testing.T, module []byte, choice uint8) { lifted(t, module, int(choice)) })
}

// TestMutatedModules wants an error or valid IR for each module. It goes on from each edit that is taken, so that edits add up.
func TestMutatedModules(t *testing.T) {
	modules := kernelModules(t)
	paths, _ := filepath.Glob(*moreModules)
	for _, path := range paths {
		if module, err := os.ReadFile(path); err == nil && len(module) < 2*maxSample {
			modules = append(modules, module)
		}
	}
	testtool.Need(t, "clang-22")
	taken := 0
	for tried, seed := 0, *firstSeed; tried < *mutantCount; seed++ {
		r := dice{rand.New(rand.NewPCG(seed, 0))}
		module := pick(r, modules)
		for range 20 {
			mutant := mutated(r, module)
			tried++
			bitcode := lifted(t, mutant, tried)
			if bitcode == nil {
				continue
			}
			module = mutant
			taken++
			if taken%*verifyEvery == 0 && !t.Run("LLVM", func(t *testing.T) { lli.Verify(t, bitcode, 22) }) {
				t.Errorf("the module is %s, choice %d", keep(t, mutant), tried)
			}
		}
	}
	t.Logf("%d of %d mutants of %d modules were lifted", taken, *mutantCount, len(modules))
	if taken < *mutantCount/10 {
		t.Error("too few of the mutants are taken for this to test much")
	}
}

// mutated is a module with one edit: mostly of an operand, an opcode or the order of instructions, and now and then of any bytes.
func mutated(r dice, module []byte) []byte {
	words := make([]uint32, len(module)/4)
	binary.Decode(module, binary.LittleEndian, words)
	const header = 5
	var list [][]uint32
	for at := header; at < len(words); at += len(list[len(list)-1]) {
		list = append(list, words[at:at+int(words[at]>>16)])
	}
	at, other := r.IntN(len(list)), pick(r, list)
	in := list[at]
	operand := &in[min(1+r.IntN(max(len(in)-1, 1)), len(in)-1)]
	switch n := r.IntN(20); {
	case n < 4:
		*operand = 1 + r.Uint32N(words[3])
	case n < 7:
		*operand += pick(r, []uint32{1, 2, ^uint32(0), ^uint32(1)})
	case n < 9:
		*operand = pick(r, []uint32{0, 1, 2, 3, 4, 5, 7, 8, 16, 64, 128, 1 << 16, 1 << 31, ^uint32(0)})
	case n < 10:
		*operand ^= 1 << r.IntN(32)
	case n < 12: // an operand from the same place of a similar instruction
		for range 50 {
			if similar := pick(r, list); similar[0] == in[0] {
				i := r.IntN(len(in))
				in[i] = similar[i]
				break
			}
		}
	case n < 14:
		in[0] = in[0]&^0xFFFF | pick(r, []uint32{r.Uint32N(404), in[0]&0xFFFF + 1, in[0]&0xFFFF - 1, other[0] & 0xFFFF})&0xFFFF
	case n < 15:
		list = slices.Delete(list, at, at+1)
	case n < 16:
		list = slices.Insert(slices.Delete(list, at, at+1), min(max(at+r.IntN(21)-10, 0), len(list)-1), in)
	case n < 17:
		list[at] = append(slices.Clone(in), other[len(other)-1])[:max(len(in)-1+2*r.IntN(2), 1)]
		list[at][0] = in[0]&0xFFFF | uint32(len(list[at]))<<16
	case n < 19:
		decoration := pick(r, []spirv.Decoration{spirv.DecorationFuncParamAttr, spirv.DecorationBuiltIn, spirv.DecorationAlignment, spirv.DecorationSpecId,
			spirv.DecorationFPRoundingMode, spirv.DecorationFPFastMathMode})
		list = slices.Insert(list, 1, []uint32{4<<16 | uint32(spirv.OpDecorate), 1 + r.Uint32N(words[3]), uint32(decoration), r.Uint32N(8)})
	default:
		broken := slices.Clone(module[:len(module)-r.IntN(2)*r.IntN(len(module))])
		broken[r.IntN(len(broken))] = byte(r.Uint32())
		return broken
	}
	mutant, _ := binary.Append(nil, binary.LittleEndian, append(words[:header:header], slices.Concat(list...)...))
	return mutant
}

func TestTheWayBackIsTheSameWithAnyWorkers(t *testing.T) {
	for i, module := range kernelModules(t) {
		options := pipeline.Options{Workers: 1, Spelling: pipeline.Spelling(i % 3)}
		alone, failure := pipeline.Lift(t.Context(), module, i%2 == 0, &options)
		if failure != nil {
			t.Errorf("%s, which llspv wrote: %s", keep(t, module), failure.Message)
		}
		options.Workers = 5
		if shared, _ := pipeline.Lift(t.Context(), module, i%2 == 0, &options); !bytes.Equal(alone, shared) {
			t.Errorf("%s gives other IR with several workers", keep(t, module))
		}
	}
}
