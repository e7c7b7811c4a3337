//go:build unix

package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/llspv/llspv/internal/base/work"
)

func TestTruncatedInputIsAnError(t *testing.T) {
	const workers = 3
	name := filepath.Join(t.TempDir(), "k.ll")
	// The second size cuts off no whole page, so nothing faults.
	for _, size := range []int64{0, smallestMapped - 1} {
		if err := os.WriteFile(name, bytes.Repeat([]byte{';'}, smallestMapped), 0o666); err != nil {
			t.Fatal(err)
		}
		_, failure := withInputs([]string{name}, func(inputs []contents) {
			if err := os.Truncate(name, size); err != nil {
				t.Error(err)
			}
			var started sync.WaitGroup
			started.Add(workers)
			work.Each(workers, workers, func(int, int) {
				started.Done()
				started.Wait()
				if bytes.IndexByte(inputs[0].bytes, 0) < 0 {
					t.Error("the mapping does not show the change")
				}
			})
		})
		if failure == nil || failure.File != name || !strings.Contains(failure.Message, errChanged.Error()) {
			t.Errorf("cut to %d bytes: got %+v", size, failure)
		}
	}
}

// The test runs itself as a process that gets a signal in the middle of a write.
func TestSignalLeavesNoTemporaryFile(t *testing.T) {
	if output := os.Getenv("INTERRUPTED_OUTPUT"); output != "" {
		writeOutput(output, 0, false, func(io.Writer) error {
			os.Stdout.WriteString("writing")
			time.Sleep(time.Minute)
			return nil
		})
		return
	}
	directory := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "INTERRUPTED_OUTPUT="+filepath.Join(directory, "k.spv"), "TMPDIR="+t.TempDir())
	progress, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	progress.Read(make([]byte, 1))
	during, _ := os.ReadDir(directory)
	child.Process.Signal(syscall.SIGTERM)
	child.Wait()
	after, _ := os.ReadDir(directory)
	if status := child.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGTERM || len(during) != 1 || len(after) != 0 {
		t.Errorf("%v; files during the write: %v, and after it: %v", child.ProcessState, during, after)
	}
}
