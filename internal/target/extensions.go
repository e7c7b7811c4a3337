package target

import (
	"fmt"
	"strings"

	"github.com/llspv/llspv/internal/spirv"
)

// Extensions are those that the user allows.
type Extensions struct {
	allowed, named spirv.ExtensionSet
	given          bool
	// Forbidden has those that a list took away. On the way back, all others are allowed.
	Forbidden spirv.ExtensionSet
}

// Apply reads a list in the syntax of llc's and llvm-spirv's --spirv-ext, from left to right.
func (e *Extensions) Apply(list string) error {
	e.given = true
	for item := range strings.SplitSeq(list, ",") {
		name, removes := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(item), "+"), "-")
		if name == "" {
			continue
		}
		group := name == "all" || name == "khr"
		named := spirv.LookupExtension(name)
		if named == 0 && !group {
			return fmt.Errorf("unknown extension %q; did you mean %v?", name, nearestExtension(name))
		}
		for known := range spirv.Extensions {
			switch {
			case removes && !group && sameExtension(known, named), removes && inGroup(known, name):
				e.allowed.Remove(known)
				e.Forbidden.Add(known)
			case !removes && (known == named || inGroup(known, name)):
				e.allow(known)
			}
		}
		if !removes && !group {
			e.named.Add(named)
		}
	}
	return nil
}

// Adopt allows an extension that an input declares, as if it had been named.
func (e *Extensions) Adopt(extension spirv.Extension) {
	e.allow(extension)
	e.named.Add(extension)
}

func inGroup(e spirv.Extension, group string) bool {
	return group == "all" || group == "khr" && strings.HasPrefix(e.String(), "SPV_KHR_")
}

// sameExtension is also true of the INTEL and ALTERA names for one extension.
func sameExtension(a, b spirv.Extension) bool {
	return strings.Replace(a.String(), "_ALTERA_", "_INTEL_", 1) == strings.Replace(b.String(), "_ALTERA_", "_INTEL_", 1)
}

// implied pairs an extension with one that it depends on, or that is its name in the grammar.
var implied = [...][2]spirv.Extension{
	{spirv.EXT_shader_atomic_float16_add, spirv.EXT_shader_atomic_float_add},
	{spirv.INTEL_arithmetic_fence, spirv.EXT_arithmetic_fence},
	{spirv.INTEL_long_constant_composite, spirv.INTEL_long_composites},
	{spirv.INTEL_optimization_hints, spirv.KHR_expect_assume},
	{spirv.INTEL_tensor_float32_rounding, spirv.INTEL_tensor_float32_conversion},
	{spirv.EXT_bfloat16_arithmetic, spirv.INTEL_bfloat16_arithmetic},
}

func (e *Extensions) allow(extension spirv.Extension) {
	e.allowed.Add(extension)
	for known := range spirv.Extensions {
		if e.Forbidden.Has(known) && sameExtension(known, extension) {
			e.Forbidden.Remove(known)
		}
	}
	for _, pair := range implied {
		if pair[0] == extension {
			e.allowed.Add(pair[1])
		}
	}
}

func everyExtension() (all spirv.ExtensionSet) {
	for e := range spirv.Extensions {
		all.Add(e)
	}
	return all
}

func nearestExtension(name string) (nearest spirv.Extension) {
	name = strings.TrimPrefix(strings.ToLower(name[:min(len(name), 100)]), "spv_")
	least := 1 << 30
	for e := range spirv.Extensions {
		full := strings.ToLower(e.String()[len("SPV_"):])
		_, withoutVendor, _ := strings.Cut(full, "_")
		if d := min(Distance(name, full), 1+Distance(name, withoutVendor)); d < least {
			nearest, least = e, d
		}
	}
	return nearest
}

// Distance is the number of bytes that must be inserted, removed or changed to turn a into b.
func Distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
