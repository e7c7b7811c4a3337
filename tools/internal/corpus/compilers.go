package corpus

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// Compiler is a program that turns IR into a SPIR-V module.
type Compiler struct {
	Program string
	// Flags are always passed, and DebugFlags for IR with debug information.
	Flags, DebugFlags []string
	BitcodeOnly       bool
}

var (
	// LLC runs at -O0, its fastest level.
	LLC = Compiler{Program: "llc-22",
		Flags:      []string{"-O0", "-filetype=obj", "-mtriple=spirv64-unknown-unknown"},
		DebugFlags: []string{"--spirv-ext=+SPV_KHR_non_semantic_info", "--spv-emit-nonsemantic-debug-info"}}
	// Translator gets the flags without which it refuses hashcat.
	Translator = Compiler{Program: "llvm-spirv-19", BitcodeOnly: true,
		Flags: []string{"--spirv-ext=+SPV_INTEL_arbitrary_precision_integers"},
		DebugFlags: []string{"--spirv-ext=+SPV_KHR_non_semantic_info", "--spirv-debug-info-version=nonsemantic-shader-100",
			"--spirv-allow-extra-diexpressions"}}
)

// BuildLlspv builds the command into a directory. It gets llc's flags.
func BuildLlspv(directory string) (Compiler, error) {
	llspv := LLC
	llspv.Program = filepath.Join(directory, "llspv")
	_, err := Run(exec.Command("go", "build", "-o", llspv.Program, "github.com/llspv/llspv/cmd/llspv"))
	return llspv, err
}

func (c Compiler) Name() string { return filepath.Base(c.Program) }

// Args is the command line that compiles input, with the program first.
func (c Compiler) Args(input, output string, debug bool) []string {
	args := slices.Concat([]string{c.Program}, c.Flags, []string{input, "-o", output})
	if debug {
		args = append(args, c.DebugFlags...)
	}
	return args
}

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

// Version is the number that a program prints for --version.
func Version(program string) (string, error) {
	output, err := Run(exec.Command(program, "--version"))
	return versionNumber.FindString(output), err
}

// Validate runs spirv-val.
func Validate(module string) error {
	_, err := Run(exec.Command("spirv-val", module))
	return err
}
