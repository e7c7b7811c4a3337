package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	printsNote = regexp.MustCompile(`(?m)^(.*\S) +# prints (.*)$`)
)

// prints is what a line with a note on its output becomes.
const prints = `prints() { got=$(eval "$1"); [ "$got" = "$2" ] || { echo "$1 prints $got, and the page says $2" >&2; exit 1; }; }` + "\n"

// TestManual runs the commands on each page one after the other, and compares what they print with what the page says.
func TestManual(t *testing.T) {
	root := testtool.Root(t)
	pages, _ := filepath.Glob(root + "/docs/*.md")
	for _, path := range pages {
		page, script := filepath.Base(path), ""
		for _, block := range shellBlock.FindAllSubmatch(read(t, root+"/docs", page), -1) {
			script += string(block[1])
		}
		// These two start the tests and the benchmarks themselves.
		if script == "" || page == "contributing.md" || page == "performance.md" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			needWhatItRuns(t, script)
			// The commands are for a checkout, which they must not write into.
			directory := t.TempDir()
			command := testtool.Command{Name: "bash", Dir: directory}
			if strings.Contains(script, "go build") || strings.Contains(script, "go run") {
				command.Deadline = testtool.BuildDeadline
				testtool.Run(t, "sh", "-c", `cd "$0" && cp -R *.go go.* capi cmd internal examples "$1"`, root, directory)
			} else {
				testtool.Run(t, "ln", "-s", root+"/examples", directory)
			}
			checked := printsNote.ReplaceAllStringFunc(script, func(line string) string {
				parts := printsNote.FindStringSubmatch(line)
				return "prints " + shellQuoted(parts[1]) + " " + shellQuoted(parts[2])
			})
			command.Args = []string{"-e", "-o", "pipefail", "-c", prints + checked}
			command.Run(t)
		})
	}
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func needWhatItRuns(t *testing.T, script string) {
	for _, tool := range []string{"clang-19", "clang-22", "cc", "ar", "cmake", "spirv-link"} {
		if slices.Contains(strings.Fields(script), tool) {
			testtool.Need(t, tool)
		}
	}
	for library, variable := range map[string]string{"-lOpenCL": "OCL_ICD_VENDORS", "-lvulkan": "VK_DRIVER_FILES", "go run": "VK_DRIVER_FILES"} {
		if strings.Contains(script, library) && os.Getenv(variable) == "" {
			testtool.Missing(t, "a driver, named by "+variable+",")
		}
	}
	if strings.Contains(script, "go build") && !testtool.AllBuilds() {
		t.Skip("compiles everything anew; LLSPV_ALL_BUILDS=1 asks for it")
	}
}
