// Bench times llspv beside llc and llvm-spirv on kernels from Debian's packages, and writes the
// results between the markers of docs/performance.md, with a chart beside it.
//
//	eval "$(tools/install)" && go run ./tools/bench
//
// Run it from the repository's root, on a machine that does nothing else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/base/work"
	"github.com/llspv/llspv/tools/internal/corpus"
)

// set is a group of similar files.
type set struct {
	name, title string
	debug       bool
	sources     func() ([]corpus.Source, error)
}

var sets = []set{
	{"small", "piglit", false, piglitSample},
	{"medium", "darktable", false, corpus.Darktable},
	{"large", "hashcat", false, largeKernels},
	{"debug", "hashcat -g", true, func() ([]corpus.Source, error) { return corpus.Hashcat("m01400_a0-pure") }},
}

// linkSetsName stands for the sets of link.go.
const linkSetsName = "link"

func largeKernels() ([]corpus.Source, error) {
	return corpus.Hashcat("m01400_a0-pure", "m11300-pure", "m13721-pure")
}

// piglitSample leaves out the tests for extensions of one vendor, which clang refuses for SPIR-V.
func piglitSample() (sources []corpus.Source, err error) {
	_, tests, err := corpus.Piglit()
	for _, test := range corpus.Every(tests, 20) {
		if !strings.Contains(filepath.Base(test.File), "amdgcn") {
			sources = append(sources, test.Source)
		}
	}
	return sources, err
}

func main() {
	log.SetFlags(0)
	names := flag.String("sets", "small,medium,large,debug,"+linkSetsName, "the sets to measure")
	every := flag.Uint("every", 1, "measure only every `N`th file of a set")
	page := flag.String("page", "docs/performance.md", "the `file` that gets the results; if empty, they are only printed")
	prepare := flag.Bool("prepare", false, "only make the corpus")
	profile := flag.String("profile", "", "measure nothing, and write a CPU profile of all sets to this `file`")
	flag.Parse()
	if err := run(strings.Split(*names, ","), max(1, int(*every)), *page, *profile, *prepare); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(names []string, every int, page, profile string, prepareOnly bool) error {
	if page != "" && !prepareOnly {
		if _, _, err := splitPage(page); err != nil {
			return err // now, and not after minutes of measuring
		}
	}
	var linkSets []linkSet
	if at := slices.Index(names, linkSetsName); at >= 0 {
		var err error
		linkSets, err = prepareLinkSets()
		if err != nil {
			return err
		}
		names = slices.Delete(names, at, at+1)
	}
	batches, err := prepare(names, every)
	if err != nil || prepareOnly {
		return err
	}
	if profile != "" {
		return writeProfile(profile, batches, linkSets)
	}
	scratch, err := os.MkdirTemp("", "llspv-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	llspv, err := corpus.BuildLlspv(scratch)
	if err != nil {
		return err
	}
	setting, err := describeSetting(llspv)
	if err != nil {
		return err
	}
	var rows, otherRows []row
	for _, b := range batches {
		log.Printf("measuring %s, %s", b.title, b.form)
		compared, err := b.compare(llspv, scratch)
		if err != nil {
			return err
		}
		others, err := b.compareOtherJobs(llspv, scratch)
		if err != nil {
			return err
		}
		rows, otherRows = append(rows, compared...), append(otherRows, others...)
	}
	for _, s := range linkSets {
		log.Printf("measuring %s", s.title)
		compared, err := s.compare(llspv, scratch)
		if err != nil {
			return err
		}
		otherRows = append(otherRows, compared...)
	}
	results := table(rows) + "\n" + setting
	if len(otherRows) > 0 {
		results += "\n" + otherJobsText + "\n" + table(otherRows)
	}
	if small := slices.DeleteFunc(batches, func(b batch) bool { return b.name != "small" }); len(small) > 0 {
		inProcess, err := libraryTable(small, scratch)
		if err != nil {
			return err
		}
		results += "\n" + libraryText + "\n" + inProcess
	}
	fmt.Print(results)
	if page == "" {
		return nil
	}
	return writePage(page, results, chart(rows))
}

// batch is a set's files in one form.
type batch struct {
	set
	form  string
	files []string
}

const textForm, bitcodeForm = "text", "bitcode"

func prepare(names []string, every int) ([]batch, error) {
	var batches []batch
	var tasks []func() error
	for _, name := range names {
		at := slices.IndexFunc(sets, func(s set) bool { return s.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no set %q", name)
		}
		sources, err := sets[at].sources()
		if err != nil {
			return nil, err
		}
		sources = corpus.Every(sources, every)
		for _, form := range []string{textForm, bitcodeForm} {
			b := batch{sets[at], form, make([]string, len(sources))}
			batches = append(batches, b)
			for i, source := range sources {
				tasks = append(tasks, func() (err error) {
					b.files[i], err = b.makeIR(source)
					return err
				})
			}
		}
	}
	log.Printf("making %d files of IR, unless they are in the cache", len(tasks))
	errs := make([]error, len(tasks))
	work.Each(runtime.GOMAXPROCS(0), len(tasks), func(_, i int) { errs[i] = tasks[i]() })
	return batches, errors.Join(errs...)
}

func (b batch) makeIR(source corpus.Source) (string, error) {
	form, flags := corpus.Text, []string{"-O2"}
	if b.form == bitcodeForm {
		form = corpus.Bitcode
	}
	if b.debug {
		flags = append(flags, "-g")
	}
	return source.IR(form, flags...)
}
