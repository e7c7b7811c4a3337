// Package flags reads the command lines of llc and llvm-spirv.
//
// One static table drives the parser, the help, the manual page and shell completion. The
// standard flag package would build a map at every start, and stops at the first file name.
package flags

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/target"
)

// Command is a parsed command line.
type Command struct {
	pipeline.Options
	// Translator is set when the program stands in for llvm-spirv.
	Translator bool
	Inputs     []string
	// Reverse asks for LLVM IR from SPIR-V, and ListSpecializations for the report on a module's constants.
	Reverse, ListSpecializations bool
	// reverseFlag is the last flag given that is only for the way back.
	reverseFlag string
	// Link is set if the inputs make one module. The libraries serve each module.
	Link      bool
	Libraries []string
	Output    string
	// ReflectionFile is where the interface of kernels on Vulkan goes.
	ReflectionFile string
	Form           Form
	noComments     bool

	JSON          bool
	Color         Color
	Help, Version bool
	// Warnings are about flags that are accepted although llspv does something else.
	Warnings []string
}

// Links reports whether the command has any flag that only the linker obeys.
func (c *Command) Links() bool {
	return c.Link || len(c.Libraries) > 0 || c.Linking.Internalize || c.Linking.NoUndefined || len(c.Linking.Exports) > 0
}

// Color says when messages are coloured.
type Color uint8

const (
	ColorOnTerminal Color = iota
	ColorAlways
	ColorNever
)

// Parse reads the arguments of the program of that base name. After an error it goes on, so
// that the Command says how the first error, which it returns, is to be shown.
func Parse(program string, args []string) (*Command, error) {
	c := &Command{Translator: strings.HasPrefix(program, "llvm-spirv")}
	if c.Translator {
		c.LowestVersion, c.MulAdd, c.Contract, c.Debug = true, target.MulAddMad, target.ContractByFlag, target.DebugOpenCL
	}
	if strings.HasPrefix(program, "spirv-link") {
		c.Link, c.Output, c.Form, c.Linking.Internalize, c.Linking.NoUndefined = true, "out.spv", Binary, true, true
	}
	return c, c.parse(args, false)
}

// ParseLibrary reads the flags that mean something without files or a terminal.
func ParseLibrary(args []string) (*Command, error) { return parseLibrary(new(Command), args) }

// ParseReverse is ParseLibrary for the way back.
func ParseReverse(args []string) (*Command, error) {
	return parseLibrary(&Command{Reverse: true}, args)
}

func parseLibrary(c *Command, args []string) (*Command, error) {
	err := c.parse(args, true)
	if err == nil && len(c.Inputs) > 0 {
		err = fmt.Errorf("%q is not a flag", c.Inputs[0])
	}
	return c, err
}

func (c *Command) parse(args []string, library bool) (first error) {
	for len(args) > 0 {
		var err error
		switch arg := args[0]; {
		case arg == "--":
			c.Inputs, args = append(c.Inputs, args[1:]...), nil
		case len(arg) < 2 || arg[0] != '-':
			c.Inputs, args = append(c.Inputs, arg), args[1:]
		default:
			args, err = c.parseFlag(args, library)
		}
		if first == nil {
			first = err
		}
	}
	return cmp.Or(first, c.checkDirection())
}

// parseFlag applies the flag in args[0], and returns the arguments after it and its value.
func (c *Command) parseFlag(args []string, library bool) (rest []string, err error) {
	spelling, value, given := strings.Cut(args[0], "=")
	name, rest := strings.TrimPrefix(spelling[1:], "-"), args[1:]
	f, group := lookup(name)
	switch {
	case f == nil:
		return rest, unknown(spelling, name)
	case library && group.CommandOnly:
		return rest, fmt.Errorf("%s is a flag of the command only", spelling)
	case !given && f.Value != "" && !f.Optional:
		if len(rest) == 0 {
			return rest, fmt.Errorf("%s needs a value: %s", spelling, f.Usage())
		}
		value, rest = rest[0], rest[1:]
	}
	if err := f.apply(c, value); err != nil {
		return rest, fmt.Errorf("%s: %w", spelling, err)
	}
	return rest, nil
}

func (f Flag) apply(c *Command, value string) error {
	if f.toggle != nil {
		switch strings.ToLower(value) {
		case "", "true", "1":
			f.toggle(c, true)
		case "false", "0":
			f.toggle(c, false)
		default:
			return fmt.Errorf("%q is not true or false", value)
		}
		return nil
	}
	if choices := f.Choices(); choices != nil && !slices.Contains(choices, value) && !(f.Optional && value == "") {
		return fmt.Errorf("%q is not one of %s", value, strings.Join(choices, ", "))
	}
	return f.set(c, value)
}

func lookup(name string) (*Flag, *Group) {
	for g := range Groups {
		group := &Groups[g]
		for i := range group.Flags {
			if slices.Contains(group.Flags[i].Names, name) {
				return &group.Flags[i], group
			}
		}
	}
	return nil, nil
}

func unknown(spelling, name string) error {
	for _, r := range &Refused {
		if slices.Contains(r.Names, name) {
			return fmt.Errorf("%s is not supported: %s", spelling, r.Reason)
		}
	}
	var names []string
	for _, group := range &Groups {
		for _, f := range group.Flags {
			names = append(names, f.Names...)
		}
	}
	if near, ok := nearest(name, names); ok {
		return fmt.Errorf("unknown flag %s; did you mean %s?", spelling, Dashed(near))
	}
	return errors.New("unknown flag " + spelling + "; --help lists the flags")
}

// nearest finds the name that a misspelt one most likely stands for.
func nearest(misspelt string, names []string) (best string, ok bool) {
	misspelt = misspelt[:min(len(misspelt), 100)]
	least := len(misspelt)/3 + 1
	for _, name := range names {
		if d := target.Distance(misspelt, name); d < least {
			best, least = name, d
		}
	}
	return best, best != ""
}
