package main

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// writeOutput makes a file appear whole or not at all. Devices and pipes are written in place.
func writeOutput(name string, leastSize int, write func(io.Writer) error) error {
	if name == standardStream {
		return write(os.Stdout)
	}
	final, old, err := followLinks(name)
	if err != nil {
		return err
	}
	if old != nil && !old.Mode().IsRegular() {
		return writeFile(name, os.O_APPEND, func(file *os.File) error { return write(file) })
	}
	directory, _ := filepath.Split(final)
	temporary := directory + ".llspv-" + strconv.FormatUint(rand.Uint64(), 36)
	err = writeFile(temporary, os.O_CREATE|os.O_EXCL, func(file *os.File) error {
		if old != nil {
			allocate(file, leastSize)
			file.Chmod(old.Mode().Perm()) // not every file system has permissions
		}
		return write(file)
	})
	if err == nil {
		err = os.Rename(temporary, final)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}

func writeFile(name string, mode int, write func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|mode, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(write(file), file.Close())
}

// followLinks finds the file that writing to name would change; info is nil if it does not exist.
// It stops at the links that stand for open files, which cannot be replaced.
func followLinks(name string) (final string, info fs.FileInfo, err error) {
	const mostLinks = 40
	for range mostLinks {
		info, err = os.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			return name, nil, nil
		}
		if err != nil || info.Mode()&fs.ModeSymlink == 0 || strings.HasPrefix(name, "/proc/") || strings.HasPrefix(name, "/dev/fd/") {
			return name, info, err
		}
		next, err := os.Readlink(name)
		if err != nil {
			return "", nil, err
		}
		if directory, _ := filepath.Split(name); !filepath.IsAbs(next) {
			next = directory + next
		}
		name = next
	}
	return "", nil, errors.New("too many levels of symbolic links")
}
