//go:build !unix

package main

import "os"

func mapFile(*os.File, int) (data []byte, release func(), ok bool) { return nil, nil, false }
