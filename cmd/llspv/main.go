// Llspv compiles LLVM IR to SPIR-V. It takes the flags of llc and, called by a name that starts
// with llvm-spirv, has that tool's defaults. llspv --help lists the flags.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/driver/report"
	"github.com/llspv/llspv/internal/spirv"
)

func main() {
	work.GrowStack()
	run()
}

func run() {
	var line arguments
	unread := line.add(os.Args[1:])
	command, err := flags.Parse(filepath.Base(os.Args[0]), line.words)
	err = cmp.Or(unread, err)
	console := &console{Command: command}
	switch {
	case err != nil:
		console.show(usageError(err))
	case command.Help:
		console.print(flags.Help())
	case command.Version:
		console.print("llspv " + llspv.Version + "\n")
	default:
		compileAll(command, line.files, console)
	}
	if console.failed {
		os.Exit(1)
	}
}

func compileAll(command *flags.Command, argumentFiles []string, console *console) {
	jobs, failure := plan(command, argumentFiles)
	for _, warning := range command.Warnings {
		console.show(&report.Diagnostic{Severity: report.Warning, Kind: report.KindUsage, Message: warning})
	}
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
	work.Each(workers, len(jobs), func(_, i int) { console.finish(i, compile(command, jobs[i], len(jobs))) })
	if command.Timings != nil {
		command.Timings.Print(os.Stderr)
	}
}

// compile returns the job's warnings, and last its error if its output is not written.
func compile(command *flags.Command, j job, jobs int) []*report.Diagnostic {
	var module spirv.Binary
	var lifted []byte
	var messages []*report.Diagnostic
	var reflection *abi.Reflection
	if command.ReflectionFile != "" { // which has one job
		command.Reflect = func(r *abi.Reflection) { reflection = r }
	}
	warnings, failure := withInputs(slices.Concat(j.inputs, command.Libraries), func(files []contents) {
		switch {
		case command.ReadsSPIRV():
			lifted, messages = reverse(command, files[0], j.output, jobs)
		case command.Links():
			module, messages = link(command, j, files, jobs)
		default:
			module, messages = translate(command, files[0], jobs)
		}
	})
	if failure != nil {
		return []*report.Diagnostic{failure}
	}
	messages = append(warnings, messages...)
	if module == nil && lifted == nil {
		return messages
	}
	if failure := writeReflection(command.ReflectionFile, reflection); failure != nil {
		return append(messages, failure)
	}
	if command.Form == flags.Nothing {
		return messages
	}
	write := func(w io.Writer) (err error) {
		if module != nil {
			return command.Write(w, j.output, module)
		}
		_, err = w.Write(lifted)
		return err
	}
	if err := writeOutput(j.output, module.Size()+len(lifted), jobs == 1, write); err != nil {
		return append(messages, fileError(j.output, "cannot write it", err))
	}
	return messages
}

// translate returns the module and its warnings, or nil and the error.
func translate(command *flags.Command, input contents, jobs int) (_ spirv.Binary, messages []*report.Diagnostic) {
	tuneCollector(heapOnTarget(heapFor(input.bytes), command.Triple), jobs)
	options := command.Options
	options.Evict = input.evict
	options.Warn = func(warning *diag.Error) {
		messages = append(messages, report.Locate(input.name, input.bytes, warning).AsWarning())
	}
	module, failure := pipeline.Compile(context.Background(), input.bytes, &options)
	if failure != nil {
		return nil, append(messages, report.Locate(input.name, input.bytes, failure))
	}
	return module, messages
}
