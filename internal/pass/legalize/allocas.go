package legalize

import (
	"math"
	"math/bits"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// largestBoundedAlloca is how many bytes are set aside for an alloca whose size is only known to be no larger.
const largestBoundedAlloca = 1 << 16

// allocas leaves two kinds: those of one element, which stand for a variable of the function
// wherever they are, and those with a count that is no constant, which need an extension.
func (l *Legalizer) allocas(f *ir.Func) {
	plain, late := true, false
	for i, b := range f.Order {
		for _, v := range f.Blocks[b].Insts {
			if in := &f.Insts[v]; in.Op == ir.Alloca {
				plain, late = plain && in.Type == ir.Ptr && f.Args(in)[0] == l.Word(1), late || i > 0 && in.Flags&ir.Scaffold == 0
			}
		}
	}
	if plain && !late {
		return
	}
	var outliving map[ir.Value]bool
	if late {
		outliving = l.outliving(f)
	}
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if in.Op != ir.Alloca || in.Type == ir.Ptr && args[0] == l.Word(1) && !outliving[v] {
			return v
		}
		if space := l.Space(in.Type); space != target.Private && space != target.Generic {
			diag.Refuse(in.Pos, "an alloca in address space %d has no form in SPIR-V", space)
		}
		made, count := *in, args[0]
		made.Type = ir.Ptr
		most := l.upperBound(count, 4)
		extended := l.T.Has(spirv.CapVariableLengthArrayINTEL) && l.T.IsPhysical()
		switch sized := l.sizedArray(in.Elem(), count, 4); {
		case sized != 0 && !extended && !outliving[v]:
			made.SetElem(sized)
			return l.Cast(ir.AddrSpaceCast, l.View(l.Emit(made, l.Word(1)), l.Info(sized).Fields[0]), in.Type)
		case !outliving[v] && (count.IsConst() || !extended && most <= largestBoundedAlloca/max(1, l.Info(in.Elem()).Size)):
			count = l.Word(1)
			if most > 1 && !l.IsUndef(args[0]) {
				made.SetElem(l.Array(most, in.Elem()))
			}
		case extended:
			count = l.Pure(spirv.OpCopyObject, l.SizeType(), l.Fit(count, l.SizeType()))
		case outliving[v]:
			spirv.MissingExtension(in.Pos, "an alloca in a loop whose address outlives the round", spirv.INTEL_variable_length_array).Raise()
		default:
			spirv.MissingExtension(in.Pos, "an alloca of unbounded size", spirv.INTEL_variable_length_array).Raise()
		}
		return l.Cast(ir.AddrSpaceCast, l.Emit(made, count), in.Type)
	})
}

// sizedArray is a type with room for count elements, if that is a specialization constant or a multiple of one; or else zero.
func (l *Legalizer) sizedArray(elem ir.Type, count ir.Value, depth int) ir.Type {
	if !count.IsLocal() || depth == 0 || l.T.IsLogical() {
		return 0
	}
	in, args := &l.F.Insts[count], l.F.Operands(count)
	if in.Op == ir.ZExt || in.Op == ir.SExt {
		return l.sizedArray(elem, args[0], depth-1)
	}
	if len(args) != 2 {
		return 0
	}
	switch n, known := l.Unsigned(args[1]); {
	case !known || n == 0 || n > math.MaxInt32:
	case in.Op == ir.Mul:
		return l.sizedArray(l.Array(n, elem), args[0], depth-1)
	case in.Op == ir.Shl && n < 31:
		return l.sizedArray(l.Array(1<<n, elem), args[0], depth-1)
	case in.Op == ir.SPIRV && in.SPIRV() == spirv.OpSpecConstant && in.Type.IsStandardInt():
		if id, ok := l.Unsigned(args[0]); ok {
			return l.Target(abi.SizedArrayType, []ir.Type{l.storageType(elem), in.Type}, uint32(id), uint32(n))
		}
	}
	return 0
}

// upperBound is a number that the unsigned x does not exceed, from the last few steps that made it.
func (l *Legalizer) upperBound(x ir.Value, depth int) uint64 {
	most := uint64(1)<<min(l.Bits(l.TypeOf(x)), 64) - 1
	if n, known := l.Unsigned(x); known {
		return n
	} else if !x.IsLocal() || depth == 0 {
		return most
	}
	in := &l.F.Insts[x]
	of := func(i int) uint64 { return l.upperBound(l.F.Args(in)[i], depth-1) }
	switch {
	case in.Op == ir.ZExt || in.Op == ir.Trunc || in.Op == ir.LShr || in.Op == ir.UDiv:
		return min(most, of(0))
	case in.Op == ir.And || in.Op == ir.URem || in.Op == ir.SPIRV && (in.SPIRV() == spirv.CLUMin || in.SPIRV() == spirv.GLSLUMin):
		return min(of(0), of(1))
	case in.Op == ir.Select:
		return max(of(1), of(2))
	case in.Op == ir.Add && bits.Len64(of(0)|of(1)) < 32:
		return min(most, of(0)+of(1))
	case in.Op == ir.Mul && bits.Len64(of(0)|of(1)) < 32:
		return min(most, of(0)*of(1))
	case in.Op == ir.Shl && of(0) < 1<<32 && of(1) < 32:
		return min(most, of(0)<<of(1))
	}
	return most
}

// outliving finds the allocas that make new memory each time round a cycle while the last round's can
// still be reached: through memory, or through a phi at or above them. One variable cannot stand for those.
func (l *Legalizer) outliving(f *ir.Func) map[ir.Value]bool {
	g := &l.graph
	g.Compute(f)
	cyclic := make([]bool, len(f.Blocks))
	g.Components(g.Order, g.Reachable, func(component []ir.Block) {
		for _, b := range component {
			cyclic[b] = true
		}
	})
	type source struct {
		alloca ir.Value
		block  ir.Block
	}
	sources, found := map[ir.Value]source{}, map[ir.Value]bool{}
	// The second round sees what reaches a phi by a back edge.
	for range 2 {
		for _, b := range g.Order {
			for _, v := range f.Blocks[b].Insts {
				in := &f.Insts[v]
				if in.Op == ir.Alloca && cyclic[b] && in.Flags&ir.Scaffold == 0 {
					sources[v] = source{v, b}
				}
				for i, arg := range f.Args(in) {
					from, derived := sources[arg]
					switch {
					case !derived:
					case in.Op == ir.Store && i == 0, in.Op == ir.Phi && g.Rank[b] <= g.Rank[from.block]:
						found[from.alloca] = true
					case in.Op == ir.GEP || in.Op == ir.Phi || in.Op == ir.Select || in.Op.IsCast() || in.Op == ir.InsertValue:
						sources[v] = from
					}
				}
			}
		}
	}
	return found
}
