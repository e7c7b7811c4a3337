package pipeline_test

import (
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

const internal = "github.com/llspv/llspv/internal/"

// layers has each folder's height. Folders of one height do not import one another.
var layers = map[string]int{"base": 0, "spirv": 1, "ir": 2, "target": 3, "abi": 3, "llvm": 4, "spv": 4, "pass": 4, "driver": 5, "test": 6}

func TestImportsGoDown(t *testing.T) {
	listing := testtool.Run(t, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, internal+"...")
	if listing == "" {
		t.Fatal("go list finds no package")
	}
	folder := func(path string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(path, internal), "/")
		return name
	}
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		own := folder(paths[0])
		if _, listed := layers[own]; !listed {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if other := folder(path); strings.HasPrefix(path, internal) && other != own && layers[other] >= layers[own] {
				t.Errorf("%s imports %s, which is not below it", paths[0], path)
			}
		}
	}
}
