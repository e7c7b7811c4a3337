package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
	"github.com/llspv/llspv/internal/target"
)

// modeInstruction is an OpExecutionMode or an OpExecutionModeId.
type modeInstruction struct {
	op       spirv.Op
	operands []spirv.Word
}

// modeKey tells apart the modes that an entry point can have together. Those for floats come once for each width.
type modeKey struct {
	mode  spirv.ExecutionMode
	width spirv.Word
}

// entryModes collects the modes of one entry point. The first of each kind counts.
type entryModes struct {
	*emitter
	id        spirv.ID
	known     map[modeKey]bool
	list      []modeInstruction
	groupSize [3]spirv.Word
	// strictFloats is whether types without an FPFastMathDefault get one that allows nothing.
	strictFloats bool
}

func (e *emitter) executionModes(entries []entry) {
	for _, mode := range e.modesOf(entries) {
		e.w.Emit(mode.op, mode.operands...)
	}
}

// modesOf declares what the modes need, which can raise the version, and leaves it to the caller to write them.
func (e *emitter) modesOf(entries []entry) []modeInstruction {
	listed, modes := e.listedModes(), entryModes{emitter: e, known: map[modeKey]bool{}}
	contract := e.t.Contract
	if _, enabled := e.NamedNodes("opencl.enable.FP_CONTRACT"); enabled && contract == target.ContractNever {
		contract = target.ContractByFlag
	}
	floats, poisons := e.moduleWideNeeds()
	for _, entry := range entries {
		first := len(modes.list)
		clear(modes.known)
		modes.id, modes.strictFloats = entry.id, false
		for _, n := range listed[entry.f] {
			e.Pos = n.Pos
			modes.addListed(entry.f, n)
		}
		e.Pos = entry.f.Pos
		if poisons {
			modes.add(spirv.ModeArithmeticPoisonKHR)
		}
		if e.t.IsVulkan() {
			e.shaderModes(entry.f, modes.add)
		} else {
			modes.addForKernel(entry.f)
		}
		if e.t.IsOpenCL() && (contract == target.ContractOff || contract == target.ContractNever || contract == target.ContractByFlag && entry.unfused) {
			modes.add(spirv.ModeContractionOff)
		}
		modes.checkTogether(entry.f, modes.list[first:])
		for _, t := range floats {
			if modes.strictFloats {
				modes.addWords(spirv.ModeFPFastMathDefault, []spirv.Word{e.typeID(t), e.wordID(0)})
			}
		}
	}
	return modes.list
}

// moduleWideNeeds declares what follows from the module as a whole. It returns the float types that
// may be computed in, and whether any value is poison or is frozen.
func (e *emitter) moduleWideNeeds() (floats []ir.Type, poisons bool) {
	if e.t.HasBFloatArithmetic() && e.out.Declares(spirv.CapBFloat16TypeKHR) {
		e.w.Require(spirv.CapBFloat16ArithmeticINTEL, "bfloat")
	}
	if e.t.FloatControls {
		e.w.RequireVersion(2, "SPV_KHR_float_controls2")
		floats = []ir.Type{ir.Float}
		if e.out.Declares(spirv.CapFloat16) {
			floats = append(floats, ir.Half)
		}
		if e.out.Declares(spirv.CapFloat64) {
			floats = append(floats, ir.Double)
		}
	}
	poisons = e.t.Allows(spirv.KHR_poison_freeze) && e.out.Declares(spirv.CapPoisonFreezeKHR)
	return floats, poisons || slices.ContainsFunc(e.functions, func(f function) bool { return f.poisons })
}

// mayGivePoison reports whether some operands make an instruction of f give poison.
func mayGivePoison(f *ir.Func) bool {
	for _, in := range f.All {
		args := f.Args(in)
		indexed := in.Op.IsShift() || in.Op == ir.ExtractElement || in.Op == ir.InsertElement
		converts := in.Op == ir.FPToSI || in.Op == ir.FPToUI
		if converts || indexed && !args[len(args)-1].IsConst() || in.Flags&(ir.NSW|ir.NUW|ir.NoNaNs|ir.NoInfs) != 0 {
			return true
		}
	}
	return false
}

func (m *entryModes) add(mode spirv.ExecutionMode, operands ...uint32) {
	m.addWords(mode, literals(nil, operands))
}

func (m *entryModes) addWords(mode spirv.ExecutionMode, operands []spirv.Word) {
	key, op := modeKey{mode: mode}, spirv.OpExecutionMode
	switch mode {
	case spirv.ModeDenormPreserve, spirv.ModeDenormFlushToZero, spirv.ModeSignedZeroInfNanPreserve, spirv.ModeRoundingModeRTE,
		spirv.ModeRoundingModeRTZ, spirv.ModeRoundingModeRTPINTEL, spirv.ModeRoundingModeRTNINTEL,
		spirv.ModeFloatingPointModeALTINTEL, spirv.ModeFloatingPointModeIEEEINTEL, spirv.ModeFPFastMathDefault:
		key.width = operands[0]
		if mode == spirv.ModeRoundingModeRTZ && m.t.IsVulkan() {
			key.mode = spirv.ModeRoundingModeRTE
		}
	case spirv.ModeDerivativeGroupLinearKHR:
		key.mode = spirv.ModeDerivativeGroupQuadsKHR
	case spirv.ModeLocalSizeId:
		key.mode = spirv.ModeLocalSize
	case spirv.ModeLocalSizeHintId:
		key.mode = spirv.ModeLocalSizeHint
	}
	switch {
	case m.known[key] || mode.IsHint() && !m.t.Attains(spirv.KindExecutionMode, uint32(mode)):
		return
	case m.t.FloatControls && (mode == spirv.ModeContractionOff || mode == spirv.ModeSignedZeroInfNanPreserve):
		m.strictFloats = true // FPFastMathDefault replaces both, and cannot stand beside them
		return
	}
	if parameters := spirv.KindExecutionMode.Enumerant(uint32(mode)).Parameters; len(parameters) > 0 && parameters[0].Kind == spirv.KindIdRef {
		op = spirv.OpExecutionModeId
	}
	m.w.RequireValue(spirv.KindExecutionMode, uint32(mode))
	m.checkOperands(mode, operands)
	m.known[key] = true
	m.list = append(m.list, modeInstruction{op, append([]spirv.Word{m.id, spirv.Word(mode)}, operands...)})
}

// listedModes are the nodes of !spirv.ExecutionMode, by function.
func (e *emitter) listedModes() map[*ir.Func][]*ir.Node {
	listed := map[*ir.Func][]*ir.Node{}
	for _, named := range e.Named {
		for _, ref := range named.Nodes {
			if n := e.Node(ref); named.Name == abi.ExecutionModes && n.Len() >= 2 {
				f := e.FuncOf(e.Base(n.At(0).Const()))
				listed[f] = append(listed[f], n)
			}
		}
	}
	return listed
}

func (m *entryModes) addListed(f *ir.Func, n *ir.Node) {
	mode := spirv.ExecutionMode(m.IntOf(n.At(1)))
	info := spirv.KindExecutionMode.Enumerant(uint32(mode))
	if info == nil {
		diag.Refuse(n.Pos, "%d is no execution mode that llspv knows", mode)
	}
	m.checkListed(f, mode, n)
	switch example := n.At(2).Const(); {
	case mode != spirv.ModeFPFastMathDefault:
		m.addWords(mode, m.listedOperands(info, n, 2, n.Len()))

	case !m.t.FloatControls:
		spirv.MissingExtension(n.Pos, "FPFastMathDefault, from SPIR-V 1.2 on,", spirv.KHR_float_controls2).Raise()
	case example == 0 || m.ScalarKind(m.Const(example).Type) != ir.KindFloat || n.Len() != 4:
		diag.Fail(n.Pos, "FPFastMathDefault takes a value of a float type, and a mask")
	default:
		m.addWords(mode, []spirv.Word{m.valueType(m.Scalar(m.Const(example).Type)), m.wordID(uint32(m.IntOf(n.At(3))))})
	}
}
