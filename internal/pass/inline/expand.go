package inline

import (
	"slices"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// expander inlines the calls of one function at a time.
type expander struct {
	*planner
	graph    cfg.Graph
	frames   []frame
	replaced ir.Replacements
	tails    []ir.Block // by block: the one that now ends in its terminator
	allocas  []ir.Value
	token    ir.Value // of the Converge before the next instruction

	values, args []ir.Value // for copyBody
	blocks       []ir.Block
}

// frame is a body whose instructions are being put into blocks.
type frame struct {
	blocks []ir.Block // the first is the current one
	insts  []ir.Value // the rest of it
	// The fields below are those of an inlined body. It returns to after, or falls through if that is None.
	call, token ir.Value
	after       ir.Block
	returned    []ir.Value // as a phi's operands
}

func (e *expander) expand(f *ir.Func) {
	e.F, e.replaced, e.allocas = f, ir.Replacements{}, e.allocas[:0]
	e.tails = ir.Zeroed(e.tails, len(f.Blocks))
	e.frames = append(e.frames, frame{blocks: f.Order, insts: f.Blocks[f.Order[0]].Insts})
	f.Order = nil
	e.Start(e.frames[0].blocks[0])
	for len(e.frames) > 0 {
		top := &e.frames[len(e.frames)-1]
		if len(top.insts) > 0 {
			v := top.insts[0]
			top.insts = top.insts[1:]
			e.place(top, v)
			continue
		}
		e.tails[top.blocks[0]] = e.Block()
		top.blocks = top.blocks[1:]
		if len(top.blocks) > 0 {
			top.insts = f.Blocks[top.blocks[0]].Insts
			e.Start(top.blocks[0])
			continue
		}
		e.frames = e.frames[:len(e.frames)-1]
		if top.call != 0 && top.after != cfg.None {
			e.resume(top)
		}
	}
	e.Close()
	f.Prepend(f.Order[0], e.allocas...)
	for _, block := range f.Order {
		for _, phi := range f.Phis(block) {
			if args := f.Operands(phi); f.Insts[phi].Flags&ir.Scaffold == 0 {
				for i := 1; i < len(args); i += 2 {
					args[i] = e.tails[args[i].Block()].Value()
				}
			}
		}
	}
	e.graph.Compute(f)
	e.graph.Tidy(f)
	e.replaced.Apply(f)
}

func (e *expander) inlines(v ir.Value) *ir.Func {
	if callee := e.callee(e.F, &e.F.Insts[v]); callee != nil && e.ofFunc[callee.Index].inlined {
		return callee
	}
	return nil
}

func (e *expander) place(top *frame, v ir.Value) {
	in := &e.F.Insts[v]
	args := e.F.Args(in)
	e.Pos, e.Loc = in.Pos, in.Loc
	switch callee := e.inlines(v); {
	case callee != nil:
		e.enter(v, callee)
	case in.Op == ir.Converge && e.inlines(top.insts[0]) != nil:
		e.token = args[0]
	case top.call == 0:
		e.Keep(v)
	case in.Is(ir.ConvergenceEntry) && top.token != 0:
		e.replaced.Set(v, top.token)
	case in.Is(ir.ConvergenceEntry):
		in.SetIntrinsic(ir.ConvergenceAnchor)
		e.Keep(v)
	case in.Op == ir.Ret && top.after == cfg.None:
		if len(args) > 0 {
			e.replaced.Set(top.call, args[0])
		}
	case in.Op == ir.Ret:
		if len(args) > 0 {
			top.returned = append(top.returned, args[0], e.Block().Value())
		}
		e.Branch(top.after)
	default:
		e.Keep(v)
	}
}

// resume opens the block that an inlined body returns to.
func (e *expander) resume(done *frame) {
	e.Start(done.after)
	if t := e.F.Insts[done.call].Type; t != ir.Void {
		e.replaced.Set(done.call, e.Emit(ir.Inst{Op: ir.Phi, Type: t}, done.returned...))
	}
}

// enter starts on a copy of callee's body. Its entry block continues the open block.
func (e *expander) enter(call ir.Value, callee *ir.Func) {
	f := e.F
	e.values = ir.Zeroed(e.values, len(callee.Insts))
	for i, param := range callee.Params {
		e.values[param] = f.Operands(call)[i+1]
		if attrs := &callee.ParamAttrs[i]; attrs.Has(ir.ByVal) {
			e.values[param] = e.copyArgument(e.values[param], attrs)
		}
	}
	next := frame{blocks: e.copyBody(callee, f.Loc(f.Insts[call].Loc)), call: call, token: e.token, after: cfg.None}
	next.insts, e.token = f.Blocks[next.blocks[0]].Insts, 0
	returns := func(b ir.Block) bool { return f.Insts[f.Terminator(b)].Op == ir.Ret }
	if slices.IndexFunc(next.blocks, returns) != len(next.blocks)-1 {
		next.after = f.NewBlock("")
	}
	e.tails = append(e.tails, make([]ir.Block, len(f.Blocks)-len(e.tails))...)
	e.frames = append(e.frames, next)
}

// copyArgument makes the copy that a byval parameter points to.
func (e *expander) copyArgument(pointer ir.Value, attrs *ir.Attrs) ir.Value {
	variable := ir.Inst{Op: ir.Alloca, Type: e.TypeOf(pointer), Align: max(attrs.Align, e.AlignOf(attrs.Pointee))}
	variable.SetElem(attrs.Pointee)
	own := e.Make(variable, e.Word(1))
	e.allocas = append(e.allocas, own)
	size := e.Int(ir.I64, int64(e.Info(attrs.Pointee).Size))
	in := &e.F.Insts[e.Intrinsic(ir.MemCpy, ir.Void, own, pointer, size, e.Bool(false))]
	in.Align, in.Flags = variable.Align, 0
	in.SetSourceAlign(attrs.Align)
	return own
}

// copyBody copies callee's blocks into the current function, without putting them in its Order.
func (e *expander) copyBody(callee *ir.Func, site ir.Loc) []ir.Block {
	f := e.F
	e.blocks = ir.Zeroed(e.blocks, len(callee.Blocks))
	order := make([]ir.Block, len(callee.Order))
	next := ir.Value(len(f.Insts))
	for i, block := range callee.Order {
		order[i] = f.NewBlock(callee.Blocks[block].Name)
		e.blocks[block] = order[i]
		for _, v := range callee.Blocks[block].Insts {
			e.values[v] = next
			next++
		}
	}
	locations := relocator{Interner: e.Interner, site: site}
	var list []ir.Value
	for i, block := range callee.Order {
		list = list[:0]
		for _, v := range callee.Blocks[block].Insts {
			made := e.copyInst(callee, v, &locations)
			switch in := &f.Insts[made]; {
			case in.Op == ir.Alloca && i == 0 && f.Args(in)[0].IsConst():
				e.allocas = append(e.allocas, made)
			case !in.Op.IsDebug() || in.Loc != 0:
				list = append(list, made)
			}
		}
		f.SetBlock(order[i], list)
	}
	return order
}

func (e *expander) copyInst(callee *ir.Func, v ir.Value, locations *relocator) ir.Value {
	in := callee.Insts[v]
	e.args = append(e.args[:0], callee.Args(&in)...)
	for i, arg := range e.args {
		switch {
		case arg.IsBlock():
			e.args[i] = e.blocks[arg.Block()].Value()
		case arg.IsLocal() && e.values[arg] == 0: // a token or a debug operand from a block that is gone
			e.args[i] = e.Poison(callee.Insts[arg].Type)
		case arg.IsLocal():
			e.args[i] = e.values[arg]
		}
	}
	// Only the phis that resume makes are scaffolding here; they name their predecessors as they are.
	in.Loc, in.Flags = e.F.NewLoc(locations.move(callee.Loc(in.Loc))), in.Flags&^ir.Scaffold
	made := e.F.NewInst(&in, e.args)
	e.F.SetName(made, callee.NameOf(v))
	for _, a := range callee.Attachments(v) {
		// Alias scopes hold within one call, and two copies of the body would share them.
		if a.Kind != "alias.scope" && a.Kind != "noalias" {
			e.F.Attach(made, a)
		}
	}
	return made
}

// relocator gives the debug locations of an inlined body the place of its call.
type relocator struct {
	*ir.Interner
	site  ir.Loc
	moved map[ir.Meta]ir.Meta // from an inlinedAt of the callee; zero maps to the site
}

func (r *relocator) move(loc ir.Loc) ir.Loc {
	if r.site.Scope == 0 || loc.Scope == 0 {
		return r.site
	}
	if r.moved == nil {
		r.moved = map[ir.Meta]ir.Meta{0: r.NewLocation(r.site, true)}
	}
	var chain []ir.Meta
	for at := loc.InlinedAt; r.moved[at] == 0; at = r.LocOf(at).InlinedAt {
		chain, r.moved[at] = append(chain, at), r.moved[0] // so that a cycle ends
	}
	r.Charge(r.Pos, uint64(len(chain)))
	for _, at := range slices.Backward(chain) {
		link := r.LocOf(at)
		link.InlinedAt = r.moved[link.InlinedAt]
		r.moved[at] = r.NewLocation(link, true)
	}
	loc.InlinedAt = r.moved[loc.InlinedAt]
	return loc
}
