package ir

import (
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/spirv"
)

// Op is what an instruction does. The comments give the operands where LLVM's text does not.
type Op uint8

const (
	Param Op = iota + 1

	Ret
	Br     // block
	CondBr // condition, block, block
	Switch // value, default block, then pairs of constant and block
	Unreachable

	FNeg
	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FAdd
	FSub
	FMul
	FDiv
	FRem

	Trunc
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt // and ptrtoaddr, which is the same where pointers are plain numbers
	IntToPtr
	Bitcast
	AddrSpaceCast

	ICmp
	FCmp
	Select
	Phi // pairs of value and block
	Freeze
	ExtractElement
	InsertElement
	Shuffle      // two vectors, then a literal for each lane
	ExtractValue // aggregate, literals
	InsertValue  // aggregate, member, literals
	GEP
	Alloca // count

	Load
	Store // value, pointer
	Fence
	CmpXchg
	AtomicRMW
	Call          // callee, arguments
	CallIntrinsic // arguments

	// DbgValue and DbgDeclare take a value, a variable and an expression. They do not count as uses.
	DbgValue
	DbgDeclare
	// Converge stands before a call that had a convergencectrl bundle, and takes its token.
	Converge

	// Construct makes a vector, array or struct of all its members.
	Construct
	// SPIRV is an instruction of SPIR-V; where that takes a literal, this takes an integer constant.
	SPIRV
	// LoadBuiltIn reads a built-in variable.
	LoadBuiltIn
	opCount
)

// OpSet has a bit for each Op.
type OpSet uint64

const AllOps OpSet = 1<<opCount - 1

func (s OpSet) Has(op Op) bool { return s>>(op&63)&1 != 0 }

var opNames = [opCount]string{"", "param", "ret", "br", "br", "switch", "unreachable", "fneg", "add", "sub", "mul",
	"udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor", "fadd", "fsub", "fmul", "fdiv", "frem",
	"trunc", "zext", "sext", "fptoui", "fptosi", "uitofp", "sitofp", "fptrunc", "fpext", "ptrtoint", "inttoptr",
	"bitcast", "addrspacecast", "icmp", "fcmp", "select", "phi", "freeze", "extractelement", "insertelement",
	"shufflevector", "extractvalue", "insertvalue", "getelementptr", "alloca", "load", "store", "fence", "cmpxchg",
	"atomicrmw", "call", "call", "#dbg_value", "#dbg_declare", "convergencectrl", "construct", "call", "call"}

func (op Op) String() string      { return opNames[op] }
func (op Op) IsTerminator() bool  { return op >= Ret && op <= Unreachable }
func (op Op) IsBinary() bool      { return op >= Add && op <= FRem }
func (op Op) IsIntBinary() bool   { return op >= Add && op <= Xor }
func (op Op) IsCast() bool        { return op >= Trunc && op <= AddrSpaceCast }
func (op Op) IsDebug() bool       { return op == DbgValue || op == DbgDeclare }
func (op Op) IsFloatBinary() bool { return op >= FAdd && op <= FRem }
func (op Op) IsDivision() bool    { return op >= UDiv && op <= SRem }
func (op Op) IsShift() bool       { return op >= Shl && op <= AShr }
func (op Op) IsBitwise() bool     { return op >= And && op <= Xor }
func (op Op) IsIntCast() bool     { return op >= Trunc && op <= SExt }

// IsFloatCast reports whether op converts a number from or to a float.
func (op Op) IsFloatCast() bool { return op >= FPToUI && op <= FPExt }

// IsLanewise reports whether each lane of op's result comes from the same lane of its operands. A bitcast may be so.
func (op Op) IsLanewise() bool { return op >= FNeg && op <= Select }

// Computes reports whether op is one of LLVM's instructions whose result depends on its operands alone.
func (op Op) Computes() bool { return op >= FNeg && op <= GEP }

// IsAccess reports whether op reads, writes or orders memory.
func (op Op) IsAccess() bool { return op >= Load && op <= AtomicRMW }

// IsMemory is IsAccess, and alloca.
func (op Op) IsMemory() bool       { return op >= Alloca && op <= AtomicRMW }
func (op Op) IsAlwaysAtomic() bool { return op >= Fence && op <= AtomicRMW }

// Pred is the predicate of a comparison, numbered as in bitcode.
type Pred uint8

const (
	FFalse Pred = iota
	OEQ
	OGT
	OGE
	OLT
	OLE
	ONE
	ORD
	UNO
	UEQ
	FUGT
	FUGE
	FULT
	FULE
	UNE
	FTrue
)

const (
	EQ Pred = iota + 32
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var (
	FloatPredNames = [...]string{"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
		"ult", "ule", "une", "true"}
	IntPredNames = [...]string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
)

func (p Pred) String() string {
	if p.IsInt() {
		return IntPredNames[p-EQ]
	}
	return FloatPredNames[p]
}

func (p Pred) IsInt() bool      { return p >= EQ }
func (p Pred) IsSigned() bool   { return p >= SGT }
func (p Pred) IsEquality() bool { return p == EQ || p == NE }

// Unsigned is the same order without the sign.
func (p Pred) Unsigned() Pred {
	if p.IsSigned() {
		return p - SGT + UGT
	}
	return p
}

// RMW is the operation of an atomicrmw, numbered as in bitcode.
type RMW uint8

const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
)

var RMWNames = [...]string{"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub",
	"fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum"}

// RMWInstructions are SPIR-V's for the operations that have one.
var RMWInstructions = [...]spirv.Op{RMWXchg: spirv.OpAtomicExchange, RMWAdd: spirv.OpAtomicIAdd, RMWSub: spirv.OpAtomicISub,
	RMWAnd: spirv.OpAtomicAnd, RMWOr: spirv.OpAtomicOr, RMWXor: spirv.OpAtomicXor, RMWMax: spirv.OpAtomicSMax,
	RMWMin: spirv.OpAtomicSMin, RMWUMax: spirv.OpAtomicUMax, RMWUMin: spirv.OpAtomicUMin,
	RMWFAdd: spirv.OpAtomicFAddEXT, RMWFMax: spirv.OpAtomicFMaxEXT, RMWFMin: spirv.OpAtomicFMinEXT}

func (r RMW) IsFloat() bool { return r >= RMWFAdd && r <= RMWFMin || r >= RMWFMaximum }

// HasInstruction reports whether SPIR-V has the operation for integers.
func (r RMW) HasInstruction() bool { return r <= RMWUMin && r != RMWNand }

// Ordering is numbered as in bitcode.
type Ordering uint8

const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var OrderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// IsMonotonic reports whether o is monotonic or stronger.
func (o Ordering) IsMonotonic() bool { return o >= Monotonic }

// Synchronizes reports whether o acquires or releases.
func (o Ordering) Synchronizes() bool { return o > Monotonic }

// Scope is a sync scope, numbered as in SPIR-V.
type Scope uint8

var scopeNames = [...]string{"", "device", "workgroup", "subgroup", "singlethread"}

// ScopeNamed takes the widest scope for a name that it does not know.
func ScopeNamed(name string) Scope {
	switch strings.TrimSuffix(name, "-one-as") {
	case "device", "agent", "cluster":
		return spirv.ScopeDevice
	case "workgroup", "block":
		return spirv.ScopeWorkgroup
	case "subgroup", "sub_group", "wavefront":
		return spirv.ScopeSubgroup
	case "singlethread", "work_item":
		return spirv.ScopeInvocation
	}
	return spirv.ScopeCrossDevice
}

type Flags uint16

const (
	NUW Flags = 1 << iota
	NSW
	InBounds
	Volatile
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowRecip
	Contract
	ApproxFunc
	Reassoc
	// Saturated and NonUniform ask for the SPIR-V decorations of those names.
	Saturated
	NonUniform
	// Effectless marks a SPIRV instruction that may be removed if nothing uses it.
	Effectless
	// Scaffold marks what a pass made on the way to a result; it is removed if nothing uses it.
	Scaffold
	attached

	FastMath = NoNaNs | NoInfs | NoSignedZeros | AllowRecip | Contract | ApproxFunc | Reassoc
)

// Inst is an instruction or a parameter. It has no Go pointers, so the collector never scans code.
type Inst struct {
	Op Op
	// sub is a Pred, an RMW, a cmpxchg's failure Ordering, a Rounding, or a second Align.
	sub   uint8
	Flags Flags
	Align Align // of an intrinsic, that of its first pointer
	Order Ordering
	Scope Scope
	Type  Type
	// aux is the type of a GEP, an alloca or a call, or which intrinsic, instruction or built-in is meant.
	aux       uint32
	at, count uint32 // the operands in Func.pool
	Pos       diag.Pos
	name      uint32
	Loc       LocID
}

// Rounding is SPIR-V's FPRoundingMode plus one. Zero is the default.
type Rounding uint8

func (in *Inst) Pred() Pred             { return Pred(in.sub) }
func (in *Inst) RMW() RMW               { return RMW(in.sub) }
func (in *Inst) FailureOrder() Ordering { return Ordering(in.sub) }
func (in *Inst) Rounding() Rounding     { return Rounding(in.sub) }
func (in *Inst) SourceAlign() Align     { return Align(in.sub) }
func (in *Inst) Elem() Type             { return Type(in.aux) }
func (in *Inst) Intrinsic() Intrinsic   { return Intrinsic(in.aux) }
func (in *Inst) SPIRV() spirv.Op        { return spirv.Op(in.aux) }
func (in *Inst) BuiltIn() spirv.BuiltIn { return spirv.BuiltIn(in.aux) }

func (in *Inst) SetPred(p Pred)             { in.sub = uint8(p) }
func (in *Inst) SetRMW(r RMW)               { in.sub = uint8(r) }
func (in *Inst) SetFailureOrder(o Ordering) { in.sub = uint8(o) }
func (in *Inst) SetRounding(r Rounding)     { in.sub = uint8(r) }
func (in *Inst) SetSourceAlign(a Align)     { in.sub = uint8(a) }
func (in *Inst) SetElem(t Type)             { in.aux = uint32(t) }
func (in *Inst) SetIntrinsic(id Intrinsic)  { in.aux = uint32(id) }

// HasElem reports whether Elem means anything for the instruction.
func (in *Inst) HasElem() bool { return in.Op == GEP || in.Op == Alloca || in.Op == Call }

// Strongest is an atomic's ordering; for a cmpxchg, the weakest that has those on both success and failure.
func (in *Inst) Strongest() Ordering {
	switch {
	case in.Op != CmpXchg:
		return in.Order
	case in.Order == Release && in.FailureOrder() == Acquire:
		return AcqRel
	}
	return max(in.Order, in.FailureOrder())
}

// IsAnnotated reports whether the instruction may have a name, flags, a rounding mode or attachments.
func (in *Inst) IsAnnotated() bool {
	return in.name != 0 || in.Flags&^(InBounds|Effectless|Scaffold) != 0 || in.sub != 0
}

// Is reports whether the instruction is a call of the intrinsic.
func (in *Inst) Is(id Intrinsic) bool { return in.Op == CallIntrinsic && in.Intrinsic() == id }

// HasEffect reports whether the instruction must stay though its result is not used.
func (in *Inst) HasEffect() bool {
	switch in.Op {
	case Load:
		return in.Flags&Volatile != 0 || in.Order != NotAtomic
	case SPIRV:
		return in.Flags&Effectless == 0
	case CallIntrinsic:
		return in.Intrinsic().HasEffect()
	case Store, Fence, CmpXchg, AtomicRMW, Call, Converge, Param:
		return true
	}
	return in.Op.IsTerminator()
}

// Expr is the instruction's operation as that of a constant expression.
func (in *Inst) Expr() Expr { return Expr{in.Op, in.Pred(), in.Flags & InBounds, in.Elem()} }

// Inst is the instruction that computes e.
func (e Expr) Inst(t Type) Inst {
	return Inst{Op: e.Op, sub: uint8(e.Pred), Flags: e.Flags, Type: t, aux: uint32(e.Elem)}
}
