package ir

import (
	"strings"

	"github.com/llspv/llspv/internal/base/byname"
)

// Intrinsic is one of LLVM's intrinsics, whatever its overloaded types. Zero is none.
type Intrinsic uint16

// String is the name without "llvm." and without types.
func (id Intrinsic) String() string       { return intrinsics[id].name }
func (id Intrinsic) Signature() Signature { return intrinsics[id].signature }
func (id Intrinsic) HasEffect() bool      { return intrinsics[id].effect }

// The families are as the table lists them.
func (id Intrinsic) OnIntegers() bool       { return id < Sqrt }
func (id Intrinsic) OnFloats() bool         { return id >= Sqrt && id < ReduceAdd }
func (id Intrinsic) OnVectors() bool        { return id >= ReduceAdd && id < MemCpy }
func (id Intrinsic) OnMemory() bool         { return id >= MemCpy && id < Assume }
func (id Intrinsic) IsReduction() bool      { return id >= ReduceAdd && id <= ReduceFMaximum }
func (id Intrinsic) IsTranscendental() bool { return id >= Sin && id <= PowI }

// OnArguments reports whether the intrinsic works on a va_list.
func (id Intrinsic) OnArguments() bool { return id >= VAStart && id <= VAEnd }

// IsFloatMath is OnFloats without the tests and conversions.
func (id Intrinsic) IsFloatMath() bool { return id >= Sqrt && id <= MaximumNum }

// IsSPV reports whether the intrinsic is one of the SPIR-V target's own.
func (id Intrinsic) IsSPV() bool { return id >= HandleFromBinding }

// Intrinsics yields every intrinsic.
func Intrinsics(yield func(Intrinsic) bool) {
	for id := Intrinsic(1); int(id) < len(intrinsics) && yield(id); id++ {
	}
}

// LookupIntrinsic finds the intrinsic that a function's name stands for, or zero.
func LookupIntrinsic(function string) Intrinsic {
	name, ok := strings.CutPrefix(function, "llvm.")
	if !ok || name == "" {
		return 0
	}
	for _, marker := range markers {
		if strings.HasPrefix(name, marker) {
			return FakeUse
		}
	}
	for _, spelling := range otherSpellings {
		if rest, ok := strings.CutPrefix(name, spelling[0]); ok {
			name = spelling[1] + rest
			break
		}
	}
	// The name ends at the first dot that only types follow.
	for end := 1; end <= len(name); end++ {
		if end < len(name) && name[end] != '.' || !isOverloadSuffix(name[end:]) {
			continue
		}
		if id := intrinsicNames.Find(name[:end], eachIntrinsicName, func(id int) bool { return intrinsics[id].name == name[:end] }); id > 0 {
			return Intrinsic(id)
		}
	}
	return 0
}

var intrinsicNames byname.Index

func eachIntrinsicName(yield func(int, string) bool) {
	for id := range Intrinsics {
		yield(int(id), id.String())
	}
}

// markers start the names of intrinsics that do nothing here: there is no patched code,
// and one floating-point environment.
var markers = [...]string{"xray.", "pcmarker", "codeview.annotation", "reloc.none", "clear_cache",
	"set.fpenv", "set.fpmode", "reset.fpenv", "reset.fpmode", "set.loop.iterations"}

// otherSpellings are old names, and variants that mean the same here.
var otherSpellings = [...][2]string{
	{"experimental.vector.", "vector."},
	{"experimental.stepvector", "stepvector"},
	{"memcpy.inline", "memcpy"},
	{"memset.inline", "memset"},
	{"expect.with.probability", "expect"},
	{"allow.ubsan.check", "allow.runtime.check"},
	{"allow.sanitize.hwaddress", "allow.sanitize.address"},
	{"allow.sanitize.memory", "allow.sanitize.address"},
	{"allow.sanitize.thread", "allow.sanitize.address"},
	{"get.fpmode", "get.fpenv"},
	{"start.loop.iterations", "ssa.copy"},

	{"flt.rounds", "get.rounding"},
	{"preserve.static.offset", "ssa.copy"},
	{"spv.wave.getlaneindex", "spv.subgroup.local.invocation.id"},
}

// isOverloadSuffix tells the mangled types after an intrinsic's name from more of a longer name.
func isOverloadSuffix(suffix string) bool {
	if suffix == "" {
		return true
	}
	if suffix[0] != '.' {
		return false
	}
	first, _, _ := strings.Cut(suffix[1:], ".")
	digit := strings.IndexAny(first, "0123456789")
	if digit > 0 && digit <= 4 {
		switch first[:digit] {
		case "i", "f", "bf", "v", "p", "a", "b", "nxv", "ppcf":
			return !strings.HasSuffix(first, "packed")
		}
	}
	return first == "tspirv" || strings.HasPrefix(first, "s_") || strings.HasPrefix(first, "sl_")
}
