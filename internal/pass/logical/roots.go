package logical

import (
	"sync"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// root is an object that pointers point into: a global, an alloca, a parameter or a resource.
type root struct {
	tag  uint32
	name string
	pos  diag.Pos
	// space is that of its variable. An image has target.Constant.
	space   uint32
	content ir.Type
	// handle is the type of the handles that name it, if it is no variable.
	handle ir.Type

	global *ir.Global
	// local is an alloca or a parameter of owner, or an instruction of inline SPIR-V that makes a handle.
	local ir.Value
	owner *ir.Func
	// maker is that instruction, and recipe its operands.
	maker  ir.Inst
	recipe []ir.Value
	// A resource has a binding, the number that it gets in its set, and perhaps an image.
	binding *binding
	number  uint32
	image   *abi.Image
	// A member of a constant buffer lies in parent, and a variable that was merged with others in within, base bytes in.
	parent, within *root
	base           int64
	// merged are the variables that lie within it, and members a constant buffer's fields that are no padding.
	merged  []*root
	members []int

	// launchSize is that of local memory that the host sizes, as abi.LaunchSize has it.
	launchSize []uint32
	// stored is what the references in its memory can be.
	stored *node
	// declared is the shape of content, made on demand.
	declared *shape
	usage
	views []view
}

// usage is what the survey learns of a root.
type usage struct {
	touched, read, readOnly, volatile bool
	// givesReferences is set if one is loaded from it, and forged is where a plain number is written over one.
	givesReferences bool
	forged          diag.Pos
	// An aliased root shares its binding with another. An operand is given to inline SPIR-V or to a call.
	aliased, operand bool
	// reach is where the accesses of an image's texels end, and signed whether its sampled type has a sign.
	reach  int64
	signed bool
	// A pinned root's type is seen from outside, so it cannot become flat.
	pinned, flat bool
	// unit is the size of a flat root's words, and atomic the type of its atomics.
	unit   int64
	atomic ir.Type
	// spare is set if its variable has one more word, or else is a struct with one more member.
	spare bool
	// An alloca has escaped if another function accesses it.
	escaped    bool
	inFragment bool
	// Functions add to needs while they are lowered.
	needing sync.Mutex
	needs   []spirv.Capability
}

func (m *module) addRoot(r *root) *root {
	r.tag, r.unit = uint32(len(m.roots)), 4
	if r.pos == 0 {
		r.pos = m.Pos
	}
	m.roots = append(m.roots, r)
	return r
}

// shared reports whether other threads can write to the root.
func (r *root) shared() bool {
	return r.space == target.Local || r.space == target.StorageBuffer || r.space == target.Global
}

// hasAtomics reports whether an atomic of the IR must be one on the root.
func (r *root) hasAtomics() bool { return r.shared() || r.image != nil && !r.readOnly }

func (r *root) private() bool { return r.space == target.Private || r.space == target.Static }

// layout is that of the root's shapes.
func (r *root) layout() layout {
	switch r.space {
	case target.Uniform:
		return uniform
	case target.StorageBuffer, target.PushConstant:
		return explicit
	case target.Input, target.Output:
		return located
	}
	return implicit
}

func (r *root) blockFlags() uint32 {
	if r.readOnly && r.space == target.StorageBuffer {
		return abi.Block | abi.NonWritable
	}
	return abi.Block
}

func (m *module) globalRoot(g *ir.Global) *root {
	if r := m.rootOfGlobal[g]; r != nil {
		return r
	}
	if g.Func != nil {
		diag.Refuse(m.Pos, "the address of the function %s has no form in a shader", g.Spelled())
	}
	r := &root{name: g.Name, pos: g.Pos, space: m.Space(m.Const(g.Value).Type), content: g.Type, global: g}
	switch _, isMember := m.constantMembers[g]; r.space {
	case target.Private, target.Static, target.Global, target.Constant:
		if r.space == target.Global && !g.Constant {
			diag.Refuse(g.Pos, "%s is in address space 1, which has no form in a shader", g.Spelled())
		}
		r.space, r.pinned = target.Static, m.t.Library && !g.Hidden && !g.Linkage.IsLocal() || g.Init == 0
	case target.Input, target.Output:
		r.pinned, r.readOnly = true, r.space == target.Input
	case target.Local:
		for number := range m.Node(g.Attached.Find(abi.LaunchSize)).Elements {
			r.launchSize, r.flat = append(r.launchSize, uint32(m.IntOf(number))), true
		}
	case target.PushConstant:
		r.readOnly = true
	case target.Uniform, target.StorageBuffer:
		r.readOnly = r.space == target.Uniform
		if !isMember && !hasDecoration(m.Module, g, spirv.DecorationBinding) {
			diag.Refuse(g.Pos, "%s has no binding: it is not in !hlsl.cbs, and has no Binding in !spirv.Decorations", g.Spelled())
		}
	default:
		diag.Refuse(g.Pos, "%s is in address space %d, which has no form in a shader", g.Spelled(), r.space)
	}
	m.rootOfGlobal[g] = m.addRoot(r)
	return r
}

func hasDecoration(m *ir.Module, g *ir.Global, d spirv.Decoration) bool {
	_, found := abi.DecorationOf(m, g.Attached, d)
	return found
}

// constantMember says which field of a constant buffer, not counting padding, a global stands for.
type constantMember struct {
	handle  *ir.Global
	ordinal int
}

func constantMembers(m *ir.Module) map[*ir.Global]constantMember {
	members := map[*ir.Global]constantMember{}
	buffers, _ := m.NamedNodes(abi.ConstantBuffers)
	for _, ref := range buffers {
		node := m.Node(ref)
		handle := m.GlobalOf(node.At(0).Const())
		for i := 1; i < node.Len() && handle != nil; i++ {
			if g := m.GlobalOf(node.At(i).Const()); g != nil && m.Space(m.Const(g.Value).Type) == target.Uniform {
				members[g] = constantMember{handle, i - 1}
			}
		}
	}
	return members
}

// holder is the root whose variable has r's bytes.
func (m *module) holder(r *root) *root {
	member, ok := m.constantMembers[r.global]
	if !ok {
		return r
	}
	if r.parent != nil {
		return r.parent
	}
	var handles set
	if stored := m.globalRoot(member.handle).stored; stored != nil {
		handles = stored.handles
	}
	if len(handles) != 1 || m.roots[handles[0]].space != target.Uniform {
		diag.Refuse(r.pos, "%s is in a constant buffer, but no function stores that buffer's one handle in %s",
			r.global.Spelled(), member.handle.Spelled())
	}
	parent := m.roots[handles[0]]
	types, offsets := m.fieldsOf(m.declaredShape(parent).source)
	if parent.members == nil {
		for i, t := range types {
			if !m.IsTarget(t, abi.PaddingType) {
				parent.members = append(parent.members, i)
			}
		}
	}
	if member.ordinal >= len(parent.members) {
		diag.Fail(r.pos, "!hlsl.cbs lists %s after the last member of its buffer", r.global.Spelled())
	}
	field := parent.members[member.ordinal]
	r.parent, r.base, r.content = parent, int64(offsets[field]), types[field]
	return parent
}

func (m *module) declaredShape(r *root) *shape {
	if r.declared != nil {
		return r.declared
	}
	switch {
	case r.image != nil:
		r.declared = m.shapeOf(m.Vector(4, r.image.Sampled), implicit)
	case r.layout().isExplicit():
		r.declared = m.blockShape(r.content, r.layout(), r.blockFlags())
		r.flat = r.flat || !r.declared.opaque && (r.declared.misaligned || r.space == target.Uniform && !m.isStandardUniform(r.declared))
	case m.isBoolInput(r):
		size := int64(m.Info(r.content).Size)
		r.declared = &shape{t: ir.I1, size: size, widths: size, grain: size}
	case r.layout() == located && !hasDecoration(m.Module, r.global, spirv.DecorationBuiltIn):
		r.declared = m.shapeOf(r.content, located)
		m.asWord(r.declared.size)
	default:
		r.declared = m.shapeOf(r.content, implicit)
		m.asWord(r.declared.size)
	}
	r.pinned = r.pinned || r.declared.opaque
	return r.declared
}

// isBoolInput is true of the built-ins that SPIR-V has as bools, whatever integer the IR has for them.
func (m *module) isBoolInput(r *root) bool {
	if r.space != target.Input || m.Kind(r.content) != ir.KindInt || !ir.StandardWidth(uint32(8*m.Info(r.content).Size)) {
		return false
	}
	which, ok := abi.DecorationOf(m.Module, r.global.Attached, spirv.DecorationBuiltIn)
	return ok && (which == uint32(spirv.BuiltInFrontFacing) || which == uint32(spirv.BuiltInHelperInvocation) ||
		which == uint32(spirv.BuiltInFullyCoveredEXT))
}
