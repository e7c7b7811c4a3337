package flags

import (
	"bufio"
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/llspv/llspv/internal/spirv"
)

// Form is how a module is written.
type Form uint8

const (
	ByName   Form = iota // no flag has chosen
	Binary               // SPIR-V's words
	Text                 // llc's
	Assembly             // spirv-as's
	Nothing
)

// formOf is the form for the output of that name, where "-" is standard output.
func (c *Command) formOf(output string) Form {
	if c.Form != ByName {
		return c.Form
	}
	switch suffix := filepath.Ext(output); {
	case suffix == ".spvasm":
		return Assembly
	case !c.Translator && (output == "-" || suffix == ".s" || suffix == ".spt" || suffix == ".spvt"):
		return Text
	}
	return Binary
}

// Write writes module in the form for the output of that name.
func (c *Command) Write(w io.Writer, output string, module spirv.Binary) (err error) {
	const largestBuffer = 128 << 10
	out := bufio.NewWriterSize(w, min(module.Size(), largestBuffer))
	switch form := c.formOf(output); {
	case form == Binary:
		_, err = module.WriteTo(out)
	case form == Assembly:
		err = module.WriteText(out, spirv.Assembler)
	case form == Text && c.noComments:
		writeWithoutComments(out, module)
	case form == Text:
		err = module.WriteText(out, spirv.LLC)
	}
	return cmp.Or(err, out.Flush())
}

// writeWithoutComments relies on llc's text having comments only where a function begins and ends.
func writeWithoutComments(out *bufio.Writer, module spirv.Binary) {
	var text strings.Builder
	module.WriteText(&text, spirv.LLC) // a Builder takes every write
	for line := range strings.Lines(text.String()) {
		if _, instruction, _ := strings.Cut(line, " "); strings.HasPrefix(instruction, "= OpFunction ") {
			line, _, _ = strings.Cut(line, ";")
			line = strings.TrimRight(line, " \n") + "\n"
		}
		if line[0] == '\t' {
			out.WriteString(line)
		}
	}
}
