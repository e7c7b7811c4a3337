package pipeline_test

import (
	"bytes"
	"crypto/sha256"
	"os/exec"
	"regexp"
	"testing"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/test/testtool"
)

// survive fails on a panic, and returns nil for an input that is refused.
func survive(t *testing.T, input []byte, options pipeline.Options) []byte {
	module, failure := compile(t, input, options)
	if failure != nil && failure.Kind == diag.Bug {
		t.Fatalf("%s\n%s\n%s", failure.Message, failure.Hint, input)
	}
	return module
}

func textSeeds(f *testing.F) [][]byte {
	seeds := testtool.Samples(f)
	if _, err := exec.LookPath("clang-22"); err == nil {
		for _, source := range sources {
			seeds = append(seeds, clang(f, 22, source, "-O2", "-S"), clang(f, 22, source, "-O1", "-g", "-S"))
		}
	}
	return seeds
}

func FuzzText(f *testing.F) {
	for _, seed := range textSeeds(f) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input []byte) { survive(t, input, withDebugInfo()) })
}

func FuzzBitcode(f *testing.F) {
	for _, source := range sources {
		f.Add(clang(f, 14, source, "-O1", "-c"))
		f.Add(clang(f, 22, source, "-O2", "-c"))
		f.Add(clang(f, 22, source, "-O1", "-g", "-c"))
	}
	f.Fuzz(func(t *testing.T, input []byte) { survive(t, input, withDebugInfo()) })
}

var token = regexp.MustCompile(`(?m)^ *;.*|[%@!#]?[-\w.]+`)

// edited replaces tokens by others of their kind from the same text, which often leaves IR that can be read.
// Each four bytes of edits choose two tokens.
func edited(text, edits []byte) []byte {
	var places [][]int
	for _, place := range token.FindAllIndex(text, -1) {
		if !bytes.Contains(text[place[0]:place[1]], []byte(";")) {
			places = append(places, place)
		}
	}
	replaced := map[int][]byte{}
	for ; len(edits) >= 4 && len(places) > 0; edits = edits[4:] {
		to, from := places[(int(edits[0])|int(edits[1])<<8)%len(places)], int(edits[2])|int(edits[3])<<8
		for i := range places {
			if other := places[(from+i)%len(places)]; kindOf(text[other[0]:other[1]]) == kindOf(text[to[0]:to[1]]) {
				replaced[to[0]] = text[other[0]:other[1]]
				break
			}
		}
	}
	var result []byte
	end := 0
	for _, place := range places {
		if with, ok := replaced[place[0]]; ok {
			result, end = append(append(result, text[end:place[0]]...), with...), place[1]
		}
	}
	return append(result, text[end:]...)
}

var scalarType = regexp.MustCompile(`^(i\d+|half|float|double|ptr)$`)

func kindOf(token []byte) byte {
	switch first := token[0]; {
	case scalarType.Match(token):
		return 'T'
	case first == '-' || first >= '0' && first <= '9':
		return '0'
	case first >= 'A':
		return 'a'
	default:
		return first
	}
}

// FuzzPipeline wants every module that is written to be valid.
func FuzzPipeline(f *testing.F) {
	testtool.Need(f, "spirv-val")
	seeds := textSeeds(f)
	for i := range seeds {
		f.Add(uint8(i), []byte{})
		f.Add(uint8(i), []byte{byte(7 * i), 0, byte(i), 0})
	}
	validated := map[[sha256.Size]byte]bool{}
	f.Fuzz(func(t *testing.T, seed uint8, edits []byte) {
		input, options := edited(seeds[int(seed)%len(seeds)], edits), withDebugInfo()
		options.StripNames = true
		if module := survive(t, input, options); len(module) > 0 && !validated[sha256.Sum256(module)] {
			defer func() {
				if t.Failed() {
					t.Logf("%s", input)
				}
			}()
			testtool.Validate(t, module)
			validated[sha256.Sum256(module)] = true
		}
	})
}
