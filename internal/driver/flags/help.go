package flags

import (
	"strings"
)

// Dashed spells a flag as the documents do; the parser takes one dash or two.
func Dashed(name string) string {
	switch name {
	case "mtriple", "march", "mcpu", "mattr", "filetype":
		return "-" + name
	}
	if len(name) <= 2 {
		return "-" + name
	}
	return "--" + name
}

// Choices are the values that f takes, or nil if it takes any.
func (f Flag) Choices() []string {
	if !strings.Contains(f.Value, "|") {
		return nil
	}
	return strings.Split(f.Value, "|")
}

// Spellings are f's names, each with its dashes and the value.
func (f Flag) Spellings() []string {
	value := "=" + f.Value
	switch {
	case f.Value == "":
		value = ""
	case f.Optional:
		value = "[" + value + "]"
	case len(f.Names[0]) == 1:
		value = " " + f.Value
	}
	spellings := make([]string, len(f.Names))
	for i, name := range f.Names {
		spellings[i] = Dashed(name) + value
	}
	return spellings
}

// Usage is the spellings on one line.
func (f Flag) Usage() string { return strings.Join(f.Spellings(), ", ") }

const introduction = `llspv compiles LLVM IR, as text or bitcode, to SPIR-V, and with -r back.

Usage:
  llspv [FLAGS] [INPUT] [-o OUTPUT]
  llspv [FLAGS] -o DIRECTORY INPUT...

Without an input, or with -, it reads standard input. Without -o, x.ll gives
x.spv. Standard output and names that end in .s, .spt, .spvt or .spvasm get
text. Flags take one dash or two, and a value after = or a space. Called by a
name that starts with llvm-spirv or spirv-link, it has that tool's defaults.
@FILE stands for the arguments in FILE.
`

// Help is what --help prints.
func Help() string {
	var out strings.Builder
	out.WriteString(introduction)
	for _, group := range &Groups {
		out.WriteString("\n" + group.Title + ":\n")
		for _, f := range group.Flags {
			wrap(&out, "  ", f.Usage())
			wrap(&out, "      ", f.Help)
		}
	}
	return out.String()
}

func wrap(out *strings.Builder, indent, text string) {
	const width = 79
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && len(indent)+len(line)+len(word) > width {
			out.WriteString(indent + line[:len(line)-1] + "\n")
			line = ""
		}
		line += word + " "
	}
	out.WriteString(indent + line[:len(line)-1] + "\n")
}
