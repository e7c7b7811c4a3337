package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/tools/internal/corpus"
)

// rounds is how often a process compiles each small file.
const rounds = 100

const libraryText = `### In a process

One thread gives the small files to [the library](library.md), one after the other. The allocations are Go's.
`

// libraryTable tells how fast one thread compiles the batches' files through the libraries, one after the other.
func libraryTable(batches []batch, scratch string) (string, error) {
	loop := filepath.Join(scratch, "loop")
	for _, build := range [][]string{
		{"go", "build", "-buildmode=c-shared", "-o", scratch + "/libllspv.so", "./capi"},
		{"cc", "-O2", "-Icapi", "tools/bench/testdata/loop.c", "-o", loop, "-L" + scratch, "-Wl,-rpath," + scratch, "-lllspv"},
	} {
		if _, err := corpus.Run(exec.Command(build[0], build[1:]...)); err != nil {
			return "", err
		}
	}
	text := "| In one process | Form | Files a second, from Go | From C | Allocations a call | Bytes a call |\n|---|---|--:|--:|--:|--:|\n"
	for _, b := range batches {
		calls := float64(rounds * len(b.files))
		inGo, allocations, bytes, err := compileInProcess(b.files)
		if err != nil {
			return "", err
		}
		printed, err := corpus.Run(exec.Command(loop, append([]string{strconv.Itoa(rounds)}, b.files...)...))
		if err != nil {
			return "", err
		}
		inC, err := strconv.ParseFloat(strings.TrimSpace(printed), 64)
		if err != nil {
			return "", err
		}
		text += fmt.Sprintf("| %s | %s | %.0f | %.0f | %.0f | %s |\n", b.title, b.form, calls/inGo, calls/inC, allocations/calls, bytesText(bytes/calls))
	}
	return text, nil
}

func readFiles(files []string) (contents [][]byte, err error) {
	contents = make([][]byte, len(files))
	for i, file := range files {
		contents[i], err = os.ReadFile(file)
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}

func compileInProcess(files []string) (seconds, allocations, bytes float64, err error) {
	inputs, err := readFiles(files)
	if err != nil {
		return 0, 0, 0, err
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	for range rounds {
		for _, input := range inputs {
			if _, err := llspv.Compile(context.Background(), input, llspv.Options{}); err != nil {
				return 0, 0, 0, err
			}
		}
	}
	seconds = time.Since(start).Seconds()
	runtime.ReadMemStats(&after)
	return seconds, float64(after.Mallocs - before.Mallocs), float64(after.TotalAlloc - before.TotalAlloc), nil
}
