package ir

const (
	// Integers.
	Abs Intrinsic = iota + 1
	SMin
	SMax
	UMin
	UMax
	SCmp
	UCmp
	Ctpop
	Ctlz
	Cttz
	BitReverse
	BSwap
	FShl
	FShr
	ClMul
	PDep
	PExt
	MaskedUDiv
	MaskedSDiv
	MaskedURem
	MaskedSRem
	SAddSat
	UAddSat
	SSubSat
	USubSat
	SShlSat
	UShlSat
	SAddOverflow
	UAddOverflow
	SSubOverflow
	USubOverflow
	SMulOverflow
	UMulOverflow
	SMulFix
	UMulFix
	SMulFixSat
	UMulFixSat
	SDivFix
	UDivFix
	SDivFixSat
	UDivFixSat

	// Floats.
	Sqrt
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Atan2
	Sinh
	Cosh
	Tanh
	Exp
	Exp2
	Exp10
	Log
	Log2
	Log10
	Pow
	PowI
	Ldexp
	Frexp
	Modf
	SinCos
	SinCosPi
	FAbs
	CopySign
	FMA
	FMulAdd
	Canonicalize
	ArithmeticFence
	Floor
	Ceil
	FTrunc
	Rint
	NearbyInt
	Round
	RoundEven
	LRint
	LLRint
	LRound
	LLRound
	MinNum
	MaxNum
	Minimum
	Maximum
	MinimumNum
	MaximumNum
	IsFPClass
	FPToSISat
	FPToUISat
	FPTruncRound
	ToFP16
	FromFP16

	// Vectors.
	ReduceAdd
	ReduceMul
	ReduceAnd
	ReduceOr
	ReduceXor
	ReduceSMin
	ReduceSMax
	ReduceUMin
	ReduceUMax
	ReduceFAdd
	ReduceFMul
	ReduceFMin
	ReduceFMax
	ReduceFMinimum
	ReduceFMaximum
	VectorReverse
	VectorExtract
	VectorInsert
	VectorSplice
	SpliceLeft
	SpliceRight
	Interleave2
	Interleave3
	Interleave4
	Interleave5
	Interleave6
	Interleave7
	Interleave8
	Deinterleave2
	Deinterleave3
	Deinterleave4
	Deinterleave5
	Deinterleave6
	Deinterleave7
	Deinterleave8
	PartialAdd
	PartialFAdd
	Compress
	LastActive
	TrailingZeroLanes
	VectorMatch
	StepVector
	ActiveLaneMask
	MatrixMultiply
	MatrixTranspose

	// Memory.
	MemCpy
	MemMove
	MemSet
	MemSetPattern
	AtomicMemCpy
	AtomicMemMove
	AtomicMemSet
	LoadRelative
	GCRead
	GCWrite
	HistogramAdd
	HistogramUAddSat
	HistogramUMax
	HistogramUMin
	WARMask
	RAWMask
	ArrayAccess
	StructAccess
	PtrMask
	MatrixLoad
	MatrixStore
	MaskedLoad
	MaskedStore
	MaskedGather
	MaskedScatter
	ExpandLoad
	CompressStore
	StackSave
	StackRestore
	StructuredGEP
	StructuredAlloca
	VAStart
	VAArg
	VACopy
	VAEnd

	// Hints, and queries with a plain answer.
	Assume
	Expect
	IsConstant
	ObjectSize
	AllowCheck
	LifetimeStart
	LifetimeEnd
	InvariantStart
	InvariantEnd
	Launder
	Strip
	Copy
	ThreadLocal
	ScopeDecl
	Prefetch
	DoNothing
	SideEffect
	FakeUse
	PseudoProbe
	Annotation
	PtrAnnotation
	VarAnnotation
	Trap
	DebugTrap
	UBSanTrap
	LoopTrap
	CondLoop
	WidenableCondition
	PublicTypeTest
	AllowSanitizer
	UnionAccess
	DynamicAreaOffset
	StackGuard
	StackProtector
	VScale
	VectorLength
	TestIterations
	TestStartIterations
	LoopDecrement
	GetFPEnv
	SetRounding
	GetRounding
	ReturnAddress
	FrameAddress
	CycleCounter
	SteadyCounter
	ConvergenceEntry
	ConvergenceAnchor
	ConvergenceLoop

	// The readers turn these into debug instructions.
	DebugValue
	DebugDeclare
	DebugAssign
	DebugAddr
	DebugLabel

	// Resources of shaders.
	HandleFromBinding
	HandleFromImplicitBinding
	CounterFromBinding
	CounterFromImplicitBinding
	NonUniformIndex
	ResourcePointer
	ResourceBase
	UpdateCounter
	LoadRaw
	StoreRaw
	LoadTyped
	StoreTyped
)

var intrinsics = [...]struct {
	name      string // after "llvm."
	signature Signature
	effect    bool
}{
	Abs:                        {"abs", "I:Ib", false},
	SMin:                       {"smin", "I:II", false},
	SMax:                       {"smax", "I:II", false},
	UMin:                       {"umin", "I:II", false},
	UMax:                       {"umax", "I:II", false},
	SCmp:                       {"scmp", "J:II", false},
	UCmp:                       {"ucmp", "J:II", false},
	Ctpop:                      {"ctpop", "I:I", false},
	Ctlz:                       {"ctlz", "I:Ib", false},
	Cttz:                       {"cttz", "I:Ib", false},
	BitReverse:                 {"bitreverse", "I:I", false},
	BSwap:                      {"bswap", "I:I", false},
	FShl:                       {"fshl", "I:III", false},
	FShr:                       {"fshr", "I:III", false},
	ClMul:                      {"clmul", "I:II", false},
	PDep:                       {"pdep", "I:II", false},
	PExt:                       {"pext", "I:II", false},
	MaskedUDiv:                 {"masked.udiv", "I:VIIB", false},
	MaskedSDiv:                 {"masked.sdiv", "I:VIIB", false},
	MaskedURem:                 {"masked.urem", "I:VIIB", false},
	MaskedSRem:                 {"masked.srem", "I:VIIB", false},
	SAddSat:                    {"sadd.sat", "I:II", false},
	UAddSat:                    {"uadd.sat", "I:II", false},
	SSubSat:                    {"ssub.sat", "I:II", false},
	USubSat:                    {"usub.sat", "I:II", false},
	SShlSat:                    {"sshl.sat", "I:II", false},
	UShlSat:                    {"ushl.sat", "I:II", false},
	SAddOverflow:               {"sadd.with.overflow", "{IB}:II", false},
	UAddOverflow:               {"uadd.with.overflow", "{IB}:II", false},
	SSubOverflow:               {"ssub.with.overflow", "{IB}:II", false},
	USubOverflow:               {"usub.with.overflow", "{IB}:II", false},
	SMulOverflow:               {"smul.with.overflow", "{IB}:II", false},
	UMulOverflow:               {"umul.with.overflow", "{IB}:II", false},
	SMulFix:                    {"smul.fix", "I:II#w", false},
	UMulFix:                    {"umul.fix", "I:II#w", false},
	SMulFixSat:                 {"smul.fix.sat", "I:II#w", false},
	UMulFixSat:                 {"umul.fix.sat", "I:II#w", false},
	SDivFix:                    {"sdiv.fix", "I:II#w", false},
	UDivFix:                    {"udiv.fix", "I:II#w", false},
	SDivFixSat:                 {"sdiv.fix.sat", "I:II#w", false},
	UDivFixSat:                 {"udiv.fix.sat", "I:II#w", false},
	Sqrt:                       {"sqrt", "F:F", false},
	Sin:                        {"sin", "F:F", false},
	Cos:                        {"cos", "F:F", false},
	Tan:                        {"tan", "F:F", false},
	Asin:                       {"asin", "F:F", false},
	Acos:                       {"acos", "F:F", false},
	Atan:                       {"atan", "F:F", false},
	Atan2:                      {"atan2", "F:FF", false},
	Sinh:                       {"sinh", "F:F", false},
	Cosh:                       {"cosh", "F:F", false},
	Tanh:                       {"tanh", "F:F", false},
	Exp:                        {"exp", "F:F", false},
	Exp2:                       {"exp2", "F:F", false},
	Exp10:                      {"exp10", "F:F", false},
	Log:                        {"log", "F:F", false},
	Log2:                       {"log2", "F:F", false},
	Log10:                      {"log10", "F:F", false},
	Pow:                        {"pow", "F:FF", false},
	PowI:                       {"powi", "F:Fx", false},
	Ldexp:                      {"ldexp", "F:FJ", false},
	Frexp:                      {"frexp", "{FJ}:F", false},
	Modf:                       {"modf", "{FF}:F", false},
	SinCos:                     {"sincos", "{FF}:F", false},
	SinCosPi:                   {"sincospi", "{FF}:F", false},
	FAbs:                       {"fabs", "F:F", false},
	CopySign:                   {"copysign", "F:FF", false},
	FMA:                        {"fma", "F:FFF", false},
	FMulAdd:                    {"fmuladd", "F:FFF", false},
	Canonicalize:               {"canonicalize", "F:F", false},
	ArithmeticFence:            {"arithmetic.fence", "F:F", false},
	Floor:                      {"floor", "F:F", false},
	Ceil:                       {"ceil", "F:F", false},
	FTrunc:                     {"trunc", "F:F", false},
	Rint:                       {"rint", "F:F", false},
	NearbyInt:                  {"nearbyint", "F:F", false},
	Round:                      {"round", "F:F", false},
	RoundEven:                  {"roundeven", "F:F", false},
	LRint:                      {"lrint", "J:F", false},
	LLRint:                     {"llrint", "J:F", false},
	LRound:                     {"lround", "J:F", false},
	LLRound:                    {"llround", "J:F", false},
	MinNum:                     {"minnum", "F:FF", false},
	MaxNum:                     {"maxnum", "F:FF", false},
	Minimum:                    {"minimum", "F:FF", false},
	Maximum:                    {"maximum", "F:FF", false},
	MinimumNum:                 {"minimumnum", "F:FF", false},
	MaximumNum:                 {"maximumnum", "F:FF", false},
	IsFPClass:                  {"is.fpclass", "B:F#w", false},
	FPToSISat:                  {"fptosi.sat", "J:F", false},
	FPToUISat:                  {"fptoui.sat", "J:F", false},
	FPTruncRound:               {"fptrunc.round", "G:Fm", false},
	ToFP16:                     {"convert.to.fp16", "i:f", false},
	FromFP16:                   {"convert.from.fp16", "f:i", false},
	ReduceAdd:                  {"vector.reduce.add", "e:VI", false},
	ReduceMul:                  {"vector.reduce.mul", "e:VI", false},
	ReduceAnd:                  {"vector.reduce.and", "e:VI", false},
	ReduceOr:                   {"vector.reduce.or", "e:VI", false},
	ReduceXor:                  {"vector.reduce.xor", "e:VI", false},
	ReduceSMin:                 {"vector.reduce.smin", "e:VI", false},
	ReduceSMax:                 {"vector.reduce.smax", "e:VI", false},
	ReduceUMin:                 {"vector.reduce.umin", "e:VI", false},
	ReduceUMax:                 {"vector.reduce.umax", "e:VI", false},
	ReduceFAdd:                 {"vector.reduce.fadd", "e:eVF", false},
	ReduceFMul:                 {"vector.reduce.fmul", "e:eVF", false},
	ReduceFMin:                 {"vector.reduce.fmin", "e:VF", false},
	ReduceFMax:                 {"vector.reduce.fmax", "e:VF", false},
	ReduceFMinimum:             {"vector.reduce.fminimum", "e:VF", false},
	ReduceFMaximum:             {"vector.reduce.fmaximum", "e:VF", false},
	VectorReverse:              {"vector.reverse", "T:VT", false},
	VectorExtract:              {"vector.extract", "VT:u#i", false},
	VectorInsert:               {"vector.insert", "T:VTu#i", false},
	VectorSplice:               {"vector.splice", "T:VTT#w", false},
	SpliceLeft:                 {"vector.splice.left", "T:VTTw", false},
	SpliceRight:                {"vector.splice.right", "T:VTTw", false},
	Interleave2:                {"vector.interleave2", "u:VTT", false},
	Interleave3:                {"vector.interleave3", "u:VTTT", false},
	Interleave4:                {"vector.interleave4", "u:VTTTT", false},
	Interleave5:                {"vector.interleave5", "u:VTTTTT", false},
	Interleave6:                {"vector.interleave6", "u:VTTTTTT", false},
	Interleave7:                {"vector.interleave7", "u:VTTTTTTT", false},
	Interleave8:                {"vector.interleave8", "u:VTTTTTTTT", false},
	Deinterleave2:              {"vector.deinterleave2", "{VTT}:u", false},
	Deinterleave3:              {"vector.deinterleave3", "{VTTT}:u", false},
	Deinterleave4:              {"vector.deinterleave4", "{VTTTT}:u", false},
	Deinterleave5:              {"vector.deinterleave5", "{VTTTTT}:u", false},
	Deinterleave6:              {"vector.deinterleave6", "{VTTTTTT}:u", false},
	Deinterleave7:              {"vector.deinterleave7", "{VTTTTTTT}:u", false},
	Deinterleave8:              {"vector.deinterleave8", "{VTTTTTTTT}:u", false},
	PartialAdd:                 {"vector.partial.reduce.add", "I:VIu", false},
	PartialFAdd:                {"vector.partial.reduce.fadd", "F:VFu", false},
	Compress:                   {"vector.compress", "T:VTBT", false},
	LastActive:                 {"vector.extract.last.active", "e:VTBe", false},
	TrailingZeroLanes:          {"experimental.cttz.elts", "i:VI#b", false},
	VectorMatch:                {"vector.match", "B:VIuB", false},
	StepVector:                 {"stepvector", "VI:", false},
	ActiveLaneMask:             {"get.active.lane.mask", "VI:ii", false},
	MatrixMultiply:             {"matrix.multiply", "VN:uu#w#w#w", false},
	MatrixTranspose:            {"matrix.transpose", "T:VT#w#w", false},
	MemCpy:                     {"memcpy", "v:ppi#b", true},
	MemMove:                    {"memmove", "v:ppi#b", true},
	MemSet:                     {"memset", "v:pci#b", true},
	MemSetPattern:              {"experimental.memset.pattern", "v:p?i#b", true},
	AtomicMemCpy:               {"memcpy.element.unordered.atomic", "v:ppi#w", true},
	AtomicMemMove:              {"memmove.element.unordered.atomic", "v:ppi#w", true},
	AtomicMemSet:               {"memset.element.unordered.atomic", "v:pci#w", true},
	LoadRelative:               {"load.relative", "p:pi", true},
	GCRead:                     {"gcread", "p:pp", true},
	GCWrite:                    {"gcwrite", "v:ppp", true},
	HistogramAdd:               {"vector.histogram.add", "v:VTiB", true},
	HistogramUAddSat:           {"vector.histogram.uadd.sat", "v:VTiB", true},
	HistogramUMax:              {"vector.histogram.umax", "v:VTiB", true},
	HistogramUMin:              {"vector.histogram.umin", "v:VTiB", true},
	WARMask:                    {"loop.dependence.war.mask", "u:TT#i", false},
	RAWMask:                    {"loop.dependence.raw.mask", "u:TT#i", false},
	ArrayAccess:                {"preserve.array.access.index", "p:p#w#w", false},
	StructAccess:               {"preserve.struct.access.index", "p:p#w#w", false},
	PtrMask:                    {"ptrmask", "T:TJ", false},
	MatrixLoad:                 {"matrix.column.major.load", "VN:pi#b#w#w", true},
	MatrixStore:                {"matrix.column.major.store", "v:VNpi#b#w#w", true},
	MaskedLoad:                 {"masked.load", "T:pBVT", true},
	MaskedStore:                {"masked.store", "v:VTpB", true},
	MaskedGather:               {"masked.gather", "T:PBVT", true},
	MaskedScatter:              {"masked.scatter", "v:VTPB", true},
	ExpandLoad:                 {"masked.expandload", "T:pBVT", true},
	CompressStore:              {"masked.compressstore", "v:VTpB", true},
	StackSave:                  {"stacksave", "p:", true},
	StackRestore:               {"stackrestore", "v:p", true},
	StructuredGEP:              {"structured.gep", "p:p.", false},
	StructuredAlloca:           {"structured.alloca", "p:", true},
	VAStart:                    {"va_start", "v:p", true},
	VAArg:                      {"va_arg", "?:p", true},
	VACopy:                     {"va_copy", "v:pp", true},
	VAEnd:                      {"va_end", "v:p", true},
	Assume:                     {"assume", "v:b", false},
	Expect:                     {"expect", "I:II.", false},
	IsConstant:                 {"is.constant", "b:?", false},
	ObjectSize:                 {"objectsize", "i:p#b.", false},
	AllowCheck:                 {"allow.runtime.check", "b:.", false},
	LifetimeStart:              {"lifetime.start", "v:.", false},
	LifetimeEnd:                {"lifetime.end", "v:.", false},
	InvariantStart:             {"invariant.start", "p:ip", false},
	InvariantEnd:               {"invariant.end", "v:.", false},
	Launder:                    {"launder.invariant.group", "T:T", false},
	Strip:                      {"strip.invariant.group", "T:T", false},
	Copy:                       {"ssa.copy", "T:T", false},
	ThreadLocal:                {"threadlocal.address", "T:T", false},
	ScopeDecl:                  {"experimental.noalias.scope.decl", "v:.", false},
	Prefetch:                   {"prefetch", "v:p.", false},
	DoNothing:                  {"donothing", "v:", false},
	SideEffect:                 {"sideeffect", "v:", false},
	FakeUse:                    {"fake.use", "v:.", false},
	PseudoProbe:                {"pseudoprobe", "v:.", false},
	Annotation:                 {"annotation", "I:I.", false},
	PtrAnnotation:              {"ptr.annotation", "T:Tp.", false},
	VarAnnotation:              {"var.annotation", "v:pp.", false},
	Trap:                       {"trap", "v:", true},
	DebugTrap:                  {"debugtrap", "v:", true},
	UBSanTrap:                  {"ubsantrap", "v:.", true},
	LoopTrap:                   {"looptrap", "v:", true},
	CondLoop:                   {"cond.loop", "v:b", true},
	WidenableCondition:         {"experimental.widenable.condition", "b:", false},
	PublicTypeTest:             {"public.type.test", "b:pm", false},
	AllowSanitizer:             {"allow.sanitize.address", "b:", false},
	UnionAccess:                {"preserve.union.access.index", "T:T#w", false},
	DynamicAreaOffset:          {"get.dynamic.area.offset", "i:", false},
	StackGuard:                 {"stackguard", "p:", false},
	StackProtector:             {"stackprotector", "v:pp", true},
	VScale:                     {"vscale", "i:", false},
	VectorLength:               {"experimental.get.vector.length", "w:i#w#b", false},
	TestIterations:             {"test.set.loop.iterations", "b:i", false},
	TestStartIterations:        {"test.start.loop.iterations", "{IB}:I", false},
	LoopDecrement:              {"loop.decrement.reg", "I:II", false},
	GetFPEnv:                   {"get.fpenv", "i:", false},
	SetRounding:                {"set.rounding", "v:w", true},
	GetRounding:                {"get.rounding", "i:", false},
	ReturnAddress:              {"returnaddress", "p:w", false},
	FrameAddress:               {"frameaddress", "p:w", false},
	CycleCounter:               {"readcyclecounter", "i:", true},
	SteadyCounter:              {"readsteadycounter", "i:", true},
	ConvergenceEntry:           {"experimental.convergence.entry", "t:", false},
	ConvergenceAnchor:          {"experimental.convergence.anchor", "t:", false},
	ConvergenceLoop:            {"experimental.convergence.loop", "t:", true},
	DebugValue:                 {"dbg.value", "v:mmm", false},
	DebugDeclare:               {"dbg.declare", "v:mmm", false},
	DebugAssign:                {"dbg.assign", "v:mmm.", false},
	DebugAddr:                  {"dbg.addr", "v:mmm", false},
	DebugLabel:                 {"dbg.label", "v:m", false},
	HandleFromBinding:          {"spv.resource.handlefrombinding", "h:wwww.", false},
	HandleFromImplicitBinding:  {"spv.resource.handlefromimplicitbinding", "h:wwww.", false},
	CounterFromBinding:         {"spv.resource.counterhandlefrombinding", "h:hww", false},
	CounterFromImplicitBinding: {"spv.resource.counterhandlefromimplicitbinding", "h:hww", false},
	NonUniformIndex:            {"spv.resource.nonuniformindex", "w:w", false},
	ResourcePointer:            {"spv.resource.getpointer", "p:hx", false},
	ResourceBase:               {"spv.resource.getbasepointer", "p:h", false},
	UpdateCounter:              {"spv.resource.updatecounter", "w:hc", true},
	LoadRaw:                    {"spv.resource.load.rawbuffer", "N:hw.", false},
	StoreRaw:                   {"spv.resource.store.rawbuffer", "v:hwN.", true},
	LoadTyped:                  {"spv.resource.load.typedbuffer", "N:hx", false},
	StoreTyped:                 {"spv.resource.store.typedbuffer", "v:hxN", true},

	// The rest are told apart by name.
	{"spv.thread.id", "i:w", false},
	{"spv.group.id", "i:w", false},
	{"spv.thread.id.in.group", "i:w", false},
	{"spv.workgroup.size", "i:w", false},
	{"spv.num.workgroups", "i:w", false},
	{"spv.global.size", "i:w", false},
	{"spv.global.offset", "i:w", false},
	{"spv.flattened.thread.id.in.group", "w:", false},
	{"spv.subgroup.size", "w:", false},
	{"spv.subgroup.max.size", "w:", false},
	{"spv.num.subgroups", "w:", false},
	{"spv.subgroup.id", "w:", false},
	{"spv.subgroup.local.invocation.id", "w:", false},
	{"spv.wave.get.lane.count", "w:", false},
	{"spv.cross", "F:VFF", false},
	{"spv.distance", "e:FF", false},
	{"spv.length", "e:F", false},
	{"spv.normalize", "F:F", false},
	{"spv.degrees", "F:F", false},
	{"spv.radians", "F:F", false},
	{"spv.step", "F:FF", false},
	{"spv.smoothstep", "F:FFF", false},
	{"spv.frac", "F:F", false},
	{"spv.rsqrt", "F:F", false},
	{"spv.lerp", "F:FFF", false},
	{"spv.nclamp", "F:FFF", false},
	{"spv.sclamp", "I:III", false},
	{"spv.uclamp", "I:III", false},
	{"spv.reflect", "F:FF", false},
	{"spv.refract", "F:FFf", false},
	{"spv.faceforward", "F:FFF", false},
	{"spv.saturate", "F:F", false},
	{"spv.sign", "W:N", false},
	{"spv.unpackhalf2x16", "VF:w", false},
	{"spv.packhalf2x16", "w:VF", false},
	{"spv.pack.u8", "w:VI", false},
	{"spv.pack.s8", "w:VI", false},
	{"spv.pack.clamp.u8", "w:VI", false},
	{"spv.pack.clamp.s8", "w:VI", false},
	{"spv.firstbituhigh", "W:I", false},
	{"spv.firstbitshigh", "W:I", false},
	{"spv.firstbitlow", "W:I", false},
	{"spv.all", "b:N", false},
	{"spv.any", "b:N", false},
	{"spv.isinf", "B:F", false},
	{"spv.isnan", "B:F", false},
	{"spv.isfinite", "B:F", false},
	{"spv.isnormal", "B:F", false},
	{"spv.fdot", "e:FF", false},
	{"spv.sdot", "e:II", false},
	{"spv.udot", "e:II", false},
	{"spv.dot4add.i8packed", "w:www", false},
	{"spv.dot4add.u8packed", "w:www", false},
	{"spv.wave.all", "b:b", false},
	{"spv.wave.any", "b:b", false},
	{"spv.wave.all.equal", "B:N", false},
	{"spv.wave.is.first.lane", "b:", false},
	{"spv.wave.readlane", "N:Nw", false},
	{"spv.wave.readlane.first", "N:N", false},
	{"spv.wave.ballot", "x:b", false},
	{"spv.subgroup.ballot", "x:b", false},
	{"spv.wave.active.countbits", "w:b", false},
	{"spv.subgroup.prefix.bit.count", "w:b", false},
	{"spv.wave.reduce.sum", "N:N", false},
	{"spv.wave.reduce.min", "N:N", false},
	{"spv.wave.reduce.max", "N:N", false},
	{"spv.wave.reduce.umin", "N:N", false},
	{"spv.wave.reduce.umax", "N:N", false},
	{"spv.wave.reduce.and", "I:I", false},
	{"spv.wave.reduce.or", "I:I", false},
	{"spv.wave.reduce.xor", "I:I", false},
	{"spv.wave.product", "N:N", false},
	{"spv.wave.prefix.sum", "N:N", false},
	{"spv.wave.prefix.product", "N:N", false},
	{"spv.quad.read.across.x", "N:N", false},
	{"spv.quad.read.across.y", "N:N", false},
	{"spv.quad.read.across.diagonal", "N:N", false},
	{"spv.ddx", "F:F", false},
	{"spv.ddy", "F:F", false},
	{"spv.ddx.coarse", "F:F", false},
	{"spv.ddy.coarse", "F:F", false},
	{"spv.ddx.fine", "F:F", false},
	{"spv.ddy.fine", "F:F", false},
	{"spv.fwidth", "F:F", false},
	{"spv.discard", "v:", true},
	{"spv.group.memory.barrier", "v:", true},
	{"spv.device.memory.barrier", "v:", true},
	{"spv.all.memory.barrier", "v:", true},
	{"spv.group.memory.barrier.with.group.sync", "v:", true},
	{"spv.device.memory.barrier.with.group.sync", "v:", true},
	{"spv.all.memory.barrier.with.group.sync", "v:", true},
	{"spv.interlocked.add", "I:pI", true},
	{"spv.interlocked.and", "I:pI", true},
	{"spv.interlocked.or", "I:pI", true},
	{"spv.interlocked.xor", "I:pI", true},
	{"spv.interlocked.smin", "I:pI", true},
	{"spv.interlocked.smax", "I:pI", true},
	{"spv.interlocked.umin", "I:pI", true},
	{"spv.interlocked.umax", "I:pI", true},
	{"spv.interlocked.exchange", "N:pN", true},
	{"spv.interlocked.compare.exchange", "I:pII", true},
	{"spv.generic.cast.to.ptr.explicit", "p:p", false},
	{"spv.named.boolean.spec.constant", "b:#w#b.", false},
	{"spv.resource.sample", "N:hhyx", false},
	{"spv.resource.sample.clamp", "N:hhyxf", false},
	{"spv.resource.samplebias", "N:hhyfx", false},
	{"spv.resource.samplebias.clamp", "N:hhyfxf", false},
	{"spv.resource.samplegrad", "N:hhyyyx", false},
	{"spv.resource.samplegrad.clamp", "N:hhyyyxf", false},
	{"spv.resource.samplelevel", "N:hhyfx", false},
	{"spv.resource.samplecmp", "N:hhyfx", false},
	{"spv.resource.samplecmp.clamp", "N:hhyfxf", false},
	{"spv.resource.samplecmplevelzero", "N:hhyfx", false},
	{"spv.resource.gather", "N:hhywx", false},
	{"spv.resource.gather.cmp", "N:hhyfx", false},
	{"spv.resource.load.level", "N:hxwx", false},
	{"spv.resource.load.ms", "N:hxwx", false},
	{"spv.resource.calculate.lod", "f:hhy", false},
	{"spv.resource.calculate.lod.unclamped", "f:hhy", false},
	{"spv.resource.getdimensions.x", "x:h", false},
	{"spv.resource.getdimensions.xy", "x:h", false},
	{"spv.resource.getdimensions.xyz", "x:h", false},
	{"spv.resource.getdimensions.levels.x", "x:hw", false},
	{"spv.resource.getdimensions.levels.xy", "x:hw", false},
	{"spv.resource.getdimensions.levels.xyz", "x:hw", false},
	{"spv.resource.getdimensions.ms.xy", "x:h", false},
	{"spv.resource.getdimensions.ms.xyz", "x:h", false},
}
