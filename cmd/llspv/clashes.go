package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// checkInputsSurvive refuses outputs that are inputs, under whatever name or stream.
func checkInputsSurvive(inputs, outputs []string) error {
	// SameFile compares only pairs, so files are first sorted by what two names of one file share.
	type likeness struct{ size, modified int64 }
	likenessOf := func(info fs.FileInfo) likeness { return likeness{info.Size(), info.ModTime().UnixNano()} }
	replaced := map[likeness][]fs.FileInfo{}
	for _, output := range outputs {
		if info, ok := regularFile(output, os.Stdout); ok {
			replaced[likenessOf(info)] = append(replaced[likenessOf(info)], info)
		}
	}
	if len(replaced) == 0 {
		return nil
	}
	for _, input := range inputs {
		info, ok := regularFile(input, os.Stdin)
		if !ok {
			continue
		}
		for _, output := range replaced[likenessOf(info)] {
			if os.SameFile(info, output) {
				return fmt.Errorf("the output would replace the input %s; name another with -o", inputName(input))
			}
		}
	}
	return nil
}

// regularFile describes the file of that name, where "-" is stream.
func regularFile(name string, stream *os.File) (info fs.FileInfo, ok bool) {
	var err error
	if name == standardStream {
		info, err = stream.Stat()
	} else {
		info, err = os.Stat(name)
	}
	return info, err == nil && info.Mode().IsRegular()
}

// checkOutputsDiffer refuses to write a file twice. The two slices are in step.
func checkOutputsDiffer(inputs, outputs []string) error {
	if len(outputs) < 2 {
		return nil
	}
	sources := make(map[string]string, len(outputs))
	for i, output := range outputs {
		place := canonicalName(output)
		if earlier, taken := sources[place]; taken {
			return fmt.Errorf("%s and %s would both be written to %s", earlier, inputs[i], output)
		}
		sources[place] = inputs[i]
	}
	return nil
}

// canonicalName is a name without links for a file that need not exist, as far as the links can be read.
func canonicalName(name string) string {
	if final, _, err := followLinks(name); err == nil {
		name = final
	}
	directory, base := filepath.Split(name)
	if real, err := filepath.EvalSymlinks(directory + "."); err == nil {
		name = filepath.Join(real, base)
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return filepath.Clean(name)
}
