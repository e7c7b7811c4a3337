package llspv_test

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/test/testtool"
)

// What release 0.1.0 had stays, with its types and its numbers. Add to this file with each release, and never take from it.

var (
	_ func(context.Context, []byte, llspv.Options) ([]byte, error) = llspv.Compile

	_ = llspv.Options{Triple: string(""), MaxVersion: string(""), Extensions: []string(nil), Workers: int(0), Flags: []string(nil)}
	_ = error(&llspv.Error{Kind: llspv.ErrorKind(0), Line: int(0), Column: int(0), Function: string(""), Message: string(""), Hint: string(""),
		Source: llspv.SourcePosition{File: string(""), Line: int(0), Column: int(0)}})
	_ = map[llspv.Error]string{{}: llspv.Version} // an Error can be compared
)

func TestReleasedErrorKinds(t *testing.T) {
	for i, kind := range []llspv.ErrorKind{llspv.BadOptions, llspv.InvalidInput, llspv.Unsupported, llspv.OverLimit, llspv.Internal} {
		if int(kind) != i+1 {
			t.Errorf("kind %d has become %d", i+1, kind)
		}
	}
}

const releasedFlags = `o=x diagnostics=text diagnostics=json color color=auto color=always color=never color=true color=false
	help h help-hidden help-list version filetype=obj filetype=asm filetype=null spirv-tools-dis asm-verbose strip threads=2
	mtriple=spirv64 march=spirv32 march=spirv64 march=spirv spirv-max-version=1.0 spirv-max-version=1.6 spirv-ext=+all spirv-ext=khr
	avoid-spirv-capabilities=Shader spirv-avoid-capabilities=Shader spirv-fp-contract=on spirv-fp-contract=off spirv-fp-contract=fast
	spirv-replace-fmuladd-with-ocl-mad spirv-ext-inst=OpenCL.std spirv-ext-inst=none spirv-allow-unknown-intrinsics spv-allow-unknown-intrinsics=llvm.x
	translator-compatibility-mode spirv-translator-compatibility-mode preserve-ocl-kernel-arg-type-metadata-through-string spirv-preserve-auxdata
	spv-emit-nonsemantic-debug-info g spirv-debug-info-version=ocl-100 spirv-debug-info-version=nonsemantic-shader-100
	spirv-debug-info-version=nonsemantic-shader-200 print-after-all verify-machineinstrs spirv-verify-regularize-passes time-passes O0 O1 O2 O3
	spirv-emit-op-names spirv-lower-const-expr spirv-allow-extra-diexpressions spirv-emit-function-ptr-addr-space spirv-use-llvm-backend-target
	spirv-error-handling=exit spirv-error-handling=abort spirv-mem2reg mcpu=x mattr=x spirv-target-env=CL2.0 spirv-target-env=SPV-IR spirv-builtin-format=global
	print-after=all,read,verify,constants,handles,relocate,globals,freeze,builtins,intrinsics,atomics,allocas,memory,bfloat,vectors,wide,integers,forms
	print-after=pointee-evidence,pointee,inline,localize,promote,logical,structure,emit,spirv-nonsemantic-debug-info`

func TestReleasedFlags(t *testing.T) {
	for _, program := range []string{"llspv", "llvm-spirv"} {
		for flag := range strings.FieldsSeq(releasedFlags) {
			if _, err := flags.Parse(program, []string{"--" + flag}); err != nil {
				t.Errorf("%s --%s: %v", program, flag, err)
			}
		}
	}
}

// The library's exports have the header's prototypes, or cgo would not build it.
const releasedC = `#include "llspv.h"
llspv_status (*compile)(const void *, size_t, const char *const *, char **, size_t *) = llspv_compile;
void (*release)(char *) = llspv_free;
_Static_assert(LLSPV_OK == 0 && LLSPV_BAD_ARGUMENTS == 1 && LLSPV_INVALID_INPUT == 2 && LLSPV_UNSUPPORTED == 3 &&
	LLSPV_OVER_LIMIT == 4 && LLSPV_INTERNAL == 5 && LLSPV_NO_MEMORY == 6, "statuses");
`

func TestReleasedSymbolsInC(t *testing.T) {
	testtool.Command{Name: "cc", Args: []string{"-Werror", "-fsyntax-only", "-Icapi", "-xc", "-"}, Stdin: []byte(releasedC)}.Run(t)
	exports, err := os.ReadFile("capi/capi.go")
	for _, symbol := range []string{"llspv_compile", "llspv_free"} {
		if !bytes.Contains(exports, []byte("\n//export "+symbol+"\n")) {
			t.Errorf("%s is not exported: %v", symbol, err)
		}
	}
}
