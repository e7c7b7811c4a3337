package testtool

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestAToolThatHangsIsStoppedAndNamed(t *testing.T) {
	Need(t, "sh")
	start := time.Now()
	// The shell's child keeps the output open after the shell is gone.
	_, err := Command{Name: "sh", Args: []string{"-c", "sleep 5; true"}, Deadline: 100 * time.Millisecond}.Output()
	if err == nil || !strings.HasPrefix(err.Error(), "sh did not end within 100ms") || errors.As(err, new(*exec.ExitError)) {
		t.Errorf("got the error %v", err)
	}
	if took := time.Since(start); took > 4*time.Second {
		t.Errorf("it was stopped after %v", took)
	}
}

func TestAToolThatFailsGivesItsStatusAndMessage(t *testing.T) {
	Need(t, "sh")
	_, err := Command{Name: "sh", Args: []string{"-c", `echo "$WHO $(cat)" >&2; exit 3`}, Env: []string{"WHO=it"}, Stdin: []byte("broke")}.Output()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 3 || !strings.Contains(err.Error(), "it broke") {
		t.Errorf("got the error %v", err)
	}
}

func TestNoTestStartsAToolItself(t *testing.T) {
	starts := regexp.MustCompile(`\bexec\.Command(Context)?\(`)
	err := filepath.WalkDir(Root(t), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		// A test may start its own program.
		if starts.MatchString(strings.ReplaceAll(string(source), "(os.Args[0]", "")) {
			t.Errorf("%s starts a tool without a deadline; use testtool.Command", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
