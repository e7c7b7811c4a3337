// Package testtool finds and runs the outside tools that tests use. tools/install installs them.
package testtool

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// T is the part of testing.TB that testscript's tests have too.
type T interface {
	Skip(args ...any)
	Fatal(args ...any)
}

// Missing skips the test for want of something, or fails it where LLSPV_REQUIRE_TOOLS is set.
func Missing(t T, what string) {
	reason := what + " is missing; tools/install installs it"
	if os.Getenv("LLSPV_REQUIRE_TOOLS") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Need returns the path of a program on the PATH, or ends the test as Missing does.
func Need(t T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Run returns the standard output of a program that must succeed.
func Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := output(exec.Command(Need(t, name), args...))
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Validate fails the test unless spirv-val, with these flags, accepts the module.
func Validate(t testing.TB, module []byte, flags ...string) {
	t.Helper()
	validator := exec.Command(Need(t, "spirv-val"), append([]string{"-"}, flags...)...)
	validator.Stdin = bytes.NewReader(module)
	if _, err := output(validator); err != nil {
		t.Fatal(err)
	}
}

func output(command *exec.Cmd) (string, error) {
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%v: %w\n%s%s", command, err, out, &stderr)
	}
	return string(out), nil
}

// TempFile returns the path of a file with this name and content, which lasts as long as the test.
func TempFile(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Root is the repository's directory.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(strings.TrimSpace(Run(t, "go", "env", "GOMOD")))
}
