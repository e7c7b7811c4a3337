// Package upgrade brings what any LLVM wrote into one form, so that no later package knows which it was.
//
// The readers call its functions as they go. Undo is the way back, for the bitcode writer.
package upgrade

import (
	"math"
	"slices"
	"strings"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
)

// Pointer is what a typed pointer is today: an opaque one or, for an image or the like, a target type.
func Pointer(x *ir.Interner, pointee ir.Type, space uint32) ir.Type {
	if info := x.Info(pointee); info.Kind == ir.KindStruct && info.Opaque {
		if handle := abi.HandleOfStruct(x, info.Name); handle != 0 {
			return handle
		}
	}
	return x.Pointer(space)
}

// CheckScalable refuses a scalable vector, but not yet in a library.
func CheckScalable(origin ir.Origin, pos diag.Pos) {
	if !origin.Library {
		diag.Refuse(pos, "a scalable vector has no form in SPIR-V")
	}
}

// ScalableLane is the lane of a library's scalable vector, which is refused where it is used.
func ScalableLane(x *ir.Interner, lane ir.Type) ir.Type {
	return x.Foreign("vscale x "+x.TypeName(lane), 8)
}

// Flags drops those that mean nothing to SPIR-V on op.
func Flags(op ir.Op, flags ir.Flags) ir.Flags {
	switch op {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		return flags & (ir.NUW | ir.NSW)
	case ir.GEP:
		return flags & ir.InBounds
	case ir.FNeg, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FCmp, ir.Call:
		return flags & ir.FastMath
	}
	return 0
}

// Cast is the cast that op has become, now that its types have been upgraded. A bitcast
// can turn a pointer into a byte type, which is read as an integer.
func Cast(x *ir.Interner, op ir.Op, from, to ir.Type, hasBytes bool) ir.Op {
	fromKind, toKind := x.ScalarKind(from), x.ScalarKind(to)
	switch {
	case op == ir.AddrSpaceCast && fromKind == ir.KindTarget && from == to:
		return ir.Bitcast
	case op != ir.Bitcast || !hasBytes:
		return op
	case fromKind == ir.KindInt && toKind == ir.KindPointer:
		return ir.IntToPtr
	case fromKind == ir.KindPointer && toKind == ir.KindInt:
		return ir.PtrToInt
	}
	return op
}

// Shuffle appends a mask's lanes to a shuffle's operands, and returns its result's type.
func Shuffle(x *ir.Interner, source ir.Type, mask ir.Value, operands []ir.Value) (ir.Type, []ir.Value) {
	if !mask.IsConst() || x.Lanes(source) == 0 || x.Lanes(x.Const(mask).Type) == 0 {
		diag.Fail(x.Pos, "shufflevector takes two vectors and a constant vector of i32")
	}
	t := x.Const(mask).Type
	x.Charge(x.Pos, uint64(x.Lanes(t))/16)
	for i := range uint64(x.Lanes(t)) {
		element := x.Element(mask, i)
		lane, ok := x.Unsigned(element)
		if x.IsUndef(element) {
			lane = ir.UndefLane
		} else if !ok || lane >= 2*uint64(x.Lanes(source)) {
			diag.Fail(x.Pos, "lane %d of the mask names no lane of the operands", i)
		}
		operands = append(operands, ir.Literal(uint32(lane)))
	}
	return x.Like(t, x.Scalar(source)), operands
}

// RefuseInstruction raises the error for an instruction that nothing in SPIR-V can stand for.
func RefuseInstruction(pos diag.Pos, name string) { diag.Refuse(pos, "%s has no form in SPIR-V", name) }

// Call gathers what a call site says beside its operands.
type Call struct {
	// Token is the operand of a convergencectrl bundle.
	Token ir.Value
	// Site is set for a call that NeedsSite.
	Site    *ir.CallSite
	aligns  [2]ir.Align
	element ir.Type
}

// Result is the index that Argument takes for the call's result.
const Result = -1

// NeedsSite reports whether a call may say more than its callee does.
func NeedsSite(x *ir.Interner, callee ir.Value, signature ir.Type) bool {
	if callee == 0 { // an undeclared intrinsic
		return false
	}
	f := x.FuncOf(callee)
	return f == nil || x.Info(signature).Variadic || strings.HasPrefix(f.Name, abi.AccurateMathPrefix)
}

// Argument notes the attributes of the argument at index i.
func (c *Call) Argument(i int, attrs *ir.Attrs) {
	if site := c.Site; site != nil && i == Result {
		site.ResultAttrs = *attrs
	} else if site != nil {
		site.ParamAttrs = append(site.ParamAttrs, make([]ir.Attrs, max(0, i+1-len(site.ParamAttrs)))...)
		site.ParamAttrs[i] = *attrs
	}
	if i != Result && i < len(c.aligns) {
		c.aligns[i] = attrs.Align
	}
	if i <= 0 && attrs.Has(ir.ElementType) {
		c.element = attrs.Pointee
	}
}

// Finish gives a call its final form, and reports whether it is kept.
func (c *Call) Finish(x *ir.Interner, f *ir.Func, in *ir.Inst, operands *[]ir.Value) bool {
	if c.Token != 0 {
		f.NewInst(&ir.Inst{Op: ir.Converge, Type: ir.Void, Pos: in.Pos, Loc: in.Loc}, []ir.Value{c.Token})
	}
	callee := x.FuncOf((*operands)[0])
	if callee == nil || callee.Intrinsic == 0 {
		if c.Site != nil {
			f.SetCallSite(ir.Value(len(f.Insts)), c.Site)
		}
		return true
	}
	id, args := callee.Intrinsic, slices.Delete(*operands, 0, 1)
	in.Op, in.Align = ir.CallIntrinsic, c.aligns[0]
	in.SetIntrinsic(id)
	// Before LLVM 22, masked accesses took their alignment as an operand.
	alignmentAt := func(at, count int) {
		if len(args) == count {
			bytes, _ := x.Unsigned(args[at])
			in.Align, args = ir.AlignOf(bytes), slices.Delete(args, at, at+1)
		}
	}
	switch id {
	case ir.MemCpy, ir.MemMove:
		in.SetSourceAlign(c.aligns[1])
	case ir.MaskedLoad, ir.MaskedGather:
		alignmentAt(1, 4)
	case ir.MaskedStore, ir.MaskedScatter, ir.CompressStore, ir.MatrixStore:
		in.Align = c.aligns[1]
		if id != ir.MatrixStore {
			alignmentAt(2, 4)
		}
	case ir.StructuredGEP:
		if c.element != 0 && len(args) > 0 {
			*in = ir.Inst{Op: ir.GEP, Flags: ir.InBounds, Type: in.Type, Pos: in.Pos, Loc: in.Loc}
			in.SetElem(c.element)
			args = gepOperands(x, args)
		}
	case ir.ArrayAccess, ir.StructAccess:
		if indices := accessIndices(x, id, args); c.element != 0 && indices != nil {
			*in, args = ir.Inst{Op: ir.GEP, Flags: ir.InBounds, Type: in.Type, Pos: in.Pos, Loc: in.Loc}, append(args[:1], indices...)
			in.SetElem(c.element)
		}
	case ir.StructuredAlloca:
		if c.element != 0 && len(args) == 0 {
			*in, args = ir.Inst{Op: ir.Alloca, Type: in.Type, Pos: in.Pos, Loc: in.Loc}, append(args, x.Word(1))
			in.SetElem(c.element)
		}
	case ir.DebugLabel:
		return in.Type != ir.Void
	case ir.DebugValue, ir.DebugAssign, ir.DebugDeclare, ir.DebugAddr:
		if len(args) < 3 || in.Type != ir.Void {
			diag.Fail(in.Pos, "llvm.%v takes a value, a variable and an expression", id)
		}
		*in, args = ir.Inst{Op: ir.DbgValue, Type: ir.Void, Pos: in.Pos, Loc: in.Loc}, DebugOperands(x, args)
		if id == ir.DebugDeclare || id == ir.DebugAddr {
			in.Op = ir.DbgDeclare
		}
	}
	*operands = args
	return true
}

// accessIndices are those of the getelementptr that llvm.preserve.*.access.index stands for, or nil.
func accessIndices(x *ir.Interner, id ir.Intrinsic, args []ir.Value) []ir.Value {
	if len(args) != 3 {
		return nil
	}
	if id == ir.StructAccess {
		return []ir.Value{x.Word(0), args[1]}
	}
	dimension, ok := x.Unsigned(args[1])
	if !ok || dimension > ir.MaxDepth {
		return nil
	}
	return append(slices.Repeat([]ir.Value{x.Word(0)}, int(dimension)), args[2])
}

// NextArgument makes in the form of va_arg, whose operand is the list.
func NextArgument(in *ir.Inst, t ir.Type) {
	in.Op, in.Type = ir.CallIntrinsic, t
	in.SetIntrinsic(ir.VAArg)
}

// gepOperands makes those of a getelementptr from those of llvm.structured.gep.
func gepOperands(x *ir.Interner, args []ir.Value) []ir.Value {
	// After LLVM 23, a vector of flags comes before the indices.
	if len(args) > 1 && args[1].IsConst() && x.Lanes(x.Const(args[1]).Type) > 0 {
		args = slices.Delete(args, 1, 2)
	}
	for i, index := range args[1:] {
		// The intrinsic takes the number of a struct's member in any width.
		if n, ok := x.Unsigned(index); ok && n <= math.MaxInt32 {
			args[1+i] = x.Word(uint32(n))
		}
	}
	return slices.Insert(args, 1, x.Word(0))
}

// DebugOperands cuts a debug record's operands to a value, a variable and an expression.
// The value is poison where the record has a node in its place.
func DebugOperands(x *ir.Interner, operands []ir.Value) []ir.Value {
	if first := operands[0]; first.IsMeta() {
		operands[0] = first.Meta().Const()
		if operands[0] == 0 {
			operands[0] = x.Poison(ir.I32)
		}
	}
	return operands[:3]
}
