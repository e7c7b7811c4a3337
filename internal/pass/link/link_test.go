package link_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llspv/llspv"

	"github.com/llspv/llspv/internal/test/testtool"
)

const (
	files    = 4
	programs = 24
)

// generator writes many small programs, each cut into the same few files.
type generator struct {
	*rand.Rand
	text [files]strings.Builder
	// probes are the functions whose results are compared.
	probes []string
}

// symbol is a name that every file defines or declares.
type symbol struct {
	name       string
	isVariable bool
}

func (g *generator) write(file int, format string, args ...any) {
	fmt.Fprintf(&g.text[file], format+"\n", args...)
}

// linkages picks one for each file, of which one at least defines the name for all. The empty one is a declaration.
func (g *generator) linkages(isVariable bool) (picked [files]string) {
	shared := []string{"weak", "weak_odr", "linkonce", "linkonce_odr"}
	if isVariable {
		shared = append(shared, "common")
	}
	choices := append([]string{"", "", "internal", "private", "available_externally"}, shared...)
	for file := range picked {
		picked[file] = choices[g.IntN(len(choices))]
	}
	shared = append(shared, "dso_local", "dso_local", "dso_local")
	picked[g.IntN(files)] = shared[g.IntN(len(shared))]
	return picked
}

func (g *generator) variable(name string) {
	for file, linkage := range g.linkages(true) {
		switch linkage {
		case "":
			g.write(file, "@%s = external addrspace(1) global i32", name)
		case "common":
			g.write(file, "@%s = common addrspace(1) global [%d x i32] zeroinitializer", name, 1+g.IntN(4))
		default:
			g.write(file, "@%s = %s addrspace(1) global i32 %d", name, linkage, g.IntN(1000))
		}
	}
}

// function gives each definition a result of its own, so that the probes show which one was chosen.
func (g *generator) function(name string, known []symbol) {
	for file, linkage := range g.linkages(false) {
		switch {
		case linkage == "":
			g.write(file, "declare spir_func %%pair%d @%s(%%pair%[1]d)", file, name)
		case linkage != "available_externally" && !strings.HasPrefix(linkage, "linkonce") && g.IntN(4) == 0:
			g.write(file, "@%s = %s alias %%pair%d (%%pair%[3]d), ptr @%[1]s.aliasee", name, linkage, file)
			g.body(file, "internal", name+".aliasee", "", known)
		default:
			g.body(file, linkage, name, "", known)
		}
	}
}

func (g *generator) body(file int, linkage, name, comdat string, known []symbol) {
	g.write(file, "define %s spir_func %%pair%d @%s(%%pair%[2]d %%in) %[4]s {", linkage, file, name, comdat)
	g.write(file, "  %%v0 = extractvalue %%pair%d %%in, 0", file)
	g.use(file, 0, known[g.IntN(len(known))])
	g.write(file, "  %%own = add i32 %%v1, %d\n  %%out = insertvalue %%pair%d %%in, i32 %%own, 0\n  ret %%pair%[2]d %%out\n}", g.IntN(1000), file)
}

// use mixes a symbol's value into %v<step>, and calls the result %v<step+1>.
func (g *generator) use(file, step int, s symbol) {
	if s.isVariable {
		g.write(file, "  %%x%d = load i32, ptr addrspace(1) @%s", step, s.name)
	} else {
		g.write(file, "  %%p%d = call spir_func %%pair%d @%s(%%pair%[2]d { i32 1, %%inner%[2]d { i16 2 } })", step, file, s.name)
		g.write(file, "  %%x%d = extractvalue %%pair%d %%p%[1]d, 0", step, file)
	}
	g.write(file, "  %%m%d = mul i32 %%v%[1]d, 31\n  %%v%d = add i32 %%m%[1]d, %%x%[1]d", step, step+1)
}

// comdat is a function and a variable that must come from the same file.
func (g *generator) comdat(name string) {
	selection := []string{"any", "largest"}[g.IntN(2)]
	for file := range files {
		g.write(file, "$%s = comdat %s", name, selection)
		g.write(file, "@%s = weak addrspace(1) global { i32, [%d x i32] } { i32 %d, [%[2]d x i32] zeroinitializer }, comdat", name, 1+g.IntN(3), g.IntN(1000))
		g.body(file, "weak", name+".get", "comdat($"+name+")", []symbol{{name, true}})
	}
}

func (g *generator) program(number int) {
	name := func(kind string, i int) string { return fmt.Sprintf("%s%d.%d", kind, number, i) }
	g.comdat(name("group", 0))
	known := []symbol{{name("group", 0) + ".get", false}}
	for i := range 3 {
		g.variable(name("variable", i))
		known = append(known, symbol{name("variable", i), true})
		g.function(name("function", i), known)
		known = append(known, symbol{name("function", i), false})
	}
	for file := range files {
		g.write(file, "@%s = appending addrspace(1) global [1 x i32] [i32 %d]", name("list", 0), g.IntN(1000))
		// llvm-link drops a linkonce definition that its own file does not use, so the probe uses all.
		g.probes = append(g.probes, name("probe", file))
		g.write(file, "define spir_func i32 @%s() {", name("probe", file))
		g.write(file, "  %%at = getelementptr i32, ptr addrspace(1) @%s, i32 %d\n  %%v0 = load i32, ptr addrspace(1) %%at", name("list", 0), g.IntN(files))
		for step, s := range known {
			g.use(file, step, s)
		}
		g.write(file, "  ret i32 %%v%d\n}", len(known))
	}
}

func (g *generator) kernel() string {
	var declarations, body strings.Builder
	for i, probe := range g.probes {
		fmt.Fprintf(&declarations, "declare spir_func i32 @%s()\n", probe)
		fmt.Fprintf(&body, "%%r%d = call spir_func i32 @%s()\n%%s%[1]d = urem i32 %%r%[1]d, 9973\n%%f%[1]d = uitofp i32 %%s%[1]d to float\n", i, probe)
		fmt.Fprintf(&body, "%%o%d = getelementptr float, ptr addrspace(1) %%out, i32 %[1]d\nstore float %%f%[1]d, ptr addrspace(1) %%o%[1]d\n", i)
	}
	return header + declarations.String() + "define spir_kernel void @probe(ptr addrspace(1) %out) {\n" + body.String() + "ret void\n}\n"
}

const header = "target triple = \"spirv64-unknown-unknown\"\n"

func generate(t *testing.T, seed uint64) (inputs []llspv.Input, results int) {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 13))}
	for file := range files {
		g.write(file, "%s%%pair%d = type { i32, %%inner%[2]d }\n%%inner%[2]d = type { i16 }", header, file)
	}
	for number := range programs {
		g.program(number)
	}
	for file := range files {
		data := []byte(g.text[file].String())
		if file%2 == 1 {
			data = []byte(testtool.Run(t, "llvm-as-22", testtool.TempFile(t, "part.ll", data), "-o", "-"))
		}
		inputs = append(inputs, llspv.Input{Name: fmt.Sprint("part", file), Data: data})
	}
	return append(inputs, llspv.Input{Name: "kernel", Data: []byte(g.kernel())}), len(g.probes)
}

var seeds = flag.Uint64("seeds", 1, "the number of rounds of the property test")

func TestGivesTheResultsOfLLVMLink(t *testing.T) {
	host := testtool.OpenCLHost(t)
	for seed := range *seeds {
		inputs, results := generate(t, seed)
		run := func(module []byte) string {
			testtool.Validate(t, module)
			return testtool.Run(t, host, append([]string{testtool.TempFile(t, "module.spv", module), "probe"}, slices.Repeat([]string{"-1"}, results)...)...)
		}
		paths := []string{"-o", "-"}
		for _, input := range inputs {
			paths = append(paths, testtool.TempFile(t, input.Name, input.Data))
		}
		reference, err := llspv.Compile(t.Context(), []byte(testtool.Run(t, "llvm-link-22", paths...)), llspv.Options{})
		if err != nil {
			t.Fatal(err)
		}
		want := run(reference)
		for _, flags := range [][]string{{"--no-undefined"}, {"--internalize"}} {
			linked, err := llspv.Link(t.Context(), inputs, llspv.Options{Flags: flags, Workers: 1})
			if err != nil || linked.Warnings != nil {
				t.Fatal(err, linked.Warnings)
			}
			if got := run(linked.Module); got != want || strings.Contains(got, "-1") {
				t.Errorf("seed %d with %s gives\n%sand llvm-link\n%s", seed, flags, got, want)
			}
			if parallel, _ := llspv.Link(t.Context(), inputs, llspv.Options{Flags: flags, Workers: 5}); !bytes.Equal(parallel.Module, linked.Module) {
				t.Errorf("seed %d with %s: the module depends on the number of workers", seed, flags)
			}
		}
	}
}
