package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/llspv/llspv/internal/test/testtool"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"llspv": main, "llvm-spirv": main, "llvm-spirv-19": main, "spirv-link-llspv": main})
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
	scripts, _ := filepath.Glob(filepath.Join(root, "testdata", "script", "*.txtar"))
	if len(scripts) == 0 {
		t.Fatal("there is no script")
	}
	params := testscript.Params{
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": need, "validate": validate, "check": check,
			"clrun": hostCommand("OpenCL", root+"/examples/opencl/run.c", t.TempDir(), "-lOpenCL"),
			"vkrun": hostCommand("Vulkan", root+"/examples/vulkan/run.c", t.TempDir(), "-lvulkan")},
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Setenv("ROOT", root)
			if vendors, ok := os.LookupEnv("OCL_ICD_VENDORS"); ok { // for a script's own host program
				env.Setenv("OCL_ICD_VENDORS", vendors)
			}
			return nil
		},
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runScript(oneScript{t}, params, script, testtool.Deadline)
		})
	}
}

// runScript gives a script a deadline of its own. If that passes, the log ends with the command that was running.
func runScript(t testscript.T, params testscript.Params, script string, deadline time.Duration) {
	params.Files, params.Deadline = []string{script}, time.Now().Add(deadline)
	testscript.RunT(t, params)
}

// oneScript runs a script in the test that it is given, so that no wait for a turn counts against the deadline.
type oneScript struct{ testing.TB }

func (oneScript) Parallel()                              {}
func (oneScript) Verbose() bool                          { return testing.Verbose() }
func (s oneScript) Run(_ string, run func(testscript.T)) { run(s) }

// failingScript keeps the log of a script that is meant to fail.
type failingScript struct {
	oneScript
	log *strings.Builder
}

func (s failingScript) Log(args ...any) { fmt.Fprint(s.log, args...) }
func (failingScript) FailNow()          { runtime.Goexit() }

func (s failingScript) Run(_ string, run func(testscript.T)) {
	var done sync.WaitGroup
	done.Go(func() { run(s) })
	done.Wait()
}

func TestAScriptThatHangsIsStoppedAndItsToolNamed(t *testing.T) {
	testtool.Need(t, "sleep")
	var log strings.Builder
	runScript(failingScript{oneScript{t}, &log}, testscript.Params{}, testtool.TempFile(t, "hang.txtar", []byte("exec sleep 60\n")), time.Second/2)
	if !strings.Contains(log.String(), "> exec sleep 60") || !strings.Contains(log.String(), "timed out") {
		t.Errorf("the log is\n%s", &log)
	}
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
	_, err := testtool.Command{Name: testtool.Need(testOf(ts), "spirv-val"), Args: args, Dir: ts.MkAbs(".")}.Output()
	ts.Check(err)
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
	build := sync.OnceValues(testtool.Command{Name: "cc", Args: []string{source, "-o", host, library}}.Output)
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("a run on %s cannot be negated", api)
		}
		if _, err := build(); err != nil {
			testtool.Missing(testOf(ts), fmt.Sprintf("a C compiler with %s's headers and loader (%v)", api, err))
		}
		const noDevice = 2
		var exit *exec.ExitError
		output, err := testtool.Command{Name: host, Args: args, Dir: ts.MkAbs(".")}.Output()
		if errors.As(err, &exit) && exit.ExitCode() == noDevice {
			testtool.Missing(testOf(ts), "a device for "+api+" that reads SPIR-V")
		}
		ts.Check(err)
		_, err = ts.Stdout().Write(output)
		ts.Check(err)
	}
}
