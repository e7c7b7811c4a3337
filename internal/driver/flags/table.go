package flags

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Flag is one flag. It has either toggle, and then takes =true or =false, or set.
type Flag struct {
	Names []string // the first is the usual one
	// Value is a placeholder such as FILE, or all the choices joined by "|".
	Value    string
	Optional bool // the value can only follow an "="
	Help     string

	toggle func(c *Command, on bool)
	set    func(c *Command, value string) error
}

// Group is a section of the help.
type Group struct {
	Title       string
	CommandOnly bool // the libraries refuse these flags
	Flags       []Flag
}

// Groups holds every flag that is accepted.
var Groups = [...]Group{
	{Title: "Files and messages", CommandOnly: true, Flags: []Flag{
		{Names: []string{"o"}, Value: "FILE", Help: "Where the module goes: a file, a directory, or - for standard output.", set: setOutput},
		{Names: []string{"reflect"}, Value: "FILE", Help: "Write as JSON what a host must bind to run the kernels on Vulkan.",
			set: func(c *Command, v string) error { c.ReflectionFile = v; return nil }},
		{Names: []string{"link"}, Help: "Make one module of all inputs.", toggle: func(c *Command, on bool) { c.Link = on }},
		{Names: []string{"library"}, Value: "FILE", Help: "Take from this IR or archive the definitions that are needed.",
			set: func(c *Command, v string) error { c.Libraries = append(c.Libraries, v); return nil }},
		{Names: []string{"diagnostics"}, Value: "text|json", Help: "The form of errors; json is one object a line.",
			set: func(c *Command, v string) error { c.JSON = v == "json"; return nil }},
		{Names: []string{"color"}, Value: "auto|always|never|true|false", Optional: true,
			Help: "Whether errors are coloured. By default they are on a terminal, unless NO_COLOR is set.", set: setColor},
		{Names: []string{"help", "h", "help-hidden", "help-list"}, Help: "Print the flags.", toggle: func(c *Command, on bool) { c.Help = on }},
		{Names: []string{"version"}, Help: "Print the version.", toggle: func(c *Command, on bool) { c.Version = on }},
	}},
	{Title: "Output", Flags: []Flag{
		{Names: []string{"filetype"}, Value: "obj|asm|null", Help: "A binary module, text in llc's format, or nothing.", set: setFileType},
		{Names: []string{"spirv-tools-dis"}, Help: "Text that spirv-as turns back into the same module.", toggle: setAssembly},
		{Names: []string{"asm-verbose"}, Help: "With =false, leave the comments out of llc's text.",
			toggle: func(c *Command, on bool) { c.noComments = !on }},
		{Names: []string{"strip"}, Help: "Leave out the names of functions, types and values.",
			toggle: func(c *Command, on bool) { c.StripNames = on }},
		{Names: []string{"threads"}, Value: "N", Help: "Use at most N threads. The module is the same with any number.", set: setThreads},
	}},
	{Title: "The way back", CommandOnly: true, Flags: []Flag{
		{Names: []string{"r"}, Help: "Turn a SPIR-V kernel module into LLVM IR.", toggle: func(c *Command, on bool) { c.Reverse = on }},
		{Names: []string{"spec-const-info"}, Help: "List a SPIR-V module's specialization constants.",
			toggle: func(c *Command, on bool) { c.ListSpecializations = on }},
	}},
	{Title: "Reading SPIR-V", Flags: []Flag{
		{Names: []string{"S"}, Help: "Write LLVM's text, not bitcode.", toggle: setText},
		{Names: []string{"spirv-target-env"}, Value: "CL1.2|CL2.0|SPV-IR", set: setSpelling,
			Help: "Name builtins as OpenCL C 1.2 does, which is the default, as 2.0 does, or as SPIR-V friendly IR."},
		{Names: []string{"spirv-builtin-format"}, Value: "function|global", Help: "Read built-in variables by calls, or keep them as globals.", set: setBuiltInFormat},
		{Names: []string{"spec-const"}, Value: "LIST", Help: "Set specialization constants, as in \"7:i32:5 8:f32:2.5\".", set: setSpecializations},
		{Names: []string{"spirv-gen-kernel-arg-name-md"}, Help: "Give kernels a !kernel_arg_name.", toggle: setArgumentNames},
	}},
	{Title: "Linking", Flags: []Flag{
		{Names: []string{"internalize"}, Help: "Keep only the entry points, and what --export or llvm.used names.",
			toggle: func(c *Command, on bool) { c.Linking.Internalize = on }},
		{Names: []string{"export"}, Value: "NAME", Help: "Keep this definition, and let other modules see it.",
			set: func(c *Command, v string) error { c.Linking.Exports = append(c.Linking.Exports, v); return nil }},
		{Names: []string{"no-undefined"}, Help: "Make it an error, not a warning, that something used is not defined.",
			toggle: func(c *Command, on bool) { c.Linking.NoUndefined = on }},
	}},
	{Title: "Target", Flags: []Flag{
		{Names: []string{"mtriple"}, Value: "TRIPLE", Help: "Replace the input's triple, as in spirv64v1.2 or spirv-unknown-vulkan1.3-compute.",
			set: func(c *Command, v string) error { c.Triple = v; return nil }},
		{Names: []string{"march"}, Value: "spirv32|spirv64|spirv", Help: "Replace only the triple's architecture.",
			set: func(c *Command, v string) error { c.Arch = v; return nil }},
		{Names: []string{"spirv-max-version"}, Value: "1.0|1.1|1.2|1.3|1.4|1.5|1.6", Help: "The newest SPIR-V that may be written.",
			set: func(c *Command, v string) error { c.MaxVersion = v; return nil }},
		{Names: []string{"spirv-ext"}, Value: "LIST", Help: "Allow (+NAME) or forbid (-NAME) extensions, from left to right; all and khr name groups. None is allowed by default.",
			set: func(c *Command, v string) error { return c.Extensions.Apply(v) }},
		{Names: []string{"avoid-spirv-capabilities", "spirv-avoid-capabilities"}, Value: "LIST",
			Help: "Where one of several capabilities would do, take another than these.", set: setAvoid},
		{Names: []string{"bind-buffers"}, Help: "Give the buffers of kernels on Vulkan descriptors, in the place of device addresses.",
			toggle: func(c *Command, on bool) { c.BindBuffers = on }},
	}},
	{Title: "Translation", Flags: []Flag{
		{Names: []string{"spirv-fp-contract"}, Value: "on|off|fast", set: setContract,
			Help: "Which kernels may fuse a multiplication with an addition: those whose IR allows it, none, or all."},
		{Names: []string{"spirv-replace-fmuladd-with-ocl-mad"}, toggle: setMad,
			Help: "Write llvm.fmuladd as mad or, with =false, as a multiplication and an addition."},
		{Names: []string{"spirv-ext-inst"}, Value: "OpenCL.std|none", Help: "The same choice, by the name of mad's instruction set.",
			set: func(c *Command, v string) error { setMad(c, v != "none"); return nil }},
		{Names: []string{"spirv-allow-unknown-intrinsics", "spv-allow-unknown-intrinsics"}, Value: "PREFIXES", Optional: true,
			Help: "Import unknown intrinsics as functions: all, or those with one of these prefixes.", set: setUnknownIntrinsics},
		{Names: []string{"translator-compatibility-mode", "spirv-translator-compatibility-mode"},
			Help: "Compare pointers as integers, never with OpPtrEqual.", toggle: func(c *Command, on bool) { c.IntegerPointerCompares = on }},
		{Names: []string{"preserve-ocl-kernel-arg-type-metadata-through-string"},
			Help: "Keep the types of kernel arguments as strings.", toggle: func(c *Command, on bool) { c.KernelArgStrings = on }},
		{Names: []string{"spirv-preserve-auxdata"},
			Help: "Keep functions' attributes and metadata as NonSemantic.AuxData or, with -r, restore them.", toggle: func(c *Command, on bool) { c.AuxData = on }},
	}},
	{Title: "Debug information", Flags: []Flag{
		{Names: []string{"spv-emit-nonsemantic-debug-info", "g"}, toggle: setNonSemantic,
			Help: "Write the input's debug information as NonSemantic.Shader.DebugInfo.100, and allow its extension. With =false, write only lines."},
		{Names: []string{"spirv-debug-info-version"}, Value: "ocl-100|nonsemantic-shader-100|nonsemantic-shader-200", set: setDebugVersion,
			Help: "Choose OpenCL.DebugInfo.100 or one of the non-semantic sets."},
	}},
	{Title: "Looking inside", CommandOnly: true, Flags: []Flag{
		{Names: []string{"print-after"}, Value: "PASSES", Help: "Print the module to standard error after these passes.", set: setPrintAfter},
		{Names: []string{"print-after-all"}, Help: "Print it after every pass.", toggle: setPrintAfterAll},
		{Names: []string{"verify-machineinstrs", "spirv-verify-regularize-passes"}, Help: "Verify the IR after every pass.",
			toggle: func(c *Command, on bool) { c.VerifyEach = on }},
		{Names: []string{"time-passes"}, Help: "Print to standard error where the time went.", toggle: setTimePasses},
	}},
	{Title: "As spirv-link", CommandOnly: true, Flags: []Flag{
		{Names: []string{"create-library"}, Help: "Keep the exports: the opposite of --internalize.", toggle: func(c *Command, on bool) { c.Linking.Internalize = !on }},
		{Names: []string{"allow-partial-linkage"}, Help: "The opposite of --no-undefined.", toggle: func(c *Command, on bool) { c.Linking.NoUndefined = !on }},
		{Names: []string{"allow-pointer-mismatch", "use-highest-version", "verify-ids"}, toggle: alwaysSo,
			Help: "Pointees may always differ, the highest version is always taken, and ids are always unique."},
		{Names: []string{"target-env"}, Value: "NAME", Help: "Every input is read by its own version.", set: func(*Command, string) error { return nil }},
	}},
	{Title: "Accepted for build scripts", Flags: []Flag{
		{Names: []string{"O0", "O1", "O2", "O3"}, toggle: alwaysSo,
			Help: "Every level gives the same module: optimizing is the front end's and the driver's job."},
		{Names: []string{"spirv-emit-op-names"}, Help: "Named values always get an OpName, unless --strip is given.", toggle: alwaysSo},
		{Names: []string{"spirv-lower-const-expr"}, Help: "Constant expressions are always lowered where SPIR-V needs it.", toggle: alwaysSo},
		{Names: []string{"spirv-allow-extra-diexpressions"}, Help: "A debug expression never stops the compile.", toggle: alwaysSo},
		{Names: []string{"spirv-emit-function-ptr-addr-space"}, Help: "Address space 9 is always CodeSectionINTEL.", toggle: alwaysSo},
		{Names: []string{"spirv-emit-init-fini-kernel"}, Help: "An OpenMP device module always gets kernels for its constructors and destructors.", toggle: alwaysSo},
		{Names: []string{"spirv-use-llvm-backend-target"}, Help: "llspv is the back end under both names.", toggle: alwaysSo},
		{Names: []string{"spirv-error-handling"}, Value: "exit|abort", Help: "An error always gives exit status 1.",
			set: func(*Command, string) error { return nil }},
		{Names: []string{"spirv-mem2reg"}, Help: "Warns: a kernel's allocas stay in memory.", toggle: warnOfMem2Reg},
		{Names: []string{"mcpu", "mattr"}, Value: "NAME", Help: "Warns: SPIR-V has no processors or features to choose.", set: warnOfProcessor},
	}},
}

// Refused holds the flags of llc and llvm-spirv whose work llspv does not do.
var Refused = [...]struct {
	Names  []string
	Reason string
}{
	{[]string{"to-text", "to-binary", "spirv-print-report"}, "llspv has no text form or report of its own; use spirv-dis and spirv-as"},
	{[]string{
		"fnvar-spec-enable", "fnvar-category", "fnvar-family", "fnvar-arch", "fnvar-target", "fnvar-features", "fnvar-capabilities", "fnvar-spv-out", "fnvar-targets", "fnvar-architectures"},
		"llspv does not choose among function variants; use Khronos's llvm-spirv"},
	{[]string{"s"}, "llspv does not write IR from IR; --print-after=PASS prints the IR after a pass"},
	{[]string{"spirv-text"}, "llspv does not write llvm-spirv's own text form; --spirv-tools-dis gives assembly"},
	{[]string{"stop-after", "stop-before", "start-after", "start-before", "run-pass", "spv-dump-deps"},
		"llspv has no machine IR; --print-after prints the IR after a pass"},
}

// alwaysSo serves a flag that asks for what llspv does anyway.
func alwaysSo(*Command, bool) {}

func warnOfMem2Reg(c *Command, on bool) {
	if on {
		c.Warnings = append(c.Warnings, "--spirv-mem2reg has no effect; run opt -passes=mem2reg first")
	}
}

func warnOfProcessor(c *Command, name string) error {
	if name != "" && name != "generic" {
		c.Warnings = append(c.Warnings, fmt.Sprintf("SPIR-V has no processor or feature %q; --spirv-ext allows extensions", name))
	}
	return nil
}

func setOutput(c *Command, name string) error {
	if name == "" {
		return errors.New("the name is empty")
	}
	c.Output = name
	return nil
}

func setColor(c *Command, when string) error {
	switch when {
	case "auto":
		c.Color = ColorOnTerminal
	case "never", "false":
		c.Color = ColorNever
	default:
		c.Color = ColorAlways
	}
	return nil
}

func setFileType(c *Command, name string) error {
	switch {
	case name == "null":
		c.Form = Nothing
	case name == "obj":
		c.Form = Binary
	case c.Form != Assembly:
		c.Form = Text
	}
	return nil
}

func setAssembly(c *Command, on bool) {
	if on {
		c.Form = Assembly
	} else if c.Form == Assembly {
		c.Form = ByName
	}
}

func setThreads(c *Command, count string) (err error) {
	c.Workers, err = strconv.Atoi(count)
	if err != nil || c.Workers < 0 {
		return fmt.Errorf("%q is not a number of threads", count)
	}
	const mostWorkers = 256 // each one costs memory
	c.Workers = min(c.Workers, mostWorkers)
	return nil
}

func setAvoid(c *Command, list string) error {
	for name := range strings.SplitSeq(list, ",") {
		capability := spirv.KindCapability.Lookup(name)
		if capability == nil {
			return fmt.Errorf("unknown capability %q", name)
		}
		c.Avoid = append(c.Avoid, spirv.Capability(capability.Value))
	}
	return nil
}

func setContract(c *Command, mode string) error {
	switch mode {
	case "on":
		c.Contract = target.ContractByFlag
	case "off":
		c.Contract = target.ContractOff
	case "fast":
		c.Contract = target.ContractFast
	}
	return nil
}

func setMad(c *Command, on bool) {
	c.MulAdd = target.MulAddSeparate
	if on {
		c.MulAdd = target.MulAddMad
	}
}

// An empty list is one empty prefix, which every name has.
func setUnknownIntrinsics(c *Command, list string) error {
	for prefix := range strings.SplitSeq(list, ",") {
		if prefix != "" || list == "" {
			c.UnknownIntrinsics = append(c.UnknownIntrinsics, prefix)
		}
	}
	return nil
}

func setNonSemantic(c *Command, on bool) {
	c.Debug = target.DebugLines
	if on {
		c.Debug = target.DebugNonSemantic
	}
}

func setDebugVersion(c *Command, name string) error {
	c.Debug = target.DebugNonSemantic
	switch name {
	case "ocl-100":
		c.Debug = target.DebugOpenCL
	case "nonsemantic-shader-200":
		c.Debug = target.DebugNonSemantic200
	}
	return nil
}

func setPrintAfter(c *Command, list string) error {
	passes := pipeline.PassNames()
	for name := range strings.SplitSeq(list, ",") {
		if name != "all" && !slices.Contains(passes, name) {
			return fmt.Errorf("unknown pass %q; the passes are %s", name, strings.Join(passes, ", "))
		}
		c.PrintAfter = append(c.PrintAfter, name)
	}
	return nil
}

func setPrintAfterAll(c *Command, on bool) {
	if on {
		c.PrintAfter = append(c.PrintAfter, "all")
	}
}

func setTimePasses(c *Command, on bool) {
	c.Timings = nil
	if on {
		c.Timings = new(pipeline.Timings)
	}
}
