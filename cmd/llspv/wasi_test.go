package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

func TestWASIGivesTheSameBytes(t *testing.T) {
	testtool.NeedAllBuilds(t)
	scratch, examples := t.TempDir(), filepath.Join(testtool.Root(t), "examples", "opencl")
	testtool.GoBuild(t, []string{"GOOS=wasip1", "GOARCH=wasm"}, "-o", filepath.Join(scratch, "llspv.wasm"), ".")

	// The interpreter is done before the compiler would have translated the program.
	runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(t.Context())
	wasi_snapshot_preview1.MustInstantiate(t.Context(), runtime)
	config := wazero.NewModuleConfig().WithStderr(t.Output()).WithArgs("llspv", "--link", "/in/sigmoid.ll", "-o", "/out/sigmoid.spv").
		WithFSConfig(wazero.NewFSConfig().WithReadOnlyDirMount(examples, "/in").WithDirMount(scratch, "/out"))
	if _, err := runtime.InstantiateWithConfig(t.Context(), read(t, scratch, "llspv.wasm"), config); err != nil {
		t.Fatal(err)
	}

	want, err := llspv.Compile(t.Context(), read(t, examples, "sigmoid.ll"), llspv.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(read(t, scratch, "sigmoid.spv"), want) {
		t.Error("the modules differ")
	}
	testtool.Validate(t, want)

	if _, err := runtime.InstantiateWithConfig(t.Context(), read(t, scratch, "llspv.wasm"), config.WithArgs("llspv", "-r", "/out/sigmoid.spv")); err != nil {
		t.Fatal(err)
	}
	if back, err := llspv.Lift(t.Context(), want, llspv.Options{}); err != nil || !bytes.Equal(read(t, scratch, "sigmoid.bc"), back) {
		t.Error("the bitcode differs", err)
	}
}

func read(t *testing.T, directory, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(directory, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
