package pipeline_test

import (
	"context"
	"os"
	"testing"

	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/pipeline"
)

// FuzzCompile looks for input that makes any stage panic.
func FuzzCompile(f *testing.F) {
	seed, err := os.ReadFile("../../examples/opencl/sigmoid.ll")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, input []byte) {
		if _, err := pipeline.Compile(context.Background(), input, &pipeline.Options{}); err != nil && err.Kind == diag.Bug {
			t.Fatalf("%s\n%s", err.Message, err.Hint)
		}
	})
}
