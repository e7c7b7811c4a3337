package main

import (
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"llspv": main, "llvm-spirv": main, "llvm-spirv-19": main})
}

// TestScript runs the files of testdata/script. They can exec llspv and llvm-spirv, find the
// repository at $ROOT, and use these commands beside testscript's own:
//
//	need PROGRAM...                 skip the test if a program is missing
//	clrun FILE KERNEL NUMBER...     run KERNEL(global float *) on OpenCL and print the buffer; see examples/opencl/run.c
//	vkrun FILE BUFFER...            run a compute shader on Vulkan and print its buffers; see examples/vulkan/run.c
//	validate [ENV] [FLAG...] FILE   spirv-val must accept FILE, for an environment such as vulkan1.3
//	check [-stderr] FILE [PREFIX]   the last exec's output must match FILE's CHECK lines; see testtool.Check
func TestScript(t *testing.T) {
	root := testtool.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:                 root + "/testdata/script",
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": need, "validate": validate, "check": check,
			"clrun": hostCommand("OpenCL", root+"/examples/opencl/run.c", t.TempDir(), "-lOpenCL"),
			"vkrun": hostCommand("Vulkan", root+"/examples/vulkan/run.c", t.TempDir(), "-lvulkan")},
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("ROOT", root)
			return nil
		},
	})
}

type testKey struct{}

func testOf(ts *testscript.TestScript) testscript.T { return ts.Value(testKey{}).(testscript.T) }

func need(ts *testscript.TestScript, negated bool, programs []string) {
	if negated || len(programs) == 0 {
		ts.Fatalf("usage: need PROGRAM...")
	}
	for _, program := range programs {
		testtool.Need(testOf(ts), program)
	}
}

func validate(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) == 0 {
		ts.Fatalf("usage: validate [ENV] [FLAG...] FILE")
	}
	if len(args) > 1 && args[0][0] != '-' {
		args = append([]string{"--target-env"}, args...)
	}
	// Not ts.Exec, which would replace the output that a later check reads.
	validator := exec.Command(testtool.Need(testOf(ts), "spirv-val"), args...)
	validator.Dir = ts.MkAbs(".")
	if output, err := validator.CombinedOutput(); err != nil {
		ts.Fatalf("%v\n%s", err, output)
	}
}

func check(ts *testscript.TestScript, negated bool, args []string) {
	stream, prefix := "stdout", "CHECK"
	if len(args) > 0 && args[0] == "-stderr" {
		stream, args = "stderr", args[1:]
	}
	if negated || len(args) == 0 || len(args) > 2 {
		ts.Fatalf("usage: check [-stderr] FILE [PREFIX]")
	}
	if len(args) == 2 {
		prefix = args[1]
	}
	if err := testtool.Check(ts.ReadFile(stream), ts.ReadFile(args[0]), prefix); err != nil {
		ts.Fatalf("%s: %v", args[0], err)
	}
}

// hostCommand builds an example's host program when a script first needs it.
func hostCommand(api, source, scratch, library string) func(*testscript.TestScript, bool, []string) {
	host := scratch + "/run"
	build := sync.OnceValues(exec.Command("cc", source, "-o", host, library).CombinedOutput)
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("a run on %s cannot be negated", api)
		}
		if output, err := build(); err != nil {
			testtool.Missing(testOf(ts), fmt.Sprintf("a C compiler with %s's headers and loader (%v: %s)", api, err, output))
		}
		run := exec.Command(host, args...)
		run.Dir, run.Stdout, run.Stderr = ts.MkAbs("."), ts.Stdout(), ts.Stderr()
		const noDevice = 2
		var exit *exec.ExitError
		err := run.Run()
		if errors.As(err, &exit) && exit.ExitCode() == noDevice {
			testtool.Missing(testOf(ts), "a device for "+api+" that reads SPIR-V")
		}
		ts.Check(err)
	}
}
