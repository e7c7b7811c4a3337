package flags

import (
	"errors"
	"path/filepath"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spv/lift"
)

// ReadsSPIRV reports whether the command's one job is on a SPIR-V module, and gives no SPIR-V.
func (c *Command) ReadsSPIRV() bool { return c.Reverse || c.ListSpecializations }

// WritesText reports whether the way back writes LLVM's text to the output of that name.
func (c *Command) WritesText(output string) bool {
	return c.Form == Text || c.Form == ByName && filepath.Ext(output) == ".ll"
}

// checkDirection comes when all flags are known.
func (c *Command) checkDirection() error {
	switch {
	case c.ReadsSPIRV() && c.Links():
		return errors.New("the way back takes one module at a time; link to SPIR-V first")
	case c.ReadsSPIRV() && c.Form == Assembly:
		return errors.New("--spirv-tools-dis is for writing SPIR-V; -S gives LLVM's text")
	case !c.ReadsSPIRV() && c.reverseFlag != "":
		c.Warnings = append(c.Warnings, c.reverseFlag+" has no effect when SPIR-V is written")
	case !c.ReadsSPIRV() && !c.Links() && len(c.Lifting.Specializations) > 0:
		return errors.New("--spec-const is for SPIR-V inputs: add -r or --link")
	}
	return nil
}

func setText(c *Command, on bool) {
	if on {
		c.Form = Text
	} else if c.Form == Text {
		c.Form = ByName
	}
}

func setSpelling(c *Command, name string) error {
	c.reverseFlag = "--spirv-target-env"
	c.Spelling = map[string]pipeline.Spelling{"CL1.2": pipeline.OpenCL12, "CL2.0": pipeline.OpenCL20, "SPV-IR": pipeline.Friendly}[name]
	return nil
}

func setBuiltInFormat(c *Command, name string) error {
	c.reverseFlag, c.Lifting.BuiltInGlobals = "--spirv-builtin-format", name == "global"
	return nil
}

func setArgumentNames(c *Command, on bool) {
	c.reverseFlag, c.Lifting.ArgumentNames = "--spirv-gen-kernel-arg-name-md", on
}

func setSpecializations(c *Command, list string) error {
	more, err := lift.ParseSpecializations(list)
	c.Lifting.Specializations = append(c.Lifting.Specializations, more...)
	return err
}
