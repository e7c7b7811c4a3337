package lift

import (
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// conversion lifts the instructions that give a value another type.
func (r *reader) conversion() (ir.Value, bool) {
	switch op := r.in.Op; {
	case op.ConvertsNumber():
		return r.convertNumber(r.arg(0), r.result()), true
	case op == spirv.OpBitcast:
		return r.bitcast(r.arg(0), r.result()), true
	case op == spirv.OpConvertPtrToU || op == spirv.OpConvertUToPtr:
		x, t := r.arg(0), r.result()
		if op == spirv.OpConvertPtrToU {
			return r.cast(ir.PtrToInt, r.asPointer(x), t, ir.KindPointer, ir.KindInt), true
		} else if r.Kind(t) == ir.KindTarget {
			return r.bitcast(r.cast(ir.IntToPtr, x, ir.Ptr, ir.KindInt, ir.KindPointer), t), true
		}
		return r.cast(ir.IntToPtr, x, t, ir.KindInt, ir.KindPointer), true
	case op == spirv.OpPtrCastToGeneric || op == spirv.OpGenericCastToPtr || op == spirv.OpPtrCastToCrossWorkgroupALTERA || op == spirv.OpCrossWorkgroupCastToPtrALTERA:
		return r.cast(ir.AddrSpaceCast, r.arg(0), r.result(), ir.KindPointer, ir.KindPointer), true
	case op == spirv.OpCopyObject:
		return r.arg(0), true
	case op == spirv.OpCopyLogical:
		return r.copyLogically(r.arg(0), r.result()), true
	case op == spirv.OpUndef:
		return r.Undef(r.result()), true
	case op == spirv.OpPoisonKHR:
		return r.Poison(r.result()), true
	case op == spirv.OpFreezeKHR:
		return r.Emit(ir.Inst{Op: ir.Freeze, Type: r.result()}, r.arg(0)), true
	case op == spirv.OpImage:
		if def := r.code.Def(r.in.Args[0]); def.Op == spirv.OpSampledImage && len(def.Args) > 0 {
			return r.value(def.Args[0]), true
		}
	}
	return 0, false
}

func (r *reader) cast(op ir.Op, x ir.Value, t ir.Type, from, to ir.Kind) ir.Value {
	r.expect(r.ScalarKind(r.TypeOf(x)) == from && r.ScalarKind(t) == to && r.Lanes(t) == r.Lanes(r.TypeOf(x)))
	return r.Cast(op, x, t)
}

func (r *reader) convertNumber(x ir.Value, t ir.Type) ir.Value {
	id, op, from := r.in.Result, r.in.Op, r.TypeOf(x)
	if r.mayBeEncoded(from) || r.mayBeEncoded(t) {
		if source, result := r.encoding(r.code.TypeOf(r.in.Args[0])), r.encoding(r.in.Type); source != "" || result != "" {
			return r.convertEncoded(x, t, source, result)
		}
	}
	if r.isMatrix(t) || r.has(id, spirv.DecorationFPRoundingMode) || r.has(id, spirv.DecorationSaturatedConversion) {
		return r.friendly()
	}
	switch op {
	case spirv.OpConvertFToU:
		return r.cast(ir.FPToUI, x, t, ir.KindFloat, ir.KindInt)
	case spirv.OpConvertFToS:
		return r.cast(ir.FPToSI, x, t, ir.KindFloat, ir.KindInt)
	case spirv.OpConvertUToF:
		return r.cast(ir.UIToFP, x, t, ir.KindInt, ir.KindFloat)
	case spirv.OpConvertSToF:
		return r.cast(ir.SIToFP, x, t, ir.KindInt, ir.KindFloat)
	}
	kind := ir.KindInt
	if op == spirv.OpFConvert {
		kind = ir.KindFloat
	}
	r.expect(r.ScalarKind(from) == kind && r.ScalarKind(t) == kind)
	if r.Bits(from) == r.Bits(t) && from != t && kind == ir.KindFloat { // half and bfloat
		x = r.Fit(x, ir.Float)
	}
	return r.Resize(x, t, op == spirv.OpSConvert)
}

func (r *reader) mayBeEncoded(t ir.Type) bool { return r.Scalar(t) == ir.I8 || r.isMatrix(t) }

// convertEncoded converts from or to floats of 8 bits, by the functions that front ends declare for that.
func (r *reader) convertEncoded(x ir.Value, t ir.Type, source, result string) ir.Value {
	plainName := func(t ir.Type) string {
		if r.isMatrix(t) {
			t = r.Info(t).Fields[0]
		}
		name := map[ir.Type]string{ir.Half: "FP16", ir.BFloat: "BF16", r.IntType(4): "Int4"}[r.Scalar(t)]
		if name == "" {
			r.refuse("LLVM has no conversion between floats of 8 bits and %s", r.TypeName(t))
		}
		return name
	}
	vendor := "EXT"
	if source == "" {
		source = plainName(r.TypeOf(x))
	} else if result == "" {
		result = plainName(t)
	}
	if source == "Int4" {
		vendor = "INTEL"
	}
	verb := "Convert"
	if r.has(r.in.Result, spirv.DecorationSaturatedToLargestFloat8NormalConversionEXT) {
		verb = "ClampConvert"
	}
	return r.callMangled("__builtin_spirv_"+verb+source+"To"+result+vendor, t, x)
}

// asPointer is the pointer that a handle is to a driver, and anything else itself.
func (r *reader) asPointer(x ir.Value) ir.Value {
	if r.Kind(r.TypeOf(x)) == ir.KindTarget {
		return r.bitcast(x, ir.Ptr)
	}
	return x
}

func (r *reader) bitcast(x ir.Value, t ir.Type) ir.Value {
	from := r.TypeOf(x)
	fromPointer, toPointer := r.ScalarKind(from) == ir.KindPointer, r.ScalarKind(t) == ir.KindPointer
	switch {
	case from == t:
		return x
	case r.isMatrix(from) && r.isMatrix(t):
		return r.friendly()
	case r.Kind(from) == ir.KindTarget || r.Kind(t) == ir.KindTarget:
		// LLVM has no cast of a handle, and producers that still think of pointers write them.
		r.expect(!r.folding && r.Info(from).Size == r.Info(t).Size)
		slot := r.temporary(ir.Ptr)
		r.Store(x, slot, r.Natural(ir.Ptr))
		return r.Load(t, slot, r.Natural(ir.Ptr))
	case fromPointer && toPointer:
		return r.cast(ir.AddrSpaceCast, x, t, ir.KindPointer, ir.KindPointer)
	case fromPointer:
		return r.bitcast(r.Cast(ir.PtrToInt, x, r.Like(from, r.address)), t)
	case toPointer:
		return r.Cast(ir.IntToPtr, r.bitcast(x, r.Like(t, r.address)), t)
	}
	r.expect(r.TotalBits(from) == r.TotalBits(t) && r.TotalBits(t) > 0)
	return r.Emit(ir.Inst{Op: ir.Bitcast, Type: t}, x)
}

// copyLogically is x as an aggregate with the same members.
func (r *reader) copyLogically(x ir.Value, t ir.Type) ir.Value {
	from, to := r.Info(r.TypeOf(x)), r.Info(t)
	if from == to {
		return x
	}
	r.expect(from.IsAggregate() && from.Kind == to.Kind && from.Count() == to.Count())
	return r.Build(t, func(i int) ir.Value { return r.copyLogically(r.Member(x, i), to.Member(uint64(i))) })
}
