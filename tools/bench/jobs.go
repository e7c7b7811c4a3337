package main

import (
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/llspv/llspv/tools/internal/corpus"
)

const vulkanTriple = "spirv64-unknown-vulkan1.3"

const otherJobsText = `### The other jobs

On [the way back](reverse.md), both tools read llvm-spirv's module. Neither peer compiles [kernels for Vulkan](kernels-on-vulkan.md), so
there the peer makes OpenCL's module. For [linking](linking.md), the peer's time includes llvm-link's, and its memory is the larger of the two.
`

// compareOtherJobs gives a row for the way back and one for Vulkan, if the batch is plain bitcode.
func (b batch) compareOtherJobs(llspv corpus.Compiler, scratch string) ([]row, error) {
	if b.form != bitcodeForm || b.debug {
		return nil, nil
	}
	back, onVulkan := b, b
	back.title, back.form, onVulkan.title = b.title+" -r", "SPIR-V", b.title+" for Vulkan"
	var backRow, vulkanRow row
	peer := corpus.Translator
	module, shader, lifted := filepath.Join(scratch, "peer.spv"), filepath.Join(scratch, "shader.spv"), filepath.Join(scratch, "lifted.bc")
	for _, file := range b.files {
		theirs, err := measure(peer.Args(file, module, false), module)
		if err != nil {
			continue
		}
		size, err := fileSize(file)
		if err != nil {
			return nil, err
		}
		ours, err := measure(append(llspv.Args(file, shader, false), "-mtriple="+vulkanTriple), shader)
		if err != nil {
			return nil, err
		}
		if _, err := corpus.Run(exec.Command("spirv-val", "--target-env", "vulkan1.3", shader)); err != nil {
			return nil, err
		}
		vulkanRow.add(onVulkan, peer.Name(), size, ours, theirs)

		theirsBack, err := measure([]string{peer.Program, "-r", module, "-o", lifted}, lifted)
		if err != nil {
			continue
		}
		ours, err = measure([]string{llspv.Program, "-r", module, "-o", lifted}, lifted)
		if err != nil {
			return nil, err
		}
		if _, err := corpus.Run(exec.Command("opt-19", "-passes=verify", "-disable-output", lifted)); err != nil {
			return nil, err
		}
		backRow.add(back, peer.Name(), theirs.moduleBytes, ours, theirsBack)
	}
	return slices.DeleteFunc([]row{backRow, vulkanRow}, func(r row) bool { return len(r.ours) == 0 }), nil
}
