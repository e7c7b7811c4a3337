package main

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// writeOutput makes a file appear whole or not at all. Devices and pipes are written in place. The output is alone
// if the process has no other to write.
func writeOutput(name string, leastSize int, alone bool, write func(io.Writer) error) error {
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
	const writtenAtOnce = 4 << 20
	guardOutputs(alone && leastSize <= writtenAtOnce)
	err = replace(final, old, leastSize, write)
	if old != nil && isFixedInPlace(err) {
		return overwrite(final, write)
	}
	return err
}

// replace writes a temporary file and renames it.
func replace(name string, old fs.FileInfo, leastSize int, write func(io.Writer) error) error {
	directory, _ := filepath.Split(name)
	temporary := directory + ".llspv-" + strconv.FormatUint(rand.Uint64(), 36)
	var file *os.File
	err := uninterrupted(func() (err error) {
		file, err = openFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
		if err == nil {
			unfinished.temporaries.Store(temporary, file)
		}
		return err
	})
	if err != nil {
		return err
	}
	defer unfinished.temporaries.Delete(temporary)
	if old != nil {
		allocate(file, leastSize)
		file.Chmod(old.Mode().Perm()) // not every file system has permissions
	}
	err = cmp.Or(write(file), file.Close())
	return uninterrupted(func() error {
		if err == nil {
			err = os.Rename(temporary, name)
		}
		if err != nil {
			os.Remove(temporary)
		}
		return err
	})
}

// isFixedInPlace reports whether replace failed as it does in a read-only or sticky directory, or on a mounted file.
func isFixedInPlace(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.EBUSY)
}

// overwrite writes what lengthens the file first, so that a full disk leaves the old bytes as they were.
func overwrite(name string, write func(io.Writer) error) error {
	var buffer bytes.Buffer
	if err := write(&buffer); err != nil {
		return err
	}
	data := buffer.Bytes()
	fill := func(file *os.File) error {
		oldSize, err := file.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		shared := min(oldSize, int64(len(data)))
		if _, err := file.Write(data[shared:]); err != nil {
			return cmp.Or(err, file.Truncate(oldSize))
		}
		if _, err := file.WriteAt(data[:shared], 0); err != nil {
			return err
		}
		return file.Truncate(int64(len(data)))
	}
	return uninterrupted(func() error { return writeFile(name, 0, fill) })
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
