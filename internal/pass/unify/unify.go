// Package unify finds the pointers of a module that must have one type, because they meet in a phi,
// a comparison, a call or a variable. A pass that changes the type of one changes its whole class.
package unify

import (
	"github.com/llspv/llspv/internal/base/unionfind"
	"github.com/llspv/llspv/internal/ir"
)

// Class is a set of pointers.
type Class int32

// None is the class of null, undef, and all that is no pointer. It is never joined with another.
const None Class = 0

// Classes is a union-find over a module's values. Constant expressions must have been expanded.
type Classes struct {
	*ir.Interner
	sets     unionfind.Sets[Class]
	first    []Class // by function: its result, which its values follow
	ofGlobal map[ir.Value]Class
	slots    map[Class]Class // by alloca: what it holds, if only loads and stores of it as a whole use it
	options  Options
}

type Options struct {
	// Memory joins all pointers that pass through memory, aggregates, vectors or integers.
	Memory bool
	// Casts joins the two sides of an addrspacecast.
	Casts bool
	// Counts picks the types that have classes, in place of the pointers. It does not go with Memory.
	Counts func(ir.Type) bool
	// Builtin reports the functions whose callers need not agree on types.
	Builtin func(*ir.Func) bool
}

const memory Class = 1

func Analyze(x *ir.Interner, options Options) *Classes {
	c := &Classes{Interner: x, ofGlobal: map[ir.Value]Class{}, slots: map[Class]Class{}, options: options}
	count := memory + 1
	for _, f := range x.Funcs {
		c.first = append(c.first, count)
		count += Class(len(f.Insts))
	}
	c.sets = unionfind.New[Class](int(count))
	for _, f := range x.Funcs {
		x.Poll()
		c.findSlots(f)
		for v, in := range f.All {
			c.connect(f, v, in, f.Args(in))
		}
	}
	return c
}

// Count is above every class.
func (c *Classes) Count() int { return len(c.sets) }

func (c *Classes) Join(a, b Class) {
	if a != None && b != None {
		a, b = c.sets.Find(a), c.sets.Find(b)
		c.sets.Merge(min(a, b), max(a, b))
	}
}

// Settle comes after the last Join. Several goroutines can then ask for the classes of values, and of globals that were asked for before.
func (c *Classes) Settle() { c.sets.Flatten() }

func (c *Classes) Memory() Class { return c.sets.Find(memory) }

// Of is the class of an operand of f, or of a global.
func (c *Classes) Of(f *ir.Func, v ir.Value) Class {
	switch {
	case v.IsLocal():
		return c.ofType(f.Insts[v].Type, c.first[f.Index]+Class(v))
	case c.GlobalOf(v) == nil:
		return None
	case c.ofGlobal[v] == None:
		c.ofGlobal[v] = c.sets.Add()
	}
	return c.ofType(c.Const(v).Type, c.ofGlobal[v])
}

func (c *Classes) Result(f *ir.Func) Class { return c.ofType(f.Result, c.first[f.Index]) }

// ofType is n's class if t is a pointer that counts. With Memory, only those in address space 0 do.
func (c *Classes) ofType(t ir.Type, n Class) Class {
	switch {
	case c.options.Counts != nil:
		if c.options.Counts(t) {
			return c.sets.Find(n)
		}
	case !c.options.Memory && c.Kind(t) == ir.KindPointer, t == ir.Ptr:
		return c.sets.Find(n)
	case c.options.Memory && c.Scalar(t) == ir.Ptr:
		return c.Memory()
	}
	return None
}

// Slot is the class of the pointer that an alloca holds, or None.
func (c *Classes) Slot(f *ir.Func, alloca ir.Value) Class {
	if !alloca.IsLocal() {
		return None
	}
	return c.sets.Find(c.slots[c.first[f.Index]+Class(alloca)])
}

func (c *Classes) findSlots(f *ir.Func) {
	first := c.first[f.Index]
	for v, in := range f.All {
		if in.Op == ir.Alloca && c.Lanes(in.Elem()) == 0 && c.ofType(in.Elem(), memory) != None {
			c.slots[first+Class(v)] = c.sets.Add()
		}
	}
	for _, in := range f.All {
		args := f.Args(in)
		for i, arg := range args {
			if !arg.IsLocal() || f.Insts[arg].Op != ir.Alloca || in.Op.IsDebug() || in.Is(ir.LifetimeStart) || in.Is(ir.LifetimeEnd) {
				continue
			}
			if held := f.Insts[arg].Elem(); (in.Op != ir.Load || in.Type != held) && (in.Op != ir.Store || i != 1 || c.TypeIn(f, args[0]) != held) {
				delete(c.slots, first+Class(arg))
			}
		}
	}
}

func (c *Classes) connect(f *ir.Func, v ir.Value, in *ir.Inst, args []ir.Value) {
	own := c.Of(f, v)
	spill := func(class Class) {
		if c.options.Memory {
			c.Join(class, memory)
		}
	}
	through := func(address ir.Value, class Class) {
		if slot := c.Slot(f, address); slot != None {
			c.Join(class, slot)
		} else {
			spill(class)
		}
	}
	switch in.Op {
	case ir.Phi, ir.Select, ir.Freeze, ir.Bitcast, ir.GEP:
		for _, arg := range args {
			c.Join(own, c.Of(f, arg))
		}
	case ir.AddrSpaceCast:
		if c.options.Casts {
			c.Join(own, c.Of(f, args[0]))
		}
	case ir.ICmp:
		c.Join(c.Of(f, args[0]), c.Of(f, args[1]))
	case ir.CallIntrinsic:
		if own != None && len(args) > 0 {
			c.Join(own, c.Of(f, args[0]))
		}
	case ir.Ret:
		for _, arg := range args {
			c.Join(c.Result(f), c.Of(f, arg))
		}
	case ir.Load:
		through(args[0], own)
	case ir.Store:
		through(args[1], c.Of(f, args[0]))
	case ir.CmpXchg, ir.AtomicRMW:
		args = args[1:]
		fallthrough
	case ir.ExtractElement, ir.InsertElement, ir.ExtractValue, ir.InsertValue, ir.Construct, ir.PtrToInt, ir.IntToPtr:
		spill(own)
		for _, arg := range args {
			spill(c.Of(f, arg))
		}
	case ir.Call:
		c.call(f, own, args)
	}
}

func (c *Classes) call(f *ir.Func, result Class, args []ir.Value) {
	callee := c.FuncOf(args[0])
	if callee == nil || callee.Index < 0 || c.options.Builtin(callee) {
		return
	}
	c.Join(result, c.Result(callee))
	for i, param := range callee.Params[:min(len(callee.Params), len(args)-1)] {
		c.Join(c.Of(f, args[i+1]), c.Of(callee, param))
	}
}

// Resign makes the declared types of functions and calls agree with their values, once those have new types.
func Resign(x *ir.Interner) {
	signature := func(f *ir.Func, old, result ir.Type, args []ir.Value) ir.Type {
		info := x.Info(old)
		params := make([]ir.Type, len(info.Fields))
		for i := range params {
			params[i] = x.TypeIn(f, args[i])
		}
		return x.FuncType(result, params, info.Variadic)
	}
	for _, f := range x.Funcs {
		f.Type = x.Signature(f)
		for _, in := range f.All {
			if in.Op == ir.Call {
				in.SetElem(signature(f, in.Elem(), in.Type, f.Args(in)[1:]))
			}
		}
	}
}

// Partner is the class whose type operand i of an instruction must have, for an operand such as null
// that is in no class itself. It is None if any type will do.
func (c *Classes) Partner(f *ir.Func, v ir.Value, i int) Class {
	in := &f.Insts[v]
	args := f.Args(in)
	switch in.Op {
	case ir.Phi, ir.Select, ir.Freeze, ir.Bitcast, ir.GEP, ir.CallIntrinsic:
		return c.Of(f, v)
	case ir.ICmp:
		return c.Of(f, args[1-i])
	case ir.Ret:
		return c.Result(f)
	case ir.Call:
		if callee := c.FuncOf(args[0]); callee != nil && callee.Index >= 0 && i > 0 && i <= len(callee.Params) {
			return c.Of(callee, callee.Params[i-1])
		}
		return None
	case ir.Store:
		if slot := c.Slot(f, args[1]); slot != None && i == 0 {
			return slot
		}
	}
	if c.options.Memory {
		return c.Memory()
	}
	return None
}
