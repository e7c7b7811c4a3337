// Llspv compiles LLVM IR to SPIR-V. It takes the flags of llc and, called by a name that starts
// with llvm-spirv, has that tool's defaults. llspv --help lists the flags.
package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
)

func main() {
	command, err := flags.Parse(filepath.Base(os.Args[0]), os.Args[1:])
	console := &console{Command: command}
	switch {
	case err != nil:
		console.show(usageError(err))
	case command.Help:
		console.print(flags.Help())
	case command.Version:
		console.print("llspv " + llspv.Version + "\n")
	default:
		compileAll(command, console)
	}
	if console.failed {
		os.Exit(1)
	}
}

func compileAll(command *flags.Command, console *console) {
	for _, warning := range command.Warnings {
		console.show(&report.Diagnostic{Severity: report.Warning, Kind: report.KindUsage, Message: warning})
	}
	jobs, failure := plan(command)
	if failure != nil {
		console.show(failure)
		return
	}
	if command.Workers > 0 {
		runtime.GOMAXPROCS(min(command.Workers, runtime.GOMAXPROCS(0)))
	}
	workers := runtime.GOMAXPROCS(0)
	if command.PrintAfter != nil {
		command.Log, workers = os.Stderr, 1 // or the files' dumps would mix
	}
	console.expect(len(jobs))
	work.Each(workers, len(jobs), func(_, i int) { console.finish(i, compile(command, jobs[i])) })
	if command.Timings != nil {
		command.Timings.Print(os.Stderr)
	}
}

// compile returns the job's warnings, and last its error if its output is not written.
func compile(command *flags.Command, j job) (messages []*report.Diagnostic) {
	input, err := readInput(j.input)
	if err != nil {
		return append(messages, fileError(j.name(), "cannot read it", err))
	}
	defer input.release()
	tuneCollector(input.bytes, len(command.Inputs))
	options := command.Options
	options.Evict = input.evict
	options.Warn = func(warning *diag.Error) {
		message := report.Locate(j.name(), input.bytes, warning)
		message.Severity = report.Warning
		messages = append(messages, message)
	}
	module, failure := pipeline.Compile(context.Background(), input.bytes, &options)
	if failure != nil {
		return append(messages, report.Locate(j.name(), input.bytes, failure))
	}
	if command.Form == flags.Nothing {
		return messages
	}
	if err := writeOutput(j.output, module.Size(), func(w io.Writer) error { return command.Write(w, j.output, module) }); err != nil {
		return append(messages, fileError(j.output, "cannot write it", err))
	}
	return messages
}
