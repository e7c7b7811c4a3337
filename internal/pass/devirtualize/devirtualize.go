// Package devirtualize does without pointers to functions.
//
// Each function whose address is taken gets a number, which stands for the address in code and in initializers. The
// indirect calls of one type share a dispatcher: a function that switches on the number, and calls those of that type.
//
//	%r = call i32 %p(i32 %x)    →    %r = call i32 @dispatch(i32 <the low bits of %p>, i32 %x)
//
// That is right where all callees are in the module. So a library is left alone, as is a module that takes no address.
package devirtualize

import (
	"hash/fnv"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/ir/callgraph"
	"github.com/llspv/llspv/internal/target"
)

type pass struct {
	*ir.Builder
	t       *target.Target
	numbers map[*ir.Func]uint32
	taken   map[uint32]bool
	// named has the functions that a builtin, such as enqueue_kernel, takes by name.
	named     map[*ir.Func]bool
	constants map[ir.Value]ir.Value
}

// Run needs all bodies, with their constant expressions expanded.
// structors are called by code that is not there yet.
func Run(b *ir.Builder, t *target.Target, isBuiltin func(*ir.Func) bool, structors []*ir.Func) {
	if !slices.ContainsFunc(b.Funcs, (*ir.Func).IsEntry) {
		return
	}
	p := pass{b, t, map[*ir.Func]uint32{}, map[uint32]bool{0: true}, map[*ir.Func]bool{}, map[ir.Value]ir.Value{}}
	for _, f := range b.Funcs {
		p.findNamed(f, isBuiltin)
	}
	for _, g := range b.Globals {
		if g.Init != 0 && !g.Alias {
			b.Pos = g.Pos
			g.Init = p.numbered(g.Init)
		}
	}
	var callers []*ir.Func
	for _, f := range b.Funcs {
		b.Poll()
		if p.numberAddresses(f) {
			callers = append(callers, f)
		}
	}
	if len(p.numbers) > 0 {
		p.dispatch(callers)
		p.dropUncalled(structors)
	}
}

func (p *pass) findNamed(f *ir.Func, isBuiltin func(*ir.Func) bool) {
	for _, in := range f.All {
		if in.Op != ir.Call || p.FuncOf(f.Args(in)[0]) == nil || !isBuiltin(p.FuncOf(f.Args(in)[0])) {
			continue
		}
		for _, arg := range f.Args(in)[1:] {
			for arg.IsLocal() && (f.Insts[arg].Op == ir.AddrSpaceCast || f.Insts[arg].Op == ir.Bitcast) {
				arg = f.Operands(arg)[0]
			}
			if named := p.FuncOf(arg); named != nil {
				p.named[named] = true
			}
		}
	}
}

// numberOf is zero unless v is the address of a function, under any casts.
//
// The number is a hash of the name, so that one from another module is not taken for one of ours. It has 31 bits, which
// survive the cast to a generic pointer, and is aligned, as C++ keeps a flag in the lowest bit of a pointer to a method.
func (p *pass) numberOf(v ir.Value) uint32 {
	const alignment, mask = 16, 1<<31 - 16
	f := p.FuncOf(p.Base(v))
	if f == nil || f.Index < 0 || f.Intrinsic != 0 || p.named[f] || abi.IsBlockFunction(f.Name) && p.t.IsOpenCL() {
		return 0
	}
	if p.numbers[f] == 0 {
		hash := fnv.New32a()
		io.WriteString(hash, f.Name)
		if f.Name == "" {
			io.WriteString(hash, strconv.Itoa(f.Index))
		}
		number := hash.Sum32() & mask
		for p.taken[number] {
			number = (number + alignment) & mask
		}
		p.numbers[f], p.taken[number] = number, true
	}
	return p.numbers[f]
}

// numbered is a constant with numbers in the place of the addresses in it.
func (p *pass) numbered(v ir.Value) ir.Value {
	c := p.Const(v)
	if c.Holds&ir.HoldsGlobal == 0 {
		return v
	}
	if number := p.numberOf(v); number != 0 {
		return p.Expr(ir.Expr{Op: ir.IntToPtr}, c.Type, p.Int(p.SizeType(), int64(number)))
	}
	if c.Kind == ir.ConstGlobal {
		return v
	}
	if p.constants[v] == 0 {
		elems := make([]ir.Value, len(c.Elems))
		for i, elem := range c.Elems {
			elems[i] = elem
			if elem.IsConst() {
				elems[i] = p.numbered(elem)
			}
		}
		if c.Kind == ir.ConstAggregate {
			p.constants[v] = p.Aggregate(c.Type, elems)
		} else {
			p.constants[v] = p.Expr(c.Expr, c.Type, elems...)
		}
	}
	return p.constants[v]
}

func (p *pass) isIndirectCall(f *ir.Func, in *ir.Inst) bool {
	if in.Op != ir.Call {
		return false
	}
	callee := f.Args(in)[0]
	return !callee.IsConst() || p.Const(callee).Kind != ir.ConstAsm && p.FuncOf(callee) == nil
}

// numberAddresses replaces the addresses in f's code, and reports whether f has an indirect call.
func (p *pass) numberAddresses(f *ir.Func) (callsIndirectly bool) {
	var prologue []ir.Value
	var made map[ir.Value]ir.Value
	for v, in := range f.All {
		callsIndirectly = callsIndirectly || p.isIndirectCall(f, in)
		for i, arg := range f.Args(in) {
			if p.FuncOf(arg) == nil || in.Op.IsDebug() || in.Op == ir.Call && i == 0 || p.numberOf(arg) == 0 {
				continue
			}
			number := p.Int(p.SizeType(), int64(p.numberOf(arg)))
			if in.Op == ir.AddrSpaceCast {
				f.Insts[v].Op, f.Operands(v)[0] = ir.IntToPtr, number
				continue
			}
			if made == nil {
				made = map[ir.Value]ir.Value{}
			}
			if made[arg] == 0 {
				p.F, p.Pos, p.Loc = f, in.Pos, 0
				made[arg] = p.Make(ir.Inst{Op: ir.IntToPtr, Type: p.Const(arg).Type}, number)
				prologue = append(prologue, made[arg])
			}
			f.Operands(v)[i] = made[arg]
		}
	}
	if prologue != nil {
		f.Prepend(f.Order[0], prologue...)
	}
	return callsIndirectly
}

func (p *pass) dispatch(callers []*ir.Func) {
	callees := map[ir.Type][]*ir.Func{}
	for _, f := range p.Funcs {
		if p.numbers[f] != 0 {
			t := f.Type
			if p.Info(t).Variadic {
				t = p.Signature(f) // Its extra arguments are in a buffer by now.
			}
			callees[t] = append(callees[t], f)
		}
	}
	dispatchers := map[ir.Type]*ir.Func{}
	for _, f := range callers {
		for _, in := range f.All {
			if p.isIndirectCall(f, in) && dispatchers[in.Elem()] == nil {
				p.Pos = in.Pos
				dispatchers[in.Elem()] = p.dispatcher(len(dispatchers), in.Elem(), callees[in.Elem()])
			}
		}
		p.Rewrite(f, func(v ir.Value, in *ir.Inst) ir.Value {
			if !p.isIndirectCall(f, in) {
				return v
			}
			dispatcher, args := dispatchers[in.Elem()], slices.Clone(f.Args(in))
			args[0] = p.Fit(p.ToBits(args[0]), ir.I32)
			return p.Call(dispatcher, args...)
		})
	}
}

// dispatcher ends the work item for a number that it does not know.
func (p *pass) dispatcher(serial int, t ir.Type, callees []*ir.Func) *ir.Func {
	params := append([]ir.Type{ir.I32}, p.Info(t).Fields...)
	f := p.NewInternal(abi.DispatcherPrefix+strconv.Itoa(serial), p.FuncType(p.Info(t).Elem, params, false))
	p.Define(f, func() ir.Value {
		unknown := f.NewBlock("")
		operands := []ir.Value{f.Params[0], unknown.Value()}
		for _, callee := range callees {
			operands = append(operands, p.Word(p.numbers[callee]), f.NewBlock("").Value())
		}
		p.Emit(ir.Inst{Op: ir.Switch, Type: ir.Void}, operands...)
		for i, callee := range callees {
			p.Start(operands[3+2*i].Block())
			call := ir.Inst{Op: ir.Call, Type: f.Result}
			call.SetElem(t)
			p.Return(p.Emit(call, append([]ir.Value{callee.Value}, f.Params[1:]...)...))
		}
		p.Start(unknown)
		p.Intrinsic(ir.Trap, ir.Void)
		if f.Result == ir.Void {
			return 0
		}
		return p.Poison(f.Result)
	})
	return f
}

// dropUncalled removes the local functions that were needed only for their address, and what only those call.
// Rust's panics leave many: they format their message through pointers, with functions that the module lacks.
func (p *pass) dropUncalled(structors []*ir.Func) {
	graph := callgraph.Of(p.Module)
	spread := func(roots []*ir.Func) []bool {
		reached := make([]bool, len(p.Funcs))
		for _, root := range roots {
			graph.Walk(root, func(f *ir.Func) bool {
				isNew := !reached[f.Index]
				reached[f.Index] = true
				return isNew
			})
		}
		return reached
	}
	doubtful := spread(slices.Collect(maps.Keys(p.numbers)))
	roots := slices.Clone(structors)
	for _, f := range p.Funcs {
		if !doubtful[f.Index] || !f.Linkage.IsLocal() || f.IsEntry() || p.named[f] || abi.IsBlockFunction(f.Name) && p.t.IsOpenCL() {
			roots = append(roots, f)
		}
	}
	for _, g := range p.Globals {
		if f := p.FuncOf(p.Base(g.Value)); f != nil && f.Index >= 0 {
			roots = append(roots, f) // by an alias
		}
	}
	for i, needed := range spread(roots) {
		if !needed {
			p.Funcs[i].Undefine()
		}
	}
}
