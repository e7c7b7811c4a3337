package handles

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/unify"
)

// An old image type does not say whether it is read or written. A kernel's metadata does, and so do the builtins that take it.

// accesses is a set of SPIR-V's access qualifiers.
type accesses uint8

const reads, writes accesses = 1 << abi.ReadOnly, 1 << abi.WriteOnly

// accessBy is what the builtin of that name does with its image.
func accessBy(name string) accesses {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case has("write", "Write"):
		return writes
	case has("read", "Read", "Sampled"):
		return reads
	}
	return 0
}

// settleAccess gives each class of images the least access that allows what is declared and what is done.
func (h *Pass) settleAccess() {
	for class, t := range h.types {
		access, isImage := abi.AccessOf(h.x.Module, t)
		if !isImage || access == abi.ReadWrite {
			continue
		}
		h.types[class] = abi.WithAccess(h.x, t, (h.accessed[class] | 1<<access).qualifier())
	}
}

func (a accesses) qualifier() uint32 {
	switch a & (reads | writes) {
	case reads | writes:
		return abi.ReadWrite
	case writes:
		return abi.WriteOnly
	}
	return abi.ReadOnly
}

// merged is the type of what is used both as a and as b, or zero.
func (h *Pass) merged(a, b ir.Type) ir.Type {
	switch {
	case a == b || h.isUnqualified(b) && abi.WithAccess(h.x, a, abi.UnknownAccess) == b:
		return a
	case h.isUnqualified(a) && abi.WithAccess(h.x, b, abi.UnknownAccess) == a:
		return b
	}
	return 0
}

func (h *Pass) isUnqualified(t ir.Type) bool {
	access, _ := abi.AccessOf(h.x.Module, t)
	return access == abi.UnknownAccess
}

// isOpen reports whether a value of type t may yet turn out to be another handle.
func (h *Pass) isOpen(t ir.Type) bool { return h.x.IsPointer(t) || h.isUnqualified(t) }

// noteAccess is for a call of a builtin whose name leaves the access open.
func (h *Pass) noteAccess(class unify.Class, callee *ir.Func) {
	if h.isBuiltin(callee) {
		h.accessed[class] |= accessBy(h.builtins[callee.Index].Name)
	}
}
