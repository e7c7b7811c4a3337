package main

import (
	"path/filepath"
	"slices"

	"github.com/llspv/llspv/tools/internal/corpus"
)

// linkJob is a program in several files.
type linkJob struct {
	parts   []string
	library string
}

// linkSet is a group of similar jobs, with the llvm-link that writes bitcode which the peers read.
type linkSet struct {
	title, llvmLink string
	peers           []corpus.Compiler
	jobs            []linkJob
}

func prepareLinkSets() ([]linkSet, error) {
	library, err := corpus.Libclc()
	if err != nil {
		return nil, err
	}
	kernel, err := corpus.Source{Path: "tools/bench/testdata/curves.cl"}.IR(corpus.Form{"clang-22", "--target=spirv64", "-c"}, "-O2")
	if err != nil {
		return nil, err
	}
	sources, err := largeKernels()
	if err != nil {
		return nil, err
	}
	split := linkSet{title: "hashcat in three parts", llvmLink: "llvm-link-19", peers: []corpus.Compiler{corpus.LLC, corpus.Translator}}
	for _, source := range sources {
		whole, err := source.IR(corpus.Bitcode, "-O2")
		if err != nil {
			return nil, err
		}
		parts, err := corpus.Split(whole)
		if err != nil {
			return nil, err
		}
		split.jobs = append(split.jobs, linkJob{parts: parts})
	}
	return []linkSet{{"a kernel and libclc", "llvm-link-22", []corpus.Compiler{corpus.LLC}, []linkJob{{[]string{kernel}, library}}}, split}, nil
}

// compare gives a row for each peer, whose time is added to llvm-link's. The memory is that of the larger process.
func (s linkSet) compare(llspv corpus.Compiler, scratch string) ([]row, error) {
	rows := make([]row, len(s.peers))
	linked, module := filepath.Join(scratch, "linked.bc"), filepath.Join(scratch, "module.spv")
	for _, job := range s.jobs {
		ourArgs := slices.Concat(llspv.Args(job.parts[0], module, false), job.parts[1:], []string{"--link"})
		theirArgs, files := slices.Concat([]string{s.llvmLink, "-o", linked}, job.parts), job.parts
		// --only-needed would drop the kernels of all parts but the first, so it is for a library alone.
		if job.library != "" {
			ourArgs, theirArgs = append(ourArgs, "--library", job.library), append(theirArgs, "--only-needed", job.library)
			files = append(slices.Clip(files), job.library)
		}
		ours, err := measure(ourArgs, module)
		if err != nil {
			return nil, err
		}
		if err := corpus.Validate(module); err != nil {
			return nil, err
		}
		linking, err := measure(theirArgs, linked)
		if err != nil {
			return nil, err
		}
		var size float64
		for _, file := range files {
			more, err := fileSize(file)
			if err != nil {
				return nil, err
			}
			size += more
		}
		for i, peer := range s.peers {
			if theirs, err := measure(peer.Args(linked, module, false), module); err == nil {
				theirs.seconds, theirs.peakBytes = theirs.seconds+linking.seconds, max(theirs.peakBytes, linking.peakBytes)
				b := batch{set: set{title: s.title}, form: bitcodeForm, files: make([]string, len(s.jobs))}
				rows[i].add(b, "llvm-link, "+peer.Name(), size, ours, theirs)
			}
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return len(r.ours) == 0 }), nil
}
