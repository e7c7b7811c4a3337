package lli

import (
	"fmt"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

// Verify fails the test unless each of these LLVMs reads the module, text or bitcode, and finds no fault in it.
// It asks clang, since that is all that is installed of most.
func Verify(t testing.TB, module []byte, versions ...int) {
	t.Helper()
	for _, version := range versions {
		// Faulty debug information is only a warning.
		testtool.Command{Name: fmt.Sprint("clang-", version), Stdin: module, Args: []string{"-cc1", "-triple", "spir64", "-x", "ir",
			"-Werror", "-Wno-override-module", "-disable-llvm-passes", "-emit-llvm-bc", "-o", "-"}}.Run(t)
	}
}
