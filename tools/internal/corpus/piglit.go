package corpus

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// PiglitTest is a file that piglit's cl-program-tester runs, and the source that it builds.
type PiglitTest struct {
	File string
	Source
}

// Piglit returns piglit's directory, and its tests that run a kernel.
func Piglit() (directory string, tests []PiglitTest, err error) {
	root, err := unpack("piglit", "*/bin/cl-program-tester", "*/lib/libpiglitutil*", "*/tests/cl/program/execute/*", "*/generated_tests/cl/*")
	if err != nil {
		return "", nil, err
	}
	found, _ := filepath.Glob(filepath.Join(root, "usr/lib/*/piglit"))
	if len(found) != 1 {
		return "", nil, fmt.Errorf("%s does not hold piglit", root)
	}
	err = filepath.WalkDir(found[0], func(file string, _ fs.DirEntry, err error) error {
		if suffix := filepath.Ext(file); err != nil || suffix != ".cl" && suffix != ".program_test" {
			return err
		}
		text, err := os.ReadFile(file)
		if settings, isTest := readSettings(string(text)); isTest {
			source := filepath.Join(filepath.Dir(file), cmp.Or(settings["program_source_file"], filepath.Base(file)))
			standard := "-cl-std=CL1.2"
			if settings["clc_version_min"] == "20" {
				standard = "-cl-std=CL2.0"
			}
			tests = append(tests, PiglitTest{file, Source{source, append([]string{standard}, strings.Fields(settings["build_options"])...)}})
		}
		return err
	})
	return found[0], tests, err
}

// readSettings reads the "key: value # comment" lines of a test's [config] section.
func readSettings(text string) (settings map[string]string, isTest bool) {
	config, _, isTest := strings.Cut(text, "[test]")
	settings = map[string]string{}
	for line := range strings.Lines(config) {
		line, _, _ = strings.Cut(line, "#")
		if key, value, ok := strings.Cut(line, ":"); ok {
			settings[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return settings, isTest
}
