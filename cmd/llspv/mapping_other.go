//go:build !unix

package main

import "os"

func mapFile(*os.File, int) (data []byte, ok bool) { return nil, false }
func unmap([]byte)                                 {}
