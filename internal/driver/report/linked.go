package report

import (
	"github.com/llspv/llspv/internal/base/diag"
	"github.com/llspv/llspv/internal/driver/pipeline"
)

// LocateAmong is Locate for an error of pipeline.Link.
func LocateAmong(inputs []pipeline.Input, err *diag.Error) *Diagnostic {
	locate := func(pos diag.Pos) *Diagnostic {
		local := *err
		var input pipeline.Input
		input, local.Pos = pipeline.Find(inputs, pos)
		return Locate(input.Name, input.Data, &local)
	}
	d := locate(err.Pos)
	if err.Other != 0 {
		d.Message += " " + locate(err.Other).Place.String()
	}
	return d
}
