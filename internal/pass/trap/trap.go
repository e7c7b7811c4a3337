// Package trap makes llvm.trap end the work item, where the target has no instruction for that.
//
// A function that can trap gets a second result, which says that it did, and each caller returns at once
// when it sees that. An entry point just returns:
//
//	%x = call i32 @f()    becomes    %both = call {i32, i1} @f()
//	                                 %x = extractvalue %both, 0
//	                                 br (extractvalue %both, 1), label %exit, label %next
//
// The pass takes legal IR and gives legal IR, so that it can wait until a trap has been seen.
package trap

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
)

type pass struct {
	*ir.Builder
	// reporters has, for each function that can trap and is called, the one that says so in its result.
	reporters map[*ir.Func]*ir.Func
}

// Run may add functions.
func Run(b *ir.Builder) {
	var changed []*ir.Func
	p := pass{b, map[*ir.Func]*ir.Func{}}
	uses, traps := callgraph.Uses(b.Module), callgraph.Of(b.Module).Reaching(hasTrap)
	if p.dispatch(uses, traps) {
		uses, traps = callgraph.Uses(b.Module), callgraph.Of(b.Module).Reaching(hasTrap)
	}
	isLibrary := !slices.ContainsFunc(b.Funcs, (*ir.Func).IsEntry)
	for i, f := range b.Funcs {
		if !traps[i] {
			continue
		}
		changed = append(changed, f)
		if isLibrary && f.Linkage == ir.External {
			b.Warn(diag.New(diag.Unsupported, f.Pos, "a trap in %s returns to a caller in another module, and does not end the work item", f.Spelled()).
				WithHint("link the modules as LLVM IR, or pass --spirv-ext=+SPV_KHR_abort"))
		}
		switch {
		case !uses[i].Called:
		case f.Linkage.IsLocal() && !f.IsEntry() && !uses[i].IsAddressed():
			p.reporters[f] = f
		default:
			inner := b.Detach(f)
			p.reporters[f], p.reporters[inner], changed = inner, inner, append(changed, inner)
		}
	}
	for _, f := range changed {
		if p.reporters[f] == f {
			p.addResult(f)
		}
	}
	for _, f := range changed {
		p.rewrite(f)
	}

}

func hasTrap(f *ir.Func) bool {
	for _, in := range f.All {
		if in.Is(ir.Trap) {
			return true
		}
	}
	return false
}

func (p *pass) addResult(f *ir.Func) {
	p.Pos, f.ResultAttrs = f.Pos, ir.Attrs{}
	if f.Result == ir.Void {
		f.Result = ir.I1
	} else {
		f.Result = p.Struct(false, f.Result, ir.I1)
	}
	f.Type = p.Signature(f)
}

func (p *pass) rewrite(f *ir.Func) {
	reports, exit, exits := p.reporters[f] == f, f.NewBlock(""), false
	// ended is whether the last instruction was one that ends its block itself.
	ended := false
	p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
		args := f.Args(in)
		switch {
		case in.Is(ir.Trap):
			return 0 // an unreachable follows
		case in.Op == ir.Unreachable && !ended:
			// A driver would remove the check that leads here, with a call that does not return.
			exits = true
			p.Branch(exit)
			return 0
		case in.Op == ir.Ret && reports:
			p.Return(p.Join(f.Result, append(slices.Clone(args), p.Bool(false))...))
			return 0
		case in.Op == ir.Call && p.reporters[p.FuncOf(args[0])] != nil:
			exits = true
			return p.call(p.reporters[p.FuncOf(args[0])], args[1:], exit)
		}
		ended = in.Op == ir.SPIRV && in.SPIRV().EndsBlock()
		return v
	})
	if !exits {
		return
	}
	p.Loc = 0
	p.Start(exit)
	switch {
	case reports && f.Result == ir.I1:
		p.Return(p.Bool(true))
	case reports:
		p.Return(p.Emit(ir.Inst{Op: ir.Construct, Type: f.Result}, p.Zero(p.Info(f.Result).Fields[0]), p.Bool(true)))
	default:
		p.Return(p.Zero(f.Result))
	}
	p.Close()
}

func (p *pass) call(reporter *ir.Func, args []ir.Value, exit ir.Block) (result ir.Value) {
	trapped := p.Call(reporter, args...)
	if reporter.Result != ir.I1 {
		result, trapped = p.Member(trapped, 0), p.Member(trapped, 1)
	}
	next := p.F.NewBlock("")
	p.BranchIf(trapped, exit, next)
	p.Start(next)
	return result
}
