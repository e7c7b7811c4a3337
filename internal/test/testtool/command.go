package testtool

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// Deadline is how long an outside tool, or a whole script, may take. None needs a tenth of it on an idle machine.
const Deadline = 90 * time.Second

// BuildDeadline is for the go command, which may have to compile the standard library.
const BuildDeadline = 8 * time.Minute

// quickDrivers spares lavapipe its optimizer, which takes far longer than any test's shader runs.
var quickDrivers = []string{"GALLIVM_PERF=nopt"}

// Command is one run of an outside tool. Tests start tools in no other way, so that none can hang.
type Command struct {
	Name  string
	Args  []string
	Stdin []byte
	Dir   string
	Env   []string // added to the test's own
	// Deadline is the package's if it is zero.
	Deadline time.Duration
}

// Output returns the standard output. If the tool ran to its end and failed, the error wraps an *exec.ExitError.
func (c Command) Output() ([]byte, error) {
	deadline := cmp.Or(c.Deadline, Deadline)
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, c.Name, c.Args...)
	command.Dir, command.Env = c.Dir, slices.Concat(quickDrivers, os.Environ(), c.Env)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(c.Stdin), &stdout, &stderr
	command.WaitDelay = deadline / 10 // the tool's children may hold its output open
	switch err := command.Run(); {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not end within %v: %.300s\n%s", c.Name, deadline, strings.Join(c.Args, " "), &stderr)
	default:
		return nil, fmt.Errorf("%s %.300s: %w\n%s%s", c.Name, strings.Join(c.Args, " "), err, &stdout, &stderr)
	}
}

// Run returns the standard output of a tool that must be there, and must succeed.
func (c Command) Run(t testing.TB) []byte {
	t.Helper()
	Need(t, c.Name)
	output, err := c.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// Run is Command.Run for a tool that takes only arguments.
func Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	return string(Command{Name: name, Args: args}.Run(t))
}

// Validate fails the test unless spirv-val, with these flags, accepts the module.
func Validate(t testing.TB, module []byte, flags ...string) {
	t.Helper()
	Command{Name: "spirv-val", Args: append([]string{"-"}, flags...), Stdin: module}.Run(t)
}

// GoBuild runs "go build" with more of the environment.
func GoBuild(t testing.TB, env []string, args ...string) {
	t.Helper()
	Command{Name: "go", Args: append([]string{"build"}, args...), Env: env, Deadline: BuildDeadline}.Run(t)
}
