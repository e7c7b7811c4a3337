package main

import (
	"bytes"
	_ "embed"
	"strings"
	"text/template"

	"github.com/llspv/llspv"
	"github.com/llspv/llspv/internal/driver/flags"
	"github.com/llspv/llspv/internal/driver/pipeline"
	"github.com/llspv/llspv/internal/spirv"
)

var (
	//go:embed llspv.1.tmpl
	manualPage string
	//go:embed completion.bash.tmpl
	bashCompletion string
	//go:embed completion.zsh.tmpl
	zshCompletion string
)

// shellSupport is the manual page and the completions, made from the table of flags, by their paths below share/.
func shellSupport() []file {
	return []file{
		{path: "man/man1/llspv.1.gz", data: gzipped(fill(manualPage))},
		{path: "bash-completion/completions/llspv", data: fill(bashCompletion)},
		{path: "zsh/vendor-completions/_llspv", data: fill(zshCompletion)},
	}
}

func fill(text string) []byte {
	functions := template.FuncMap{
		"version": func() string { return llspv.Version },
		"dashed":  flags.Dashed,
		"values":  values,
		"roff":    strings.NewReplacer(`\`, `\e`, "-", `\-`, "|", `|\:`).Replace,
		"zsh":     strings.NewReplacer("'", `'\''`, ":", `\:`, "[", `\[`, "]", `\]`).Replace,
	}
	var out bytes.Buffer
	must(template.Must(template.New("").Funcs(functions).Parse(text)).Execute(&out, &flags.Groups))
	return out.Bytes()
}

// values are the words that complete a flag's value, joined by spaces.
func values(f flags.Flag) string {
	words := f.Choices()
	switch f.Names[0] {
	case "print-after":
		words = pipeline.PassNames()
	case "mtriple":
		words = []string{"spirv32", "spirv64", "spirv-unknown-vulkan1.3-compute"}
	case "spirv-ext":
		words = []string{"all", "khr"}
		for extension := range spirv.Extensions {
			words = append(words, "+"+extension.String())
		}
	}
	return strings.Join(words, " ")
}
