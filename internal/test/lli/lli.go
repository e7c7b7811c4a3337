// Package lli lets a test check that a pass keeps a module's meaning: it reads IR, prints it after
// the pass, and runs either text with LLVM's lli.
package lli

import (
	"regexp"
	"slices"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/verify"
	"github.com/llspv/llspv/internal/llvm/llparse"
	"github.com/llspv/llspv/internal/target"
	"github.com/llspv/llspv/internal/test/testtool"
)

// Read reads and verifies a module, which is then as the first pass finds it.
func Read(t testing.TB, text string) *ir.Builder {
	t.Helper()
	b := ir.NewModule(len(text)).NewBuilder()
	Must(t, func() {
		read := llparse.Read(b.Interner, text, ir.Origin{}, 1).BodyReader(b.Interner)
		b.Seal(target.New(b.Module, target.Options{}).Layout(b.Module))
		verifier := verify.New(b.Interner)
		verifier.Heads(b.Globals, b.Funcs)
		for _, f := range b.Funcs {
			if f.Defined {
				read(f)
				verifier.Func(f)
				verifier.Graph.Tidy(f)
			}
		}
	})
	return b
}

// Must runs passes, and fails the test if they raise an error.
func Must(t testing.TB, passes func()) {
	t.Helper()
	if err := diag.Catch(passes); err != nil {
		t.Fatalf("at byte %d: %s\n%s", err.Pos, err.Message, err.Hint)
	}
}

// Each runs a pass on each definition, and verifies what it leaves.
func Each(t testing.TB, b *ir.Builder, pass func(*ir.Builder, *ir.Func)) {
	t.Helper()
	verifier := verify.New(b.Interner)
	for _, f := range b.Funcs {
		if !f.Defined {
			continue
		}
		if err := diag.Catch(func() { pass(b, f); verifier.Func(f) }); err != nil {
			t.Fatalf("in %s: %s\n%s", f.Spelled(), err.Message, err.Hint)
		}
	}
}

var targetLine = regexp.MustCompile(`(?m)^target (triple|datalayout) .*$`)

// Run returns what a module's main prints on this machine, whatever target the module names.
// The flags are lli's.
func Run(t testing.TB, module string, flags ...string) string {
	t.Helper()
	path := testtool.TempFile(t, "module.ll", []byte(targetLine.ReplaceAllString(module, "")))
	// MCJIT compiles for a generic processor. The default takes the host's, and for some of those LLVM never ends.
	return testtool.Run(t, "lli-22", slices.Concat([]string{"-jit-kind=mcjit"}, flags, []string{path})...)
}
