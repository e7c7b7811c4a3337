package main

import (
	"os"
	"regexp"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	printsNote = regexp.MustCompile(`(?m)# prints (.*)$`)
)

// TestManual runs the commands on a page one after the other, and compares what they print with what the page says.
func TestManual(t *testing.T) {
	root := testtool.Root(t)
	for page, tools := range map[string][]string{"reverse.md": nil, "linking.md": {"clang-22", "cc", "ar", "spirv-link"}} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			for _, tool := range tools {
				testtool.Need(t, tool)
			}
			if os.Getenv("OCL_ICD_VENDORS") == "" {
				testtool.Missing(t, "an OpenCL driver")
			}
			script, want := `cd "$1"; ln -s "$2/examples"`+"\n", ""
			for _, block := range shellBlock.FindAllSubmatch(read(t, root+"/docs", page), -1) {
				script += string(block[1])
			}
			for _, note := range printsNote.FindAllStringSubmatch(script, -1) {
				want += note[1] + "\n"
			}
			if got := testtool.Run(t, "bash", "-e", "-o", "pipefail", "-c", script, page, t.TempDir(), root); got != want || want == "" {
				t.Errorf("the commands print\n%sand the page says\n%s", got, want)
			}
		})
	}
}
