// Package debuginfo writes LLVM's debug metadata as SPIR-V debug instructions, and reads them back.
//
// Functions are written in parallel, each goroutine with its own Writer. A function names scopes
// and variables by ids that are reserved for their nodes, and records which nodes it named.
// Afterwards Define walks from those nodes, in source order, and writes every node that they
// reach. Instructions that are nothing but their operands (expressions, sources without text,
// numbers, strings) are interned in the spirv.Module instead.
//
// NonSemantic.Shader.DebugInfo.100 and OpenCL.DebugInfo.100 come from the same walk. They
// number their instructions alike, and differ mainly in whether a number is a constant or a literal.
// NonSemantic.Shader.DebugInfo.200 is the first with a few more operands.
//
// Nothing has verified the metadata, so every reference is checked for its kind where it is
// followed, and one of the wrong kind counts as absent.
package debuginfo

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Info is what the Writers of one module share.
type Info struct {
	m      *ir.Module
	target *target.Target
	// set is Core where there are only lines.
	set   spirv.Set
	units []ir.Meta
	// reserved has, by ir.Module.NodeIndex, the ids of the nodes that functions name, and constants those of small numbers.
	reserved, constants idTable
	bodies              []body // by ir.Func.Index
}

// body is what is left of a function once it is written.
type body struct {
	id         spirv.ID
	subprogram ir.Meta
	isEntry    bool
	named      []ir.Meta // by first use
}

// New settles the form of m's debug information. No function may be added afterwards.
func New(m *ir.Module, t *target.Target) *Info {
	info := &Info{m: m, target: t}
	listed, _ := m.NamedNodes("llvm.dbg.cu")
	for _, unit := range listed {
		if m.Node(unit).Kind == ir.DICompileUnit {
			info.units = append(info.units, unit)
		}
	}
	switch {
	case len(info.units) == 0 || t.Debug == target.DebugLines:
		return info
	case t.Debug == target.DebugOpenCL && t.IsOpenCL():
		info.set = spirv.OpenCLDebugInfo
	case t.Debug == target.DebugNonSemantic200 && t.IsOpenCL():
		info.set = spirv.ShaderDebugInfo200
	case t.Allows(spirv.KHR_non_semantic_info):
		info.set = spirv.ShaderDebugInfo
	default:
		return info
	}
	info.bodies = make([]body, len(m.Funcs))
	return info
}

// HasVariables reports whether the module describes more than lines.
func (info *Info) HasVariables() bool { return info.set != spirv.Core }

// AlwaysHasLong reports whether every device of the target has 64-bit integers.
func (info *Info) AlwaysHasLong() bool { return info.target.IsOpenCL() && info.target.Bits == 64 }

func (info *Info) isOpenCL() bool { return info.set == spirv.OpenCLDebugInfo }

func (info *Info) is200() bool { return info.set == spirv.ShaderDebugInfo200 }

func (info *Info) kindOf(ref ir.Meta) ir.NodeKind { return info.m.Node(ref).Kind }

// isLocalScope reports whether code can lie in the node.
func (info *Info) isLocalScope(ref ir.Meta) bool {
	kind := info.kindOf(ref)
	return kind == ir.DISubprogram || kind == ir.DILexicalBlock || kind == ir.DILexicalBlockFile
}

// list is the tuple in one of n's fields.
func (info *Info) list(n *ir.Node, f ir.Field) *ir.Node { return info.m.Node(n.Ref(f)) }

// Writer writes debug instructions through one spirv.Writer.
type Writer struct {
	*Info
	out *spirv.Writer

	voidType, wordType, undefined spirv.ID
	files                         map[ir.Meta]*file
	expressions                   map[expressionKey]expression
	// recent is a cache in front of expressions.
	recent [64]struct {
		key expressionKey
		expression
	}
	operands []spirv.Word

	// stamps holds, by ir.Module.NodeIndex, the last function that named the node, counted from 1.
	stamps    []uint32
	functions uint32
	current   body
	cursor
}

func (info *Info) NewWriter(out *spirv.Writer) *Writer { return &Writer{Info: info, out: out} }
