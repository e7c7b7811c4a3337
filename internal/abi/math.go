package abi

import "github.com/llspv/llspv/internal/ir"

// MathPrefix starts the names of the math library's functions.
const MathPrefix = "llspv."

// MathRoutine is the name of one of those whose first parameter has that type.
func MathRoutine(name string, t ir.Type) string {
	switch t {
	case ir.Float:
		name += ".f32"
	case ir.Double:
		name += ".f64"
	}
	return MathPrefix + name
}
