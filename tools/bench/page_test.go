package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var sample = []row{{
	batch: batch{set: set{title: "a & b"}, form: textForm, files: make([]string, 3)}, peer: "llc-22", inputBytes: 4e6,
	ours:   []cost{{0.001, 2e6, 100}, {0.003, 4e6, 100}},
	theirs: []cost{{0.002, 6e6, 200}, {0.024, 12e6, 200}},
}}

func TestTable(t *testing.T) {
	const want = "| a & b | text | 2 of 3 | 2.0 MB | llc-22 | 2.0 ms | 13.0 ms | **4.0×** | 3.0 MB | 9.0 MB | **3.0×** | 50% |\n"
	if got := table(sample); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant the row\n%s", got, want)
	}
}

func TestWritePageKeepsWhatIsOutsideTheMarkers(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	if err := os.WriteFile(page, []byte("head\n"+startMarker+"old\n"+endMarker+"\ntail\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := writePage(page, "new\n", chart(sample)); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(page)
	if got := string(text); !strings.HasPrefix(got, "head\n"+startMarker+"![") || !strings.HasSuffix(got, "(page.svg)\n\nnew\n"+endMarker+"\ntail\n") {
		t.Errorf("the page is\n%s", got)
	}
	picture, _ := os.ReadFile(strings.TrimSuffix(page, ".md") + ".svg")
	var svg struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(picture, &svg); err != nil || len(svg.Texts) != 5 || svg.Texts[2] != "4.0×" {
		t.Errorf("the chart's texts are %q, with error %v", svg.Texts, err)
	}
}
