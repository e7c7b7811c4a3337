package emit

import (
	"slices"

	"github.com/llspv/llspv/internal/abi"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// addForKernel adds the modes that a kernel's own metadata and attributes ask for.
func (m *entryModes) addForKernel(f *ir.Func) {
	for _, a := range f.Attached {
		first := m.numberAt(a.Node, 0)
		sizes := []uint32{max(1, first), max(1, m.numberAt(a.Node, 1)), max(1, m.numberAt(a.Node, 2))}
		switch a.Kind {
		case "reqd_work_group_size":
			m.add(spirv.ModeLocalSize, sizes...)
		case "work_group_size_hint":
			m.add(spirv.ModeLocalSizeHint, sizes...)
		case "max_work_group_size":
			m.add(spirv.ModeMaxWorkgroupSizeINTEL, sizes...)
		case "intel_reqd_sub_group_size", "reqd_sub_group_size":
			if int32(first) == -1 {
				m.add(spirv.ModeNamedSubgroupSizeINTEL, 0) // the device's primary size
			} else {
				m.add(spirv.ModeSubgroupSize, sizes[0])
			}
		case abi.Unfused:
			m.add(spirv.ModeContractionOff)
		case "vec_type_hint":
			m.addTypeHint(m.Node(a.Node).At(0).Const())
		case "max_global_work_dim":
			m.add(spirv.ModeMaxWorkDimINTEL, first)
		case "no_global_work_offset":
			m.add(spirv.ModeNoGlobalOffsetINTEL)
		case "num_simd_work_items":
			m.add(spirv.ModeNumSIMDWorkitemsINTEL, first)
		case "scheduler_target_fmax_mhz":
			m.add(spirv.ModeSchedulerTargetFmaxMhzINTEL, first)
		case "ip_interface":
			m.addInterface(m.Node(a.Node))
		case "RegisterAllocMode":
			m.addRegisterLimit(m.Node(a.Node).At(0))
		}
	}
	if size, ok := numberAttr(&f.Attrs, "VCSLMSize"); ok && m.t.Has(spirv.CapVectorComputeINTEL) {
		m.add(spirv.ModeSharedLocalMemorySizeINTEL, size)
	}
	if count, ok := numberAttr(&f.Attrs, "VCNamedBarrierCount"); ok && m.t.Has(spirv.CapVectorComputeINTEL) {
		m.add(spirv.ModeNamedBarrierCountINTEL, count)
	}
	if control, ok := numberAttr(&f.Attrs, "VCFloatControl"); ok {
		for _, width := range floatWidths {
			c := floatControlOf(control, width)
			m.add([...]spirv.ExecutionMode{spirv.ModeRoundingModeRTE, spirv.ModeRoundingModeRTZ,
				spirv.ModeRoundingModeRTPINTEL, spirv.ModeRoundingModeRTNINTEL}[c.rounding], width)
			m.add([...]spirv.ExecutionMode{spirv.ModeDenormPreserve, spirv.ModeDenormFlushToZero}[c.flushes], width)
			m.add([...]spirv.ExecutionMode{spirv.ModeFloatingPointModeIEEEINTEL, spirv.ModeFloatingPointModeALTINTEL}[c.alternative], width)
		}
	}
}

func (m *entryModes) addTypeHint(example ir.Value) {
	if example == 0 {
		return
	}
	t := m.Const(example).Type
	if code := slices.Index(abi.HintedTypes[:], m.Scalar(t)); code >= 0 {
		m.add(spirv.ModeVecTypeHint, uint32(m.Lanes(t)<<16|code))
	}
}

// addInterface reads the kind of an FPGA kernel's interface, and then its one option.
func (m *entryModes) addInterface(n *ir.Node) {
	var option uint32
	if text := m.Text(n.At(1)); text == "stall_free_return" || text == "wait_for_done_write" {
		option = 1
	}
	switch m.Text(n.At(0)) {
	case "streaming":
		m.add(spirv.ModeStreamingInterfaceINTEL, option)
	case "csr":
		m.add(spirv.ModeRegisterMapInterfaceINTEL, option)
	}
}

func (m *entryModes) addRegisterLimit(limit ir.Meta) {
	switch {
	case m.Text(limit) == "AutoINTEL":
		m.add(spirv.ModeNamedMaximumRegistersINTEL, 0)
	case limit.IsNode():
		m.addWords(spirv.ModeMaximumRegistersIdINTEL, []spirv.Word{m.wordID(m.numberAt(limit, 0))})
	case limit.Const() != 0:
		m.add(spirv.ModeMaximumRegistersINTEL, uint32(m.IntOf(limit)))
	}
}

var floatWidths = [...]uint32{16, 32, 64}

// floatControl holds SPIR-V's FPRoundingMode, FPDenormMode and FPOperationMode.
type floatControl struct{ rounding, flushes, alternative uint32 }

// floatControlOf reads "VCFloatControl", which has the bits of the control register of Intel's GPUs.
func floatControlOf(register, width uint32) floatControl {
	keepsDenormals := register >> map[uint32]int{16: 10, 32: 7, 64: 6}[width] & 1
	rounding := [...]uint32{spirv.RoundRTE, spirv.RoundRTP, spirv.RoundRTN, spirv.RoundRTZ}[register>>4&3]
	return floatControl{rounding, 1 - keepsDenormals, register & 1}
}
