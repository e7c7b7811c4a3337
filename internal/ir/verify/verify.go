// Package verify checks that IR is valid: its types, its blocks, and that definitions dominate uses.
// Later packages rely on what it checks.
package verify

import (
	"slices"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/cfg"
)

// Verifier checks one function at a time, and raises the first error that it finds.
type Verifier struct {
	*ir.Interner
	// Typed is set once pointers have pointees, in which they may differ: emit casts where they do.
	Typed bool
	// Graph is that of the last function checked.
	Graph cfg.Graph

	f         *ir.Func
	checkedAt diag.Pos
	places    []place
	edges     []int32    // by block: edges to the phi's block that it has not named yet
	carried   []ir.Value // by block: what the phi takes from it
	checked   map[ir.Value]bool
	cases     []ir.Value
	fitting   intrinsicCall
	plain     ir.Inst // the instruction at hand, without its pointee
}

// place is where a value is defined. Parameters are at 1, instructions from 2; zero is nowhere.
type place struct {
	block ir.Block
	index uint32
}

func New(x *ir.Interner) *Verifier { return &Verifier{Interner: x} }

// Reset forgets the module, and keeps the Interner and the tables' memory.
func (v *Verifier) Reset() {
	*v = Verifier{Interner: v.Interner, Graph: v.Graph, places: v.places, edges: v.edges, carried: v.carried}
}

func (v *Verifier) fail(format string, args ...any) { diag.Fail(v.checkedAt, format, args...) }

// Heads checks the variables, the aliases and the functions' heads.
func (v *Verifier) Heads(globals []*ir.Global, funcs []*ir.Func) {
	v.f = new(ir.Func)
	isDefined := make(map[string]bool, len(globals)+len(funcs))
	declare := func(g *ir.Global) {
		v.checkedAt = g.Pos
		// Linking leaves a builtin one declaration for each type that it has in the inputs.
		if other, taken := isDefined[g.Name]; taken && g.Name != "" && (other || g.IsDefinition()) {
			v.fail("%s is defined twice", g.Spelled())
		}
		isDefined[g.Name] = g.IsDefinition()
	}
	for _, g := range globals {
		declare(g)
		v.global(g)
	}
	for _, f := range funcs {
		declare(f.Global)
		v.head(f)
	}
}

func (v *Verifier) global(g *ir.Global) {
	if g.Alias {
		if v.Const(g.Init).Type != v.Const(g.Value).Type {
			v.fail("the alias %s and its aliasee differ in type", g.Spelled())
		}
		v.aliasee(g, g.Init, 0)
	} else if !v.Kind(g.Type).IsData() || g.Init != 0 && !v.sized(g.Type) {
		v.fail("%s cannot hold a %s", g.Spelled(), v.TypeName(g.Type))
	} else if g.Init != 0 && v.Const(g.Init).Type != g.Type {
		v.fail("the initializer of %s has the wrong type", g.Spelled())
	} else if g.Init == 0 && g.Linkage != ir.External && g.Linkage != ir.ExternWeak {
		v.fail("%s needs an initializer", g.Spelled())
	}
	if g.Init != 0 {
		v.constant(g.Init)
	}
}

// aliasee checks that following c, an address with offsets and casts, ends at a variable or a function.
func (v *Verifier) aliasee(alias *ir.Global, c ir.Value, depth int) {
	switch info := v.Const(c); {
	case depth > ir.MaxDepth:
		v.fail("the alias %s leads to itself, or through more than %d others", alias.Spelled(), ir.MaxDepth)
	case info.Kind == ir.ConstExpr && !slices.ContainsFunc(info.Elems[1:], v.holdsGlobal):
		v.aliasee(alias, info.Elems[0], depth+1)
	case info.Kind != ir.ConstGlobal:
		v.fail("the alias %s is not an address in a global", alias.Spelled())
	case info.Global.Alias:
		v.aliasee(alias, info.Global.Init, depth+1)
	}
}

func (v *Verifier) holdsGlobal(c ir.Value) bool {
	return c.IsConst() && v.Const(c).Holds&ir.HoldsGlobal != 0
}
func (v *Verifier) sized(t ir.Type) bool { return t.IsNumber() || v.Info(t).Traits&ir.Unsized == 0 }

func (v *Verifier) head(f *ir.Func) {
	if !f.Defined && f.Linkage != ir.External && f.Linkage != ir.ExternWeak {
		v.fail("%s needs a body, as its linkage is %s", f.Spelled(), ir.LinkageNames[f.Linkage])
	}
	if f.Defined && f.Intrinsic != 0 {
		v.fail("the intrinsic %s cannot be defined", f.Spelled())
	}
	if f.IsEntry() && (f.Result != ir.Void || f.Variadic) {
		v.fail("the entry point %s must return void and have fixed parameters", f.Spelled())
	}
	for i, param := range f.Params {
		if attrs := &f.ParamAttrs[i]; attrs.Has(ir.Typed) && (v.Kind(f.Insts[param].Type) != ir.KindPointer || !v.sized(attrs.Pointee)) {
			v.fail("parameter %d of %s must be a pointer to a type with a size", i+1, f.Spelled())
		}
	}
}

// Func checks a function's body. A debug record may name a value that does not dominate it, and loses that value.
func (v *Verifier) Func(f *ir.Func) {
	v.f = f
	v.locate()
	v.Graph.Compute(f)
	if entry := f.Order[0]; len(v.Graph.Preds(entry)) > 0 {
		v.checkedAt = f.Insts[f.Terminator(v.Graph.Preds(entry)[0])].Pos
		v.fail("the entry block cannot be branched to")
	}
	v.edges, v.carried = ir.Zeroed(v.edges, len(f.Blocks)), ir.Zeroed(v.carried, len(f.Blocks))
	for _, b := range f.Order {
		for i, value := range f.Blocks[b].Insts {
			in := &f.Insts[value]
			args := f.Args(in)
			v.checkedAt = in.Pos
			if in.Op == ir.Phi {
				v.phi(b, in, args)
			} else if here := (place{b, uint32(i) + 2}); !in.Op.IsDebug() {
				v.operands(here, in, args)
				v.instruction(in, args)
			} else if args[0].IsLocal() && !v.dominates(v.places[args[0]], here) {
				args[0] = v.Poison(ir.I32)
			}
		}
	}
}

// locate notes where each value is defined, and checks the shape of the blocks.
func (v *Verifier) locate() {
	f := v.f
	v.places = ir.Zeroed(v.places, len(f.Insts))
	for _, param := range f.Params {
		v.places[param] = place{f.Order[0], 1}
	}
	for _, b := range f.Order {
		list, inPhis := f.Blocks[b].Insts, true
		for i, value := range list {
			in := &f.Insts[value]
			v.checkedAt = in.Pos
			if in.Op.IsTerminator() != (i == len(list)-1) {
				v.fail("a block must have one terminator, at its end")
			}
			if in.Op == ir.Phi && !inPhis {
				v.fail("a phi must come before the other instructions of its block")
			}
			v.places[value], inPhis = place{b, uint32(i) + 2}, inPhis && in.Op == ir.Phi
		}
	}
}

func (v *Verifier) dominates(def, use place) bool {
	if def.block == use.block {
		return def.index < use.index && def.index != 0
	}
	return def.index != 0 && v.Graph.Reachable(def.block) && v.Graph.Dominates(def.block, use.block)
}

func (v *Verifier) operands(use place, in *ir.Inst, args []ir.Value) {
	places := v.places
	for _, arg := range args {
		if int(arg) < len(places) && places[arg].block == use.block && places[arg].index-1 < use.index-1 {
			continue
		}
		if arg.IsConst() {
			if v.Const(arg).Holds&ir.HoldsExpr != 0 {
				v.constant(arg)
			}
		} else if arg.IsLocal() && !v.dominates(v.places[arg], use) && v.Graph.Reachable(use.block) && in.Op != ir.Converge {
			v.fail("%s is not defined on every path to this use", v.spelled(arg))
		}
	}
}

func (v *Verifier) spelled(value ir.Value) string {
	if name := v.f.NameOf(value); name != "" {
		return "%" + name
	}
	return "an operand"
}

func (v *Verifier) phi(b ir.Block, in *ir.Inst, args []ir.Value) {
	preds := v.Graph.Preds(b)
	if !v.sized(in.Type) {
		v.fail("a phi cannot be of type %s", v.TypeName(in.Type))
	}
	if len(args) != 2*len(preds) {
		v.fail("this phi has %d entries, and its block %d incoming edges", len(args)/2, len(preds))
	}
	for _, pred := range preds {
		v.edges[pred]++
		v.carried[pred] = 0
	}
	for i := 0; i < len(args); i += 2 {
		value, from := args[i], args[i+1].Block()
		v.edges[from]--
		if v.edges[from] < 0 {
			v.fail("the entries of this phi do not match the edges into its block")
		}
		if v.carried[from] != 0 && v.carried[from] != value {
			v.fail("this phi takes two values from one block")
		}
		v.carried[from] = value
		v.expect(value, in.Type)
		v.operands(place{from, ^uint32(0)}, in, args[i:i+1])
	}
}

// constant checks the expressions in c. The readers have checked the types of aggregates' members.
func (v *Verifier) constant(c ir.Value) {
	info := v.Const(c)
	if info.Holds&ir.HoldsExpr == 0 || v.checked[c] {
		return
	}
	for _, elem := range info.Elems {
		if elem.IsConst() {
			v.constant(elem)
		}
	}
	if info.Kind == ir.ConstExpr {
		in := info.Expr.Inst(info.Type)
		v.instruction(&in, info.Elems)
	}
	if v.checked == nil {
		v.checked = map[ir.Value]bool{}
	}
	v.checked[c] = true
}
