package sniff

import "testing"

func TestIdentify(t *testing.T) {
	for input, want := range map[string]string{
		"\x7fELF\x02\x01":                             "an ELF object file",
		"\x03\x02\x23\x07\x00\x00\x01\x00":            "a SPIR-V module",
		"!<arch>\n/ 0":                                "an archive",
		"\xff\xfe;\x00":                               "UTF-16 text",
		";\x00 \x00\n\x00t\x00a\x00":                  "UTF-16 text",
		"\x00t\x00a\x00r":                             "UTF-16 text",
		"\x89PNG\r\n\x1a\n\x00":                       "a binary file of an unknown kind",
		"; SPIR-V\n\tOpCapability Kernel\n":           "SPIR-V text",
		"/* licence */\n#include \"common.h\"\n":      "source code",
		"__kernel void k() {}":                        "source code",
		"int f(void) {\r\n  return 1;\r\n}":           "source code",
		"[numthreads(1, 1, 1)] void main() {}":        "HLSL source",
		"#version 450\n":                              "GLSL source",
		"//\n.version 8.0\n.target sm_52\n":           "PTX",
		"\t.text\n":                                   "assembly code",
		"module {\n  llvm.func @f()\n}":               "MLIR",
		"defne void @f() {\n  ret void\n}":            "",
		"// a comment\ntarget triple = \"spirv64\"\n": "",
	} {
		if got, _ := identify([]byte(input)); got != want {
			t.Errorf("%q is %q, want %q", input, got, want)
		}
	}
}

func TestIRPassesWithoutAllocating(t *testing.T) {
	for _, text := range []string{"", "\n", "; kernel void k();", "\uFEFF; x\r\nsource_filename = \"k.cl\"", "/* #include */ @g = global i8 0",
		"%t = type {}", "!0 = !{}", "$c = comdat any", "^0 = flags: 0", "module asm \"\"", "attributes #0 = {}", "\x00declare void @f()",
		"B", "BC\xC0\xDE\x00", "\xDE\xC0\x17\x0B\x00"} {
		input := []byte(text)
		if what, _ := identify(input); what != "" {
			t.Fatalf("%q is taken for %s", text, what)
		}
		if count := testing.AllocsPerRun(10, func() { Check(input) }); count > 0 {
			t.Errorf("%q takes %v allocations", text, count)
		}
	}
}
