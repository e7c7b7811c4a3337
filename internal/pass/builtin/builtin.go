// Package builtin turns calls of builtin functions into SPIR-V instructions and plain IR: those of
// OpenCL C, of SPIR-V friendly IR, and the llvm.spv intrinsics that clang makes of HLSL.
//
// A builtin is a declaration with a known name. Each family has a function that maps a name to
// a recipe: the types that a call must have, and what to write for it.
package builtin

import (
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/pass/rules"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// Builtin is what a declaration stands for.
type Builtin struct {
	Name   string
	Params []abi.Param
	// reserved names cannot be the user's, so a call that does not fit is an error and not an import.
	reserved bool
	recipe
}

type recipe struct {
	signature ir.Signature
	// lower returns the result, or any instruction if there is none. It returns zero, having
	// written nothing that has an effect, if the call turns out not to fit.
	lower func(c *call) ir.Value
}

// Lookup returns nil for a function that is no builtin.
func Lookup(function string) *Builtin {
	b := &Builtin{}
	var isMangled bool
	b.Name, b.Params, isMangled = abi.Demangle(function)
	families := []func(string) recipe{workItem, math, relational, conversion, vectorData, synchronization, atomic, image, group,
		pipe, enqueue, integerExtension, intel, avc, amd}
	switch {
	case strings.HasPrefix(b.Name, "__"):
		b.Name, _, _ = strings.Cut(b.Name, ".")
		b.reserved = true
		families = []func(string) recipe{friendly, runtimeFunction, pipe, enqueue}
	case b.Name == "printf":
		b.reserved, b.recipe = true, recipe{"w:p.", (*call).printf}
		return b
	case !isMangled:
		families = []func(string) recipe{workItem, libm}
	}
	for _, family := range families {
		b.recipe = family(b.Name)
		if b.lower != nil {
			return b
		}
	}
	if strings.HasPrefix(b.Name, "__spirv_") || strings.HasPrefix(b.Name, "__builtin_spirv_") {
		b.recipe = recipe{"?:.", func(c *call) ir.Value {
			diag.Refuse(c.Pos, "%s names no SPIR-V instruction or built-in that llspv knows", c.Name)
			return 0
		}}
		return b
	}
	return nil
}

// Lowerer writes the code for builtins, on one goroutine.
type Lowerer struct {
	*ir.Builder
	T     *target.Target
	Rules *rules.Checker
	// spare saves an allocation for each call.
	spare *call
}

func NewLowerer(b *ir.Builder, t *target.Target) Lowerer {
	return Lowerer{b, t, rules.New(b.Interner, t.OfBuiltins()), new(call)}
}

// call is one call of a builtin.
type call struct {
	Lowerer
	*Builtin
	callee *ir.Func
	args   []ir.Value
	result ir.Type
	// broken is the rule of SPIR-V for which the call does not fit.
	broken string
}

// Lower writes the code for a call, and returns zero if it is no call of the builtin after all.
func (l Lowerer) Lower(b *Builtin, callee *ir.Func, t ir.Type, args []ir.Value) ir.Value {
	c := l.spare
	*c = call{l, b, callee, append(c.args[:0], args...), t, ""}
	var result ir.Value
	written := len(l.F.Insts)
	if l.Fits(b.signature, l.F, t, args) && (b.reserved || c.hasOpenCLTypes()) {
		result = b.lower(c)
	}
	if result != 0 && c.broken == "" {
		c.broken = l.brokenSince(written)
	}
	if c.broken != "" || result == 0 && b.reserved {
		l.misfit(b.Name, t, args, c.broken)
	}
	return result
}

// brokenSince says which rule one of the function's instructions from that one on breaks, if any does.
func (l Lowerer) brokenSince(first int) (broken string) {
	for i := first; i < len(l.F.Insts) && broken == ""; i++ {
		if in := &l.F.Insts[i]; in.Op == ir.SPIRV {
			broken = l.Rules.Broken(l.F, in.SPIRV(), in.Type, l.F.Args(in))
		}
	}
	return broken
}

// misfit is the error for a call with the wrong types. The rule that they break may be empty.
func (l Lowerer) misfit(name string, t ir.Type, args []ir.Value, broken string) {
	if broken != "" {
		broken = ": " + broken
	}
	diag.Fail(l.Pos, "%s cannot take %s and give %s%s", name, l.SpellTypes(l.F, args), l.TypeName(t), broken)
}

// hasOpenCLTypes reports whether a function of OpenCL C could have the call's types.
func (c *call) hasOpenCLTypes() bool {
	const foreign = ir.HasOddInt | ir.HasOddVector | ir.HasBFloat | ir.HasForeign
	traits := c.Info(c.result).Traits &^ ir.HasBool
	for _, arg := range c.args {
		traits |= c.Info(c.TypeOf(arg)).Traits
	}
	return traits&(foreign|ir.HasBool) == 0
}

func (c *call) argType(i int) ir.Type { return c.TypeOf(c.args[i]) }

func (c *call) isUnsigned(i int) bool { return i < len(c.Params) && c.Params[i].Unsigned }

func (c *call) isFloat(i int) bool { return c.ScalarKind(c.argType(i)) == ir.KindFloat }

// byType picks among the forms of an operation by the type of argument i.
func byType[Form spirv.Op | ir.RMW](c *call, i int, float, signed, unsigned Form) Form {
	switch {
	case c.isFloat(i):
		return float
	case c.isUnsigned(i):
		return unsigned
	}
	return signed
}

// optional is argument i, or a default if the call has fewer.
func (c *call) optional(i int, otherwise uint32) ir.Value {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.Word(otherwise)
}

// wordsFrom reports whether all arguments from i on are of type i32.
func (c *call) wordsFrom(i int) bool {
	for ; i < len(c.args); i++ {
		if c.argType(i) != ir.I32 {
			return false
		}
	}
	return true
}

// mangledPointee is the number or vector that the mangling says argument i points to, or zero.
func (c *call) mangledPointee(i int) ir.Type {
	if i < 0 || i >= len(c.Params) || c.Params[i].Pointers != 1 || !c.Params[i].Scalar.IsNumber() {
		return 0
	}
	if p := c.Params[i]; ir.StandardLanes(p.Lanes) {
		return c.Vector(uint64(p.Lanes), p.Scalar)
	}
	return c.Params[i].Scalar
}

// holdsData reports whether OpenCL's functions can point into an address space.
func (c *call) holdsData(space uint32) bool { return space <= target.HostOnly || c.T.IsVulkan() }

// written is argument i, a pointer that is written through, as a pointer to t.
func (c *call) written(i int, t ir.Type) ir.Value {
	if space := c.Space(c.argType(i)); !target.IsWritable(space) || !c.holdsData(space) {
		diag.Fail(c.Pos, "%s cannot write to address space %d", c.Name, space)
	}
	return c.View(c.withoutUSM(c.args[i]), t)
}

// withoutUSM makes a pointer to device or host memory a global one, as OpenCL's instructions take it.
func (l Lowerer) withoutUSM(pointer ir.Value) ir.Value {
	if space := l.Space(l.TypeOf(pointer)); space == target.DeviceOnly || space == target.HostOnly {
		return l.Cast(ir.AddrSpaceCast, pointer, l.Pointer(target.Global))
	}
	return pointer
}

func (c *call) isHandle(i int, name string) bool {
	return c.IsTarget(c.argType(i), abi.TypePrefix+name)
}

// asBool is true for a number that is not zero.
func (l Lowerer) asBool(x ir.Value) ir.Value {
	switch t := l.TypeOf(x); {
	case l.Scalar(t) == ir.I1:
		return x
	case l.ScalarKind(t) == ir.KindFloat:
		return l.Compare(ir.UNE, x, l.Zero(t))
	}
	return l.Test(ir.NE, x, 0)
}

// fromBool is OpenCL C's truth: 1 in a scalar, and all ones in the lanes of a vector.
func (c *call) fromBool(x ir.Value) ir.Value { return c.Resize(x, c.result, c.Lanes(c.result) > 0) }

// Lanewise applies f to whole vectors if every instruction takes their length, and else to each lane.
// Arguments that are scalars stay so.
func (l Lowerer) Lanewise(t ir.Type, args []ir.Value, f func(t ir.Type, args []ir.Value) ir.Value) ir.Value {
	if l.T.PlainLanes(l.Lanes(t)) {
		return f(t, args)
	}
	return l.EachLane(t, args, f)
}

// EachLane applies f to each lane of the arguments.
func (l Lowerer) EachLane(t ir.Type, args []ir.Value, f func(t ir.Type, args []ir.Value) ir.Value) ir.Value {
	return l.Build(t, func(i int) ir.Value {
		lanes := make([]ir.Value, len(args))
		for j, arg := range args {
			lanes[j] = l.Member(arg, i)
		}
		return f(l.Scalar(t), lanes)
	})
}

// Apply is an instruction without effect that works lane by lane.
func (l Lowerer) Apply(op spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	if l.T.PlainLanes(l.Lanes(t)) {
		return l.Pure(op, t, args...)
	}
	return l.EachLane(t, append([]ir.Value(nil), args...), func(t ir.Type, args []ir.Value) ir.Value { return l.Pure(op, t, args...) })
}

// Reduce combines a vector's lanes from the first to the last.
func (l Lowerer) Reduce(x ir.Value, combine func(a, b ir.Value) ir.Value) ir.Value {
	result := l.Member(x, 0)
	for i := 1; i < l.Lanes(l.TypeOf(x)); i++ {
		result = combine(result, l.Member(x, i))
	}
	return result
}

// Stored is a variable of the function that holds x.
func (l Lowerer) Stored(x ir.Value) ir.Value {
	slot := l.Alloca(l.TypeOf(x))
	l.Store(x, slot, l.Natural(l.TypeOf(x)))
	return slot
}

// Underlying is the pointer under the casts, and the GEPs that add nothing.
func (l Lowerer) Underlying(pointer ir.Value) ir.Value {
	for pointer.IsLocal() {
		in := &l.F.Insts[pointer]
		args := l.F.Args(in)
		if in.Op != ir.Bitcast && in.Op != ir.AddrSpaceCast &&
			(in.Op != ir.GEP || slices.ContainsFunc(args[1:], func(index ir.Value) bool { return !l.IsZero(index) })) {
			break
		}
		pointer = args[0]
	}
	return l.Base(pointer)
}

// constant is the value of an argument that the instruction takes as a literal.
func (c *call) constant(i int) uint32 {
	n, ok := c.Unsigned(c.args[i])
	if !ok {
		diag.Refuse(c.Pos, "argument %d of %s must be a constant", i+1, c.Name)
	}
	return uint32(n)
}

// direct is a recipe that passes the arguments on.
func direct(signature ir.Signature, op spirv.Op) recipe {
	return recipe{signature, func(c *call) ir.Value { return c.Do(op, c.result, c.args...) }}
}

// cut takes a suffix off name, and reports whether it was there.
func cut(name *string, suffix string) (found bool) {
	*name, found = strings.CutSuffix(*name, suffix)
	return found
}

// cutFront takes a prefix off name, and reports whether it was there.
func cutFront(name *string, prefix string) (found bool) {
	*name, found = strings.CutPrefix(*name, prefix)
	return found
}

// cutRounding takes a suffix such as _rte off name.
func cutRounding(name *string) ir.Rounding {
	for mode, suffix := range [...]string{"_rte", "_rtz", "_rtp", "_rtn"} {
		if cut(name, suffix) {
			return ir.Rounding(mode + 1)
		}
	}
	return 0
}

// Extended applies an instruction of OpenCL.std in the target's own set.
func (l Lowerer) Extended(op spirv.Op, t ir.Type, args ...ir.Value) ir.Value {
	return l.Apply(op.For(l.T.Environment), t, args...)
}
