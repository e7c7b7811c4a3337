package builtin

import (
	"strings"

	"github.com/llspv/llspv/internal/ir"
	"github.com/llspv/llspv/internal/spirv"
)

// vectorData is vloadn, vstoren, and their forms for halves.
func vectorData(name string) recipe {
	stores := cutFront(&name, "vstore")
	if !stores && !cutFront(&name, "vload") {
		return recipe{}
	}
	rounding, aligned := cutRounding(&name), cutFront(&name, "a")
	half := cutFront(&name, "_half")
	if strings.Trim(name, "0123456789") != "" && name != "n" && name != "n_r" && name != "_r" {
		return recipe{}
	}
	if stores {
		return recipe{"v:Nip.", func(c *call) ir.Value { return c.vstore(half, aligned, rounding) }}
	}
	return recipe{"N:ip.", func(c *call) ir.Value { return c.vload(half, aligned) }}
}

// vectorElement is what the pointer of a vload or vstore of t points to, or zero if there is none such.
func (c *call) vectorElement(t ir.Type, half bool) ir.Type {
	switch scalar := c.Scalar(t); {
	case !c.hasOpenCLTypes() || scalar == ir.I1:
		return 0
	case !half:
		return scalar
	case scalar == ir.Float || scalar == ir.Double && c.result == ir.Void:
		return ir.Half
	}
	return 0
}

func (c *call) vload(half, aligned bool) ir.Value {
	elem, lanes := c.vectorElement(c.result, half), c.Lanes(c.result)
	if elem == 0 || !c.holdsData(c.Space(c.argType(1))) {
		return 0
	}
	offset, pointer := c.Fit(c.args[0], c.SizeType()), c.View(c.withoutUSM(c.args[1]), elem)
	op := spirv.CLVloadn
	switch {
	case lanes == 0 && half:
		return c.Do(spirv.CLVloadHalf, c.result, offset, pointer)
	case lanes == 0:
		return c.Load(c.result, c.Index(elem, pointer, offset), c.Natural(elem))
	case aligned:
		op = spirv.CLVloadaHalfn
	case half:
		op = spirv.CLVloadHalfn
	}
	return c.Do(op, c.result, offset, pointer, c.Word(uint32(lanes)))
}

func (c *call) vstore(half, aligned bool, rounding ir.Rounding) ir.Value {
	elem, lanes := c.vectorElement(c.argType(0), half), c.Lanes(c.argType(0))
	if elem == 0 {
		return 0
	}
	args := []ir.Value{c.args[0], c.Fit(c.args[1], c.SizeType()), c.written(2, elem)}
	op := spirv.CLVstoreHalfn
	switch {
	case lanes == 0 && !half:
		return c.Store(args[0], c.Index(elem, args[2], args[1]), c.Natural(elem))
	case !half:
		return c.Do(spirv.CLVstoren, ir.Void, args...)
	case lanes == 0:
		op = spirv.CLVstoreHalf
	case aligned:
		op = spirv.CLVstoreaHalfn
	}
	// Each has the form with a rounding mode right after it. Friendly IR passes the mode as an argument.
	if rounding != 0 {
		op, args = op+1, append(args, c.Word(uint32(rounding-1)))
	} else if len(c.args) > 3 {
		op, args = op+1, append(args, c.args[3])
	}
	return c.Do(op, ir.Void, args...)
}
