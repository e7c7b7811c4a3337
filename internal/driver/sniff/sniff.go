// Package sniff recognizes files that are often given to llspv by mistake, so that the
// error says what the file is and not that its first token is wrong.
package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv"
)

const (
	emitIR  = "make IR with: clang --target=spirv64 -O2 -emit-llvm -c FILE"
	unpack  = "unpack it first"
	toUTF8  = "save it as UTF-8, or convert it with: iconv -t UTF-8 -f "
	wayBack = "-r turns it into LLVM IR, and --link joins it with other inputs"
)

// signatures are first bytes with which no IR starts.
var signatures = [...]struct{ prefix, what, hint string }{
	{"\x03\x02\x23\x07", "a SPIR-V module", wayBack},
	{"\x07\x23\x02\x03", "a SPIR-V module", wayBack},
	{"119734787 ", "a SPIR-V module in llvm-spirv's text form", "Khronos's llvm-spirv --to-binary converts it"},
	{"\x7fELF", "an ELF object file", emitIR},
	{"\xcf\xfa\xed\xfe", "a Mach-O object file", emitIR},
	{"\xce\xfa\xed\xfe", "a Mach-O object file", emitIR},
	{"\xca\xfe\xba\xbe", "a Mach-O universal file", emitIR},
	{"\x64\x86", "a COFF object file", emitIR},
	{"\x64\xaa", "a COFF object file", emitIR},
	{"MZ", "a Windows executable", emitIR},
	{"\x00asm", "a WebAssembly module", emitIR},
	{"DXBC", "a DirectX shader container", "compile the HLSL with clang for a spirv-unknown-vulkan target and -emit-llvm"},
	{"CPCH", "a precompiled header of clang", emitIR},
	{"ML\xefR", "MLIR bytecode", "lower it to the LLVM dialect and run mlir-translate --mlir-to-llvmir"},
	{"!<arch>\n", "an archive", "give it to --library, beside the input that uses it"},
	{"!<thin>\n", "an archive", "give it to --library, beside the input that uses it"},
	{"__CLANG_OFFLOAD_BUNDLE__", "an offload bundle", "take the device's bitcode out with clang-offload-bundler --unbundle"},
	{"CCOB", "a compressed offload bundle", "take the device's bitcode out with clang-offload-bundler --unbundle"},
	{"\x10\xff\x10\xad", "an offload package", "take the device's bitcode out with clang-offload-packager"},
	{"\x1f\x8b", "a gzip file", unpack},
	{"\xfd7zXZ", "an xz file", unpack},
	{"\x28\xb5\x2f\xfd", "a zstd file", unpack},
	{"BZh", "a bzip2 file", unpack},
	{"PK\x03\x04", "a zip file", unpack},
	{"\xff\xfe\x00\x00", "UTF-32 text", toUTF8 + "UTF-32"},
	{"\x00\x00\xfe\xff", "UTF-32 text", toUTF8 + "UTF-32"},
	{"\xff\xfe", "UTF-16 text", toUTF8 + "UTF-16"},
	{"\xfe\xff", "UTF-16 text", toUTF8 + "UTF-16"},
}

var (
	bitcodeMagics = [...]string{"BC", "\xDE\xC0"}
	keywords      = [...]string{"source_filename", "target", "define", "declare", "attributes", "module", "deplibs", "uselistorder"}
)

// headSize is how much of a file that is not IR is looked at to tell what it is.
const headSize = 16 << 10

// Check raises an error if input is recognizably something other than LLVM IR.
func Check(input []byte) {
	if what, hint := identify(input); what != "" {
		diag.New(diag.Invalid, 0, "this is %s, not LLVM IR", what).WithHint("%s", hint).Raise()
	}
}

// CheckSPIRV raises an error if input is not a SPIR-V module.
func CheckSPIRV(input []byte) {
	if spirv.Is(input) {
		return
	}
	switch what, hint := identify(input); {
	case strings.Contains(what, "SPIR-V"), hint == unpack:
		diag.New(diag.Invalid, 0, "this is %s, not a binary module", what).WithHint("%s", hint).Raise()
	case what != "":
		diag.Fail(0, "this is %s, not a SPIR-V module", what)
	case startsWithAny(input, bitcodeMagics[:]) || len(skipComments(input)) > 0 && startsLikeIR(skipComments(input)):
		diag.New(diag.Invalid, 0, "this is LLVM IR, not a SPIR-V module").WithHint("leave out -r to compile it").Raise()
	}
	diag.Fail(0, "this is not a SPIR-V module: it does not start with the magic number")
}

func identify(input []byte) (what, hint string) {
	for _, s := range &signatures {
		if hasPrefix(input, s.prefix) {
			return s.what, s.hint
		}
	}
	if startsWithAny(input, bitcodeMagics[:]) {
		return "", ""
	}
	text := skipComments(bytes.TrimPrefix(input, []byte("\uFEFF")))
	if hasPrefix(text, "module {") || hasPrefix(text, "module attributes") || hasPrefix(text, "module @") {
		return "MLIR", "lower it to the LLVM dialect and run mlir-translate --mlir-to-llvmir"
	}
	if len(text) == 0 || startsLikeIR(text) {
		return "", ""
	}
	head := text[:min(len(text), headSize)]
	switch {
	case len(input) >= 4 && input[0] != 0 && input[1] == 0 && input[2] != 0 && input[3] == 0:
		return "UTF-16 text", toUTF8 + "UTF-16LE"
	case len(input) >= 4 && input[0] == 0 && input[1] != 0 && input[2] == 0 && input[3] != 0:
		return "UTF-16 text", toUTF8 + "UTF-16BE"
	case bytes.IndexByte(head, 0) >= 0:
		return "a binary file of an unknown kind", emitIR
	}
	return identifyText(head)
}

// identifyText leaves IR with a mistake in its first line to the reader, which points at it.
func identifyText(head []byte) (what, hint string) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(head, []byte(word)) })
	}
	switch {
	case hasPrefix(head, "OpCapability"):
		return "SPIR-V text", "spirv-as assembles it"
	case has("\ndefine ", "\ndeclare ", "\ntarget ", "\n@", "\n!", "\n  ret "):
		return "", ""
	case has("\n.target sm_"):
		return "PTX", emitIR
	case hasPrefix(head, ".text"), hasPrefix(head, ".file"), hasPrefix(head, ".section"):
		return "assembly code", emitIR
	case hasPrefix(head, "#version"):
		return "GLSL source", "glslang compiles GLSL to SPIR-V"
	case has("[numthreads", "[shader(", "StructuredBuffer<", "SV_"):
		return "HLSL source", "make IR with: clang --target=spirv-unknown-vulkan1.3-compute -O2 -emit-llvm -c FILE"
	case hasPrefix(head, "#"), hasPrefix(head, "//"), has("kernel void", ";\n", ";\r\n", ";}", "; }"):
		return "source code", emitIR
	}
	return "", ""
}

func startsLikeIR(text []byte) bool {
	return bytes.IndexByte([]byte("@%!$^"), text[0]) >= 0 || startsWithAny(text, keywords[:])
}

// skipComments skips what LLVM's lexer does, which takes a NUL for a space.
func skipComments(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t\r\n\x00")
		switch {
		case hasPrefix(text, ";"):
			end := bytes.IndexAny(text, "\r\n")
			if end < 0 {
				return nil
			}
			text = text[end:]
		case hasPrefix(text, "/*"):
			_, text, _ = bytes.Cut(text[2:], []byte("*/"))
		default:
			return text
		}
	}
}

func startsWithAny(text []byte, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return hasPrefix(text, prefix) })
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
