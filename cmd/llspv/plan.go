package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/report"
)

// standardStream names standard input or output.
const standardStream = "-"

// job is one module to make.
type job struct {
	inputs []string
	output string
}

// inputName is what messages call an input.
func inputName(input string) string {
	if input == standardStream {
		return "<stdin>"
	}
	return input
}

// plan pairs each input with its output, and makes the output directory if there is one.
func plan(command *flags.Command, argumentFiles []string) ([]job, *report.Diagnostic) {
	inputs := command.Inputs
	if len(inputs) == 0 {
		inputs = []string{standardStream}
	}
	if streams := slices.Concat(inputs, command.Libraries); command.Links() &&
		len(slices.DeleteFunc(streams, func(name string) bool { return name != standardStream })) > 1 {
		return nil, usageError(errors.New("standard input can be read only once"))
	}
	groups := [][]string{inputs}
	if !command.Link {
		groups = slices.Collect(slices.Chunk(inputs, 1))
	}
	directory := command.Output != "" && (len(groups) > 1 || isDirectory(command.Output))
	if directory && command.Output == standardStream {
		return nil, usageError(errors.New("several inputs cannot share standard output; name a directory with -o, or join them with --link"))
	}
	jobs, outputs := make([]job, len(groups)), make([]string, len(groups))
	for i, group := range groups {
		if group[0] == standardStream && (directory || len(groups) > 1) {
			return nil, usageError(errors.New("standard input has no name to give its output; compile it alone, to a file"))
		}
		outputs[i] = outputName(command, group[0], directory)
		jobs[i] = job{group, outputs[i]}
	}
	if err := checkReflectionFile(command, slices.Concat(inputs, command.Libraries, argumentFiles), outputs); err != nil {
		return nil, usageError(err)
	}
	if command.Form == flags.Nothing {
		return jobs, nil
	}
	if directory && !isDirectory(command.Output) && slices.Contains([]string{".spv", ".spvasm", ".o", ".s"}, filepath.Ext(command.Output)) {
		command.Warnings = append(command.Warnings, command.Output+" becomes a directory, with a module for each input; to make one module, pass --link")
	}
	if err := cmp.Or(checkOutputsDiffer(inputs, outputs), checkInputsSurvive(slices.Concat(inputs, command.Libraries, argumentFiles), outputs)); err != nil {
		return nil, usageError(err)
	}
	if directory {
		if err := os.MkdirAll(command.Output, 0o777); err != nil {
			return nil, fileError(command.Output, "cannot make it the output directory", err)
		}
	}
	return jobs, nil
}

func isDirectory(name string) bool {
	info, err := os.Stat(name)
	return name != standardStream && (os.IsPathSeparator(name[len(name)-1]) || err == nil && info.IsDir())
}

func outputName(command *flags.Command, input string, directory bool) string {
	switch {
	case command.Output != "" && !directory:
		return command.Output
	case input == standardStream || command.ListSpecializations:
		return standardStream
	}
	suffix := ".spv"
	switch {
	case command.Reverse && command.Form == flags.Text:
		suffix = ".ll"
	case command.Reverse:
		suffix = ".bc"
	case command.Form == flags.Text:
		suffix = ".s"
	case command.Form == flags.Assembly:
		suffix = ".spvasm"
	case command.Form == flags.Binary && !directory && !command.Translator:
		suffix = ".o" // as llc -filetype=obj names it
	}
	name := strings.TrimSuffix(input, filepath.Ext(input)) + suffix
	if directory {
		return filepath.Join(command.Output, filepath.Base(name))
	}
	return name
}
