package llspv_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

func TestAssemblyGivesTheSameModule(t *testing.T) {
	const headerBytes, minorVersionAt = 20, 5
	compiled := 0
	for _, sample := range testtool.Samples(t) {
		module, err := llspv.Compile(t.Context(), sample, llspv.Options{Flags: []string{"-g"}})
		if err != nil {
			continue
		}
		compiled++
		assembler := testtool.Command{Name: testtool.Need(t, "spirv-as"),
			Args:  []string{"--preserve-numeric-ids", "-", "-o", "-", "--target-env", fmt.Sprint("spv1.", module[minorVersionAt])},
			Stdin: compile(t, sample, llspv.Options{Flags: []string{"-g", "--spirv-tools-dis"}})}
		if got, err := assembler.Output(); err != nil {
			t.Errorf("%v\n%s", err, sample)
		} else if !bytes.Equal(got[headerBytes:], module[headerBytes:]) {
			t.Errorf("the modules differ for\n%s", sample)
		}
	}
	if compiled < 30 {
		t.Errorf("only %d samples compile", compiled)
	}
}
