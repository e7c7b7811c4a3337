package emit

import (
	"github.com/llspv/llspv/internal/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// source writes OpSource and OpSourceExtension.
func (e *emitter) source() {
	first := func(name string) *ir.Node {
		nodes, _ := e.NamedNodes(name)
		if len(nodes) == 0 {
			return nil
		}
		return e.Node(nodes[0])
	}
	extensions, _ := e.NamedNodes("opencl.used.extensions")
	for _, list := range extensions {
		for name := range e.Node(list).Elements {
			e.w.Emit(spirv.OpSourceExtension, spirv.AppendString(nil, e.Text(name))...)
		}
	}
	language, version := uint64(spirv.LanguageOpenCLCPP), uint64(100000)
	number := func(n *ir.Node) uint64 { return (e.IntOf(n.At(0))*100 + e.IntOf(n.At(1))) * 1000 }
	if n := first("spirv.Source"); n != nil {
		language, version = e.IntOf(n.At(0)), e.IntOf(n.At(1))
	} else if n := first("opencl.cxx.version"); n != nil {
		language, version = spirv.LanguageCPPforOpenCL, number(n)
	} else if n := first("opencl.ocl.version"); n != nil {
		language, version = spirv.LanguageOpenCLC, number(n)
	} else if e.t.Shader {
		language, version = spirv.LanguageUnknown, 0
	}
	e.w.Emit(spirv.OpSource, spirv.AppendLiteral(spirv.AppendLiteral(nil, uint32(language)), uint32(version))...)
}

func (e *emitter) mode(id spirv.ID, mode spirv.ExecutionMode, operands ...uint32) {
	words := []spirv.Word{id, spirv.Word(mode)}
	for _, operand := range operands {
		words = spirv.AppendLiteral(words, operand)
	}
	e.w.Emit(spirv.OpExecutionMode, words...)
}

func (e *emitter) executionModes(entries []entry) {
	listed := e.listedModes()
	_, contracts := e.NamedNodes("opencl.enable.FP_CONTRACT")
	for _, entry := range entries {
		e.Pos = entry.f.Pos
		written := map[spirv.ExecutionMode]bool{}
		for _, n := range listed[entry.f] {
			written[spirv.ExecutionMode(e.IntOf(n.At(1)))] = true
			e.listedMode(entry.id, n)
		}
		mode := func(mode spirv.ExecutionMode, operands ...uint32) {
			if !written[mode] {
				e.mode(entry.id, mode, operands...)
			}
		}
		if e.t.Shader {
			e.shaderModes(entry.f, mode)
			continue
		}
		e.kernelModes(entry.f, mode)
		if c := e.t.Contract; c == target.ContractOff || c == target.ContractByFlag && entry.unfused ||
			c == target.ContractNever && !contracts && len(listed) == 0 {
			mode(spirv.ModeContractionOff)
		}
	}
}

// listedModes are the nodes of !spirv.ExecutionMode, by function.
func (e *emitter) listedModes() map[*ir.Func][]*ir.Node {
	listed := map[*ir.Func][]*ir.Node{}
	for _, named := range e.Named {
		for _, ref := range named.Nodes {
			if n := e.Node(ref); named.Name == "spirv.ExecutionMode" && n.Len() >= 2 {
				f := e.FuncOf(e.Base(n.At(0).Const()))
				listed[f] = append(listed[f], n)
			}
		}
	}
	return listed
}

func (e *emitter) listedMode(id spirv.ID, n *ir.Node) {
	mode := uint32(e.IntOf(n.At(1)))
	info := spirv.KindExecutionMode.Enumerant(mode)
	if info == nil || len(info.Parameters) != n.Len()-2 {
		diag.Fail(n.Pos, "this is no execution mode with its operands")
	}
	var operands []uint32
	for i := 2; i < n.Len(); i++ {
		operands = append(operands, uint32(e.IntOf(n.At(i))))
	}
	e.mode(id, spirv.ExecutionMode(mode), operands...)
}

func (e *emitter) kernelModes(f *ir.Func, mode func(spirv.ExecutionMode, ...uint32)) {
	for _, a := range f.Attached {
		n := e.Node(a.Node)
		at := func(i int) uint32 { return max(1, uint32(e.IntOf(n.At(i)))) }
		switch a.Kind {
		case "reqd_work_group_size":
			mode(spirv.ModeLocalSize, at(0), at(1), at(2))
		case "work_group_size_hint":
			mode(spirv.ModeLocalSizeHint, at(0), at(1), at(2))
		case "intel_reqd_sub_group_size", "reqd_sub_group_size":
			mode(spirv.ModeSubgroupSize, at(0))
		case "vec_type_hint":
			if example := n.At(0).Const(); example != 0 {
				t := e.Const(example).Type
				for code, scalar := range [...]ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double} {
					if scalar == e.Scalar(t) {
						mode(spirv.ModeVecTypeHint, uint32(e.Lanes(t)<<16|code))
					}
				}
			}
		}
	}
}
