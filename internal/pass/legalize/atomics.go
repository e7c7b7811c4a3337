package legalize

import (
	"cmp"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// atomics leaves only those that are one instruction. The others become loops that compare and exchange.
func (l *Legalizer) atomics(f *ir.Func) {
	l.rewriteAndTidy(f, func(v ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
		if in.Op == ir.SPIRV && in.SPIRV().IsAtomic() && l.isOwn(args[0]) {
			return cmp.Or(l.unsharedFriendly(in, args), v)
		}
		if in.Order == ir.NotAtomic || in.Op == ir.Fence {
			return v
		}
		a := atomicAccess{Legalizer: l, in: *in, address: args[0], valueType: in.Type}
		switch in.Op {
		case ir.Store:
			a.address, a.operand = args[1], args[0]
		case ir.AtomicRMW:
			a.operand = args[1]
		case ir.CmpXchg:
			a.expected, a.operand = args[1], args[2]
		}
		if a.operand != 0 {
			a.valueType = l.TypeOf(a.operand)
		}
		if l.isOwn(a.address) {
			return l.Unshared(in, a.address, a.expected, a.operand)
		}
		if bits := l.TotalBits(a.valueType); bits > 64 {
			diag.Refuse(in.Pos, "an atomic of %d bits has no form in SPIR-V, where they have at most 64", bits)
		} else if in.Align.Bytes()*8 < bits {
			diag.Refuse(in.Pos, "an atomic that is not aligned to its size has no form in SPIR-V")
		}
		if a.hasInstruction() {
			return v
		}
		l.dirty = true
		return a.replacement()
	})
}

// atomicAccess is one atomic instruction.
type atomicAccess struct {
	*Legalizer
	in                         ir.Inst
	valueType                  ir.Type
	address, operand, expected ir.Value
}

func (a *atomicAccess) hasInstruction() bool {
	rmw := ir.RMWXchg
	if a.in.Op == ir.AtomicRMW {
		rmw = a.in.RMW()
	}
	switch {
	case a.valueType == ir.I32 || a.valueType == ir.I64 || a.valueType == ir.I16 && a.T.Uses(spirv.INTEL_16bit_atomics):
		return rmw.HasInstruction()
	case rmw == ir.RMWXchg && a.T.KernelsOnVulkan():
		return false // an atomic on floats is a feature of a device
	case rmw == ir.RMWXchg:
		return a.valueType == ir.Float || a.valueType == ir.Double || a.valueType == ir.BFloat && a.T.Uses(spirv.INTEL_16bit_atomics) && a.T.Has(spirv.CapBFloat16TypeKHR)
	}
	return rmw != ir.RMWFSub && a.hasFloatUpdate(rmw)
}

func (a *atomicAccess) hasFloatUpdate(rmw ir.RMW) bool {
	capability, ok := target.FloatAtomic(a.Module, a.valueType, rmw)
	if a.valueType == ir.BFloat && (!a.T.Uses(spirv.INTEL_16bit_atomics) || !a.T.Has(spirv.CapBFloat16TypeKHR)) {
		return false
	}
	// The instruction is its own extension's, whichever has the capability.
	owner := spirv.EXT_shader_atomic_float_min_max
	if rmw == ir.RMWFAdd {
		owner = spirv.EXT_shader_atomic_float_add
	}
	return ok && a.T.Has(capability) && a.T.Allows(owner)
}

func (a *atomicAccess) replacement() ir.Value {
	in, bits := a.in, uint32(a.TotalBits(a.valueType))
	updates := in.Op == ir.AtomicRMW && in.RMW() != ir.RMWXchg
	switch {
	case updates && in.RMW() == ir.RMWFSub && a.hasFloatUpdate(ir.RMWFAdd):
		in.SetRMW(ir.RMWFAdd)
		return a.Emit(in, a.address, a.FNeg(a.operand))
	case a.Space(a.TypeOf(a.address)) == target.Private && a.T.IsPhysical():
		return a.Unshared(&in, a.address, a.expected, a.operand)
	case bits < 32 || updates:
		return a.onWord(bits)
	}
	// A pointer or a vector moves as an integer.
	word := a.IntType(bits)
	switch in.Op {
	case ir.Store:
		return a.Emit(in, a.toInteger(a.operand), a.address)
	case ir.CmpXchg:
		in.Type = a.Struct(false, word, ir.I1)
		pair := a.Emit(in, a.address, a.toInteger(a.expected), a.toInteger(a.operand))
		return a.Join(a.in.Type, a.fromInteger(a.Member(pair, 0), a.valueType), a.Member(pair, 1))
	case ir.Load:
		in.Type = word
		return a.fromInteger(a.Emit(in, a.address), a.valueType)
	}
	in.Type = word
	return a.fromInteger(a.Emit(in, a.address, a.toInteger(a.operand)), a.valueType)
}

// toInteger is one integer with all the bits of a scalar or a vector.
func (l *Legalizer) toInteger(x ir.Value) ir.Value {
	return l.Cast(ir.Bitcast, l.ToBits(x), l.IntType(uint32(l.TotalBits(l.TypeOf(x)))))
}

func (l *Legalizer) fromInteger(x ir.Value, t ir.Type) ir.Value {
	return l.FromBits(l.Cast(ir.Bitcast, x, l.IntLike(t)), t)
}

// Unshared does an atomic operation with plain accesses, for memory that no other thread can reach.
func (l *Legalizer) Unshared(in *ir.Inst, pointer, expected, operand ir.Value) ir.Value {
	switch in.Op {
	case ir.Load:
		return l.Load(in.Type, pointer, in.Access())
	case ir.Store:
		return l.Store(operand, pointer, in.Access())
	}
	stored, result := l.Update(in, l.Load(l.TypeOf(operand), pointer, in.Access()), expected, operand)
	l.Store(stored, pointer, in.Access())
	return result
}

// Update is what an atomicrmw or a cmpxchg stores and gives, if it finds old.
func (l *Legalizer) Update(in *ir.Inst, old, expected, operand ir.Value) (stored, result ir.Value) {
	if in.Op == ir.AtomicRMW {
		return l.updated(in.RMW(), old, operand), old
	}
	equal := l.Compare(ir.EQ, old, expected)
	return l.Select(equal, operand, old), l.Join(in.Type, old, equal)
}

// onWord works on the word of 32 or 64 bits that holds the value, in a loop unless it only loads.
func (a *atomicAccess) onWord(bits uint32) ir.Value {
	word := a.IntType(max(bits, 32))
	pointer, shift := a.address, a.Zero(word)
	if a.in.Align.Bytes() < 4 {
		misalignment := a.With(ir.And, a.Cast(ir.PtrToInt, pointer, ir.I32), 3)
		pointer, shift = a.Index(ir.I8, pointer, a.Neg(misalignment)), a.With(ir.Shl, misalignment, 3)
	}
	extract := func(from ir.Value) ir.Value {
		return a.fromInteger(a.widened(a.Binary(ir.LShr, from, shift), bits, false), a.valueType)
	}
	others := a.Not(a.Binary(ir.Shl, a.BigInt(word, ir.Ones(bits)), shift))
	insert := func(into, x ir.Value) ir.Value {
		return a.Or(a.And(into, others), a.Binary(ir.Shl, a.Fit(a.toInteger(x), word), shift))
	}
	load := ir.Inst{Op: ir.Load, Type: word, Align: ir.AlignOf(a.StoreSize(word)), Order: ir.Monotonic, Scope: a.in.Scope, Flags: a.in.Flags & ir.Volatile}
	if a.in.Op == ir.Load {
		load.Order = a.in.Order
		return extract(a.Emit(load, pointer))
	}
	exchange := load
	exchange.Op, exchange.Type, exchange.Order = ir.CmpXchg, a.Struct(false, word, ir.I1), max(a.in.Order, ir.Monotonic)
	exchange.SetFailureOrder(ir.Monotonic)
	if a.in.Op == ir.CmpXchg {
		exchange.SetFailureOrder(a.in.FailureOrder())
	}
	var succeeded ir.Value
	seen := a.Loop([]ir.Value{a.Emit(load, pointer)}, func(state []ir.Value) ([]ir.Value, ir.Value) {
		guess, stored := state[0], a.operand
		if a.in.Op == ir.CmpXchg {
			guess = insert(guess, a.expected)
		} else if a.in.Op == ir.AtomicRMW {
			stored = a.updated(a.in.RMW(), extract(guess), stored)
		}
		pair := a.Emit(exchange, pointer, guess, insert(guess, stored))
		found := a.Member(pair, 0)
		succeeded = a.Member(pair, 1)
		again := a.Not(succeeded)
		if a.in.Op == ir.CmpXchg {
			// It has failed for good unless only the word's other bytes were not as guessed.
			again = a.And(again, a.Compare(ir.EQ, extract(found), a.expected))
		}
		return []ir.Value{found}, again
	})[0]
	switch a.in.Op {
	case ir.Store:
		return 0
	case ir.CmpXchg:
		return a.Join(a.in.Type, extract(seen), succeeded)
	}
	return extract(seen)
}

var updateForms = [len(ir.RMWNames)]struct {
	op ir.Op
	id ir.Intrinsic
}{ir.RMWAdd: {op: ir.Add}, ir.RMWSub: {op: ir.Sub}, ir.RMWAnd: {op: ir.And}, ir.RMWOr: {op: ir.Or}, ir.RMWXor: {op: ir.Xor},
	ir.RMWFAdd: {op: ir.FAdd}, ir.RMWFSub: {op: ir.FSub},
	ir.RMWMax: {id: ir.SMax}, ir.RMWMin: {id: ir.SMin}, ir.RMWUMax: {id: ir.UMax}, ir.RMWUMin: {id: ir.UMin}, ir.RMWUSubSat: {id: ir.USubSat},
	ir.RMWFMax: {id: ir.MaxNum}, ir.RMWFMin: {id: ir.MinNum}, ir.RMWFMaximum: {id: ir.Maximum}, ir.RMWFMinimum: {id: ir.Minimum},
	ir.RMWFMaximumNum: {id: ir.MaximumNum}, ir.RMWFMinimumNum: {id: ir.MinimumNum}}

// updated is what an atomicrmw stores.
func (l *Legalizer) updated(rmw ir.RMW, old, x ir.Value) ir.Value {
	switch form := updateForms[rmw]; {
	case form.op != 0:
		return l.Binary(form.op, old, x)
	case rmw.IsFloat():
		return l.float(form.id, old, x)
	case form.id != 0:
		return l.integerIntrinsic(form.id, l.TypeOf(x), []ir.Value{old, x})
	case rmw == ir.RMWNand:
		return l.Not(l.And(old, x))
	case rmw == ir.RMWUIncWrap:
		return l.Select(l.Compare(ir.UGE, old, x), l.Zero(l.TypeOf(x)), l.With(ir.Add, old, 1))
	case rmw == ir.RMWUDecWrap:
		return l.Select(l.Or(l.Test(ir.EQ, old, 0), l.Compare(ir.UGT, old, x)), x, l.With(ir.Sub, old, 1))
	case rmw == ir.RMWUSubCond:
		return l.Select(l.Compare(ir.UGE, old, x), l.Sub(old, x), old)
	}
	return x
}
