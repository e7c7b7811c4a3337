package legalize

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// storable reports whether SPIR-V has t, with every byte where LLVM puts it.
func (l *Legalizer) storable(t ir.Type) bool {
	awkward := ir.HasBool | ir.HasOddInt | ir.HasOddVector | ir.HasEmptyArray | ir.HasForeign | ir.Unsized
	if l.T.IsLogical() {
		awkward |= ir.HasLongVector // and package logical places the members
	} else {
		awkward |= ir.Unnatural
	}
	traits := l.Info(t).Traits
	if traits&ir.HasMisfitPointer != 0 && !l.T.FromHLSL() {
		diag.Refuse(l.Pos, "%s cannot lie in memory: the data layout gives pointers a width or an alignment by address space, "+
			"and SPIR-V's all have %d bits", l.TypeName(t), l.T.Bits)
	}
	return traits&awkward == 0 && (traits&ir.HasBFloat == 0 || l.T.Has(spirv.CapBFloat16TypeKHR))
}

// indexesOddly reports whether a GEP is not an access chain as it stands.
func (l *Legalizer) indexesOddly(f *ir.Func, in *ir.Inst, args []ir.Value) bool {
	if elem := in.Elem(); len(args) == 1 && elem.IsNumber() && elem != ir.BFloat && l.Lanes(in.Type) == 0 {
		return false // a view for an instruction that needs this pointee, however the layout pads it
	}
	if in.Type != ir.Ptr && l.Lanes(in.Type) > 0 || in.Elem() != ir.I8 && l.T.IsPhysical() && !l.storable(in.Elem()) {
		return true
	}
	for _, index := range args[1:] {
		if !l.Module.TypeIn(f, index).IsStandardInt() {
			return true
		}
	}
	return false
}

// memory takes apart the accesses of types that are not storable, and addresses such types by bytes.
func (l *Legalizer) memory(f *ir.Func) {
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		l.dirty = true
		switch {
		case in.Op == ir.Alloca && l.T.IsPhysical():
			l.inType(in.Elem(), in.Pos)
			f.Insts[v].SetElem(l.storageType(in.Elem()))
		case in.Op == ir.GEP && l.indexesOddly(f, in, args):
			return l.EachLane(in.Type, args, func(_ ir.Type, args []ir.Value) ir.Value { return l.gep(in, args) })
		case in.Order != ir.NotAtomic:
		case in.Op == ir.Load && !l.storable(in.Type):
			return l.loadParts(in.Type, args[0], 0, in.Access())
		case in.Op == ir.Store && !l.storable(l.TypeOf(args[0])):
			l.storeParts(args[0], args[1], 0, in.Access())
			return 0
		}
		return v
	})
}

func (l *Legalizer) gep(in *ir.Inst, args []ir.Value) ir.Value {
	if len(args) == 1 {
		return args[0]
	}
	if !l.storable(in.Elem()) && l.T.IsPhysical() {
		return l.Mark(l.Index(ir.I8, args[0], l.ByteOffset(in.Elem(), args[1:])), in.Flags&ir.InBounds)
	}
	indices := slices.Clone(args[1:])
	for i, index := range indices {
		if !l.isStandard(l.TypeOf(index)) {
			indices[i] = l.Resize(index, l.SizeType(), true)
		}
	}
	return l.Mark(l.Index(in.Elem(), args[0], indices...), in.Flags&ir.InBounds)
}

// hasMembersInBytes reports whether each member of t starts at a byte.
func (l *Legalizer) hasMembersInBytes(t ir.Type) bool {
	return l.Info(t).IsAggregate() || l.Lanes(t) > 0 && l.Bits(t)%8 == 0
}

// pieces cuts the bytes of an integer into standard ones, the largest first.
func (l *Legalizer) pieces(t ir.Type, visit func(piece ir.Type, offset uint64)) {
	for offset, size, unit := uint64(0), l.StoreSize(t), uint64(8); offset < size; {
		if offset+unit > size {
			unit /= 2
			continue
		}
		visit(l.IntType(uint32(8*unit)), offset)
		offset += unit
	}
}

// wholeInMemory reports whether one load or store moves a t. The bfloat pass gives that one another type.
func (l *Legalizer) wholeInMemory(t ir.Type) bool { return l.storable(t) || l.Kind(t) == ir.KindFloat }

func (l *Legalizer) loadParts(t ir.Type, base ir.Value, offset uint64, access ir.Access) ir.Value {
	switch info := l.Info(t); {
	case l.StoreSize(t) == 0 || l.IsTarget(t, abi.PaddingType):
		return l.Zero(t)
	case l.wholeInMemory(t):
		return l.Load(t, l.Offset(base, offset), access.At(offset))
	case l.hasMembersInBytes(t):
		return l.Build(t, func(i int) ir.Value {
			return l.loadParts(info.Member(uint64(i)), base, offset+l.MemberOffset(info, uint64(i)), access)
		})
	case info.Kind == ir.KindVector:
		return l.Cast(ir.Bitcast, l.loadParts(l.IntType(uint32(l.TotalBits(t))), base, offset, access), t)
	}
	var loaded []bitPiece
	l.pieces(t, func(piece ir.Type, at uint64) {
		loaded = append(loaded, bitPiece{l.Load(piece, l.Offset(base, offset+at), access.At(offset+at)), int64(8 * at)})
	})
	return l.bitField(loaded, 0, l.Bits(t))
}

func (l *Legalizer) storeParts(x, base ir.Value, offset uint64, access ir.Access) {
	switch t := l.TypeOf(x); {
	case l.StoreSize(t) == 0 || l.IsTarget(t, abi.PaddingType):
	case l.wholeInMemory(t):
		l.Store(x, l.Offset(base, offset), access.At(offset))
	case l.hasMembersInBytes(t):
		for i, member := range l.Members(x) {
			l.storeParts(member, base, offset+l.MemberOffset(l.Info(t), uint64(i)), access)
		}
	case l.Lanes(t) > 0:
		l.storeParts(l.toInteger(x), base, offset, access)
	default:
		words := l.appendPieces(nil, x, 0)
		l.pieces(t, func(piece ir.Type, at uint64) {
			l.Store(l.bitField(words, int64(8*at), l.Bits(piece)), l.Offset(base, offset+at), access.At(offset+at))
		})
	}
}
