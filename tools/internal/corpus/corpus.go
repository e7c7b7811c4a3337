// Package corpus makes LLVM IR from the OpenCL programs in Debian's packages, and knows the
// compilers that the project's tools compare. All that it makes is kept in the user's cache.
package corpus

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Run runs a program and returns what it printed; so does the error.
func Run(command *exec.Cmd) (string, error) {
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s", command, err, output)
	}
	return string(output), err
}

// cached returns the path of an entry of the cache. If there is none, create makes it in an empty directory.
func cached(name string, create func(scratch, path string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "llspv", "corpus")
	path := filepath.Join(cache, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(cache, "scratch")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	made := filepath.Join(scratch, name)
	if err := create(scratch, made); err != nil {
		return "", err
	}
	return path, os.Rename(made, path)
}

// unpack returns a directory with those files of a Debian package that match the patterns.
func unpack(name string, patterns ...string) (string, error) {
	return cached(name, func(scratch, path string) error {
		const script = `apt-get download -qq "$1" && mkdir "$1" && dpkg-deb --fsys-tarfile ./*.deb | tar -x -C "$1" --wildcards "${@:2}"`
		command := exec.Command("bash", append([]string{"-o", "pipefail", "-c", script, "unpack", name}, patterns...)...)
		command.Dir = scratch
		_, err := Run(command)
		return err
	})
}

// Source is a file of OpenCL C and the flags that it needs.
type Source struct {
	Path  string
	Flags []string
}

// Form is how IR is made: clang and its flags.
type Form []string

var (
	// Text is the newest clang's that llc reads.
	Text = Form{"clang-22", "--target=spirv64", "-S"}
	// Bitcode is old enough for every compiler to read.
	Bitcode = Form{"clang-19", "--target=spir64", "-c"}
)

// IR returns the path of the source's IR, made with further flags such as -O2.
func (s Source) IR(form Form, flags ...string) (string, error) {
	args := slices.Concat(form[1:], []string{"-x", "cl", "-w", "-emit-llvm"}, flags, s.Flags, []string{s.Path})
	name := fmt.Sprintf("%s-%.6x", filepath.Base(s.Path), sha256.Sum256([]byte(form[0]+strings.Join(args, "\x00"))))
	return cached(name, func(_, path string) error {
		_, err := Run(exec.Command(form[0], append(args, "-o", path)...))
		return err
	})
}

// Darktable returns the photo editor's kernels.
func Darktable() ([]Source, error) {
	root, err := unpack("darktable", "*/darktable/kernels/*")
	if err != nil {
		return nil, err
	}
	directory := filepath.Join(root, "usr/share/darktable/kernels")
	paths, err := filepath.Glob(filepath.Join(directory, "*.cl"))
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i] = Source{path, []string{"-cl-std=CL1.2", "-I" + directory}}
	}
	return sources, err
}

// Hashcat returns the kernels of that name, with the macros that hashcat defines for a dictionary attack on a GPU.
func Hashcat(names ...string) ([]Source, error) {
	root, err := unpack("hashcat-data", "*/hashcat/OpenCL/*")
	directory := filepath.Join(root, "usr/share/hashcat/OpenCL")
	flags := []string{"-cl-std=CL1.2", "-I" + directory, "-DINCLUDE_PATH=" + directory}
	for macro := range strings.FieldsSeq(`KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) DEVICE_TYPE=4 VENDOR_ID=0 LOCAL_MEM_TYPE=1 VECT_SIZE=1
		DGST_ELEM=4 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0`) {
		flags = append(flags, "-D"+macro)
	}
	sources := make([]Source, len(names))
	for i, name := range names {
		sources[i] = Source{filepath.Join(directory, name+".cl"), flags}
	}
	return sources, err
}

// Libclc returns the bitcode of OpenCL's builtins for NVPTX: nearly 10,000 functions, most of which suit any target.
func Libclc() (string, error) {
	root, err := unpack("libclc-22", "*/nvptx64--nvidiacl.bc")
	return filepath.Join(root, "usr/lib/clc/nvptx64--nvidiacl.bc"), err
}

// Split returns three modules that together are the bitcode in a file.
func Split(file string) ([]string, error) {
	directory, err := cached(filepath.Base(file)+".parts", func(_, path string) error {
		if err := os.Mkdir(path, 0o777); err != nil {
			return err
		}
		_, err := Run(exec.Command("llvm-split-19", "-j3", file, "-o", filepath.Join(path, "part")))
		return err
	})
	return []string{directory + "/part0", directory + "/part1", directory + "/part2"}, err
}

// Every returns each nth item.
func Every[T any](items []T, n int) (sample []T) {
	for chunk := range slices.Chunk(items, n) {
		sample = append(sample, chunk[0])
	}
	return sample
}
