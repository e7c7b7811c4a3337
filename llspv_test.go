package llspv_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/test/testtool"
)

// manyKernels is a module whose kernels each have a type and constants of their own, and share a function.
func manyKernels(count int) []byte {
	text := []byte(`target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_func i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}
`)
	for i := range count {
		text = fmt.Appendf(text, `define spir_kernel void @k%[1]d(ptr addrspace(1) %%out) {
  %%id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %%at = getelementptr [%[1]d x i32], ptr addrspace(1) %%out, i64 %%id, i64 0
  %%value = call spir_func i32 @square(i32 %[1]d)
  store i32 %%value, ptr addrspace(1) %%at
  ret void
}
`, i+1)
	}
	return text
}

func compile(t *testing.T, input []byte, options llspv.Options) []byte {
	t.Helper()
	module, err := llspv.Compile(t.Context(), input, options)
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func TestManyCompilesAtOnce(t *testing.T) {
	input := manyKernels(300)
	want := compile(t, input, llspv.Options{Workers: 1})
	var running sync.WaitGroup
	for i := range 32 {
		running.Go(func() {
			got, err := llspv.Compile(t.Context(), input, llspv.Options{Workers: i % 8})
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("with %d workers the module differs; the error is %v", i%8, err)
			}
			if _, err := llspv.Compile(t.Context(), input[:len(input)-20-i], llspv.Options{Workers: i % 8}); err == nil {
				t.Error("a module that was cut off compiled")
			}
		})
	}
	running.Wait()
	testtool.Validate(t, want)
}

func TestCancellation(t *testing.T) {
	input := manyKernels(30_000)
	start := time.Now()
	compile(t, input, llspv.Options{})
	whole := time.Since(start)

	// A busy machine can stall one try, so the quickest counts.
	quickest := whole
	for range 5 {
		ctx, cancel := context.WithTimeout(t.Context(), whole/20)
		start = time.Now()
		module, err := llspv.Compile(ctx, input, llspv.Options{})
		quickest = min(quickest, time.Since(start))
		cancel()
		if module != nil || err != context.DeadlineExceeded {
			t.Fatalf("got %d bytes and the error %v", len(module), err)
		}
	}
	if quickest > whole/2 {
		t.Errorf("a cancelled compile took %v, and a whole one %v", quickest, whole)
	}
}

func TestVariantsOfAFileGiveTheSameModule(t *testing.T) {
	want := compile(t, []byte(kernel), llspv.Options{})
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(kernel, "\n", "\r\n"),
		"byte-order mark": "\uFEFF" + kernel,
		"tabs":            strings.ReplaceAll(kernel, " ", "\t"),
		"no last newline": strings.TrimSpace(kernel),
		"one line":        strings.ReplaceAll(kernel, "\n", " "),
		"comments":        "; #include <x>\n/* kernel void k(); */\n" + kernel + "; é",
		"quoted names":    strings.NewReplacer("%out", `%"o\75t"`, "@answer", `@"answer"`).Replace(kernel),
	} {
		if got, err := llspv.Compile(t.Context(), []byte(text), llspv.Options{}); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: the module differs; the error is %v", name, err)
		}
	}
	testtool.Validate(t, want)
}

func TestNamesCannotBreakTheText(t *testing.T) {
	options := llspv.Options{Flags: []string{"-filetype=asm"}}
	want := bytes.Count(compile(t, []byte(kernel), options), []byte("\n"))
	for _, name := range []string{`größe`, `a\22b`, `a\0AOpNop`, `a\5C`, `a\00b`} {
		input := []byte(strings.NewReplacer("%out", `%"`+name+`"`, "@answer", `@"`+name+`"`).Replace(kernel))
		text, err := llspv.Compile(t.Context(), input, options)
		var failure *llspv.Error
		if strings.Contains(name, `\00`) && errors.As(err, &failure) && failure.Kind == llspv.InvalidInput {
			continue // LLVM refuses a NUL in a name too
		}
		if got := bytes.Count(text, []byte("\n")); err != nil || got != want || bytes.IndexByte(text, 0) >= 0 {
			t.Errorf("%s: got %d lines, want %d; the error is %v", name, got, want, err)
		}
		testtool.Validate(t, compile(t, input, llspv.Options{}))
	}
}

func TestOptions(t *testing.T) {
	input := []byte(kernel + "define linkonce_odr spir_func void @shared() {\n  ret void\n}\n")
	for _, test := range []struct {
		extensions []string
		used       bool
	}{{nil, false}, {[]string{"SPV_KHR_linkonce_odr"}, true}, {[]string{"all", "-khr"}, false}} {
		module := compile(t, input, llspv.Options{Extensions: test.extensions})
		if bytes.Contains(module, []byte("SPV_KHR_linkonce_odr")) != test.used {
			t.Errorf("with %q, want the extension used: %v", test.extensions, test.used)
		}
		testtool.Validate(t, module)
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct {
		input   string
		options llspv.Options
		kind    llspv.ErrorKind
		text    string
	}{
		{kernel, llspv.Options{MaxVersion: "2.0"}, llspv.BadOptions, `"2.0" is not one of`},
		{kernel, llspv.Options{Workers: -1}, llspv.BadOptions, "not a number of threads"},
		{kernel, llspv.Options{Extensions: []string{"SPV_KHR_linkonce"}}, llspv.BadOptions, "did you mean SPV_KHR_linkonce_odr"},
		{kernel, llspv.Options{Flags: []string{"--time-passes"}}, llspv.BadOptions, "command only"},
		{kernel, llspv.Options{Flags: []string{"k.ll"}}, llspv.BadOptions, "not a flag"},
		{kernel, llspv.Options{Flags: []string{"--spirv-mem2reg"}}, llspv.BadOptions, "no effect"},
		{kernel, llspv.Options{Triple: "x86_64"}, llspv.Unsupported, "no SPIR-V target"},
		{strings.Replace(kernel, "%out,", "%in,", 1), llspv.Options{}, llspv.InvalidInput, "4:34: "},
		{"BC\xC0\xDE", llspv.Options{}, llspv.InvalidInput, "bitcode"},
		{strings.Replace(kernel, "i32", "i1000000", 1), llspv.Options{}, llspv.OverLimit, "limit"},
	} {
		_, err := llspv.Compile(t.Context(), []byte(test.input), test.options)
		var failure *llspv.Error
		if !errors.As(err, &failure) || failure.Kind != test.kind || !strings.Contains(err.Error(), test.text) {
			t.Errorf("got %#v, want kind %d and %q", err, test.kind, test.text)
		}
	}
}
