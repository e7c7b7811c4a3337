package flags

import (
	"bufio"
	"io"
	"path/filepath"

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

// FormOf is the form for the output of that name, where "-" is standard output.
func (c *Command) FormOf(output string) Form {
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

// Write writes module in the form f.
func (f Form) Write(w io.Writer, module spirv.Binary) error {
	if f == Nothing {
		return nil
	}
	const largestBuffer = 128 << 10
	out := bufio.NewWriterSize(w, min(module.Size(), largestBuffer))
	var err error
	switch f {
	case Text:
		err = module.WriteText(out, spirv.LLC)
	case Assembly:
		err = module.WriteText(out, spirv.Assembler)
	default:
		_, err = module.WriteTo(out)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}
