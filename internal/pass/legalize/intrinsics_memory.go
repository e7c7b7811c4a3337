package legalize

import (
	"cmp"
	"math"
	"math/big"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

func (l *Legalizer) memoryIntrinsic(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	switch id := in.Intrinsic(); id {
	case ir.MemCpy, ir.MemMove, ir.MemSet:
		return l.bulk(v, in, args)
	case ir.AtomicMemCpy, ir.AtomicMemMove, ir.AtomicMemSet:
		l.atomicBulk(id, args)
		return 0
	case ir.LoadRelative:
		distance := l.Load(ir.I32, l.Index(ir.I8, args[0], args[1]), l.Natural(ir.I32))
		return l.Cast(ir.AddrSpaceCast, l.Index(ir.I8, args[0], distance), in.Type)
	case ir.GCRead:
		return l.Load(in.Type, args[1], l.Natural(in.Type))
	case ir.GCWrite:
		return l.Store(args[0], args[2], l.Natural(l.TypeOf(args[0])))
	case ir.HistogramAdd, ir.HistogramUAddSat, ir.HistogramUMax, ir.HistogramUMin:
		l.histogram(id, args[0], args[1], args[2])
		return 0
	case ir.WARMask, ir.RAWMask:
		return l.dependenceMask(id, in.Type, args)
	case ir.MemSetPattern:
		t := l.TypeOf(args[1])
		if l.Info(t).Traits&ir.Unsized != 0 {
			diag.Fail(in.Pos, "llvm.%v takes a value that has a size", id)
		}
		access := ir.Access{Align: max(in.Align, 1), Volatile: !l.IsZero(args[3])}.At(l.Info(t).Size)
		l.Count(l.Fit(args[2], l.SizeType()), func(i ir.Value) { l.Store(args[1], l.Index(t, args[0], i), access) })
		return 0
	case ir.PtrMask:
		if l.ScalarKind(in.Type) != ir.KindPointer {
			diag.Fail(in.Pos, "llvm.ptrmask takes a pointer")
		}
		// A GEP keeps the pointer tied to its object, which a trip through an integer would not.
		address := l.ToBits(args[0])
		cleared := l.And(address, l.Fit(l.Not(args[1]), l.TypeOf(address)))
		return l.Index(ir.I8, args[0], l.Neg(cleared))
	case ir.MatrixLoad, ir.MatrixStore:
		return l.strided(in, args)
	case ir.StackSave:
		if l.T.Has(spirv.CapVariableLengthArrayINTEL) {
			return l.Do(spirv.OpSaveMemoryINTEL, in.Type)
		}
		return l.Zero(in.Type)
	case ir.StackRestore:
		if l.T.Has(spirv.CapVariableLengthArrayINTEL) {
			return l.Do(spirv.OpRestoreMemoryINTEL, ir.Void, l.View(args[0], ir.I8))
		}
		return 0
	case ir.StructuredGEP, ir.StructuredAlloca, ir.ArrayAccess, ir.StructAccess:
		diag.Fail(in.Pos, "llvm.%v needs an elementtype", id)
	}
	l.dirty = true
	return l.masked(in, args)
}

// unrolledUnits is how many loads or stores stand in for a loop. shaderCopyLimit is the size in bytes
// up to which a shader's copy is left to package logical, which does it member by member.
const unrolledUnits, shaderCopyLimit = 8, 1024

func (l *Legalizer) bulk(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	to, from, id := args[0], args[1], in.Intrinsic()
	size, known := l.Unsigned(args[2])
	volatile := !l.IsZero(args[3])
	write, read := ir.Access{Align: max(in.Align, 1), Volatile: volatile}, ir.Access{Align: max(in.SourceAlign(), 1), Volatile: volatile}
	if id == ir.MemSet {
		read = write
	}
	overlaps := id == ir.MemMove && l.mayOverlap(to, from)
	switch {
	case known && size == 0:
		return 0
	case l.T.IsLogical() && known && size <= shaderCopyLimit:
		return v
	case l.T.IsPhysical() && id != ir.MemSet && !overlaps:
		return l.copySized(to, from, l.Fit(args[2], l.SizeType()), write, read)
	}
	unit, index := uint64(1), l.SizeType()
	if known {
		unit = min(l.StoreSize(index), min(write.Align, read.Align).At(size).Bytes())
	}
	if l.T.IsLogical() {
		unit = min(unit, 4)
	}
	if l.T.IsLogical() && !l.T.DeviceAddresses {
		index = ir.I32
	}
	t, count := l.IntType(uint32(8*unit)), l.With(ir.UDiv, l.Fit(args[2], index), int64(unit))
	fetch := func(i ir.Value) ir.Value { return l.Load(t, l.Index(t, from, i), read.At(unit)) }
	if id == ir.MemSet {
		filling := l.With(ir.Mul, l.Fit(from, t), 0x0101010101010101)
		fetch = func(ir.Value) ir.Value { return filling }
	}
	put := func(i, x ir.Value) { l.Store(x, l.Index(t, to, i), write.At(unit)) }

	if known && size/unit <= unrolledUnits {
		var units []ir.Value
		for i := range int64(size / unit) {
			units = append(units, fetch(l.Int(index, i)))
		}
		for i, x := range units {
			put(l.Int(index, int64(i)), x)
		}
	} else {
		l.eachUnit(count, overlaps, to, from, func(i ir.Value) { put(i, fetch(i)) })
	}
	return 0
}

// eachUnit loops over the units of a copy, in an order that reads each before it is overwritten.
func (l *Legalizer) eachUnit(count ir.Value, overlaps bool, to, from ir.Value, move func(i ir.Value)) {
	if !overlaps {
		l.Count(count, move)
		return
	}
	backwards, last := l.isAbove(to, from), l.With(ir.Sub, count, 1)
	l.Count(count, func(i ir.Value) { move(l.Select(backwards, l.Sub(last, i), i)) })
}

// atomicBulk copies or fills with one unordered access for each element.
func (l *Legalizer) atomicBulk(id ir.Intrinsic, args []ir.Value) {
	to, from, index := args[0], args[1], l.SizeType()
	size, _ := l.Unsigned(args[3])
	if size == 0 || size&(size-1) != 0 || size > ir.MaxIntBits/8 {
		diag.Fail(l.Pos, "the elements of llvm.%v must have a power of two of bytes", id)
	}
	if l.T.IsLogical() {
		index = ir.I32
	}
	t := l.IntType(uint32(8 * size))
	access := func(op ir.Op, result ir.Type, pointer ir.Value) ir.Inst {
		in := ir.Inst{Op: op, Type: result, Align: ir.AlignOf(size)}
		if l.Space(l.TypeOf(pointer)) != target.Constant {
			in.Order = ir.Unordered
		}
		return in
	}
	count := l.With(ir.UDiv, l.Fit(args[2], index), int64(size))
	l.eachUnit(count, id == ir.AtomicMemMove && l.mayOverlap(to, from), to, from, func(i ir.Value) {
		var element ir.Value
		if id == ir.AtomicMemSet {
			element = l.Mul(l.Fit(from, t), l.BigInt(t, new(big.Int).Div(ir.Ones(l.Bits(t)), big.NewInt(0xFF))))
		} else {
			element = l.Emit(access(ir.Load, t, from), l.Index(t, from, i))
		}
		l.Emit(access(ir.Store, ir.Void, to), element, l.Index(t, to, i))
	})
}

// histogram updates one bucket after another, since several lanes may name the same.
func (l *Legalizer) histogram(id ir.Intrinsic, buckets, amount, mask ir.Value) {
	t := l.TypeOf(amount)
	if l.ScalarKind(l.TypeOf(buckets)) != ir.KindPointer {
		diag.Fail(l.Pos, "llvm.%v takes a vector of pointers", id)
	}
	update := [...]ir.Intrinsic{ir.HistogramUAddSat: ir.UAddSat, ir.HistogramUMax: ir.UMax, ir.HistogramUMin: ir.UMin}[id]
	for i, on := range l.Members(mask) {
		l.If(on, func() ir.Value {
			bucket := l.Member(buckets, i)
			old := l.Load(t, bucket, l.Natural(t))
			if update == 0 {
				return l.Store(l.Add(old, amount), bucket, l.Natural(t))
			}
			return l.Store(l.integerIntrinsic(update, t, []ir.Value{old, amount}), bucket, l.Natural(t))
		}, nil)
	}
}

// dependenceMask has the lanes on that a vectorized loop can do at once, with accesses at two addresses.
func (l *Legalizer) dependenceMask(id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	size, _ := l.Signed(args[2])
	if kind := l.Kind(l.TypeOf(args[0])); size <= 0 || size > math.MaxInt32 || l.Scalar(t) != ir.I1 || kind != ir.KindPointer && kind != ir.KindInt {
		diag.Fail(l.Pos, "llvm.%v takes two addresses and the size of an element, and gives a mask", id)
	}
	distance := l.Resize(l.Sub(l.ToBits(args[1]), l.ToBits(args[0])), l.SizeType(), true)
	if id == ir.RAWMask {
		distance = l.NegIf(l.isNegative(distance), distance)
	}
	lanes := l.With(ir.SDiv, distance, size)
	all := l.Test(ir.SLE, lanes, 0)
	return l.Build(t, func(i int) ir.Value { return l.Or(all, l.Test(ir.SGT, lanes, int64(i))) })
}

func (l *Legalizer) mayOverlap(a, b ir.Value) bool {
	first, second := l.Space(l.TypeOf(a)), l.Space(l.TypeOf(b))
	return l.T.IsLogical() || first == second || first != target.Constant && second != target.Constant && max(first, second) >= target.Generic
}

func (l *Legalizer) isAbove(a, b ir.Value) ir.Value {
	if l.TypeOf(a) != l.TypeOf(b) {
		a, b = l.Cast(ir.AddrSpaceCast, a, l.Pointer(target.Generic)), l.Cast(ir.AddrSpaceCast, b, l.Pointer(target.Generic))
	}
	return l.Compare(ir.UGT, a, b)
}

// copySized takes one memory operand for both pointers, as every version does.
func (l *Legalizer) copySized(to, from, size ir.Value, write, read ir.Access) ir.Value {
	mask := uint32(spirv.AccessAligned)
	if write.Volatile {
		mask |= spirv.AccessVolatile
	}
	return l.Do(spirv.OpCopyMemorySized, ir.Void, to, from, size, l.Word(mask), l.Word(uint32(min(write.Align, read.Align).Bytes())))
}

func (l *Legalizer) masked(in *ir.Inst, args []ir.Value) ir.Value {
	id, stores := in.Intrinsic(), in.Type == ir.Void
	var pointer, mask, data ir.Value
	if stores {
		data, pointer, mask = args[0], args[1], args[2]
	} else {
		pointer, mask, data = args[0], args[1], args[2]
	}
	t := l.TypeOf(data)
	elem, scattered := l.Scalar(t), id == ir.MaskedGather || id == ir.MaskedScatter
	if scattered && l.T.Has(spirv.CapMaskedGatherScatterINTEL) && l.storable(t) {
		align := l.Word(uint32(in.Align.Bytes()))
		if stores {
			return l.Do(spirv.OpMaskedScatterINTEL, ir.Void, data, pointer, align, mask)
		}
		// The instruction fills the lanes that are off with one value.
		fill := l.Uniform(data)
		gathered := l.Do(spirv.OpMaskedGatherINTEL, t, pointer, align, mask, cmp.Or(fill, l.Zero(elem)))
		if fill != 0 {
			return gathered
		}
		return l.Select(mask, gathered, data)
	}
	if l.Bits(elem)%8 != 0 && !scattered {
		diag.Refuse(in.Pos, "llvm.%v on lanes that are not whole bytes has no form in SPIR-V", id)
	}
	size, access := l.StoreSize(elem), ir.Access{Align: max(in.Align, 1)}
	if !scattered {
		access = access.At(size)
	}
	taken := l.Zero(l.SizeType())
	lanes := l.Members(data)
	for i, lane := range lanes {
		on := l.Member(mask, i)
		address := func() ir.Value {
			switch id {
			case ir.MaskedGather, ir.MaskedScatter:
				return l.Member(pointer, i)
			case ir.MaskedLoad, ir.MaskedStore:
				return l.Offset(pointer, uint64(i)*size)
			}
			return l.Index(ir.I8, pointer, l.With(ir.Mul, taken, int64(size)))
		}
		if stores {
			l.If(on, func() ir.Value { return l.Store(lane, address(), access) }, nil)
		} else {
			lanes[i] = l.If(on, func() ir.Value { return l.Load(elem, address(), access) }, func() ir.Value { return lane })
		}
		taken = l.Add(taken, l.Fit(on, l.SizeType()))
	}
	if stores {
		return 0
	}
	return l.Join(t, lanes...)
}

// strided loads or stores a matrix whose columns lie a number of elements apart.
func (l *Legalizer) strided(in *ir.Inst, args []ir.Value) ir.Value {
	t, data := in.Type, ir.Value(0)
	if t == ir.Void {
		t, data, args = l.TypeOf(args[0]), args[0], args[1:]
	}
	rows, _ := l.Unsigned(args[3])
	if columns, _ := l.Unsigned(args[4]); rows*columns != uint64(l.Lanes(t)) {
		diag.Fail(in.Pos, "a matrix of %d by %d is no %s", rows, columns, l.TypeName(t))
	}
	elem := l.Scalar(t)
	access := ir.Access{Align: cmp.Or(in.Align, l.AlignOf(elem)), Volatile: !l.IsZero(args[2])}.At(l.Info(elem).Size)
	address := func(i int) ir.Value {
		return l.Index(elem, args[0], l.With(ir.Add, l.With(ir.Mul, args[1], int64(i)/int64(rows)), int64(i)%int64(rows)))
	}
	if data == 0 {
		return l.Build(t, func(i int) ir.Value { return l.Load(elem, address(i), access) })
	}
	for i, lane := range l.Members(data) {
		l.Store(lane, address(i), access)
	}
	return 0
}
