//go:build !linux

package main

import "os"

func preferHugePages(int)    {}
func dropPages([]byte)       {}
func allocate(*os.File, int) {}
