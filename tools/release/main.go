// Release builds an archive for each platform, Debian packages, and their checksums.
//
//	go run ./tools/release
//
// Run it from the repository's root. The same commit and Go version give the same bytes.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llspv/llspv"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64,wasip1/wasm"

func main() {
	log.SetFlags(0)
	output := flag.String("o", "dist", "the `directory` that gets the files")
	platforms := flag.String("platforms", allPlatforms, "the `list` to build for")
	flag.Parse()
	if err := release(*output, strings.Split(*platforms, ","), build); err != nil {
		log.Fatal("release: ", err)
	}
}

// builder compiles the command for a platform.
type builder func(system, arch string) (file, error)

func release(output string, platforms []string, build builder) error {
	documents, err := readDocuments()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(output, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		packages, err := buildPackages(platform, documents, build)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, p := range packages {
			path := filepath.Join(output, p.path)
			if err := os.WriteFile(path, p.data, 0o666); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(p.data), p.path)
			log.Print(path)
		}
	}
	return os.WriteFile(filepath.Join(output, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

func readDocuments() (documents []file, err error) {
	paths := []string{"LICENSE", "example_test.go", "capi/llspv.h", "capi/testdata/client.c"}
	for _, pattern := range []string{"*.md", "docs/*", "examples/*/*.*", "examples/*/*/*.*"} {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		documents = append(documents, file{path: filepath.ToSlash(path), data: data})
	}
	return documents, nil
}

func buildPackages(platform string, documents []file, build builder) ([]file, error) {
	system, arch, _ := strings.Cut(platform, "/")
	program, err := build(system, arch)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("llspv-%s-%s-%s", llspv.Version, system, arch)
	contents := under(name, append([]file{program}, documents...))
	switch system {
	case "windows":
		return []file{{path: name + ".zip", data: zipped(contents)}}, nil
	case "wasip1":
		return []file{{path: name + ".tar.gz", data: tarred(contents)}}, nil
	}
	packages := []file{{path: name + ".tar.gz", data: tarred(slices.Concat(contents, under(name+"/share", shellSupport()), under(name+"/bin", otherNames("../llspv"))))}}
	if system == "linux" {
		packages = append(packages, debianPackage(arch, program, documents))
	}
	return packages, nil
}

func buildSettings(system, arch string) (env, flags []string) {
	return []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}, []string{"-trimpath", "-ldflags=-s -w"}
}

func build(system, arch string) (file, error) {
	scratch, err := os.MkdirTemp("", "llspv-release")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(scratch)
	name := "llspv" + map[string]string{"windows": ".exe", "wasip1": ".wasm"}[system]
	path := filepath.Join(scratch, name)
	env, flags := buildSettings(system, arch)
	compiler := exec.Command("go", slices.Concat([]string{"build"}, flags, []string{"-o", path, "./cmd/llspv"})...)
	compiler.Env, compiler.Stderr = append(os.Environ(), env...), os.Stderr
	if err := compiler.Run(); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{path: name, data: data, executable: true}, err
}
