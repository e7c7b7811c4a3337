package main

import (
	"os"
	"testing"
)

func TestLibraryIsFresh(t *testing.T) {
	text, err := translate("../routines")
	if err != nil {
		t.Fatal(err)
	}
	if committed, err := os.ReadFile("../" + output); err != nil || string(committed) != text {
		t.Errorf("%s is out of date (%v); run go generate", output, err)
	}
}
