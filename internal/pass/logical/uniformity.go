package logical

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// The source marks the indices of descriptors that differ between threads, but not a choice between handles,
// and an optimizer turns the one into the other. So what is not known to be the same for all threads is non-uniform.

// varies reports whether a value that the function had at the start may differ between threads.
func (m *module) varies(v ir.Value) bool { return m.varying != nil && v.IsLocal() && m.varying[v] }

func (m *module) findVarying() {
	f := m.source
	m.markVarying(true)
	var graph cfg.Graph
	graph.Compute(f)
	inStep := true
	graph.Components(graph.Order, graph.Reachable, func(cycle []ir.Block) {
		inStep = inStep && !slices.ContainsFunc(cycle, func(b ir.Block) bool { return m.varying[f.Terminator(b)] })
	})
	if !inStep {
		m.markVarying(false)
	}
}

// markVarying takes each phi to vary, but for the counters of loops if all threads go round those in step.
func (m *module) markVarying(inStep bool) {
	f := m.source
	// What has not been reached yet counts as varying, as parameters do.
	m.varying = slices.Repeat([]bool{true}, len(f.Insts))
	for v, in := range f.All {
		args := f.Args(in)
		switch {
		case in.Op == ir.Phi:
			m.varying[v] = !inStep || !m.isCounter(v, args)
		case in.Op == ir.LoadBuiltIn:
			which := in.BuiltIn()
			m.varying[v] = which != spirv.BuiltInWorkgroupId && which != spirv.BuiltInNumWorkgroups && which != spirv.BuiltInWorkgroupSize
		case in.Op == ir.Load && (in.Order != ir.NotAtomic || !m.isCommon(m.Space(m.TypeOf(args[0])))):
		case in.Op == ir.Call || in.Op.IsAlwaysAtomic() || in.Is(ir.NonUniformIndex) || in.Op == ir.SPIRV && in.HasEffect():
		default:
			// Up to LLVM 21 an operand of type i1 says whether a handle's index is non-uniform.
			marked := (in.Is(ir.HandleFromBinding) || in.Is(ir.HandleFromImplicitBinding)) && len(args) > 4 && args[4] == m.Bool(true)
			m.varying[v] = marked || slices.ContainsFunc(args, m.varies)
		}
	}
}

// isCommon reports whether all threads read the same at one address of the space.
func (m *module) isCommon(space uint32) bool {
	return space == target.Uniform || space == target.PushConstant || space == target.StorageBuffer || space == target.Local
}

// isCounter reports whether a phi starts at a uniform value, and takes uniform steps from there.
func (m *module) isCounter(phi ir.Value, args []ir.Value) bool {
	steps := func(next ir.Value) bool {
		if !next.IsLocal() || !m.source.Insts[next].Op.IsIntBinary() && m.Def(next, ir.GEP) == nil {
			return false
		}
		operands := m.source.Operands(next)
		return operands[0] == phi && !slices.ContainsFunc(operands[1:], m.varies)
	}
	return len(args) == 4 && (!m.varies(args[0]) && steps(args[2]) || !m.varies(args[2]) && steps(args[0]))
}
