package ir

import "github.com/llspv/llspv/internal/base/diag"

// AttrFlags are the attributes that bear on SPIR-V. The readers skip the others.
type AttrFlags uint32

const (
	ZeroExt AttrFlags = 1 << iota
	SignExt
	NoAlias
	NoCapture
	ByVal
	ByRef
	StructRet
	ElementType
	// ReadOnly and ReadNone are said of a pointer, or of all the memory that a function can reach.
	ReadOnly
	ReadNone
	AlwaysInline
	NoInline
	OptNone
	NoUnwind
	WillReturn
	Convergent
	NoBuiltin
	NoReturn
	NoUndef
)

// AttrNames are the keywords of the flags, by bit.
var AttrNames = [...]string{"zeroext", "signext", "noalias", "nocapture", "byval", "byref", "sret", "elementtype",
	"readonly", "readnone", "alwaysinline", "noinline", "optnone", "nounwind", "willreturn", "convergent", "nobuiltin", "noreturn",
	"noundef"}

// Typed are the attributes that name a pointee.
const Typed = ByVal | ByRef | StructRet | ElementType

// OfFunctions are the attributes that no parameter has.
const OfFunctions = AlwaysInline | NoInline | OptNone | NoUnwind | WillReturn | Convergent | NoBuiltin | NoReturn

// Attrs are those of a function, a parameter or a result.
type Attrs struct {
	Flags AttrFlags
	Align Align
	// Pointee is named by a Typed attribute, or else is what a typed pointer pointed to.
	Pointee         Type
	Dereferenceable uint64
	Strings         []StringAttr
}

type StringAttr struct{ Key, Value string }

func (a *Attrs) Has(flags AttrFlags) bool { return a.Flags&flags != 0 }

// AddText adds a string attribute. Their number is bounded since any number of functions may share them.
func (a *Attrs) AddText(pos diag.Pos, attr StringAttr) {
	a.Strings = append(a.Strings, attr)
	diag.Limit(pos, "the number of string attributes in a group", uint64(len(a.Strings)), MaxStringAttrs)
}

// Text returns the value of a string attribute.
func (a *Attrs) Text(key string) (string, bool) {
	for _, s := range a.Strings {
		if s.Key == key {
			return s.Value, true
		}
	}
	return "", false
}

// Merge adds the attributes of a group.
func (a *Attrs) Merge(group *Attrs) {
	a.Flags |= group.Flags
	a.Align, a.Dereferenceable = max(a.Align, group.Align), max(a.Dereferenceable, group.Dereferenceable)
	if group.Pointee != 0 {
		a.Pointee = group.Pointee
	}
	if a.Strings == nil {
		a.Strings = group.Strings[:len(group.Strings):len(group.Strings)]
	} else {
		a.Strings = append(a.Strings, group.Strings...)
	}
}

// Attachment is metadata on a global or an instruction.
type Attachment struct {
	Kind string
	Node Meta
}

type Attachments []Attachment

// Find returns the first attachment of a kind, or zero.
func (as Attachments) Find(kind string) Meta {
	for _, a := range as {
		if a.Kind == kind {
			return a.Node
		}
	}
	return 0
}

// The kinds of attachments that readers must know. Package abi lists them with the rest.
const (
	DecorationsKind   = "spirv.Decorations"
	CacheControlsKind = "spirv.DecorationCacheControlINTEL"
	BranchHintKind    = "hlsl.controlflow.hint"
	PredicateKind     = "llvm.amdgcn.feature.predicate"
)

// KeptOnInstructions reports whether any pass looks at an attachment of that kind, other than !dbg.
func KeptOnInstructions(kind string) bool {
	switch kind {
	case "llvm.loop", "nontemporal", "alias.scope", "noalias", "fpmath", DecorationsKind, CacheControlsKind, BranchHintKind, PredicateKind:
		return true
	}
	return IsAtomicHint(kind)
}

// IsAtomicHint reports whether an attachment of that kind says what an atomic may assume on an AMD GPU.
func IsAtomicHint(kind string) bool {
	return kind == "amdgpu.no.fine.grained.memory" || kind == "amdgpu.no.remote.memory" || kind == "amdgpu.ignore.denormal.mode"
}
