package main

import (
	"fmt"
	"slices"

	"github.com/llspv/llspv"
)

const control = `Package: llspv
Version: %s
Architecture: %s
Maintainer: The llspv authors <maintainers@llspv.invalid>
Installed-Size: %d
Section: devel
Priority: optional
Homepage: https://github.com/llspv/llspv
Description: compiler from LLVM IR to SPIR-V
 llspv turns LLVM IR, as text or bitcode, into SPIR-V for OpenCL and Vulkan.
 It takes the flags of llc and llvm-spirv, and does not need LLVM.
 .
 With /usr/lib/llspv/bin first on the PATH, it stands in for llvm-spirv and spirv-link.
`

// otherNames are links to the command. There is one for each version of clang too, as clang looks for its own version's first.
func otherNames(command string) []file {
	const oldest, newest = 14, 23
	links := []file{{path: "llvm-spirv", target: command}, {path: "spirv-link", target: command}}
	for version := oldest; version <= newest; version++ {
		links = append(links, file{path: fmt.Sprint("llvm-spirv-", version), target: command})
	}
	return links
}

// debianPackage is an ar archive in the format of deb(5). Go and Debian agree on the names amd64 and arm64.
func debianPackage(arch string, program file, documents []file) file {
	contents := slices.Concat(
		under("./usr/bin", []file{program}),
		under("./usr/lib/llspv/bin", otherNames("../../../bin/llspv")),
		under("./usr/share", shellSupport()),
		under("./usr/share/doc/llspv", documents),
		[]file{{path: "./usr/share/doc/llspv/copyright", target: "LICENSE"}})
	kibibytes := 0
	for _, f := range contents {
		kibibytes += len(f.data)/1024 + 1
	}
	archive := []byte("!<arch>\n")
	for _, member := range []file{
		{path: "debian-binary", data: []byte("2.0\n")},
		{path: "control.tar.gz", data: tarred([]file{{path: "./control", data: fmt.Appendf(nil, control, llspv.Version, arch, kibibytes)}})},
		{path: "data.tar.gz", data: tarred(contents)},
	} {
		archive = fmt.Appendf(archive, "%-16s%-12d%-6d%-6d%-8o%-10d`\n", member.path, timestamp.Unix(), 0, 0, 0o100644, len(member.data))
		archive = append(archive, member.data...)
		if len(archive)%2 == 1 {
			archive = append(archive, '\n')
		}
	}
	return file{path: fmt.Sprintf("llspv_%s_%s.deb", llspv.Version, arch), data: archive}
}
