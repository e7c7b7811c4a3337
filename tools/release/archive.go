package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"time"
)

// file is a file in memory, or a symbolic link if it has a target.
type file struct {
	path       string
	data       []byte
	executable bool
	target     string
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func under(directory string, files []file) (moved []file) {
	for _, f := range files {
		f.path = directory + "/" + f.path
		moved = append(moved, f)
	}
	return moved
}

// timestamp is every file's, so that archives can be reproduced.
var timestamp = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

// must is for writes to memory, which fail only if this program misuses an archive's writer.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	_, err := compressor.Write(data)
	must(err)
	must(compressor.Close())
	return out.Bytes()
}

// tarred is a .tar.gz file. It lists each directory before its files, as dpkg needs.
func tarred(files []file) []byte {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	listed := map[string]bool{}
	for _, f := range files {
		for i := range f.path {
			if directory := f.path[:i+1]; f.path[i] == '/' && !listed[directory] {
				listed[directory] = true
				must(archive.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: directory, Mode: 0o755, ModTime: timestamp}))
			}
		}
		header := tar.Header{Name: f.path, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: timestamp}
		if f.target != "" {
			header.Typeflag, header.Linkname, header.Mode = tar.TypeSymlink, f.target, 0o777
		}
		must(archive.WriteHeader(&header))
		_, err := archive.Write(f.data)
		must(err)
	}
	must(archive.Close())
	return gzipped(out.Bytes())
}

func zipped(files []file) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := zip.FileHeader{Name: f.path, Method: zip.Deflate, Modified: timestamp}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(&header)
		must(err)
		_, err = entry.Write(f.data)
		must(err)
	}
	must(archive.Close())
	return out.Bytes()
}
