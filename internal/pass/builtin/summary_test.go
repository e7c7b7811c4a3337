package builtin_test

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	lanesInName = regexp.MustCompile(`^((?:convert_|vload|vstore)\D*)(\d+)`)
	paramParts  = regexp.MustCompile(`^(?:const |volatile )*(?:__(\w+) )*(?:const |volatile )*(.*?)(\d*)(?: \*.*)?$`)
)

// The traits of a parameter, from the one that is given up first in telling overloads apart.
const (
	lanesTrait = iota
	spaceTrait
	shapeTrait
	typeTrait
	traitCount
)

// variant is an overload as the list sees it.
type variant struct {
	traits  map[int]string // by traitCount*parameter + trait
	formula string
}

func newVariant(o overload, formula string) variant {
	v := variant{map[int]string{}, formula}
	params := o.params
	if strings.Contains(o.caller, " sret(") {
		params = append([]string{"result"}, params...)
	}
	for i, param := range params {
		parts := paramParts.FindStringSubmatch(param)
		for trait, text := range [traitCount]string{lanesTrait: "x" + parts[3], spaceTrait: parts[1], shapeTrait: "vector", typeTrait: parts[2]} {
			if parts[3] == "" && (trait == lanesTrait || trait == shapeTrait) {
				text = "scalar"
			}
			v.traits[traitCount*i+trait] = text
		}
	}
	return v
}

const summaryHead = `# A name is followed by as much of the parameters' types as picks the formula.
# A conversion with a rounding mode is listed where the mode matters.
# Atomic types are listed in global memory and without a scope; opencl_constants.txt has the scopes.
`

var roundingInName = regexp.MustCompile(`^(convert_.*)_rt.$`)

// summary has a line for each name and formula.
func summary(all []overload, formulas []string) string {
	byName := map[string][]variant{}
	for i, o := range all {
		name, formula := o.name, formulas[i]
		if len(o.params) > 0 && strings.Contains(o.params[0], "atomic_") && name != "atomic_init" &&
			(!strings.Contains(o.params[0], "__global") || slices.Contains(o.params, "memory_scope")) {
			continue
		}
		if match := lanesInName.FindStringSubmatch(name); match != nil {
			lanes := "N"
			if strings.HasPrefix(name, "convert_") {
				lanes = ""
			}
			name = match[1] + lanes + name[len(match[0]):]
			formula = strings.Replace(formula, ", "+match[2]+")", ", N)", 1)
		}
		byName[name] = append(byName[name], newVariant(o, formula))
	}
	text, lines := []byte(summaryHead), map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		lines[name] = linesOf(byName[name])
		plain := roundingInName.ReplaceAllString(name, "$1")
		for _, line := range lines[name] {
			if plain == name || !slices.Contains(lines[plain], line) {
				text = fmt.Appendf(text, "%s%s\n", name, line)
			}
		}
	}
	return string(text)
}

// linesOf are such as " a=int|long b=scalar: formula".
func linesOf(variants []variant) (lines []string) {
	traits := tellingTraits(variants)
	var formulas, rest []string
	for _, v := range variants {
		if !slices.Contains(formulas, v.formula) {
			formulas = append(formulas, v.formula)
		}
	}
	for _, formula := range formulas {
		others := slices.DeleteFunc(slices.Clone(variants), func(v variant) bool { return v.formula == formula })
		own := slices.DeleteFunc(slices.Clone(variants), func(v variant) bool { return v.formula != formula })
		var label string
		for _, trait := range traits {
			// A trait is worth naming if it rules another formula out.
			values, before := valuesOf(own, trait), len(others)
			others = slices.DeleteFunc(others, func(v variant) bool { return !slices.Contains(values, v.value(trait)) })
			if len(others) < before {
				label += fmt.Sprintf(" %c=%s", 'a'+trait/traitCount, strings.Join(values, "|"))
			}
		}
		if len(others) > 0 {
			rest = append(rest, label+" otherwise: "+formula)
		} else {
			lines = append(lines, label+": "+formula)
		}
	}
	return append(lines, rest...)
}

func (v variant) value(trait int) string { return cmp.Or(v.traits[trait], "none") }

func valuesOf(variants []variant, trait int) (values []string) {
	for _, v := range variants {
		if !slices.Contains(values, v.value(trait)) {
			values = append(values, v.value(trait))
		}
	}
	return values
}

// key is equal for variants that agree in these traits.
func (v variant) key(traits []int) (key string) {
	for _, trait := range traits {
		key += v.traits[trait] + ","
	}
	return key
}

// tellingTraits gives up each trait without which the rest still decide the formula.
func tellingTraits(variants []variant) (traits []int) {
	for _, v := range variants {
		for len(traits) < len(v.traits) {
			traits = append(traits, len(traits))
		}
	}
	all := slices.Clone(traits)
	slices.SortFunc(all, func(a, b int) int { return (a%traitCount-b%traitCount)*len(all) + b - a })
	for _, spare := range all {
		fewer, formulas := slices.DeleteFunc(slices.Clone(traits), func(trait int) bool { return trait == spare }), map[string]string{}
		if !slices.ContainsFunc(variants, func(v variant) bool {
			other, seen := formulas[v.key(fewer)]
			formulas[v.key(fewer)] = v.formula
			return seen && other != v.formula
		}) {
			traits = fewer
		}
	}
	return traits
}
