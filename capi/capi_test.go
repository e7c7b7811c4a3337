//go:build cgo && unix

package main

import (
	"testing"

	"github.com/llspv/llspv/internal/test/testtool"
)

func TestClientInC(t *testing.T) {
	testtool.NeedAllBuilds(t)
	testtool.Need(t, "cc")
	dir := t.TempDir()
	testtool.GoBuild(t, nil, "-buildmode=c-shared", "-o", dir+"/libllspv.so", ".")
	testtool.Run(t, "cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-pthread", "-I.", "testdata/client.c",
		"-o", dir+"/client", "-L"+dir, "-Wl,-rpath,"+dir, "-lllspv")
	testtool.Validate(t, []byte(testtool.Run(t, dir+"/client")))
}
