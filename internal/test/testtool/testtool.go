// Package testtool finds and runs the outside tools that tests use. tools/install installs them.
package testtool

import (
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

// AllBuilds reports whether tests may compile the project and the standard library anew, for another
// platform or kind of linking. Each such build takes half a minute, so tools/check asks for them.
func AllBuilds() bool { return os.Getenv("LLSPV_ALL_BUILDS") != "" }

// NeedAllBuilds skips the test unless AllBuilds holds.
func NeedAllBuilds(t T) {
	if !AllBuilds() {
		t.Skip("it needs a build of its own; set LLSPV_ALL_BUILDS=1, as tools/check does")
	}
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
