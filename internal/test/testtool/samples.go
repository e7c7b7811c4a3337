package testtool

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Samples are the project's IR files, with those inside its test scripts. Some are invalid on purpose.
func Samples(t testing.TB) [][]byte { return SamplesIn(t, Root(t)) }

// SamplesIn is Samples for any folder.
func SamplesIn(t testing.TB, folder string) (samples [][]byte) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		if err != nil || extension != ".ll" && extension != ".txtar" {
			return err
		}
		data, err := os.ReadFile(path)
		if extension == ".ll" {
			samples = append(samples, data)
		}
		for _, file := range txtar.Parse(data).Files {
			if strings.HasSuffix(file.Name, ".ll") {
				samples = append(samples, file.Data)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples
}
