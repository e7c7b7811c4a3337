package emit

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// source writes OpSource and OpSourceExtension.
func (e *emitter) source() {
	written := map[string]bool{}
	for _, named := range e.Named {
		if named.Name != "opencl.used.extensions" && named.Name != "spirv.SourceExtension" {
			continue
		}
		for _, list := range named.Nodes {
			for ref := range e.Node(list).Elements {
				if name := e.Text(ref); name != "" && !written[name] {
					written[name] = true
					e.w.Emit(spirv.OpSourceExtension, spirv.AppendString(nil, name)...)
				}
			}
		}
	}
	e.debugger().WriteSource(e.language())
}

func (e *emitter) language() (language, version uint32) {
	first := func(name string) ir.Meta {
		if nodes, _ := e.NamedNodes(name); len(nodes) > 0 {
			return nodes[0]
		}
		return 0
	}
	number := func(n ir.Meta) uint32 { return (e.numberAt(n, 0)*100 + e.numberAt(n, 1)) * 1000 }
	if n := first("spirv.Source"); n != 0 && spirv.KindSourceLanguage.Enumerant(e.numberAt(n, 0)) != nil {
		return e.numberAt(n, 0), e.numberAt(n, 1)
	}
	if n := first("opencl.cxx.version"); n != 0 {
		return spirv.LanguageCPPforOpenCL, number(n)
	}
	// HIP says 0.0. A driver would take that for a version before 2.0, and leave out the builtins on generic pointers.
	versions, _ := e.NamedNodes("opencl.ocl.version")
	for _, n := range versions {
		if number(n) != 0 {
			return spirv.LanguageOpenCLC, number(n)
		}
	}
	if e.t.IsVulkan() {
		return spirv.LanguageUnknown, 0
	}
	return spirv.LanguageOpenCLCPP, 100000
}
