// Piglit runs the OpenCL C tests of Debian's piglit through llspv, llc and llvm-spirv, on the
// machine's OpenCL runtime, and prints how many each gets right.
//
//	eval "$(tools/install)" && go run ./tools/piglit
//
// All three get the same bitcode. A test counts if the runtime passes it from source and clang
// compiles it. The exit status is 1 if llspv fails one.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/tools/internal/corpus"
)

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run only the tests whose path holds this `text`")
	every := flag.Uint("every", 1, "run only every `N`th test")
	level := flag.String("O", "2", "clang's optimization `level`")
	flag.Parse()
	if err := run(*only, max(1, int(*every)), *level); err != nil {
		log.Fatal("piglit: ", err)
	}
}

func run(only string, every int, level string) error {
	directory, tests, err := corpus.Piglit()
	if err != nil {
		return err
	}
	tests = slices.DeleteFunc(tests, func(t corpus.PiglitTest) bool { return !strings.Contains(t.File[len(directory):], only) })
	tests = corpus.Every(tests, every)
	scratch, err := os.MkdirTemp("", "llspv-piglit")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r, err := newRunner(directory, scratch, level)
	if err != nil {
		return err
	}

	log.Printf("running %d tests", len(tests))
	results := make([][]result, len(tests))
	work.Each(runtime.GOMAXPROCS(0), len(tests), func(worker, i int) {
		results[i] = r.try(tests[i], filepath.Join(scratch, fmt.Sprint(worker, ".spv")))
		if results[i] != nil && results[i][0].outcome != passed {
			log.Printf("llspv fails %s: %v", tests[i].File, results[i][0].err)
		}
	})
	results = slices.DeleteFunc(results, func(r []result) bool { return r == nil })
	if len(results) == 0 {
		return errors.New("no test passes from source; is there an OpenCL runtime?")
	}
	fmt.Print(table(r.compilers, results))
	if slices.ContainsFunc(results, func(r []result) bool { return r[0].outcome != passed }) {
		return errors.New("llspv fails some tests")
	}
	return nil
}

// table sums up the results, which are by test and then by compiler.
func table(compilers []corpus.Compiler, results [][]result) string {
	text := fmt.Sprintf("| Of %d tests | Passed | Not compiled | Invalid module | Failed when run | Time to build and run |\n|---|--:|--:|--:|--:|--:|\n", len(results))
	common := slices.DeleteFunc(slices.Clone(results), func(test []result) bool {
		return slices.ContainsFunc(test, func(r result) bool { return r.outcome != passed })
	})
	for c, compiler := range compilers {
		var counts [outcomeCount]int
		for _, test := range results {
			counts[test[c].outcome]++
		}
		var total time.Duration
		for _, test := range common {
			total += test[c].time
		}
		text += fmt.Sprintf("| %s | %d | %d | %d | %d | %.1f s |\n", compiler.Name(),
			counts[passed], counts[notCompiled], counts[invalid], counts[failedWhenRun], total.Seconds())
	}
	return text + fmt.Sprintf("\nThe time is the runtime's, on the %d tests that all pass.\n", len(common))
}
