package raise

import (
	"slices"
	"strconv"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// call is a worker's state, and the call that it is raising.
type call struct {
	*ir.Builder
	env        Env
	friendlies []friendly // by function
	pointers   pointers
	// variables are the allocas that go to the start of the function.
	variables   []ir.Value
	joinsImages bool
	// recent are the last overloads called, by a hash of their names. Most calls repeat one.
	recent [16]overload

	*friendly
	result   ir.Type
	args     []ir.Value
	operands []operand // backs what each gives
	// clashes is set if the module defines a builtin itself, so that the name means something else.
	clashes bool
}

type overload struct {
	name   string
	params []abi.Param
	callee *ir.Func
}

// operand is an argument with the type that OpenCL C gives it.
type operand struct {
	value ir.Value
	abi.Param
}

// signed is a number, or a handle.
func (c *call) signed(v ir.Value) operand {
	t := c.TypeOf(v)
	if class := handleClass(c.Module, t); class != "" {
		return operand{v, abi.Param{Class: class}}
	}
	return operand{v, abi.ParamOf(c.Module, t)}
}

func (c *call) unsigned(v ir.Value) operand { return c.number(v, true) }

func (c *call) number(v ir.Value, unsigned bool) operand {
	o := c.signed(v)
	o.Unsigned = o.Unsigned || unsigned && o.Scalar.IsStandardInt()
	return o
}

func (c *call) uint(v ir.Value) operand { return c.unsigned(c.Fit(v, ir.I32)) }
func (c *call) size(v ir.Value) operand { return c.unsigned(c.Fit(v, c.SizeType())) }

func enum(v ir.Value, name string) operand { return operand{v, abi.Param{Class: name}} }

func (c *call) pointer(v ir.Value, pointee abi.Param, q abi.Qualifiers) operand {
	return operand{v, pointee.PointerIn(c.Space(c.TypeOf(v)), q)}
}

// pointerTo is a pointer to a number.
func (c *call) pointerTo(v ir.Value, t ir.Type, unsigned bool, q abi.Qualifiers) operand {
	return c.pointer(v, c.number(c.Poison(t), unsigned).Param, q)
}

func (c *call) generic(v ir.Value) ir.Value {
	return c.Cast(ir.AddrSpaceCast, v, c.Pointer(target.Generic))
}

// each gives the operands by a letter each, s or u, of which the last holds for the rest.
func (c *call) each(signs string, values ...ir.Value) []operand {
	start := len(c.operands)
	for i, v := range values {
		c.operands = append(c.operands, c.number(v, signs[min(i, len(signs)-1)] == 'u'))
	}
	return slices.Clip(c.operands[start:])
}

// What a builtin does beside giving its result. All calls of one name must agree on it.
const (
	pure       = ir.ReadNone | ir.WillReturn | ir.NoUnwind
	impure     = ir.NoUnwind
	convergent = ir.Convergent | ir.NoUnwind
)

// overload calls a builtin of OpenCL C.
func (c *call) overload(effects ir.AttrFlags, name string, t ir.Type, operands ...operand) ir.Value {
	params, args := make([]abi.Param, 0, 8), make([]ir.Value, 0, 8)
	for _, o := range operands {
		params, args = append(params, o.Param), append(args, o.value)
	}
	known := &c.recent[(len(name)+int(name[len(name)-1])+int(t))%len(c.recent)]
	if known.name != name || !slices.Equal(known.params, params) || !c.takes(known.callee, t, args) {
		*known = overload{name, append(known.params[:0], params...), c.declare(abi.Mangle(name, params...), t, args, func(f *ir.Func) {
			f.Attrs.Flags = effects
			for i, p := range params {
				if p.Pointers == 0 && p.Lanes == 0 && (p.Scalar == ir.I8 || p.Scalar == ir.I16) {
					f.ParamAttrs[i].Flags = pick(p.Unsigned, ir.ZeroExt, ir.SignExt)
				}
			}
		})}
	}
	return c.callOf(known.callee, t, args)
}

func (c *call) takes(callee *ir.Func, result ir.Type, args []ir.Value) bool {
	return callee.Result == c.pointers.typ(result) &&
		slices.EqualFunc(c.Info(callee.Type).Fields, args, func(t ir.Type, arg ir.Value) bool { return t == c.pointers.typ(c.TypeOf(arg)) })
}

// plain calls a function that is not overloaded.
func (c *call) plain(effects ir.AttrFlags, name string, t ir.Type, args ...ir.Value) ir.Value {
	return c.emit(name, t, args, func(f *ir.Func) { f.Attrs.Flags = effects })
}

func (c *call) emit(name string, t ir.Type, args []ir.Value, describe func(*ir.Func)) ir.Value {
	return c.callOf(c.declare(name, t, args, describe), t, args)
}

func (c *call) declare(name string, t ir.Type, args []ir.Value, describe func(*ir.Func)) *ir.Func {
	types := make([]ir.Type, 0, 8)
	for _, arg := range args {
		types = append(types, c.pointers.typ(c.TypeOf(arg)))
	}
	return c.Declare(name, c.FuncType(c.pointers.typ(t), types, false), describe)
}

// callOf keeps the type t, which may be a handle until the whole function is raised.
func (c *call) callOf(callee *ir.Func, t ir.Type, args []ir.Value) ir.Value {
	c.clashes = c.clashes || callee.Defined
	v := c.Mark(c.Call(callee, args...), c.Math)
	c.F.Insts[v].Type = t
	return v
}

// variable makes one that exists once for each call of the function.
func (c *call) variable(t ir.Type) ir.Value {
	in := ir.Inst{Op: ir.Alloca, Type: ir.Ptr, Align: c.AlignOf(t)}
	in.SetElem(t)
	c.variables = append(c.variables, c.Make(in, c.Word(1)))
	return c.variables[len(c.variables)-1]
}

// truth is the call's result for what OpenCL C gives as a number.
func (c *call) truth(v ir.Value) ir.Value { return c.Resize(c.isTrue(v), c.result, true) }

func (c *call) isTrue(v ir.Value) ir.Value {
	if c.Scalar(c.TypeOf(v)) == ir.I1 {
		return v
	}
	return c.Test(ir.NE, v, 0)
}

// hasType reports whether OpenCL C has the scalar or vector type.
func (c *call) hasType(t ir.Type) bool {
	scalar := c.Scalar(t)
	return scalar.IsNumber() && scalar != ir.BFloat && (scalar == t || ir.StandardLanes(c.Lanes(t)))
}

// width ends the name of a function on vectors of t's length.
func (c *call) width(t ir.Type) string {
	if c.Lanes(t) == 0 {
		return ""
	}
	return strconv.Itoa(c.Lanes(t))
}

func pick[T comparable](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
