package main

import (
	"context"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/llspv/llspv/tools/internal/corpus"
)

//go:embed preload/from_il.c
var preloadSource string

type outcome int

const (
	passed outcome = iota
	notCompiled
	invalid
	failedWhenRun
	outcomeCount
)

type result struct {
	outcome outcome
	err     error
	time    time.Duration
}

type runner struct {
	piglit, preload, level string
	compilers              []corpus.Compiler // llspv first
}

func newRunner(piglit, scratch, level string) (*runner, error) {
	llspv, err := corpus.BuildLlspv(scratch)
	if err != nil {
		return nil, err
	}
	r := &runner{piglit, filepath.Join(scratch, "from_il.so"), level, []corpus.Compiler{llspv, corpus.LLC, corpus.Translator}}
	for _, peer := range r.compilers[1:] {
		if _, err := exec.LookPath(peer.Program); err != nil {
			return nil, err // or it would count as failing every test
		}
	}
	cc := exec.Command("cc", "-shared", "-fPIC", "-x", "c", "-", "-o", r.preload, "-lOpenCL")
	cc.Stdin = strings.NewReader(preloadSource)
	_, err = corpus.Run(cc)
	return r, err
}

// try returns each compiler's result, or nil if the test does not count.
func (r *runner) try(test corpus.PiglitTest, module string) (results []result) {
	input, err := test.IR(corpus.Bitcode, "-O"+r.level)
	if err != nil || r.execute(test, "") != nil {
		return nil
	}
	for _, compiler := range r.compilers {
		results = append(results, r.tryOne(test, compiler.Args(input, module, false), module))
	}
	return results
}

func (r *runner) tryOne(test corpus.PiglitTest, compile []string, module string) result {
	if _, err := corpus.Run(exec.Command(compile[0], compile[1:]...)); err != nil {
		return result{outcome: notCompiled, err: err}
	}
	if err := corpus.Validate(module); err != nil {
		return result{outcome: invalid, err: err}
	}
	start := time.Now()
	if err := r.execute(test, module); err != nil {
		return result{outcome: failedWhenRun, err: err}
	}
	return result{outcome: passed, time: time.Since(start)}
}

// execute runs a test with the module, or from source if there is none.
func (r *runner) execute(test corpus.PiglitTest, module string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	tester := exec.CommandContext(ctx, filepath.Join(r.piglit, "bin/cl-program-tester"), test.File)
	tester.Dir = filepath.Dir(test.File)
	tester.Env = append(os.Environ(), "LD_LIBRARY_PATH="+filepath.Join(r.piglit, "lib"))
	if module != "" {
		file, err := os.Open(module)
		if err != nil {
			return err
		}
		defer file.Close()
		tester.Stdin, tester.Env = file, append(tester.Env, "LD_PRELOAD="+r.preload)
	}
	output, err := corpus.Run(tester)
	if err == nil && !strings.Contains(output, `"result": "pass"`) {
		return errors.New(output)
	}
	return err
}
