package lift

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// builtin describes a function that the runtime supplies.
type builtin struct {
	name   string
	result ir.Type
	// mangled has the types to mangle the first arguments by, where they say more than the values' own: a pointer's has its pointee.
	mangled  []ir.Type
	unsigned operandSet
	// readsFirst mangles the first argument's pointee as const.
	readsFirst, unmangled bool
	flags                 ir.AttrFlags
}

const effectless = ir.ReadNone | ir.WillReturn

// friendly writes the instruction at hand as a call of SPIR-V friendly IR: its name after __spirv_, then
// postfixes for what the operands do not tell, and the operands in order, with an i32 for each literal.
func (r *reader) friendly() ir.Value {
	op, info := r.in.Op, r.code.Info(r.in.Op)
	switch {
	case op.Set() == spirv.GLSLStd || op.EndsInvocation():
		r.refuse("%v is for shaders, and has no form in a kernel", op)
	case info.Class == spirv.ClassStructure || info.Class == spirv.ClassType || info.Class == spirv.ClassConstant && op != spirv.OpConstantPipeStorage ||
		r.in.Result != 0 && r.in.Type == 0:
		r.fail("%v cannot stand in a function", op)
	}
	var fewArgs [12]ir.Value
	var fewTypes [12]ir.Type
	b := builtin{result: ir.Void, unsigned: unsignedOperands(op), readsFirst: op == spirv.OpSubgroupBlockReadINTEL}
	if r.in.Type != 0 && r.typ(r.in.Type) != ir.Void {
		b.result = r.result()
	}
	args, mangled := r.friendlyOperands(info, fewArgs[:0], fewTypes[:0])
	b.name, b.mangled = r.friendlyName(info, b.result, args), mangled
	if op.IsConvergent() {
		b.flags = ir.Convergent
	} else if (op.Set() == spirv.OpenCLStd || op.IsConversionOrArithmetic() || op.IsComparisonOrBitwise() || op.ClassifiesFloats()) &&
		r.isNumeric(b.result) && !slices.ContainsFunc(mangled, func(t ir.Type) bool { return !r.isNumeric(t) }) {
		b.flags = effectless
	}
	if op == spirv.OpImageWrite && r.zeroExtends(3) {
		b.unsigned = operands(2)
	}
	if op == spirv.OpEnqueueKernel && r.IsPointer(mangled[2]) { // the range is mangled as C passes it, by value
		mangled[2] = r.Pointee(mangled[2])
	}
	for i, arg := range args {
		switch t := r.TypeOf(arg); {
		case r.Kind(t) == ir.KindArray: // as C passes one
			args[i] = r.temporary(t)
			r.Store(arg, args[i], r.Natural(t))
		case op == spirv.OpAny || op == spirv.OpAll:
			args[i] = r.Resize(r.ofKind(arg, ir.KindInt), ir.I8, true)
			mangled[i] = r.TypeOf(args[i])
		}
	}
	if t := b.result; op.ClassifiesFloats() && r.Lanes(t) > 0 {
		b.result = r.Like(t, ir.I8)
		r.expect(r.Scalar(t) == ir.I1)
		return r.Fit(r.callBuiltin(b, args...), t)
	}
	return r.callBuiltin(b, args...)
}

func (r *reader) isNumeric(t ir.Type) bool {
	return r.ScalarKind(t) == ir.KindInt || r.ScalarKind(t) == ir.KindFloat
}

// friendlyOperands appends the arguments for the instruction at hand, and the types to mangle them by.
func (r *reader) friendlyOperands(info *spirv.Instruction, args []ir.Value, mangled []ir.Type) ([]ir.Value, []ir.Type) {
	cursor := spirv.Walk(info.Arguments())
	for _, word := range r.in.Args {
		var arg ir.Value
		var t ir.Type
		switch kind := cursor.Next(); {
		case kind == 0 || kind == spirv.KindLiteralString:
			r.refuse("%v has no form in LLVM IR", info.Op)
		case kind.Category() != spirv.CategoryId:
			arg, t = r.Word(uint32(word)), ir.I32
			if kind.IsEnum() {
				kind.Each(uint32(word), cursor.Expect)
			}
		case r.entry(word).role == isFunction:
			arg, t = r.function(word).Value, r.FuncType(ir.Void, nil, false)
		case r.entry(word).role == isType:
			t = r.valueType(word)
			arg = r.Poison(t)
		case r.entry(word).role == isAliasing:
			r.refuse("%v cannot keep its scopes of aliasing in LLVM IR", info.Op)
		default:
			arg = r.value(word)
			t = r.TypeOf(arg)
			if r.IsPointer(t) {
				t = r.withPointees(r.code.TypeOf(word), 0)
			}
		}
		args, mangled = append(args, arg), append(mangled, t)
	}
	return args, mangled
}

// withPointees is a type whose pointers have their pointees, as far as a mangling tells them.
func (r *reader) withPointees(id spirv.ID, depth int) ir.Type {
	const deepest = 4
	t := r.typ(id)
	if !r.IsPointer(t) || depth == deepest || r.pointeeID(id) == 0 || r.folding {
		return t
	}
	pointee := r.withPointees(r.pointeeID(id), depth+1)
	if r.Kind(pointee) == ir.KindFunc {
		return t
	}
	return r.PointerTo(r.Space(t), pointee)
}

// callMangled calls a builtin that is mangled by its arguments' own types.
func (r *reader) callMangled(name string, result ir.Type, args ...ir.Value) ir.Value {
	return r.callBuiltin(builtin{name: name, result: result}, args...)
}

func (r *reader) callNamed(name string, result ir.Type, args ...ir.Value) ir.Value {
	return r.callBuiltin(builtin{name: name, result: result, unmangled: true}, args...)
}

func (r *reader) callBuiltin(b builtin, args ...ir.Value) ir.Value {
	if r.folding {
		r.deepest = max(r.deepest, 1)
		return r.Undef(b.result)
	}
	key := binary.LittleEndian.AppendUint32(append(append(r.callKey[:0], b.name...), 0), uint32(b.result))
	key = binary.LittleEndian.AppendUint32(key, uint32(b.unsigned))
	for i, arg := range args {
		key = binary.LittleEndian.AppendUint64(key, uint64(r.mangledType(&b, i, arg))<<32|uint64(r.TypeOf(arg)))
	}
	r.callKey = key
	callee := r.callees[string(key)]
	if callee == nil {
		if r.callees == nil {
			r.callees = map[string]*ir.Func{}
		}
		callee = r.declare(&b, args)
		r.callees[string(key)] = callee
	}
	if callee.Result == b.result {
		return r.Call(callee, args...)
	}
	slot := r.temporary(b.result)
	r.Call(callee, append([]ir.Value{slot}, args...)...)
	return r.Load(b.result, slot, r.Natural(b.result))
}

func (r *reader) mangledType(b *builtin, i int, arg ir.Value) ir.Type {
	if i < len(b.mangled) {
		return b.mangled[i]
	}
	return r.TypeOf(arg)
}

// declare makes a builtin's declaration. A struct comes back through a first argument that is not mangled.
func (r *reader) declare(b *builtin, args []ir.Value) *ir.Func {
	name, result, flags := strings.Clone(b.name), b.result, b.flags
	if !b.unmangled {
		params := make([]abi.Param, len(args))
		for i, arg := range args {
			params[i] = abi.ParamOf(r.Module, r.mangledType(b, i, arg))
			params[i].Unsigned = params[i].Unsigned || b.unsigned.has(i) && params[i].Scalar.IsStandardInt()
		}
		if b.readsFirst {
			params[0].Qualifiers = abi.Const
		}
		name = abi.MangleFriendly(name, params...)
	}
	t := r.signature(result, args)
	returnsStruct := r.Kind(result) == ir.KindStruct && !(r.options.Relinks && strings.HasPrefix(b.name, "__spirv_SpecConstant"))
	if returnsStruct {
		t = r.FuncType(ir.Void, append([]ir.Type{ir.Ptr}, r.Info(t).Fields...), false)
	}
	return r.Declare(name, t, func(f *ir.Func) {
		f.Attrs.Flags = ir.NoUnwind | flags
		if returnsStruct {
			f.ParamAttrs[0] = ir.Attrs{Flags: ir.StructRet, Pointee: result}
		}
	})
}
