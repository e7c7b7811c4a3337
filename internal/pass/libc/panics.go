package libc

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/ir"
)

// throws reports whether a function starts to unwind. The readers have dropped the handlers that would be waiting.
func throws(name string) bool {
	switch name {
	case "__cxa_throw", "__cxa_rethrow", "_CxxThrowException", "_Unwind_RaiseException", "_Unwind_Resume", "_Unwind_ForcedUnwind":
		return true
	}
	return false
}

// isPanic reports whether a declaration is a runtime's way to give up. Any other function that does not return may be
// the user's, in a module that is linked later.
func isPanic(f *ir.Func) bool {
	switch f.Name {
	case "abort", "__assert_fail", "__stack_chk_fail", "__cxa_pure_virtual", "__cxa_deleted_virtual", "_ZSt9terminatev",
		"_ZSt21__glibcxx_assert_failPKciS0_S0_", "rust_begin_unwind":
		return true
	}
	return isRustPanic(f) || isZigPanic(f.Name) || isJuliaError(f.Name)
}

// DropPanics makes declarations of Zig's default handlers, before their bodies are read. They format a message that no
// device shows, with code that is recursive, and on a host they make system calls. A program's own handler stays.
func DropPanics(funcs []*ir.Func) {
	for _, f := range funcs {
		if f.Defined && f.Linkage.IsLocal() && f.Attrs.Has(ir.NoReturn) && isZigPanic(f.Name) {
			f.Undefine()
		}
	}
}

func isZigPanic(name string) bool {
	return name == "debug.defaultPanic" || strings.HasPrefix(name, "debug.FullPanic((function 'defaultPanic')).")
}

// isRustPanic knows the module core::panicking, and whatever else does not return in the standard crates, in both manglings.
func isRustPanic(f *ir.Func) bool {
	crates := []string{"4core", "3std", "5alloc", "7___rustc"}
	if path, ok := strings.CutPrefix(f.Name, "_ZN"); ok {
		hasHash := strings.Contains(path, "17h") && strings.HasSuffix(path, "E") // which tells it from C++
		return strings.HasPrefix(path, "4core9panicking") ||
			hasHash && f.Attrs.Has(ir.NoReturn) && slices.ContainsFunc(crates, func(crate string) bool { return strings.HasPrefix(path, crate) })
	}
	if !strings.HasPrefix(f.Name, "_R") {
		return false
	}
	return strings.Contains(f.Name, "4core9panicking") && f.Result == ir.Void ||
		f.Attrs.Has(ir.NoReturn) && slices.ContainsFunc(crates, func(crate string) bool { return strings.Contains(f.Name, crate) })
}

func isJuliaError(name string) bool {
	name, ok := strings.CutPrefix(strings.TrimPrefix(name, "i"), "jl_")
	return ok && (name == "throw" || name == "error" || name == "type_error" || name == "undefined_var_error" ||
		strings.HasPrefix(name, "bounds_error"))
}
