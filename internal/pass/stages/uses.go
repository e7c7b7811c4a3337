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
	t        ir.Type
	// ofGroup is set for a barrier or an atomic of a workgroup's scope.
	ofGroup bool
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
	if ordersGroup(x, in, args) {
		visit(subject{ofGroup: true})
	}
	switch in.Op {
	case ir.LoadBuiltIn:
		visit(subject{op: in.Op, builtIn: in.BuiltIn(), t: in.Type})
	case ir.SPIRV:
		visit(subject{op: in.Op, opcode: in.SPIRV()})
	}
}

func ordersGroup(x *ir.Interner, in *ir.Inst, args []ir.Value) bool {
	if in.Op != ir.SPIRV {
		return in.Order != ir.NotAtomic && in.Scope == spirv.ScopeWorkgroup
	}
	for i, operand := range in.SPIRV().Arguments() {
		if operand.Kind == spirv.KindIdScope && i < len(args) && args[i] == x.Word(spirv.ScopeWorkgroup) {
			return true
		}
	}
	return false
}
