package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/llspv/llspv/tools/internal/corpus"
)

const (
	startMarker = "<!-- benchmark:start -->\n"
	endMarker   = "<!-- benchmark:end -->"
)

func table(rows []row) string {
	text := "| Kernels | Form | Files | Input | Peer | llspv's time | Peer's time | Faster | llspv's memory | Peer's memory | Leaner | Module |\n" +
		"|---|---|--:|--:|---|--:|--:|--:|--:|--:|--:|--:|\n"
	for _, r := range rows {
		text += fmt.Sprintf("| %s | %s | %d of %d | %s | %s | %s | %s | **%.1f×** | %s | %s | **%.1f×** | %.0f%% |\n",
			r.title, r.form, len(r.ours), len(r.files), bytesText(r.inputBytes/float64(len(r.ours))), r.peer,
			timeText(mean(r.ours, seconds)), timeText(mean(r.theirs, seconds)), r.ratio(seconds),
			bytesText(mean(r.ours, peakBytes)), bytesText(mean(r.theirs, peakBytes)), r.ratio(peakBytes), 100/r.ratio(moduleBytes))
	}
	return text
}

func timeText(seconds float64) string {
	if seconds >= 1 {
		return fmt.Sprintf("%.1f s", seconds)
	}
	return fmt.Sprintf("%.1f ms", seconds*1e3)
}

func bytesText(bytes float64) string {
	if bytes >= 1e6 {
		return fmt.Sprintf("%.1f MB", bytes/1e6)
	}
	return fmt.Sprintf("%.0f kB", bytes/1e3)
}

// describeSetting gives the method, the versions and the hardware.
func describeSetting(llspv corpus.Compiler) (string, error) {
	var versions []string
	for _, program := range []string{llspv.Program, corpus.LLC.Program, corpus.Translator.Program, corpus.Text[0], corpus.Bitcode[0]} {
		version, err := corpus.Version(program)
		if err != nil {
			return "", err
		}
		versions = append(versions, filepath.Base(program)+" "+version)
	}
	cpus, err := os.ReadFile("/proc/cpuinfo")
	processor := runtime.GOARCH
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); model != nil {
		processor = string(model[1])
	}
	return fmt.Sprintf(`Each file is compiled by a process of its own; its time is the best of up to %d runs, and its memory the
peak resident size. A row covers the files that its peer compiles. Sizes, times and memory are means for one
file, and ratios are geometric means. "Module" is the size of llspv's module as a share of the peer's. llspv's
modules are validated and the peers' are not. Text is %s's and bitcode is %s's, both at -O2; llc runs at -O0.

Measured on %d cores of %s, with %s and %s.
`, mostRuns, corpus.Text[0], corpus.Bitcode[0], runtime.GOMAXPROCS(0), processor, strings.Join(versions, ", "), runtime.Version()), err
}

// splitPage returns the page up to and with the start marker, and from the end marker on.
func splitPage(page string) (head, tail string, err error) {
	text, err := os.ReadFile(page)
	if err != nil {
		return "", "", err
	}
	head, rest, _ := strings.Cut(string(text), startMarker)
	_, tail, found := strings.Cut(rest, endMarker)
	if !found {
		return "", "", fmt.Errorf("%s needs a line %s and, after it, %s", page, strings.TrimSpace(startMarker), endMarker)
	}
	return head + startMarker, endMarker + tail, nil
}

func writePage(page, results, chart string) error {
	head, tail, err := splitPage(page)
	if err != nil {
		return err
	}
	picture := strings.TrimSuffix(page, filepath.Ext(page)) + ".svg"
	if err := os.WriteFile(picture, []byte(chart), 0o666); err != nil {
		return err
	}
	link := fmt.Sprintf("![llspv's speed and memory against llc and llvm-spirv](%s)\n\n", filepath.Base(picture))
	return os.WriteFile(page, []byte(head+link+results+tail), 0o666)
}
