package adapt

import (
	"strconv"
	"strings"

	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/target"
)

// The address spaces that NVPTX and AMDGPU have in common.
const (
	flatSpace     = 0
	globalSpace   = 1
	sharedSpace   = 3
	constantSpace = 4
	privateSpace  = 5
)

// Source describes the target that a module was made for.
type Source struct {
	isAMD bool
	// narrow says, by address space, that its pointers take 32 bits where flat ones take 64.
	narrow [privateSpace + 1]bool
	// flags are the module flags that are numbers.
	flags map[string]uint64
}

// These stand in for a missing data layout. They say only what bears on offsets.
const (
	nvptxLayout  = "e-i64:64-i128:128-i256:256-v16:16-v32:32"
	amdgpuLayout = "e-p3:32:32-p5:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048"
)

// Find returns nil unless m, which is not sealed yet, needs adapting. It leaves m's data layout one width of pointers.
func Find(m *ir.Module, t *target.Target) *Source {
	arch, _, _ := strings.Cut(m.Triple, "-")
	layout, bits := nvptxLayout, uint32(64)
	switch arch {
	case "nvptx64":
	case "nvptx":
		bits = 32
	case "amdgcn":
		layout = amdgpuLayout
	default:
		return nil
	}
	if t.Bits != bits {
		diag.New(diag.Unsupported, m.TriplePos, "%s has pointers of %d bits, and the target has pointers of %d", arch, bits, t.Bits).
			WithHint("pass -mtriple=spirv%d", bits).Raise()
	}
	if target.IsLayout(m.DataLayout) {
		layout = m.DataLayout
	}
	s := &Source{isAMD: arch == "amdgcn"}
	var kept []string
	for part := range strings.SplitSeq(layout, "-") {
		head, widths, _ := strings.Cut(part, ":")
		space, err := strconv.ParseUint(strings.TrimPrefix(head, "p"), 10, 32)
		switch {
		case err == nil && space != flatSpace:
			if space <= privateSpace && bits == 64 {
				s.narrow[space] = strings.HasPrefix(widths, "32:")
			}
		case !strings.HasPrefix(part, "A"): // allocas will be in space 0
			kept = append(kept, part)
		}
	}
	m.DataLayout = strings.Join(kept, "-")
	return s
}

func (a *adapter) readModuleFlags() {
	a.flags = map[string]uint64{}
	nodes, _ := a.NamedNodes("llvm.module.flags")
	for _, ref := range nodes {
		a.flags[a.Text(a.Node(ref).At(1))] = a.IntOf(a.Node(ref).At(2))
	}
}

// isNarrow reports whether t is a pointer that takes 32 bits in memory.
func (a *adapter) isNarrow(t ir.Type) bool {
	return a.IsPointer(t) && a.Space(t) <= privateSpace && a.narrow[a.Space(t)]
}

func (a *adapter) hasNarrow(t ir.Type) bool {
	info := a.Info(t)
	if info.Traits&ir.HasPointer == 0 || info.Kind == ir.KindPointer {
		return a.isNarrow(t)
	}
	has, known := a.holdsNarrow[t]
	if !known {
		has = info.Kind != ir.KindStruct && a.hasNarrow(info.Elem)
		for _, field := range info.Fields {
			has = has || a.hasNarrow(field)
		}
		a.holdsNarrow[t] = has
	}
	return has
}

// warpSize is the number of lanes that f was compiled for.
func (s *Source) warpSize(f *ir.Func) uint32 {
	features, _ := f.Attrs.Text("target-features")
	processor, _ := f.Attrs.Text("target-cpu")
	switch {
	case !s.isAMD || strings.Contains(features, "+wavefrontsize32"):
		return 32
	case !strings.Contains(features, "+wavefrontsize64") && strings.HasPrefix(processor, "gfx1"):
		return 32
	}
	return 64
}
