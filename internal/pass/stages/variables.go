package stages

import (
	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// maxLocations is far more than any device has.
const maxLocations = 4096

// holders says which variable of an entry point stands for each built-in, and for each component of a location.
type holders struct {
	checked map[*ir.Global]bool
	of      map[place]*ir.Global
}

// place is a built-in, or a component, among the inputs or the outputs.
type place struct {
	space, number uint32
	builtIn       bool
	// component counts on through the four of Index 1, a blend's second source.
	component uint32
}

// checkDeclaration holds a variable that the entry point uses to what Vulkan says of its decorations and its type.
func (s *stage) checkDeclaration(g *ir.Global) {
	if s.holders.checked[g] {
		return
	}
	if s.holders.checked == nil {
		s.holders = holders{map[*ir.Global]bool{}, map[place]*ir.Global{}}
	}
	s.holders.checked[g] = true
	space := s.Space(s.Const(g.Value).Type)
	which, isBuiltIn := abi.DecorationOf(s.Module, g.Attached, spirv.DecorationBuiltIn)
	for _, d := range [...]spirv.Decoration{spirv.DecorationBuiltIn, spirv.DecorationLocation, spirv.DecorationComponent, spirv.DecorationIndex,
		spirv.DecorationInvariant, spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample,
		spirv.DecorationPatch, spirv.DecorationPerVertexKHR, spirv.DecorationPerPrimitiveEXT, spirv.DecorationOffset,
		spirv.DecorationBinding, spirv.DecorationDescriptorSet, spirv.DecorationInputAttachmentIndex} {
		if _, has := abi.DecorationOf(s.Module, g.Attached, d); has && !s.takes(d, space, isBuiltIn) {
			diag.Refuse(g.Pos, "%s cannot have the decoration %s in a %s shader", g.Spelled(), spirv.KindDecoration.NameOf(uint32(d)), s.entry.Entry.Stage)
		}
	}
	switch {
	case isBuiltIn:
		s.checkForm(g.Pos, spirv.BuiltIn(which), g.Type, space)
		s.hold(g, place{space: space, number: which, builtIn: true})
	case space == target.Input || space == target.Output:
		s.checkLocations(g, space)
	}
}

// takes reports whether a variable in that address space can have a decoration that is about the interface.
func (s *stage) takes(d spirv.Decoration, space uint32, isBuiltIn bool) bool {
	inFragment, isInterface := s.model == spirv.ModelFragment, space == target.Input || space == target.Output
	switch d {
	case spirv.DecorationBuiltIn, spirv.DecorationInvariant:
		return isInterface
	case spirv.DecorationLocation, spirv.DecorationComponent:
		return isInterface && !isBuiltIn
	case spirv.DecorationIndex:
		return inFragment && space == target.Output && !isBuiltIn
	case spirv.DecorationFlat, spirv.DecorationNoPerspective, spirv.DecorationCentroid, spirv.DecorationSample:
		return isInterface && (s.model == spirv.ModelGLCompute || inFragment == (space == target.Input))
	case spirv.DecorationPerVertexKHR, spirv.DecorationPerPrimitiveEXT:
		return inFragment && space == target.Input && !isBuiltIn
	case spirv.DecorationOffset:
		return !inFragment && space == target.Output
	case spirv.DecorationBinding, spirv.DecorationDescriptorSet:
		return space == target.Constant || space == target.StorageBuffer || space == target.Uniform
	case spirv.DecorationInputAttachmentIndex:
		return inFragment && space == target.Constant
	}
	return false
}

func (s *stage) hold(g *ir.Global, p place) {
	switch other := s.holders.of[p]; {
	case other == nil:
		s.holders.of[p] = g
	case p.builtIn:
		diag.Refuse(g.Pos, "%s uses both %s and %s for %v, which Vulkan allows once", s.entry.Spelled(), other.Spelled(), g.Spelled(), spirv.BuiltIn(p.number))
	default:
		diag.Fail(g.Pos, "%s and %s overlap at Location %d", other.Spelled(), g.Spelled(), p.number)
	}
}

func (s *stage) checkLocations(g *ir.Global, space uint32) {
	operand := func(d spirv.Decoration) (uint32, bool) { return abi.DecorationOf(s.Module, g.Attached, d) }
	location, isLocated := operand(spirv.DecorationLocation)
	component, hasComponent := operand(spirv.DecorationComponent)
	index, _ := operand(spirv.DecorationIndex)
	t := g.Type
	if _, perVertex := operand(spirv.DecorationPerVertexKHR); perVertex {
		t, _ = s.arrayOf(t) // the vertices share the locations
	}
	switch {
	case !isLocated:
		return // which is an error of its own
	case t == 0:
		diag.Fail(g.Pos, "%s must be an array, with an element for each vertex", g.Spelled())
	case index > 1:
		diag.Fail(g.Pos, "the Index of %s must be 0 or 1", g.Spelled())
	}
	var occupy func(t ir.Type)
	occupy = func(t ir.Type) {
		s.Charge(g.Pos, 1)
		info, scalar := s.Info(t), s.Scalar(t)
		elem, length := s.arrayOf(t)
		words := uint32(max(1, s.Lanes(t))) * ((s.Bits(t) + 31) / 32)
		switch {
		case length > 0:
			for range length {
				occupy(elem)
			}
		case info.Kind == ir.KindStruct && len(info.Fields) > 0 && !hasComponent:
			for _, field := range info.Fields {
				occupy(field)
			}
		case !scalar.IsNumber() || scalar == ir.I8 || scalar == ir.BFloat:
			diag.Refuse(g.Pos, "%s is or holds %s, which cannot pass between stages like this", g.Spelled(), s.TypeName(t))
		case hasComponent && (component > 3 || component+words > 4 || s.Bits(t) == 64 && component%2 != 0):
			diag.Fail(g.Pos, "%s does not fit a location from Component %d on", g.Spelled(), component)
		default:
			diag.Limit(g.Pos, "a Location", uint64(location), maxLocations)
			for i := component; i < component+words; i++ {
				s.hold(g, place{space: space, number: location + i/4, component: 4*index + i%4})
			}
			location += (words + 3) / 4
		}
	}
	occupy(t)
}
