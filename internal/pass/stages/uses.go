package stages

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/spirv"
)

// use is an instruction that not every stage may have.
type use struct {
	subject
	in   *ir.Inst
	args []ir.Value
}

// subject is all that a check may depend on: of the uses with one subject, an entry point's first is checked.
type subject struct {
	variable *ir.Global
	op       ir.Op
	opcode   spirv.Op
	builtIn  spirv.BuiltIn
	// constants are the scopes and semantics of a barrier.
	constants [3]ir.Value
	// floats are a whole function's needs. Their use has no instruction.
	floats ir.FloatNeeds
}

func gatherUses(x *ir.Interner) *callgraph.Gatherer[use, subject] {
	uses := make([][]use, len(x.Funcs))
	lastIn := map[subject]*ir.Func{}
	for i, f := range x.Funcs {
		x.Poll()
		if f.Floats != (ir.FloatNeeds{}) {
			uses[i] = []use{{subject: subject{floats: f.Floats}}}
		}
		for _, in := range f.All {
			args := f.Args(in)
			eachSubject(x, in, args, func(s subject) {
				if lastIn[s] != f {
					lastIn[s], uses[i] = f, append(uses[i], use{s, in, args})
				}
			})
		}
	}
	return callgraph.NewGatherer(x.Module, callgraph.Of(x.Module), uses, func(u use) subject { return u.subject })
}

func eachSubject(x *ir.Interner, in *ir.Inst, args []ir.Value, visit func(subject)) {
	for _, arg := range args {
		if g := x.GlobalOf(arg); g != nil && g.Func == nil {
			visit(subject{variable: g})
		}
	}
	switch in.Op {
	case ir.LoadBuiltIn:
		visit(subject{op: in.Op, builtIn: in.BuiltIn()})
	case ir.SPIRV:
		s := subject{op: in.Op, opcode: in.SPIRV()}
		for i, arg := range args[:min(len(args), len(s.constants))] {
			if arg.IsConst() && takesScopes(in.SPIRV()) {
				s.constants[i] = arg
			}
		}
		visit(s)
	}
}

func takesScopes(op spirv.Op) bool {
	return op == spirv.OpControlBarrier || op == spirv.OpMemoryBarrier
}
