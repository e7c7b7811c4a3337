//go:build !linux

package main

import "os"

func preferHugePages(int)    {}
func dropPages([]byte)       {}
func allocate(*os.File, int) {}

func openFile(name string, mode int) (*os.File, error) { return os.OpenFile(name, mode, 0o666) }
