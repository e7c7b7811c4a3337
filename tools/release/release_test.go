package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/test/testtool"
)

func TestPackagesInstallAndCompileTheExample(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("builds and runs the package for Linux")
	}
	testtool.Need(t, "dpkg-deb")
	dist := t.TempDir()
	t.Chdir(testtool.Root(t))
	if err := release(dist, []string{"linux/" + runtime.GOARCH}, builderFor(t)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dist)
	if sums := testtool.Run(t, "sha256sum", "--check", "SHA256SUMS"); strings.Count(sums, ": OK\n") != 2 {
		t.Errorf("the checksums cover\n%s", sums)
	}

	deb, folder := "llspv_"+llspv.Version+"_"+runtime.GOARCH+".deb", "llspv-"+llspv.Version+"-linux-"+runtime.GOARCH
	testtool.Run(t, "dpkg-deb", "--extract", deb, "root")
	testtool.Run(t, "tar", "-xzf", folder+".tar.gz")
	if got, want := testtool.Run(t, "root/usr/bin/llspv", "--version"), "llspv "+testtool.Run(t, "dpkg-deb", "--field", deb, "Version"); got != want {
		t.Errorf("the version is %q, want %q", got, want)
	}
	for program, documents := range map[string]string{
		"root/usr/lib/llspv/bin/llvm-spirv":    "root/usr/share/doc/llspv",
		"root/usr/lib/llspv/bin/llvm-spirv-19": "root/usr/share/doc/llspv",
		folder + "/llspv":                      folder,
		folder + "/bin/llvm-spirv":             folder,
	} {
		testtool.Validate(t, []byte(testtool.Run(t, program, "-filetype=obj", documents+"/examples/opencl/sigmoid.ll", "-o", "-")))
	}
}

func TestPagesLinkToWhatIsPacked(t *testing.T) {
	t.Chdir(testtool.Root(t))
	documents, err := readDocuments()
	if err != nil {
		t.Fatal(err)
	}
	link, count := regexp.MustCompile(`\]\(([^):#]+)[#)]`), 0
	for _, page := range documents {
		if filepath.Ext(page.path) != ".md" {
			continue
		}
		for _, match := range link.FindAllSubmatch(page.data, -1) {
			count++
			target := filepath.ToSlash(filepath.Join(filepath.Dir(page.path), string(match[1])))
			if !slices.ContainsFunc(documents, func(f file) bool { return f.path == target || strings.HasPrefix(f.path, target+"/") }) {
				t.Errorf("%s links to %s, which the packages lack", page.path, target)
			}
		}
	}
	if count == 0 {
		t.Error("no link was found")
	}
}

// builderFor spares a second compile of everything, with the release's flags, unless all builds are asked for.
func builderFor(t *testing.T) builder {
	return func(system, arch string) (file, error) {
		env, flags := []string(nil), []string{"-ldflags=-s -w"}
		if testtool.AllBuilds() {
			env, flags = buildSettings(system, arch)
		}
		path := filepath.Join(t.TempDir(), "llspv")
		testtool.GoBuild(t, env, append(flags, "-o", path, "./cmd/llspv")...)
		data, err := os.ReadFile(path)
		return file{path: "llspv", data: data, executable: true}, err
	}
}

func TestManualPageShowsEveryFlag(t *testing.T) {
	testtool.Need(t, "groff")
	page := testtool.Run(t, "sh", "-c", `printf %s "$0" | groff -man -ww -Tascii -P-cbou 2>&1`, string(fill(manualPage)))
	if strings.Contains(page, "troff:") {
		t.Errorf("groff warns:\n%s", page)
	}
	squeeze := strings.NewReplacer(" ", "", "\n", "").Replace
	page = squeeze(page)
	for _, group := range &flags.Groups {
		for _, f := range group.Flags {
			if !strings.Contains(page, squeeze(f.Usage()+f.Help)) {
				t.Errorf("the page lacks %s: %s", f.Usage(), f.Help)
			}
		}
	}
}

func TestBashCompletion(t *testing.T) {
	const complete = `COMP_WORDS=(llspv "$@") COMP_CWORD=$#; _llspv; echo "${COMPREPLY[@]}"`
	for words, want := range map[string]string{
		"--spirv-max":                       "--spirv-max-version",
		"-filetype =":                       "obj asm null",
		"k.ll --filetype a":                 "asm",
		"--spirv-ext = khr,+SPV_KHR_linkon": "khr,+SPV_KHR_linkonce_odr",
		"-o k":                              "", // left to bash's completion of file names
	} {
		args := append([]string{"-c", string(fill(bashCompletion)) + complete, "bash"}, strings.Fields(words)...)
		if got := strings.TrimSpace(testtool.Run(t, "bash", args...)); got != want {
			t.Errorf("%q completes to %q, want %q", words, got, want)
		}
	}
}

func TestZip(t *testing.T) {
	data := zipped(under("top", []file{{path: "docs/a.md", data: []byte("text")}}))
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := fs.ReadFile(archive, "top/docs/a.md"); string(got) != "text" {
		t.Errorf("got %q and the error %v", got, err)
	}
}
