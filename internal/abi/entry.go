package abi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// DescribeEntries fills in what the functions' attributes say of them as entry points.
func DescribeEntries(funcs []*ir.Func) {
	for _, f := range funcs {
		if stage, ok := f.Attrs.Text("hlsl.shader"); ok {
			f.Entry.Stage = ir.Stage(cmp.Or(stage, "nameless"))
		}
		if size, ok := f.Attrs.Text("hlsl.numthreads"); ok {
			f.Entry.GroupSize = parseGroupSize(size)
		}
		reconverges, _ := f.Attrs.Text("enable-maximal-reconvergence")
		f.Entry.Reconverges = reconverges == "true"
	}
}

func parseGroupSize(text string) (size [3]uint32) {
	parts := strings.Split(text, ",")
	if len(parts) != len(size) {
		return size
	}
	for i, part := range parts {
		if n, err := strconv.ParseUint(strings.TrimSpace(part), 10, 29); err == nil {
			size[i] = uint32(n)
		}
	}
	return size
}

// GroupSize is a compute shader's workgroup size, which it must have.
func GroupSize(f *ir.Func) [3]uint32 {
	if slices.Contains(f.Entry.GroupSize[:], 0) {
		diag.Fail(f.Pos, `%s needs the attribute "hlsl.numthreads"="x,y,z"`, f.Spelled())
	}
	return f.Entry.GroupSize
}

// ShaderModel is the execution model of an entry point in a module for Vulkan.
func ShaderModel(f *ir.Func) spirv.Word {
	switch f.Entry.Stage {
	case ir.ComputeStage:
		return spirv.ModelGLCompute
	case ir.VertexStage:
		return spirv.ModelVertex
	case ir.PixelStage:
		return spirv.ModelFragment
	case ir.NoStage:
		diag.Refuse(f.Pos, `%s is a kernel in a module for Vulkan, whose entry points need the attribute "hlsl.shader"`, f.Spelled())
	default:
		diag.Refuse(f.Pos, "%s is a %s shader; only compute, vertex and pixel shaders are supported", f.Spelled(), f.Entry.Stage)
	}
	return 0
}

// AddMode asks for an execution mode.
func AddMode(x *ir.Interner, entry *ir.Func, mode spirv.ExecutionMode, operands ...uint32) {
	elements := []ir.Meta{ir.MetaOf(entry.Value), ir.MetaOf(x.Word(uint32(mode)))}
	for _, operand := range operands {
		elements = append(elements, ir.MetaOf(x.Word(operand)))
	}
	x.Named = append(x.Named, ir.NamedMeta{Name: ExecutionModes, Nodes: []ir.Meta{x.NewTuple(elements...)}})
}
