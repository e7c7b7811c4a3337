package ir_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

const (
	irPath = "github.com/llspv/llspv/internal/ir"

	letter  = `(V?[TIFN]|[eBWJSGPbcwifxyuphvtm?])`
	oneType = `(` + letter + `|\{` + letter + `+\})`
)

var signatureSyntax = regexp.MustCompile(`^` + oneType + `:(#[bcwi]|` + oneType + `)*\.?$`)

func isWellFormed(signature string) bool {
	_, args, _ := strings.Cut(signature, ":")
	needsT, bindsT := strings.ContainsAny(signature, "eBWJSGP"), strings.ContainsAny(signature, "TIFN")
	return signatureSyntax.MatchString(signature) && (bindsT || !needsT) && !strings.Contains(args, "v")
}

func TestSignatureSyntax(t *testing.T) {
	for signature := range strings.FieldsSeq("v: T:VTBT {IB}:II {VTT}:u i:p#b. ?:.") {
		if !isWellFormed(signature) {
			t.Errorf("%s is refused", signature)
		}
	}
	for signature := range strings.FieldsSeq("FF :F FF:F F:Fq F:F.F F:V F:Vw {IB:I {}:I F:F# F:#F e:w w:v F:F:F") {
		if isWellFormed(signature) {
			t.Errorf("%s is accepted", signature)
		}
	}
}

// listed is what "go list" says of a package.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

// TestEverySignature finds the constants of the type Signature in the source, wherever they are written.
func TestEverySignature(t *testing.T) {
	listing := testtool.Command{Name: "go", Dir: testtool.Root(t), Deadline: testtool.BuildDeadline,
		Args: []string{"list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles,Imports", "."}}.Run(t)
	packages := map[string]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		packages[p.ImportPath] = p
	}
	files, found := token.NewFileSet(), 0
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(packages[path].Export) })}
	for path, p := range packages {
		if path != irPath && !slices.Contains(p.Imports, irPath) {
			continue
		}
		info := types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
		if _, err := config.Check(path, files, parse(t, files, p), &info); err != nil {
			t.Fatal(err)
		}
		for expression, typed := range info.Types {
			at := files.Position(expression.Pos())
			// The matcher itself compares parts of signatures.
			if typed.Value == nil || typed.Type.String() != irPath+".Signature" || path == irPath && filepath.Base(at.Filename) == "signature.go" {
				continue
			}
			found++
			if signature := constant.StringVal(typed.Value); signature != "" && !isWellFormed(signature) {
				t.Errorf("%v: %q is no signature", at, signature)
			}
		}
	}
	if found < 400 {
		t.Errorf("only %d signatures were found", found)
	}
}

func parse(t *testing.T, files *token.FileSet, p listed) (parsed []*ast.File) {
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, file)
	}
	return parsed
}
