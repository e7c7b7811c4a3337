package llspv_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/llspv/llspv"
)

const kernel = `target triple = "spirv64"

define spir_kernel void @answer(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out, align 4
  ret void
}
`

func ExampleCompile() {
	module, err := llspv.Compile(context.Background(), []byte(kernel), llspv.Options{MaxVersion: "1.2"})
	if err != nil {
		log.Fatal(err)
	}
	// The module is ready for clCreateProgramWithIL.
	fmt.Printf("magic %#08x, version %#08x\n", binary.NativeEndian.Uint32(module), binary.NativeEndian.Uint32(module[4:]))
	// Output: magic 0x07230203, version 0x00010200
}

func ExampleCompile_text() {
	options := llspv.Options{Triple: "spirv32", Flags: []string{"-filetype=asm"}}
	text, err := llspv.Compile(context.Background(), []byte(kernel), options)
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "OpMemoryModel") {
			fmt.Print(line)
		}
	}
	// Output: OpMemoryModel Physical32 OpenCL
}

func ExampleError() {
	misspelt := strings.Replace(kernel, "store", "stor", 1)
	_, err := llspv.Compile(context.Background(), []byte(misspelt), llspv.Options{})
	var failure *llspv.Error
	if errors.As(err, &failure) && failure.Kind == llspv.InvalidInput {
		fmt.Println("line", failure.Line, "column", failure.Column)
	}
	// Output: line 4 column 3
}

func ExampleLift() {
	module, err := llspv.Compile(context.Background(), []byte(`
		define spir_kernel void @answer(ptr addrspace(1) %out) {
			store i32 42, ptr addrspace(1) %out
			ret void
		}`), llspv.Options{Triple: "spirv64"})
	if err != nil {
		log.Fatal(err)
	}
	text, err := llspv.Lift(context.Background(), module, llspv.Options{Flags: []string{"-S"}})
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "store") {
			fmt.Print(line)
		}
	}
	// Output: store i32 42, ptr addrspace(1) %out, align 4
}
