package main

import (
	"errors"
	"io"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/report"
)

// checkReflectionFile refuses a --reflect that would replace another file of the command.
func checkReflectionFile(command *flags.Command, inputs, outputs []string) error {
	switch name := command.ReflectionFile; {
	case name == "":
		return nil
	case len(outputs) > 1:
		return errors.New("--reflect describes one module; compile the inputs one by one, or join them with --link")
	case command.Form != flags.Nothing && canonicalName(name) == canonicalName(outputs[0]):
		return errors.New("--reflect and the module would both be written to " + name)
	}
	return checkInputsSurvive(inputs, []string{command.ReflectionFile})
}

// writeReflection does nothing without a name.
func writeReflection(name string, r *abi.Reflection) *report.Diagnostic {
	if name == "" {
		return nil
	}
	if r == nil {
		return usageError(errors.New("--reflect is for kernels that are compiled for Vulkan, as by -mtriple=spirv64-unknown-vulkan1.3"))
	}
	text := r.JSON()
	err := writeOutput(name, len(text), false, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
	if err != nil {
		return fileError(name, "cannot write it", err)
	}
	return nil
}
