package main

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/report"
)

// console shows errors, in the order of the inputs whichever finishes first, and progress.
type console struct {
	*flags.Command
	failed bool

	mutex       sync.Mutex
	outcomes    []outcome
	shown, done int
	progress    bool
}

type outcome struct {
	done     bool
	messages []*report.Diagnostic
}

const eraseLine = "\r\x1b[K"

// expect comes before the calls of finish, one for each job.
func (c *console) expect(jobs int) {
	c.outcomes = make([]outcome, jobs)
	c.progress = jobs > 1 && !c.JSON && c.PrintAfter == nil && onTerminal()
}

func (c *console) finish(job int, messages []*report.Diagnostic) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.outcomes[job] = outcome{true, messages}
	c.done++
	if c.progress {
		os.Stderr.WriteString(eraseLine)
	}
	for ; c.shown < len(c.outcomes) && c.outcomes[c.shown].done; c.shown++ {
		for _, message := range c.outcomes[c.shown].messages {
			c.show(message)
		}
	}
	if c.progress && c.done < len(c.outcomes) {
		fmt.Fprintf(os.Stderr, "llspv: %d of %d files", c.done, len(c.outcomes))
	}
}

func (c *console) show(d *report.Diagnostic) {
	c.failed = c.failed || d.Severity == report.Error
	if c.JSON {
		os.Stderr.WriteString(d.JSON())
		return
	}
	color := c.Color == flags.ColorAlways || c.Color == flags.ColorOnTerminal && os.Getenv("NO_COLOR") == "" && onTerminal()
	os.Stderr.WriteString(d.Text(color))
}

func (c *console) print(text string) {
	if _, err := os.Stdout.WriteString(text); err != nil {
		c.show(fileError("<stdout>", "cannot write it", err))
	}
}

// onTerminal reports whether standard error is a device that takes escape sequences.
func onTerminal() bool {
	info, err := os.Stderr.Stat()
	terminal := os.Getenv("TERM")
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && terminal != "" && terminal != "dumb"
}

func usageError(err error) *report.Diagnostic {
	return &report.Diagnostic{Severity: report.Error, Kind: report.KindUsage, Message: err.Error()}
}

// fileError names the user's file, and leaves out the system call and the temporary name.
func fileError(file, action string, err error) *report.Diagnostic {
	if file == standardStream {
		file = "<stdout>"
	}
	return &report.Diagnostic{Severity: report.Error, Kind: report.KindFile, Place: report.Place{File: file}, Message: action + ": " + rootCause(err).Error()}
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
