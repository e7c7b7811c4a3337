package main

import (
	"bytes"
	"os"
	"testing"
)

func TestTablesAreFresh(t *testing.T) {
	if committed, err := os.ReadFile("../" + output); err != nil || !bytes.Equal(committed, source()) {
		t.Errorf("%s is out of date (%v); run go generate", output, err)
	}
}
